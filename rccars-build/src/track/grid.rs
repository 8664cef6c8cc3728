//! A square of ground cut into cells.

use crate::math::{Vec3, floor};

/// A square on the plan, cut into square cells.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The least x and z, in metres.
    pub corner: [f32; 2],
    /// Metres between points.
    pub spacing: f32,
    /// Cells along a side; there is one more point than that.
    pub cells: usize,
}

impl Grid {
    /// `cells` by `cells` over a square of `side` metres.
    pub const fn around([x, z]: [f32; 2], side: f32, cells: usize) -> Self {
        Self {
            corner: [x - side / 2.0, z - side / 2.0],
            spacing: side / cells as f32,
            cells,
        }
    }

    /// The same square with cells `factor` times as large.
    pub fn coarser(self, factor: usize) -> Self {
        Self {
            spacing: self.spacing * factor as f32,
            cells: self.cells / factor,
            ..self
        }
    }

    /// The x and z of the grid point in column `i` and row `j`.
    #[inline(always)]
    pub fn point(&self, [i, j]: [usize; 2]) -> [f32; 2] {
        [
            self.corner[0] + i as f32 * self.spacing,
            self.corner[1] + j as f32 * self.spacing,
        ]
    }

    /// The number of a grid point, counted row by row.
    #[inline(always)]
    pub fn index(&self, [i, j]: [usize; 2]) -> usize {
        j * (self.cells + 1) + i
    }

    /// The cell that holds `point`, or the nearest one.
    #[inline(always)]
    pub fn cell(&self, point: [f32; 2]) -> [usize; 2] {
        let along = |metres: f32| {
            floor(metres / self.spacing)
                .max(0)
                .min(self.cells as i32 - 1) as usize
        };
        [
            along(point[0] - self.corner[0]),
            along(point[1] - self.corner[1]),
        ]
    }

    /// The number of the [cell](Self::cell) below or above `position`, counted row by row.
    #[inline]
    pub fn cell_index(&self, position: Vec3) -> usize {
        let [i, j] = self.cell([position.x, position.z]);
        j * self.cells + i
    }

    /// Every grid point of the box `min`..`max`, and those just around it.
    pub fn points_in(
        &self,
        min: [f32; 2],
        max: [f32; 2],
    ) -> impl Iterator<Item = [usize; 2]> + use<> {
        let low = self.cell(min);
        let high = self.cell(max);
        (low[1]..high[1] + 2).flat_map(move |j| (low[0]..high[0] + 2).map(move |i| [i, j]))
    }
}
