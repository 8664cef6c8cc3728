//! Choosing the game to play.

use super::*;

#[test]
fn a_dropped_folder_that_is_no_install_changes_nothing() {
    let mut play = Play::start("");
    play.game.handle(&Input::Dropped(play.folder.path().into()));
    assert!(
        play.game
            .state
            .notices
            .all()
            .contains("is not an RC Cars install")
    );
    assert_eq!(play.game.state.options.game_folder, Path::new(""));
}

#[test]
fn a_dropped_install_is_played_and_remembered() {
    let mut play = Play::start("--opponents off");
    let install = tempfile::tempdir().unwrap();
    for scene in ["RCCarsDB/stone.sb", "RCCarsDB/urban_2.sb"] {
        crate::store::save(&install.path().join(scene), &[]).unwrap();
    }
    play.game
        .handle(&Input::Dropped(install.path().join("RCCarsDB")));
    assert!(matches!(play.game.mode, Mode::Menu));
    assert!(play.game.has_menus);
    assert_eq!(play.game.state.track().id.name(), "urban_2");
    assert_eq!(play.saved().options.game_folder, install.path());

    // Options, Game folder, The built-in game.
    play.tap(&[ArrowUp, ArrowUp, ArrowUp, Enter, ArrowUp, ArrowUp, Enter]);
    play.tap(&[ArrowUp, ArrowUp, ArrowUp, ArrowUp, Enter]);
    assert!(play.game.state.content.is_demo());
    let mut options = play.saved().options;
    assert_eq!(options.game_folder, install.path());
    let content = install::open_at_start(&Cli::default(), &mut options, &mut Default::default());
    assert!(content.unwrap().is_demo());
}

#[test]
fn a_chosen_folder_that_is_gone_is_named_and_stays_in_the_options() {
    let gone = tempfile::tempdir().unwrap().path().join("unplugged");
    let mut options = crate::store::Options {
        game_folder: gone.clone(),
        ..Default::default()
    };
    let mut notices = crate::notices::Notices::default();
    install::open_at_start(&Cli::default(), &mut options, &mut notices).unwrap();
    assert_eq!(options.game_folder, gone);
    assert!(
        notices
            .all()
            .starts_with(&format!("{} is not", gone.display()))
    );
}
