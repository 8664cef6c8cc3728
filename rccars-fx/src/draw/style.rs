//! The two styles of picture, and the effects of the enhanced one.

/// How a race looks. It never affects the race.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// As the original draws it.
    #[default]
    Original,
    /// With real-time light and the chosen [`Effects`].
    Enhanced,
}

/// A step from the cheapest enhanced picture to the finest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Preset {
    /// Shadows and nothing that needs a pass over the screen. It suits a software driver.
    Low,
    /// Softer shadows, soft particles, bloom and depth of field.
    Medium,
    /// Every effect.
    #[default]
    High,
    /// Every effect, with the smoothest shadows.
    Ultra,
}

impl Preset {
    /// From the cheapest up.
    pub const ALL: [Self; 4] = [Self::Low, Self::Medium, Self::High, Self::Ultra];
}

/// The effects of the enhanced style, each of which works by itself. Per-pixel lighting of cars and
/// water is always on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effects {
    /// How fine the sun's shadows of moving things are, if there are any.
    pub shadows: Option<Preset>,
    /// Darkens creases, and the ground where something stands on it.
    pub ambient_occlusion: bool,
    /// Water mirrors the scene, and not just the colour of the haze.
    pub reflections: bool,
    /// Particles and water fade where they meet the ground.
    pub soft_edges: bool,
    /// Light may be brighter than white. It then glows, and is tone-mapped.
    pub bloom: bool,
    /// Blurs what is out of focus, in views that have a [focus](super::View::focus).
    pub depth_of_field: bool,
}

impl Effects {
    /// No effect but per-pixel lighting.
    pub const NONE: Self = Self {
        shadows: None,
        ambient_occlusion: false,
        reflections: false,
        soft_edges: false,
        bloom: false,
        depth_of_field: false,
    };
}

impl From<Preset> for Effects {
    fn from(preset: Preset) -> Self {
        Self {
            shadows: Some(preset),
            ambient_occlusion: preset >= Preset::High,
            reflections: preset >= Preset::High,
            soft_edges: preset >= Preset::Medium,
            bloom: preset >= Preset::Medium,
            depth_of_field: preset >= Preset::Medium,
        }
    }
}

impl Default for Effects {
    fn default() -> Self {
        Preset::default().into()
    }
}
