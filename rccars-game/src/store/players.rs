//! The players under one set of rules. Each has a numbered file, so that a name never becomes a
//! path.

mod import;
mod rename;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use rccars_formats::Error;
use rccars_formats::catalog::{CarInfo, CarName, TrackId};
use rccars_fx::phrase;
use rccars_sim::career::{Profile, RecordKind};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::document::Stored;
use super::player_file::PlayerFile;
use super::saves::is_shared;
use super::{Bests, Document, Saver, Saves};
use crate::content::Content;
use crate::files::{children, file_name};
use crate::notices::Notices;

pub(crate) const DEFAULT_PORTRAIT: &str = "Face1.tga";
const DEFAULT_NAME_TEXT: u32 = 40_507;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "PlayerFile", into = "PlayerFile")]
pub(crate) struct Player {
    pub(crate) profile: Profile,
    /// A file of the install's `FacesSys` or `Faces`.
    pub(crate) portrait: String,
    pub(crate) bests: Bests,
}

impl Player {
    pub(super) fn new(profile: Profile) -> Self {
        Self {
            profile,
            portrait: DEFAULT_PORTRAIT.into(),
            bests: Bests::default(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Roster {
    current: String,
    /// Hashes of the careers that have been carried over, so that a removed one stays removed.
    carried_over: Vec<String>,
    /// Version 1 listed the carried-over careers by name. A name is replaced by hashes when its
    /// career is next seen.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    imported: Vec<String>,
}

impl Stored for Roster {
    const VERSION: i64 = 2;
}

/// The players of one folder. There is always at least one, except in an `origin`.
#[derive(Debug)]
pub(crate) struct Players {
    folder: PathBuf,
    list: Vec<(Player, Document<Player>)>,
    current: usize,
    roster: Roster,
    roster_file: Document<Roster>,
    /// The number for the next player's file. It is above that of every file in the folder, even a
    /// removed or unreadable one.
    next_number: u64,
    /// The players of the rules that these derive from, such as the unmodded game's, and the tracks
    /// on which both sets share records.
    origin: Option<(Box<Players>, Vec<TrackId>)>,
}

impl Players {
    /// Loads the players in `saves`, and carries over any that are new in the original game or
    /// under the plain rules. `last_played` is the install of the previous run.
    pub(crate) fn open(
        saves: &Saves,
        content: &Content,
        last_played: &Path,
        notices: &mut Notices,
    ) -> Self {
        let mut players = Self::read(saves, notices);
        let plain = match &mut players.origin {
            Some((plain, _)) if saves.is_modded => Some(&mut **plain),
            _ => None,
        };
        if let Some(plain) = plain {
            plain.carry_over(Some(last_played), content, notices);
            players.carry_over(None, content, notices);
        } else {
            players.carry_over(Some(last_played), content, notices);
        }
        players
    }

    /// The players that have a file, here and under every origin.
    fn read(saves: &Saves, notices: &mut Notices) -> Self {
        let mut players = Self::in_folder(saves.folder.join("players"), notices);
        players.origin = saves.origin.as_ref().map(|origin| {
            (
                Box::new(Self::read(origin, notices)),
                saves.shared_tracks.clone(),
            )
        });
        players
    }

    fn in_folder(folder: PathBuf, notices: &mut Notices) -> Self {
        let numbers = file_numbers(&folder);
        let load = |number: &u32| {
            let document = Document::<Player>::open(folder.join(format!("{number}.toml")), notices);
            if document.value().is_none() && document.path().is_file() && !document.is_left_alone()
            {
                notices.warn(phrase!(
                    "{file} holds no player",
                    file = document.path().display()
                ));
            }
            Some((document.value()?.clone(), document))
        };
        let list = numbers.iter().filter_map(load).collect();
        let roster_file = Document::<Roster>::open(folder.join("roster.toml"), notices);
        Self {
            folder,
            list,
            current: 0,
            roster: roster_file.value().cloned().unwrap_or_default(),
            roster_file,
            next_number: numbers.last().map_or(1, |&last| u64::from(last) + 1),
            origin: None,
        }
    }

    /// Imports the origin's new players, and with `last_played` also those of the original game.
    /// Then selects the current player.
    fn carry_over(&mut self, last_played: Option<&Path>, content: &Content, notices: &mut Notices) {
        let mut their_current = None;
        // Without the roster, they would be carried over again at every start.
        if !self.roster_file.is_left_alone() {
            their_current = self.import_from_origin(notices);
            if let Some(last_played) = last_played {
                their_current = self
                    .import_originals(content, last_played, notices)
                    .or(their_current);
            }
        }
        if self.list.is_empty() {
            let name = content.kit.text(DEFAULT_NAME_TEXT, "Player");
            self.add(content.rules.new_profile(name), notices);
        }
        self.current = self
            .position(&self.roster.current)
            .or_else(|| self.position(&their_current?))
            .unwrap_or(0);
        self.roster.current = self.current().profile.name.clone();
        self.share_records();
    }

    pub(crate) fn all(&self) -> impl ExactSizeIterator<Item = &Player> {
        self.list.iter().map(|(player, _)| player)
    }

    pub(crate) fn current(&self) -> &Player {
        &self.list[self.current].0
    }

    pub(crate) fn current_mut(&mut self) -> &mut Player {
        &mut self.list[self.current].0
    }

    /// Selects the player `by` places further in the list, wrapping around.
    pub(crate) fn step(&mut self, by: isize) {
        self.current = (self.current as isize + by).rem_euclid(self.list.len() as isize) as usize;
    }

    /// Where the player of this name is, in any letter case.
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.all()
            .position(|player| player.profile.name.to_lowercase() == name.to_lowercase())
    }

    /// Adds a player, who becomes the current one.
    pub(crate) fn add(&mut self, profile: Profile, notices: &mut Notices) {
        // Another copy of the game may have added one meanwhile.
        let taken = file_numbers(&self.folder)
            .last()
            .map_or(0, |&last| u64::from(last));
        let number = self.next_number.max(taken + 1);
        self.next_number = number + 1;
        let document = Document::open(self.folder.join(format!("{number}.toml")), notices);
        self.list.push((Player::new(profile), document));
        self.current = self.list.len() - 1;
    }

    /// Removes the current player, unless there is no other. The file stays, under another name.
    pub(crate) fn remove(&mut self, saver: &Saver) {
        if self.list.len() > 1 {
            let path = self.list.remove(self.current).1.path().to_owned();
            self.current = self.current.saturating_sub(1);
            saver.queue(path.clone(), move |_| {
                match fs::rename(&path, path.with_added_extension("removed")) {
                    Err(cause) if path.exists() => Err(Error::io(&path, &cause)),
                    _ => Ok(()),
                }
            });
        }
    }

    /// Queues whatever has changed.
    pub(crate) fn save(&mut self, saver: &Saver) {
        self.roster.current = self.current().profile.name.clone();
        self.share_records();
        self.save_files(saver);
    }

    fn save_files(&mut self, saver: &Saver) {
        for (player, document) in &mut self.list {
            document.save(player, saver);
        }
        // The roster must not call a career carried over before that career is on the disk.
        let careers = self.list.iter().map(|(_, file)| file.path().to_owned());
        self.roster_file
            .save_after(&self.roster, careers.collect(), saver);
        if let Some((origin, _)) = &mut self.origin {
            origin.save_files(saver);
        }
    }

    /// On the shared tracks, gives each player and the origin's player of the same name the better
    /// of their times.
    fn share_records(&mut self) {
        let Some((origin, tracks)) = &mut self.origin else {
            return;
        };
        origin.share_records();
        for (player, _) in &mut self.list {
            let Some(namesake) = origin.position(&player.profile.name) else {
                continue;
            };
            let namesake = &mut origin.list[namesake].0;
            offer_times(player, namesake, tracks);
            offer_times(namesake, player, tracks);
        }
        origin.share_records();
    }
}

/// The key of a track's records in a profile. For an added track it is `NAME@FINGERPRINT`, so that
/// each version of the course has its own records.
pub(crate) fn records_id(track: &TrackId, fingerprint: u64) -> TrackId {
    /// In bytes. It leaves room for the fingerprint in the longest name that a track can have.
    const LONGEST_NAME: usize = 200;
    if track.slot().is_some() {
        return track.clone();
    }
    let name = &track.name()[..track.name().floor_char_boundary(LONGEST_NAME)];
    TrackId::new(&format!("{name}@{}", super::hexadecimal(fingerprint)))
        .expect("a track's name stays one with these letters added")
}

/// The key of an added car's records and ghosts. It is `NAME@TUNING`, so that each chassis and
/// tuning of the car has its own.
pub(crate) fn records_name(car: &CarInfo) -> CarName {
    /// In bytes. It leaves room for the hash in the longest name that a car can have.
    const LONGEST_NAME: usize = 55;
    let name = car.name.as_str();
    // Stored files carry this hash, so it is spelt out and not derived from types that may change.
    let mut hasher = Xxh3::with_seed(car.chassis.index() as u64);
    hasher.update(name.as_bytes());
    let tuning = car.performance;
    for figure in [
        tuning.top_speed_kmh,
        tuning.seconds_to_20_kmh,
        tuning.grip_g,
    ] {
        hasher.update(&figure.unwrap_or(0.0).to_le_bytes());
    }
    let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
    CarName::new(&format!("{name}@{:08x}", hasher.digest() as u32))
        .expect("a car's name stays one with these letters added")
}

fn offer_times(from: &Player, to: &mut Player, shared: &[TrackId]) {
    for ((course, car), best) in &from.bests.0 {
        if is_shared(course, shared) {
            to.bests.offer(course, *car, best.clone());
        }
    }
    for (track, records) in from
        .profile
        .tracks
        .iter()
        .filter(|(track, _)| is_shared(track, shared))
    {
        for (&kind, &record) in records
            .all()
            .filter(|&(&kind, _)| kind != RecordKind::Prize)
        {
            to.profile.offer_record(track, kind, record);
        }
    }
}

/// The numbers that start the names of files in `folder`, ascending.
fn file_numbers(folder: &Path) -> Vec<u32> {
    let mut numbers: Vec<u32> = children(folder)
        .filter_map(|path| file_name(&path).split('.').next()?.parse().ok())
        .collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}
