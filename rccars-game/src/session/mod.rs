//! A race on the screen: the simulation, its clock, and what shows it.

mod developer;
mod loading;
mod shortcuts;

use std::path::Path;
use std::time::Duration;

use rccars_audio::{RaceSound, Voice};
use rccars_fx::Presenter;
use rccars_fx::cockpit::Cockpit;
use rccars_fx::draw::Frame;
use rccars_sim::career::{Finish, Prize};
use rccars_sim::replay::{Playback, Recorder};
use rccars_sim::{Command, Event, FixedStep, InputLatch, Race, RaceTime};

pub(crate) use loading::{Loaded, Loading, Plan};
pub(crate) use shortcuts::Shortcut;

use self::developer::Developer;
use crate::input::{Bindings, Control, Held, Scheme, button_label};
use crate::notices::Notices;
use crate::state::State;
use crate::store::replays::{self, Earlier};
use crate::store::{GhostStore, Options, Saver};

/// Collisions shake a gamepad from the first of these speeds, and fully from the second, in m/s.
const JOLT_SPEEDS: [f32; 2] = [1.0, 7.0];

enum Source {
    Live {
        race: Box<Race>,
        recorder: Box<Recorder>,
    },
    Replay(Box<Playback>),
}

impl Source {
    fn race(&self) -> &Race {
        match self {
            Self::Live { race, .. } => race,
            Self::Replay(playback) => playback.race(),
        }
    }
}

pub(crate) struct Session {
    source: Source,
    presenter: Presenter,
    pub(crate) cockpit: Cockpit,
    sound: Option<RaceSound>,
    clock: FixedStep,
    latch: InputLatch,
    developer: Developer,
    ghosts: Option<GhostStore>,
    /// Whether a replay that ends past the finish line has been saved.
    has_saved_finish: bool,
    /// What a championship race has paid, to be shown on leaving it.
    pub(crate) prize: Option<(Finish, Prize)>,
    /// By the player's key, as opposed to a menu being open.
    pub(crate) is_paused: bool,
}

impl Session {
    pub(crate) fn race(&self) -> &Race {
        self.source.race()
    }

    /// What the last tick sounded like.
    pub(crate) fn voices(&self) -> &[Voice] {
        self.sound.as_ref().map_or(&[], RaceSound::voices)
    }

    pub(crate) fn is_replay(&self) -> bool {
        matches!(self.source, Source::Replay(_))
    }

    pub(crate) fn is_over(&self) -> bool {
        matches!(&self.source, Source::Replay(playback) if playback.is_over())
    }

    /// Whether a player crossed the finish line in the last tick.
    pub(crate) fn has_just_finished(&self) -> bool {
        let players = self.race().players().len();
        let mut events = self.race().events().iter();
        events.any(|event| matches!(*event, Event::Finished { car, .. } if car < players))
    }

    /// Saves the race so far as the last one, and in the file that `--record` names.
    pub(crate) fn save_replay(&mut self, record: Option<&Path>, state: &State) {
        let Source::Live { race, recorder } = &self.source else {
            return;
        };
        let replay = recorder.replay(race);
        // After "Race again", the replay is better off ending at the finish that it has.
        if race.ticks() == 0 || (self.has_saved_finish && !replay.is_finished()) {
            return;
        }
        // Each save of a race holds all that the one before it did.
        let earlier = if self.has_saved_finish {
            Earlier::Replace
        } else {
            Earlier::Keep
        };
        self.has_saved_finish = replay.is_finished();
        if let Some(path) = record {
            replays::save(replay.clone(), path.to_owned(), earlier, &state.saver);
        }
        replays::save(
            replay,
            state.saves.last_replay(),
            Earlier::Replace,
            &state.saver,
        );
    }

    /// Gives the cockpit the words for each player who is stuck.
    pub(crate) fn set_reset_hints(&mut self, held: &Held, state: &State) {
        let players = self.race().players().len();
        let controls = &state.options.controls;
        for player in 0..players {
            if self.is_replay() || !self.cockpit.is_stuck(player) {
                continue;
            }
            let key = controls
                .keys(Scheme::of_player(player, players), Control::Reset)
                .first();
            let has_pad = held.pads_of(player, players).next().is_some();
            let button = controls.buttons(Control::Reset).first().filter(|_| has_pad);
            let key = key.map(|&key| state.key_labels.label(key));
            let button = button.map(|&button| format!("{} on the gamepad", button_label(button)));
            let inputs: Vec<_> = key.into_iter().chain(button).collect();
            let hint = if inputs.is_empty() {
                "Stuck? The pause menu takes you back to the track".to_owned()
            } else {
                format!("Stuck? Press {}", inputs.join(", or "))
            };
            self.cockpit.set_stuck_hint(player, hint);
        }
    }

    /// Notes what each player holds. Call it after every input, so that no tap is lost.
    pub(crate) fn read_controls(&mut self, held: &Held, bindings: &Bindings) {
        let race = self.source.race();
        for player in 0..race.players().len() {
            let pedals = held.pedals(bindings, player, race.players().len());
            self.latch
                .set_pedals(player, self.developer.filter(race, player, pedals));
        }
    }

