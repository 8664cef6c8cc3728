//! Carrying a career over from the original's player files.

use rccars_formats::catalog::{CarModel, TrackId, TrackSlot};
use rccars_formats::player::{self, Player, TrackHistory};
use rccars_formats::text::CodePage;
use rccars_physics::Upgrades;

use super::{Date, OwnedCar, Profile, Record, RecordKind, TrackRecords};
use crate::{Difficulty, PAINTS};

impl Profile {
    /// The career in one of the original's player files. Values out of range are clamped.
    pub fn from_original(player: &Player, names: CodePage) -> Self {
        let mut profile = Self::new(&names.decode(&player.name));
        profile.cash = count(player.cash);
        profile.score = count(player.score);
        profile.seconds_raced = player.time_played.into();
        profile.metres_driven = player.distance.into();

        let owned = |(model, car): (CarModel, Option<player::OwnedCar>)| {
            let paint = car?.paint.clamp(0, i32::from(PAINTS) - 1) as u8;
            Some((
                model,
                OwnedCar {
                    upgrades: upgrades(car?.upgrades),
                    paint,
                },
            ))
        };
        profile.cars = CarModel::ALL
            .into_iter()
            .zip(player.cars)
            .filter_map(owned)
            .collect();
        profile.tracks = TrackSlot::ALL
            .into_iter()
            .map(TrackId::from)
            .zip(player.tracks.iter().map(records))
            .collect();
        profile
            .tracks
            .retain(|_, records| *records != TrackRecords::default());

        let choice = &mut profile.choice;
        choice.track = nth(&TrackSlot::ALL, player.last_track)
            .unwrap_or(TrackSlot::FIRST)
            .into();
        choice.car = nth(&CarModel::ALL, player.last_car).unwrap_or(choice.car);
        choice.difficulty = nth(Difficulty::ALL, player.last_skill).unwrap_or(choice.difficulty);
        if let laps @ (3 | 5 | 7) = count(player.last_laps) {
            choice.laps = laps;
        }
        profile.choose_an_owned_car();
        profile
    }
}

fn records(history: &TrackHistory) -> TrackRecords {
    let races = (0..).map(RecordKind::Race).zip(history.best_races);
    let all = races.chain([
        (RecordKind::Lap, history.best_lap),
        (RecordKind::Prize, history.best_prize),
    ]);
    let record = |player::Record {
                      value,
                      car,
                      upgrades: levels,
                      date: [day, month, year],
                      ..
                  }| {
        Record::new(
            value,
            car,
            upgrades(levels),
            Date {
                year,
                month: month as u8,
                day: day as u8,
            },
        )
    };
    TrackRecords {
        best_place: history.best_place.map(|place| count(place) + 1),
        best: all
            .filter_map(|(kind, best)| Some((kind, record(best?))))
            .collect(),
        races_finished: count(history.races_finished),
        ..TrackRecords::default()
    }
}

fn upgrades(levels: [i32; 3]) -> Upgrades {
    let [booster, resonator, tyres] =
        levels.map(|level| level.clamp(0, Upgrades::MAX_LEVEL.into()) as u8);
    Upgrades {
        booster,
        resonator,
        tyres,
    }
}

fn count(value: i32) -> u32 {
    value.try_into().unwrap_or(0)
}

fn nth<T: Copy>(all: &[T], index: i32) -> Option<T> {
    all.get(usize::try_from(index).ok()?).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_file_carries_over_with_places_counted_from_one() {
        let mut player = Player::new(b"\xA3ukasz");
        player.cash = -5;
        player.score = 700;
        player.last_track = 99;
        player.last_skill = 2;
        let car = player.cars[1].insert(player::OwnedCar::default());
        car.upgrades = [1, 9, -1];
        car.paint = 2;
        player.tracks[4].best_place = Some(0);
        let record = player.tracks[4].best_races[5].insert(player::Record::default());
        record.value = 300.0;
        record.date = [24, 12, 2002];

        let profile = Profile::from_original(&player, CodePage::CentralEuropean);
        assert_eq!(
            (profile.name.as_str(), profile.cash, profile.score),
            ("Łukasz", 0, 700)
        );
        assert_eq!(
            (profile.choice.track.slot(), profile.choice.difficulty),
            (Some(TrackSlot::FIRST), Difficulty::Hard)
        );
        assert_eq!(
            profile.chosen_car().unwrap().upgrades,
            Upgrades {
                booster: 1,
                resonator: 3,
                tyres: 0
            }
        );
        let mines = TrackSlot::ALL[4];
        assert!(profile.has_won(mines));
        assert!(profile.tracks.len() == 1);
        assert_eq!(
            profile
                .record(&mines.into(), RecordKind::Race(5))
                .unwrap()
                .date,
            Date {
                year: 2002,
                month: 12,
                day: 24
            }
        );
    }
}
