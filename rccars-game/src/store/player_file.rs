//! The stored form of a player. It is a type of its own, so that [`Profile`] can change without
//! changing the format.

use std::collections::BTreeMap;

use rccars_formats::catalog::{CarId, CarModel, CarName, TrackId};
use rccars_physics::Upgrades;
use rccars_sim::career::{Date, OwnedCar, Profile, Record, RecordKind, TrackRecords};
use rccars_sim::{Difficulty, MAX_LAPS, Medal, PAINTS, Splits};
use serde::{Deserialize, Serialize};

use super::document::Stored;
use super::{Best, Bests, Bounded, Player};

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
stored_as_word!(
    Name(CarName),
    |name: CarName| name.to_string(),
    CarName::new
);
stored_as_word!(Level(Difficulty), Difficulty::name, Difficulty::from_name);
stored_as_word!(Kind(RecordKind), RecordKind::name, RecordKind::from_name);

stored_as_word!(Award(Medal), Medal::name, Medal::from_name);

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
    last_added_car: Option<Name>,
    last_laps: Bounded<MAX_LAPS>,
    last_opponents: Level,
    cars: BTreeMap<Car, CarEntry>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    added_paints: BTreeMap<Name, Bounded<{ PAINTS as u32 - 1 }>>,
    tracks: BTreeMap<Track, TrackEntry>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    laps: BTreeMap<Track, BTreeMap<Car, LapEntry>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    added_car_laps: BTreeMap<Track, BTreeMap<Name, LapEntry>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LapEntry {
    medal: Option<Award>,
    /// Thousandths of a second from the start of the lap to each checkpoint.
    splits: Vec<u32>,
}

impl From<&Best> for LapEntry {
    fn from(best: &Best) -> Self {
        let times = best.splits.iter().flat_map(Splits::times);
        Self {
            medal: best.medal.map(Award),
            splits: times
                .map(|&time| (f64::from(time) * 1000.0).round() as u32)
                .collect(),
        }
    }
}

impl From<LapEntry> for Best {
    fn from(entry: LapEntry) -> Self {
        let times = entry
            .splits
            .iter()
            .map(|&time| (f64::from(time) / 1000.0) as f32);
        Self {
            medal: entry.medal.map(|award| award.0),
            splits: Splits::new(&Vec::from_iter(times)),
        }
    }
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
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    added_cars: BTreeMap<Name, BTreeMap<Kind, RecordEntry>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RecordEntry {
    /// Thousandths of a second, or of the money won. An entry without this is no record.
    thousandths: Option<u32>,
    car: Car,
    upgrades: Levels,
    /// Year, month and day.
    date: (u16, u8, u8),
}

impl Stored for Player {
    /// Version 2 has no medals and splits. Version 1 also knows only the ten retail tracks and the three retail cars.
    /// The records of an added track are under its [`records_id`](super::records_id), and those of an
    /// added car under its [`records_name`](super::records_name).
    const VERSION: i64 = 3;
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

fn records(
    entries: &BTreeMap<Kind, RecordEntry>,
    added_car: Option<CarName>,
) -> BTreeMap<RecordKind, Record> {
    let record = |(kind, entry): (&Kind, &RecordEntry)| {
        let value = (f64::from(entry.thousandths?) / 1000.0) as f32;
        let (year, month, day) = entry.date;
        let mut record = Record::new(
            value,
            entry.car.0,
            upgrades(entry.upgrades),
            Date { year, month, day },
        );
        record.added_car = added_car;
        Some((kind.0, record))
    };
    entries.iter().filter_map(record).collect()
}

impl From<Player> for PlayerFile {
    fn from(
        Player {
            profile,
            portrait,
            bests,
        }: Player,
    ) -> Self {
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
        let records = |best: &BTreeMap<RecordKind, Record>| {
            best.iter()
                .map(|(&kind, best)| (Kind(kind), record(best)))
                .collect()
        };
        let track = |track: &TrackRecords| TrackEntry {
            best_place: track.best_place,
            races_finished: track.races_finished,
            best: records(&track.best),
            added_cars: track
                .best_in_added
                .iter()
                .map(|(&name, best)| (Name(name), records(best)))
                .collect(),
        };
        let mut laps = BTreeMap::<_, BTreeMap<_, _>>::new();
        let mut added_car_laps = BTreeMap::<_, BTreeMap<_, _>>::new();
        for ((course, car), best) in &bests.0 {
            let course = Track(course.clone());
            match *car {
                CarId::Retail(model) => laps
                    .entry(course)
                    .or_default()
                    .insert(Car(model), best.into()),
                CarId::Added(name) => added_car_laps
                    .entry(course)
                    .or_default()
                    .insert(Name(name), best.into()),
            };
        }
        Self {
            laps,
            added_car_laps,
            name: profile.name.clone(),
            portrait,
            cash: profile.cash,
            score: profile.score,
            seconds_raced: profile.seconds_raced.round() as u32,
            metres_driven: profile.metres_driven.round() as u32,
            last_track: Track(profile.choice.track.clone()),
            last_car: Car(profile.choice.car),
            last_added_car: profile.choice.added_car.map(Name),
            last_laps: Bounded(profile.choice.laps),
            last_opponents: Level(profile.choice.difficulty),
            cars: profile
                .cars
                .iter()
                .map(|(&model, owned)| (Car(model), car(owned)))
                .collect(),
            added_paints: profile
                .added_paints
                .iter()
                .map(|(&name, &paint)| (Name(name), Bounded(paint.into())))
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
        profile.choice.added_car = file.last_added_car.map(|name| name.0);
        profile.choice.laps = file.last_laps.0.max(1);
        profile.choice.difficulty = file.last_opponents.0;
        for (model, entry) in file.cars {
            let car = profile.cars.entry(model.0).or_default();
            car.upgrades = upgrades(entry.upgrades);
            car.paint = entry.paint.0 as u8;
        }
        for (name, paint) in file.added_paints {
            profile.added_paints.insert(name.0, paint.0 as u8);
        }
        for (id, entry) in file.tracks {
            let track = profile.tracks.entry(id.0).or_default();
            track.best_place = entry.best_place;
            track.races_finished = entry.races_finished;
            track.best = records(&entry.best, None);
            for (name, best) in &entry.added_cars {
                track
                    .best_in_added
                    .insert(name.0, records(best, Some(name.0)));
            }
        }
        let mut bests = Bests::default();
        for (course, cars) in file.laps {
            for (car, entry) in cars {
                bests.offer(&course.0, car.0.into(), entry.into());
            }
        }
        for (course, cars) in file.added_car_laps {
            for (name, entry) in cars {
                bests.offer(&course.0, name.0.into(), entry.into());
            }
        }
        Self {
            profile,
            portrait: file.portrait,
            bests,
        }
    }
}
