//! The menus. `screens` says what each has and does, this module moves through them, and `view`
//! draws them; only that knows of pixels.

mod credits;
mod field;
mod money;
mod page;
mod paging;
mod report;
mod screens;
#[cfg(test)]
mod tests;
mod view;

use gilrs::Button;
use rccars_audio::MenuCue;
use winit::keyboard::KeyCode;

pub(crate) use field::Field;
pub(crate) use money::Money;
pub(crate) use page::{GridEntry, Recording, ReplayUse, Request};
pub(crate) use screens::{RoomScreen, Screen};
pub(crate) use view::{Banner, MenuView};

use self::page::{Outcome, Page};
use self::view::Layout;
use crate::input::{Input, Move};
use crate::state::State;

/// A stack of screens, each with its focused item.
pub(crate) struct Menu {
    stack: Vec<(Screen, usize)>,
    /// The top screen's content.
    page: Page,
    /// The frame's size and the pointer's place in it, in pixels.
    size: [u32; 2],
    pointer: [f32; 2],
    /// Seconds since the last screen was opened.
    age: f32,
    /// The sounds for the player's actions since the game last took them.
    pub(crate) cues: Vec<MenuCue>,
}

impl Menu {
    pub(crate) fn new(root: Screen, state: &State) -> Self {
        let page = root.page(state);
        Self {
            stack: vec![(root.clone(), root.first_focus(&page))],
            page,
            size: [800, 600],
            pointer: [-1.0; 2],
            age: 0.0,
            cues: Vec::new(),
        }
    }

    pub(crate) fn screen(&self) -> &Screen {
        &self.top().0
    }

    pub(crate) fn open(&mut self, screen: Screen, state: &State) {
        self.page = screen.page(state);
        let focus = screen.first_focus(&self.page);
        self.stack.push((screen, focus));
        self.age = 0.0;
    }

    /// Lets `seconds` pass. The credits close after their last page.
    pub(crate) fn advance(&mut self, seconds: f32, state: &State) {
        self.age += seconds;
        if let page::Panel::Credits(pages) = &self.page.panel
            && credits::position(self.age).0 >= pages.len()
        {
            self.stack.pop();
            self.refresh(state);
        }
    }

    /// Goes back from the screen of a track that did not compile, if that is showing.
    pub(crate) fn close_fault(&mut self, state: &State) {
        self.stack
            .pop_if(|(screen, _)| matches!(screen, Screen::Fault { .. }));
        self.refresh(state);
    }

    /// The items with their values, a line for each, and then the words of the panel.
    #[cfg(test)]
    pub(crate) fn text(&self) -> String {
        let items = self
            .page
            .items
            .iter()
            .map(|item| format!("{}: {}\n", item.label, item.value));
        let mut text = String::from_iter(items);
        if let page::Panel::Report { body, .. } | page::Panel::Text { body, .. } = self.panel() {
            text += body;
        }
        text
    }

    /// The label of the item that has the focus.
    #[cfg(test)]
    pub(crate) fn focused(&self) -> &str {
        &self.page.items[self.focus()].label
    }

    /// Rebuilds the page from `state`.
    pub(crate) fn refresh(&mut self, state: &State) {
        self.page = self.screen().page(state);
        self.set_focus(self.focus().min(self.page.items.len() - 1));
    }

    /// Handles one input. `pressed` is the gamepad button that `input` has newly pressed, if any.
    pub(crate) fn handle(
        &mut self,
        input: &Input,
        pressed: Option<Button>,
        state: &mut State,
    ) -> Option<Request> {
        if self.capture(input, pressed, state) {
            return None;
        }
        match *input {
            // Accept and Back do not repeat, or a held key would run through several screens.
            Input::KeyDown { key, is_repeat, .. } => {
                let step = Move::of_key(key)
                    .filter(|step| !is_repeat || !matches!(step, Move::Accept | Move::Back))?;
                self.apply_move(step, state)
            }
            Input::PointerMoved(pixel) => {
                self.pointer = pixel;
                let (item, _) = self.layout().hit(pixel)?;
                self.move_focus(item);
                None
            }
            Input::MouseDown => {
                let (item, step) = self.layout().hit(self.pointer)?;
                self.set_focus(item);
                self.use_item(step, state)
            }
            Input::MouseBack => self.apply_move(Move::Back, state),
            Input::Wheel(notches) => {
                self.apply_move(if notches > 0.0 { Move::Up } else { Move::Down }, state)
            }
            _ => self.apply_move(Move::of_button(pressed?)?, state),
        }
    }

