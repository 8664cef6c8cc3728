//! Scenes to bytes and back.
//!
//! `schema` says which chunk is which field, `field` how each type of value is stored, and
//! `record` reads and writes a run of fields while `layout` remembers how the file had them.

mod field;
mod layout;
mod record;
mod schema;
mod triangle;

use std::fmt;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread;

use field::SHORT_KEY;
pub(super) use layout::Layout;
use layout::{Layouts, Raw};

use super::{CollisionGrid, FourCc, Node, NodeKind, Scene, Spline, Transform};
use crate::chunk::{Chunk, Chunks, Writer};
use crate::{Error, Result};

const VERSION_TAG: u16 = 0x3801;
const VERSION: u32 = 0x0006_0000;
const SIGNATURE_TAG: u16 = 0x4802;
const SIGNATURE: &str = "CREAT Studio Scene Project 6.0";
const REGISTRY_ENTRY: u16 = 0x9A00;
const REGISTRY_NAME: u16 = 0x4803;
const NODE: u16 = 0x9200;
/// Halving the work so often makes eight threads at most, however large the file is.
const MAX_SPLITS: u32 = 3;

/// The node types that every scene declares, whether it uses them or not.
#[rustfmt::skip]
const REGISTRY: [(&[u8; 4], &str); 26] = [
    (b"0000", "ALL"),        (b"DESC", "DESCR"),      (b"MESH", "MESH"),       (b"LITD", "LIGHT"),
    (b"CAMR", "CAMERA"),     (b"TEXR", "TEXTURE"),    (b"MATR", "MATERIAL"),   (b"GLTX", "GLBTEXTURE"),
    (b"HHID", "HIDING"),     (b"COLL", "COLLISION"),  (b"EMPT", "EMPTY"),      (b"INST", "INSTANCE"),
    (b"MARK", "MARKER"),     (b"ASEQ", "SEQUENCE"),   (b"ANIM", "ANIMATION"),  (b"SPLN", "SPLINE"),
    (b"DYNM", "DYNAMIC"),    (b"CNST", "CONSTRAINT"), (b"CVOL", "CHARVOL"),    (b"EVOL", "VOLUME"),
    (b"SCRI", "SCRIPT"),     (b"MODL", "MODEL"),      (b"MSHD", "MAT_SHADER"), (b"FOLD", "FOLDER"),
    (b"SOND", "SOUND"),      (b"SNCH", "SNDCHANNEL"),
];

/// What a parsed file had around its root. It is no part of the scene's value: all are equal.
#[derive(Clone, Default)]
pub(super) struct Frame {
    before: Option<Arc<[u8]>>,
    after: Vec<Raw>,
}

impl PartialEq for Frame {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

pub(super) fn read_scene(bytes: &[u8]) -> Result<Scene> {
    let mut chunks = Chunks::new(bytes);
    check_header(&mut chunks)?;
    let root_code = u32::from(NodeKind::Root.code());
    let mut root = None;
    let mut after = Vec::new();
    for chunk in chunks {
        let chunk = chunk?;
        match (root, chunk.tag() == NODE && chunk.count() == root_code) {
            (None, true) => root = Some(chunk),
            (None, false) => {}
            (Some(_), true) => return Err(chunk.error("expected one DESC node, found a second")),
            (Some(_), false) => after.push(Raw::of(&chunk)),
        }
    }
    let root = root.ok_or_else(|| Error::at(bytes.len(), "the file ends without a DESC node"))?;

    let mut reader = NodeReader::default();
    let scene = Scene {
        root: reader.read(&root, 1)?,
        frame: Frame {
            before: Some(bytes[..root.offset()].into()),
            after,
        },
    };
    if let Some(offset) = reader.first_grid
        && let Some((grid, model)) = scene.grid_and_model()
    {
        grid.match_meshes(&model.meshes)
            .map_err(|error| Error::at(offset, error.message()))?;
    }
    Ok(scene)
}

fn check_header(chunks: &mut Chunks<'_>) -> Result<()> {
    let foreign = |error: Error| {
        Error::at(
            error.offset().unwrap_or(0),
            format!("not a scene: {}", error.message()),
        )
    };
    let version = chunks.require(VERSION_TAG).map_err(foreign)?;
    let found = version.u32()?;
    if found != VERSION {
        return Err(version.error(format!(
            "expected version {VERSION:#010X}, found {found:#010X}"
        )));
    }
    let signature = chunks.require(SIGNATURE_TAG).map_err(foreign)?;
    if signature.payload().starts_with(SIGNATURE.as_bytes()) {
        Ok(())
    } else {
        Err(signature.error(format!("expected {SIGNATURE:?}")))
    }
}

#[derive(Default)]
struct NodeReader {
    layouts: Layouts,
    /// Where the first `COLL` node starts.
    first_grid: Option<usize>,
    /// How often the work has been halved on the way to the nodes that are being read.
    splits: u32,
}

impl NodeReader {
    fn read(&mut self, chunk: &Chunk<'_>, depth: usize) -> Result<Node> {
        if depth > Scene::MAX_DEPTH {
            return Err(chunk.error(format!("nodes nest more than {} deep", Scene::MAX_DEPTH)));
        }
        let mut node = Node::new("", NodeKind::empty(FourCc::from(chunk.count())));
        record::read(&mut node, chunk, &mut self.layouts)?;
        if let Some(grid) = node.get::<CollisionGrid>() {
            self.first_grid.get_or_insert(chunk.offset());
            check_grid(grid, chunk)?;
        }
        if let Some(spline) = node.get::<Spline>() {
            check_keys(spline, chunk)?;
        }
        // `record::read` has checked the framing.
        let children = chunk.children().flatten();
        let children = Vec::from_iter(children.filter(|child| child.tag() == NODE));
        node.children = self.read_all(&children, depth + 1)?;
        Ok(node)
    }

