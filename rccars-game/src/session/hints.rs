//! Teaching the controls: a card in the first race with each device, and advice when it is needed.

use rccars_fx::draw::{Frame, Rect};
use rccars_fx::tr;
use rccars_fx::ui::{Align, Face, Painter, Screen, Style};
use rccars_physics::UP;
use rccars_sim::{Phase, RaceCar, TICK};

use super::Session;
use super::legend::{KEY_CAP, PLATE};
use crate::input::{Control, Held, Scheme, button_label};
use crate::state::State;
use crate::store::{Hint, Hints};

/// How long the card stays after the start, and the longest that a piece of advice stays, in
/// seconds.
const CARD_SECONDS: f32 = 8.0;
const ADVICE_SECONDS: f32 = 6.0;
/// A car counts as overturned when the vertical part of its up axis is less than this.
const OVERTURNED: f32 = 0.3;
/// In m/s. Below this speed a car has stopped tumbling, and above it a boost is useful.
const WALKING_PACE: f32 = 1.0;
/// The share of a full tank that is worth a hint.
const BOOST_WORTH_A_HINT: f32 = 0.25;

/// The card's area on a whole screen, above the boost gauge.
const CARD: Rect = Rect::new(14.0, 226.0, 222.0, 188.0);
/// The card's area in a half of the screen: beside the dial, between the lap times and the gaps.
const HALF_CARD: Rect = Rect::new(310.0, 166.0, 333.0, 282.0);
/// The card's area in a quarter: between the gaps and the dial. It leaves out the cameras to fit.
const QUARTER_CARD: Rect = Rect::new(12.0, 234.0, 266.0, 160.0);
const QUARTER_CARD_LINES: usize = 6;
/// A view that shares the screen has smaller units, so its advice is this much larger.
const SHARED_SCALE: f32 = 1.5;
const ADVICE_CENTRE: [f32; 2] = [400.0, 224.0];
const WIDEST_ADVICE: f32 = 600.0;

/// The state of one seat's hints.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SeatHints {
    /// The race's tick at the last update.
    tick: u32,
    /// The card that is showing.
    card: Option<Hint>,
    /// The hint that the car's situation calls for, and for how many seconds it has done so.
    need: Option<(Hint, f32)>,
    /// Whether that need has been counted as shown.
    is_counted: bool,
}

impl SeatHints {
    /// Advances by `seconds` in which `need` has held. Returns whether that counted a showing in
    /// `hints`.
    fn update(&mut self, need: Option<Hint>, seconds: f32, hints: &mut Hints) -> bool {
        match &mut self.need {
            Some((hint, age)) if need == Some(*hint) => *age += seconds,
            _ => {
                self.need = need.map(|hint| (hint, 0.0));
                self.is_counted = false;
            }
        }
        let begins = |&(hint, age): &(Hint, f32)| {
            !self.is_counted && age >= delay_of(hint) && hints.is_due(hint)
        };
        let Some((hint, _)) = self.need.filter(begins) else {
            return false;
        };
        hints.count(hint);
        self.need = Some((hint, 0.0));
        self.is_counted = true;
        true
    }

    fn advice(self) -> Option<Hint> {
        let (hint, age) = self.need?;
        (self.is_counted && age < ADVICE_SECONDS).then_some(hint)
    }
}

/// How long a need lasts before its hint shows, in seconds.
fn delay_of(hint: Hint) -> f32 {
    match hint {
        // The cockpit has waited already before it calls a car stuck.
        Hint::Keyboard | Hint::Gamepad | Hint::SharedKeyboard | Hint::Stuck => 0.0,
        Hint::Overturned => 0.5,
        Hint::WrongWay => 2.5,
        Hint::Boost => 12.0,
    }
}

fn need_of(racer: &RaceCar, is_stuck: bool) -> Option<Hint> {
    let car = racer.car();
    let is_slow = car.speed() < WALKING_PACE;
    let has_boost = car.turbo() >= BOOST_WORTH_A_HINT * car.tuning().turbo_capacity;
    if is_slow && (car.pose() * UP).dot(&UP) < OVERTURNED {
        Some(Hint::Overturned)
    } else if is_stuck {
        Some(Hint::Stuck)
    } else if racer.player()?.guidance().is_wrong_way() {
        Some(Hint::WrongWay)
    } else {
        (has_boost && !is_slow).then_some(Hint::Boost)
    }
}

