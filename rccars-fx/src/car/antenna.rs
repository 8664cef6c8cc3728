//! The skinned model that a swaying [`AntennaChain`] bends.

use nalgebra::{Isometry3, Matrix4, Translation3, UnitQuaternion};
use rccars_formats::catalog::CarModel;
use rccars_formats::scene::{self, Matrix, Scene, Skeleton};
use rccars_physics::Vec3;

use super::chain::{AntennaChain, ChainSettings};
use crate::draw::View;
use crate::loader::Loader;
use crate::math::unit_or;
use crate::model::{Appearance, MeshFinish, Model, ModelBuilder, ancestry, is_drawn};

const JOINTS: [&str; 3] = ["jnt3_1", "jnt3_2", "jnt3_3"];

/// Each joint's place in the car's model.
pub(crate) type AntennaPose = [Isometry3<f32>; JOINTS.len()];

#[derive(Debug, Clone)]
pub(super) struct Antenna {
    pub(super) model: Model,
    pub(super) settings: ChainSettings,
    /// In the car's model.
    pub(super) mount: Vec3,
    /// How far each joint was modelled leaning back, in radians.
    bends: [f32; JOINTS.len()],
    /// By bone: the joint that it follows, or else the mount, and its place from there.
    bones: Vec<(Option<usize>, Matrix4<f32>)>,
}

impl Antenna {
    /// `None` if the scene has no such model for the car. `finish` gives that of each mesh.
    pub(super) fn load(
        scene: &Scene,
        car: CarModel,
        mount: Vec3,
        finish: impl Fn(&scene::Model<'_>, usize) -> MeshFinish,
        loader: &mut Loader<'_>,
    ) -> Option<Self> {
        let source = scene.model(&format!("{}Antenna", car.model_name()))?;
        let [first, second, third] = JOINTS.map(|name| source.mesh_index(name));
        let joints = [first?, second?, third?];
        let skeleton = Skeleton::new(&source);
        let mut builder = ModelBuilder::new(scene);
        for index in (0..source.meshes.len()).filter(|&index| is_drawn(&source.meshes[index])) {
            builder.add_posable(&source, &skeleton, index, finish(&source, index));
        }
        let model = builder.build(source.name(), |_| None, loader);

        let mut bones = Vec::new();
        for bone in &model.joints {
            let joint = ancestry(&source.meshes, bone.node)
                .find_map(|above| joints.iter().position(|&joint| joint == above));
            let anchor = joint.map_or(Matrix::IDENTITY, |joint| {
                without_scale(&source.meshes[joints[joint]].world)
            });
            let from_anchor = anchor.inverse()? * source.meshes[bone.node].world;
            bones.push((joint, Matrix4::from(from_anchor.0) * bone.offset));
        }
        let bend = |node: usize| {
            let along = source.meshes[node].node.transform.matrix().axes()[0];
            (-unit_or(along.into(), Vec3::x()).z)
                .clamp(-1.0, 1.0)
                .asin()
        };
        (!model.is_empty()).then(|| Self {
            model,
            settings: ChainSettings::load(car, loader),
            mount,
            bends: joints.map(bend),
            bones,
        })
    }

    /// A straight chain on a car at `pose` that moves at `velocity`.
    pub(super) fn straight(&self, pose: &Isometry3<f32>, velocity: Vec3) -> AntennaChain {
        AntennaChain::new(&self.settings, self.mount_on(pose), velocity)
    }

    pub(super) fn mount_on(&self, pose: &Isometry3<f32>) -> Isometry3<f32> {
        pose * Translation3::from(self.mount)
    }

    /// The joints' poses: the chain's shape, with the bends that the antenna was modelled with.
    /// Each bend also moves the joints after it.
    pub(super) fn pose(&self, chain: &AntennaChain) -> AntennaPose {
        let mut carried = Isometry3::from(self.mount);
        std::array::from_fn(|joint| {
            let link = chain.link(&self.settings, joint);
            let bent = carried
                * link
                * UnitQuaternion::from_axis_angle(&Vec3::y_axis(), self.bends[joint]);
            carried = bent * link.inverse();
            bent
        })
    }

    /// `appearance` is that of the car.
    pub(super) fn draw(&self, view: &mut View, pose: &AntennaPose, appearance: &Appearance) {
        let joints = pose.map(|joint| joint.to_homogeneous());
        let mount = Matrix4::new_translation(&self.mount);
        let bones = view.add_bones(
            self.bones
                .iter()
                .map(|(joint, offset)| joint.map_or(mount, |joint| joints[joint]) * offset),
        );
        self.model.draw(
            view,
            &Appearance {
                bones: Some(bones),
                ..*appearance
            },
        );
    }
}

fn without_scale(matrix: &Matrix) -> Matrix {
    Matrix::from_axes(
        matrix
            .axes()
            .map(|axis| unit_or(axis.into(), Vec3::zeros()).into()),
        matrix.position(),
    )
}
