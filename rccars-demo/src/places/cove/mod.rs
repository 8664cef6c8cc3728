//! Gull Cove: along a noon beach and under the pier, up past the lighthouse, over the stream below
//! its waterfall, and down through ruins and dunes.

mod decoration;
mod dressing;

use crate::cast::{Cast, Person, Prop};
use crate::kit::math::{smoothstep, to_segment};
use crate::kit::noise::smooth;
use crate::kit::{Color, vec3};
use crate::textures::*;
use crate::track::*;

pub(super) static DESIGN: Design = Design {
    scene: "beach_1",
    earlier_fingerprints: &[
        0x579d_913c_0fbd_db32,
        0xb9ce_bc18_db67_d126,
        0x4e51_aa0b_2e33_def4,
        0x3fa4_2acd_8044_c873,
    ],
    weather: Weather {
        sky_texture: "sky_up_cove",
        sun: [118.0, 50.0],
        sunlight: Color::rgb(0.62, 0.54, 0.4),
        skylight: Color::rgb(0.56, 0.61, 0.72),
        bounce: Color::rgb(0.48, 0.48, 0.5),
        haze: Color::hex(0xA8D4F8),
        haze_density: 1,
        sky: [
            (0.0, Color::hex(0xD4ECF8)),
            (7.0, Color::hex(0x94CCF8)),
            (24.0, Color::hex(0x3C90EC)),
            (70.0, Color::hex(0x1458C8)),
        ],
        clouds: [Color::WHITE, Color::hex(0xC4D4EC)],
        cloud_cover: 0.3,
        hills: (Color::hex(0x5C8C98), -70.0),
    },
    sea: Some([
        Color::hex(0x1070A8),
        Color::hex(0x78D4E4),
        Color::hex(0x38C4BC),
    ]),
    ambience: "noise1",
    route: &[
        node(8.0, -38.0, 0.65, 10.0),
        node(9.0, -18.0, 0.55, 11.0),
        node(11.0, 2.0, 0.42, 7.0),
        node(13.0, 20.0, 0.3, 7.0),
        node(20.0, 38.0, 0.6, 7.0),
        node(29.0, 52.0, 1.2, 5.5),
        node(27.0, 64.0, 2.0, 5.5),
        node(14.0, 67.0, 2.8, 5.0),
        node(0.0, 58.0, 3.6, 5.0),
        node(-12.0, 51.0, 4.3, 4.5),
        node(-26.0, 54.0, 5.0, 5.0),
        node(-42.0, 58.0, 5.4, 6.0),
        node(-53.0, 49.0, 5.6, 6.0),
        node(-54.0, 34.0, 5.6, 3.6).raised(),
        node(-53.0, 19.0, 5.6, 3.6),
        node(-50.0, 8.0, 5.4, 5.0),
        node(-38.0, -2.0, 4.6, 6.0),
        node(-31.0, -14.0, 3.8, 6.0),
        node(-38.0, -27.0, 3.3, 6.0),
        node(-54.0, -34.0, 3.0, 6.0),
        node(-60.0, -48.0, 2.6, 7.0),
        node(-50.0, -61.0, 2.2, 7.0),
        node(-33.0, -62.0, 1.8, 7.0),
        node(-18.0, -67.0, 1.4, 7.0),
        node(-2.0, -66.0, 1.0, 8.0),
        node(7.0, -55.0, 0.8, 10.0),
    ],
    shortcut: SHORTCUT,
    checkpoints: &[[20.0, 38.0], [-12.0, 51.0], [-50.0, 8.0], [-18.0, -67.0]],
    views: [
        [[13.0, 1.8, -30.0], [20.0, 2.5, 10.0]],
        [[16.0, 1.6, 28.0], [42.0, 6.0, 62.0]],
        [[-52.0, 7.0, 40.0], [-60.0, 8.0, 18.0]],
        [[-46.0, 6.4, 4.0], [-30.0, 5.0, -16.0]],
        [[60.0, 16.0, -30.0], [5.0, 0.0, 5.0]],
    ],
    build,
    cast,
    grow: dressing::grow,
    decorate: decoration::decorate,
};

