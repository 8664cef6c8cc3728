//! A thread that installs mods, and notices when one is added, saved or removed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use rccars_fx::phrase;

use super::entry::{self, ModEntry};
use crate::notices::Notices;
use crate::store::{Folders, Installer};

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
/// The pause between scans is this many times as long as a scan takes, so that many files cost
/// little CPU.
const PAUSE_PER_SCAN: u32 = 20;
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// A mod whose files have not changed for this long is taken to be completely written.
const SETTLING_TIME: Duration = Duration::from_millis(200);

pub(crate) enum WatcherEvent {
    /// All mods, after any has changed.
    Listing(Vec<ModEntry>),
    /// The file or folder that was `dropped` is now the mod at `path`.
    Installed {
        dropped: PathBuf,
        path: PathBuf,
    },
    Notices(Notices),
}

/// The handle of the watching thread. Dropping it ends the thread.
pub(crate) struct Watcher {
    requests: Sender<PathBuf>,
    reports: Receiver<WatcherEvent>,
}

impl Watcher {
    /// Starts the thread, which reports any change from the `known` mods.
    pub(crate) fn start(folders: &Folders, known: &[ModEntry]) -> Self {
        let (requests, queue) = channel();
        let (sender, reports) = channel();
        let worker = Worker {
            folder: folders.mods(),
            installer: Installer::new(folders),
            entries: known.to_vec(),
            origins: HashMap::new(),
            changes: Changes::default(),
            reports: sender,
        };
        thread::spawn(move || worker.run(&queue));
        Self { requests, reports }
    }

    /// Asks the thread to copy the mod at `path` into the mods folder.
    pub(crate) fn install(&self, path: &Path) {
        // Sending fails only after a panic of the worker, which has been reported.
        let _ = self.requests.send(path.to_owned());
    }

    pub(crate) fn next_report(&self) -> Option<WatcherEvent> {
        self.reports.try_recv().ok()
    }
}

/// The stamp of each mod that is being written, and since when it has had that.
#[derive(Default)]
struct Changes(HashMap<PathBuf, (u64, Instant)>);

impl Changes {
    /// Whether what is at `path` has had this new `stamp` for long enough.
    fn has_settled(&mut self, path: &Path, stamp: u64) -> bool {
        let now = Instant::now();
        let seen = self.0.entry(path.to_owned()).or_insert((stamp, now));
        if seen.0 != stamp {
            *seen = (stamp, now);
        }
        let has_settled = now - seen.1 >= SETTLING_TIME;
        if has_settled {
            self.0.remove(path);
        }
        has_settled
    }

    /// Whether `entry` has been saved anew since it had the stamp `known`.
    fn is_saved(&mut self, entry: &ModEntry, known: u64) -> bool {
        let stamp = entry.present_stamp();
        stamp != known && self.has_settled(&entry.path, stamp)
    }
}

struct Worker {
    folder: PathBuf,
    installer: Installer,
    entries: Vec<ModEntry>,
    /// The originals of dropped mods, by their paths.
    origins: HashMap<PathBuf, ModEntry>,
    changes: Changes,
    reports: Sender<WatcherEvent>,
}

