//! Carrying careers over, each once: from the original game, or from one set of rules to another.

use std::path::Path;

use rccars_formats::options::Options;
use rccars_formats::player::{self, portrait};
use rccars_formats::{Install, Warnings};
use rccars_fx::phrase;
use rccars_sim::career::Profile;
use xxhash_rust::xxh3::xxh3_64;

use super::{Player, Players};
use crate::content::{Content, log_all};
use crate::notices::Notices;
use crate::store::hexadecimal;

impl Players {
    /// Imports the origin's players that were not imported before, without their records. Returns
    /// the name of the origin's current player.
    pub(super) fn import_from_origin(&mut self, notices: &mut Notices) -> Option<String> {
        let (origin, _) = self.origin.as_ref()?;
        let current = origin.roster.current.clone();
        let players: Vec<Player> = origin.all().cloned().collect();
        let rules = origin
            .folder
            .parent()
            .and_then(Path::file_name)
            .unwrap_or_default()
            .to_owned();
        self.note(origin.roster.carried_over.clone());
        for mut player in players {
            let career = [rules.as_encoded_bytes(), player.profile.name.as_bytes()].concat();
            if self.note([hexadecimal(xxh3_64(&career))])
                && self.position(&player.profile.name).is_none()
            {
                for track in player.profile.tracks.values_mut() {
                    track.best.clear();
                    track.best_in_added.clear();
                }
                self.add(player.profile, notices);
                self.current_mut().portrait = player.portrait;
            }
        }
        Some(current)
    }

    /// Imports the original game's careers that were not imported before. Returns the name of its
    /// current player.
    pub(super) fn import_originals(
        &mut self,
        content: &Content,
        last_played: &Path,
        notices: &mut Notices,
    ) -> Option<String> {
        let install = &content.install;
        let names = content.kit.language().code_page();
        let mut warnings = Warnings::new();
        // The names in a version 1 roster are those of the install that was played then.
        if !self.roster.imported.is_empty()
            && let Ok(last) = Install::open(last_played)
        {
            for (original, hashes) in careers(&last, &mut Warnings::new()) {
                if self.forget_name(&original) {
                    self.note(hashes);
                }
            }
        }
        for (original, hashes) in careers(install, &mut warnings) {
            let was_named = self.forget_name(&original);
            if !self.note(hashes) || was_named {
                continue;
            }
            let mut profile = Profile::from_original(&original, names);
            while self.position(&profile.name).is_some() {
                profile.name.push('+');
            }
            notices.inform(phrase!(
                "Carried over the career of {name}",
                name = profile.name
            ));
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
        let options = warnings.or_warn(Options::load(install), "its options are not carried over");
        log_all(&warnings);
        Some(names.decode(options?.text("Player", "Name")?))
    }

    /// Adds a career's hashes to the roster, and returns whether it knew none of them.
    fn note(&mut self, hashes: impl IntoIterator<Item = String>) -> bool {
        let mut is_new = true;
        for hash in hashes {
            if self.roster.carried_over.contains(&hash) {
                is_new = false;
            } else {
                self.roster.carried_over.push(hash);
            }
        }
        is_new
    }

    /// Takes a career's name out of a version 1 roster, and returns whether it was there.
    fn forget_name(&mut self, original: &player::Player) -> bool {
        let name = original.name.escape_ascii().to_string();
        let names = &mut self.roster.imported;
        names.extract_if(.., |known| *known == name).count() > 0
    }
}

/// The original game's careers, each with two hashes that identify it. The hash of its name and
/// folder survives further play in the original, and the hash of its content survives a move of the
/// install.
fn careers(install: &Install, warnings: &mut Warnings) -> Vec<(player::Player, [String; 2])> {
    let folder = install
        .folder()
        .and_then(|folder| folder.canonicalize().ok());
    let folder = folder.unwrap_or_default().into_os_string();
    let mut careers: Vec<(player::Player, _)> = Vec::new();
    for career in player::Player::load_all(install, warnings) {
        let namesakes = careers
            .iter()
            .filter(|(other, _)| other.name == career.name);
        let place = [
            folder.as_encoded_bytes(),
            &[namesakes.count() as u8],
            &career.name,
        ]
        .concat();
        let content = career.to_bytes().unwrap_or_else(|_| place.clone());
        careers.push((
            career,
            [place, content].map(|bytes| hexadecimal(xxh3_64(&bytes))),
        ));
    }
    careers
}
