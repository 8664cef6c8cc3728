//! Car 2: a low racing buggy with a wing.

use super::hull::hull;
use super::paint::{Livery, Palette, PanelPoint, between, inside};
use super::suspension::{LongAxis, SIDES, telescope, wishbones};
use super::trim::{Trim, lamp, tile};
use super::wheel::Tyre;
use super::{Design, Detail, upgrades};
use crate::kit::math::{fract, smoothstep};
use crate::kit::shapes::{beam, cuboid, sphere};
use crate::kit::{Color, Mesh, Part, vec3};

pub(super) const DESIGN: Design = Design {
    panels,
    fittings,
    livery: Livery {
        palettes: [
            Palette::new(0xFFD018, 0x1848C8, 0xFFFFFF, "2"),
            Palette::new(0xF4F4F0, 0xE01828, 0x182038, "19"),
            Palette::new(0x18B8A8, 0xFF5A18, 0xFFFFFF, "41"),
            Palette::new(0xE82890, 0x24183C, 0x70F0FF, "86"),
        ],
        name: "HORNET",
        paint,
        dirt_line: [0.035, 0.15],
    },
    antenna_mount: vec3(-0.058, 0.1, -0.075),
    antenna_length: 0.35,
};

const FRONT_TYRE: Tyre = Tyre {
    radius: 0.049,
    width: 0.044,
    lugs: 12,
    texture: "tire2_1",
};
const REAR_TYRE: Tyre = Tyre {
    radius: 0.0674,
    width: 0.066,
    lugs: 16,
    texture: "tire2_1",
};

fn panels() -> Vec<Mesh> {
    let body = hull(
        &[
            [-0.15, 0.05, 0.1, 0.036, 0.03],
            [-0.125, 0.04, 0.106, 0.056, 0.044],
            [-0.095, 0.034, 0.108, 0.09, 0.07],
            [-0.04, 0.034, 0.104, 0.098, 0.078],
            [0.02, 0.034, 0.098, 0.094, 0.072],
            [0.06, 0.034, 0.095, 0.072, 0.052],
            [0.1, 0.034, 0.092, 0.05, 0.038],
            [0.16, 0.034, 0.083, 0.036, 0.028],
            [0.21, 0.036, 0.068, 0.029, 0.022],
            [0.238, 0.04, 0.052, 0.02, 0.015],
        ],
        0.018,
        [0.0, 0.0, 1.0, 0.66],
    );
    let cowl = hull(
        &[
            [-0.145, 0.09, 0.108, 0.014, 0.01],
            [-0.11, 0.09, 0.134, 0.032, 0.02],
            [-0.06, 0.09, 0.154, 0.046, 0.031],
            [-0.025, 0.09, 0.158, 0.049, 0.034],
        ],
        0.02,
        [0.0, 0.66, 0.5, 1.0],
    );
    let wing = hull(
        &[
            [-0.283, 0.176, 0.182, 0.098, 0.098],
            [-0.272, 0.171, 0.177, 0.098, 0.098],
            [-0.225, 0.168, 0.176, 0.098, 0.098],
            [-0.2, 0.168, 0.172, 0.098, 0.098],
        ],
        0.002,
        [0.0, 0.0, 0.6, 1.0],
    );
    let plate = hull(
        &[
            [-0.285, 0.16, 0.194, 0.002, 0.002],
            [-0.24, 0.156, 0.189, 0.002, 0.002],
            [-0.195, 0.16, 0.178, 0.002, 0.002],
        ],
        0.001,
        [0.6, 0.0, 1.0, 0.5],
    );
    vec![
        body.and(cowl),
        wing.and(plate.at(0.1, 0.0, 0.0).symmetric()),
    ]
}

fn paint(spot: &mut PanelPoint<'_>, palette: &Palette, page: usize) {
    let x = spot.at.x.abs();
    let y = spot.at.y;
    let z = spot.at.z;
    if page == 1 {
        spot.coat(palette.accent, inside(0.0975 - x));
        spot.coat(palette.base, between(x, 0.076, 0.09));
        spot.coat(
            palette.accent,
            between(y + 0.25 * z, 0.112, 0.122) * inside(x - 0.0975),
        );
        spot.lettering(
            Some([-spot.at.x, z + 0.24]).filter(|_| spot.normal.y > 0.3),
            0.14,
            palette.detail,
        );
        return;
    }
    // Chevrons sweep back from the spine.
    let sweep = z + 1.3 * x + 0.8 * (0.1 - y).max(0.0);
    spot.coat(
        palette.detail,
        between(sweep, -0.012, 0.098) * inside(0.112 - y),
    );
    spot.coat(
        palette.accent,
        between(sweep, 0.0, 0.086) * inside(0.112 - y),
    );
    spot.coat(palette.detail, inside(0.015 - x) * spot.top());
    spot.coat(palette.accent, inside(0.011 - x) * spot.top());
    let louvres = smoothstep(0.3, 0.2, (fract(z / 0.012) - 0.5).abs());
    spot.coat(
        Color::grey(0.04),
        louvres * between(z, -0.084, -0.036) * between(x, 0.052, 0.066) * spot.top(),
    );
    spot.coat(Color::grey(0.08), inside(0.043 - y));
    spot.roundel(spot.on_top(0.145), 0.017);
    spot.roundel(spot.on_flank(-0.055, 0.127), 0.014);
    spot.coat(
        Color::grey(0.06),
        between(z, -0.078, 0.028) * between(y, 0.053, 0.079) * spot.flank(),
    );
    spot.lettering(spot.on_flank(-0.025, 0.066), 0.095, Color::WHITE);
}

