//! All of a track that is no scenery: checkpoints, route, start, props, reset meshes and the sun.

use std::collections::BTreeMap;

use gltf::json::{Index, Material, Node};

use rccars_formats::scene::{Scene, Transform, Volume};
use rccars_physics::{Track, UP};
use rccars_sim::route::Route;
use serde_json::json;

use super::LoadedTrack;
use crate::added_track::{self, RESET_THICKNESS};
use crate::gltf::geometry::{Batch, mesh_of};
use crate::gltf::material::{invisible, plain};
use crate::gltf::{Export, place};
use crate::math::{Vec3, direction, vec3, yaw_of};
use crate::shapes::{loft, sheet};
use crate::track::{Path, PathNode, Station};
use crate::{Color, Mesh};

/// The strip of the route has a row of corners every so many metres, is this wide, and floats
/// this high over the ground.
const ROUTE_STEP: f32 = 1.5;
const ROUTE_WIDTH: f32 = 0.12;
const ROUTE_HEIGHT: f32 = 0.15;
const ROUTE_COLOR: Color = Color::hex(0xFF7A14);
/// In lux. Blender makes a strength of 3 of it.
const SUNLIGHT: f32 = 2049.0;

impl LoadedTrack<'_> {
    /// Adds the nodes of all that is no scenery, and returns the topmost of them.
    pub(in crate::gltf) fn markers(&self, scene: &Scene, export: &mut Export) -> Vec<Index<Node>> {
        let mut top = Vec::new();
        let mut markers: Vec<_> = scene.markers().collect();
        if let Some(route) = &self.route {
            let checkpoints = (0..route.checkpoint_count()).map(|index| route.checkpoint(index));
            let places = (1..).zip(checkpoints.clone()).map(|(number, checkpoint)| {
                let place = Transform::at(checkpoint.position.into());
                (format!("cp_{number}"), place)
            });
            top.extend(export.empties("Checkpoints", places));
            markers.retain(|marker| checkpoints.clone().all(|own| own.name != marker.name));
        }
        let path = self.route.as_ref().and_then(path_along);
        if let Some(path) = &path {
            let material = export.document.root.push(plain("route", ROUTE_COLOR));
            let strip = strip(path, &self.track);
            top.push(export.object("route", &strip, material));
        }

        let mut props = Vec::new();
        let mut others = Vec::new();
        let installed = added_track::installed_props(self.install);
        for instance in scene.instances() {
            let place = instance.node.transform;
            let is_model = |name: &String| name.eq_ignore_ascii_case(&instance.model);
            if instance.node.is_named("Player") {
                let place = start(place, self.route.as_ref().zip(path.as_ref()));
                top.push(export.document.node("start", place, None));
            } else if instance.scenes().contains(&"stone") && installed.iter().any(is_model) {
                props.push((format!("prop_{}", instance.model), place));
            } else {
                others.push(instance.node);
            }
        }
        top.extend(export.empties("Loose objects", props));
        top.extend(export.empties("Markers-noimp", markers.into_iter().map(place)));
        top.extend(export.empties("Instances-noimp", others.into_iter().map(place)));

        if !export.drawn_only && !self.track.reset_volumes().is_empty() {
            let material = export.document.root.push(invisible("reset"));
            for (number, reset) in (1..).zip(self.track.reset_volumes()) {
                let mesh = prism(&reset.volume);
                top.push(export.object(&format!("reset_{number}"), &mesh, material));
            }
        }

        let centre = self.track.bounds().centre();
        let towards_sun = scene.marker("SUN_AF").and_then(|sun| {
            let way = (Vec3::from(sun.transform.position) - centre).try_normalize(1e-3)?;
            (way.y > 0.1).then_some(way)
        });
        top.push(export.sun(centre, towards_sun.unwrap_or(direction(50.0, 48.0))));
        top
    }
}

