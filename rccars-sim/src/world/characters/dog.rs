//! Dogs, which run to a place ahead of a player and bark there.

use rccars_formats::Result;
use rccars_formats::scene::Volume;
use rccars_physics::{Car, KMH, Vec3};

use super::actor::{Actor, DEAD_ZONE, authored_yaw};
use crate::clock::TICK;
use crate::digest::Shared;
use crate::math::{
    flat, flat_direction, flat_distance, heading, is_sane, toward, turn_between, yaw_of,
};
use crate::world::animator::Animation;
use crate::world::context::Context;
use crate::world::spawn::{Spawn, hundredths};

/// A dog is active while a player is within this distance and height of its home, m.
const RANGE: f32 = 25.0;
const RANGE_HEIGHT: f32 = 5.0;
/// A dog's running speed, m/s.
const SPEED: f32 = 1.7;
/// A dog grows bolder while it attacks a car that is slower than this, km/h.
const TIMID_CAR_SPEED: f32 = 6.0;
/// How much its wariness changes in a second.
const WARINESS_RATE: f32 = 0.33;
/// The rate of turn just outside the dead zone, and when the goal is one radian to the side, rad/s.
const TURN_RATES: [f32; 2] = [0.1, 3.0];
/// How fast the rate of turn changes, rad/s².
const TURN_ACCELERATION: f32 = 6.0;
/// The speed that a dog adds to a touching car in each tick, away from itself and upwards, m/s.
const SHOVE_AWAY: f32 = 0.5;
const SHOVE_UP: f32 = 0.12;
const SOLID_BONES: [&str; 5] = ["LHAND1", "RHAND1", "LFOOT2", "RFOOT2", "HEAD"];

#[derive(Debug, serde::Serialize)]
struct Params {
    home: Vec3,
    home_yaw: f32,
    territory: Volume,
    bones: Vec<usize>,
    tactics: Tactics,
    /// An attack lasts at least this long, s.
    attack_time: f32,
    animation_rate: f32,
    standing: Animation,
    running: Animation,
    attacking: Animation,
}

/// Where a dog wants to be, in metres from the car.
#[derive(Debug, serde::Serialize)]
struct Tactics {
    /// The dog keeps within this angle to either side of the car's heading, rad.
    cone: f32,
    nearest: f32,
    /// The greatest distance for a bold dog and for a wary one.
    farthest: [f32; 2],
    /// It has arrived this near to its goal.
    reach: f32,
}

impl Tactics {
    fn goal(&self, dog: Vec3, car: Vec3, car_heading: Vec3, wariness: f32) -> Vec3 {
        let mut offset = flat(dog - car);
        let bearing = turn_between(car_heading, offset);
        if bearing.abs() > self.cone {
            offset = heading(yaw_of(car_heading) + self.cone.copysign(bearing));
        }
        let [bold, wary] = self.farthest;
        let distance = offset
            .norm()
            .min(bold + wariness * (wary - bold))
            .max(self.nearest);
        car + flat_direction(offset).unwrap_or(car_heading) * distance
    }
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Dog {
    params: Shared<Params>,
    /// From 0 for a bold dog, which comes close, to 1 for a wary one.
    wariness: f32,
    /// For how long it has been attacking, s.
    attack: Option<f32>,
    /// In rad/s to the left.
    turn_rate: f32,
}

impl Dog {
    pub(super) const YELP: &str = "dog_pain";

    pub(super) fn load(spawn: &mut Spawn) -> Result<Self> {
        let territory = spawn.volume("attackVolume")?;
        let home = spawn.object.authored_at;
        let home_yaw = authored_yaw(spawn);
        let [standing, running, attacking] =
            ["stand", "run", "attack"].map(|name| Animation::looping(spawn, name));
        let bones = SOLID_BONES.into_iter().filter_map(|name| {
            let bone = spawn.object.skeleton().bone(name);
            if bone.is_none() {
                spawn.warn(format_args!(
                    "its model has no bone `{name}`; that part is not solid"
                ));
            }
            bone
        });
        let bones = bones.collect();
        let sliders = &mut spawn.sliders("dog");
        let tactics = Tactics {
            cone: (sliders.raw_within("ConeAngle", 45, [0, 180]) as f32).to_radians(),
            nearest: hundredths(sliders, "RadNear", 35),
            farthest: [
                hundredths(sliders, "RadFar_Near", 50),
                hundredths(sliders, "RadFar_Far", 300),
            ],
            reach: hundredths(sliders, "RadReach", 30),
        };
        let attack_time = hundredths(sliders, "TimeAttack", 150);
        let animation_rate = hundredths(sliders, "AniSpeed", 124);
        let params = Params {
            home,
            home_yaw,
            territory,
            bones,
            tactics,
            attack_time,
            animation_rate,
            standing,
            running,
            attacking,
        };
        Ok(Self {
            params: Shared::new(params),
            wariness: 1.0,
            attack: None,
            turn_rate: 0.0,
        })
    }

