//! Turns the cameras' shots into the views of a frame.

use arrayvec::ArrayVec;
use rccars_formats::Install;
use rccars_sim::{MAX_SEATS, Race, Seats};

use super::split::Split;
use super::{Presenter, ViewOptions};
use crate::camera::{CameraContext, Shot};
use crate::draw::{Camera, Frame, Style, View};
use crate::viewer::Viewers;

/// The share by which a view's angle widens while its car boosts, in the enhanced style.
const BOOST_WIDENING: f32 = 0.09;

impl Presenter {
    /// What a `view` sees between the previous tick (`blend` 0) and the latest (1). Its viewpoint
    /// is where to listen from, and a [`PhotoCamera`](crate::camera::PhotoCamera) starts from it.
    pub fn shot(&self, race: &Race, view: usize, blend: f32) -> Shot {
        let context = camera_context(
            &self.install,
            &self.seats,
            &self.options,
            self.shown_split(),
        );
        let mut shot = match self.options.camera.filter(|_| view == 0) {
            Some(viewpoint) => Shot::fixed(race, viewpoint, context.vertical_fov(), blend),
            None => self.cameras.shot(race, context, view, blend),
        };
        shot.vertical_fov *= 1.0 + BOOST_WIDENING * self.rush(&shot, view, blend);
        shot
    }

    pub(super) fn move_cameras(&mut self, race: &Race) {
        let context = camera_context(&self.install, &self.seats, &self.options, self.split);
        self.cameras.tick(race, context);
    }

    /// The split of the screen that is drawn. Photo mode takes the whole screen.
    pub(super) fn shown_split(&self) -> Split {
        self.options
            .cameras
            .photo
            .map_or(self.split, |_| Split::WHOLE)
    }

    /// Adds an empty view of `shot` to `frame`.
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

    /// The camera and viewport of each view at the latest tick.
    pub(super) fn latest_views(&self, race: &Race) -> ArrayVec<View, MAX_SEATS> {
        let views = 0..self.shown_split().views;
        views
            .map(|index| self.empty_view(&self.shot(race, index, 1.0), index))
            .collect()
    }

    pub(super) fn viewers(&self, race: &Race) -> Viewers {
        viewers_of(&self.latest_views(race))
    }

    /// How hard a view's car is boosting, from 0 to 1. It is 0 unless the camera is one to drive
    /// with.
    fn rush(&self, shot: &Shot, index: usize, blend: f32) -> f32 {
        let car = self.seats.get(index).filter(|_| shot.is_driving);
        car.map_or(0.0, |&car| self.fleet.rush(car, blend))
    }
}

fn camera_context<'a>(
    install: &'a Install,
    seats: &'a Seats,
    options: &'a ViewOptions,
    split: Split,
) -> CameraContext<'a> {
    CameraContext {
        install,
        seats,
        options: &options.cameras,
        usual_fov: split.vertical_fov,
        chase_avoids_walls: options.style == Style::Enhanced,
    }
}

pub(super) fn viewers_of(views: &[View]) -> Viewers {
    Viewers::new(
        views
            .iter()
            .map(|view| (view.camera, view.viewport.aspect())),
    )
}
