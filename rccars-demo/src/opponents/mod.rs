//! The computer's drivers: who starts where, how fast, and how they wait for the player.

#[cfg(test)]
mod tests;

use rayon::prelude::*;
use rccars_build::track::{LapError, LapRecorder, LapSpec};
use rccars_formats::Install;
use rccars_formats::catalog::{CarModel, TrackSlot};
use rccars_formats::script::Script;
use rccars_physics::{Placement, UP, Upgrades};
use rccars_sim::driver::Lane;
use rccars_sim::{Assets, heading};

use crate::Registry;

/// Each driver's car and paint. Their names are among the texts.
const DRIVERS: [(CarModel, i32); 7] = [
    (CarModel::Buggy, 2),
    (CarModel::Hummer, 1),
    (CarModel::Overkill, 3),
    (CarModel::Buggy, 1),
    (CarModel::Overkill, 1),
    (CarModel::Hummer, 2),
    (CarModel::Overkill, 2),
];

/// For each track in championship order, the drivers from the front of the grid. They count from 1.
const FIELDS: [[usize; 5]; 4] = [
    [4, 3, 6, 5, 7],
    [1, 2, 5, 4, 7],
    [1, 3, 2, 4, 6],
    [1, 4, 3, 2, 5],
];

/// A place on the grid, from the front.
struct Slot {
    /// The levels at which it starts: 1 for easy, 2 for normal and 4 for hard, added up.
    levels: i32,
    pace: Pace,
    /// What its pace is multiplied by when it is far behind the player.
    catch_up: f32,
    /// How far it gets ahead of the player before it waits, m.
    free_lead: f32,
    /// Its side of the road, from -1 for the right to 1 for the left.
    side: f32,
}

/// Speed over a lap, where 1 is a stock Overkill driven well without the turbo.
enum Pace {
    /// The same on every track.
    Fixed(f32),
    /// A share of the track's [`LEADING_PACE`], which keeps up with a player's upgrades.
    OfLeader(f32),
}

/// The leader's pace on each track. On hard, a player needs both the turbo and the shortcut to beat
/// it.
const LEADING_PACE: [f32; 4] = [0.956, 1.036, 1.092, 1.158];

const SLOTS: [Slot; 5] = [
    // The leader never speeds up to catch the player and waits only when far ahead, so time that is
    // gained or lost against it counts.
    Slot {
        levels: 4,
        pace: Pace::OfLeader(1.0),
        catch_up: 1.0,
        free_lead: 60.0,
        side: 0.15,
    },
    Slot {
        levels: 6,
        pace: Pace::OfLeader(0.95),
        catch_up: 1.05,
        free_lead: 12.5,
        side: -0.15,
    },
    Slot {
        levels: 7,
        pace: Pace::Fixed(0.88),
        catch_up: 1.12,
        free_lead: 8.0,
        side: 0.45,
    },
    Slot {
        levels: 7,
        pace: Pace::Fixed(0.855),
        catch_up: 1.12,
        free_lead: 6.0,
        side: -0.45,
    },
    Slot {
        levels: 7,
        pace: Pace::Fixed(0.83),
        catch_up: 1.12,
        free_lead: 6.0,
        side: 0.7,
    },
];

impl Pace {
    fn on(&self, track_index: usize) -> f32 {
        match *self {
            Self::Fixed(pace) => pace,
            Self::OfLeader(share) => share * LEADING_PACE[track_index % LEADING_PACE.len()],
        }
    }
}

/// For each variant of a lap: how often its line swings across the road, and its share of the pace.
const VARIANTS: [(f32, f32); 2] = [(2.0, 0.995), (-3.0, 1.005)];

/// What each level multiplies the pace by in a quick race.
const LEVELS: [(&str, f32); 3] = [("easy", 0.82), ("normal", 1.0), ("hard", 1.14)];

/// The grid's first row is this far behind the line, and each other this far behind the last, m.
const FRONT_ROW: f32 = 2.0;
const ROW_SPACING: f32 = 1.2;
/// From the middle of the road to a slot, m.
const COLUMN: f32 = 0.6;

/// Registers the opponents of `tracks`, which are in championship order.
pub(crate) fn register(registry: &mut Registry, tracks: &[TrackSlot]) {
    let layouts = layouts(tracks);
    registry.file("Scripts/ailayouts.ini", move |_| layouts.to_bytes());
    registry.file("Scripts/aiCommonCoeffs.ini", |_| {
        let mut script = Script::default();
        for (level, factor) in LEVELS {
            script.section_mut("CommonCoeffs").set(level, factor);
        }
        script.to_bytes()
    });
    for (index, slot) in SLOTS.iter().enumerate() {
        // Opponents wait less in a championship, whose curves have no suffix.
        for (suffix, slowest) in [("_A", 0.65), ("", 0.8)] {
            let band = [
                [-45.0, slot.catch_up],
                [-6.0, 1.0],
                [slot.free_lead, 1.0],
                [slot.free_lead + 22.0, slowest],
            ];
            registry.curve(
                format!("FuncWaitAccel{}{suffix}", slot_number(index)),
                &band,
            );
        }
    }
    for (track_index, &track) in tracks.iter().enumerate() {
        register_recordings(registry, track, track_index);
    }
}

