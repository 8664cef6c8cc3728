//! What stands and grows at Sundown Battery.

use super::{MISSILES, RADOME};
use crate::kit::{Color, vec3};
use crate::places::level;
use crate::scenery::buildings::{House, lookout, mast, watchtower};
use crate::scenery::works::Fence;
use crate::scenery::*;
use crate::textures::*;
use crate::things::luggage;
use crate::track::*;

pub(super) fn furnish(site: &mut Site) {
    mark_the_way(site);
    barracks(site);
    defences(site);
}

fn mark_the_way(site: &mut Site) {
    site.start_gate(Sign::BATTERY);
    site.arrows(&[
        [43.0, -16.0],
        [27.0, -57.0],
        [-27.0, -62.0],
        [-21.0, -30.0],
        [2.0, 7.0],
        [-30.0, 56.0],
        [29.0, 55.0],
    ]);
    site.bend_signs(&[
        [54.0, -52.0],
        [39.0, -62.0],
        [19.0, -53.0],
        [-29.0, -60.0],
        [-33.0, 53.0],
        [6.0, 47.0],
        [37.0, 50.0],
    ]);
    site.flags([-14.0, -68.0], [-28.0, 58.0], [RED, WHITE]);
    site.street_lamps(
        &[
            [40.0, 32.0],
            [42.0, -14.0],
            [50.0, -31.0],
            [52.0, -54.0],
            [27.0, -57.0],
            [-14.0, 58.0],
            [2.0, 49.0],
            [16.0, 52.0],
            [35.0, 52.0],
        ],
        0.8,
    );
    site.telegraph([34.0, -62.0], [-10.0, -68.0], -1.6);
    site.tread_marks([-6.0, -67.0], [-24.0, 60.0]);
    let runway = site.route.path.between(3.0, [38.0, 47.0], [43.0, -16.0]);
    for side in [3.0, -3.0] {
        site.paint(
            site.ground
                .stripe(ROAD_LINE, &runway, 0.22, &|_| side)
                .tinted(Color::hex(YELLOW)),
        );
    }
    site.put([-32.5, -33.0], 170.0, clutter::signpost(Sign::SHORTCUT));
}

fn barracks(site: &mut Site) {
    site.put_at(vec3(40.0, 2.5, 1.0), 0.0, army::hangar(6.5, 13.0, false));
    for z in [-3.0, 4.0] {
        site.hanging_lamp(vec3(40.0, 7.55, z), 1.6);
    }
    for (point, yaw, color) in [
        ([30.5, 8.0], 4.0, RUST),
        ([50.5, -1.0], -3.0, BLUE),
        ([38.0, 61.0], 100.0, RED),
        ([45.5, 54.0], 140.0, OLIVE),
        ([-44.0, 38.0], 50.0, RUST),
    ] {
        site.put(point, yaw, army::container(color));
    }
    for z in [16.0, 31.0] {
        site.put([56.5, z], -90.0, army::hangar(5.5, 11.0, true));
    }
    let hut = House {
        size: [4.6, 2.5, 7.0],
        walls: (PAINTED_BOARDS, OLIVE),
        roof: IRON,
        trim: WHITE,
        sign: None,
    };
    site.put(
        [28.0, 36.0],
        90.0,
        House {
            sign: Some(Sign::STORE),
            ..hut
        }
        .build(),
    );
    site.put([54.0, -13.0], -80.0, hut.build());
    site.cooler([32.0, -15.0], 80.0);
    site.radar([27.0, -21.0]);
    site.put([50.0, 50.0], 0.0, mast(15.0));
    site.put([27.0, 24.0], 90.0, lookout(5.0, OLIVE, IRON));
    site.put([72.0, -48.0], 0.0, army::radome());
    site.fence(
        Fence::Wire,
        &(0..11)
            .map(|i| [24.0, -8.0 + 2.8 * i as f32])
            .collect::<Vec<_>>(),
    );
    site.fence_beside(Fence::Wire, [47.0, -26.0], [52.0, -55.0], -1.6);
    for point in [
        [47.5, 23.5],
        [32.5, 12.0],
        [33.0, 29.0],
        [48.0, 40.0],
        [49.0, -18.5],
        [25.0, 48.5],
    ] {
        let crates = clutter::crates(&mut site.random, 0xA8B888);
        site.put(point, 13.0 * point[1], crates);
    }
    for point in [
        [47.0, 10.0],
        [33.0, 22.0],
        [35.0, -11.0],
        [46.5, 44.0],
        [9.0, -14.0],
    ] {
        let drums = clutter::drums(&mut site.random, &[OLIVE, OLIVE, RED]);
        let tyres = clutter::tyres(&mut site.random);
        site.put(point, 17.0 * point[1], drums);
        site.put([point[0], point[1] + 1.6], 0.0, tyres);
    }
}

