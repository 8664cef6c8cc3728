//! Sixteen small pictures in one texture, so that many different things take one draw.

use crate::kit::{Mesh, Picture};

/// The cells along each side.
const CELLS: usize = 4;
/// The share of a cell's side that is left out at each edge, where its neighbour would bleed in.
const MARGIN: f32 = 0.015;

/// The atlas of `cells`, row by row, each `side` pixels square.
pub(super) fn atlas(side: usize, cells: &[Picture]) -> Picture {
    let size = CELLS * side;
    Picture::from_fn(size, size, |u, v| {
        let [x, y] = [u, v].map(|at| (at * size as f32) as usize);
        cells[(y / side * CELLS + x / side) % cells.len()]
            .pixel((x % side) as i32, (y % side) as i32)
    })
}

/// `mesh`, whose texture coordinates span the unit square, showing one cell of the atlas `texture`.
pub(super) fn showing(mesh: Mesh, texture: &'static str, cell: usize) -> Mesh {
    let corner =
        |within: f32| [cell % CELLS, cell / CELLS].map(|at| (at as f32 + within) / CELLS as f32);
    mesh.uv_region(corner(MARGIN), corner(1.0 - MARGIN))
        .textured(texture)
}
