//! The swaying of an antenna: a short chain of stiff links on a moving mount.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use rccars_formats::antenna::{AntennaTable, Entry};
use rccars_formats::catalog::CarModel;
use rccars_physics::{GRAVITY, Vec3};
use rccars_sim::TICK;

use crate::loader::Loader;
use crate::math::{arc, nlerp, unit_or};

const MAX_POINTS: usize = 10;
/// Steps in a tick: the chain is stable in steps of up to 3 ms.
const STEPS: u8 = 6;
const STEP: f32 = TICK / STEPS as f32;
/// The chain feels only half of the car's level motion.
const FELT_MOTION: Vec3 = Vec3::new(0.5, 1.0, 0.5);
/// What folds the tip back under a ceiling, in newtons.
const FOLDING_FORCE: f32 = 100.0;
/// The folding angle at which that force is zero.
const UNFOLDED: f32 = 1.5 * PI;
/// Above the first link, no more headroom than this counts, in metres.
const MOST_HEADROOM: f32 = 0.4667;
/// How far above the table's last height ceilings are looked for, in metres.
const CEILING_MARGIN: f32 = 0.1;

#[derive(Debug, Clone)]
pub(super) struct ChainSettings {
    points: usize,
    /// The length of each link, in metres.
    link: f32,
    /// The mass of each free point, in kg.
    mass: f32,
    stiffness: f32,
    damping: f32,
    drag: f32,
    /// The folding angle for each height of ceiling. It may be empty.
    folding: Vec<Entry>,
}

impl ChainSettings {
    pub(super) fn load(car: CarModel, loader: &mut Loader<'_>) -> Self {
        let path = AntennaTable::path(car);
        let table = loader
            .install
            .contains(&path)
            .then(|| loader.install.parse(&path, AntennaTable::parse));
        let table =
            table.and_then(|table| loader.warnings.or_warn(table, "the antenna does not fold"));

        let mut sliders = loader.sliders(&format!("Antenna_Car{}", car.number()));
        let points = sliders.raw("nPoints", 4).clamp(2, MAX_POINTS as i32) as usize;
        let mut value =
            |key, usual, least: f32, most| (sliders.number(key, usual) / 100.0).clamp(least, most);
        let link = value("chainLength", [25, 35, 25][car.index()], 0.01, 1.0) / (points - 1) as f32;
        Self {
            points,
            link,
            mass: value("mass", [25, 29, 20][car.index()], 0.01, 10.0),
            stiffness: value("stiffness", 2000, 0.0, 10.0),
            damping: value("damping", 116, 0.0, 10.0),
            drag: value("windFriction", 460, 0.0, 10.0)
                * (value("volume", 3, 0.0, 10.0) * link).sqrt(),
            folding: table.map(|table| table.entries).unwrap_or_default(),
        }
    }

    /// How far above its mount a ceiling bends the antenna, in metres, if any does.
    pub(super) fn reach(&self) -> Option<f32> {
        self.folding
            .last()
            .map(|entry| entry.height + CEILING_MARGIN)
    }

    /// The backward force on the tip under a ceiling this far above the mount.
    fn folding_force(&self, ceiling: Option<f32>) -> f32 {
        let entry = ceiling.map_or(self.folding.last(), |distance| {
            let room = self.link + (distance - self.link).clamp(0.0, MOST_HEADROOM);
            self.folding
                .iter()
                .rfind(|entry| entry.height <= room)
                .or(self.folding.first())
        });
        FOLDING_FORCE * (1.0 + entry.map_or(UNFOLDED, |entry| entry.angle).sin())
    }
}

type PerPoint<T> = [T; MAX_POINTS];

/// The first two points move with the car and the rest are free.
#[derive(Debug, Clone)]
pub(super) struct AntennaChain {
    /// The car's rotation, and its mount's place in the world.
    mount: Isometry3<f32>,
    /// The points relative to the mount, in the world's axes. World positions would lose too much
    /// precision.
    points: PerPoint<Vec3>,
    velocities: PerPoint<Vec3>,
    /// The orientation at each point, with x along the link that ends there.
    frames: PerPoint<UnitQuaternion<f32>>,
    /// Each link as it lay in the frame before it, one step ago.
    last_links: PerPoint<Vec3>,
}

