//! `dump`: any known file as a tree.

mod chunked;
mod flat;
mod tags;
mod values;

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use rccars_formats::document::{Document, Format};
use rccars_formats::pack::Pack;
use rccars_formats::{AssetPath, Install, Printable, Warnings};
use serde::Serialize;

use super::files::{self, MAX_INPUT_BYTES, MAX_PACK_BYTES, has_extension};
use crate::report::{Report, Status};

/// How many items of a long list are shown without `--all`.
const SHOWN_ITEMS: usize = 3;

/// Show any known file as a tree, with offsets
///
/// Text files are shown as the values that were read from them. A damaged file is shown as far as
/// it can be followed, and exits with 2.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rcinfo demo dump RCCarsDB/stone.sb
  rcinfo demo dump Settings/engine1.ini --json
  rcinfo ~/Games/RCCars dump RCCars.pack --all")]
pub(crate) struct Args {
    /// A path in the install, or else on the disk; one that starts with ./, ../ or / is on the disk
    file: PathBuf,
    /// Show every face, key, frame and number, not just the first few
    #[arg(long)]
    all: bool,
}

#[derive(Debug, Serialize)]
pub(super) struct Dump {
    file: String,
    format: &'static str,
    bytes: usize,
    /// Parents before their children.
    entries: Vec<Entry>,
    /// The error that the format's reader gives for the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Debug, Serialize)]
struct Entry {
    depth: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<usize>,
    name: String,
    value: String,
}

/// Collects the entries of a dump.
struct Tree {
    entries: Vec<Entry>,
    depth: usize,
    /// How many items of a long list to show.
    limit: usize,
}

impl Tree {
    fn add(&mut self, offset: impl Into<Option<usize>>, name: impl Display, value: impl Display) {
        self.entries.push(Entry {
            depth: self.depth,
            offset: offset.into(),
            name: name.to_string(),
            value: value.to_string(),
        });
    }

    /// Makes what `fill` adds the children of the last entry.
    fn below<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = fill(self);
        self.depth -= 1;
        result
    }

    /// Says how much of a list of `len` items the limit hides.
    fn add_rest(&mut self, len: usize) {
        if len > self.limit {
            self.add(
                None,
                "...",
                format!("{} more; --all shows them", len - self.limit),
            );
        }
    }
}

impl Args {
    pub(super) fn run(&self, install: &Install, warnings: &mut Warnings) -> anyhow::Result<Dump> {
        let file = self.file.display().to_string();
        let is_pack = has_extension(&self.file, "pack");
        let limit = if is_pack {
            MAX_PACK_BYTES
        } else {
            MAX_INPUT_BYTES
        };
        let bytes = files::read_input(install, &self.file, limit, warnings)?
            .ok_or_else(|| files::absent(install, &file))?;
        let mut tree = Tree {
            entries: Vec::new(),
            depth: 0,
            limit: if self.all { usize::MAX } else { SHOWN_ITEMS },
        };
        let size = bytes.len();
        let (format, error) = if is_pack {
            chunked::add(&mut tree, &bytes, &tags::PACK, None);
            ("pack", Pack::parse(bytes).err())
        } else if bytes.starts_with(b"RIFF") {
            flat::riff(&mut tree, &bytes);
            ("sound", None)
        } else {
            let format = format_by_path(&self.file).or_else(|| format_by_content(&bytes));
            let format =
                format.with_context(|| format!("{file} is not of a format that can be dumped"))?;
            let parsed = format.parse(&bytes);
            for note in parsed.iter().flat_map(Document::notes) {
                warnings.warn(format!("{file}, {note}"));
            }
            match tags::of(format) {
                Some(tags) => chunked::add(&mut tree, &bytes, tags, parsed.as_ref().ok()),
                None => flat::add(&mut tree, &bytes, format, parsed.as_ref().ok()),
            }
            (format.name(), parsed.err())
        };
        let error = error.map(|error| error.in_file(&file).to_string());
        Ok(Dump {
            file,
            format,
            bytes: size,
            entries: tree.entries,
            error,
        })
    }
}

/// The format that the longest tail of `path` has as a path in an install. That recognises a file
/// in a mod's folder.
fn format_by_path(path: &Path) -> Option<Format> {
    let path = path.to_string_lossy();
    let starts = path.match_indices(['/', '\\']).map(|(slash, _)| slash + 1);
    std::iter::once(0)
        .chain(starts)
        .find_map(|start| Format::of(&AssetPath::new(&path[start..]).ok()?))
}

/// The format that the content suggests, for a file that was moved or renamed.
fn format_by_content(bytes: &[u8]) -> Option<Format> {
    let by_start = match bytes {
        [b'M', b'I', b'S', b'C', ..] => Format::Texture,
        [b'H', b'S', b'R', b'C', ..] => Format::TextTable,
        [b'C', b'S', b'R', b'C', ..] => Format::Options,
        [b'A', b'R', b'A', b'C', ..] => Format::AntennaTable,
        [0x01, 0x38, ..] => Format::Scene,
        [0x10, 0x52, ..] => Format::CompiledSliders,
        [0x50, 0x52, ..] => Format::SoundTable,
        [0x50, 0x22, ..] => Format::Drive,
        [0x20, 0x50, ..] => Format::Player,
        _ => {
            let fits = |format: &Format| match format.parse(bytes) {
                Ok(Document::SliderText(sliders)) => !sliders.keys.is_empty(),
                Ok(Document::Script(script)) => !script.sections.is_empty(),
                parsed => parsed.is_ok(),
            };
            return [
                Format::Walk,
                Format::Path,
                Format::Portrait,
                Format::Script,
                Format::SliderText,
            ]
            .into_iter()
            .find(fits);
        }
    };
    Some(by_start)
}

impl Display for Dump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}: {}, {} bytes",
            Printable(&self.file),
            self.format,
            self.bytes
        )?;
        let margin = if self.entries.iter().any(|entry| entry.offset.is_some()) {
            8
        } else {
            0
        };
        for Entry {
            depth,
            offset,
            name,
            value,
        } in &self.entries
        {
            let offset = offset
                .map(|offset| format!("{offset:08X}"))
                .unwrap_or_default();
            let separator = if value.is_empty() { "" } else { "  " };
            let name = Printable(name);
            let value = Printable(value);
            writeln!(
                f,
                "{offset:margin$}  {}{name}{separator}{value}",
                "  ".repeat(*depth)
            )?;
        }
        if let Some(error) = &self.error {
            writeln!(f, "error: {error}")?;
        }
        Ok(())
    }
}

impl Report for Dump {
    fn status(&self) -> Status {
        if self.error.is_some() {
            Status::FileError
        } else {
            Status::Success
        }
    }
}
