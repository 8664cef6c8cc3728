//! The opponents as a replay remembers them, for when the install now fields others.

use std::sync::Arc;

use rccars_formats::Result;
use rccars_formats::catalog::CarModel;
use rccars_physics::{Car, Placement, Role, Upgrades, Vec3};

use super::timeline::FIRST_COUNTDOWN;
use super::{Cue, Race};
use crate::{CarKind, Driver, PAINTS, RaceCar};

/// All that can be seen of an opponent.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rival {
    pub(crate) model: CarModel,
    pub(crate) upgrades: Upgrades,
    pub(crate) paint: u8,
    pub(crate) driver: Driver,
}

impl Race {
    pub(crate) fn rivals(&self) -> Vec<Rival> {
        let rival = |racer: &RaceCar| Rival {
            model: racer.model(),
            upgrades: racer.upgrades(),
            paint: racer.paint,
            driver: racer.driver.clone(),
        };
        let opponents = &self.cars[self.players.len()..self.racer_count()];
        opponents.iter().map(rival).collect()
    }

    /// Gives the opponents these names and looks, unless the models differ. Tells whether it did.
    pub(crate) fn dress_rivals(&mut self, rivals: &[Rival]) -> bool {
        let range = self.players.len()..self.racer_count();
        let opponents = &mut self.cars[range];
        let models = rivals.iter().map(|rival| rival.model);
        let fits = opponents.iter().map(RaceCar::model).eq(models);
        for (racer, rival) in opponents.iter_mut().zip(rivals).filter(|_| fits) {
            (racer.driver, racer.paint) = (rival.driver.clone(), rival.paint % PAINTS);
            racer.looks = Some(rival.upgrades.clamped());
        }
        fits
    }

    /// Gives a race that has just been loaded other opponents. They have no recordings, so only
    /// [`step_scripted`](Self::step_scripted) moves them. `cue` tells where a car starts.
    pub(crate) fn replace_rivals(
        &mut self,
        rivals: &[Rival],
        cue: impl Fn(usize) -> Cue,
    ) -> Result<()> {
        let stand_in = |rival: &Rival| {
            let car = Car::new(self.assets.car_params(rival.model)?, Role::Replaying);
            Ok(RaceCar::new(
                CarKind::Opponent,
                Driver::default(),
                0,
                car,
                self.assets.start(),
            ))
        };
        let cars = rivals.iter().map(stand_in).collect::<Result<Vec<_>>>()?;
        self.cars
            .splice(self.players.len()..self.racer_count(), cars);
        self.dress_rivals(rivals);
        for car in 0..self.racer_count() {
            let body = cue(car).body;
            self.cars[car].start = Placement::facing(body.position, body.rotation * Vec3::z());
        }
        self.line_up = Arc::default();
        self.begin(FIRST_COUNTDOWN);
        Ok(())
    }
}
