//! The cases that damage a game's own files.

use std::collections::BTreeMap;
use std::sync::mpsc;

use anyhow::ensure;
use rccars_formats::catalog::{CarModel, TrackSlot};
use rccars_formats::{AssetPath, Edition, Install, MemorySource};
use rccars_sim::{PlayerSetup, RaceSetup};

use crate::case::{Case, ensure_names_file, watched};
use crate::damage::{Damage, Dice};
use crate::play::{Harness, Outcome};

/// Bytes that a damaged race may hold at once, beyond twice what the undamaged one does.
const MEMORY_ALLOWANCE: u64 = 64 << 20;

/// Every kind of damage to every file that a race reads, on the first track that reads it.
pub(crate) fn cases(install: &Install, harness: &Harness) -> anyhow::Result<Vec<Case>> {
    // The built-in game makes a file when it is first read, which must not count as a case's memory.
    if install.edition() == Edition::Generated {
        for path in install.files() {
            install.read(path.as_str())?;
        }
    }
    let mut first_readers = BTreeMap::new();
    for track in install.slots() {
        let (log, paths_read) = mpsc::channel();
        let (outcome, memory) = play(
            harness,
            install.clone().logging_reads(log),
            track,
            Dice::new(0),
        )?;
        ensure!(
            !matches!(outcome, Outcome::Refused(_)),
            "{track} does not play undamaged: {outcome:?}"
        );
        for path in paths_read.try_iter() {
            first_readers
                .entry(path)
                .or_insert((track, 2 * memory + MEMORY_ALLOWANCE));
        }
    }
    let mut cases = Vec::new();
    for (path, (track, memory_limit)) in first_readers {
        for damage in Damage::ALL {
            let install = install.clone();
            let harness = harness.clone();
            let path = path.clone();
            cases.push(Case::new(format!("{path} {damage:?}"), move |mut dice| {
                let damaged = with_damage(&install, &path, damage, &mut dice)?;
                let (outcome, memory) = play(&harness, damaged, track, dice)?;
                ensure!(memory <= memory_limit, "it held {} MB", memory >> 20);
                ensure_names_file(&outcome, &[path.stem()])?;
                Ok(outcome)
            }));
        }
    }
    Ok(cases)
}

fn with_damage(
    install: &Install,
    path: &AssetPath,
    damage: Damage,
    dice: &mut Dice,
) -> anyhow::Result<Install> {
    let content = install.read(path.as_str())?;
    Ok(match damage.apply(path, content, dice) {
        Some(damaged) => install
            .clone()
            .with_source(MemorySource::new().with(path.as_str(), damaged)?),
        None => install.clone().without(path.as_str()),
    })
}

fn play(
    harness: &Harness,
    install: Install,
    track: TrackSlot,
    mut dice: Dice,
) -> anyhow::Result<(Outcome, u64)> {
    let harness = harness.clone();
    let setup = RaceSetup::solo(track, PlayerSetup::new(dice.pick(&CarModel::ALL)));
    watched(move || harness.play(&install, setup, &mut dice))
}
