//! Cuts the sea's flat triangles into patches that a fixed grid makes fine enough.
//!
//! How finely an edge is divided depends on that edge alone, so the triangles on its two sides
//! agree and the lifted surface has no cracks.
//!
//! This runs on thousands of triangles in every frame. So it works on indices, measures each corner
//! once, takes a triangle's three edges together in SIMD, and sorts by counting.

use std::f32::consts::SQRT_2;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use nalgebra::Point3;
use rccars_fx::draw::{Frustum, Sea, SeaMesh, View};
use wide::{f32x4, i32x4};

use crate::plan::Stream;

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

/// A corner as `sea.wgsl` reads it from the stream.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Corner {
    position: [f32; 3],
    shore: f32,
    uv: [f32; 2],
}

impl Corner {
    fn midway_to(&self, other: &Self) -> Self {
        Self {
            position: std::array::from_fn(|axis| {
                (self.position[axis] + other.position[axis]) / 2.0
            }),
            shore: (self.shore + other.shore) / 2.0,
            uv: std::array::from_fn(|axis| (self.uv[axis] + other.uv[axis]) / 2.0),
        }
    }
}

/// One instance of a grid, with a word for each corner. The first is the farthest from the eye, and the
/// grid's rows lead away from it.
///
/// A word is the corner's offset in the stream, in bytes. That is a multiple of 8, which leaves the low
/// three bits for the base-2 logarithm of the steps along the opposite edge.
pub(crate) type Patch = [u32; 3];

/// A corner as one view sees it.
#[derive(Clone, Copy)]
struct MeasuredCorner {
    /// The last lane is 0.
    position: f32x4,
    /// From the eye, in metres.
    distance: f32,
    /// The frustum's planes that no wave can bring it inside of.
    planes_outside: u8,
}

/// What the cutting depends on.
pub(crate) struct Tessellation {
    eye: Point3<f32>,
    frustum: Frustum,
    /// How far the waves can move the surface, in metres.
    wave_height: f32,
    /// The clock of the shimmer, in seconds.
    time: f32,
    /// [`FINEST_SPACING`] and [`SPACING_PER_METRE`] as the options scale them, divided by √2 so that rounding
    /// the steps down to a power of two gives the nearest one.
    finest_spacing: f32,
    spacing_per_metre: f32,
}

impl Tessellation {
    /// `spacing` multiplies the distance between vertices.
    pub(crate) fn new(view: &View, sea: &Sea, spacing: f32) -> Self {
        Self {
            eye: view.camera.eye,
            frustum: view.frustum(),
            wave_height: sea.wave_height(),
            time: sea.time,
            finest_spacing: FINEST_SPACING * spacing / SQRT_2,
            spacing_per_metre: SPACING_PER_METRE * spacing / SQRT_2,
        }
    }

    #[inline]
    fn measure(&self, corner: &Corner) -> MeasuredCorner {
        let [x, y, z] = corner.position;
        let position = Point3::new(x, y, z);
        MeasuredCorner {
            position: f32x4::from_array([x, y, z, 0.0]),
            distance: (position - self.eye).norm(),
            planes_outside: self.frustum.planes_outside(&position, self.wave_height),
        }
    }

    /// The length of the edge opposite each corner, and the grid whose steps come nearest to the ideal for
    /// it. For an edge too long for any, that is [`GRIDS`] or more. The fourth lane repeats the third.
    #[inline]
    fn edges(&self, [a, b, c]: [&MeasuredCorner; 3]) -> (f32x4, i32x4) {
        let ends = [(b, c), (c, a), (a, b), (a, b)];
        let [x, y, z, _] = f32x4::transpose(ends.map(|(from, to)| to.position - from.position));
        let length = (x * x + y * y + z * z).sqrt();
        // This is how much longer the way from end to end is through the eye. No point of the edge is
        // nearer than half of it, and it has the same bits from either end.
        let detour = f32x4::from_array(ends.map(|(from, to)| from.distance + to.distance)) - length;
        let spacing =
            (detour * (self.spacing_per_metre / 2.0)).fast_max(f32x4::splat(self.finest_spacing));
        // The difference of two floats' bits has the logarithm of their ratio, rounded down, as its exponent.
        let [long, short]: [i32x4; 2] = bytemuck::cast([length.fast_max(spacing), spacing]);
        (length, (long - short) >> (f32::MANTISSA_DIGITS - 1))
    }
}

/// The patches of one sea. It is reused for every sea and frame, so that its lists keep their memory.
#[derive(Default)]
pub(crate) struct Patches {
    /// The corners of the block that is being cut, with those that the cuts have added.
    corners: Vec<Corner>,
    /// One for each of those corners.
    measured: Vec<MeasuredCorner>,
    /// Where those corners will start in the stream, in bytes.
    corners_offset: u32,
    /// Each patch with its bucket, which is its place in the order of drawing.
    unsorted: Vec<(Patch, u16)>,
    sorted: Vec<Patch>,
    /// Where each grid's patches start in that order, and then where the last grid's end.
    grid_starts: [u32; GRIDS + 1],
    cuts_left: u32,
}

