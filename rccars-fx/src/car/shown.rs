//! What is kept from tick to tick to draw one car of a race.

use nalgebra::Isometry3;
use rccars_physics::{Car, Track, Vec3};
use rccars_sim::{CarKind, RaceCar, TICK};

use super::Outfit;
use super::antenna::AntennaPose;
use super::chain::AntennaChain;
use super::look::{CarLook, Owner};
use super::rig::Stance;
use super::shadow::Shadow;
use crate::draw::View;
use crate::effects::{EnhancedTrail, Trail};
use crate::loader::Loader;
use crate::math::{mix, nlerp};
use crate::model::Appearance;

/// The moving parts at one moment.
#[derive(Debug, Clone, Copy, Default)]
struct Posture {
    stance: Stance,
    antenna: Option<AntennaPose>,
}

#[derive(Debug)]
pub(super) struct ShownCar {
    pub(super) owner: Owner,
    pub(super) look: CarLook,
    /// What is drawn in place of `look` while the car is retired.
    pub(super) retired_look: Option<CarLook>,
    pub(super) shadow: Option<Shadow>,
    /// A ghost has none.
    pub(super) trail: Option<Trail>,
    pub(super) enhanced_trail: EnhancedTrail,
    /// The brightness of the lightmap under the car. `None` while no camera is near.
    pub(super) brightness: Option<f32>,
    /// The antenna's chain, which is simulated only while a camera is near and may see the car.
    chain: Option<AntennaChain>,
    before: Posture,
    now: Posture,
}

pub(super) fn outfit_of(car: &RaceCar) -> Outfit {
    Outfit {
        added: car.id().added(),
        ..Outfit::new(car.model(), car.paint(), car.upgrades())
    }
}

pub(super) fn owner_of(car: &RaceCar, is_seated: bool) -> Owner {
    match car.kind() {
        CarKind::Player if is_seated => Owner::Seat,
        CarKind::Player | CarKind::Opponent => Owner::Rival,
        CarKind::Ghost => Owner::Ghost,
    }
}

impl ShownCar {
    pub(super) fn new(car: &RaceCar, owner: Owner, look: CarLook, loader: &mut Loader<'_>) -> Self {
        let shadow = (owner != Owner::Ghost)
            .then(|| Shadow::load(&look.outfit, loader))
            .flatten();
        let wheels = car.car().wheels().len();
        let trail = match owner {
            Owner::Seat => Some(Trail::of_player(wheels)),
            Owner::Rival => Some(Trail::of_opponent(wheels)),
            Owner::Ghost => None,
        };
        let posture = Posture {
            stance: stance_of(car.car()),
            antenna: look.antenna_at_rest(),
        };
        Self {
            owner,
            look,
            retired_look: None,
            shadow,
            trail,
            enhanced_trail: EnhancedTrail::new(owner == Owner::Seat),
            brightness: None,
            chain: None,
            before: posture,
            now: posture,
        }
    }

    /// Forgets where the car has been.
    pub(super) fn clear(&mut self) {
        if let Some(trail) = &mut self.trail {
            trail.clear();
        }
        self.enhanced_trail.clear();
        self.chain = None;
        self.brightness = None;
    }

    /// Follows the car through the last tick. Its antenna stays as it is unless it `sways`.
    pub(super) fn tick(&mut self, car: &RaceCar, track: &Track, sways: bool) {
        if !car.is_retired() {
            self.retired_look = None;
        } else if self.retired_look.is_none() {
            self.retired_look = Some(self.look.clone().see_through());
        }
        let now = Posture {
            stance: stance_of(car.car()),
            antenna: self.sway(car, track, sways),
        };
        self.before = if car.was_moved() { now } else { self.now };
        // The angles wrap, and a wheel may turn by more than half a turn in a tick.
        for (index, wheel) in car.car().wheels().iter().enumerate() {
            self.before.stance.spins[index] = wheel.spin_angle - wheel.spin_rate * TICK;
        }
        self.now = now;
    }

    fn sway(&mut self, car: &RaceCar, track: &Track, sways: bool) -> Option<AntennaPose> {
        let antenna = self.look.antenna.as_ref()?;
        if !sways {
            self.chain = None;
            return self.now.antenna;
        }
        let pose = car.car().pose();
        let mount = antenna.mount_on(&pose);
        let reach = antenna
            .settings
            .reach()
            .filter(|_| self.owner == Owner::Seat);
        let ceiling =
            reach.and_then(|reach| track.cast(mount.translation.vector, pose * Vec3::y(), reach));

        let chain = match &mut self.chain {
            Some(chain) if !car.was_moved() => {
                chain.tick(&antenna.settings, mount, ceiling.map(|hit| hit.distance));
                chain
            }
            chain => chain.insert(antenna.straight(&pose, car.car().velocity())),
        };
        Some(antenna.pose(chain))
    }

    /// Whether it is a ghost or has retired.
    pub(super) fn is_see_through(&self) -> bool {
        self.owner == Owner::Ghost || self.retired_look.is_some()
    }

    /// Draws the car at a level of `detail`, between the previous tick (`blend` 0) and the latest (1).
    pub(super) fn draw(
        &self,
        view: &mut View,
        blend: f32,
        detail: usize,
        sways: bool,
        appearance: &Appearance,
    ) {
        let look = self.retired_look.as_ref().unwrap_or(&self.look);
        let antenna = if sways && look.has_swaying_antenna(detail) {
            self.antenna_at(blend)
        } else {
            None
        };
        look.draw(
            view,
            detail,
            &self.stance_at(blend),
            antenna.as_ref(),
            appearance,
        );
    }

    fn stance_at(&self, blend: f32) -> Stance {
        let from = &self.before.stance;
        let to = &self.now.stance;
        Stance {
            lifts: std::array::from_fn(|wheel| mix(from.lifts[wheel], to.lifts[wheel], blend)),
            spins: std::array::from_fn(|wheel| mix(from.spins[wheel], to.spins[wheel], blend)),
            steering: mix(from.steering, to.steering, blend),
            uprightness: mix(from.uprightness, to.uprightness, blend),
        }
    }

    fn antenna_at(&self, blend: f32) -> Option<AntennaPose> {
        let from = self.before.antenna.as_ref()?;
        let to = self.now.antenna.as_ref()?;
        Some(std::array::from_fn(|joint| {
            let place = from[joint]
                .translation
                .vector
                .lerp(&to[joint].translation.vector, blend);
            Isometry3::from_parts(
                place.into(),
                nlerp(&from[joint].rotation, &to[joint].rotation, blend),
            )
        }))
    }
}

fn stance_of(car: &Car) -> Stance {
    let mut stance = Stance {
        steering: car.wheel_angle(),
        uprightness: car.body().up().y,
        ..Stance::default()
    };
    for (index, wheel) in car.wheels().iter().enumerate() {
        stance.lifts[index] = car.params().wheel_lift(wheel.length);
        stance.spins[index] = wheel.spin_angle;
    }
    stance
}
