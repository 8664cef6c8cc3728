//! A mesh over a grid that is fine only where it needs to be, and has no cracks.
//!
//! This is the right-triangulated irregular network of Evans, Kirkpatrick and Townsend: a right
//! triangle may be halved at the middle of its long side, and is halved whenever its neighbour
//! across that side is.

use super::Grid;

/// A grid point's column and row.
pub(crate) type GridPoint = [usize; 2];

/// How much is lost by leaving out the second point, the middle of the first and the third.
pub(crate) type Loss<'a> = &'a dyn Fn([GridPoint; 3]) -> f32;

/// For each grid point, the worst loss that it or a point that depends on it would prevent.
pub(crate) struct Network {
    grid: Grid,
    need: Vec<f32>,
}

impl Network {
    /// The grid's number of cells must be a power of two.
    pub(crate) fn new(grid: Grid, loss: Loss) -> Self {
        let mut network = Self {
            grid,
            need: vec![0.0; (grid.cells + 1).pow(2)],
        };
        let mut half = 1;
        while half < grid.cells {
            network.rate_edge_middles(half, loss);
            network.rate_square_middles(half, loss);
            half *= 2;
        }
        network
    }

    fn need_at(&self, [i, j]: GridPoint, [di, dj]: [isize; 2]) -> f32 {
        let (i, j) = (i.wrapping_add_signed(di), j.wrapping_add_signed(dj));
        if i.max(j) > self.grid.cells {
            0.0
        } else {
            self.need[self.grid.index([i, j])]
        }
    }

    fn rate(&mut self, points: [GridPoint; 3], dependents: [[isize; 2]; 4], loss: Loss) {
        let inherited = dependents.map(|offset| self.need_at(points[1], offset));
        self.need[self.grid.index(points[1])] = inherited.into_iter().fold(loss(points), f32::max);
    }

    /// The middles of the sides of squares `2 * half` cells wide.
    fn rate_edge_middles(&mut self, half: usize, loss: Loss) {
        let quarter = half as isize / 2;
        let dependents = [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(|way| way.map(|k| k * quarter));
        for line in (0..=self.grid.cells).step_by(2 * half) {
            for middle in (half..self.grid.cells).step_by(2 * half) {
                let ends = [middle - half, middle, middle + half];
                self.rate(ends.map(|i| [i, line]), dependents, loss);
                self.rate(ends.map(|j| [line, j]), dependents, loss);
            }
        }
    }

    /// The centres of those squares. Their diagonals alternate like a chessboard.
    fn rate_square_middles(&mut self, half: usize, loss: Loss) {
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
                self.rate(
                    [[i - half, first], [i, j], [i + half, last]],
                    dependents,
                    loss,
                );
            }
        }
    }

    /// The tolerance at which [`triangles`](Self::triangles) gives about `count` of them.
    pub(crate) fn tolerance_for(&self, count: usize) -> f32 {
        // Each point that is used adds two triangles.
        let mut needs = self.need.clone();
        let rank = (count / 2).min(needs.len() - 1);
        *needs.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1
    }

    /// The triangles that leave no loss above `tolerance`, facing up when rows run along +Z.
    pub(crate) fn triangles(&self, tolerance: f32) -> Vec<[GridPoint; 3]> {
        let n = self.grid.cells;
        let mut open = vec![[[0, 0], [n, n], [n, 0]], [[n, n], [0, 0], [0, n]]];
        let mut done = Vec::new();
        // The long side runs from `a` to `b`.
        while let Some([a, b, apex]) = open.pop() {
            let middle = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
            let divisible = a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])) > 1;
            if divisible && self.need[self.grid.index(middle)] > tolerance {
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
        let network = Network::new(grid, &|[_, [i, j], _]| {
            power(white(i as i32, j as i32, 1), 9) * i as f32
        });
        let triangles = network.triangles(network.tolerance_for(1500));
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
