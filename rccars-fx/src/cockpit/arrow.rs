//! The 3D arrow that points the way on.

use std::f32::consts::{PI, TAU};
use std::ops::Range;
use std::sync::Arc;

use nalgebra::{Matrix4, Point3, Vector3};
use rccars_formats::scene::{Role, Scene};
use rccars_formats::slider::SliderReader;
use rccars_formats::{Error, Install, Warnings};

use crate::draw::{Camera, Frame, Material, Mesh, Pass, Rect, Texture, Vertex, WHITE};
use crate::ui::{Kit, Placement, Screen};

const SCENE: &str = "RCCarsDB/cockpit.sb";
const TOPS: [&str; 2] = ["extru9", "extru9_3"];
const SIDES: [&str; 2] = ["extru9_2_body", "extru9_1_body"];

/// In radians a second.
const TURN_RATE: f32 = PI / 2.0;
/// How much faster it turns and recolours just after a checkpoint.
const HURRY: f32 = 10.0;
const SETTLED_DEGREES: f32 = 1.0;
const BLINK_SECONDS: f32 = 0.25;

/// What the arrow should show.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bearing {
    /// From the nose to the way on, in radians; positive is left.
    pub(super) angle: f32,
    /// The share of the way to the target that is left.
    pub(super) share_left: f32,
    /// Whether the car has come close to the target without passing it.
    pub(super) has_been_near: bool,
    pub(super) is_wrong_way: bool,
}

/// The arrow's present state, which eases towards its [`Bearing`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrow {
    /// In radians; positive is left.
    pub(super) angle: f32,
    share: f32,
    is_hurrying: bool,
    /// Seconds since it began to blink.
    blinking: Option<f32>,
}

impl Default for Arrow {
    fn default() -> Self {
        Self {
            angle: 0.0,
            share: 1.0,
            is_hurrying: false,
            blinking: None,
        }
    }
}

impl Arrow {
    /// Makes the arrow swing quickly until it reaches its next goal.
    pub(super) fn hurry(&mut self) {
        self.is_hurrying = true;
    }

    pub(super) fn follow(&mut self, goal: Bearing, seconds: f32) {
        let step = seconds * if self.is_hurrying { HURRY } else { 1.0 };
        let off = |angle: f32| (goal.angle - angle + PI).rem_euclid(TAU) - PI;
        self.angle += off(self.angle).clamp(-TURN_RATE * step, TURN_RATE * step);
        self.is_hurrying &= off(self.angle).abs() > SETTLED_DEGREES.to_radians();
        let share = if goal.is_wrong_way {
            0.0
        } else {
            goal.share_left
        };
        self.share += (share - self.share).clamp(-step, step);

        let blinks = goal.is_wrong_way || goal.has_been_near;
        self.blinking = blinks.then(|| self.blinking.map_or(0.0, |age| age + seconds));
    }

    /// Green just after a checkpoint, yellow halfway and red on arrival.
    fn colour(&self) -> [u8; 3] {
        let v = (512.0 * self.share) as i32;
        [(512 - v).clamp(0, 255) as u8, v.clamp(0, 235) as u8, 0]
    }

    fn is_lit(&self) -> bool {
        self.blinking
            .is_none_or(|age| age % (2.0 * BLINK_SECONDS) >= BLINK_SECONDS)
    }
}

#[derive(Debug)]
pub(super) struct ArrowArt {
    mesh: Arc<Mesh>,
    tops: Range<u32>,
    material: Arc<Material>,
    camera: Camera,
    /// In units.
    viewport: Rect,
}

impl ArrowArt {
    pub(super) fn preload(&self, frame: &mut Frame) {
        frame.preload(&self.material);
        frame.preload_mesh(&self.mesh);
    }

    pub(super) fn load(install: &Install, kit: &Kit, warnings: &mut Warnings) -> Option<Self> {
        let scene = warnings.or_warn(
            install.parse(SCENE, Scene::parse),
            "there is no direction arrow",
        )?;
        let model = scene
            .model("Arrow")
            .ok_or_else(|| Error::invalid("no model `Arrow`").in_file(SCENE));
        let model = warnings.or_warn(model, "there is no direction arrow")?;
        for name in TOPS
            .into_iter()
            .chain(SIDES)
            .filter(|name| model.mesh(name).is_none())
        {
            warnings.warn(format_args!(
                "{SCENE}: the arrow has no mesh `{name}`; drawing the rest"
            ));
        }
        let corners = |names: [&str; 2]| -> Vec<Vertex> {
            let triangles = names
                .into_iter()
                .filter_map(|name| model.mesh(name))
                .flat_map(|mesh| mesh.triangles());
            let corners = triangles.flat_map(|triangle| {
                triangle
                    .positions
                    .into_iter()
                    .zip(triangle.uvs(Role::BASE).unwrap_or_default())
            });
            corners
                .map(|(position, uv)| Vertex::new(position, uv))
                .collect()
        };
        let mut vertices = corners(TOPS);
        let tops = 0..vertices.len() as u32;
        vertices.extend(corners(SIDES));
        let indices = (0..vertices.len() as u32).collect();

        let texture = kit
            .art("coc_str_2", warnings)
            .map_or_else(|| Texture::solid(WHITE), |art| art.texture);
        let mut material = Material::new(texture);
        material.two_sided = true;
        let (camera, viewport) = load_camera(install, warnings);
        Some(Self {
            mesh: Mesh::new("arrow", vertices, indices),
            tops,
            material: material.shared(),
            camera,
            viewport,
        })
    }

