//! The finished ground of a track, and ways to stand things on it.

use rccars_build::track::TrackModel;
use rccars_formats::scene::{Mesh as SceneMesh, Node, Transform, Volume};

use super::field::Field;
use super::ground::{Ground, Spot};
use super::{GRID, Lighting, Station, TILES};

use super::trail::Trail;
use crate::kit::math::length;
use crate::kit::{Mesh, Random, Vec3, vec3};

/// Something that stands on a track, built around its foot and facing +Z.
#[derive(Clone, Debug, Default)]
pub(crate) struct Object {
    /// What cars hit.
    pub(crate) solid: Mesh,
    /// What is too small or too high up to hit.
    pub(crate) detail: Mesh,
    /// Cut-out faces.
    pub(crate) leaves: Mesh,
    /// What is drawn in place of the solid part.
    pub(crate) disguise: Option<Mesh>,
}

impl Object {
    pub(crate) fn solid(solid: Mesh) -> Self {
        Self {
            solid,
            ..Self::default()
        }
    }

    pub(crate) fn detail(detail: Mesh) -> Self {
        Self {
            detail,
            ..Self::default()
        }
    }

    pub(crate) fn leaves(leaves: Mesh) -> Self {
        Self {
            leaves,
            ..Self::default()
        }
    }

    pub(crate) fn with_detail(self, detail: Mesh) -> Self {
        Self {
            detail: self.detail.and(detail),
            ..self
        }
    }

    pub(crate) fn with_leaves(self, leaves: Mesh) -> Self {
        Self {
            leaves: self.leaves.and(leaves),
            ..self
        }
    }

    /// The same object with `disguise` drawn in place of its solid part, which cars still hit.
    pub(crate) fn disguised(self, disguise: Mesh) -> Self {
        Self {
            disguise: Some(disguise),
            ..self
        }
    }

    /// With the same change made to all of its meshes.
    pub(crate) fn map(self, change: &dyn Fn(Mesh) -> Mesh) -> Self {
        Self {
            solid: change(self.solid),
            detail: change(self.detail),
            leaves: change(self.leaves),
            disguise: self.disguise.map(change),
        }
    }
}

/// Where [`Site::scatter`] puts things.
#[derive(Clone, Copy)]
pub(crate) struct Scatter<'a> {
    pub(crate) count: usize,
    /// The least and greatest metres from the edge of the route.
    pub(crate) from_route: [f32; 2],
    /// The radius in metres that each one keeps free. With 0 they may crowd.
    pub(crate) room: f32,
    /// Whether a spot with that ground texture suits.
    pub(crate) suits: &'a dyn Fn(Spot, &str) -> bool,
}

/// A track whose ground is finished, while scenery is being added to it.
pub(crate) struct Site {
    pub(crate) ground: Ground,
    pub(crate) route: Trail,
    pub(crate) model: TrackModel<'static>,
    pub(crate) random: Random,
    /// Each tunnel's ends and height.
    pub(crate) tunnels: Vec<([Station; 2], f32)>,
    /// Circles on the plan that must not be decorated: running water, and paint that guides drivers.
    pub(crate) kept_bare: Vec<([f32; 2], f32)>,
    /// Metres from the edge of any way that is driven.
    clearance: Field,
    /// Circles on the plan that scattering keeps out of.
    taken: Vec<([f32; 2], f32)>,
}

impl Site {
    /// `others` are the shortcuts and roads, which are kept as clear as the route.
    pub(crate) fn new(ground: Ground, route: Trail, others: &[&Trail], seed: u32) -> Self {
        let clearance = Field::from_fn(GRID.coarser(2), &|point| {
            others
                .iter()
                .map(|other| other.edge(point))
                .fold(route.edge(point), f32::min)
        });
        let mut model = TrackModel::new(TILES);
        model
            .batch("ground")
            .colliding()
            .casting_shadows()
            .faces
            .extend(ground.faces());
        Self {
            ground,
            route,
            model,
            random: Random::new(seed),
            clearance,
            taken: Vec::new(),
            tunnels: Vec::new(),
            kept_bare: Vec::new(),
        }
    }

    /// Metres from the edge of the route, a shortcut or a road; negative on one.
    pub(crate) fn clearance(&self, point: [f32; 2]) -> f32 {
        self.clearance.at(point)
    }

