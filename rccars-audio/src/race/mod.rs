//! Turning a race into requests to its channels.
//!
//! Speeds in this module are in km/h, as the game's rules give them.

mod ambience;
mod antenna;
mod body;
mod car_state;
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
use rccars_sim::{CarKind, Event, MAX_SEATS, Race, Scenes, Seats, TICK};

use crate::channel::{Channel, ChannelLoader};
use crate::{Bank, Voice};
use ambience::Ambience;
use ground::GroundMap;
use objects::Objects;
use opponent::Opponent;
use player::Player;

// The sounds of the channel `Checkpoint`.
const CHECKPOINT_PASSED: usize = 0;
const NEAR_MISS: usize = 1;
const START_BEEPS: usize = 2;
const RETURNED: usize = 3;
const WRONG_WAY: usize = 4;

/// All that is heard of one race. It only listens, and draws on a random generator of its own.
#[derive(Clone, Debug)]
pub struct RaceSound {
    seats: Seats,
    ground: Arc<GroundMap>,
    sources: Sources,
    /// The sources as they were loaded, to which a restart returns.
    silent_sources: Arc<Sources>,
    /// The race's tick count when it was last heard.
    ticks: u32,
    listeners: Vec<Viewpoint>,
    voices: Vec<Voice>,
}

impl RaceSound {
    /// The scene that holds most of the channels.
    pub const SCENE: &str = "RCCars.sb";

    /// Loads every sound that `race` can make to its [local](Seats::local) seats. Whatever is
    /// missing or damaged is a warning, and silent.
    pub fn load(bank: &Bank, race: &Race, warnings: &mut Warnings) -> Self {
        let scenes = warnings.or_warn(
            race.assets().read_scenes(bank.install()),
            "its sounds are left out",
        );
        Self::load_with(
            bank,
            &scenes.unwrap_or_default(),
            race,
            &Seats::local(race),
            warnings,
        )
    }

    /// Like [`load`](Self::load), from the `scenes` that the race was loaded from and for any `seats`.
    /// The cars of other players sound as opponents do.
    pub fn load_with(
        bank: &Bank,
        scenes: &Scenes,
        race: &Race,
        seats: &Seats,
        warnings: &mut Warnings,
    ) -> Self {
        let scene = &scenes.track;
        let loader = &mut ChannelLoader::open(Self::SCENE, bank, warnings);
        // Any car with a camera may gain or lose a seat later, so it is loaded both as a player and
        // as an opponent. Those cars come first in the race.
        let players = race
            .cars()
            .iter()
            .take_while(|car| car.has_camera())
            .count();
        let is_lone_seat = |car: &usize| players == 1 && seats.contains(car);
        let rivals = (0..race.cars().len())
            .filter(|car| race.cars()[*car].kind() != CarKind::Ghost && !is_lone_seat(car));
        let mut sources = Sources {
            players: (0..players)
                .map(|car| Player::load(loader, race, &scenes.cars, car))
                .collect(),
            opponents: rivals.map(|car| Opponent::load(loader, car)).collect(),
            objects: Objects::load(loader, race.world()),
            ambience: Ambience::load(loader, scene, race.assets()),
            signals: loader.channel_of("Checkpoint", WRONG_WAY + 1),
            prestart: loader.channel_of("Prestart", 1),
        };
        sources.scale_players(seat_gain(seats));
        Self {
            seats: seats.clone(),
            ground: Arc::new(GroundMap::new(scene, race.assets().track())),
            silent_sources: Arc::new(sources.clone()),
            sources,
            ticks: race.ticks(),
            listeners: Vec::with_capacity(MAX_SEATS),
            voices: Vec::with_capacity(crate::MAX_VOICES),
        }
    }

    /// Hears the race from other `seats` from now on, as when a spectator picks another car. The
    /// cars' sounds start afresh, and all others go on.
    pub fn set_seats(&mut self, seats: &Seats) {
        let silent = Arc::make_mut(&mut self.silent_sources);
        silent.scale_players(seat_gain(seats) / seat_gain(&self.seats));
        self.sources.players.clone_from(&silent.players);
        self.sources.opponents.clone_from(&silent.opponents);
        self.seats = seats.clone();
    }

