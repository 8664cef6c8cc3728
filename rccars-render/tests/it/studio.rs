//! A renderer under validation, and simple things to put before its camera.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use nalgebra::{Point3, Vector3};
use rccars_formats::csi::Image;
use rccars_fx::draw::{
    Camera, Draw, Effects, Frame, Material, Mesh, Pass, Rgba, Shading, Texture, Vertex, View,
};
use rccars_render::{Options, Picture, Renderer, Setup, ValidationLog};

pub(crate) const SIZE: [u32; 2] = [64, 48];

/// Held for as long as a [`Studio`] lives: see [`Setup::validation`].
static TURN: Mutex<()> = Mutex::new(());

/// Fails the test if the validation layer has spoken by the time it is dropped.
struct Silence(Option<ValidationLog>);

impl Drop for Silence {
    fn drop(&mut self) {
        let messages = self
            .0
            .as_ref()
            .map(ValidationLog::messages)
            .unwrap_or_default();
        assert!(
            messages.is_empty() || std::thread::panicking(),
            "{messages:#?}"
        );
    }
}

/// Only one exists at a time, so a test must drop its own before it makes another.
pub(crate) struct Studio {
    pub(crate) renderer: Renderer,
    pub(crate) frame: Frame,
    /// After the renderer, to hear what is said as that shuts down.
    _silence: Silence,
    _turn: MutexGuard<'static, ()>,
}

impl Studio {
    /// With one sample for each pixel, so that colours are exact.
    pub(crate) fn new(size: [u32; 2]) -> Self {
        Self::with(size, Setup::default())
    }

    pub(crate) fn with(size: [u32; 2], mut setup: Setup) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        setup.validation = true;
        let renderer = Renderer::offscreen(size, &setup).unwrap_or_else(|error| panic!("{error}"));
        let log = renderer.validation_log();
        // Elsewhere the layer comes only with the Vulkan SDK, and pixels are checked without it.
        assert!(
            log.is_some() || !cfg!(target_os = "linux"),
            "install vulkan-validationlayers"
        );
        let mut studio = Self {
            renderer,
            frame: Frame::default(),
            _silence: Silence(log),
            _turn: turn,
        };
        studio.set(|options| {
            options.msaa = 1;
            options.anisotropy = 1;
            options.sea_spacing = 1.0;
        });
        studio
    }

    pub(crate) fn set(&mut self, change: impl FnOnce(&mut Options)) {
        let mut options = self.renderer.options();
        change(&mut options);
        self.renderer.set_options(options).unwrap();
    }

    pub(crate) fn shoot_frame(&mut self, fill: impl FnOnce(&mut Frame)) -> Picture {
        self.frame.begin(self.renderer.size());
        fill(&mut self.frame);
        assert!(self.renderer.draw(&self.frame).unwrap().drawn);
        self.renderer.read_back().unwrap()
    }

    /// Draws empty frames until the renderer has freed all that is no longer used.
    pub(crate) fn settle(&mut self) {
        for _ in 0..16 {
            self.shoot_frame(|_| {});
        }
    }

    /// One view from the origin along +Z, on black.
    pub(crate) fn shoot(&mut self, fill: impl FnOnce(&mut View)) -> Picture {
        self.shoot_frame(|frame| fill(frame.add_view(ahead(), frame.area())))
    }

    /// A frame in the enhanced style.
    pub(crate) fn shoot_enhanced(
        &mut self,
        effects: Effects,
        fill: impl FnOnce(&mut Frame),
    ) -> Picture {
        self.shoot_frame(|frame| {
            frame.effects = Some(effects);
            fill(frame);
        })
    }

    /// The colour of the last picture's first view at a point of the world.
    pub(crate) fn colour_at(&self, picture: &Picture, point: [f32; 3]) -> [u8; 3] {
        let [x, y] = self.frame.views()[0].project(&point.into()).unwrap();
        picture.pixel(x as u32, y as u32)
    }

    /// The colour in the middle of a view along +Z.
    pub(crate) fn colour(&mut self, fill: impl FnOnce(&mut View)) -> [u8; 3] {
        middle(&self.shoot(fill))
    }
}

pub(crate) fn ahead() -> Camera {
    Camera::new(Point3::origin(), Vector3::z())
}

pub(crate) fn middle(picture: &Picture) -> [u8; 3] {
    picture.pixel(picture.size()[0] / 2, picture.size()[1] / 2)
}

pub(crate) fn solid([r, g, b]: [u8; 3]) -> Arc<Texture> {
    Texture::solid([r, g, b, 255])
}

pub(crate) fn plain(colour: [u8; 3]) -> Material {
    Material::new(solid(colour))
}

/// Two by two texels, top row first.
pub(crate) fn quartered(texels: [Rgba; 4]) -> Arc<Texture> {
    Texture::new("quartered", Image::new(2, 2, texels.into()).unwrap())
}

/// A square at a depth that faces the origin, with its texture upright.
pub(crate) fn square(half_side: f32, depth: f32) -> [Vertex; 4] {
    [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(|uv @ [u, v]| {
        let mut corner = Vertex::new(
            [
                (1.0 - 2.0 * u) * half_side,
                (1.0 - 2.0 * v) * half_side,
                depth,
            ],
            uv,
        );
        corner.normal = [0.0, 0.0, -1.0];
        corner
    })
}

pub(crate) fn quad(
    view: &mut View,
    pass: Pass,
    corners: [Vertex; 4],
    material: Material,
) -> &mut Draw {
    let mesh = Mesh::new("a quad", corners.to_vec(), vec![0, 1, 2, 0, 2, 3]);
    view.draw_mesh(pass, &mesh, mesh.all(), &material.shared())
}

/// Fills the view at a depth.
pub(crate) fn wall(view: &mut View, depth: f32, material: Material) -> &mut Draw {
    quad(view, Pass::Track, square(depth, depth), material)
}

/// Rounding may differ by one step between GPUs.
#[track_caller]
pub(crate) fn assert_near(found: [u8; 3], expected: [u8; 3]) {
    assert!(
        found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1),
        "found {found:?}, expected {expected:?}"
    );
}

/// No effects but those that `turn_on` sets.
pub(crate) fn only(turn_on: impl FnOnce(&mut Effects)) -> Effects {
    let mut effects = Effects::NONE;
    turn_on(&mut effects);
    effects
}

/// A two-sided face of a track.
pub(crate) fn track_face(colour: [u8; 3], lightmap: Option<u8>) -> Material {
    let mut material = plain(colour);
    material.shading = Shading::track(lightmap.map(|grey| solid([grey; 3]).into()), None, None);
    material.two_sided = true;
    material
}

/// A level rectangle between two values of x and of z.
pub(crate) fn level([left, right]: [f32; 2], y: f32, [near, far]: [f32; 2]) -> [Vertex; 4] {
    [[left, near], [left, far], [right, far], [right, near]]
        .map(|[x, z]| Vertex::new([x, y, z], [0.0; 2]))
}

/// An upright one across the Z axis.
pub(crate) fn upright([left, right]: [f32; 2], [low, high]: [f32; 2], z: f32) -> [Vertex; 4] {
    [[left, low], [left, high], [right, high], [right, low]]
        .map(|[x, y]| Vertex::new([x, y, z], [0.0; 2]))
}
