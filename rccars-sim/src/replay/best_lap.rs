//! A ghost from a replay.

use super::Playback;
use crate::clock::{seconds_in, ticks_in};
use crate::ghost::Venue;
use crate::race::{MAX_FRAMES, TICKS_PER_FRAME};
use crate::{Command, Event, Ghost, frame_of};

/// A completed lap.
#[derive(Clone, Copy)]
struct Lap {
    car: usize,
    ticks: u32,
    /// The tick at which it ended.
    end: u32,
}

impl Playback {
    /// The quickest lap of any player, as a ghost. A first lap starts from the grid, as it was driven.
    /// No lap counts after a developer's command has helped a car. This simulates the whole replay.
    pub fn best_lap(&self) -> Option<Ghost> {
        let mut playback = self.clone();
        let lap = playback.find_best_lap()?;
        let start = lap.end.checked_sub(lap.ticks)?;
        let mut frames = Vec::new();
        for tick in (0..lap.ticks)
            .step_by(TICKS_PER_FRAME as usize)
            .chain([lap.ticks])
        {
            playback.seek(start + tick);
            frames.push(frame_of(
                playback.race().cars()[lap.car].car(),
                seconds_in(tick),
            ));
        }
        let race = playback.race();
        let car = &race.cars()[lap.car];
        Some(Ghost::driven_by(
            car,
            frames,
            car.paint(),
            Venue::of(race.assets(), race.setup()),
        ))
    }

    fn find_best_lap(&mut self) -> Option<Lap> {
        self.seek(0);
        let mut best: Option<Lap> = None;
        let mut is_helped = false;
        while self.step() {
            let race = self.race();
            // A race that follows its poses skips most commands, so its players cannot tell whether they had help.
            for command in self.replay().input(race.ticks() - 1).commands() {
                if *command == Command::Restart {
                    is_helped = false;
                } else if !matches!(command, Command::SetRetired { .. } | Command::EndRace) {
                    is_helped = true;
                }
            }
            for event in race.events() {
                let Event::LapCompleted { car, time, .. } = *event else {
                    continue;
                };
                let ticks = ticks_in(time);
                if !is_helped
                    && race.cars()[car].player().is_some()
                    && (1..MAX_FRAMES as u32 * TICKS_PER_FRAME).contains(&ticks)
                    && best.is_none_or(|best| ticks < best.ticks)
                {
                    best = Some(Lap {
                        car,
                        ticks,
                        end: race.ticks(),
                    });
                }
            }
        }
        best
    }
}
