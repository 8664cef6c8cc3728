//! The options of the enhanced style and of the cameras.

use rccars_fx::camera::CameraMode;
use rccars_fx::draw::{Effects, Preset, Style};
use rccars_sim::MAX_SEATS;
use serde::{Deserialize, Serialize};

use super::Bounded;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StyleChoice {
    #[default]
    Automatic,
    Original,
    Enhanced,
}

impl StyleChoice {
    pub(crate) const ALL: [Self; 3] = [Self::Automatic, Self::Original, Self::Enhanced];

    /// The style on a track. The automatic choice is the original style only on the retail game's
    /// tracks.
    pub(crate) fn on_track(self, is_retail: bool) -> Style {
        match self {
            Self::Automatic if is_retail => Style::Original,
            Self::Original => Style::Original,
            Self::Automatic | Self::Enhanced => Style::Enhanced,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Toggle {
    #[default]
    Automatic,
    Off,
    On,
}

impl Toggle {
    pub(crate) const ALL: [Self; 3] = [Self::Automatic, Self::Off, Self::On];

    pub(crate) fn is_on(self, automatic: bool) -> bool {
        match self {
            Self::Automatic => automatic,
            Self::Off => false,
            Self::On => true,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Grade {
    #[default]
    Automatic,
    Off,
    Low,
    Medium,
    High,
    Ultra,
}

impl Grade {
    pub(crate) const ALL: [Self; 6] = [
        Self::Automatic,
        Self::Off,
        Self::Low,
        Self::Medium,
        Self::High,
        Self::Ultra,
    ];

    pub(crate) fn preset(self, automatic: Option<Preset>) -> Option<Preset> {
        match self {
            Self::Automatic => automatic,
            Self::Off => None,
            Self::Low => Some(Preset::Low),
            Self::Medium => Some(Preset::Medium),
            Self::High => Some(Preset::High),
            Self::Ultra => Some(Preset::Ultra),
        }
    }
}

/// A preset, and the effects that differ from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Enhanced {
    pub(crate) preset: Grade,
    pub(crate) shadows: Grade,
    pub(crate) ambient_occlusion: Toggle,
    pub(crate) reflections: Toggle,
    pub(crate) soft_edges: Toggle,
    pub(crate) bloom: Toggle,
    pub(crate) depth_of_field: Toggle,
}

impl Enhanced {
    /// The effects to draw with. `recommended` is the preset that suits the GPU.
    pub(crate) fn effects(self, recommended: Preset) -> Effects {
        let mut effects = self
            .preset
            .preset(Some(recommended))
            .map_or(Effects::NONE, Effects::from);
        effects.shadows = self.shadows.preset(effects.shadows);
        for (effect, toggle) in [
            (&mut effects.ambient_occlusion, self.ambient_occlusion),
            (&mut effects.reflections, self.reflections),
            (&mut effects.soft_edges, self.soft_edges),
            (&mut effects.bloom, self.bloom),
            (&mut effects.depth_of_field, self.depth_of_field),
        ] {
            *effect = toggle.is_on(*effect);
        }
        effects
    }
}

/// A camera to drive by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum View {
    #[default]
    Chase,
    Far,
    Bumper,
}

impl View {
    pub(crate) const ALL: [Self; 3] = [Self::Chase, Self::Far, Self::Bumper];

    pub(crate) fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    pub(crate) fn mode(self) -> CameraMode {
        match self {
            Self::Chase => CameraMode::Chase,
            Self::Far => CameraMode::Far,
            Self::Bumper => CameraMode::Bumper,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Cameras {
    /// The camera of each seat.
    pub(crate) views: [View; MAX_SEATS],
    /// The vertical field of view, in degrees. 0 is the original's.
    pub(crate) field_of_view: Bounded<110>,
}
