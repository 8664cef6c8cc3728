//! The textures that an added track gets from the materials of its glTF file.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use rccars_formats::csi::Csi;

use crate::import::GltfMaterial;
use crate::track::TrackModel;

/// The file's materials, with names for their textures. No name has a meaning to the engine, except
/// that it knows a sky by its texture.
pub(super) struct TrackTextures {
    materials: Vec<GltfMaterial>,
    /// The name of each material's texture on scenery.
    names: Vec<String>,
    /// The name of each material's texture on a sky.
    sky_names: Vec<String>,
    /// The index of the material for each of `names`.
    by_name: HashMap<String, usize>,
}

impl TrackTextures {
    pub(super) fn new(materials: Vec<GltfMaterial>) -> Self {
        let named = |prefix| -> Vec<_> {
            let numbered = materials.iter().enumerate();
            numbered
                .map(|(index, material)| material.texture_name(prefix, index))
                .collect()
        };
        let names = named("m");
        Self {
            sky_names: named("sky"),
            by_name: names.iter().cloned().zip(0..).collect(),
            names,
            materials,
        }
    }

    /// The name of the texture of the material at `index`, and that material.
    pub(super) fn get(&self, index: usize) -> (&str, &GltfMaterial) {
        (&self.names[index], &self.materials[index])
    }

    pub(super) fn sky_name(&self, index: usize) -> &str {
        &self.sky_names[index]
    }

    /// The material that has the texture `name` on scenery.
    pub(super) fn material_named(&self, name: &str) -> Option<&GltfMaterial> {
        Some(&self.materials[*self.by_name.get(name)?])
    }

    /// The textures that a face of `model` has, with their names.
    pub(super) fn encode_used(&self, model: &TrackModel) -> Vec<(&str, Csi)> {
        let faces = model.batches.iter().flat_map(|batch| &batch.faces);
        let used: HashSet<_> = faces.map(|face| face.triangle.material.texture).collect();
        let wanted: Vec<_> = [&self.names, &self.sky_names]
            .into_iter()
            .flat_map(|names| names.iter().zip(&self.materials))
            .filter(|(name, _)| used.contains(name.as_str()))
            .collect();
        wanted
            .into_par_iter()
            .map(|(name, material)| (name.as_str(), material.to_csi()))
            .collect()
    }
}