const SHORTCUT: &[PathNode] = &[
    node(-35.5, -25.0, 3.4, 1.8),
    node(-37.0, -33.0, 3.15, 1.5),
    node(-36.0, -45.0, 2.6, 1.3),
    node(-31.0, -56.0, 1.95, 1.5),
    node(-25.0, -62.5, 1.6, 1.8),
];
const STREAM: &[PathNode] = &[
    node(-61.5, 23.0, 2.6, 6.5),
    node(-53.0, 26.5, 2.5, 3.0),
    node(-36.0, 29.0, 1.8, 2.6),
    node(-17.0, 24.0, 0.9, 2.6),
    node(-1.0, 25.0, 0.42, 2.6),
    node(13.0, 21.5, 0.24, 3.0),
    node(24.0, 22.0, 0.02, 4.0),
];
const LAND: &[[f32; 2]] = &[
    [-150.0, -150.0],
    [40.0, -150.0],
    [66.0, -82.0],
    [52.0, -68.0],
    [31.0, -57.0],
    [21.0, -36.0],
    [18.5, -6.0],
    [21.0, 20.0],
    [30.0, 37.0],
    [46.0, 48.0],
    [64.0, 54.0],
    [66.0, 74.0],
    [40.0, 150.0],
    [-150.0, 150.0],
];
/// Where no cliffs stand, besides along the route.
const BEACH: &[[f32; 2]] = &[
    [-13.0, -58.0],
    [4.0, -72.0],
    [34.0, -62.0],
    [120.0, -60.0],
    [120.0, 46.0],
    [36.0, 46.0],
    [-2.0, 36.0],
    [-12.0, 8.0],
];
const DUNES: &[[f32; 2]] = &[
    [-58.0, -34.0],
    [-26.0, -22.0],
    [-20.0, -64.0],
    [-56.0, -64.0],
];
const LIGHTHOUSE: [f32; 2] = [46.0, 63.0];
const VILLAGE: [f32; 2] = [11.0, 79.0];
const CHAPEL: [f32; 2] = [-62.0, -67.0];
const WATCHTOWER: [f32; 2] = [-64.0, 50.0];
const WINDMILL: [f32; 2] = [-72.0, -44.0];
/// The stream above its fall, which faces the cars on the bridge.
const SPRING: &[PathNode] = &[node(-70.0, 4.5, 14.2, 1.6), node(-65.3, 14.0, 14.0, 2.2)];
const RUINS: [f32; 2] = [-36.0, -10.0];

