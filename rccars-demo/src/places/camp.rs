//! Pine Point: from the campsite through the woods, along the coast road and its tunnel, down to a
//! shingle shore, and back across the traffic.

use rccars_formats::scene::{Node, Volume};

use super::level;
use crate::cast::{Cast, Person, Prop};
use crate::kit::{Color, vec3};
use crate::scenery::buildings::{House, lookout, mast};
use crate::scenery::works::Fence;
use crate::scenery::*;
use crate::textures::*;
use crate::track::*;

pub(super) static DESIGN: Design = Design {
    scene: "beach_2",
    weather: Weather {
        sky_texture: "sky_up_camp",
        sun: [150.0, 34.0],
        sunlight: Color::rgb(0.8, 0.7, 0.5),
        skylight: Color::rgb(0.55, 0.62, 0.72),
        bounce: Color::rgb(0.33, 0.35, 0.34),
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
    grow: woods,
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
/// The mast jams the ground on both sides of the shortcut.
const JAMMED: [[[f32; 2]; 4]; 2] = [
    [[29.5, -34.0], [42.5, -20.5], [49.0, -27.0], [37.0, -39.0]],
    [[25.5, -29.5], [38.5, -16.5], [33.0, -11.0], [20.0, -24.0]],
];

fn build(route: Trail) -> Site {
    let (shortcut, road, tunnel) = (
        Trail::open(SHORTCUT),
        Trail::open(ROAD),
        Trail::open(TUNNEL),
    );
    let (inland, campsite, meadow) = (region(LAND), region(CAMPSITE), region(MEADOW));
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
    land.island();
    land.grade(&shortcut, 2.5);
    land.grade(&route, 3.0);
    land.grade(&tunnel, 1.0);
    land.grade(&road, 2.5);
    land.jump(&route.path, [-46.0, 62.0], 0.35);
    land.jump(&route.path, [-22.0, -47.0], 0.45);

    let coverings: [Covering; 6] = [
        (DIRT, &|s| {
            (route.tread(s.point) - 0.7)
                .max(shortcut.tread(s.point))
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

    site.sea_markers(
        "water_wave",
        &[[-28.0, -66.0], [-4.0, -63.0], [24.0, -64.0]],
    );
    coast_road(&mut site, &road.path, &tunnel.path);
    mark_the_way(&mut site);
    pitches(&mut site);
    shore(&mut site);

    site
}

fn coast_road(site: &mut Site, road: &Path, tunnel: &Path) {
    let stations = road.stations(3.0);
    for side in [3.1, -3.1] {
        site.paint(site.ground.stripe(ROAD_LINE, &stations, 0.16, &|_| side));
    }
    for dash in stations.chunks_exact(2) {
        site.paint(
            site.ground
                .stripe(ROAD_LINE, dash, 0.16, &|_| 0.0)
                .tinted(Color::hex(YELLOW)),
        );
    }
    // Traffic comes and goes in the dark of the two outer tunnels.
    let end = road.length();
    let bores = [
        tunnel.stations(2.5),
        road.every(3.0, 0.0, 13.0),
        road.every(3.0, end - 15.0, end),
    ];
    for (n, bore) in (1..).zip(&bores) {
        site.tunnel(bore, 5.0, [MASONRY, GRANITE], n == 1);
        let (first, last) = (&bore[0], &bore[bore.len() - 1]);
        let corners = [
            first.aside(7.0),
            first.aside(-7.0),
            last.aside(-7.0),
            last.aside(7.0),
        ]
        .map(|p| [p.x, p.z]);
        site.stage.nodes.push(Node::volume(
            format!("roadcar_{n}"),
            Volume::prism(2.0, 9.0, &corners),
        ));
    }
    site.dead_end(&road.at(0.3), 5.0);
    site.dead_end(&road.at(end - 0.3), 5.0);
    for (from, to, side) in [(82.0, 132.0, 5.5), (84.0, 132.0, -5.5)] {
        let posts: Vec<[f32; 2]> = road
            .every(2.6, from, to)
            .iter()
            .map(|station| station.aside(side).xz().into())
            .collect();
        site.fence(Fence::Rails, &posts);
    }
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
            let (a, b) = (corners[i], corners[(i + 1) % 4]);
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
}

fn shore(site: &mut Site) {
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

fn woods(site: &mut Site) {
    let trees = Scatter {
        count: 48,
        from_route: [2.2, 9.0],
        room: 1.4,
        suits: &|spot, ground| level(spot) && ground == GRASS.texture,
    };
    site.scatter(trees, &plants::pine);
    site.scatter(
        Scatter {
            count: 40,
            from_route: [9.0, 24.0],
            ..trees
        },
        &plants::pine,
    );
    site.scatter(Scatter { count: 8, ..trees }, &plants::broadleaf);
    site.rubble(GRANITE, 30);
    site.bushes(FOLIAGE, 70, GRASS);
    site.creepers(FOLIAGE, 50);
    site.scatter(
        Scatter {
            count: 30,
            from_route: [-0.8, 0.6],
            room: 0.0,
            ..trees
        },
        &camp::toadstools,
    );
    site.tufts(GRASS_TUFT, 0.55, 690, GRASS);
    site.tufts(FLOWERS, 0.55, 210, GRASS);
}
