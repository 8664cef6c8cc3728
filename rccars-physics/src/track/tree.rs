//! A bounding-volume tree with four children to a node and a [`Packet`] at each leaf.

use arrayvec::ArrayVec;
use wide::f32x4;

use super::packet::{LANES, Lanes, Packet, Ray, ShearedRay, WideVec};
use super::{RayHit, TriangleId};
use crate::geometry::{Bounds, Vec3};
use crate::simd::{Region, store};

/// Room for a walk's pending nodes. The tree is balanced, so even 2³² triangles need under 60.
const STACK: usize = 64;
/// An upright ray up to this long, in metres, is searched as a box.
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
    pub(super) fn splat(region: Region) -> Self {
        Self([
            WideVec::splat(store(region.min)),
            WideVec::splat(store(region.max)),
        ])
    }
}

/// Up to four children and their boxes.
#[derive(Debug, Clone)]
pub(super) struct Node {
    /// The lowest corners, then the highest.
    corners: [WideVec; 2],
    pub(super) children: [Child; LANES],
    /// The children that are packets.
    leaves: Lanes,
}

impl Node {
    pub(super) fn empty() -> Self {
        Self {
            corners: WideBounds::splat(Region::EMPTY).0,
            children: Default::default(),
            leaves: Lanes::NONE,
        }
    }

    #[inline]
    pub(super) fn set(&mut self, lane: usize, child: Child, bounds: &Bounds) {
        self.corners[0].set_lane(lane, bounds.min);
        self.corners[1].set_lane(lane, bounds.max);
        self.children[lane] = child;
        self.leaves.set_if(lane, child.is_leaf());
    }

    #[inline]
    pub(super) fn bounds(&self, lane: usize) -> Bounds {
        Bounds::new(self.corners[0].lane(lane), self.corners[1].lane(lane))
    }

    /// The children that are in use, with their boxes.
    pub(super) fn branches(&self) -> impl Iterator<Item = (Child, Bounds)> {
        (0..LANES)
            .map(|lane| (self.children[lane], self.bounds(lane)))
            .filter(|(_, bounds)| !bounds.is_empty())
    }

    #[inline]
    pub(super) fn overlapping(&self, other: &WideBounds) -> Lanes {
        let [min, max] = &self.corners;
        let [low, high] = &other.0;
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
    #[inline(always)]
    pub(super) fn test(
        &mut self,
        packet: &'a Packet,
        ray: &impl Ray,
        accept: impl Fn(usize) -> bool,
    ) {
        let (lanes, distances) = packet.hits(ray, self.distance);
        for lane in lanes {
            let distance = distances.as_array()[lane];
            let id = packet.ids[lane];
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
    /// The root is the last.
    #[serde(skip)]
    pub(super) nodes: Vec<Node>,
    #[serde(skip)]
    pub(super) packets: Vec<Packet>,
    /// Tells trees apart, so that leaves remembered from one are never looked up in another.
    pub(super) fingerprint: u64,
}

impl Tree {
    #[inline]
    fn root(&self) -> Child {
        Child::node(self.nodes.len() - 1)
    }

    #[inline]
    pub(super) fn packet(&self, leaf: Child) -> &Packet {
        &self.packets[leaf.index()]
    }

    /// The first triangle on a ray. All arguments must be finite.
    pub(crate) fn cast(&self, origin: Vec3, direction: Vec3, limit: f32) -> Option<RayHit> {
        // A short upright ray is its own box, and has too few faces on it to be worth sorting.
        if direction.x == 0.0 && direction.z == 0.0 && limit <= SHORT_RAY {
            return self
                .search()
                .cast_upright(origin, direction, limit, |_| true);
        }
        let slabs = Slabs::new(origin, direction);
        let ray = ShearedRay::new(origin, direction);
        let mut first = FirstHit::within(limit);
        let mut stack = ArrayVec::<(Child, f32), STACK>::new();
        stack.push((self.root(), 0.0));
        while let Some((child, entry)) = stack.pop() {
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
            let base = stack.len();
            for lane in lanes {
                let mut slot = stack.len();
                let pending = (node.children[lane], entries[lane]);
                stack.push(pending);
                while slot > base && stack[slot - 1].1 < pending.1 {
                    stack[slot] = stack[slot - 1];
                    slot -= 1;
                }
                stack[slot] = pending;
            }
        }
        first.finish(origin, direction)
    }
}

/// The leaves of a tree whose boxes overlap a region, each as its node and its lane there.
pub(super) struct Walk<'a> {
    nodes: &'a [Node],
    bounds: WideBounds,
    /// The node that is being visited, and those of its leaves that are still to come.
    node: &'a Node,
    leaves: Lanes,
    stack: [Child; STACK],
    pending: usize,
}

impl<'a> Walk<'a> {
    #[inline]
    pub(super) fn new(tree: &'a Tree, region: Region) -> Self {
        let mut stack = [Child::default(); STACK];
        stack[0] = tree.root();
        Self {
            nodes: &tree.nodes,
            bounds: WideBounds::splat(region),
            node: &tree.nodes[tree.root().index()],
            leaves: Lanes::NONE,
            stack,
            pending: 1,
        }
    }

    /// Goes on to the next node that has a leaf in the region, if there is one.
    #[inline(never)]
    fn advance(&mut self) {
        let mut pending = self.pending;
        while pending > 0 {
            pending -= 1;
            let node = &self.nodes[self.stack[pending % STACK].index()];
            let overlapping = node.overlapping(&self.bounds);
            let branches = overlapping.without(node.leaves);
            // Writing every child and counting only those that overlap leaves no branch to mispredict.
            for (lane, &child) in node.children.iter().enumerate() {
                self.stack[pending % STACK] = child;
                pending += usize::from(branches.contains(lane));
            }
            if overlapping != branches {
                self.node = node;
                self.leaves = overlapping.without(branches);
                break;
            }
        }
        self.pending = pending;
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = (&'a Node, usize);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.leaves.is_empty() {
            self.advance();
        }
        Some((self.node, self.leaves.next()?))
    }
}
