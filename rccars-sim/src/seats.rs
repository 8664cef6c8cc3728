//! The cars that one machine watches, hears and drives.

use std::ops::Deref;

use arrayvec::ArrayVec;
use rccars_formats::{Error, Result};

use crate::camera::Viewpoint;
use crate::{Race, RaceCar};

/// The most seats at one machine, each of which has its own view.
pub const MAX_SEATS: usize = 4;

/// The players who sit at one machine, as indices into [`Race::cars`] in the order of their views.
///
/// The race does not know the seats. They decide what is drawn and heard, and whom the keys drive.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Seats(ArrayVec<usize, MAX_SEATS>);

impl Seats {
    /// A seat in each of these `cars`.
    ///
    /// # Errors
    /// If there are more than [`MAX_SEATS`], or a car is named twice or is not a player's.
    pub fn new(race: &Race, cars: &[usize]) -> Result<Self> {
        let seats = ArrayVec::try_from(cars).map_err(|_| {
            Error::invalid(format_args!(
                "one machine has at most {MAX_SEATS} seats, not {}",
                cars.len()
            ))
        })?;
        for (seat, car) in cars.iter().enumerate() {
            if race.cars().get(*car).and_then(RaceCar::player).is_none() {
                return Err(Error::invalid(format_args!("no player drives car {car}")));
            }
            if cars[..seat].contains(car) {
                return Err(Error::invalid(format_args!("car {car} has two seats")));
            }
        }
        Ok(Self(seats))
    }

    /// One seat that follows any car with a [camera](RaceCar::has_camera), as a replay's viewer does.
    ///
    /// # Errors
    /// If the car has none.
    pub fn following(race: &Race, car: usize) -> Result<Self> {
        if !race.cars().get(car).is_some_and(RaceCar::has_camera) {
            return Err(Error::invalid(format_args!("no camera follows car {car}")));
        }
        Ok(Self([car].into_iter().collect()))
    }

    /// A seat for each of the race's players, or for as many of the first as fit. In the attract demo
    /// it is the one that follows the script's car.
    pub fn local(race: &Race) -> Self {
        let followed = race
            .attract()
            .and_then(|attract| Self::following(race, attract.followed).ok());
        followed.unwrap_or_else(|| Self((0..race.setup().players.len()).take(MAX_SEATS).collect()))
    }

    /// The number of views. Without a seat there is still one, of the track.
    pub fn views(&self) -> usize {
        self.len().max(1)
    }

    /// The camera of a view: see [`Race::camera`].
    pub fn camera(&self, race: &Race, view: usize, blend: f32) -> Viewpoint {
        self.get(view)
            .map_or_else(|| race.assets().overview(), |&car| race.camera(car, blend))
    }
}

impl Deref for Seats {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        &self.0
    }
}
