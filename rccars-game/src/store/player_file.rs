//! The stored form of a player. It is apart from [`Profile`] so that either can change alone.

use std::collections::BTreeMap;

use rccars_formats::catalog::{CarModel, TrackId};
use rccars_physics::Upgrades;
use rccars_sim::career::{Date, OwnedCar, Profile, Record, RecordKind, TrackRecords};
use rccars_sim::{Difficulty, MAX_LAPS, PAINTS};
use serde::{Deserialize, Serialize};

use super::document::Stored;
use super::{Bounded, Player};

/// Declares a wrapper that stores a value as a word.
macro_rules! stored_as_word {
    ($name:ident($value:ty), $write:expr, $read:expr) => {
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(into = "String", try_from = "String")]
        struct $name($value);

        impl From<$name> for String {
            fn from(word: $name) -> Self {
                $write(word.0).into()
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(word: String) -> Result<Self, String> {
                $read(&word)
                    .map(Self)
                    .ok_or_else(|| format!("unknown {} {word:?}", stringify!($name).to_lowercase()))
            }
        }
    };
}

stored_as_word!(Track(TrackId), |id: TrackId| id.to_string(), TrackId::new);
stored_as_word!(Car(CarModel), CarModel::model_name, CarModel::from_name);
stored_as_word!(Level(Difficulty), Difficulty::name, Difficulty::from_name);
stored_as_word!(Kind(RecordKind), RecordKind::name, RecordKind::from_name);

/// Booster, resonator and tyres.
type Levels = [Bounded<{ Upgrades::MAX_LEVEL as u32 }>; 3];

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PlayerFile {
    name: String,
    portrait: String,
    cash: u32,
    score: u32,
    seconds_raced: u32,
    metres_driven: u32,
    last_track: Track,
    last_car: Car,
    last_laps: Bounded<MAX_LAPS>,
    last_opponents: Level,
    cars: BTreeMap<Car, CarEntry>,
    tracks: BTreeMap<Track, TrackEntry>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CarEntry {
    upgrades: Levels,
    paint: Bounded<{ PAINTS as u32 - 1 }>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TrackEntry {
    best_place: Option<u32>,
    races_finished: u32,
    best: BTreeMap<Kind, RecordEntry>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RecordEntry {
    /// Thousandths of a second, or of the money won. Without them there is no record.
    thousandths: Option<u32>,
    car: Car,
    upgrades: Levels,
    /// Year, month and day.
    date: (u16, u8, u8),
}

impl Stored for Player {
    /// Version 1 is the same, but for knowing only the ten retail tracks.
    const VERSION: i64 = 2;
}

impl Default for PlayerFile {
    fn default() -> Self {
        Player::new(Profile::new("Player")).into()
    }
}

impl Default for Car {
    fn default() -> Self {
        Self(CarModel::Overkill)
    }
}

fn levels(upgrades: Upgrades) -> Levels {
    let Upgrades {
        booster,
        resonator,
        tyres,
    } = upgrades.clamped();
    [booster, resonator, tyres].map(|level| Bounded(level.into()))
}

fn upgrades(levels: Levels) -> Upgrades {
    let [booster, resonator, tyres] = levels.map(|level| level.0 as u8);
    Upgrades {
        booster,
        resonator,
        tyres,
    }
}

impl From<Player> for PlayerFile {
    fn from(Player { profile, portrait }: Player) -> Self {
        let car = |car: &OwnedCar| CarEntry {
            upgrades: levels(car.upgrades),
            paint: Bounded(car.paint.into()),
        };
        let record = |record: &Record| RecordEntry {
            thousandths: Some((f64::from(record.value) * 1000.0).round() as u32),
            car: Car(record.car),
            upgrades: levels(record.upgrades),
            date: (record.date.year, record.date.month, record.date.day),
        };
        let track = |track: &TrackRecords| TrackEntry {
            best_place: track.best_place,
            races_finished: track.races_finished,
            best: track
                .best
                .iter()
                .map(|(&kind, best)| (Kind(kind), record(best)))
                .collect(),
        };
        Self {
            name: profile.name.clone(),
            portrait,
            cash: profile.cash,
            score: profile.score,
            seconds_raced: profile.seconds_raced.round() as u32,
            metres_driven: profile.metres_driven.round() as u32,
            last_track: Track(profile.choice.track.clone()),
            last_car: Car(profile.choice.car),
            last_laps: Bounded(profile.choice.laps),
            last_opponents: Level(profile.choice.difficulty),
            cars: profile
                .cars
                .iter()
                .map(|(&model, owned)| (Car(model), car(owned)))
                .collect(),
            tracks: profile
                .tracks
                .iter()
                .map(|(id, records)| (Track(id.clone()), track(records)))
                .collect(),
        }
    }
}

impl From<PlayerFile> for Player {
    fn from(file: PlayerFile) -> Self {
        let mut profile = Profile::new(&file.name);
        profile.cash = file.cash;
        profile.score = file.score;
        profile.seconds_raced = file.seconds_raced.into();
        profile.metres_driven = file.metres_driven.into();
        profile.choice.track = file.last_track.0;
        profile.choice.car = file.last_car.0;
        profile.choice.laps = file.last_laps.0.max(1);
        profile.choice.difficulty = file.last_opponents.0;
        for (model, entry) in file.cars {
            let car = profile.cars.entry(model.0).or_default();
            car.upgrades = upgrades(entry.upgrades);
            car.paint = entry.paint.0 as u8;
        }
        for (id, entry) in file.tracks {
            let track = profile.tracks.entry(id.0).or_default();
            track.best_place = entry.best_place;
            track.races_finished = entry.races_finished;
            for (kind, best) in &entry.best {
                let Some(thousandths) = best.thousandths else {
                    continue;
                };
                let value = (f64::from(thousandths) / 1000.0) as f32;
                let (year, month, day) = best.date;
                track.best.insert(
                    kind.0,
                    Record::new(
                        value,
                        best.car.0,
                        upgrades(best.upgrades),
                        Date { year, month, day },
                    ),
                );
            }
        }
        Self {
            profile,
            portrait: file.portrait,
        }
    }
}
