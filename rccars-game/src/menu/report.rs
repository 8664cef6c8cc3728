//! A text of any length, such as a compiler's message, as the pages of a panel.

use super::page::{Item, Panel};
use super::paging::page_of;
use crate::state::State;

/// About as many characters and lines as the narrowest panel holds. The view makes a page that
/// does not fit smaller.
const COLUMNS: usize = 48;
const LINES: usize = 17;

/// The panel of the page that the player has turned to, and an item to turn it if there are more.
pub(super) fn paged(state: &State, heading: &str, text: &str) -> (Panel, Option<Item>) {
    let (body, turn) = page_of(
        state,
        pages(text),
        1,
        state.choices.text_page,
        |state, page| state.choices.text_page = page,
    );
    let panel = Panel::Report {
        heading: heading.into(),
        body: body.concat(),
    };
    (panel, turn)
}

/// The panel of the first page only. It ends in dots if the text goes on.
pub(super) fn opening(heading: &str, text: &str) -> Panel {
    let pages = pages(text);
    let more = if pages.len() > 1 { " ..." } else { "" };
    Panel::Report {
        heading: heading.into(),
        body: format!("{}{more}", pages[0]),
    }
}

/// Splits `text` into one or more pages. A word that is longer than a line, such as a path, is
/// broken.
fn pages(text: &str) -> Vec<String> {
    let mut pages = Vec::new();
    let mut page = String::new();
    let mut line = 0;
    let mut column = 0;
    for word in crate::words::with_plain_quotes(text).split_inclusive([' ', '\n']) {
        let letters: Vec<char> = word.chars().collect();
        for (index, part) in letters.chunks(COLUMNS).enumerate() {
            if column + part.len() > COLUMNS {
                line += 1;
                column = 0;
            }
            if line >= LINES {
                pages.push(std::mem::take(&mut page).trim().to_owned());
                line = 0;
            }
            if index > 0 && !part[0].is_whitespace() {
                page.push('\n');
            }
            page.extend(part);
            column += part.len();
        }
        if word.ends_with('\n') {
            line += 1;
            column = 0;
        }
    }
    pages.push(page.trim().to_owned());
    pages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_of_a_long_text_is_lost() {
        let words: Vec<_> = (0..600).map(|number| format!("word{number}")).collect();
        let pages = pages(&words.join(" "));
        assert_eq!(pages.len(), 6);
        assert_eq!(pages.join(" "), words.join(" "));
    }
}
