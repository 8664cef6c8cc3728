//! The keys that change a race that was started from the command line.

use rccars_formats::catalog::{CarModel, TrackSlot};
use rccars_physics::Upgrades;
use rccars_sim::{Command, Difficulty};
use winit::keyboard::KeyCode;

use super::{LoadPlan, Session};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shortcut {
    Restart,
    NextLaps,
    NextOpponents,
    NextUpgrades,
    Car(CarModel),
    Track(TrackSlot),
}

impl Shortcut {
    pub(crate) fn of_key(key: KeyCode) -> Option<Self> {
        use KeyCode::{
            Digit1, Digit2, Digit3, Enter, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, KeyL, KeyO,
            KeyU, NumpadEnter,
        };
        match key {
            Enter | NumpadEnter => Some(Self::Restart),
            KeyL => Some(Self::NextLaps),
            KeyO => Some(Self::NextOpponents),
            KeyU => Some(Self::NextUpgrades),
            Digit1 => Some(Self::Car(CarModel::Overkill)),
            Digit2 => Some(Self::Car(CarModel::Buggy)),
            Digit3 => Some(Self::Car(CarModel::Hummer)),
            _ => {
                let mut by_name = TrackSlot::ALL;
                by_name.sort_by_key(|track| track.name());
                [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10]
                    .iter()
                    .position(|&other| other == key)
                    .map(|index| Self::Track(by_name[index]))
            }
        }
    }
}

impl Session {
    /// Does what `shortcut` says, or returns the race to load for it. A replay can only restart.
    pub(crate) fn apply(&mut self, shortcut: Shortcut) -> Option<LoadPlan> {
        let mut setup = self.race().setup().clone();
        if self.source.playback().is_some() && shortcut != Shortcut::Restart {
            return None;
        }
        for (player, racer) in setup.players.iter_mut().zip(self.race().cars()) {
            player.upgrades = racer.upgrades();
        }
        match shortcut {
            Shortcut::Restart => return self.restart(),
            Shortcut::NextUpgrades => {
                let booster = setup.players[*self.seats.first()?].upgrades.booster;
                let level = (booster + 1) % (Upgrades::MAX_LEVEL + 1);
                log::info!("upgrade level {level}");
                let upgrades = Upgrades::all(level);
                for &player in self.seats.iter() {
                    self.latch.push(Command::SetUpgrades { player, upgrades });
                }
                return None;
            }
            Shortcut::NextLaps => {
                setup.laps = [3, 5, 7]
                    .into_iter()
                    .find(|&laps| laps > setup.laps)
                    .unwrap_or(3)
            }
            Shortcut::NextOpponents if setup.players.len() > 1 || setup.lap_limit().is_none() => {
                return None;
            }
            Shortcut::NextOpponents => {
                setup.opponents = Difficulty::ALL
                    .iter()
                    .copied()
                    .find(|&level| Some(level) > setup.opponents)
            }
            Shortcut::Car(model) => setup.players[*self.seats.first()?].set_car(model.into()),
            Shortcut::Track(track) => setup.track = track.to_string(),
        }
        Some(LoadPlan::Race(setup))
    }
}
