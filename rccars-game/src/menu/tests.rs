use gilrs::Button;
use rccars_formats::catalog::CarModel;
use rccars_fx::draw::Frame;
use rccars_sim::career::Part;
use rccars_sim::{Difficulty, Mode};
use tempfile::TempDir;
use winit::keyboard::KeyCode::{self, ArrowDown, ArrowLeft, ArrowRight, Backspace, Enter, Escape};

use super::*;
use crate::input::{Control, PadInput, Scheme};
use crate::testing::{key_down, state_in};

struct Visit {
    menu: Menu,
    state: State,
    folder: TempDir,
}

impl Visit {
    fn at(screen: Screen) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let state = state_in(&folder);
        let mut menu = Menu::new(Screen::Main, &state);
        if screen != Screen::Main {
            menu.open(screen, &state);
        }
        Self {
            menu,
            state,
            folder,
        }
    }

    /// Returns what the last key asked for.
    fn press(&mut self, keys: &[KeyCode]) -> Option<Request> {
        keys.iter()
            .map(|&key| self.send(key_down(key)))
            .collect::<Vec<_>>()
            .pop()?
    }

    fn send(&mut self, input: Input) -> Option<Request> {
        self.menu.handle(&input, None, &mut self.state)
    }

    fn press_button(&mut self, button: Button) -> Option<Request> {
        self.menu.handle(
            &Input::Pad(0, PadInput::Button(button, 1.0)),
            Some(button),
            &mut self.state,
        )
    }

    fn saved(&self) -> State {
        self.state.saver.flush();
        state_in(&self.folder)
    }

    fn give_cash(&mut self, cash: u32) {
        self.state.profile_mut().cash = cash;
        self.menu.refresh(&self.state);
    }
}

#[test]
fn the_choices_of_a_quick_race_make_its_set_up_and_are_remembered() {
    let mut visit = Visit::at(Screen::Main);
    visit.press(&[
        Enter, ArrowDown, ArrowDown, ArrowDown, ArrowLeft, ArrowDown, ArrowRight,
    ]);
    let Some(Request::Start(setup)) =
        visit.press(&[ArrowDown, ArrowDown, ArrowDown, ArrowDown, Enter])
    else {
        panic!("no race")
    };
    assert_eq!(
        (setup.mode, setup.laps, setup.opponents),
        (Mode::Quick, 2, Some(Difficulty::Normal))
    );
    assert_eq!(visit.saved().race(Mode::Quick), Ok(setup));
}

#[test]
fn a_track_that_is_not_earned_says_why_and_does_not_start() {
    let mut visit = Visit::at(Screen::Championship);
    assert_eq!(
        visit.press(&[ArrowDown, ArrowLeft, KeyCode::ArrowUp, Enter]),
        None
    );
    assert!(
        visit.menu.page.items[0]
            .refusal
            .as_ref()
            .unwrap()
            .starts_with("Needs")
    );
}

#[test]
fn going_back_from_the_main_menu_only_points_at_quit() {
    let mut visit = Visit::at(Screen::Options);
    assert_eq!(visit.press(&[Escape, Escape, Escape]), None);
    assert_eq!(visit.press(&[Enter]), Some(Request::Quit));
}

#[test]
fn the_garage_sells_what_the_player_can_pay_for() {
    let mut visit = Visit::at(Screen::Garage);
    let price = visit
        .state
        .content
        .rules
        .garage
        .part_price(CarModel::Overkill, Part::Booster, 1)
        .unwrap();
    let booster = |visit: &Visit| {
        (
            visit.state.profile().chosen_car().unwrap().upgrades.booster,
            visit.state.profile().cash,
        )
    };
    visit.give_cash(price - 1);
    visit.press(&[ArrowDown, Enter, Enter]);
    assert_eq!(booster(&visit), (0, price - 1));
    visit.give_cash(price);
    visit.press(&[Enter]);
    assert_eq!(booster(&visit), (1, 0));
    visit.press(&[ArrowDown, Enter]);
    assert_eq!(booster(&visit), (0, price * 9 / 10));
}

