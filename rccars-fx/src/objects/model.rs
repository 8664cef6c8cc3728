//! The model of a prop, a character or a road car.

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::Matrix4;
use rccars_formats::Result;
use rccars_formats::scene::{self, Matrix, Scene};
use rccars_sim::world::{Figure, Kind, Object};

use crate::draw::{self, Frame, Level, Light, Pass, View};
use crate::loader::Loader;
use crate::model::{Appearance, MeshFinish, Model, ModelBuilder, TextureSwap, ancestry};
use crate::shade::enhanced_light;
use crate::viewer::ViewContext;

/// A character that kicks or spreads its wings reaches this many times as far as when it was saved.
const ANIMATED_REACH: f32 = 2.5;

#[derive(Debug)]
pub(super) struct ObjectModel {
    body: Model,
    /// A road car's lamps. They are never shaded, and are switched on by shifting their texture.
    lamps: Model,
    /// Multiplies the radius that holds the saved pose.
    reach: f32,
}

impl ObjectModel {
    fn load(
        object: &Object,
        scene: &Scene,
        source: &scene::Model<'_>,
        lamp_nodes: &[usize],
        loader: &mut Loader<'_>,
    ) -> Self {
        let mut body = ModelBuilder::new(scene);
        let mut lamps = ModelBuilder::new(scene);
        for (index, mesh) in source
            .meshes
            .iter()
            .enumerate()
            .filter(|&(index, _)| object.is_drawn(index))
        {
            let is_lamp = ancestry(&source.meshes, index).any(|above| lamp_nodes.contains(&above));
            let builder = if is_lamp { &mut lamps } else { &mut body };
            if object.kind() == Kind::Prop {
                builder.add_rigid(mesh, 0, MeshFinish::of(mesh));
            } else {
                builder.add_posable(source, object.skeleton(), index, MeshFinish::of(mesh));
            }
        }
        let swap = |declared: &str| {
            Some(object.texture_name(declared))
                .filter(|&name| name != declared)
                .map(TextureSwap::new)
        };
        let [body, lamps] =
            [body, lamps].map(|builder| builder.build(object.model_name(), swap, loader));
        Self {
            body,
            lamps,
            reach: if matches!(object.kind(), Kind::Prop | Kind::RoadCar) {
                1.0
            } else {
                ANIMATED_REACH
            },
        }
    }

    pub(super) fn preload(&self, frame: &mut Frame) {
        for model in [&self.body, &self.lamps] {
            model.preload(frame, !model.joints.is_empty());
        }
    }

    /// `pose` is scratch space.
    pub(super) fn draw(
        &self,
        view: &mut View,
        context: &ViewContext,
        figure: &Figure,
        brightness: f32,
        lamp_shift: [f32; 2],
        pose: &mut Vec<Matrix>,
    ) {
        let transform = Matrix4::from(figure.matrix(context.blend).0);
        let (centre, radius) = self.body.sphere(&transform);
        if !context.sees(centre, radius * self.reach) {
            return;
        }
        if !self.body.joints.is_empty() || !self.lamps.joints.is_empty() {
            figure.pose_bones(context.blend, pose);
        }
        let reflection = f32::from(context.quality.scene >= Level::Medium);
        let light = match context.style {
            draw::Style::Original => Light::even(brightness),
            draw::Style::Enhanced => enhanced_light(brightness),
        };
        for (model, light, uv_offset) in [
            (&self.body, light, [0.0; 2]),
            (&self.lamps, Light::even(1.0), lamp_shift),
        ] {
            let palette = model
                .joints
                .iter()
                .map(|joint| Matrix4::from(pose[joint.node].0) * joint.offset);
            let bones = (!model.joints.is_empty()).then(|| view.add_bones(palette));
            model.draw(
                view,
                &Appearance {
                    bones,
                    light,
                    reflection,
                    uv_offset,
                    sphere: Some((centre, radius * self.reach)),
                    ..Appearance::new(Pass::Objects, transform)
                },
            );
        }
    }
}

/// What identifies a model: its scene's path, its name there, and the textures that the object shows
/// on it.
type Key = (String, String, Vec<String>);

/// Reads each scene once, and lets objects that look alike share their model.
#[derive(Default)]
pub(super) struct ObjectModels {
    scenes: BTreeMap<String, Result<Scene>>,
    models: BTreeMap<Key, Arc<ObjectModel>>,
}

impl ObjectModels {
    pub(super) fn of(
        &mut self,
        object: &Object,
        lamps: &[usize],
        loader: &mut Loader<'_>,
    ) -> Result<Arc<ObjectModel>> {
        let path = object.scene_path();
        let read = || loader.install.parse(&path, Scene::parse);
        let scene = self.scenes.entry(path.clone()).or_insert_with(read);
        let scene = scene.as_ref().map_err(Clone::clone)?;
        let source = object.model_in(scene)?;
        let worn = source
            .textures()
            .map(|texture| object.texture_name(texture.name()).to_owned())
            .collect();
        let load = || Arc::new(ObjectModel::load(object, scene, &source, lamps, loader));
        let key = (path, object.model_name().to_owned(), worn);
        Ok(Arc::clone(self.models.entry(key).or_insert_with(load)))
    }
}
