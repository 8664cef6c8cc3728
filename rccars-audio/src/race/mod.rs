//! Turning a race into requests to its channels.
//!
//! Speeds in this module are in km/h, as the game's rules give them.

mod ambience;
mod antenna;
mod body;
mod driving;
mod engine;
mod ground;
mod objects;
mod opponent;
mod player;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rccars_formats::Warnings;
use rccars_sim::camera::Viewpoint;
use rccars_sim::{CarKind, Event, MAX_PLAYERS, Race, TICK};

use crate::channel::{Channel, Rack};
use crate::{Bank, Voice};
use ambience::Ambience;
use ground::GroundMap;
use objects::Objects;
use opponent::Opponent;
use player::Player;

/// In the channel `Checkpoint`: the four beeps.
const START_BEEPS: usize = 2;

/// All that is heard of one race. It only listens, and draws on a random generator of its own.
#[derive(Clone, Debug)]
pub struct RaceSound {
    ground: Arc<GroundMap>,
    sources: Sources,
    /// As every start finds them.
    silent_sources: Arc<Sources>,
    /// The race's tick count when it was last heard.
    ticks: u32,
    listeners: Vec<Viewpoint>,
    voices: Vec<Voice>,
}

impl RaceSound {
    /// The scene that holds most of the channels.
    pub const SCENE: &str = "RCCars.sb";

    /// Loads every sound that `race` can make. Whatever is missing or damaged is a warning, and
    /// silent.
    pub fn load(bank: &Bank, race: &Race, warnings: &mut Warnings) -> Self {
        let [scene, car_scene] = [race.assets().scene(), race.assets().car_scene()]
            .map(|scene| warnings.or_warn(scene, "its sounds are left out"))
            .map(Option::unwrap_or_default);
        let rack = &mut Rack::open(Self::SCENE, bank, warnings);
        let cars = |kind| {
            race.cars()
                .iter()
                .enumerate()
                .filter(move |(_, car)| car.kind() == kind)
                .map(|(index, _)| index)
        };
        let sources = Sources {
            players: cars(CarKind::Player)
                .map(|car| Player::load(rack, race, &car_scene, car))
                .collect(),
            opponents: cars(CarKind::Opponent)
                .map(|car| Opponent::load(rack, car))
                .collect(),
            objects: Objects::load(rack, race.world()),
            ambience: Ambience::load(rack, &scene, race.assets().track()),
            marshal: rack.channel_of("Checkpoint", 5),
            prestart: rack.channel_of("Prestart", 1),
        };
        Self {
            ground: Arc::new(GroundMap::new(&scene, race.assets().track())),
            silent_sources: Arc::new(sources.clone()),
            sources,
            ticks: race.ticks(),
            listeners: Vec::with_capacity(MAX_PLAYERS),
            voices: Vec::with_capacity(crate::MAX_VOICES),
        }
    }

    /// Hears the race's latest tick: call it after each step. A restart, or a jump in the race's
    /// time, cuts all sounds.
    ///
    /// Each source is heard from the nearest player's camera, or from `camera` if there is one.
    pub fn tick(&mut self, race: &Race, camera: Option<Viewpoint>) {
        let is_next =
            std::mem::replace(&mut self.ticks, race.ticks()).checked_add(1) == Some(race.ticks());
        if !is_next || race.events().contains(&Event::Restarted) {
            self.sources = Sources::clone(&self.silent_sources);
        }
        self.listeners.clear();
        match camera {
            Some(camera) => self.listeners.push(camera),
            None => self
                .listeners
                .extend((0..race.players().len().max(1)).map(|player| race.camera(player, 1.0))),
        }

        self.sources
            .channels()
            .for_each(|channel| channel.advance(TICK.into()));
        self.sources.follow(race, &self.ground, &self.listeners);
        self.voices.clear();
        self.sources
            .channels()
            .for_each(|channel| channel.add_voices(&self.listeners, &mut self.voices));
    }

    /// What should be sounding. Leave it out while the race is paused.
    pub fn voices(&self) -> &[Voice] {
        &self.voices
    }
}

#[derive(Clone, Debug)]
struct Sources {
    players: Vec<Player>,
    opponents: Vec<Opponent>,
    objects: Objects,
    ambience: Ambience,
    /// The countdown and the signals about checkpoints, for all players.
    marshal: Channel,
    prestart: Channel,
}

impl Sources {
    fn channels(&mut self) -> impl Iterator<Item = &mut Channel> {
        let players = self.players.iter_mut().flat_map(Player::channels);
        let opponents = self.opponents.iter_mut().flat_map(Opponent::channels);
        players
            .chain([&mut self.marshal, &mut self.prestart])
            .chain(opponents)
            .chain(self.ambience.channels())
            .chain(self.objects.channels())
    }

    fn follow(&mut self, race: &Race, ground: &GroundMap, listeners: &[Viewpoint]) {
        self.players
            .iter_mut()
            .for_each(|player| player.follow(race, ground));
        self.opponents
            .iter_mut()
            .for_each(|opponent| opponent.follow(race));
        self.objects.follow(race.world(), listeners);
        self.ambience.follow(race.assets().track(), listeners);
        for signal in race
            .events()
            .iter()
            .filter_map(|event| signal(event, race.players().len()))
        {
            self.marshal.request(signal);
            if signal == START_BEEPS {
                self.prestart.request(0);
            }
        }
    }
}

/// The sound of the channel `Checkpoint` that goes with an event.
fn signal(event: &Event, players: usize) -> Option<usize> {
    match *event {
        Event::CheckpointPassed { .. } => Some(0),
        Event::NearMiss { .. } => Some(1),
        Event::Countdown(3) => Some(START_BEEPS),
        Event::Returned { car, .. } if car < players => Some(3),
        Event::WrongWay { .. } => Some(4),
        _ => None,
    }
}
