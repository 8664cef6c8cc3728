//! People, who walk a recorded path and do not like toy cars.

use std::f32::consts::PI;

use rccars_formats::Result;
use rccars_formats::recording::{Step, Walk};
use rccars_formats::script::Script;
use rccars_physics::{Car, KMH, UP, Vec3};

use super::assault::{Assault, Blow, is_attackable, is_underfoot};
use super::puppet::Puppet;
use crate::clock::TICK;
use crate::digest::Shared;
use crate::math::{flat_distance, heading, yaw_of};
use crate::world::animator::Animation;
use crate::world::context::Context;
use crate::world::event::{Footprint, WorldEvent};
use crate::world::spawn::{Spawn, check_path, hundredths};

/// A person is active this near to a player, m.
const RANGE: f32 = 50.0;
/// In rad/s.
const TURN_RATE: f32 = PI;
/// Slower than this is standing, m/s.
const WALKING_SPEED: f32 = 0.01;
/// A car is kicked at if it is within this distance (m) and angle, and above this speed (km/h).
const ALARM_RANGE: f32 = 4.0;
const ALARM_ANGLE: f32 = 25f32.to_radians();
const ALARM_SPEED: f32 = 15.0;
const THROW_CHANCE: f32 = 0.2;
/// A throw needs a free ball of this radius this far above the feet, m.
const HEADROOM_RADIUS: f32 = 1.5;
const HEADROOM_HEIGHT: f32 = 2.2;
const HAND: &str = "LHANDeff";

#[derive(Debug, serde::Serialize)]
struct Params {
    walk: Option<Walk>,
    /// A person's clock runs this many times as fast as real time.
    rate: f32,
    standing: Animation,
    walking: Animation,
    kicking: Animation,
    throwing: Animation,
    hurting: Animation,
    hand: Option<usize>,
    #[serde(skip)]
    voice: &'static str,
    #[serde(skip)]
    soles: Option<Soles>,
}

/// How footprints are laid: seconds and metres.
#[derive(Debug)]
struct Soles {
    interval: f32,
    side: f32,
    rise: f32,
    half_size: f32,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Person {
    params: Shared<Params>,
    path_time: f32,
    assault: Assault,
    is_hurt: bool,
    /// Until the next footprint, s.
    print_wait: f32,
    is_right_foot_next: bool,
}

impl Person {
    pub(super) fn load(spawn: &mut Spawn, script: &Script) -> Result<Self> {
        let path = script
            .sections
            .iter()
            .find_map(|section| section.text("name"))
            .filter(|name| !name.is_empty());
        let walk = path
            .map(|name| load_walk(spawn, &format!("Profiles/{name}.dat")))
            .transpose()?;
        let model = spawn.object.model_name().to_ascii_lowercase();
        let hand = spawn.object.skeleton().bone(HAND);
        if hand.is_none() {
            spawn.warn(format_args!(
                "its model has no bone `{HAND}`; it throws nothing"
            ));
        }
        let soles = (model != "repairman" && walk.is_some()).then(|| {
            let sliders = &mut spawn.sliders("peop_sole");
            Soles {
                interval: hundredths(sliders, "TimeDelay", 68),
                side: hundredths(sliders, "ShiftX", 12),
                rise: hundredths(sliders, "ShiftY", 3),
                half_size: hundredths(sliders, "Size", 18),
            }
        });
        let rate = spawn
            .sliders("MAX_IMPULSE")
            .real("coeffPeople", 1.116)
            .clamp(0.1, 10.0);
        let params = Params {
            walk,
            rate,
            standing: Animation::looping(spawn, "Stand"),
            walking: Animation::looping(spawn, "Walk"),
            kicking: Animation::once(spawn, "Pendal"),
            throwing: Animation::once(spawn, "Brosok"),
            hurting: Animation::once(spawn, "Hurt"),
            hand,
            voice: if model == "woman" {
                "woman_voice"
            } else {
                "man_voice"
            },
            soles,
        };
        Ok(Self {
            params: Shared::new(params),
            path_time: 0.0,
            assault: Assault::default(),
            is_hurt: false,
            print_wait: 0.0,
            is_right_foot_next: false,
        })
    }

    pub(super) fn begin(&self, puppet: &mut Puppet) {
        puppet.animator.start(self.params.standing);
        if let Some(step) = self.place_on_path() {
            puppet.position = step.position.into();
            puppet.yaw = yaw_of(step.facing.into());
        }
    }

