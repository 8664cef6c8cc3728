//! The moving parts of a road car's model.

use rccars_formats::scene::{Matrix, Model, Skeleton, Transform};
use rccars_formats::script::Script;
use rccars_formats::{Error, Result};
use rccars_physics::{Bounds, Sphere, Vec3};

use super::object::Object;
use super::spawn::Spawn;
use crate::digest::Shared;
use crate::math::is_sane;

pub(super) const MAX_WHEELS: usize = 8;

/// The facts about one model that the original has in its code and not in its data.
struct Layout {
    /// An invisible box around the body.
    proxy: &'static str,
    wheels: &'static [&'static str],
    /// How many of the first wheels steer.
    steered: usize,
    /// How many of the first wheels spin the other way.
    reversed: usize,
    /// The wheels' own axis that they spin about.
    axle: usize,
    /// The radius of a wheel's sphere as a share of its height.
    sphere_share: f32,
    lamps: &'static [&'static str],
    /// The shift of the lamps' texture when they are off, and on.
    lamp_shifts: [[f32; 2]; 2],
    has_glows: bool,
    turret: Option<&'static str>,
}

const TRUCK: Layout = Layout {
    proxy: "cube1",
    wheels: &["cube2", "cube5", "cube3", "cube4"],
    steered: 2,
    reversed: 0,
    axle: 2,
    sphere_share: 0.35,
    lamps: &["fara01_body", "fara02_body"],
    lamp_shifts: [[0.0, 0.5], [0.0, 0.0]],
    has_glows: true,
    turret: None,
};
const HAMMER: Layout = Layout {
    proxy: "Box00",
    wheels: &["Box01", "Box02", "Box03", "Box04"],
    lamp_shifts: [[0.0, 0.0], [-0.5, 0.0]],
    has_glows: false,
    ..TRUCK
};
const BTR: Layout = Layout {
    wheels: &[
        "cyl1_3", "cyl1_1", "cyl1_2", "cyl1", "cyl2", "cyl3", "cyl4", "cyl5",
    ],
    steered: 0,
    reversed: 4,
    axle: 0,
    sphere_share: 0.45,
    lamps: &[],
    has_glows: false,
    turret: Some("Cylinder02_1"),
    ..TRUCK
};

/// The wheels, lamps and turret of a model. Positions are in the vehicle's own axes.
#[derive(Debug, serde::Serialize)]
pub(super) struct Rig {
    pub(super) wheels: Vec<Wheel>,
    #[serde(skip)]
    axle: usize,
    /// The lamps' meshes.
    #[serde(skip)]
    pub(super) lamps: Vec<usize>,
    #[serde(skip)]
    pub(super) lamp_shifts: [[f32; 2]; 2],
    /// The lamps that light the road.
    #[serde(skip)]
    pub(super) glowing: Vec<Vec3>,
    pub(super) turret: Option<Mount>,
}

#[derive(Debug, serde::Serialize)]
pub(super) struct Wheel {
    #[serde(skip)]
    bone: usize,
    pub(super) hub: Vec3,
    pub(super) sphere: Sphere,
    /// Factors on the spin and on the steering angle.
    spin: f32,
    steer: f32,
}

/// Where a turret sits.
#[derive(Debug, serde::Serialize)]
pub(super) struct Mount {
    #[serde(skip)]
    bone: usize,
    pub(super) origin: Vec3,
    /// The barrel's yaw when the turret is at rest: 0 for forwards, or π for backwards.
    pub(super) barrel_yaw: f32,
    /// -1 if a turn about the node's own Y is one about the vehicle's -Y.
    sense: f32,
}

impl Rig {
    /// Measures the model, and fits the object to it: its axes, hidden proxies and paint.
    pub(super) fn load(spawn: &mut Spawn) -> Result<Self> {
        let source = spawn.source;
        let model = source.model();
        let unusable = |problem: &str| {
            Error::invalid(format_args!("the model `{}` {problem}", source.info.name))
        };
        let layout = match source.info.name.to_ascii_lowercase().as_str() {
            "truck" | "trailer" => &TRUCK,
            "hammer" => &HAMMER,
            "btr" => &BTR,
            _ => return Err(unusable("is none of the game's road cars")),
        };
        // The game replaces the root's position and rotation, and keeps its scale.
        let root = &model.meshes[0];
        let unrooted = root
            .world
            .inverse()
            .ok_or_else(|| unusable("is scaled to nothing"))?;
        let base = Transform::IDENTITY
            .scaled(root.node.transform.scale)
            .matrix()
            * unrooted;
        let parts = Parts {
            model: &model,
            base,
        };

        let wheels = layout.wheels.iter().enumerate().map(|(place, name)| {
            parts
                .wheel(layout, place)
                .ok_or_else(|| unusable(&format!("has no usable wheel `{name}`")))
        });
        let wheels = wheels.collect::<Result<_>>()?;
        let mut find = |name: &str| {
            let mesh = model
                .mesh_index(name)
                .filter(|&mesh| parts.bounds(mesh).is_some());
            if mesh.is_none() {
                spawn.warn(unusable(&format!(
                    "has no usable part `{name}`; doing without"
                )));
            }
            mesh
        };
        let lamps: Vec<_> = layout.lamps.iter().filter_map(|name| find(name)).collect();
        let turret = layout
            .turret
            .and_then(find)
            .and_then(|bone| parts.mount(bone));
        let glowing = lamps
            .iter()
            .filter(|_| layout.has_glows)
            .filter_map(|&lamp| Some(parts.bounds(lamp)?.centre()));
        let glowing = glowing.collect();

        hide_proxies(&mut spawn.object, &model, layout);
        spawn.object.base = base;
        let script = spawn.script_of(spawn.node);
        spawn
            .object
            .swap_textures(&source.scene, |texture| paint(texture, &script));
        Ok(Self {
            wheels,
            axle: layout.axle,
            lamps,
            lamp_shifts: layout.lamp_shifts,
            glowing,
            turret,
        })
    }
}

