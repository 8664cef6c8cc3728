//! Best laps, races and prizes.

use std::collections::BTreeMap;

use rccars_formats::catalog::{CarModel, CarName, TrackId};
use rccars_physics::Upgrades;

use super::Profile;
use crate::{Mode, Race, TickInput};

const PAID_PLACES: usize = 3;
/// The race is run on for at most this many seconds to measure the lead, so that a stuck car cannot
/// hold up the prize.
const LONGEST_LEAD: f32 = 180.0;

/// A day of the calendar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Date {
    /// Such as 2002.
    pub year: u16,
    /// From 1.
    pub month: u8,
    /// From 1.
    pub day: u8,
}

/// A result and how it was reached.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// Seconds; for a prize, money.
    pub value: f32,
    /// The retail car driven, or the chassis of the added one.
    pub car: CarModel,
    /// The added car driven. Each has records of its own.
    pub added_car: Option<CarName>,
    /// Its parts.
    pub upgrades: Upgrades,
    /// The day on which it was set.
    pub date: Date,
}

impl Record {
    /// A result of `value` seconds, or of that much money.
    pub fn new(value: f32, car: CarModel, upgrades: Upgrades, date: Date) -> Self {
        Self {
            value,
            car,
            added_car: None,
            upgrades,
            date,
        }
    }
}

/// What a record is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RecordKind {
    /// The quickest lap.
    Lap,
    /// The quickest race of this many laps.
    Race(u32),
    /// The largest championship prize.
    Prize,
}

impl RecordKind {
    /// `lap`, `prize`, or `race_3` for three laps. It never changes, so it can be stored.
    pub fn name(self) -> String {
        match self {
            Self::Lap => "lap".into(),
            Self::Race(laps) => format!("race_{laps}"),
            Self::Prize => "prize".into(),
        }
    }

    /// The kind with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "lap" => Some(Self::Lap),
            "prize" => Some(Self::Prize),
            _ => name.strip_prefix("race_")?.parse().ok().map(Self::Race),
        }
    }

    /// Orders results with the best first.
    fn compare(self, a: &Record, b: &Record) -> std::cmp::Ordering {
        match self {
            Self::Prize => b.value.total_cmp(&a.value),
            Self::Lap | Self::Race(_) => a.value.total_cmp(&b.value),
        }
    }
}

/// One player's history on one track.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TrackRecords {
    /// The best place in a championship race, from 1.
    pub best_place: Option<u32>,
    /// The best result of each kind in the three retail cars.
    pub best: BTreeMap<RecordKind, Record>,
    /// The same in each added car, whether or not it is still installed.
    pub best_in_added: BTreeMap<CarName, BTreeMap<RecordKind, Record>>,
    /// The number of races finished on the track, in any mode.
    pub races_finished: u32,
}

impl TrackRecords {
    /// Every record, in any car.
    pub fn all(&self) -> impl Iterator<Item = (&RecordKind, &Record)> {
        self.best
            .iter()
            .chain(self.best_in_added.values().flatten())
    }
}

/// A race that the player finished.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finish {
    /// The track.
    pub track: TrackId,
    /// How many laps it had.
    pub laps: u32,
    /// The race time in seconds, with the car and the day.
    pub time: Record,
    /// How far the car drove, in metres.
    pub metres: f32,
    /// The finishing place, from 1.
    pub place: u32,
    /// Seconds ahead of the next car; `None` for the last.
    pub lead: Option<f32>,
    /// Hits and great hits.
    pub hits: u32,
}

impl Finish {
    /// A race driven alone and without hits; set the other fields for more.
    pub fn new(track: TrackId, laps: u32, time: Record) -> Self {
        Self {
            track,
            laps,
            time,
            metres: 0.0,
            place: 1,
            lead: None,
            hits: 0,
        }
    }