/// The number of a slot in the layout. That counts from the back of the grid, so that its first
/// opponent, at whom `rcinfo ram` steers, is one that a stock car can catch.
fn slot_number(slot: usize) -> usize {
    SLOTS.len() - slot
}

fn driver(track_index: usize, slot: usize) -> usize {
    FIELDS[track_index % FIELDS.len()][slot]
}

fn model(track_index: usize, slot: usize) -> CarModel {
    DRIVERS[driver(track_index, slot) - 1].0
}

/// An opponent's parts, which are better at the front of the grid and on later tracks.
fn upgrades(track_index: usize, slot: usize) -> Upgrades {
    Upgrades::all((track_index + 1).saturating_sub(slot.div_ceil(2)) as u8).clamped()
}

/// A slot's first recording, as the layout names it.
fn recording_name(track: TrackSlot, track_index: usize, slot: usize) -> String {
    format!(
        "{}\\{}{}",
        folder(track),
        model(track_index, slot).recording_prefix(),
        slot_number(slot)
    )
}

fn folder(track: TrackSlot) -> String {
    track.recordings_folder().replace("CarProfiles/", "")
}

fn layouts(tracks: &[TrackSlot]) -> Script {
    let mut script = Script::default();
    for (number, (model, paint)) in (1..).zip(DRIVERS) {
        script
            .section_mut(&format!("AIPlayer{number}"))
            .set("Car", model.index() as i32)
            .set("Skin", paint)
            .set("Face", format!("Face{}.tga", number + 1));
    }
    for (track_index, &track) in tracks.iter().enumerate() {
        let race = script.section_mut(&format!("AIRace{}", track.number()));
        race.set("CoeffCommonOpponents", 1.0)
            .set("PlayerPath", format!("{}\\start", folder(track)))
            .set("GhostPath", format!("track{}", track.number()));
        for (index, slot) in SLOTS.iter().enumerate() {
            let key = |name| format!("AI{}{name}", slot_number(index));
            let parts = upgrades(track_index, index);
            race.set(&key("Ref"), driver(track_index, index) as i32)
                .set(&key("Car"), model(track_index, index).index() as i32)
                .set(&key("Races"), slot.levels)
                .set(&key("Path"), recording_name(track, track_index, index))
                .set(&key("Boost"), i32::from(parts.booster))
                .set(&key("Reson"), i32::from(parts.resonator))
                .set(&key("Tires"), i32::from(parts.tyres));
        }
    }
    script
}

fn register_recordings(registry: &mut Registry, track: TrackSlot, track_index: usize) {
    let mut names = vec![format!("{}\\start", folder(track))];
    let mut specs = Vec::new();
    for (index, slot) in SLOTS.iter().enumerate() {
        for (number, (swings, share)) in (1..).zip(VARIANTS) {
            let name = recording_name(track, track_index, index);
            names.push(if number == 1 {
                name
            } else {
                format!("{name}_{number}")
            });
            specs.push(move |assets: &Assets| LapSpec {
                model: model(track_index, index),
                upgrades: upgrades(track_index, index),
                slot: grid_slot(
                    assets,
                    FRONT_ROW + ROW_SPACING * index as f32,
                    COLUMN.copysign(slot.side),
                ),
                lane: Lane::new(slot.side, 0.45, swings + index as f32 * swings.signum()),
                pace: slot.pace.on(track_index) * share,
            });
        }
    }
    let paths = names
        .iter()
        .map(|name| format!("CarProfiles/{}.dat", name.replace('\\', "/")));
    registry.files(paths, move |job| {
        let recorder = open_recorder(job.install(), track.name())?;
        let assets = recorder.assets();
        let start = recorder.grid_slot(grid_slot(
            assets,
            FRONT_ROW + ROW_SPACING * SLOTS.len() as f32,
            -COLUMN,
        ))?;
        let laps = specs
            .par_iter()
            .map(|spec| recorder.record(&spec(assets))?.to_bytes());
        let laps = laps.collect::<rccars_formats::Result<Vec<_>>>()?;
        Ok([vec![start.to_bytes()?], laps].concat())
    });
}

fn open_recorder<'a>(install: &'a Install, track: &str) -> Result<LapRecorder<'a>, LapError> {
    LapRecorder::open(install, track, &|assets| grid_slot(assets, 0.0, 0.0))
}

/// The place that is this many metres behind the line and left of the middle. Every built-in track
/// starts on a straight.
fn grid_slot(assets: &Assets, behind: f32, left: f32) -> Placement {
    let finish = assets
        .route()
        .expect("a recorder's track has a route")
        .point(0)
        .position;
    let yaw = Placement::facing(finish, finish - assets.start().position).yaw;
    let forward = heading(yaw);
    Placement::new(finish - forward * behind + UP.cross(&forward) * left, yaw)
}
