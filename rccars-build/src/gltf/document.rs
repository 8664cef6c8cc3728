//! A glTF document that is being written, with its one binary buffer.

use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Buffer, Index, Node, Root, scene::UnitQuaternion};
use rccars_formats::scene::Transform;
use rccars_formats::{Error, Result};

use super::finite;

/// Chunks and buffer views start at multiples of this many bytes.
const ALIGNMENT: usize = 4;

#[derive(Default)]
pub(super) struct Document {
    pub(super) root: Root,
    buffer: Vec<u8>,
}

/// A number that accessors can hold.
pub(super) trait Component: Copy {
    const TYPE: ComponentType;
    fn bytes(self) -> impl IntoIterator<Item = u8>;
}

macro_rules! components {
    ($($number:ty: $type:ident),*) => {$(
        impl Component for $number {
            const TYPE: ComponentType = ComponentType::$type;

            fn bytes(self) -> impl IntoIterator<Item = u8> {
                self.to_le_bytes()
            }
        }
    )*};
}

components!(f32: F32, u32: U32, u16: U16);

impl Document {
    pub(super) fn view(
        &mut self,
        bytes: impl IntoIterator<Item = u8>,
        target: Option<Target>,
    ) -> Index<View> {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        let length = self.buffer.len() - start;
        self.buffer
            .resize(self.buffer.len().next_multiple_of(ALIGNMENT), 0);
        self.root.push(View {
            buffer: Index::new(0),
            byte_length: length.into(),
            byte_offset: Some(start.into()),
            byte_stride: None,
            name: None,
            target: target.map(Valid),
            extensions: None,
            extras: Default::default(),
        })
    }

    /// An accessor of scalars, vectors or 4x4 matrices; `values` must not be empty.
    pub(super) fn accessor<T: Component, const N: usize>(
        &mut self,
        values: &[[T; N]],
        target: Option<Target>,
    ) -> Index<Accessor> {
        let shape = match N {
            1 => Type::Scalar,
            2 => Type::Vec2,
            3 => Type::Vec3,
            4 => Type::Vec4,
            _ => Type::Mat4,
        };
        let view = self.view(
            values.as_flattened().iter().flat_map(|value| value.bytes()),
            target,
        );
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: values.len().into(),
            component_type: Valid(GenericComponentType(T::TYPE)),
            type_: Valid(shape),
            min: None,
            max: None,
            name: None,
            normalized: false,
            sparse: None,
            extensions: None,
            extras: Default::default(),
        })
    }

    /// An accessor that states its least and greatest values, as positions and times must.
    pub(super) fn bounded_accessor<const N: usize>(
        &mut self,
        values: &[[f32; N]],
        target: Option<Target>,
    ) -> Index<Accessor> {
        let extreme = |pick: fn(f32, f32) -> f32| {
            Some(
                (0..N)
                    .filter_map(|axis| values.iter().map(|value| value[axis]).reduce(pick))
                    .collect(),
            )
        };
        let index = self.accessor(values, target);
        let accessor = &mut self.root.accessors[index.value()];
        accessor.min = extreme(f32::min);
        accessor.max = extreme(f32::max);
        index
    }

    pub(super) fn node(
        &mut self,
        name: &str,
        transform: Transform,
        parent: Option<Index<Node>>,
    ) -> Index<Node> {
        let transform = finite(transform);
        let node = self.root.push(Node {
            name: Some(name.to_owned()),
            translation: Some(transform.position).filter(|&position| position != [0.0; 3]),
            rotation: (transform.rotation != [0.0; 3])
                .then(|| UnitQuaternion(transform.quaternion())),
            scale: Some(transform.scale).filter(|&scale| scale != [1.0; 3]),
            ..Node::default()
        });
        if let Some(parent) = parent {
            self.root.nodes[parent.value()]
                .children
                .get_or_insert_default()
                .push(node);
        }
        node
    }

    /// Makes `nodes` the file's scene.
    pub(super) fn set_scene(&mut self, name: &str, mut nodes: Vec<Index<Node>>) {
        if nodes.is_empty() {
            // A glTF scene cannot be empty.
            nodes.push(self.node(name, Transform::IDENTITY, None));
        }
        let scene = gltf::json::Scene {
            name: Some(name.to_owned()),
            nodes,
            extensions: None,
            extras: Default::default(),
        };
        self.root.scene = Some(self.root.push(scene));
    }

    pub(super) fn into_glb(mut self) -> Result<Vec<u8>> {
        /// The headers and the padding of a file with both chunks take no more bytes than this.
        const OVERHEAD: usize = 32;
        if !self.buffer.is_empty() {
            let byte_length = self.buffer.len().into();
            self.root.push(Buffer {
                byte_length,
                name: None,
                uri: None,
                extensions: None,
                extras: Default::default(),
            });
        }
        let json = serde_json::to_vec(&self.root).map_err(Error::invalid)?;
        let length = u32::try_from(OVERHEAD + json.len() + self.buffer.len())
            .map_err(|_| Error::invalid("a binary glTF file holds at most 4 GiB"))?;
        let file = gltf::Glb {
            // The crate works the exact length out by itself.
            header: gltf::binary::Header {
                magic: *b"glTF",
                version: 2,
                length,
            },
            json: json.into(),
            bin: (!self.buffer.is_empty()).then(|| self.buffer.into()),
        };
        file.to_vec().map_err(Error::invalid)
    }
}
