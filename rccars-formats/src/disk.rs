//! Paths that a user names for a program to read or to write.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::{Error, Install, MemorySource, Result};

/// How many links to files that do not exist yet are followed. A loop of links never ends.
const MAX_DANGLING_LINKS: usize = 40;
/// The largest scene that is read from a named file, in bytes.
const MAX_SCENE_BYTES: u64 = 384 << 20;

/// The game folder of the install, if any, that writing to `path` would change.
///
/// The path need not exist, and its missing folders count as written too. It is inside an
/// install if it leads there through links or `..`, and also if it goes through a link by which
/// the install reaches out.
pub fn install_containing(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let mut seen = HashSet::new();
    let mut links_left = MAX_DANGLING_LINKS;
    let mut is_before_climb = false;
    for stage in path.ancestors() {
        let real = resolve(stage, &mut links_left);
        // A folder that the path leaves again by `..` changes only if it has to be made.
        if is_before_climb && real.exists() {
            continue;
        }
        for folder in real.ancestors() {
            if seen.insert(folder.to_owned()) && Install::is_whole_game(folder) {
                return Some(folder.to_owned());
            }
        }
        is_before_climb |= stage.ends_with("..");
    }
    None
}

/// The absolute `path` without links or `..`, as it will be once its missing folders are made.
fn resolve(path: &Path, links_left: &mut usize) -> PathBuf {
    let mut real = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(component);
        if !matches!(component, Component::Normal(_)) {
            continue;
        }
        if let Ok(existing) = real.canonicalize() {
            real = existing;
        } else if let Ok(target) = real.read_link()
            && *links_left > 0
        {
            *links_left -= 1;
            real.pop();
            real = resolve(&real.join(target), links_left);
        }
    }
    real
}

/// Whether `path` plainly means the disk and not a name in an install: it starts with `.`, `..`,
/// the root or a drive.
pub fn is_disk_path(path: &Path) -> bool {
    let first = path.components().next();
    first.is_some_and(|first| !matches!(first, Component::Normal(_)))
}

/// The content of the plain file at `path`. One of over `limit` bytes is refused unread.
pub fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |cause: io::Error| Error::io(path, &cause);
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        return Err(Error::invalid("not a plain file").in_file(path.display()));
    }
    let size = metadata.len();
    if size > limit {
        return Err(Error::too_large(size, limit).in_file(path.display()));
    }
    let mut content = Vec::new();
    content
        .try_reserve_exact(size as usize)
        .map_err(|cause| failed(cause.into()))?;
    let file = File::open(path).map_err(failed)?;
    file.take(limit).read_to_end(&mut content).map_err(failed)?;
    Ok(content)
}

/// The path at which [`Install::with_scene_file`] puts `file`: `RCCarsDB/<its stem>.sb`.
pub fn scene_path_of(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default();
    format!("RCCarsDB/{}.sb", stem.display())
}

impl Install {
    /// Lays the scene in `file`, of up to 384 MiB, over the install, as a mod of that one file would.
    pub fn with_scene_file(self, file: &Path) -> Result<Self> {
        let content = read_at_most(file, MAX_SCENE_BYTES)?;
        Ok(self.with_source(MemorySource::new().with(&scene_path_of(file), content)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A folder with an install in `game`, and its real path.
    fn with_install() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        fs::create_dir_all(root.join("game/rccarsdb")).unwrap();
        fs::write(root.join("game/rccarsdb/STONE.sb"), "").unwrap();
        fs::write(root.join("game/rccars.pack"), "").unwrap();
        (folder, root)
    }

    #[test]
    fn a_path_lies_in_an_install_whether_or_not_it_exists() {
        let (_folder, root) = with_install();
        for inside in ["game", "game/a", "game/new/folders/a", "new/../game/a"] {
            let found = install_containing(&root.join(inside));
            assert_eq!(found, Some(root.join("game")), "{inside}");
        }
        for outside in ["a", "game2/a", "game/../a", "game/rccarsdb/../../a"] {
            assert_eq!(install_containing(&root.join(outside)), None, "{outside}");
        }
    }

    #[test]
    fn a_mod_of_the_props_is_no_install() {
        let (_folder, root) = with_install();
        fs::remove_file(root.join("game/rccars.pack")).unwrap();
        assert_eq!(install_containing(&root.join("game/a")), None);
    }

    #[cfg(unix)]
    #[test]
    fn links_into_and_out_of_an_install_count_as_inside() {
        let (_folder, root) = with_install();
        fs::create_dir(root.join("music")).unwrap();
        for (link, target) in [
            ("scenes", "game/rccarsdb"),
            ("stone", "game/rccarsdb/STONE.sb"),
            ("dangling", "game/new.png"),
            ("game/Tracks", "../music"),
            ("loop", "loop"),
        ] {
            std::os::unix::fs::symlink(target, root.join(link)).unwrap();
        }
        for inside in [
            "scenes/a",
            "scenes/../a",
            "new/../scenes/a",
            // Unlike Windows, Unix needs a folder to exist before it can leave it again.
            "game/new/../../a",
            "stone",
            "dangling",
            "game/Tracks/a",
        ] {
            let found = install_containing(&root.join(inside));
            assert_eq!(found, Some(root.join("game")), "{inside}");
        }
        for outside in ["game/Tracks/../a", "loop/a"] {
            assert_eq!(install_containing(&root.join(outside)), None, "{outside}");
        }
    }

    #[test]
    fn only_a_path_with_an_anchor_means_the_disk() {
        for path in ["./a", "../a", "/a"] {
            assert!(is_disk_path(Path::new(path)), "{path}");
        }
        for path in ["", "a", "a/./b", ".a"] {
            assert!(!is_disk_path(Path::new(path)), "{path}");
        }
    }

    #[test]
    fn a_file_over_the_limit_is_refused_and_one_at_the_limit_is_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        File::create(&path).unwrap().set_len(1 << 20).unwrap();
        assert_eq!(read_at_most(&path, 1 << 20).unwrap().len(), 1 << 20);
        File::create(&path).unwrap().set_len(1 << 21).unwrap();
        assert_eq!(
            read_at_most(&path, 1 << 20).unwrap_err().message(),
            "2097152 bytes, over the limit of 1 MiB"
        );
    }
}
