//! The opponents of an added track: their line-up, and the laps that they have driven on it.

use rayon::prelude::*;
use rccars_formats::catalog::{CarModel, TrackId};
use rccars_formats::scene::Scene;
use rccars_formats::script::Script;
use rccars_formats::{Error, Result, Warnings};
use rccars_physics::{CarParams, Placement, UP, Upgrades};
use rccars_sim::Assets;
use rccars_sim::driver::Lane;
use xxhash_rust::xxh3::Xxh3;

use super::AddedTrack;
use crate::diagnostics::Diagnostics;
use crate::generate::Job;
use crate::math::Vec3;
use crate::track::{LapError, LapRecorder, LapSpec};

/// From the front of the grid: the car, the levels at which it starts as a sum of 1 for easy, 2 for
/// normal and 4 for hard, its pace, and its side of the road. Each level scales all paces once more.
const FIELD: [(CarModel, i32, f32, f32); 5] = [
    (CarModel::Buggy, 4, 0.95, 0.15),
    (CarModel::Overkill, 6, 0.91, -0.15),
    (CarModel::Hummer, 7, 0.87, 0.45),
    (CarModel::Buggy, 7, 0.84, -0.45),
    (CarModel::Overkill, 7, 0.81, 0.7),
];
/// Metres between the rows of the grid, and from the middle of the road to a slot.
const ROW_SPACING: f32 = 1.1;
const COLUMN: f32 = 0.5;

/// The recording of each opponent, and then that of the player's slot, as a line-up names them.
fn recordings(track: &TrackId) -> Vec<String> {
    ["1", "2", "3", "4", "5", "start"]
        .map(|name| format!("added/{track}/{name}"))
        .into()
}

pub(super) fn paths(track: &TrackId) -> Vec<String> {
    recordings(track)
        .iter()
        .map(|name| format!("CarProfiles/{name}.dat"))
        .collect()
}

/// The line-up, with the faces and paints of the install's drivers.
pub(super) fn line_up(track: &AddedTrack, job: &Job) -> Result<Vec<u8>> {
    let installed = Script::load_or_empty(job.install(), "ailayouts", &mut Warnings::new());
    let recordings = recordings(&track.id);
    let mut script = Script::default();
    script
        .section_mut("AIRace1")
        .set("PlayerPath", recordings[FIELD.len()].clone());
    // A line-up counts from the back of the grid.
    for ((slot, (model, levels, ..)), recording) in
        (1..=FIELD.len() as i32).rev().zip(FIELD).zip(recordings)
    {
        script
            .section_mut("AIRace1")
            .set(&format!("AI{slot}Ref"), slot)
            .set(&format!("AI{slot}Car"), model.index() as i32)
            .set(&format!("AI{slot}Races"), levels)
            .set(&format!("AI{slot}Path"), recording);
        let name = format!("AIPlayer{slot}");
        let driver = script.section_mut(&name).set("Skin", 1 + slot % 3);
        if let Some(face) = installed.text(&name, "Face") {
            driver.set("Face", face.to_owned());
        }
    }
    script.to_bytes()
}

/// The cache key of the laps. They depend on the track and on the cars, but not on the light.
pub(super) fn key(track: &AddedTrack, job: &Job) -> Result<u64> {
    let mut hasher = Xxh3::new();
    let cars = job.install().parse(CarParams::SCENE, Scene::parse)?;
    for model in CarModel::ALL {
        let params = CarParams::load(job.install(), &cars, model, &mut Warnings::new());
        serde_json::to_writer(&mut hasher, &params.ok()).map_err(Error::invalid)?;
    }
    track.key(job, hasher.digest())
}

/// The files at [`paths`].
pub(super) fn record(track: &AddedTrack, job: &Job) -> Result<Vec<Vec<u8>>> {
    let mut diagnostics = Diagnostics::new(&track.file.path);
    diagnostics.scale = track.settings()?.scale;
    let explain = |error| match error {
        LapError::Load(error) => error,
        LapError::Stuck(place) => Error::invalid(format_args!(
            "The opponents get no further than {}. Widen or smooth the way there, or lead a `route` round it",
            diagnostics.place(place)
        )),
    };
    let recorder =
        LapRecorder::open(job.install(), track.id.name(), &Assets::start).map_err(explain)?;
    let slots = grid(recorder.assets());
    let lap = |(row, &(model, _, pace, side)): (usize, _)| {
        let lane = Lane::new(side, 0.45, 2.0 + row as f32);
        let spec = LapSpec {
            model,
            upgrades: Upgrades::default(),
            slot: slots[row],
            lane,
            pace,
        };
        recorder.record(&spec).map_err(explain)?.to_bytes()
    };
    let mut files = FIELD
        .par_iter()
        .enumerate()
        .map(lap)
        .collect::<Result<Vec<_>>>()?;
    files.push(recorder.grid_slot(slots[FIELD.len()])?.to_bytes()?);
    Ok(files)
}

/// The slots from the start backwards, along the route. The last is the player's.
fn grid(assets: &Assets) -> Vec<Placement> {
    let start = assets.start();
    let points = assets.route().map_or(&[][..], |route| route.points());
    let track = assets.track();
    let behind: Vec<Vec3> = points.iter().rev().map(|point| point.position).collect();
    // The start lies between the last checkpoint and the line, so the nearest piece is near the end.
    let distance = |&index: &usize| {
        let ahead = behind[(index + behind.len() - 1) % behind.len()];
        let ends = [behind[index], ahead].map(|point| point.xz().into());
        crate::math::to_segment(start.position.xz().into(), ends[0], ends[1]).0
            + 0.001 * index as f32
    };
    let mut next = (0..behind.len())
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .unwrap_or(0);

    let mut middle = start.position;
    let mut slots = Vec::new();
    for side in FIELD.iter().map(|&(.., side)| side).chain([-1.0]) {
        while next < 2 * behind.len() && (behind[next % behind.len()] - middle).xz().norm() < 2.5 {
            next += 1;
        }
        let forward = behind
            .get(next % behind.len().max(1))
            .and_then(|point| (middle - point).try_normalize(1e-3));
        let forward = forward.unwrap_or_else(Vec3::z);
        let aside = middle + UP.cross(&forward) * COLUMN.copysign(side);
        let is_free = track.cast(aside + UP * 0.2, -UP, 0.7).is_some()
            && !track.overlaps(aside + UP * 0.3, 0.25);
        slots.push(Placement::facing(
            if is_free { aside } else { middle },
            forward,
        ));
        middle -= forward * ROW_SPACING;
    }
    slots
}
