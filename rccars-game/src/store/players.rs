//! The players of one content set, each in a numbered file: a name is never a path.

use std::fs;
use std::path::{Path, PathBuf};

use rccars_formats::Warnings;
use rccars_formats::player::{self, portrait};
use rccars_sim::career::Profile;
use serde::{Deserialize, Serialize};

use super::Document;
use super::document::Stored;
use super::player_file::PlayerFile;
use crate::content::{Content, log_all};
use crate::notices::Notices;

const DEFAULT_PORTRAIT: &str = "Face1.tga";
const DEFAULT_NAME_TEXT: u32 = 40_507;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Player {
    pub(crate) profile: Profile,
    /// A file of the install's `FacesSys` or `Faces`.
    pub(crate) portrait: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Roster {
    current: String,
    /// The original's players that have been taken over, so that a removed one stays removed.
    imported: Vec<String>,
}

impl Stored for Roster {
    const VERSION: i64 = 1;
}

/// There is always at least one.
#[derive(Debug)]
pub(crate) struct Players {
    folder: PathBuf,
    list: Vec<(Player, Document<PlayerFile>)>,
    current: usize,
    imported: Vec<String>,
    roster: Document<Roster>,
    /// Above that of every file in the folder, whether in use or not.
    next_number: u64,
}

impl Players {
    /// Loads the players in `saves`, and any of the original's that are new.
    pub(crate) fn open(saves: &Path, content: &Content, notices: &mut Notices) -> Self {
        let folder = saves.join("players");
        let numbers = file_numbers(&folder);
        let load = |number: &u32| {
            let document = Document::open(folder.join(format!("{number}.toml")), notices);
            Some((Player::from(document.value()?), document))
        };
        let list = numbers.iter().filter_map(load).collect();
        let roster = Document::<Roster>::open(folder.join("roster.toml"), notices);
        let Roster { current, imported } = roster.value().cloned().unwrap_or_default();
        let next_number = numbers.last().map_or(1, |&last| u64::from(last) + 1);

        let mut players = Self {
            folder,
            list,
            current: 0,
            imported,
            roster,
            next_number,
        };
        let original_current = players.import(content, notices);
        if players.list.is_empty() {
            players.add(
                content
                    .rules
                    .new_profile(content.kit.text(DEFAULT_NAME_TEXT, "Player")),
                notices,
            );
        }
        players.current = players
            .position(&current)
            .or_else(|| players.position(&original_current?))
            .unwrap_or(0);
        players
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

    /// Moves the choice through the list, round its ends.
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
        self.list.push((
            Player {
                profile,
                portrait: DEFAULT_PORTRAIT.into(),
            },
            document,
        ));
        self.current = self.list.len() - 1;
    }

    /// Removes the current player, unless there is no other.
    pub(crate) fn remove(&mut self, notices: &mut Notices) {
        if self.list.len() > 1 {
            self.list.remove(self.current).1.retire(notices);
            self.current = self.current.saturating_sub(1);
        }
    }

    /// Writes whatever has changed.
    pub(crate) fn save(&mut self, notices: &mut Notices) {
        for (player, document) in &mut self.list {
            document.save(&PlayerFile::from(&*player), notices);
        }
        // The roster must not call a career carried over before that career is on the disk.
        if self.list.iter().any(|(_, document)| document.is_unsaved()) {
            return;
        }
        let roster = Roster {
            current: self.current().profile.name.clone(),
            imported: self.imported.clone(),
        };
        self.roster.save(&roster, notices);
    }

    /// Returns the name of the original's current player.
    fn import(&mut self, content: &Content, notices: &mut Notices) -> Option<String> {
        // Without the roster, they would be carried over again at every start.
        if self.roster.is_left_alone() {
            return None;
        }
        let (install, names) = (&content.install, content.kit.language().code_page());
        let mut warnings = Warnings::new();
        for original in player::Player::load_all(install, &mut warnings) {
            // By its bytes, which a change of language does not alter.
            let key = original.name.escape_ascii().to_string();
            if self.imported.contains(&key) {
                continue;
            }
            self.imported.push(key);
            let mut profile = Profile::from_original(&original, names);
            while self.position(&profile.name).is_some() {
                profile.name.push('+');
            }
            notices.tell(format!("Carried over the career of {}", profile.name));
            self.add(profile, notices);
            // The original stores the picture itself, not its name.
            let picture = original.portrait.map(|portrait| portrait.decode());
            let same = portrait::list(install).find(|path| {
                picture.is_some() && install.parse(path.as_str(), portrait::parse).ok() == picture
            });
            if let Some(path) = same {
                self.current_mut().portrait = path.file_name().into();
            }
        }
        let options = warnings.or_warn(
            rccars_formats::options::Options::load(install),
            "it is ignored",
        );
        log_all(&warnings);
        Some(names.decode(options?.text("Player", "Name")?))
    }
}

/// The numbers that start the names of files in `folder`, ascending.
fn file_numbers(folder: &Path) -> Vec<u32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut numbers: Vec<u32> = entries
        .filter_map(|entry| entry.file_name().to_str()?.split('.').next()?.parse().ok())
        .collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

#[cfg(test)]
mod tests {
    use rccars_formats::MemorySource;
    use rccars_formats::catalog::{CarModel, TrackSlot};
    use rccars_sim::career::RecordKind;

    use super::*;
    use crate::testing;

    const SAMPLE: &str = include_str!("../../tests/samples/player-1.toml");

    fn open_with(files: &[(&str, &str)]) -> (Players, Notices, tempfile::TempDir) {
        let (folder, mut notices) = (tempfile::tempdir().unwrap(), Notices::default());
        for (name, text) in files {
            crate::store::save(&folder.path().join("players").join(name), text.as_bytes()).unwrap();
        }
        (
            Players::open(folder.path(), &testing::content(), &mut notices),
            notices,
            folder,
        )
    }

    #[test]
    fn version_1_files_load_whole() {
        let other = SAMPLE.replace("Zoë", "Al");
        let (players, notices, _) = open_with(&[
            ("1.toml", &other),
            ("7.toml", SAMPLE),
            (
                "roster.toml",
                include_str!("../../tests/samples/roster-1.toml"),
            ),
        ]);
        let Player { profile, portrait } = players.current();
        assert_eq!(
            (
                notices.all().as_str(),
                profile.name.as_str(),
                portrait.as_str()
            ),
            ("", "Zoë", "Face3.tga")
        );
        assert_eq!(
            (
                profile.cash,
                profile.score,
                profile.choice.car,
                profile.chosen_car().unwrap().paint
            ),
            (415, 980, CarModel::Buggy, 2)
        );
        assert_eq!(
            profile
                .record(TrackSlot::FIRST, RecordKind::Race(5))
                .unwrap()
                .value,
            301.25
        );
        assert_eq!(
            &Player::from(&PlayerFile::from(players.current())),
            players.current()
        );
    }

    #[test]
    fn damaged_and_newer_players_survive_a_new_one_being_saved() {
        let (cut, newer) = (
            &SAMPLE[..SAMPLE.len() / 4],
            SAMPLE.replace("version = 1", "version = 9"),
        );
        let (mut players, mut notices, folder) = open_with(&[("1.toml", cut), ("2.toml", &newer)]);
        players.save(&mut notices);
        let read = |name| fs::read_to_string(folder.path().join("players").join(name)).unwrap();
        assert_eq!(
            (read("1.toml.damaged-1").as_str(), read("2.toml")),
            (cut, newer)
        );
        assert!(read("3.toml").contains("name = \"Player\"") && notices.all().lines().count() == 2);
    }

    #[test]
    fn a_name_is_never_a_path() {
        let (mut players, mut notices, folder) = open_with(&[]);
        players.add(Profile::new("../../\"x\n"), &mut notices);
        players.save(&mut notices);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(
            Players::open(folder.path(), &testing::content(), &mut notices).current(),
            players.current()
        );
    }

    #[test]
    fn the_roster_waits_for_a_player_who_could_not_be_saved() {
        let (mut players, mut notices, folder) = open_with(&[]);
        fs::create_dir_all(folder.path().join("players/1.toml")).unwrap();
        players.save(&mut notices);
        assert!(!folder.path().join("players/roster.toml").exists());
    }

    #[test]
    fn a_career_of_the_original_is_carried_over_once() {
        let (_, mut notices, folder) = open_with(&[]);
        let mut content = testing::content();
        let file = |name: &[u8]| player::Player::new(name).to_bytes().unwrap();
        let files = MemorySource::new()
            .with("Players/A.scp", file(b"Ann"))
            .unwrap()
            .with("Players/B.scp", file(b"Bo"))
            .unwrap();
        content.install = content.install.with_source(files);

        let mut players = Players::open(folder.path(), &content, &mut notices);
        players.save(&mut notices);
        players.remove(&mut notices);
        let names: Vec<_> = Players::open(folder.path(), &content, &mut notices)
            .all()
            .map(|player| player.profile.name.clone())
            .collect();
        assert_eq!(names, ["Bo"]);

        fs::write(folder.path().join("players/roster.toml"), "version = 9").unwrap();
        assert_eq!(
            Players::open(folder.path(), &content, &mut notices)
                .all()
                .len(),
            1
        );
    }
}
