//! The sun's disc, and the flare that it makes in the lens.

use std::sync::Arc;

use rccars_formats::scene::Scene;
use rccars_physics::Vec3;
use rccars_sim::TICK;

use crate::draw::{Blend, Canvas, FogMode, Pass, Quad, Rect, Rgba, Sprite, Texture, View, WHITE};
use crate::loader::{EffectSliders, Loader};
use crate::math::{byte, toward, unit_or};

const MARKER: &str = "SUN_AF";
/// The disc's depth is tested this share nearer than the sun, which sits on the sky dome and would
/// be hidden by it.
const DISC_PULL: f32 = 0.01;
/// The share of the way to the sun along which the track can hide it.
const RAY_REACH: f32 = 0.98;
/// How far in front of the eye the original's lens is, in metres.
const LENS_DISTANCE: f32 = 0.1;

/// The sine of the lowest sun that casts shadows. Those of a lower one would be too long to draw.
const LOWEST_SUN: f32 = 0.25;

/// A square on the screen.
#[derive(Debug, Clone)]
struct Shape {
    texture: Arc<Texture>,
    /// Its side, as a share of the width of a 4:3 screen.
    size: f32,
    colour: Rgba,
    /// From the lens towards the sun, in metres. `None` is on the sun itself.
    distance: Option<f32>,
}

#[derive(Debug, Clone)]
pub(crate) struct Sun {
    position: Vec3,
    disc: Option<Shape>,
    flare: Vec<Shape>,
    lens_distance: f32,
    /// The time between two tests of whether the sun is hidden, and that in which the flare fades,
    /// in seconds.
    ray_interval: f32,
    fade_time: f32,
}

/// How much the sun dazzles one camera.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Glare {
    /// From 0 to 1.
    pub(crate) strength: f32,
    is_clear: bool,
    /// The seconds until the next test of whether the sun is hidden.
    wait: f32,
}

impl Sun {
    /// `None` if the scene has no sun.
    pub(crate) fn load(scene: &Scene, loader: &mut Loader<'_>) -> Option<Self> {
        let position = scene.marker(MARKER)?.transform.position.into();
        let [disc, first, second, third, shine] = [
            "sun_disc",
            "lens_flare_1",
            "lens_flare_2",
            "lens_flare_3",
            "shine",
        ]
        .map(|name| loader.picture(name));
        let mut group = loader.effect("LENS_FLARE")?;
        let shape = |group: &mut EffectSliders<'_>,
                     texture: Option<Arc<Texture>>,
                     suffix: &str,
                     is_tinted: bool,
                     side: Option<f32>| {
            let colour = if is_tinted {
                let [r, g, b] = ["R", "G", "B"]
                    .map(|channel| group.get(&format!("Color{channel}{suffix}"), 1.0) as u8);
                [r, g, b, u8::MAX]
            } else {
                WHITE
            };
            Some(Shape {
                texture: texture?,
                size: group.get(&format!("Size{suffix}"), 100.0),
                colour,
                distance: side.map(|side| side * group.get(&format!("Dist{suffix}"), 100.0)),
            })
        };
        let flare = [
            shape(&mut group, first, "1", true, Some(-1.0)),
            shape(&mut group, third.clone(), "2", false, Some(-1.0)),
            shape(&mut group, second, "3", true, Some(1.0)),
            shape(&mut group, third, "4", false, Some(1.0)),
            shape(&mut group, shine, "5", false, None),
        ];
        Some(Self {
            position,
            disc: shape(&mut group, disc, "Sun", true, None),
            flare: flare.into_iter().flatten().collect(),
            lens_distance: LENS_DISTANCE + group.get("CamOffset", 100.0),
            ray_interval: group.get("TimeShootRay", 100.0),
            fade_time: group.get("FadeTime", 100.0),
        })
    }

