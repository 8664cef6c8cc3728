//! A player that drives itself.

use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::{Pedals, Race, Rollback};

use crate::{DataState, Guest, Request, Stage};

/// Drives a [`Guest`]'s car, and is always ready for the next race.
#[derive(Debug)]
pub struct Bot {
    skill: Skill,
    pub(crate) race: Option<(Rollback, Option<RacingDriver>)>,
    /// The updates until it may say again that it is ready.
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

    pub(crate) fn get_ready(&mut self, guest: &mut Guest) {
        self.ready_pause = self.ready_pause.saturating_sub(1);
        let is_wanted = guest
            .lobby()
            .is_some_and(|lobby| lobby.stage != Stage::Racing)
            && guest.me().is_some_and(|me| !me.is_ready);
        if is_wanted && guest.data() == DataState::Same && self.ready_pause == 0 {
            guest.ask(Request::Ready(true));
            self.ready_pause = 30;
        }
    }

    /// [`Guest::step`], with the driver's pedals as `hands` pass them on.
    pub(crate) fn step(&mut self, guest: &mut Guest, hands: impl FnOnce(Pedals) -> Pedals) -> bool {
        let Some((rollback, driver)) = &mut self.race else {
            return false;
        };
        let driving = driver.as_mut().zip(guest.car());
        guest.step(rollback, |race| {
            hands(driving.map_or(Pedals::NONE, |(driver, car)| driver.drive(race, car)))
        })
    }
}
