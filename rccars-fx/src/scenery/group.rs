//! All faces of one material, and the few draws that show those in view.

use std::ops::Range;
use std::sync::Arc;

use rccars_physics::Bounds;

use super::material::{Kind, MaterialKey, Materials};
use super::motion::Motion;
use super::{Scenery, SceneryParams, graffiti};
use crate::draw::{Frustum, Level, Material, Mesh, View};

/// Drawing up to this many indices that are out of view is cheaper than a second draw.
const LONGEST_GAP: u32 = 3 * 1500;
/// Translucent meshes within this many metres are sorted one by one, and the rest by material.
const SORTING_RANGE: f32 = 25.0;

/// The faces of the group in one of the scene's meshes.
#[derive(Debug)]
pub(super) struct Piece {
    pub(super) bounds: Bounds,
    pub(super) indices: Range<u32>,
}

/// Consecutive pieces that go in one draw.
struct Run<'a> {
    indices: Range<u32>,
    material: &'a Arc<Material>,
    /// The distance to the far side of the farthest piece, in metres. It is 0 unless they are
    /// translucent.
    distance: f32,
    /// Whether it is drawn by itself, to be sorted on its own.
    is_closed: bool,
}

#[derive(Debug)]
pub(super) struct Group {
    key: MaterialKey,
    is_sky: bool,
    materials: Materials,
    /// Boxed, because it is large and rare, and every frame walks all the groups.
    motion: Option<Box<Motion>>,
    /// Into [`Scenery::pieces`]. Their ranges of indices follow one another.
    pieces: Range<usize>,
    bounds: Bounds,
}

impl Group {
    pub(super) fn new(
        key: MaterialKey,
        is_sky: bool,
        materials: Materials,
        motion: Option<Motion>,
        pieces: Range<usize>,
        all_pieces: &[Piece],
    ) -> Self {
        let bounds = all_pieces[pieces.clone()]
            .iter()
            .map(|piece| piece.bounds)
            .reduce(Bounds::union);
        Self {
            key,
            is_sky,
            materials,
            motion: motion.map(Box::new),
            bounds: bounds.expect("a group is made for a piece"),
            pieces,
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub(super) fn materials(&self, quality: Level) -> impl Iterator<Item = &Arc<Material>> {
        self.materials.to_preload(quality)
    }

    pub(super) fn draw(
        &self,
        view: &mut View,
        frustum: &Frustum,
        scenery: &Scenery,
        params: &SceneryParams,
    ) {
        // Moving scenery leaves its bounds, and there is too little of it to be worth culling.
        let sees = |bounds| self.motion.is_some() || frustum.sees_box(bounds);
        if (self.is_sky && !params.sky) || !sees(&self.bounds) {
            return;
        }
        let Some((usual, detailed)) = self.materials.at(params.quality.scene) else {
            return;
        };
        let mesh = &scenery.mesh;
        let pieces = &scenery.pieces[self.pieces.clone()];
        let eye = view.camera.eye.coords;
        let sorts = self.key.kind == Kind::Translucent;

        let mut run: Option<Run<'_>> = None;
        for Piece { bounds, indices } in pieces.iter().filter(|piece| sees(&piece.bounds)) {
            let nearest = eye.sup(&bounds.min).inf(&bounds.max);
            let is_within = |range: f32| (nearest - eye).norm_squared() <= range * range;
            // Sorting by the far side puts a backdrop that surrounds the eye behind what stands in
            // front of it.
            let far_side = || (bounds.centre() - eye).norm() + bounds.size().norm() / 2.0;
            let next = Run {
                indices: indices.clone(),
                material: detailed
                    .filter(|_| is_within(scenery.detail_range))
                    .unwrap_or(usual),
                distance: if sorts { far_side() } else { 0.0 },
                is_closed: sorts && is_within(SORTING_RANGE),
            };
            match &mut run {
                Some(run) if run.takes(&next) => {
                    run.indices.end = next.indices.end;
                    run.distance = run.distance.max(next.distance);
                }
                _ => self.finish(run.replace(next), view, mesh, params),
            }
        }
        self.finish(run, view, mesh, params);
    }

    fn finish(
        &self,
        run: Option<Run<'_>>,
        view: &mut View,
        mesh: &Arc<Mesh>,
        params: &SceneryParams,
    ) {
        let Some(run) = run else {
            return;
        };
        let draw = view.draw_mesh(self.key.pass(), mesh, run.indices, run.material);
        draw.distance = run.distance;
        draw.reflection = 1.0;
        if let Some(motion) = &self.motion {
            draw.transform = motion.transform(params.time);
        }
        if self.key.checkpoint.is_some() {
            draw.tint[3] =
                graffiti::opacity(self.key.checkpoint == params.next_checkpoint, params.time);
        }
    }
}

impl Run<'_> {
    fn takes(&self, next: &Self) -> bool {
        !self.is_closed
            && !next.is_closed
            && Arc::ptr_eq(self.material, next.material)
            && next.indices.start - self.indices.end <= LONGEST_GAP
    }
}
