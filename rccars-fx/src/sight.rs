//! Who is watching, and which moment they see.

use arrayvec::ArrayVec;
use rccars_physics::Vec3;
use rccars_sim::{MAX_SEATS, TICK};

use crate::draw::{Camera, Frustum, Quality, View};
use crate::math::flat;

/// The cameras at the end of a tick. Effects run only where someone may see them.
#[derive(Debug, Clone, Default)]
pub(crate) struct Viewers(ArrayVec<(Vec3, Frustum), MAX_SEATS>);

impl Viewers {
    /// From each camera with the width over height of its viewport.
    pub(crate) fn new(cameras: impl IntoIterator<Item = (Camera, f32)>) -> Self {
        let cameras = cameras.into_iter().take(MAX_SEATS);
        Self(
            cameras
                .map(|(camera, aspect)| (camera.eye.coords, camera.frustum(aspect)))
                .collect(),
        )
    }

    /// From the nearest eye, in metres.
    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        self.0
            .iter()
            .map(|(eye, _)| (eye - point).norm())
            .fold(f32::INFINITY, f32::min)
    }

    /// An eye that has the sphere on its screen and is within `range` metres of it on the level.
    pub(crate) fn watching(&self, centre: Vec3, radius: f32, range: f32) -> Option<Vec3> {
        let watches = |(eye, frustum): &&(Vec3, Frustum)| {
            flat(eye - centre).norm() <= range && frustum.sees_sphere(&centre.into(), radius)
        };
        self.0.iter().find(watches).map(|&(eye, _)| eye)
    }
}

/// One view's moment, between two ticks.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sight {
    pub(crate) eye: Vec3,
    pub(crate) frustum: Frustum,
    /// From the previous tick (0) to the latest (1).
    pub(crate) blend: f32,
    /// Of the water and the scenery, in seconds.
    pub(crate) time: f32,
    pub(crate) quality: Quality,
}

impl Sight {
    pub(crate) fn new(view: &View, blend: f32, time: f32, quality: Quality) -> Self {
        Self {
            eye: view.camera.eye.coords,
            frustum: view.frustum(),
            blend,
            time,
            quality,
        }
    }

    /// The seconds by which the picture is behind the latest tick.
    pub(crate) fn lag(&self) -> f32 {
        (1.0 - self.blend) * TICK
    }

    pub(crate) fn sees(&self, centre: Vec3, radius: f32) -> bool {
        self.frustum.sees_sphere(&centre.into(), radius)
    }

    /// From the eye, in metres.
    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        (point - self.eye).norm()
    }
}
