//! `replay`: running a recorded race again.

use std::fmt::{self, Display};
use std::path::PathBuf;

use anyhow::Context as _;
use rccars_formats::text::Language;
use rccars_formats::{Install, Warnings};
use rccars_sim::replay::{Ending, Fidelity, Playback, RULES_VERSION, Replay};
use rccars_sim::{RaceTime, seconds_in};
use serde::Serialize;

use super::{Results, passed_if};
use crate::data::files;
use crate::report::{Name, Report, Status};

/// Simulate a replay again, and confirm its result and state hash
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exits with 2 if the file is damaged or was made on another track's data, and with 3 if the race
goes differently although the rules are the same. A replay of other rules has a state hash that
cannot be compared, so only its result is.

Examples:
  rcinfo demo drive beach_1 --record lap.rcreplay
  rcinfo demo replay lap.rcreplay")]
pub(crate) struct Args {
    /// The replay
    file: PathBuf,
}

#[derive(Debug, Serialize)]
pub(super) struct Verdict {
    track: Name,
    seconds: f32,
    rules_version: u32,
    results: Results,
    result_matches: bool,
    recorded_hash: String,
    /// Whether it was simulated, and not played from the stored poses.
    simulated: bool,
    /// `None` unless it was simulated under the rules that recorded it.
    state_hash: Option<String>,
    diverged_after: Option<f32>,
    notice: Option<&'static str>,
}

impl Args {
    pub(super) fn run(
        &self,
        install: &Install,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Verdict> {
        let name = || self.file.display().to_string();
        let bytes = files::read_input(install, &self.file, Replay::MAX_BYTES, warnings)?
            .with_context(|| format!("{}: no such file", name()))?;
        let replay = Replay::from_bytes(&bytes).with_context(name)?;
        let mut playback = Playback::load(install, replay, warnings).with_context(name)?;
        playback.seek(u32::MAX);

        let replay = playback.replay();
        let ending = Ending::of(playback.race());
        let fidelity = playback.fidelity();
        let simulated = fidelity == Fidelity::Simulated;
        let is_comparable = simulated && replay.rules_version() == RULES_VERSION;
        let hex = |ending: &Ending| format!("{:016x}", ending.state_hash);
        Ok(Verdict {
            track: replay.setup().track.as_str().into(),
            seconds: replay.duration(),
            rules_version: replay.rules_version(),
            results: Results::of(playback.race(), &Language::load(install, None, warnings)),
            result_matches: ending.order == replay.ending().order,
            recorded_hash: hex(replay.ending()),
            simulated,
            state_hash: is_comparable.then(|| hex(&ending)),
            diverged_after: match fidelity {
                Fidelity::Diverged { ticks, .. } => Some(seconds_in(ticks)),
                Fidelity::Simulated
                | Fidelity::OtherRules
                | Fidelity::OtherOpponents
                | Fidelity::MissingCar => None,
            },
            notice: fidelity.notice(),
        })
    }
}

impl Verdict {
    fn is_confirmed(&self) -> bool {
        self.result_matches && self.state_hash.as_ref() == Some(&self.recorded_hash)
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}, {}, rules version {} (this engine has {RULES_VERSION})",
            self.track,
            RaceTime(self.seconds),
            self.rules_version
        )?;
        write!(f, "{}", self.results)?;
        if let Some(notice) = &self.notice {
            writeln!(f, "The replay was {notice}")?;
        }
        match (&self.state_hash, self.diverged_after) {
            (Some(hash), _) if self.is_confirmed() => {
                writeln!(f, "Confirmed: the same result and state hash {hash}")
            }
            (Some(hash), _) => writeln!(
                f,
                "FAILED: it ends with state hash {hash}, and was recorded with {}",
                self.recorded_hash
            ),
            (None, Some(time)) => writeln!(
                f,
                "FAILED: the simulation left the recording within {time:.1} s"
            ),
            (None, None) if self.simulated => writeln!(
                f,
                "Simulated to {} result; the state hash of other rules cannot be compared",
                if self.result_matches {
                    "the same"
                } else {
                    "another"
                }
            ),
            (None, None) if self.rules_version == RULES_VERSION => writeln!(
                f,
                "FAILED: it cannot be simulated with this install's opponents and cars"
            ),
            (None, None) => writeln!(
                f,
                "The result is the stored one, and the state hash cannot be checked"
            ),
        }
    }
}

impl Report for Verdict {
    fn status(&self) -> Status {
        passed_if(
            self.is_confirmed() || self.rules_version != RULES_VERSION,
            Status::CheckFailed,
        )
    }
}
