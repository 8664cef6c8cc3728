//! A bounding-volume tree with four children to a node and a [`Packet`] at each leaf.

use std::ops::ControlFlow;

use wide::f32x4;

use super::packet::{LANES, Lanes, Packet, ShearedRay, WideVec};
use super::{RayHit, TriangleId};
use crate::geometry::{Bounds, Vec3};

/// Room for a walk's pending nodes. The tree is balanced, so even 2³² triangles need under 60.
const STACK: usize = 64;
/// In metres.
const SHORT_RAY: f32 = 8.0;

/// A node's index, or a packet's with the top bit set.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Child(u32);

impl Child {
    const LEAF: u32 = 1 << 31;

    pub(super) fn node(index: usize) -> Self {
        Self(index as u32)
    }

    pub(super) fn leaf(index: usize) -> Self {
        Self(index as u32 | Self::LEAF)
    }

    #[inline]
    fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    #[inline]
    fn index(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }
}

/// A box repeated in every lane.
pub(super) struct WideBounds([WideVec; 2]);

impl WideBounds {
    #[inline]
    pub(super) fn splat(bounds: &Bounds) -> Self {
        Self([WideVec::splat(bounds.min), WideVec::splat(bounds.max)])
    }
}

/// Up to four children and their boxes.
#[derive(Debug, Clone)]
pub(super) struct Node {
    /// The lowest corners, then the highest.
    corners: [WideVec; 2],
    pub(super) children: [Child; LANES],
}

impl Node {
    pub(super) fn empty() -> Self {
        Self {
            corners: WideBounds::splat(&Bounds::EMPTY).0,
            children: Default::default(),
        }
    }

    #[inline]
    pub(super) fn set(&mut self, lane: usize, child: Child, bounds: &Bounds) {
        self.corners[0].set_lane(lane, bounds.min);
        self.corners[1].set_lane(lane, bounds.max);
        self.children[lane] = child;
    }

    #[inline]
    pub(super) fn bounds(&self, lane: usize) -> Bounds {
        Bounds::new(self.corners[0].lane(lane), self.corners[1].lane(lane))
    }

    #[inline]
    pub(super) fn overlapping(&self, other: &WideBounds) -> Lanes {
        let ([min, max], [low, high]) = (&self.corners, &other.0);
        let on = |axis: usize| min.0[axis].simd_le(high.0[axis]) & max.0[axis].simd_ge(low.0[axis]);
        Lanes::of(on(0) & on(1) & on(2))
    }
}

/// A ray, prepared for testing boxes.
struct Slabs {
    origin: WideVec,
    inverse: WideVec,
    /// For each axis, which of a box's two corners the ray reaches first.
    entry: [usize; 3],
}

impl Slabs {
    #[inline]
    fn new(origin: Vec3, direction: Vec3) -> Self {
        // Standing in for 1/0 with a finite number keeps 0·∞ out of the test.
        let inverse = direction.map(|part| if part.abs() < 1e-20 { 1e20 } else { 1.0 / part });
        let entry = [inverse.x, inverse.y, inverse.z].map(|part| usize::from(part < 0.0));
        Self {
            origin: WideVec::splat(origin),
            inverse: WideVec::splat(inverse),
            entry,
        }
    }

    /// The boxes entered within `limit`, and how far away.
    #[inline]
    fn entered(&self, node: &Node, limit: f32) -> (Lanes, [f32; LANES]) {
        let reach = |corner: usize, axis: usize| {
            (node.corners[corner & 1].0[axis] - self.origin.0[axis]) * self.inverse.0[axis]
        };
        let [x, y, z] = self.entry;
        let enter = reach(x, 0)
            .fast_max(reach(y, 1))
            .fast_max(reach(z, 2).fast_max(f32x4::ZERO));
        let leave = reach(x ^ 1, 0)
            .fast_min(reach(y ^ 1, 1))
            .fast_min(reach(z ^ 1, 2).fast_min(f32x4::splat(limit)));
        (Lanes::of(enter.simd_le(leave)), enter.to_array())
    }
}

/// The nearest triangle that a ray has met so far. Of two equally near the lower id wins, so the
/// answer does not depend on the order of the search.
pub(super) struct FirstHit<'a> {
    pub(super) distance: f32,
    found: Option<(TriangleId, &'a Packet, usize)>,
}

impl<'a> FirstHit<'a> {
    #[inline]
    pub(super) fn within(distance: f32) -> Self {
        Self {
            distance,
            found: None,
        }
    }

