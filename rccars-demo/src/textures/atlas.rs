//! Sixteen small pictures in one texture, so that many different things take one draw.

use rayon::prelude::*;

use crate::kit::{Mesh, Picture};

/// The cells along each side.
const CELLS: usize = 4;
/// The share of a cell's side that is left out at each edge, where its neighbour would bleed in.
const MARGIN: f32 = 0.015;

/// The atlas of `cells`, row by row. `paint` makes the picture of each, `side` pixels square.
pub(super) fn atlas<T: Copy + Sync>(side: usize, cells: &[T], paint: fn(T) -> Picture) -> Picture {
    let cells: Vec<_> = cells.par_iter().map(|&cell| paint(cell)).collect();
    let size = CELLS * side;
    Picture::from_fn(size, size, |u, v| {
        let [x, y] = [u, v].map(|at| (at * size as f32) as u32);
        let side = side as u32;
        let cell = (y / side) as usize * CELLS + (x / side) as usize;
        cells[cell % cells.len()].pixel((x % side) as i32, (y % side) as i32)
    })
}

/// `mesh`, whose texture coordinates span the unit square, showing one cell of the atlas `texture`.
pub(super) fn showing(mesh: Mesh, texture: &'static str, cell: usize) -> Mesh {
    let corner =
        |within: f32| [cell % CELLS, cell / CELLS].map(|at| (at as f32 + within) / CELLS as f32);
    mesh.uv_region(corner(MARGIN), corner(1.0 - MARGIN))
        .textured(texture)
}
