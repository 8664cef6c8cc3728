//! One item of a view's list: what is drawn, in which layer, and how.

use std::ops::Range;
use std::sync::Arc;

use nalgebra::{Matrix4, Vector3};

use super::{FogMode, Light, Material, Mesh, Sea, SeaMesh, Texture};

/// The layers of a view, in the order drawn. Within one, opaque draws come first, then those with
/// the greater [`distance`](Draw::distance), then those added earlier. In `Objects` and `Cars`, opaque meshes
/// without a cutoff that share textures are drawn together, where the first of them was added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Pass {
    /// The solid track and the sky.
    Track,
    /// Tread strips and ground paint.
    Paint,
    /// Props, characters and road cars.
    Objects,
    /// Projected shadows, then glows.
    Spots,
    /// Racing cars.
    Cars,
    /// Tyre tracks and footprints.
    Marks,
    /// Seas, streams, pools and waterfalls.
    Water,
    /// Coast foam and the see-through parts of the track.
    Translucent,
    /// Wakes, wheel foam, breaking waves and bullet holes.
    Wakes,
    /// Particles.
    Particles,
    /// The sun's disc.
    Sun,
    /// The collision overlay and other aids.
    Overlay,
}

/// A pose: the matrices that a mesh's vertices name. With one bone for each part, a whole car
/// takes one draw for each material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bones {
    /// Into [`View::bones`](super::View::bones).
    pub first: u32,
    /// How many there are.
    pub count: u32,
}

/// What a draw is made of.
#[derive(Clone, Debug)]
pub enum Geometry {
    /// Part of a mesh.
    #[non_exhaustive]
    Mesh {
        /// The mesh.
        mesh: Arc<Mesh>,
        /// Into its indices.
        indices: Range<u32>,
        /// Its material.
        material: Arc<Material>,
    },
    /// Triangles made for this frame.
    #[non_exhaustive]
    Batch {
        /// Into [`View::indices`](super::View::indices).
        indices: Range<u32>,
        /// Their material.
        material: Arc<Material>,
    },
    /// Sprites.
    #[non_exhaustive]
    Sprites {
        /// Into [`View::sprites`](super::View::sprites).
        sprites: Range<u32>,
        /// The pictures that they choose between, clamped.
        textures: [Arc<Texture>; 2],
        /// What they fade to with depth.
        fog: FogMode,
    },
    /// A sea: alpha-blended and two-sided.
    #[non_exhaustive]
    Sea {
        /// Its flat triangles.
        mesh: Arc<SeaMesh>,
        /// Its waves and colours.
        sea: Sea,
        /// Its texture, which repeats.
        texture: Arc<Texture>,
        /// What it reflects.
        environment: Option<Arc<Texture>>,
    },
}

/// One thing to draw. The fields after `distance` apply to meshes and batches only.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draw {
    /// Its layer.
    pub pass: Pass,
    /// What it is made of.
    pub geometry: Geometry,
    /// From the eye, in metres, for draws that must go far to near within their pass.
    pub distance: f32,
    /// To the world, after any bones. If it mirrors, the winding is reversed to match; a bone that
    /// mirrors needs its triangles reversed in the mesh.
    pub transform: Matrix4<f32>,
    /// The pose, from [`View::add_bones`](super::View::add_bones).
    pub bones: Option<Bones>,
    /// Multiplies colour and alpha, 0 to 1.
    pub tint: [f32; 4],
    /// Added to the base texture's UVs.
    pub uv_offset: [f32; 2],
    /// Multiplies the colour.
    pub light: Light,
    /// The strength of the material's environment picture.
    pub reflection: f32,
    /// 0 is clean, 1 shows the material's light dirt and 2 its heavy dirt.
    pub dirt: f32,
    /// The centre and radius of a sphere around it in the world, if one is known.
    pub sphere: Option<(Vector3<f32>, f32)>,
}