fn build(route: Trail) -> Site {
    let shortcut = Trail::open(SHORTCUT);
    let stream = Trail::open(STREAM);
    let spring = Trail::open(SPRING);
    let inland = region(LAND);
    let beach = region(BEACH);
    let dunes = region(DUNES);
    let mut land = Land::around(&route.path);
    land.shape(&|p @ [x, z], height| {
        height + smoothstep(0.0, 5.0, dunes.at(p)) * (0.3 + 0.7 * smooth(x / 7.0, z / 5.0, 1))
    });
    land.shore(&|p| if p[0] > -14.0 { inland.at(p) } else { 60.0 });
    land.cliffs(
        Cliffs {
            height: 8.5,
            run: 4.5,
            bed: 2.6,
        },
        &|p| {
            let open = beach
                .at(p)
                .max(dunes.at(p))
                .max(circle(p, RUINS, 13.0))
                .max(circle(p, [-60.0, 36.0], 8.0))
                .max(circle(p, [42.0, 60.0], 17.0));
            (route.edge(p) - 4.5).min(-open).min(inland.at(p) + 2.0)
        },
    );
    land.cliffs(
        Cliffs {
            height: 4.0,
            run: 2.5,
            bed: 1.8,
        },
        &|p| circle(p, [49.0, 64.0], 10.5),
    );
    land.pad(LIGHTHOUSE, 3.2, 5.0);
    land.pad(VILLAGE, 5.5, 5.2);
    land.pad(CHAPEL, 5.5, 5.0);
    land.pad(WATCHTOWER, 3.0, 9.5);
    land.pad(WINDMILL, 3.2, 8.0);
    land.pad([-67.5, 9.5], 6.0, 15.2);
    land.carve(&spring, 0.07, 1.5);
    land.island(&route.path, &[([50.0, 62.0], 19.0), ([-72.0, 10.0], 18.0)]);
    land.grade(&shortcut, 2.5);
    land.grade(&route, 3.0);
    land.carve(&stream, 0.07, 1.1);
    land.jump(&route.path, [-34.0, 57.0], 0.4);
    land.jump(&route.path, [-42.0, -62.0], 0.45);

    let sandy = |s: Spot| {
        (beach.at(s.point) + 1.0)
            .min(8.0 * (2.2 - s.height))
            .max(dunes.at(s.point) + 2.0)
            .max(4.0 * (1.1 - s.height))
    };
    let coverings: [Covering; 7] = [
        (DIRT, &|s| {
            route.depth_inside(s.point) - 0.9 + 0.5 * s.patches(3.0, 1)
        }),
        (SAND, &|s| sandy(s).min(5.0) + 1.2 * s.patches(4.0, 2)),
        (DUNE, &|s| {
            dunes.at(s.point).min(route.edge(s.point) - 1.0) + 0.6 * s.patches(3.0, 3)
        }),
        (WET_SAND, &|s| {
            (9.0 * (0.3 + 0.18 * s.patches(9.0, 6) - s.height)).max(-3.0) + 0.3 * s.patches(3.0, 4)
        }),
        (SHINGLE, &|s| {
            (1.0 - stream.edge(s.point)).min(3.0 - s.point[0]) + 0.5 * s.patches(2.0, 5)
        }),
        (LIMESTONE, &|s| s.bare()),
        // Rock that the fall keeps wet.
        (WET_GRANITE, &|s| {
            let (aside, _) = to_segment(s.point, [-65.5, 13.5], [-62.5, 20.0]);
            (3.2 - aside + s.patches(2.0, 7)).max(-3.0)
        }),
    ];
    let ground = Ground::new(land, GRASS, &coverings, &[&route, &shortcut]);
    let mut site = Site::new(ground, route, &[&shortcut], 1);

    site.stream(&stream.path);
    site.waterfall(vec3(-65.3, 14.2, 14.0), vec3(-62.2, 2.55, 21.3), 3.6);
    site.water_markers(
        "water_wave",
        &[[32.0, -38.0], [29.0, -16.0], [31.0, 16.0], [40.0, 32.0]],
    );
    site.water_markers(
        "water_splash",
        &[[29.5, -27.0], [33.0, 29.0], [-61.2, 22.0], [-63.0, 22.5]],
    );
    site.water_markers("WATER_FALL", &[[-62.2, 21.3]]);
    site.bridges();
    site.boardwalk(&shortcut.path);
    dressing::furnish(&mut site);
    site
}

fn cast() -> Cast {
    Cast::default()
        .props(Prop::BeachBall, &[[11.0, -27.0], [7.5, -9.0], [16.5, 33.5]])
        .props(Prop::PlayBall, &[[5.0, -22.0]])
        .props(Prop::Bucket, &[[13.8, -12.5], [9.5, 16.0]])
        .props(Prop::Football, &[[15.5, 26.0]])
        .props(Prop::ColaCan, &[[4.5, -31.0], [4.7, -30.8], [-49.0, 3.5]])
        .lying(Prop::GreenBottle, [-56.0, -52.0], 40.0)
        .lying(Prop::TonicCan, [-24.0, 51.5], 100.0)
        .person(Person::Man, &[[1.5, -46.0], [1.8, -30.0]])
        .person(Person::Woman, &[[17.4, -9.0], [17.0, 1.0]])
        .person(Person::Man, &[[2.0, 5.0], [22.0, 5.0]])
        .in_other_clothes()
        .raised_to(2.51)
        .seagull([11.5, -19.0], [90.0, 0.0])
        .seagull([8.0, -2.0], [90.0, -40.0])
        .seagull([18.5, 29.0], [90.0, 20.0])
        .crab([13.0, -6.0], [19.5, -5.0])
        .crab([15.0, 16.0], [21.0, 17.0])
}
