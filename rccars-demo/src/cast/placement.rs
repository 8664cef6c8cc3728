//! Saying who and what stands where on a track. Points on the plan are `[x, z]`.

use rccars_formats::Result;
use rccars_formats::catalog::TrackSlot;
use rccars_formats::scene::{Instance, Node, Transform, Volume};
use rccars_formats::slider::{Slider, Sliders};

use super::routes;
use crate::kit::math::{length, mix, yaw_of};
use crate::track::{Path, PathNode};

/// The height of the ground at a point on the plan.
pub(super) type Ground<'a> = &'a dyn Fn([f32; 2]) -> f32;

/// Animals and guards are active while the player is within this many metres along each axis.
const VISIBILITY: f32 = 24.0;
/// Props are placed this far above the ground, in metres, and the game sets them down.
const DROP: f32 = 0.5;

/// The models of loose things, named as the game names them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Prop {
    Football,
    PlayBall,
    BeachBall,
    Tumbleweed,
    ColaCan,
    TonicCan,
    Cone,
    BrownBottle,
    GreenBottle,
    Bucket,
    Shell,
    Kettle,
    GasCanister,
}

impl Prop {
    pub(super) const ALL: [Self; 13] = {
        use Prop::*;
        [
            Football,
            PlayBall,
            BeachBall,
            Tumbleweed,
            ColaCan,
            TonicCan,
            Cone,
            BrownBottle,
            GreenBottle,
            Bucket,
            Shell,
            Kettle,
            GasCanister,
        ]
    };

    pub(super) fn model(self) -> &'static str {
        const MODELS: [&str; 13] = [
            "Ball", "Ball_CS", "Ball_CB", "Klubok", "Cola", "Tonic", "Conus", "Whiskey1",
            "Whiskey2", "Vedro", "Shell", "Kettle", "Ballon",
        ];
        MODELS[self as usize]
    }
}

/// Who walks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Person {
    Man,
    Woman,
    /// He leaves no footprints, so he suits hard ground.
    RepairMan,
}

#[derive(Clone)]
enum Role {
    Prop {
        prop: Prop,
        lying: Option<f32>,
    },
    Person {
        person: Person,
        stops: Vec<[f32; 2]>,
    },
    Guard {
        yaw: f32,
        range: f32,
    },
    Seagull {
        refuge: [f32; 2],
    },
    Crab {
        sea: [f32; 2],
    },
    Spider {
        holes: Vec<[f32; 2]>,
    },
    Dog {
        yaw: f32,
        range: f32,
    },
}

#[derive(Clone)]
struct Member {
    role: Role,
    at: [f32; 2],
    height: Option<f32>,
    other_clothes: bool,
}

#[derive(Clone, Copy)]
struct Road {
    nodes: &'static [PathNode],
    is_military: bool,
}

/// The props, people, animals and vehicles of one track.
#[derive(Clone, Default)]
pub(crate) struct Cast {
    members: Vec<Member>,
    /// The middle of their circles, and their radius.
    vultures: Option<([f32; 3], f32)>,
    road: Option<Road>,
}

impl Cast {
    fn with(mut self, role: Role, at: [f32; 2]) -> Self {
        self.members.push(Member {
            role,
            at,
            height: None,
            other_clothes: false,
        });
        self
    }

    /// A standing prop at each of `places`.
    pub(crate) fn props(self, prop: Prop, places: &[[f32; 2]]) -> Self {
        places.iter().fold(self, |cast, &at| {
            cast.with(Role::Prop { prop, lying: None }, at)
        })
    }

    /// A prop on its side, whose top points along `yaw`.
    pub(crate) fn lying(self, prop: Prop, at: [f32; 2], yaw: f32) -> Self {
        self.with(
            Role::Prop {
                prop,
                lying: Some(yaw),
            },
            at,
        )
    }

    /// Someone who walks in straight lines round two or more `stops`, and rests at each.
    pub(crate) fn person(self, person: Person, stops: &[[f32; 2]]) -> Self {
        self.with(
            Role::Person {
                person,
                stops: stops.to_vec(),
            },
            stops[0],
        )
    }

    /// A guard who shoots at cars within `range` metres along each axis.
    pub(crate) fn guard(self, at: [f32; 2], yaw: f32, range: f32) -> Self {
        self.with(Role::Guard { yaw, range }, at)
    }

    /// A gull that keeps within 1.5 m of `at`, and flies off towards the distant `refuge`.
    pub(crate) fn seagull(self, at: [f32; 2], refuge: [f32; 2]) -> Self {
        self.with(Role::Seagull { refuge }, at)
    }

    /// A crab that comes up between two points and runs to the second.
    pub(crate) fn crab(self, land: [f32; 2], sea: [f32; 2]) -> Self {
        self.with(Role::Crab { sea }, land)
    }

    /// A spider that runs between two or more holes.
    pub(crate) fn spider(self, holes: &[[f32; 2]]) -> Self {
        self.with(
            Role::Spider {
                holes: holes.to_vec(),
            },
            holes[0],
        )
    }

    /// A dog that harries a player within `range` metres of its home along each axis. It runs
    /// through walls, so keep that square open.
    pub(crate) fn dog(self, at: [f32; 2], yaw: f32, range: f32) -> Self {
        self.with(Role::Dog { yaw, range }, at)
    }

