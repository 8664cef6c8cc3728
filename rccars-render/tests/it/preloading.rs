//! A race's first frame makes ready all that the later ones draw.

use std::sync::Arc;

use nalgebra::Vector3;
use rccars_formats::Warnings;
use rccars_formats::catalog::TrackSlot;
use rccars_formats::text::Language;
use rccars_fx::Presenter;
use rccars_fx::cockpit::Cockpit;
use rccars_fx::draw::{Preset, Style};
use rccars_fx::ui::Kit;
use rccars_sim::camera::Viewpoint;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::{Phase, Race, RaceSetup, Seats, TICKS_PER_SECOND, TickInput};

use crate::studio::{SIZE, Studio};

#[test]
fn nothing_is_uploaded_or_built_from_the_countdown_to_the_results() {
    race_without_hitches(Style::Original);
}

#[test]
fn nor_is_anything_in_the_enhanced_style() {
    race_without_hitches(Style::Enhanced);
}

fn race_without_hitches(style: Style) {
    let install = rccars_demo::test_install();
    let mut warnings = Warnings::new();
    let mut setup = RaceSetup::new(TrackSlot::FIRST);
    setup.laps = 1;
    let mut race = Race::load(&install, &setup, &mut warnings).unwrap();
    let kit = Arc::new(Kit::load(&install, Language::default(), &mut warnings));
    let mut presenter = Presenter::load(&install, &race, "", &mut warnings);
    presenter.skip_fades();
    presenter.options.style = style;
    presenter.options.effects.shadows = Some(Preset::Low);
    let mut cockpit = Cockpit::load(&install, &kit, &race, &Seats::local(&race), &mut warnings);
    cockpit.switches.map = false;
    let mut driver = RacingDriver::for_race(&race, Skill::EXPERT).unwrap();
    let mut studio = Studio::new(SIZE);
    let mut new_resources = |race: &Race, presenter: &mut Presenter, cockpit: &Cockpit| {
        studio.frame.begin(SIZE);
        presenter.draw(race, 1.0, &mut studio.frame);
        cockpit.draw(race, 1.0, &mut studio.frame);
        studio.renderer.draw(&studio.frame).unwrap().new_resources
    };
    assert!(new_resources(&race, &mut presenter, &cockpit) > 20);
    cockpit.switches.map = true;

    // Somewhere among these views is the sun.
    let eye = race.camera(0, 1.0).eye;
    for [x, z] in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]] {
        for y in [0.3, 1.5] {
            presenter.options.camera =
                Some(Viewpoint::looking_at(eye, eye + Vector3::new(x, y, z)));
            assert_eq!(
                new_resources(&race, &mut presenter, &cockpit),
                0,
                "{x} {y} {z}"
            );
        }
    }
    presenter.options.camera = None;

    while race.phase() != Phase::Results {
        assert!(race.time() < 600.0, "the driver is stuck");
        for _ in 0..TICKS_PER_SECOND {
            race.step(&TickInput::new(driver.drive(&race, 0)));
            presenter.tick(&race);
            cockpit.tick(&race);
        }
        assert_eq!(
            new_resources(&race, &mut presenter, &cockpit),
            0,
            "at {} s",
            race.time()
        );
    }
}

#[test]
fn an_intact_install_has_every_slider_that_a_race_and_its_picture_read() {
    let install = rccars_demo::test_install();
    let mut warnings = Warnings::new();
    let kit = Arc::new(Kit::load(&install, Language::default(), &mut warnings));
    assert!(!install.tracks().is_empty());
    for track in install.tracks() {
        let race = Race::load(&install, &RaceSetup::new(track), &mut warnings).unwrap();
        Presenter::load(&install, &race, "", &mut warnings);
        Cockpit::load(&install, &kit, &race, &Seats::local(&race), &mut warnings);
    }
    let missing: Vec<_> = warnings
        .iter()
        .filter(|warning| warning.contains("is missing; using"))
        .collect();
    assert_eq!(missing, [""; 0]);
}
