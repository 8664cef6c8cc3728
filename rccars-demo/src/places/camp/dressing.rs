//! What stands and grows at Pine Point.

use super::{HOARDING, JAMMED, LODGE};
use crate::kit::vec3;
use crate::places::level;
use crate::scenery::buildings::{House, lookout, mast, veranda};
use crate::scenery::works::Fence;
use crate::scenery::*;
use crate::textures::*;
use crate::things::luggage;
use crate::track::*;

pub(super) fn furnish(site: &mut Site) {
    mark_the_way(site);
    pitches(site);
    shore(site);
}

fn mark_the_way(site: &mut Site) {
    site.start_gate(Sign::CAMP);
    site.arrows(&[
        [2.0, 45.0],
        [-62.0, 26.0],
        [-15.0, 8.0],
        [-11.0, -3.0],
        [-44.0, -28.0],
        [20.0, -45.0],
        [53.0, 12.0],
        [58.0, 27.0],
    ]);
    site.bend_signs(&[
        [-22.0, 64.0],
        [-61.0, 53.0],
        [-66.0, 33.0],
        [-12.0, -7.0],
        [-46.0, -33.0],
        [-42.0, -44.0],
        [55.0, -40.0],
        [58.0, 39.0],
    ]);
    site.flags([-45.0, -39.0], [46.0, -46.0], [ORANGE, WHITE]);
    site.bunting_over(&[[12.0, 43.0], [40.0, 46.0], [57.0, -26.0]]);
    site.telegraph([52.0, -43.0], [53.0, -12.0], 1.4);
    site.tread_marks([-26.0, -17.0], [56.0, -38.0]);
    site.tread_marks([58.0, 27.0], [-36.0, 64.0]);
    site.put([15.0, -36.0], -110.0, clutter::signpost(Sign::SHORTCUT));
    for (corners, point) in JAMMED.into_iter().zip([[29.0, -35.0], [24.0, -29.5]]) {
        site.reset_zone([-1.0, 8.0], corners, 1200);
        site.put(point, -130.0, clutter::signpost(Sign::NO_SIGNAL));
        let side = |i: usize| {
            let a = corners[i];
            let b = corners[(i + 1) % 4];
            (0..5).map(move |k| [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * k as f32 / 5.0))
        };
        site.fence(
            Fence::Rope,
            &(0..4)
                .flat_map(side)
                .chain([corners[0]])
                .collect::<Vec<_>>(),
        );
    }
    site.put([39.5, -29.5], 30.0, mast(17.0));
}

