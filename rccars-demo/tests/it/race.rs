//! Whole races on every track.

use rccars_formats::Warnings;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::replay::{Ending, Fidelity, Playback, Recorder, Replay};
use rccars_sim::{Difficulty, Race, RaceSetup, TickInput};

/// Races the first player until everyone has finished.
fn race_to_the_end(race: &mut Race) -> Replay {
    let mut driver = RacingDriver::for_race(race, Skill::EXPERT).unwrap();
    let mut recorder = Recorder::new(race);
    while !race.standings().all(|row| row.finished) {
        assert!(
            race.clock() < 200.0,
            "{}: {:?}",
            race.setup().track,
            race.standings().collect::<Vec<_>>()
        );
        let input = TickInput::new(driver.drive(race, 0));
        recorder.step(race, &input);
    }
    recorder.replay(race)
}

#[test]
fn a_full_field_finishes_on_every_track_and_its_replay_runs_the_same() {
    let install = rccars_demo::test_install();
    for track in install.tracks() {
        let mut setup = RaceSetup::new(&track);
        setup.opponents = Some(Difficulty::Hard);
        setup.laps = 1;
        setup.seed = 7;
        let mut race = Race::load(&install, &setup, &mut Warnings::new()).unwrap();
        assert_eq!(race.cars().len(), 6, "{track}");
        let replay = Replay::from_bytes(&race_to_the_end(&mut race).to_bytes()).unwrap();

        let mut playback = Playback::load(&install, replay, &mut Warnings::new()).unwrap();
        playback.seek(u32::MAX);
        assert_eq!(playback.fidelity(), Fidelity::Simulated, "{track}");
        assert_eq!(Ending::of(playback.race()), Ending::of(&race), "{track}");
    }
}

#[test]
fn a_track_without_its_line_up_or_recordings_is_raced_alone_with_a_warning() {
    let install = rccars_demo::test_install();
    let track = &install.tracks()[0];
    let folder = track.slot().unwrap().recordings_folder();
    let unrecorded = install
        .list(&folder)
        .fold(install.clone(), |install, path| {
            install.without(path.as_str())
        });
    for install in [unrecorded, install.clone().without("Scripts/ailayouts.ini")] {
        let mut setup = RaceSetup::new(track);
        let mut warnings = Warnings::new();
        setup.laps = 1;
        let mut race = Race::load(&install, &setup, &mut warnings).unwrap();
        assert!(
            warnings
                .iter()
                .any(|warning| warning.ends_with("racing without opponents"))
        );
        race.step(&TickInput::default());
        assert_eq!(race.order(), [0]);
    }
}