impl Worker {
    fn run(mut self, queue: &Receiver<PathBuf>) {
        let mut pause = SHORTEST_PAUSE;
        loop {
            let mut notices = Notices::default();
            match queue.recv_timeout(pause) {
                Ok(dropped) => match self.take_in(&dropped, &mut notices) {
                    Ok(path) => self.report(WatcherEvent::Installed { dropped, path }),
                    Err(error) => notices.warn(phrase!(
                        "{file} is not installed: {error}",
                        file = dropped.display(),
                        error = format_args!("{error:#}")
                    )),
                },
                Err(RecvTimeoutError::Timeout) => pause = self.scan(&mut notices),
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if !notices.is_empty() {
                self.report(WatcherEvent::Notices(notices));
            }
        }
    }

    /// Reports the mods that have changed, and updates the copies whose originals have. Returns the
    /// pause before the next scan.
    fn scan(&mut self, notices: &mut Notices) -> Duration {
        let began = Instant::now();
        let has_changed = self.update_entries();
        let saved = self.saved_origins();
        if !has_changed && saved.is_empty() {
            return (began.elapsed() * PAUSE_PER_SCAN).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        }
        if has_changed {
            self.report(WatcherEvent::Listing(self.entries.clone()));
        }
        for origin in saved {
            if let Err(error) = self.copy(&origin, notices) {
                notices.warn(phrase!(
                    "The copy of {file} stays as it was: {error}",
                    file = origin.display(),
                    error = format_args!("{error:#}")
                ));
            }
        }
        SHORTEST_PAUSE
    }

    /// Opens the mods that are new or have been saved, and returns whether the listing has changed.
    fn update_entries(&mut self) -> bool {
        let paths = entry::paths_in(&self.folder);
        let count = self.entries.len();
        self.entries
            .retain(|entry| entry.name.is_none() || paths.contains(&entry.path));
        let mut has_changed = self.entries.len() != count;
        if has_changed {
            self.installer.forget_removed();
        }
        for entry in &mut self.entries {
            if self.changes.is_saved(entry, entry.stamp) {
                *entry = entry.reopened();
                has_changed = true;
            }
        }
        for path in paths {
            let is_new = self.entries.iter().all(|entry| entry.path != path);
            if is_new && self.changes.has_settled(&path, entry::file_stamp(&path)) {
                self.entries
                    .push(ModEntry::installed(&path, &self.installer));
                has_changed = true;
            }
        }
        has_changed
    }

    /// The originals that have been saved since they were copied.
    fn saved_origins(&mut self) -> Vec<PathBuf> {
        let mut saved = Vec::new();
        let origins = self
            .entries
            .iter_mut()
            .filter_map(|entry| entry.origin.as_mut());
        for origin in origins.filter(|origin| origin.path.exists()) {
            let original = self
                .origins
                .entry(origin.path.clone())
                .or_insert_with(|| ModEntry::open(&origin.path));
            if self.changes.is_saved(original, origin.stamp) {
                // A save that cannot be copied is reported once.
                *original = original.reopened();
                origin.stamp = original.stamp;
                saved.push(origin.path.clone());
            }
        }
        saved
    }

    /// Installs what was `dropped`, unless that is already one of the mods or a model in one.
    /// Returns the mod's path.
    fn take_in(&mut self, dropped: &Path, notices: &mut Notices) -> Result<PathBuf> {
        let real = dropped.canonicalize()?;
        let in_models = real.parent().filter(|folder| {
            folder.file_name().is_some_and(|name| {
                name.eq_ignore_ascii_case("tracks") || name.eq_ignore_ascii_case("cars")
            })
        });
        let holds_it = |entry: &&ModEntry| {
            let place = entry.path.canonicalize();
            place.is_ok_and(|place| {
                place == real || Some(&*place) == in_models.and_then(Path::parent)
            })
        };
        if let Some(entry) = self.entries.iter().find(holds_it) {
            return Ok(entry.path.clone());
        }
        let is_above = self
            .folder
            .canonicalize()
            .is_ok_and(|folder| folder.starts_with(&real));
        anyhow::ensure!(!is_above, "the mods folder lies in it");
        self.copy(dropped, notices)
    }

    /// Copies the mod at `origin`, reports the new listing, and returns the copy's path.
    fn copy(&mut self, origin: &Path, notices: &mut Notices) -> Result<PathBuf> {
        let original = ModEntry::open(origin);
        let name = self.installer.install(
            original.opened.as_ref().map_err(Clone::clone)?,
            original.stamp,
            notices,
        )?;
        let copy = ModEntry::installed(&self.folder.join(name), &self.installer);
        let path = copy.path.clone();
        if let Some(origin) = &copy.origin {
            self.origins.insert(origin.path.clone(), original);
        }
        self.entries.retain(|entry| entry.path != path);
        self.entries.push(copy);
        self.report(WatcherEvent::Listing(self.entries.clone()));
        Ok(path)
    }

    fn report(&self, report: WatcherEvent) {
        // Sending fails only once the game has ended.
        let _ = self.reports.send(report);
    }
}
