//! The credits: the install's own pages, if it has any, and then the engine's.

use rccars_fx::msgid;
use rccars_fx::ui::Kit;

/// The install's lines have these ids.
const LINES: std::ops::Range<u32> = 50_001..51_000;
const PAGE_END: &str = "$";
/// How long a page is shown, in seconds.
const PAGE_SECONDS: f32 = 6.0;
/// How long the next page takes to slide in, in seconds.
const SLIDE_SECONDS: f32 = 0.5;
const OWN_LINES: [&str; 21] = [
    "rccars",
    msgid!(" An open engine for the game RC Cars"),
    "",
    msgid!("The original game"),
    " Creat Studio",
    "",
    msgid!("Code, built-in game and translations"),
    msgid!(" Written by AI models"),
    "",
    msgid!("Typeface"),
    " DejaVu Sans",
    PAGE_END,
    msgid!("The original's files were studied by"),
    " OpenRCCars",
    " rc_cars_vita",
    " rccars_re",
    " RcCarsRe",
    " MaxsonDev",
    " RCCarsCommunityLauncher",
    "",
    msgid!("Thank you for playing"),
];

pub(super) fn pages(kit: &Kit) -> Vec<Vec<String>> {
    let installed = LINES.map(|id| kit.language().text(id).unwrap_or_default());
    let own = OWN_LINES.map(|line| kit.catalogue().get(line));
    split(installed.chain([PAGE_END]).chain(own))
}

/// Leaves out the empty lines at the end of each page, and the pages that have no others.
fn split<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<Vec<String>> {
    let lines = Vec::from_iter(lines);
    let page = |lines: &[&str]| {
        let last = lines.iter().rposition(|line| !line.trim().is_empty())?;
        Some(lines[..=last].iter().map(|&line| line.to_owned()).collect())
    };
    lines
        .split(|line| line.trim() == PAGE_END)
        .filter_map(page)
        .collect()
}

/// A line that begins with a space is a name.
pub(super) fn is_heading(line: &str) -> bool {
    !line.is_empty() && !line.starts_with(' ')
}

/// The page that is showing after `age` seconds, and how far the next has slid in, from 0 to 1.
pub(super) fn position(age: f32) -> (usize, f32) {
    let period = PAGE_SECONDS + SLIDE_SECONDS;
    (
        (age / period) as usize,
        ((age % period - PAGE_SECONDS) / SLIDE_SECONDS).max(0.0),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dollar_ends_a_page_and_a_space_begins_a_name() {
        let pages = split(["A", " b", "$", "C", "$", "", ""]);
        assert_eq!(pages, [&["A", " b"][..], &["C"]]);
        assert_eq!(["A", " b", "C"].map(is_heading), [true, false, true]);
    }

    #[test]
    fn a_page_stands_for_six_seconds_and_turns_in_half_a_second() {
        assert_eq!(
            [5.9, 6.25, 6.5].map(position),
            [(0, 0.0), (0, 0.5), (1, 0.0)]
        );
    }
}
