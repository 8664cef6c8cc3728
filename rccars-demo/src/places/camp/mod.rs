//! Pine Point: from the campsite through the woods, along the coast road and its tunnel, down to a
//! shingle shore, and back across the traffic.

mod decoration;
mod dressing;
mod road;

use crate::cast::{Cast, Person, Prop};
use crate::kit::Color;
use crate::textures::*;
use crate::track::*;

pub(super) static DESIGN: Design = Design {
    scene: "beach_2",
    earlier_fingerprints: &[
        0x7fe3_d01c_08c0_70e9,
        0x4bf2_8437_eb32_f00b,
        0x527c_c901_a4c8_e55c,
        0x72ae_0aa5_dd2b_6ee0,
    ],
    weather: Weather {
        sky_texture: "sky_up_camp",
        sun: [150.0, 34.0],
        sunlight: Color::rgb(0.8, 0.7, 0.5),
        skylight: Color::rgb(0.55, 0.62, 0.72),
        bounce: Color::rgb(0.43, 0.44, 0.41),
        haze: Color::hex(0xC4DCEC),
        haze_density: 2,
        sky: [
            (0.0, Color::hex(0xFCF0DC)),
            (7.0, Color::hex(0xB4DCF4)),
            (24.0, Color::hex(0x4C9CEC)),
            (70.0, Color::hex(0x1860D0)),
        ],
        clouds: [Color::hex(0xFFFCF0), Color::hex(0xA8B8D4)],
        cloud_cover: 0.46,
        hills: (Color::hex(0x3C6C6C), 60.0),
    },
    sea: Some([
        Color::hex(0x1C5C80),
        Color::hex(0x84C0D4),
        Color::hex(0x48A8A0),
    ]),
    ambience: "noise2",
    route: &[
        node(24.0, 44.0, 4.4, 8.0),
        node(9.0, 43.0, 4.4, 7.0),
        node(-6.0, 50.0, 4.8, 6.0),
        node(-18.0, 62.0, 5.6, 5.0),
        node(-36.0, 64.0, 6.4, 5.0),
        node(-54.0, 58.0, 6.2, 5.0),
        node(-65.0, 45.0, 5.2, 5.0),
        node(-65.0, 31.0, 4.3, 5.0),
        node(-57.0, 21.6, 4.0, 4.0),
        node(-44.0, 17.4, 4.0, 3.6),
        node(-30.0, 13.6, 4.0, 3.6),
        node(-19.0, 11.0, 4.0, 4.0),
        node(-11.0, 3.0, 4.0, 5.0),
        node(-13.0, -8.0, 3.3, 5.0),
        node(-26.0, -17.0, 2.4, 5.0),
        node(-42.0, -24.0, 1.5, 6.0),
        node(-46.0, -38.0, 0.8, 7.0),
        node(-33.0, -47.0, 0.55, 8.0),
        node(-12.0, -45.0, 0.5, 9.0),
        node(10.0, -42.0, 0.5, 8.0),
        node(28.0, -47.0, 0.6, 6.0),
        node(46.0, -46.0, 1.0, 6.0),
        node(58.0, -34.0, 1.9, 5.0),
        node(56.0, -19.0, 2.8, 5.0),
        node(51.0, -3.0, 3.7, 6.0),
        node(53.0, 15.0, 4.0, 6.0),
        node(59.0, 30.0, 4.1, 6.0),
        node(56.0, 42.0, 4.3, 7.0),
        node(43.0, 46.0, 4.4, 8.0),
    ],
    shortcut: SHORTCUT,
    checkpoints: &[
        [-36.0, 64.0],
        [-65.0, 36.0],
        [-26.0, -17.0],
        [-4.0, -43.0],
        [51.0, 2.0],
    ],
    views: [
        [[40.0, 5.6, 45.0], [10.0, 6.0, 44.0]],
        [[-12.0, 5.2, 6.0], [-40.0, 6.0, 13.0]],
        [[-38.0, 2.0, -45.0], [10.0, 3.0, -42.0]],
        [[12.0, 2.2, -41.0], [40.0, 7.0, -26.0]],
        [[-4.0, 6.2, 49.0], [-24.0, 8.0, 64.0]],
    ],
    build,
    cast,
    grow: dressing::grow,
    decorate: decoration::decorate,
};

const ROAD: &[PathNode] = &[
    node(-86.0, 21.0, 4.0, 7.0),
    node(-60.0, 16.5, 4.0, 7.0),
    node(-30.0, 8.5, 4.0, 7.0),
    node(0.0, 6.0, 4.0, 7.0),
    node(30.0, 10.0, 4.0, 7.0),
    node(60.0, 17.0, 4.0, 7.0),
    node(86.0, 20.0, 4.0, 7.0),
];
/// The tunnel is wide enough for the road and for the route along its verge.
const TUNNEL: &[PathNode] = &[
    node(-49.0, 15.3, 4.0, 11.5),
    node(-39.0, 12.5, 4.0, 11.5),
    node(-29.0, 10.0, 4.0, 11.5),
];
const SHORTCUT: &[PathNode] = &[
    node(12.0, -41.0, 0.5, 2.6),
    node(24.0, -35.0, 1.2, 2.0),
    node(35.0, -24.0, 2.2, 1.8),
    node(45.0, -14.0, 3.1, 2.0),
    node(50.5, -4.0, 3.65, 2.6),
];
const LAND: &[[f32; 2]] = &[
    [-150.0, -40.0],
    [-72.0, -66.0],
    [-52.0, -54.0],
    [-30.0, -57.0],
    [-8.0, -54.0],
    [12.0, -51.5],
    [32.0, -56.0],
    [54.0, -58.0],
    [78.0, -70.0],
    [150.0, -40.0],
    [150.0, 150.0],
    [-150.0, 150.0],
];
const CAMPSITE: &[[f32; 2]] = &[
    [-8.0, 14.0],
    [64.0, 22.0],
    [66.0, 52.0],
    [40.0, 62.0],
    [-14.0, 62.0],
];
const MEADOW: &[[f32; 2]] = &[
    [-54.0, -120.0],
    [62.0, -120.0],
    [62.0, -20.0],
    [50.0, 10.0],
    [22.0, 8.0],
    [8.0, -30.0],
    [-50.0, -28.0],
];
const HOARDING: [f32; 2] = [-5.0, -4.5];
const LODGE: [f32; 2] = [-53.0, -24.0];
/// The mast jams the ground on both sides of the shortcut.
const JAMMED: [[[f32; 2]; 4]; 2] = [
    [[29.5, -34.0], [42.5, -20.5], [49.0, -27.0], [37.0, -39.0]],
    [[25.5, -29.5], [38.5, -16.5], [33.0, -11.0], [20.0, -24.0]],
];

