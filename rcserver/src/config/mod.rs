//! The room's TOML file, and the room that it and the flags describe together.

#[cfg(test)]
mod tests;
mod values;

use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use rccars_formats::catalog::TrackId;
use rccars_formats::read_at_most;
use rccars_net::{Reach, Schedule, ScheduledRace, Settings, default_relays};
use rccars_sim::MAX_PLAYERS;
use serde::Deserialize;

use self::values::{
    Address, CarLimits, Laps, Opponents, Players, Relay, RotationEntry, Votes, Within,
};
use crate::args::Hosting;

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_NAME_CHARS: usize = 40;

/// The room's file. `example.toml` explains each key.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    name: String,
    lan: bool,
    listed: bool,
    bind: Option<Address>,
    relays: Option<Vec<Relay>>,
    rotation: Vec<RotationEntry>,
    laps: Laps,
    opponents: Opponents,
    series: Within<1, 255>,
    min_players: Players,
    max_players: Players,
    ready_wait: Within<3, 3600>,
    finish_wait: Within<5, 600>,
    limits: CarLimits,
    votes: Votes,
}

/// A room to be opened.
#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) settings: Settings,
    pub(crate) schedule: Schedule,
    pub(crate) reach: Reach,
    pub(crate) bind: Option<SocketAddr>,
    /// Whether the user has named the tracks, as opposed to the default of all.
    pub(crate) names_tracks: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            name: "rcserver".into(),
            lan: false,
            listed: true,
            bind: None,
            relays: None,
            rotation: Vec::new(),
            laps: Within(3),
            opponents: Opponents(None),
            series: Within(1),
            min_players: Within(1),
            max_players: Within(MAX_PLAYERS as u32),
            ready_wait: Within(30),
            finish_wait: Within(45),
            limits: CarLimits::default(),
            votes: Votes::default(),
        }
    }
}

impl Config {
    pub(crate) fn load(path: &Path) -> anyhow::Result<Self> {
        Self::parse(&read_at_most(path, MAX_FILE_BYTES)?)
            .with_context(|| path.display().to_string())
    }

    pub(crate) fn parse(bytes: &[u8]) -> anyhow::Result<Self> {
        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
        let config: Self = toml::from_str(&text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let line = text
                .bytes()
                .take(start)
                .filter(|&byte| byte == b'\n')
                .count();
            let shown = text.lines().nth(line).unwrap_or_default().trim();
            anyhow!("line {}, `{shown:.60}`: {}", line + 1, error.message())
        })?;
        // Bytes that are not UTF-8 do no harm in a comment, but the room's name would lose its
        // letters.
        ensure!(
            !(is_lossy && config.name.contains(char::REPLACEMENT_CHARACTER)),
            "it is not UTF-8. Save it again as UTF-8"
        );
        ensure!(
            config.name.chars().count() <= MAX_NAME_CHARS,
            "`name` has more than {MAX_NAME_CHARS} characters"
        );
        let CarLimits {
            car1,
            car2,
            car3,
            added,
        } = config.limits;
        ensure!(
            [car1, car2, car3, added]
                .iter()
                .any(|level| level.0.is_some()),
            "[limits] bars every car"
        );
        Ok(config)
    }

    /// The room that this file describes, with `flags` overriding it. `tracks` are those of the game.
    pub(crate) fn plan(&self, flags: &Hosting, tracks: &[TrackId]) -> anyhow::Result<Plan> {
        let mut schedule = Schedule::default();
        schedule.rotation = self.rotation(flags, tracks)?;
        schedule.min_players = flags.min_players.unwrap_or(self.min_players.0 as u8);
        schedule.ready_wait = Duration::from_secs(self.ready_wait.0.into());
        schedule.has_track_votes = self.votes.track;
        schedule.has_kick_votes = self.votes.kick;

        let first = schedule
            .rotation
            .first()
            .context("this game has no tracks")?;
        let settings = self.settings(first);
        ensure!(
            schedule.min_players <= settings.max_players,
            "a race would wait for {} players, but `max_players` is {}",
            schedule.min_players,
            settings.max_players
        );
        Ok(Plan {
            settings,
            schedule,
            reach: self.reach(flags),
            bind: flags.bind.or(self.bind.as_ref().map(|address| address.0)),
            names_tracks: !flags.tracks.is_empty() || !self.rotation.is_empty(),
        })
    }

    /// The races that the flags name, or else those of the file, or else one on every track.
    fn rotation(&self, flags: &Hosting, tracks: &[TrackId]) -> anyhow::Result<Vec<ScheduledRace>> {
        let race = |name: &str, laps: Option<Laps>| {
            let track = TrackId::new(name).filter(|track| tracks.contains(track));
            let track = track.with_context(|| {
                let names: Vec<_> = tracks.iter().map(TrackId::name).collect();
                format!(
                    "there is no track `{name}`. The tracks are {}",
                    names.join(", ")
                )
            })?;
            let laps = flags.laps.unwrap_or(laps.unwrap_or(self.laps).0);
            Ok(ScheduledRace { track, laps })
        };
        if !flags.tracks.is_empty() {
            flags.tracks.iter().map(|name| race(name, None)).collect()
        } else if !self.rotation.is_empty() {
            self.rotation
                .iter()
                .map(|entry| race(&entry.track, entry.laps))
                .collect()
        } else {
            tracks
                .iter()
                .map(|track| race(track.name(), None))
                .collect()
        }
    }

    /// The room's settings for its `first` race.
    fn settings(&self, first: &ScheduledRace) -> Settings {
        let mut settings = Settings::new(&self.name, first.track.clone());
        settings.laps = first.laps;
        settings.opponents = self.opponents.0;
        settings.limits.retail = [self.limits.car1.0, self.limits.car2.0, self.limits.car3.0];
        settings.limits.added = self.limits.added.0;
        settings.max_players = self.max_players.0 as u8;
        settings.series = self.series.0 as u8;
        settings.finish_wait = self.finish_wait.0 as u16;
        settings
    }

    fn reach(&self, flags: &Hosting) -> Reach {
        let relays = if !flags.relays.is_empty() {
            flags.relays.clone()
        } else if flags.lan || self.lan {
            return Reach::Lan {
                is_listed: self.listed,
            };
        } else if let Some(relays) = &self.relays {
            relays.iter().map(|relay| relay.0.clone()).collect()
        } else {
            default_relays()
        };
        Reach::Internet { relays }
    }
}
