//! A scene that need not stay in memory.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rccars_formats::scene::Scene;
use rccars_formats::{Error, Install, Result};
use xxhash_rust::xxh3::xxh3_64;

/// Always gives the scene that it first read, or an error. By default it is empty and has no file.
#[derive(Default)]
pub(crate) struct SceneFile {
    origin: Option<(Install, String)>,
    hash: u64,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    /// Until it is released.
    kept: Option<Arc<Scene>>,
    /// For as long as anyone holds it.
    shared: Weak<Scene>,
}

impl SceneFile {
    pub(crate) fn load(install: &Install, path: &str) -> Result<Self> {
        let (scene, hash) =
            install.parse(path, |bytes| Ok((Scene::parse(bytes)?, xxh3_64(bytes))))?;
        let scene = Arc::new(scene);
        Ok(Self {
            origin: Some((install.clone(), path.to_owned())),
            hash,
            memory: Mutex::new(Memory {
                shared: Arc::downgrade(&scene),
                kept: Some(scene),
            }),
        })
    }

    /// The XXH3 of the file.
    pub(crate) fn hash(&self) -> u64 {
        self.hash
    }

    /// Reads the file again if the scene has been released and nobody holds it.
    pub(crate) fn get(&self) -> Result<Arc<Scene>> {
        let Some((install, path)) = &self.origin else {
            return Ok(Arc::default());
        };
        if let Some(scene) = self.memory().shared.upgrade() {
            return Ok(scene);
        }
        let scene = install.parse(path, |bytes| match xxh3_64(bytes) == self.hash {
            true => Scene::parse(bytes),
            false => Err(Error::invalid("it has changed since the track was loaded")),
        })?;
        let scene = Arc::new(scene);
        self.memory().shared = Arc::downgrade(&scene);
        Ok(scene)
    }

    pub(crate) fn release(&self) {
        self.memory().kept = None;
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for SceneFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.origin.as_ref().map(|(_, path)| path);
        f.debug_tuple("SceneFile").field(&path).finish()
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::MemorySource;
    use rccars_formats::scene::Node;

    use super::*;

    #[test]
    fn a_released_scene_is_freed_and_read_again_unless_its_file_has_changed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("RCCarsDB/beach_1.sb");
        std::fs::create_dir(path.parent().unwrap()).unwrap();
        let write = |name| std::fs::write(&path, Scene::new([Node::folder(name)]).to_bytes());
        write("first").unwrap();
        let install = Install::from_source(MemorySource::new())
            .with_mod(&folder)
            .unwrap();
        let file = SceneFile::load(&install, "RCCarsDB/beach_1.sb").unwrap();

        let scene = Arc::downgrade(&file.get().unwrap());
        assert_eq!(scene.strong_count(), 1);
        file.release();
        assert_eq!(scene.strong_count(), 0);
        let held = file.get().unwrap();
        assert_eq!(held.root.children[0].name, "first");

        write("other").unwrap();
        assert!(Arc::ptr_eq(&held, &file.get().unwrap()));
        drop(held);
        let error = file.get().unwrap_err().to_string();
        assert!(
            error.contains("beach_1.sb") && error.contains("changed"),
            "{error}"
        );
    }
}
