//! Any file of the game, with the reader chosen by its path.
//!
//! ```
//! use rccars_formats::AssetPath;
//! use rccars_formats::document::{Document, Format};
//!
//! let format = Format::of(&AssetPath::new("Settings/engine1.ini")?).expect("a known file");
//! let Document::SliderText(engine) = format.parse(b"Key \"top\"\nValues 1 100 33")? else {
//!     unreachable!()
//! };
//! assert_eq!(engine.get("top").map(|slider| slider.raw), Some(33));
//! # Ok::<(), rccars_formats::Error>(())
//! ```

use crate::antenna::AntennaTable;
use crate::command::Commands;
use crate::csi::{Csi, Image};
use crate::curve::{Polyline, Spline};
use crate::font::Font;
use crate::options::Options;
use crate::player::{Player, portrait};
use crate::recording::{Drive, FlightPath, RoadPath, Walk};
use crate::scene::Scene;
use crate::script::Script;
use crate::slider::Sliders;
use crate::sound_table::SoundTable;
use crate::text::{CodePage, Table};
use crate::{AssetPath, Note, Result};

/// A file format that has a reader here. The pack, which holds the others, is not among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Format {
    /// `.csi`.
    Texture,
    /// `.sb`.
    Scene,
    /// `Settings/*.ini`.
    SliderText,
    /// `Settings/*.crs`.
    CompiledSliders,
    /// `Scripts/*.ini`.
    Script,
    /// `.gm`.
    Commands,
    /// `.bspl`.
    Polyline,
    /// `.spl`.
    Spline,
    /// `CarProfiles/**/*.dat` and `.scg`.
    Drive,
    /// `Profiles/*.dat`.
    Walk,
    /// `.gpf`, of a road car or a vulture.
    Path,
    /// `.tbl`.
    TextTable,
    /// `Language/*/*.dat`.
    FontCodes,
    /// `Sound/*.dat`.
    SoundTable,
    /// `CacheData/*.data`.
    AntennaTable,
    /// `FacesSys/*.tga` and `Faces/*.tga`.
    Portrait,
    /// `.scp`.
    Player,
    /// `RCCars.crs`.
    Options,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Texture,
        Self::Scene,
        Self::SliderText,
        Self::CompiledSliders,
        Self::Script,
        Self::Commands,
        Self::Polyline,
        Self::Spline,
        Self::Drive,
        Self::Walk,
        Self::Path,
        Self::TextTable,
        Self::FontCodes,
        Self::SoundTable,
        Self::AntennaTable,
        Self::Portrait,
        Self::Player,
        Self::Options,
    ];

    /// The format of the file at `path` in an install. Several formats share `.dat`, `.ini` and
    /// `.crs`, so the folder counts too.
    pub fn of(path: &AssetPath) -> Option<Self> {
        let folder = path.top_folder().unwrap_or_default().to_ascii_lowercase();
        let [stem, extension] = [path.stem(), path.extension()].map(str::to_ascii_lowercase);
        Some(match (&*folder, &*extension) {
            (_, "csi") => Self::Texture,
            (_, "sb") => Self::Scene,
            (_, "gm") => Self::Commands,
            (_, "bspl") => Self::Polyline,
            (_, "spl") => Self::Spline,
            (_, "gpf") => Self::Path,
            (_, "tbl") => Self::TextTable,
            (_, "scp") => Self::Player,
            (_, "scg") | ("carprofiles", "dat") => Self::Drive,
            ("settings", "ini") => Self::SliderText,
            ("settings", "crs") => Self::CompiledSliders,
            ("scripts", "ini") => Self::Script,
            ("profiles", "dat") => Self::Walk,
            ("language", "dat") => Self::FontCodes,
            ("sound", "dat" | "ini") => Self::SoundTable,
            ("cachedata", "data") => Self::AntennaTable,
            ("facessys" | "faces", "tga") => Self::Portrait,
            ("", "crs") if stem == "rccars" => Self::Options,
            _ => return None,
        })
    }

    /// What a file of this format is, in lower-case English.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Texture => "texture",
            Self::Scene => "scene",
            Self::SliderText => "slider text",
            Self::CompiledSliders => "compiled sliders",
            Self::Script => "script",
            Self::Commands => "command script",
            Self::Polyline => "line curve",
            Self::Spline => "cubic curve",
            Self::Drive => "car recording",
            Self::Walk => "walk",
            Self::Path => "road or flight path",
            Self::TextTable => "text table",
            Self::FontCodes => "font codes",
            Self::SoundTable => "sound table",
            Self::AntennaTable => "antenna table",
            Self::Portrait => "portrait",
            Self::Player => "player",
            Self::Options => "options",
        }
    }

    /// Whether [`Document::to_bytes`] reproduces an unchanged file byte for byte.
    pub const fn is_lossless(self) -> bool {
        matches!(
            self,
            Self::Texture
                | Self::Scene
                | Self::CompiledSliders
                | Self::Polyline
                | Self::Drive
                | Self::TextTable
                | Self::SoundTable
                | Self::Player
        )
    }

    /// Reads `bytes` as this format.
    pub fn parse(self, bytes: &[u8]) -> Result<Document> {
        Ok(match self {
            Self::Texture => Document::Texture(Csi::parse(bytes)?),
            Self::Scene => Document::Scene(Scene::parse(bytes)?),
            Self::SliderText => Document::SliderText(Sliders::parse_text(bytes)?),
            Self::CompiledSliders => Document::CompiledSliders(Sliders::parse_compiled(bytes)?),
            Self::Script => Document::Script(Script::parse(bytes)?),
            Self::Commands => Document::Commands(Commands::parse(bytes)?),
            Self::Polyline => Document::Polyline(Polyline::parse(bytes)?),
            Self::Spline => Document::Spline(Spline::parse(bytes)?),
            Self::Drive => Document::Drive(Drive::parse(bytes)?),
            Self::Walk => Document::Walk(Walk::parse(bytes)?),
            Self::Path if FlightPath::is_flight(bytes) => {
                Document::FlightPath(FlightPath::parse(bytes)?)
            }
            Self::Path => Document::RoadPath(RoadPath::parse(bytes)?),
            Self::TextTable => Document::TextTable(Table::parse(bytes)?),
            Self::FontCodes => Document::FontCodes(Font::parse_codes(bytes, CodePage::Western)),
            Self::SoundTable => Document::SoundTable(SoundTable::parse(bytes)?),
            Self::AntennaTable => Document::AntennaTable(AntennaTable::parse(bytes)?),
            Self::Portrait => Document::Portrait(portrait::parse(bytes)?),
            Self::Player => Document::Player(Box::new(Player::parse(bytes)?)),
            Self::Options => Document::Options(Options::parse(bytes)?),
        })
    }
}