impl Session {
    /// Decides which hints each seat sees. Call it after the ticks of an update.
    pub(crate) fn update_hints(&mut self, held: &Held, state: &mut State) {
        if self.is_spectating() {
            self.seat_hints = Default::default();
            return;
        }
        let race = self.source.race();
        let hints = &mut state.options.hints;
        let mut has_changed = false;
        for (seat, (seat_hints, &car)) in self
            .seat_hints
            .iter_mut()
            .zip(self.seats.iter())
            .enumerate()
        {
            let racer = &race.cars()[car];
            let ticks = race.ticks().saturating_sub(seat_hints.tick);
            seat_hints.tick = race.ticks();
            let is_driving = race.phase() == Phase::Racing && !racer.course().is_finished();
            let need = need_of(racer, self.cockpit.is_stuck(seat)).filter(|_| is_driving);
            has_changed |= seat_hints.update(need, ticks as f32 * TICK, hints);
            if racer.car().is_boosting() && hints.is_due(Hint::Boost) {
                hints.retire(Hint::Boost);
                has_changed = true;
            }
            if race.clock() < CARD_SECONDS {
                let card = match held.scheme_of(seat, self.seats.len()) {
                    Scheme::Keyboard => Hint::Keyboard,
                    Scheme::FirstPlayer | Scheme::SecondPlayer => Hint::SharedKeyboard,
                    Scheme::Gamepad => Hint::Gamepad,
                };
                seat_hints.card = hints.is_due(card).then_some(card);
            } else if let Some(card) = seat_hints.card.take() {
                // The card counts as shown only once its time is up, so a player who leaves early
                // sees it again.
                hints.retire(card);
                has_changed = true;
            }
        }
        if has_changed {
            state.save();
        }
    }

    pub(crate) fn draw_hints(&self, held: &Held, state: &State, frame: &mut Frame) {
        let kit = &state.content.kit;
        let views = self.seats.len().min(frame.views().len());
        for seat in 0..views {
            let screen = Screen::new(frame.views()[seat].viewport);
            // Advice hides the card, because it is more urgent and could overlap it.
            if let Some(advice) = self.advice(seat, held, state) {
                let scale = if views > 1 { SHARED_SCALE } else { 1.0 };
                draw_advice(
                    &mut kit.painter(&mut frame.canvas, screen.centred()),
                    &advice,
                    scale,
                );
            } else if self.seat_hints[seat].card.is_some() {
                let lines = card_lines(state, held.scheme_of(seat, self.seats.len()));
                let placement = screen.pinned(Align::Start, Align::Centre);
                let painter = &mut kit.painter(&mut frame.canvas, placement);
                match views {
                    1 => draw_card(painter, CARD, &lines),
                    2 => draw_card(painter, HALF_CARD, &lines),
                    _ => draw_card(painter, QUARTER_CARD, &lines[..QUARTER_CARD_LINES]),
                }
            }
        }
    }

    /// The advice that a seat is being given.
    pub(crate) fn advice(&self, seat: usize, held: &Held, state: &State) -> Option<String> {
        let key = |control| input_of(state, held.scheme_of(seat, self.seats.len()), control);
        Some(match self.seat_hints[seat].advice()? {
            Hint::Stuck => match key(Control::Reset) {
                Some(key) => {
                    tr!(state, "Stuck? Press {key} to reset the car", key = key).to_string()
                }
                None => tr!(state, "Stuck? Reset the car from the pause menu").into(),
            },
            Hint::Overturned => tr!(
                state,
                "Press {key} to get back on your wheels",
                key = key(Control::Jump)?
            )
            .to_string(),
            Hint::WrongWay => tr!(
                state,
                "Turn round, or press {key} to reset the car",
                key = key(Control::Reset)?
            )
            .to_string(),
            Hint::Boost => {
                tr!(state, "Hold {key} to boost", key = key(Control::Boost)?).to_string()
            }
            Hint::Keyboard | Hint::Gamepad | Hint::SharedKeyboard => return None,
        })
    }

