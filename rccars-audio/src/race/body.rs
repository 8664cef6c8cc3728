//! A player's car against the world: rolling, hits, brakes, turbo, flights and landings.

use rccars_sim::ticks_in;

use super::car_state::{CarState, Contact};
use super::ground::Ground;
use crate::channel::{Channel, ChannelLoader};
use crate::level::LevelRamp;

// The sounds of `car_CDT&Boost`.
const COLLISION: usize = 0;
const BUMP: usize = 1;
const CRASH: usize = 2;
const BRAKES: usize = 3;
const BOOST: usize = 4;
const BOOST_END: usize = 5;
const BULLET: usize = 6;

// The sounds of `car_suspension`.
const JUMP: usize = 0;
const LANDING: usize = 1;
const TAKE_OFF: usize = 2;

const CONTACT_LEVEL: LevelRamp = LevelRamp {
    quietest: -5.0,
    from: 1.0,
    to: 35.0,
};
const ROLLING_LEVEL: LevelRamp = LevelRamp {
    quietest: -20.0,
    from: 0.5,
    to: 35.0,
};
pub(super) const WADING_LEVEL: LevelRamp = LevelRamp {
    quietest: -10.0,
    from: 0.5,
    to: 15.0,
};

/// Below this speed nothing rolls audibly.
pub(super) const ROLLING_SPEED: f32 = 2.0;
const CRASH_IMPACT: f32 = 20.0;
/// A landing counts as a hit of this speed.
const LANDING_IMPACT: f32 = 17.5;
/// The seconds after a contact in which no other is heard.
const CONTACT_PAUSE: f32 = 1.0;

/// What the body's rules need to know beyond the [`CarState`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    pub(super) is_airborne: bool,
    pub(super) is_pulling: bool,
    /// See [`Engine::progress`](super::engine::Engine::progress).
    pub(super) progress: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Body {
    pub(super) surfaces: Channel,
    pub(super) effects: Channel,
    pub(super) suspension: Channel,
    was_airborne: bool,
    pause_ticks: u32,
    /// The hit or scrape that `surfaces` was last asked for.
    contact_sound: Option<usize>,
}

impl Body {
    pub(super) fn load(loader: &mut ChannelLoader<'_>) -> Self {
        Self::new([
            loader.channel_with("car_Surfaces", Ground::sounds()),
            loader.channel_of("car_CDT&Boost", BULLET + 1),
            loader.channel_of("car_suspension", TAKE_OFF + 1),
        ])
    }

    pub(super) fn new([surfaces, effects, suspension]: [Channel; 3]) -> Self {
        Self {
            surfaces,
            effects,
            suspension,
            ..Self::default()
        }
    }

    pub(super) fn update(&mut self, car: &CarState, motion: Motion) {
        let was_airborne = std::mem::replace(&mut self.was_airborne, motion.is_airborne);
        if !car.is_racing {
            self.surfaces.stop();
            self.effects.stop();
            self.suspension.stop();
            return;
        }
        let has_landed = was_airborne && !motion.is_airborne;
        let contact = self.contact(car, has_landed);
        let has_struck = contact
            .and_then(|contact| self.request_contact(car, contact))
            .is_some();
        if !has_struck {
            self.update_rolling(car, motion.is_airborne);
        }
        self.update_effects(car, contact, motion);
        if motion.is_airborne && !was_airborne {
            self.suspension
                .request(if car.jump { JUMP } else { TAKE_OFF });
        } else if has_landed && car.ground != Some(Ground::Water) {
            self.suspension.request(LANDING);
        }
    }

    /// The contact that is heard in this tick.
    fn contact(&mut self, car: &CarState, has_landed: bool) -> Option<Contact> {
        self.pause_ticks = self.pause_ticks.saturating_sub(1);
        let landing = Contact {
            ground: car.ground,
            impact: LANDING_IMPACT,
            is_hit: true,
        };
        let contact = car
            .contact
            .or((has_landed && car.ground.is_some()).then_some(landing))
            .filter(|_| self.pause_ticks == 0)?;
        if contact.ground.is_some() {
            self.pause_ticks = ticks_in(CONTACT_PAUSE);
        }
        Some(contact)
    }

    /// Requests the sound of a hit or a scrape, and returns its index. Some contacts have none.
    fn request_contact(&mut self, car: &CarState, contact: Contact) -> Option<usize> {
        let ground = contact.ground.filter(|_| car.speed > 1.0)?;
        let name = if contact.is_hit {
            ground.hit().filter(|_| contact.impact > 1.0)
        } else {
            ground.scrape()
        };
        let sound = self.surfaces.find(name?)?;
        self.surfaces
            .set_level(sound, CONTACT_LEVEL.at(contact.impact));
        self.surfaces.request(sound);
        self.contact_sound = Some(sound);
        self.contact_sound
    }

    /// Keeps the rolling sound of the ground going.
    fn update_rolling(&mut self, car: &CarState, is_airborne: bool) {
        // A hit or a scrape has priority, even while it still waits for the tail of the rolling
        // sound.
        if self
            .contact_sound
            .is_some_and(|sound| self.surfaces.is_playing_or_pending(sound))
        {
            return;
        }
        let name = car
            .ground
            .filter(|_| !is_airborne && car.speed >= ROLLING_SPEED)
            .and_then(Ground::rolling);
        let Some(sound) = name.and_then(|name| self.surfaces.find(name)) else {
            return self.surfaces.stop();
        };
        let level = if car.ground == Some(Ground::Water) {
            WADING_LEVEL
        } else {
            ROLLING_LEVEL
        };
        self.surfaces.set_level(sound, level.at(car.speed));
        self.surfaces.request(sound);
    }

    /// Picks the sound of the channel `car_CDT&Boost`. The arms are in the order of priority.
    fn update_effects(&mut self, car: &CarState, contact: Option<Contact>, motion: Motion) {
        let is_boosting = car.has_turbo_on && car.speed > 0.5 && motion.is_pulling;
        let sound = match self.effects.playing() {
            _ if car.was_shot => BULLET,
            _ if car.hit_a_car => COLLISION,
            _ if car.bumped => BUMP,
            _ if contact.is_some_and(|contact| contact.is_hit && contact.impact > CRASH_IMPACT) => {
                CRASH
            }
            None | Some(BOOST_END) if is_boosting => {
                self.effects.set_offset(BOOST, motion.progress);
                BOOST
            }
            Some(BOOST) if !is_boosting => BOOST_END,
            _ if car.is_braking && car.speed > 1.0 => BRAKES,
            Some(BRAKES) => return self.effects.stop(),
            _ => return,
        };
        self.effects.request(sound);
    }
}
