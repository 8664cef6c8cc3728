//! The scene argument of a command: one scene, or every track.

use std::convert::Infallible;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context as _, bail};
use rccars_formats::catalog::TrackId;
use rccars_formats::scene::Scene;
use rccars_formats::{AssetPath, Install, Printable, is_disk_path, scene_path_of};

/// The word that stands for a scene that is left out.
pub(crate) const EVERY_TRACK: &str = "all";

pub(crate) const NO_TRACKS: &str =
    "the install has no tracks: RCCarsDB holds none of beach_1.sb to urban_2.sb";

/// A command's scene argument. Declare it as `#[arg(default_value = EVERY_TRACK)] scene: SceneArg`.
#[derive(Clone, Debug)]
pub(crate) enum SceneArg {
    EveryTrack,
    Named(String),
}

impl FromStr for SceneArg {
    type Err = Infallible;

    fn from_str(word: &str) -> Result<Self, Infallible> {
        Ok(match word {
            EVERY_TRACK => Self::EveryTrack,
            // The context lays such a file over the install, under this name.
            path if is_disk_path(Path::new(path)) => Self::Named(scene_path_of(Path::new(path))),
            name => Self::Named(name.to_owned()),
        })
    }
}

impl SceneArg {
    /// The scenes that the argument stands for. Each of them exists.
    pub(crate) fn resolve(&self, install: &Install) -> anyhow::Result<Vec<SceneFile>> {
        let tracks = install.tracks();
        let Self::Named(name) = self else {
            if tracks.is_empty() {
                bail!(NO_TRACKS);
            }
            let paths = tracks.iter().map(|track| track.scene_path());
            return paths.map(|path| SceneFile::new(&path, true)).collect();
        };

        let candidates = [
            format!("RCCarsDB/{name}.sb"),
            format!("RCCarsDB/{name}"),
            format!("{name}.sb"),
            name.clone(),
        ];
        let path = candidates.iter().find(|path| install.contains(path));
        let path = path.with_context(|| {
            let names: Vec<_> = tracks.iter().map(|track| track.name()).collect();
            format!(
                "the install has no scene `{name}`. Its tracks are: {}",
                names.join(", ")
            )
        })?;
        Ok(vec![SceneFile::new(path, false)?])
    }
}

/// The install's track of this bare name or path.
pub(crate) fn track_named(install: &Install, name: &str) -> Option<TrackId> {
    TrackId::new(name).filter(|track| install.tracks().contains(track))
}

/// A scene that the install has.
#[derive(Clone, Debug)]
pub(crate) struct SceneFile {
    path: AssetPath,
    one_of_many: bool,
}

impl SceneFile {
    fn new(path: &str, one_of_many: bool) -> anyhow::Result<Self> {
        let path = AssetPath::new(path)?;
        Ok(Self { path, one_of_many })
    }

    /// The path in the install.
    pub(crate) fn path(&self) -> &str {
        self.path.as_str()
    }

    pub(crate) fn parse(&self, install: &Install) -> anyhow::Result<Scene> {
        Ok(install.parse(self.path(), Scene::parse)?)
    }

    /// The track that the scene is, for commands that need one.
    pub(crate) fn track(&self, install: &Install) -> anyhow::Result<TrackId> {
        track_named(install, self.path()).with_context(|| format!("{} is not a track", self.path))
    }

    /// Where this scene's output goes: `out`, or `out-beach_1.obj` when every track is written.
    pub(crate) fn output(&self, out: &Path) -> PathBuf {
        if !self.one_of_many {
            return out.to_owned();
        }
        let mut name = out.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{self}"));
        if let Some(extension) = out.extension() {
            name.push(".");
            name.push(extension);
        }
        out.with_file_name(name)
    }
}

impl Display for SceneFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(self.path.stem()).fmt(f)
    }
}
