//! An install's sound effects, each decoded once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use rccars_formats::scene::Scene;
use rccars_formats::sound_table::{Entry, SoundTable};
use rccars_formats::{Install, Warnings};

use crate::Clip;

/// The name of [`Bank::TABLE`] in some editions that have loose files.
const LOOSE_TABLE: &str = "Sound/snd.ini";

/// A clip if anything could be decoded, and the warning that goes with it.
type Loaded = (Option<Arc<Clip>>, Option<String>);

/// Finds sounds by name and keeps those that it has loaded. Clones share them.
#[derive(Clone, Debug)]
pub struct Bank {
    install: Install,
    table: Arc<SoundTable>,
    clips: Arc<Mutex<HashMap<String, Loaded>>>,
}

impl Bank {
    /// The table that gives each sound a volume.
    pub const TABLE: &str = "Sound/snd.dat";

    /// Reads the table of volumes, which may be absent. No sound is loaded yet.
    pub fn open(install: &Install, warnings: &mut Warnings) -> Self {
        let table = [Self::TABLE, LOOSE_TABLE]
            .into_iter()
            .find(|path| install.contains(path))
            .map(|path| install.parse(path, SoundTable::parse));
        let table = table.and_then(|table| warnings.or_warn(table, "all sounds have full volume"));
        Self {
            install: install.clone(),
            table: Arc::new(table.unwrap_or_default()),
            clips: Arc::default(),
        }
    }

    /// The file of the sound `name`, if there is one. Some editions call their WAV files `.au`.
    pub fn path(&self, name: &str) -> Option<String> {
        let paths = ["wav", "au"].map(|extension| format!("Sound/{name}.{extension}"));
        paths.into_iter().find(|path| self.install.contains(path))
    }

    /// Whether the retail game itself declares this sound and has no file for it.
    pub fn is_known_absent(name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        name.starts_with("carai_") || matches!(&*name, "motorai_decel3" | "enterdlg" | "exitdlg")
    }

    /// The level that the table gives a sound, in dB. It is never above 0.
    pub fn level(&self, name: &str) -> f32 {
        let volume = self.table.volume(name).unwrap_or(Entry::FULL_VOLUME);
        -(Entry::FULL_VOLUME.saturating_sub(volume) as f32)
    }

    /// The sound `name`, or as much of it as can be decoded. A missing or damaged file is a warning.
    pub fn clip(&self, name: &str, warnings: &mut Warnings) -> Option<Arc<Clip>> {
        let clips = || self.clips.lock().unwrap_or_else(PoisonError::into_inner);
        let key = name.to_ascii_lowercase();
        let known = clips().get(&key).cloned();
        let (clip, warning) = known.unwrap_or_else(|| {
            let loaded = self.load(name);
            clips().insert(key, loaded.clone());
            loaded
        });
        if let Some(warning) = warning {
            warnings.warn(warning);
        }
        clip
    }

    pub(crate) fn install(&self) -> &Install {
        &self.install
    }

    /// A scene that is read for its channels alone.
    pub(crate) fn scene(&self, path: &str, warnings: &mut Warnings) -> Option<Scene> {
        warnings.or_warn(
            self.install.parse(path, Scene::parse),
            "its sounds are silent",
        )
    }

    fn load(&self, name: &str) -> Loaded {
        let Some(path) = self.path(name) else {
            let warning = format!("Sound/{name}.wav is missing; it is silent");
            return (None, (!Self::is_known_absent(name)).then_some(warning));
        };
        let decoded = self
            .install
            .read(&path)
            .and_then(|file| Clip::decode(name, file));
        let error = match decoded {
            Ok((clip, damage)) => {
                let warning = damage
                    .map(|damage| format!("{}; playing what there is", damage.in_file(&path)));
                return (Some(Arc::new(clip)), warning);
            }
            Err(error) => error.in_file(&path),
        };
        // If the broken file is a mod's, the file that it replaces plays instead.
        if let Some(install) = self.install.beneath(&path) {
            let beneath = Self {
                install,
                ..self.clone()
            };
            if let (Some(clip), _) = beneath.load(name) {
                return (
                    Some(clip),
                    Some(format!("a mod's {error}; playing the game's")),
                );
            }
        }
        (None, Some(format!("{error}; it is silent")))
    }
}
