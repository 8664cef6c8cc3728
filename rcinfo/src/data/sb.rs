//! `sb`: a summary of a scene.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Display};

use rccars_formats::scene::{Mesh, Scene, Typed, Vec3};
use rccars_formats::{ErrorKind, Install, Printable, Textures};
use serde::Serialize;

use crate::report::{Name, Report, Xyz};
use crate::scenes::{EVERY_TRACK, SceneArg, SceneFile};

/// Summarise a scene: geometry, models, textures and markers
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  rcinfo demo sb beach_1\n  rcinfo demo sb RCCarsDB/Car.sb --json"
)]
pub(crate) struct Args {
    /// A scene's name or path
    #[arg(default_value = EVERY_TRACK)]
    pub(super) scene: SceneArg,
}

#[derive(Debug, Serialize)]
pub(super) struct Summary {
    meshes: usize,
    meshes_with_geometry: usize,
    vertices: usize,
    faces: usize,
    triangles: usize,
    faces_by_layers: BTreeMap<usize, usize>,
    models: Vec<String>,
    textures: TextureSources,
    markers: Vec<Marker>,
}

/// The distinct texture names of a scene, by where their pictures are.
#[derive(Debug, Default, Serialize)]
pub(super) struct TextureSources {
    in_archive: usize,
    embedded: usize,
    pub(super) missing: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Marker {
    name: Name,
    position: Vec3,
}

impl TextureSources {
    pub(super) fn of(scene: &Scene, textures: &Textures) -> Self {
        let key = |name: &str| name.to_ascii_lowercase();
        let with_picture = scene
            .textures()
            .filter(|texture| texture.embedded.is_some());
        let mut seen: HashSet<_> = with_picture.map(|texture| key(texture.name())).collect();
        let mut sources = Self {
            embedded: seen.len(),
            ..Self::default()
        };
        for name in scene
            .textures()
            .map(|texture| texture.name())
            .filter(|name| seen.insert(key(name)))
        {
            if textures.path(name).is_some() {
                sources.in_archive += 1;
            } else if textures
                .load(name)
                .is_err_and(|error| error.kind() == ErrorKind::NotFound)
            {
                sources.missing.push(name.to_owned());
            } else {
                sources.embedded += 1;
            }
        }
        sources
    }
}

pub(super) fn run(install: &Install, file: &SceneFile) -> anyhow::Result<Summary> {
    let scene = file.parse(install)?;
    let meshes: Vec<_> = scene.root.walk().filter_map(Typed::<Mesh>::new).collect();
    let mut faces_by_layers = BTreeMap::new();
    for face in meshes.iter().flat_map(|mesh| &mesh.faces) {
        *faces_by_layers.entry(face.layers.len()).or_default() += 1;
    }
    let markers = scene.markers().map(|node| Marker {
        name: node.name.as_str().into(),
        position: node.transform.position,
    });
    Ok(Summary {
        meshes: meshes.len(),
        meshes_with_geometry: meshes.iter().filter(|mesh| !mesh.faces.is_empty()).count(),
        vertices: meshes.iter().map(|mesh| mesh.positions.len()).sum(),
        faces: faces_by_layers.values().sum(),
        triangles: meshes.iter().map(|mesh| mesh.triangles().count()).sum(),
        faces_by_layers,
        models: scene
            .models()
            .iter()
            .map(|model| model.name().to_owned())
            .collect(),
        textures: TextureSources::of(&scene, &super::textures(install)),
        markers: markers.collect(),
    })
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            meshes,
            meshes_with_geometry,
            vertices,
            faces,
            triangles,
            ..
        } = self;
        writeln!(
            f,
            "Meshes:   {meshes}, {meshes_with_geometry} with geometry"
        )?;
        writeln!(
            f,
            "Geometry: {vertices} vertices, {faces} faces, {triangles} triangles"
        )?;
        for (layers, faces) in &self.faces_by_layers {
            writeln!(f, "  faces with {layers} texture layers: {faces}")?;
        }
        writeln!(f, "Models:   {}", Printable(self.models.join(", ")))?;
        let TextureSources {
            in_archive,
            embedded,
            missing,
        } = &self.textures;
        writeln!(
            f,
            "Textures: {in_archive} in the archive, {embedded} embedded, {} missing",
            missing.len()
        )?;
        for name in missing {
            writeln!(f, "  missing: {}", Printable(name))?;
        }
        writeln!(f, "Markers:  {}", self.markers.len())?;
        for marker in &self.markers {
            writeln!(f, "  {:<20} {}", marker.name, Xyz(marker.position))?;
        }
        Ok(())
    }
}

impl Report for Summary {}
