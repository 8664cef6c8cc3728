//! Turning a copy of a predicted online race into the race that is displayed.

use rccars_physics::car::StepEvents;

use super::Race;
use crate::rollback::{Signal, smoothing};

impl Race {
    /// Removes the laps, the finishes and the end of the race that `confirmed` does not have yet.
    pub(crate) fn keep_results_of(&mut self, confirmed: &Self) {
        for (car, certain) in self.state.cars.iter_mut().zip(confirmed.cars()) {
            car.racer.course.keep_laps_of(certain.course());
        }
        let timeline = &mut self.state.referee.timeline;
        timeline.keep_finish_of(&confirmed.state.referee.timeline);
    }

    /// Replaces the events and sounds of the latest tick by `signals`.
    pub(crate) fn replace_signals(&mut self, signals: impl Iterator<Item = Signal>) {
        let state = &mut self.state;
        state.events.clear();
        state.world.clear_signals();
        for car in &mut state.cars {
            car.racer.step_events = StepEvents::default();
            car.racer.was_moved = false;
        }
        for signal in signals {
            match signal {
                Signal::Race(event) => state.events.emit(event),
                Signal::World(event) => state.world.emit(event),
                Signal::Jumped(car) => state.cars[car].racer.step_events.jumped = true,
                Signal::Righted(car) => state.cars[car].racer.step_events.righted = true,
                Signal::Impact(car, impact) => {
                    let strongest = &mut state.cars[car].racer.step_events.impact;
                    if strongest.is_none_or(|other| impact.outranks(&other)) {
                        *strongest = Some(impact);
                    }
                }
                Signal::Moved(car) => state.cars[car].racer.was_moved = true,
                Signal::Sound(figure, sound) => state.world.request_sound(figure, sound),
            }
        }
    }

    /// Hides corrections: the cars, cameras and objects move from where `earlier` displayed them
    /// part of the way to where they are in `predicted`. `self` must be a copy of `predicted`.
    pub(crate) fn smooth_from(&mut self, earlier: &Self, predicted: &Self) {
        let has_jumped = self.has_jumped_since(earlier.ticks());
        let has_stood = self.ticks() == earlier.ticks();
        for (index, car) in self.state.cars.iter_mut().enumerate() {
            let before = &earlier.cars()[index];
            // A teleport that has already been displayed does not count as this tick's motion.
            let is_still = has_stood || predicted.cars()[index].was_moved();
            let racer = &mut car.racer;
            let shown = before.car().pose();
            let to = racer.car.pose();
            let from = if is_still { to } else { racer.previous_pose };
            let smoothed =
                smoothing::pose(&shown, &from, &to).filter(|_| !has_jumped && !racer.was_moved);
            racer.previous_pose = shown;
            racer.was_moved = smoothed.is_none();
            if let Some(pose) = smoothed.filter(|&pose| pose != to) {
                racer.car.displace(&pose);
            }
            if let Some((player, before)) = car.player_mut().zip(before.player()) {
                match smoothed {
                    Some(_) => player.camera.smooth_from(&before.camera, is_still),
                    None => player.camera.cut(),
                }
            }
        }
        if !has_jumped {
            self.state.world.smooth_from(earlier.world(), has_stood);
        }
    }
}
