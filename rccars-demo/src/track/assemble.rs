//! Writing a lit stage as a track's scene.

use std::collections::BTreeMap;

use rccars_formats::Result;
use rccars_formats::csi::{Csi, Mips, PixelFormat};
use rccars_formats::scene::{Bounds, GridShape, Node, Role, Scene, Surface, Texture};

use super::light::Lightmap;
use super::stage::{Batch, Face, Stage, Uvs};
use super::{TILES, tile_of};
use crate::kit::{Material, ModelBuilder, Welder};
use crate::textures::{CLAMPED_IN_V, detail_number};

/// The size of a collision cell in metres.
const CELL: [f32; 3] = [1.0, 1.5, 1.0];

struct Writer<'a> {
    model: ModelBuilder,
    /// The texture id of each page of the lightmap.
    pages: Vec<u32>,
    /// The light of the faces still to be written.
    light: std::slice::Iter<'a, Option<(usize, Uvs)>>,
}

/// The scene of the track `name`. Cars collide within `bounds`, and are put back if they leave it.
pub(super) fn assemble(
    name: &str,
    stage: &Stage,
    lightmap: &Lightmap,
    bounds: Bounds,
    embedded: &[(&str, Csi)],
) -> Result<Scene> {
    let mut model = ModelBuilder::new(name);
    let mut embed = |name: &str, picture: &Csi| {
        let node = model.texture(name);
        *node = Node::texture(name, node.id(), Texture::embedding(picture));
        node.id()
    };
    for (name, picture) in embedded {
        embed(name, picture);
    }
    let pages = lightmap.pages.iter().enumerate().map(|(page, image)| {
        embed(
            &format!("lightmap___rds_{page:02}"),
            &Csi::encode(image, PixelFormat::RGB888, Mips::None),
        )
    });
    let pages = pages.collect();
    let mut writer = Writer {
        model,
        pages,
        light: lightmap.faces.iter(),
    };

    let mut root =
        Node::group(name).with_children(stage.batches.iter().map(|batch| writer.batch(batch)));
    for (name, parts) in &stage.rigs {
        root.children
            .push(Node::group(name).with_children(parts.iter().map(|part| writer.batch(part))));
    }
    let mut track = writer.model.build_from_node(root);

    let colliding: Vec<&str> = stage
        .all_batches()
        .filter(|batch| batch.collides)
        .map(|batch| &batch.name[..])
        .collect();
    let cells = [0, 1, 2].map(|axis| (bounds.size()[axis] / CELL[axis]) as u32);
    track.build_collision(GridShape::Exact(bounds, cells), |mesh, _| {
        colliding.contains(
            &mesh
                .name()
                .split_once("_t")
                .map_or(mesh.name(), |(batch, _)| batch),
        )
    })?;
    Ok(Scene::new([
        track.with_children(stage.nodes.iter().cloned())
    ]))
}

impl Writer<'_> {
    fn batch(&mut self, batch: &Batch) -> Node {
        let mut tiles: BTreeMap<usize, Welder> = BTreeMap::new();
        for face in &batch.faces {
            let layers = self.layers(face);
            let tile = if batch.whole {
                0
            } else {
                tile_of(face.triangle.centre())
            };
            // Sparse batches share a mesh between four tiles.
            let tile = if batch.collides && batch.casts_shadow {
                tile
            } else {
                tile & !(1 | TILES.cells)
            };
            // Tracks are not lit at run time, so the face's own normal is enough.
            tiles
                .entry(tile)
                .or_default()
                .add(face.triangle.positions(), &layers)
                .normals = Default::default();
        }
        let flagged = |node: Node| {
            node.with_flags(batch.flags)
                .with_material_flags(batch.material_flags)
        };
        let name = |tile: usize| {
            if batch.whole {
                batch.name.clone()
            } else {
                format!("{}_t{tile}", batch.name)
            }
        };
        let mut meshes: Vec<_> = tiles
            .into_iter()
            .map(|(tile, welder)| flagged(Node::mesh(name(tile), welder.mesh)))
            .collect();
        match meshes.pop_if(|_| batch.whole) {
            Some(mesh) => mesh,
            None => flagged(Node::group(&batch.name)).with_children(meshes),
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
        let clamped =
            CLAMPED_IN_V.contains(&material.texture) || material.texture.starts_with("sky");
        let detail = material
            .surface
            .and_then(|surface: Surface| detail_number(surface));
        let flags =
            detail.map_or(0, Texture::detail_flag) | if clamped { Texture::CLAMP_V } else { 0 };
        self.model.texture(material.texture).words[3] |= flags;
        Some(id)
    }
}
