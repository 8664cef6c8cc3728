//! A cast as nodes of its track's scene.

use rccars_formats::catalog::TrackSlot;
use rccars_formats::scene::{Instance, Node, Transform, Volume};

use super::files::walk_name;
use super::{Cast, Ground, Member, Road, Role};
use crate::kit::math::{length, yaw_of};

/// Animals and guards are active while the player is within this many metres along each axis.
const VISIBILITY: f32 = 24.0;
/// Props are placed this far above the ground, in metres, and the game sets them down.
const DROP: f32 = 0.5;

impl Cast {
    /// The folders of instances for the scene.
    pub(crate) fn nodes(&self, slot: TrackSlot, ground: Ground) -> [Node; 2] {
        let mut names = Vec::new();
        let mut numbered = |mut node: Node| {
            let earlier = names.iter().filter(|name| **name == node.name).count();
            names.push(node.name.clone());
            if earlier > 0 {
                node.name += &(earlier + 1).to_string();
            }
            node
        };
        let mut props = Node::folder("Stones");
        let mut characters = Node::folder("AI Characters");
        for (number, member) in self.members.iter().enumerate() {
            let folder = if matches!(member.role, Role::Prop { .. }) {
                &mut props
            } else {
                &mut characters
            };
            folder
                .children
                .push(numbered(member.node(slot, number, ground)));
        }
        for (centre, _) in self.vultures.iter().flat_map(|circle| [circle; 4]) {
            characters.children.push(numbered(instance(
                "Vulture",
                "AIChars",
                Transform::at(*centre),
            )));
        }
        let fleet: &[_] = match self.road {
            None => &[],
            Some(Road {
                is_military: true, ..
            }) => &[("Btr", 0, 0)],
            Some(_) => &[
                ("Truck", 0, 0),
                ("Trailer", 1, 1),
                ("Hammer", 0, 0),
                ("Truck", 1, 0),
                ("Trailer", 0, 0),
                ("Truck", 2, 0),
            ],
        };
        for (model, body, camper) in fleet {
            let paint = script(
                "Model",
                &format!("body(int) = {body}\r\nbox(int) = {camper}"),
            );
            characters.children.push(numbered(
                instance(model, "RoadCar", Transform::IDENTITY).with_child(paint),
            ));
        }
        [props, characters]
    }
}

impl Member {
    fn node(&self, slot: TrackSlot, number: usize, ground: Ground) -> Node {
        let point = |[x, z]: [f32; 2]| [x, self.height.unwrap_or_else(|| ground([x, z])), z];
        let [x, y, z] = point(self.at);
        let here = Transform::at([x, y, z]);
        let marker = |name: &str, at| Node::marker(name, Transform::at(point(at)));
        let square = |name: &str, reach: f32, height: f32| {
            let corners = [
                [x - reach, z - reach],
                [x + reach, z - reach],
                [x + reach, z + reach],
                [x - reach, z + reach],
            ];
            Node::volume(name, Volume::prism(y - height, y + height, &corners))
        };
        let visibility = |beyond: f32| square("visibilityVolume", VISIBILITY + beyond, 12.0);
        let clothes = format!("clother(int) = {}", i32::from(self.other_clothes));
        match &self.role {
            Role::Prop { prop, lying } => {
                let rotation =
                    lying.map_or([0.0, 137.5 * number as f32, 0.0], |yaw| [90.0, yaw, 0.0]);
                instance(
                    prop.model(),
                    "stone",
                    Transform::at([x, y + DROP, z]).rotated(rotation),
                )
            }
            Role::Person { person, .. } => {
                let keys = format!(
                    "name(string) = \"{}\"\r\n{clothes}",
                    walk_name(slot, number)
                );
                instance(&format!("{person:?}"), "people", here).with_child(script("Path", &keys))
            }
            Role::Guard { yaw, range } => instance("Guard", "people", here.facing(*yaw))
                .with_children([
                    visibility(*range),
                    square("guardVolume", *range, 4.0),
                    script("Path", &clothes),
                ]),
            Role::Seagull { refuge } => instance("Seagull", "AIChars", here).with_children([
                visibility(0.0),
                square("inhabitVolume", 1.5, 1.0),
                Node::marker("flightDir", Transform::at([refuge[0], y, refuge[1]])),
            ]),
            Role::Crab { sea } => {
                let dx = sea[0] - x;
                let dz = sea[1] - z;
                let pose = here.facing(yaw_of(dx, dz)).scaled([2.0; 3]);
                let parts = [
                    visibility(length(dx, dz)),
                    marker("landhole1", self.at),
                    marker("seahole1", *sea),
                ];
                instance("Crab", "AIChars", pose).with_children(parts)
            }
            Role::Spider { holes } => {
                let holes = (1..)
                    .zip(holes)
                    .map(|(number, &at)| marker(&format!("hole{number}"), at));
                instance("Spider", "AIChars", here.scaled([1.7; 3]))
                    .with_child(visibility(0.0))
                    .with_children(holes)
            }
            Role::Dog { yaw, range } => instance("Dog", "AIChars", here.facing(*yaw))
                .with_children([
                    square("attackVolume", *range, 2.5),
                    script("Path", &clothes),
                ]),
        }
    }
}

fn instance(model: &str, scene: &str, transform: Transform) -> Node {
    Node::instance(model, Instance::new(model, scene), transform)
}

pub(in crate::cast) fn script(section: &str, keys: &str) -> Node {
    Node::script(
        section,
        format!("Section Keys \"{section}\"\r\n{keys}\r\nEnd\r\n"),
    )
}
