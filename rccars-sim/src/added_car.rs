//! A car that a mod adds.

use std::sync::Arc;

use rccars_formats::catalog::{CarId, CarInfo, CarModel, CarName};
use rccars_formats::scene::Scene;
use rccars_formats::{Error, Install, Result, Warnings};
use rccars_physics::CarParams;
use rccars_physics::car::Shape;

use crate::Assets;

/// An added car, loaded for a race. It serialises as what the simulation reads.
#[derive(Debug, serde::Serialize)]
pub struct AddedCar {
    #[serde(skip)]
    info: CarInfo,
    #[serde(skip)]
    scene: Scene,
    pub(crate) params: Arc<CarParams>,
}

impl AddedCar {
    /// Reads the car, which compiles it if its mod has not been compiled yet.
    pub(crate) fn load(
        install: &Install,
        assets: &Assets,
        name: CarName,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        Self::on_chassis(install, name, warnings, |model, _| {
            assets.car_params(model).map(Arc::unwrap_or_clone)
        })
    }

    fn on_chassis(
        install: &Install,
        name: CarName,
        warnings: &mut Warnings,
        chassis: impl FnOnce(CarModel, &mut Warnings) -> Result<CarParams>,
    ) -> Result<Self> {
        let path = name.scene_path();
        if !install.contains(&path) {
            return Err(no_such_car(install, name));
        }
        let scene = install.parse(&path, Scene::parse)?;
        let shape = Shape::of_added_car(&scene).map_err(|error| error.in_file(&path))?;
        let info = CarInfo::load(install, name, warnings);
        let chassis = chassis(info.chassis, warnings)?;
        let params = Arc::new(chassis.reshaped(shape).tuned(info.performance));
        Ok(Self {
            info,
            scene,
            params,
        })
    }

    /// Its name, title, chassis and tuning.
    pub fn info(&self) -> &CarInfo {
        &self.info
    }

    /// The scene of its model.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }
}

/// The parameters that any car races with, read without a track. Their [`stats`](CarParams::stats)
/// are the figures for a garage.
///
/// # Errors
/// If the install has no such car, or its model is damaged.
pub fn load_car_params(
    install: &Install,
    car: CarId,
    warnings: &mut Warnings,
) -> Result<Arc<CarParams>> {
    let cars = install.parse(CarParams::SCENE, Scene::parse)?;
    let chassis = |model, warnings: &mut Warnings| CarParams::load(install, &cars, model, warnings);
    match car {
        CarId::Retail(model) => chassis(model, warnings).map(Arc::new),
        CarId::Added(name) => Ok(AddedCar::on_chassis(install, name, warnings, chassis)?.params),
    }
}

fn no_such_car(install: &Install, name: CarName) -> Error {
    let added = install.added_cars().into_iter().map(CarId::from);
    let all = CarModel::ALL.map(CarId::from).into_iter().chain(added);
    let names: Vec<_> = all.map(|car| car.to_string()).collect();
    Error::invalid(format_args!(
        "the install has no car `{name}`. Its cars are: {}",
        names.join(", ")
    ))
}
