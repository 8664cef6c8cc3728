//! `textures`: every picture under the name by which a mod replaces it.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rccars_formats::csi::Csi;
use rccars_formats::scene::Scene;
use rccars_formats::{AssetPath, Install, Printable, Warnings};
use serde::Serialize;

use super::{files, picture};
use crate::output::Output;
use crate::report::{Name, Report};
use crate::scenes::track_named;

/// List the textures, embedded ones too, or export them as PNG
///
/// Each has the name that it needs in a mod's folder `textures`. Those that a track embeds are
/// TRACK/NAME.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rcinfo demo textures
  rcinfo demo textures --scene Car
  rcinfo demo textures sea sand --out my-mod/textures")]
pub(crate) struct Args {
    /// Keep to names that contain one of these words
    words: Vec<String>,
    /// Keep to the textures of one scene, such as beach_1 or Car
    #[arg(long)]
    scene: Option<crate::scenes::SceneArg>,
    /// Write each as NAME.png into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Debug, Serialize)]
pub(super) struct Listing {
    textures: Vec<Row>,
    folder: Option<String>,
}

#[derive(Debug, Serialize)]
struct Row {
    name: Name,
    width: u32,
    height: u32,
    /// The texture's file, or the scene that embeds it.
    file: Name,
}

struct Found {
    name: AssetPath,
    file: String,
    /// The picture, if a scene embeds it. Other textures are read one at a time, because together
    /// they are large.
    embedded: Option<Csi>,
}

impl Args {
    pub(super) fn run(
        &self,
        install: &Install,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Listing> {
        let found = self.find(install, warnings)?;
        anyhow::ensure!(
            !found.is_empty(),
            "no texture has such a name. Leave out the words to list them all"
        );
        let textures = super::textures(install);
        let load = |found: &Found| {
            found
                .embedded
                .clone()
                .map_or_else(|| textures.load(found.name.as_str()), Ok)
        };
        if let Some(folder) = &self.out {
            // If one file is refused, none is written.
            found.par_iter().try_for_each(|found| {
                let path = found.png_below(folder);
                self.output.check_place(&path)?;
                if self.output.protects(&path)
                    && let Ok(texture) = load(found)
                {
                    export(&texture, &path, self.output.dry_run())?;
                }
                anyhow::Ok(())
            })?;
        }
        let progress = files::progress_bar("Reading", found.len());
        let rows = found.par_iter().map(|found| {
            progress.inc(1);
            let texture = match load(found) {
                Ok(texture) => texture,
                Err(error) => return Ok(Err(error)),
            };
            if let Some(folder) = &self.out {
                export(&texture, &found.png_below(folder), self.output)?;
            }
            let name = found.name.as_str().into();
            anyhow::Ok(Ok(Row {
                name,
                width: texture.width(),
                height: texture.height(),
                file: found.file.as_str().into(),
            }))
        });
        let rows = rows.collect::<anyhow::Result<Vec<_>>>()?;
        Ok(Listing {
            textures: rows
                .into_iter()
                .filter_map(|row| warnings.or_warn(row, "it is left out"))
                .collect(),
            folder: self.out.as_ref().map(|folder| folder.display().to_string()),
        })
    }

    /// The wanted textures, sorted by name.
    fn find(&self, install: &Install, warnings: &mut Warnings) -> anyhow::Result<Vec<Found>> {
        let textures = super::textures(install);
        let mut all = BTreeMap::new();
        let mut add = |name: &str, file: &str, embedded| {
            let Ok(name) = AssetPath::new(name) else {
                return;
            };
            let has = |word: &String| name.key().contains(&word.to_ascii_lowercase());
            if self.words.is_empty() || self.words.iter().any(has) {
                all.entry(name.clone()).or_insert(Found {
                    name,
                    file: file.to_owned(),
                    embedded,
                });
            }
        };
        let scenes: Vec<_> = match &self.scene {
            Some(scenes) => scenes
                .resolve(install)?
                .iter()
                .map(|scene| scene.path().to_owned())
                .collect(),
            None => {
                for path in install.files().filter(|path| path.extension() == "csi") {
                    if let Some(file) = textures.path(path.stem()) {
                        add(path.stem(), &file, None);
                    }
                }
                install
                    .files()
                    .filter(|path| path.extension() == "sb")
                    .map(AssetPath::to_string)
                    .collect()
            }
        };
        for path in &scenes {
            let Some(scene) = warnings.or_warn(
                install.parse(path, Scene::parse),
                "its pictures are left out",
            ) else {
                continue;
            };
            let is_track = track_named(install, path).is_some();
            let models = scene.models();
            for texture in scene.textures() {
                let name = texture.name();
                let file = textures.path(name);
                if scene.embedded_picture(texture).is_none() {
                    if let Some(file) = file {
                        add(name, &file, None);
                    }
                } else if let Some(picture) =
                    warnings.or_warn(textures.load_declared(&scene, texture), "it is left out")
                {
                    // A mod's bare name replaces every picture of that name, so a picture whose
                    // name is shared gets its model's name in front.
                    let is_shared = is_track || file.is_some_and(|file| !install.is_modded(&file));
                    let owner = models.iter().find(|model| {
                        is_shared && model.textures().any(|other| other.node.is_named(name))
                    });
                    let prefix = owner.map_or(String::new(), |model| format!("{}/", model.name()));
                    add(&format!("{prefix}{name}"), path, Some(picture));
                }
            }
        }
        Ok(all.into_values().collect())
    }
}

impl Found {
    fn png_below(&self, folder: &Path) -> PathBuf {
        self.name.below(folder).with_added_extension("png")
    }
}

fn export(texture: &Csi, path: &Path, output: Output) -> anyhow::Result<()> {
    picture::check_size(texture.width(), texture.height())?;
    output
        .save(path, "", &rccars_build::encode_png(&texture.decode())?)
        .map(drop)
}

impl Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Row {
            name,
            width,
            height,
            file,
        } in &self.textures
        {
            writeln!(
                f,
                "{:<36} {width:>5} x {height:<5} {file}",
                name.to_string()
            )?;
        }
        let count = self.textures.len();
        match &self.folder {
            Some(folder) => write!(f, "Wrote {count} textures into {}", Printable(folder)),
            None => write!(f, "{count} textures"),
        }
    }
}

impl Report for Listing {}
