//! The choices among the cameras.

use std::ops::RangeInclusive;

use rccars_sim::MAX_SEATS;

use super::PhotoCamera;
use crate::draw::Camera;

/// A way to watch a car.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CameraMode {
    /// The original's camera, close behind the car.
    #[default]
    Chase,
    /// Further behind, and higher.
    Far,
    /// In the car, which is not drawn.
    Bumper,
    /// Cameras beside the track, which zoom in on the car and take turns as it passes.
    Tv,
    /// Circling the car slowly.
    Orbit,
}

impl CameraMode {
    /// Every mode.
    pub const ALL: &[Self] = &[Self::Chase, Self::Far, Self::Bumper, Self::Tv, Self::Orbit];
    /// The modes that a player can drive with.
    pub const DRIVING: &[Self] = &[Self::Chase, Self::Far, Self::Bumper];

    /// `chase`, `far`, `bumper`, `tv` or `orbit`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Chase => "chase",
            Self::Far => "far",
            Self::Bumper => "bumper",
            Self::Tv => "tv",
            Self::Orbit => "orbit",
        }
    }

    /// The mode with this [`name`](Self::name), in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let mut modes = Self::ALL.iter().copied();
        modes.find(|mode| mode.name().eq_ignore_ascii_case(name))
    }

    /// The one after it in `modes`. After the last, or one that is not among them, comes the first.
    #[must_use]
    pub fn next_in(self, modes: &[Self]) -> Self {
        let next = modes.iter().skip_while(|&&mode| mode != self).nth(1);
        next.or(modes.first()).copied().unwrap_or(self)
    }
}

/// One seat's camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SeatCamera {
    /// How it watches the seat's car.
    pub mode: CameraMode,
    /// Turns a [driving](CameraMode::DRIVING) camera round, to show what is behind the car.
    pub looks_back: bool,
}

/// The cameras of all seats. They may change at any time, even between ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraOptions {
    /// By seat.
    pub seats: [SeatCamera; MAX_SEATS],
    /// The vertical angle of all but the TV cameras, in degrees. It is held to
    /// [`FIELDS_OF_VIEW`](Self::FIELDS_OF_VIEW), and two players' views widen in proportion.
    pub field_of_view: f32,
    /// Whether a driving camera circles its car once the car has finished. Off by default.
    pub orbits_at_finish: bool,
    /// Whether the enhanced style blurs what is nearer or further than a camera's subject. Off by
    /// default, as it is meant for replays and photographs.
    pub depth_of_field: bool,
    /// Replaces the seats' views by one that fills the screen.
    pub photo: Option<PhotoCamera>,
}

impl CameraOptions {
    /// The original's 80° across a 4:3 screen, as a vertical angle in degrees.
    pub const USUAL_FIELD_OF_VIEW: f32 = Camera::VERTICAL_FOV.to_degrees();
    /// The vertical angles that may be chosen, in degrees.
    pub const FIELDS_OF_VIEW: RangeInclusive<f32> = 10.0..=110.0;

    /// The chosen field of view divided by the usual one.
    pub(super) fn widening(&self) -> f32 {
        if self.field_of_view.is_nan() {
            return 1.0;
        }
        let (least, most) = Self::FIELDS_OF_VIEW.into_inner();
        self.field_of_view.clamp(least, most) / Self::USUAL_FIELD_OF_VIEW
    }
}

impl Default for CameraOptions {
    fn default() -> Self {
        Self {
            seats: Default::default(),
            field_of_view: Self::USUAL_FIELD_OF_VIEW,
            orbits_at_finish: false,
            depth_of_field: false,
            photo: None,
        }
    }
}