impl Export<'_> {
    fn object(&mut self, name: &str, mesh: &Mesh, material: Index<Material>) -> Index<Node> {
        let mut batches = BTreeMap::<_, Batch>::new();
        for triangle in &mesh.triangles {
            batches.entry(material).or_default().add_loose(triangle);
        }
        let node = self.document.node(name, Transform::IDENTITY, None);
        self.document.root.nodes[node.value()].mesh =
            mesh_of(&mut self.document, name, batches, None);
        node
    }

    /// A lamp, without which Blender would render the track in the dark.
    fn sun(&mut self, centre: Vec3, way: Vec3) -> Index<Node> {
        const LIGHTS: &str = "KHR_lights_punctual";
        // A lamp shines along its -Z.
        let angles = [-yaw_of(way.y, way.xz().norm()), yaw_of(way.x, way.z), 0.0];
        let place = Transform::at((centre + way * 30.0).into()).rotated(angles);
        let node = self.document.node("sun", place, None);
        let root = &mut self.document.root;
        let lamp = json!({ "name": "sun", "type": "directional", "intensity": SUNLIGHT });
        let of_root = root.extensions.get_or_insert_default();
        of_root
            .others
            .insert(LIGHTS.into(), json!({ "lights": [lamp] }));
        let of_node = root.nodes[node.value()].extensions.get_or_insert_default();
        of_node.others.insert(LIGHTS.into(), json!({ "light": 0 }));
        root.extensions_used.push(LIGHTS.into());
        node
    }
}

/// The curve through the points of `route`, unless it has too few or no added track is as long.
fn path_along(route: &Route) -> Option<Path> {
    let is_near = |a: &Vec3, b: &Vec3| (a - b).xz().norm() < 0.1;
    let mut points: Vec<_> = route.points().iter().map(|point| point.position).collect();
    points.dedup_by(|a, b| is_near(a, b));
    while points.len() > 1 && is_near(&points[0], &points[points.len() - 1]) {
        points.pop();
    }
    let nodes: Vec<_> = points
        .iter()
        .map(|point| PathNode::new(point.x, point.z, point.y, 0.0))
        .collect();
    let is_usable = nodes.len() > 2 && added_track::LAP_LENGTHS.contains(&route.flat_length());
    is_usable.then(|| Path::closed(&nodes))
}

/// A route needs faces, as Blender's export leaves loose edges out.
fn strip(path: &Path, track: &Track) -> Mesh<'static> {
    let row = |station: &Station| {
        let ground = track.cast(station.position + UP * 0.5, -UP, 1.5);
        let lift = ground.map_or(0.0, |hit| hit.point.y + ROUTE_HEIGHT - station.position.y);
        [0.5, -0.5]
            .map(|side| station.aside(side * ROUTE_WIDTH) + UP * lift)
            .to_vec()
    };
    let mut rows: Vec<_> = path.stations(ROUTE_STEP).iter().map(row).collect();
    // Rounding must not leave a gap in the loop.
    rows.pop();
    rows.extend_from_within(..1);
    sheet(&rows)
}

/// An added track's finish line is the first checkpoint after its start, so a start that is not
/// on the last leg of the lap is moved there.
fn start(player: Transform, course: Option<(&Route, &Path)>) -> Transform {
    let Some((route, path)) = course else {
        return player;
    };
    let last = route.checkpoint(route.checkpoint_count() - 1).position;
    let [x, _, z] = player.position;
    if path.along([x, z]) > path.along([last.x, last.z]) {
        return player;
    }
    let behind = path.at(-2.0);
    Transform::at(behind.position.into()).facing(behind.yaw())
}

/// The mesh that an added track makes `volume` of.
fn prism(volume: &Volume) -> Mesh<'static> {
    let mut mesh = Mesh::new();
    let is_finite = volume.values.iter().all(|value| value.is_finite());
    let Some([bottom, top]) = volume.heights().filter(|_| is_finite) else {
        return mesh;
    };
    let top = top - RESET_THICKNESS;
    let bottom = top.min(bottom + RESET_THICKNESS);
    let rings = [bottom, top].map(|y| {
        let corners = volume.corners().iter();
        corners.map(|&[x, z]| vec3(x, y, z)).collect::<Vec<_>>()
    });
    // The lid's faces may overlap. While all of them look up, their rim is still the outline.
    let lid = &rings[1];
    for last in 2..lid.len() {
        let mut corners = [lid[0], lid[last - 1], lid[last]];
        if (corners[1] - lid[0]).cross(&(corners[2] - lid[0])).y < 0.0 {
            corners.swap(1, 2);
        }
        mesh.triangle(corners, [[0.0; 2]; 3]);
    }
    mesh.and(loft(&rings))
}
