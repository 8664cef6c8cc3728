//! The original's two quality settings.

/// One step of a quality setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Level {
    /// The original's 0.
    Low,
    /// The original's 1.
    Medium,
    /// The original's 2: everything is drawn.
    #[default]
    High,
}

/// How much of the picture is drawn. It never affects the race.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quality {
    /// `Medium` adds lightmaps, car light, reflections and coast foam; `High` adds detail
    /// textures, the shading of props and people, and the finest sea tiles.
    pub scene: Level,
    /// `Medium` adds spots, particles and wakes; `High` adds tyre tracks, footprints and cooler
    /// smoke.
    pub effects: Level,
}
