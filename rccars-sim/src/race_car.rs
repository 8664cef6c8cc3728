//! A car in a race, whoever drives it.

use std::sync::Arc;

use nalgebra::Isometry3;
use rccars_formats::catalog::{CarId, CarModel};
use rccars_formats::text::Language;
use rccars_physics::car::StepEvents;
use rccars_physics::{Car, Placement, Upgrades};
use serde::Serialize;

use crate::AddedCar;
use crate::camera::ChaseCamera;
use crate::course::Course;
use crate::ghost::Ghost;
use crate::opponent::Opponent;
use crate::player::Player;
use crate::racer::Racer;

/// What a car is in the race as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CarKind {
    /// A person, or whatever else supplies the race's input.
    Player,
    /// The computer.
    Opponent,
    /// An earlier lap. Nothing touches it or reacts to it, and it has no place.
    Ghost,
}

/// The name and face that go with a car.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Driver {
    /// What to show when there is no [`name_text_id`](Self::name_text_id), or no such text.
    pub name: String,
    /// The name's id among the game's texts.
    pub name_text_id: Option<u32>,
    /// An opponent's portrait: a file name such as `Doc.tga`.
    pub face: Option<String>,
}

impl Driver {
    /// The name to show in a language.
    pub fn name_in<'a>(&'a self, language: &'a Language) -> &'a str {
        self.name_text_id
            .and_then(|id| language.text(id))
            .unwrap_or(&self.name)
    }
}

/// What moves a car.
#[derive(Clone, Debug, Serialize)]
pub(crate) enum Controller {
    /// The pedals of each tick's input.
    Player(Player),
    /// Recorded laps, and an autopilot after a knock.
    Opponent(Opponent),
    /// An earlier lap, once there is one.
    Ghost(#[serde(skip)] Option<Ghost>),
    /// The car stands with its wheels locked, unless a replay poses it.
    Nobody,
}

/// What is seen of a car and changes nothing in the race.
#[derive(Clone, Debug)]
pub(crate) struct Livery {
    pub(crate) kind: CarKind,
    pub(crate) driver: Arc<Driver>,
    pub(crate) paint: u8,
    /// The parts to draw, where they are not those that it drives with.
    pub(crate) parts: Option<Upgrades>,
    pub(crate) added: Option<Arc<AddedCar>>,
    /// Whether it is the ghost of one of the set-up's challengers.
    pub(crate) is_challenger: bool,
}

/// A car in a race.
#[derive(Clone, Debug, Serialize)]
pub struct RaceCar {
    pub(crate) controller: Controller,
    pub(crate) racer: Racer,
    #[serde(skip)]
    pub(crate) livery: Livery,
    /// The chase camera of an opponent, in a race that films them. A player has their own.
    #[serde(skip)]
    pub(crate) camera: Option<ChaseCamera>,
}

/// Each player's car, with its index.
pub(crate) fn players(
    cars: &mut [RaceCar],
) -> impl Iterator<Item = (usize, &mut Player, &mut Racer)> {
    cars.iter_mut()
        .enumerate()
        .filter_map(|(index, car)| match &mut car.controller {
            Controller::Player(player) => Some((index, player, &mut car.racer)),
            Controller::Opponent(_) | Controller::Ghost(_) | Controller::Nobody => None,
        })
}

/// All but the ghosts, which come last. An index into these is one into `cars` too.
pub(crate) fn competitors(cars: &mut [RaceCar]) -> &mut [RaceCar] {
    let count = cars.partition_point(|car| car.kind() != CarKind::Ghost);
    &mut cars[..count]
}

impl RaceCar {
    /// Its guidance and hits, if a player drives it.
    pub fn player(&self) -> Option<&Player> {
        match &self.controller {
            Controller::Player(player) => Some(player),
            Controller::Opponent(_) | Controller::Ghost(_) | Controller::Nobody => None,
        }
    }

    pub(crate) fn player_mut(&mut self) -> Option<&mut Player> {
        players(std::slice::from_mut(self))
            .next()
            .map(|(_, player, _)| player)
    }

