//! Which of a mod's files belong to one of its tracks or cars.

use std::collections::BTreeSet;

use rccars_formats::catalog::{TrackId, TrackInfo};
use rccars_formats::scene::{NodeKind, Scene};
use rccars_formats::script::Script;
use rccars_formats::{AssetPath, Error, Install, Result, Textures, Warnings};

use super::Addition;
use crate::Mod;
use crate::added_car::AddedCar;
use crate::added_track::AddedTrack;
use crate::generate::Registry;
use crate::mods::layer::{self, Layer};
use crate::mods::layout::{self, Kind};

/// What an added track or car is made from in its mod.
pub(super) enum AdditionSource {
    Car(AddedCar),
    Track(AddedTrack),
    /// A track in the game's own formats.
    Scene(TrackId),
}

impl AdditionSource {
    /// Finds `addition` in a mod. Of several files with its name the last one counts, as it does
    /// when the mod is laid over an install.
    pub(super) fn find(the_mod: &Mod, addition: &Addition) -> Option<Self> {
        match addition {
            Addition::Car(name) => the_mod
                .added_cars()
                .filter(|car| car.name == *name)
                .last()
                .map(Self::Car),
            Addition::Track(id) => {
                let model = the_mod
                    .added_tracks()
                    .filter(|track| track.id == *id)
                    .last();
                let is_scene = !id.is_reserved() && the_mod.files.contains(&id.scene_path());
                model
                    .map(Self::Track)
                    .or_else(|| is_scene.then(|| Self::Scene(id.clone())))
            }
        }
    }

    pub(super) fn of(the_mod: &Mod, addition: &Addition) -> Result<Self> {
        Self::find(the_mod, addition)
            .ok_or_else(|| Error::invalid(format_args!("it has no {addition}")))
    }

    /// The files of the mod that it is compiled from, or would be if they were there.
    pub(super) fn sources(&self) -> BTreeSet<AssetPath> {
        match self {
            Self::Car(car) => car.sources(),
            Self::Track(track) => track.sources(),
            Self::Scene(_) => BTreeSet::new(),
        }
    }

    pub(super) fn register(self, registry: &mut Registry) {
        match self {
            Self::Car(car) => car.register(registry),
            Self::Track(track) => track.register(registry),
            Self::Scene(_) => {}
        }
    }

    /// Leaves in its mod's `layer` only the files that the game reads for it and does not have.
    pub(super) fn keep_parts(&self, layer: &mut Layer, game: &Install) {
        let (wanted, music) = match self {
            Self::Car(_) => (BTreeSet::new(), None),
            Self::Track(track) => (BTreeSet::new(), track.music()),
            Self::Scene(id) => {
                let files = Install::from_source(layer.clone());
                let info = TrackInfo::load(&files, id, &mut Warnings::new());
                (scene_parts(&files, &info, game), info.music)
            }
        };
        let music = music.and_then(|name| AssetPath::new(name.trim()).ok());
        let is_its_music = |source: &AssetPath| {
            let is_named = |name: &AssetPath| {
                [source.stem(), source.file_name()]
                    .iter()
                    .any(|own| own.eq_ignore_ascii_case(name.file_name()))
            };
            matches!(Kind::of(source), Kind::Music(_) | Kind::GameMusic)
                && music.as_ref().is_some_and(is_named)
        };
        layer.entries.retain(|target, entry| {
            (wanted.contains(target) || is_its_music(&entry.source))
                && !replaces_game_file(target, game)
        });
    }
}

/// Whether a file at `path` would take the place of one of `game`.
pub(super) fn replaces_game_file(path: &AssetPath, game: &Install) -> bool {
    // A picture wins over those of its name in every folder, unless it lies in the folder of one track.
    let is_for_all_tracks = path.extension() == "csi" && path.key().matches('/').count() == 1;
    let is_namesake = |other: &AssetPath| other.file_name().eq_ignore_ascii_case(path.file_name());
    layer::replaced(path.as_str(), game).is_some()
        || (is_for_all_tracks && game.files().any(is_namesake))
}

/// Whether the game would read `path` for any track called `id`, just for its name.
pub(super) fn is_named_after(path: &AssetPath, id: &TrackId) -> bool {
    let lightmaps = path
        .key()
        .split_once('/')
        .filter(|(top, _)| top.starts_with("textures."));
    let is_lightmap =
        lightmaps.is_some_and(|(_, name)| name.starts_with(&format!("{id}/lightmap")));
    is_lightmap
        || layout::belongs_to(path, id)
        || named_files(id)
            .iter()
            .any(|name| name.eq_ignore_ascii_case(path.as_str()))
}

