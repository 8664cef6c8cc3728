//! What the physics takes from a car's model.

use rccars_formats::catalog::CarModel;
use rccars_formats::scene::{self, Model, Scene};
use rccars_formats::{Error, Result};

use crate::geometry::{Bounds, Vec3};

/// The shortest and the longest side that a model may have, in metres.
const SIZE_RANGE: [f32; 2] = [0.05, 5.0];

/// A car's measurements, in model space.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Shape {
    /// The origins of the wheel nodes, in the order of [`Self::WHEEL_NODES`].
    pub hubs: Vec<Vec3>,
    /// The sides of the box around all that is drawn, but for the upgrades, in metres.
    pub size: Vec3,
    /// The box around the painted shell.
    pub shell: Bounds,
}

impl Shape {
    /// The wheels' nodes. Only the Hummer has the last two.
    pub const WHEEL_NODES: [&str; super::MAX_WHEELS] = [
        "WHEEL_FRONT_LEFT",
        "WHEEL_FRONT_RIGHT",
        "WHEEL_REAR_LEFT",
        "WHEEL_REAR_RIGHT",
        "WHEEL_MIDDLE_LEFT",
        "WHEEL_MIDDLE_RIGHT",
    ];

    pub(super) fn measure(cars: &Scene, car: CarModel) -> Result<Self> {
        let name = car.model_name();
        let model = cars
            .model(name)
            .ok_or_else(|| Error::invalid(format!("there is no model `{name}`")))?;
        Self::of_model(&model, if car == CarModel::Hummer { 6 } else { 4 })
    }

    /// Measures the one model in an added car's scene, which has four wheels or six.
    ///
    /// # Errors
    /// If the model or one of its wheels is missing, or it is not the size of a car.
    pub fn of_added_car(scene: &Scene) -> Result<Self> {
        let models = scene.models();
        let model = models
            .first()
            .ok_or_else(|| Error::invalid("there is no model"))?;
        let has_middle = find_part(model, Self::WHEEL_NODES[4]).is_some();
        let shape = Self::of_model(model, if has_middle { 6 } else { 4 })?;
        let is_sound = |hub: &Vec3| hub.y > 0.0 && hub.y < shape.size.y;
        if !shape.hubs.iter().all(is_sound) {
            return Err(Error::invalid("its wheels do not stand on the height 0"));
        }
        Ok(shape)
    }

    fn of_model(model: &Model<'_>, wheel_count: usize) -> Result<Self> {
        let name = model.name();
        let [smallest, largest] = SIZE_RANGE;
        let hub = |node: &&str| {
            let index = find_part(model, node)
                .ok_or_else(|| Error::invalid(format!("model `{name}` has no node `{node}`")))?;
            let hub = Vec3::from(model.meshes[index].world.position());
            let is_near = hub.norm() <= largest;
            is_near.then_some(hub).ok_or_else(|| {
                Error::invalid(format!(
                    "node `{node}` of model `{name}` is not within {largest} m of the origin"
                ))
            })
        };
        let hubs = Self::WHEEL_NODES[..wheel_count]
            .iter()
            .map(hub)
            .collect::<Result<_>>()?;

        let whole = drawn_bounds(model, 0..model.meshes.len());
        let size = whole.size();
        if !size.iter().all(|side| (smallest..=largest).contains(side)) {
            let problem = if whole.is_empty() {
                "has no textured face"
            } else {
                "is not the size of a car"
            };
            return Err(Error::invalid(format!(
                "model `{name}` {problem}: each side must be {smallest} to {largest} m"
            )));
        }
        let shell = ["ENVIR_CAR_BODY_body", "ENVIR_CAR_BODY"]
            .into_iter()
            .find_map(|node| find_part(model, node));
        let shell = shell
            .map(|index| drawn_bounds(model, model.subtree(index)))
            .filter(|shell| !shell.is_empty());
        Ok(Self {
            hubs,
            size,
            shell: shell.unwrap_or(whole),
        })
    }

