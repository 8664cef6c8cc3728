//! Writing a lit track model as a scene.

use std::collections::BTreeMap;

use rccars_formats::Result;
use rccars_formats::csi::{Csi, Mips, PixelFormat};
use rccars_formats::scene::{GridShape, Node, Role, Scene};

use super::{Batch, Face, Grid, Lightmap, TrackModel, Uvs};
use crate::{Material, ModelBuilder, Welder};

/// What [`assemble`] needs besides a track's faces and light.
#[derive(Clone, Copy)]
pub struct SceneSettings<'a> {
    /// The track's name, which is that of its file.
    pub name: &'a str,
    /// Where cars collide. One that leaves this grid is put back on the track.
    pub collision: GridShape,
    /// Textures to store in the scene itself, by name.
    pub embedded: &'a [(&'a str, Csi)],
    /// The [`Texture`](rccars_formats::scene::Texture) flags that a material needs, such as clamping or a detail texture.
    pub texture_flags: &'a dyn Fn(Material) -> u32,
}

/// The scene of `track`. `lightmap` must have been baked from the same faces, or be the default.
///
/// # Errors
/// If the collision grid is empty or too large.
pub fn assemble(
    track: &TrackModel,
    lightmap: &Lightmap,
    settings: &SceneSettings,
) -> Result<Scene> {
    let mut model = ModelBuilder::new(settings.name);
    for (name, picture) in settings.embedded {
        model.embed_texture(name, picture, 0);
    }
    let mut pages = Vec::new();
    for (number, image) in lightmap.pages.iter().enumerate() {
        let picture = Csi::encode(image, PixelFormat::RGB888, Mips::None);
        pages.push(model.embed_texture(&format!("lightmap___rds_{number:02}"), &picture, 0));
    }
    let mut writer = Writer {
        model,
        tiles: track.tiles,
        texture_flags: settings.texture_flags,
        pages,
        light: lightmap.faces.iter(),
        collides: Vec::new(),
    };

    let mut root = writer.group(settings.name);
    for batch in &track.batches {
        root.children.push(writer.batch(batch));
    }
    for (name, parts) in &track.rigs {
        let rig = writer.group(name);
        root.children
            .push(rig.with_children(parts.iter().map(|part| writer.batch(part))));
    }
    let mut model = writer.model.build_from_node(root);
    model.build_collision(settings.collision, |mesh, _| {
        writer.collides[mesh.node.id() as usize]
    })?;
    Ok(Scene::new([
        model.with_children(track.nodes.iter().cloned())
    ]))
}

struct Writer<'a> {
    model: ModelBuilder,
    tiles: Grid,
    texture_flags: &'a dyn Fn(Material) -> u32,
    /// The texture id of each page of the lightmap.
    pages: Vec<u32>,
    /// The lightmap page and coordinates of each face that is still to be written.
    light: std::slice::Iter<'a, Option<(usize, Uvs)>>,
    /// Whether each mesh node collides. Nodes are made in file order, which is that of their ids.
    collides: Vec<bool>,
}

impl Writer<'_> {
    fn group(&mut self, name: &str) -> Node {
        self.collides.push(false);
        Node::group(name)
    }

    fn batch(&mut self, batch: &Batch) -> Node {
        let mut tiles: BTreeMap<usize, Welder> = BTreeMap::new();
        for face in &batch.faces {
            let layers = self.layers(face);
            let welder = tiles.entry(self.tile(batch, face)).or_default();
            // Tracks are not lit at run time, so the face's own normal is enough.
            welder.add(face.triangle.positions(), &layers).normals = Default::default();
        }
        let flagged = |node: Node| {
            node.with_flags(batch.flags)
                .with_material_flags(batch.material_flags)
        };
        if batch.is_untiled
            && let Some((_, welder)) = tiles.pop_first()
        {
            self.collides.push(batch.collides);
            return flagged(Node::mesh(&batch.name, welder.mesh));
        }
        let mut group = flagged(self.group(&batch.name));
        for (tile, welder) in tiles {
            self.collides.push(batch.collides);
            let name = format!("{}_t{tile}", batch.name);
            group.children.push(flagged(Node::mesh(name, welder.mesh)));
        }
        group
    }

    /// The number of the tile whose mesh `face` goes into.
    fn tile(&self, batch: &Batch, face: &Face) -> usize {
        let centre = face.triangle.centre();
        if batch.is_untiled {
            0
        } else if batch.collides && batch.casts_shadow {
            self.tiles.cell_index(centre)
        } else {
            // Other batches are sparse, so four tiles share a mesh.
            let [i, j] = self.tiles.cell([centre.x, centre.z]);
            (j & !1) * self.tiles.cells + (i & !1)
        }
    }

    fn layers(&mut self, face: &Face) -> Vec<(Role, u32, Uvs)> {
        let light = self.light.next().copied().flatten();
        let Some(base) = self.texture(face.triangle.material) else {
            return Vec::new();
        };
        let mut layers = vec![(
            Role::BASE,
            base,
            face.triangle.corners.map(|corner| corner.uv),
        )];
        if let Some(mask) = face.mask {
            if let Some((under, uvs)) = mask.under {
                layers.extend(self.texture(under).map(|id| (Role::SECOND_BASE, id, uvs)));
            }
            layers.extend(
                self.texture(Material::new(mask.texture, 1.0))
                    .map(|id| (Role::MASK, id, mask.uvs)),
            );
        }
        layers.extend(light.map(|(page, uvs)| (Role::LIGHTMAP, self.pages[page], uvs)));
        layers
    }

    fn texture(&mut self, material: Material) -> Option<u32> {
        let id = self.model.material_id(material)?;
        self.model.texture(material.texture).words[3] |= (self.texture_flags)(material);
        Some(id)
    }
}
