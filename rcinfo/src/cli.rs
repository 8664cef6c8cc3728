//! The command line that all commands share.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::{CommandFactory, Parser};
use rccars_formats::is_disk_path;

use crate::Command;
use crate::data::files::has_extension;
use crate::report::Status;
use crate::scenes::EVERY_TRACK;

const AFTER_HELP: &str = "\
A scene is a bare name (beach_1), a path in the game folder (RCCarsDB/beach_1.sb) or a file on the
disk (./beach_1.sb). Left out, or given as `all`, the command runs on every track and exits with
the worst status.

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

    /// Lay a folder, a .zip or a .glb over the install; may be repeated, and the last one wins
    #[arg(long = "mod", value_name = "MOD", global = true)]
    pub(crate) mods: Vec<PathBuf>,

    /// Report as JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,

    /// The scene that is named, if it is a file on the disk.
    #[arg(skip)]
    pub(crate) scene_file: Option<PathBuf>,

    #[command(subcommand)]
    pub(crate) command: Command,
}

/// Parses the arguments, or prints help or the mistake and returns the status to exit with.
pub(crate) fn parse(mut arguments: Vec<OsString>) -> Result<Cli, Status> {
    let mut scene_file = None;
    if let Some(index) = scene_position(&arguments) {
        let word = PathBuf::from(&arguments[index]);
        if follows_scene(&word) {
            arguments.insert(index, EVERY_TRACK.into());
        } else if is_disk_path(&word) {
            scene_file = Some(word);
        }
    }
    let mods = take_mods(&mut arguments);
    let cli = Cli::try_parse_from(arguments).map_err(|error| {
        // There is nowhere left to report a closed pipe.
        let _ = error.print();
        if error.use_stderr() {
            Status::Usage
        } else {
            Status::Success
        }
    })?;
    Ok(Cli {
        mods,
        scene_file,
        ..cli
    })
}

/// Removes every `--mod` from `arguments` and returns their values. Clap would keep only those on
/// one side of the command's name.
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

/// The index of the command's first positional argument, if it has one and its first parameter is a
/// scene.
fn scene_position(arguments: &[OsString]) -> Option<usize> {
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
    takes_scene.then_some(first)
}

/// Whether `word` cannot be a scene, so that the scene must have been left out, as in `drive 2` or
/// `obj out.obj`.
fn follows_scene(word: &Path) -> bool {
    let is_number = word.to_string_lossy().parse::<f32>().is_ok();
    let mut outputs = ["obj", "glb", "gltf", "wav"].into_iter();
    is_number || outputs.any(|extension| has_extension(word, extension))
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