    pub(crate) fn apply_move(&mut self, step: Move, state: &mut State) -> Option<Request> {
        let count = self.page.items.len();
        let is_choice = self.page.items[self.focus()].is_choice;
        let is_row = self.layout().is_row;
        match step {
            Move::Left if is_choice => return self.use_item(-1, state),
            Move::Right if is_choice => return self.use_item(1, state),
            Move::Left | Move::Right if !is_row => {}
            Move::Up | Move::Left => self.move_focus((self.focus() + count - 1) % count),
            Move::Down | Move::Right => self.move_focus((self.focus() + 1) % count),
            Move::Accept => return self.use_item(1, state),
            Move::Back => return self.apply_outcome(Outcome::Back, state),
        }
        None
    }

    fn use_item(&mut self, step: isize, state: &mut State) -> Option<Request> {
        let item = &self.page.items[self.focus()];
        if item.refusal.is_some() {
            return None;
        }
        let outcome = (item.action)(state, step);
        self.cues.push(match outcome {
            Outcome::Request(Request::Start(_)) => MenuCue::RacePress,
            _ if item.is_choice => MenuCue::ArrowPress,
            _ => MenuCue::ButtonPress,
        });
        self.apply_outcome(outcome, state)
    }

    fn apply_outcome(&mut self, outcome: Outcome, state: &mut State) -> Option<Request> {
        let mut request = None;
        match outcome {
            Outcome::Stay => {}
            Outcome::BackTwice => {
                self.stack.pop();
                return self.apply_outcome(Outcome::Back, state);
            }
            Outcome::Open(screen) => {
                self.cues.push(MenuCue::NextScreen);
                self.open(screen, state);
            }
            Outcome::Back if self.stack.len() > 1 => {
                self.cues.push(MenuCue::PreviousScreen);
                self.stack.pop();
            }
            Outcome::Back => match self.screen().back_request() {
                // On a root screen, Back only moves the focus to the last item, which quits.
                None => self.move_focus(self.page.items.len() - 1),
                back_request => request = back_request,
            },
            Outcome::Request(asked) => request = Some(asked),
        }
        state.save();
        self.refresh(state);
        request
    }

    /// Passes the input to a screen that reads raw keys, for a text or a binding. Returns whether
    /// one used it.
    fn capture(&mut self, input: &Input, pressed: Option<Button>, state: &mut State) -> bool {
        let is_escape = matches!(
            input,
            Input::KeyDown {
                key: KeyCode::Escape,
                ..
            }
        );
        if is_escape || pressed == Some(Button::Start) {
            return false;
        }
        let outcome = if let Screen::Binding(control) = *self.screen() {
            screens::capture_binding(state, control, input, pressed)
        } else if let Some(field) = self.screen().field()
            && field.edit(input, state)
        {
            self.set_focus(0);
            Some(Outcome::Stay)
        } else {
            None
        };
        let Some(outcome) = outcome else { return false };
        self.apply_outcome(outcome, state);
        true
    }

    /// The focused item's panel, or else the page's.
    fn panel(&self) -> &page::Panel {
        self.page.items[self.focus()]
            .panel
            .as_ref()
            .unwrap_or(&self.page.panel)
    }

    fn layout(&self) -> Layout {
        Layout::new(self.size, &self.page)
    }

    fn top(&self) -> &(Screen, usize) {
        self.stack.last().expect("the root is never removed")
    }

    fn focus(&self) -> usize {
        self.top().1
    }

    fn set_focus(&mut self, item: usize) {
        if let Some((_, focus)) = self.stack.last_mut() {
            *focus = item;
        }
    }

    fn move_focus(&mut self, item: usize) {
        if item != self.focus() {
            self.cues.push(if self.page.items[item].is_choice {
                MenuCue::ArrowFocus
            } else {
                MenuCue::ButtonFocus
            });
            self.set_focus(item);
        }
    }
}
