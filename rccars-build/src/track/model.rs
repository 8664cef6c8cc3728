//! Everything that a track is made of, before it is lit and written.

use rccars_formats::scene::Node;

use super::Grid;
use crate::math::Vec3;
use crate::{Color, Material, Mesh, Triangle};

/// Texture coordinates at a triangle's corners.
pub type Uvs = [[f32; 2]; 3];

/// Where a face's light comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lighting {
    /// No light is baked, so the texture shows as it is.
    Unlit,
    /// It lies on gentle ground and shares the ground's light, which is mapped from above.
    /// Without [a ground](super::BakeSettings::ground) it is lit like `Own`.
    Ground,
    /// It has a patch of the lightmap to itself.
    Own,
    /// Like `Own`, for leaves and nets: light passes through them, and through their holes.
    Leaf,
}

/// A texture that decides where a face's own one shows, and what shows elsewhere.
#[derive(Clone, Copy, Debug)]
pub struct Mask<'a> {
    /// The name of the mask's texture.
    pub texture: &'a str,
    /// The face's place in that texture.
    pub uvs: Uvs,
    /// What shows where the mask is black. `None` leaves the face clear there.
    pub under: Option<(Material<'a>, Uvs)>,
}

/// A triangle of a track.
#[derive(Clone, Copy, Debug)]
pub struct Face<'a> {
    /// Its corners and material.
    pub triangle: Triangle<'a>,
    /// How it is lit.
    pub lighting: Lighting,
    /// What blends it with a second material, or fades it out.
    pub mask: Option<Mask<'a>>,
}

impl<'a> Face<'a> {
    /// The triangles of `mesh`, without masks.
    pub fn all(mesh: Mesh<'a>, lighting: Lighting) -> impl Iterator<Item = Self> {
        mesh.triangles.into_iter().map(move |triangle| Self {
            triangle,
            lighting,
            mask: None,
        })
    }
}

/// Faces that the engine treats alike. They become a group node with a mesh for each tile.
#[derive(Clone, Debug, Default)]
pub struct Batch<'a> {
    /// The node's name. The engine knows water, foam and checkpoint paint by their names.
    pub name: String,
    /// The flags of its [meshes](rccars_formats::scene::Mesh).
    pub flags: u32,
    /// The material flags of its meshes.
    pub material_flags: u32,
    /// Whether its faces are in the collision grid.
    pub collides: bool,
    /// Whether its faces block baked light.
    pub casts_shadow: bool,
    /// Whether it is one mesh, and not one for each tile.
    pub is_untiled: bool,
    /// The faces, in the track's space.
    pub faces: Vec<Face<'a>>,
}

/// A small source of baked light, which casts no shadows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PointLight {
    pub(crate) position: Vec3,
    pub(crate) color: Color,
}

/// A track's faces, lights and nodes.
#[derive(Debug)]
pub struct TrackModel<'a> {
    /// The tiles into which meshes and the ground's light are cut. About 8 to 12 m a side suits
    /// collision and culling. A face beyond the grid goes to the nearest tile.
    pub tiles: Grid,
    /// The scenery that stands still.
    pub batches: Vec<Batch<'a>>,
    /// Moving scenery: for each node, its name and the batches that become its children in order.
    pub rigs: Vec<(String, Vec<Batch<'a>>)>,
    /// Lamps.
    pub(crate) lights: Vec<PointLight>,
    /// Markers, volumes, instances and sound channels.
    pub nodes: Vec<Node>,
}

impl<'a> TrackModel<'a> {
    /// An empty track on `tiles`.
    pub fn new(tiles: Grid) -> Self {
        Self {
            tiles,
            batches: Vec::new(),
            rigs: Vec::new(),
            lights: Vec::new(),
            nodes: Vec::new(),
        }
    }

    /// The batch of that name, added if there is none. A new one is only drawn.
    pub fn batch(&mut self, name: &str) -> &mut Batch<'a> {
        let known = self.batches.iter().position(|batch| batch.name == name);
        let index = known.unwrap_or(self.batches.len());
        if known.is_none() {
            self.batches.push(Batch {
                name: name.to_owned(),
                ..Batch::default()
            });
        }
        &mut self.batches[index]
    }

    /// Every batch, the moving ones last.
    pub(super) fn all_batches(&self) -> impl Iterator<Item = &Batch<'a>> {
        self.batches
            .iter()
            .chain(self.rigs.iter().flat_map(|(_, parts)| parts))
    }

    /// Adds something that cars hit.
    pub fn solid(&mut self, mesh: Mesh<'a>) {
        self.batch("solid")
            .colliding()
            .casting_shadows()
            .add(mesh, Lighting::Own);
    }

    /// Adds something too small or too high up to hit.
    pub fn detail(&mut self, mesh: Mesh<'a>) {
        self.batch("detail")
            .casting_shadows()
            .add(mesh, Lighting::Own);
    }

    /// Adds faces with a cut-out texture, which cars pass through.
    pub fn leaves(&mut self, mesh: Mesh<'a>) {
        self.batch("leaves")
            .casting_shadows()
            .add(mesh, Lighting::Leaf);
    }

    /// Adds something that glows, and sheds light of that colour from `source`.
    pub fn lamp(&mut self, mesh: Mesh<'a>, source: Vec3, color: Color) {
        self.lights.push(PointLight {
            position: source,
            color,
        });
        self.batch("lamps").untiled().add(mesh, Lighting::Unlit);
    }

    /// Adds a wall that is hit but not seen.
    pub fn barrier(&mut self, mesh: Mesh<'a>) {
        self.batch("barrier")
            .colliding()
            .add(mesh.wrapped(Material::INVISIBLE), Lighting::Unlit);
    }
}

impl<'a> Batch<'a> {
    /// Makes cars collide with it.
    pub fn colliding(&mut self) -> &mut Self {
        self.collides = true;
        self
    }

    /// Makes it cast shadows.
    pub fn casting_shadows(&mut self) -> &mut Self {
        self.casts_shadow = true;
        self
    }

    /// Makes it one mesh, and not one for each tile.
    pub fn untiled(&mut self) -> &mut Self {
        self.is_untiled = true;
        self
    }

    /// Sets its meshes' flags.
    pub fn flagged(&mut self, flags: u32) -> &mut Self {
        self.flags = flags;
        self
    }

    /// Adds the triangles of `mesh`.
    pub fn add(&mut self, mesh: Mesh<'a>, lighting: Lighting) {
        self.faces.extend(Face::all(mesh, lighting));
    }
}
