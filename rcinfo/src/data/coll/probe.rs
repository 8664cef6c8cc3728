//! Downward rays, through the cells of a grid and through all of its triangles.

use oorandom::Rand32;
use rccars_formats::scene::{Bounds, CollisionEntry, CollisionMesh, PlacedMesh, Triangle, Vec3};
use serde::Serialize;

pub(super) const RAYS: usize = 2000;
const SEED: u64 = 1;
/// Metres by which two hits may differ.
const TOLERANCE: f32 = 0.001;

/// A ray for which the grid gives another ground height than the triangles do.
#[derive(Debug, Serialize)]
pub(super) struct Mismatch {
    pub(super) from: Vec3,
    pub(super) by_grid: Option<f32>,
    pub(super) by_search: Option<f32>,
}

pub(super) struct Probe<'a> {
    collision: &'a CollisionMesh<'a>,
    /// By ascending cell.
    entries: Vec<CollisionEntry<'a>>,
    solid: Vec<(Bounds, [Vec3; 3])>,
}

impl<'a> Probe<'a> {
    pub(super) fn new(collision: &'a CollisionMesh<'a>) -> Self {
        let solid = collision.triangles().filter_map(solid_corners);
        let solid = solid.filter_map(|corners| Some((Bounds::around(corners)?, corners)));
        Self {
            collision,
            entries: collision.grid.entries().collect(),
            solid: solid.collect(),
        }
    }

    pub(super) fn most_triangles_in_a_cell(&self) -> usize {
        let in_entry = |entry: &CollisionEntry<'_>| {
            let faces = self
                .collision
                .mesh(entry)
                .map_or(&[][..], |mesh| &mesh.mesh.faces);
            entry
                .faces()
                .filter_map(|face| faces.get(face))
                .map(|face| face.corners.len().saturating_sub(2))
                .sum::<usize>()
        };
        let cells = self.entries.chunk_by(|a, b| a.cell == b.cell);
        cells
            .map(|cell| cell.iter().map(in_entry).sum())
            .max()
            .unwrap_or(0)
    }

    /// Casts rays down from random points in the box, both through the grid and through all
    /// triangles. Returns how many hit, and those for which the two results differ.
    pub(super) fn compare(&self) -> (usize, Vec<Mismatch>) {
        let bounds = self.collision.grid.bounds;
        let mut random = Rand32::new(SEED);
        let mut hits = 0;
        let mut mismatches = Vec::new();
        for _ in 0..RAYS {
            let from =
                [0, 1, 2].map(|axis| bounds.min[axis] + random.rand_float() * bounds.size()[axis]);
            let by_grid = self.ground_by_grid(from);
            let by_search = self.ground_by_search(from);
            hits += usize::from(by_search.is_some());
            let agree = by_grid
                .zip(by_search)
                .map_or(by_grid == by_search, |(a, b)| (a - b).abs() <= TOLERANCE);
            if !agree {
                mismatches.push(Mismatch {
                    from,
                    by_grid,
                    by_search,
                });
            }
        }
        (hits, mismatches)
    }

    pub(super) fn ground_by_search(&self, from: Vec3) -> Option<f32> {
        let column = Bounds {
            min: [from[0], f32::MIN, from[2]],
            max: from,
        };
        let near = self
            .solid
            .iter()
            .filter(|(bounds, _)| bounds.overlaps(&column));
        self.highest_below(from, near.map(|&(_, corners)| corners))
    }

    fn ground_by_grid(&self, from: Vec3) -> Option<f32> {
        let grid = self.collision.grid;
        if grid.cell_counts.is_empty() {
            return None;
        }
        let [x, top, z] = [0, 1, 2].map(|axis| {
            (((from[axis] - grid.bounds.min[axis]) / grid.cell_size()[axis]) as u32)
                .min(grid.cells[axis] - 1)
        });
        let entries = (0..=top)
            .map(|y| grid.cell_index([x, y, z]))
            .filter(|&cell| grid.cell_counts[cell] > 0)
            .flat_map(|cell| {
                let first = self.entries.partition_point(|entry| entry.cell < cell);
                self.entries[first..]
                    .iter()
                    .take_while(move |entry| entry.cell == cell)
            });
        let triangles = entries
            .filter_map(|entry| Some((entry, self.collision.mesh(entry)?)))
            .flat_map(|(entry, mesh)| {
                entry
                    .faces()
                    .flat_map(|face| mesh.face_triangles(face))
                    .map(move |triangle| (mesh, triangle))
            });
        self.highest_below(from, triangles.filter_map(solid_corners))
    }

    /// The height of the first of `triangles` that a ray down from `from` meets inside the box.
    fn highest_below(
        &self,
        [x, y, z]: Vec3,
        triangles: impl Iterator<Item = [Vec3; 3]>,
    ) -> Option<f32> {
        let reach = self.collision.grid.bounds.min[1]..=y;
        let heights = triangles.filter_map(|corners| height_at(corners, x, z));
        heights
            .filter(|height| reach.contains(height))
            .max_by(f32::total_cmp)
    }
}

fn solid_corners((mesh, triangle): (&PlacedMesh<'_>, Triangle<'_>)) -> Option<[Vec3; 3]> {
    (!mesh.is_water(triangle.face)).then_some(triangle.positions)
}

/// The height of a triangle over a point, whichever way it faces.
fn height_at(corners: [Vec3; 3], x: f32, z: f32) -> Option<f32> {
    let flat =
        corners.map(|[cx, _, cz]| [f64::from(cx) - f64::from(x), f64::from(cz) - f64::from(z)]);
    let weights =
        [(1, 2), (2, 0), (0, 1)].map(|(a, b)| flat[a][0] * flat[b][1] - flat[a][1] * flat[b][0]);
    let total: f64 = weights.iter().sum();
    let is_inside = total != 0.0 && weights.iter().all(|weight| weight / total >= 0.0);
    let weighted: f64 = weights
        .iter()
        .zip(corners)
        .map(|(weight, corner)| weight * f64::from(corner[1]))
        .sum();
    is_inside.then_some((weighted / total) as f32)
}
