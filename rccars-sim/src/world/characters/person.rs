//! People, who walk a recorded path and kick or throw the players' cars.

use std::f32::consts::PI;

use rccars_formats::Result;
use rccars_formats::recording::{Step, Walk};
use rccars_formats::script::Script;
use rccars_physics::{Car, KMH, UP, Vec3};

use super::actor::Actor;
use super::melee::{AttackKind, Melee, is_attackable, is_underfoot};
use crate::clock::TICK;
use crate::digest::Shared;
use crate::math::{flat_distance, heading, yaw_of};
use crate::world::animator::Animation;
use crate::world::context::Context;
use crate::world::event::{Footprint, WorldEvent};
use crate::world::spawn::{Spawn, check_path, hundredths};

/// A person is active this near to a player, m.
const RANGE: f32 = 50.0;
/// How fast a person turns while walking, rad/s.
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
    footprints: Option<FootprintSettings>,
}

/// How footprints are laid: seconds and metres.
#[derive(Debug)]
struct FootprintSettings {
    interval: f32,
    side: f32,
    rise: f32,
    half_size: f32,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Person {
    params: Shared<Params>,
    path_time: f32,
    melee: Melee,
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
        let footprints = (model != "repairman" && walk.is_some()).then(|| {
            let sliders = &mut spawn.sliders("peop_sole");
            FootprintSettings {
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
            footprints,
        };
        Ok(Self {
            params: Shared::new(params),
            path_time: 0.0,
            melee: Melee::default(),
            is_hurt: false,
            print_wait: 0.0,
            is_right_foot_next: false,
        })
    }

    pub(super) fn begin(&self, actor: &mut Actor) {
        actor.animator.start(self.params.standing);
        if let Some(step) = self.place_on_path() {
            actor.position = step.position.into();
            actor.yaw = yaw_of(step.facing.into());
        }
    }

    pub(super) fn is_solid(&self) -> bool {
        self.melee.is_solid()
    }

    pub(super) fn step(&mut self, actor: &mut Actor, context: &mut Context) {
        let rate = self.params.rate;
        actor.set_active(context.is_watched(|watcher| (watcher - actor.position).norm() <= RANGE));
        self.print_wait = (self.print_wait - TICK).max(0.0);
        self.melee.step(actor, rate, context);
        if self.is_hurt {
            actor.animator.play(self.params.hurting, rate * TICK);
            self.is_hurt = !actor.animator.is_over();
        }
        if !self.is_hurt && !self.melee.is_running() {
            self.walk_path(actor, context);
            if actor.is_active() {
                self.react(actor, context);
            }
        }
    }

    pub(super) fn hurt(&mut self, actor: &mut Actor, context: &mut Context) {
        if !self.is_hurt {
            self.is_hurt = true;
            self.melee.abandon(context);
            actor.animator.start(self.params.hurting);
            actor.play_sound(self.params.voice);
        }
    }

    fn place_on_path(&self) -> Option<Step> {
        self.params.walk.as_ref()?.sample(self.path_time)
    }

    fn walk_path(&mut self, actor: &mut Actor, context: &mut Context) {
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
            is_walking = flat_distance(position, actor.position) > WALKING_SPEED * TICK;
            actor.position = position;
            actor.turn_to(step.facing.into(), TURN_RATE * rate, 0.0);
            if is_walking && actor.is_active() && step.leaves_footprints() && self.print_wait <= 0.0
            {
                self.leave_print(actor, context);
            }
        }
        actor.animator.play(
            if is_walking {
                self.params.walking
            } else {
                self.params.standing
            },
            rate * TICK,
        );
        // The figure follows even while it is inactive, because tools report where a person is.
        if !actor.is_active() {
            actor.teleport();
        }
    }

    fn leave_print(&mut self, actor: &Actor, context: &mut Context) {
        let Some(footprints) = &self.params.footprints else {
            return;
        };
        let is_mirrored = self.is_right_foot_next;
        let side = heading(actor.yaw + PI / 2.0)
            * if is_mirrored {
                -footprints.side
            } else {
                footprints.side
            };
        let centre = actor.position + side + UP * footprints.rise;
        context.emit(WorldEvent::Footprint(Footprint {
            centre,
            yaw: actor.yaw,
            half_size: footprints.half_size,
            is_mirrored,
        }));
        self.print_wait = footprints.interval;
        self.is_right_foot_next = !is_mirrored;
    }

    fn react(&mut self, actor: &mut Actor, context: &mut Context) {
        let params = &self.params;
        let is_alarming = |car: &Car| {
            flat_distance(car.origin(), actor.position) < ALARM_RANGE
                && is_attackable(actor, car)
                && car.speed() * KMH > ALARM_SPEED
                && actor.angle_to(car.origin() - actor.position).abs() <= ALARM_ANGLE
        };
        if let Some((car, _)) =
            context.nearest_player(actor.position, |car| is_underfoot(actor, car))
        {
            let throws = context.random_share() < THROW_CHANCE
                && params.throwing.exists()
                && !context
                    .track
                    .overlaps(actor.position + UP * HEADROOM_HEIGHT, HEADROOM_RADIUS);
            match params.hand.filter(|_| throws) {
                Some(hand) => {
                    self.melee
                        .begin(actor, AttackKind::Throw(hand), params.throwing, car)
                }
                None => self
                    .melee
                    .begin(actor, AttackKind::Kick, params.kicking, car),
            }
        } else if let Some((car, _)) = context.nearest_player(actor.position, is_alarming) {
            self.melee
                .begin(actor, AttackKind::Kick, params.kicking, car);
        }
    }
}

fn load_walk(spawn: &Spawn, file: &str) -> Result<Walk> {
    let walk = spawn.install.parse(file, Walk::parse)?;
    check_path(file, walk.played().map(|step| step.position))?;
    check_path(file, walk.played().map(|step| step.facing))?;
    Ok(walk)
}