    /// Hears the race's latest tick: call it after each step. A restart, or a jump in the race's
    /// time, cuts all sounds.
    ///
    /// Each source is heard from the nearest seat's camera, or from `camera` if there is one. In a
    /// mirrored race left and right are swapped.
    pub fn tick(&mut self, race: &Race, camera: Option<Viewpoint>) {
        let has_jumped = race.has_jumped_since(self.ticks);
        self.ticks = race.ticks();
        if has_jumped || race.events().contains(&Event::Restarted) {
            self.sources = Sources::clone(&self.silent_sources);
        }
        self.listeners.clear();
        match camera {
            Some(camera) => self.listeners.push(camera),
            None => self
                .listeners
                .extend((0..self.seats.views()).map(|view| self.seats.camera(race, view, 1.0))),
        }

        for channel in self.sources.channels() {
            channel.advance(TICK.into());
        }
        self.sources
            .update(race, &self.seats, &self.ground, &self.listeners);
        self.voices.clear();
        for channel in self.sources.channels() {
            channel.add_voices(&self.listeners, &mut self.voices);
        }
        if race.setup().is_mirrored {
            for voice in &mut self.voices {
                voice.gains.reverse();
            }
        }
    }

    /// What should be sounding. Leave it out while the race is paused.
    pub fn voices(&self) -> &[Voice] {
        &self.voices
    }
}

/// The gain of each seat's car. On a split screen they are together as loud as one.
fn seat_gain(seats: &Seats) -> f32 {
    (seats.views() as f32).sqrt().recip()
}

/// Every channel of a race.
#[derive(Clone, Debug)]
struct Sources {
    /// The players' cars, by index. Only those with a seat are heard.
    players: Vec<Player>,
    /// Every car as an opponent. Only those without a seat are heard.
    opponents: Vec<Opponent>,
    objects: Objects,
    ambience: Ambience,
    /// The countdown and the signals about checkpoints, for all seats.
    signals: Channel,
    prestart: Channel,
}

impl Sources {
    fn scale_players(&mut self, gain: f32) {
        for channel in self.players.iter_mut().flat_map(Player::channels) {
            channel.scale(gain);
        }
    }

    fn channels(&mut self) -> impl Iterator<Item = &mut Channel> {
        let players = self.players.iter_mut().flat_map(Player::channels);
        let opponents = self.opponents.iter_mut().flat_map(Opponent::channels);
        players
            .chain([&mut self.signals, &mut self.prestart])
            .chain(opponents)
            .chain(self.ambience.channels())
            .chain(self.objects.channels())
    }

    fn update(&mut self, race: &Race, seats: &Seats, ground: &GroundMap, listeners: &[Viewpoint]) {
        for &car in seats.iter() {
            if let Some(player) = self.players.get_mut(car) {
                player.update(race, ground);
            }
        }
        for opponent in &mut self.opponents {
            if !seats.contains(&opponent.car) {
                opponent.update(race);
            }
        }
        self.objects.update(race.world(), listeners);
        self.ambience.update(race.assets().track(), listeners);
        for signal in race
            .events()
            .iter()
            .filter_map(|event| signal(event, seats))
        {
            self.signals.request(signal);
            if signal == START_BEEPS {
                self.prestart.request(0);
            }
        }
    }
}

/// The sound of the channel `Checkpoint` that goes with an event.
fn signal(event: &Event, seats: &[usize]) -> Option<usize> {
    match *event {
        Event::CheckpointPassed { car, .. } if seats.contains(&car) => Some(CHECKPOINT_PASSED),
        Event::NearMiss { car, .. } if seats.contains(&car) => Some(NEAR_MISS),
        Event::Countdown(3) => Some(START_BEEPS),
        Event::Returned { car, .. } if seats.contains(&car) => Some(RETURNED),
        Event::WrongWay { car, .. } if seats.contains(&car) => Some(WRONG_WAY),
        _ => None,
    }
}
