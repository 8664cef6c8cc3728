//! Rattlesnake Mine: a figure of eight through a red canyon, from a ghost town under the trestle,
//! along a sandy wash, through a gallery and back over the top.

use super::level;
use crate::cast::{Cast, Person, Prop};
use crate::kit::math::smoothstep;
use crate::kit::{Color, vec3};
use crate::scenery::buildings::House;
use crate::scenery::works::Fence;
use crate::scenery::*;
use crate::textures::*;
use crate::track::*;

pub(super) static DESIGN: Design = Design {
    scene: "country_2",
    weather: Weather {
        sky_texture: "sky_up_mine",
        sun: [-35.0, 42.0],
        sunlight: Color::rgb(0.7, 0.6, 0.44),
        skylight: Color::rgb(0.58, 0.56, 0.64),
        bounce: Color::rgb(0.42, 0.33, 0.3),
        haze: Color::hex(0xF0D0A8),
        haze_density: 2,
        sky: [
            (0.0, Color::hex(0xFCD8A0)),
            (9.0, Color::hex(0xC8DCD8)),
            (24.0, Color::hex(0x40A4F0)),
            (70.0, Color::hex(0x0058E0)),
        ],
        clouds: [Color::hex(0xFFFAF0), Color::hex(0xE8D8D0)],
        cloud_cover: 0.14,
        hills: (Color::hex(0xC88860), 0.0),
    },
    sea: None,
    ambience: "noise3",
    route: &[
        node(-40.0, -10.0, 2.0, 9.0),
        node(-26.0, -3.5, 1.9, 8.0),
        node(-12.0, 0.0, 1.6, 6.0),
        node(0.0, 0.0, 1.5, 5.0),
        node(14.0, -2.0, 1.5, 6.0),
        node(29.0, -10.0, 1.6, 6.0),
        node(38.0, -26.0, 1.9, 6.0),
        node(47.0, -41.0, 2.4, 6.0),
        node(61.0, -42.0, 3.0, 5.5),
        node(67.0, -27.0, 3.6, 5.0),
        node(63.0, -6.0, 4.2, 4.5),
        node(60.0, 12.0, 4.7, 4.5),
        node(56.0, 32.0, 5.2, 6.0),
        node(42.0, 47.0, 5.6, 7.0),
        node(24.0, 46.0, 5.9, 6.0),
        node(8.0, 36.0, 6.0, 5.0),
        node(1.0, 23.0, 6.0, 4.5),
        node(0.0, 12.0, 6.0, 3.2).raised(),
        node(0.0, -12.0, 6.0, 3.2),
        node(1.5, -23.0, 5.8, 4.5),
        node(8.0, -37.0, 5.2, 5.0),
        node(6.0, -54.0, 4.5, 6.0),
        node(-8.0, -63.0, 3.9, 6.0),
        node(-23.0, -56.0, 3.3, 6.0),
        node(-38.0, -59.0, 2.9, 6.0),
        node(-54.0, -54.0, 2.5, 7.0),
        node(-61.0, -38.0, 2.2, 8.0),
        node(-55.0, -21.0, 2.0, 9.0),
    ],
    shortcut: SHORTCUT,
    checkpoints: &[
        [22.0, -5.0],
        [58.0, 24.0],
        [14.0, 41.0],
        [8.0, -42.0],
        [-54.0, -54.0],
    ],
    views: [
        [[-54.0, 3.2, -19.0], [-25.0, 5.0, -3.0]],
        [[-20.0, 2.6, -1.0], [0.0, 5.0, 0.0]],
        [[56.0, 6.5, 30.0], [34.0, 10.0, 38.0]],
        [[-44.0, 3.6, -57.0], [-60.0, 4.0, -30.0]],
        [[30.0, 5.0, -10.0], [56.0, 4.0, -28.0]],
    ],
    build,
    cast,
    grow: wilderness,
};

const SHORTCUT: &[PathNode] = &[
    node(35.0, -18.0, 1.75, 2.0),
    node(42.0, -23.5, 1.9, 1.6),
    node(51.0, -24.5, 2.9, 1.2),
    node(59.0, -20.5, 3.75, 1.4),
    node(63.5, -14.0, 4.0, 2.0),
];
const TOWN: &[[f32; 2]] = &[
    [-72.0, -34.0],
    [-50.0, -40.0],
    [-20.0, -20.0],
    [-16.0, 8.0],
    [-44.0, 8.0],
    [-70.0, -14.0],
];
const WASH: &[[f32; 2]] = &[
    [16.0, -12.0],
    [34.0, -36.0],
    [48.0, -46.0],
    [66.0, -42.0],
    [62.0, -14.0],
    [38.0, -2.0],
    [20.0, 4.0],
];
const PITHEAD: [f32; 2] = [38.0, 38.0];

