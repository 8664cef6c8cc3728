//! What stands and grows at Rattlesnake Mine.

use super::{MISSION, PUEBLO, SIDING};
use crate::kit::vec3;
use crate::places::level;
use crate::scenery::buildings::{House, signboard};
use crate::scenery::works::Fence;
use crate::scenery::*;
use crate::textures::*;
use crate::things::luggage;
use crate::track::*;

pub(super) fn furnish(site: &mut Site) {
    mark_the_way(site);
    ghost_town(site);
    workings(site);
}

fn mark_the_way(site: &mut Site) {
    site.start_gate(Sign::MINE);
    site.arrows(&[
        [-18.0, -1.0],
        [31.0, -13.0],
        [43.0, -36.0],
        [52.0, 39.0],
        [2.0, 26.0],
        [7.0, -50.0],
        [-60.0, -44.0],
    ]);
    site.bend_signs(&[
        [53.0, -44.0],
        [64.0, -39.0],
        [48.0, 44.0],
        [4.0, 31.0],
        [2.0, -59.0],
        [-12.0, -62.0],
        [-58.0, -50.0],
    ]);
    site.telegraph([-60.5, -34.0], [-12.0, 0.0], -1.2);
    site.telegraph([56.0, 32.0], [19.0, 44.0], 1.5);
    site.bunting_over(&[[-30.0, -5.0]]);
    site.tread_marks([-58.0, -48.0], [60.0, -42.0]);
    for side in [0.2, -0.2] {
        site.fence_beside(Fence::Rails, [1.0, 22.0], [0.0, 12.5], side);
    }
    site.fence_beside(Fence::Rails, [-44.0, -58.0], [-61.0, -36.0], 1.2);
    site.put([41.0, -17.2], -70.0, clutter::signpost(Sign::SHORTCUT));
}

fn ghost_town(site: &mut Site) {
    let store = House {
        size: [6.0, 3.4, 7.0],
        walls: (PLANKS, WHITE),
        roof: RUST,
        trim: WHITE,
        sign: Some(Sign::STORE),
    };
    let shack = House {
        size: [4.0, 2.5, 4.6],
        walls: (PLANKS, 0xC8B8B0),
        roof: WHITE,
        trim: 0xB09070,
        sign: None,
    };
    site.put(
        [-31.0, -18.0],
        -26.0,
        House {
            walls: (PAINTED_BOARDS, 0xD86850),
            roof: WHITE,
            sign: Some(Sign::SALOON),
            size: [7.0, 4.4, 7.0],
            ..store
        }
        .build(),
    );
    site.put(
        [-40.0, -23.0],
        -34.0,
        House {
            walls: (PAINTED_BOARDS, 0x88B8B0),
            ..shack
        }
        .build(),
    );
    site.put([-40.0, 2.5], 154.0, store.build());
    site.put([-49.0, -3.5], 146.0, shack.build());
    site.put(
        [-58.0, -11.0],
        130.0,
        House {
            walls: (PAINTED_BOARDS, 0xE8C878),
            roof: RUST,
            ..shack
        }
        .build(),
    );
    site.put(MISSION, 115.0, landmarks::mission());
    site.put(
        PUEBLO,
        -105.0,
        landmarks::hill_village([0xFFE0B0, 0xF0C090], TEAL, None),
    );
    site.put([-27.0, 5.5], 0.0, mine::water_tower());
    site.put([-50.0, -32.0], -70.0, mine::wind_pump());
    site.put([-22.5, -10.0], 60.0, mine::wagon());
    for point in [
        [-34.0, -0.5],
        [-35.5, -15.0],
        [-53.0, -11.0],
        [46.0, 37.0],
        [27.0, 40.0],
    ] {
        let crates = clutter::crates(&mut site.random, WHITE);
        site.put(point, 7.0 * point[0], crates);
    }
    for point in [
        [-45.0, -6.0],
        [-26.5, -10.5],
        [-45.0, -21.0],
        [50.0, 31.0],
        [-16.0, 4.5],
    ] {
        let drums = clutter::drums(&mut site.random, &[RUST, RED, IRON]);
        site.put(point, 11.0 * point[0], drums);
    }
}

