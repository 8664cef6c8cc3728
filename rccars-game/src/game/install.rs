//! Choosing the game to play: a copy of RC Cars, or the built-in one.

use std::path::Path;

use anyhow::Result;
use rccars_demo::DEMO_FOLDER;
use rccars_fx::phrase;
use rccars_fx::ui::Phrase;

use super::Game;
use crate::cli::Cli;
use crate::content::Content;
use crate::locate::{Search, install_near};
use crate::menu::{Menu, Screen};
use crate::notices::Notices;
use crate::store::Options;
use crate::words;

/// Opens the game that the command line names, or else the best one found. A folder in the options
/// is replaced only by the player's choice, because it may be on a drive that is merely unplugged.
pub(super) fn open_at_start(
    cli: &Cli,
    options: &mut Options,
    notices: &mut Notices,
) -> Result<Content> {
    if let Some(named) = &cli.game {
        let content = open(named, cli, options)?;
        if !content.is_demo() {
            let before = options.game_folder.clone();
            remember(&content, options);
            if before != Path::new("") && before != options.game_folder {
                notices.inform(phrase!(
                    "{folder} is now the chosen game folder, in place of {before}",
                    folder = options.game_folder.display(),
                    before = before.display()
                ));
            }
        }
        return Ok(content);
    }
    if options.built_in_game {
        return open(Path::new(DEMO_FOLDER), cli, options);
    }
    let search = Search::run(&options.game_folder);
    let mut errors = Vec::from_iter(search.chosen_folder_error);
    let mut found = search.found.iter();
    let content = found.find_map(|folder| {
        let content = open(folder, cli, options);
        content
            .map_err(|error| errors.push(words::of_error(&error)))
            .ok()
    });
    for error in &errors {
        notices.warn(error.clone());
    }
    if let Some(content) = content {
        if options.game_folder == Path::new("") {
            remember(&content, options);
        } else if !errors.is_empty() {
            notices.inform(now_playing(&content));
        }
        return Ok(content);
    }
    let places: Vec<_> = search
        .tried
        .iter()
        .map(|place| place.display().to_string())
        .collect();
    let message = phrase!(
        "RC Cars was not found in {places}, so this is the built-in game. Choose your copy under Options, Game folder.",
        places = places.join(", ")
    );
    if cli.is_direct() || !errors.is_empty() {
        notices.inform(message);
    } else {
        // The main menu says so too.
        log::info!("{message}");
    }
    open(Path::new(DEMO_FOLDER), cli, options)
}

impl Game {
    /// Switches to the install at or near `path`, which may also be [`DEMO_FOLDER`], and saves that
    /// choice.
    pub(super) fn change_game(&mut self, path: &Path) {
        if self.is_in_room() {
            return self
                .state
                .notices
                .warn(phrase!("Leave the room before you change the game."));
        }
        if self.has_menus && self.mode.session().is_some() {
            return self
                .state
                .notices
                .warn(phrase!("Leave the race before you change the game."));
        }
        // `switch_to` adds the mods in their present state, so those of the command line are not
        // opened again.
        let cli = Cli {
            mods: Vec::new(),
            ..self.cli.clone()
        };
        let content = match open(path, &cli, &self.state.options) {
            Ok(content) => content,
            Err(error) => return self.state.notices.warn(words::of_error(&error)),
        };
        self.close_race();

        self.reloading = Default::default();
        self.state.notices.inform(now_playing(&content));
        self.state.switch_to(content);
        self.sound.switch_to(&self.state.content.install);
        remember(&self.state.content, &mut self.state.options);
        self.state.save();
        self.view.reset();
        self.backdrop = Default::default();
        self.has_menus = true;
        self.main_menu = Menu::new(Screen::Main, &self.state);
    }
}

fn open(path: &Path, cli: &Cli, options: &Options) -> Result<Content> {
    let language = cli.language.as_deref().or(options.language());
    if path == Path::new(DEMO_FOLDER) {
        return Content::open(path, &cli.mods, language);
    }
    Content::open(&install_near(path)?, &cli.mods, language)
}

fn now_playing(content: &Content) -> Phrase {
    match content.install.folder() {
        Some(folder) => phrase!("Now playing {folder}", folder = folder.display()),
        None => phrase!("Now playing the built-in game"),
    }
}

fn remember(content: &Content, options: &mut Options) {
    options.built_in_game = content.is_demo();
    let folder = content
        .install
        .folder()
        .and_then(|folder| std::path::absolute(folder).ok());
    // The options file holds text, so a path that is not Unicode cannot go in it.
    if let Some(folder) = folder.filter(|folder| folder.to_str().is_some()) {
        options.game_folder = folder;
    }
}
