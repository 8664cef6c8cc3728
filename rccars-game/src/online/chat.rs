//! What has been said in a room, and the line that the player is writing.

use std::collections::VecDeque;
use std::time::Instant;

use rccars_fx::ui::Catalogue;
use rccars_net::Notice;

/// Older lines are forgotten.
const MAX_LINES: usize = 200;

#[derive(Debug)]
pub(crate) struct ChatLine {
    /// Who wrote it, unless it is news of the room.
    pub(crate) speaker: Option<String>,
    pub(crate) text: String,
    pub(crate) arrived: Instant,
}

#[derive(Debug, Default)]
pub(crate) struct Chat {
    /// The history, oldest first.
    pub(crate) lines: VecDeque<ChatLine>,
    /// The line that the player is writing.
    pub(crate) draft: String,
    /// Whether the keys go to the draft, and not to the car or the lobby.
    pub(crate) is_typing: bool,
    /// How many of the latest lines the history has been scrolled back past.
    pub(crate) scroll: usize,
}

impl Chat {
    pub(crate) fn add_notice(&mut self, notice: &Notice, catalogue: &Catalogue) {
        if let Notice::Said(name, line) = notice {
            self.add(Some(name.to_string()), line.to_string());
        } else {
            self.add_news(crate::words::of_notice(notice).translated(catalogue));
        }
    }

    pub(crate) fn add_news(&mut self, text: String) {
        self.add(None, text);
    }

    fn add(&mut self, speaker: Option<String>, text: String) {
        if self.lines.len() == MAX_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(ChatLine {
            speaker,
            text,
            arrived: Instant::now(),
        });
        // While the history is scrolled back, a new line must not move what the player is reading.
        if self.scroll > 0 {
            self.scroll_by(1);
        }
    }

    /// Scrolls this many lines further back, but not past the oldest.
    pub(crate) fn scroll_by(&mut self, lines: isize) {
        let oldest = self.lines.len().saturating_sub(1);
        self.scroll = self.scroll.saturating_add_signed(lines).min(oldest);
    }
}
