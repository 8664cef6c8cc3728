//! Writing files. Every write is checked first, so that no install is changed and no work is lost.

use std::fmt::{self, Display};
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use clap::builder::{PathBufValueParser, TypedValueParser};
use rccars_formats::{Error, Printable, install_containing, is_preview, write_atomically_with};
use serde::Serialize;

use crate::data::files::has_extension;
use crate::report::Report;

/// The extensions of well-known formats. An output with one of these suggests that the user expects
/// a conversion.
#[rustfmt::skip]
const CONVERSIONS: [&str; 24] = [
    "bmp", "csi", "dds", "gif", "jpeg", "jpg", "png", "svg", "tga", "webp",
    "fbx", "glb", "gltf", "obj", "flac", "mp3", "ogg", "wav", "avi", "mp4", "ini", "json", "7z", "zip",
];

/// How a command writes its files.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Output {
    /// Write into an install, and replace files that have other content
    #[arg(long)]
    force: bool,
    #[arg(skip)]
    is_preview: bool,
    #[arg(skip)]
    is_dry_run: bool,
}

/// The error for a write that is refused, as opposed to one that failed.
#[derive(Debug)]
pub(crate) struct WriteRefused(String);

impl Display for WriteRefused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WriteRefused {}

impl Output {
    /// The same for a preview, such as a plot, which may replace an earlier preview without
    /// `--force`.
    pub(crate) fn preview(self) -> Self {
        Self {
            is_preview: true,
            ..self
        }
    }

    /// The same as a dry run, which gives the same refusals but writes nothing.
    pub(crate) fn dry_run(self) -> Self {
        Self {
            is_dry_run: true,
            ..self
        }
    }

    /// Whether there is a file at `path` that must not be replaced with other content.
    pub(crate) fn protects(self, path: &Path) -> bool {
        let holds_work = path.symlink_metadata().is_ok_and(|old| old.len() > 0);
        holds_work && !self.force && !(self.is_preview && is_preview(path))
    }

    /// Refuses a `path` that lies in an install, unless writing is forced.
    pub(crate) fn check_outside_installs(self, path: &Path) -> Result<(), WriteRefused> {
        match install_containing(path) {
            Some(game) if !self.force => Err(WriteRefused(format!(
                "{} belongs to the install in {}. Write to another folder and use that with --mod, or add --force",
                path.display(),
                game.display()
            ))),
            _ => Ok(()),
        }
    }

    /// Refuses a `path` at which no file may be written, whatever its content.
    pub(crate) fn check_place(self, path: &Path) -> Result<(), WriteRefused> {
        self.check_outside_installs(path)?;
        check_not_blocked(path)
    }

    /// Writes `bytes` to `path`, whole or not at all. `content` describes them in the report.
    pub(crate) fn save(
        self,
        path: &Path,
        content: impl Display,
        bytes: &[u8],
    ) -> anyhow::Result<Written> {
        self.save_text(path, content, |out| out.write_all(bytes))
    }

    /// Like [`save`](Self::save), for content that `fill` streams.
    pub(crate) fn save_text(
        self,
        path: &Path,
        content: impl Display,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<Written> {
        self.save_with(path, content, |out| {
            fill(out).map_err(|cause| Error::io(path, &cause))
        })
    }

    /// Like [`save`](Self::save), for content whose making can fail.
    pub(crate) fn save_with(
        self,
        path: &Path,
        content: impl Display,
        fill: impl FnOnce(&mut dyn Write) -> rccars_formats::Result<()>,
    ) -> anyhow::Result<Written> {
        self.check_place(path)?;
        if self.protects(path) {
            if !has_content(path, fill)? {
                let shown = path.display();
                let reason =
                    format!("{shown} exists with other content. Add --force to replace it");
                return Err(WriteRefused(reason).into());
            }
        } else if !self.is_dry_run {
            create_folders(path)?;
            write_atomically_with(path, fill)?;
        }
        Ok(Written {
            file: path.display().to_string(),
            bytes: fs::metadata(path).map_or(0, |file| file.len()),
            content: content.to_string(),
        })
    }
}

/// Refuses a `path` that is a folder, or that has a file in place of one of its folders.
pub(crate) fn check_not_blocked(path: &Path) -> Result<(), WriteRefused> {
    if names_folder(path) {
        let shown = path.display();
        return Err(WriteRefused(format!("{shown} is a folder, not a file")));
    }
    let mut folders = path.ancestors().skip(1);
    match folders.find(|folder| folder.symlink_metadata().is_ok()) {
        Some(file) if !file.is_dir() => {
            Err(WriteRefused(format!("{} is not a folder", file.display())))
        }
        _ => Ok(()),
    }
}

/// Whether `path` is a folder, or ends in a slash and so means one.
pub(crate) fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

/// Makes the folders in which the file `path` is to lie.
pub(crate) fn create_folders(path: &Path) -> anyhow::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}

/// Whether the file at `path` has exactly the content that `fill` writes. Both are streamed, so
/// they need not fit into memory.
pub(crate) fn has_content(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> rccars_formats::Result<()>,
) -> rccars_formats::Result<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    let failed = |cause| Error::io(path, &cause);
    let mut comparison = Comparison {
        old: BufReader::new(File::open(path).map_err(failed)?),
        is_equal: true,
    };
    fill(&mut comparison)?;
    Ok(comparison.is_equal && comparison.old.read(&mut [0]).map_err(failed)? == 0)
}

/// Compares what is written to it with an old file.
struct Comparison {
    old: BufReader<File>,
    is_equal: bool,
}

impl Write for Comparison {
    fn write(&mut self, new: &[u8]) -> io::Result<usize> {
        if self.is_equal {
            let mut old = Vec::with_capacity(new.len());
            let mut next = self.old.by_ref().take(new.len() as u64);
            next.read_to_end(&mut old)?;
            self.is_equal = old == new;
        }
        Ok(new.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A parser of the name of an exported file. Its extension, if any, is one of `extensions`.
pub(crate) fn named_as(
    extensions: &'static [&'static str],
) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| {
        let is_known = extensions.iter().any(|known| has_extension(&path, known));
        if is_known || path.extension().is_none() {
            return Ok(path);
        }
        Err(format!(
            "the name must end in .{}",
            extensions.join(" or .")
        ))
    })
}

/// A parser of the name of a file in one of the game's formats, whose usual extension is `own`. It
/// accepts any name but one with the extension of another well-known format.
pub(crate) fn not_misnamed(own: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| match promised_conversion(&path, own) {
        Some(other) => Err(format!("the file is a .{own}, and cannot be a .{other}")),
        None => Ok(path),
    })
}

/// The well-known format other than `own` that the extension of `path` promises.
pub(crate) fn promised_conversion(path: &Path, own: &str) -> Option<&'static str> {
    let mut formats = CONVERSIONS.into_iter();
    formats.find(|&format| format != own && has_extension(path, format))
}

/// The report of a command that writes one file.
#[derive(Debug, Serialize)]
pub(crate) struct Written {
    file: String,
    bytes: u64,
    content: String,
}

impl Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = Printable(&self.file);
        let content = Printable(&self.content);
        write!(f, "Wrote {file} ({} bytes): {content}", self.bytes)
    }
}

impl Report for Written {}
