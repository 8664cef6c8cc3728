//! Seagulls, which potter about until something comes near.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rccars_formats::scene::Volume;
use rccars_formats::{Error, Result};
use rccars_physics::{UP, Vec3};

use super::playback::Act;
use super::puppet::{DEAD_ZONE, Puppet};
use super::{marker, volume};
use crate::clock::TICK;
use crate::math::{flat_distance, hash_floats, is_sane};
use crate::world::load::{Casting, hundredths};
use crate::world::stage::Stage;

/// In metres.
const FRIGHT_RANGE: f32 = 4.0;
const GOAL_REACH: f32 = 0.25;
/// In rad/s.
const WALKING_TURN_RATE: f32 = 0.5;
const FLYING_TURN_RATE: f32 = 3.3;
const FLYING_DEAD_ZONE: f32 = 0.1;

/// The parallelogram that a gull lives in.
#[derive(Debug, serde::Serialize)]
struct Habitat {
    centre: Vec3,
    half_edges: [Vec3; 2],
}

impl Habitat {
    fn of(volume: &Volume) -> Option<Self> {
        let (&[first, second, .., last], [bottom, top]) = (volume.corners(), volume.heights()?)
        else {
            return None;
        };
        let [first, second, last] =
            [first, second, last].map(|[x, z]| Vec3::new(x, (bottom + top) / 2.0, z));
        let half_edges = [(second - first) / 2.0, (last - first) / 2.0];
        [first, second, last].iter().all(is_sane).then(|| Self {
            centre: (second + last) / 2.0,
            half_edges,
        })
    }

    fn point(&self, [u, v]: [f32; 2]) -> Vec3 {
        self.centre + self.half_edges[0] * u + self.half_edges[1] * v
    }

    /// The signs of the coordinates of `point`.
    fn quarter(&self, point: Vec3) -> [f32; 2] {
        let ([a, b], offset) = (self.half_edges, point - self.centre);
        [offset.cross(&b).y, a.cross(&offset).y].map(|area| (area * a.cross(&b).y).signum())
    }
}

#[derive(Debug, serde::Serialize)]
struct Traits {
    visibility: Volume,
    habitat: Habitat,
    refuge: Vec3,
    walking_speed: f32,
    flying_speed: f32,
    flying_height: f32,
    steepest_climb: f32,
    startle_time: f32,
    look_time: f32,
    looking: Act,
    walking: Act,
    taking_off: Act,
    flying: Act,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, serde::Serialize)]
enum State {
    Looking,
    Walking,
    Startled,
    Flying,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Seagull {
    traits: Arc<Traits>,
    state: State,
    /// In this state, s.
    time: f32,
    goal: Vec3,
}

impl Seagull {
    pub(super) fn load(casting: &mut Casting) -> Result<Self> {
        let (visibility, refuge) = (
            volume(casting, "visibilityVolume")?,
            marker(casting, "flightDir")?,
        );
        let habitat = Habitat::of(&volume(casting, "inhabitVolume")?);
        let habitat = habitat.ok_or_else(|| Error::invalid("its `inhabitVolume` is no prism"))?;
        let [looking, walking, flying] =
            ["look_around", "walk", "flight"].map(|name| Act::looping(casting, name));
        let taking_off = Act::once(casting, "start_flight");
        let sliders = &mut casting.sliders("seagull");
        let traits = Traits {
            visibility,
            habitat,
            refuge,
            walking_speed: hundredths(sliders, "SpeedRun", 21),
            flying_speed: hundredths(sliders, "SpeedFlight", 25) * 10.0,
            flying_height: hundredths(sliders, "FlightHeight", 150).max(0.01),
            steepest_climb: (sliders.raw_within("VertAngleMax", 45, [0, 90]) as f32).to_radians(),
            startle_time: hundredths(sliders, "TimeIdle", 22),
            look_time: hundredths(sliders, "TimeTurn", 257),
            looking,
            walking,
            taking_off,
            flying,
        };
        Ok(Self {
            traits: Arc::new(traits),
            state: State::Looking,
            time: 0.0,
            goal: Vec3::zeros(),
        })
    }

    /// `walkers` are the places of the active people and dogs.
    pub(super) fn step(&mut self, puppet: &mut Puppet, walkers: &[Vec3], stage: &mut Stage) {
        if puppet.set_active(stage.is_watched_from(&self.traits.visibility)) {
            let point = self
                .traits
                .habitat
                .point([stage.random_signed(), stage.random_signed()]);
            puppet.appear(stage.track, point, stage.random_yaw());
            (self.state, self.time) = (State::Looking, 0.0);
        }
        if !puppet.is_active() {
            return puppet.hush();
        }
        self.time += TICK;
        let next = self.next_state(puppet, walkers, stage);
        if next != self.state {
            (self.state, self.time) = (next, 0.0);
            if next == State::Walking {
                let quarter = self.traits.habitat.quarter(puppet.position);
                self.goal = self
                    .traits
                    .habitat
                    .point(quarter.map(|sign| -sign * stage.random_share()));
            }
        }
        self.act(puppet, stage);
    }

    fn next_state(&self, puppet: &Puppet, walkers: &[Vec3], stage: &Stage) -> State {
        let mut threats = stage
            .cars()
            .map(|(_, car)| car.origin())
            .chain(walkers.iter().copied());
        let is_frightened =
            threats.any(|threat| flat_distance(threat, puppet.position) <= FRIGHT_RANGE);
        match self.state {
            State::Looking | State::Walking if is_frightened => State::Startled,
            State::Looking if self.time >= self.traits.look_time => State::Walking,
            State::Walking if flat_distance(self.goal, puppet.position) <= GOAL_REACH => {
                State::Looking
            }
            State::Startled if self.time >= self.traits.startle_time => State::Flying,
            state => state,
        }
    }

    fn act(&self, puppet: &mut Puppet, stage: &Stage) {
        let traits = &*self.traits;
        let act = match self.state {
            State::Looking => traits.looking,
            State::Startled => traits.taking_off,
            State::Walking => {
                puppet.turn_to(self.goal - puppet.position, WALKING_TURN_RATE, DEAD_ZONE);
                puppet.run(stage.track, traits.walking_speed, 0.0);
                traits.walking
            }
            State::Flying => {
                puppet.turn_to(
                    traits.refuge - puppet.position,
                    FLYING_TURN_RATE,
                    FLYING_DEAD_ZONE,
                );
                let lowness = puppet.ground(stage.track).map_or(0.0, |ground| {
                    1.0 - (puppet.position.y - ground) / traits.flying_height
                });
                let (rise, run) = libm::sincosf(traits.steepest_climb * lowness.clamp(0.0, 1.0));
                puppet.position +=
                    (puppet.forward() * run + UP * rise) * (traits.flying_speed * TICK);
                traits.flying
            }
        };
        puppet.playback.play(act, TICK);
        puppet.say(if self.state == State::Startled {
            "seagull_vzliot"
        } else {
            "seagull"
        });
    }
}

impl Hash for Seagull {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.state.hash(state);
        hash_floats(self.goal.iter().chain([&self.time]), state);
    }
}
