//! Colouring meshes that the game draws unlit.
//!
//! A palette texture has a column for each colour, running from lit at the top to shaded at the
//! bottom. Each corner looks its column up by its normal, so the shading is part of the model, and
//! other clothes or paint are just another palette.

use crate::Registry;
use crate::kit::shapes::sphere;
use crate::kit::{Color, Mesh, Picture, Vec3, vec3};

const COLUMNS: usize = 16;
/// Pixels on a column's side. It is square, so that no mip level mixes two colours.
const CELL: usize = 16;
/// What a colour is multiplied by, from facing the light to facing away.
const SHADING: [(f32, Color); 4] = [
    (0.0, Color::rgb(1.08, 1.06, 1.0)),
    (0.35, Color::rgb(0.92, 0.91, 0.9)),
    (0.65, Color::rgb(0.66, 0.66, 0.71)),
    (1.0, Color::rgb(0.46, 0.45, 0.5)),
];

/// A texture's name and its colours, as `0xRRGGBB`.
pub(super) type Palette = (&'static str, &'static [u32]);

/// One column of a palette texture.
#[derive(Clone, Copy)]
pub(super) struct Swatch(pub(super) &'static str, pub(super) usize);

/// The first columns of `texture`.
pub(super) fn swatches<const N: usize>(texture: &'static str) -> [Swatch; N] {
    std::array::from_fn(|column| Swatch(texture, column))
}

pub(super) fn register(registry: &mut Registry, palettes: &[Palette]) {
    for &(name, colors) in palettes {
        registry.texture(name, move || {
            Picture::from_fn(COLUMNS * CELL, CELL, |u, v| {
                Color::hex(colors[((u * COLUMNS as f32) as usize).min(colors.len() - 1)])
                    * Color::gradient(&SHADING, v)
            })
        });
    }
}

/// Colouring a mesh from a palette.
pub(super) trait Paint: Sized {
    /// Coloured, and lit from the unit direction `light`.
    fn lit_from(self, light: Vec3, swatch: Swatch) -> Self;

    /// Coloured, and lit from above and ahead. Call it once the mesh is turned into place.
    fn painted(self, swatch: Swatch) -> Self {
        self.lit_from(vec3(0.25, 0.85, 0.46), swatch)
    }
}

impl Paint for Mesh {
    fn lit_from(self, light: Vec3, Swatch(texture, column): Swatch) -> Self {
        let mut mesh = self.textured(texture);
        for corner in mesh
            .triangles
            .iter_mut()
            .flat_map(|triangle| &mut triangle.corners)
        {
            corner.uv = [
                (column as f32 + 0.5) / COLUMNS as f32,
                0.5 - 0.44 * corner.normal.dot(&light),
            ];
        }
        mesh
    }
}

/// An ellipsoid with these radii around `centre`, with as many faces as its size deserves.
pub(super) fn blob(centre: [f32; 3], [x, y, z]: [f32; 3]) -> Mesh {
    let sides = if x.max(y).max(z) < 0.035 { 6 } else { 10 };
    sphere(1.0, sides)
        .smoothed(100.0)
        .stretched(x, y, z)
        .moved(centre.into())
}

/// A pipe through `[x, y, z, radius]` stations.
pub(super) fn limb(stations: &[[f32; 4]], sides: usize) -> Mesh {
    let stations: Vec<_> = stations
        .iter()
        .map(|&[x, y, z, radius]| (vec3(x, y, z), radius))
        .collect();
    crate::kit::shapes::tube(&stations, sides)
}
