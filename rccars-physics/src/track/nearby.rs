//! A moving body's memory of the leaves around it, which spares it the walk down the tree.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::packet::LANES;
use super::tree::{Node, Tree, WideBounds};
use crate::geometry::Bounds;

/// Room for 192 triangles. Where there are more, the tree is no slower than a list.
const MAX_NODES: usize = 12;
/// How far, in metres, the remembered region reaches beyond what was asked for.
const MARGIN: f32 = 0.25;

/// The leaves that overlap a region. It changes how fast a search is, never what it finds.
#[derive(Debug, Clone)]
pub(crate) struct Nearby {
    fingerprint: u64,
    region: Bounds,
    leaves: ArrayVec<Node, MAX_NODES>,
    /// False when the region holds more leaves than fit.
    complete: bool,
}

impl Default for Nearby {
    fn default() -> Self {
        Self {
            fingerprint: 0,
            region: Bounds::EMPTY,
            leaves: ArrayVec::new(),
            complete: false,
        }
    }
}

impl Nearby {
    /// Makes sure that the remembered region is one of `tree` and takes in `needed`.
    #[inline]
    pub(super) fn cover(&mut self, tree: &Tree, needed: &Bounds) {
        if self.fingerprint != tree.fingerprint || !self.region.encloses(needed) {
            self.gather(tree, needed.grown(MARGIN));
        }
    }

    fn gather(&mut self, tree: &Tree, region: Bounds) {
        self.leaves.clear();
        let mut count = 0;
        let walk = tree.leaves(&WideBounds::splat(&region), |node, lane| {
            if count % LANES == 0 && self.leaves.try_push(Node::empty()).is_err() {
                return ControlFlow::Break(());
            }
            self.leaves[count / LANES].set(count % LANES, node.children[lane], &node.bounds(lane));
            count += 1;
            ControlFlow::Continue(())
        });
        self.fingerprint = tree.fingerprint;
        self.region = region;
        self.complete = walk.is_continue();
    }

    /// Nodes that hold every leaf overlapping `bounds`, if those are all remembered.
    #[inline]
    pub(super) fn leaves(&self, bounds: &Bounds) -> Option<&[Node]> {
        (self.complete & self.region.encloses(bounds)).then_some(&self.leaves)
    }
}
