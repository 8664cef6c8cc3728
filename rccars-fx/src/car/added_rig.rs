//! The moving parts of an added car: a body and its wheels, with no visible suspension.
//!
//! Every chassis has the long springs of a model racer, which would take a saloon's wheels out of
//! their arches. So the wheels are drawn where the physics has them, and once a wheel has moved a
//! little way in its arch, the body moves with it.

use arrayvec::ArrayVec;
use nalgebra::{Matrix4, Rotation3};
use rccars_formats::scene::Model;
use rccars_physics::Vec3;
use rccars_physics::car::{MAX_WHEELS, Shape, find_part};

use super::rig::{MAX_BONES, Stance};
use crate::math::{mix, ramp};
use crate::model::ancestry;

/// How far heave, pitch and roll may each move a wheel within its arch, in wheel radii.
const TRAVEL: f32 = 0.15;
/// The cosines of the tilts between which the body stops following the wheels, so that it can lie on the ground.
const UPRIGHT: [f32; 2] = [0.2, 0.7];

#[derive(Debug, Clone)]
pub(super) struct AddedRig {
    /// Wheel `n` has bone `n + 1`, and the body bone 0.
    hubs: ArrayVec<Vec3, MAX_WHEELS>,
    /// By node: the bone that moves it.
    bones: Vec<usize>,
}

impl AddedRig {
    pub(super) fn new(model: &Model<'_>) -> Self {
        let nodes: Vec<_> = Shape::WHEEL_NODES
            .iter()
            .map_while(|name| find_part(model, name))
            .collect();
        let bone = |node| {
            let wheel = ancestry(&model.meshes, node)
                .find_map(|above| nodes.iter().position(|&wheel| wheel == above));
            wheel.map_or(0, |wheel| wheel + 1)
        };
        Self {
            hubs: nodes
                .iter()
                .map(|&node| model.meshes[node].world.position().into())
                .collect(),
            bones: (0..model.meshes.len()).map(bone).collect(),
        }
    }

    /// The bone that moves the mesh at this place in the model.
    pub(super) fn bone(&self, node: usize) -> usize {
        self.bones[node]
    }

    pub(super) fn pose(&self, stance: &Stance) -> ArrayVec<Matrix4<f32>, MAX_BONES> {
        let radius = self.hubs.first().map_or(0.0, |hub| hub.y);
        let travel = (TRAVEL * radius).max(1e-4);
        let within_travel = |lift: f32| travel * (lift / travel).tanh();
        let following = ramp(UPRIGHT[0], UPRIGHT[1], stance.uprightness);
        // How far the body follows one kind of motion: the least-squares fit of the wheels' lifts
        // to `lever`, less what the arches take up.
        let followed = |lever: fn(&Vec3) -> f32| {
            let count = self.hubs.len().max(1) as f32;
            let levers = || self.hubs.iter().map(lever);
            let reach = (levers().map(|lever| lever * lever).sum::<f32>() / count)
                .sqrt()
                .max(1e-3);
            let moment: f32 = levers()
                .zip(stance.lifts)
                .map(|(lever, lift)| lever * lift)
                .sum();
            let lift = moment / count / reach;
            following * (lift - within_travel(lift)) / reach
        };
        let heave = followed(|_| 1.0);
        let roll = followed(|hub| hub.x);
        let pitch = followed(|hub| hub.z);
        let tilt = Rotation3::new(Vec3::new(-pitch.atan(), 0.0, roll.atan()));
        let body = tilt
            .to_homogeneous()
            .append_translation(&(Vec3::y() * heave));

        let mut bones = ArrayVec::new();
        bones.push(body);
        for (wheel, hub) in self.hubs.iter().enumerate() {
            let rest = stance.lifts[wheel] - (heave + roll * hub.x + pitch * hub.z);
            let lift = mix(within_travel(rest), rest, following);
            let steering = if wheel < 2 { stance.steering } else { 0.0 };
            let turn = Rotation3::new(Vec3::y() * steering)
                * Rotation3::new(Vec3::x() * stance.spins[wheel]);
            let moved = turn
                .to_homogeneous()
                .prepend_translation(&-hub)
                .append_translation(&(hub + Vec3::y() * lift));
            bones.push(body * moved);
        }
        bones
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::moved;

    const RADIUS: f32 = 0.04;

    fn saloon() -> AddedRig {
        let places = [[0.1, 0.15], [-0.1, 0.15], [0.1, -0.15], [-0.1, -0.15]];
        AddedRig {
            hubs: places
                .iter()
                .map(|&[x, z]| Vec3::new(x, RADIUS, z))
                .collect(),
            bones: Vec::new(),
        }
    }

    #[test]
    fn the_wheels_go_where_the_physics_has_them_and_stay_in_their_arches() {
        let rig = saloon();
        for [front, rear, left] in [
            [-0.1, -0.1, 0.0],
            [0.05, 0.05, 0.0],
            [0.02, -0.02, 0.0],
            [0.0, 0.0, 0.015],
        ] {
            let lifts = [
                front + left,
                front - left,
                rear + left,
                rear - left,
                0.0,
                0.0,
            ];
            let bones = rig.pose(&Stance {
                lifts,
                uprightness: 1.0,
                ..Stance::default()
            });
            for (wheel, &hub) in rig.hubs.iter().enumerate() {
                let drawn = moved(&bones[wheel + 1], hub);
                assert!(
                    (drawn.y - (RADIUS + lifts[wheel])).abs() < 0.001,
                    "{lifts:?}"
                );
                assert!(
                    (drawn - moved(&bones[0], hub)).norm() < 0.2 * RADIUS,
                    "{lifts:?}"
                );
            }
        }
    }

    #[test]
    fn the_body_of_an_overturned_car_stays_on_the_ground() {
        let rig = saloon();
        let bones = rig.pose(&Stance {
            lifts: [-0.1; MAX_WHEELS],
            uprightness: -1.0,
            ..Stance::default()
        });
        assert_eq!(bones[0], Matrix4::identity());
        assert!((moved(&bones[1], rig.hubs[0]) - rig.hubs[0]).norm() < 0.2 * RADIUS);
    }

    #[test]
    fn all_wheels_roll_forwards_and_the_front_ones_steer() {
        let rig = saloon();
        let quarter = std::f32::consts::FRAC_PI_2;
        let bones = rig.pose(&Stance {
            spins: [quarter; MAX_WHEELS],
            steering: quarter,
            ..Stance::default()
        });
        for (wheel, ahead) in [(0, Vec3::x()), (3, Vec3::z())] {
            let hub = rig.hubs[wheel];
            assert!((moved(&bones[wheel + 1], hub + Vec3::y()) - (hub + ahead)).norm() < 1e-5);
        }
    }
}
