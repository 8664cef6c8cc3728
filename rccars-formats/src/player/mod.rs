//! The original's player files, `Players/<name>.scp`, and the portraits that go into them.

mod file;
pub mod portrait;

use crate::catalog::CarModel;
use crate::csi::Csi;
use crate::tree::Original;
use crate::{Install, Result, Warnings};

/// A car that the player owns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OwnedCar {
    /// Booster, resonator and tyre levels, from 0 to 3.
    pub upgrades: [i32; 3],
    /// From 0 to 3.
    pub paint: i32,
}

/// A best result.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// Seconds; for a championship race, the prize.
    pub value: f32,
    /// The car driven.
    pub car: CarModel,
    /// Its booster, resonator and tyre levels.
    pub upgrades: [i32; 3],
    /// Day, month and year.
    pub date: [u16; 3],
    /// Hour, minute, second and millisecond, in local time.
    pub time_of_day: [u16; 4],
}

/// The player's history on one track.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TrackHistory {
    /// The quickest lap.
    pub best_lap: Option<Record>,
    /// The quickest race, indexed by its number of laps.
    pub best_races: [Option<Record>; 20],
    /// The championship race with the largest prize.
    pub best_prize: Option<Record>,
    /// The best championship place; 0 is first.
    pub best_place: Option<i32>,
    /// In any mode.
    pub races_finished: i32,
    /// In seconds.
    pub time_raced: f32,
    /// In metres.
    pub distance: f32,
}

/// One player.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// At most 15 bytes in the language's code page. This identifies a player; the file's name
    /// does not.
    pub name: Vec<u8>,
    /// The name at creation.
    pub first_name: Vec<u8>,
    /// 128x256, with the picture in the top 158 rows.
    pub portrait: Option<Csi>,
    /// In seconds.
    pub time_played: f32,
    /// Money to spend.
    pub cash: i32,
    /// All prize money won.
    pub score: i32,
    /// In metres.
    pub distance: f32,
    /// Indexed by [`CarModel::index`].
    pub cars: [Option<OwnedCar>; 3],
    /// Indexed by [`TrackSlot::index`](crate::catalog::TrackSlot::index).
    pub tracks: [TrackHistory; 10],
    /// The index of the track last chosen.
    pub last_track: i32,
    /// The index of the car last chosen.
    pub last_car: i32,
    /// The number of laps last chosen.
    pub last_laps: i32,
    /// The opponents' skill last chosen; 0 is easy.
    pub last_skill: i32,
    original: Original,
}

impl Player {
    /// A player who has nothing.
    pub fn new(name: &[u8]) -> Self {
        Self {
            name: name.to_vec(),
            first_name: name.to_vec(),
            last_laps: 3,
            ..Self::default()
        }
    }

    /// Reads a player file. Missing chunks keep the values of a new player, and a damaged portrait
    /// reads as none.
    ///
    /// # Errors
    /// If the chunks are damaged.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Ok(file::parse(bytes)?.0)
    }

    /// The file. Whatever a parsed file held besides these fields is kept.
    ///
    /// # Errors
    /// If a name that was changed is over 15 bytes long or holds a NUL.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        file::write(self)
    }

    /// Every player of an install. As in the original, a damaged file gives way to its `.bak`.
    pub fn load_all(install: &Install, warnings: &mut Warnings) -> Vec<Self> {
        let files = install
            .list("Players")
            .filter(|path| path.extension().eq_ignore_ascii_case("scp"));
        let load = |path: &crate::AssetPath| {
            let mut read = |path: &str, fallback| {
                let (player, damage) =
                    warnings.or_warn(install.parse(path, file::parse), fallback)?;
                if let Some(error) = damage {
                    warnings.warn(format_args!(
                        "{}; the portrait is left out",
                        error.in_file(path)
                    ));
                }
                Some(player)
            };
            let backup = format!("Players/{}.bak", path.stem());
            read(path.as_str(), "trying its backup")
                .or_else(|| read(&backup, "the player is left out"))
        };
        files.filter_map(load).collect()
    }
}
