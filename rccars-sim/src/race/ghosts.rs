//! The ghost race: recording the player's laps and playing the best ones back.

use rccars_formats::recording::Frame;
use rccars_physics::{Car, Track};

use crate::clock::{TICK, seconds_in};
use crate::ghost::Venue;
use crate::race_car::Controller;
use crate::recorded::{frame_of, snapshot_of};
use crate::{CarKind, Ghost, RaceCar};

/// The original records a frame once 0.02 s have passed, which takes two ticks.
pub(crate) const TICKS_PER_FRAME: u32 = 2;
pub(crate) const MAX_FRAMES: usize = 100_000;
/// The frames of a five-minute lap. Room for them is reserved, so that recording an ordinary lap
/// does not allocate.
const USUAL_FRAMES: usize = 9000;

/// Records the player's lap, which may become a ghost's.
#[derive(Debug, serde::Serialize)]
pub(super) struct LapRecorder {
    /// The ticks since the player crossed the line; `None` while the ghosts wait.
    ticks: Option<u32>,
    #[serde(skip)]
    frames: Vec<Frame>,
    #[serde(skip)]
    venue: Venue,
}

/// A clone reserves room for a usual lap too, so that `clone_from` does not allocate later in the
/// lap.
impl Clone for LapRecorder {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.venue.clone());
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let Self {
            ticks,
            frames,
            venue,
        } = source;
        self.ticks = *ticks;
        self.frames.clone_from(frames);
        self.venue.clone_from(venue);
    }
}

impl LapRecorder {
    pub(super) fn new(venue: Venue) -> Self {
        Self {
            ticks: None,
            frames: Vec::with_capacity(USUAL_FRAMES),
            venue,
        }
    }

    pub(super) fn is_lap_unusually_long(&self) -> bool {
        self.frames.len() > USUAL_FRAMES
    }

    /// The time of the lap in progress, s.
    pub(super) fn lap_time(&self) -> Option<f32> {
        self.ticks.map(seconds_in)
    }

    /// Gives up the lap in progress, which sends the ghosts back to wait at their first frames.
    pub(super) fn stop(&mut self) {
        self.ticks = None;
        self.frames.clear();
    }

    /// Records one tick, after the player's car has moved.
    pub(super) fn record(&mut self, player: &Car) {
        let Some(ticks) = &mut self.ticks else { return };
        *ticks += 1;
        if ticks.is_multiple_of(TICKS_PER_FRAME) && self.frames.len() < MAX_FRAMES {
            self.frames.push(frame_of(player, seconds_in(*ticks)));
        }
    }

    /// Ends the lap of the car at `index` and begins its next. A lap that was driven without help
    /// and is quicker than the car's ghost becomes that ghost. Returns whether this one did.
    pub(super) fn cross_line(&mut self, cars: &mut [RaceCar], index: usize) -> bool {
        let (drivers, others) = cars.split_at_mut(index + 1);
        let car = &drivers[index];
        let counts = car.player().is_some_and(|player| !player.is_assisted)
            && self.frames.len() < MAX_FRAMES;
        let is_own_ghost =
            |other: &&mut RaceCar| other.kind() == CarKind::Ghost && other.id() == car.id();

        let mut is_best = false;
        if let Some(time) = self.lap_time().filter(|_| counts)
            && let Some(ghost_car) = others.iter_mut().find(is_own_ghost)
            && let Controller::Ghost(best) = &mut ghost_car.controller
            && best.as_ref().is_none_or(|best| time < best.lap_time())
        {
            self.frames.pop_if(|frame| frame.time == time);
            self.frames.push(frame_of(car.car(), time));
            let ghost = Ghost::driven_by(
                car,
                self.frames.clone(),
                car.paint() + 1,
                self.venue.clone(),
            );
            ghost_car.livery.paint = ghost.paint();
            *best = Some(ghost);
            is_best = true;
        }

        self.stop();
        self.ticks = Some(0);
        self.frames.push(frame_of(car.car(), 0.0));
        is_best
    }
}

/// Puts each ghost where it is `lap_time` seconds into its lap. Without a time, the ghosts wait at
/// their first frames.
pub(super) fn pose_ghosts(cars: &mut [RaceCar], track: &Track, lap_time: Option<f32>) {
    let time = lap_time.unwrap_or(0.0);
    for RaceCar {
        controller,
        racer,
        livery,
        ..
    } in cars
    {
        if let Controller::Ghost(Some(ghost)) = controller
            && let Some(frame) = ghost.drive().sample(time)
        {
            let is_moving = lap_time.is_some() && time < ghost.lap_time();
            let rate = if is_moving { 1.0 } else { 0.0 };
            racer.car.follow(track, &snapshot_of(&frame, rate), TICK);
            racer.was_moved |= time == 0.0;

            livery.parts = Some(ghost.upgrades());
        }
    }
}
