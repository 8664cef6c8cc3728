//! Water. The engine draws it half clear at any depth, so its depth is painted onto what lies under it.

use rccars_formats::csi::Csi;
use rccars_physics::{Track, TrackBuilder, UP};

use super::ground::Ground;

use crate::import::{GltfMaterial, Primitive};
use crate::math::{Vec3, sin, smoothstep};
use crate::track::{Lighting, TrackModel};
use crate::{Color, Material, Mesh, Picture};

/// The engine recognises water by this texture together with the mesh [`WATER_MESH`].
const WATER: Material = Material::new("sea", 7.0);
/// The name of the water's mesh. `NOBIAS` keeps the engine from drawing it as a decal, which from
/// afar would show through the banks.
const WATER_MESH: &str = "pool_NOBIAS";
/// Water is raised by this many metres, so that it does not flicker where it lies in the ground's plane.
const LIFT: f32 = 0.003;
const DEEP_TEXTURE: &str = "added_deep";
/// Water hides all that lies this many metres under it.
const VISIBILITY: f32 = 1.6;
/// Water and ground are sought this many metres up and down.
const REACH: f32 = 100.0;

/// All the water of a track.
pub(super) struct Water {
    surfaces: Track,
    color: Color,
}

impl Water {
    /// Adds the `primitives` to `model` as water of that `color`.
    pub(super) fn add(
        model: &mut TrackModel,
        primitives: &[Primitive],
        color: Color,
        ground: &Ground,
    ) -> Self {
        let has_no_bed =
            |point: &Vec3| !ground.track.crosses(point + UP * REACH, point - UP * REACH);
        let mut surfaces = TrackBuilder::new();
        for Primitive { mesh, .. } in primitives {
            let surface = surface(mesh).moved(UP * LIFT);
            for face in &surface.triangles {
                surfaces = surfaces.triangle(face.positions(), None);
            }
            // Where water reaches beyond the ground, the sky would show through it.
            let mut deep = surface.clone().moved(-UP * VISIBILITY);
            deep.triangles
                .retain(|face| face.positions().iter().any(has_no_bed));
            if !deep.triangles.is_empty() {
                model
                    .batch("deep")
                    .add(deep.textured(DEEP_TEXTURE), Lighting::Unlit);
            }
            model
                .batch(WATER_MESH)
                .colliding()
                .add(surface, Lighting::Unlit);
        }
        Self {
            surfaces: surfaces.build(),
            color,
        }
    }

    /// The tint of what lies deep under it.
    pub(super) fn deep_tint(&self) -> Color {
        self.color * self.color.mix(Color::WHITE, 0.5)
    }

    /// The textures of the ripples and of the deep, which is as dark as a bed of sand would be.
    pub(super) fn textures(&self) -> [(&'static str, Csi); 2] {
        let color = self.color;
        let ripples = Picture::from_fn(256, 256, |u, v| {
            let wave =
                |across: f32, down: f32, phase: f32| sin(360.0 * (across * u + down * v) + phase);
            let height = wave(7.0, 3.0, 80.0 * wave(1.0, -4.0, 0.0))
                + wave(-4.0, 9.0, 90.0 * wave(5.0, 2.0, 0.0));
            (color * (1.0 + 0.05 * height)).mix(Color::WHITE, 0.25 * smoothstep(1.3, 2.0, height))
        });
        let bed = Picture::filled(4, 4, self.deep_tint() * Color::hex(0xD8D0B0));
        [
            (WATER.texture, ripples.to_csi()),
            (DEEP_TEXTURE, bed.to_csi()),
        ]
    }

    /// How much the water above `point` hides it, from 0 to 1. A pool on an upper floor hides nothing.
    pub(super) fn opacity_above(&self, point: Vec3, ground: &Ground) -> f32 {
        self.surfaces
            .cast(point, UP, REACH)
            .filter(|water| !ground.track.crosses(point + UP * 0.05, water.point))
            .map_or(0.0, |water| smoothstep(-0.3, VISIBILITY, water.distance))
    }
}

/// The colour of the modder's water, or blue if that is white or grey.
pub(super) fn color(material: &GltfMaterial) -> Color {
    let [red, green, blue, _] = material.picture.nearest([0.5; 2]);
    let is_grey = red.abs_diff(green).max(green.abs_diff(blue)) < 8;
    if is_grey {
        Color::hex(0x2F7FA8)
    } else {
        Color::from_bytes([red, green, blue, u8::MAX])
    }
}

/// The level faces of a plane, or the top of a body, facing up.
fn surface(mesh: &Mesh<'static>) -> Mesh<'static> {
    let level = |mut mesh: Mesh<'static>| {
        mesh.triangles
            .retain(|face| face.area_normal().normalize().y > 0.5);
        mesh
    };
    let mut top = level(mesh.clone());
    if top.triangles.is_empty() {
        top = level(mesh.clone().flipped());
    }
    top.made_of(WATER)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::added_track::roles::Scenery;
    use crate::math::vec3;
    use crate::shapes::panel;
    use crate::track::Grid;

    fn level(side: f32, y: f32) -> Primitive {
        let mesh = panel(side, side).pitched(-90.0).at(0.0, y, side / 2.0);
        Primitive { material: 0, mesh }
    }

    #[test]
    fn deep_water_hides_its_bed_and_the_sky_beyond() {
        let floors = [level(20.0, -2.0), level(2.0, -1.0)].map(|primitive| Scenery {
            primitive,
            is_drawn: true,
            is_solid: true,
        });
        let ground = Ground::new(&floors, &[]);
        let flood = |side| {
            let mut model = TrackModel::new(Grid::around([0.0; 2], 10.0, 1));
            let water = Water::add(&mut model, &[level(side, 0.0)], Color::WHITE, &ground);
            (water, model.batch("deep").faces.len())
        };
        let (pond, deep_faces) = flood(10.0);
        assert_eq!(deep_faces, 0);
        let [on_the_bed, under_a_floor, ashore] =
            [3.0, 0.3, 8.0].map(|x| pond.opacity_above(vec3(x, -2.0, 0.0), &ground));
        assert_eq!([on_the_bed, under_a_floor, ashore], [1.0, 0.0, 0.0]);
        assert_eq!(flood(100.0).1, 2);
    }
}
