//! The cameras that a race is seen through. They only read the race, so none can affect it.
//!
//! Choose among them in [`ViewOptions::cameras`](crate::ViewOptions::cameras). The
//! [`Presenter`](crate::Presenter) moves them, and [tells](crate::Presenter::shot) what each sees.

mod boom;
mod occluders;
mod options;
mod photo;
mod rig;
mod smoothing;
mod stations;
mod tv;

use std::sync::OnceLock;

use rccars_formats::Install;
use rccars_sim::camera::Viewpoint;
use rccars_sim::{MAX_SEATS, Race, Seats};

pub use self::options::{CameraMode, CameraOptions, SeatCamera};
pub use self::photo::PhotoCamera;
use self::rig::{Rig, RigContext};
use self::stations::Stations;

/// What one view sees at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// Where it looks from.
    pub viewpoint: Viewpoint,
    /// From the bottom of the view to its top, in radians.
    pub vertical_fov: f32,
    /// From the eye to what should be sharp, in metres.
    pub focus: f32,
    /// The car that the camera sits in, which is not drawn.
    pub hidden_car: Option<usize>,
    /// Whether a player can drive by this camera. Only such a camera shows the effects of a boost.
    pub(crate) is_driving: bool,
}

impl Shot {
    /// The shot of a camera that follows no car. It focuses on whatever it points at.
    pub(crate) fn fixed(race: &Race, viewpoint: Viewpoint, vertical_fov: f32, blend: f32) -> Self {
        Self {
            viewpoint,
            vertical_fov,
            focus: photo::autofocus(race, viewpoint, vertical_fov, blend),
            hidden_car: None,
            is_driving: false,
        }
    }
}

/// What the cameras need from the presenter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CameraContext<'a> {
    /// The install whose track scene is read to place the TV cameras.
    pub(crate) install: &'a Install,
    pub(crate) seats: &'a Seats,
    pub(crate) options: &'a CameraOptions,
    /// The views' vertical field of view when the options leave it at its default, in radians.
    pub(crate) usual_fov: f32,
    /// Whether the chase camera avoids walls. The original's goes through them.
    pub(crate) chase_avoids_walls: bool,
}

/// The cameras of all views.
#[derive(Debug, Default)]
pub(crate) struct Cameras {
    rigs: [Option<Rig>; MAX_SEATS],
    /// The TV cameras. Placing them reads the scene again and casts many rays, so it waits until
    /// one is wanted.
    stations: OnceLock<Stations>,
}

impl Cameras {
    /// Follows the tick that `race` has just made.
    pub(crate) fn tick(&mut self, race: &Race, context: CameraContext<'_>) {
        for view in 0..MAX_SEATS {
            self.rigs[view] = self.rig(race, context, view).map(|mut rig| {
                rig.tick(race, self.rig_context(context, view));
                rig
            });
        }
    }

    /// What a view sees between the previous tick (`blend` 0) and the latest (1).
    pub(crate) fn shot(
        &self,
        race: &Race,
        context: CameraContext<'_>,
        view: usize,
        blend: f32,
    ) -> Shot {
        if let Some(photo) = context.options.photo.filter(|_| view == 0) {
            return photo.shot(race, blend);
        }
        match self.rig(race, context, view) {
            Some(rig) => rig.shot(race, self.rig_context(context, view), blend),
            None => {
                let overview = context.seats.camera(race, view, blend);
                Shot::fixed(race, overview, context.vertical_fov(), blend)
            }
        }
    }

    /// The rig of a view, or a fresh one if the kept one is out of date. That happens when a paused
    /// replay seeks or changes cars.
    fn rig(&self, race: &Race, context: CameraContext<'_>, view: usize) -> Option<Rig> {
        let car = *context.seats.get(view)?;
        race.cars().get(car)?;
        let kept = self.rigs[view].filter(|rig| rig.is_following(race, car));
        Some(kept.unwrap_or_else(|| Rig::new(race, car)))
    }

    fn rig_context<'a>(&'a self, context: CameraContext<'a>, view: usize) -> RigContext<'a> {
        RigContext {
            choice: context.options.seats[view],
            orbits_at_finish: context.options.orbits_at_finish,
            chase_avoids_walls: context.chase_avoids_walls,
            vertical_fov: context.vertical_fov(),
            stations: &self.stations,
            install: context.install,
        }
    }
}

impl CameraContext<'_> {
    /// The angle of the cameras that do not zoom, in radians.
    pub(crate) fn vertical_fov(&self) -> f32 {
        /// The angle for two players comes from the install and may be wide already, so the result
        /// is capped.
        const WIDEST: f32 = 140_f32.to_radians();
        (self.usual_fov * self.options.widening()).min(WIDEST)
    }
}

#[cfg(test)]
mod tests;