#[test]
fn a_name_is_typed_in_any_script_or_spelled_with_a_gamepad() {
    let mut visit = Visit::at(Screen::NewPlayer);
    for letter in "Жаws x".chars() {
        visit.send(Input::KeyDown {
            key: KeyCode::KeyS,
            text: Some(letter),
            is_repeat: false,
        });
    }
    visit.press(&[Backspace]);
    for step in [Move::Down, Move::Right, Move::Down] {
        visit.menu.apply_move(step, &mut visit.state);
    }
    visit.press_button(Button::South);
    visit.press(&[KeyCode::ArrowUp, KeyCode::ArrowUp, Enter]);
    assert_eq!(visit.saved().profile().name, "Жаws B");
}

#[test]
fn a_rebound_key_is_saved_and_escape_keeps_the_old_one() {
    let mut visit = Visit::at(Screen::Bindings);
    visit.press(&[Enter, KeyCode::KeyI, ArrowDown, Enter, Escape]);
    let controls = visit.saved().options.controls;
    assert_eq!(
        controls.keys(Scheme::Keyboard, Control::Throttle),
        [KeyCode::KeyI, KeyCode::KeyW]
    );
    assert_eq!(
        controls.keys(Scheme::Keyboard, Control::Brake),
        [KeyCode::KeyS, ArrowDown]
    );
}

#[test]
fn taking_a_key_from_another_action_is_told() {
    let mut visit = Visit::at(Screen::Binding(Control::Boost));
    visit.press(&[KeyCode::KeyW]);
    assert_eq!(
        visit.state.notices.all(),
        "Throttle was W, Up, and is now Up"
    );
}

#[test]
fn a_copy_of_the_game_can_be_reached_with_the_keys_alone() {
    let root = crate::testing::folder_with(&[("a/notes", b""), ("b/RC/RCCarsDB/stone.sb", b"")]);
    let mut visit = Visit::at(Screen::Browse);
    visit.state.choices.browsed.0 = root.path().join("a");
    visit.press(&[Enter, ArrowDown, ArrowDown, Enter, KeyCode::ArrowUp]);
    let expected = Request::ChangeGame(root.path().join("b").join("RC"));
    assert_eq!(visit.press(&[Enter]), Some(expected));
}

#[test]
fn a_gamepad_button_is_rebound() {
    let mut visit = Visit::at(Screen::Controls);
    visit.press(&[ArrowDown, ArrowDown, ArrowDown]);
    for button in [Button::South, Button::South, Button::East] {
        visit.press_button(button);
    }
    assert_eq!(
        visit.state.options.controls.buttons(Control::Throttle),
        [Button::East, Button::RightTrigger2]
    );
}

#[test]
fn the_mouse_steps_a_value_by_its_arrows_and_goes_back() {
    let mut visit = Visit::at(Screen::Sound);
    let mut click = |pixel| {
        visit.send(Input::PointerMoved(pixel));
        visit.send(Input::MouseDown);
        visit.state.options.sound.effects.0
    };
    assert_eq!(
        [
            [215.0, 130.0],
            [455.0, 130.0],
            [455.0, 130.0],
            [700.0, 130.0]
        ]
        .map(&mut click),
        [60, 70, 80, 80]
    );
    visit.send(Input::MouseBack);
    assert_eq!(*visit.menu.screen(), Screen::Main);
}

