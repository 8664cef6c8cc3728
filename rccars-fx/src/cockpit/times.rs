//! The times to chase: the running lap, the best, the next medal, the split and the gaps.

use std::fmt::{self, Display};

use rccars_sim::{Gap, Medal, Mode, Race, RaceTime, Times};

use super::medal::{colour_of, draw_medal, medal_name};
use super::{driver_name, palette};
use crate::draw::{Rect, Rgba, WHITE};
use crate::math::ramp;
use crate::tr;
use crate::ui::{Align, Face, Painter, Style};

/// The width of the panels, in units. It is that of the map's panel without its clear margin.
pub(super) const WIDTH: f32 = 161.0;
const ROW: f32 = 23.0;
const PADDING: [f32; 2] = [10.0, 4.0];
const RADIUS: f32 = 11.0;
/// The height of the panel when it shows both gaps.
pub(super) const GAPS_HEIGHT: f32 = 2.0 * (ROW + PADDING[1]);
/// The room for a time and for a gap, in units.
const TIME_WIDTH: f32 = 68.0;
const GAP_WIDTH: f32 = 50.0;
/// A split begins to fade after the first of these times and is gone after the second, in seconds.
const SPLIT_LIFE: [f32; 2] = [2.6, 3.0];
const CAPTION: Style = Style::new(Face::Small)
    .scaled(0.9)
    .coloured(palette::CAPTION);
const VALUE: Style = Style::new(Face::Large).scaled(0.8).aligned(Align::End);

/// A difference in seconds with its sign, to this many decimals. From a minute on it is a time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Difference(pub(super) f32, pub(super) usize);

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(seconds, decimals) = *self;
        if seconds.abs() < 60.0 {
            write!(f, "{seconds:+.decimals$}")
        } else {
            write!(f, "{:+}", RaceTime(seconds))
        }
    }
}

/// The panel of lap times, with its top left at `corner`.
pub(super) fn draw_laps(
    painter: &mut Painter,
    corner: [f32; 2],
    race: &Race,
    times: &Times,
    medal: Option<(Medal, f32)>,
) {
    // The clock of a ghost race shows the running lap already.
    let is_clocked = matches!(race.setup().mode, Mode::Ghost(_));
    let best = times.lap_to_beat.or(times.best_lap);
    let count = usize::from(!is_clocked) + usize::from(best.is_some()) + medal.iter().len();
    let mut rows = panel(painter, corner, count);
    if !is_clocked && let Some(row) = rows.next() {
        let [caption, value] = divide(row, TIME_WIDTH + 10.0);
        painter.label(tr!(painter, "Lap"), caption, CAPTION);
        // These digits are all of one width, so the running time does not shake.
        let digits = Style::new(Face::Digits).scaled(0.62).aligned(Align::End);
        let seconds = times.lap.or(times.last_lap).unwrap_or(0.0);
        painter.label(RaceTime(seconds), value, digits);
    }
    if let Some(best) = best
        && let Some(row) = rows.next()
    {
        draw_time(
            painter,
            row,
            tr!(painter, "lap time" => "Best"),
            best,
            WHITE,
        );
    }
    if let Some((medal, seconds)) = medal
        && let Some(row) = rows.next()
    {
        draw_medal(painter, medal, [row.x + 5.0, row.centre()[1]], 16.0);
        let [_, row] = divide(row, row.width - 15.0);
        let name = medal_name(painter.kit(), medal);
        draw_time(painter, row, name, seconds, colour_of(medal));
    }
}

fn draw_time(painter: &mut Painter, row: Rect, name: &str, seconds: f32, colour: Rgba) {
    let [caption, value] = divide(row, TIME_WIDTH);
    painter.label(name, caption, CAPTION);
    painter.label(RaceTime(seconds), value, VALUE.coloured(colour));
}

/// The panel of the cars ahead and behind, with its top left at `corner`.
pub(super) fn draw_gaps(painter: &mut Painter, corner: [f32; 2], race: &Race, times: &Times) {
    let gaps = [(times.ahead, true), (times.behind, false)];
    let gaps = gaps
        .into_iter()
        .filter_map(|(gap, is_ahead)| Some((gap?, is_ahead)));
    for (row, (gap, is_ahead)) in panel(painter, corner, gaps.clone().count()).zip(gaps) {
        let [caption, value] = divide(row, GAP_WIDTH);
        let [number, name] = divide(caption, caption.width - 16.0);
        if let Some(place) = race.cars()[gap.car].place() {
            painter.label(place, number, CAPTION.coloured(palette::BEST));
        }
        painter.label(driver_name(painter.kit(), race, gap.car), name, CAPTION);
        draw_gap(painter, value, gap, is_ahead);
    }
}

/// As in the results, a car that is ahead has the lesser time.
fn draw_gap(painter: &mut Painter, area: Rect, gap: Gap, is_ahead: bool) {
    if gap.laps > 0 {
        let sign = if is_ahead { '-' } else { '+' };
        let laps = tr!(painter, "{n} lap" | "{n} laps", n = gap.laps);
        painter.label(format_args!("{sign}{laps}"), area, VALUE);
    } else {
        let sign = if is_ahead { -1.0 } else { 1.0 };
        painter.label(Difference(gap.seconds.copysign(sign), 1), area, VALUE);
    }
}

/// The last checkpoint's time against the best lap's.
pub(super) fn draw_split(painter: &mut Painter, centre: [f32; 2], times: &Times) {
    let Some(split) = times.split.filter(|split| split.age < SPLIT_LIFE[1]) else {
        return;
    };
    let Some(delta) = split.delta else { return };
    let colour = if delta > 0.0 {
        palette::SLOWER
    } else {
        palette::FASTER
    };
    let style = Style::new(Face::Large).aligned(Align::Centre);
    let words = Difference(delta, 2);
    let area = Rect::centred(centre, [painter.measure(words, style) + 28.0, 28.0]);
    painter.set_opacity(1.0 - ramp(SPLIT_LIFE[0], SPLIT_LIFE[1], split.age));
    painter.rounded(area, 14.0, colour);
    painter.label(words, area, style);
    painter.set_opacity(1.0);
}

/// Draws a plate for `count` rows, and returns them.
fn panel(
    painter: &mut Painter,
    [x, y]: [f32; 2],
    count: usize,
) -> impl Iterator<Item = Rect> + use<> {
    if count > 0 {
        let height = count as f32 * ROW + 2.0 * PADDING[1];
        painter.rounded(Rect::new(x, y, WIDTH, height), RADIUS, palette::PANEL);
    }
    (0..count).map(move |row| {
        let top = y + PADDING[1] + row as f32 * ROW;
        Rect::new(x + PADDING[0], top, WIDTH - 2.0 * PADDING[0], ROW)
    })
}

/// The left and right parts of `row`, of which the right one is `width` wide.
pub(super) fn divide(row: Rect, width: f32) -> [Rect; 2] {
    const GUTTER: f32 = 4.0;
    let left = row.width - width;
    [
        Rect {
            width: left - GUTTER,
            ..row
        },
        Rect {
            x: row.x + left,
            width,
            ..row
        },
    ]
}
