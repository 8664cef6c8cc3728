//! What a car can do, as four bars, and what another part would change.

use std::sync::Arc;

use rccars_formats::catalog::{CarId, CarModel};
use rccars_formats::{Install, Warnings};

use rccars_fx::draw::{Rect, WHITE};
use rccars_fx::tr;
use rccars_fx::ui::Painter;
use rccars_physics::{CarParams, CarStats, Upgrades};
use rccars_sim::load_car_params;

use super::layout::between;
use super::theme::{ACCENT, FAINT, FIGURE, GOOD, NOTE, WARNING};

#[derive(Clone, Copy)]
enum Figure {
    Speed,
    Acceleration,
    Grip,
    Boost,
}

impl Figure {
    const ALL: [Self; 4] = [Self::Speed, Self::Acceleration, Self::Grip, Self::Boost];

    /// In km/h, seconds or g. A time that never ends is infinite.
    fn value(self, stats: CarStats) -> f32 {
        match self {
            Self::Speed => stats.top_speed_kmh,
            Self::Acceleration => stats.seconds_to_20_kmh.unwrap_or(f32::INFINITY),
            Self::Grip => stats.grip_g,
            Self::Boost => stats.boost_seconds.unwrap_or(f32::INFINITY),
        }
    }

    /// The value, inverted where needed so that more is always better.
    fn merit(self, stats: CarStats) -> f32 {
        match self {
            Self::Acceleration => self.value(stats).recip(),
            Self::Speed | Self::Grip | Self::Boost => self.value(stats),
        }
    }

    fn number(self, stats: CarStats) -> String {
        let decimals = match self {
            Self::Speed | Self::Boost => 1,
            Self::Acceleration | Self::Grip => 2,
        };
        let value = self.value(stats);
        if value.is_finite() {
            format!("{value:.decimals$}")
        } else {
            "∞".into()
        }
    }

    fn label_and_unit<'a>(self, painter: &Painter<'a>) -> [&'a str; 2] {
        match self {
            Self::Speed => [tr!(painter, "Speed"), tr!(painter, "km/h")],
            Self::Acceleration => [tr!(painter, "0-20 km/h"), tr!(painter, "seconds" => "s")],
            Self::Grip => [tr!(painter, "Grip"), "g"],
            Self::Boost => [tr!(painter, "Boost"), tr!(painter, "seconds" => "s")],
        }
    }
}

/// One car's parameters, and the scale of its bars.
pub(super) struct Figures {
    params: Arc<CarParams>,
    /// The merit of a full bar: the best that a standard car reaches with all parts.
    best: [f32; 4],
}

impl Figures {
    /// `None` if the car does not load. The error is reported elsewhere, when the car is shown or
    /// raced.
    pub(super) fn load(install: &Install, car: CarId) -> Option<Self> {
        let load = |car| load_car_params(install, car, &mut Warnings::new()).ok();
        let params = load(car)?;
        let tuned = CarModel::ALL
            .map(|model| Some(load(model.into())?.stats(Upgrades::all(Upgrades::MAX_LEVEL))));
        let best = Figure::ALL.map(|figure| {
            let merits = tuned.iter().flatten().map(|&stats| figure.merit(stats));
            merits
                .filter(|merit| merit.is_finite())
                .fold(f32::EPSILON, f32::max)
        });
        Some(Self { params, best })
    }

    /// The figures with `parts`. What the parts on `offer` would add is green, and what they would cost red.
    pub(super) fn draw(
        &self,
        painter: &mut Painter,
        area: Rect,
        parts: Upgrades,
        offer: Option<Upgrades>,
    ) {
        let stats = [parts, offer.unwrap_or(parts)].map(|parts| self.params.stats(parts));
        for (index, figure) in Figure::ALL.into_iter().enumerate() {
            let left = 0.52 * (index % 2) as f32;
            let cell = Rect {
                y: area.y + area.height / 2.0 * (index / 2) as f32,
                height: 24.0,
                ..between(area, left, left + 0.48)
            };
            let [now, then] = stats.map(|stats| figure.merit(stats));
            let change = if then > now { GOOD } else { WARNING };
            let [label, unit] = figure.label_and_unit(painter);
            let (words, colour) = match stats.map(|stats| figure.number(stats)) {
                [now, then] if now == then => (format!("{now} {unit}"), WHITE),
                [now, then] => (format!("{now} > {then} {unit}"), change),
            };
            painter.label(label, between(cell, 0.0, 0.42), NOTE);
            painter.label(
                words,
                between(cell, 0.44, 1.0),
                FIGURE.scaled(0.9).coloured(colour),
            );
            let bar = Rect {
                y: cell.y + cell.height,
                height: 7.0,
                ..cell
            };
            painter.rounded(bar, 3.5, FAINT);
            for (merit, colour) in [(now.max(then), change), (now.min(then), ACCENT)] {
                let share = (merit / self.best[index]).clamp(0.0, 1.0);
                painter.rounded(between(bar, 0.0, share), 3.5, colour);
            }
        }
    }
}
