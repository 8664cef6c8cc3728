//! Cuts the sea's flat triangles into patches that a fixed grid makes fine enough.
//!
//! How finely an edge is divided depends on that edge alone, so the triangles on its two sides
//! agree and the lifted surface has no cracks.
//!
//! This runs on thousands of triangles in every frame. So it works on indices, measures each corner
//! once, takes a triangle's three edges together in SIMD, and sorts by counting.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use nalgebra::{Point3, Vector3};
use rccars_fx::draw::{Frustum, Sea, SeaCorner, View};
use wide::f32x4;

/// Grid `n` has `2^n` steps along each edge.
pub(crate) const GRIDS: usize = 5;
/// The steps along an edge of the finest grid. `sea.wgsl` has this too.
pub(crate) const MOST_STEPS: u32 = 1 << (GRIDS - 1);
/// The distance between vertices near the eye, in metres.
const FINEST_SPACING: f32 = 0.15;
/// The distance between vertices, divided by their distance from the eye.
const SPACING_PER_METRE: f32 = 0.02;
/// Together these two bound the work, whatever the triangles are.
const MOST_CUTS_DEEP: u32 = 40;
const MOST_CUTS: u32 = 1 << 14;
/// Patches are sorted into this many bands of distance from 1 m to 1 km. Each is about 2 % further
/// than the last.
const BANDS: usize = 320;

/// One instance of a grid.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Patch {
    /// The first is the farthest from the eye, and the grid's rows lead away from it.
    corners: [SeaCorner; 3],
    /// The steps along the edge opposite each corner. They are powers of two.
    pub(crate) edge_steps: [f32; 3],
}

/// A corner of the sea as one view sees it.
#[derive(Clone, Copy)]
struct MeasuredCorner {
    corner: SeaCorner,
    from_eye: Vector3<f32>,
    distance_squared: f32,
    /// The frustum's planes that no wave can bring it inside of.
    planes_outside: u8,
}

/// A patch as indices into the measured corners.
struct IndexedPatch {
    corners: [u32; 3],
    /// The last is spare.
    edge_steps: [f32; 4],
    /// Which of the corners is the farthest from the eye.
    farthest: u8,
    /// Its place in the order of drawing: by grid, and then from far to near.
    bucket: u16,
}

/// What the cutting depends on.
pub(crate) struct Tessellation {
    eye: Vector3<f32>,
    frustum: Frustum,
    /// How far the waves can move the surface, in metres.
    wave_height: f32,
    /// Multiplies the distance between vertices.
    spacing: f32,
}

impl Tessellation {
    pub(crate) fn new(view: &View, sea: &Sea, spacing: f32) -> Self {
        let waves = sea.swell_amplitude.abs() + sea.ring_amplitude.abs();
        Self {
            eye: view.camera.eye.coords,
            frustum: view.frustum(),
            wave_height: waves.max(sea.shore_lift.abs()),
            spacing,
        }
    }

    #[inline]
    fn measure(&self, corner: SeaCorner) -> MeasuredCorner {
        let position = Point3::from(corner.position);
        let from_eye = position.coords - self.eye;
        MeasuredCorner {
            corner,
            from_eye,
            distance_squared: from_eye.norm_squared(),
            planes_outside: self.frustum.planes_outside(&position, self.wave_height),
        }
    }

    /// The length of the edge opposite each corner, and the steps that it should have. The steps are
    /// the power of two nearest to the ideal, up to twice [`MOST_STEPS`]. The fourth lane repeats the third.
    #[inline]
    fn edges(&self, [a, b, c]: [&MeasuredCorner; 3]) -> (f32x4, f32x4) {
        /// Clearing a float's other bits rounds it down to a power of two.
        const EXPONENT: f32 = f32::from_bits(0x7F80_0000);

        let mut length_squared = f32x4::ZERO;
        let mut sum_squared = f32x4::ZERO;
        for axis in 0..3 {
            let [a, b, c] = [a.from_eye[axis], b.from_eye[axis], c.from_eye[axis]];
            let from = f32x4::from_array([b, c, a, a]);
            let to = f32x4::from_array([c, a, b, b]);
            length_squared += (to - from) * (to - from);
            sum_squared += (to + from) * (to + from);
        }
        let length = length_squared.sqrt();
        // The distance to the edge's middle, less half its length. That is not the exact distance to
        // the edge, but it has the same bits from either end.
        let distance = (sum_squared.sqrt() - length) * 0.5;
        let spacing = (distance * SPACING_PER_METRE).fast_max(f32x4::splat(FINEST_SPACING));
        let ideal = length / (spacing * self.spacing);
        let steps = (ideal * std::f32::consts::SQRT_2)
            .max(f32x4::ONE)
            .fast_min(f32x4::splat(2.0 * MOST_STEPS as f32));
        (length, steps & f32x4::splat(EXPONENT))
    }
}