    /// Tests the triangles of `packet` for which `accept`, given the lane, is true.
    #[inline]
    pub(super) fn test(
        &mut self,
        packet: &'a Packet,
        ray: &ShearedRay,
        accept: impl Fn(usize) -> bool,
    ) {
        let (lanes, distances) = packet.hits(ray, self.distance);
        for lane in lanes {
            let (distance, id) = (distances.as_array()[lane], packet.ids[lane]);
            let better = self
                .found
                .is_none_or(|(best, ..)| (distance, id) < (self.distance, best));
            if better && accept(lane) {
                *self = Self {
                    distance,
                    found: Some((id, packet, lane)),
                };
            }
        }
    }

    #[inline]
    pub(super) fn finish(self, origin: Vec3, direction: Vec3) -> Option<RayHit> {
        let (triangle, packet, lane) = self.found?;
        let normal = packet.normal(lane);
        Some(RayHit {
            distance: self.distance,
            point: origin + direction * self.distance,
            normal: if normal.dot(&direction) > 0.0 {
                -normal
            } else {
                normal
            },
            surface: packet.surfaces[lane],
            triangle,
        })
    }
}

/// A fixed set of triangles, ready for searching.
#[derive(Debug, Clone, serde::Serialize)]
pub(crate) struct Tree {
    /// The root is the first.
    #[serde(skip)]
    pub(super) nodes: Vec<Node>,
    #[serde(skip)]
    pub(super) packets: Vec<Packet>,
    /// Tells trees apart, so that leaves remembered from one are never looked up in another.
    pub(super) fingerprint: u64,
}

impl Tree {
    #[inline]
    pub(super) fn packet(&self, leaf: Child) -> &Packet {
        &self.packets[leaf.index()]
    }

    /// Calls `visit` with the node and lane of each leaf whose box overlaps `bounds`.
    #[inline]
    pub(super) fn leaves<'a>(
        &'a self,
        bounds: &WideBounds,
        mut visit: impl FnMut(&'a Node, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut stack = [Child::node(0); STACK];
        let mut pending = 1;
        while pending > 0 {
            pending -= 1;
            let node = &self.nodes[stack[pending].index()];
            for lane in node.overlapping(bounds) {
                let child = node.children[lane];
                if child.is_leaf() {
                    visit(node, lane)?;
                } else {
                    stack[pending] = child;
                    pending += 1;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Visits the packets whose boxes overlap `bounds` until `visit` returns true, and says if it did.
    #[inline(never)]
    pub(super) fn any_packet<'a>(
        &'a self,
        bounds: &Bounds,
        mut visit: impl FnMut(&'a Packet) -> bool,
    ) -> bool {
        let bounds = WideBounds::splat(bounds);
        let mut stack = [Child::node(0); STACK];
        let mut pending = 1;
        while pending > 0 {
            pending -= 1;
            let child = stack[pending % STACK];
            if child.is_leaf() {
                if visit(self.packet(child)) {
                    return true;
                }
                continue;
            }
            // Writing every child and counting only those that overlap leaves no branch to mispredict.
            let node = &self.nodes[child.index()];
            let lanes = node.overlapping(&bounds);
            for (lane, &child) in node.children.iter().enumerate() {
                stack[pending % STACK] = child;
                pending += usize::from(lanes.contains(lane));
            }
        }
        false
    }

    /// The first triangle on a ray. All arguments must be finite.
    pub(crate) fn cast(&self, origin: Vec3, direction: Vec3, limit: f32) -> Option<RayHit> {
        // A short upright ray is its own box, and has too few faces on it to be worth sorting.
        if direction.x == 0.0 && direction.z == 0.0 && limit <= SHORT_RAY {
            return self.search().cast(origin, direction, limit, |_| true);
        }
        let (slabs, ray) = (
            Slabs::new(origin, direction),
            ShearedRay::new(origin, direction),
        );
        let mut first = FirstHit::within(limit);
        let mut stack = [(Child::node(0), 0.0); STACK];
        let mut pending = 1;
        while pending > 0 {
            pending -= 1;
            let (child, entry) = stack[pending];
            if entry > first.distance {
                continue;
            }
            if child.is_leaf() {
                first.test(self.packet(child), &ray, |_| true);
                continue;
            }
            // Sorting the children as they are pushed visits the nearest first.
            let node = &self.nodes[child.index()];
            let (lanes, entries) = slabs.entered(node, first.distance);
            let base = pending;
            for lane in lanes {
                let mut slot = pending;
                while slot > base && stack[slot - 1].1 < entries[lane] {
                    stack[slot] = stack[slot - 1];
                    slot -= 1;
                }
                stack[slot] = (node.children[lane], entries[lane]);
                pending += 1;
            }
        }
        first.finish(origin, direction)
    }
}
