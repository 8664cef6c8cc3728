//! Seagulls, which walk about until something comes near, and then fly off.

use rccars_formats::scene::Volume;
use rccars_formats::{Error, Result};
use rccars_physics::{UP, Vec3};

use super::actor::{Actor, DEAD_ZONE};
use crate::clock::TICK;
use crate::digest::Shared;
use crate::math::{flat_distance, is_sane};
use crate::world::animator::Animation;
use crate::world::context::Context;
use crate::world::spawn::{Spawn, hundredths};

/// A gull takes off when a car, a person or a dog is this near, m.
const FRIGHT_RANGE: f32 = 4.0;
/// A walking gull stops this near to its goal, m.
const GOAL_REACH: f32 = 0.25;
/// The rates of turn, rad/s.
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

    /// The quarter of the habitat that `point` is in, as the signs of its two coordinates.
    fn quarter(&self, point: Vec3) -> [f32; 2] {
        let [a, b] = self.half_edges;
        let offset = point - self.centre;
        [offset.cross(&b).y, a.cross(&offset).y].map(|area| (area * a.cross(&b).y).signum())
    }
}

#[derive(Debug, serde::Serialize)]
struct Params {
    visibility: Volume,
    habitat: Habitat,
    refuge: Vec3,
    walking_speed: f32,
    flying_speed: f32,
    flying_height: f32,
    steepest_climb: f32,
    startle_time: f32,
    look_time: f32,
    looking: Animation,
    walking: Animation,
    taking_off: Animation,
    flying: Animation,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
enum State {
    Looking,
    Walking,
    Startled,
    Flying,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Seagull {
    params: Shared<Params>,
    state: State,
    /// The time spent in this state, s.
    time: f32,
    goal: Vec3,
}

impl Seagull {
    pub(super) fn load(spawn: &mut Spawn) -> Result<Self> {
        let visibility = spawn.volume("visibilityVolume")?;
        let refuge = spawn.marker("flightDir")?;
        let habitat = Habitat::of(&spawn.volume("inhabitVolume")?);
        let habitat = habitat.ok_or_else(|| Error::invalid("its `inhabitVolume` is no prism"))?;
        let [looking, walking, flying] =
            ["look_around", "walk", "flight"].map(|name| Animation::looping(spawn, name));
        let taking_off = Animation::once(spawn, "start_flight");
        let sliders = &mut spawn.sliders("seagull");
        let params = Params {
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
            params: Shared::new(params),
            state: State::Looking,
            time: 0.0,
            goal: Vec3::zeros(),
        })
    }

    /// `walkers` are the places of the active people and dogs.
    pub(super) fn step(&mut self, actor: &mut Actor, walkers: &[Vec3], context: &mut Context) {
        if actor.set_active(context.is_watched_from(&self.params.visibility)) {
            let point = self
                .params
                .habitat
                .point([context.random_signed(), context.random_signed()]);
            actor.appear(context.track, point, context.random_yaw());
            self.state = State::Looking;
            self.time = 0.0;
        }
        if !actor.is_active() {
            actor.stop_sound();
            return;
        }
        self.time += TICK;
        let next = self.next_state(actor, walkers, context);
        if next != self.state {
            self.state = next;
            self.time = 0.0;
            if next == State::Walking {
                let quarter = self.params.habitat.quarter(actor.position);
                self.goal = self
                    .params
                    .habitat
                    .point(quarter.map(|sign| -sign * context.random_share()));
            }
        }
        self.act(actor, context);
    }

    fn next_state(&self, actor: &Actor, walkers: &[Vec3], context: &Context) -> State {
        let mut threats = context
            .cars()
            .map(|(_, car)| car.origin())
            .chain(walkers.iter().copied());
        let is_frightened =
            threats.any(|threat| flat_distance(threat, actor.position) <= FRIGHT_RANGE);
        match self.state {
            State::Looking | State::Walking if is_frightened => State::Startled,
            State::Looking if self.time >= self.params.look_time => State::Walking,
            State::Walking if flat_distance(self.goal, actor.position) <= GOAL_REACH => {
                State::Looking
            }
            State::Startled if self.time >= self.params.startle_time => State::Flying,
            state => state,
        }
    }

    fn act(&self, actor: &mut Actor, context: &Context) {
        let params = &*self.params;
        let animation = match self.state {
            State::Looking => params.looking,
            State::Startled => params.taking_off,
            State::Walking => {
                actor.turn_to(self.goal - actor.position, WALKING_TURN_RATE, DEAD_ZONE);
                actor.run(context.track, params.walking_speed, 0.0);
                params.walking
            }
            State::Flying => {
                actor.turn_to(
                    params.refuge - actor.position,
                    FLYING_TURN_RATE,
                    FLYING_DEAD_ZONE,
                );
                let lowness = actor.ground(context.track).map_or(0.0, |ground| {
                    1.0 - (actor.position.y - ground) / params.flying_height
                });
                let (rise, run) = libm::sincosf(params.steepest_climb * lowness.clamp(0.0, 1.0));
                actor.position +=
                    (actor.forward() * run + UP * rise) * (params.flying_speed * TICK);
                params.flying
            }
        };
        actor.animator.play(animation, TICK);
        actor.hold_sound(if self.state == State::Startled {
            "seagull_vzliot"
        } else {
            "seagull"
        });
    }
}
