//! Requests the medal times for the set-up screen or the running race, and shows the next one to
//! earn.

use rccars_sim::Medal;

use super::Game;
use super::mode::Mode;
use super::results::best_of;
use crate::menu::Screen;

impl Game {
    pub(super) fn follow_medals(&mut self) {
        if self.state.medals.advance() {
            self.refresh_menus();
        }
        let career_car = self.career_car();
        let state = &mut self.state;
        match &mut self.mode {
            // Only one request runs at a time here, or paging through the tracks would start a
            // thread for each.
            Mode::Menu if !state.medals.is_running() => {
                if matches!(
                    self.main_menu.screen(),
                    Screen::QuickRace | Screen::GhostRace
                ) && let Some(key) = state.medal_key()
                {
                    state.medals.want(&key, &state.content.install, None);
                }
            }
            Mode::Racing(session, _) => {
                let key = career_car.and_then(|_| session.want_medals(&mut state.medals));
                let medals = key.and_then(|key| state.medals.of(&key).flatten());
                let target = medals.zip(career_car).map(|(medals, car)| {
                    let race = session.race();
                    let chased = Medal::ALL.into_iter().find(|&medal| {
                        race.setup()
                            .challengers
                            .iter()
                            .any(|ghost| ghost.lap_time() == medals.time(medal))
                    });
                    let earned = best_of(state, race, car).medal;
                    let next = Medal::ALL.into_iter().find(|&medal| Some(medal) > earned);
                    let medal = chased.or(next).unwrap_or(Medal::Gold);
                    (medal, medals.time(medal))
                });
                session.cockpit.set_medal_target(0, target);
            }
            Mode::Menu | Mode::Lobby(_) | Mode::Loading { .. } | Mode::Watching(_) => {}
        }
    }
}
