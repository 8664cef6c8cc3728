//! The moving parts of a car's model: axles, arms, steering, wheels and shock absorbers.
//!
//! A wheel is never shifted by its spring. The links that it hangs on turn until it is where the
//! physics has it. All of this is in model space, and each bone moves its part from where it was
//! modelled.

mod finder;

use std::collections::BTreeSet;

use arrayvec::ArrayVec;
use nalgebra::{Matrix3, Matrix4};
use rccars_formats::catalog::CarModel;
use rccars_formats::scene::Model;
use rccars_physics::Vec3;
use rccars_physics::car::MAX_WHEELS;

use super::settings::Linkage;
use crate::math::{about, arc, moved};

/// The most bones that a car needs, its body included. The Hummer has 6 wheels, 3 axles, 2 supports
/// and 12 halves of shock absorbers. The Buggy has 4 wheels, 8 arms, 4 carriers and 8 halves.
pub(super) const MAX_BONES: usize = 25;
/// The bone that never moves.
const BODY: usize = 0;
/// How far each wheel steers, as a share of the front wheels' angle.
pub(crate) const STEERING_SHARES: [f32; MAX_WHEELS] = [1.0, 1.0, 0.0, 0.0, 0.3, 0.3];
const OVERKILL_ROLL_PER_METRE: f32 = 4.0;
const OVERKILL_DROOP: f32 = 30_f32.to_radians();
const HUMMER_DROOP: f32 = 20_f32.to_radians();

/// How the wheels stand.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Stance {
    /// How far each wheel is above its modelled place, in metres.
    pub(crate) lifts: [f32; MAX_WHEELS],
    /// How far each has rolled forwards, in radians.
    pub(crate) spins: [f32; MAX_WHEELS],
    /// The angle of the front wheels, in radians to the left.
    pub(crate) steering: f32,
    /// The cosine of the car's tilt. Only an added car's rig reads it.
    pub(crate) uprightness: f32,
}

#[derive(Debug, Clone, Copy)]
enum Travel {
    /// The Overkill's axles swing on an arm of this length, in metres. Their roll is an
    /// approximation.
    Loose(f32),
    /// The Hummer's outer axles swing and roll by the exact angles.
    Exact,
    /// The Hummer's middle axle slides straight up and down, this many metres each way.
    Sliding(f32),
}

#[derive(Debug, Clone, Copy)]
enum Motion {
    /// A rigid axle whose left hub is at `reach` from its pivot.
    Axle {
        left_wheel: usize,
        reach: Vec3,
        travel: Travel,
    },
    /// Either arm of a wishbone. `reach` runs from the upper one's pivot to the carrier's.
    Arm {
        wheel: usize,
        reach: Vec3,
        limits: [f32; 2],
    },
    /// A wheel carrier, which goes where its parent takes it but stays upright.
    Carrier,
    Support,
    Wheel {
        wheel: usize,
        steering: f32,
    },
    /// A shock absorber, or half of one. Its `axis` is turned to aim at the point `end` of the
    /// part that holds the node `holder`.
    Strut {
        axis: Vec3,
        end: Vec3,
        holder: usize,
        stretches: bool,
    },
}

#[derive(Debug, Clone, Copy)]
struct Link {
    node: usize,
    pivot: Vec3,
    motion: Motion,
}

#[derive(Debug, Clone)]
pub(super) struct Rig {
    /// The links, each with the bone that moves its parent. Parents come first, and link `n` has bone `n + 1`.
    links: Vec<(Link, usize)>,
    /// By node: the bone that moves it.
    bones: Vec<usize>,
    /// Stretches the wheels along their axles.
    wheel_width: f32,
    /// The names of the moving parts that the model lacks.
    pub(super) missing: BTreeSet<String>,
}

impl Rig {
    /// A part that the model lacks stays at rest.
    pub(super) fn new(
        model: &Model<'_>,
        car: CarModel,
        linkage: &Linkage,
        wheel_width: f32,
    ) -> Self {
        let (mut links, missing) = finder::find_links(model, car, linkage);
        links.sort_by_key(|link| link.node);
        links.dedup_by_key(|link| link.node);
        links.truncate(MAX_BONES - 1);

        let mut bones = Vec::new();
        for (node, mesh) in model.meshes.iter().enumerate() {
            let inherited = mesh.parent.map_or(BODY, |parent| bones[parent]);
            bones.push(
                links
                    .iter()
                    .position(|link| link.node == node)
                    .map_or(inherited, |link| link + 1),
            );
        }
        let parent_bone = |link: &Link| {
            model.meshes[link.node]
                .parent
                .map_or(BODY, |parent| bones[parent])
        };
        Self {
            links: links
                .iter()
                .map(|link| (*link, parent_bone(link)))
                .collect(),
            bones,
            wheel_width,
            missing,
        }
    }

