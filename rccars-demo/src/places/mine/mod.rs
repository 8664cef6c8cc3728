//! Rattlesnake Mine: a figure of eight through a red canyon, from a ghost town under the trestle,
//! along a sandy wash, through a gallery and back over the top.

mod decoration;
mod dressing;

use crate::cast::{Cast, Person, Prop};
use crate::kit::Color;
use crate::kit::math::{mix, smoothstep};
use crate::textures::*;
use crate::track::*;

pub(super) static DESIGN: Design = Design {
    scene: "country_2",
    earlier_fingerprints: &[
        0x3fe7_fea1_1cc1_f5be,
        0x7412_c9a1_1faa_2f17,
        0x6e75_acc2_ee18_ef10,
        0x4eaa_0db5_fc9e_f486,
    ],
    weather: Weather {
        sky_texture: "sky_up_mine",
        sun: [-35.0, 42.0],
        sunlight: Color::rgb(0.7, 0.6, 0.44),
        skylight: Color::rgb(0.58, 0.6, 0.72),
        bounce: Color::rgb(0.5, 0.44, 0.47),
        haze: Color::hex(0xC8CCEC),
        haze_density: 2,
        sky: [
            (0.0, Color::hex(0xF4E8D8)),
            (9.0, Color::hex(0xA8D4F0)),
            (24.0, Color::hex(0x40A4F0)),
            (70.0, Color::hex(0x0058E0)),
        ],
        clouds: [Color::hex(0xFFFAF0), Color::hex(0xE8D8D0)],
        cloud_cover: 0.14,
        hills: (Color::hex(0xA48C80), 0.0),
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
    grow: dressing::grow,
    decorate: decoration::decorate,
};

const SHORTCUT: &[PathNode] = &[
    node(33.0, -15.5, 1.7, 2.0),
    node(40.5, -20.5, 1.9, 1.6),
    node(50.0, -21.5, 2.9, 1.2),
    node(58.5, -18.0, 3.8, 1.4),
    node(63.3, -11.0, 4.08, 2.0),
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
const PUEBLO: [f32; 2] = [78.0, -36.0];
const MISSION: [f32; 2] = [-70.0, -44.0];
const SIDING: [f32; 2] = [8.5, 43.5];
const PITHEAD: [f32; 2] = [38.0, 38.0];

fn build(route: Trail) -> Site {
    let shortcut = Trail::open(SHORTCUT);
    // Where the route crosses itself, this keeps the floor of the canyon under the trestle.
    let gulch = Trail::open(&[
        node(-14.0, -0.2, 1.62, 7.0),
        node(0.0, 0.0, 1.5, 9.0),
        node(14.0, -2.0, 1.5, 7.0),
    ]);
    let town = region(TOWN);
    let wash = region(WASH);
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
    land.pad(PUEBLO, 5.5, 5.5);
    land.pad(MISSION, 4.5, 3.0);
    land.pad(SIDING, 4.5, 6.1);
    // The ramp's ends rest on level banks, so that a car meets no lip.
    land.shape(&|p, height| {
        let bank = smoothstep(2.5, 0.5, shortcut.edge(p)) * smoothstep(6.0, 3.0, route.edge(p));
        mix(height, shortcut.height(p), bank)
    });
    land.grade(&route, 3.0);
    land.carve(&gulch, 0.0, 0.9);
    land.grade(&gulch, 1.5);
    land.pad([35.0, 36.0], 4.0, 5.7);
    land.jump(&route.path, [33.0, 48.0], 0.45);
    land.jump(&route.path, [-31.0, -57.0], 0.5);

    let coverings: [Covering; 3] = [
        (GRIT, &|s| {
            route
                .depth_inside(s.point)
                .max(gulch.depth_inside(s.point) - 1.0)
                - 0.7
                + 0.7 * s.patches(3.0, 1)
        }),
        (RED_DUNE, &|s| {
            let approach = (route.edge(s.point) - 3.0).max(shortcut.edge(s.point) - 1.0);
            wash.at(s.point)
                .min(route.edge(s.point) - 0.8)
                .min(approach)
                + 0.6 * s.patches(4.0, 2)
        }),
        (SANDSTONE, &|s| s.bare()),
    ];
    let ground = Ground::new(land, CRACKED_CLAY, &coverings, &[&route, &shortcut]);
    let mut site = Site::new(ground, route, &[&shortcut], 2);

    site.bridges();
    site.boardwalk(&shortcut.path);
    dressing::furnish(&mut site);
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
