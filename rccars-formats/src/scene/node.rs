//! The node tree and the ways to build one.

use super::codec::Layout;
use super::{
    Animation, CollisionGrid, FourCc, Instance, Mesh, Script, Sequence, Sound, SoundChannel,
    Spline, Texture, Transform, Volume,
};

/// `words[2]` of ordinary meshes and textures; what the bits mean is unknown.
const USUAL_WORD_2: u32 = 0x4001;
/// `words[3]` of an ordinary mesh.
const USUAL_MESH_FLAGS: u32 = 0x10_0060;

/// One node of a scene, with everything below it.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Not unique, and empty if absent.
    pub name: String,
    /// The [id](Self::id), then four words whose meaning depends on the kind.
    pub words: [u32; 5],
    /// For a mesh, relative to the mesh above it. For a marker or an instance, in world space
    /// however it is nested. Other kinds ignore it.
    pub transform: Transform,
    /// Editor properties, found on markers and folders.
    pub properties: Vec<Property>,
    /// The node's type and the data that goes with it.
    pub kind: NodeKind,
    /// The nodes below, in file order.
    pub children: Vec<Node>,
    pub(super) layout: Layout,
}

/// What a [`Node`] is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum NodeKind {
    /// `DESC`: the top of a scene.
    Root,
    /// `FOLD`: a named group with no other effect.
    Folder,
    /// `MODL`: the scope of mesh, texture and sequence ids.
    Model,
    /// `MESH`: geometry, a pivot or a bone.
    Mesh(Box<Mesh>),
    /// `GLTX`: declares a texture by the node's name.
    Texture(Texture),
    /// `COLL`: lists the faces that collide.
    Collision(Box<CollisionGrid>),
    /// `MARK`: a named place.
    Marker,
    /// `EVOL`: a region of space.
    Volume(Volume),
    /// `INST`: places a model of another scene.
    Instance(Instance),
    /// `SCRI`: settings or a timeline, as text.
    Script(Script),
    /// `ASEQ`: names one animation of a model.
    Sequence(Sequence),
    /// `ANIM`: one mesh's part in the sequence with the same id.
    Animation(Animation),
    /// `SPLN`: the keys of one animated number.
    Spline(Spline),
    /// `SNCH`: plays one of its sounds at a time.
    SoundChannel(SoundChannel),
    /// `SOND`: a sound, by the node's name.
    Sound(Sound),
    /// A type whose own chunks are kept but not read, such as `HHID`, `LITD` or `CAMR`.
    Other(FourCc),
}

impl NodeKind {
    /// The four letters that stand for this kind in a file.
    pub fn code(&self) -> FourCc {
        FourCc(*match self {
            Self::Root => b"DESC",
            Self::Folder => b"FOLD",
            Self::Model => b"MODL",
            Self::Mesh(_) => b"MESH",
            Self::Texture(_) => b"GLTX",
            Self::Collision(_) => b"COLL",
            Self::Marker => b"MARK",
            Self::Volume(_) => b"EVOL",
            Self::Instance(_) => b"INST",
            Self::Script(_) => b"SCRI",
            Self::Sequence(_) => b"ASEQ",
            Self::Animation(_) => b"ANIM",
            Self::Spline(_) => b"SPLN",
            Self::SoundChannel(_) => b"SNCH",
            Self::Sound(_) => b"SOND",
            Self::Other(code) => &code.0,
        })
    }

    /// The kind with that code, holding no data yet.
    pub(super) fn empty(code: FourCc) -> Self {
        match &code.0 {
            b"DESC" => Self::Root,
            b"FOLD" => Self::Folder,
            b"MODL" => Self::Model,
            b"MESH" => Self::Mesh(Box::default()),
            b"GLTX" => Self::Texture(Texture::default()),
            b"COLL" => Self::Collision(Box::default()),
            b"MARK" => Self::Marker,
            b"EVOL" => Self::Volume(Volume::default()),
            b"INST" => Self::Instance(Instance::default()),
            b"SCRI" => Self::Script(Script::default()),
            b"ASEQ" => Self::Sequence(Sequence::default()),
            b"ANIM" => Self::Animation(Animation::default()),
            b"SPLN" => Self::Spline(Spline::default()),
            b"SNCH" => Self::SoundChannel(SoundChannel::default()),
            b"SOND" => Self::Sound(Sound::default()),
            _ => Self::Other(code),
        }
    }
}

