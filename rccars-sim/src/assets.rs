//! What races on one track share.

use std::sync::Arc;

use rccars_formats::catalog::{CarModel, TrackId, TrackInfo, TrackSlot};
use rccars_formats::scene::Scene;
use rccars_formats::{Install, Result, Warnings};
use rccars_physics::{CarParams, Placement, Track, UP, Vec3};

use crate::camera::{CameraSettings, Viewpoint};
use crate::flight::FlightRates;
use crate::lineage::Lineage;
use crate::math::is_sane;
use crate::route::Route;
use crate::rules::Rules;
use crate::scenes::Scenes;

/// A track and the cars, loaded once and never changed.
#[derive(Debug, serde::Serialize)]
pub struct Assets {
    #[serde(skip)]
    info: TrackInfo,
    #[serde(skip)]
    scene_path: String,
    #[serde(skip)]
    lineage: Lineage,
    track: Track,
    route: Option<Route>,
    start: Placement,
    #[serde(serialize_with = "loaded_cars")]
    cars: [Result<Arc<CarParams>>; 3],
    pub(crate) camera: CameraSettings,
    #[serde(skip_serializing_if = "Rules::are_retail")]
    pub(crate) rules: Rules,
    /// The digest leaves this out, because a race with flight in it sets no records.
    #[serde(skip)]
    pub(crate) flight: FlightRates,
}

impl Assets {
    /// Loads a `track`, named bare (`beach_1`) or by its path.
    ///
    /// # Errors
    /// If there is no such track, it has no ground, or its scene or the cars' is damaged.
    pub fn load(install: &Install, track: &str, warnings: &mut Warnings) -> Result<Self> {
        Self::from_scenes(install, &Scenes::load(install, track)?, warnings)
    }

    /// Like [`load`](Self::load), from scenes that have been read.
    ///
    /// # Errors
    /// If the track has no ground, or its collision grid is damaged.
    pub fn from_scenes(
        install: &Install,
        scenes: &Scenes,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        install.warn_of_unread_files(warnings);
        let Scenes {
            track: scene,
            id,
            path,
            ..
        } = scenes;
        let track = Track::load(install, id.name(), scene, warnings)
            .map_err(|error| error.in_file(path))?;
        let route = Route::from_scene(scene, path, warnings).map_err(|error| error.in_file(path));
        let route = warnings.or_warn(route, "driving freely, without laps or opponents");
        let start = scene_start(scene).unwrap_or_else(|| {
            let (start, place) = fallback_start(&track, route.as_ref());
            warnings.warn(format_args!(
                "{path} has no usable Player instance; starting {place}"
            ));
            start
        });
        let cars = CarModel::ALL
            .map(|model| CarParams::load(install, &scenes.cars, model, warnings).map(Arc::new));
        Ok(Self {
            camera: CameraSettings::load(install, warnings),
            rules: Rules::load(install, id, warnings),
            flight: FlightRates::load(install, warnings),
            info: TrackInfo::load(install, id, warnings),
            scene_path: path.clone(),
            lineage: Lineage::new(&track, route.as_ref(), scenes, warnings),
            track,
            route,
            start,
            cars,
        })
    }

    /// Assets that come from no install. They have the first slot's description and stock cars.
    pub fn from_parts(track: Track, route: Option<Route>, start: Placement) -> Self {
        Self {
            info: TrackSlot::FIRST.into(),
            scene_path: TrackSlot::FIRST.scene_path(),
            lineage: Lineage::new(
                &track,
                route.as_ref(),
                &Scenes::default(),
                &mut Warnings::new(),
            ),
            track,
            route,
            start,
            cars: CarModel::ALL.map(|model| Ok(Arc::new(CarParams::stock(model)))),
            camera: CameraSettings::default(),
            rules: Rules::RETAIL,
            flight: FlightRates::default(),
        }
    }

    /// Which track it is.
    pub fn id(&self) -> &TrackId {
        &self.info.id
    }

    /// The track's title, map and pictures.
    pub fn info(&self) -> &TrackInfo {
        &self.info
    }

    /// Reads the scenes again, for what is loaded after the first [`Scenes`] have been dropped.
    ///
    /// # Errors
    /// If their files have since gone or been damaged.
    pub fn read_scenes(&self, install: &Install) -> Result<Scenes> {
        Scenes::load(install, &self.scene_path)
    }

    /// What cars collide with.
    pub fn track(&self) -> &Track {
        &self.track
    }

    /// The way round, unless the track has no checkpoints.
    pub fn route(&self) -> Option<&Route> {
        self.route.as_ref()
    }

    /// Where a player starts when there are no opponents.
    pub fn start(&self) -> Placement {
        self.start
    }

    /// The parameters of a retail car.
    ///
    /// # Errors
    /// If it could not be loaded. That keeps only this model out of races.
    pub fn car_params(&self, model: CarModel) -> Result<Arc<CarParams>> {
        self.cars[model.index()].clone()
    }

    /// The view of the track when there is no car to follow.
    pub(crate) fn overview(&self) -> Viewpoint {
        Viewpoint::overview(self.route(), &self.track.bounds())
    }

    /// Which replays and ghosts belong to the track.
    pub fn lineage(&self) -> &Lineage {
        &self.lineage
    }

    /// Also accepts the replays and ghosts with these [fingerprints](Lineage::accepted), which the
    /// caller knows to be of the same course.
    #[must_use]
    pub fn also_accepting(mut self, fingerprints: &[u64]) -> Self {
        self.lineage.extend(fingerprints);
        self
    }
}

/// Serialises a car that failed to load as absent, so that an error's wording is not in the digest.
fn loaded_cars<S: serde::Serializer>(
    cars: &[Result<Arc<CarParams>>; 3],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cars.iter().map(|car| car.as_ref().ok()))
}

fn scene_start(scene: &Scene) -> Option<Placement> {
    let matrix = scene.player()?.node.transform.matrix();
    let [position, nose] = [matrix.position(), matrix.axes()[2]].map(Vec3::from);
    (is_sane(&position) && is_sane(&nose)).then(|| Placement::facing(position, nose))
}

/// A start for a scene that has none, and its description for the warning.
fn fallback_start(track: &Track, route: Option<&Route>) -> (Placement, &'static str) {
    if let Some(route) = route {
        return (route.placement(0), "on the finish line");
    }
    let bounds = track.bounds();
    let mut top = (bounds.min + bounds.max) / 2.0;
    top.y = bounds.max.y + 1.0;
    let ground = track.cast(top, -UP, top.y - bounds.min.y + 1.0);
    (
        Placement::new(ground.map_or(top, |hit| hit.point), 0.0),
        "in the middle",
    )
}
