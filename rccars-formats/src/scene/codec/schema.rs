//! Which chunk holds which field.

use super::NODE;
use super::field::Field;
use super::layout::Layout;
use super::record::{Fields, Record};
use crate::chunk::Chunk;
use crate::scene::{
    Animation, CollisionGrid, Face, Influences, Instance, Layer, Mesh, Node, NodeKind, Property,
    Script, Sequence, Sound, SoundChannel, Spline, Texture, Volume,
};

const NAME: u16 = 0x4003;
const WORDS: u16 = 0x3408;
pub(super) const TRANSFORM: u16 = 0x540B;
const PROPERTIES: u16 = 0x0604;
const PROPERTY: u16 = 0x0A05;
const PROPERTY_KEY: u16 = 0x4806;
const PROPERTY_VALUE: u16 = 0x4807;
const INSTANCE_SCENE: u16 = 0x4074;
pub(super) const SCRIPT_TEXT: u16 = 0x807E;
pub(super) const KEY: u16 = 0x805B;
pub(super) const KEYS: u16 = 0x865D;
const KEY_TOTAL: u16 = 0x305D;
pub(super) const ENTRY_TOTAL: u16 = 0x309E;
pub(super) const CELL_COUNTS: u16 = 0x809D;
/// What mod tracks have in place of [`CELL_COUNTS`], with one byte to a cell.
pub(super) const BYTE_CELL_COUNTS: u16 = 0x809B;

pub(super) const CORNERS: u16 = 0x3419;
pub(super) const NORMALS: u16 = 0x741A;
pub(super) const COLOUR: u16 = 0x3020;
pub(super) const MATERIAL: u16 = 0x3025;
pub(super) const NORMAL: u16 = 0x7027;
pub(super) const FACE_UNKNOWN: u16 = 0x3022;
pub(super) const LAYERS: u16 = 0x063A;
pub(super) const TEXTURE: u16 = 0x303C;
pub(super) const ROLE: u16 = 0x303D;
pub(super) const LAYER_UNKNOWN: u16 = 0x303E;
pub(super) const UVS: u16 = 0x343F;

/// Tags that are matched by their low byte. Of the last four only that is known for sure. The first
/// three, of properties, also occur as `0x0205`, `0x4006` and `0x4007` in scenes that mods hold.
pub(super) const LOOSE_TAGS: [u16; 7] = [
    PROPERTY,
    PROPERTY_KEY,
    PROPERTY_VALUE,
    0x300A,
    INSTANCE_SCENE,
    0x30E7,
    0x30E6,
];

/// Implements [`Fields`] from `tag => field` pairs in writing order. A tag alone is one that the
/// struct has no field for.
macro_rules! fields {
    ($($owner:ty { $($tag:tt $(=> $($field:ident).+)?),* })*) => {$(
        impl Fields for $owner {
            fn tags(&self) -> &'static [u16] {
                &[$($tag),*]
            }

            fn field(&self, tag: u16) -> Option<&dyn Field> {
                match tag {
                    $($($tag => Some(&self.$($field).+),)?)*
                    _ => None,
                }
            }

            fn field_mut(&mut self, tag: u16) -> Option<&mut dyn Field> {
                match tag {
                    $($($tag => Some(&mut self.$($field).+),)?)*
                    _ => None,
                }
            }
        }
    )*};
}

/// Like `fields!`, for the data of a node: its chunks follow those that all nodes have.
macro_rules! node_fields {
    ($($owner:ty { $($own:tt)* })*) => {
        fields! { $($owner { NAME, WORDS, TRANSFORM, PROPERTIES, $($own)* })* }
    };
}

fields! {
    Face {
        CORNERS => corners, NORMALS => normals, COLOUR => colour, MATERIAL => material,
        NORMAL => normal, FACE_UNKNOWN => unknown, LAYERS => layers
    }
    Layer { TEXTURE => texture, ROLE => role, LAYER_UNKNOWN => unknown, UVS => uvs }
    Influences { 0x342C => bones, 0x542D => weights }
    Property { PROPERTY_KEY => key, PROPERTY_VALUE => value }
}