    /// A player's race, if it is finished and counts for records.
    ///
    /// The result is complete at the finish line. In a championship race, whose prize grows with
    /// the lead, a copy of the race is run on until the next car finishes.
    pub fn of(race: &Race, player: usize, date: Date) -> Option<Self> {
        let racer = race.cars().get(player)?;
        let time = race.record(player, racer.course().finish_time()?, date)?;
        let place = racer.place()?;
        Some(Self {
            metres: racer.odometer(),
            place: place as u32,
            lead: time_of_next(race, place).map(|next| (next - time.value).max(0.0)),
            hits: racer.player()?.hits(),
            ..Self::new(race.assets().id().clone(), race.setup().laps, time)
        })
    }
}

/// The finishing time of the car behind `place`, or the clock if that car is still racing.
fn time_of_next(race: &Race, place: usize) -> Option<f32> {
    let next = |race: &Race| race.standings().nth(place);
    let mut standing = next(race)?;
    if race.setup().mode == Mode::Championship && place <= PAID_PLACES {
        let mut ahead = race.clone();
        while !standing.finished && standing.time < race.clock() + LONGEST_LEAD {
            ahead.step(&TickInput::default());
            standing = next(&ahead)?;
        }
    }
    Some(standing.time)
}

impl Race {
    /// A time of `seconds` as a record of this player's car, unless the player has had help.
    pub fn record(&self, player: usize, seconds: f32, date: Date) -> Option<Record> {
        let racer = self.cars().get(player)?;
        racer.player().filter(|player| !player.is_assisted)?;
        Some(Record {
            added_car: racer.id().added(),
            ..Record::new(seconds, racer.model(), racer.upgrades(), date)
        })
    }
}

impl Profile {
    /// The best result of a kind on a track, in the retail cars.
    pub fn record(&self, track: &TrackId, kind: RecordKind) -> Option<&Record> {
        self.record_in(None, track, kind)
    }

    /// The same in an added car, or with `None` in the retail cars.
    pub fn record_in(
        &self,
        added_car: Option<CarName>,
        track: &TrackId,
        kind: RecordKind,
    ) -> Option<&Record> {
        let records = self.tracks.get(track)?;
        match added_car {
            Some(name) => records.best_in_added.get(&name)?.get(&kind),
            None => records.best.get(&kind),
        }
    }

    /// Keeps `result` if it beats the record, and says whether it did. A result in an added car
    /// competes only with those in that car.
    pub fn offer_record(&mut self, track: &TrackId, kind: RecordKind, result: Record) -> bool {
        let old = self.record_in(result.added_car, track, kind);
        let is_best = old.is_none_or(|old| kind.compare(&result, old).is_lt());
        if is_best {
            let records = self.tracks.entry(track.clone()).or_default();
            let best = match result.added_car {
                Some(name) => records.best_in_added.entry(name).or_default(),
                None => &mut records.best,
            };
            best.insert(kind, result);
        }
        is_best
    }

    /// Adds a race of any mode to the totals and race records.
    pub fn count_race(&mut self, finish: &Finish) {
        self.offer_record(&finish.track, RecordKind::Race(finish.laps), finish.time);
        let finished = &mut self
            .tracks
            .entry(finish.track.clone())
            .or_default()
            .races_finished;
        *finished = finished.saturating_add(1);
        self.seconds_raced += f64::from(finish.time.value);
        self.metres_driven += f64::from(finish.metres);
    }
}

/// The players who hold a record of this kind in an added car, or with `None` in the retail cars.
/// The best comes first, and ties go by name.
pub fn leaderboard_in<'a>(
    added_car: Option<CarName>,
    players: impl IntoIterator<Item = &'a Profile>,
    track: &TrackId,
    kind: RecordKind,
) -> Vec<(&'a Profile, &'a Record)> {
    let with_record =
        |player: &'a Profile| Some((player, player.record_in(added_car, track, kind)?));
    let mut board: Vec<_> = players.into_iter().filter_map(with_record).collect();
    board
        .sort_by(|(a, of_a), (b, of_b)| kind.compare(of_a, of_b).then_with(|| a.name.cmp(&b.name)));
    board
}