    pub(super) fn is_solid(&self) -> bool {
        self.assault.is_solid()
    }

    pub(super) fn step(&mut self, puppet: &mut Puppet, context: &mut Context) {
        let rate = self.params.rate;
        puppet
            .set_active(context.is_watched(|watcher| (watcher - puppet.position).norm() <= RANGE));
        self.print_wait = (self.print_wait - TICK).max(0.0);
        self.assault.step(puppet, rate, context);
        if self.is_hurt {
            puppet.animator.play(self.params.hurting, rate * TICK);
            self.is_hurt = !puppet.animator.is_over();
        }
        if !self.is_hurt && !self.assault.is_running() {
            self.stroll(puppet, context);
            if puppet.is_active() {
                self.react(puppet, context);
            }
        }
    }

    pub(super) fn hurt(&mut self, puppet: &mut Puppet, context: &mut Context) {
        if !std::mem::replace(&mut self.is_hurt, true) {
            self.assault.abandon(context);
            puppet.animator.start(self.params.hurting);
            puppet.say(self.params.voice);
        }
    }

    fn place_on_path(&self) -> Option<Step> {
        self.params.walk.as_ref()?.sample(self.path_time)
    }

    fn stroll(&mut self, puppet: &mut Puppet, context: &mut Context) {
        let rate = self.params.rate;
        let period = self.params.walk.as_ref().map_or(0.0, Walk::period);
        self.path_time = if period > 0.0 {
            (self.path_time + rate * TICK) % period
        } else {
            0.0
        };
        let mut is_walking = false;
        if let Some(step) = self.place_on_path() {
            let position = Vec3::from(step.position);
            is_walking = flat_distance(position, puppet.position) > WALKING_SPEED * TICK;
            puppet.position = position;
            puppet.turn_to(step.facing.into(), TURN_RATE * rate, 0.0);
            if is_walking
                && puppet.is_active()
                && step.leaves_footprints()
                && self.print_wait <= 0.0
            {
                self.leave_print(puppet, context);
            }
        }
        puppet.animator.play(
            if is_walking {
                self.params.walking
            } else {
                self.params.standing
            },
            rate * TICK,
        );
        // Tools look for a person who is out of range too.
        if !puppet.is_active() {
            puppet.jump();
        }
    }

    fn leave_print(&mut self, puppet: &Puppet, context: &mut Context) {
        let Some(soles) = &self.params.soles else {
            return;
        };
        let is_mirrored = self.is_right_foot_next;
        let side =
            heading(puppet.yaw + PI / 2.0) * if is_mirrored { -soles.side } else { soles.side };
        let centre = puppet.position + side + UP * soles.rise;
        context.emit(WorldEvent::Footprint(Footprint {
            centre,
            yaw: puppet.yaw,
            half_size: soles.half_size,
            is_mirrored,
        }));
        self.print_wait = soles.interval;
        self.is_right_foot_next = !is_mirrored;
    }

    fn react(&mut self, puppet: &mut Puppet, context: &mut Context) {
        let params = &self.params;
        let is_alarming = |car: &Car| {
            flat_distance(car.origin(), puppet.position) < ALARM_RANGE
                && is_attackable(puppet, car)
                && car.speed() * KMH > ALARM_SPEED
                && puppet.error_to(car.origin() - puppet.position).abs() <= ALARM_ANGLE
        };
        if let Some((car, _)) =
            context.nearest_player(puppet.position, |car| is_underfoot(puppet, car))
        {
            let throws = context.random_share() < THROW_CHANCE
                && params.throwing.exists()
                && !context
                    .track
                    .overlaps(puppet.position + UP * HEADROOM_HEIGHT, HEADROOM_RADIUS);
            match params.hand.filter(|_| throws) {
                Some(hand) => self
                    .assault
                    .begin(puppet, Blow::Throw(hand), params.throwing, car),
                None => self.assault.begin(puppet, Blow::Kick, params.kicking, car),
            }
        } else if let Some((car, _)) = context.nearest_player(puppet.position, is_alarming) {
            self.assault.begin(puppet, Blow::Kick, params.kicking, car);
        }
    }
}

fn load_walk(spawn: &Spawn, file: &str) -> Result<Walk> {
    let walk = spawn.install.parse(file, Walk::parse)?;
    check_path(file, walk.played().map(|step| step.position))?;
    check_path(file, walk.played().map(|step| step.facing))?;
    Ok(walk)
}