fn defences(site: &mut Site) {
    for (point, yaw) in MISSILES.into_iter().zip([-100.0, -150.0]) {
        site.put(point, yaw, landmarks::missile_ramp(OLIVE));
    }
    for point in [[45.0, -22.0], [-6.0, -22.0], [-6.0, 17.0]] {
        let station = site.route.path.nearest(point).0;
        let foot = station.aside(station.half_width + 0.7);
        site.put(foot.xz().into(), station.yaw(), army::sentry_post());
    }
    site.put(RADOME, 0.0, army::radome());
    site.put([-54.0, -3.0], 0.0, watchtower());
    site.astride([-11.0, 57.5], landmarks::pipe_bridge(7.6));
    for (point, height) in [
        ([22.0, 30.0], 13.0),
        ([-12.0, 33.0], 15.0),
        ([-34.0, -72.0], 14.0),
    ] {
        site.put(point, -150.0, landmarks::barrage_balloon(height));
    }
    for (point, yaw) in [
        ([-17.0, -54.0], -100.0),
        ([13.5, 3.0], -85.0),
        ([-23.0, 42.0], -70.0),
    ] {
        site.put(point, yaw, army::bunker());
    }
    site.put([30.0, -70.0], 0.0, lookout(5.0, OLIVE, IRON));
    site.put([-2.0, -30.5], -60.0, lookout(5.5, OLIVE, IRON));
    site.put([3.0, -23.0], -130.0, clutter::signpost(Sign::DANGER));
    for (point, yaw) in [
        ([-13.5, -34.5], -40.0),
        ([8.0, 14.5], -70.0),
        ([-16.5, 30.5], -140.0),
        ([14.0, -51.0], 200.0),
        ([31.0, 17.0], 90.0),
    ] {
        site.put(point, yaw, army::sandbags());
    }
    let surf = Scatter {
        count: 44,
        from_route: [1.2, 8.0],
        room: 1.2,
        suits: &|spot, _| (-0.3..0.8).contains(&spot.height) && spot.slope < 0.3,
    };
    site.scatter(surf, &|_| army::tank_trap());
    for station in site.route.path.between(2.2, [-22.0, -31.0], [1.0, -13.0]) {
        site.put(
            station.aside(-station.half_width - 1.4).xz().into(),
            station.yaw() + 45.0,
            army::dragon_tooth(),
        );
    }
    site.submarine([-88.0, -14.0]);
    for (seed, (x, z, radius, height)) in (0..).zip([
        (-70.0, -70.0, 3.5, 12.0),
        (-80.0, -62.0, 2.0, 7.0),
        (-74.0, 62.0, 4.0, 13.0),
    ]) {
        site.put_at(
            vec3(x, -3.0, z),
            0.0,
            rocks::stack(BASALT, radius, height, seed),
        );
    }
}

pub(super) fn grow(site: &mut Site) {
    let trees = Scatter {
        count: 34,
        from_route: [3.0, 22.0],
        room: 2.0,
        suits: &|spot, ground| level(spot) && ground == DRY_GRASS.texture,
    };
    site.scatter(trees, &plants::pine);
    site.scatter(Scatter { count: 8, ..trees }, &plants::dead_tree);
    site.rubble(
        BASALT,
        40,
        &[
            luggage::ammunition_box,
            luggage::explosives,
            luggage::toolbox,
        ],
    );
    site.bushes(SAGE, 110, DRY_GRASS);
    site.creepers(SAGE, 50);
}