    pub(super) fn draw(&self, frame: &mut Frame, placement: Placement, arrow: &Arrow) {
        if !arrow.is_lit() {
            return;
        }
        let view = frame.add_inset(self.camera, placement.rect_to_pixels(self.viewport));
        let [red, green, blue] = arrow.colour().map(|channel| f32::from(channel) / 255.0);
        let sides = self.tops.end..self.mesh.all().end;
        for (indices, tint) in [
            (self.tops.clone(), [red, green, blue, 1.0]),
            (sides, [1.0; 4]),
        ] {
            let draw = view.draw_mesh(Pass::Objects, &self.mesh, indices, &self.material);
            draw.transform = Matrix4::new_rotation(Vector3::y() * arrow.angle);
            draw.tint = tint;
        }
    }
}

fn load_camera(install: &Install, warnings: &mut Warnings) -> (Camera, Rect) {
    let mut keys = SliderReader::open(install, "arrow", warnings);
    let eye = Point3::new(
        0.0,
        keys.number("pos_y", 312) - 200.0,
        keys.number("pos_z", 300) - 200.0,
    ) / 100.0;
    let (sin, cos) = (keys.number("dir", 129) - 90.0).to_radians().sin_cos();
    let mut camera = Camera::new(eye, Point3::new(0.0, cos, sin) - eye);
    camera.vertical_fov = (keys.raw_within("AngleVert", 45, [1, 170]) as f32).to_radians();
    camera.near = keys.raw_within("NearPlane", 10, [1, 1000]) as f32 / 1000.0;
    camera.aspect = Some(1.0);

    let [x, y, size] = [("CX", 50), ("CY", 87), ("Len", 17)]
        .map(|(key, default)| keys.raw_within(key, default, [0, 100]) as f32 / 100.0);
    let [width, height] = Screen::SIZE;
    (
        camera,
        Rect::centred([x * width, y * height], [size * width, size * height]),
    )
}

#[cfg(test)]
mod tests {
    use rccars_formats::MemorySource;

    use super::*;
    use crate::draw::View;

    const LEFT: Bearing = Bearing {
        angle: PI / 2.0,
        share_left: 1.0,
        has_been_near: false,
        is_wrong_way: false,
    };

    fn on_screen(point: [f32; 3], angle: f32) -> [f32; 2] {
        let (camera, viewport) = load_camera(
            &Install::from_source(MemorySource::new()),
            &mut Warnings::new(),
        );
        let turned = Matrix4::new_rotation(Vector3::y() * angle).transform_point(&point.into());
        View::new(camera, viewport).project(&turned).unwrap()
    }

    #[test]
    fn its_colour_runs_from_green_through_yellow_to_red() {
        let colours = [1.0, 0.5, 0.0].map(|share| {
            Arrow {
                share,
                ..Arrow::default()
            }
            .colour()
        });
        assert_eq!(colours, [[0, 235, 0], [255, 235, 0], [255, 0, 0]]);
    }

    #[test]
    fn its_corners_land_where_the_original_has_them() {
        for (point, [x, y]) in [
            ([0.0, 0.246, -0.414], [400.0, 498.0]),
            ([0.25, 0.246, 0.281], [436.6, 538.8]),
        ] {
            let found = on_screen(point, 0.0);
            assert!((found[0] - x).abs() < 1.0, "{found:?}");
            assert!((found[1] - y).abs() < 1.0, "{found:?}");
        }
    }

    #[test]
    fn a_quarter_turn_takes_a_second_or_a_tenth_after_a_checkpoint() {
        let ticks = |mut arrow: Arrow| {
            (1..).find(|_| {
                arrow.follow(LEFT, 1.0 / 60.0);
                (arrow.angle - LEFT.angle).abs() < 1e-4
            })
        };
        assert_eq!(ticks(Arrow::default()), Some(60));
        assert_eq!(
            ticks(Arrow {
                is_hurrying: true,
                ..Arrow::default()
            }),
            Some(6)
        );
        assert!(on_screen([0.0, 0.246, -0.414], LEFT.angle)[0] < 380.0);
    }

    #[test]
    fn it_blinks_from_a_near_miss_until_the_pass() {
        let mut arrow = Arrow::default();
        let lit = [(); 5].map(|()| {
            arrow.follow(
                Bearing {
                    has_been_near: true,
                    ..LEFT
                },
                0.15,
            );
            arrow.is_lit()
        });
        assert_eq!(lit, [false, false, true, true, false]);
        arrow.follow(LEFT, 0.0);
        assert!(arrow.is_lit());
    }
}
