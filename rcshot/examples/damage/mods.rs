//! The cases that damage a mod: each of its files, its zip, and its files in the cache.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, ensure};
use rccars_audio::Summary;
use rccars_build::generate::Generation;
use rccars_build::{Addition, Mod};
use rccars_formats::catalog::CarId;
use rccars_formats::command::MusicTrack;
use rccars_formats::{AssetPath, Install};
use rccars_sim::{PlayerSetup, RaceSetup};

use crate::case::{Case, ensure_names_file, watched};
use crate::damage::{Damage, Dice};
use crate::play::{Harness, Outcome};

/// Bytes by which one case may raise the process's peak memory. The compiler has threads of its
/// own, which counting the allocations of the case's thread would miss.
const MEMORY_LIMIT: u64 = 1 << 30;
const ZIP_NAME: &str = "shared.zip";

/// An undamaged mod, and what it is played with.
struct Subject {
    game: Install,
    harness: Harness,
    original: Mod,
    /// The track or car that each of the mod's files belongs to, if any.
    owners: BTreeMap<AssetPath, Addition>,
}

/// Every kind of damage to each file of the mod at `path`, to its zip and to its cache.
pub(crate) fn cases(game: &Install, path: &Path, harness: &Harness) -> anyhow::Result<Vec<Case>> {
    let original = Mod::open(path)?;
    let subject = Arc::new(Subject {
        owners: owners(&original, game)?,
        game: game.clone(),
        harness: harness.clone(),
        original,
    });
    let name = subject.original.name();
    let mut cases = Vec::new();
    for file in subject.original.shared_files() {
        for damage in Damage::ALL {
            let subject = Arc::clone(&subject);
            let file = file.clone();
            cases.push(Case::new(
                format!("{name}/{file} {damage:?}"),
                move |dice| subject.damage_file(&file, damage, dice),
            ));
        }
    }
    for damage in Damage::ALL {
        let for_zip = Arc::clone(&subject);
        let for_cache = Arc::clone(&subject);
        cases.push(Case::new(format!("{name} zip {damage:?}"), move |dice| {
            for_zip.damage_zip(damage, dice)
        }));
        cases.push(Case::new(format!("{name} cache {damage:?}"), move |dice| {
            for_cache.damage_cache(damage, dice)
        }));
    }
    Ok(cases)
}

/// Finds the files of each track and car, which are those that a host would send for it.
fn owners(original: &Mod, game: &Install) -> anyhow::Result<BTreeMap<AssetPath, Addition>> {
    let contents = original.contents();
    let tracks = contents.tracks.into_iter().map(Addition::Track);
    let folder = tempfile::tempdir()?;
    let zip = folder.path().join(ZIP_NAME);
    let mut owners = BTreeMap::new();
    for addition in tracks.chain(contents.cars.into_iter().map(Addition::Car)) {
        fs::write(&zip, original.pack(&addition, game)?)?;
        for path in Mod::open(&zip)?.shared_files() {
            owners.insert(path.clone(), addition.clone());
        }
    }
    Ok(owners)
}

impl Subject {
    fn damage_file(
        &self,
        file: &AssetPath,
        damage: Damage,
        mut dice: Dice,
    ) -> anyhow::Result<Outcome> {
        let folder = tempfile::tempdir()?;
        for path in self.original.shared_files() {
            let mut content = Some(self.original.files().read(path.as_str())?);
            if path == file {
                content = content.and_then(|content| damage.apply(path, content, &mut dice));
            }
            if let Some(content) = content {
                let copy = path.below(folder.path());
                fs::create_dir_all(copy.parent().context("a file has a folder")?)?;
                fs::write(copy, content)?;
            }
        }
        // Baking the light takes most of the time, so most cases do without.
        let generation = if dice.one_in(4) {
            Generation::default()
        } else {
            Generation::default().draft()
        };
        let owner = self.owners.get(file);
        let outcome = self.play(folder.path(), owner, generation, dice)?;
        // A fault in a buffer or a picture may show as one of the model that uses it.
        let is_model = |path: &&AssetPath| matches!(path.extension(), "glb" | "gltf");
        let models = self
            .owners
            .keys()
            .filter(is_model)
            .filter(|model| self.owners.get(model) == owner);
        let mut names: Vec<_> = models.map(|model| model.stem().to_owned()).collect();
        names.push(file.file_name().to_owned());
        names.extend(owner.map(Addition::scene_path));
        ensure_names_file(&outcome, &Vec::from_iter(names.iter().map(String::as_str)))?;
        Ok(outcome)
    }

