//! Running a replay.

use std::sync::Arc;

use rccars_formats::catalog::CarName;
use rccars_formats::{Error, Install, Result, Warnings};

use super::Replay;
use super::seeker::Seeker;

use crate::{AddedCar, Assets, Race, RaceSetup, Scenes};

/// How faithfully a playback reproduces the recorded race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fidelity {
    /// The race is simulated again from its inputs, and has kept to the recording so far.
    Simulated,
    /// The replay has another [`RULES_VERSION`](super::RULES_VERSION) and the simulation left it, so the cars follow
    /// their recorded poses.
    OtherRules,
    /// The install now fields other cars, so the recorded ones follow their poses.
    OtherOpponents,
    /// An added car is not installed or is broken, so its chassis stands in for it, and the cars
    /// follow their recorded poses.
    MissingCar,
    /// The simulation left the recording, so the cars follow their recorded poses.
    #[non_exhaustive]
    Diverged {
        /// When that was noticed, in ticks from the start.
        ticks: u32,
    },
}

impl Fidelity {
    /// What to tell the viewer. It is `None` while the race is simulated.
    pub fn notice(self) -> Option<&'static str> {
        match self {
            Self::Simulated => None,
            Self::OtherRules => Some("recorded with other physics; playing from the stored poses"),
            Self::OtherOpponents => {
                Some("recorded with other opponents; playing from the stored poses")
            }
            Self::MissingCar => {
                Some("recorded with an added car that is missing; playing from the stored poses")
            }
            Self::Diverged { .. } => {
                Some("recorded with other settings; playing from the stored poses")
            }
        }
    }
}

/// A replay being played.
#[derive(Clone, Debug)]
pub struct Playback {
    pub(super) seeker: Seeker,
    race: Race,
}

impl Playback {
    /// Loads the replay's race.
    ///
    /// # Errors
    /// If the race cannot be loaded, or the install's track is not the replay's.
    pub fn load(install: &Install, replay: Replay, warnings: &mut Warnings) -> Result<Self> {
        let scenes = Scenes::load(install, &replay.setup.track)?;
        let assets = Assets::from_scenes(install, &scenes, warnings)?;
        Self::on_track(install, &scenes, Arc::new(assets), replay, warnings)
    }

    /// Like [`load`](Self::load), on a track that is already loaded.
    ///
    /// # Errors
    /// As for `load`.
    pub fn on_track(
        install: &Install,
        scenes: &Scenes,
        assets: Arc<Assets>,
        replay: Replay,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        if !replay.fits(&assets) {
            let track = &replay.setup.track;
            let fingerprint = replay.track.fingerprint;
            return Err(Error::invalid(format_args!(
                "the replay was made with other data for the track {track} (fingerprint \
                 {fingerprint:016x}): another edition, a mod or the demo"
            )));
        }
        let mut setup = replay.setup.clone();
        let mut fidelity = Fidelity::Simulated;
        for name in replay
            .setup
            .players
            .iter()
            .filter_map(|player| player.added)
        {
            let car = AddedCar::load(install, &assets, name, warnings);
            if warnings
                .or_warn(car, "its chassis stands in for it")
                .is_none()
            {
                replace_by_chassis(&mut setup, name);
                fidelity = Fidelity::MissingCar;
            }
        }
        let mut race = Race::under_rules(replay.rules, install, scenes, assets, &setup, warnings)?;
        if !race.restyle_opponents(&replay.opponents) {
            race.replace_opponents(&replay.opponents, |car| replay.poses.pose(0, car))?;
            if fidelity == Fidelity::Simulated {
                fidelity = Fidelity::OtherOpponents;
            }
        }
        Ok(Self::new(replay, race, fidelity))
    }

    /// Plays `replay` from `race`, which must be its race before the first tick.
    pub(crate) fn new(replay: Replay, mut race: Race, fidelity: Fidelity) -> Self {
        race.film_opponents();
        Self {
            seeker: Seeker::new(replay, &race, fidelity),
            race,
        }
    }

    /// Plays one tick and returns true, or returns false if the replay is over. Every few seconds
    /// it keeps a snapshot to seek from, which allocates.
    pub fn step(&mut self) -> bool {
        self.seeker.step(&mut self.race)
    }

    /// Goes to the moment this many ticks from the start, or to the end. The race is then exactly as
    /// playing from the start would leave it, and [`Race::has_jumped_since`] tells listeners of the cut.
    ///
    /// It plays on from the nearest snapshot, so it is quick wherever the replay has been played or
    /// [prepared](Self::prepare).
    pub fn seek(&mut self, ticks: u32) {
        self.seeker.seek(&mut self.race, ticks);
    }

    /// Simulates the whole replay on a copy, and leaves the race where it is. Every later
    /// [`seek`](Self::seek) is then quick, and the [`fidelity`](Self::fidelity) is final. Call it
    /// on the thread that loads.
    pub fn prepare(&mut self) {
        self.seeker.seek(&mut self.race.clone(), u32::MAX);
    }

    /// Whether the last tick has been played.
    pub fn is_over(&self) -> bool {
        self.race.ticks() >= self.replay().ending.ticks
    }

    /// The race as it stands.
    pub fn race(&self) -> &Race {
        &self.race
    }

    /// What is being played.
    pub fn replay(&self) -> &Replay {
        &self.seeker.replay
    }

    /// How faithful the playback is. It may get worse at any step.
    pub fn fidelity(&self) -> Fidelity {
        self.seeker.fidelity
    }
}

/// Gives the players and the ghosts of an added car its chassis instead.
fn replace_by_chassis(setup: &mut RaceSetup, name: CarName) {
    for player in setup
        .players
        .iter_mut()
        .filter(|player| player.added == Some(name))
    {
        player.added = None;
        setup
            .ghosts
            .retain(|ghost| ghost.car() != player.model.into());
    }
    for ghost in setup
        .ghosts
        .iter_mut()
        .filter(|ghost| ghost.car() == name.into())
    {
        *ghost = ghost.clone().in_added_car(None);
    }
}
