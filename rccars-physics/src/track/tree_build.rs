//! Builds a [`Tree`] by halving the triangles at the median of their longest spread.
//!
//! That is several times quicker than weighing surface areas, fills every packet and bounds the
//! depth whatever the data. Its weakness, a huge triangle among small ones, is met by giving each
//! class of sizes a branch of its own.

use wide::f32x4;

use super::packet::{LANES, Packet};
use super::tree::{Child, Node, Tree};
use super::{Triangle, TriangleId};
use crate::geometry::Bounds;

/// The upper ends of the size classes but the last, in multiples of the median size.
/// Every class is one more branch to search, so only real outliers are set apart.
const SIZE_CLASSES: [f32; LANES - 1] = [24.0, 96.0, 384.0];
/// Leaf boxes are widened by this many metres, and by `RELATIVE_PADDING` of their distance from the
/// origin, so that rounding in a box test never hides a triangle from the exact test.
const PADDING: f32 = 2e-4;
const RELATIVE_PADDING: f32 = 1e-6;

#[derive(Clone, Copy)]
struct Item {
    centre: [f32; 3],
    id: TriangleId,
}

impl Tree {
    /// A tree over `triangles`, whose corners must be finite. Their ids are their indices.
    pub(crate) fn new(triangles: &[Triangle]) -> Self {
        let leaves = triangles.len() / LANES + LANES;
        let tree = Tree {
            nodes: Vec::with_capacity(leaves / 2),
            packets: Vec::with_capacity(leaves),
            fingerprint: fingerprint(triangles),
        };
        let mut builder = Builder { triangles, tree };
        let mut classes = size_classes(triangles);
        builder.node(classes.each_mut().map(Vec::as_mut_slice));
        builder.tree
    }
}

struct Builder<'a> {
    triangles: &'a [Triangle],
    tree: Tree,
}

impl Builder<'_> {
    fn branch(&mut self, items: &mut [Item]) -> (Child, Bounds) {
        if items.len() <= LANES {
            return self.leaf(items);
        }
        // Each child but the last is a complete subtree or a half of one, so few lanes stay empty.
        let mut share = LANES;
        while share * LANES < items.len() {
            share *= LANES;
        }
        let (left, right) = halve(items, share);
        let ((a, b), (c, d)) = (halve(left, share), halve(right, share));
        self.node([a, b, c, d])
    }

    fn node(&mut self, groups: [&mut [Item]; LANES]) -> (Child, Bounds) {
        let index = self.tree.nodes.len();
        self.tree.nodes.push(Node::empty());
        let mut whole = Bounds::EMPTY;
        for (lane, group) in groups
            .into_iter()
            .filter(|group| !group.is_empty())
            .enumerate()
        {
            let (child, bounds) = self.branch(group);
            self.tree.nodes[index].set(lane, child, &bounds);
            whole = whole.union(bounds);
        }
        (Child::node(index), whole)
    }

    fn leaf(&mut self, items: &[Item]) -> (Child, Bounds) {
        let triangles = items
            .iter()
            .map(|item| (item.id, &self.triangles[item.id.index()]));
        let bounds = triangles.clone().fold(Bounds::EMPTY, |all, (_, triangle)| {
            all.union(triangle.bounds())
        });
        let padding = PADDING + RELATIVE_PADDING * bounds.min.amax().max(bounds.max.amax());
        self.tree.packets.push(Packet::new(triangles));
        (
            Child::leaf(self.tree.packets.len() - 1),
            bounds.grown(padding),
        )
    }
}

/// Splits `items` across their longest spread, as evenly as a multiple of `share` allows.
fn halve(items: &mut [Item], share: usize) -> (&mut [Item], &mut [Item]) {
    if items.len() <= share {
        return (items, &mut []);
    }
    let (mut low, mut high) = (f32x4::splat(f32::INFINITY), f32x4::splat(f32::NEG_INFINITY));
    for &Item {
        centre: [x, y, z], ..
    } in items.iter()
    {
        let centre = f32x4::from_array([x, y, z, 0.0]);
        (low, high) = (low.fast_min(centre), high.fast_max(centre));
    }
    let [x, y, z, _] = (high - low).to_array();
    let middle = items.len().div_ceil(share).div_ceil(2) * share;
    if x >= y && x >= z {
        partition::<0>(items, middle);
    } else if z >= y {
        partition::<2>(items, middle);
    } else {
        partition::<1>(items, middle);
    }
    items.split_at_mut(middle)
}

fn partition<const AXIS: usize>(items: &mut [Item], middle: usize) {
    // Centres are measured from the lowest corner, and the bits of positive floats sort as they do.
    items.select_nth_unstable_by_key(middle, |item| item.centre[AXIS].to_bits());
}

fn size_classes(triangles: &[Triangle]) -> [Vec<Item>; LANES] {
    let mut whole = Bounds::EMPTY;
    let mut sizes = Vec::with_capacity(triangles.len());
    for bounds in triangles.iter().map(Triangle::bounds) {
        whole = whole.union(bounds);
        sizes.push(bounds.size().amax());
    }
    let mut sample: Vec<f32> = sizes
        .iter()
        .copied()
        .step_by(triangles.len() / 256 + 1)
        .collect();
    sample.sort_unstable_by(f32::total_cmp);
    let median = sample.get(sample.len() / 2).copied().unwrap_or_default();

    let mut classes = [
        Vec::with_capacity(triangles.len()),
        Vec::new(),
        Vec::new(),
        Vec::new(),
    ];
    for (index, (triangle, size)) in triangles.iter().zip(sizes).enumerate() {
        let class = SIZE_CLASSES
            .iter()
            .filter(|&&limit| size > limit * median)
            .count();
        let centre = (triangle.bounds().centre() - whole.min).into();
        classes[class].push(Item {
            centre,
            id: TriangleId(index as u32),
        });
    }
    classes
}

fn fingerprint(triangles: &[Triangle]) -> u64 {
    const MIX: u64 = 0x9E37_79B9_7F4A_7C15;
    triangles.iter().fold(MIX, |hash, triangle| {
        let coordinates = triangle
            .corners
            .iter()
            .flat_map(|corner| [corner.x, corner.y, corner.z]);
        let bits = coordinates.fold(0, |bits: u64, value| {
            bits.rotate_left(7) ^ u64::from(value.to_bits())
        });
        (hash.rotate_left(29) ^ bits).wrapping_mul(MIX)
    })
}
