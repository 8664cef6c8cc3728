//! Builds a [`Tree`]: triangles are put in order by halving them at the median of their longest
//! spread, and then grouped by fours, level upon level.
//!
//! That is several times quicker than weighing surface areas, fills every packet and bounds the
//! depth whatever the data. Its weakness, a huge triangle among small ones, is met by giving each
//! class of sizes a branch of its own.

use std::cmp::Ordering;

use wide::f32x4;

use super::packet::{LANES, Packet};
use super::parallel::join;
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
/// So many triangles take long enough to order that a second thread pays.
const THREAD_WORTHY: usize = 16_384;
const MAX_THREADS: usize = 8;
/// Mixes the bits of a fingerprint.
const MIX: u64 = 0x9E37_79B9_7F4A_7C15;

/// A triangle while it is being put in order.
#[derive(Clone, Copy)]
struct Item {
    centre: [f32; 3],
    id: TriangleId,
}

/// A node or a packet, with the box around it.
type Branch = (Child, Bounds);

impl Tree {
    /// A tree over `triangles`, whose corners must be finite. Their ids are their indices.
    pub(crate) fn new(triangles: &[Triangle]) -> Self {
        let mut tree = Self {
            nodes: vec![Node::empty()],
            packets: Vec::new(),
            fingerprint: MIX,
        };
        tree.extend(triangles, 0);
        tree
    }

    /// Adds the `triangles` from index `first` on. The earlier ones must be in the tree already.
    pub(super) fn extend(&mut self, triangles: &[Triangle], first: usize) {
        self.fingerprint = triangles[first..].iter().fold(self.fingerprint, mix_in);
        // The spare room lets a few more triangles be added without moving all the others.
        let packets = (triangles.len() - first) / LANES;
        self.packets.reserve(packets + packets / 8);
        self.nodes.reserve(packets / 2);

        let old_root = self.nodes.pop().expect("every tree has a root");
        let mut branches = Vec::from_iter(old_root.branches());
        for mut class in size_classes(triangles, first) {
            let start = self.packets.len();
            self.packets.resize(
                start + class.len().div_ceil(LANES),
                Packet::new([None; LANES], &[]),
            );
            pack(
                &mut class,
                triangles,
                &mut self.packets[start..],
                MAX_THREADS,
            );
            let leaves = (start..self.packets.len())
                .map(|index| self.leaf(index))
                .collect();
            branches.extend(self.grouped(leaves, 1));
        }
        let top = self.grouped(branches, LANES);
        self.node(&top);
    }

    /// Puts `branches` under nodes, and those under nodes, until at most `limit` are left.
    fn grouped(&mut self, mut branches: Vec<Branch>, limit: usize) -> Vec<Branch> {
        while branches.len() > limit {
            let parent = |children: &[Branch]| match children {
                [only] => *only,
                _ => self.node(children),
            };
            branches = branches.chunks(LANES).map(parent).collect();
        }
        branches
    }

    fn node(&mut self, children: &[Branch]) -> Branch {
        let mut node = Node::empty();
        let mut whole = Bounds::EMPTY;
        for (lane, (child, bounds)) in children.iter().enumerate() {
            node.set(lane, *child, bounds);
            whole = whole.union(*bounds);
        }
        self.nodes.push(node);
        (Child::node(self.nodes.len() - 1), whole)
    }

    fn leaf(&self, index: usize) -> Branch {
        let bounds = self.packets[index].bounds();
        let padding = PADDING + RELATIVE_PADDING * bounds.min.amax().max(bounds.max.amax());
        (Child::leaf(index), bounds.grown(padding))
    }
}

