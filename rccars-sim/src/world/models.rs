//! Finding the model of an instance among the install's scenes.

use std::collections::BTreeMap;
use std::sync::Arc;

use rccars_formats::scene::{Instance, Mesh, Model, Scene, Skeleton};
use rccars_formats::{Error, Install, Result};

use crate::digest::Shared;

/// A model with the scene that it lives in.
#[derive(Debug)]
pub(super) struct LoadedModel {
    pub(super) name: String,
    /// In lower case and without its extension.
    pub(super) scene_name: String,
    pub(super) scene: Arc<Scene>,
    pub(super) skeleton: Shared<Skeleton>,
}

impl LoadedModel {
    pub(super) fn model(&self) -> Model<'_> {
        self.scene
            .model(&self.name)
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
    models: Vec<Arc<LoadedModel>>,
}

impl<'a> ModelCache<'a> {
    pub(super) fn new(install: &'a Install) -> Self {
        Self {
            install,
            scenes: BTreeMap::new(),
            models: Vec::new(),
        }
    }

    pub(super) fn find(&mut self, instance: &Instance) -> Result<Arc<LoadedModel>> {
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

    fn find_in(&mut self, scene_name: &str, name: &str) -> Result<Option<Arc<LoadedModel>>> {
        let key = scene_name.to_ascii_lowercase();
        let mut known = self.models.iter();
        if let Some(model) =
            known.find(|model| model.scene_name == key && model.name.eq_ignore_ascii_case(name))
        {
            return Ok(Some(model.clone()));
        }
        let read = || {
            self.install
                .parse(&format!("RCCarsDB/{scene_name}.sb"), Scene::parse)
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
        let name = model.name().into();
        let skeleton = Shared::new(Skeleton::new(&model));
        let model = Arc::new(LoadedModel {
            name,
            scene_name: key,
            scene,
            skeleton,
        });
        self.models.push(model.clone());
        Ok(Some(model))
    }
}