    fn damage_zip(&self, damage: Damage, mut dice: Dice) -> anyhow::Result<Outcome> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join(ZIP_NAME);
        let mut zip = Vec::new();
        self.original.write_zip(&mut zip)?;
        if let Some(damaged) = damage.apply(&AssetPath::new(ZIP_NAME)?, zip, &mut dice) {
            fs::write(&path, damaged)?;
        }
        let addition = self.any_addition(&mut dice);
        let outcome = self.play(&path, addition, Generation::default().draft(), dice)?;
        // An addition whose name in the zip is damaged is simply not there.
        let scene = addition.map(Addition::scene_path).unwrap_or_default();
        let mut names = vec![
            ZIP_NAME,
            scene
                .trim_start_matches("RCCarsDB/")
                .trim_end_matches(".sb"),
        ];
        names.extend(self.original.shared_files().map(AssetPath::stem));
        names.retain(|name| !name.is_empty());
        ensure_names_file(&outcome, &names)?;
        Ok(outcome)
    }

    /// Damages every file that compiling the mod has left in the cache. That must change nothing.
    fn damage_cache(&self, damage: Damage, mut dice: Dice) -> anyhow::Result<Outcome> {
        let cache = tempfile::tempdir()?;
        let generation = Generation::cached_in(cache.path()).draft();
        let addition = self.any_addition(&mut dice);
        let scene = || -> anyhow::Result<_> {
            let install = self.original.lay_over(self.game.clone(), &generation)?;
            Ok(addition.and_then(|addition| install.read(&addition.scene_path()).ok()))
        };
        let play = || {
            self.play(
                self.original.path(),
                addition,
                generation.clone(),
                Dice::new(0),
            )
        };
        let outcome_before = play()?;
        let scene_before = scene()?;
        for version in cache.path().read_dir()? {
            for entry in version?.path().read_dir()? {
                let entry = entry?.path();
                match damage.apply(&AssetPath::new("entry.bin")?, fs::read(&entry)?, &mut dice) {
                    Some(damaged) => fs::write(entry, damaged)?,
                    None => fs::remove_file(entry)?,
                }
            }
        }
        let outcome = play()?;
        ensure!(
            outcome == outcome_before,
            "it was {outcome_before:?}, and is now {outcome:?}"
        );
        ensure!(scene()? == scene_before, "its scene has changed");
        Ok(outcome)
    }

    fn any_addition(&self, dice: &mut Dice) -> Option<&Addition> {
        self.owners.values().nth(dice.below(self.owners.len()))
    }

    /// Plays the mod at `path` on the track or in the car that `addition` is.
    fn play(
        &self,
        path: &Path,
        addition: Option<&Addition>,
        generation: Generation,
        mut dice: Dice,
    ) -> anyhow::Result<Outcome> {
        let first_track = *self.game.slots().first().context("the game has no track")?;
        let setup = match addition {
            Some(Addition::Track(track)) => RaceSetup::new(track),
            Some(Addition::Car(car)) => {
                RaceSetup::solo(first_track, PlayerSetup::of(CarId::Added(*car)))
            }
            None => RaceSetup::new(first_track),
        };
        let game = self.game.clone();
        let harness = self.harness.clone();
        let path = path.to_owned();
        let peak_before = peak_memory();
        let (outcome, _) = watched(move || match open(&path, game, &generation) {
            Ok(install) => harness.play(&install, setup, &mut dice),
            Err(error) => Ok(Outcome::Refused(error.to_string())),
        })?;
        let growth = peak_memory().saturating_sub(peak_before);
        ensure!(
            growth <= MEMORY_LIMIT,
            "it raised the peak memory by {} MB",
            growth >> 20
        );
        Ok(outcome)
    }
}

/// Lays a mod over `game`, after all that the Mods screen and `rcinfo check` do with it. What they
/// report does not matter here, only that they come to an end.
fn open(path: &Path, game: Install, generation: &Generation) -> rccars_formats::Result<Install> {
    let opened = Mod::open(path)?;
    opened.contents();
    opened.review(&game);
    opened.damaged_pictures();
    let install = opened.lay_over(game, generation)?;
    for path in opened
        .shared_files()
        .filter(|path| MusicTrack::EXTENSIONS.contains(&path.extension()))
    {
        let _ = opened.files().read(path.as_str()).and_then(Summary::of);
    }
    for path in install
        .list("Language")
        .filter(|path| install.is_modded(path.as_str()))
    {
        let _ = install.read(path.as_str());
    }
    Ok(install)
}

/// The most memory that the process has had resident, in bytes. It is 0 where there is no `/proc`.
fn peak_memory() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .split_whitespace()
            .next()?
            .parse::<u64>()
            .ok()
    });
    kilobytes.unwrap_or(0) << 10
}
