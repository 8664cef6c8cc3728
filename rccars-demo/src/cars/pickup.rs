//! Car 1: a monster pickup with flames down its sides.

use super::hull::hull;
use super::paint::{Livery, Palette, PanelPoint, between, inside};
use super::suspension::{SIDES, axle, strut};
use super::trim::{Trim, lamp, pane, tile};
use super::wheel::Tyre;
use super::{Design, Detail, upgrades};
use crate::kit::math::{fract, length, sin, smoothstep};
use crate::kit::shapes::{cuboid, prism};
use crate::kit::{Color, Mesh, Part, vec3};

pub(super) const DESIGN: Design = Design {
    panels,
    fittings,
    livery: Livery {
        palettes: [
            Palette::new(0xD8161C, 0xFFD21E, 0xFF7A10, "7"),
            Palette::new(0x1650D8, 0xFFFFFF, 0x58D0FF, "12"),
            Palette::new(0x1C1C24, 0xB8FF28, 0x20B838, "33"),
            Palette::new(0xFFC414, 0x5A1496, 0xE82878, "58"),
        ],
        name: "BRUISER",
        paint,
        dirt_line: [0.125, 0.215],
    },
    antenna_mount: vec3(-0.072, 0.186, -0.2),
    antenna_length: 0.25,
};

const TYRE: Tyre = Tyre {
    radius: 0.071,
    width: 0.08,
    lugs: 12,
    texture: "tire3_1",
};

fn panels() -> Vec<Mesh> {
    let body = hull(
        &[
            [-0.228, 0.132, 0.186, 0.082, 0.08],
            [-0.22, 0.126, 0.19, 0.088, 0.085],
            [-0.195, 0.13, 0.19, 0.094, 0.085],
            [-0.154, 0.142, 0.19, 0.1, 0.085],
            [-0.11, 0.13, 0.19, 0.094, 0.085],
            [-0.08, 0.118, 0.19, 0.088, 0.085],
            [0.08, 0.118, 0.192, 0.088, 0.085],
            [0.11, 0.13, 0.192, 0.094, 0.084],
            [0.154, 0.142, 0.19, 0.1, 0.083],
            [0.195, 0.13, 0.185, 0.093, 0.081],
            [0.218, 0.126, 0.18, 0.086, 0.078],
            [0.228, 0.13, 0.173, 0.079, 0.073],
        ],
        0.014,
        [0.0, 0.0, 1.0, 0.64],
    );
    let cab = hull(
        &[
            [-0.052, 0.182, 0.192, 0.079, 0.079],
            [-0.042, 0.182, 0.24, 0.082, 0.069],
            [-0.032, 0.182, 0.246, 0.082, 0.068],
            [0.038, 0.182, 0.246, 0.082, 0.068],
            [0.052, 0.182, 0.241, 0.082, 0.069],
            [0.1, 0.182, 0.192, 0.08, 0.079],
        ],
        0.01,
        [0.0, 0.64, 0.6, 1.0],
    );
    vec![body.and(cab)]
}

fn paint(spot: &mut PanelPoint<'_>, palette: &Palette, _page: usize) {
    let x = spot.at.x.abs();
    let y = spot.at.y;
    let z = spot.at.z;
    // Tongues of flame run back from the nose, over the bonnet and along the flanks.
    let across = x + (0.19 - y) + 0.0035 * sin(z * 4200.0);
    let tongue = 1.0 - 2.0 * (fract(across / 0.023) - 0.5).abs();
    let reach = 0.185
        - 0.075 * smoothstep(0.06, 0.1, across)
        - (0.065 + 0.04 * spot.flank()) * tongue * tongue;
    let below_cab = inside(0.194 - y);
    spot.coat(
        Color::grey(0.05),
        inside((z - reach) * 0.3 + 0.0012) * below_cab,
    );
    spot.coat(
        palette
            .detail
            .mix(palette.accent, smoothstep(0.05, 0.19, z)),
        inside((z - reach) * 0.3) * below_cab,
    );

    spot.coat(palette.accent, between(x, 0.034, 0.044) * inside(y - 0.235));
    let ribs = 0.1 + 0.07 * smoothstep(0.2, 0.35, (fract(x / 0.014) - 0.5).abs());
    spot.coat(
        Color::grey(ribs),
        between(z, -0.214, -0.06) * inside(0.069 - x) * spot.top(),
    );
    for axle in [-0.154, 0.154] {
        spot.coat(
            Color::grey(0.09),
            inside(0.062 - length(z - axle, y - 0.089)) * spot.flank(),
        );
    }
    spot.seam(z + 0.04, spot.flank() * below_cab);
    spot.seam(z - 0.075, spot.flank() * below_cab);
    spot.seam(x - 0.062, spot.top() * inside(z - 0.1));
    spot.seam(x - 0.058, inside(-0.226 - z));
    spot.roundel(spot.on_flank(-0.008, 0.153), 0.021);
    spot.roundel(spot.on_top(0.002).filter(|_| y > 0.23), 0.026);
    spot.lettering(spot.on_flank(-0.14, 0.166), 0.09, Color::WHITE);
    spot.lettering(
        spot.on_tail(0.163).filter(|_| z < -0.2),
        0.105,
        Color::WHITE,
    );
}

