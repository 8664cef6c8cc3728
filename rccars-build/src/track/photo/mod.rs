//! A track's map and its pictures for the menu, drawn from its finished scene.

mod faces;
mod map;
mod renderer;

pub use self::faces::Photographer;
pub use self::map::LapOnMap;
use self::renderer::{Camera, SAMPLES};
use crate::math::{Vec3, unit};
use crate::{Color, Picture};

/// The width and height in pixels of the part of a menu picture that the menu shows.
pub const MENU_WINDOW: [usize; 2] = [402, 304];
/// The left and top of that part.
const MENU_MARGINS: [i32; 2] = [55, 103];
/// The side of a menu picture with its margins.
const MENU_PICTURE_SIZE: usize = 512;
/// The tangent of half of a view's horizontal field of view.
const VIEW_SPREAD: f32 = 0.72;

/// The fog in a view.
#[derive(Clone, Copy, Debug)]
pub struct Fog {
    /// Its colour, which also shows where nothing is drawn.
    pub color: Color,
    /// Its density, per metre.
    pub density: f32,
}

impl Photographer {
    /// A picture of `size` pixels in perspective, from `eye` towards `target`.
    pub fn view(&self, size: [usize; 2], eye: Vec3, target: Vec3, fog: Fog) -> Picture {
        let forward = unit(target - eye);
        let right = unit(forward.cross(&Vec3::y()));
        let [half_width, half_height] = size.map(|pixels| (SAMPLES * pixels) as f32 / 2.0);
        let focal = half_width / VIEW_SPREAD;
        let rows = [
            right * focal + forward * half_width,
            forward.cross(&right) * focal + forward * half_height,
            forward,
        ];
        let project = |point: [f32; 3]| rows.map(|row| row.dot(&(Vec3::from(point) - eye)));
        let camera = Camera {
            size,
            project: &project,
            eye: Some(eye),
            fog,
        };
        self.render(&camera)
    }

    /// A picture of `size` pixels from straight above, without the sky. `place` takes `[x, z]` in
    /// metres to pixels, and `background` shows where the track ends.
    pub fn plan(
        &self,
        size: [usize; 2],
        place: &dyn Fn([f32; 2]) -> [f32; 2],
        background: Color,
    ) -> Picture {
        let project = |[x, _, z]: [f32; 3]| {
            let [u, v] = place([x, z]);
            [SAMPLES as f32 * u, SAMPLES as f32 * v, 1.0]
        };
        let camera = Camera {
            size,
            project: &project,
            eye: None,
            fog: Fog {
                color: background,
                density: 0.0,
            },
        };
        self.render(&camera)
    }
}

/// The menu's texture for a `picture` of [`MENU_WINDOW`] pixels, whose border fills the margins.
pub fn menu_picture(picture: &Picture) -> Picture {
    let pixel = |share: f32| (share * MENU_PICTURE_SIZE as f32) as i32;
    Picture::from_fn(MENU_PICTURE_SIZE, MENU_PICTURE_SIZE, |u, v| {
        picture.pixel(pixel(u) - MENU_MARGINS[0], pixel(v) - MENU_MARGINS[1])
    })
}
