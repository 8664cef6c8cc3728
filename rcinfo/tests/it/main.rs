//! Runs the program as its users do, a module per group of commands.

mod audio;
mod data;
mod driving;
mod effects;
mod usage;
mod world;

use std::path::Path;
use std::process::Command;

/// What one run of the program left.
#[derive(Debug)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Runs `rcinfo <game> <arguments>`.
fn rcinfo(game: impl AsRef<Path>, arguments: &[&str]) -> Run {
    run(Command::new(env!("CARGO_BIN_EXE_rcinfo"))
        .arg(game.as_ref())
        .args(arguments))
}

fn run(command: &mut Command) -> Run {
    // The demo's slow files are kept in the build folder, not among the user's.
    command.env(
        "RCCARS_CACHE_DIR",
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("demo"),
    );
    let output = command.output().unwrap();
    Run {
        status: output.status.code().expect("rcinfo was killed"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}
