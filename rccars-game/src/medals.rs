//! The medals' times and ghosts. The model driver has to drive for them, so that is done on other threads.

use std::sync::Arc;

use anyhow::Result;
use rccars_formats::catalog::TrackId;
use rccars_formats::{Install, Warnings};
use rccars_sim::{Assets, Medals, PlayerSetup, Scenes};

use crate::content::Content;
use crate::task::Task;

/// The cache holds this many results, and then drops the oldest.
const KEPT: usize = 32;

/// All that the medals depend on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MedalKey {
    revision: u64,
    track: TrackId,
    car: PlayerSetup,
}

impl MedalKey {
    pub(crate) fn new(content: &Content, track: &TrackId, player: &PlayerSetup) -> Self {
        Self {
            revision: content.revision,
            track: track.clone(),
            car: PlayerSetup::of(player.car()).with_upgrades(player.upgrades),
        }
    }
}

/// The medals that have been computed for one install. A track that the model driver cannot lap has
/// `None`.
#[derive(Debug, Default)]
pub(crate) struct MedalCache {
    known: Vec<(MedalKey, Option<Medals>)>,
    running: Vec<(MedalKey, Task<Option<Medals>>)>,
}

impl MedalCache {
    /// `None` while the medals are not computed yet, and `Some(None)` if there are none.
    pub(crate) fn of(&self, key: &MedalKey) -> Option<Option<&Medals>> {
        let (_, medals) = self.known.iter().find(|(other, _)| other == key)?;
        Some(medals.as_ref())
    }

    pub(crate) fn is_running(&self) -> bool {
        !self.running.is_empty()
    }

    /// Starts computing the medals of `key`, unless that has begun already. Without `assets` the
    /// thread loads the track itself.
    pub(crate) fn request(
        &mut self,
        key: &MedalKey,
        install: &Install,
        assets: Option<&Arc<Assets>>,
    ) {
        if self.of(key).is_some() || self.running.iter().any(|(other, _)| other == key) {
            return;
        }
        let work = {
            let key = key.clone();
            let install = install.clone();
            let assets = assets.cloned();
            move || {
                drive(&key, &install, assets)
                    .inspect_err(|error| log::info!("{} has no medals: {error:#}", key.track))
                    .ok()
            }
        };
        self.running.push((key.clone(), Task::start(work)));
    }

    /// Collects the results of the threads that have ended, and returns whether there were any.
    pub(crate) fn advance(&mut self) -> bool {
        let before = self.running.len();
        self.running.retain_mut(|(key, task)| {
            let Some(medals) = task.poll().take() else {
                return true;
            };
            self.known.push((key.clone(), medals));
            false
        });
        self.known.drain(..self.known.len().saturating_sub(KEPT));
        self.running.len() < before
    }

    /// Blocks until medals that were [requested](Self::request) are ready. In practice they are
    /// ready long before the player has driven a lap.
    pub(crate) fn wait_for(&mut self, key: &MedalKey) -> Option<&Medals> {
        if let Some((_, task)) = self.running.iter_mut().find(|(other, _)| other == key) {
            task.wait();
        }
        self.advance();
        self.of(key).flatten()
    }
}

fn drive(key: &MedalKey, install: &Install, assets: Option<Arc<Assets>>) -> Result<Medals> {
    let assets = match assets {
        Some(assets) => assets,
        None => {
            let scenes = Scenes::load(install, key.track.name())?;
            Arc::new(Assets::from_scenes(install, &scenes, &mut Warnings::new())?)
        }
    };
    Ok(Medals::drive(install, &assets, &key.car)?)
}
