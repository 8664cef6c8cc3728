//! The flat triangles of a sea, in blocks that are culled together.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use rccars_physics::{Bounds, Vec3};

use super::Frustum;
use crate::math::quick_sin_cos;

/// The most triangles in a block.
const BLOCK_TRIANGLES: usize = 64;

/// A corner of one of the sea's own triangles. The renderer subdivides them near the eye.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct SeaCorner {
    /// In the world, at the still level.
    pub position: [f32; 3],
    /// The distance to the shore, in metres. Finite.
    pub shore: f32,
    uv: [f32; 2],
    pub(crate) shimmer: Shimmer,
}

/// The circle that a corner's texture coordinates follow about their place.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub(crate) struct Shimmer {
    /// In UV.
    pub(crate) radius: f32,
    /// In turns.
    pub(crate) phase: f32,
    /// In turns a second.
    pub(crate) rate: f32,
}

impl SeaCorner {
    /// A corner that lies `shore` metres from the shore.
    pub fn new(position: [f32; 3], shore: f32, uv: [f32; 2]) -> Self {
        Self {
            position,
            shore,
            uv,
            shimmer: Shimmer::default(),
        }
    }

    /// Its place in the texture at a [`Sea::time`](super::Sea::time).
    #[inline]
    pub fn uv_at(&self, time: f32) -> [f32; 2] {
        let Shimmer {
            radius,
            phase,
            rate,
        } = self.shimmer;
        let [sine, cosine] = quick_sin_cos(phase + rate * time);
        let [u, v] = self.uv;
        [u + radius * cosine, v + radius * sine]
    }
}

/// A few neighbouring triangles of one tile.
#[derive(Debug)]
struct Block {
    bounds: Bounds,
    /// Into [`SeaMesh::corners`].
    corners: Range<u32>,
    /// Into [`SeaMesh::triangles`].
    triangles: Range<u32>,
}

/// A sea at its still level. Its blocks share two lists, so that a frame reads memory in order.
#[derive(Debug, Default)]
pub struct SeaMesh {
    blocks: Vec<Block>,
    corners: Vec<SeaCorner>,
    /// Each index counts from the first corner of its block.
    triangles: Vec<[u8; 3]>,
}

impl SeaMesh {
    /// Adds triangles that lie close together. It may reorder them.
    pub fn add_tile(&mut self, triangles: &mut [[SeaCorner; 3]]) {
        if triangles.len() <= BLOCK_TRIANGLES {
            return self.add_block(triangles);
        }
        let centre = |triangle: &[SeaCorner; 3]| {
            triangle
                .iter()
                .map(|corner| Vec3::from(corner.position))
                .sum::<Vec3>()
                / 3.0
        };
        let axis = Bounds::of(triangles.iter().map(centre)).size().imax();
        triangles.sort_by(|a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
        let (low, high) = triangles.split_at_mut(triangles.len() / 2);
        self.add_tile(low);
        self.add_tile(high);
    }

    fn add_block(&mut self, triangles: &[[SeaCorner; 3]]) {
        const { assert!(3 * BLOCK_TRIANGLES <= 1 << u8::BITS) };
        let corners = triangles.as_flattened();
        let bounds = Bounds::of(corners.iter().map(|corner| corner.position.into()));
        if bounds.is_empty() {
            return;
        }
        let first_corner = self.corners.len();
        let first_triangle = self.triangles.len();
        let mut indices = HashMap::default();
        for triangle in triangles {
            self.triangles.push(triangle.each_ref().map(|corner| {
                *indices
                    .entry(bytemuck::bytes_of(corner))
                    .or_insert_with(|| {
                        self.corners.push(*corner);
                        (self.corners.len() - 1 - first_corner) as u8
                    })
            }));
        }
        self.blocks.push(Block {
            bounds,
            corners: first_corner as u32..self.corners.len() as u32,
            triangles: first_triangle as u32..self.triangles.len() as u32,
        });
    }

    /// The blocks that waves of this height, in metres, can bring into `frustum`. Each is a list of
    /// corners, and triangles of indices into that list.
    pub fn blocks_in(
        &self,
        frustum: &Frustum,
        wave_height: f32,
    ) -> impl Iterator<Item = (&[SeaCorner], &[[u8; 3]])> + use<'_> {
        let way = Vec3::y() * wave_height;
        let frustum = frustum.swept(way).swept(-way);
        let seen = self
            .blocks
            .iter()
            .filter(move |block| frustum.sees_box(&block.bounds));
        seen.map(
            |Block {
                 corners, triangles, ..
             }| {
                (
                    &self.corners[corners.start as usize..corners.end as usize],
                    &self.triangles[triangles.start as usize..triangles.end as usize],
                )
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::Point3;

    use super::*;
    use crate::draw::Camera;

    fn strip() -> SeaMesh {
        let mut triangles: Vec<_> = (0..256_u16)
            .map(|index| f32::from(index * 77 % 256))
            .map(|x| [[x, 0.0], [x + 1.0, 0.0], [x, 1.0]])
            .map(|corners| corners.map(|[x, z]| SeaCorner::new([x, 0.0, z], 0.0, [x, z])))
            .collect();
        let mut mesh = SeaMesh::default();
        mesh.add_tile(&mut triangles);
        mesh
    }

    #[test]
    fn a_fine_tile_is_split_into_compact_blocks_that_keep_every_triangle() {
        let mesh = strip();
        let frustum = Camera::new(Point3::new(-5.0, 1.0, 0.0), Vec3::x()).frustum(1.0);
        let blocks: Vec<_> = mesh.blocks_in(&frustum, 0.0).collect();

        assert_eq!(blocks.len(), 4);
        for ((corners, triangles), start) in blocks.into_iter().zip([0.0, 64.0, 128.0, 192.0]) {
            assert_eq!(corners.len(), 65 + 64, "neighbours share a corner");
            assert_eq!(triangles.len(), 64);
            for (triangle, x) in triangles.iter().zip(0_u8..) {
                let x = start + f32::from(x);
                assert_eq!(
                    triangle.map(|index| corners[usize::from(index)].uv_at(1.0)),
                    [[x, 0.0], [x + 1.0, 0.0], [x, 1.0]]
                );
            }
        }
    }

    #[test]
    fn a_block_out_of_view_is_kept_if_a_wave_can_bring_it_in() {
        let mesh = strip();
        for side in [1.0, -1.0] {
            let away = Camera::new(Point3::new(30.0, side, 0.5), Vec3::y() * side).frustum(1.0);
            assert_eq!(mesh.blocks_in(&away, 0.9).count(), 0);
            assert_eq!(mesh.blocks_in(&away, 2.0).count(), 1);
        }
    }
}
