//! The opponents as a replay remembers them, for when the install now fields others.

use std::sync::Arc;

use rccars_formats::Result;
use rccars_formats::catalog::CarModel;
use rccars_physics::{Car, Placement, Role, Upgrades, Vec3};

use super::state::State;
use super::timeline::FIRST_COUNTDOWN;
use super::{Cue, Race};
use crate::opponent::LineUp;
use crate::race_car::{Controller, Livery};
use crate::racer::Racer;
use crate::{CarKind, Driver, PAINTS, RaceCar};

/// All that can be seen of an opponent.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rival {
    pub(crate) model: CarModel,
    pub(crate) upgrades: Upgrades,
    pub(crate) paint: u8,
    pub(crate) driver: Driver,
}

impl Rival {
    fn livery(&self) -> Livery {
        Livery {
            kind: CarKind::Opponent,
            driver: Arc::new(self.driver.clone()),
            paint: self.paint % PAINTS,
            parts: Some(self.upgrades.clamped()),
            added: None,
            is_challenger: false,
        }
    }
}

impl Race {
    pub(crate) fn rivals(&self) -> Vec<Rival> {
        let opponents = self
            .cars()
            .iter()
            .filter(|car| car.kind() == CarKind::Opponent);
        let rival = |car: &RaceCar| Rival {
            model: car.model(),
            upgrades: car.upgrades(),
            paint: car.paint(),
            driver: car.driver().clone(),
        };
        opponents.map(rival).collect()
    }

    /// Gives the opponents these names and looks, unless the models differ. Tells whether it did.
    pub(crate) fn dress_rivals(&mut self, rivals: &[Rival]) -> bool {
        let model = |rival: &Rival| rival.model;
        if !self.rivals().iter().map(model).eq(rivals.iter().map(model)) {
            return false;
        }
        let opponents = self
            .state
            .cars
            .iter_mut()
            .filter(|car| car.kind() == CarKind::Opponent);
        for (car, rival) in opponents.zip(rivals) {
            car.livery = rival.livery();
        }
        true
    }

    /// Gives a race that has just been loaded other opponents. They have no recordings, so only a
    /// script moves them. `cue` tells where a car starts.
    pub(crate) fn replace_rivals(
        &mut self,
        rivals: &[Rival],
        cue: impl Fn(usize) -> Cue,
    ) -> Result<()> {
        let of_kind = |kind| {
            self.cars()
                .iter()
                .filter(move |car| car.kind() == kind)
                .cloned()
        };
        let mut cars = Vec::from_iter(of_kind(CarKind::Player));
        for rival in rivals {
            let car = Car::new(self.assets().car_params(rival.model)?, Role::Replaying);
            cars.push(RaceCar {
                controller: Controller::Nobody,
                racer: Racer::new(car, Placement::default()),
                livery: rival.livery(),
                camera: None,
            });
        }
        for (index, car) in cars.iter_mut().enumerate() {
            let body = cue(index).body;
            car.racer.start = Placement::facing(body.position, body.rotation * Vec3::z());
        }
        cars.extend(of_kind(CarKind::Ghost));

        Arc::make_mut(&mut self.fixed).line_up = LineUp::default();
        self.state = State::new(&self.fixed, cars, FIRST_COUNTDOWN);
        Ok(())
    }
}
