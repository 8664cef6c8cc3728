//! Bronze, silver and gold: lap times for any track and car, from the laps of the model driver.

use std::sync::Arc;

use rccars_formats::{Error, Install, Warnings};

use crate::clock::{TICKS_PER_SECOND, seconds_in, ticks_in};
use crate::driver::{Lane, RacingDriver, RacingLine, Skill};
use crate::opponent::LineUp;
use crate::route::Route;
use crate::{
    Assets, Difficulty, Event, Ghost, GhostKind, Mode, PlayerSetup, Race, RaceSetup, Scenes,
    TickInput,
};

/// Each medal's time as a multiple of the model driver's best lap, from bronze up.
const ALLOWANCES: [f32; 3] = [1.5, 1.17, 1.04];
/// Medal times are rounded up to a tenth of a second.
const ROUNDING_TICKS: u32 = TICKS_PER_SECOND / 10;
/// The driver also tries the lines of this many opponents, because a route may have too few points
/// to show the road.
const BORROWED_LINES: usize = 3;
/// The first lap has a full tank and the second a flying start, and the quicker one counts.
const LAPS: u32 = 2;
/// If the driver cannot complete a lap with one of these, it tries the next, more careful one.
const SKILLS: [Skill; 5] = [
    Skill::EXPERT,
    Skill::new(0.75, false),
    Skill::new(0.6, false).no_faster_than(6.0),
    Skill::new(0.45, false).no_faster_than(4.5),
    Skill::new(0.3, false).no_faster_than(3.0),
];
/// An attempt ends if the car reaches no checkpoint in this many seconds plus the time of a whole
/// lap at [`SLOWEST_SPEED`] m/s.
const GRACE: f32 = 30.0;
const SLOWEST_SPEED: f32 = 2.0;
/// The longest lap that can earn a medal, s. Its ghost must fit in a file.
const LONGEST_LAP: f32 = 1800.0;

/// A reward for a lap time. A better one is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Medal {
    /// For getting round without boost and with a few mistakes.
    Bronze,
    /// For a clean lap.
    Silver,
    /// For a clean lap on the best line, with boost.
    Gold,
}

impl Medal {
    /// Every medal, easiest first.
    pub const ALL: [Self; 3] = [Self::Bronze, Self::Silver, Self::Gold];

    /// `bronze`, `silver` or `gold`. It never changes, so it can be stored.
    pub const fn name(self) -> &'static str {
        ["bronze", "silver", "gold"][self as usize]
    }

    /// The medal with this [`name`](Self::name), in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|medal| medal.name().eq_ignore_ascii_case(name))
    }
}

/// Why a track has no medals for a car.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum MedalError {
    /// The track has no checkpoints.
    #[error("the track has no checkpoints, so it has no laps to time")]
    NoRoute,
    /// The model driver gets round in no way that it knows.
    #[error(
        "the model driver cannot lap the track in this car: it never reaches {checkpoint}. More route points along the road before that may show it the way"
    )]
    #[non_exhaustive]
    Unlappable {
        /// The name of the furthest checkpoint that it was heading for.
        checkpoint: String,
    },
    /// The car cannot be loaded.
    #[error(transparent)]
    Load(#[from] Error),
}

crate::error::debug_as_display!(MedalError);

/// The medals of one car with its parts on one track. Clones share the ghosts' frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Medals {
    ghosts: [Ghost; 3],
    model_lap: f32,
}