/// The patches of one sea. It is reused for every sea and frame, so that its lists keep their memory.
#[derive(Default)]
pub(crate) struct Patches {
    corners: Vec<MeasuredCorner>,
    unsorted: Vec<IndexedPatch>,
    /// Indices into `unsorted`, in the order of drawing.
    order: Vec<u32>,
    /// Where each grid's patches start in that order, and then where the last grid's end.
    grid_starts: [u32; GRIDS + 1],
    cuts_left: u32,
}

impl Patches {
    /// Replaces the patches with those of `triangles` that may be seen.
    pub(crate) fn cut(
        &mut self,
        corners: &[SeaCorner],
        triangles: &[[u32; 3]],
        tessellation: &Tessellation,
    ) {
        self.corners.clear();
        self.corners
            .extend(corners.iter().map(|&corner| tessellation.measure(corner)));
        self.unsorted.clear();
        self.cuts_left = MOST_CUTS;
        for &triangle in triangles {
            self.add(triangle, tessellation, 0);
        }
        self.sort();
    }

    pub(crate) fn len(&self) -> usize {
        self.order.len()
    }

    /// Writes the patches from the coarsest grid to the finest, and within a grid from far to near. The sea
    /// writes no depth, so this order is what lets a near wave hide a far one.
    pub(crate) fn write(&self, patches: &mut [Patch]) {
        // Each field goes straight to its place. Building a whole patch first takes several times as long.
        for (patch, &index) in patches.iter_mut().zip(&self.order) {
            let indexed = &self.unsorted[index as usize];
            for (place, from) in cycle_from(usize::from(indexed.farthest))
                .into_iter()
                .enumerate()
            {
                patch.corners[place] = self.corners[indexed.corners[from] as usize].corner;
                patch.edge_steps[place] = indexed.edge_steps[from];
            }
        }
    }

    /// Which of the patches that are [written](Self::write) take this grid.
    pub(crate) fn of_grid(&self, grid: usize) -> Range<u32> {
        self.grid_starts[grid]..self.grid_starts[grid + 1]
    }

    #[inline(always)]
    fn add(&mut self, triangle: [u32; 3], tessellation: &Tessellation, depth: u32) {
        let [a, b, c] = triangle;
        let a = &self.corners[a as usize];
        let b = &self.corners[b as usize];
        let c = &self.corners[c as usize];
        let distances = [a.distance_squared, b.distance_squared, c.distance_squared];
        let is_hidden = a.planes_outside & b.planes_outside & c.planes_outside != 0;
        if is_hidden || !(distances[0] + distances[1] + distances[2]).is_finite() {
            return;
        }

        let (lengths, steps) = tessellation.edges([a, b, c]);
        let finest = f32x4::splat(MOST_STEPS as f32);
        let is_too_long = steps.simd_gt(finest);
        if is_too_long.any() && depth < MOST_CUTS_DEEP && self.cuts_left > 0 {
            // Only an edge that needs it may be halved, or the neighbour would not halve it too.
            let [first, second, third, _] = (lengths & is_too_long).to_array();
            let apex = index_of_max([first, second, third]);
            self.halve(
                cycle_from(apex).map(|corner| triangle[corner]),
                tessellation,
                depth,
            );
            return;
        }

        let edge_steps = steps.fast_min(finest).to_array();
        // Of positive floats, the greatest has the greatest bits, which are quicker to compare.
        let most_steps = f32::from_bits(
            edge_steps[0]
                .to_bits()
                .max(edge_steps[1].to_bits())
                .max(edge_steps[2].to_bits()),
        );
        let grid = (most_steps as u32).trailing_zeros();
        let farthest = index_of_max(distances);
        self.unsorted.push(IndexedPatch {
            corners: triangle,
            edge_steps,
            farthest: farthest as u8,
            bucket: ((grid + 1) * BANDS as u32 - 1 - band(distances[farthest])) as u16,
        });
    }

    /// Adds the two triangles that a cut from `apex` to the middle of the opposite edge makes.
    fn halve(&mut self, [apex, from, to]: [u32; 3], tessellation: &Tessellation, depth: u32) {
        self.cuts_left -= 1;
        let corner = midpoint(
            &self.corners[from as usize].corner,
            &self.corners[to as usize].corner,
        );
        let middle = self.corners.len() as u32;
        self.corners.push(tessellation.measure(corner));
        self.add([apex, from, middle], tessellation, depth + 1);
        self.add([apex, middle, to], tessellation, depth + 1);
    }

