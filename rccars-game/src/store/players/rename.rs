//! Renaming a player. Players of the same name under different rules are one person, so all of them
//! are renamed.

use std::path::{Path, PathBuf};

use rccars_fx::phrase;
use walkdir::WalkDir;

use super::Players;
use crate::notices::Notices;
use crate::store::Saver;

impl Players {
    /// Renames the current player here, and under all other rules of the same game in `data`.
    /// Returns whether it has: a name that another player has under any of them is refused.
    pub(crate) fn rename(
        &mut self,
        name: &str,
        data: &Path,
        saver: &Saver,
        notices: &mut Notices,
    ) -> bool {
        let old = self.current().profile.name.clone();
        // The folders that are not open are read from the disk.
        saver.flush();
        let open = Vec::from_iter(std::iter::successors(Some(&*self), |players| {
            players.origin.as_ref().map(|(origin, _)| &**origin)
        }));
        let closed: Vec<Self> = related_folders(&self.folder, data)
            .into_iter()
            .filter(|folder| open.iter().all(|players| players.folder != *folder))
            .map(|folder| Self::in_folder(folder, notices))
            .collect();
        let is_taken = |players: &Self| {
            players
                .position(name)
                .is_some_and(|other| Some(other) != players.position(&old))
        };
        if open.into_iter().chain(&closed).any(is_taken) {
            notices.warn(phrase!(
                "Another player has that name, with other mods or another copy of the game."
            ));
            return false;
        }

        let mut open = Some(&mut *self);
        while let Some(players) = open {
            players.rename_namesake(&old, name);
            open = players.origin.as_mut().map(|(origin, _)| &mut **origin);
        }
        for mut players in closed {
            if players.rename_namesake(&old, name) {
                players.save_files(saver);
            }
        }
        true
    }

    /// Renames the player called `old` in this folder only, and returns whether there was one.
    fn rename_namesake(&mut self, old: &str, new: &str) -> bool {
        let Some(index) = self.position(old) else {
            return false;
        };
        if self.position(&self.roster.current) == Some(index) {
            new.clone_into(&mut self.roster.current);
        }
        new.clone_into(&mut self.list[index].0.profile.name);
        true
    }
}

/// The folders of players that belong to the same game as `own`: the built-in one, or any copy of
/// RC Cars, each with or without mods.
fn related_folders(own: &Path, data: &Path) -> Vec<PathBuf> {
    let game = |path: &Path| {
        let rules = path.strip_prefix(data).ok()?.iter().next()?.to_str()?;
        rules.split('-').next().map(str::to_owned)
    };
    let walk = WalkDir::new(data).min_depth(1).max_depth(4).into_iter();
    walk.filter_entry(|entry| entry.file_type().is_dir() && game(entry.path()) == game(own))
        .flatten()
        .filter(|entry| entry.file_name() == "players")
        .map(walkdir::DirEntry::into_path)
        .collect()
}
