//! Lending the cars to the world of props, characters and traffic.

use arrayvec::ArrayVec;

use super::{MAX_CARS, Race};
use crate::Player;
use crate::world::{Visitor, WorldEvent};

impl Race {
    pub(super) fn move_objects(&mut self) {
        let count = self.racer_count();
        let visitors = self.cars[..count]
            .iter_mut()
            .enumerate()
            .map(|(car, racer)| {
                if self.players.get(car).is_some_and(Player::is_flying) {
                    Visitor::onlooker(&mut racer.car)
                } else {
                    Visitor::new(&mut racer.car)
                }
            });
        let has_started = self.timeline.has_started();
        self.world.step(
            self.assets.track(),
            &mut visitors.collect::<ArrayVec<_, MAX_CARS>>(),
            has_started,
        );

        for index in 0..self.world.events().len() {
            match self.world.events()[index] {
                WorldEvent::Scored { car, great } => self.reward_hit(car, great),
                WorldEvent::PropTouched { car, .. } => self.cars[car].is_jostled = true,
                _ => {}
            }
        }
    }
}
