//! The room's TOML file, and the room that it and the flags describe together.

use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use rccars_formats::catalog::TrackId;
use rccars_formats::read_at_most;
use rccars_net::{Fixture, Reach, Schedule, Settings, default_relays};
use rccars_physics::Upgrades;
use rccars_sim::{Difficulty, MAX_LAPS, MAX_PLAYERS};
use serde::Deserialize;
use toml::Value;

use crate::args::{Hosting, parse_address, parse_relay};

/// In bytes.
const LARGEST_FILE: u64 = 1 << 20;
const LONGEST_NAME: usize = 40;

type Laps = Within<1, MAX_LAPS>;
type Players = Within<1, { MAX_PLAYERS as u32 }>;

/// The file. `example.toml` explains each key.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    name: String,
    lan: bool,
    listed: bool,
    bind: Option<Address>,
    relays: Option<Vec<Relay>>,
    rotation: Vec<Turn>,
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
    /// Whether the rotation was chosen, and is not just all tracks.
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
        Self::parse(&read_at_most(path, LARGEST_FILE)?).with_context(|| path.display().to_string())
    }

    fn parse(bytes: &[u8]) -> anyhow::Result<Self> {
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
        // A comment in another code page does no harm, but the name would lose its letters.
        ensure!(
            !(is_lossy && config.name.contains(char::REPLACEMENT_CHARACTER)),
            "it is not UTF-8. Save it again as UTF-8"
        );
        ensure!(
            config.name.chars().count() <= LONGEST_NAME,
            "`name` has more than {LONGEST_NAME} characters"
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

    /// `tracks` are the game's.
    pub(crate) fn plan(mut self, flags: &Hosting, tracks: &[TrackId]) -> anyhow::Result<Plan> {
        if !flags.tracks.is_empty() {
            self.rotation = flags.tracks.iter().cloned().map(Turn::on).collect();
        }
        let names_tracks = !self.rotation.is_empty();
        if !names_tracks {
            self.rotation = tracks
                .iter()
                .map(|track| Turn::on(track.to_string()))
                .collect();
        }
        let fixture = |turn: &Turn| {
            let track = TrackId::new(&turn.track).filter(|track| tracks.contains(track));
            let track = track.with_context(|| {
                let names: Vec<_> = tracks.iter().map(TrackId::name).collect();
                format!(
                    "there is no track `{}`. The tracks are {}",
                    turn.track,
                    names.join(", ")
                )
            })?;
            let laps = flags.laps.unwrap_or(turn.laps.unwrap_or(self.laps).0);
            Ok(Fixture { track, laps })
        };
        let mut schedule = Schedule::default();
        schedule.rotation = self
            .rotation
            .iter()
            .map(fixture)
            .collect::<anyhow::Result<_>>()?;
        schedule.min_players = flags.min_players.unwrap_or(self.min_players.0 as u8);
        schedule.ready_wait = Duration::from_secs(self.ready_wait.0.into());
        schedule.has_track_votes = self.votes.track;
        schedule.has_kick_votes = self.votes.kick;

        let first = schedule
            .rotation
            .first()
            .context("this game has no tracks")?;
        let mut settings = Settings::new(&self.name, first.track.clone());
        settings.laps = first.laps;
        settings.opponents = self.opponents.0;
        settings.limits.retail = [self.limits.car1.0, self.limits.car2.0, self.limits.car3.0];
        settings.limits.added = self.limits.added.0;
        settings.max_players = self.max_players.0 as u8;
        settings.series = self.series.0 as u8;
        settings.finish_wait = self.finish_wait.0 as u16;
        ensure!(
            schedule.min_players <= settings.max_players,
            "a race would wait for {} players, but `max_players` is {}",
            schedule.min_players,
            settings.max_players
        );

        let named_relays = self
            .relays
            .map(|relays| relays.into_iter().map(|relay| relay.0).collect());
        let reach = if !flags.relays.is_empty() {
            Reach::Internet {
                relays: flags.relays.clone(),
            }
        } else if flags.lan || self.lan {
            Reach::Lan {
                is_listed: self.listed,
            }
        } else {
            Reach::Internet {
                relays: named_relays.unwrap_or_else(default_relays),
            }
        };
        Ok(Plan {
            settings,
            schedule,
            reach,
            bind: flags.bind.or(self.bind.map(|address| address.0)),
            names_tracks,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
struct Within<const LEAST: u32, const MOST: u32>(u32);

impl<const LEAST: u32, const MOST: u32> TryFrom<Value> for Within<LEAST, MOST> {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value.try_into() {
            Ok(number) if (LEAST..=MOST).contains(&number) => Ok(Self(number)),
            _ => Err(format!("expected a whole number from {LEAST} to {MOST}")),
        }
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
struct Address(SocketAddr);

impl TryFrom<Value> for Address {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let text = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        parse_address(&text).map(Self)
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
struct Relay(String);

impl TryFrom<String> for Relay {
    type Error = rccars_net::Failure;

    fn try_from(url: String) -> Result<Self, Self::Error> {
        parse_relay(&url).map(Self)
    }
}

/// One race of the rotation: a track's name, or a table of that and its laps.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
struct Turn {
    track: String,
    laps: Option<Laps>,
}

impl Turn {
    fn on(track: String) -> Self {
        Self { track, laps: None }
    }
}

impl TryFrom<Value> for Turn {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(
            deny_unknown_fields,
            expecting = "a track's name, or { track = \"name\", laps = 3 }"
        )]
        struct Table {
            track: String,
            laps: Option<Laps>,
        }
        if let Value::String(track) = value {
            return Ok(Self::on(track));
        }
        let Table { track, laps } = value
            .try_into()
            .map_err(|error| error.message().to_owned())?;
        Ok(Self { track, laps })
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
struct Opponents(Option<Difficulty>);

impl TryFrom<Value> for Opponents {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let name = value.as_str().unwrap_or_default();
        let level = Difficulty::from_name(name);
        if level.is_none() && !name.eq_ignore_ascii_case("none") {
            return Err(r#"expected "none", "easy", "normal" or "hard""#);
        }
        Ok(Self(level))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a section [limits]")]
struct CarLimits {
    car1: Level,
    car2: Level,
    car3: Level,
    added: Level,
}

/// The highest level of a car's parts, unless the car is barred.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
struct Level(Option<u8>);

impl Default for Level {
    fn default() -> Self {
        Self(Some(Upgrades::MAX_LEVEL))
    }
}

impl TryFrom<Value> for Level {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        if let Value::Boolean(is_allowed) = value {
            return Ok(Self(is_allowed.then_some(Upgrades::MAX_LEVEL)));
        }
        match Within::<0, { Upgrades::MAX_LEVEL as u32 }>::try_from(value) {
            Ok(level) => Ok(Self(Some(level.0 as u8))),
            Err(expected) => Err(format!("{expected}, or false to bar the car")),
        }
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a section [votes]")]
struct Votes {
    track: bool,
    kick: bool,
}

impl Default for Votes {
    fn default() -> Self {
        Self {
            track: true,
            kick: true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EXAMPLE: &str = include_str!("../example.toml");

    fn track(name: &str) -> TrackId {
        TrackId::new(name).unwrap()
    }

    fn plan(text: &str, flags: &Hosting) -> anyhow::Result<Plan> {
        Config::parse(text.as_bytes())?.plan(flags, &["beach_1", "beach_2", "attic"].map(track))
    }

    fn rotation(plan: &Plan) -> Vec<(&str, u32)> {
        let fixtures = plan.schedule.rotation.iter();
        fixtures
            .map(|fixture| (fixture.track.name(), fixture.laps))
            .collect()
    }

    #[test]
    fn the_example_holds_the_defaults_however_it_is_saved() {
        let windows = EXAMPLE.replace('\n', "\r\n");
        let units = format!("\u{FEFF}{windows}");
        let utf16: Vec<_> = units.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [EXAMPLE.as_bytes(), units.as_bytes(), &utf16] {
            assert_eq!(Config::parse(bytes).unwrap(), Config::default());
        }
        let plan = plan(EXAMPLE, &Hosting::default()).unwrap();
        assert_eq!(
            rotation(&plan),
            [("beach_1", 3), ("beach_2", 3), ("attic", 3)]
        );
        assert_eq!(plan.settings, Settings::new("rcserver", track("beach_1")));
        assert_eq!(
            plan.reach,
            Reach::Internet {
                relays: default_relays()
            }
        );
    }

    #[test]
    fn the_examples_lines_work_once_they_are_uncommented() {
        let text = EXAMPLE
            .replace("\n# ", "\n## ")
            .replace("\n#b", "\nb")
            .replace("\n#r", "\nr");
        let plan = plan(&text, &Hosting::default()).unwrap();
        assert_eq!(rotation(&plan), [("beach_1", 3), ("beach_2", 5)]);
        assert_eq!(plan.bind, "0.0.0.0:4433".parse().ok());
        let relays = vec!["https://relay.example.org".into()];
        assert_eq!(plan.reach, Reach::Internet { relays });
    }

    #[test]
    fn every_key_reaches_the_room_and_flags_override_them() {
        let text = "name = 'Żółw'\nlan = true\nlisted = false\nbind = 9\nlaps = 2\nopponents = 'Hard'\n\
            rotation = ['Attic', { track = 'beach_1', laps = 7 }]\nseries = 4\nmin_players = 2\n\
            max_players = 5\nready_wait = 9\nfinish_wait = 20\n\
            [limits]\ncar1 = false\ncar2 = 1\nadded = 0\n[votes]\ntrack = false";
        let room = plan(text, &Hosting::default()).unwrap();
        assert_eq!(rotation(&room), [("attic", 2), ("beach_1", 7)]);
        assert_eq!(room.reach, Reach::Lan { is_listed: false });
        assert_eq!(room.bind, "0.0.0.0:9".parse().ok());
        let mut settings = Settings::new("Żółw", track("attic"));
        settings.laps = 2;
        settings.opponents = Some(Difficulty::Hard);
        settings.limits.retail = [None, Some(1), Some(3)];
        settings.limits.added = Some(0);
        settings.max_players = 5;
        settings.series = 4;
        settings.finish_wait = 20;
        assert_eq!(room.settings, settings);
        assert_eq!(room.schedule.min_players, 2);
        assert_eq!(room.schedule.ready_wait.as_secs(), 9);
        assert!(!room.schedule.has_track_votes);
        assert!(room.schedule.has_kick_votes);

        let flags = Hosting {
            tracks: vec!["beach_2".into()],
            laps: Some(1),
            min_players: Some(3),
            ..Hosting::default()
        };
        let room = plan(text, &flags).unwrap();
        assert_eq!(rotation(&room), [("beach_2", 1)]);
        assert_eq!(room.schedule.min_players, 3);
    }

    #[test]
    fn a_mistake_is_named_with_its_line_and_what_is_expected() {
        for (text, expected) in [
            (
                "\nlap = 3",
                "line 2, `lap = 3`: unknown field `lap`, expected one of `name`",
            ),
            (
                "laps = 0",
                "line 1, `laps = 0`: expected a whole number from 1 to",
            ),
            ("max_players = '4'", "expected a whole number from 1 to 8"),
            (
                "[limits]\ncar2 = 4",
                "line 2, `car2 = 4`: expected a whole number from 0 to 3, or false",
            ),
            ("opponents = 'many'", r#"expected "none", "easy""#),
            (
                "relays = ['relay.example']",
                "is not the address of a relay",
            ),
            (
                "rotation = [{ track = 'attic', lap = 1 }]",
                "unknown field `lap`",
            ),
            ("rotation = [1]", "expected a track's name"),
            (
                "rotation = ['moon']",
                "no track `moon`. The tracks are beach_1, beach_2, attic",
            ),
            ("min_players = 4\nmax_players = 3", "wait for 4 players"),
            (
                "limits = { car1 = false, car2 = false, car3 = false, added = false }",
                "bars every car",
            ),
        ] {
            let error = plan(text, &Hosting::default()).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
