//! Plays RC Cars from the player's own copy, or the built-in game.
//!
//! `window` connects a `game::Game` to the machine. That runs the `menu`s and a race's `session`
//! from plain `input`, and keeps what lasts in the `store`.

mod allocator;
mod cli;
mod content;
mod diagnostics;
mod game;
mod input;
mod locate;
mod menu;
mod notices;
mod session;
mod sound;
mod state;
mod store;
mod task;
#[cfg(test)]
mod testing;
mod window;

use std::process::ExitCode;
use std::time::Instant;

use cli::Cli;
use game::Game;
use store::Folders;

const BAD_USAGE: u8 = 1;
const FAILURE: u8 = 2;

fn main() -> ExitCode {
    let started = Instant::now();
    allocator::return_memory_at_once();
    let cli = match Cli::read(std::env::args_os()) {
        Ok(cli) => cli,
        Err(message) => {
            // A closed pipe is no reason to fail differently.
            let _ = message.print();
            return ExitCode::from(if message.use_stderr() { BAD_USAGE } else { 0 });
        }
    };
    let folders = Folders::new(cli.user_dir.as_deref());
    diagnostics::start(&folders);
    if cli.dev {
        log::info!("-dev mode on");
    }
    if cli.dx12 {
        log::warn!("this build has no DirectX 12 renderer; using Vulkan");
    }
    let mut setup = rccars_render::Setup::default();
    (setup.gpu, setup.validation) = (cli.gpu.clone(), cli.validation);
    setup.is_sole_renderer = true;
    match Game::start(cli, folders).and_then(|game| window::run(game, setup, started)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::error!("{error:#}");
            ExitCode::from(FAILURE)
        }
    }
}
