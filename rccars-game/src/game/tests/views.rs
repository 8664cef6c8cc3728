//! The cameras and the style of the picture.

use rccars_fx::draw::{Effects, Preset, Style};
use winit::keyboard::KeyCode::{ArrowRight, KeyC, KeyI};

use super::*;
use crate::input::{Bindings, Control, Scheme};
use crate::store::{StyleChoice, View};

fn distance(play: &mut Play, view: usize) -> f32 {
    play.wait(1);
    (play.camera(view).eye.coords - play.race().cars()[view].car().origin()).norm()
}

#[test]
fn the_camera_key_goes_through_three_views_and_the_choice_is_remembered() {
    let mut play = Play::in_yard();
    play.tap(&[Enter, Enter]);
    play.wait(5);
    let chase = distance(&mut play, 0);
    let ahead = play.camera(0).forward;
    play.game.handle(&key_down(KeyCode::KeyQ));
    assert!(play.camera(0).forward.dot(&ahead) < -0.5);
    play.game.handle(&Input::KeyUp(KeyCode::KeyQ));
    assert!(play.camera(0).forward.dot(&ahead) > 0.99);

    play.tap(&[KeyC]);
    assert!(distance(&mut play, 0) > 1.3 * chase);
    play.press(Button::DPadUp);
    assert!(distance(&mut play, 0) < 0.5 * chase);
    assert_eq!(play.saved().options.cameras.views[0], View::Bumper);
}

#[test]
fn each_half_of_the_keyboard_changes_its_own_view() {
    let mut play = Play::in_yard();
    play.use_by_keys("Split screen", &[Enter, Enter]);
    play.wait(5);
    play.tap(&[KeyCode::KeyE]);
    assert!(distance(&mut play, 1) > 1.3 * distance(&mut play, 0));
}

#[test]
fn a_key_that_an_older_file_drives_with_does_not_also_change_the_camera() {
    let mut bindings: Bindings = toml::from_str("[keyboard]\nboost = ['KeyC']").unwrap();
    bindings.complete();
    assert!(bindings.keys(Scheme::Keyboard, Control::View).is_empty());
    assert_eq!(
        bindings.keys(Scheme::Keyboard, Control::LookBack),
        [KeyCode::KeyQ]
    );
}

#[test]
fn the_options_and_the_style_key_change_the_picture() {
    let mut play = Play::in_yard();
    play.game.state.gpu.preset = Preset::Medium;
    play.tap(&[Enter, Enter]);
    assert_eq!(play.frame().effects, Some(Preset::Medium.into()));
    play.tap(&[KeyI]);
    assert_eq!(play.frame().effects, None);
    assert_eq!(play.saved().options.picture.style, StyleChoice::Original);

    play.tap(&[KeyI, Escape]);
    assert_eq!(play.saved().options.picture.style, StyleChoice::Automatic);
    play.choose("Options");
    // The HUD could not follow another language.
    play.use_by_keys("Language", &[ArrowRight]);
    assert_eq!(play.game.state.content.kit.language_name(), "english");
    play.choose("Graphics");
    play.use_by_keys("Preset", &[KeyCode::ArrowLeft]);
    play.choose("Enhanced effects");
    play.use_by_keys("Bloom", &[ArrowRight, Escape, Escape]);
    let mut expected = Effects::from(Preset::Ultra);
    expected.bloom = false;
    assert_eq!(play.frame().effects, Some(expected));

    play.choose("Camera and HUD");
    play.use_by_keys("Field of view", &[ArrowRight; 3]);
    assert!((vertical_fov(play.camera(0)) - 80.0).abs() < 0.01);
}

#[test]
fn only_retail_tracks_have_the_original_style_by_themselves() {
    let mut play = Play::start("--opponents off");
    let is_enhanced = play.frame().effects.is_some();
    assert_eq!(is_enhanced, play.game.state.content.is_demo());
    assert_eq!(StyleChoice::Automatic.on_track(false), Style::Enhanced);
}
