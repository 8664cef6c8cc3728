//! One camera's draws, in order.

use bytemuck::{Pod, Zeroable};
use nalgebra::Matrix4;
use rccars_fx::draw::{Blend, Draw, Geometry, View};

use super::plan::Step;
use super::{Area, Planner};
use crate::Section;
use crate::error::Result;

/// Mirrors `View` in the shaders, padded to the range that is bound.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ViewUniform {
    to_camera: [[f32; 4]; 3],
    projection: [f32; 4],
    fog_colour: [f32; 3],
    fog_density: f32,
    light_direction: [f32; 3],
    near: f32,
    half_size: [f32; 2],
    padding: [f32; 6],
}

impl ViewUniform {
    fn new(view: &View) -> Self {
        let camera = &view.camera;
        let [half_width, half_height] = camera.half_extent(view.viewport.aspect());
        // Depth is 1 at the near plane and 0 at the far one.
        let depth_scale = camera.near / (camera.near - camera.far);
        Self {
            to_camera: affine_rows(&camera.view_matrix()),
            projection: [
                1.0 / half_width,
                1.0 / half_height,
                depth_scale,
                -depth_scale * camera.far,
            ],
            fog_colour: view.fog.colour,
            fog_density: view.fog.density,
            light_direction: view.light_direction.into(),
            near: camera.near,
            half_size: [view.viewport.width / 2.0, view.viewport.height / 2.0],
            padding: [0.0; 6],
        }
    }
}

/// Where a view's lists lie in the stream, in bytes.
pub(super) struct ViewOffsets {
    pub(super) vertices: usize,
    pub(super) indices: usize,
    pub(super) bones: usize,
    pub(super) sprites: usize,
}

impl Planner<'_> {
    /// Only the passes of the world's views are timed apart; an inset counts as canvas.
    pub(super) fn view(&mut self, view: &View, area: Area, is_world: bool) -> Result<()> {
        let stream = &mut self.plan.stream;
        let uniform = stream.push(&[ViewUniform::new(view)]);
        let offsets = ViewOffsets {
            vertices: stream.push(view.vertices()),
            indices: stream.push(view.indices()),
            sprites: stream.push(view.sprites()),
            bones: stream.push::<f32>(&[]),
        };
        view.bones()
            .iter()
            .for_each(|bone| stream.extend(bone.as_slice()));
        self.plan
            .steps
            .extend([Step::SetArea(area), Step::SetView(uniform)]);

        let draws = view.draws();
        self.plan.order.clear();
        self.plan.order.extend(0..draws.len());
        self.plan.order.sort_unstable_by(|&a, &b| {
            let layer = |draw: &Draw| (draw.pass, !is_opaque(draw));
            let farther_first = draws[b].distance.total_cmp(&draws[a].distance);
            layer(&draws[a])
                .cmp(&layer(&draws[b]))
                .then(farther_first)
                .then(a.cmp(&b))
        });

        let mut pass = None;
        for position in 0..draws.len() {
            let draw = &draws[self.plan.order[position]];
            if is_world && pass.replace(draw.pass) != Some(draw.pass) {
                self.enter(Section::Pass(draw.pass));
            }
            match &draw.geometry {
                Geometry::Mesh {
                    mesh,
                    indices,
                    material,
                    ..
                } => self.mesh(view, &offsets, draw, mesh, indices, material),
                Geometry::Batch {
                    indices, material, ..
                } => self.batch(view, &offsets, draw, indices, material),
                Geometry::Sprites {
                    sprites,
                    textures,
                    fog,
                    ..
                } => self.sprites(view, &offsets, sprites, textures, *fog),
                Geometry::Sea {
                    triangles,
                    sea,
                    texture,
                    environment,
                    ..
                } => self.sea(view, triangles, sea, texture, environment.as_ref()),
                _ => Ok(()),
            }?;
        }
        Ok(())
    }
}

fn is_opaque(draw: &Draw) -> bool {
    match &draw.geometry {
        Geometry::Mesh { material, .. } | Geometry::Batch { material, .. } => {
            material.blend == Blend::Opaque
        }
        _ => false,
    }
}

/// The top three rows of a matrix whose last is (0, 0, 0, 1).
pub(super) fn affine_rows(matrix: &Matrix4<f32>) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|row| [0, 1, 2, 3].map(|column| matrix[(row, column)]))
}
