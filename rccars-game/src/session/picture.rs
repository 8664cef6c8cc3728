//! Drawing a race by the player's options.

use rccars_fx::camera::{CameraMode, CameraOptions};
use rccars_fx::draw::{Frame, Style};
use rccars_sim::camera::Viewpoint;

use super::Session;
use crate::content::log_all;
use crate::state::State;
use crate::store::Options;

/// Behind the menus the camera looks this far to the left of its car and above it, in radians.
const AIM_ASIDE: [f32; 2] = [0.4, 0.26];

impl Session {
    pub(crate) fn style(&self, options: &Options) -> Style {
        options.picture.style.on_track(self.is_on_retail_track())
    }

    pub(crate) fn is_on_retail_track(&self) -> bool {
        !self.content.is_demo() && self.race().assets().id().slot().is_some()
    }

    /// Draws the race with its cockpit.
    pub(crate) fn draw(&mut self, frame: &mut Frame, state: &State) {
        self.set_options(state, self.viewer.as_ref().map(|viewer| viewer.camera));
        self.draw_world(frame);
        if self.is_in_photo_mode() || self.viewer.as_ref().is_some_and(|viewer| viewer.hides_hud) {
            return;
        }
        let is_watching = self.viewer.is_some() || self.is_demo() || self.is_spectating();
        let options = &state.options.cockpit;
        let switches = &mut self.cockpit.switches;
        switches.arrow = options.arrow && self.viewer.is_none();
        switches.map = options.map;
        switches.news = options.news;
        switches.times = options.times;
        switches.spheres = self.developer.shows_spheres;
        switches.paused = self.is_paused && self.viewer.is_none();
        switches.watching = is_watching;
        if self.is_covered() {
            self.cockpit.draw_in_world(self.race(), frame);
        } else {
            self.cockpit.draw(self.race(), self.blend(), frame);
        }
    }

    /// Draws the race alone, with its car in the corner that the main menu leaves free.
    pub(crate) fn draw_behind_menus(&mut self, frame: &mut Frame, state: &State) {
        self.set_options(state, Some(CameraMode::Orbit));
        let shot = self.presenter.shot(self.race(), 0, self.blend());
        let view = shot.viewpoint;
        let [left, up] = AIM_ASIDE;
        self.presenter.options.camera = Some(Viewpoint::from_angles(
            view.eye,
            view.yaw() + left,
            view.pitch() + up,
        ));
        self.presenter.options.focus = Some(shot.focus * left.cos() * up.cos());
        self.draw_world(frame);
    }

    /// Applies the player's options to the presenter. A `film` camera replaces the driving cameras
    /// of all seats.
    fn set_options(&mut self, state: &State, film: Option<CameraMode>) {
        let options = &state.options;
        let style = self.style(options);
        let view = &mut self.presenter.options;
        view.style = style;
        view.quality = options.quality();
        view.effects = options.enhanced.effects(state.gpu.preset);
        view.collision_overlay = self.developer.shows_collision;
        view.camera = self.developer.camera.as_ref().map(|camera| camera.view());
        let cameras = &mut view.cameras;
        for (seat, own) in cameras.seats.iter_mut().zip(options.cameras.views) {
            seat.mode = film.unwrap_or(own.mode());
        }
        cameras.field_of_view = match options.cameras.field_of_view.0 {
            0 => CameraOptions::USUAL_FIELD_OF_VIEW,
            degrees => degrees as f32,
        };
        cameras.orbits_at_finish = true;
        cameras.depth_of_field = film.is_some_and(|mode| !CameraMode::DRIVING.contains(&mode));
        cameras.photo = self.photo.as_ref().map(|photo| photo.camera);
        if cameras.photo.is_some() {
            // A still picture can afford depth of field under any preset.
            view.effects.depth_of_field = options.enhanced.depth_of_field.is_on(true);
            cameras.depth_of_field = true;
        }
    }

    fn draw_world(&mut self, frame: &mut Frame) {
        // A frame may be dropped, so every frame requests the preload until the renderer has taken one.
        if self.uploads.is_some() {
            self.presenter.preload(frame);
        }
        let blend = self.blend();
        self.presenter.draw(self.source.race(), blend, frame);
        log_all(&self.presenter.take_warnings());
    }

    /// Frees what the renderer has copied. Call it once a frame of this race has been prepared.
    pub(crate) fn drop_uploads(&mut self) {
        self.uploads = None;
    }

    /// Where to draw between the previous tick (0) and the latest (1).
    pub(super) fn blend(&self) -> f32 {
        match &self.online {
            Some(online) => online.blend,
            // A replay that has ended makes no next tick to blend towards.
            None if self.is_over() => 1.0,
            None => self.clock.blend(),
        }
    }
}