    /// A counting sort by bucket.
    fn sort(&mut self) {
        let mut starts = [0; GRIDS * BANDS + 1];
        for patch in &self.unsorted {
            starts[patch.bucket as usize] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        self.grid_starts = std::array::from_fn(|grid| starts[grid * BANDS]);

        self.order.resize(self.unsorted.len(), 0);
        for (index, patch) in (0..).zip(&self.unsorted) {
            let next = &mut starts[patch.bucket as usize];
            self.order[*next as usize] = index;
            *next += 1;
        }
    }
}

/// The band of distance that a point lies in, from 0 for the nearest.
fn band(distance_squared: f32) -> u32 {
    /// A positive float's bits rise with its logarithm. Keeping 4 bits of the mantissa gives 16 bands
    /// for each doubling.
    const DROPPED_BITS: u32 = f32::MANTISSA_DIGITS - 1 - 4;
    let beyond_one_metre = distance_squared.to_bits().saturating_sub(1_f32.to_bits());
    (beyond_one_metre >> DROPPED_BITS).min(BANDS as u32 - 1)
}

/// It has no branch, since a processor cannot guess which corner of the next triangle is farthest.
fn index_of_max([a, b, c]: [f32; 3]) -> usize {
    let is_last = (c > a) & (c > b);
    usize::from(b > a).max(2 * usize::from(is_last))
}

/// A triangle's corners in their order, starting at `first`.
fn cycle_from(first: usize) -> [usize; 3] {
    const CYCLES: [[usize; 3]; 3] = [[0, 1, 2], [1, 2, 0], [2, 0, 1]];
    CYCLES[first]
}

fn midpoint(a: &SeaCorner, b: &SeaCorner) -> SeaCorner {
    SeaCorner::new(
        std::array::from_fn(|axis| (a.position[axis] + b.position[axis]) / 2.0),
        (a.shore + b.shore) / 2.0,
        std::array::from_fn(|axis| (a.uv[axis] + b.uv[axis]) / 2.0),
    )
}

#[cfg(test)]
mod tests {
    use rccars_fx::draw::{Camera, Rect};

    use super::*;

    const EYE: Point3<f32> = Point3::new(3.0, 0.5, -7.0);

    fn cut_square(half_side: f32) -> Vec<Patch> {
        let corner =
            |x: f32, z: f32| SeaCorner::new([x * half_side, 0.0, z * half_side], 0.0, [0.0; 2]);
        let corners = [
            corner(-1.0, -1.0),
            corner(-1.0, 1.0),
            corner(1.0, 1.0),
            corner(1.0, -1.0),
        ];
        cut(&corners, &[[0, 1, 2], [0, 2, 3]])
    }

    fn cut(corners: &[SeaCorner], triangles: &[[u32; 3]]) -> Vec<Patch> {
        let view = View::new(
            Camera::new(EYE, Vector3::z()),
            Rect::new(0.0, 0.0, 16.0, 9.0),
        );
        let mut patches = Patches::default();
        patches.cut(
            corners,
            triangles,
            &Tessellation::new(&view, &Sea::default(), 1.0),
        );
        let mut written = vec![Patch::zeroed(); patches.len()];
        patches.write(&mut written);
        written
    }

    #[test]
    fn vertices_are_close_near_the_eye_and_spread_with_distance() {
        let patches = cut_square(256.0);
        assert!(
            (100..3000).contains(&patches.len()),
            "{} patches",
            patches.len()
        );
        for patch in &patches {
            for (opposite, steps) in patch.edge_steps.iter().enumerate() {
                let [from, to] =
                    [1, 2].map(|next| Point3::from(patch.corners[(opposite + next) % 3].position));
                let wanted = (0.02 * (nalgebra::center(&from, &to) - EYE).norm()).max(0.15);
                assert!((to - from).norm() / steps <= 1.42 * wanted, "{patch:?}");
            }
        }
    }

    #[test]
    fn patches_go_from_coarse_to_fine_and_then_from_far_to_near() {
        let rank = |patch: &Patch| {
            let distances = patch
                .corners
                .map(|corner| (Point3::from(corner.position) - EYE).norm());
            assert_eq!(distances[0], distances.into_iter().fold(0.0, f32::max));
            (
                patch.edge_steps.into_iter().fold(0.0, f32::max),
                distances[0],
            )
        };
        // A strip of triangles 1 m long that leads away from the eye.
        let corner = |index: u8| {
            SeaCorner::new(
                [3.0 + f32::from(index % 2), 0.0, f32::from(index / 2)],
                0.0,
                [0.0; 2],
            )
        };
        let corners: Vec<_> = (0..202).map(corner).collect();
        let triangles: Vec<_> = (0..200)
            .map(|first| [first, first + 1, first + 2])
            .collect();
        let ranks: Vec<_> = cut(&corners, &triangles).iter().map(rank).collect();
        assert_eq!(ranks.len(), 200);
        assert_eq!([ranks[0].0, ranks[199].0], [1.0, 8.0]);
        for pair in ranks.windows(2) {
            let [(first_steps, first_distance), (steps, distance)] = [pair[0], pair[1]];
            assert!(first_steps <= steps, "{pair:?}");
            assert!(
                first_steps < steps || distance < 1.04 * first_distance,
                "{pair:?}"
            );
        }
    }

    #[test]
    fn absurd_triangles_cost_bounded_work() {
        assert!(cut_square(f32::NAN).is_empty());
        assert!(cut_square(f32::INFINITY).is_empty());
        assert!(cut_square(1e15).len() <= MOST_CUTS as usize + 2);
    }
}
