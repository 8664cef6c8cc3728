//! What cars and props collide with, and the water they drive through.
//!
//! Faces are solid from both sides. Rays and spheres pass through all water. A query with a point
//! that is not finite, or lies beyond [`MAX_COORDINATE`], finds nothing.

mod builder;
mod classify;
mod decals;
mod load;
mod nearby;
mod packet;
mod parallel;
mod sea;
mod search;
mod tree;
mod tree_build;
mod water;

pub use builder::TrackBuilder;
pub use classify::{SeaGroup, WaterKind, WaterMap};
pub(crate) use nearby::Nearby;
pub use rccars_formats::scene::Surface;
use rccars_formats::scene::Volume;
pub use sea::{Sea, Waves};
pub(crate) use search::Search;
use tree::Tree;
pub use water::Water;
use water::WaterBodies;

use crate::geometry::{Bounds, MAX_COORDINATE, Sphere, UP, Vec3, is_in_range, unit};
use crate::simd::Region;

/// The most faces that [`Track::near`] reports.
pub(crate) const MAX_TOUCHES: usize = 5;
/// The ground is sought from this far above a point, in metres. Some starts lie under low roofs.
const GROUND_SEARCH_HEIGHT: f32 = 1.0;
/// How far a car may sink below the track's box, in metres.
const FLOOR_TOLERANCE: f32 = 0.1;
/// No ray or sphere needs to reach further, in metres.
const MAX_REACH: f32 = 4.0 * MAX_COORDINATE;

/// A solid triangle's place in [`Track::triangles`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct TriangleId(u32);

impl TriangleId {
    /// The place, from 0.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A triangle in the world.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Triangle {
    /// Its corners.
    pub corners: [Vec3; 3],
    /// Its material. Decals and invisible walls have none.
    pub surface: Option<Surface>,
}

impl Triangle {
    fn plain(corners: [Vec3; 3]) -> Self {
        Self {
            corners,
            surface: None,
        }
    }

    /// The unit normal on the side from which the corners run anticlockwise; zero without area.
    #[inline]
    pub fn normal(&self) -> Vec3 {
        // Slivers lose their direction in single precision.
        let [a, b, c] = self.corners.map(|corner| corner.cast::<f64>());
        (b - a)
            .cross(&(c - a))
            .try_normalize(1e-14)
            .map_or_else(Vec3::zeros, |normal| normal.cast())
    }

    /// The box around it.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        let [a, b, c] = self.corners;
        Bounds::new(a, a).including(b).including(c)
    }
}

/// The face of the scene that a triangle was made from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SourceFace {
    mesh: u32,
    face: u32,
}

impl SourceFace {
    /// The mesh's place in the model of the scene's `collision_mesh`.
    pub fn mesh(self) -> usize {
        self.mesh as usize
    }

    /// The face's place in that mesh.
    pub fn face(self) -> usize {
        self.face as usize
    }
}

/// Where a ray meets the track.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// From the ray's origin, in metres.
    pub distance: f32,
    /// The point on the face.
    pub point: Vec3,
    /// The face's unit normal, on the side that the ray came from.
    pub normal: Vec3,
    /// The face's material.
    pub surface: Option<Surface>,
    /// The face.
    pub triangle: TriangleId,
}

/// The place on a face that is nearest to a sphere's centre.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Touch {
    /// The point on the face.
    pub point: Vec3,
    /// The unit direction from there to the centre.
    pub normal: Vec3,
    /// From there to the centre, in metres.
    pub distance: f32,
    /// The face's material.
    pub surface: Option<Surface>,
    /// The face.
    pub triangle: TriangleId,
}

/// A region that cars may not stay in.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct ResetVolume {
    /// Its name in the scene.
    #[serde(skip)]
    pub name: String,
    /// Its shape.
    pub volume: Volume,
    /// The seconds after which a car in it is returned.
    pub delay: f32,
    /// A box around the volume, which settles most tests.
    #[serde(skip)]
    around: Region,
}

impl ResetVolume {
    fn new(name: &str, volume: Volume, delay: f32) -> Self {
        let [bottom, top] = volume.heights().unwrap_or_default();
        let corners = volume.corners().iter();
        let points = corners.flat_map(|&[x, z]| [Vec3::new(x, bottom, z), Vec3::new(x, top, z)]);
        Self {
            name: name.to_owned(),
            // The margin leaves every close call to the exact test.
            around: Region::from(Bounds::of(points)).grown(0.1),
            volume,
            delay,
        }
    }
}

/// The solid faces, water and limits of one track. It never changes.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Track {
    triangles: Vec<Triangle>,
    /// One for each triangle, or none if the track is from no scene.
    #[serde(skip)]
    sources: Vec<SourceFace>,
    #[serde(skip)]
    solid: Tree,
    water: WaterBodies,
    bounds: Bounds,
    reset_volumes: Vec<ResetVolume>,
}

impl Track {
    /// The solid triangles.
    pub fn triangles(&self) -> &[Triangle] {
        &self.triangles
    }

