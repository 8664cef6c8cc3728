//! Finding the model of an instance among the install's scenes.

use std::collections::BTreeMap;
use std::sync::Arc;

use rccars_formats::scene::{Instance, Mesh, Model, Node, Scene, Skeleton, SoundChannel};
use rccars_formats::{Error, Install, Result};

use crate::digest::Shared;

/// What a race keeps of a model. Its geometry is left in the file, because the models' scenes take
/// more memory than all the rest of a race.
#[derive(Debug)]
pub(super) struct ModelInfo {
    pub(super) name: String,
    /// In lower case and without its extension.
    pub(super) scene_name: String,
    pub(super) skeleton: Shared<Skeleton>,
    pub(super) sound_channel: Option<Node>,
}

/// A model with the scene that it lives in, while objects are made of it.
#[derive(Debug, Clone)]
pub(super) struct LoadedModel {
    pub(super) info: Arc<ModelInfo>,
    pub(super) scene: Arc<Scene>,
}

impl LoadedModel {
    pub(super) fn model(&self) -> Model<'_> {
        self.scene
            .model(&self.info.name)
            .expect("the model was found in this scene")
    }

    /// For each mesh, whether it is neither part of a simplified copy nor only for collisions.
    pub(super) fn drawn_meshes(&self) -> Vec<bool> {
        let meshes = self.model().meshes;
        let mut is_copy = Vec::with_capacity(meshes.len());
        for mesh in &meshes {
            let is_in_copy = mesh.parent.is_some_and(|parent| is_copy[parent]);
            is_copy.push(is_in_copy || mesh.level_of_detail().is_some_and(|level| level > 0));
        }
        let meshes = meshes.iter().zip(is_copy);
        meshes
            .map(|(mesh, is_copy)| !is_copy && !mesh.node.has_flag(Mesh::COLLISION_ONLY))
            .collect()
    }
}

/// Reads each scene and each model once, when it is first needed.
pub(super) struct ModelCache<'a> {
    install: &'a Install,
    scenes: BTreeMap<String, Result<Arc<Scene>>>,
    models: Vec<LoadedModel>,
}

impl<'a> ModelCache<'a> {
    pub(super) fn new(install: &'a Install) -> Self {
        Self {
            install,
            scenes: BTreeMap::new(),
            models: Vec::new(),
        }
    }

    pub(super) fn find(&mut self, instance: &Instance) -> Result<LoadedModel> {
        let mut unreadable = Vec::new();
        for scene_name in instance.scenes() {
            match self.find_in(scene_name, &instance.model) {
                Ok(Some(model)) => return Ok(model),
                Ok(None) => {}
                Err(error) => unreadable.push(format!(" ({error})")),
            }
        }
        let model = &instance.model;
        let scenes = instance.scenes().join(".sb, ");
        Err(Error::invalid(format_args!(
            "there is no model `{model}` in {scenes}.sb{}",
            unreadable.concat()
        )))
    }

    fn find_in(&mut self, scene_name: &str, name: &str) -> Result<Option<LoadedModel>> {
        let key = scene_name.to_ascii_lowercase();
        let mut known = self.models.iter();
        if let Some(model) = known.find(|model| {
            model.info.scene_name == key && model.info.name.eq_ignore_ascii_case(name)
        }) {
            return Ok(Some(model.clone()));
        }
        let read = || {
            self.install
                .parse(&scene_path(scene_name), Scene::parse)
                .map(Arc::new)
        };
        let scene = self
            .scenes
            .entry(key.clone())
            .or_insert_with(read)
            .clone()?;
        let Some(model) = scene.model(name) else {
            return Ok(None);
        };
        let sound_channel = model.node.all::<SoundChannel>().next();
        let info = Arc::new(ModelInfo {
            name: model.name().into(),
            scene_name: key,
            skeleton: Shared::new(Skeleton::new(&model)),
            sound_channel: sound_channel.map(|channel| channel.node.clone()),
        });
        let model = LoadedModel { info, scene };
        self.models.push(model.clone());
        Ok(Some(model))
    }
}

pub(super) fn scene_path(scene_name: &str) -> String {
    format!("RCCarsDB/{scene_name}.sb")
}
