//! What races on one track share.

use std::sync::Arc;

use rccars_formats::catalog::{CarModel, TrackSlot};
use rccars_formats::scene::Scene;
use rccars_formats::{AssetPath, Error, Install, Result, Warnings};
use rccars_physics::{CarParams, Placement, Track, UP, Vec3};
use xxhash_rust::xxh3::Xxh3;

use crate::camera::{CameraSettings, Viewpoint};
use crate::flight::FlightRates;
use crate::lineage::Lineage;
use crate::math::is_sane;
use crate::route::Route;
use crate::scene_file::SceneFile;

/// A track and the cars, loaded once and never changed.
#[derive(Debug, serde::Serialize)]
pub struct Assets {
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    lineage: Lineage,
    #[serde(skip)]
    scene: SceneFile,
    #[serde(skip)]
    car_scene: SceneFile,
    track: Track,
    route: Option<Route>,
    start: Placement,
    #[serde(serialize_with = "loaded_cars")]
    cars: [Result<Arc<CarParams>>; 3],
    pub(crate) camera: CameraSettings,
    /// Only a developer flies, and sets no record by it.
    #[serde(skip)]
    pub(crate) flight: FlightRates,
}

impl Assets {
    /// Loads a `track`, named bare (`beach_1`) or by its path.
    ///
    /// # Errors
    /// If there is no such track, it has no ground, or its scene or the cars' is damaged.
    pub fn load(install: &Install, track: &str, warnings: &mut Warnings) -> Result<Self> {
        install.warn_of_unread_files(warnings);
        let path = scene_path(install, track)?;
        let name = AssetPath::new(&path)?.stem().to_ascii_lowercase();
        let scene_file = SceneFile::load(install, &path)?;
        let scene = scene_file.get()?;
        let track =
            Track::load(install, &name, &scene, warnings).map_err(|error| error.in_file(&path))?;
        let route =
            Route::from_scene(&scene, &path, warnings).map_err(|error| error.in_file(&path));
        let route = warnings.or_warn(route, "driving freely, without laps or opponents");
        let start = scene_start(&scene).unwrap_or_else(|| {
            let (start, place) = fallback_start(&track, route.as_ref());
            warnings.warn(format_args!(
                "{path} has no usable Player instance; starting {place}"
            ));
            start
        });

        let car_file = SceneFile::load(install, CarParams::SCENE)?;
        let car_scene = car_file.get()?;
        let cars = CarModel::ALL
            .map(|model| CarParams::load(install, &car_scene, model, warnings).map(Arc::new));
        let camera = CameraSettings::load(install, warnings);
        let flight = FlightRates::load(install, warnings);
        Ok(Self {
            name,
            lineage: Lineage::of(&scene, scene_file.hash(), &path, warnings),
            scene: scene_file,
            car_scene: car_file,
            track,
            route,
            start,
            cars,
            camera,
            flight,
        })
    }

    /// Assets that come from no install: the first slot's name, stock cars and empty scenes.
    pub fn from_parts(track: Track, route: Option<Route>, start: Placement) -> Self {
        Self {
            name: TrackSlot::FIRST.name().into(),
            lineage: Lineage::first(hash_parts(&track, route.as_ref())),
            scene: SceneFile::default(),
            car_scene: SceneFile::default(),
            track,
            route,
            start,
            cars: CarModel::ALL.map(|model| Ok(Arc::new(CarParams::stock(model)))),
            camera: CameraSettings::default(),
            flight: FlightRates::default(),
        }
    }

    /// The track's bare name in lower case, such as `beach_1`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The track's place in the game, unless it has a name that the game does not know.
    pub fn slot(&self) -> Option<TrackSlot> {
        TrackSlot::from_name(&self.name)
    }

    /// The track's scene.
    ///
    /// # Errors
    /// If it was [released](Self::release_scenes), and its file has since changed or gone.
    pub fn scene(&self) -> Result<Arc<Scene>> {
        self.scene.get()
    }

    /// The scene that holds the cars' models.
    ///
    /// # Errors
    /// As for [`scene`](Self::scene).
    pub fn car_scene(&self) -> Result<Arc<Scene>> {
        self.car_scene.get()
    }

    /// Frees the two scenes, which take most of the assets' memory and serve only to load a race,
    /// its picture and its sound. One that is asked for afterwards is read again, and lives only
    /// as long as its users hold it.
    pub fn release_scenes(&self) {
        self.scene.release();
        self.car_scene.release();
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

    /// A model of car.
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

    /// Also accepts the replays and ghosts of the scenes with these
    /// [fingerprints](Lineage::fingerprint), which the caller knows to differ in looks alone.
    #[must_use]
    pub fn also_accepting(mut self, fingerprints: &[u64]) -> Self {
        self.lineage.extend(fingerprints);
        self
    }
}

/// A car that failed to load counts as absent, whatever the error says.
fn loaded_cars<S: serde::Serializer>(
    cars: &[Result<Arc<CarParams>>; 3],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cars.iter().map(|car| car.as_ref().ok()))
}

/// The fingerprint of a track that has no file.
fn hash_parts(track: &Track, route: Option<&Route>) -> u64 {
    let mut hasher = Xxh3::with_seed(track.fingerprint());
    let points = route.map_or(&[][..], Route::points);
    for part in points.iter().flat_map(|point| point.position.iter()) {
        hasher.update(&part.to_le_bytes());
    }
    hasher.digest()
}

fn scene_path(install: &Install, track: &str) -> Result<String> {
    let candidates = [
        format!("RCCarsDB/{track}.sb"),
        format!("RCCarsDB/{track}"),
        track.to_owned(),
    ];
    candidates
        .into_iter()
        .find(|path| install.contains(path))
        .ok_or_else(|| {
            let names: Vec<_> = install.tracks().iter().map(|slot| slot.name()).collect();
            let names = if names.is_empty() {
                "none".into()
            } else {
                names.join(", ")
            };
            Error::invalid(format_args!(
                "the install has no track `{track}`. Its tracks are: {names}"
            ))
        })
}

fn scene_start(scene: &Scene) -> Option<Placement> {
    let matrix = scene.player()?.node.transform.matrix();
    let [position, nose] = [matrix.position(), matrix.axes()[2]].map(Vec3::from);
    (is_sane(&position) && is_sane(&nose)).then(|| Placement::facing(position, nose))
}

/// A start, and the words for it.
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
