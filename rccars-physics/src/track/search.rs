//! Short-range queries on a [`Tree`], through a body's [`Nearby`] leaves where it has them.

use arrayvec::ArrayVec;
use wide::f32x4;

use super::nearby::Nearby;
use super::packet::{Gaps, LANES, Packet, ShearedRay, UprightRay, WideVec};
use super::tree::{FirstHit, Node, Tree, Walk, WideBounds};
use super::{MAX_TOUCHES, RayHit, Surface, Touch, TriangleId};
use crate::geometry::{Sphere, UP, Vec3};
use crate::simd::Region;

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
    /// Every leaf that overlaps this region is in `leaves`.
    known: &'a Region,
    leaves: &'a [Node],
    /// If the search is [narrowed](Self::narrowed), a bit for each of the `leaves` that it visits.
    chosen: Option<u64>,
}

impl Tree {
    /// Searches from the root.
    #[inline]
    pub(crate) fn search(&self) -> Search<'_> {
        Search {
            tree: self,
            known: &Region::EMPTY,
            leaves: &[],
            chosen: None,
        }
    }

    /// Searches that are quick in the region that `nearby` remembers of this tree.
    #[inline]
    pub(crate) fn search_through<'a, const NODES: usize>(
        &'a self,
        nearby: &'a Nearby<NODES>,
    ) -> Search<'a> {
        let (known, leaves) = nearby.known(self).unwrap_or((&Region::EMPTY, &[]));
        Search {
            tree: self,
            known,
            leaves,
            chosen: None,
        }
    }
}

impl<'a> Search<'a> {
    /// A search for queries that all stay within a small `region`. It picks their leaves once.
    #[inline]
    pub(crate) fn narrowed(self, region: Region) -> Self {
        Self {
            chosen: self.remembered_in(region),
            ..self
        }
    }

    /// A bit for each of the `leaves` that overlaps `region`, if no other leaf can.
    #[inline(always)]
    fn remembered_in(&self, region: Region) -> Option<u64> {
        if !self.known.encloses(&region) {
            return None;
        }
        let bounds = WideBounds::splat(region);
        let mut leaves = 0;
        for node in self.leaves.iter().rev() {
            leaves = leaves << LANES | u64::from(node.overlapping(&bounds).bits());
        }
        Some(leaves)
    }

