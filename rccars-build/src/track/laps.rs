//! Recording laps: a racing driver in a real car on the finished track.

use std::fmt;
use std::sync::Arc;

use rccars_formats::catalog::CarModel;
use rccars_formats::recording::{Drive, Frame};
use rccars_formats::{Error, Install, Result, Warnings};
use rccars_physics::{Placement, Upgrades, Vec3};
use rccars_sim::driver::{Lane, RacingDriver, RacingLine, Skill};
use rccars_sim::{
    Assets, Command, Event, Pedals, PlayerSetup, Race, RaceSetup, Scenes, TICKS_PER_SECOND,
    TickInput, frame_of, seconds_in, ticks_in,
};

/// The skill of the reference lap, against which the opponents' paces are measured.
pub const REFERENCE_SKILL: Skill = Skill::new(Skill::EXPERT.cornering, false);
/// The part of a recording that repeats starts this many metres past the line, where a car from the
/// grid is up to speed.
const LOOP_START: f32 = 30.0;
/// A lap never ends exactly where it began. The gap is closed over this many frames.
const CLOSING_FRAMES: usize = 60;
/// A lap's top speed over its mean speed, roughly.
const PEAK_OVER_MEAN: f32 = 1.03;
const TICKS_PER_FRAME: usize = 2;
/// A drive is given up after this many seconds, plus the lap's length at [`SLOWEST_SPEED`] m/s.
const GRACE: f32 = 60.0;
const SLOWEST_SPEED: f32 = 2.0;

/// The share of the tyres' grip and the top speed, m/s, of each further attempt at a lap.
const GENTLER: [(f32, f32); 4] = [(0.75, f32::INFINITY), (0.6, 6.0), (0.45, 4.5), (0.3, 3.0)];

/// An opponent's lap to record.
#[derive(Clone, Copy, Debug)]
pub struct LapSpec {
    /// The car.
    pub model: CarModel,
    /// Its parts.
    pub upgrades: Upgrades,
    /// Its place on the grid.
    pub slot: Placement,
    /// Where on the road it drives.
    pub lane: Lane,
    /// The lap's speed as a share of a stock Overkill's under the [`REFERENCE_SKILL`].
    pub pace: f32,
}

/// Why a lap could not be recorded.
pub enum LapError {
    /// The track or the car cannot be loaded.
    Load(Error),
    /// The driver got no further than this place, however gently it drove.
    Stuck(Vec3),
}

impl From<Error> for LapError {
    fn from(error: Error) -> Self {
        Self::Load(error)
    }
}

impl fmt::Display for LapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Load(error) => fmt::Display::fmt(error, f),
            Self::Stuck(place) => write!(
                f,
                "the racing driver got no further than ({:.1}, {:.1}, {:.1})",
                place.x, place.y, place.z
            ),
        }
    }
}

/// The same as `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for LapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for LapError {}

impl From<LapError> for Error {
    fn from(error: LapError) -> Self {
        match error {
            LapError::Load(error) => error,
            LapError::Stuck(_) => Self::invalid(error),
        }
    }
}

/// Records opponents' laps on one track.
pub struct LapRecorder<'a> {
    install: &'a Install,
    assets: Arc<Assets>,
    /// Where a flying lap begins its run-up.
    start: Placement,
    /// The reference lap, in seconds and in metres.
    lap_time: f32,
    lap_length: f32,
}

impl<'a> LapRecorder<'a> {
    /// Loads `track`, named bare (`beach_1`) or by its path, and drives its reference lap from
    /// the place that `start` chooses.
    ///
    /// # Errors
    /// If the track cannot be loaded, has no route, or cannot be driven round.
    pub fn open(
        install: &'a Install,
        track: &str,
        start: &dyn Fn(&Assets) -> Placement,
    ) -> Result<Self, LapError> {
        let assets = Arc::new(Assets::load(install, track, &mut Warnings::new())?);
        let route = assets
            .route()
            .ok_or_else(|| Error::invalid(format_args!("{track} has no route")))?;

        let lap_length = route.length();

        let mut recorder = Self {
            install,
            start: start(&assets),
            assets,
            lap_time: 0.0,
            lap_length,
        };
        recorder.lap_time = recorder.flying_lap(PlayerSetup::default(), REFERENCE_SKILL)?;
        Ok(recorder)
    }

    /// The track.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// The time of a lap on the best line from a rolling start, in seconds.
    ///
    /// # Errors
    /// If the car cannot be loaded, or does not get round.
    pub fn flying_lap(&self, player: PlayerSetup, skill: Skill) -> Result<f32, LapError> {
        let drive = self.drive(&self.on_grid(player, self.start)?, Lane::FREE, skill)?;
        Ok(drive.end_time() - drive.cycle_time())
    }