fn build(route: Trail) -> Site {
    let shortcut = Trail::open(SHORTCUT);
    let road = Trail::open(ROAD);
    let tunnel = Trail::open(TUNNEL);
    let inland = region(LAND);
    let campsite = region(CAMPSITE);
    let meadow = region(MEADOW);
    let mut land = Land::around(&route.path);
    land.shore(&|p| inland.at(p));
    land.cliffs(
        Cliffs {
            height: 7.5,
            run: 5.5,
            bed: 3.2,
        },
        &|p| {
            let woods = if p[1] > 26.0 { 7.0 } else { 4.0 };
            (route.edge(p) - woods)
                .min(road.edge(p) - 3.0)
                .min(-campsite.at(p).max(meadow.at(p)))
                .min(inland.at(p) + 2.0)
        },
    );
    land.pad(HOARDING, 3.6, 4.0);
    land.pad(LODGE, 4.2, 3.6);
    land.island(&route.path, &[([76.0, 19.0], 22.0), ([-76.0, 19.0], 22.0)]);
    land.grade(&shortcut, 2.5);
    land.grade(&route, 3.0);
    land.grade(&tunnel, 1.0);
    land.grade(&road, 2.5);
    land.jump(&route.path, [-46.0, 62.0], 0.35);
    land.jump(&route.path, [-22.0, -47.0], 0.45);

    let coverings: [Covering; 6] = [
        (LOAM, &|s| {
            (route.depth_inside(s.point) - 0.7)
                .max(shortcut.depth_inside(s.point))
                .max(1.6 - road.edge(s.point))
                - 0.2
                + 0.5 * s.patches(3.0, 1)
        }),
        (SHINGLE, &|s| {
            (5.0 * (1.05 - s.height)).max(-4.0) + 0.8 * s.patches(4.0, 2)
        }),
        (SAND, &|s| {
            (8.0 * (0.68 - s.height)).max(-4.0) + 0.8 * s.patches(4.0, 3)
        }),
        (WET_SAND, &|s| (9.0 * (0.24 - s.height)).max(-3.0)),
        (ASPHALT, &|s| {
            -2.0 * road.edge(s.point).min(tunnel.edge(s.point))
        }),
        (GRANITE, &|s| s.bare()),
    ];
    let ground = Ground::new(land, GRASS, &coverings, &[&route, &shortcut]);
    let mut site = Site::new(ground, route, &[&shortcut, &road], 3);

    site.water_markers(
        "water_wave",
        &[[-28.0, -66.0], [-4.0, -63.0], [24.0, -64.0]],
    );
    road::lay(&mut site, &road.path, &tunnel.path);
    dressing::furnish(&mut site);
    site
}

fn cast() -> Cast {
    Cast::default()
        .props(Prop::Football, &[[15.0, 40.5], [-8.0, -42.0]])
        .props(Prop::BeachBall, &[[4.0, -46.0]])
        .props(
            Prop::Cone,
            &[
                [-60.5, 20.3],
                [-54.0, 18.6],
                [-24.0, 10.3],
                [48.5, 8.5],
                [55.5, 9.5],
            ],
        )
        .props(Prop::ColaCan, &[[21.0, 47.2], [6.0, 46.5]])
        .props(Prop::TonicCan, &[[21.3, 47.4], [46.0, 42.0]])
        .props(Prop::Kettle, &[[20.0, 40.3]])
        .props(Prop::GasCanister, &[[12.0, 46.5], [37.0, 41.5]])
        .props(Prop::Bucket, &[[-30.0, -50.0]])
        .lying(Prop::GreenBottle, [-9.0, -40.5], 20.0)
        .person(Person::Woman, &[[35.5, 51.0], [42.0, 51.5]])
        .person(
            Person::Man,
            &[[14.0, 39.0], [24.0, 39.0], [24.0, 33.0], [24.0, 39.0]],
        )
        .person(Person::Man, &[[-22.0, -52.5], [-8.0, -51.0]])
        .in_other_clothes()
        .person(Person::RepairMan, &[[-1.5, 40.5], [4.0, 39.3]])
        .dog([10.0, 48.5], 180.0, 4.0)
        .dog([-22.0, -41.0], 200.0, 4.0)
        .in_other_clothes()
        .seagull([-36.0, -48.0], [-20.0, -140.0])
        .seagull([2.0, -44.0], [20.0, -140.0])
        .seagull([30.0, -49.0], [60.0, -140.0])
        .crab([-16.0, -48.0], [-15.0, -55.0])
        .crab([16.0, -46.0], [16.0, -52.0])
        .spider(&[[-28.0, 60.5], [-30.0, 67.5]])
        .spider(&[[-68.5, 40.0], [-62.0, 38.0]])
        .traffic(ROAD)
}
