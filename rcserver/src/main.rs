//! `rcserver`: a dedicated server for online races, and bots to fill one.

mod args;
mod bots;
mod config;
mod host;
mod output;
mod replays;
mod slot;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Context, bail};
use clap::Parser;
use directories::ProjectDirs;
use rccars_build::Mod;
use rccars_demo::Generation;
use rccars_formats::{Install, Printable, install_containing};
use rccars_net::{Failure, LanBrowser, Library};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::args::Args;
use crate::output::say;

const BAD_USAGE: u8 = 1;
const REFUSED: u8 = 2;
const FAILURE: u8 = 3;
/// What a shell reports for a program that Ctrl-C has killed.
const INTERRUPTED: i32 = 130;
/// How long `--list-lan` waits for answers.
const BROWSE_TIME: Duration = Duration::from_secs(3);

/// Tells every loop to end.
static IS_STOPPING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

fn main() -> ExitCode {
    // Only our own crates log by default, because iroh warns of every network path that it tries in
    // vain.
    let filter = env_logger::Env::default().default_filter_or("rccars=warn,rcserver=warn");
    env_logger::Builder::from_env(filter)
        .format(|out, record| {
            let level = record.level().as_str().to_lowercase();
            writeln!(out, "{level}: {}", Printable(record.args()))
        })
        .init();
    let args = match Args::try_parse() {
        Ok(args) => args,
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { BAD_USAGE } else { 0 });
        }
    };
    let outcome = match (&args.game, &args.join) {
        (None, _) => list_lan(),
        (Some(game), None) => host::run(game, &args),
        (Some(game), Some(invite)) => bots::run(game, invite, &args),
    };
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    let message = Printable(format_args!("{error:#}"));
    let _ = writeln!(std::io::stderr(), "error: {message}");
    let is_refused = matches!(
        error.downcast_ref(),
        Some(Failure::Refused(_) | Failure::OtherData(_) | Failure::OtherHost)
    );
    ExitCode::from(if is_refused { REFUSED } else { FAILURE })
}

fn list_lan() -> anyhow::Result<()> {
    let browser = LanBrowser::start()?;
    std::thread::sleep(BROWSE_TIME);
    let games = browser.games();
    if games.is_empty() {
        say!("No game is listed on the LAN.");
    }
    for game in games {
        let stage = if game.is_racing { "racing" } else { "waiting" };
        say!(
            "room: {} ({}, {} of {} players, {stage})",
            game.name,
            game.track,
            game.players,
            game.max_players
        );
        say!("invite: {}", game.invite);
    }
    Ok(())
}

/// From now on, Ctrl-C or SIGTERM asks the program to stop, and a further Ctrl-C ends it. A further
/// SIGTERM does not, because `timeout` sends two at once.
fn catch_signals() -> anyhow::Result<()> {
    flag::register_conditional_shutdown(SIGINT, INTERRUPTED, Arc::clone(&IS_STOPPING))?;
    for signal in [SIGINT, SIGTERM] {
        flag::register(signal, Arc::clone(&IS_STOPPING))?;
    }
    Ok(())
}

/// Opens `game` with `mods` over it. What a host sends goes into the folder `downloads`.
fn open_library(
    game: &Path,
    mods: &[PathBuf],
    downloads: PathBuf,
) -> anyhow::Result<(Install, Library)> {
    let generation = Generation::cached_for_user();
    let mut install = rccars_demo::open_game(game, &[], &generation)?;
    let mods = mods.iter().map(|path| Mod::open(path));
    let mods = mods.collect::<Result<Vec<_>, _>>()?;
    for opened in &mods {
        install = opened.lay_over(install, &generation)?;
    }
    for error in install.listing_errors() {
        log::warn!("{error}");
    }
    let library = Library::new(install.clone(), mods, generation, downloads);
    Ok((install, library))
}

/// Creates the folder for keys and for the replays of mismatches, and returns it.
fn server_folder(args: &Args) -> anyhow::Result<PathBuf> {
    let standard = || Some(ProjectDirs::from("", "", "rccars")?.data_dir().to_owned());
    let user = args.user_dir.clone().or_else(standard);
    let user = user.context("this user has no home folder. Name a folder with --user-dir")?;
    let folder = user.join("server");
    make_folder(&folder, "--user-dir")?;
    Ok(folder)
}

/// Creates `folder` and checks that it can be written to. An error advises choosing another with
/// `flag`.
fn make_folder(folder: &Path, flag: &str) -> anyhow::Result<()> {
    let shown = folder.display();
    if let Some(game) = install_containing(&folder.join("file")) {
        bail!(
            "{shown} belongs to the install in {}. Name another folder with {flag}",
            game.display()
        );
    }
    match fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)) {
        Ok(_) => Ok(()),
        Err(cause) => bail!("cannot write to {shown}: {cause}. Name another folder with {flag}"),
    }
}
