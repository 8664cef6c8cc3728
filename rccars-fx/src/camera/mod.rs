//! The cameras that a race is seen through. They only read the race, so none can affect it.
//!
//! Choose among them in [`ViewOptions::cameras`](crate::ViewOptions::cameras). The
//! [`Presenter`](crate::Presenter) moves them, and [tells](crate::Presenter::shot) what each sees.

mod boom;
mod cover;
mod follow;
mod options;
mod photo;
mod rig;
mod stations;
mod tv;

use std::sync::OnceLock;

use rccars_formats::Install;
use rccars_sim::camera::Viewpoint;
use rccars_sim::{MAX_SEATS, Race, Seats};

pub use self::options::{CameraMode, CameraOptions, SeatCamera};
pub use self::photo::PhotoCamera;
use self::rig::{Orders, Rig};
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
    /// Whether it is a camera to drive by, which shows the rush of a boost.
    pub(crate) is_driving: bool,
}

impl Shot {
    /// From a camera that stands by itself, and is sharp on what it points at.
    pub(crate) fn standing(
        race: &Race,
        viewpoint: Viewpoint,
        vertical_fov: f32,
        blend: f32,
    ) -> Self {
        Self {
            viewpoint,
            vertical_fov,
            focus: photo::autofocus(race, viewpoint, vertical_fov, blend),
            hidden_car: None,
            is_driving: false,
        }
    }
}

/// What the presenter asks of the cameras.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setting<'a> {
    /// The TV cameras are placed by the track's scene in it.
    pub(crate) install: &'a Install,
    pub(crate) seats: &'a Seats,
    pub(crate) options: &'a CameraOptions,
    /// The vertical angle of these views when the options have the default one, in radians.
    pub(crate) usual_fov: f32,
    /// The original's chase camera goes through walls, and does so here unless this is set.
    pub(crate) guards_chase: bool,
}

/// The cameras of all views.
#[derive(Debug, Default)]
pub(crate) struct Cameras {
    rigs: [Option<Rig>; MAX_SEATS],
    /// Placing them reads the scene again and takes many rays, so it waits until one is wanted.
    stations: OnceLock<Stations>,
}

impl Cameras {
    /// Follows the tick that `race` has just made.
    pub(crate) fn tick(&mut self, race: &Race, setting: Setting<'_>) {
        for view in 0..MAX_SEATS {
            self.rigs[view] = self.rig(race, setting, view).map(|mut rig| {
                rig.tick(race, self.orders(setting, view));
                rig
            });
        }
    }

    /// What a view sees between the previous tick (`blend` 0) and the latest (1).
    pub(crate) fn shot(&self, race: &Race, setting: Setting<'_>, view: usize, blend: f32) -> Shot {
        if let Some(photo) = setting.options.photo.filter(|_| view == 0) {
            return photo.shot(race, blend);
        }
        match self.rig(race, setting, view) {
            Some(rig) => rig.shot(race, self.orders(setting, view), blend),
            None => {
                let overview = setting.seats.camera(race, view, blend);
                Shot::standing(race, overview, setting.vertical_fov(), blend)
            }
        }
    }

    /// A replay may seek or change cars while it is paused, so a rig can be out of date when drawn.
    fn rig(&self, race: &Race, setting: Setting<'_>, view: usize) -> Option<Rig> {
        let car = *setting.seats.get(view)?;
        race.cars().get(car)?;
        let kept = self.rigs[view].filter(|rig| rig.is_following(race, car));
        Some(kept.unwrap_or_else(|| Rig::new(race, car)))
    }

    fn orders<'a>(&'a self, setting: Setting<'a>, view: usize) -> Orders<'a> {
        Orders {
            choice: setting.options.seats[view],
            orbits_at_finish: setting.options.orbits_at_finish,
            guards_chase: setting.guards_chase,
            vertical_fov: setting.vertical_fov(),
            stations: &self.stations,
            install: setting.install,
        }
    }
}

impl Setting<'_> {
    /// The angle of the cameras that do not zoom, in radians.
    pub(crate) fn vertical_fov(&self) -> f32 {
        /// Two players' angle comes from the install, and may be wide already.
        const WIDEST: f32 = 140_f32.to_radians();
        (self.usual_fov * self.options.widening()).min(WIDEST)
    }
}

#[cfg(test)]
mod tests;