impl Medals {
    /// Finds the medals by having the model driver lap the track in `player`'s car, without
    /// objects. The same data gives the same medals on any machine. It simulates a dozen laps, so
    /// do not call it from the frame loop.
    ///
    /// # Errors
    /// If the track has no route, the car cannot be loaded, or the driver does not get round.
    pub fn drive(
        install: &Install,
        assets: &Arc<Assets>,
        player: &PlayerSetup,
    ) -> Result<Self, MedalError> {
        let route = assets.route().ok_or(MedalError::NoRoute)?;
        let setup = RaceSetup {
            mode: Mode::Ghost(GhostKind::Single),
            objects: false,
            ..RaceSetup::solo(assets.id(), player.clone())
        };
        // The warnings are dropped, because loading a race on the track gives them again.
        let warnings = &mut Warnings::new();
        let start = Race::on_track(
            install,
            &Scenes::default(),
            assets.clone(),
            &setup,
            warnings,
        )?;
        let lines = candidate_lines(install, assets, route);
        let mut trial = Trial {
            start,
            route,
            furthest: 0,
        };
        let quickest = SKILLS.into_iter().find_map(|skill| {
            let laps = lines
                .iter()
                .filter_map(|line| Some((trial.lap(line, skill)?, line, skill)));
            laps.min_by(|a, b| a.0.lap_time().total_cmp(&b.0.lap_time()))
        });
        let Some((best, line, skill)) = quickest else {
            return Err(MedalError::Unlappable {
                checkpoint: route.checkpoint(trial.furthest).name.clone(),
            });
        };

        let model_lap = best.lap_time();
        let times = medal_times(model_lap);
        let ghosts = Medal::ALL.map(|medal| {
            let time = times[medal as usize];
            // A slower lap is driven afresh if it can be, because a slowed recording would float over its jumps.
            let easy = Skill::new(skill.cornering, false).no_faster_than(route.length() / time);
            let driven = if medal == Medal::Gold {
                None
            } else {
                trial.lap(line, easy)
            };
            let error = |lap: &Ghost| (lap.lap_time() - time).abs();
            let lap = driven.filter(|lap| error(lap) < error(&best));
            lap.unwrap_or_else(|| best.clone())
                .stretched_to(time)
                .named(medal.name())
        });
        Ok(Self { ghosts, model_lap })
    }

    /// The longest lap that earns a medal, s. A better medal's is always shorter.
    pub fn time(&self, medal: Medal) -> f32 {
        self.ghost(medal).lap_time()
    }

    /// A lap of exactly that time, to race as a [challenger](RaceSetup::challengers).
    pub fn ghost(&self, medal: Medal) -> &Ghost {
        &self.ghosts[medal as usize]
    }

    /// The best medal that a lap of this many `seconds` earns.
    pub fn earned(&self, seconds: f32) -> Option<Medal> {
        Medal::ALL
            .into_iter()
            .rfind(|&medal| seconds <= self.time(medal))
    }

    /// The model driver's own best lap, s.
    pub fn model_lap(&self) -> f32 {
        self.model_lap
    }
}

/// The lines of the first few opponents, and one that is planned from the route.
fn candidate_lines(install: &Install, assets: &Assets, route: &Route) -> Vec<RacingLine> {
    let finish_line = route.point(0).position;
    let line_up = LineUp::load(
        install,
        assets.info(),
        finish_line,
        Difficulty::Hard,
        Mode::Training,
        &mut Warnings::new(),
    );
    let mut lines = Vec::new();
    for entrant in line_up.entrants.iter().take(BORROWED_LINES) {
        lines.push(RacingLine::near_recording(
            assets.track(),
            route,
            &entrant.variants()[0],
        ));
    }
    lines.push(RacingLine::plan(assets.track(), route, Lane::FREE));
    lines
}

/// Each medal's time from bronze up, s. The times differ even on a very short lap.
fn medal_times(model_lap: f32) -> [f32; 3] {
    let mut times = [0.0; 3];
    let mut least = 0;
    for (time, allowance) in times.iter_mut().zip(ALLOWANCES).rev() {
        let ticks = ticks_in(model_lap * allowance)
            .next_multiple_of(ROUNDING_TICKS)
            .max(least);
        least = ticks + ROUNDING_TICKS;
        *time = seconds_in(ticks);
    }
    times
}

/// The model driver's attempts at one track.
struct Trial<'a> {
    start: Race,
    route: &'a Route,
    /// The most checkpoints that an attempt has passed, from the line on.
    furthest: usize,
}

impl Trial<'_> {
    /// The quickest lap before the car is put back on the track, if it completes any.
    fn lap(&mut self, line: &RacingLine, skill: Skill) -> Option<Ghost> {
        let mut race = self.start.clone();
        let mut driver = RacingDriver::new(line.clone(), skill);
        let patience = ticks_in(GRACE + self.route.length() / SLOWEST_SPEED);
        let mut last_pass = 0;
        let mut passes = 0;
        while race.cars()[0].course().laps_done() < LAPS
            && race.ticks() - last_pass < patience
            && race.shown_time(0) < LONGEST_LAP
            && race.time() < (LAPS + 1) as f32 * LONGEST_LAP
        {
            race.step(&TickInput::new(driver.drive(&race, 0)));
            let events = race.events();
            if events
                .iter()
                .any(|event| matches!(event, Event::Returned { .. }))
            {
                break;
            }
            if events
                .iter()
                .any(|event| matches!(event, Event::CheckpointPassed { .. }))
            {
                last_pass = race.ticks();
                passes += 1;
            }
        }
        self.furthest = self.furthest.max(passes);
        race.ghosts().next().cloned()
    }
}