    /// The last man, guard or dog in its other clothes or coat.
    pub(crate) fn in_other_clothes(mut self) -> Self {
        self.members
            .last_mut()
            .expect("someone was placed")
            .other_clothes = true;
        self
    }

    /// The last one on a floor at `height`, such as a deck, instead of on the ground.
    pub(crate) fn raised_to(mut self, height: f32) -> Self {
        self.members
            .last_mut()
            .expect("something was placed")
            .height = Some(height);
        self
    }

    /// Four vultures that circle `centre`, a point in the air.
    pub(crate) fn vultures(self, centre: [f32; 3], radius: f32) -> Self {
        Self {
            vultures: Some((centre, radius)),
            ..self
        }
    }

    /// Six vehicles that drive both ways along an open path, each in its right-hand half.
    pub(crate) fn traffic(self, road: &'static [PathNode]) -> Self {
        Self {
            road: Some(Road {
                nodes: road,
                is_military: false,
            }),
            ..self
        }
    }

    /// The armoured car, which patrols a closed path. It is 7 m long and turns widely.
    pub(crate) fn armoured_car(self, patrol: &'static [PathNode]) -> Self {
        Self {
            road: Some(Road {
                nodes: patrol,
                is_military: true,
            }),
            ..self
        }
    }

    /// Points that scenery must leave free: where members stand, and all along their ways.
    pub(crate) fn haunts(&self) -> Vec<[f32; 2]> {
        const POINTS_PER_LEG: usize = 16;
        let mut points = Vec::new();
        for member in &self.members {
            let stops = match &member.role {
                Role::Person { stops, .. } | Role::Spider { holes: stops } => stops.clone(),
                Role::Crab { sea } => vec![member.at, *sea],
                _ => Vec::new(),
            };
            points.push(member.at);
            for (&from, &to) in stops.iter().zip(stops.iter().cycle().skip(1)) {
                let shares = (0..POINTS_PER_LEG).map(|step| step as f32 / POINTS_PER_LEG as f32);
                points.extend(shares.map(|t| [mix(from[0], to[0], t), mix(from[1], to[1], t)]));
            }
        }
        points
    }

    /// The files that go with the scene, in the order of [`Self::files`].
    pub(crate) fn paths(&self, slot: TrackSlot) -> Vec<String> {
        let walks = self
            .walks()
            .map(|(number, ..)| format!("Profiles/{}.dat", walk_name(slot, number)));
        let flights = self
            .vultures
            .iter()
            .flat_map(|_| [1, 2].map(|number| format!("Profiles/vlt_{slot}_{number}.gpf")));
        let road = [
            format!("Profiles/rdc_{slot}_forw.gpf"),
            format!("Profiles/rdc_{slot}_back.gpf"),
            format!("Settings/rdc_{slot}.ini"),
        ];
        walks
            .chain(flights)
            .chain(road.into_iter().filter(|_| self.road.is_some()))
            .collect()
    }

    /// The contents of [`Self::paths`].
    pub(crate) fn files(&self, ground: Ground) -> Result<Vec<Vec<u8>>> {
        let mut files = Vec::new();
        for (_, member, stops) in self.walks() {
            files.push(
                routes::walk(stops, &|point| {
                    member.height.unwrap_or_else(|| ground(point))
                })
                .to_bytes()?,
            );
        }
        if let Some((centre, radius)) = self.vultures {
            files.push(routes::flight(centre.into(), radius).to_bytes()?);
            files.push(
                routes::flight(
                    [centre[0] + 2.0, centre[1] + 3.0, centre[2]].into(),
                    -0.7 * radius,
                )
                .to_bytes()?,
            );
        }
        if let Some(Road { nodes, is_military }) = self.road {
            // In m/s, seconds between departures, and the wheels' radius.
            let (speed, interval, radius) = if is_military {
                (2.5, 1, 0.55)
            } else {
                (9.0, 5, 0.38)
            };
            let path = if is_military {
                Path::closed(nodes)
            } else {
                Path::open(nodes)
            };
            for is_back in [false, true] {
                files.push(
                    routes::drive(&path, speed, !is_military, is_back && !is_military, ground)
                        .to_bytes()?,
                );
            }
            let wheel = f32::to_degrees(speed / radius) as i32;
            let keys = [
                ("Freq", 100 * interval),
                ("Disp", 30),
                ("Accel", 10),
                ("Wheel", wheel),
                ("Slow", is_military.into()),
            ];
            files.push(
                keys.map(|(key, raw)| (key, Slider::new(0, 2000, raw)))
                    .into_iter()
                    .collect::<Sliders>()
                    .to_text()?,
            );
        }
        Ok(files)
    }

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
        let (mut props, mut characters) = (Node::folder("Stones"), Node::folder("AI Characters"));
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

    fn walks(&self) -> impl Iterator<Item = (usize, &Member, &[[f32; 2]])> {
        self.members
            .iter()
            .enumerate()
            .filter_map(|(number, member)| match &member.role {
                Role::Person { stops, .. } => Some((number, member, &stops[..])),
                _ => None,
            })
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
                let (dx, dz) = (sea[0] - x, sea[1] - z);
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

fn walk_name(slot: TrackSlot, number: usize) -> String {
    format!("{slot}_walk{number}")
}

pub(super) fn script(section: &str, keys: &str) -> Node {
    Node::script(
        section,
        format!("Section Keys \"{section}\"\r\n{keys}\r\nEnd\r\n"),
    )
}