#[test]
fn every_screen_that_can_be_reached_fits_a_small_window() {
    let mut visit = Visit::at(Screen::Main);
    let mut pending = vec![Screen::Main];
    let mut seen = Vec::new();
    let mut view = MenuView::default();
    while let Some(screen) = pending.pop() {
        if seen.contains(&screen) {
            continue;
        }
        let mut menu = Menu::new(screen.clone(), &visit.state);
        let mut frame = Frame::default();
        frame.begin([400, 300]);
        view.draw(&mut menu, &visit.state, &mut frame);
        let is_inside =
            |&[x, y]: &[f32; 2]| (-0.1..=400.1).contains(&x) && (-0.1..=300.1).contains(&y);
        assert!(
            frame
                .canvas
                .quads()
                .iter()
                .flat_map(|quad| &quad.corners)
                .all(is_inside),
            "{screen:?}"
        );
        for item in menu.page.items.iter().filter(|item| !item.is_choice) {
            if let Outcome::Open(next) = (item.action)(&mut visit.state, 1) {
                pending.push(next);
            }
        }
        seen.push(screen);
    }
    assert_eq!(seen.len(), 47);
}

#[test]
fn the_language_option_translates_the_menus_and_is_saved() {
    let mut visit = Visit::at(Screen::Options);
    let languages = visit
        .menu
        .page
        .items
        .iter()
        .position(|item| item.label == "Language");
    visit.menu.set_focus(languages.unwrap());
    visit.press(&[ArrowRight]);
    assert!(visit.menu.text().contains("Język: Polski"));
    visit.press(&[ArrowRight]);
    assert!(visit.menu.text().contains("Язык: Русский"));
    assert_eq!(visit.saved().options.language, "russian");
    let refusal = crate::words::of_refusal(rccars_sim::career::Refusal::WinsMissing);
    assert_eq!(
        refusal.translated(visit.state.catalogue()),
        "Нужна победа на всех остальных трассах"
    );
}

#[test]
fn a_mod_adds_a_language_with_english_for_what_it_lacks() {
    let file = "msgid \"\"\nmsgstr \"Language: de\\n\"\n\nmsgid \"Back\"\nmsgstr \"Zurück\"\n";
    let folder = crate::testing::folder_with(&[("languages/de.po", file.as_bytes())]);
    let mut visit = Visit::at(Screen::Options);
    visit.state.content = crate::testing::modded(&[&folder]);
    visit.state.content.set_language("de");
    visit.menu.refresh(&visit.state);
    let text = visit.menu.text();
    assert!(text.contains("Language: Deutsch"), "{text}");
    assert!(text.contains("Zurück"), "{text}");
}

#[test]
fn a_choice_of_one_has_no_arrows() {
    let mut visit = Visit::at(Screen::Players);
    assert!(!visit.menu.page.items[0].is_choice);
    let second = visit.state.content.rules.new_profile("Ann");
    visit.state.players.add(second, &mut visit.state.notices);
    visit.menu.refresh(&visit.state);
    assert!(visit.menu.page.items[0].is_choice);
    // A new player owns one car.
    assert!(!Visit::at(Screen::QuickRace).menu.page.items[2].is_choice);
}

#[test]
fn the_garage_compares_a_car_with_its_next_part_and_its_last() {
    let mut visit = Visit::at(Screen::Part(Part::Tyres));
    visit.give_cash(100_000);
    visit.press(&[Enter]);
    let tyres = |visit: &Visit| {
        let page::Panel::Car { car, offer, .. } = visit.menu.panel() else {
            panic!("no car")
        };
        [car.upgrades.tyres, offer.unwrap().tyres]
    };
    assert_eq!(tyres(&visit), [1, 2]);
    visit.press(&[ArrowDown]);
    assert_eq!(tyres(&visit), [1, 0]);
}

#[test]
fn the_main_menu_returns_after_the_last_page_of_the_credits() {
    let mut visit = Visit::at(Screen::Credits);
    let pages = credits::pages(&visit.state.content.kit).len() as f32;
    visit.menu.advance(6.5 * pages - 0.1, &visit.state);
    assert_eq!(*visit.menu.screen(), Screen::Credits);
    visit.menu.advance(0.2, &visit.state);
    assert_eq!(*visit.menu.screen(), Screen::Main);
}