    /// Where its paws and its head are.
    pub(super) fn extremities(&self, actor: &Actor) -> impl Iterator<Item = Vec3> {
        self.params
            .bones
            .iter()
            .map(|&bone| actor.bone(bone).position().into())
            .filter(is_sane)
    }

    pub(super) fn repel(actor: &Actor, car: &mut Car) {
        car.push(actor.position, SHOVE_AWAY, SHOVE_UP);
    }

    pub(super) fn step(&mut self, actor: &mut Actor, context: &mut Context) {
        let Params { home, home_yaw, .. } = *self.params;
        let is_near = |watcher: Vec3| {
            flat_distance(watcher, home) <= RANGE && (watcher.y - home.y).abs() <= RANGE_HEIGHT
        };
        if actor.set_active(context.is_watched(is_near)) {
            actor.appear(context.track, home, home_yaw);
            self.wariness = 1.0;
            self.attack = None;
            self.turn_rate = 0.0;
        }
        actor.stop_sound();
        if !actor.is_active() {
            return;
        }
        let animation = match context.nearest_player(actor.position, |car| {
            self.params.territory.contains(car.origin().into())
        }) {
            Some((_, car)) => self.harass(actor, car, context),
            None => {
                self.attack = None;
                self.turn_rate = 0.0;
                self.params.standing
            }
        };
        actor
            .animator
            .play(animation, self.params.animation_rate * TICK);
    }

    fn harass(&mut self, actor: &mut Actor, car: &Car, context: &Context) -> Animation {
        let is_winning = self.attack.is_some() && car.speed() * KMH < TIMID_CAR_SPEED;
        self.wariness = toward(
            self.wariness,
            if is_winning { 0.0 } else { 1.0 },
            WARINESS_RATE * TICK,
        );
        if self
            .attack
            .is_none_or(|time| time >= self.params.attack_time)
        {
            let car_heading = flat_direction(car.body().forward()).unwrap_or_else(Vec3::z);
            let tactics = &self.params.tactics;
            let goal = tactics.goal(
                actor.position,
                car.origin() + car.velocity() * TICK,
                car_heading,
                self.wariness,
            );
            if flat_distance(goal, actor.position) > tactics.reach {
                self.attack = None;
                self.steer(actor, goal);
                actor.run(context.track, SPEED, 0.0);
                return self.params.running;
            }
        }
        *self.attack.get_or_insert(0.0) += TICK;
        self.steer(actor, car.origin());
        actor.hold_sound("dog_attack");
        self.params.attacking
    }

    fn steer(&mut self, actor: &mut Actor, goal: Vec3) {
        let error = actor.angle_to(goal - actor.position);
        if error.abs() <= DEAD_ZONE {
            self.turn_rate = 0.0;
            return;
        }
        self.turn_rate = toward(
            self.turn_rate,
            wanted_turn_rate(error),
            TURN_ACCELERATION * TICK,
        );
        let turn = self.turn_rate * TICK;
        actor.turn_by(if turn / error > 1.0 { error } else { turn });
    }
}

fn wanted_turn_rate(error: f32) -> f32 {
    let [slowest, fastest] = TURN_RATES;
    let share = ((error.abs() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).min(1.0);
    (slowest + (fastest - slowest) * share).copysign(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dog_wants_to_be_in_the_cone_ahead_of_the_car() {
        let tactics = Tactics {
            cone: 45f32.to_radians(),
            nearest: 0.35,
            farthest: [0.5, 3.0],
            reach: 0.3,
        };
        let goal =
            |dog: [f32; 3], wariness| tactics.goal(dog.into(), Vec3::zeros(), Vec3::z(), wariness);
        assert_eq!(goal([0.0, 0.0, 5.0], 1.0), Vec3::z() * 3.0);
        assert_eq!(goal([0.0, 0.0, 5.0], 0.0), Vec3::z() * 0.5);
        assert!((goal([5.0, 0.0, 0.0], 1.0) - Vec3::new(0.707, 0.0, 0.707)).norm() < 0.001);
        assert!((goal([-5.0, 0.0, -1.0], 1.0) - Vec3::new(-0.707, 0.0, 0.707)).norm() < 0.001);
    }

    #[test]
    fn a_dog_turns_the_faster_the_more_it_is_off() {
        assert!((wanted_turn_rate(0.5) - 1.474).abs() < 0.001);
        assert_eq!(wanted_turn_rate(-2.0), -3.0);
    }
}