fn workings(site: &mut Site) {
    let gallery = site.route.path.between(2.5, [63.0, -6.0], [59.5, 16.0]);
    site.tunnel(&gallery, 3.3, [SANDSTONE; 2], true);
    for station in gallery.iter().step_by(2) {
        site.put_at(
            station.position,
            station.yaw(),
            mine::pit_props(2.0 * station.half_width + 0.6, 2.7),
        );
    }
    site.glowing_seam(&gallery[1..gallery.len() - 1]);
    let board = signboard(Sign::MINE, 4.6).at(0.0, 3.0, 0.45);
    site.put_at(
        gallery[0].position,
        gallery[0].yaw() + 180.0,
        Object::detail(board),
    );
    let [x, z] = SIDING;
    site.rails(&Path::open(&[
        node(x - 3.2, z - 2.0, 0.0, 1.0),
        node(x + 3.2, z + 2.0, 0.0, 1.0),
    ]));
    site.put(SIDING, 58.0, mine::locomotive());
    for point in [[8.0, -43.0], [-44.0, -58.0]] {
        site.footbridge(point, 5.0);
    }
    site.put([40.0, 53.5], 20.0, mine::water_tower());
    site.put([35.0, 36.0], 60.0, mine::headframe());
    let engine_house = House {
        size: [5.0, 3.0, 5.0],
        walls: (CORRUGATED, WHITE),
        roof: RUST,
        trim: RUST,
        sign: Some(Sign::DANGER),
    };
    site.put([43.0, 29.0], 50.0, engine_house.build());
    let line = Path::open(&[
        node(38.0, 39.0, 0.0, 1.0),
        node(44.0, 39.5, 0.0, 1.0),
        node(51.0, 32.0, 0.0, 1.0),
        node(54.5, 22.0, 0.0, 1.0),
    ]);
    site.rails(&line);
    for along in [2.0, 4.0, 17.0] {
        let station = line.at(along);
        let cart = mine::ore_cart(&mut site.random);
        site.put(station.plan(), station.yaw(), cart);
    }
}

pub(super) fn grow(site: &mut Site) {
    for point in [[-16.0, -60.0], [18.0, -3.0]] {
        site.astride(point, rocks::arch(SANDSTONE, 9.0, 5.5));
    }
    site.astride([41.5, -33.0], landmarks::skeleton(8.4));
    site.reserve(&[[41.5, -33.0], [33.0, -27.0]], 6.0);
    for (seed, (point, radius, height)) in (0..).zip([
        ([54.0, -34.0], 1.6, 9.0),
        ([46.0, -14.0], 1.3, 6.5),
        ([26.0, -20.0], 1.1, 5.0),
        ([-67.0, -26.0], 1.4, 8.0),
    ]) {
        site.put(point, 0.0, rocks::stack(SANDSTONE, radius, height, seed));
    }
    for (seed, (x, z, radius, height)) in (5..).zip([
        (140.0, 40.0, 27.0, 52.0),
        (-20.0, 150.0, 34.0, 52.0),
        (-150.0, -50.0, 26.0, 54.0),
        (30.0, -160.0, 30.0, 56.0),
        (125.0, -110.0, 10.0, 56.0),
    ]) {
        site.put_at(
            vec3(x, 0.0, z),
            0.0,
            rocks::stack(SANDSTONE, radius, height, seed),
        );
    }
    let plants = Scatter {
        count: 46,
        from_route: [1.2, 9.0],
        room: 1.5,
        suits: &|spot, _| level(spot),
    };
    site.scatter(plants, &plants::saguaro);
    site.scatter(
        Scatter {
            count: 12,
            ..plants
        },
        &plants::dead_tree,
    );
    site.rubble(
        SANDSTONE,
        75,
        &[luggage::explosives, luggage::toolbox, luggage::suitcase],
    );
    site.bushes(SAGE, 120, CRACKED_CLAY);
    site.creepers(SAGE, 40);
}