/// The data of one kind of node, for [`Node::get`] and [`Node::all`].
pub trait NodeData: sealed::Sealed {
    /// The data, if `kind` is of this type.
    fn of(kind: &NodeKind) -> Option<&Self>;
    /// The same, for editing.
    fn of_mut(kind: &mut NodeKind) -> Option<&mut Self>;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! node_data {
    ($($variant:ident: $data:ty),*) => {$(
        impl sealed::Sealed for $data {}

        impl NodeData for $data {
            fn of(kind: &NodeKind) -> Option<&Self> {
                if let NodeKind::$variant(data) = kind { Some(data) } else { None }
            }

            fn of_mut(kind: &mut NodeKind) -> Option<&mut Self> {
                if let NodeKind::$variant(data) = kind { Some(data) } else { None }
            }
        }
    )*};
}

node_data!(
    Mesh: Mesh, Texture: Texture, Collision: CollisionGrid, Volume: Volume, Instance: Instance,
    Script: Script, Sequence: Sequence, Animation: Animation, Spline: Spline,
    SoundChannel: SoundChannel, Sound: Sound
);

impl Node {
    /// A node with no transform, flags or children.
    pub fn new(name: impl Into<String>, kind: NodeKind) -> Self {
        Self {
            name: name.into(),
            words: [0; 5],
            transform: Transform::IDENTITY,
            properties: Vec::new(),
            kind,
            children: Vec::new(),
            layout: Layout::default(),
        }
    }

    /// An empty folder.
    pub fn folder(name: impl Into<String>) -> Self {
        Self::new(name, NodeKind::Folder)
    }

    /// An empty model. Give it textures and one root mesh, then call [`Self::finish`].
    pub fn model(name: impl Into<String>) -> Self {
        Self::new(name, NodeKind::Model)
    }

    /// A mesh with the flags of an ordinary one.
    pub fn mesh(name: impl Into<String>, mesh: Mesh) -> Self {
        let words = [0, 0, USUAL_WORD_2, USUAL_MESH_FLAGS, 0];
        Self {
            words,
            ..Self::new(name, NodeKind::Mesh(Box::new(mesh)))
        }
    }

    /// A mesh without geometry: a group, a pivot or a bone.
    pub fn group(name: impl Into<String>) -> Self {
        Self::mesh(name, Mesh::default())
    }

    /// Declares the texture `name` under `id`, by which the faces of its model refer to it.
    pub fn texture(name: impl Into<String>, id: u32, texture: Texture) -> Self {
        let words = [id, 0, USUAL_WORD_2, 0, 0];
        Self {
            words,
            ..Self::new(name, NodeKind::Texture(texture))
        }
    }

    /// A collision grid; see [`Self::build_collision`].
    pub fn collision(grid: CollisionGrid) -> Self {
        Self::new("", NodeKind::Collision(Box::new(grid)))
    }

    /// A marker at `transform`, in world space.
    pub fn marker(name: impl Into<String>, transform: Transform) -> Self {
        Self::new(name, NodeKind::Marker).at(transform)
    }

    /// A volume.
    pub fn volume(name: impl Into<String>, volume: Volume) -> Self {
        Self::new(name, NodeKind::Volume(volume))
    }

    /// An instance at `transform`, in world space.
    pub fn instance(name: impl Into<String>, instance: Instance, transform: Transform) -> Self {
        Self::new(name, NodeKind::Instance(instance)).at(transform)
    }

    /// A script.
    pub fn script(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::new(name, NodeKind::Script(Script { text: text.into() }))
    }

    /// Declares the animation `name` of a model under `id`.
    pub fn sequence(name: impl Into<String>, id: u32, sequence: Sequence) -> Self {
        Self::new(name, NodeKind::Sequence(sequence)).with_id(id)
    }

    /// A mesh's part in the sequence with id `sequence`: `rest`, but for what `splines` animate.
    pub fn animation(
        sequence: u32,
        rest: Transform,
        splines: impl IntoIterator<Item = Spline>,
    ) -> Self {
        let splines = splines
            .into_iter()
            .map(|spline| Self::new("", NodeKind::Spline(spline)));
        let animation = Animation { rest };
        Self::new("", NodeKind::Animation(animation))
            .with_id(sequence)
            .with_children(splines)
    }

