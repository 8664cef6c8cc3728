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
        Self::from_grid_points(grid, &|at| value(grid.point(at)))
    }

    /// Like [`Self::from_fn`], by column and row, so that fields on the same grid need no blending.
    pub(crate) fn from_grid_points(grid: Grid, value: &(dyn Fn([usize; 2]) -> f32 + Sync)) -> Self {
        let mut field = Self::filled(grid, 0.0);
        field.change_grid_points(&|at, _| value(at));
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
        self.change_grid_points(&|at, value| change(grid.point(at), value));
    }

    fn change_grid_points(&mut self, change: &(dyn Fn([usize; 2], f32) -> f32 + Sync)) {
        let rows = self.values.par_chunks_mut(self.grid.cells + 1);
        rows.enumerate().for_each(|(j, row)| {
            for (i, value) in row.iter_mut().enumerate() {
                *value = change([i, j], *value);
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
    #[inline(always)]
    pub(crate) fn at(&self, [x, z]: [f32; 2]) -> f32 {
        self.blend(self.locate(0, x), self.locate(1, z))
    }

    /// The cell that holds `metres` along an axis, and the share of the way through it.
    #[inline(always)]
    fn locate(&self, axis: usize, metres: f32) -> (usize, f32) {
        let Grid {
            corner,
            spacing,
            cells,
        } = self.grid;
        let cell = (((metres - corner[axis]) / spacing) as i32)
            .max(0)
            .min(cells as i32 - 1);
        let share = (metres - (corner[axis] + cell as f32 * spacing)) / spacing;
        (cell as usize, share.clamp(0.0, 1.0))
    }

    #[inline(always)]
    fn blend(&self, (i, s): (usize, f32), (j, t): (usize, f32)) -> f32 {
        let row = self.grid.cells + 1;
        let values = &self.values[j * row + i..][..row + 2];
        mix(
            mix(values[0], values[1], s),
            mix(values[row], values[row + 1], s),
            t,
        )
    }

    /// The rise per metre along x and z, measured over `reach` metres to each side.
    pub(crate) fn gradient(&self, [x, z]: [f32; 2], reach: f32) -> [f32; 2] {
        let [west, column, east] = [x - reach, x, x + reach].map(|x| self.locate(0, x));
        let [north, row, south] = [z - reach, z, z + reach].map(|z| self.locate(1, z));
        [
            (self.blend(east, row) - self.blend(west, row)) / (2.0 * reach),
            (self.blend(column, south) - self.blend(column, north)) / (2.0 * reach),
        ]
    }
}
