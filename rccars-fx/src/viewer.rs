//! What effects know about the cameras: all of them during a tick, and one view while it is drawn.

use arrayvec::ArrayVec;
use rccars_physics::Vec3;
use rccars_sim::{MAX_SEATS, TICK};

use crate::draw::{Camera, Frustum, Quality, Style, View};
use crate::math::flat;

/// The cameras at the end of a tick. Effects run only where someone may see them.
#[derive(Debug, Clone, Default)]
pub(crate) struct Viewers(ArrayVec<Viewer, MAX_SEATS>);

#[derive(Debug, Clone, Copy)]
struct Viewer {
    eye: Vec3,
    frustum: Frustum,
    zoom: f32,
}

impl Viewers {
    /// Takes each camera with the aspect ratio of its viewport.
    pub(crate) fn new(cameras: impl IntoIterator<Item = (Camera, f32)>) -> Self {
        let cameras = cameras.into_iter().take(MAX_SEATS);
        Self(
            cameras
                .map(|(camera, aspect)| Viewer {
                    eye: camera.eye.coords,
                    frustum: camera.frustum(aspect),
                    zoom: camera.zoom(),
                })
                .collect(),
        )
    }

    /// The apparent distance of `point` from the nearest camera, in metres. Zooming in makes it
    /// less.
    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        self.0
            .iter()
            .map(|viewer| (viewer.eye - point).norm() / viewer.zoom)
            .fold(f32::INFINITY, f32::min)
    }

    /// Whether any camera has the sphere on its screen.
    pub(crate) fn may_see(&self, centre: Vec3, radius: f32) -> bool {
        let sees = |viewer: &Viewer| viewer.frustum.sees_sphere(&centre.into(), radius);
        self.0.iter().any(sees)
    }

    /// The position of a camera that has the sphere on its screen and is within `range` metres of
    /// it horizontally.
    pub(crate) fn watching(&self, centre: Vec3, radius: f32, range: f32) -> Option<Vec3> {
        let watches = |viewer: &&Viewer| {
            flat(viewer.eye - centre).norm() <= range
                && viewer.frustum.sees_sphere(&centre.into(), radius)
        };
        self.0.iter().find(watches).map(|viewer| viewer.eye)
    }
}

/// The view that is being drawn, and the moment between two ticks that it shows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ViewContext {
    pub(crate) eye: Vec3,
    pub(crate) frustum: Frustum,
    /// From the previous tick (0) to the latest (1).
    pub(crate) blend: f32,
    /// The clock of the water and the scenery, in seconds.
    pub(crate) time: f32,
    pub(crate) quality: Quality,
    pub(crate) style: Style,
    /// The car that the view's seat follows.
    pub(crate) own_car: Option<usize>,
    /// A car that is left out, as the camera is inside it.
    pub(crate) hidden_car: Option<usize>,
    pub(crate) zoom: f32,
}

impl ViewContext {
    pub(crate) fn new(view: &View, blend: f32, time: f32, quality: Quality) -> Self {
        Self {
            eye: view.camera.eye.coords,
            frustum: view.frustum(),
            blend,
            time,
            quality,
            style: Style::Original,
            own_car: None,
            hidden_car: None,
            zoom: view.camera.zoom(),
        }
    }

    /// The seconds by which the picture is behind the latest tick.
    pub(crate) fn lag(&self) -> f32 {
        (1.0 - self.blend) * TICK
    }

    pub(crate) fn sees(&self, centre: Vec3, radius: f32) -> bool {
        self.frustum.sees_sphere(&centre.into(), radius)
    }

    /// The apparent distance of `point` from the camera, in metres. Zooming in makes it less.
    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        (point - self.eye).norm() / self.zoom
    }
}
