//! The command line that all commands share.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{CommandFactory, Parser};

use crate::Command;
use crate::report::Status;
use crate::scenes::EVERY_TRACK;

const AFTER_HELP: &str = "\
A scene is a bare name (beach_1) or a path in the game folder (RCCarsDB/beach_1.sb). Left out, or
given as `all`, the command runs on every track and exits with the worst status.

Exit status: 0 success, 1 bad usage, 2 a file could not be read or written, 3 or 4 a check failed.

Examples:
  rcinfo ~/Games/RCCars check
  rcinfo demo drive beach_1
  rcinfo demo drive --help";

/// Inspects, converts and checks the files of RC Cars, and runs its simulation without a window.
#[derive(Debug, Parser)]
#[command(name = "rcinfo", version, after_help = AFTER_HELP, arg_required_else_help = true)]
pub(crate) struct Cli {
    /// The folder of the installed game, or `demo` for the built-in content
    pub(crate) game: PathBuf,

    /// Lay a folder over the install; may be repeated, and the last one wins
    #[arg(long = "mod", value_name = "DIR", global = true)]
    pub(crate) mods: Vec<PathBuf>,

    /// Report as JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,

    #[command(subcommand)]
    pub(crate) command: Command,
}

/// Parses the arguments, or prints help or the mistake and returns the status to exit with.
pub(crate) fn parse(mut arguments: Vec<OsString>) -> Result<Cli, Status> {
    if let Some(index) = omitted_scene(&arguments) {
        arguments.insert(index, EVERY_TRACK.into());
    }
    let mods = take_mods(&mut arguments);
    let cli = Cli::try_parse_from(arguments).map_err(|error| {
        // There is nowhere left to report a closed pipe.
        let _ = error.print();
        match error.use_stderr() {
            true => Status::Usage,
            false => Status::Success,
        }
    })?;
    Ok(Cli { mods, ..cli })
}

/// Collects `--mod` from both sides of the command's name, where clap would keep only one side.
fn take_mods(arguments: &mut Vec<OsString>) -> Vec<PathBuf> {
    let mut mods = Vec::new();
    let mut index = 1;
    while index < arguments.len() && arguments[index] != "--" {
        let joined = arguments[index]
            .to_str()
            .and_then(|word| word.strip_prefix("--mod="));
        if let Some(folder) = joined {
            mods.push(folder.into());
            arguments.remove(index);
        } else if arguments[index] == "--mod" && index + 1 < arguments.len() {
            mods.extend(arguments.drain(index..index + 2).nth(1).map(PathBuf::from));
        } else {
            index += 1;
        }
    }
    mods
}

/// Where the scene would stand, if it is left out before other arguments: `drive 2`, `obj out.obj`.
fn omitted_scene(arguments: &[OsString]) -> Option<usize> {
    let mut cli = Cli::command();
    cli.build();
    let game = next_positional(&cli, arguments, 1)?;
    let name = next_positional(&cli, arguments, game + 1)?;
    let command = cli.find_subcommand(&arguments[name])?;
    let first = next_positional(command, arguments, name + 1)?;

    let takes_scene = matches!(
        command.get_positionals().next()?.get_id().as_str(),
        "scene" | "track"
    );
    let word = arguments[first].to_string_lossy().to_ascii_lowercase();
    let is_number = word.parse::<f32>().is_ok();
    let is_output = [".obj", ".glb", ".wav"]
        .iter()
        .any(|end| word.ends_with(end));
    (takes_scene && (is_number || is_output)).then_some(first)
}

fn next_positional(command: &clap::Command, arguments: &[OsString], from: usize) -> Option<usize> {
    let mut index = from;
    while let Some(flag) = arguments.get(index)?.to_string_lossy().strip_prefix("--") {
        let takes_value = command
            .get_arguments()
            .any(|known| known.get_long() == Some(flag) && known.get_action().takes_values());
        index += if takes_value { 2 } else { 1 };
    }
    Some(index)
}

/// A parser of a time within `range`.
pub(crate) fn seconds_within(
    range: RangeInclusive<f32>,
) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |word| {
        let seconds = word.parse().ok().filter(|seconds| range.contains(seconds));
        seconds.ok_or_else(|| format!("expected {} to {} seconds", range.start(), range.end()))
    }
}
