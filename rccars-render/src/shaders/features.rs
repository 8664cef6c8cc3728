//! The optional parts of the shaders, as bits. The build script shares this file.

pub(crate) type Features = u16;

pub(crate) const LIGHTMAP: Features = 1 << 0;
pub(crate) const GROUND_BLEND: Features = 1 << 1;
pub(crate) const DETAIL: Features = 1 << 2;
pub(crate) const DIRT: Features = 1 << 3;
pub(crate) const ENVIRONMENT: Features = 1 << 4;
pub(crate) const MASKED: Features = 1 << 5;
pub(crate) const MARK: Features = 1 << 6;
pub(crate) const OUTLINED: Features = 1 << 7;
pub(crate) const MODEL: Features = 1 << 8;
/// Water and sprites read the depth and the mirror of the frame.
pub(crate) const SCREEN: Features = 1 << 9;
/// A shadow is looked up with more than one tap.
pub(crate) const FILTERED: Features = 1 << 10;
