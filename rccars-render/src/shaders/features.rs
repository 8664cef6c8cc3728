//! The optional parts of the surface shader, as bits. The build script shares this file.

pub(crate) const LIGHTMAP: u8 = 1 << 0;
pub(crate) const GROUND_BLEND: u8 = 1 << 1;
pub(crate) const DETAIL: u8 = 1 << 2;
pub(crate) const DIRT: u8 = 1 << 3;
pub(crate) const ENVIRONMENT: u8 = 1 << 4;
pub(crate) const MASKED: u8 = 1 << 5;
pub(crate) const MARK: u8 = 1 << 6;
pub(crate) const OUTLINED: u8 = 1 << 7;

/// What the shader calls each.
pub(crate) const NAMES: [(&str, u8); 8] = [
    ("LIGHTMAP", LIGHTMAP),
    ("GROUND_BLEND", GROUND_BLEND),
    ("DETAIL", DETAIL),
    ("DIRT", DIRT),
    ("ENVIRONMENT", ENVIRONMENT),
    ("MASKED", MASKED),
    ("MARK", MARK),
    ("OUTLINED", OUTLINED),
];
