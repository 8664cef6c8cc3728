//! The damage sweep: spoils each file that a race reads, in each of several ways, and plays.
//!
//! `cargo run --release -p rcshot --example damage -- <game folder> [--mod FOLDER] [--seed N]`
//!
//! Every case must play on or end in an error that names the file. A panic, a hang, a car at no
//! finite place or too much memory is a finding, and makes the sweep exit with 3. A case depends only
//! on the seed, the file and the kind of damage, so `--seed` and `--only` repeat it.

mod case;
mod damage;
mod game;
mod mods;
mod odd_mod;
mod odd_scene;
mod play;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use rccars_demo::Generation;

use crate::play::{Harness, Outcome};

/// Damages each file that a race reads, or each file of a mod, and checks that the engine copes.
#[derive(Debug, Parser)]
struct Args {
    /// The folder of the installed game, or `demo`
    game: PathBuf,
    /// Damage this mod's files, its zip and its cache, and not the game's files; may be repeated
    #[arg(long = "mod", value_name = "PATH")]
    mods: Vec<PathBuf>,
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

#[derive(Default)]
struct Tally {
    played: u32,
    warned: u32,
    refused: u32,
    findings: u32,
}

fn main() -> anyhow::Result<ExitCode> {
    let args = Args::parse();
    let install = rccars_demo::open_game(&args.game, &[], &Generation::cached_for_user())?;
    let harness = Harness::new(!args.no_gpu)?;
    let mut cases = Vec::new();
    if args.mods.is_empty() {
        cases = game::cases(&install, &harness)?;
    }
    for path in &args.mods {
        cases.extend(mods::cases(&install, path, &harness)?);
    }
    cases.retain(|case| case.name.contains(&args.only));

    let mut tally = Tally::default();
    for seed in args.seed..args.seed + args.seeds {
        for case in &cases {
            match case.run(seed) {
                Ok(Outcome::Played) => tally.played += 1,
                Ok(Outcome::Warned) => tally.warned += 1,
                Ok(Outcome::Refused(_)) => tally.refused += 1,
                Err(finding) => {
                    println!("--seed {seed} --only '{}': {finding:#}", case.name);
                    tally.findings += 1;
                }
            }
        }
    }
    println!(
        "{} played, {} played with warnings, {} ended in an error, {} findings",
        tally.played, tally.warned, tally.refused, tally.findings
    );
    Ok(ExitCode::from(if tally.findings == 0 { 0 } else { 3 }))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::case::Case;
    use crate::damage::Damage;

    /// Runs about `count` of `cases`, and all whose names end in one of `always`.
    fn run_sample(cases: &[Case], count: usize, always: &[&str]) {
        // A step that has no factor in common with the number of kinds of damage meets all of them.
        let step = (cases.len() / count).next_multiple_of(Damage::ALL.len()) + 1;
        for (index, case) in cases.iter().enumerate() {
            let is_chosen =
                index.is_multiple_of(step) || always.iter().any(|end| case.name.ends_with(end));
            if is_chosen && let Err(finding) = case.run(1) {
                panic!("{}: {finding:#}", case.name);
            }
        }
    }

    #[test]
    fn a_sample_of_damaged_installs_plays_on_or_says_why_not() {
        let harness = Harness::new(true).unwrap();
        let cases = game::cases(&rccars_demo::test_install(), &harness).unwrap();
        run_sample(&cases, 40, &[".sb Absurd"]);
    }

    #[test]
    fn a_sample_of_damaged_mods_plays_on_or_says_why_not() {
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../rccars-build/samples/mod-1");
        let harness = Harness::new(false).unwrap();
        let cases = mods::cases(&rccars_demo::proving_ground(), &sample, &harness).unwrap();
        run_sample(&cases, 8, &[".gltf Absurd", "zip Cut", "cache Flipped"]);
    }
}