/// Fills `packets` with `items`, in such an order that each aligned run of 4, 16, 64 and so on lies
/// close together. It uses no more than so many `threads`.
fn pack(items: &mut [Item], triangles: &[Triangle], packets: &mut [Packet], threads: usize) {
    if packets.len() <= 1 {
        if let [packet] = packets {
            let ids = std::array::from_fn(|lane| items.get(lane).map(|item| item.id));
            *packet = Packet::new(ids, triangles);
        }
        return;
    }
    let is_shared = threads > 1 && items.len() >= THREAD_WORTHY;
    let (left, right) = halve(items);
    let (left_packets, right_packets) = packets.split_at_mut(left.len() / LANES);
    let mut pack_left = || pack(left, triangles, left_packets, threads / 2);
    let mut pack_right = || pack(right, triangles, right_packets, threads / 2);
    if is_shared {
        join(pack_left, pack_right);
    } else {
        pack_left();
        pack_right();
    }
}

/// Splits `items` across their longest spread. The first part's length is a power of two.
fn halve(items: &mut [Item]) -> (&mut [Item], &mut [Item]) {
    let mut low = f32x4::splat(f32::INFINITY);
    let mut high = f32x4::splat(f32::NEG_INFINITY);
    // A sample shows the spread of a long list well enough.
    for item in items.iter().step_by(items.len() / 64 + 1) {
        let [x, y, z] = item.centre;
        let centre = f32x4::from_array([x, y, z, 0.0]);
        low = low.fast_min(centre);
        high = high.fast_max(centre);
    }
    let [x, y, z, _] = (high - low).to_array();
    let middle = items.len().next_power_of_two() / 2;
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
    match items.len() {
        8 => sort_by_rank::<8>(items, AXIS),
        16 => sort_by_rank::<16>(items, AXIS),
        32 => sort_by_rank::<32>(items, AXIS),
        _ => {
            items.select_nth_unstable_by(middle, |a, b| {
                let order = a.centre[AXIS].partial_cmp(&b.centre[AXIS]);
                order.unwrap_or(Ordering::Equal)
            });
        }
    }
}

/// Sorts `N` items by counting those that come before each. Most lists are this short, and counting
/// has no branch to mispredict.
fn sort_by_rank<const N: usize>(items: &mut [Item], axis: usize) {
    let unsorted: [Item; N] = std::array::from_fn(|index| items[index]);
    let keys = unsorted.map(|item| item.centre[axis]);
    let mut ranks = [0_u32; N];
    for (other, other_key) in (0_u32..).zip(keys) {
        for ((index, key), rank) in (0_u32..).zip(keys).zip(&mut ranks) {
            *rank += u32::from((other_key < key) | ((other_key == key) & (other < index)));
        }
    }
    for (item, rank) in unsorted.into_iter().zip(ranks) {
        items[rank as usize] = item;
    }
}

/// The triangles from index `first` on, by their size.
fn size_classes(triangles: &[Triangle], first: usize) -> [Vec<Item>; LANES] {
    let size_of = |bounds: Bounds| {
        let size = bounds.size();
        size.x.max(size.y).max(size.z)
    };
    let added = &triangles[first..];
    let sample = added.iter().step_by(added.len() / 256 + 1);
    let mut sizes = Vec::from_iter(sample.map(|triangle| size_of(triangle.bounds())));
    sizes.sort_unstable_by(f32::total_cmp);
    let median = sizes.get(sizes.len() / 2).copied().unwrap_or_default();
    let limits = SIZE_CLASSES.map(|multiple| multiple * median);

    let mut classes: [Vec<Item>; LANES] = Default::default();
    classes[0].reserve(added.len());
    for (triangle, index) in added.iter().zip(first as u32..) {
        let bounds = triangle.bounds();
        let size = size_of(bounds);
        let class = limits.iter().filter(|&&limit| size > limit).count();
        classes[class].push(Item {
            centre: bounds.centre().into(),
            id: TriangleId(index),
        });
    }
    classes
}

fn mix_in(fingerprint: u64, triangle: &Triangle) -> u64 {
    let mut bits = 0_u64;
    for corner in &triangle.corners {
        for value in [corner.x, corner.y, corner.z] {
            bits = bits.rotate_left(7) ^ u64::from(value.to_bits());
        }
    }
    (fingerprint.rotate_left(29) ^ bits).wrapping_mul(MIX)
}
