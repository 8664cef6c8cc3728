//! A coarse field of distances from the course, by which detail is spent near the road.

use rayon::prelude::*;

use super::Course;
use crate::math::length;
use crate::track::Grid;

const CELLS: usize = 160;
/// The grid reaches this many metres beyond the course.
const MARGIN: f32 = 40.0;

/// The distance to the edge of the road at each point of a grid.
pub(in crate::added_track) struct RouteDistances {
    grid: Grid,
    distances: Vec<f32>,
}

impl RouteDistances {
    pub(in crate::added_track) fn new(course: &Course) -> Self {
        let side = course.bounds.size().xz().max() + 2.0 * MARGIN;
        let grid = Grid::around(course.bounds.centre().xz().into(), side, CELLS);
        let stations = course.path.stations(grid.spacing.max(3.0));
        let distance = |cell: usize| {
            let [x, z] = grid
                .point([cell % CELLS, cell / CELLS])
                .map(|least| least + grid.spacing / 2.0);
            let distances = stations
                .iter()
                .map(|station| length(station.position.x - x, station.position.z - z));
            (distances.fold(f32::MAX, f32::min) - 3.0 - grid.spacing).max(0.0)
        };
        Self {
            distances: (0..CELLS * CELLS).into_par_iter().map(distance).collect(),
            grid,
        }
    }

    /// In metres.
    pub(in crate::added_track) fn at(&self, [x, z]: [f32; 2]) -> f32 {
        let [i, j] = self.grid.cell([x, z]);
        let [left, top] = self.grid.point([i, j]);
        let beyond_grid = (length(x - left, z - top) - 2.0 * self.grid.spacing).max(0.0);
        self.distances[j * CELLS + i] + beyond_grid
    }
}