    pub(crate) fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.disc
            .iter()
            .chain(&self.flare)
            .map(|shape| &shape.texture)
    }

    /// The unit vector from `centre` towards the sun, raised if need be to well above the horizon.
    pub(crate) fn direction(&self, centre: Vec3) -> Vec3 {
        let mut way = unit_or(self.position - centre, Vec3::y());
        way.y = way.y.max(LOWEST_SUN);
        way.normalize()
    }

    /// The end of the line from `eye` that must be free for the sun to dazzle.
    pub(crate) fn ray_end(&self, eye: Vec3) -> Vec3 {
        eye.lerp(&self.position, RAY_REACH)
    }

    /// Fades a camera's glare by one tick. `view` gives the camera and its viewport, and `is_clear`
    /// casts the ray to the sun.
    pub(crate) fn tick(&self, glare: &mut Glare, view: &View, is_clear: impl FnOnce() -> bool) {
        if self.on_screen(view).is_none() {
            *glare = Glare::default();
            return;
        }
        glare.wait -= TICK;
        if glare.wait < 0.0 {
            glare.wait = self.ray_interval;
            glare.is_clear = is_clear();
        }
        glare.strength = toward(
            glare.strength,
            f32::from(glare.is_clear),
            TICK / self.fade_time.max(TICK),
        );
    }

    /// The sun's pixel, and how central that is: 1 in the middle, 0 when the disc has just left.
    fn on_screen(&self, view: &View) -> Option<([f32; 2], f32)> {
        let pixel = view
            .project(&self.position.into())
            .filter(|_| view.camera.depth(&self.position.into()) > view.camera.near)?;
        let centre = view.viewport.centre();
        let half = [view.viewport.width / 2.0, view.viewport.height / 2.0];
        let disc_radius = self
            .disc
            .as_ref()
            .map_or(0.0, |disc| side(disc, view.viewport) / 2.0);
        let [across, down] = [0, 1]
            .map(|axis| 1.0 - (pixel[axis] - centre[axis]).abs() / (half[axis] + disc_radius));
        (across > 0.0 && down > 0.0).then_some((pixel, across.min(down)))
    }

    pub(crate) fn draw_disc(&self, view: &mut View) {
        let Some(disc) = self
            .disc
            .as_ref()
            .filter(|_| self.on_screen(view).is_some())
        else {
            return;
        };
        let sprite = Sprite {
            half_pixels: [side(disc, view.viewport) / 2.0; 2],
            depth_pull: view.camera.depth(&self.position.into()) * DISC_PULL,
            colour: disc.colour,
            glow: 0.5,
            ..Sprite::new(self.position, [0.0; 2])
        };
        view.draw_sprites(Pass::Sun, [&disc.texture; 2], FogMode::Off, [sprite]);
    }

    /// Draws the lens flare for the camera and viewport of `view`, at the `strength` of its glare.
    pub(crate) fn draw_flare(&self, canvas: &mut Canvas, view: &View, strength: f32) {
        let Some((sun_pixel, centrality)) = self.on_screen(view).filter(|_| strength > 0.0) else {
            return;
        };
        // The flare is placed relative to the eye, because the lens's tenth of a metre would be
        // lost in the rounding of world positions.
        let mut at_origin = view.camera;
        at_origin.eye = nalgebra::Point3::origin();
        let screen = View::new(at_origin, view.viewport);
        let lens = view.camera.forward * self.lens_distance;
        let towards = unit_or(
            self.position - view.camera.eye.coords - lens,
            view.camera.forward,
        );
        canvas.set_clip(Some(view.viewport));
        for shape in &self.flare {
            let pixel = shape.distance.map_or(Some(sun_pixel), |distance| {
                screen.project(&(lens + towards * distance).into())
            });
            if let Some(pixel) = pixel {
                let [r, g, b, _] = shape.colour;
                let quad = Quad::new(Rect::centred(pixel, [side(shape, view.viewport); 2]))
                    .tinted([r, g, b, byte(strength * centrality)]);
                canvas.draw_blended(Some(&shape.texture), Blend::Add, quad);
            }
        }
        canvas.set_clip(None);
    }
}

/// In pixels.
fn side(shape: &Shape, viewport: Rect) -> f32 {
    shape.size * viewport.width.min(viewport.height * 4.0 / 3.0)
}

#[cfg(test)]
mod tests {
    use rccars_formats::scene::{Node, Transform};

    use super::*;
    use crate::draw::Camera;
    use crate::fixture::{Files, assert_near};

    fn sun_at(position: [f32; 3]) -> Sun {
        Files::effects()
            .load(|loader| {
                Sun::load(
                    &Scene::new([Node::marker(MARKER, Transform::at(position))]),
                    loader,
                )
            })
            .unwrap()
    }

    fn view(forward: Vec3) -> View {
        View::new(
            Camera::new(nalgebra::Point3::origin(), forward),
            Rect::new(0.0, 0.0, 800.0, 600.0),
        )
    }

    fn flare(sun: &Sun, strength: f32) -> Vec<Quad> {
        let mut canvas = Canvas::default();
        sun.draw_flare(&mut canvas, &view(Vec3::z()), strength);
        canvas.quads().to_vec()
    }

    #[test]
    fn a_clear_sun_in_the_middle_dazzles_fully_after_a_quarter_of_a_second() {
        let sun = sun_at([0.0, 0.0, 50.0]);
        let mut glare = Glare::default();
        let mut ahead = view(Vec3::z());
        for _ in 0..15 {
            sun.tick(&mut glare, &ahead, || true);
        }
        let shine = flare(&sun, glare.strength)[4];
        assert_eq!(
            (shine.corners[0], shine.corners[2], shine.colours[0]),
            ([200.0, 100.0], [600.0, 500.0], WHITE)
        );
        sun.draw_disc(&mut ahead);
        assert_eq!(
            (ahead.sprites()[0].half_pixels, ahead.sprites()[0].colour),
            ([20.0; 2], [255, 255, 188, 255])
        );
    }

    #[test]
    fn the_glare_fades_behind_an_obstacle_and_ends_at_once_off_the_screen() {
        let sun = sun_at([0.0, 0.0, 50.0]);
        let mut glare = Glare {
            strength: 1.0,
            is_clear: true,
            wait: 0.0,
        };
        for _ in 0..6 {
            sun.tick(&mut glare, &view(Vec3::z()), || false);
        }
        assert_near(glare.strength, 0.6, 1e-5);
        sun.tick(&mut glare, &view(-Vec3::z()), || true);
        assert_eq!(glare.strength, 0.0);
    }

    #[test]
    fn the_flare_lies_on_both_sides_of_the_middle_and_dims_towards_the_edge() {
        let quads = flare(&sun_at([-22.026, 0.0, 50.0]), 1.0);
        let from_middle: Vec<_> = quads
            .iter()
            .map(|quad| (quad.corners[0][0] + quad.corners[2][0]) / 2.0 - 400.0)
            .collect();
        assert!(from_middle[0] < from_middle[1]);
        assert!(from_middle[1] < 0.0);
        assert!(from_middle[2..].is_sorted());
        assert!(from_middle[2] > 0.0);
        assert_near(from_middle[4], 210.0, 0.1);
        assert_near(f32::from(quads[0].colours[0][3]), 127.5, 0.6);
    }

    #[test]
    fn a_track_without_the_marker_has_no_sun() {
        assert!(
            Files::effects()
                .load(|loader| Sun::load(&Scene::default(), loader))
                .is_none()
        );
    }
}