    /// The id of each of [them](Self::triangles), in order.
    pub fn triangle_ids(&self) -> impl Iterator<Item = TriangleId> + use<> {
        (0..self.triangles().len() as u32).map(TriangleId)
    }

    /// The scene's face behind a triangle, for looking up its textures.
    pub fn source(&self, triangle: TriangleId) -> Option<SourceFace> {
        self.sources.get(triangle.index()).copied()
    }

    /// The [source](Self::source) of every triangle, or none if the track is from no scene.
    pub fn sources(&self) -> &[SourceFace] {
        &self.sources
    }

    /// The box of the collision grid. Faces may stick out of it.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Whether `point` is beside or under the track's box. There is no ceiling.
    pub fn is_outside(&self, point: Vec3) -> bool {
        let Bounds { min, max } = self.bounds;
        let world = Bounds::new(
            min - UP * FLOOR_TOLERANCE,
            Vec3::new(max.x, MAX_COORDINATE, max.z),
        );
        !world.contains(point)
    }

    /// The regions that return a car, in order of precedence.
    pub fn reset_volumes(&self) -> &[ResetVolume] {
        &self.reset_volumes
    }

    /// The place in [`Self::reset_volumes`] of the first that contains `point`.
    pub fn reset_volume_at(&self, point: Vec3) -> Option<usize> {
        let place = Region::between(point, point);
        self.reset_volumes
            .iter()
            .position(|reset| reset.around.encloses(&place) && reset.volume.contains(point.into()))
    }

    /// The first face within `limit` metres along `direction`, which may have any length.
    pub fn cast(&self, origin: Vec3, direction: Vec3, limit: f32) -> Option<RayHit> {
        let direction = unit(direction).filter(|direction| direction.norm_squared() > 0.5)?;
        self.solid
            .cast(origin, direction, checked_reach(origin, limit)?)
    }

    /// The first face on the way from one point to another.
    pub fn cast_between(&self, from: Vec3, to: Vec3) -> Option<RayHit> {
        self.cast(from, to - from, (to - from).norm())
    }

    /// Whether a face lies between two points.
    pub fn crosses(&self, from: Vec3, to: Vec3) -> bool {
        self.cast_between(from, to).is_some()
    }

    /// The ground that a car put at `point` would stand on: the first face down from 1 m above it.
    pub fn ground_under(&self, point: Vec3) -> Option<RayHit> {
        self.cast(point + UP * GROUND_SEARCH_HEIGHT, -UP, MAX_REACH)
    }

    /// The material at or just under `point`, looking through faces that have none.
    pub fn surface_under(&self, point: Vec3) -> Option<Surface> {
        is_in_range(point).then(|| self.solid.search().surface_under(point))?
    }

    /// Whether any face is nearer to `centre` than `radius`.
    pub fn overlaps(&self, centre: Vec3, radius: f32) -> bool {
        checked_reach(centre, radius)
            .is_some_and(|radius| self.solid.search().overlaps(centre, radius))
    }

    /// Whether any face is within `margin` metres of a tight cluster of spheres.
    pub(crate) fn is_within(&self, spheres: &[Sphere], margin: f32) -> bool {
        self.solid.search().is_within(spheres, margin)
    }

    /// The nearest face, if it is nearer to `centre` than `radius`.
    pub fn nearest(&self, centre: Vec3, radius: f32) -> Option<Touch> {
        self.solid
            .search()
            .nearest(centre, checked_reach(centre, radius)?)
    }

    /// The faces nearer to `centre` than `radius`, nearest first: at most five.
    pub fn near(&self, centre: Vec3, radius: f32) -> impl ExactSizeIterator<Item = Touch> + use<> {
        let touches =
            checked_reach(centre, radius).map(|radius| self.solid.search().near(centre, radius));
        touches.unwrap_or_default().into_iter()
    }

    /// Calls `visit` with every face that is nearer to `centre` than `radius`, in no set order.
    pub fn visit_within(&self, centre: Vec3, radius: f32, visit: impl FnMut(TriangleId)) {
        if let Some(radius) = checked_reach(centre, radius) {
            self.solid.search().visit_within(centre, radius, visit);
        }
    }

    /// Has a body that moves at `velocity` remember the faces in `region`, which makes its searches
    /// there quick.
    #[inline]
    pub(crate) fn remember<const NODES: usize>(
        &self,
        region: &Region,
        velocity: Vec3,
        nearby: &mut Nearby<NODES>,
    ) {
        nearby.cover(&self.solid, region, velocity);
    }

    /// Searches that do not check their arguments. They are right everywhere, whatever `nearby` holds.
    #[inline]
    pub(crate) fn search<'a, const NODES: usize>(
        &'a self,
        nearby: &'a Nearby<NODES>,
    ) -> Search<'a> {
        self.solid.search_through(nearby)
    }
}

/// `reach` cut to what can matter, unless it or the point makes no sense.
#[inline]
fn checked_reach(point: Vec3, reach: f32) -> Option<f32> {
    (is_in_range(point) && reach >= 0.0).then(|| reach.min(MAX_REACH))
}
