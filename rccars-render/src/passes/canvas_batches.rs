//! Merges the canvas's runs into fewer draw calls.
//!
//! A HUD alternates between a few textures: a panel, its text, the next panel, and so on. A run can be
//! drawn together with an earlier one of the same texture if nothing that it overlaps is drawn in
//! between, and the picture stays the same.

use std::sync::Arc;

use rccars_fx::draw::{CanvasRun, Quad};
use wide::f32x4;

/// A run and the batch that it is drawn in.
pub(crate) struct Member {
    /// The index of the batch's first run.
    batch: usize,
    /// The run's index.
    pub(crate) run: usize,
    /// The left, top, right and bottom of its quads, in pixels.
    bounds: [f32; 4],
}

/// It is reused from frame to frame, so that its list keeps its memory.
#[derive(Default)]
pub(crate) struct CanvasBatches(Vec<Member>);

impl CanvasBatches {
    /// The most runs to [`group`](Self::group) at once, as each is compared with all before it.
    pub(crate) const MOST_RUNS: usize = 64;

    /// The batches of `runs`, in the order in which they must be drawn.
    pub(crate) fn group(
        &mut self,
        runs: &[CanvasRun],
        quads: &[Quad],
    ) -> impl Iterator<Item = &[Member]> {
        self.0.clear();
        for (index, run) in runs.iter().enumerate() {
            let bounds = bounds(&quads[run.quads.start as usize..run.quads.end as usize]);
            let overlapped = self
                .0
                .iter()
                .filter(|earlier| overlap(&earlier.bounds, &bounds));
            let earliest = overlapped.map(|earlier| earlier.batch).max().unwrap_or(0);
            let joined = self.0.iter().find(|earlier| {
                earlier.batch >= earliest && is_drawn_alike(&runs[earlier.run], run)
            });
            let batch = joined.map_or(index, |earlier| earlier.batch);
            self.0.push(Member {
                batch,
                run: index,
                bounds,
            });
        }
        self.0
            .sort_unstable_by_key(|member| (member.batch, member.run));
        self.0.chunk_by(|a, b| a.batch == b.batch)
    }
}

fn is_drawn_alike(a: &CanvasRun, b: &CanvasRun) -> bool {
    a.texture.as_ref().map(Arc::as_ptr) == b.texture.as_ref().map(Arc::as_ptr)
        && a.blend == b.blend
        && a.clip == b.clip
}

fn bounds(quads: &[Quad]) -> [f32; 4] {
    // The right and the bottom are negated meanwhile, so that one minimum finds all four.
    let mut least = f32x4::splat(f32::INFINITY);
    for quad in quads {
        for [x, y] in quad.corners {
            least = least.fast_min(f32x4::from_array([x, y, -x, -y]));
        }
    }
    let [left, top, right, bottom] = least.to_array();
    [left, top, -right, -bottom]
}

fn overlap(a: &[f32; 4], b: &[f32; 4]) -> bool {
    let are_apart = a[2] <= b[0] || b[2] <= a[0] || a[3] <= b[1] || b[3] <= a[1];
    !are_apart
}