    /// The card that a seat is being shown.
    #[cfg(test)]
    pub(crate) fn card(&self, seat: usize) -> Option<Hint> {
        self.seat_hints[seat].card
    }
}

/// The name of the first key, button or axis of a control.
fn input_of(state: &State, scheme: Scheme, control: Control) -> Option<String> {
    let controls = &state.options.controls;
    let catalogue = state.catalogue();
    if scheme != Scheme::Gamepad {
        let &key = controls.keys(scheme, control).first()?;
        return Some(state.key_labels.label(key, catalogue));
    }
    let axis = controls
        .gamepad_axes
        .get(&control)
        .map(|axis| axis.label(catalogue));
    axis.or_else(|| Some(button_label(*controls.buttons(control).first()?, catalogue)))
}

/// Each line's action and its inputs.
fn card_lines(state: &State, scheme: Scheme) -> [(&str, Vec<String>); 8] {
    let inputs = |controls: &[Control]| {
        controls
            .iter()
            .filter_map(|&control| input_of(state, scheme, control))
            .collect()
    };
    let line = |control: Control| (control.label(state.catalogue()), inputs(&[control]));
    let steering = if scheme == Scheme::Gamepad {
        vec![tr!(state, "Left stick").to_owned()]
    } else {
        inputs(&[Control::Left, Control::Right])
    };
    [
        line(Control::Throttle),
        line(Control::Brake),
        (tr!(state, "Steer"), steering),
        line(Control::Boost),
        line(Control::Jump),
        line(Control::Reset),
        line(Control::View),
        line(Control::LookBack),
    ]
}

fn draw_advice(painter: &mut Painter, advice: &str, scale: f32) {
    let style = Style::new(Face::Large).scaled(scale).aligned(Align::Centre);
    let width = painter.measure(advice, style).min(WIDEST_ADVICE * scale);
    let height = 44.0 * scale;
    painter.rounded(
        Rect::centred(ADVICE_CENTRE, [width + height, height]),
        12.0,
        PLATE,
    );
    painter.label(advice, Rect::centred(ADVICE_CENTRE, [width, height]), style);
}

fn draw_card(painter: &mut Painter, area: Rect, lines: &[(&str, Vec<String>)]) {
    let scale = area.width / CARD.width;
    let style = Style::new(Face::Small).scaled(0.88 * scale);
    let margin = 8.0 * scale;
    let pitch = (area.height - 2.0 * margin) / lines.len() as f32;
    painter.rounded(area, 12.0, PLATE);
    for (index, (action, inputs)) in lines.iter().enumerate() {
        let top = area.y + margin + index as f32 * pitch;
        let left = area.x + 1.5 * margin;
        let mut right = area.x + area.width - margin;
        for input in inputs.iter().rev() {
            let widest = 0.5 * area.width / inputs.len() as f32;
            let width = (painter.measure(input, style) + 1.5 * margin).clamp(pitch, widest);
            let cap = Rect::new(right - width, top + 0.07 * pitch, width, 0.86 * pitch);
            painter.rounded(cap, 0.6 * margin, KEY_CAP);
            painter.label(
                input,
                Rect::centred(cap.centre(), [width - margin, pitch]),
                style.aligned(Align::Centre),
            );
            right -= width + 0.5 * margin;
        }
        painter.label(action, Rect::new(left, top, right - left, pitch), style);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_waits_for_a_lasting_need_and_comes_three_times() {
        let mut seat_hints = SeatHints::default();
        let mut hints = Hints::default();
        let mut seconds_shown = |seconds: u32| {
            seat_hints.update(None, 1.0, &mut hints);
            let is_shown = |_: &u32| {
                seat_hints.update(Some(Hint::WrongWay), 1.0, &mut hints);
                seat_hints.advice() == Some(Hint::WrongWay)
            };
            (0..seconds).filter(is_shown).count()
        };
        assert_eq!([2, 60, 5, 60, 60].map(&mut seconds_shown), [0, 6, 2, 6, 0]);
    }
}
