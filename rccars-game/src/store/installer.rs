//! Copies a mod into the mods folder, or updates the copy, without losing what the player has
//! changed in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rccars_build::Mod;
use rccars_formats::{AssetPath, Error, ErrorKind, install_containing, read_at_most};
use rccars_fx::phrase;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::document::Stored;
use super::{Document, Folders, Saver, hexadecimal};
use crate::files::{children, has_extension};
use crate::notices::Notices;

/// The hidden folder inside the mods folder that holds the receipts.
const RECEIPTS: &str = ".installed";
/// The limits for an installed mod. Anything larger is probably some other folder that was dropped
/// by mistake, and can still be moved in by hand.
const MAX_BYTES: u64 = 1 << 30;
const MAX_FILES: usize = 8000;

/// What was last installed under one name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Receipt {
    /// The path of the original.
    origin: String,
    /// The original's stamp when it was copied, in hexadecimal.
    stamp: String,
    /// The hash of each file, by its path in the mods folder.
    files: BTreeMap<String, String>,
}

impl Stored for Receipt {
    const VERSION: i64 = 1;
}

/// Where an installed mod came from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Origin {
    pub(crate) path: PathBuf,
    /// Its stamp when it was last copied.
    pub(crate) stamp: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Installer {
    mods: PathBuf,
    replaced: PathBuf,
}

impl Installer {
    pub(crate) fn new(folders: &Folders) -> Self {
        Self {
            mods: folders.mods(),
            replaced: folders.replaced(),
        }
    }

    /// Where the mod called `name` was dropped from, if it is one that may be edited there.
    pub(crate) fn origin(&self, name: &str) -> Option<Origin> {
        let file = self.receipt(name, &mut Notices::default());
        let receipt = file.value().filter(|receipt| !receipt.origin.is_empty())?;
        let path = PathBuf::from(&receipt.origin);
        // A zip is not watched, because the next download of that name may be another mod.
        (!is_zip(&path)).then(|| Origin {
            path,
            stamp: u64::from_str_radix(&receipt.stamp, 16).unwrap_or_default(),
        })
    }

    /// Removes the receipts of mods that are gone, so that they do not apply to a later mod of the
    /// same name.
    pub(crate) fn forget_removed(&self) {
        for path in children(&self.mods.join(RECEIPTS)) {
            let name = path.file_stem().unwrap_or_default();
            let is_gone = matches!(self.mods.join(name).try_exists(), Ok(false));
            if is_gone && has_extension(&path, &["toml"]) {
                // A receipt that cannot be removed does little harm, since replaced files are
                // always kept.
                let _ = fs::remove_file(path);
            }
        }
    }

    /// Copies `source`, whose stamp is `stamp`, and returns the name of the copy. A zip stays a zip,
    /// and anything else becomes a folder.
    ///
    /// Files that the player has added to an earlier copy stay. Any other file that has to go is
    /// kept in `replaced`, unless it is an untouched earlier version from the same place.
    pub(crate) fn install(
        &self,
        source: &Mod,
        stamp: u64,
        notices: &mut Notices,
    ) -> Result<String> {
        let origin = std::path::absolute(source.path())?;
        let name = self.name_for(&origin);
        if let Some(game) = install_containing(&self.mods.join(&name)) {
            bail!("the mods folder lies in the game in {}", game.display());
        }
        let mut file = self.receipt(&name, notices);
        let earlier = file.value().cloned().unwrap_or_default();
        let mut receipt = Receipt {
            origin: origin.to_str().unwrap_or_default().to_owned(),
            stamp: hexadecimal(stamp),
            files: BTreeMap::new(),
        };
        let is_update = !earlier.origin.is_empty() && earlier.origin == receipt.origin;
        let mut copy = |path: &str, bytes: Vec<u8>| -> Result<()> {
            let path = AssetPath::new(path)?;
            let installed = earlier.files.get(path.as_str()).filter(|_| is_update);
            self.replace(&path, &bytes, installed, notices)?;
            receipt.files.insert(path.as_str().to_owned(), hash(&bytes));
            Ok(())
        };
        if is_zip(&origin) {
            copy(&name, read_at_most(&origin, MAX_BYTES)?)?;
        } else {
            self.check_size(source)?;
            for path in source.shared_files() {
                copy(
                    &format!("{name}/{path}"),
                    source.files().read(path.as_str())?,
                )?;
            }
        }
        // Where the disk ignores case, a file whose name has changed only in that is still the same.
        let is_wanted = |old: &str| {
            receipt
                .files
                .keys()
                .any(|new| new.eq_ignore_ascii_case(old))
        };
        for path in earlier.files.keys().filter(|path| !is_wanted(path)) {
            let path = AssetPath::new(path)?;
            if let Some(old) = self.read(&path)? {
                self.keep(&path, &old, notices)?;
                fs::remove_file(path.below(&self.mods))?;
            }
        }
        file.save(&receipt, &Saver::start());
        Ok(name)
    }

    fn receipt(&self, name: &str, notices: &mut Notices) -> Document<Receipt> {
        Document::open(
            self.mods.join(RECEIPTS).join(format!("{name}.toml")),
            notices,
        )
    }

