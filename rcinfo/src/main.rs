//! `rcinfo`: inspects, converts and checks the files of an RC Cars install, and runs its
//! simulation without a window.

mod audio;
mod cli;
mod context;
mod data;
mod driving;
mod effects;
mod loaded_track;
mod output;
mod report;
mod scenes;
mod world;

use std::process::ExitCode;

use clap::Subcommand;

use context::Context;
use report::Status;

/// Every command, by group.
#[derive(Debug, Subcommand)]
enum Command {
    #[command(flatten)]
    Data(data::Command),
    #[command(flatten)]
    Driving(driving::Command),
    #[command(flatten)]
    World(world::Command),
    Fx(effects::Args),
    #[command(flatten)]
    Audio(audio::Command),
}

impl Command {
    fn run(self, context: &Context) -> anyhow::Result<Status> {
        match self {
            Self::Data(command) => command.run(context),
            Self::Driving(command) => command.run(context),
            Self::Audio(command) => command.run(context),
            Self::World(command) => command.run(context),
            Self::Fx(command) => command.run(context),
        }
    }
}

fn main() -> ExitCode {
    let status = match cli::parse(std::env::args_os().collect()) {
        Ok(cli) => Context::open(&cli)
            .and_then(|context| cli.command.run(&context))
            .unwrap_or_else(|error| report::print_error(&error)),
        Err(status) => status,
    };
    ExitCode::from(status as u8)
}