    /// The bone that moves the mesh at this place in the model.
    pub(super) fn bone(&self, node: usize) -> usize {
        self.bones[node]
    }

    pub(super) fn pose(&self, stance: &Stance) -> ArrayVec<Matrix4<f32>, MAX_BONES> {
        let mut bones = ArrayVec::new();
        bones.push(Matrix4::identity());
        for &(ref link, parent) in &self.links {
            let parent: &Matrix4<f32> = &bones[parent];
            let turned = |change| parent * about(link.pivot, change);
            let bone = match link.motion {
                Motion::Axle {
                    left_wheel,
                    reach,
                    travel,
                } => turned(axle(
                    stance.lifts[left_wheel],
                    stance.lifts[left_wheel + 1],
                    reach,
                    travel,
                )),
                Motion::Arm {
                    wheel,
                    reach,
                    limits,
                } => turned(turn(
                    Vec3::z(),
                    arm_angle(stance.lifts[wheel], reach, limits),
                )),
                Motion::Carrier => {
                    Matrix4::new_translation(&(moved(parent, link.pivot) - link.pivot))
                }
                Motion::Support => turned(turn(Vec3::y(), stance.steering)),
                Motion::Wheel { wheel, steering } => {
                    let rolled = turn(Vec3::x(), stance.spins[wheel])
                        .prepend_nonuniform_scaling(&Vec3::new(self.wheel_width, 1.0, 1.0));
                    turned(turn(Vec3::y(), stance.steering * steering) * rolled)
                }
                Motion::Strut { .. } => *parent,
            };
            bones.push(bone);
        }
        // Aiming moves no pivot, so the two halves of a shock absorber can go in either order.
        for (index, (link, _)) in self.links.iter().enumerate() {
            if let Motion::Strut {
                axis,
                end,
                holder,
                stretches,
            } = link.motion
            {
                let carried = bones[index + 1];
                let pivot = moved(&carried, link.pivot);
                let axis = carried.transform_vector(&axis);
                let span = moved(&bones[self.bones[holder]], end) - pivot;
                let mut change = arc(axis, span).to_rotation_matrix().into_inner();
                if stretches {
                    let growth = span.norm() / (end - link.pivot).norm() - 1.0;
                    change *= Matrix3::identity() + axis * axis.transpose() * growth;
                }
                bones[index + 1] = about(pivot, change.to_homogeneous()) * carried;
            }
        }
        bones
    }
}

fn turn(axis: Vec3, angle: f32) -> Matrix4<f32> {
    let (sine, cosine) = angle.sin_cos();
    (Matrix3::identity() * cosine
        + axis.cross_matrix() * sine
        + axis * axis.transpose() * (1.0 - cosine))
        .to_homogeneous()
}

/// The angle of a link `length` long whose end has risen by `rise`.
fn tilt(rise: f32, length: f32) -> f32 {
    (rise / length.abs().max(1e-6)).clamp(-1.0, 1.0).asin()
}

fn axle(left: f32, right: f32, reach: Vec3, travel: Travel) -> Matrix4<f32> {
    let drop = -(left + right) / 2.0;
    let difference = left - right;
    let exact_roll = || turn(Vec3::z(), tilt(difference, 2.0 * reach.x));
    let swing = |down: f32| turn(Vec3::x(), down * reach.z.signum());
    match travel {
        Travel::Loose(arm) => {
            swing((drop / arm).atan().min(OVERKILL_DROOP))
                * turn(Vec3::z(), (OVERKILL_ROLL_PER_METRE * difference).atan())
        }
        Travel::Exact => swing(tilt(drop, reach.z).min(HUMMER_DROOP)) * exact_roll(),
        Travel::Sliding(limit) => {
            exact_roll().append_translation(&(Vec3::y() * -drop.min(limit).max(-limit)))
        }
    }
}

fn arm_angle(lift: f32, reach: Vec3, [down, up]: [f32; 2]) -> f32 {
    let raised = tilt(lift + reach.y, reach.xy().norm()) - reach.y.atan2(reach.x.abs());
    raised.min(up).max(-down) * reach.x.signum()
}

#[cfg(test)]
mod tests;
