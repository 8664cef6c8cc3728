//! Carrying a race on after its track or its cars have been edited.

use rccars_physics::{Car, Placement, Track, UP};

use super::{Phase, Race};
use crate::camera::{ChaseCamera, Subject};
use crate::course::Guidance;
use crate::digest::digest;
use crate::race_car::{Controller, competitors};
use crate::racer::Racer;

/// Ground that has risen or sunk by less than this under a car counts as unchanged, m.
const SAME_GROUND: f32 = 0.02;
/// A car that no longer has ground under it is lifted onto ground that is up to this far above it,
/// m.
const HIGHEST_LIFT: f32 = 50.0;

impl Race {
    /// Makes a race that was just loaded continue from the state of `earlier`, which has the same
    /// set-up but other data. The clock, the laps and the players' cars carry over, and each
    /// opponent is as far through its lap as it was. Props start afresh.
    ///
    /// The players count as helped, so they set no records. No replay can reproduce the race.
    pub fn take_over(&mut self, earlier: &Self) {
        let assets = &*self.fixed.assets;
        let state = &mut self.state;
        state.ticks = earlier.ticks();
        state.referee.timeline = earlier.state.referee.timeline;
        // The grid may have moved, and cars that wait on it move with it.
        let has_left_grid = earlier.phase() != Phase::Countdown;
        for (car, old) in competitors(&mut state.cars).iter_mut().zip(earlier.cars()) {
            let racer = &mut car.racer;
            match (&mut car.controller, &old.controller) {
                (Controller::Player(player), Controller::Player(before)) => {
                    racer.car.set_upgrades(old.upgrades());
                    if has_left_grid {
                        player.clone_from(before);
                        player.guidance = Guidance::default();
                        carry_over(racer, assets.track(), old.car(), earlier.assets().track());
                        if racer.was_moved
                            || digest(&assets.camera) != digest(&earlier.assets().camera)
                        {
                            let subject = Subject::of(racer.car.body());
                            player.camera = ChaseCamera::new(assets.camera, &subject);
                        }
                    }
                    player.is_assisted = true;
                }
                (Controller::Opponent(opponent), Controller::Opponent(before)) => {
                    opponent.take_over(before, &mut racer.car, assets.track());
                }
                _ => continue,
            }
            if let (Some(route), Some(old_route)) = (assets.route(), earlier.route()) {
                racer.course.clone_from(old.course());
                racer.course.reroute(old_route, route, racer.car.origin());
            }
        }
        for &car in earlier.order() {
            if state
                .cars
                .get(car)
                .is_some_and(|car| car.course().is_finished())
            {
                state.referee.ranking.finish(car);
            }
        }
        state.referee.rank(&mut state.cars, assets.route());
    }
}

/// Puts a car where `old` is on `old_track`. If the ground there or the car's model has changed, it
/// is set down on the new ground.
fn carry_over(racer: &mut Racer, track: &Track, old: &Car, old_track: &Track) {
    let mut position = old.origin();
    let height = |track: &Track| track.ground_under(position).map(|ground| ground.point.y);
    let is_same_ground = match (height(track), height(old_track)) {
        (Some(now), Some(before)) => (now - before).abs() < SAME_GROUND,
        (now, before) => now == before,
    };
    racer.was_moved = !is_same_ground || digest(racer.car.params()) != digest(old.params());
    if racer.was_moved {
        if height(track).is_none()
            && let Some(above) = track.cast(position, UP, HIGHEST_LIFT)
        {
            position = above.point;
        }
        racer
            .car
            .place(track, Placement::facing(position, old.body().forward()));
        racer.car.set_velocity(old.velocity());
    } else {
        racer.car.follow(track, &old.snapshot(), 0.0);
    }
    racer.car.add_turbo(old.turbo() - racer.car.turbo());
}
