//! The ghost race: recording the player's laps and playing the best ones back.

use rccars_formats::recording::{Drive, Frame};
use rccars_physics::Car;
use rccars_physics::car::ReturnCause;

use super::Race;
use crate::clock::{TICK, seconds_in};
use crate::recorded::{frame_of, snapshot_of};
use crate::{Assets, Ghost, Mode, RaceCar};

/// The fewest ticks that make the original's 0.02 s between frames.
const TICKS_PER_FRAME: u32 = 2;
const MAX_FRAMES: usize = 100_000;
/// Room for a lap of five minutes, so that an ordinary one never has to grow its list.
const USUAL_FRAMES: usize = 9000;

/// The ghosts, which are the last cars of the race, and the lap that may become one.
#[derive(Clone, Debug, Default)]
pub(super) struct Ghosts {
    /// By ghost car. The first is that of the player's model. Empty in the other modes.
    laps: Vec<Option<Ghost>>,
    /// Ticks since the player crossed the line; `None` while the ghosts wait.
    ticks: Option<u32>,
    recording: Vec<Frame>,
}

impl Ghosts {
    pub(super) fn new(laps: Vec<Option<Ghost>>) -> Self {
        let room = if laps.is_empty() { 0 } else { USUAL_FRAMES };
        Self {
            laps,
            ticks: None,
            recording: Vec::with_capacity(room),
        }
    }

    /// Sends the ghosts back to their first frames, to wait.
    pub(super) fn stop(&mut self) {
        self.ticks = None;
        self.recording.clear();
    }

    /// One tick, after the player's car has moved.
    pub(super) fn record(&mut self, player: &Car) {
        let Some(ticks) = &mut self.ticks else { return };
        *ticks += 1;
        if ticks.is_multiple_of(TICKS_PER_FRAME) && self.recording.len() < MAX_FRAMES {
            self.recording.push(frame_of(player, seconds_in(*ticks)));
        }
    }

    /// The player crosses the line. Tells whether the lap became the ghost's, as only one that
    /// `counts` can.
    pub(super) fn cross_line(&mut self, player: &RaceCar, assets: &Assets, counts: bool) -> bool {
        let Some(own) = self.laps.first_mut() else {
            return false;
        };
        let time = self
            .ticks
            .filter(|_| counts && self.recording.len() < MAX_FRAMES)
            .map(seconds_in);
        let best = time.filter(|&time| own.as_ref().is_none_or(|ghost| time < ghost.lap_time()));
        if let Some(time) = best {
            self.recording.pop_if(|frame| frame.time == time);
            self.recording.push(frame_of(player.car(), time));
            let mut drive = Drive::new(player.model(), self.recording.clone());
            let parts = player.upgrades();
            drive.upgrades = [parts.booster, parts.resonator, parts.tyres];
            *own = Some(Ghost::new(
                drive,
                player.paint() + 1,
                Some(assets.lineage().fingerprint()),
            ));
        }
        self.stop();
        self.ticks = Some(0);
        self.recording.push(frame_of(player.car(), 0.0));
        best.is_some()
    }

    /// Poses the ghosts, which are at the end of `cars`.
    pub(super) fn show(&self, cars: &mut [RaceCar], assets: &Assets) {
        let first = cars.len() - self.laps.len();
        let time = self.ticks.map_or(0.0, seconds_in);
        for (racer, lap) in cars[first..].iter_mut().zip(&self.laps) {
            racer.is_visible = lap.is_some();
            let Some(ghost) = lap else { continue };
            let Some(frame) = ghost.drive().sample(time) else {
                continue;
            };
            let is_moving = self.ticks.is_some() && time < ghost.lap_time();
            racer.was_moved |= time == 0.0;
            racer.paint = ghost.paint();
            racer.looks = Some(ghost.upgrades());
            racer.car.follow(
                assets.track(),
                &snapshot_of(&frame, if is_moving { 1.0 } else { 0.0 }),
                TICK,
            );
        }
    }
}

impl Race {
    /// In a ghost race the reset key means "back to the start".
    pub(super) fn starts_over_after(&self, cause: ReturnCause) -> bool {
        cause == ReturnCause::ResetKey && matches!(self.setup.mode, Mode::Ghost(_))
    }

    /// Gives up the lap in progress.
    pub(super) fn start_over(&mut self, car: usize) {
        self.cars[car].course = self.first_course();
        self.ghosts.stop();
    }

    /// The laps that the ghosts drive now: what to keep on leaving a ghost race.
    pub fn ghosts(&self) -> impl Iterator<Item = &Ghost> {
        self.ghosts.laps.iter().flatten()
    }
}
