//! Saving so that a crash leaves the old file or the new one, never a part.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::{Error, Result};

/// Replaces the file at `path` with `bytes` in one step. Its folder must exist. A link stays, and
/// the file that it leads to is replaced.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically_with(path, |file| {
        file.write_all(bytes)
            .map_err(|cause| Error::io(path, &cause))
    })
}

/// Like [`write_atomically`], for content that `fill` streams. If it fails, `path` is untouched.
pub fn write_atomically_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let failed = |cause: io::Error| Error::io(path, &cause);
    if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        // Renaming would replace a device or a pipe rather than write to it.
        return Err(Error::invalid("exists and is not a plain file").in_file(path.display()));
    }
    let target = match fs::canonicalize(path) {
        Ok(target) if path.is_symlink() => target,
        _ => path.to_owned(),
    };
    let folder = target.parent().filter(|folder| folder != &Path::new(""));
    let mut draft = tempfile::Builder::new()
        .prefix(".rccars-")
        // `create_new` keeps the usual permissions, where a temporary file would be private.
        .make_in(folder.unwrap_or(Path::new(".")), |draft| {
            fs::File::create_new(draft)
        })
        .map_err(failed)?;

    let mut buffered = BufWriter::new(draft.as_file_mut());
    fill(&mut buffered).map_err(|error| error.in_file(path.display()))?;
    buffered.flush().map_err(failed)?;
    drop(buffered);
    draft.as_file().sync_all().map_err(failed)?;
    draft.persist(target).map_err(|stuck| failed(stuck.error))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_save_leaves_only_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("save");
        write_atomically(&path, b"old").unwrap();

        let failure = write_atomically_with(&path, |file| {
            file.write_all(b"half").unwrap();
            Err(Error::invalid("stopped"))
        });

        assert_eq!(failure.unwrap_err().message(), "stopped");
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_and_its_file_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let [link, file] = ["link", "file"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        std::os::unix::fs::symlink("file", &link).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(file).unwrap(), b"new");
    }

    #[test]
    fn a_missing_folder_is_an_error_that_names_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let error = write_atomically(&folder.path().join("absent/save"), b"").unwrap_err();
        assert!(error.file().unwrap().ends_with("save"), "{error}");
    }
}
