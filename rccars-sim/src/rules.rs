//! The few rules that an install, a track or the kind of race can change.

use rccars_formats::catalog::TrackId;
use rccars_formats::slider::SliderReader;
use rccars_formats::{Install, Warnings};

use crate::RaceSetup;
use crate::setup::MAX_OPPONENTS;

/// The retail `DistCam`, in tenths of a metre.
const SIGHT: i32 = 250;
/// The retail `ProbCheck1` and those after it, in percent.
const NEWS_CHANCES: [i32; MAX_OPPONENTS] = [10, 15, 22, 30, 40];

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Rules {
    /// Whether a player's car returns to the route near where it is, not to the last checkpoint.
    pub(crate) resets_nearby: bool,
    /// Whether the wind rolls tumbleweeds.
    pub(crate) is_windy: bool,
    /// Whether props go on moving once a player has passed them.
    pub(crate) moves_props_behind: bool,
    /// An opponent counts as seen this far in front of a camera and half as far behind it, m.
    pub(crate) sight: f32,
    /// For each opponent, the chance that a near miss makes the news, in percent.
    #[serde(skip)]
    pub(crate) news_chances: [i32; MAX_OPPONENTS],
    /// Whether opponents behave as in rules versions 1 and 2, which replays of those versions need.
    /// Then they count as seen from 50 m, their vertical speed matters for rejoining, and they can
    /// be pushed after their finish.
    #[serde(skip)]
    pub(crate) has_early_opponents: bool,
}

impl Rules {
    /// Those of the retail game.
    pub(crate) const RETAIL: Self = Self {
        resets_nearby: false,
        is_windy: false,
        moves_props_behind: false,
        sight: SIGHT as f32 / 10.0,
        news_chances: NEWS_CHANCES,
        has_early_opponents: false,
    };

    /// Reads `Settings/AIEmu.ini` and `Settings/rccars.ini`. The retail game does not have the
    /// second file. On an added track all of its options are on.
    pub(crate) fn load(install: &Install, track: &TrackId, warnings: &mut Warnings) -> Self {
        let own = SliderReader::open_optional(install, "rccars", warnings);
        let [resets_nearby, is_windy, moves_props_behind] =
            ["ResetNearby", "AlwaysWindy", "MovePropsBehind"]
                .map(|key| track.slot().is_none() || own.optional(key, 0) != 0);
        let emulation = SliderReader::open_optional(install, "AIEmu", warnings);
        Self {
            resets_nearby,
            is_windy,
            moves_props_behind,
            sight: emulation.optional("DistCam", SIGHT).max(0) as f32 / 10.0,
            news_chances: std::array::from_fn(|index| {
                emulation.optional(&format!("ProbCheck{}", index + 1), NEWS_CHANCES[index])
            }),
            has_early_opponents: false,
        }
    }

    /// The rules for one race under a [version](crate::replay::RULES_VERSION) of the rules.
    pub(crate) fn in_race(self, setup: &RaceSetup, version: u32) -> Self {
        if version < 3 {
            return Self {
                resets_nearby: false,
                is_windy: true,
                moves_props_behind: true,
                sight: 50.0,
                news_chances: [0; MAX_OPPONENTS],
                has_early_opponents: true,
            };
        }
        Self {
            is_windy: self.is_windy || setup.is_online,
            ..self
        }
    }

    /// Whether they give the same race as the retail rules. If so, the digest leaves them out.
    pub(crate) fn are_retail(&self) -> bool {
        let news_chances = NEWS_CHANCES;
        Self {
            news_chances,
            ..*self
        } == Self::RETAIL
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::MemorySource;

    use super::*;

    fn load(track: &str, path: &str, text: &str) -> Rules {
        let install = Install::from_source(MemorySource::new().with(path, text).unwrap());
        let mut warnings = Warnings::new();
        let rules = Rules::load(&install, &TrackId::new(track).unwrap(), &mut warnings);
        assert!(warnings.is_empty(), "{warnings:?}");
        rules
    }

    #[test]
    fn a_retail_slot_has_the_originals_rules_unless_a_setting_says_otherwise() {
        let switches = |rules: Rules| {
            [
                rules.resets_nearby,
                rules.is_windy,
                rules.moves_props_behind,
            ]
        };
        assert_eq!(load("beach_1", "a.txt", ""), Rules::RETAIL);
        assert_eq!(switches(load("attic", "a.txt", "")), [true; 3]);
        let windy = load(
            "beach_1",
            "Settings/rccars.ini",
            "Key \"AlwaysWindy\"\nValues 0 1 1",
        );
        assert_eq!(switches(windy), [false, true, false]);
        assert!(!windy.are_retail());
    }

    #[test]
    fn the_wind_of_the_retail_game_blows_online() {
        let mut setup = RaceSetup::new("beach_1");
        assert!(!Rules::RETAIL.in_race(&setup, 3).is_windy);
        setup.is_online = true;
        assert!(Rules::RETAIL.in_race(&setup, 3).is_windy);
    }

    #[test]
    fn the_sight_is_a_rule_and_the_news_is_not() {
        let news = load(
            "beach_1",
            "Settings/AIEmu.ini",
            "Key \"ProbCheck2\"\nValues 0 100 99",
        );
        assert_eq!(news.news_chances, [10, 99, 22, 30, 40]);
        assert!(news.are_retail());
        let near = load(
            "beach_1",
            "Settings/AIEmu.ini",
            "Key \"DistCam\"\nValues 0 500 120",
        );
        assert_eq!((near.sight, near.are_retail()), (12.0, false));
    }
}
