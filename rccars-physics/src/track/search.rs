//! Short-range queries on a [`Tree`], through a body's [`Nearby`] leaves where it has them.

use arrayvec::ArrayVec;
use wide::f32x4;

use super::nearby::Nearby;
use super::packet::{Gaps, Packet, ShearedRay, WideVec};
use super::tree::{FirstHit, Tree, WideBounds};
use super::{MAX_TOUCHES, RayHit, Surface, Touch, TriangleId};
use crate::geometry::{Bounds, Sphere, UP, Vec3};

/// A sphere whose centre is nearer to a face than this, in metres, is pushed straight up.
const DEGENERATE_DISTANCE: f32 = 1e-6;
/// A segment whose ends are this far to one side of a plane, in metres, certainly misses it.
const PLANE_TOLERANCE: f32 = 1e-3;
/// A face without a material takes that of a face from this far above a point ...
const DECAL_ABOVE: f32 = 0.02;
/// ... to this far below it, in metres.
const DECAL_BELOW: f32 = 0.1;

/// A tree and the quickest known way into it. All arguments of its queries must be finite.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    tree: &'a Tree,
    nearby: Option<&'a Nearby>,
}

impl Tree {
    /// Searches from the root.
    pub(crate) fn search(&self) -> Search<'_> {
        Search {
            tree: self,
            nearby: None,
        }
    }

    /// Searches that are quick within `region` and right everywhere.
    #[inline]
    pub(crate) fn search_around<'a>(
        &'a self,
        region: &Bounds,
        nearby: &'a mut Nearby,
    ) -> Search<'a> {
        nearby.cover(self, region);
        Search {
            tree: self,
            nearby: Some(nearby),
        }
    }
}