node_fields! {
    Mesh {
        0x5438 => bind_pose, 0x7411 => positions, 0x34F0 => colours, 0x7413 => uvs, 0x7414 => bounds, 0x8215 => culling_prism,
        0x8216 => bounding_sphere, 0x0617 => faces, 0x062A => skin
    }
    Texture { 0x4034 => source_path, 0x8232 => embedded }
    CollisionGrid {
        0x3498 => cells, 0x7099 => bounds.min, 0x709A => bounds.max, ENTRY_TOTAL, CELL_COUNTS => cell_counts,
        0x809C => mesh_ids, 0x349F => face_counts, 0x1500 => masks
    }
    Volume { 0x30D0 => shape, 0x80D4 => values }
    Instance { 0x300A => unknown, 0x4072 => model, INSTANCE_SCENE => scene }
    Script { SCRIPT_TEXT => text }
    Sequence { 0x3050 => frames_per_second, 0x3051 => frames, 0x5052 => unknown }
    Animation { 0x5410 => rest }
    Spline { 0x3057 => channel, KEY_TOTAL, KEYS => keys }
    SoundChannel { 0x50E0 => far, 0x50E1 => near }
    Sound { 0x30E7 => fade_in_ms, 0x30E6 => tail_ms }
}

/// The data of a [`NodeKind`] as [`Fields`], through a shared or a mutable reference.
macro_rules! data_of {
    ($kind:expr, $unbox:ident, $fields:ty) => {
        match $kind {
            NodeKind::Mesh(data) => Some(data.$unbox() as $fields),
            NodeKind::Collision(data) => Some(data.$unbox() as $fields),
            NodeKind::Texture(data) => Some(data as $fields),
            NodeKind::Volume(data) => Some(data as $fields),
            NodeKind::Instance(data) => Some(data as $fields),
            NodeKind::Script(data) => Some(data as $fields),
            NodeKind::Sequence(data) => Some(data as $fields),
            NodeKind::Animation(data) => Some(data as $fields),
            NodeKind::Spline(data) => Some(data as $fields),
            NodeKind::SoundChannel(data) => Some(data as $fields),
            NodeKind::Sound(data) => Some(data as $fields),
            NodeKind::Root
            | NodeKind::Folder
            | NodeKind::Model
            | NodeKind::Marker
            | NodeKind::Other(_) => None,
        }
    };
}

impl Fields for Node {
    fn tags(&self) -> &'static [u16] {
        data_of!(&self.kind, as_ref, &dyn Fields)
            .map_or(&[NAME, WORDS, TRANSFORM, PROPERTIES], Fields::tags)
    }

    fn field(&self, tag: u16) -> Option<&dyn Field> {
        match tag {
            NAME => Some(&self.name),
            WORDS => Some(&self.words),
            TRANSFORM => Some(&self.transform),
            PROPERTIES => Some(&self.properties),
            _ => data_of!(&self.kind, as_ref, &dyn Fields)?.field(tag),
        }
    }

    fn field_mut(&mut self, tag: u16) -> Option<&mut dyn Field> {
        match tag {
            NAME => Some(&mut self.name),
            WORDS => Some(&mut self.words),
            TRANSFORM => Some(&mut self.transform),
            PROPERTIES => Some(&mut self.properties),
            _ => data_of!(&mut self.kind, as_mut, &mut dyn Fields)?.field_mut(tag),
        }
    }
}

macro_rules! record {
    ($tag:expr) => {
        const TAG: u16 = $tag;

        fn layout(&self) -> &Layout {
            &self.layout
        }

        fn layout_mut(&mut self) -> &mut Layout {
            &mut self.layout
        }
    };
}

impl Record for Node {
    record!(NODE);

    fn tally(&self, tag: u16) -> Option<u32> {
        match (tag, &self.kind) {
            (ENTRY_TOTAL, NodeKind::Collision(grid)) => Some(grid.mesh_ids.len() as u32),
            (KEY_TOTAL, NodeKind::Spline(spline)) => Some(spline.keys.len() as u32),
            _ => None,
        }
    }

    /// What other readers of the format insist on.
    fn always_has(&self, tag: u16) -> bool {
        use NodeKind::*;
        match tag {
            NAME => {
                !matches!(self.kind, Collision(_))
                    && (self.kind != Root || self.children.is_empty())
            }
            WORDS => matches!(
                self.kind,
                Mesh(_) | Texture(_) | Sequence(_) | Animation(_) | Spline(_) | Sound(_)
            ),
            TRANSFORM => matches!(self.kind, Mesh(_) | Marker | Instance(_)),
            PROPERTIES | INSTANCE_SCENE => false,
            _ => !matches!(self.kind, Mesh(_)),
        }
    }
}

impl Record for Face {
    record!(0x8218);

    fn read_usual(chunk: &Chunk<'_>) -> Option<Self> {
        super::triangle::read(chunk)
    }

    fn lead(&self) -> Option<u32> {
        Some(self.corners.len() as u32)
    }

    fn always_has(&self, _: u16) -> bool {
        false
    }
}

impl Record for Influences {
    record!(0x322B);

    fn lead(&self) -> Option<u32> {
        Some(self.bones.len() as u32)
    }
}

impl Record for Layer {
    record!(0x023B);
}

impl Record for Property {
    record!(PROPERTY);
}
