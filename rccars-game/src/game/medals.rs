//! Requests the medal times for the set-up screen or the running race, and shows the next one to
//! earn.

use rccars_sim::Medal;

use super::Game;
use super::mode::Mode;
use super::results::best_of;
use crate::menu::Screen;
use crate::session::Session;
use crate::state::State;

impl Game {
    pub(super) fn update_medals(&mut self) {
        if self.state.medals.advance() {
            self.refresh_menus();
        }
        let career_car = self.career_car();
        let state = &mut self.state;
        match &mut self.mode {
            Mode::Menu => {
                let shows_medals = matches!(
                    self.main_menu.screen(),
                    Screen::QuickRace | Screen::GhostRace
                );
                // One request runs at a time, or paging through the tracks would start a thread for each.
                if shows_medals
                    && !state.medals.is_running()
                    && let Some(key) = state.medal_key()
                {
                    state.medals.request(&key, &state.content.install, None);
                }
            }
            Mode::Racing(session, _) => {
                let target = career_car.and_then(|car| medal_target(session, car, state));
                session.cockpit.set_medal_target(0, target);
            }
            Mode::Lobby(_) | Mode::Loading { .. } | Mode::Watching(_) => {}
        }
    }
}

/// The medal that the HUD shows for `car`, and its time in seconds. It is the one whose ghost is in
/// the race, or else the next to earn.
fn medal_target(session: &Session, car: usize, state: &mut State) -> Option<(Medal, f32)> {
    let key = session.request_medals(&mut state.medals)?;
    let medals = state.medals.of(&key)??;
    let race = session.race();
    let is_in_race = |medal: &Medal| {
        let mut ghosts = race.setup().challengers.iter();
        ghosts.any(|ghost| ghost.lap_time() == medals.time(*medal))
    };
    let chased = Medal::ALL.into_iter().find(is_in_race);
    let earned = best_of(state, race, car).medal;
    let next = Medal::ALL.into_iter().find(|&medal| Some(medal) > earned);
    let medal = chased.or(next).unwrap_or(Medal::Gold);
    Some((medal, medals.time(medal)))
}
