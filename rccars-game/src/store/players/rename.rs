//! Renaming a player. Namesakes under different rules are one person, so all of them follow.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Players;
use crate::notices::Notices;
use crate::store::Saver;

impl Players {
    /// Renames the current player here, and under all other rules of the same game in `data`.
    pub(crate) fn rename(&mut self, name: &str, data: &Path, saver: &Saver, notices: &mut Notices) {
        let old = self.current().profile.name.clone();
        // The folders that are not open are read from the disk.
        saver.flush();
        let mut closed = related_folders(&self.folder, data);
        let mut open = Some(&mut *self);
        while let Some(players) = open {
            closed.retain(|folder| *folder != players.folder);
            players.rename_namesake(&old, name);
            open = players.origin.as_mut().map(|(origin, _)| &mut **origin);
        }
        for folder in closed {
            let mut players = Self::in_folder(folder, notices);
            if players.rename_namesake(&old, name) {
                players.save_files(saver);
            }
        }
    }

    /// Tells whether there was such a player. One is left alone if another has the `new` name.
    fn rename_namesake(&mut self, old: &str, new: &str) -> bool {
        let is_free = |&index: &usize| self.position(new).is_none_or(|other| other == index);
        let Some(index) = self.position(old).filter(is_free) else {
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
