//! A ghost from a replay.

use super::Playback;
use crate::clock::{seconds_in, ticks_in};
use crate::ghost::Venue;
use crate::race::{MAX_FRAMES, TICKS_PER_FRAME};
use crate::{Command, Event, Ghost, frame_of};

impl Playback {
    /// The quickest lap of any player, as a ghost. A first lap starts from the grid, as it was
    /// driven, and none counts after a developer's help. This plays the whole replay unseen.
    pub fn best_lap(&self) -> Option<Ghost> {
        let mut playback = self.clone();
        playback.seek(0);
        // The lap's length, the tick of its end and its car.
        let mut best: Option<(u32, u32, usize)> = None;
        let mut is_helped = false;
        while playback.step() {
            let race = playback.race();
            // A race that follows its poses applies few commands, so its players do not know of them.
            for command in playback.replay().input(race.ticks() - 1).commands() {
                is_helped = *command != Command::Restart
                    && (is_helped
                        || !matches!(command, Command::SetRetired { .. } | Command::EndRace));
            }
            for event in race.events() {
                if let Event::LapCompleted { car, time, .. } = *event
                    && !is_helped
                    && race.cars()[car].player().is_some()
                    && (1..MAX_FRAMES as u32 * TICKS_PER_FRAME).contains(&ticks_in(time))
                    && best.is_none_or(|(ticks, ..)| ticks_in(time) < ticks)
                {
                    best = Some((ticks_in(time), race.ticks(), car));
                }
            }
        }
        let (length, end, car) = best?;
        let start = end.checked_sub(length)?;
        let ticks = (0..length)
            .step_by(TICKS_PER_FRAME as usize)
            .chain([length]);
        let frames = ticks.map(|tick| {
            playback.seek(start + tick);
            frame_of(playback.race().cars()[car].car(), seconds_in(tick))
        });
        let frames = frames.collect();
        let race = playback.race();
        let car = &race.cars()[car];
        Some(Ghost::driven_by(
            car,
            frames,
            car.paint(),
            Venue::of(race.assets(), race.setup()),
        ))
    }
}