    /// Visits the packets that may reach into `region` until `visit` returns true, and says if it did.
    #[inline(always)]
    fn any(&self, region: Region, mut visit: impl FnMut(&'a Packet) -> bool) -> bool {
        // Both sources feed one loop, so that `visit` has one caller and is inlined.
        let mut walk;
        let mut walking = None;
        let mut remembered = 0_u64;
        if let Some(leaves) = self.chosen {
            remembered = leaves;
        } else if let Some(leaves) = self.remembered_in(region) {
            remembered = leaves;
        } else {
            walk = Walk::new(self.tree, region);
            walking = Some(&mut walk);
        }
        loop {
            let (node, lane) = if remembered != 0 {
                let bit = remembered.trailing_zeros() as usize;
                remembered &= remembered - 1;
                (&self.leaves[bit / LANES], bit % LANES)
            } else if let Some(leaf) = walking.as_mut().and_then(Iterator::next) {
                leaf
            } else {
                return false;
            };
            if visit(self.tree.packet(node.children[lane])) {
                return true;
            }
        }
    }

    /// Visits the packets that have a triangle nearer to `centre` than `radius`, as [`Self::any`] does.
    #[inline(always)]
    fn any_within(
        &self,
        centre: Vec3,
        radius: f32,
        mut visit: impl FnMut(&'a Packet, &Gaps) -> bool,
    ) -> bool {
        self.any(
            Region::around(centre, radius),
            #[inline(always)]
            |packet| {
                packet
                    .gaps(WideVec::splat(centre), f32x4::splat(radius))
                    .is_some_and(|gaps| visit(packet, &gaps))
            },
        )
    }

    #[inline]
    pub(crate) fn overlaps(&self, centre: Vec3, radius: f32) -> bool {
        self.any_within(centre, radius, |_, _| true)
    }

    /// Whether any triangle is within `margin` metres of a tight cluster of spheres.
    pub(crate) fn is_within(&self, spheres: &[Sphere], margin: f32) -> bool {
        let mut around = Region::EMPTY;
        for sphere in spheres {
            around = around.union(Region::around(sphere.centre, sphere.radius + margin));
        }
        self.any(around, |packet| {
            packet.may_cut(&around)
                && spheres.iter().any(|sphere| {
                    let reach = f32x4::splat(sphere.radius + margin);
                    packet.gaps(WideVec::splat(sphere.centre), reach).is_some()
                })
        })
    }

    /// False only if no triangle reaches into `region`.
    #[inline]
    pub(crate) fn may_reach(&self, region: Region) -> bool {
        self.any(region, |_| true)
    }

    /// The nearest triangle, if it is nearer to `centre` than `radius`.
    #[inline]
    pub(crate) fn nearest(&self, centre: Vec3, radius: f32) -> Option<Touch> {
        Some(self.nearest_candidate(centre, radius)?.touch(centre))
    }

    /// Only the point of [`Self::nearest`].
    #[inline]
    pub(crate) fn nearest_point(&self, centre: Vec3, radius: f32) -> Option<Vec3> {
        Some(centre - self.nearest_candidate(centre, radius)?.offset)
    }

    #[inline(always)]
    fn nearest_candidate(&self, centre: Vec3, radius: f32) -> Option<Candidate> {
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
        best
    }

    /// Only the distance of [`Self::nearest`].
    #[inline]
    pub(crate) fn distance(&self, centre: Vec3, radius: f32) -> Option<f32> {
        let mut least = f32::INFINITY;
        self.any_within(centre, radius, |_, gaps| {
            for lane in gaps.within {
                least = least.min(gaps.squared.as_array()[lane]);
            }
            false
        });
        least.is_finite().then(|| least.sqrt())
    }

    pub(crate) fn visit_within(
        &self,
        centre: Vec3,
        radius: f32,
        mut visit: impl FnMut(TriangleId),
    ) {
        self.any_within(centre, radius, |packet, gaps| {
            for lane in gaps.within {
                visit(packet.ids[lane]);
            }
            false
        });
    }

    /// The few nearest triangles that are nearer to `centre` than `radius`, nearest first.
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
    #[inline]
    pub(crate) fn crosses(&self, from: Vec3, to: Vec3) -> bool {
        self.any(Region::between(from, to), |packet| meets(packet, from, to))
    }

    /// The first face with an `accept`ed surface on a ray whose `direction` is straight up or down.
    #[inline(always)]
    pub(crate) fn cast_upright(
        &self,
        origin: Vec3,
        direction: Vec3,
        limit: f32,
        accept: impl Fn(Option<Surface>) -> bool,
    ) -> Option<RayHit> {
        let mut first = FirstHit::within(limit);
        let ray = UprightRay::new(origin, direction);
        self.any(
            Region::between(origin, origin + direction * limit),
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
        self.cast_upright(
            point + UP * DECAL_ABOVE,
            -UP,
            DECAL_ABOVE + DECAL_BELOW,
            has_material,
        )?
        .surface
    }
}

/// Whether a segment meets a triangle of `packet`. Few searches get this far, so it stays out of
/// their way.
#[inline(never)]
fn meets(packet: &Packet, from: Vec3, to: Vec3) -> bool {
    let tolerance = f32x4::splat(PLANE_TOLERANCE);
    let start = packet.height(WideVec::splat(from));
    let end = packet.height(WideVec::splat(to));
    let straddles = (start.simd_le(tolerance) | end.simd_le(tolerance))
        & (start.simd_ge(-tolerance) | end.simd_ge(-tolerance));
    if straddles.none() {
        return false;
    }
    let (lanes, _) = packet.hits(&ShearedRay::new(from, to - from), 1.0);
    !lanes.is_empty()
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