fn fittings(detail: Detail) -> Vec<Part> {
    let mut parts = vec![
        Part::new("chassis", chassis(detail)),
        Part::new("glass_GRE1", glass()),
        Part::new("chrome_GRE1", chrome(detail)),
        Part::new("lamps_GRE2", lamps(detail)),
    ];
    for (row, z) in [("FRONT", 0.154_f32), ("REAR", -0.154)] {
        parts.push(axle(row, vec3(0.153, 0.057, z), 0.0894, TYRE, Trim::Red, detail).0);
        let places = SIDES
            .into_iter()
            .flat_map(|(_, side)| [(side, -1.0), (side, 1.0)]);
        parts.extend(places.enumerate().map(|(index, (side, lean))| {
            let foot = vec3(0.088 * side, 0.06, z + 0.008 * lean);
            let rise = vec3(-0.4 * side, 1.0, 0.22 * lean);
            strut(format!("SPRING_{row}_{}", index + 1), foot, rise, detail)
        }));
    }
    parts.extend(upgrades::parts(
        vec3(0.0, 0.102, -0.228),
        vec3(0.0, 0.189, 0.15),
        detail,
    ));
    parts
}

fn chassis(detail: Detail) -> Mesh {
    let cradle = detail.pipe(
        &[
            [0.036, 0.125, -0.2],
            [0.032, 0.072, -0.066],
            [0.032, 0.072, 0.066],
            [0.036, 0.125, 0.2],
        ],
        0.0045,
    );
    let tub = cuboid(0.056, 0.05, 0.13)
        .at(0.0, 0.096, 0.0)
        .and(cuboid(0.08, 0.03, 0.43).at(0.0, 0.128, 0.0));
    let silencer = cuboid(0.066, 0.026, 0.05).at(0.0, 0.104, -0.206);
    let mirror = cuboid(0.016, 0.012, 0.005).at(0.092, 0.202, 0.07);
    Trim::White
        .on(cradle.symmetric())
        .and(Trim::Black.on(tub.and(silencer).and(detail.fine(mirror.symmetric()))))
}

fn glass() -> Mesh {
    let screen = pane(
        Trim::Glass,
        [
            [-0.069, 0.198, 0.0955],
            [0.069, 0.198, 0.0955],
            [0.06, 0.238, 0.0563],
            [-0.06, 0.238, 0.0563],
        ],
    );
    let rear = pane(
        Trim::Glass,
        [
            [0.062, 0.202, -0.0507],
            [-0.062, 0.202, -0.0507],
            [-0.055, 0.233, -0.0443],
            [0.055, 0.233, -0.0443],
        ],
    );
    let side = pane(
        Trim::Glass,
        [
            [0.0832, 0.199, 0.072],
            [0.0832, 0.199, -0.032],
            [0.0702, 0.234, -0.028],
            [0.0702, 0.234, 0.042],
        ],
    );
    screen.and(rear).and(side.symmetric())
}

fn chrome(detail: Detail) -> Mesh {
    let section = [
        [-0.011, -0.009],
        [0.006, -0.009],
        [0.011, -0.002],
        [0.011, 0.004],
        [0.006, 0.009],
        [-0.011, 0.009],
    ];
    let bumper = prism(&section, 0.176)
        .smoothed(60.0)
        .turned(-90.0)
        .at(0.0, 0.128, 0.239);
    let hoop = detail.pipe(
        &[
            [0.074, 0.188, -0.075],
            [0.066, 0.245, -0.068],
            [0.055, 0.255, -0.067],
            [-0.055, 0.255, -0.067],
            [-0.066, 0.245, -0.068],
            [-0.074, 0.188, -0.075],
        ],
        0.005,
    );
    let stay = detail.pipe(&[[0.064, 0.246, -0.07], [0.074, 0.188, -0.16]], 0.004);
    let step = detail.pipe(
        &[
            [0.08, 0.12, -0.066],
            [0.098, 0.11, -0.055],
            [0.098, 0.11, 0.055],
            [0.08, 0.12, 0.066],
        ],
        0.004,
    );
    Trim::Chrome.on(bumper
        .clone()
        .turned(180.0)
        .and(bumper)
        .and(hoop)
        .and(stay.and(detail.fine(step)).symmetric()))
}

fn lamps(detail: Detail) -> Mesh {
    let spots = [0.016, 0.046].map(|x| lamp(0.011, Trim::Black, detail).at(x, 0.268, -0.062));
    let head = lamp(0.0125, Trim::Chrome, detail).at(0.059, 0.154, 0.232);
    let tail = tile(Trim::TailLamp, [0.018, 0.026, 0.005]).at(0.07, 0.167, -0.228);
    let indicator = tile(Trim::Indicator, [0.018, 0.011, 0.005]).at(0.07, 0.147, -0.228);
    let left = spots
        .into_iter()
        .collect::<Mesh>()
        .and(head)
        .and(tail)
        .and(detail.fine(indicator));
    left.symmetric()
        .and(tile(Trim::Grille, [0.086, 0.03, 0.006]).at(0.0, 0.154, 0.229))
}