impl AntennaChain {
    /// Straight up, on a mount that moves at `velocity`.
    pub(super) fn new(settings: &ChainSettings, mount: Isometry3<f32>, velocity: Vec3) -> Self {
        Self {
            mount,
            points: std::array::from_fn(|point| {
                mount.rotation * Vec3::y() * settings.link * point as f32
            }),
            velocities: [velocity.component_mul(&FELT_MOTION); MAX_POINTS],
            frames: [base_frame(mount.rotation); MAX_POINTS],
            last_links: [Vec3::x() * settings.link; MAX_POINTS],
        }
    }

    /// Follows the mount to its place a tick later. `ceiling` is the distance up to one.
    pub(super) fn tick(
        &mut self,
        settings: &ChainSettings,
        mount: Isometry3<f32>,
        ceiling: Option<f32>,
    ) {
        let velocity = (mount.translation.vector - self.mount.translation.vector) / TICK;
        let folding_force = settings.folding_force(ceiling);
        self.velocities[0] = velocity.component_mul(&FELT_MOTION);
        for step in 1..=STEPS {
            let share = f32::from(step) / f32::from(STEPS);
            self.step(
                settings,
                nlerp(&self.mount.rotation, &mount.rotation, share),
                folding_force,
            );
        }
        self.mount = mount;
        // Extreme settings make the chain blow up.
        if !(self.points[settings.points - 1] + self.velocities[settings.points - 1])
            .norm()
            .is_finite()
        {
            *self = Self::new(settings, mount, velocity);
        }
    }

    /// The start of link `index` in the car's axes, from the mount, with x along the link.
    pub(super) fn link(&self, settings: &ChainSettings, index: usize) -> Isometry3<f32> {
        let to_car = self.mount.rotation.inverse();
        let last = settings.points - 1;
        Isometry3::from_parts(
            (to_car * self.points[index.min(last)]).into(),
            to_car * self.frames[(index + 1).min(last)],
        )
    }

    fn step(
        &mut self,
        settings: &ChainSettings,
        rotation: UnitQuaternion<f32>,
        folding_force: f32,
    ) {
        let count = settings.points;
        let mut accelerations = self.accelerations(settings, rotation * Vec3::z() * -folding_force);
        let second = rotation * Vec3::y() * settings.link;
        let second_velocity = self.velocities[0] + (second - self.points[1]) / STEP;
        accelerations[1] = (second_velocity - self.velocities[1]) / STEP;
        self.add_tensions(count, &mut accelerations);

        for point in 2..count {
            self.last_links[point] = self.frames[point - 1].inverse() * self.link_to(point);
        }
        self.points[1] = second;
        self.velocities[1] = second_velocity;
        self.frames[..2].fill(base_frame(rotation));
        for (point, acceleration) in accelerations.iter().enumerate().take(count).skip(2) {
            // The original applies half of the acceleration, and its settings are tuned to that.
            self.velocities[point] += acceleration * (STEP / 2.0);
            self.points[point] += (self.velocities[point] - self.velocities[0]) * STEP;

            let before = self.frames[point - 1];
            let along = unit_or(self.link_to(point), before * Vec3::x());
            self.points[point] = self.points[point - 1] + along * settings.link;
            let stretching = (self.velocities[point] - self.velocities[point - 1]).dot(&along);
            self.velocities[point] -= along * stretching;
            self.frames[point] = arc(before * Vec3::x(), along) * before;
        }
    }

    fn link_to(&self, point: usize) -> Vec3 {
        self.points[point] - self.points[point - 1]
    }

    /// The accelerations of the free points from every force but the links' tension.
    fn accelerations(&self, settings: &ChainSettings, tip_force: Vec3) -> PerPoint<Vec3> {
        let mut forces = [Vec3::zeros(); MAX_POINTS];
        for point in 2..settings.points {
            let link = self.link_to(point);
            let velocity = self.velocities[point];
            let along = link / settings.link;
            let before = self.link_to(point - 1) / settings.link;
            let broadside = along.cross(&unit_or(velocity, along)).norm();
            let straightening = before - along * before.dot(&along);
            let bend = straightening.norm().atan2(before.dot(&along));
            let flex = link - self.frames[point - 1] * self.last_links[point];
            let joint = (unit_or(straightening, Vec3::zeros()) * settings.stiffness * bend
                - flex * (settings.damping / STEP))
                / settings.link;
            forces[point] +=
                joint - Vec3::y() * GRAVITY * settings.mass - velocity * settings.drag * broadside;
            forces[point - 1] -= joint;
        }
        forces[settings.points - 1] += tip_force;
        forces.map(|force| force / settings.mass)
    }

