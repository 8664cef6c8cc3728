//! A track that is none of the ten retail ones.

use rccars_formats::catalog::TrackId;

use super::*;

/// A mod that offers the first track and its line-up again, as `attic`.
fn attic_mod() -> TempDir {
    let Content {
        install, tracks, ..
    } = testing::content();
    assert_eq!(tracks[0].line_up_section, "AIRace1");
    testing::folder_with(&[
        (
            "RCCarsDB/attic.sb",
            &install.read(&tracks[0].id.scene_path()).unwrap(),
        ),
        (
            "Scripts/attic_ai.ini",
            &install.read("Scripts/ailayouts.ini").unwrap(),
        ),
        (
            "Scripts/attic_track.ini",
            b"Section Keys \"Track\"\nTitle(string) = \"The Attic\"\nEnd\n",
        ),
    ])
}

#[test]
fn it_is_raced_from_the_menu_and_its_record_outlasts_its_mod() {
    let attic = attic_mod();
    let id = TrackId::new("attic").unwrap();
    let mut play = Play::start_in(tempfile::tempdir().unwrap(), testing::modded(&[&attic]), "");
    play.game.state.profile_mut().choice.laps = 1;
    play.tap(&[Enter, ArrowDown, KeyCode::ArrowLeft, ArrowUp]);
    let state = &play.game.state;
    assert_eq!(state.content.track_name(state.track()), "The Attic");
    assert_eq!(
        state.race(rccars_sim::Mode::Championship).unwrap().track,
        "beach_1"
    );

    play.tap(&[Enter]);
    assert_eq!(*play.race().assets().id(), id);
    assert!(play.race().cars().len() > 1);
    play.drive_until(|race| race.phase() == Phase::Finished);
    let time = play.race().cars()[0].course().finish_time().unwrap();

    let mut play = play.start_again(testing::content(), "");
    assert_eq!(play.game.state.track().id.name(), "beach_1");
    play.game.state.profile_mut().cash += 1;
    let mut play = play.start_again(testing::modded(&[&attic]), "");
    play.idle_until(|game| game.state.records_id(&id).is_some());
    let id = play.game.state.records_id(&id).unwrap();
    let record = play
        .game
        .state
        .profile()
        .record(&id, RecordKind::Race(1))
        .unwrap();
    assert!((record.value - time).abs() < 0.001);
}

#[test]
fn the_command_line_takes_its_name_and_lists_it_for_an_unknown_one() {
    let attic = attic_mod();
    let play = Play::start_in(
        tempfile::tempdir().unwrap(),
        testing::modded(&[&attic]),
        "-l Attic",
    );
    assert_eq!(play.race().setup().track, "attic");

    let cli = Cli {
        track: TrackId::new("moon"),
        ..Cli::default()
    };
    let error = direct_race(&cli, &play.game.state).unwrap_err().to_string();
    assert!(
        error.starts_with("this install has no track moon. Choose one of beach_1, "),
        "{error}"
    );
    assert!(error.ends_with(", attic with -l"), "{error}");
}
