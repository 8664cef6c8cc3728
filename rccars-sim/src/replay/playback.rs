//! Running a replay.

use std::sync::Arc;

use rccars_formats::{Error, Install, Result, Warnings};

use super::{RULES_VERSION, Replay, during};
use crate::{Assets, Race};

/// How true a playback is to the race that was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fidelity {
    /// The race is simulated again from its inputs, and has kept to the recording so far.
    Simulated,
    /// The replay has another [`RULES_VERSION`], so the cars follow their recorded poses.
    OtherRules,
    /// The install now fields other cars, so the recorded ones follow their poses.
    OtherOpponents,
    /// The simulation left the recording, so the cars follow their recorded poses.
    #[non_exhaustive]
    Diverged {
        /// When that was noticed, in ticks from the start.
        ticks: u32,
    },
}

impl Fidelity {
    /// What to tell the viewer, unless all is as it was.
    pub fn notice(self) -> Option<&'static str> {
        match self {
            Self::Simulated => None,
            Self::OtherRules => Some("recorded with other physics; playing from the stored poses"),
            Self::OtherOpponents => {
                Some("recorded with other opponents; playing from the stored poses")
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
    replay: Arc<Replay>,
    opening: Arc<Race>,
    race: Race,
    fidelity: Fidelity,
}

impl Playback {
    /// Loads the replay's race.
    ///
    /// # Errors
    /// If the race cannot be loaded, or the install's track is not the replay's.
    pub fn load(install: &Install, replay: Replay, warnings: &mut Warnings) -> Result<Self> {
        let assets = Assets::load(install, &replay.setup.track, warnings)?;
        Self::on_track(install, Arc::new(assets), replay, warnings)
    }

    /// Like [`load`](Self::load), on a track that is already loaded.
    ///
    /// # Errors
    /// As for `load`.
    pub fn on_track(
        install: &Install,
        assets: Arc<Assets>,
        replay: Replay,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let (track, fingerprint) = (&replay.setup.track, replay.track);
        if !assets.lineage().accepts(fingerprint) {
            return Err(Error::invalid(format_args!(
                "the replay was made with other data for the track {track} (fingerprint \
                 {fingerprint:016x}): another edition, a mod or the demo"
            )));
        }
        let mut race = Race::on_track(install, assets, &replay.setup, warnings)?;
        let fidelity = if !race.dress_rivals(&replay.rivals) {
            race.replace_rivals(&replay.rivals, |car| replay.poses.cue(0, car))?;
            Fidelity::OtherOpponents
        } else if replay.rules != RULES_VERSION {
            Fidelity::OtherRules
        } else {
            Fidelity::Simulated
        };
        Ok(Self {
            replay: Arc::new(replay),
            opening: Arc::new(race.clone()),
            race,
            fidelity,
        })
    }

    /// Plays one tick, unless the replay is over. Tells whether it did.
    pub fn step(&mut self) -> bool {
        if self.is_over() {
            return false;
        }
        let (replay, tick) = (&self.replay, self.race.ticks());
        if self.fidelity != Fidelity::Simulated {
            let cue = |ticks, car| replay.poses.cue(ticks, car);
            self.race
                .step_scripted(&replay.input(tick), cue, during(&replay.milestones, tick));
            return true;
        }
        self.race.step(&replay.input(tick));
        if !replay.poses.agree_with(&self.race) {
            // Laps and places may already be wrong too, so the poses take over from the start.
            self.fidelity = Fidelity::Diverged { ticks: tick + 1 };
            self.race = Race::clone(&self.opening);
            self.seek(tick + 1);
        }
        true
    }

    /// Goes to the moment this many ticks from the start, or to the end.
    pub fn seek(&mut self, ticks: u32) {
        if ticks < self.race.ticks() {
            self.race = Race::clone(&self.opening);
        }
        while self.race.ticks() < ticks && self.step() {}
    }

    /// Whether the last tick has been played.
    pub fn is_over(&self) -> bool {
        self.race.ticks() >= self.replay.ending.ticks
    }

    /// The race as it stands.
    pub fn race(&self) -> &Race {
        &self.race
    }

    /// What is being played.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// How true it is. It may worsen at any step.
    pub fn fidelity(&self) -> Fidelity {
        self.fidelity
    }
}
