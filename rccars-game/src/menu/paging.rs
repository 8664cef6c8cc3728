//! A list that is too long for one screen.

use rccars_fx::tr;

use super::page::Item;
use crate::state::State;

/// The entries on a `page` of `all`, and an item that turns it if there are more. A page beyond
/// the end is the last.
pub(super) fn page_of<T>(
    state: &State,
    all: impl IntoIterator<Item = T>,
    on_a_page: usize,
    page: usize,
    set_page: fn(&mut State, usize),
) -> (Vec<T>, Option<Item>) {
    let all = Vec::from_iter(all);
    let pages = all.len().div_ceil(on_a_page).max(1);
    let page = page.min(pages - 1);
    let turn = Item::choice(
        tr!(state, "Page"),
        page,
        0..pages,
        |page| place(state, page + 1, pages),
        set_page,
    );
    let shown = all.into_iter().skip(page * on_a_page).take(on_a_page);
    (shown.collect(), (pages > 1).then_some(turn))
}

/// A position such as "2 of 5".
pub(super) fn place(state: &State, number: usize, count: usize) -> String {
    tr!(state, "{number} of {count}", number = number, count = count).to_string()
}
