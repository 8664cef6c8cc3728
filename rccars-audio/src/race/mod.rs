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
use rccars_sim::{CarKind, Event, MAX_SEATS, Race, Scenes, Seats, TICK};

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
    seats: Seats,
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
        let rack = &mut Rack::open(Self::SCENE, bank, warnings);
        // Any car with a camera may get or lose a seat later, so it is loaded in both ways. Those come first.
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
                .map(|car| Player::load(rack, race, &scenes.cars, car))
                .collect(),
            opponents: rivals.map(|car| Opponent::load(rack, car)).collect(),
            objects: Objects::load(rack, race.world()),
            ambience: Ambience::load(rack, scene, race.assets()),
            marshal: rack.channel_of("Checkpoint", 5),
            prestart: rack.channel_of("Prestart", 1),
        };
        sources.scale_players(share_of(seats));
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
        silent.scale_players(share_of(seats) / share_of(&self.seats));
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

        self.sources
            .channels()
            .for_each(|channel| channel.advance(TICK.into()));
        self.sources
            .follow(race, &self.seats, &self.ground, &self.listeners);
        self.voices.clear();
        self.sources
            .channels()
            .for_each(|channel| channel.add_voices(&self.listeners, &mut self.voices));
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
fn share_of(seats: &Seats) -> f32 {
    (seats.views() as f32).sqrt().recip()
}

#[derive(Clone, Debug)]
struct Sources {
    /// By car. Only those with a seat sound.
    players: Vec<Player>,
    /// Only those without a seat sound.
    opponents: Vec<Opponent>,
    objects: Objects,
    ambience: Ambience,
    /// The countdown and the signals about checkpoints, for all seats.
    marshal: Channel,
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
            .chain([&mut self.marshal, &mut self.prestart])
            .chain(opponents)
            .chain(self.ambience.channels())
            .chain(self.objects.channels())
    }

    fn follow(&mut self, race: &Race, seats: &Seats, ground: &GroundMap, listeners: &[Viewpoint]) {
        for &car in seats.iter() {
            if let Some(player) = self.players.get_mut(car) {
                player.follow(race, ground);
            }
        }
        for opponent in &mut self.opponents {
            if !seats.contains(&opponent.car) {
                opponent.follow(race);
            }
        }
        self.objects.follow(race.world(), listeners);
        self.ambience.follow(race.assets().track(), listeners);
        for signal in race
            .events()
            .iter()
            .filter_map(|event| signal(event, seats))
        {
            self.marshal.request(signal);
            if signal == START_BEEPS {
                self.prestart.request(0);
            }
        }
    }
}

/// The sound of the channel `Checkpoint` that goes with an event.
fn signal(event: &Event, seats: &[usize]) -> Option<usize> {
    match *event {
        Event::CheckpointPassed { car, .. } if seats.contains(&car) => Some(0),
        Event::NearMiss { car, .. } if seats.contains(&car) => Some(1),
        Event::Countdown(3) => Some(START_BEEPS),
        Event::Returned { car, .. } if seats.contains(&car) => Some(3),
        Event::WrongWay { car, .. } if seats.contains(&car) => Some(4),
        _ => None,
    }
}
