//! A race on the screen: the simulation, its clock, and what shows it.

mod developer;
mod hints;
mod job;
mod legend;
mod loading;
mod online;
mod photo;
mod picture;
mod rebuild;
mod shortcuts;
mod viewer;

use std::time::Duration;

use rccars_audio::{RaceSound, Voice};
use rccars_fx::Presenter;
use rccars_fx::cockpit::Cockpit;
use rccars_fx::draw::Uploads;
use rccars_sim::replay::{Playback, RaceSource, Replay};
use rccars_sim::{Command, Event, FixedStep, InputLatch, MAX_SEATS, Pedals, Race, RaceTime, Seats};

pub(crate) use job::why_no_opponents;
pub(crate) use loading::{LoadOptions, LoadPlan, Loaded, Loading};
pub(crate) use photo::PhotoRequest;
pub(crate) use rebuild::{Freshness, Rebuilt};
pub(crate) use shortcuts::Shortcut;

use self::developer::Developer;
use self::hints::SeatHints;
use self::online::OnlineRace;
use self::photo::Photo;
use self::viewer::Viewer;
use crate::content::Content;
use crate::input::{Bindings, Control, Held};
use crate::medals::{MedalCache, MedalKey};
use crate::menu::{Menu, Screen};
use crate::notices::Notices;
use crate::state::State;

/// The impact speeds at which a gamepad begins to rumble and rumbles fully, in m/s.
const JOLT_SPEEDS: [f32; 2] = [1.0, 7.0];

pub(crate) struct Session {
    pub(crate) source: RaceSource,
    pub(crate) seats: Seats,
    presenter: Presenter,
    /// The track's vertices and texels, until the renderer has its copies.
    uploads: Option<Uploads>,
    pub(crate) cockpit: Cockpit,
    sound: Option<RaceSound>,
    clock: FixedStep,
    latch: InputLatch,
    developer: Developer,
    /// The state of each seat's hints.
    seat_hints: [SeatHints; MAX_SEATS],
    online: Option<OnlineRace>,
    /// The viewer's state, if this is a replay.
    viewer: Option<Viewer>,
    photo: Option<Photo>,
    /// For each seat, whether its camera key was down when the controls were last read.
    is_view_key_down: [bool; MAX_SEATS],
    /// The line-up, pause or results menu that lies over the race.
    pub(crate) menu: Option<Menu>,
    /// Whether the pause key has stopped the race, as opposed to a menu.
    pub(crate) is_paused: bool,
    /// The content that the race was loaded from.
    content: Content,
    /// The compiler's warnings about the track.
    notes: Vec<String>,
    pub(crate) freshness: Freshness,
    /// Whether the race was moved to an edited course or car while it ran. From then on it sets no
    /// record and has no ghost or replay.
    pub(crate) is_spliced: bool,
}

impl Session {
    pub(crate) fn race(&self) -> &Race {
        self.source.race()
    }

    /// What the last tick sounded like.
    pub(crate) fn voices(&self) -> &[Voice] {
        // Sound cannot follow a replay at another speed.
        let is_real_time = self
            .viewer
            .as_ref()
            .is_none_or(|viewer| viewer.speed() == 1.0);
        match &self.sound {
            Some(sound) if is_real_time => sound.voices(),
            Some(_) | None => &[],
        }
    }

    /// The replay that is playing, or that of the race so far. A [spliced](Self::is_spliced) race has none.
    pub(crate) fn replay(&self) -> Option<Replay> {
        if self.is_spliced {
            return None;
        }
        match self.source.playback() {
            Some(playback) => Some(playback.replay().clone()),
            None => self.source.recording(),
        }
    }

    /// Whether it is a replay that has ended.
    pub(crate) fn is_over(&self) -> bool {
        self.source.playback().is_some_and(Playback::is_over)
    }

    /// Whether it is the attract demo.
    pub(crate) fn is_demo(&self) -> bool {
        self.race().attract().is_some()
    }

    /// Requests from `cache` the medals of a local single-player race, and returns their key. Other
    /// races have none.
    pub(crate) fn request_medals(&self, cache: &mut MedalCache) -> Option<MedalKey> {
        let race = self.race();
        let [player] = &race.setup().players[..] else {
            return None;
        };
        if self.is_online() || self.is_spliced || self.content.is_draft {
            return None;
        }
        let key = MedalKey::new(&self.content, race.assets().id(), player);
        cache.request(&key, &self.content.install, Some(race.assets()));
        Some(key)
    }

    /// Whether a menu or photo mode holds the race still. Nothing holds an online race.
    pub(crate) fn is_held(&self) -> bool {
        (self.is_covered() || self.is_in_photo_mode()) && !self.is_online()
    }

    /// Whether a menu covers the race. The results do not, because the race goes on behind them
    /// until the later cars finish.
    fn is_covered(&self) -> bool {
        self.menu
            .as_ref()
            .is_some_and(|menu| !matches!(menu.screen(), Screen::Results { .. }))
    }

    /// Shows the current player's face in the results.
    pub(crate) fn show_face(&mut self, state: &State) {
        let face = state
            .content
            .kit
            .portrait(&state.players.current().portrait);
        self.cockpit.set_face(0, face);
    }