    /// A sound channel; its children are its sounds.
    pub fn sound_channel(name: impl Into<String>, channel: SoundChannel) -> Self {
        Self::new(name, NodeKind::SoundChannel(channel))
    }

    /// The sound `Sound/<name>.wav`. [`Self::with_flags`] sets [`Sound::LOOP`] and the like.
    pub fn sound(name: impl Into<String>, sound: Sound) -> Self {
        Self::new(name, NodeKind::Sound(sound))
    }

    /// Replaces the transform.
    pub fn at(self, transform: Transform) -> Self {
        Self { transform, ..self }
    }

    /// Replaces the id.
    pub fn with_id(mut self, id: u32) -> Self {
        self.words[0] = id;
        self
    }

    /// Sets bits of [`Self::flags`].
    pub fn with_flags(mut self, bits: u32) -> Self {
        self.words[3] |= bits;
        self
    }

    /// Sets bits of [`Self::material_flags`].
    pub fn with_material_flags(mut self, bits: u32) -> Self {
        self.words[4] |= bits;
        self
    }

    /// Adds an editor property.
    pub fn with_property(mut self, key: impl Into<String>, value: impl ToString) -> Self {
        self.properties.push(Property::new(key, value.to_string()));
        self
    }

    /// Adds a last child.
    pub fn with_child(self, child: Node) -> Self {
        self.with_children([child])
    }

    /// Adds children after the present ones.
    pub fn with_children(mut self, children: impl IntoIterator<Item = Node>) -> Self {
        self.children.extend(children);
        self
    }

    /// The number by which a model refers to this mesh, texture or sequence. On an animation it
    /// is the id of the sequence.
    pub fn id(&self) -> u32 {
        self.words[0]
    }

    /// `words[3]`. The known bits are constants of [`Mesh`], [`Texture`] and [`Sound`].
    pub fn flags(&self) -> u32 {
        self.words[3]
    }

    /// `words[4]`: a texture's [`Surface`](super::Surface) bit, or [`Mesh::ENVIRONMENT_MAP`].
    pub fn material_flags(&self) -> u32 {
        self.words[4]
    }

    /// Whether any of `bits` is set in [`Self::flags`].
    pub fn has_flag(&self, bits: u32) -> bool {
        self.flags() & bits != 0
    }

    /// Whether the node has that name, in any letter case.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The node's data, if it is of that kind: `node.get::<Mesh>()`.
    pub fn get<T: NodeData>(&self) -> Option<&T> {
        T::of(&self.kind)
    }

    /// The node's data for editing, if it is of that kind.
    pub fn get_mut<T: NodeData>(&mut self) -> Option<&mut T> {
        T::of_mut(&mut self.kind)
    }

    /// The first editor property with that key, in any letter case.
    pub fn property(&self, key: &str) -> Option<&Property> {
        self.properties
            .iter()
            .find(|property| property.key.eq_ignore_ascii_case(key))
    }

    /// The [number](Property::number) in the editor property with that key.
    pub fn number(&self, key: &str) -> Option<f32> {
        self.property(key)?.number()
    }
}

/// A key and a value typed into the level editor, such as a checkpoint's `width`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Property {
    /// What is set.
    pub key: String,
    /// Its value; numbers are text too.
    pub value: String,
    pub(super) layout: Layout,
}

impl Property {
    /// A property.
    pub fn new(key: impl Into<String>, value: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            value: value.into(),
            layout: Layout::default(),
        }
    }

    /// The finite decimal number that the value starts with: 2.5 for `"2.5 m"`.
    pub fn number(&self) -> Option<f32> {
        /// More characters than any `f32` needs; bounds the search below.
        const LONGEST: usize = 64;
        let text = self.value.trim_start();
        let numeric = |byte: &u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
        let length = text.bytes().take(LONGEST).take_while(numeric).count();
        let number = (1..=length)
            .rev()
            .find_map(|end| text[..end].parse::<f32>().ok())?;
        number.is_finite().then_some(number)
    }
}
