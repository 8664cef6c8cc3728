//! What a presenter shows.

use rccars_sim::camera::Viewpoint;

use crate::camera::CameraOptions;
use crate::draw::{Effects, Quality, Style};

/// Choices about the picture. They may change at any time and never affect the race.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ViewOptions {
    /// How much is drawn.
    pub quality: Quality,
    /// The style of the picture. The default is the original's.
    pub style: Style,
    /// The effects that the enhanced style uses.
    pub effects: Effects,
    /// The depth that is sharp in the first view, in metres, for [depth of field](Effects::depth_of_field).
    pub focus: Option<f32>,
    /// Each seat's camera, the field of view and photo mode.
    pub cameras: CameraOptions,
    /// Replaces the first view's camera.
    pub camera: Option<Viewpoint>,
    /// Colours every face that cars collide with. Off by default.
    pub collision_overlay: bool,
    /// The track's haze.
    pub fog: bool,
    /// The sky dome.
    pub sky: bool,
    /// The sun's disc and the lens flare.
    pub sun: bool,
    /// The shadows of moving things, and the glow of headlights.
    pub shadows: bool,
    /// The racing cars, with their dust, spray and tracks.
    pub cars: bool,
    /// Whether antennas sway. Otherwise they are rigid.
    pub swaying_antennas: bool,
    /// Whether props, people and road cars darken in the track's shadows.
    pub object_shading: bool,
    /// Shows one level of detail at any distance: 0 is the full model and 2 the plainest.
    pub car_detail: Option<usize>,
    /// Lights every car this much, about 0.6 to 1, whatever it stands on.
    pub car_brightness: Option<f32>,
}

impl Default for ViewOptions {
    /// What the game shows with its default options.
    fn default() -> Self {
        Self {
            quality: Quality::default(),
            style: Style::Original,
            effects: Effects::default(),
            focus: None,
            cameras: CameraOptions::default(),
            camera: None,
            collision_overlay: false,
            fog: true,
            sky: true,
            sun: true,
            shadows: true,
            cars: true,
            swaying_antennas: true,
            object_shading: true,
            car_detail: None,
            car_brightness: None,
        }
    }
}
