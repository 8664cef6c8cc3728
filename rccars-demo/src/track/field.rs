//! A number for every point of a square of ground.

use rayon::prelude::*;
use rccars_build::track::Grid;

use crate::kit::math::{floor, mix};

/// Values at a grid's points, row by row.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) grid: Grid,
    pub(crate) values: Vec<f32>,
}

impl Field {
    pub(crate) fn filled(grid: Grid, value: f32) -> Self {
        Self {
            grid,
            values: vec![value; (grid.cells + 1).pow(2)],
        }
    }

    pub(crate) fn from_fn(grid: Grid, value: &(dyn Fn([f32; 2]) -> f32 + Sync)) -> Self {
        let mut field = Self::filled(grid, 0.0);
        field.change(&|point, _| value(point));
        field
    }

    /// Fields whose values are cheaper to work out together.
    pub(crate) fn several<const N: usize>(
        grid: Grid,
        values: &(dyn Fn([f32; 2]) -> [f32; N] + Sync),
    ) -> [Self; N] {
        let row = |j| {
            (0..=grid.cells)
                .map(|i| values(grid.point([i, j])))
                .collect::<Vec<_>>()
        };
        let rows: Vec<_> = (0..grid.cells + 1).into_par_iter().map(row).collect();
        std::array::from_fn(|n| Self {
            grid,
            values: rows.iter().flatten().map(|all| all[n]).collect(),
        })
    }

    /// Replaces each value by `change(point, value)`.
    pub(crate) fn change(&mut self, change: &(dyn Fn([f32; 2], f32) -> f32 + Sync)) {
        let grid = self.grid;
        self.values
            .par_chunks_mut(grid.cells + 1)
            .enumerate()
            .for_each(|(j, row)| {
                for (i, value) in row.iter_mut().enumerate() {
                    *value = change(grid.point([i, j]), *value);
                }
            });
    }

    /// Like [`Self::change`], within `reach` metres of `centre` along both axes.
    pub(crate) fn change_near(
        &mut self,
        [x, z]: [f32; 2],
        reach: f32,
        change: &dyn Fn([f32; 2], f32) -> f32,
    ) {
        for at in self
            .grid
            .points_in([x - reach, z - reach], [x + reach, z + reach])
        {
            let index = self.grid.index(at);
            self.values[index] = change(self.grid.point(at), self.values[index]);
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, at: [usize; 2]) -> f32 {
        self.values[self.grid.index(at)]
    }

    /// The bilinear value at a point. Beyond the square the edge's values continue.
    #[inline]
    pub(crate) fn at(&self, point: [f32; 2]) -> f32 {
        // Generation spends much of its time here, so the grid's own methods are spelt out.
        let Grid {
            corner,
            spacing,
            cells,
        } = self.grid;
        let last = cells as i32 - 1;
        let locate = |at: f32, least: f32| {
            let cell = floor((at - least) / spacing).max(0).min(last);
            let share = (at - (least + cell as f32 * spacing)) / spacing;
            (cell as usize, share.clamp(0.0, 1.0))
        };
        let (i, s) = locate(point[0], corner[0]);
        let (j, t) = locate(point[1], corner[1]);
        let near = j * (cells + 1) + i;
        let far = near + cells + 1;
        let values = self.values.as_slice();
        mix(
            mix(values[near], values[near + 1], s),
            mix(values[far], values[far + 1], s),
            t,
        )
    }

    /// The rise per metre along x and z, measured over `reach` metres to each side.
    pub(crate) fn gradient(&self, [x, z]: [f32; 2], reach: f32) -> [f32; 2] {
        [
            (self.at([x + reach, z]) - self.at([x - reach, z])) / (2.0 * reach),
            (self.at([x, z + reach]) - self.at([x, z - reach])) / (2.0 * reach),
        ]
    }
}
