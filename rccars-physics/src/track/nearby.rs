//! A moving body's memory of the leaves around it, which spares it the walk down the tree.

use arrayvec::ArrayVec;

use super::packet::LANES;
use super::tree::{Node, Tree, Walk};
use crate::geometry::Vec3;
use crate::simd::Region;

/// How far, in metres, the remembered region reaches beyond what was asked for.
const MARGIN: f32 = 0.15;
/// It also takes in the way that the body will go in this many seconds.
const FORESIGHT: f32 = 0.08;

/// The leaves that overlap a region, in up to `NODES` nodes of four. It changes how fast a search
/// is, never what it finds.
#[derive(Debug, Clone)]
pub(crate) struct Nearby<const NODES: usize> {
    fingerprint: u64,
    region: Region,
    leaves: ArrayVec<Node, NODES>,
    /// False when the region holds more leaves than fit.
    is_complete: bool,
}

impl<const NODES: usize> Default for Nearby<NODES> {
    fn default() -> Self {
        const {
            assert!(
                NODES * LANES <= u64::BITS as usize,
                "a search has a bit for each leaf"
            )
        };
        Self {
            fingerprint: 0,
            region: Region::EMPTY,
            leaves: ArrayVec::new(),
            is_complete: false,
        }
    }
}

impl<const NODES: usize> Nearby<NODES> {
    /// Makes sure that the remembered region is one of `tree` and takes in `needed`.
    #[inline]
    pub(super) fn cover(&mut self, tree: &Tree, needed: &Region, velocity: Vec3) {
        if self.fingerprint != tree.fingerprint || !self.region.encloses(needed) {
            self.gather(tree, needed.swept(velocity * FORESIGHT).grown(MARGIN));
        }
    }

    fn gather(&mut self, tree: &Tree, region: Region) {
        self.fingerprint = tree.fingerprint;
        self.region = region;
        self.leaves.clear();
        self.is_complete = false;
        for (count, (node, lane)) in Walk::new(tree, region).enumerate() {
            if count % LANES == 0 && self.leaves.try_push(Node::empty()).is_err() {
                return;
            }
            self.leaves[count / LANES].set(count % LANES, node.children[lane], &node.bounds(lane));
        }
        self.is_complete = true;
    }

    /// A region of `tree`, and nodes that hold every leaf that overlaps it.
    #[inline]
    pub(super) fn known(&self, tree: &Tree) -> Option<(&Region, &[Node])> {
        (self.is_complete && self.fingerprint == tree.fingerprint)
            .then_some((&self.region, &self.leaves))
    }
}
