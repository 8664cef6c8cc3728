//! Everything that a track is made of, before it is lit and written.

use rccars_formats::scene::Node;

use crate::kit::{Color, Material, Mesh, Triangle, Vec3};

/// Texture coordinates at a triangle's corners.
pub(crate) type Uvs = [[f32; 2]; 3];

/// Where a face's light comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lighting {
    /// None is baked: the texture shows as it is.
    Unlit,
    /// It lies on gentle ground and shares the ground's light, which is mapped from above.
    Ground,
    /// It has a patch of the lightmap to itself.
    Own,
    /// Like `Own`, for leaves and nets: light passes through them, and through their holes.
    Leaf,
}

/// A texture that decides where a face's own one shows, and what shows elsewhere.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mask {
    pub(crate) texture: &'static str,
    pub(crate) uvs: Uvs,
    /// `None` leaves the face clear where the mask is black.
    pub(crate) under: Option<(Material, Uvs)>,
}

/// A triangle of a track.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub(crate) triangle: Triangle,
    pub(crate) lighting: Lighting,
    pub(crate) mask: Option<Mask>,
}

impl Face {
    pub(crate) fn all(mesh: Mesh, lighting: Lighting) -> impl Iterator<Item = Self> {
        mesh.triangles.into_iter().map(move |triangle| Self {
            triangle,
            lighting,
            mask: None,
        })
    }
}

/// Faces that the engine treats alike. They become a group node with a mesh for each tile.
#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    /// The engine knows water, foam and checkpoint paint by their names.
    pub(crate) name: String,
    pub(crate) flags: u32,
    pub(crate) material_flags: u32,
    pub(crate) collides: bool,
    pub(crate) casts_shadow: bool,
    /// One mesh, not one for each tile.
    pub(crate) whole: bool,
    pub(crate) faces: Vec<Face>,
}

/// A track's faces and nodes.
#[derive(Debug, Default)]
pub(crate) struct Stage {
    pub(crate) batches: Vec<Batch>,
    /// Markers, volumes, instances and sound channels.
    pub(crate) nodes: Vec<Node>,
    /// Small sources of light, which cast no shadows.
    pub(crate) bulbs: Vec<([f32; 3], Color)>,
    /// Moving scenery: for each node, its name and the batches that become its children in order.
    pub(crate) rigs: Vec<(String, Vec<Batch>)>,
}

impl Stage {
    /// The batch of that name, added if there is none. A new one is only drawn.
    pub(crate) fn batch(&mut self, name: &str) -> &mut Batch {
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
    pub(crate) fn all_batches(&self) -> impl Iterator<Item = &Batch> {
        self.batches
            .iter()
            .chain(self.rigs.iter().flat_map(|(_, parts)| parts))
    }

    /// Adds something that cars hit.
    pub(crate) fn solid(&mut self, mesh: Mesh) {
        self.batch("solid")
            .colliding()
            .shading()
            .add(mesh, Lighting::Own);
    }

    /// Adds something too small or too high up to hit.
    pub(crate) fn detail(&mut self, mesh: Mesh) {
        self.batch("detail").shading().add(mesh, Lighting::Own);
    }

    /// Adds faces with a cut-out texture, which cars pass through.
    pub(crate) fn leaves(&mut self, mesh: Mesh) {
        self.batch("leaves").shading().add(mesh, Lighting::Leaf);
    }

    /// Adds something that glows, and sheds light of that colour from `source`.
    pub(crate) fn lamp(&mut self, mesh: Mesh, source: Vec3, color: Color) {
        self.bulbs.push((source.into(), color));
        self.batch("lamps")
            .in_one_piece()
            .add(mesh, Lighting::Unlit);
    }

    /// Adds a wall that is hit but not seen.
    pub(crate) fn barrier(&mut self, mesh: Mesh) {
        self.batch("barrier")
            .colliding()
            .add(mesh.wrapped(Material::INVISIBLE), Lighting::Unlit);
    }
}

impl Batch {
    pub(crate) fn colliding(&mut self) -> &mut Self {
        self.collides = true;
        self
    }

    pub(crate) fn shading(&mut self) -> &mut Self {
        self.casts_shadow = true;
        self
    }

    pub(crate) fn in_one_piece(&mut self) -> &mut Self {
        self.whole = true;
        self
    }

    pub(crate) fn flagged(&mut self, flags: u32) -> &mut Self {
        self.flags = flags;
        self
    }

    pub(crate) fn add(&mut self, mesh: Mesh, lighting: Lighting) {
        self.faces.extend(Face::all(mesh, lighting));
    }
}