/// Hides the meshes that only stand for the wheels and the body in the original's collisions.
fn hide_proxies(object: &mut Object, model: &Model, layout: &Layout) {
    for wheel in layout.wheels {
        if let Some(mesh) = model.mesh_index(&format!("{wheel}_body")) {
            object.is_drawn[mesh] = false;
        }
    }
    if let Some(proxy) = model.mesh_index(layout.proxy) {
        for mesh in model.subtree(proxy) {
            object.is_drawn[mesh] = false;
        }
    }
}

/// The texture that an instance's script puts in the place of `texture`.
fn paint(texture: &str, script: &Script) -> Option<String> {
    let base = ["_01", "_02"]
        .iter()
        .find_map(|suffix| texture.strip_suffix(suffix))
        .unwrap_or(texture);
    let number = match base {
        "trailer_txt" | "trailer_mashineria" => script
            .int("Model", "body")
            .filter(|body| matches!(body, 1 | 2))?,
        "treiler_box" => 1 + i32::from(script.int("Model", "box")? == 1),
        _ => return None,
    };
    Some(format!("{base}_0{number}"))
}

/// A model in the vehicle's own axes.
struct Parts<'a> {
    model: &'a Model<'a>,
    base: Matrix,
}

impl Parts<'_> {
    fn matrix(&self, mesh: usize) -> Matrix {
        self.base * self.model.meshes[mesh].world
    }

    /// The box around a mesh and all below it, if that and its origin are fit to compute with.
    fn bounds(&self, mesh: usize) -> Option<Bounds> {
        let points = self.model.subtree(mesh).flat_map(|part| {
            let matrix = self.matrix(part);
            self.model.meshes[part]
                .mesh
                .positions
                .iter()
                .map(move |&position| matrix.point(position).into())
        });
        let bounds = Bounds::of(points);
        [bounds.min, bounds.max, self.matrix(mesh).position().into()]
            .iter()
            .all(is_sane)
            .then_some(bounds)
    }

    fn wheel(&self, layout: &Layout, place: usize) -> Option<Wheel> {
        let bone = self.model.mesh_index(layout.wheels[place])?;
        let matrix = self.matrix(bone);
        let bounds = self.bounds(bone)?;
        let mirror = matrix.determinant().signum();
        Some(Wheel {
            bone,
            hub: matrix.position().into(),
            sphere: Sphere::new(bounds.centre(), bounds.size().y * layout.sphere_share),
            spin: if place < layout.reversed {
                -mirror
            } else {
                mirror
            },
            steer: if place < layout.steered { mirror } else { 0.0 },
        })
    }

    fn mount(&self, bone: usize) -> Option<Mount> {
        let matrix = self.matrix(bone);
        let bounds = self.bounds(bone)?;
        let origin = Vec3::from(matrix.position());
        let barrel_yaw = if bounds.centre().z >= origin.z {
            0.0
        } else {
            std::f32::consts::PI
        };
        Some(Mount {
            bone,
            origin,
            barrel_yaw,
            sense: (matrix.axes()[1][1] * matrix.determinant()).signum(),
        })
    }
}

/// The angles of a vehicle's parts, rad.
#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct RigPose {
    pub(super) rig: Shared<Rig>,
    pub(super) spin: f32,
    /// What the latest tick added to `spin`.
    pub(super) spin_step: f32,
    pub(super) steer: f32,
    pub(super) turret: f32,
}

impl RigPose {
    pub(super) fn new(rig: Shared<Rig>) -> Self {
        Self {
            rig,
            spin: 0.0,
            spin_step: 0.0,
            steer: 0.0,
            turret: 0.0,
        }
    }

    pub(super) fn steer_of(&self, wheel: &Wheel) -> f32 {
        self.steer * wheel.steer.abs()
    }

    pub(super) fn pose(&self, skeleton: &Skeleton, blend: f32, bones: &mut Vec<Matrix>) {
        let spin = self.spin - self.spin_step * (1.0 - blend);
        let turn = |axis: usize, angle: f32| {
            let angles = std::array::from_fn(|index| {
                if index == axis {
                    angle.to_degrees()
                } else {
                    0.0
                }
            });
            Transform::IDENTITY.rotated(angles).matrix()
        };
        let local = |bone: usize| {
            let rest = skeleton.bones()[bone].rest;
            let movement = if let Some(wheel) =
                self.rig.wheels.iter().find(|wheel| wheel.bone == bone)
            {
                turn(1, self.steer * wheel.steer) * turn(self.rig.axle, spin * wheel.spin)
            } else if let Some(mount) = self.rig.turret.as_ref().filter(|mount| mount.bone == bone)
            {
                turn(1, self.turret * mount.sense)
            } else {
                return rest.matrix();
            };
            // Turning inside an uneven scale would make the part wobble.
            let size = rest.scale.map(f32::abs);
            let mirror = rest.scale.map(f32::signum);
            rest.scaled(mirror).matrix() * movement * Transform::IDENTITY.scaled(size).matrix()
        };
        skeleton.pose_with(local, bones);
    }
}