    /// Adds an object that is already in its place.
    pub(crate) fn add(&mut self, object: Object) {
        if let Some(disguise) = object.disguise {
            let unseen = self
                .model
                .batch("unseen")
                .colliding()
                .flagged(SceneMesh::COLLISION_ONLY);
            unseen.add(object.solid, Lighting::Unlit);
            self.model.detail(disguise);
        } else {
            self.model.solid(object.solid);
        }
        self.model.detail(object.detail);
        self.model.leaves(object.leaves);
    }

    /// Adds an object with its foot at `position`, facing `yaw`.
    pub(crate) fn put_at(&mut self, position: Vec3, yaw: f32, object: Object) {
        self.add(object.map(&|mesh| mesh.turned(yaw).moved(position)));
    }

    /// Stands an object on the ground, low enough for all of its feet to touch. Returns where.
    pub(crate) fn put(&mut self, point @ [x, z]: [f32; 2], yaw: f32, object: Object) -> Vec3 {
        let object = object.map(&|mesh| mesh.turned(yaw));
        let corners = [&object.solid, &object.detail]
            .into_iter()
            .flat_map(|mesh| &mesh.triangles)
            .flat_map(|triangle| &triangle.corners);
        let mut y = self.ground.height(point);
        let mut radius = 0.0f32;
        for foot in corners
            .map(|corner| corner.position)
            .filter(|position| position.y < 0.01)
        {
            y = y.min(self.ground.height([x + foot.x, z + foot.z]) - foot.y);
            radius = radius.max(length(foot.x, foot.z));
        }
        if radius > 0.3 {
            self.taken.push((point, radius));
        }
        self.add(object.map(&|mesh| mesh.at(x, y, z)));
        vec3(x, y, z)
    }

    /// Keeps scattered things `radius` metres away from `points`.
    pub(crate) fn reserve(&mut self, points: &[[f32; 2]], radius: f32) {
        self.taken
            .extend(points.iter().map(|&point| (point, radius)));
    }

    /// Stands things made by `make` at random suitable spots, each facing a random way.
    pub(crate) fn scatter(&mut self, scatter: Scatter, make: &dyn Fn(&mut Random) -> Object) {
        const TRIES_EACH: usize = 400;
        let reach = -GRID.corner[0] - 4.0;
        let mut left = scatter.count;
        for _ in 0..TRIES_EACH * scatter.count {
            let point @ [x, z] = [self.random.spread(reach), self.random.spread(reach)];
            let free = |&(centre, radius): &([f32; 2], f32)| {
                length(x - centre[0], z - centre[1]) > radius + scatter.room
            };
            if (scatter.from_route[0]..scatter.from_route[1]).contains(&self.clearance(point))
                && (scatter.suits)(self.ground.spot(point), self.ground.material(point).texture)
                && self.taken.iter().all(free)
            {
                let yaw = self.random.spread(180.0);
                let object = make(&mut self.random);
                self.put(point, yaw, object);
                if scatter.room > 0.0 {
                    self.taken.push((point, scatter.room));
                }
                left -= 1;
                if left == 0 {
                    return;
                }
            }
        }
    }

    /// Adds paint that was cut from the ground.
    pub(crate) fn paint(&mut self, decal: Mesh) {
        self.model
            .batch("paint")
            .flagged(SceneMesh::ALPHA_BLEND)
            .add(decal, Lighting::Ground);
    }

    /// Adds the markers `<prefix>_1`, `<prefix>_2` and so on, just over the sea or the ground.
    pub(crate) fn water_markers(&mut self, prefix: &str, points: &[[f32; 2]]) {
        let marker = |(n, &[x, z]): (usize, &[f32; 2])| {
            let y = self.ground.height([x, z]).max(0.0) + 0.1;
            Node::marker(format!("{prefix}_{n}"), Transform::at([x, y, z]))
        };
        self.model.nodes.extend((1..).zip(points).map(marker));
    }

    /// Adds a place where the signal is lost, and a car is put back after `delay_ms`.
    pub(crate) fn reset_zone(&mut self, heights: [f32; 2], corners: [[f32; 2]; 4], delay_ms: u32) {
        let n = self
            .model
            .nodes
            .iter()
            .filter(|node| node.name.starts_with("car_reset"))
            .count()
            + 1;
        let script = format!("Section Keys \"Params\"\r\n FilterTime(int) = {delay_ms}\r\nEnd\r\n");
        let zone = Node::volume(
            format!("car_reset_volume_{n}"),
            Volume::prism(heights[0], heights[1], &corners),
        );
        self.model
            .nodes
            .push(zone.with_child(Node::script("Params", script)));
    }
}