    /// The name for the copy of `origin`. It is valid and visible on every system, and has the
    /// letter case of an earlier copy.
    fn name_for(&self, origin: &Path) -> String {
        let name = if origin.is_dir() || is_zip(origin) {
            origin.file_name()
        } else {
            origin.file_stem()
        };
        let name = name
            .unwrap_or_default()
            .to_string_lossy()
            .replace([':', '\\'], "_");
        let name = Some(name.trim_matches(['.', ' ']))
            .filter(|name| !name.is_empty())
            .unwrap_or("mod");
        children(&self.mods)
            .filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()))
            .find(|other| other.eq_ignore_ascii_case(name))
            .unwrap_or_else(|| name.to_owned())
    }

    fn check_size(&self, source: &Mod) -> Result<()> {
        let files = source.files();
        let count = source.shared_files().count();
        ensure!(count > 0, "it holds no files");
        let sizes = source.shared_files().map(|path| files.size(path.as_str()));
        ensure!(
            count <= MAX_FILES && sizes.sum::<Result<u64, _>>()? <= MAX_BYTES,
            "it holds over {MAX_FILES} files or {} GiB. If it is a mod, move it into {}",
            MAX_BYTES >> 30,
            self.mods.display()
        );
        Ok(())
    }

    /// Writes one file. `installed` is the hash that it had when it last came from the same place.
    fn replace(
        &self,
        path: &AssetPath,
        bytes: &[u8],
        installed: Option<&String>,
        notices: &mut Notices,
    ) -> Result<()> {
        let target = path.below(&self.mods);
        // The player's edits to the copy stay until the original file changes too.
        if installed == Some(&hash(bytes)) && target.is_file() {
            return Ok(());
        }
        if let Some(old) = self.read(path)?
            && old != bytes
            && installed != Some(&hash(&old))
        {
            self.keep(path, &old, notices)?;
        }
        Ok(super::save(&target, bytes)?)
    }

    fn read(&self, path: &AssetPath) -> Result<Option<Vec<u8>>, Error> {
        match read_at_most(&path.below(&self.mods), MAX_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            bytes => bytes.map(Some),
        }
    }

    fn keep(&self, path: &AssetPath, bytes: &[u8], notices: &mut Notices) -> Result<(), Error> {
        let copy = super::keep_copy(bytes, |number| {
            path.below(&self.replaced.join(number.to_string()))
        })?;
        log::info!("{path} as it was is kept as {}", copy.display());
        notices.inform(phrase!(
            "The files that were replaced are kept in {folder}",
            folder = self.replaced.display()
        ));
        Ok(())
    }
}

fn is_zip(path: &Path) -> bool {
    has_extension(path, &["zip"]) && !path.is_dir()
}

fn hash(bytes: &[u8]) -> String {
    hexadecimal(xxh3_64(bytes))
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;
    use crate::store;
    use crate::testing::folder_with;

    fn install(user: &TempDir, origin: &Path) {
        let installer = Installer::new(&Folders::new(Some(user.path())));
        installer
            .install(&Mod::open(origin).unwrap(), 0, &mut Notices::default())
            .unwrap();
    }

    fn text(user: &TempDir, path: &str) -> Option<String> {
        fs::read_to_string(user.path().join(path)).ok()
    }

    #[test]
    fn installing_again_keeps_all_that_the_player_made() {
        let work = folder_with(&[
            ("pack/sounds/a.wav", b"a1"),
            ("pack/sounds/b.wav", b"b1"),
            ("pack/sounds/c.wav", b"c1"),
            ("pack/sounds/d.wav", b"d1"),
        ]);
        let origin = work.path().join("pack");
        let user = tempfile::tempdir().unwrap();
        install(&user, &origin);
        for name in ["b", "c", "own"] {
            let path = user.path().join(format!("mods/pack/sounds/{name}.wav"));
            store::save(&path, b"mine").unwrap();
        }
        store::save(&origin.join("sounds/a.wav"), b"a2").unwrap();
        store::save(&origin.join("sounds/b.wav"), b"b2").unwrap();
        fs::remove_file(origin.join("sounds/d.wav")).unwrap();
        install(&user, &origin);

        let found = |folder: &str| {
            ["a", "b", "c", "d", "own"].map(|name| {
                text(&user, &format!("{folder}/pack/sounds/{name}.wav")).unwrap_or_default()
            })
        };
        assert_eq!(found("mods"), ["a2", "b2", "mine", "", "mine"]);
        assert_eq!(found("replaced/1"), ["", "mine", "", "d1", ""]);
    }

    #[test]
    fn a_namesake_from_another_place_does_not_destroy_the_only_copy_of_the_first() {
        let work = folder_with(&[("a/untitled.glb", b"first"), ("b/untitled.glb", b"second")]);
        let user = tempfile::tempdir().unwrap();
        install(&user, &work.path().join("a/untitled.glb"));
        install(&user, &work.path().join("b/untitled.glb"));
        assert_eq!(
            text(&user, "mods/untitled/tracks/untitled.glb").unwrap(),
            "second"
        );
        assert_eq!(
            text(&user, "replaced/1/untitled/tracks/untitled.glb").unwrap(),
            "first"
        );
    }

    #[test]
    fn a_version_1_receipt_loads_whole_and_goes_with_its_mod() {
        let sample = include_bytes!("../../tests/samples/receipt-1.toml");
        let user = folder_with(&[("mods/.installed/attic.toml", sample)]);
        let installer = Installer::new(&Folders::new(Some(user.path())));
        let expected = Origin {
            path: "/home/zoe/Blender/attic.glb".into(),
            stamp: 0x0b6e_2f7d_91c4_a358,
        };
        assert_eq!(installer.origin("attic"), Some(expected));
        let receipt = installer.receipt("attic", &mut Notices::default());
        assert_eq!(
            receipt.value().unwrap().files["attic/tracks/attic.glb"],
            "7d03c5e8a2f1b946"
        );

        installer.forget_removed();
        assert_eq!(installer.origin("attic"), None);
    }
}
