//! A player that drives itself.

use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::{Pedals, Race, Rollback};

use crate::{DataState, Guest, Request, Stage};

/// How many updates a bot gives the host to show it as ready before it asks again.
const READY_RETRY_UPDATES: u32 = 30;

/// Drives a [`Guest`]'s car, and is always ready for the next race.
#[derive(Debug)]
pub struct Bot {
    skill: Skill,
    /// The latest race. A spectator has no driver.
    pub(crate) race: Option<(Rollback, Option<RacingDriver>)>,
    /// How many updates remain before it may ask again to be ready.
    ready_pause: u32,
}

impl Bot {
    /// A bot that has no race yet.
    pub fn new(skill: Skill) -> Self {
        Self {
            skill,
            race: None,
            ready_pause: 0,
        }
    }

    /// Joins the race that [`Event::Load`](crate::Event::Load) asked for.
    pub fn begin(&mut self, guest: &mut Guest, race: Race) {
        if guest.begin(&race) {
            let driver = guest
                .car()
                .and_then(|_| RacingDriver::for_race(&race, self.skill));
            self.race = Some((Rollback::new(race), driver));
        }
    }

    /// Its latest race, which stays after it has ended.
    pub fn race(&self) -> Option<&Rollback> {
        self.race.as_ref().map(|(rollback, _)| rollback)
    }

    /// Gets ready, or makes the ticks that are due. Call it after each update of the guest.
    pub fn play(&mut self, guest: &mut Guest) {
        self.get_ready(guest);
        while self.step(guest, |pedals| pedals) {}
    }

    /// Tells the host that the bot is ready, unless the lobby already shows that.
    pub(crate) fn get_ready(&mut self, guest: &mut Guest) {
        self.ready_pause = self.ready_pause.saturating_sub(1);
        let (Some(lobby), Some(me)) = (guest.lobby(), guest.me()) else {
            return;
        };
        let can_get_ready = lobby.stage != Stage::Racing && guest.data() == DataState::Same;
        if can_get_ready && !me.is_ready && self.ready_pause == 0 {
            guest.ask(Request::Ready(true));
            self.ready_pause = READY_RETRY_UPDATES;
        }
    }

    /// Calls [`Guest::step`] with the driver's pedals, after passing them through `filter`.
    pub(crate) fn step(
        &mut self,
        guest: &mut Guest,
        filter: impl FnOnce(Pedals) -> Pedals,
    ) -> bool {
        let Some((rollback, driver)) = &mut self.race else {
            return false;
        };
        let car = guest.car();
        guest.step(rollback, |race| {
            let pedals = match (driver, car) {
                (Some(driver), Some(car)) => driver.drive(race, car),
                _ => Pedals::NONE,
            };
            filter(pedals)
        })
    }
}
