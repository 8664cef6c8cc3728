//! What stands and grows at Gull Cove.

use super::{CHAPEL, LIGHTHOUSE, VILLAGE, WATCHTOWER, WINDMILL};
use crate::kit::vec3;
use crate::places::level;
use crate::scenery::buildings::{House, lighthouse, lookout, watchtower, windmill};
use crate::scenery::works::{Fence, Sides};
use crate::scenery::*;
use crate::textures::*;
use crate::things::luggage;
use crate::track::*;

pub(super) fn furnish(site: &mut Site) {
    mark_the_way(site);
    seafront(site);
    hinterland(site);
}

fn mark_the_way(site: &mut Site) {
    site.start_gate(Sign::COVE);
    site.arrows(&[
        [10.0, -8.0],
        [11.0, -1.0],
        [11.0, 6.0],
        [16.0, 30.0],
        [26.0, 47.0],
        [-46.0, 56.0],
        [-33.0, -8.0],
        [-46.0, -31.0],
        [-8.0, -67.0],
    ]);
    site.bend_signs(&[
        [29.0, 61.0],
        [24.0, 66.0],
        [-51.0, 53.0],
        [-31.0, -16.0],
        [-60.0, -46.0],
        [-54.0, -59.0],
        [3.0, -63.0],
    ]);
    site.flags([4.0, -61.0], [20.0, 38.0], [RED, BLUE]);
    site.bunting_over(&[[-20.0, 52.0], [-22.0, -66.0], [-12.0, -67.0]]);
    site.tread_marks([-58.0, -42.0], [12.0, 17.0]);
    site.tread_marks([14.0, 25.0], [-20.0, 52.0]);
    site.fence_beside(Fence::Rope, [-50.0, -32.0], [-38.0, -62.0], 0.8);
    site.fence_beside(Fence::Rails, [29.0, 52.0], [12.0, 66.0], 1.6);
    site.fence_beside(Fence::Rails, [-53.0, 46.0], [-54.0, 35.0], 0.2);
    site.fence_beside(Fence::Rails, [-53.0, 46.0], [-54.0, 35.0], -0.2);
    site.put([-33.0, -30.0], 10.0, clutter::signpost(Sign::SHORTCUT));
}

fn seafront(site: &mut Site) {
    let pier = Path::open(&[
        node(-13.0, 5.0, 2.5, 3.2),
        node(20.0, 5.0, 2.5, 3.2),
        node(56.0, 5.0, 2.5, 3.2),
    ]);
    site.deck(&pier.stations(1.8), Sides::Railed);
    site.this_way(vec3(11.3, 2.75, 3.28), 180.0, 5);
    let head = Path::open(&[node(56.0, 5.0, 2.5, 8.0), node(63.0, 5.0, 2.5, 8.0)]);
    site.deck(&head.stations(1.0), Sides::Railed);
    let kiosk = House {
        size: [4.0, 2.6, 3.6],
        walls: (PAINTED_BOARDS, WHITE),
        roof: RED,
        trim: TEAL,
        sign: Some(Sign::ICES),
    };
    site.put_at(vec3(60.5, 2.5, 5.0), -90.0, kiosk.build());
    site.put(
        [-3.0, -8.0],
        110.0,
        House {
            walls: (PAINTED_BOARDS, PINK),
            roof: WHITE,
            trim: WHITE,
            ..kiosk
        }
        .build(),
    );
    for (i, color) in HOLIDAY.into_iter().chain([ORANGE]).enumerate() {
        site.put(
            [-2.5 + 0.1 * i as f32, -46.0 + 3.6 * i as f32],
            92.0,
            beach::hut(color),
        );
    }
    site.put([17.0, -47.0], 80.0, lookout(2.6, RED, WHITE));
    for (point, color) in [
        ([15.5, -31.0], RED),
        ([16.5, -22.0], BLUE),
        ([1.0, -16.0], YELLOW),
        ([3.0, 13.0], TEAL),
        ([9.0, 33.0], ORANGE),
        ([16.0, -57.0], GREEN),
    ] {
        site.put(point, 80.0, beach::sun_spot(color));
    }
    for (i, color) in [YELLOW, TEAL, RED].into_iter().enumerate() {
        site.put(
            [1.2, -21.0 + 0.8 * i as f32],
            120.0,
            beach::surfboard(color),
        );
    }
    site.put([15.5, -12.0], 20.0, beach::sandcastle());
    site.put([6.5, 17.0], 50.0, beach::sandcastle());
    site.put([14.3, -36.0], 0.0, beach::swim_ring(RED));
    site.put([2.2, -27.0], 0.0, beach::swim_ring(BLUE));
    site.put([17.5, 12.0], 60.0, beach::rowing_boat(BLUE));
    site.put([26.0, 38.0], 130.0, beach::rowing_boat(RED));
    site.put_at(vec3(58.0, 0.0, -24.0), 200.0, beach::yacht(RED));
    site.put_at(vec3(92.0, 0.0, 38.0), -30.0, beach::yacht(YELLOW));
    for [x, z] in [[38.0, -14.0], [44.0, 24.0], [46.0, -40.0]] {
        site.put_at(vec3(x, 0.0, z), 9.0 * x, beach::buoy());
    }
    for (x, z, radius, height) in [
        (30.0, -27.0, 1.0, 2.8),
        (33.5, 30.0, 1.2, 3.4),
        (74.0, 50.0, 3.5, 13.0),
        (84.0, 58.0, 2.4, 8.0),
        (78.0, -62.0, 4.5, 15.0),
        (140.0, -20.0, 9.0, 16.0),
    ] {
        site.put_at(
            vec3(x, -1.5, z),
            0.0,
            rocks::stack(LIMESTONE, radius, height, z as i32 as u32 % 50),
        );
    }
    site.put(LIGHTHOUSE, -100.0, lighthouse());
}

