//! The damage sweep: spoils each file that a race reads, in each of several ways, and plays.
//!
//! `cargo run --release -p rcshot --example damage -- <game folder> [--seed N] [--only TEXT]`
//!
//! Every case must play on or end in an error that says why. A panic, a hang, a car at no finite
//! place or too much memory is a finding, and makes the sweep exit with 3. A case depends only on
//! the seed, the file and the kind of damage, so `--only` repeats it.

mod damage;
mod odd_scene;
mod play;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use anyhow::{Context as _, anyhow, ensure};
use clap::Parser;
use rccars_demo::Generation;
use rccars_formats::catalog::TrackSlot;
use rccars_formats::{AssetPath, Edition, Install, Source};

use crate::damage::{Damage, Dice};
use crate::play::{Harness, Outcome};

/// Far beyond what a sound case takes on a slow, busy machine.
const TIME_LIMIT: Duration = Duration::from_secs(120);
/// Bytes that a damaged race may hold at once, beyond twice what the sound one does.
const MEMORY_ALLOWANCE: u64 = 64 << 20;

/// Damages each file that a race reads, and checks that the engine copes.
#[derive(Debug, Parser)]
struct Args {
    /// The folder of the installed game, or `demo`
    game: PathBuf,
    /// Chooses where and how files are damaged
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many seeds to try, counting up
    #[arg(long, default_value_t = 1)]
    seeds: u64,
    /// Run only the cases whose name has this text, such as `Car.sb` or `.ini Absurd`
    #[arg(long, default_value = "")]
    only: String,
    /// Build each frame, but do not give it to Vulkan
    #[arg(long)]
    no_gpu: bool,
}

struct Case {
    track: TrackSlot,
    path: AssetPath,
    damage: Damage,
    /// The most bytes that it may hold at once.
    memory_limit: u64,
}

/// An install that notes which of its files are read.
struct Watched(Install, Arc<Mutex<BTreeSet<AssetPath>>>);

impl Source for Watched {
    fn paths(&self) -> Vec<AssetPath> {
        self.0.files().cloned().collect()
    }

    fn read(&self, path: &AssetPath) -> rccars_formats::Result<Vec<u8>> {
        self.1
            .lock()
            .expect("no reader panics while it holds the list")
            .insert(path.clone());
        self.0.read(path.as_str())
    }
}

/// Every kind of damage to every file that a race reads, on the first track that reads it.
fn cases(install: &Install, harness: &Harness) -> anyhow::Result<Vec<Case>> {
    // The built-in game makes a file when it is first read, which must not count as a case's memory.
    if install.edition() == Edition::Generated {
        for path in install.files() {
            install.read(path.as_str())?;
        }
    }
    let mut readers = BTreeMap::new();
    for track in install.slots() {
        let read = Arc::default();
        let watched = Install::from_source(Watched(install.clone(), Arc::clone(&read)));
        let (outcome, memory) = within_time(harness, watched, track, 0)?;
        ensure!(
            !matches!(outcome, Outcome::Refused(_)),
            "{track} does not play undamaged: {outcome:?}"
        );
        for path in read.lock().expect("the race has ended").iter() {
            readers
                .entry(path.clone())
                .or_insert((track, 2 * memory + MEMORY_ALLOWANCE));
        }
    }
    let cases = readers
        .into_iter()
        .flat_map(|(path, (track, memory_limit))| {
            Damage::ALL.map(|damage| Case {
                track,
                path: path.clone(),
                damage,
                memory_limit,
            })
        });
    Ok(cases.collect())
}

/// Plays on a thread of its own, and returns the outcome with the most bytes that it held.
fn within_time(
    harness: &Harness,
    install: Install,
    track: TrackSlot,
    seed: u64,
) -> anyhow::Result<(Outcome, u64)> {
    let (sender, receiver) = mpsc::channel();
    let harness = harness.clone();
    // Memory is counted by thread, so the loaders' parallel work must stay on this one.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    std::thread::spawn(move || {
        let mut outcome = None;
        let play = || outcome = Some(harness.play(&install, track, seed));
        let memory = pool.install(|| allocation_counter::measure(play));
        sender.send(outcome.map(|outcome| Ok((outcome?, memory.bytes_max))))
    });
    match receiver.recv_timeout(TIME_LIMIT) {
        Ok(outcome) => outcome.context("it never played")?,
        Err(mpsc::RecvTimeoutError::Timeout) => Err(anyhow!("it ran for over {TIME_LIMIT:?}")),
        Err(mpsc::RecvTimeoutError::Disconnected) => Err(anyhow!("it panicked")),
    }
}

impl Case {
    fn name(&self) -> String {
        format!("{} {:?}", self.path, self.damage)
    }

    /// An error is a finding.
    fn run(&self, install: &Install, harness: &Harness, seed: u64) -> anyhow::Result<Outcome> {
        let seed = self.name().bytes().fold(seed, |seed, byte| {
            seed.wrapping_mul(257).wrapping_add(byte.into())
        });
        let damaged = self
            .damage
            .apply(install, &self.path, &mut Dice::new(seed))?;
        let (outcome, memory) = within_time(harness, damaged, self.track, seed)?;
        ensure!(memory <= self.memory_limit, "it held {} MB", memory >> 20);
        if let Outcome::Refused(error) = &outcome {
            let names_file = error
                .to_ascii_lowercase()
                .contains(&self.path.stem().to_ascii_lowercase());
            ensure!(names_file, "the error does not name the file: {error}");
        }
        Ok(outcome)
    }
}

fn main() -> anyhow::Result<ExitCode> {
    let args = Args::parse();
    let install = rccars_demo::open_game(&args.game, &[], &Generation::cached_for_user())?;
    let harness = Harness::new(!args.no_gpu)?;
    let mut cases = cases(&install, &harness)?;
    cases.retain(|case| case.name().contains(&args.only));

    let (mut played, mut warned, mut refused, mut findings) = (0, 0, 0, 0);
    for seed in args.seed..args.seed + args.seeds {
        for case in &cases {
            match case.run(&install, &harness, seed) {
                Ok(Outcome::Played) => played += 1,
                Ok(Outcome::Warned) => warned += 1,
                Ok(Outcome::Refused(_)) => refused += 1,
                Err(finding) => {
                    println!("--seed {seed} --only '{}': {finding:#}", case.name());
                    findings += 1;
                }
            }
        }
    }
    println!(
        "{played} played, {warned} played with warnings, {refused} ended in an error, {findings} findings"
    );
    Ok(ExitCode::from(if findings == 0 { 0 } else { 3 }))
}

#[test]
fn a_sample_of_damaged_installs_plays_on_or_says_why_not() {
    const SAMPLE: usize = 40;
    let install = rccars_demo::test_install();
    let harness = Harness::new(true).unwrap();
    let cases = cases(&install, &harness).unwrap();
    // A step with no factor in common with the number of kinds meets all of them.
    let step = (cases.len() / SAMPLE).next_multiple_of(Damage::ALL.len()) + 1;
    let scenes = cases
        .iter()
        .filter(|case| case.damage == Damage::Absurd && case.path.extension() == "sb");
    for case in cases.iter().step_by(step).chain(scenes) {
        if let Err(finding) = case.run(&install, &harness, 1) {
            panic!("{}: {finding:#}", case.name());
        }
    }
}