impl<'a> Search<'a> {
    /// Visits the packets that may reach into `bounds` until `visit` returns true, and says if it did.
    #[inline(always)]
    fn any(&self, bounds: &Bounds, mut visit: impl FnMut(&'a Packet) -> bool) -> bool {
        let Some(nodes) = self.nearby.and_then(|nearby| nearby.leaves(bounds)) else {
            return self.tree.any_packet(bounds, visit);
        };
        let wide = WideBounds::splat(bounds);
        for node in nodes {
            for lane in node.overlapping(&wide) {
                if visit(self.tree.packet(node.children[lane])) {
                    return true;
                }
            }
        }
        false
    }

    /// Visits the packets that have a triangle nearer to `centre` than `radius`, as [`Self::any`] does.
    #[inline(always)]
    fn any_within(
        &self,
        centre: Vec3,
        radius: f32,
        mut visit: impl FnMut(&Packet, &Gaps) -> bool,
    ) -> bool {
        let (point, reach) = (WideVec::splat(centre), f32x4::splat(radius));
        self.any(&Bounds::around(centre, radius), |packet| {
            packet
                .gaps(point, reach)
                .is_some_and(|gaps| visit(packet, &gaps))
        })
    }

    #[inline]
    pub(crate) fn overlaps(&self, centre: Vec3, radius: f32) -> bool {
        self.any_within(centre, radius, |_, _| true)
    }

    /// Whether any of a tight cluster of spheres overlaps a triangle.
    pub(crate) fn overlaps_any(&self, spheres: &[Sphere]) -> bool {
        let around =
            |all: Bounds, sphere: &Sphere| all.union(Bounds::around(sphere.centre, sphere.radius));
        self.any(&spheres.iter().fold(Bounds::EMPTY, around), |packet| {
            spheres.iter().any(|sphere| {
                packet
                    .gaps(WideVec::splat(sphere.centre), f32x4::splat(sphere.radius))
                    .is_some()
            })
        })
    }

    /// False only if no triangle reaches into `bounds`.
    pub(crate) fn may_reach(&self, bounds: &Bounds) -> bool {
        self.any(bounds, |_| true)
    }

    #[inline]
    pub(crate) fn nearest(&self, centre: Vec3, radius: f32) -> Option<Touch> {
        let mut best: Option<Candidate> = None;
        self.any_within(centre, radius, |packet, gaps| {
            for lane in gaps.within {
                let candidate = Candidate::new(packet, gaps, lane);
                if best.as_ref().is_none_or(|best| candidate.is_before(best)) {
                    best = Some(candidate);
                }
            }
            false
        });
        best.map(|best| best.touch(centre))
    }

    pub(crate) fn visit_within(
        &self,
        centre: Vec3,
        radius: f32,
        mut visit: impl FnMut(TriangleId),
    ) {
        self.any_within(centre, radius, |packet, gaps| {
            gaps.within.for_each(|lane| visit(packet.ids[lane]));
            false
        });
    }

    pub(crate) fn near(&self, centre: Vec3, radius: f32) -> ArrayVec<Touch, MAX_TOUCHES> {
        let mut best = ArrayVec::<Candidate, MAX_TOUCHES>::new();
        self.any_within(centre, radius, |packet, gaps| {
            for lane in gaps.within {
                let candidate = Candidate::new(packet, gaps, lane);
                let rank = best
                    .iter()
                    .take_while(|other| other.is_before(&candidate))
                    .count();
                if rank < MAX_TOUCHES {
                    best.truncate(MAX_TOUCHES - 1);
                    best.insert(rank, candidate);
                }
            }
            false
        });
        best.iter()
            .map(|candidate| candidate.touch(centre))
            .collect()
    }

    /// Whether a short segment meets a triangle.
    pub(crate) fn crosses(&self, from: Vec3, to: Vec3) -> bool {
        let (start, end) = (WideVec::splat(from), WideVec::splat(to));
        let tolerance = f32x4::splat(PLANE_TOLERANCE);
        self.any(&Bounds::new(from, from).including(to), |packet| {
            let (a, b) = (packet.height(start), packet.height(end));
            let straddles = (a.simd_le(tolerance) | b.simd_le(tolerance))
                & (a.simd_ge(-tolerance) | b.simd_ge(-tolerance));
            straddles.any()
                && !packet
                    .hits(&ShearedRay::new(from, to - from), 1.0)
                    .0
                    .is_empty()
        })
    }

    /// The first face with an `accept`ed surface on a ray that is short or runs along an axis.
    #[inline]
    pub(crate) fn cast(
        &self,
        origin: Vec3,
        direction: Vec3,
        limit: f32,
        accept: impl Fn(Option<Surface>) -> bool,
    ) -> Option<RayHit> {
        let (mut first, ray) = (FirstHit::within(limit), ShearedRay::new(origin, direction));
        self.any(
            &Bounds::new(origin, origin).including(origin + direction * limit),
            |packet| {
                first.test(packet, &ray, |lane| accept(packet.surfaces[lane]));
                false
            },
        );
        first.finish(origin, direction)
    }

    /// The material at or just under `point`, looking through faces that have none.
    pub(crate) fn surface_under(&self, point: Vec3) -> Option<Surface> {
        let has_material = |surface: Option<Surface>| surface.is_some();
        self.cast(
            point + UP * DECAL_ABOVE,
            -UP,
            DECAL_ABOVE + DECAL_BELOW,
            has_material,
        )?
        .surface
    }
}

/// A triangle in reach, before the square root that only the winners need.
struct Candidate {
    squared: f32,
    triangle: TriangleId,
    surface: Option<Surface>,
    offset: Vec3,
}

impl Candidate {
    #[inline]
    fn new(packet: &Packet, gaps: &Gaps, lane: usize) -> Self {
        Self {
            squared: gaps.squared.as_array()[lane],
            triangle: packet.ids[lane],
            surface: packet.surfaces[lane],
            offset: gaps.offset.lane(lane),
        }
    }

    /// Ties go to the lower id, so the answer does not depend on the order of the search.
    #[inline]
    fn is_before(&self, other: &Self) -> bool {
        (self.squared, self.triangle) < (other.squared, other.triangle)
    }

    #[inline]
    fn touch(&self, centre: Vec3) -> Touch {
        let distance = self.squared.sqrt();
        Touch {
            point: centre - self.offset,
            normal: if distance < DEGENERATE_DISTANCE {
                UP
            } else {
                self.offset * (1.0 / distance)
            },
            distance,
            surface: self.surface,
            triangle: self.triangle,
        }
    }
}
