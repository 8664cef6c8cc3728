//! Names of files inside an install.

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use crate::bytes::decode_name;
use crate::{Error, Result};

/// A file's path relative to the game folder.
///
/// It keeps its spelling, but compares as the game does: without ASCII case, and with `\` equal
/// to `/`. It cannot point outside the folder.
///
/// ```
/// use rccars_formats::AssetPath;
///
/// let path = AssetPath::new(r".\Scripts\UPGRADES.ini")?;
/// assert_eq!(path.as_str(), "Scripts/UPGRADES.ini");
/// assert_eq!(path, AssetPath::new("scripts/upgrades.ini")?);
/// assert!(AssetPath::new("../secret").is_err());
/// # Ok::<(), rccars_formats::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AssetPath {
    spelling: Box<str>,
    key: Box<str>,
    /// The path as the disk has it, if that is not Unicode.
    raw: Option<Box<Path>>,
}

impl AssetPath {
    /// Drops `.` segments and leading or doubled slashes. Refuses an empty path, `..`, drive
    /// letters and NUL.
    pub fn new(path: &str) -> Result<Self> {
        let segments: Vec<_> = path
            .split(['/', '\\'])
            .filter(|segment| !matches!(*segment, "" | "."))
            .collect();
        // Windows ignores trailing dots and spaces, so ".. " climbs there too.
        let climbs = |segment: &&str| segment.trim_end_matches(['.', ' ']).is_empty();
        if segments.is_empty() || segments.iter().any(climbs) || path.contains([':', '\0']) {
            let message = format!("{path:?} is not a path inside the game folder");
            return Err(Error::invalid(message));
        }
        let spelling = segments.join("/");
        Ok(Self {
            key: spelling.to_ascii_lowercase().into(),
            spelling: spelling.into(),
            raw: None,
        })
    }

    /// The name of the file at `relative` in a folder. A path that is not Unicode is read as a
    /// pack's names are, with a character for each byte.
    pub(crate) fn from_disk(relative: &Path) -> Result<Self> {
        let mut path = Self::new(&text_of(relative))?;
        if relative.to_str().is_none() {
            path.raw = Some(relative.into());
        }
        Ok(path)
    }

    /// The path as spelt, with `/` between segments.
    pub fn as_str(&self) -> &str {
        &self.spelling
    }

    /// The path in lower case, with `/` between segments.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The last segment, as spelt.
    pub fn file_name(&self) -> &str {
        self.spelling.rsplit('/').next().unwrap_or_default()
    }

    /// The last segment without its extension, as spelt.
    pub fn stem(&self) -> &str {
        let name = self.file_name();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// What follows the last dot of the last segment, in lower case; empty if there is no dot.
    pub fn extension(&self) -> &str {
        let name = &self.key[self.key.len() - self.file_name().len()..];
        name.rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    /// The first segment, as spelt, unless the file lies in the game folder itself.
    pub fn top_folder(&self) -> Option<&str> {
        self.spelling.split_once('/').map(|(folder, _)| folder)
    }

    /// Whether the file lies in `folder`, at any depth.
    pub fn is_in(&self, folder: &str) -> bool {
        Self::new(folder).is_ok_and(|folder| self.is_under(&folder))
    }

    pub(crate) fn is_under(&self, folder: &Self) -> bool {
        let rest = self.key.strip_prefix(folder.key());
        rest.is_some_and(|rest| rest.starts_with('/'))
    }

    /// Where the file goes below `root` on disk. A name that was listed from a disk and is not
    /// Unicode gets its own bytes back.
    pub fn below(&self, root: &Path) -> PathBuf {
        if let Some(raw) = &self.raw {
            return root.join(raw);
        }
        let mut path = root.to_owned();
        path.extend(self.spelling.split('/'));
        path
    }
}

/// A relative path as text, with `/` between segments. Unlike lossy decoding, it keeps names apart.
pub(crate) fn text_of(relative: &Path) -> String {
    let segments = relative.iter().map(|segment| match segment.to_str() {
        Some(text) => text.to_owned(),
        None => decode_name(segment.as_encoded_bytes()),
    });
    segments.collect::<Vec<_>>().join("/")
}

impl Display for AssetPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelling)
    }
}

impl PartialEq for AssetPath {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for AssetPath {}

impl PartialOrd for AssetPath {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for AssetPath {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl Hash for AssetPath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_splits_into_its_parts() {
        let path = AssetPath::new(r"\Textures.1//cubemap_racer.2.CSI").unwrap();
        assert_eq!(path.key(), "textures.1/cubemap_racer.2.csi");
        assert_eq!(path.top_folder(), Some("Textures.1"));
        assert_eq!((path.stem(), path.extension()), ("cubemap_racer.2", "csi"));
        assert!(path.is_in("TEXTURES.1/"));
        assert!(!path.is_in("Textures"));
        assert_eq!(AssetPath::new("Textures.1/bare").unwrap().extension(), "");
    }

    #[test]
    fn paths_that_leave_the_folder_are_refused() {
        for path in ["", "/", "..", r"a\..\..\b", "a/.. /b", r"C:\a", "a\0b"] {
            assert!(AssetPath::new(path).is_err(), "{path:?}");
        }
    }
}
