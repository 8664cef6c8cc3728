//! A device's raw axes: telling sticks from pedals, and naming one in a binding.

use std::time::Duration;

use rccars_fx::tr;
use rccars_fx::ui::Catalogue;
use serde::{Deserialize, Serialize};

/// An axis whose first value is beyond this is taken to rest at that end. Devices report an axis
/// only when it moves, so the first value is the best guess at its rest position.
const END_ZONE: f32 = 0.6;
/// How near the centre or an end counts as on it.
const TOLERANCE: f32 = 0.05;
/// If an axis is still for this long somewhere else, the guess at its rest position was wrong.
const SETTLING_TIME: Duration = Duration::from_secs(3);
/// How far an axis must be pushed to be bound.
const BINDING_TRAVEL: f32 = 0.7;

/// One direction of an axis, or a button that has no name, by the system's code for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HalfAxis {
    pub(crate) code: u32,
    pub(crate) negative: bool,
}

impl HalfAxis {
    /// The direction in which the axis is pushed at `value`, if it is pushed far enough to be
    /// bound.
    pub(crate) fn pushed(code: u32, value: f32) -> Option<Self> {
        let negative = value < 0.0;
        (value.abs() > BINDING_TRAVEL).then_some(Self { code, negative })
    }

    pub(crate) fn label(self, catalogue: &Catalogue) -> String {
        // The upper half of a code tells axes from buttons, differently on each system.
        let sign = if self.negative { '-' } else { '+' };
        tr!(
            catalogue,
            "Axis {number}{sign}",
            number = self.code & 0xffff,
            sign = sign
        )
        .to_string()
    }
}

/// Where one axis rests: at 0 for a stick or a wheel, and at -1 or 1 for a pedal or a trigger.
#[derive(Clone, Copy, Debug)]
pub(super) struct Calibration {
    rest: f32,
    value: f32,
    /// When the axis last moved.
    moved: Duration,
    /// Whether the axis has moved since its first value.
    has_travelled: bool,
}

impl Calibration {
    pub(super) fn new(first: f32, now: Duration) -> Self {
        Self {
            rest: if first.abs() > END_ZONE {
                first.signum()
            } else {
                0.0
            },
            value: first,
            moved: now,
            has_travelled: false,
        }
    }

    pub(super) fn set(&mut self, value: f32, now: Duration) {
        if value == self.value {
            return;
        }
        // A digital stick leaps from its end to the centre, which no pedal does.
        if !self.has_travelled && value.abs() < TOLERANCE {
            self.rest = 0.0;
        }
        self.has_travelled = true;
        self.value = value;
        self.moved = now;
    }

    /// Corrects the rest position of an axis that has been still at the centre, or at -1 if it
    /// `may_be_trigger`. Returns whether the rest position changed.
    pub(super) fn settle(&mut self, may_be_trigger: bool, now: Duration) -> bool {
        let place = self.value.round();
        let is_rest = place == 0.0 || (place == -1.0 && may_be_trigger && self.rest == 0.0);
        let is_still = (self.value - place).abs() < TOLERANCE
            && now.saturating_sub(self.moved) >= SETTLING_TIME;
        let is_corrected = is_rest && is_still && self.rest != place;
        if is_corrected {
            self.rest = place;
        }
        is_corrected
    }

    /// Drops every guess, for an axis that is known to rest at -1.
    pub(super) fn fix_as_trigger(&mut self) {
        self.rest = -1.0;
    }

    pub(super) fn rest(self) -> f32 {
        self.rest
    }

    /// How far the axis is from its rest position, from -1 to 1.
    pub(super) fn travel(self) -> f32 {
        (self.value - self.rest) / (1.0 + self.rest.abs())
    }
}