impl Patches {
    /// Replaces the patches with those of `mesh` that may be seen, and writes their corners to `stream`.
    pub(crate) fn cut(
        &mut self,
        mesh: &SeaMesh,
        tessellation: &Tessellation,
        stream: &mut Stream<'_>,
    ) {
        self.unsorted.clear();
        self.cuts_left = MOST_CUTS;
        self.corners_offset = stream.align() as u32;
        for (corners, triangles) in mesh.blocks_in(&tessellation.frustum, tessellation.wave_height)
        {
            self.corners.clear();
            self.corners.extend(corners.iter().map(|corner| Corner {
                position: corner.position,
                shore: corner.shore,
                uv: corner.uv_at(tessellation.time),
            }));
            self.measured.clear();
            self.measured.extend(
                self.corners
                    .iter()
                    .map(|corner| tessellation.measure(corner)),
            );
            for &[a, b, c] in triangles {
                self.add([a.into(), b.into(), c.into()], tessellation, 0);
            }
            stream.extend(&self.corners);
            self.corners_offset += size_of_val(&self.corners[..]) as u32;
        }
        self.sort();
    }

    /// The patches from the coarsest grid to the finest, and within a grid from far to near. The sea writes
    /// no depth, so this order is what lets a near wave hide a far one.
    pub(crate) fn sorted(&self) -> &[Patch] {
        &self.sorted
    }

    /// Which of the [sorted](Self::sorted) patches take this grid.
    pub(crate) fn of_grid(&self, grid: usize) -> Range<u32> {
        self.grid_starts[grid]..self.grid_starts[grid + 1]
    }

    #[inline(always)]
    fn add(&mut self, triangle: [u32; 3], tessellation: &Tessellation, depth: u32) {
        let a = &self.measured[triangle[0] as usize];
        let b = &self.measured[triangle[1] as usize];
        let c = &self.measured[triangle[2] as usize];
        let distances = [a.distance, b.distance, c.distance];
        let is_hidden = a.planes_outside & b.planes_outside & c.planes_outside != 0;
        if is_hidden || !(a.distance + b.distance + c.distance).is_finite() {
            return;
        }
        let (lengths, mut grids) = tessellation.edges([a, b, c]);
        let finest = i32x4::splat(GRIDS as i32 - 1);
        let is_too_long = grids.simd_gt(finest);
        if is_too_long.any() {
            if depth < MOST_CUTS_DEEP && self.cuts_left > 0 {
                // Only an edge that needs it may be halved, or the neighbour would not halve it too.
                let [first, second, third, _] =
                    (lengths & bytemuck::cast::<_, f32x4>(is_too_long)).to_array();
                let apex = index_of_max([first, second, third]);
                return self.halve(
                    cycle_from(apex).map(|corner| triangle[corner]),
                    tessellation,
                    depth,
                );
            }
            grids = grids.min(finest);
        }

        let grids = grids.to_array();
        let grid = grids[0].max(grids[1]).max(grids[2]) as u32;
        let farthest = index_of_max(distances);
        let bucket = (grid + 1) * BANDS as u32 - 1 - band(distances[farthest]);
        // Each word goes straight to its place. Turning a whole patch round first stalls the processor.
        let (patch, _) = self.unsorted.push_mut(([0; 3], bucket as u16));
        for (corner, place) in cycle_from((3 - farthest) % 3).into_iter().enumerate() {
            patch[place] = self.corners_offset
                + triangle[corner] * size_of::<Corner>() as u32
                + grids[corner] as u32;
        }
    }

    /// Adds the two triangles that a cut from `apex` to the middle of the opposite edge makes.
    fn halve(&mut self, [apex, from, to]: [u32; 3], tessellation: &Tessellation, depth: u32) {
        self.cuts_left -= 1;
        let corner = self.corners[from as usize].midway_to(&self.corners[to as usize]);
        let middle = self.corners.len() as u32;
        self.corners.push(corner);
        self.measured.push(tessellation.measure(&corner));
        self.add([apex, from, middle], tessellation, depth + 1);
        self.add([apex, middle, to], tessellation, depth + 1);
    }

    /// A counting sort by bucket.
    fn sort(&mut self) {
        let mut starts = [0; GRIDS * BANDS + 1];
        for &(_, bucket) in &self.unsorted {
            starts[usize::from(bucket)] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        self.grid_starts = std::array::from_fn(|grid| starts[grid * BANDS]);

        // Filling the list in order first brings it into the cache, which the scattered writes would wait for.
        self.sorted.clear();
        self.sorted.resize(self.unsorted.len(), [0; 3]);
        for &(patch, bucket) in &self.unsorted {
            let next = &mut starts[usize::from(bucket)];
            self.sorted[*next as usize] = patch;
            *next += 1;
        }
    }
}

/// The band of distance that a point lies in, from 0 for the nearest.
fn band(distance: f32) -> u32 {
    /// A positive float's bits rise with its logarithm. Keeping 5 bits of the mantissa gives 32 bands
    /// for each doubling.
    const DROPPED_BITS: u32 = f32::MANTISSA_DIGITS - 1 - 5;
    let beyond_one_metre = distance.to_bits().saturating_sub(1_f32.to_bits());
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

#[cfg(test)]
mod tests;
