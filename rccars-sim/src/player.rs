//! What a race keeps for each player besides the car.

use rccars_physics::{Car, Input, Vec3};

use crate::camera::{ChaseCamera, Subject};
use crate::clock::TICKS_PER_SECOND;
use crate::course::Guidance;
use crate::racer::Racer;
use crate::{Assets, FlightKeys, Pedals};

/// The turbo units that a hit earns.
const HIT_TURBO: f32 = 5.0;
/// How long an opponent's spin is watched after a collision.
const SPIN_TICKS: u32 = TICKS_PER_SECOND / 2;
/// The mean pitch rate, roll rate and whole spin, rad/s, above any of which a collision is a hit.
const HIT_SPIN: [f32; 3] = [0.8, 1.0, 2.0];
const GREAT_HIT_SPIN: [f32; 3] = [3.0, 5.0, 7.0];

/// A player's guidance, camera and score.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Player {
    pub(crate) guidance: Guidance,
    pub(crate) camera: ChaseCamera,
    /// This tick's keys, while the car is in the developer's flight.
    pub(crate) flight: Option<FlightKeys>,
    /// Whether a command has moved the car or its target. Such a race sets no records.
    pub(crate) is_assisted: bool,
    /// Whether the player has left the race, for now or for good.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_retired: bool,
    hits: u32,
    victim: Option<Victim>,
}

/// An opponent that the player has just run into.
#[derive(Clone, Copy, Debug, serde::Serialize)]
struct Victim {
    car: usize,
    ticks: u32,
    /// The sum of its angular velocities in its own axes.
    spin: Vec3,
}

impl Player {
    /// A player on the start, with this car.
    pub(crate) fn new(assets: &Assets, car: &Car) -> Self {
        Self {
            guidance: Guidance::default(),
            camera: ChaseCamera::new(assets.camera, &Subject::of(car.body())),
            flight: None,
            is_assisted: false,
            is_retired: false,
            hits: 0,
            victim: None,
        }
    }

    /// Moves the car for one tick. Unless it is `free`, it is held where it is.
    pub(crate) fn drive(&mut self, racer: &mut Racer, assets: &Assets, pedals: Pedals, free: bool) {
        if pedals.reset && self.flight.is_some() {
            self.land(racer);
        }
        match &mut self.flight {
            Some(keys) => assets
                .flight
                .fly(&mut racer.car, assets.track(), std::mem::take(keys)),
            None => racer.drive(
                assets.track(),
                &if free { pedals.input() } else { Input::LOCKED },
            ),
        }
    }

    /// Ends the developer's flight.
    pub(crate) fn land(&mut self, racer: &mut Racer) {
        self.flight = None;
        racer.car.set_velocity(Vec3::zeros());
        racer.was_moved = true;
    }

    /// Moves the camera for one tick. `time` is that of the waves.
    pub(crate) fn move_camera(&mut self, racer: &Racer, assets: &Assets, time: f32) {
        let car = &racer.car;
        let mut subject = Subject::of(car.body());
        subject.boosting = car.input().boost && car.input().forward > 0.0;
        subject.carried = car.is_carried();
        if self.flight.is_some() {
            self.camera.follow_flight(&subject);
        } else if racer.was_moved {
            self.camera.snap(&subject, assets.track(), time);
        } else {
            self.camera.follow(&subject, assets.track(), time);
        }
    }

    pub(crate) fn reward_hit(&mut self, car: &mut Car) {
        self.hits += 1;
        car.add_turbo(HIT_TURBO);
    }

    /// Begins to watch how an opponent takes a collision.
    pub(crate) fn ran_into(&mut self, car: usize) {
        self.victim = Some(Victim {
            car,
            ticks: 0,
            spin: Vec3::zeros(),
        });
    }

    /// The opponent that the player has just run into.
    pub(crate) fn victim(&self) -> Option<usize> {
        self.victim.map(|victim| victim.car)
    }

    /// Watches the victim's `spin` in its own axes for a tick. Once the watch has ended in a hit,
    /// it tells whether that is a great one.
    pub(crate) fn judge_victim(&mut self, spin: Vec3) -> Option<bool> {
        let victim = self.victim.as_mut()?;
        victim.spin += spin;
        victim.ticks += 1;
        let victim = self.victim.take_if(|victim| victim.ticks == SPIN_TICKS)?;
        grade(victim.spin / SPIN_TICKS as f32)
    }

    /// The way to the next checkpoint.
    pub fn guidance(&self) -> &Guidance {
        &self.guidance
    }

    /// The hits and great hits of this race.
    pub fn hits(&self) -> u32 {
        self.hits
    }
}

fn grade(spin: Vec3) -> Option<bool> {
    let exceeds = |[pitch, roll, whole]: [f32; 3]| {
        spin.x.abs() > pitch || spin.z.abs() > roll || spin.norm() > whole
    };
    exceeds(HIT_SPIN).then(|| exceeds(GREAT_HIT_SPIN))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hit_is_graded_by_the_opponents_spin() {
        let spins = [
            [3.5, 0.0, 0.0],
            [0.0, 2.5, 0.0],
            [0.5, 0.0, 0.5],
            [0.0, 0.0, -5.5],
        ];
        assert_eq!(
            spins.map(|spin| grade(spin.into())),
            [Some(true), Some(false), None, Some(true)]
        );
    }
}
