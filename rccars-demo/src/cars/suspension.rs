//! Axles, arms and shock absorbers, named and nested as the engine expects to pose them.

use rccars_formats::scene::Transform;

use super::Detail;
use super::trim::{Trim, spun};
use super::wheel::Tyre;
use crate::kit::math::{length, unit, yaw_of};
use crate::kit::shapes::{cuboid, sphere};
use crate::kit::{Mesh, Part, Vec3, vec3};

/// The name of each side of a car, and the sign of its x.
pub(super) const SIDES: [(&str, f32); 2] = [("LEFT", 1.0), ("RIGHT", -1.0)];
/// The length of a stretching shock absorber at rest, in metres, as `WheelsVisual` gives it.
const STRUT_LENGTH: f32 = 0.079;

fn mirrored(point: Vec3, side: f32) -> Vec3 {
    vec3(point.x * side, point.y, point.z)
}

/// The rigid axle of the `row` (`FRONT`, `MIDDLE` or `REAR`) whose left hub is at `hub`. It swings
/// about a pivot `reach` metres nearer to the car's middle, which is returned with it.
pub(super) fn axle(
    row: &str,
    hub: Vec3,
    reach: f32,
    tyre: Tyre,
    links: Trim,
    detail: Detail,
) -> (Part, Vec3) {
    let z = reach.copysign(hub.z);
    let end = hub.x - tyre.width * 0.3;
    let beam = detail
        .pipe(&[[-end, 0.0, z], [end, 0.0, z]], 0.008)
        .and(sphere(0.02, detail.sides(8)).at(0.0, 0.0, z));
    let mut mesh = Trim::Steel.on(beam);
    if reach > 0.0 {
        let lower = detail.pipe(&[[0.03, 0.012, 0.0], [0.085, -0.004, z]], 0.0038);
        let upper = detail.pipe(&[[0.03, 0.03, z * 0.1], [0.012, 0.018, z]], 0.003);
        mesh.append(links.on(lower.and(detail.fine(upper)).symmetric()));
        mesh.append(
            Trim::Black.on(detail.fine(detail.pipe(&[[0.0, 0.015, 0.0], [0.0, 0.0, z]], 0.005))),
        );
    }
    let wheels = SIDES.map(|(name, side)| {
        let wheel = tyre.part(format!("WHEEL_{row}_{name}"), side, detail);
        let carrier = if row == "FRONT" {
            Part::group(format!("AXLE_FRONT_{name}_SUPPORT")).with(wheel)
        } else {
            wheel
        };
        carrier.at(vec3(hub.x * side, 0.0, z))
    });
    let pivot = vec3(0.0, hub.y, hub.z - z);
    (
        Part::new(format!("{row}_AXLE"), mesh)
            .at(pivot)
            .with_all(wheels),
        pivot,
    )
}

/// The upper arm, with carrier and wheel, and the lower arm of one corner; then the lower's pivot.
pub(super) fn wishbones(
    row: &str,
    (name, side): (&str, f32),
    hub: Vec3,
    tyre: Tyre,
    detail: Detail,
) -> (Part, Part, Vec3) {
    // The springs hold this car high, so the arms are modelled pointing up.
    let span = vec3(hub.x - tyre.width * 0.4 - 0.012, 0.012, 0.0);
    let upper = vec3(0.012, hub.y + 0.002, hub.z);
    let lower = vec3(0.012, hub.y - 0.022, hub.z);
    let arm = |spread: f32, trim: Trim| {
        let fork = detail.pipe(
            &[[0.0, 0.0, spread], span.into(), [0.0, 0.0, -spread]],
            0.0042,
        );
        trim.on(fork).stretched(side, 1.0, 1.0)
    };
    let carrier = Part::new(
        format!("AXLE_{row}_{name}_WHEEL"),
        Trim::Steel.on(detail.fine(cuboid(0.008, 0.032, 0.012).at(0.0, -0.012, 0.0))),
    )
    .at(mirrored(span, side))
    .with(
        tyre.part(format!("WHEEL_{row}_{name}"), side, detail)
            .at(mirrored(hub - upper - span, side)),
    );
    (
        Part::new(format!("AXLE_{row}_{name}_UP"), arm(0.012, Trim::Chrome))
            .at(mirrored(upper, side))
            .with(carrier),
        Part::new(format!("AXLE_{row}_{name}_DOWN"), arm(0.028, Trim::Black))
            .at(mirrored(lower, side)),
        mirrored(lower, side),
    )
}

/// The sprung body of a shock absorber, from the origin along +Z.
fn coil_over(length: f32, cap: Trim, detail: Detail) -> Mesh {
    if detail == Detail::Distant {
        return Mesh::new();
    }
    let sides = detail.sides(6);
    let coil = Trim::Coil.printed(spun(&[(0.0072, length * 0.22), (0.0072, length)], sides));
    coil.and(cap.on(spun(&[(0.003, 0.0), (0.008, length * 0.22)], sides)))
}

fn piston(from: f32, to: f32, detail: Detail) -> Mesh {
    Trim::Chrome.on(spun(&[(0.0032, from), (0.0032, to)], detail.sides(5)))
}

/// A one-piece shock absorber on the body that stretches down to `foot`. It leans along `rise`.
pub(super) fn strut(name: String, foot: Vec3, rise: Vec3, detail: Detail) -> Part {
    let down = -unit(rise);
    let rotation = [
        yaw_of(-down.y, length(down.x, down.z)),
        yaw_of(down.x, down.z),
        0.0,
    ];
    let mesh = coil_over(STRUT_LENGTH * 0.68, Trim::Red, detail).and(piston(
        STRUT_LENGTH * 0.6,
        STRUT_LENGTH,
        detail,
    ));
    Part::new(name, mesh)
        .placed(Transform::at((foot - down * STRUT_LENGTH).into()).rotated(rotation))
}

/// The local axis along which the halves of a car's shock absorbers lie.
#[derive(Clone, Copy)]
pub(super) enum LongAxis {
    X,
    Y,
}

/// The halves of shock absorber `number`: the one that rides a link whose pivot is `pivot`, and
/// the one on the body.
pub(super) fn telescope(
    number: usize,
    axis: LongAxis,
    [foot, top]: [Vec3; 2],
    pivot: Vec3,
    detail: Detail,
) -> (Part, Part) {
    let half = |index: u8, mesh: Mesh, position: Vec3, aim: Vec3| {
        let (mesh, rotation) = match axis {
            LongAxis::X => (
                mesh.turned(90.0),
                [
                    0.0,
                    yaw_of(-aim.z, length(aim.x, aim.y)),
                    yaw_of(aim.y, aim.x),
                ],
            ),
            LongAxis::Y => (
                mesh.pitched(-90.0),
                [
                    yaw_of(length(aim.x, aim.z), aim.y),
                    yaw_of(aim.x, aim.z),
                    0.0,
                ],
            ),
        };
        Part::new(format!("Spring{number}_{index}"), mesh)
            .placed(Transform::at(position.into()).rotated(rotation))
    };
    let reach = (top - foot).norm();
    (
        half(
            1,
            piston(0.0, reach * 0.85, detail),
            foot - pivot,
            top - foot,
        ),
        half(
            2,
            coil_over(reach * 0.8, Trim::Blue, detail),
            top,
            foot - top,
        ),
    )
}
