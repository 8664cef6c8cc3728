//! A number for every point of a square of ground.

use rayon::prelude::*;
use rccars_build::track::Grid;

use crate::kit::math::mix;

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
        let [i, j] = self.grid.cell(point);
        let low = self.grid.point([i, j]);
        let s = ((point[0] - low[0]) / self.grid.spacing).clamp(0.0, 1.0);
        let t = ((point[1] - low[1]) / self.grid.spacing).clamp(0.0, 1.0);
        let near = mix(self.get([i, j]), self.get([i + 1, j]), s);
        mix(
            near,
            mix(self.get([i, j + 1]), self.get([i + 1, j + 1]), s),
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
