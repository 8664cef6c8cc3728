//! A mesh over a grid that is fine only where it needs to be, and has no cracks.
//!
//! This is the right-triangulated irregular network of Evans, Kirkpatrick and Townsend: a right
//! triangle may be halved at the middle of its long side, and is halved whenever its neighbour
//! across that side is.

use super::Grid;

/// A grid point's column and row.
pub(crate) type GridPoint = [usize; 2];

/// The error of leaving out the second of three points, which lies midway between the other two.
pub(crate) type ErrorMetric<'a> = &'a dyn Fn([GridPoint; 3]) -> f32;

/// For each grid point, the largest error of leaving out that point or any that depends on it.
pub(crate) struct AdaptiveMesh {
    grid: Grid,
    errors: Vec<f32>,
}

impl AdaptiveMesh {
    /// The grid's number of cells must be a power of two.
    pub(crate) fn new(grid: Grid, metric: ErrorMetric) -> Self {
        let mut adaptive = Self {
            grid,
            errors: vec![0.0; (grid.cells + 1).pow(2)],
        };
        let mut half = 1;
        while half < grid.cells {
            adaptive.measure_edge_middles(half, metric);
            adaptive.measure_square_middles(half, metric);
            half *= 2;
        }
        adaptive
    }

    fn error_at(&self, [i, j]: GridPoint, [di, dj]: [isize; 2]) -> f32 {
        let i = i.wrapping_add_signed(di);
        let j = j.wrapping_add_signed(dj);
        if i.max(j) > self.grid.cells {
            0.0
        } else {
            self.errors[self.grid.index([i, j])]
        }
    }

    fn measure(
        &mut self,
        points: [GridPoint; 3],
        dependents: [[isize; 2]; 4],
        metric: ErrorMetric,
    ) {
        let inherited = dependents.map(|offset| self.error_at(points[1], offset));
        self.errors[self.grid.index(points[1])] =
            inherited.into_iter().fold(metric(points), f32::max);
    }

    /// The middles of the sides of squares `2 * half` cells wide.
    fn measure_edge_middles(&mut self, half: usize, metric: ErrorMetric) {
        let quarter = half as isize / 2;
        let dependents = [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(|way| way.map(|k| k * quarter));
        for line in (0..=self.grid.cells).step_by(2 * half) {
            for middle in (half..self.grid.cells).step_by(2 * half) {
                let ends = [middle - half, middle, middle + half];
                self.measure(ends.map(|i| [i, line]), dependents, metric);
                self.measure(ends.map(|j| [line, j]), dependents, metric);
            }
        }
    }

    /// The centres of those squares. Their diagonals alternate like a chessboard.
    fn measure_square_middles(&mut self, half: usize, metric: ErrorMetric) {
        let dependents =
            [[1, 0], [-1, 0], [0, 1], [0, -1]].map(|way| way.map(|k| k * half as isize));
        for j in (half..self.grid.cells).step_by(2 * half) {
            for i in (half..self.grid.cells).step_by(2 * half) {
                let rising = (i / (2 * half) + j / (2 * half)).is_multiple_of(2);
                let (first, last) = if rising {
                    (j - half, j + half)
                } else {
                    (j + half, j - half)
                };
                self.measure(
                    [[i - half, first], [i, j], [i + half, last]],
                    dependents,
                    metric,
                );
            }
        }
    }

    /// The tolerance at which [`triangles`](Self::triangles) gives about `count` of them.
    pub(crate) fn tolerance_for(&self, count: usize) -> f32 {
        // Each point that is used adds two triangles.
        let mut sorted = self.errors.clone();
        let rank = (count / 2).min(sorted.len() - 1);
        *sorted.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1
    }

    /// The triangles that leave no error above `tolerance`. They face up if rows run along +Z.
    pub(crate) fn triangles(&self, tolerance: f32) -> Vec<[GridPoint; 3]> {
        let n = self.grid.cells;
        let mut open = vec![[[0, 0], [n, n], [n, 0]], [[n, n], [0, 0], [0, n]]];
        let mut done = Vec::new();
        // The long side runs from `a` to `b`.
        while let Some([a, b, apex]) = open.pop() {
            let middle = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
            let divisible = a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])) > 1;
            if divisible && self.errors[self.grid.index(middle)] > tolerance {
                open.extend([[apex, a, middle], [b, apex, middle]]);
            } else {
                done.push([a, b, apex]);
            }
        }
        done
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::kit::math::power;
    use crate::kit::noise::white;

    #[test]
    fn the_mesh_has_no_cracks_and_about_the_size_asked_for() {
        let grid = Grid::around([0.0, 0.0], 64.0, 64);
        let adaptive = AdaptiveMesh::new(grid, &|[_, [i, j], _]| {
            power(white(i as i32, j as i32, 1), 9) * i as f32
        });
        let triangles = adaptive.triangles(adaptive.tolerance_for(1500));
        assert!(
            (1300..=1510).contains(&triangles.len()),
            "{} triangles",
            triangles.len()
        );

        let edges: BTreeSet<_> = triangles
            .iter()
            .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
            .collect();
        for &(a, b) in &edges {
            let on_border = (0..2).any(|axis| a[axis] == b[axis] && a[axis] % 64 == 0);
            assert!(
                on_border || edges.contains(&(b, a)),
                "a crack from {a:?} to {b:?}"
            );
        }
    }
}
