//! Sundown Battery: across an army base and through its hangar, round the gun hill, and back along
//! a fortified shore into the setting sun.

mod decoration;
mod dressing;

use crate::cast::{Cast, Prop};
use crate::kit::math::{mix, smoothstep};
use crate::kit::{Color, vec3};
use crate::textures::*;
use crate::track::*;

pub(super) static DESIGN: Design = Design {
    scene: "beach_4",
    earlier_fingerprints: &[
        0x29d6_9e95_9876_8bf3,
        0xc169_5fd4_4122_a151,
        0xf7f4_3db6_8271_e512,
        0x5294_20b0_3a04_5c27,
    ],
    weather: Weather {
        sky_texture: "sky_up_battery",
        sun: [-104.0, 17.0],
        sunlight: Color::rgb(1.3, 0.82, 0.3),
        skylight: Color::rgb(0.58, 0.6, 0.76),
        bounce: Color::rgb(0.44, 0.35, 0.38),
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
        node(-10.0, -25.0, 0.6, 7.0),
        node(3.0, -9.0, 0.7, 7.0),
        node(1.0, 10.0, 0.6, 7.0),
        node(-16.0, 23.0, 0.5, 7.0),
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
        [[6.0, 2.2, -2.0], [-50.0, 4.0, -14.0]],
        [[-28.0, 1.8, -38.0], [0.0, 4.0, -16.0]],
        [[4.0, 3.6, -60.0], [-40.0, 2.0, -66.0]],
        [[-45.0, 9.0, 30.0], [20.0, 3.0, 0.0]],
    ],
    build,
    cast,
    grow: dressing::grow,
    decorate: decoration::decorate,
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
/// The armoured car crosses the spit and swims back round it. Only the pontoon is within its range.
const PATROL: &[PathNode] = &[
    node(-46.0, -12.0, -0.7, 5.0).raised(),
    node(-46.0, -7.0, -0.7, 5.0).raised(),
    node(-46.0, -1.0, -0.7, 5.0).raised(),
    node(-46.5, 4.0, -0.7, 5.0).raised(),
    node(-56.0, 10.0, -0.7, 5.0).raised(),
    node(-64.0, -3.0, -0.7, 5.0).raised(),
    node(-55.0, -19.0, -0.7, 5.0).raised(),
];
/// A bank of sand that shelters the bay.
const SPIT: &[PathNode] = &[
    node(-38.0, -42.0, 0.0, 7.0),
    node(-44.0, -26.0, 0.0, 5.0),
    node(-48.0, -12.0, 0.0, 13.0),
    node(-49.0, -2.0, 0.0, 17.0),
];
const MISSILES: [[f32; 2]; 2] = [[62.0, -56.0], [14.0, -46.5]];
const RADOME: [f32; 2] = [-35.0, 67.0];
const LAND: &[[f32; 2]] = &[
    [-20.0, -150.0],
    [-36.0, -80.0],
    [-44.0, -58.0],
    [-39.0, -36.0],
    [-22.0, -20.0],
    [-9.0, -5.0],
    [-12.0, 8.0],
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
    [4.0, 28.0],
    [-22.0, 44.0],
    [-30.0, 62.0],
    [-120.0, 62.0],
];

fn build(route: Trail) -> Site {
    let [shortcut, spit] = [SHORTCUT, SPIT].map(Trail::open);
    let patrol = Trail::new(Path::closed(PATROL));
    let inland = region(LAND);
    let base = region(BASE);
    let apron = region(APRON);
    let shore = region(SHORE);
    let mut land = Land::around(&route.path);
    land.shore(&|p| inland.at(p).max(-spit.edge(p)));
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
    land.pad(MISSILES[0], 3.0, 6.0);
    land.pad(MISSILES[1], 3.0, 5.0);
    land.pad(RADOME, 3.0, 5.0);
    land.island(
        &route.path,
        &[
            ([-50.0, -8.0], 30.0),
            ([70.0, -46.0], 16.0),
            ([58.0, 24.0], 22.0),
        ],
    );
    land.grade(&route, 3.0);
    land.jump(&route.path, [-14.0, -68.0], 0.4);
    land.jump(&route.path, [4.0, -1.0], 0.45);
    land.pad([23.0, 44.0], 1.5, 2.2);

    let coverings: [Covering; 5] = [
        (DIRT, &|s| {
            (route.depth_inside(s.point) - 0.7).max(apron.at(s.point) + 2.5)
                + 0.6 * s.patches(3.0, 1)
        }),
        (GREY_SAND, &|s| {
            (4.0 * (1.45 - s.height)).max(-4.0) + 1.0 * s.patches(4.0, 2)
        }),
        (WET_SAND, &|s| {
            (9.0 * (0.38 + 0.45 * s.patches(11.0, 4) - s.height)).max(-3.0)
                + 0.3 * s.patches(3.0, 3)
        }),
        (SLABS, &|s| 1.5 * apron.at(s.point)),
        (BASALT, &|s| s.bare()),
    ];
    let ground = Ground::new(land, DRY_GRASS, &coverings, &[&route, &spit]);
    let mut site = Site::new(ground, route, &[&shortcut, &patrol], 4);

    site.water_markers(
        "water_wave",
        &[[-52.0, -52.0], [-58.0, -28.0], [-46.0, 18.0], [-56.0, 44.0]],
    );
    site.boardwalk(&shortcut.path);
    site.pool(vec3(23.0, 2.3, 44.0), 3.4);
    dressing::furnish(&mut site);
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
        .props(Prop::Shell, &[[-33.0, -46.0], [-1.0, 2.0]])
        .lying(Prop::BrownBottle, [-20.0, 25.5], 10.0)
        // Their fields of fire end just outside the route, so only a wide line is punished.
        .guard([50.0, 27.0], -90.0, 4.5)
        .guard([-14.0, -39.0], -60.0, 4.5)
        .in_other_clothes()
        .guard([8.0, 22.0], -110.0, 4.5)
        .dog([31.0, 42.0], 90.0, 3.5)
        .seagull([-31.0, -58.0], [-120.0, -40.0])
        .crab([-26.0, 26.0], [-31.0, 19.0])
        .armoured_car(PATROL)
}