    /// Solves the tridiagonal system for the tensions that keep every link's length.
    fn add_tensions(&self, count: usize, accelerations: &mut PerPoint<Vec3>) {
        let mut couplings = [0.0; MAX_POINTS];
        let mut tensions = [0.0; MAX_POINTS + 1];
        for point in 2..count {
            let link = self.link_to(point);
            let (free_ends, below) = if point == 2 {
                (1.0, 0.0)
            } else {
                (2.0, link.dot(&self.link_to(point - 1)))
            };
            let above = if point + 1 < count {
                link.dot(&self.link_to(point + 1))
            } else {
                0.0
            };
            let pull = link.dot(&(accelerations[point] - accelerations[point - 1]))
                + (self.velocities[point] - self.velocities[point - 1]).norm_squared();
            let pivot = free_ends * link.norm_squared() - below * couplings[point - 1];
            couplings[point] = above / pivot;
            tensions[point] = (pull + below * tensions[point - 1]) / pivot;
        }
        for point in (2..count).rev() {
            tensions[point] += couplings[point] * tensions[point + 1];
            let pull = self.link_to(point) * tensions[point];
            accelerations[point] -= pull;
            accelerations[point - 1] += pull;
        }
    }
}

/// The car's rotation with x pointing up.
fn base_frame(rotation: UnitQuaternion<f32>) -> UnitQuaternion<f32> {
    let quarter_turn_about_z = Quaternion::new(FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2);
    rotation * UnitQuaternion::new_unchecked(quarter_turn_about_z)
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;
    use crate::fixture::{Files, assert_near};
    use crate::math::Random;

    fn settings() -> ChainSettings {
        Files::new().load(|loader| ChainSettings::load(CarModel::Overkill, loader))
    }

    /// The tip after `ticks` of a mount that is at `place(time)`.
    fn tip_after(
        settings: &ChainSettings,
        ticks: u16,
        ceiling: Option<f32>,
        place: impl Fn(f32) -> f32,
    ) -> Vec3 {
        let mut chain = AntennaChain::new(settings, Isometry3::identity(), Vec3::zeros());
        for tick in 1..=ticks {
            chain.tick(
                settings,
                Isometry3::translation(0.0, 0.0, place(f32::from(tick) * TICK)),
                ceiling,
            );
        }
        chain.points[settings.points - 1]
    }

    #[test]
    fn on_a_still_level_car_it_stays_upright() {
        assert_near(
            (tip_after(&settings(), 300, None, |_| 0.0) - Vec3::y() * 0.25).norm(),
            0.0,
            1e-5,
        );
    }

    #[test]
    fn it_leans_back_at_speed_and_comes_to_rest_after_a_stop() {
        assert!(tip_after(&settings(), 120, None, |time| 8.0 * time).z < -0.003);
        assert_near(
            tip_after(&settings(), 600, None, |time| 8.0 * time.min(1.0)).z,
            0.0,
            1e-3,
        );
    }

    #[test]
    fn a_low_ceiling_folds_it_backwards() {
        let folding = vec![
            Entry {
                angle: FRAC_PI_2,
                height: 0.09,
            },
            Entry {
                angle: UNFOLDED,
                height: 0.19,
            },
        ];
        let settings = ChainSettings {
            folding,
            ..settings()
        };
        let tip = tip_after(&settings, 120, Some(0.12), |_| 0.0);
        assert!(tip.y < 0.15, "{tip}");
        assert!(tip.z < -0.1, "{tip}");
        assert_near(tip_after(&settings, 120, None, |_| 0.0).y, 0.25, 1e-4);
    }

    #[test]
    fn links_keep_their_length_under_any_motion_and_any_settings() {
        let frantic = ChainSettings {
            points: 10,
            link: 0.001,
            mass: 0.01,
            ..settings()
        };
        for settings in [settings(), frantic] {
            let mut random = Random::new(7);
            let mut chain = AntennaChain::new(&settings, Isometry3::identity(), Vec3::zeros());
            for _ in 0..600 {
                let [place, turn] =
                    [0.3, 2.0].map(|reach| Vec3::from_fn(|_, _| random.within(reach)));
                chain.tick(
                    &settings,
                    Isometry3::new(place + Vec3::repeat(150.0), turn),
                    None,
                );
                for point in 1..settings.points {
                    assert_near(chain.link_to(point).norm(), settings.link, 1e-4);
                }
            }
        }
    }
}
