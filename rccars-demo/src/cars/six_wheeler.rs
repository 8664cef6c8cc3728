//! Car 3: a six-wheeled expedition truck.

use super::hull::hull;
use super::paint::{Livery, Palette, PanelPoint, between, inside};
use super::suspension::{LongAxis, SIDES, axle, telescope};
use super::trim::{Trim, lamp, pane, tile};
use super::wheel::Tyre;
use super::{Design, Detail, upgrades};
use crate::kit::math::{fract, smoothstep};
use crate::kit::shapes::cuboid;
use crate::kit::{Color, Mesh, Part, noise, vec3};

pub(super) const DESIGN: Design = Design {
    panels,
    fittings,
    livery: Livery {
        palettes: [
            Palette::new(0x6E8C3C, 0x2C4424, 0xD2C088, "3"),
            Palette::new(0xFF7A14, 0x24242A, 0xF4F0E8, "24"),
            Palette::new(0xE8EEF4, 0x3C5A80, 0x94AEC8, "60"),
            Palette::new(0x9A1C28, 0x241418, 0xD89870, "95"),
        ],
        name: "MULE",
        paint,
        dirt_line: [0.14, 0.24],
    },
    antenna_mount: vec3(-0.094, 0.217, -0.228),
    antenna_length: 0.25,
};

const TYRE: Tyre = Tyre {
    radius: 0.068,
    width: 0.064,
    lugs: 8,
    texture: "tire3_1",
};

fn panels() -> Vec<Mesh> {
    let body = hull(
        &[
            [-0.24, 0.148, 0.214, 0.1, 0.098],
            [-0.232, 0.142, 0.218, 0.106, 0.103],
            [0.09, 0.142, 0.218, 0.106, 0.103],
            [0.12, 0.142, 0.215, 0.106, 0.1],
            [0.228, 0.146, 0.205, 0.102, 0.095],
            [0.242, 0.152, 0.198, 0.096, 0.09],
        ],
        0.009,
        [0.0, 0.0, 1.0, 0.75],
    );
    let guard = hull(
        &[
            [-0.245, 0.15, 0.156, 0.022, 0.022],
            [-0.22, 0.168, 0.175, 0.024, 0.024],
            [0.21, 0.168, 0.175, 0.024, 0.024],
            [0.24, 0.152, 0.158, 0.018, 0.018],
        ],
        0.003,
        [0.0, 0.75, 1.0, 1.0],
    );
    let cabin = hull(
        &[
            [-0.228, 0.21, 0.22, 0.094, 0.094],
            [-0.214, 0.21, 0.266, 0.098, 0.088],
            [-0.205, 0.21, 0.27, 0.098, 0.087],
            [0.068, 0.21, 0.27, 0.098, 0.087],
            [0.078, 0.21, 0.266, 0.098, 0.088],
            [0.1, 0.21, 0.218, 0.096, 0.095],
        ],
        0.008,
        [0.0, 0.0, 1.0, 1.0],
    );
    vec![body.and(guard.at(0.124, 0.0, 0.0).symmetric()), cabin]
}

fn paint(spot: &mut PanelPoint<'_>, palette: &Palette, page: usize) {
    let x = spot.at.x.abs();
    let y = spot.at.y;
    let z = spot.at.z;
    let blotch = |seed| noise::fractal(z * 13.0 + y * 9.0, (spot.at.x + y * 1.3) * 19.0, 2, seed);
    let dark = blotch(3);
    let light = blotch(8);
    spot.coat(palette.detail, smoothstep(0.24, 0.28, light));
    spot.coat(palette.accent, smoothstep(0.18, 0.22, dark));
    for door in [-0.085, 0.0, 0.085] {
        spot.seam(z - door, spot.flank());
    }
    if page == 1 {
        spot.roundel(spot.on_top(0.025), 0.028);
        return;
    }
    let chequer = 0.13 + 0.05 * smoothstep(0.15, 0.3, (fract(z / 0.01) - 0.5).abs());
    spot.coat(Color::grey(chequer), inside(x - 0.1075));
    let vents = smoothstep(0.32, 0.22, (fract(z / 0.011) - 0.5).abs());
    spot.coat(
        Color::grey(0.04),
        vents * between(z, 0.13, 0.207) * between(x, 0.046, 0.076) * spot.top(),
    );
    if x < 0.1075 {
        spot.roundel(spot.on_flank(0.043, 0.194), 0.0145);
        spot.coat(
            Color::grey(0.06),
            between(z, -0.21, -0.1) * between(y, 0.181, 0.207) * spot.flank(),
        );
        spot.lettering(spot.on_flank(-0.155, 0.194), 0.095, Color::WHITE);
    }
}