    /// Reads siblings, and hands the later ones to another thread if both halves are large.
    fn read_all(&mut self, chunks: &[Chunk<'_>], depth: usize) -> Result<Vec<Node>> {
        let halves = large_halves(chunks).filter(|_| self.splits < MAX_SPLITS);
        let Some((earlier, later)) = halves else {
            return chunks.iter().map(|chunk| self.read(chunk, depth)).collect();
        };
        self.splits += 1;
        let mut other = Self {
            splits: self.splits,
            ..Self::default()
        };
        let (first, second) = thread::scope(|scope| {
            let second = scope.spawn(|| other.read_all(later, depth));
            let first = self.read_all(earlier, depth);
            (
                first,
                second.join().unwrap_or_else(|panic| resume_unwind(panic)),
            )
        });
        self.splits -= 1;
        self.first_grid = self.first_grid.or(other.first_grid);
        let mut nodes = first?;
        nodes.extend(second?);
        Ok(nodes)
    }
}

/// `chunks` split near their middle byte, if each part is worth a thread.
fn large_halves<'c, 'a>(chunks: &'c [Chunk<'a>]) -> Option<(&'c [Chunk<'a>], &'c [Chunk<'a>])> {
    const THREAD_WORTHY_BYTES: usize = 2 << 20;
    let start = chunks.first()?.offset();
    let end = chunks.last()?.end();
    let middle = chunks.partition_point(|chunk| chunk.offset() + chunk.end() < start + end);
    let split = chunks.get(middle)?.offset();
    ((split - start).min(end - split) >= THREAD_WORTHY_BYTES).then(|| chunks.split_at(middle))
}

/// Nothing is known of the keys of other channels, such as `TREV`, so they may have any size.
fn check_keys(spline: &Spline, chunk: &Chunk<'_>) -> Result<()> {
    if spline.channel.target(&mut Transform::default()).is_none() {
        return Ok(());
    }
    let list = chunk
        .children()
        .flatten()
        .find(|child| child.tag() == schema::KEYS);
    let mut keys = list.iter().flat_map(Chunk::children).flatten();
    match keys.find(|key| key.tag() == schema::KEY && key.payload().len() < SHORT_KEY) {
        Some(key) => Err(key.error(format!(
            "expected a key of at least {SHORT_KEY} bytes, found {}",
            key.payload().len()
        ))),
        None => Ok(()),
    }
}

fn check_grid(grid: &CollisionGrid, chunk: &Chunk<'_>) -> Result<()> {
    grid.check_sizes()
        .map_err(|error| Error::at(chunk.offset(), error.message()))?;
    let entries = grid.mesh_ids.len();
    let Some(total) = chunk
        .children()
        .flatten()
        .find(|child| child.tag() == schema::ENTRY_TOTAL)
    else {
        return Ok(());
    };
    match total.u32()? {
        stated if stated as usize == entries => Ok(()),
        stated => Err(total.error(format!(
            "the collision grid states {stated} entries, but its cell counts sum to {entries}"
        ))),
    }
}

pub(super) fn write_scene(scene: &Scene) -> Vec<u8> {
    let mut out = Writer::new();
    match &scene.frame.before {
        Some(header) => out.raw(header),
        None => write_header(&mut out),
    }
    write_node(&scene.root, &mut out);
    for chunk in &scene.frame.after {
        chunk.write(&mut out);
    }
    out.finish().expect("a scene must be smaller than 4 GiB")
}

fn write_header(out: &mut Writer) {
    out.u32(VERSION_TAG, VERSION);
    out.string(SIGNATURE_TAG, SIGNATURE);
    for (&code, name) in REGISTRY {
        out.counted(REGISTRY_ENTRY, u32::from(FourCc(code)) as usize, |out| {
            out.string(REGISTRY_NAME, &format!("MOD_{name}"));
        });
    }
}

fn write_node(node: &Node, out: &mut Writer) {
    out.counted(NODE, u32::from(node.kind.code()) as usize, |out| {
        let mut children = node.children.iter();
        record::write(node, out, &mut |out| {
            if let Some(child) = children.next() {
                write_node(child, out);
            }
        });
        for child in children {
            write_node(child, out);
        }
    });
}
