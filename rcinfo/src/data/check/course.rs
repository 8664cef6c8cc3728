//! Whether a lap of a track can be driven, by the player and by the opponents.

use rccars_formats::Warnings;
use rccars_formats::catalog::CarModel;
use rccars_formats::recording::Frame;
use rccars_formats::scene::Scene;
use rccars_formats::script::Script;
use rccars_physics::{Track, Vec3};
use rccars_sim::Difficulty;
use rccars_sim::course::PASS_RADIUS;
use rccars_sim::route::Route;

use crate::driving::{ai, drown, gates, solo_setup};
use crate::loaded_track::LoadedTrack;
use crate::report::Xyz;

/// A recorded car that has no ground under it for this many seconds, while it accelerates downwards
/// by less than this many m/s², drives on a road that has no collision. In a jump it accelerates by
/// 10 m/s².
const SHORTEST_HOLE: f32 = 0.4;
const LEAST_GRAVITY: f32 = 2.0;
const OPPONENT_SLOTS: usize = 5;

/// The faults that keep a lap from being driven. `car` is a model that can leave its start, if any
/// can.
pub(super) fn faults(
    track: &LoadedTrack,
    car: Option<CarModel>,
    fallbacks: &mut Warnings,
) -> anyhow::Result<Vec<String>> {
    let Some(route) = track.assets.route() else {
        let fault = "it has no route, so it has no laps and no opponents; the fallbacks say why";
        return Ok(vec![fault.to_owned()]);
    };
    let mut faults = drown::unsafe_checkpoints(&track.assets);
    faults.extend(checkpoint_left_off(&track.scenes.track, route));
    if is_one_spot(route) {
        faults.push("its checkpoints lie so close together that a lap needs no driving".to_owned());
    }
    if let Some(car) = car {
        let race = track.race(&solo_setup(track.name(), car), &mut Warnings::new())?;
        faults.extend(gates::faults(&race));
    }
    for &level in Difficulty::ALL {
        faults.extend(opponents_faults(track, level, fallbacks)?);
    }
    Ok(faults)
}

/// A gap in the checkpoints' numbers ends the route, so that a lap skips the rest of the course.
fn checkpoint_left_off(scene: &Scene, route: &Route) -> Option<String> {
    let number = |name: &str| {
        name.to_ascii_lowercase()
            .strip_prefix("cp_")?
            .trim_end()
            .parse()
            .ok()
    };
    let count = route.checkpoint_count();
    let highest: Option<usize> = scene
        .markers()
        .filter_map(|marker| number(&marker.name))
        .max();
    highest
        .filter(|&highest| highest > count)
        .map(|highest| format!("its route ends at cp_{count}, so a lap leaves out cp_{highest}"))
}

fn is_one_spot(route: &Route) -> bool {
    let line = route.checkpoint(0).position;
    (1..route.checkpoint_count())
        .all(|index| (route.checkpoint(index).position - line).norm() <= 2.0 * PASS_RADIUS)
}

fn opponents_faults(
    track: &LoadedTrack,
    level: Difficulty,
    fallbacks: &mut Warnings,
) -> anyhow::Result<Vec<String>> {
    let mut setup = ai::setup(track.name(), level, 1);
    // Without props and characters, every warning is about the opponents.
    setup.objects = false;
    let mut warnings = Warnings::new();
    let race = track.race(&setup, &mut warnings)?;

    let mut faults = Vec::new();
    let entrants = &race.line_up().entrants;
    if entrants.len() < required_opponents(track, level) {
        let mut fault = format!(
            "on {}, only {} of its opponents start",
            level.name(),
            entrants.len()
        );
        for warning in warnings.iter() {
            fault += &format!(". {warning}");
        }
        faults.push(fault);
    }
    fallbacks.append(warnings);
    // The easier levels use some of the same opponents, so only the hard level's laps are tested.
    if level != Difficulty::Hard {
        return Ok(faults);
    }
    let mut variants = entrants.iter().flat_map(|entrant| entrant.variants());
    faults.extend(variants.find_map(|variant| {
        let [from, to] = hole(track.assets.track(), &variant.drive().frames)?;
        let path = variant.path();
        Some(format!(
            "there is no ground from {from} to {to}, where {path} drives"
        ))
    }));
    faults.extend(ai::OpponentRace::of(track.install, race, fallbacks)?.failures);
    Ok(faults)
}

/// How many opponents must start on a level: all that the track's line-up names, and at least one.
/// An added track may go without a line-up.
fn required_opponents(track: &LoadedTrack, level: Difficulty) -> usize {
    let info = track.assets.info();
    let script = &info.line_up_script;
    if info.id.slot().is_none() && !track.install.contains(&format!("Scripts/{script}.ini")) {
        return 0;
    }
    let line_up = Script::load_or_empty(track.install, script, &mut Warnings::new());
    let masks = (1..=OPPONENT_SLOTS)
        .filter_map(|slot| line_up.int(&info.line_up_section, &format!("AI{slot}Races")));
    masks
        .filter(|mask| mask & (1 << level as u8) != 0)
        .count()
        .max(1)
}

/// The ends of the first stretch on which a recorded car has nothing under it and yet does not fall.
fn hole(track: &Track, frames: &[Frame]) -> Option<[Xyz; 2]> {
    let has_ground = |frame: &Frame| track.ground_under(Vec3::from(frame.position)).is_some();
    frames.split(has_ground).find_map(|stretch| {
        let first = stretch.first()?;
        let last = stretch.last()?;
        let seconds = last.time - first.time;
        let falls = first.velocity[1] - last.velocity[1] >= LEAST_GRAVITY * seconds;
        (seconds >= SHORTEST_HOLE && !falls).then_some([Xyz(first.position), Xyz(last.position)])
    })
}

#[cfg(test)]
mod tests {
    use rccars_physics::TrackBuilder;

    use super::*;

    #[test]
    fn a_jump_over_nothing_is_no_hole_but_a_level_drive_is() {
        let second_under = |gravity: f32| -> Vec<_> {
            let frame = |time: f32| Frame {
                time,
                position: [10.0 * time, 0.0, 0.0],
                velocity: [10.0, gravity * (0.5 - time), 0.0],
                ..Frame::default()
            };
            [0.0, 0.5, 1.0].map(frame).into()
        };
        let nothing = TrackBuilder::new().build();
        assert!(hole(&nothing, &second_under(10.0)).is_none());
        let [from, to] = hole(&nothing, &second_under(0.0)).unwrap();
        assert_eq!([from.0[0], to.0[0]], [0.0, 10.0]);
    }
}