fn fittings(detail: Detail) -> Vec<Part> {
    let mut parts = vec![
        Part::new("chassis", chassis(detail)),
        Part::new("luggage", luggage(detail)),
        Part::new("glass_GRE1", glass()),
        Part::new("bars_GRE1", bars(detail)),
        Part::new("lamps_GRE2", lamps(detail)),
    ];
    let rows = [
        ("FRONT", 0.183, 0.132),
        ("REAR", -0.183, 0.132),
        ("MIDDLE", 0.0, 0.0),
    ];
    for (index, (row, z, reach)) in rows.into_iter().enumerate() {
        let (mut beam, pivot) = axle(row, vec3(0.17, 0.071, z), reach, TYRE, Trim::Gold, detail);
        for (offset, (_, side)) in SIDES.into_iter().enumerate() {
            let ends = [vec3(0.112 * side, 0.074, z), vec3(0.078 * side, 0.15, z)];
            let (piston, cylinder) =
                telescope(2 * index + offset + 1, LongAxis::X, ends, pivot, detail);
            beam = beam.with(piston);
            parts.push(cylinder);
        }
        parts.push(beam);
    }
    parts.extend(upgrades::parts(
        vec3(0.0, 0.118, -0.226),
        vec3(0.0, 0.209, 0.168),
        detail,
    ));
    parts
}

fn chassis(detail: Detail) -> Mesh {
    let frame = cuboid(0.09, 0.034, 0.45)
        .at(0.0, 0.126, 0.0)
        .and(cuboid(0.066, 0.036, 0.13).at(0.0, 0.098, 0.0));
    let bumpers = cuboid(0.21, 0.018, 0.025)
        .at(0.0, 0.143, 0.2525)
        .and(cuboid(0.2, 0.014, 0.03).at(0.0, 0.143, -0.25));
    let mirror = cuboid(0.014, 0.02, 0.005).at(0.11, 0.236, 0.084);
    let snorkel = detail.pipe(
        &[
            [-0.106, 0.19, 0.115],
            [-0.104, 0.215, 0.1],
            [-0.097, 0.275, 0.08],
            [-0.097, 0.28, 0.098],
        ],
        0.005,
    );
    Trim::Black.on(frame
        .and(bumpers)
        .and(detail.fine(mirror.symmetric().and(snorkel))))
}

fn luggage(detail: Detail) -> Mesh {
    let spare = Tyre {
        radius: 0.036,
        width: 0.022,
        ..TYRE
    };
    let (rubber, rim) = spare.meshes(if detail == Detail::Full {
        Detail::Reduced
    } else {
        Detail::Distant
    });
    let can = cuboid(0.034, 0.018, 0.048);
    let load = Trim::Red
        .on(can.clone().at(0.042, 0.279, -0.165))
        .and(Trim::Olive.on(can.at(0.0, 0.279, -0.165)));
    let roll = Trim::Blue.on(super::trim::spun(
        &[(0.0, -0.06), (0.013, -0.057), (0.013, 0.057), (0.0, 0.06)],
        8,
    ));
    rubber
        .and(rim)
        .turned(90.0)
        .at(0.0, 0.19, -0.252)
        .and(load)
        .and(detail.fine(roll.turned(90.0).at(0.0, 0.282, -0.09)))
}

fn glass() -> Mesh {
    let screen = pane(
        Trim::Glass,
        [
            [0.003, 0.224, 0.0982],
            [0.085, 0.224, 0.0982],
            [0.079, 0.262, 0.0808],
            [0.003, 0.262, 0.0808],
        ],
    );
    let rear = pane(
        Trim::Glass,
        [
            [0.08, 0.23, -0.2258],
            [0.003, 0.23, -0.2258],
            [0.003, 0.26, -0.2167],
            [0.076, 0.26, -0.2167],
        ],
    );
    let side = |[front, back]: [f32; 2]| {
        pane(
            Trim::Glass,
            [
                [0.0988, 0.231, front],
                [0.0988, 0.231, back],
                [0.0885, 0.26, back],
                [0.0885, 0.26, front],
            ],
        )
    };
    [[0.07, 0.007], [-0.007, -0.078], [-0.095, -0.195]]
        .map(side)
        .into_iter()
        .collect::<Mesh>()
        .and(screen)
        .and(rear)
        .symmetric()
}

fn bars(detail: Detail) -> Mesh {
    let rack = detail.pipe(
        &[
            [0.0, 0.286, -0.2],
            [0.068, 0.286, -0.2],
            [0.076, 0.286, -0.19],
            [0.076, 0.286, -0.04],
            [0.076, 0.268, -0.02],
        ],
        0.003,
    );
    let legs = [-0.19, -0.11].map(|z| detail.pipe(&[[0.076, 0.268, z], [0.076, 0.286, z]], 0.0025));
    let bull_bar = detail.pipe(
        &[
            [0.05, 0.15, 0.258],
            [0.048, 0.196, 0.258],
            [0.038, 0.205, 0.256],
            [0.0, 0.205, 0.256],
        ],
        0.004,
    );
    Trim::Chrome.on(rack
        .and(bull_bar)
        .and(detail.fine(legs.into_iter().collect()))
        .symmetric())
}

fn lamps(detail: Detail) -> Mesh {
    let head = lamp(0.0135, Trim::Black, detail).at(0.07, 0.176, 0.246);
    let bar = tile(Trim::Indicator, [0.022, 0.009, 0.01]);
    let tail = tile(Trim::TailLamp, [0.03, 0.018, 0.005]).at(0.076, 0.194, -0.24);
    let small = bar
        .clone()
        .at(0.016, 0.274, 0.064)
        .and(bar.clone().at(0.05, 0.274, 0.064))
        .and(bar.at(0.08, 0.176, -0.237));
    head.and(tail)
        .and(detail.fine(small))
        .symmetric()
        .and(tile(Trim::Grille, [0.1, 0.036, 0.006]).at(0.0, 0.175, 0.243))
}
