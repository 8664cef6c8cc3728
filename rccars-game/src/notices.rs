//! Messages that the player should see, whatever is on the screen.

use std::collections::VecDeque;

use rccars_fx::draw::{Frame, Rect};
use rccars_fx::ui::{Align, Face, Kit, Phrase, Screen, Style};

use crate::words::with_plain_quotes;

const READING_SECONDS: f32 = 2.0;
const SECONDS_PER_CHARACTER: f32 = 0.05;
const LINE_PITCH: f32 = 20.0;

/// A queue of messages. They are shown one at a time in the player's language, and logged in
/// English.
#[derive(Debug, Default)]
pub(crate) struct Notices {
    queue: VecDeque<Phrase>,
    /// How long the first has been shown, in seconds.
    age: f32,
}

impl Notices {
    pub(crate) fn inform(&mut self, message: impl Into<Phrase>) {
        self.add(log::Level::Info, message.into());
    }

    pub(crate) fn warn(&mut self, message: impl Into<Phrase>) {
        self.add(log::Level::Warn, message.into());
    }

    /// Adds the notices that another thread has collected. That thread has logged them already.
    pub(crate) fn append(&mut self, mut other: Self) {
        other.queue.retain(|message| !self.queue.contains(message));
        self.queue.append(&mut other.queue);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    fn add(&mut self, level: log::Level, message: Phrase) {
        if !self.queue.contains(&message) {
            log::log!(level, "{message}");
            self.queue.push_back(message);
        }
    }

    pub(crate) fn advance(&mut self, seconds: f32) {
        let Some(first) = self.queue.front() else {
            return;
        };
        self.age += seconds;
        if self.age > READING_SECONDS + SECONDS_PER_CHARACTER * first.to_string().len() as f32 {
            self.queue.pop_front();
            self.age = 0.0;
        }
    }

    pub(crate) fn draw(&self, kit: &Kit, frame: &mut Frame) {
        let Some(message) = self.queue.front() else {
            return;
        };
        let message = &with_plain_quotes(&message.translated(kit.catalogue()));
        let placement = Screen::new(frame.area()).pinned(Align::Centre, Align::Start);
        let mut painter = kit.painter(&mut frame.canvas, placement);
        let style = Style::new(Face::Small).scaled(0.85).aligned(Align::Centre);
        let width = painter.measure(message, style).min(700.0) + 1.0;
        let area = Rect::new(400.0 - width / 2.0, 16.0, width, 8.0 * LINE_PITCH);
        let height = painter.paragraph_height(message, area, LINE_PITCH, style);
        painter.rounded(
            Rect::new(area.x - 14.0, area.y - 7.0, width + 28.0, height + 14.0),
            10.0,
            [10, 16, 34, 240],
        );
        painter.paragraph(message, area, LINE_PITCH, style);
    }

    #[cfg(test)]
    pub(crate) fn all(&self) -> String {
        Vec::from_iter(self.queue.iter().map(Phrase::to_string)).join("\n")
    }
}