fn fittings(detail: Detail) -> Vec<Part> {
    let canopy = sphere(1.0, detail.sides(14))
        .pitched(90.0)
        .stretched(0.046, 0.06, 0.115)
        .at(0.0, 0.096, -0.014);
    let mut canopy = Trim::Glass
        .printed(canopy.uv_mapped(|at| [0.5 + 6.0 * at.x, ((0.162 - at.y) * 11.0).min(0.9)]));
    canopy
        .triangles
        .retain(|triangle| triangle.centre().y > 0.075 && triangle.centre().z > -0.04);
    let mut parts = vec![
        Part::new("chassis", chassis(detail)),
        Part::new("glass_GRE1", canopy),
        Part::new("cage_GRE1", cage(detail)),
        Part::new("lamps_GRE2", lamps(detail)),
    ];
    let rows = [
        ("FRONT", vec3(0.147, 0.05, 0.182), FRONT_TYRE, 0.112),
        ("REAR", vec3(0.147, 0.072, -0.182), REAR_TYRE, 0.142),
    ];
    let corners = rows
        .into_iter()
        .flat_map(|row| SIDES.map(|side| (row, side)));
    for (index, ((row, hub, tyre, tower), side)) in corners.enumerate() {
        let (upper, lower, pivot) = wishbones(row, side, hub, tyre, detail);
        let ends = [
            vec3(0.078 * side.1, hub.y - 0.013, hub.z - 0.012),
            vec3(0.036 * side.1, tower, hub.z - 0.012),
        ];
        let (piston, cylinder) = telescope(index + 1, LongAxis::Y, ends, pivot, detail);
        parts.extend([upper, lower.with(piston), cylinder]);
    }
    parts.extend(upgrades::parts(
        vec3(0.0, 0.092, -0.215),
        vec3(0.0, 0.112, -0.168),
        detail,
    ));
    parts
}

fn chassis(detail: Detail) -> Mesh {
    let floor = cuboid(0.05, 0.012, 0.44).at(0.0, 0.032, 0.0);
    let bumper = cuboid(0.1, 0.008, 0.02).at(0.0, 0.036, 0.235);
    let front_tower = beam(
        vec3(0.008, 0.07, 0.17),
        vec3(0.04, 0.116, 0.17),
        0.005,
        0.012,
    );
    let rear_tower = beam(vec3(0.01, 0.1, -0.2), vec3(0.04, 0.146, -0.2), 0.005, 0.012);
    let wing_stay = beam(
        vec3(0.022, 0.1, -0.205),
        vec3(0.03, 0.172, -0.24),
        0.004,
        0.014,
    );
    let gearbox = cuboid(0.046, 0.074, 0.08).at(0.0, 0.075, -0.185);
    let fins = tile(Trim::Grille, [0.062, 0.026, 0.05]).at(0.0, 0.098, -0.17);
    Trim::Black
        .on(floor.and(bumper).and(wing_stay.symmetric()))
        .and(Trim::Blue.on(front_tower.and(rear_tower).symmetric()))
        .and(Trim::Steel.on(gearbox))
        .and(detail.fine(fins))
}

fn cage(detail: Detail) -> Mesh {
    let hoop = detail.pipe(
        &[
            [0.056, 0.1, -0.024],
            [0.042, 0.15, -0.024],
            [0.022, 0.163, -0.024],
            [0.0, 0.165, -0.024],
        ],
        0.004,
    );
    let rail = detail.pipe(
        &[
            [0.04, 0.15, -0.026],
            [0.042, 0.142, -0.11],
            [0.036, 0.142, -0.196],
        ],
        0.0032,
    );
    let nerf = detail.pipe(
        &[
            [0.08, 0.04, -0.09],
            [0.118, 0.044, -0.07],
            [0.116, 0.044, 0.03],
            [0.05, 0.04, 0.09],
        ],
        0.0035,
    );
    let guard = detail.pipe(
        &[
            [0.022, 0.036, -0.21],
            [0.04, 0.05, -0.245],
            [0.03, 0.066, -0.252],
            [0.0, 0.066, -0.254],
        ],
        0.0035,
    );
    Trim::Chrome.on(hoop.and(rail).and(detail.fine(nerf.and(guard))).symmetric())
}

fn lamps(detail: Detail) -> Mesh {
    let head = lamp(0.0105, Trim::Black, detail).at(0.03, 0.074, 0.214);
    let tail = tile(Trim::TailLamp, [0.02, 0.011, 0.006]).at(0.034, 0.132, -0.228);
    head.and(tail).symmetric()
}