    /// The recording that marks the player's place on the grid.
    ///
    /// # Errors
    /// If the default car cannot be loaded.
    pub fn grid_slot(&self, slot: Placement) -> Result<Drive> {
        let race = self.on_grid(PlayerSetup::default(), slot)?;
        let frames = [0.0, 0.01].map(|time| frame_of(race.cars()[0].car(), time));
        Ok(Drive::new(CarModel::Overkill, frames.to_vec()))
    }

    /// Records the run-up from the grid and one lap. The driver holds a speed that roughly gives
    /// the pace, and the remaining few percent are made up by stretching the recording's time.
    ///
    /// # Errors
    /// If the car cannot be loaded, or does not get round.
    pub fn record(&self, spec: &LapSpec) -> Result<Drive, LapError> {
        let wanted = self.lap_time / spec.pace;
        let skill = Skill::EXPERT.no_faster_than(PEAK_OVER_MEAN * self.lap_length / wanted);
        let player = PlayerSetup::new(spec.model).with_upgrades(spec.upgrades);
        let mut drive = self.drive(&self.on_grid(player, spec.slot)?, spec.lane, skill)?;
        let stretch = wanted / (drive.end_time() - drive.cycle_time());
        for frame in &mut drive.frames {
            frame.time *= stretch;
            frame.velocity = frame.velocity.map(|part| part / stretch);
        }
        drive.upgrades = [
            spec.upgrades.booster,
            spec.upgrades.resonator,
            spec.upgrades.tyres,
        ];
        Ok(drive)
    }

    /// A race with one car, which has come to rest at `at`.
    fn on_grid(&self, player: PlayerSetup, at: Placement) -> Result<Race> {
        let mut setup = RaceSetup::solo(self.assets.id().name(), player);
        setup.objects = false;
        let mut race = Race::on_track(
            self.install,
            &Scenes::default(),
            self.assets.clone(),
            &setup,
            &mut Warnings::new(),
        )?;
        let parked = TickInput::new(Pedals::PARKED);
        race.step(&parked.clone().with(Command::Place {
            car: 0,
            at,
            speed: 0.0,
        }));
        for _ in 0..2 * TICKS_PER_SECOND {
            race.step(&parked);
        }
        Ok(race)
    }

    /// Drives a lap. If the driver does not get round, it tries again on the best line, more gently
    /// each time.
    fn drive(&self, race: &Race, lane: Lane, skill: Skill) -> Result<Drive, LapError> {
        let mut outcome = self.attempt(race.clone(), lane, skill);
        for (cornering, top_speed) in GENTLER {
            let skill = Skill::new(cornering, false).no_faster_than(skill.top_speed.min(top_speed));
            outcome = outcome.or_else(|_| self.attempt(race.clone(), Lane::FREE, skill));
        }
        outcome
    }

    fn attempt(&self, mut race: Race, lane: Lane, skill: Skill) -> Result<Drive, LapError> {
        let route = self.assets.route().expect("opening found a route");
        let mut driver =
            RacingDriver::new(RacingLine::plan(self.assets.track(), route, lane), skill);
        let mut frames = Vec::new();
        let mut loop_start = None;
        for tick in 0..ticks_in(GRACE + self.lap_length / SLOWEST_SPEED) {
            let racer = &race.cars()[0];
            frames.push(frame_of(racer.car(), seconds_in(tick)));
            let progress = racer.course().progress();
            if loop_start.is_none() && progress >= LOOP_START && frames.len() % TICKS_PER_FRAME == 1
            {
                loop_start = Some((frames.len() - 1, progress));
            }
            if let Some((start, start_progress)) = loop_start
                && progress >= start_progress + route.flat_length()
            {
                return Ok(looped(racer.model(), frames, start));
            }
            race.step(&TickInput::new(driver.drive(&race, 0)));
            if race
                .events()
                .iter()
                .any(|event| matches!(event, Event::Returned { .. }))
            {
                break;
            }
        }
        Err(LapError::Stuck(
            frames
                .last()
                .map_or(self.start.position, |frame| frame.position.into()),
        ))
    }
}

/// Makes a recording from `frames`, which has one for every tick. It keeps those of the stored
/// rate, and bends the end so that it meets the frame `start`, from which it repeats.
fn looped(model: CarModel, mut frames: Vec<Frame>, start: usize) -> Drive {
    let last = frames.len() - 1;
    let gap = Vec3::from(frames[start].position) - Vec3::from(frames[last].position);
    for (back, frame) in frames.iter_mut().rev().take(CLOSING_FRAMES).enumerate() {
        let share = 1.0 - back as f32 / CLOSING_FRAMES as f32;
        frame.position = (Vec3::from(frame.position) + gap * share).into();
    }
    let kept = frames
        .into_iter()
        .enumerate()
        .filter(|&(index, _)| index % TICKS_PER_FRAME == 0 || index == last);
    let mut drive = Drive::new(model, kept.map(|(_, frame)| frame).collect());
    drive.cycle_start = start / TICKS_PER_FRAME;
    drive
}