fn hinterland(site: &mut Site) {
    site.on_terrace(WATCHTOWER, 0.0, 3.5, watchtower());
    site.put(
        VILLAGE,
        150.0,
        landmarks::hill_village([WHITE, 0xFFE8C8], BLUE, Some(BLUE)),
    );
    site.put(
        CHAPEL,
        20.0,
        landmarks::hill_village([WHITE, 0xFFD0C0], TEAL, Some(RED)),
    );
    site.put_at(
        vec3(34.0, 19.0, -66.0),
        0.0,
        landmarks::balloon([RED, YELLOW]),
    );
    site.on_terrace(WINDMILL, 60.0, 3.5, windmill());
    site.put([-47.0, -50.5], 40.0, beach::wreck());
    site.astride([-4.0, 55.0], rocks::arch(LIMESTONE, 7.0, 4.6));
    for point in [[-62.6, 12.6], [-68.0, 15.0]] {
        let boulder = rocks::boulder(&mut site.random, WET_GRANITE, 1.3);
        site.put(point, 0.0, boulder);
    }
    for point in [[-42.0, 1.0], [-31.5, -18.0]] {
        let station = site.route.path.nearest(point).0;
        let portal = beach::portal(&mut site.random, 2.0 * station.half_width + 2.0);
        site.put(station.plan(), station.yaw(), portal);
    }
    for (i, point) in [
        [-39.0, -9.0],
        [-41.5, -7.0],
        [-38.0, -13.0],
        [-30.5, -3.0],
        [-27.0, -7.5],
        [-25.5, -12.0],
        [-41.0, -16.0],
    ]
    .into_iter()
    .enumerate()
    {
        let column = beach::column(&mut site.random, i % 3 == 1);
        site.put(point, 35.0, column);
    }
    for point in [[0.0, 1.0], [22.5, 53.0], [-47.0, 45.0]] {
        let drums = clutter::drums(&mut site.random, &[BLUE, BLUE, WHITE]);
        site.put(point, 30.0, drums);
    }
}

pub(super) fn grow(site: &mut Site) {
    for point in [
        [-6.0, -52.0],
        [-7.5, -36.0],
        [-6.5, -20.0],
        [-4.0, -14.0],
        [0.0, 16.0],
        [7.0, 37.0],
        [13.0, 42.0],
        [21.0, 58.0],
        [-42.0, -40.0],
        [-51.0, -42.0],
        [-5.0, -58.0],
        [-62.5, 10.0],
        [-69.5, 12.5],
    ] {
        let palm = plants::palm(&mut site.random);
        let yaw = 90.0 + site.random.spread(50.0);
        site.put(point, yaw, palm);
    }
    let trees = Scatter {
        count: 10,
        from_route: [2.0, 15.0],
        room: 2.0,
        suits: &|spot, ground| level(spot) && ground == GRASS.texture,
    };
    site.scatter(trees, &plants::palm);
    site.scatter(Scatter { count: 7, ..trees }, &plants::broadleaf);
    site.rubble(
        LIMESTONE,
        22,
        &[
            luggage::cool_box,
            luggage::radio,
            luggage::hamper,
            luggage::beach_bag,
        ],
    );
    site.bushes(FOLIAGE, 70, GRASS);
    site.creepers(FOLIAGE, 70);
}