    /// Its chase camera, if it has one.
    pub(crate) fn camera(&self) -> Option<&ChaseCamera> {
        self.player()
            .map(|player| &player.camera)
            .or(self.camera.as_ref())
    }

    /// Whether it has a [chase camera](crate::Race::camera), so that a seat can follow it.
    pub fn has_camera(&self) -> bool {
        self.camera().is_some()
    }

    /// The lap that it drives, if it is a ghost that has one.
    pub fn ghost(&self) -> Option<&Ghost> {
        match &self.controller {
            Controller::Ghost(lap) => lap.as_ref(),
            Controller::Player(_) | Controller::Opponent(_) | Controller::Nobody => None,
        }
    }

    /// Whether it is the ghost of one of the set-up's [challengers](crate::RaceSetup::challengers).
    pub fn is_challenger(&self) -> bool {
        self.livery.is_challenger
    }

    /// Whether it is in the developer's flight, in which it touches nothing.
    pub fn is_flying(&self) -> bool {
        self.player().is_some_and(|player| player.flight.is_some())
    }

    /// Whether its player is [out of the race](crate::Command::SetRetired).
    pub fn is_retired(&self) -> bool {
        self.player().is_some_and(|player| player.is_retired)
    }

    /// Whether other cars and the world pass through it.
    pub(crate) fn is_intangible(&self) -> bool {
        self.is_flying() || self.is_retired()
    }

    /// Whether it is a player's, an opponent's or a ghost.
    pub fn kind(&self) -> CarKind {
        self.livery.kind
    }

    /// Its name and face.
    pub fn driver(&self) -> &Driver {
        &self.livery.driver
    }

    /// Which car it is, retail or added.
    pub fn id(&self) -> CarId {
        self.added()
            .map_or(self.model().into(), |car| car.info().name.into())
    }

    /// Its description and model, if a mod adds it.
    pub fn added(&self) -> Option<&AddedCar> {
        self.livery.added.as_deref()
    }

    /// Which retail car it is, or the chassis of an added one.
    pub fn model(&self) -> CarModel {
        self.racer.car.params().model
    }

    /// The parts to draw it with. A player's and a ghost's may change during a race.
    pub fn upgrades(&self) -> Upgrades {
        self.livery.parts.unwrap_or(self.racer.car.upgrades())
    }

    /// 0 to 3. A ghost's may change during a race.
    pub fn paint(&self) -> u8 {
        self.livery.paint
    }

    /// Its pose, motion, wheels and turbo.
    pub fn car(&self) -> &Car {
        &self.racer.car
    }

    /// From model space to the world, between the previous tick (`blend` 0) and the latest (1).
    pub fn pose(&self, blend: f32) -> Isometry3<f32> {
        let pose = self.racer.car.pose();
        if self.racer.was_moved || blend >= 1.0 {
            return pose;
        }
        self.racer
            .previous_pose
            .try_lerp_slerp(&pose, blend, 1e-6)
            .unwrap_or(pose)
    }

    /// Its laps, times and progress.
    pub fn course(&self) -> &Course {
        &self.racer.course
    }

    /// Its slot on the grid.
    pub fn start(&self) -> Placement {
        self.racer.start
    }

    /// Its place in the race, from 1. A ghost has none.
    pub fn place(&self) -> Option<usize> {
        self.racer.place
    }

    /// False for a ghost that has no lap yet.
    pub fn is_visible(&self) -> bool {
        !matches!(self.controller, Controller::Ghost(None))
    }

    /// Whether it was lifted to its pose in the last tick. Nothing should be drawn on the way.
    pub fn was_moved(&self) -> bool {
        self.racer.was_moved
    }

    /// Its hop and its hardest collision with the track in the last tick.
    pub fn step_events(&self) -> &StepEvents {
        &self.racer.step_events
    }

    /// The metres that it has driven under physics since the start.
    pub fn odometer(&self) -> f32 {
        self.racer.odometer
    }
}
