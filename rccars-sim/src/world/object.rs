//! The data of an object that never changes: its model, textures and kind.

use std::fmt;
use std::sync::Arc;

use rccars_formats::scene::{Matrix, Model, Scene, Skeleton, SoundChannel, Typed};
use rccars_formats::{Error, Result};
use rccars_physics::{Bounds, Vec3};

use super::models::{ModelInfo, scene_path};

/// What an object is, which decides how it behaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub enum Kind {
    /// A loose thing that cars knock about.
    Prop,
    /// A man, a woman or a repairman, who walks a path and kicks or throws players.
    Person,
    /// A soldier who shoots from his post.
    Guard,
    /// It flies off when anything comes near.
    Seagull,
    /// It scuttles to the sea.
    Crab,
    /// It runs from hole to hole.
    Spider,
    /// It gets in a player's way.
    Dog,
    /// It circles overhead.
    Vulture,
    /// A full-size vehicle.
    RoadCar,
}

impl Kind {
    /// Whether it is a seagull, a crab, a spider, a dog or a vulture.
    pub fn is_animal(self) -> bool {
        matches!(
            self,
            Self::Seagull | Self::Crab | Self::Spider | Self::Dog | Self::Vulture
        )
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Prop => "prop",
            Self::Person => "person",
            Self::Guard => "guard",
            Self::Seagull => "seagull",
            Self::Crab => "crab",
            Self::Spider => "spider",
            Self::Dog => "dog",
            Self::Vulture => "vulture",
            Self::RoadCar => "road car",
        })
    }
}

/// One instance of a model.
#[derive(Debug)]
pub struct Object {
    pub(super) name: String,
    pub(super) kind: Kind,
    pub(super) model: Arc<ModelInfo>,
    pub(super) authored_at: Vec3,
    /// From the model's space to the object's.
    pub(super) base: Matrix,
    /// For each of the model's meshes.
    pub(super) is_drawn: Vec<bool>,
    /// Declared textures and their replacements.
    pub(super) swaps: Vec<(String, String)>,
}

/// The checksum includes a model's skeleton only for the kinds whose bones touch cars.
impl serde::Serialize for Object {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let has_solid_bones = matches!(self.kind, Kind::Person | Kind::Guard | Kind::Dog);
        let bones = has_solid_bones.then(|| (self.base, &self.model.skeleton));
        (self.kind, bones).serialize(serializer)
    }
}

impl Object {
    /// The instance's name in the scene. It need not be unique, or describe the object.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Where the track's scene puts it. Road cars, vultures and walking people ignore that and
    /// follow their paths.
    pub fn authored_at(&self) -> Vec3 {
        self.authored_at
    }

    /// The name of its model.
    pub fn model_name(&self) -> &str {
        &self.model.name
    }

    /// The path of the scene that holds its model. A race does not keep that scene.
    pub fn scene_path(&self) -> String {
        scene_path(&self.model.scene_name)
    }

    /// Its model in the scene at [`scene_path`](Self::scene_path).
    ///
    /// # Errors
    /// If the file has changed since the race was loaded, so that the model no longer fits the
    /// [`skeleton`](Self::skeleton).
    pub fn model_in<'a>(&self, scene: &'a Scene) -> Result<Model<'a>> {
        let name = self.model_name();
        scene
            .model(name)
            .filter(|model| model.meshes.len() == self.is_drawn.len())
            .ok_or_else(|| {
                Error::invalid(format_args!(
                    "the model `{name}` has changed since the race was loaded"
                ))
                .in_file(self.scene_path())
            })
    }

    /// The first sound channel inside its model.
    pub fn sound_channel(&self) -> Option<Typed<'_, SoundChannel>> {
        Typed::new(self.model.sound_channel.as_ref()?)
    }

    /// The bones and sequences of its model.
    pub fn skeleton(&self) -> &Skeleton {
        &self.model.skeleton
    }

    /// Whether the model's mesh with that number is drawn: simplified copies and proxies are not.
    pub fn is_drawn(&self, mesh: usize) -> bool {
        self.is_drawn.get(mesh) == Some(&true)
    }

    /// The texture to draw where the model names `declared`. It differs if the object has other
    /// clothes or paint.
    pub fn texture_name<'a>(&'a self, declared: &'a str) -> &'a str {
        let swap = self
            .swaps
            .iter()
            .find(|(old, _)| old.eq_ignore_ascii_case(declared));
        swap.map_or(declared, |(_, new)| new)
    }

    /// The box around all that is drawn of its [`model`](Self::model_in), in the saved pose and the
    /// object's own axes. It visits every face.
    pub fn bounds(&self, model: &Model<'_>) -> Bounds {
        let mut pose = Vec::new();
        self.skeleton().pose(None, 0.0, &mut pose);
        let mut bounds = Bounds::EMPTY;
        for (bone, placed) in model
            .meshes
            .iter()
            .enumerate()
            .filter(|&(bone, _)| self.is_drawn(bone))
        {
            let mesh = placed.mesh;
            let positions = match self.skeleton().skin(bone, mesh) {
                Some(skin) => skin.deform(&mesh.positions, &pose),
                None => mesh
                    .positions
                    .iter()
                    .map(|&position| pose[bone].point(position))
                    .collect(),
            };
            let textured = mesh
                .triangles()
                .filter(|triangle| placed.is_textured(triangle.face));
            let corners = textured.flat_map(|triangle| triangle.indices());
            bounds = bounds.union(Bounds::of(
                corners.map(|corner| self.base.point(positions[corner as usize]).into()),
            ));
        }
        bounds
    }

    /// Replaces each declared texture for whose name, in lower case, `rule` has a replacement.
    pub(super) fn swap_textures(&mut self, scene: &Scene, rule: impl Fn(&str) -> Option<String>) {
        let names = scene
            .textures()
            .map(|texture| texture.name().to_ascii_lowercase());
        self.swaps = names
            .filter_map(|name| rule(&name).map(|new| (name, new)))
            .collect();
    }
}