    /// Starts a live race again. A replay has to be loaded anew, by the plan returned.
    pub(crate) fn restart(&mut self) -> Option<Plan> {
        self.is_paused = false;
        if let Source::Replay(playback) = &self.source {
            return Some(Plan::Replay(Box::new(playback.replay().clone())));
        }
        self.latch.push(Command::Restart);
        None
    }

    /// Taps a player's reset key.
    pub(crate) fn return_to_track(&mut self, player: usize) {
        let mut tap = rccars_sim::Pedals::NONE;
        tap.reset = true;
        self.latch.set_pedals(player, tap);
        self.latch.set_pedals(player, rccars_sim::Pedals::NONE);
    }

    /// The number of ticks that `elapsed` makes due.
    pub(crate) fn ticks_due(&mut self, elapsed: Duration, held: &Held) -> u32 {
        self.developer.move_camera(held, elapsed.as_secs_f32());
        if self.is_paused {
            0
        } else {
            self.clock.advance(elapsed)
        }
    }

    /// Makes one tick, unless a replay is over, and tells whether it did.
    pub(crate) fn tick(&mut self, held: &Held, saver: &Saver, notices: &mut Notices) -> bool {
        match &mut self.source {
            Source::Live { race, recorder } => {
                let mut input = self.latch.take();
                if let Some(flight) = developer::flight(race, held) {
                    input.push(flight);
                }
                recorder.step(race, &input);
            }
            Source::Replay(playback) => {
                let before = playback.fidelity();
                if !playback.step() {
                    return false;
                }
                if let Some(notice) = playback
                    .fidelity()
                    .notice()
                    .filter(|_| playback.fidelity() != before)
                {
                    notices.warn(notice);
                }
            }
        }
        let race = self.source.race();
        self.presenter.tick(race);
        self.cockpit.tick(race);
        if let Some(sound) = &mut self.sound {
            sound.tick(
                race,
                self.developer.camera.as_ref().map(|camera| camera.view()),
            );
        }
        race.events()
            .iter()
            .for_each(|event| log_event(race, event));
        if let Some(store) = &mut self.ghosts {
            for ghost in race.ghosts() {
                store.keep(ghost, saver);
            }
        }
        true
    }

    /// How hard the last tick shook a player's car, from 0 to 1.
    pub(crate) fn jolt(&self, player: usize) -> f32 {
        let ([least, most], race) = (JOLT_SPEEDS, self.race());
        let impact = race.cars()[player]
            .step_events()
            .impact
            .map_or(0.0, |impact| (impact.speed - least) / (most - least));
        let of_event = |event: &Event| match *event {
            Event::CarsTouched { cars, .. } if cars.contains(&player) => 0.5,
            Event::Hit { car, great, .. } if car == player => {
                if great {
                    0.8
                } else {
                    0.4
                }
            }
            _ => 0.0,
        };
        race.events()
            .iter()
            .map(of_event)
            .fold(impact, f32::max)
            .clamp(0.0, 1.0)
    }

    /// `has_cockpit` is false under a menu that covers the race.
    pub(crate) fn draw(&mut self, frame: &mut Frame, options: &Options, has_cockpit: bool) {
        let race = self.source.race();
        // A replay that has ended makes no next tick to blend towards.
        let blend = if self.is_over() {
            1.0
        } else {
            self.clock.blend()
        };
        self.presenter.options.quality = options.quality();
        self.presenter.options.collision_overlay = self.developer.shows_collision;
        self.presenter.options.camera = self.developer.camera.as_ref().map(|camera| camera.view());
        self.presenter.draw(race, blend, frame);
        crate::content::log_all(&self.presenter.take_warnings());

        let switches = &mut self.cockpit.switches;
        (switches.arrow, switches.map, switches.news) = (
            options.cockpit.arrow,
            options.cockpit.map,
            options.cockpit.news,
        );
        (switches.spheres, switches.paused) = (self.developer.shows_spheres, self.is_paused);
        match has_cockpit {
            true => self.cockpit.draw(race, blend, frame),
            false => self.cockpit.draw_in_world(race, frame),
        }
    }
}

fn log_event(race: &Race, event: &Event) {
    let clock = RaceTime(race.clock());
    match (*event, race.route()) {
        (Event::Go, _) => log::info!("go"),
        (
            Event::CheckpointPassed {
                car, checkpoint, ..
            },
            Some(route),
        ) => {
            let at = race.cars()[car].car().origin();
            log::info!(
                "{clock} {} passed at {:.1} {:.1} {:.1}",
                route.checkpoint(checkpoint).name,
                at.x,
                at.y,
                at.z
            );
        }
        (Event::Returned { car, cause, .. }, _) if car < race.players().len() => {
            log::info!("{clock} back on the track: {cause:?}")
        }
        (Event::Finished { car, place, .. }, _) if car < race.players().len() => {
            log::info!("{clock} finished in place {place}")
        }
        _ => {}
    }
}
