//! Plays RC Cars from the player's own copy, or the built-in game.
//!
//! `window` connects a `game::Game` to the machine. That runs the `menu`s and a race's `session`
//! from plain `input`, and keeps what lasts in the `store`.

#![cfg_attr(not(test), windows_subsystem = "windows")]

mod allocator;
mod cli;
mod content;
mod diagnostics;
mod error_box;
mod files;
mod game;
mod input;
mod locate;
mod medals;
mod menu;
mod mods;
mod notices;
mod online;
mod session;
mod sound;
mod state;
mod store;
mod task;
mod terminal;
#[cfg(test)]
mod testing;
mod window;
mod words;

use std::process::ExitCode;
use std::time::Instant;

use cli::Cli;
use game::Game;
use rccars_fx::phrase;
use store::Folders;

const BAD_USAGE: u8 = 1;
const FAILURE: u8 = 2;

fn main() -> ExitCode {
    if error_box::run() {
        return ExitCode::SUCCESS;
    }
    terminal::attach();
    let status = std::panic::catch_unwind(play);
    terminal::flush();
    status.unwrap_or_else(|panic| {
        error_box::open(&phrase!(
            "The game has crashed. Please send us the report that is beside its log."
        ));
        std::panic::resume_unwind(panic)
    })
}

fn play() -> ExitCode {
    let started = Instant::now();
    allocator::return_memory_at_once();
    let cli = match Cli::read(std::env::args_os()) {
        Ok(cli) => cli,
        Err(message) => {
            // A closed pipe is no reason to fail differently.
            let _ = message.print();
            if message.use_stderr() {
                error_box::open(&message.to_string().into());
            }
            return ExitCode::from(if message.use_stderr() { BAD_USAGE } else { 0 });
        }
    };
    let folders = Folders::new(cli.user_dir.as_deref());
    if let Err(message) = folders.check_outside_game() {
        terminal::write(format!("error: {message}\n").as_bytes());
        error_box::open(&message);
        return ExitCode::from(FAILURE);
    }
    diagnostics::start(&folders);
    if cli.dev {
        log::info!("-dev mode on");
    }
    if cli.dx12 {
        log::warn!("this build has no DirectX 12 renderer; using Vulkan");
    }
    let mut setup = rccars_render::Setup::default();
    setup.gpu = cli.gpu.clone();
    setup.validation = cli.validation;

    let logs = folders.logs().display().to_string();
    match Game::start(cli, folders).and_then(|game| window::run(game, setup, started)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::error!("{error:#}");
            error_box::open(&phrase!(
                "The game had to stop: {error}\n\nIts log is in {folder}",
                error = error_box::translated(&words::of_error(&error)),
                folder = logs
            ));
            ExitCode::from(FAILURE)
        }
    }
}