fn pitches(site: &mut Site) {
    let office = House {
        size: [6.0, 2.8, 6.0],
        walls: (PLANKS, 0xE0B890),
        roof: GREEN,
        trim: WHITE,
        sign: Some(Sign::STORE),
    };
    site.put([30.0, 54.5], 175.0, office.build());
    site.put(
        [46.0, 55.0],
        200.0,
        House {
            size: [3.8, 2.3, 4.4],
            walls: (PAINTED_BOARDS, RED),
            roof: IRON,
            sign: None,
            ..office
        }
        .build(),
    );
    for (point, yaw, color) in [
        ([15.0, 51.5], 172.0, TEAL),
        ([38.0, 37.0], 10.0, YELLOW),
        ([1.0, 37.0], 25.0, RED),
    ] {
        site.put(point, yaw, camp::caravan(color));
    }
    for (point, yaw, color) in [
        ([29.0, 36.5], 5.0, ORANGE),
        ([11.0, 35.5], -10.0, GREEN),
        ([4.0, 53.0], 200.0, YELLOW),
        ([50.0, 35.0], 60.0, BLUE),
        ([-14.0, -36.0], 170.0, RED),
    ] {
        site.put(point, yaw, camp::ridge_tent(color));
    }
    for (point, yaw, color) in [
        ([18.5, 36.5], 0.0, BLUE),
        ([-3.0, 57.5], 210.0, RED),
        ([24.0, 28.0], 20.0, YELLOW),
        ([46.0, 27.0], 80.0, PINK),
        ([-10.0, 43.0], 40.0, TEAL),
    ] {
        site.put(point, yaw, camp::dome_tent(color));
    }
    for point in [[22.0, 50.5], [45.0, 39.0], [7.0, 49.0], [-20.0, -37.0]] {
        site.put(point, 9.0 * point[0], camp::picnic_table());
        site.put(
            [point[0] + 1.6, point[1] + 0.3],
            40.0,
            camp::cool_box(HOLIDAY[point[0].abs() as usize % 2]),
        );
    }
    for point in [[20.0, 31.5], [-7.0, -36.5]] {
        let fire = camp::campfire(&mut site.random);
        site.put(point, 0.0, fire);
    }
    site.put([38.5, 53.0], 10.0, camp::washing(&HOLIDAY));
    site.put([33.5, 39.2], 0.0, beach::sun_spot(RED));
    for point in [[-24.0, 58.0], [-59.0, 44.0], [52.0, 51.0]] {
        site.put(point, 20.0 * point[0], camp::woodpile());
    }
    site.put([-44.0, 55.5], 10.0, lookout(7.0, GREEN, RED));
    let lodge = House {
        size: [5.0, 2.6, 5.0],
        walls: (PAINTED_BOARDS, YELLOW),
        roof: RED,
        sign: None,
        ..office
    };
    let floor = site.put(LODGE, 75.0, lodge.build());
    site.put_at(
        floor,
        75.0,
        Object::detail(veranda(5.0, 2.6).at(0.0, 0.0, 2.5)),
    );
    site.put([-16.0, 65.5], 140.0, camp::totem());
    site.put(HOARDING, -45.0, landmarks::billboard(Sign::ICES));
    site.put_at(
        vec3(30.0, 21.0, 52.0),
        0.0,
        landmarks::balloon([BLUE, ORANGE]),
    );
    site.put_at(
        vec3(-74.0, 19.0, 72.0),
        0.0,
        landmarks::balloon([RED, WHITE]),
    );
}

fn shore(site: &mut Site) {
    for point in [[71.0, -48.0], [73.0, -28.0], [70.0, -6.0]] {
        site.put(point, -110.0, landmarks::wind_turbine(2.0 * point[1]));
    }
    site.put([-2.0, -50.0], 160.0, beach::rowing_boat(GREEN));
    site.put([2.0, -49.5], 190.0, beach::rowing_boat(YELLOW));
    site.put_at(vec3(22.0, 0.0, -84.0), 70.0, beach::yacht(BLUE));
    for (point, yaw) in [
        ([-27.0, -53.0], 15.0),
        ([36.0, -52.5], -20.0),
        ([-32.0, -39.5], 40.0),
    ] {
        site.put(point, yaw, Object::solid(clutter::log(4.0, 0.25)));
    }
    for (seed, (x, z, radius, height)) in (0..).zip([
        (-48.0, -70.0, 3.0, 9.0),
        (-39.0, -76.0, 1.8, 5.0),
        (60.0, -76.0, 3.6, 11.0),
    ]) {
        site.put_at(
            vec3(x, -2.0, z),
            0.0,
            rocks::stack(GRANITE, radius, height, seed),
        );
    }
}

pub(super) fn grow(site: &mut Site) {
    let trees = Scatter {
        count: 42,
        from_route: [2.2, 9.0],
        room: 1.4,
        suits: &|spot, ground| level(spot) && ground == GRASS.texture,
    };
    site.scatter(trees, &plants::pine);
    site.scatter(
        Scatter {
            count: 34,
            from_route: [9.0, 24.0],
            ..trees
        },
        &plants::pine,
    );
    site.scatter(Scatter { count: 6, ..trees }, &plants::broadleaf);
    site.rubble(
        GRANITE,
        22,
        &[
            luggage::cool_box,
            luggage::hamper,
            luggage::suitcase,
            luggage::radio,
            luggage::toolbox,
        ],
    );
    site.bushes(FOLIAGE, 70, GRASS);
    site.creepers(FOLIAGE, 50);
}