    /// Reads each seat's pedals. Call it after every input, so that no short tap is lost.
    pub(crate) fn read_controls(&mut self, held: &Held, bindings: &Bindings) {
        if let Some(online) = &mut self.online {
            return online.set_pedals(held.pedals(bindings, 0, 1));
        }
        let race = self.source.race();
        for (seat, &car) in self.seats.iter().enumerate() {
            let mut pedals = held.pedals(bindings, seat, self.seats.len());
            if race.setup().is_mirrored {
                pedals.steer = -pedals.steer;
            }
            self.latch
                .set_pedals(car, self.developer.filter(&race.cars()[car], pedals));
        }
    }

    /// Reads which seats look back, and returns for each whether its camera key has just been
    /// pressed.
    pub(crate) fn read_camera_controls(
        &mut self,
        held: &Held,
        bindings: &Bindings,
    ) -> [bool; MAX_SEATS] {
        let seats = self.seats.len();
        std::array::from_fn(|seat| {
            let holds = |control| seat < seats && held.holds(bindings, seat, seats, control);
            self.presenter.options.cameras.seats[seat].looks_back = holds(Control::LookBack);
            let held_before = self.is_view_key_down[seat];
            self.is_view_key_down[seat] = holds(Control::View);
            self.is_view_key_down[seat] && !held_before
        })
    }

    /// Restarts a race or a replay. If the race's mods have changed, it returns the plan by which
    /// the caller must load it again.
    pub(crate) fn restart(&mut self) -> Option<LoadPlan> {
        self.is_paused = false;
        if self.viewer.is_some() {
            self.seek(0);
            return None;
        }
        if self.is_spliced || self.freshness == Freshness::Stale {
            return Some(LoadPlan::Race(self.race().setup().clone()));
        }
        self.latch.push(Command::Restart);
        None
    }

    /// Taps the reset key of a seat.
    pub(crate) fn return_to_track(&mut self, seat: usize) {
        let mut tap = Pedals::NONE;
        tap.reset = true;
        if let Some(online) = &mut self.online {
            online.set_pedals(tap);
            return online.set_pedals(Pedals::NONE);
        }
        self.latch.set_pedals(self.seats[seat], tap);
        self.latch.set_pedals(self.seats[seat], Pedals::NONE);
    }

    /// The number of ticks that `elapsed` makes due.
    pub(crate) fn ticks_due(&mut self, elapsed: Duration, held: &Held) -> u32 {
        self.developer.move_camera(held, elapsed.as_secs_f32());
        if self.is_paused {
            return 0;
        }
        // The clock treats a long step as a stall, so fast motion is made of several short steps.
        let speed = self.viewer.as_ref().map_or(1.0, Viewer::speed);
        let step = if speed < 1.0 {
            elapsed.mul_f32(speed)
        } else {
            elapsed
        };
        (0..speed.ceil() as u32)
            .map(|_| self.clock.advance(step))
            .sum()
    }

    /// Makes one tick, unless a replay is over, and returns whether it did.
    pub(crate) fn tick(&mut self, held: &Held, notices: &mut Notices) -> bool {
        let mut input = self.latch.take();
        if let Some(flight) = self.flight_command(held) {
            input.push(flight);
        }
        let notice = |source: &RaceSource| crate::words::of_fidelity(source.playback()?.fidelity());
        let earlier_notice = notice(&self.source);
        if !self.source.step(&input) {
            return false;
        }
        if let Some(notice) =
            notice(&self.source).filter(|notice| Some(notice) != earlier_notice.as_ref())
        {
            notices.warn(notice);
        }

        self.update_presentation();
        true
    }

    /// Updates the picture, the cockpit, the sound and the log after a tick.
    fn update_presentation(&mut self) {
        let race = self.source.race();
        self.presenter.tick(race);
        self.cockpit.tick(race);
        if let Some(sound) = &mut self.sound {
            let free = self.developer.camera.as_ref().map(|camera| camera.view());
            let filmed = (self.viewer.is_some() && self.seats.len() == 1)
                .then(|| self.presenter.shot(race, 0, 1.0).viewpoint);
            sound.tick(race, free.or(filmed));
        }
        if !self.is_demo() {
            for event in race.events() {
                log_event(race, &self.seats, event);
            }
        }
    }

    /// How hard the last tick shook a car, from 0 to 1.
    pub(crate) fn jolt(&self, car: usize) -> f32 {
        let [least, most] = JOLT_SPEEDS;
        let race = self.race();
        let impact = race.cars()[car]
            .step_events()
            .impact
            .map_or(0.0, |impact| (impact.speed - least) / (most - least));
        let of_event = |event: &Event| match *event {
            Event::CarsTouched { cars, .. } if cars.contains(&car) => 0.5,
            Event::Hit {
                car: hitter, great, ..
            } if hitter == car => {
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
}

fn log_event(race: &Race, seats: &Seats, event: &Event) {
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
        (Event::Returned { car, cause, .. }, _) if seats.contains(&car) => {
            log::info!("{clock} back on the track: {cause:?}")
        }
        (Event::Finished { car, place, .. }, _) if seats.contains(&car) => {
            log::info!("{clock} finished in place {place}")
        }
        _ => {}
    }
}
