//! Sundown Battery: across an army base and through its hangar, round the gun hill, and back along
//! a fortified shore into the setting sun.

use super::level;
use crate::cast::{Cast, Prop};
use crate::kit::math::{mix, smoothstep};
use crate::kit::{Color, vec3};
use crate::scenery::buildings::{House, lookout, mast};
use crate::scenery::works::Fence;
use crate::scenery::*;
use crate::textures::*;
use crate::track::*;

pub(super) static DESIGN: Design = Design {
    scene: "beach_4",
    weather: Weather {
        sky_texture: "sky_up_battery",
        sun: [-104.0, 17.0],
        sunlight: Color::rgb(1.3, 0.82, 0.3),
        skylight: Color::rgb(0.58, 0.6, 0.76),
        bounce: Color::rgb(0.36, 0.29, 0.33),
        haze: Color::hex(0xF0B090),
        haze_density: 2,
        sky: [
            (0.0, Color::hex(0xFFC870)),
            (7.0, Color::hex(0xF89868)),
            (22.0, Color::hex(0x8868B0)),
            (60.0, Color::hex(0x183088)),
        ],
        clouds: [Color::hex(0xFFC088), Color::hex(0x80588C)],
        cloud_cover: 0.36,
        hills: (Color::hex(0x6C5480), 90.0),
    },
    sea: Some([
        Color::hex(0x40487C),
        Color::hex(0xFFB880),
        Color::hex(0x8C8C9C),
    ]),
    ambience: "noise4",
    route: &[
        node(40.0, 18.0, 2.5, 10.0),
        node(40.0, -2.0, 2.5, 7.0),
        node(45.0, -22.0, 2.6, 7.0),
        node(55.0, -40.0, 3.4, 5.0),
        node(50.0, -57.0, 4.0, 5.0),
        node(34.0, -62.0, 4.0, 5.0),
        node(21.0, -53.0, 3.2, 4.5),
        node(8.0, -58.0, 2.3, 5.0),
        node(-6.0, -67.0, 1.4, 6.0),
        node(-23.0, -65.0, 0.8, 7.0),
        node(-32.0, -52.0, 0.55, 8.0),
        node(-27.0, -36.0, 0.5, 8.0),
        node(-12.0, -24.0, 0.6, 7.0),
        node(-4.0, -8.0, 0.7, 7.0),
        node(-6.0, 10.0, 0.6, 7.0),
        node(-18.0, 22.0, 0.5, 7.0),
        node(-31.0, 33.0, 0.55, 8.0),
        node(-35.0, 48.0, 0.9, 7.0),
        node(-24.0, 60.0, 1.5, 6.0),
        node(-8.0, 56.0, 2.0, 5.0),
        node(6.0, 47.0, 2.4, 4.5),
        node(20.0, 54.0, 2.5, 6.0),
        node(33.0, 54.0, 2.5, 8.0),
        node(40.0, 40.0, 2.5, 10.0),
    ],
    shortcut: SHORTCUT,
    checkpoints: &[
        [55.0, -40.0],
        [8.0, -58.0],
        [-32.0, -52.0],
        [-35.0, 46.0],
        [12.0, 49.0],
    ],
    views: [
        [[42.0, 3.6, 32.0], [38.0, 5.0, 0.0]],
        [[0.0, 2.2, -2.0], [-50.0, 4.0, -14.0]],
        [[-28.0, 1.8, -38.0], [0.0, 4.0, -16.0]],
        [[4.0, 3.6, -60.0], [-40.0, 2.0, -66.0]],
        [[-45.0, 9.0, 30.0], [20.0, 3.0, 0.0]],
    ],
    build,
    cast,
    grow: heath,
};

/// A pontoon over the bay, within range of the armoured car.
const SHORTCUT: &[PathNode] = &[
    node(-29.5, -38.0, 0.5, 2.2),
    node(-29.0, -24.0, 0.5, 1.6),
    node(-32.0, -8.0, 0.5, 1.4),
    node(-29.0, 8.0, 0.5, 1.4),
    node(-30.0, 22.0, 0.5, 1.6),
    node(-32.0, 32.0, 0.55, 2.2),
];
/// The armoured car swims round the mouth of the bay. Only the pontoon is within its range.
const PATROL: &[PathNode] = &[
    node(-46.0, -8.0, -0.7, 4.0).raised(),
    node(-46.0, 2.0, -0.7, 4.0).raised(),
    node(-54.0, 9.0, -0.7, 4.0).raised(),
    node(-62.0, -3.0, -0.7, 4.0).raised(),
    node(-55.0, -16.0, -0.7, 4.0).raised(),
];
const LAND: &[[f32; 2]] = &[
    [-20.0, -150.0],
    [-36.0, -80.0],
    [-44.0, -58.0],
    [-39.0, -36.0],
    [-22.0, -20.0],
    [-14.0, -4.0],
    [-17.0, 8.0],
    [-36.0, 24.0],
    [-47.0, 44.0],
    [-50.0, 70.0],
    [-30.0, 150.0],
    [150.0, 150.0],
    [150.0, -150.0],
];
const BASE: &[[f32; 2]] = &[
    [22.0, -26.0],
    [62.0, -24.0],
    [64.0, 50.0],
    [40.0, 64.0],
    [20.0, 58.0],
];
const APRON: &[[f32; 2]] = &[
    [28.0, -20.0],
    [56.0, -20.0],
    [56.0, 48.0],
    [40.0, 60.0],
    [27.0, 58.0],
];
const SHORE: &[[f32; 2]] = &[
    [-120.0, -76.0],
    [-14.0, -74.0],
    [-16.0, -44.0],
    [8.0, -24.0],
    [24.0, -4.0],
    [24.0, 16.0],
    [0.0, 26.0],
    [-22.0, 44.0],
    [-30.0, 62.0],
    [-120.0, 62.0],
];

