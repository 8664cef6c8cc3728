//! Putting a [`Track`] together from triangles.

use rccars_formats::scene::Volume;

use super::decals::is_unsupported;
use super::water::WaterBodies;
use super::{Nearby, ResetVolume, SourceFace, Surface, Track, Tree, Triangle, WaterKind};
use crate::geometry::{Bounds, Vec3, is_in_range};

/// Builds a track that comes from no scene, for tests and tools.
///
/// Triangles that are not finite or reach beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE) are
/// left out.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct TrackBuilder {
    triangles: Vec<Triangle>,
    sources: Vec<SourceFace>,
    /// Faces that are solid only where no other lies under them.
    decals: Vec<(Triangle, SourceFace)>,
    water: Vec<(Triangle, WaterKind)>,
    bounds: Option<Bounds>,
    reset_volumes: Vec<ResetVolume>,
}

impl TrackBuilder {
    /// A track with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a solid triangle.
    pub fn triangle(mut self, corners: [Vec3; 3], surface: Option<Surface>) -> Self {
        if is_usable(corners) {
            self.triangles.push(Triangle { corners, surface });
        }
        self
    }

    /// Adds two solid triangles between corners given in order round the rim.
    pub fn quad(self, [a, b, c, d]: [Vec3; 4], surface: Option<Surface>) -> Self {
        self.triangle([a, b, c], surface)
            .triangle([a, c, d], surface)
    }

    /// Adds level ground at height 0 that reaches `reach` metres from the origin each way.
    pub fn plane(self, reach: f32, surface: Option<Surface>) -> Self {
        self.quad(rectangle([-reach; 2], [reach; 2], 0.0), surface)
    }

    /// Adds the six sides of a box.
    pub fn block(self, Bounds { min, max }: Bounds, surface: Option<Surface>) -> Self {
        let [low, high] = [min.y, max.y].map(|y| rectangle([min.x, min.z], [max.x, max.z], y));
        (0..4).fold(
            self.quad(low, surface).quad(high, surface),
            |builder, side| {
                let next = (side + 1) % 4;
                builder.quad([low[side], low[next], high[next], high[side]], surface)
            },
        )
    }

    /// Adds still water at `level` over the rectangle between two (x, z) corners.
    pub fn pool(mut self, from: [f32; 2], to: [f32; 2], level: f32) -> Self {
        let [a, b, c, d] = rectangle(from, to, level);
        for corners in [[a, b, c], [a, c, d]] {
            if is_usable(corners) {
                self.water.push((Triangle::plain(corners), WaterKind::Pool));
            }
        }
        self
    }

    /// Adds a region that returns a car after `delay` seconds.
    pub fn reset_volume(mut self, name: &str, volume: Volume, delay: f32) -> Self {
        self.reset_volumes
            .push(ResetVolume::new(name, volume, delay));
        self
    }

    /// Sets the box that cars must stay in. The default is the box around the solid triangles.
    pub fn bounds(mut self, bounds: Bounds) -> Self {
        self.bounds = Some(bounds);
        self
    }

    /// Indexes everything for searching.
    pub fn build(mut self) -> Track {
        let mut solid = Tree::new(&self.triangles);
        let first_decal = self.triangles.len();
        let mut nearby = Nearby::default();
        for (decal, source) in self.decals {
            if is_unsupported(&decal, &solid, &mut nearby) {
                self.triangles.push(decal);
                self.sources.push(source);
            }
        }
        solid.extend(&self.triangles, first_decal);

        let around_all = || Bounds::of(self.triangles.iter().flat_map(|triangle| triangle.corners));
        Track {
            bounds: self.bounds.unwrap_or_else(around_all),
            solid,
            triangles: self.triangles,
            sources: self.sources,
            water: WaterBodies::new(self.water),
            reset_volumes: self.reset_volumes,
        }
    }

    /// Makes room for so many faces of a scene.
    pub(super) fn reserve(&mut self, faces: usize) {
        self.triangles.reserve(faces);
        self.sources.reserve(faces);
    }

    /// Takes over the faces that were added to `other`.
    pub(super) fn append_faces(&mut self, other: &mut Self) {
        self.triangles.append(&mut other.triangles);
        self.sources.append(&mut other.sources);
        self.decals.append(&mut other.decals);
    }

    /// Adds a face of a scene, which must be [usable](is_usable).
    #[inline]
    pub(super) fn add_face(&mut self, triangle: Triangle, source: SourceFace, is_decal: bool) {
        if is_decal {
            self.decals.push((triangle, source));
        } else {
            self.triangles.push(triangle);
            self.sources.push(source);
        }
    }
}

/// Whether a triangle is finite and near enough to the origin.
#[inline]
pub(super) fn is_usable([a, b, c]: [Vec3; 3]) -> bool {
    is_in_range(a) & is_in_range(b) & is_in_range(c)
}

fn rectangle([x0, z0]: [f32; 2], [x1, z1]: [f32; 2], y: f32) -> [Vec3; 4] {
    [
        Vec3::new(x0, y, z0),
        Vec3::new(x0, y, z1),
        Vec3::new(x1, y, z1),
        Vec3::new(x1, y, z0),
    ]
}
