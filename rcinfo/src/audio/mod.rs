//! The commands about sound. None of them opens a device.

mod listen;
mod sounds;

use clap::Subcommand;

use crate::context::Context;
use crate::report::Status;

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    Sounds(sounds::Args),
    Listen(listen::Args),
}

impl Command {
    pub(crate) fn run(self, context: &Context) -> anyhow::Result<Status> {
        let install = &context.install;
        match self {
            Self::Sounds(_) => context.report(|warnings| Ok(sounds::run(install, warnings))),
            Self::Listen(args) => args.report(context),
        }
    }
}
