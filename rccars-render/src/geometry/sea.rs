//! The sea: one instanced draw for each fineness of grid.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
use rccars_fx::draw::{Sea, Texture, View};

use super::patches::{GRIDS, Viewpoint};

use crate::assets::TextureSlot;
use crate::error::Result;
use crate::plan::{BufferOffset, DrawRange, Planner, PushConstants, ViewOffsets, within};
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
    steps: f32,
}

impl SeaConstants {
    fn new(sea: &Sea, reflects: bool, steps: u32) -> Self {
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
            steps: steps as f32,
        }
    }
}

impl Planner<'_> {
    pub(super) fn sea(
        &mut self,
        view: &View,
        offsets: &ViewOffsets,
        triangles: &Range<u32>,
        sea: &Sea,
        texture: &Arc<Texture>,
        environment: Option<&Arc<Texture>>,
    ) -> Result<()> {
        let Range { start, end } = within(triangles, view.sea_triangles().len());
        let viewpoint = Viewpoint::new(view, sea, self.sea_spacing);
        self.plan.patches.cut(
            &view.sea_triangles()[start as usize..end as usize],
            &viewpoint,
        );

        // The sea writes no depth, so the coarse grids, which lie farther off, go first.
        for grid in 0..GRIDS {
            let steps = 1 << grid;
            let patches = self.plan.patches.of_grid(grid);
            let count = patches.len() as u32;
            if count == 0 {
                continue;
            }
            let range = DrawRange {
                vertices: BufferOffset::Stream(self.plan.stream.push(patches)),
                indices: Some(BufferOffset::Stream(
                    self.plan.stream.push(&GRID_INDICES[grid]),
                )),
                elements: 0..GRID_INDICES[grid].len() as u32,
                instances: 0..count,
            };
            self.add_draw_call(
                self.styled_key(Shader::Sea, offsets.is_enhanced),
                &[
                    TextureSlot::repeating(texture),
                    environment.and_then(TextureSlot::flat),
                    None,
                    None,
                    None,
                ],
                PushConstants::of(SeaConstants::new(sea, environment.is_some(), steps)),
                range,
            )?;
        }
        Ok(())
    }
}

/// The triangles of each grid, in rows that lead away from corner 0. There are no vertices: an
/// index holds the steps towards corner 1 in its low byte, and those towards corner 2 above that.
static GRID_INDICES: LazyLock<[Vec<u32>; GRIDS]> = LazyLock::new(|| {
    std::array::from_fn(|grid| {
        let index = |first: u32, second: u32| first | second << 8;
        let mut indices = Vec::new();
        for row in 0..1 << grid {
            for (a, b) in (0..=row).map(|b| (row - b, b)) {
                indices.extend([index(a, b), index(a + 1, b), index(a, b + 1)]);
                if a > 0 {
                    indices.extend([index(a, b), index(a, b + 1), index(a - 1, b + 1)]);
                }
            }
        }
        indices
    })
});