/// The content of a file of any [`Format`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Document {
    /// From [`Format::Texture`].
    Texture(Csi),
    /// From [`Format::Scene`].
    Scene(Scene),
    /// From [`Format::SliderText`].
    SliderText(Sliders),
    /// From [`Format::CompiledSliders`].
    CompiledSliders(Sliders),
    /// From [`Format::Script`].
    Script(Script),
    /// From [`Format::Commands`].
    Commands(Commands),
    /// From [`Format::Polyline`].
    Polyline(Polyline),
    /// From [`Format::Spline`].
    Spline(Spline),
    /// From [`Format::Drive`].
    Drive(Drive),
    /// From [`Format::Walk`].
    Walk(Walk),
    /// From a road car's [`Format::Path`].
    RoadPath(RoadPath),
    /// From a vulture's [`Format::Path`].
    FlightPath(FlightPath),
    /// From [`Format::TextTable`].
    TextTable(Table),
    /// From [`Format::FontCodes`], as Windows-1252: the file does not name its code page.
    FontCodes(String),
    /// From [`Format::SoundTable`].
    SoundTable(SoundTable),
    /// From [`Format::AntennaTable`].
    AntennaTable(AntennaTable),
    /// From [`Format::Portrait`].
    Portrait(Image),
    /// From [`Format::Player`].
    Player(Box<Player>),
    /// From [`Format::Options`].
    Options(Options),
}

impl Document {
    /// Writes the file. A [lossless](Format::is_lossless) format that was not changed gives the bytes
    /// that were read; the others give the same values.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        match self {
            Self::Texture(texture) => Ok(texture.to_bytes()),
            Self::Scene(scene) => Ok(scene.to_bytes()),
            Self::SliderText(sliders) => sliders.to_text(),
            Self::CompiledSliders(sliders) => sliders.to_compiled(),
            Self::Script(script) => script.to_bytes(),
            Self::Commands(commands) => commands.to_bytes(),
            Self::Polyline(curve) => curve.to_bytes(),
            Self::Spline(curve) => curve.to_bytes(),
            Self::Drive(drive) => drive.to_bytes(),
            Self::Walk(walk) => walk.to_bytes(),
            Self::RoadPath(path) => path.to_bytes(),
            Self::FlightPath(path) => path.to_bytes(),
            Self::TextTable(table) => table.to_bytes(),
            Self::FontCodes(codes) => Font::codes_to_bytes(codes, CodePage::Western),
            Self::SoundTable(table) => table.to_bytes(),
            Self::AntennaTable(table) => table.to_bytes(),
            Self::Portrait(picture) => portrait::to_bytes(picture),
            Self::Player(player) => player.to_bytes(),
            Self::Options(options) => options.to_bytes(),
        }
    }

    /// The lines of a text file that were probably meant as values but could not be read as such.
    pub fn notes(&self) -> &[Note] {
        match self {
            Self::SliderText(sliders) => sliders.notes(),
            Self::Script(script) => script.notes(),
            Self::Commands(commands) => commands.notes(),
            Self::Spline(curve) => curve.notes(),
            _ => &[],
        }
    }
}