fn build(route: Trail) -> Site {
    let shortcut = Trail::open(SHORTCUT);
    let (inland, base, apron, shore) = (region(LAND), region(BASE), region(APRON), region(SHORE));
    let mut land = Land::around(&route.path);
    land.shore(&|p| inland.at(p));
    land.cliffs(
        Cliffs {
            height: 6.5,
            run: 4.5,
            bed: 1.7,
        },
        &|p| {
            (route.edge(p) - 4.5)
                .min(-base.at(p).max(shore.at(p)))
                .min(inland.at(p) + 2.0)
        },
    );
    land.shape(&|p, height| mix(height, 2.5, smoothstep(-4.0, 0.0, apron.at(p))));
    land.island();
    land.grade(&route, 3.0);
    land.jump(&route.path, [-14.0, -68.0], 0.4);
    land.jump(&route.path, [-4.0, -1.0], 0.45);
    land.pad([23.0, 44.0], 1.5, 2.2);

    let coverings: [Covering; 5] = [
        (DIRT, &|s| {
            (route.tread(s.point) - 0.7).max(apron.at(s.point) + 2.5) + 0.6 * s.patches(3.0, 1)
        }),
        (SAND, &|s| {
            (4.0 * (1.45 - s.height)).max(-4.0) + 1.0 * s.patches(4.0, 2)
        }),
        (WET_SAND, &|s| {
            (9.0 * (0.38 + 0.45 * s.patches(11.0, 4) - s.height)).max(-3.0)
                + 0.3 * s.patches(3.0, 3)
        }),
        (SLABS, &|s| 1.5 * apron.at(s.point)),
        (LIMESTONE, &|s| s.bare()),
    ];
    let ground = Ground::new(land, DRY_GRASS, &coverings, &[&route]);
    let mut site = Site::new(ground, route, &[&shortcut], 4);

    site.sea_markers(
        "water_wave",
        &[[-52.0, -52.0], [-42.0, -20.0], [-42.0, 12.0], [-56.0, 44.0]],
    );
    site.boardwalk(&shortcut.path);
    site.pool(vec3(23.0, 2.3, 44.0), 3.4);
    mark_the_way(&mut site);
    barracks(&mut site);
    defences(&mut site);

    site
}

fn cast() -> Cast {
    Cast::default()
        .props(
            Prop::Cone,
            &[
                [37.0, 10.0],
                [43.0, 10.0],
                [37.2, -8.0],
                [43.8, -8.0],
                [36.0, 46.0],
                [31.0, 51.5],
                [24.0, 57.5],
            ],
        )
        .props(Prop::GasCanister, &[[44.5, 24.0], [44.8, 24.4]])
        .props(Prop::Bucket, &[[35.5, 27.0]])
        .props(Prop::Shell, &[[-33.0, -46.0], [-8.0, 2.0]])
        .lying(Prop::BrownBottle, [-20.0, 25.5], 10.0)
        // Their fields of fire end just outside the route, so only a wide line is punished.
        .guard([50.0, 27.0], -90.0, 4.5)
        .guard([-14.0, -39.0], -60.0, 4.5)
        .in_other_clothes()
        .guard([4.5, 19.0], -110.0, 4.5)
        .dog([31.0, 42.0], 90.0, 3.5)
        .seagull([-31.0, -58.0], [-120.0, -40.0])
        .crab([-26.0, 26.0], [-31.0, 19.0])
        .armoured_car(PATROL)
}

fn mark_the_way(site: &mut Site) {
    site.start_gate(Sign::BATTERY);
    site.arrows(&[
        [43.0, -16.0],
        [27.0, -57.0],
        [-27.0, -62.0],
        [-21.0, -30.0],
        [-6.0, 8.0],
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
        [2.5, -12.0],
    ] {
        let (drums, tyres) = (
            clutter::drums(&mut site.random, &[OLIVE, OLIVE, RED]),
            clutter::tyres(&mut site.random),
        );
        site.put(point, 17.0 * point[1], drums);
        site.put([point[0], point[1] + 1.6], 0.0, tyres);
    }
}

fn defences(site: &mut Site) {
    for (point, yaw) in [
        ([-17.0, -54.0], -100.0),
        ([6.0, 4.0], -85.0),
        ([-23.0, 42.0], -70.0),
    ] {
        site.put(point, yaw, army::bunker());
    }
    site.put([30.0, -70.0], 0.0, lookout(5.0, OLIVE, IRON));
    site.put([-4.0, -28.0], -60.0, lookout(5.5, OLIVE, IRON));
    site.put([-2.0, -22.5], -130.0, clutter::signpost(Sign::DANGER));
    for (point, yaw) in [
        ([-14.0, -33.0], -40.0),
        ([1.5, 13.0], -70.0),
        ([-17.0, 29.0], -140.0),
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
    for station in site.route.path.between(2.2, [-22.0, -31.0], [-5.0, -12.0]) {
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
            rocks::stack(LIMESTONE, radius, height, seed),
        );
    }
}

fn heath(site: &mut Site) {
    let trees = Scatter {
        count: 26,
        from_route: [3.0, 22.0],
        room: 2.0,
        suits: &|spot, ground| level(spot) && ground == DRY_GRASS.texture,
    };
    site.scatter(trees, &plants::pine);
    site.scatter(Scatter { count: 8, ..trees }, &plants::dead_tree);
    site.rubble(LIMESTONE, 40);
    site.bushes(SAGE, 110, DRY_GRASS);
    site.creepers(SAGE, 50);
    site.tufts(DRY_TUFT, 0.55, 640, DRY_GRASS);
    site.tufts(DRY_TUFT, 0.6, 180, SAND);
}
