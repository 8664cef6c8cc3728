//! A `.glb` or `.gltf` file, and the files that it refers to.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::hash::Hasher;

use base64::prelude::{BASE64_STANDARD, Engine};
use gltf::json;
use rccars_formats::{AssetPath, Error, Install, Result};

use super::damaged;

/// The limits for any one file, and for the JSON in it, in bytes.
pub(super) const LARGEST_FILE: u64 = 512 << 20;
const LARGEST_JSON: usize = 128 << 20;

/// Blender writes about a dozen JSON objects and 50 values for each mesh.
const MOST_JSON_OBJECTS: usize = 600_000;
const MOST_JSON_VALUES: usize = 5_000_000;
/// The limit for its images and buffers together.
const MOST_RESOURCES: usize = 10_000;

/// A glTF file whose JSON has been parsed.
pub(crate) struct GltfFile {
    pub(super) root: json::Root,
    bytes: Vec<u8>,
    /// The files of its mod, and its own place among them.
    files: Install,
    path: AssetPath,
}

impl GltfFile {
    pub(crate) fn open(files: &Install, path: &AssetPath) -> Result<Self> {
        let bytes = read_limited(files, path.as_str())?;
        let root = parse_json(&bytes).map_err(|error| error.in_file(path))?;
        if root.images.len() + root.buffers.len() > MOST_RESOURCES {
            let message = format!(
                "it is over the limit of {MOST_RESOURCES} pictures and buffers. Share some of them"
            );
            return Err(Error::invalid(message).in_file(path));
        }
        Ok(Self {
            root,
            bytes,
            files: files.clone(),
            path: path.clone(),
        })
    }

    /// The other files of the mod that it refers to, whether they are there or not.
    pub(crate) fn references(&self) -> BTreeSet<AssetPath> {
        let buffers = self.root.buffers.iter().map(|buffer| &buffer.uri);
        let uris = buffers
            .chain(self.root.images.iter().map(|image| &image.uri))
            .flatten();
        uris.filter(|uri| !uri.starts_with("data:"))
            .filter_map(|uri| self.resolve(uri).ok())
            .collect()
    }

    /// Adds the content of the file and of its references to `hasher`.
    pub(crate) fn hash(&self, hasher: &mut impl Hasher) {
        hasher.write(&self.bytes);
        for path in self.references() {
            let content = read_limited(&self.files, path.as_str()).unwrap_or_default();
            hasher.write_u64(content.len() as u64);
            hasher.write(&content);
        }
    }

    /// The names of all nodes, in the scene or not.
    pub(crate) fn node_names(&self) -> impl Iterator<Item = &str> {
        self.root
            .nodes
            .iter()
            .filter_map(|node| node.name.as_deref())
    }

    /// The content at `uri`. Without one, that is the binary chunk.
    pub(super) fn fetch(&self, uri: Option<&str>) -> Result<Cow<'_, [u8]>> {
        let Some(uri) = uri else {
            return chunks(&self.bytes)?
                .1
                .ok_or_else(|| damaged("it has no binary chunk"));
        };
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, encoded) = data.split_once(',').unwrap_or_default();
            return BASE64_STANDARD
                .decode(encoded)
                .map(Cow::Owned)
                .map_err(damaged);
        }
        read_limited(&self.files, self.resolve(uri)?.as_str()).map(Cow::Owned)
    }

    fn resolve(&self, uri: &str) -> Result<AssetPath> {
        let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let outside = || {
            Error::invalid(format_args!(
                "`{decoded:.200}` is outside the mod. Move it in, or export as glTF Binary"
            ))
        };
        if decoded.starts_with(['/', '\\']) {
            return Err(outside());
        }
        let mut segments: Vec<_> = self.path.as_str().split('/').collect();
        segments.pop();
        for segment in decoded.split(['/', '\\']) {
            if segment == ".." {
                segments.pop().ok_or_else(outside)?;
            } else if !matches!(segment, "" | ".") {
                segments.push(segment);
            }
        }
        AssetPath::new(&segments.join("/")).map_err(|_| outside())
    }
}

fn parse_json(file: &[u8]) -> Result<json::Root> {
    let (text, _) = chunks(file)?;
    if text.len() > LARGEST_JSON {
        return Err(Error::invalid(
            "its JSON is over the limit of 128 MiB. Export it as glTF Binary",
        ));
    }
    // Once it is parsed, an empty object takes a hundred times the room of its two bytes.
    let count = |mark: u8| text.iter().filter(|&&byte| byte == mark).count();
    if count(b'{') > MOST_JSON_OBJECTS || count(b',') + count(b'[') > MOST_JSON_VALUES {
        return Err(Error::invalid(format_args!(
            "its JSON is over the limit of {MOST_JSON_OBJECTS} objects or {MOST_JSON_VALUES} values. Join some of its meshes"
        )));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&text);
    serde_json::from_str(&text).map_err(|cause| {
        Error::invalid(format_args!(
            "it is no glTF 2.0 file ({cause:.200}). Export it again"
        ))
    })
}

fn read_limited(files: &Install, path: &str) -> Result<Vec<u8>> {
    if files.size(path)? > LARGEST_FILE {
        return Err(
            Error::invalid("it is over the limit of 512 MiB. Use smaller pictures").in_file(path),
        );
    }
    files.read(path)
}

type Chunk<'a> = Cow<'a, [u8]>;

/// The JSON and the binary chunk.
fn chunks(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>)> {
    const HEADER_SIZE: u32 = 12;
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    // The crate subtracts the header's size from the stated length without looking.
    let length = bytes
        .get(8..)
        .and_then(<[u8]>::first_chunk)
        .map(|&length| u32::from_le_bytes(length));
    if length < Some(HEADER_SIZE) {
        return Err(damaged("its header is cut short"));
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(damaged)?;
    Ok((glb.json, glb.bin))
}