    /// The hubs and shell are the original's; the size is an estimate.
    pub(super) fn stock(model: CarModel) -> Self {
        let (left_hubs, size, shell): (&[[f32; 3]], _, _) = match model {
            CarModel::Overkill => (
                &[[0.153, 0.057, 0.154], [0.153, 0.057, -0.154]],
                [0.38, 0.45, 0.51],
                [[-0.074, 0.125, -0.211], [0.074, 0.236, 0.232]],
            ),
            CarModel::Buggy => (
                &[[0.147, 0.05, 0.182], [0.147, 0.072, -0.182]],
                [0.36, 0.35, 0.53],
                [[-0.108, 0.036, -0.298], [0.108, 0.194, 0.235]],
            ),
            CarModel::Hummer => (
                &[
                    [0.17, 0.071, 0.183],
                    [0.17, 0.071, -0.183],
                    [0.17, 0.071, 0.0],
                ],
                [0.41, 0.45, 0.52],
                [[-0.097, 0.143, -0.261], [0.097, 0.261, 0.247]],
            ),
        };
        let hubs = left_hubs
            .iter()
            .flat_map(|&[x, y, z]| [Vec3::new(x, y, z), Vec3::new(-x, y, z)]);
        Self {
            hubs: hubs.collect(),
            size: size.into(),
            shell: Bounds::of(shell.map(Vec3::from)),
        }
    }

    /// That of a solid 1 kg box of the model's size.
    pub(super) fn inertia(&self, model: CarModel) -> Vec3 {
        let [x, y, z] = [self.size.x, self.size.y, self.size.z].map(|side| side * side / 12.0);
        // The original makes the Buggy harder to roll.
        let roll_factor = if model == CarModel::Buggy { 2.0 } else { 1.0 };
        Vec3::new(y + z, x + z, (x + y) * roll_factor)
    }
}

/// The place among a car model's meshes of the node called `name`, else of the first whose name
/// continues with a suffix, as `Spring1_1_GRE1` does.
pub fn find_part(model: &Model<'_>, name: &str) -> Option<usize> {
    let prefix = format!("{name}_");
    model.mesh_index(name).or_else(|| {
        model
            .meshes
            .iter()
            .position(|mesh| starts_with(mesh.name(), &prefix))
    })
}

/// The rigid antenna of a car's model.
pub fn antenna_node(model: &Model<'_>) -> Option<usize> {
    ["ANTENNA", "Antennaa"]
        .into_iter()
        .find_map(|name| find_part(model, name))
}

/// Where the antenna stands in a car's model: a bottom corner of the rigid one's own box.
pub fn antenna_mount(model: &Model<'_>) -> Option<Vec3> {
    model.subtree(antenna_node(model)?).find_map(|index| {
        let mesh = &model.meshes[index];
        let scene::Bounds { min, max } =
            scene::Bounds::around(mesh.mesh.positions.iter().copied())?;
        Some(Vec3::from(mesh.world.point([max[0], min[1], max[2]])))
            .filter(|mount| mount.norm().is_finite())
    })
}

fn starts_with(name: &str, prefix: &str) -> bool {
    name.get(..prefix.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// The box around the textured faces of `meshes`, without upgrades and reduced copies.
fn drawn_bounds(model: &Model<'_>, meshes: std::ops::Range<usize>) -> Bounds {
    let counts = |&index: &usize| {
        let mut lineage = std::iter::successors(Some(index), |&mesh| model.meshes[mesh].parent);
        !matches!(model.meshes[index].level_of_detail(), Some(1 | 2))
            && !lineage.any(|mesh| starts_with(model.meshes[mesh].name(), "UPGRADES"))
    };
    let drawn = meshes.filter(counts).flat_map(|index| {
        let mesh = &model.meshes[index];
        mesh.triangles()
            .filter(|triangle| mesh.is_textured(triangle.face))
    });
    Bounds::of(drawn.flat_map(|triangle| triangle.positions.map(Vec3::from)))
}