fn named_files(id: &TrackId) -> Vec<String> {
    let mut names = vec![
        id.scene_path(),
        format!("Scripts/{id}_ai.ini"),
        format!("Scripts/{id}_track.ini"),
        format!("Profiles/rdc_{id}_forw.gpf"),
        format!("Profiles/rdc_{id}_back.gpf"),
        format!("Profiles/vlt_{id}_1.gpf"),
        format!("Profiles/vlt_{id}_2.gpf"),
    ];
    names.extend(
        ["fog", "rdc", "WLOD"]
            .iter()
            .flat_map(|kind| settings(&format!("{kind}_{id}"))),
    );
    names
}

fn settings(group: &str) -> [String; 2] {
    ["ini", "crs"].map(|extension| format!("Settings/{group}.{extension}"))
}

/// What the game looks for among `files` for a track that is a scene.
fn scene_parts(files: &Install, info: &TrackInfo, game: &Install) -> BTreeSet<AssetPath> {
    let id = &info.id;
    let mut names = named_files(id);
    names.extend(recordings(files, info));
    let mut pictures =
        Vec::from(["0", "1", "2", "3", "4", "L"].map(|view| info.picture_texture(view)));
    pictures.extend(info.map.iter().map(|map| map.texture.clone()));

    let scene = files
        .parse(&id.scene_path(), Scene::parse)
        .unwrap_or_default();
    add_references(&scene, id, &mut names, &mut pictures);
    let libraries: BTreeSet<_> = scene
        .instances()
        .map(|instance| format!("RCCarsDB/{}.sb", instance.scene.to_ascii_lowercase()))
        .collect();
    for path in libraries.into_iter().filter(|path| !game.contains(path)) {
        // A scene with ground would be a second track.
        if let Ok(library) = files.parse(&path, Scene::parse)
            && library.collision().is_none()
        {
            add_references(&library, id, &mut names, &mut pictures);
            names.push(path);
        }
    }
    let textures = Textures::new(game, "");
    for name in pictures {
        let copies = [1, 2, 3].map(|quality| format!("Textures.{quality}/{name}.csi"));
        // The game has some pictures in its shared scenes, and not as files.
        if copies.iter().any(|path| files.contains(path)) && textures.load(&name).is_err() {
            names.extend(copies);
        }
    }
    names
        .iter()
        .filter_map(|name| AssetPath::new(name).ok())
        .collect()
}

/// Adds the `paths` of the files and the names of the `pictures` that `scene` refers to on `track`.
fn add_references(
    scene: &Scene,
    track: &TrackId,
    paths: &mut Vec<String>,
    pictures: &mut Vec<String>,
) {
    for node in scene.root.walk() {
        let name = &node.name;
        if let NodeKind::Texture(texture) = &node.kind {
            pictures.push(format!("{track}/{name}"));
            if texture.embedded.is_none() {
                pictures.push(name.clone());
            }
        } else if let NodeKind::Script(script) = &node.kind {
            let script = Script::parse(script.text.as_bytes()).unwrap_or_default();
            let walks = script
                .sections
                .iter()
                .filter_map(|section| section.text("name"));
            paths.extend(walks.map(|walk| format!("Profiles/{walk}.dat")));
        } else if matches!(node.kind, NodeKind::Mesh(_)) {
            paths.extend(settings(&format!("WLOD_{track}_{name}")));
        } else if matches!(node.kind, NodeKind::Sound(_)) {
            paths.push(format!("Sound/{name}.wav"));
        }
    }
}

/// The laps that a track's line-up names, with their variants.
fn recordings(files: &Install, info: &TrackInfo) -> Vec<String> {
    let script = Script::load_or_empty(files, &info.line_up_script, &mut Warnings::new());
    let keys = script
        .section(&info.line_up_section)
        .into_iter()
        .flat_map(|race| &race.keys);
    let names = keys
        .filter(|(key, _)| key.to_ascii_lowercase().ends_with("path"))
        .filter_map(|(_, value)| value.text());
    let mut paths = Vec::new();
    for name in BTreeSet::from_iter(names) {
        let variants = (2..).map(|number| format!("CarProfiles/{name}_{number}.dat"));
        paths.push(format!("CarProfiles/{name}.dat"));
        paths.extend(variants.take_while(|path| files.contains(path)));
    }
    paths
}
