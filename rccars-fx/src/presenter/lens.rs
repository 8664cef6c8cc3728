//! From the cameras' shots to the frame's views.

use rccars_formats::Install;
use rccars_sim::{Race, Seats};

use super::split::Split;
use super::{Presenter, ViewOptions};
use crate::camera::{Setting, Shot};
use crate::draw::{Camera, Frame, Style, View};
use crate::sight::Viewers;

/// The share by which a view's angle widens while its car boosts, in the enhanced style.
const BOOST_WIDENING: f32 = 0.09;

impl Presenter {
    /// What a `view` sees between the previous tick (`blend` 0) and the latest (1). Its viewpoint
    /// is where to listen from, and a [`PhotoCamera`](crate::camera::PhotoCamera) starts from it.
    pub fn shot(&self, race: &Race, view: usize, blend: f32) -> Shot {
        let setting = setting(
            &self.install,
            &self.seats,
            &self.options,
            self.shown_split(),
        );
        let mut shot = match self.options.camera.filter(|_| view == 0) {
            Some(viewpoint) => Shot::standing(race, viewpoint, setting.vertical_fov(), blend),
            None => self.cameras.shot(race, setting, view, blend),
        };
        shot.vertical_fov *= 1.0 + BOOST_WIDENING * self.rush(&shot, view, blend);
        shot
    }

    pub(super) fn move_cameras(&mut self, race: &Race) {
        let setting = setting(&self.install, &self.seats, &self.options, self.split);
        self.cameras.tick(race, setting);
    }

    /// A photograph has the screen to itself.
    pub(super) fn shown_split(&self) -> Split {
        self.options
            .cameras
            .photo
            .map_or(self.split, |_| Split::WHOLE)
    }

    /// Adds the view of `shot`, as yet empty, to `frame`.
    pub(super) fn add_view(&self, shot: &Shot, index: usize, blend: f32, frame: &mut Frame) {
        let empty = self.empty_view(shot, index);
        let view = frame.add_view(empty.camera, empty.viewport);
        let given = self.options.focus.filter(|_| index == 0);
        view.focus = given.or(self.options.cameras.depth_of_field.then_some(shot.focus));
        // Shadows are sharpest at the eye, unless the camera is looking at something further off.
        let is_aimed = !shot.is_driving && self.options.camera.is_none();
        view.subject = view.focus.or(is_aimed.then_some(shot.focus)).unwrap_or(0.0);
        view.rush = self.rush(shot, index, blend);
    }

    /// The camera and viewport of a view.
    pub(super) fn empty_view(&self, shot: &Shot, index: usize) -> View {
        let mut camera = Camera::new(shot.viewpoint.eye.into(), shot.viewpoint.forward);
        camera.vertical_fov = shot.vertical_fov;
        camera.is_mirrored = self.is_mirrored;
        camera.far = self.scenery.far_plane();
        View::new(camera, self.shown_split().viewport(self.screen, index))
    }

    pub(super) fn viewers(&self, race: &Race) -> Viewers {
        let views = 0..self.shown_split().views;
        let views = views.map(|index| self.empty_view(&self.shot(race, index, 1.0), index));
        Viewers::new(views.map(|view| (view.camera, view.viewport.aspect())))
    }

    /// How hard the car of a view is boosting, from 0 to 1, if the camera rides with it.
    fn rush(&self, shot: &Shot, index: usize, blend: f32) -> f32 {
        let car = self.seats.get(index).filter(|_| shot.is_driving);
        car.map_or(0.0, |&car| self.fleet.rush(car, blend))
    }
}

fn setting<'a>(
    install: &'a Install,
    seats: &'a Seats,
    options: &'a ViewOptions,
    split: Split,
) -> Setting<'a> {
    Setting {
        install,
        seats,
        options: &options.cameras,
        usual_fov: split.vertical_fov,
        guards_chase: options.style == Style::Enhanced,
    }
}
