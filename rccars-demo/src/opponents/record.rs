//! Recording laps: a racing driver in a real car on the finished track.

use std::sync::Arc;

use rccars_formats::catalog::{CarModel, TrackSlot};
use rccars_formats::recording::{Drive, Frame};
use rccars_formats::{Error, Install, Result, Warnings};
use rccars_physics::{Placement, UP, Upgrades, Vec3};
use rccars_sim::driver::{Lane, RacingDriver, RacingLine, Skill};
use rccars_sim::{
    Assets, Command, Event, Pedals, PlayerSetup, Race, RaceSetup, Scenes, TICKS_PER_SECOND,
    TickInput, frame_of, heading, seconds_in,
};

/// The driving against which paces are measured.
pub(super) const YARDSTICK: Skill = Skill::new(Skill::EXPERT.cornering, false);
/// The loop starts this far past the line, m, where a car from the grid is up to speed and on its line.
const LOOP_START: f32 = 30.0;
/// What is left of the gap at the end of a loop is closed over this many frames.
const CLOSING_FRAMES: usize = 60;
/// A lap's top speed over its mean speed, roughly.
const PEAK_OVER_MEAN: f32 = 1.03;
const TICKS_PER_FRAME: usize = 2;
const LONGEST_DRIVE: u32 = 240 * TICKS_PER_SECOND;

/// What to record.
pub(super) struct Brief {
    pub(super) model: CarModel,
    pub(super) upgrades: Upgrades,
    /// The grid slot, in metres behind the line and left of the middle.
    pub(super) behind: f32,
    pub(super) left: f32,
    pub(super) lane: Lane,
    /// The lap's speed as a share of a stock Overkill's under the [`YARDSTICK`].
    pub(super) pace: f32,
}

/// A track, ready for recording.
pub(super) struct Studio<'a> {
    install: &'a Install,
    assets: Arc<Assets>,
    /// On the finish line, facing along the grid.
    line: Placement,
    /// The yardstick's lap, in seconds and in metres.
    lap_time: f32,
    lap_length: f32,
}

impl<'a> Studio<'a> {
    pub(super) fn open(install: &'a Install, track: TrackSlot) -> Result<Self> {
        let assets = Arc::new(Assets::load(install, track.name(), &mut Warnings::new())?);
        let route = assets
            .route()
            .ok_or_else(|| Error::invalid(format_args!("{track} has no route")))?;
        let (finish, lap_length) = (route.point(0).position, route.length());
        let line = Placement::facing(finish, finish - assets.start().position);
        let mut studio = Self {
            install,
            assets,
            line,
            lap_time: 0.0,
            lap_length,
        };
        studio.lap_time = studio.flying_lap(PlayerSetup::default(), YARDSTICK)?;
        Ok(studio)
    }

    /// The time of a lap on the best line from a rolling start, s.
    pub(super) fn flying_lap(&self, player: PlayerSetup, skill: Skill) -> Result<f32> {
        let drive = self.drive(self.on_grid(player, 0.0, 0.0)?, Lane::FREE, skill)?;
        Ok(drive.end_time() - drive.cycle_time())
    }

    /// The recording that marks the player's place on the grid.
    pub(super) fn grid_slot(&self, behind: f32, left: f32) -> Result<Drive> {
        let race = self.on_grid(PlayerSetup::default(), behind, left)?;
        let frames = [0.0, 0.01].map(|time| frame_of(race.cars()[0].car(), time));
        Ok(Drive::new(CarModel::Overkill, frames.to_vec()))
    }

    /// The run-up and one lap. The driver holds a speed that about gives the pace, and the few
    /// percent that remain are made up by playing the drive faster or slower.
    pub(super) fn record(&self, brief: &Brief) -> Result<Drive> {
        let wanted = self.lap_time / brief.pace;
        let skill = Skill::EXPERT.no_faster_than(PEAK_OVER_MEAN * self.lap_length / wanted);
        let player = PlayerSetup::new(brief.model).with_upgrades(brief.upgrades);
        let mut drive = self.drive(
            self.on_grid(player, brief.behind, brief.left)?,
            brief.lane,
            skill,
        )?;
        let stretch = wanted / (drive.end_time() - drive.cycle_time());
        for frame in &mut drive.frames {
            frame.time *= stretch;
            frame.velocity = frame.velocity.map(|part| part / stretch);
        }
        drive.upgrades = [
            brief.upgrades.booster,
            brief.upgrades.resonator,
            brief.upgrades.tyres,
        ];
        Ok(drive)
    }

    /// A lone car that has come to rest in a grid slot.
    fn on_grid(&self, player: PlayerSetup, behind: f32, left: f32) -> Result<Race> {
        let mut setup = RaceSetup::solo(self.assets.id().name(), player);
        setup.objects = false;
        let mut race = Race::on_track(
            self.install,
            &Scenes::default(),
            self.assets.clone(),
            &setup,
            &mut Warnings::new(),
        )?;
        let forward = heading(self.line.yaw);
        let at = Placement::new(
            self.line.position - forward * behind + UP.cross(&forward) * left,
            self.line.yaw,
        );
        let parked = TickInput::new(Pedals::PARKED);
        race.step(&parked.clone().with(Command::Place {
            car: 0,
            at,
            speed: 0.0,
        }));
        (0..2 * TICKS_PER_SECOND).for_each(|_| race.step(&parked));
        Ok(race)
    }

    fn drive(&self, mut race: Race, lane: Lane, skill: Skill) -> Result<Drive> {
        let route = self.assets.route().expect("opening found a route");
        let mut driver =
            RacingDriver::new(RacingLine::plan(self.assets.track(), route, lane), skill);
        let (mut frames, mut loop_start) = (Vec::new(), None);
        for tick in 0..LONGEST_DRIVE {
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
        let (track, place) = (
            self.assets.id().name(),
            frames
                .last()
                .map(|frame| frame.position)
                .unwrap_or_default(),
        );
        Err(Error::invalid(format_args!(
            "the racing driver got no further than {place:?} on {track}"
        )))
    }
}

/// Thins a frame for every tick to the stored rate, and leads its end onto frame `start`.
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