fn build(route: Trail) -> Site {
    let shortcut = Trail::open(SHORTCUT);
    // Where the route crosses itself, this keeps the floor of the canyon under the trestle.
    let gulch = Trail::open(&[
        node(-14.0, -0.2, 1.62, 7.0),
        node(0.0, 0.0, 1.5, 9.0),
        node(14.0, -2.0, 1.5, 7.0),
    ]);
    let (town, wash) = (region(TOWN), region(WASH));
    let mut land = Land::around(&route.path);
    land.shape(&|p, height| height - 0.8 * smoothstep(2.0, 9.0, wash.at(p).min(route.edge(p))));
    land.cliffs(
        Cliffs {
            height: 11.0,
            run: 5.0,
            bed: 2.2,
        },
        &|p| (route.edge(p) - 4.0).min(-town.at(p).max(wash.at(p)).max(circle(p, PITHEAD, 17.0))),
    );
    land.grade(&route, 3.0);
    land.carve(&gulch, 0.0, 0.9);
    land.grade(&gulch, 1.5);
    land.pad([35.0, 36.0], 4.0, 5.7);
    land.jump(&route.path, [33.0, 48.0], 0.45);
    land.jump(&route.path, [-31.0, -57.0], 0.5);

    let coverings: [Covering; 3] = [
        (GRIT, &|s| {
            route.tread(s.point).max(gulch.tread(s.point) - 1.0) - 0.7 + 0.7 * s.patches(3.0, 1)
        }),
        (RED_DUNE, &|s| {
            wash.at(s.point).min(route.edge(s.point) - 0.8) + 0.6 * s.patches(4.0, 2)
        }),
        (RED_ROCK, &|s| s.bare()),
    ];
    let ground = Ground::new(land, CRACKED_CLAY, &coverings, &[&route, &shortcut]);
    let mut site = Site::new(ground, route, &[&shortcut], 2);

    site.bridges();
    site.boardwalk(&shortcut.path);
    mark_the_way(&mut site);
    ghost_town(&mut site);
    workings(&mut site);

    site
}

fn cast() -> Cast {
    Cast::default()
        .props(
            Prop::Tumbleweed,
            &[
                [-29.0, -2.0],
                [-20.0, -4.5],
                [27.0, -5.5],
                [41.0, -35.0],
                [44.0, 43.5],
                [-50.0, -53.0],
                [-58.0, -30.0],
            ],
        )
        .props(Prop::BrownBottle, &[[-32.5, -10.0], [-32.2, -10.2]])
        .lying(Prop::BrownBottle, [-31.0, -9.0], 70.0)
        .props(Prop::Bucket, &[[54.0, 31.0]])
        .props(Prop::Kettle, &[[-37.0, -4.5]])
        .spider(&[[10.0, 2.5], [13.0, -6.0], [7.0, -4.5]])
        .spider(&[[60.0, 5.0], [62.8, 7.0], [59.0, 9.5]])
        .spider(&[[3.5, -45.0], [11.5, -48.0]])
        .person(Person::RepairMan, &[[31.0, 41.5], [41.0, 42.0]])
        .vultures([-8.0, 19.0, -2.0], 14.0)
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
    site.telegraph([-60.0, -44.0], [-12.0, 0.0], -1.2);
    site.telegraph([56.0, 32.0], [4.0, 31.0], 1.5);
    site.bunting_over(&[[-30.0, -5.0]]);
    site.tread_marks([-58.0, -48.0], [60.0, -42.0]);
    for side in [0.2, -0.2] {
        site.fence_beside(Fence::Rails, [1.0, 22.0], [0.0, 12.5], side);
    }
    site.fence_beside(Fence::Rails, [-44.0, -58.0], [-61.0, -36.0], 1.2);
    site.put([41.5, -19.5], -130.0, clutter::signpost(Sign::SHORTCUT));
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
    site.tunnel(&gallery, 3.3, [RED_ROCK; 2], true);
    for station in gallery.iter().step_by(2) {
        site.put_at(
            station.position,
            station.yaw(),
            mine::pit_props(2.0 * station.half_width + 0.6, 2.7),
        );
    }
    for point in [[8.0, -43.0], [-44.0, -58.0]] {
        site.footbridge(point, 5.0);
    }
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
        let (station, cart) = (line.at(along), mine::ore_cart(&mut site.random));
        site.put(station.plan(), station.yaw(), cart);
    }
}

fn wilderness(site: &mut Site) {
    for point in [[-16.0, -60.0], [18.0, -3.0]] {
        let under = site.route.path.nearest(point).0;
        site.put_at(under.position, under.yaw(), rocks::arch(RED_ROCK, 9.0, 5.5));
    }
    for (seed, (point, radius, height)) in (0..).zip([
        ([54.0, -34.0], 1.6, 9.0),
        ([46.0, -14.0], 1.3, 6.5),
        ([26.0, -20.0], 1.1, 5.0),
        ([-67.0, -26.0], 1.4, 8.0),
    ]) {
        site.put(point, 0.0, rocks::stack(RED_ROCK, radius, height, seed));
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
            rocks::stack(RED_ROCK, radius, height, seed),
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
    site.rubble(RED_ROCK, 75);
    site.bushes(SAGE, 120, CRACKED_CLAY);
    site.creepers(SAGE, 40);
    site.tufts(FLOWERS, 0.3, 45, CRACKED_CLAY);
    site.tufts(DRY_TUFT, 0.55, 720, CRACKED_CLAY);
}
