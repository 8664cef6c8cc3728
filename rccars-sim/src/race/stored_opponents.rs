//! The opponents as a replay stores them. The install may have other opponents by the time that the
//! replay is watched.

use std::sync::Arc;

use rccars_formats::Result;
use rccars_formats::catalog::CarModel;
use rccars_physics::{Car, Placement, Role, Upgrades, Vec3};

use super::state::State;
use super::timeline::FIRST_COUNTDOWN;
use super::{Race, RecordedPose};
use crate::opponent::LineUp;
use crate::race_car::{Controller, Livery};
use crate::racer::Racer;
use crate::{CarKind, Driver, PAINTS, RaceCar};

/// An opponent's name and looks.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredOpponent {
    pub(crate) model: CarModel,
    pub(crate) upgrades: Upgrades,
    pub(crate) paint: u8,
    pub(crate) driver: Driver,
}

impl StoredOpponent {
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
    pub(crate) fn stored_opponents(&self) -> Vec<StoredOpponent> {
        let opponents = self
            .cars()
            .iter()
            .filter(|car| car.kind() == CarKind::Opponent);
        let opponent = |car: &RaceCar| StoredOpponent {
            model: car.model(),
            upgrades: car.upgrades(),
            paint: car.paint(),
            driver: car.driver().clone(),
        };
        opponents.map(opponent).collect()
    }

    /// Gives the opponents these names and looks, and returns true. If their models differ from the
    /// race's, it changes nothing and returns false.
    pub(crate) fn restyle_opponents(&mut self, opponents: &[StoredOpponent]) -> bool {
        let model = |opponent: &StoredOpponent| opponent.model;
        if !self
            .stored_opponents()
            .iter()
            .map(model)
            .eq(opponents.iter().map(model))
        {
            return false;
        }
        let cars = self
            .state
            .cars
            .iter_mut()
            .filter(|car| car.kind() == CarKind::Opponent);
        for (car, opponent) in cars.zip(opponents) {
            car.livery = opponent.livery();
        }
        true
    }

    /// Replaces the opponents of a race that has just been loaded. The new ones have no recordings,
    /// so only a replay's poses move them. `pose` gives the starting pose of the car with an index.
    pub(crate) fn replace_opponents(
        &mut self,
        opponents: &[StoredOpponent],
        pose: impl Fn(usize) -> RecordedPose,
    ) -> Result<()> {
        let of_kind = |kind| {
            self.cars()
                .iter()
                .filter(move |car| car.kind() == kind)
                .cloned()
        };
        let mut cars = Vec::from_iter(of_kind(CarKind::Player));
        for opponent in opponents {
            let car = Car::new(self.assets().car_params(opponent.model)?, Role::Replaying);
            cars.push(RaceCar {
                controller: Controller::Nobody,
                racer: Racer::new(car, Placement::default()),
                livery: opponent.livery(),
                camera: None,
            });
        }
        for (index, car) in cars.iter_mut().enumerate() {
            let body = pose(index).body;
            car.racer.start = Placement::facing(body.position, body.rotation * Vec3::z());
        }
        cars.extend(of_kind(CarKind::Ghost));

        Arc::make_mut(&mut self.fixed).line_up = LineUp::default();
        self.state = State::new(&self.fixed, cars, FIRST_COUNTDOWN);
        Ok(())
    }
}
