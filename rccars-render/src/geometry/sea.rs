//! The sea: one instanced draw for each fineness of grid.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
use rccars_fx::draw::{Sea, SeaMesh, Texture, View};

use super::patches::{GRIDS, MOST_STEPS, Tessellation};

use crate::assets::TextureSlot;
use crate::error::Result;
use crate::plan::{BufferOffset, DrawRange, Planner, PushConstants, ViewOffsets};
use crate::shaders::Shader;

/// Mirrors `Sea` in the shader.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SeaConstants {
    clear_centre: [f32; 3],
    reflection: f32,
    swell_vector: [f32; 2],
    ring_centre: [f32; 2],
    clear_range: [f32; 2],
    greys: [f32; 2],
    swell_amplitude: f32,
    swell_phase: f32,
    ring_amplitude: f32,
    ring_length: f32,
    ring_phase: f32,
    shore_lift: f32,
    calm_radius: f32,
    rim_radius: f32,
}

impl SeaConstants {
    fn new(sea: &Sea, reflects: bool) -> Self {
        const SHORTEST_RING: f32 = 1e-3;
        Self {
            clear_centre: sea.clear_centre,
            reflection: if reflects { sea.reflection } else { 0.0 },
            swell_vector: sea.swell_vector,
            ring_centre: sea.ring_centre,
            clear_range: sea.clear_range,
            greys: sea.greys,
            swell_amplitude: sea.swell_amplitude,
            swell_phase: sea.swell_phase,
            ring_amplitude: sea.ring_amplitude,
            ring_length: sea.ring_length.max(SHORTEST_RING),
            ring_phase: sea.ring_phase,
            shore_lift: sea.shore_lift,
            calm_radius: sea.calm_radius,
            rim_radius: sea.rim_radius,
        }
    }
}

impl Planner<'_> {
    pub(super) fn sea(
        &mut self,
        view: &View,
        offsets: &ViewOffsets,
        mesh: &SeaMesh,
        sea: &Sea,
        texture: &Arc<Texture>,
        environment: Option<&Arc<Texture>>,
    ) -> Result<()> {
        let (grid_indices, grid_ranges) = &*GRID_INDICES;
        let tessellation = Tessellation::new(view, sea, self.sea_spacing);
        self.plan.patches.cut(mesh, &tessellation, &mut self.stream);
        let vertices = BufferOffset::Stream(self.stream.push(self.plan.patches.sorted()));
        let indices = Some(BufferOffset::Stream(self.stream.push(grid_indices)));
        let key = self.styled_key(Shader::Sea, offsets.is_enhanced);
        let textures = self.texture_set(&[
            TextureSlot::repeating(texture),
            environment.and_then(TextureSlot::flat),
            None,
            None,
            None,
        ])?;
        let constants = PushConstants::of(SeaConstants::new(sea, environment.is_some()));
        for (grid, elements) in grid_ranges.iter().cloned().enumerate() {
            let instances = self.plan.patches.of_grid(grid);
            self.add_draw_call(
                key,
                textures,
                &constants,
                DrawRange {
                    vertices,
                    indices,
                    elements,
                    instances,
                },
            )?;
        }
        Ok(())
    }
}

/// The triangles of all grids, and each grid's range of them. A grid's rows lead away from corner 0.
///
/// There are no vertices. An index holds the way towards corner 1 in its low byte and the way towards
/// corner 2 above that, both in steps of the finest grid.
static GRID_INDICES: LazyLock<(Vec<u32>, [Range<u32>; GRIDS])> = LazyLock::new(|| {
    let mut indices = Vec::new();
    let ranges = std::array::from_fn(|grid| {
        let start = indices.len() as u32;
        let index = |first: u32, second: u32| (first | second << 8) * (MOST_STEPS >> grid);
        for row in 0..1 << grid {
            for b in 0..=row {
                let a = row - b;
                indices.extend([index(a, b), index(a + 1, b), index(a, b + 1)]);
                if a > 0 {
                    indices.extend([index(a, b), index(a, b + 1), index(a - 1, b + 1)]);
                }
            }
        }
        start..indices.len() as u32
    });
    (indices, ranges)
});
