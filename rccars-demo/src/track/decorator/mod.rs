//! A track's decoration, which is drawn but not solid.
//!
//! The solid ground of a released track cannot change, so cars pass through all decoration. To keep
//! that from showing, a thing's height decides where it goes: flat things lie anywhere, slight ones
//! lie on the verge, and bulky ones stand against something solid.

mod cover;
mod things;

use rccars_formats::scene::Mesh as SceneMesh;
use rccars_physics::{Surface, Track, TrackBuilder, UP};

use super::{Lighting, Site, Station};
use crate::kit::math::{length, yaw_of};
use crate::kit::shapes::quad;
use crate::kit::{Mesh, Random, Vec3, vec3};

/// Metres between the stations of a [stretch](Decorator::stretch).
const STEP: f32 = 0.5;
/// How often a place is sought for one thing.
const TRIES: usize = 12;

/// Adds things, plants and traces to a site whose solid parts are all in place.
pub(crate) struct Decorator<'a> {
    site: &'a mut Site,
    /// The cliffs and all else that stops a car. Only the cliffs' triangles have a surface, which
    /// tells them from the rest.
    obstacles: Track,
    random: Random,
    /// Circles on the plan that are in use.
    taken: Vec<([f32; 2], f32)>,
    towards_sun: Vec3,
}

impl<'a> Decorator<'a> {
    pub(super) fn new(site: &'a mut Site, towards_sun: Vec3) -> Self {
        /// Ground is a cliff where its normal's upward part is less than this.
        const CLIFF: f32 = 0.68;
        let mut obstacles = TrackBuilder::new();
        for batch in &site.model.batches {
            let is_ground = batch.name == "ground";
            if !is_ground && !["solid", "unseen", "barrier"].contains(&batch.name.as_str()) {
                continue;
            }
            for face in &batch.faces {
                let normal = face.triangle.area_normal();
                if !is_ground || normal.y < CLIFF * normal.norm() {
                    let surface = is_ground.then_some(Surface::Stone);
                    obstacles = obstacles.triangle(face.triangle.positions(), surface);
                }
            }
        }
        Self {
            random: Random::new(site.random.seed()),
            site,
            obstacles: obstacles.build(),
            taken: Vec::new(),
            towards_sun,
        }
    }

    /// The route from the place nearest `from` to that nearest `to`.
    pub(crate) fn stretch(&self, from: [f32; 2], to: [f32; 2]) -> Vec<Station> {
        self.site.route.path.between(STEP, from, to)
    }

    pub(crate) fn lap(&self) -> Vec<Station> {
        self.site.route.path.stations(STEP)
    }

    /// Adds land or ships on the horizon, where no car can go.
    pub(crate) fn backdrop(&mut self, mesh: Mesh) {
        self.site.model.batch("horizon").add(mesh, Lighting::Own);
    }

    /// Adds something that floats at a point on the plan, where cars would drown.
    pub(crate) fn afloat(&mut self, [x, z]: [f32; 2], yaw: f32, mesh: Mesh) {
        self.site.model.detail(mesh.turned(yaw).at(x, 0.0, z));
    }

    /// Calls `make` for about `count` places on the cliffs that are seen from the route, between
    /// those `heights` above it. What it makes faces +Z, out of the rock, and may have leaves.
    pub(crate) fn on_cliffs(
        &mut self,
        count: usize,
        heights: [f32; 2],
        make: &dyn Fn(&mut Random) -> super::Object,
    ) {
        const FURTHEST: f32 = 24.0;
        let lap = self.lap();
        let every = self.site.route.path.length() / count as f32;
        self.along(&lap, every, &mut |this, station| {
            let eye = station.position + UP * this.random.range(heights[0], heights[1]);
            let way = station.aside(this.random.pick(&[1.0, -1.0])) - station.position;
            let cliff = this
                .obstacles
                .cast(eye, way, FURTHEST)
                .filter(|hit| hit.surface.is_some());
            let Some(hit) = cliff else {
                return false;
            };
            let out = this.site.ground.normal(hit.point.xz().into());
            let object = make(&mut this.random);
            this.site.put_at(hit.point, yaw_of(out.x, out.z), object);
            true
        });
    }

    /// Calls `place` about `every` so many metres of `stretch`, and again nearby until it succeeds.
    fn along(
        &mut self,
        stretch: &[Station],
        every: f32,
        place: &mut dyn FnMut(&mut Self, &Station) -> bool,
    ) {
        let count = (stretch.len() as f32 * STEP / every) as usize;
        for index in 0..count {
            for _ in 0..TRIES {
                let share = (index as f32 + self.random.unit()) / count as f32;
                let first = stretch[0].along;
                let station = self
                    .site
                    .route
                    .path
                    .at(first + share * (stretch.len() - 1) as f32 * STEP);
                if !station.raised && place(self, &station) {
                    break;
                }
            }
        }
    }

    /// A random point to the left or right of `station`, from `least` to `most` metres outside its
    /// edge. Negative distances are on the route, and stop at its middle.
    fn aside(&mut self, station: &Station, [least, most]: [f32; 2]) -> [f32; 2] {
        let out = station.half_width + self.random.range(least.max(-station.half_width), most);
        station
            .aside(out * self.random.pick(&[1.0, -1.0]))
            .xz()
            .into()
    }

    /// Whether a circle is on dry, gentle ground, and clear of walls, decks and other things.
    fn is_free(&self, point @ [x, z]: [f32; 2], radius: f32) -> bool {
        let spot = self.site.ground.spot(point);
        let ground = self.site.ground.at(point);
        let is_apart = |&(centre, taken): &([f32; 2], f32)| {
            length(x - centre[0], z - centre[1]) > radius + taken
        };
        spot.slope < 0.6
            && spot.height > 0.14
            && self.site.kept_bare.iter().chain(&self.taken).all(is_apart)
            && !self.obstacles.overlaps(ground + UP * 0.1, radius.max(0.12))
    }

    /// `mesh` turned, moved to `point` and bent to follow the ground.
    fn draped(&self, mesh: Mesh, [x, z]: [f32; 2], yaw: f32) -> Mesh {
        let mut mesh = mesh.turned(yaw).at(x, 0.0, z);
        for corner in mesh.triangles.iter_mut().flat_map(|face| &mut face.corners) {
            corner.position.y += self.site.ground.height(corner.position.xz().into());
        }
        mesh
    }

    /// Lays a small blended [`patch`] over the ground. A decal that is cut from the ground would
    /// take more faces.
    fn stamp(&mut self, patch: Mesh, point: [f32; 2], yaw: f32) {
        let patch = self.draped(patch.at(0.0, 0.008, 0.0), point, yaw);
        let (least, most) = patch.bounds();
        // At the foot of a cliff it would hang in the air.
        if most.y - least.y > 0.2 {
            return;
        }
        let batch = self
            .site
            .model
            .batch("stamps")
            .flagged(SceneMesh::ALPHA_BLEND);
        batch.add(patch, Lighting::Ground);
    }
}

/// A level rectangle around the origin, with the top of its texture towards +Z.
fn patch([width, long]: [f32; 2]) -> Mesh {
    let corners = [[1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
    quad(corners.map(|[x, z]| vec3(x * width / 2.0, 0.0, z * long / 2.0)))
}
