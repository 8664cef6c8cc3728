//! A car on its own, for the garage.

use nalgebra::{Isometry3, Point3};
use rccars_formats::scene::Scene;
use rccars_formats::{Install, Result, Warnings};
use rccars_physics::{CarParams, Vec3};

use crate::car::{CarLook, CarSettings, Outfit, Owner, Shadow, Stance};
use crate::draw::{Camera, Frame, Pass, Rect, Textures};
use crate::loader::Loader;
use crate::model::Appearance;

/// How many loaded cars are kept: enough for every player's choice at once.
const KEPT_LOOKS: usize = 4;
const FIELD_OF_VIEW: f32 = 24_f32.to_radians();
/// The angle of the camera above the car.
const ELEVATION: f32 = 18_f32.to_radians();
/// The front wheels are turned a little, in radians, to show their tread.
const STEERING: f32 = 0.3;

/// Draws any car, in any paint and with any parts, over a menu.
#[derive(Debug)]
pub struct Showroom {
    install: Install,
    textures: Textures,
    scene: Scene,
    settings: CarSettings,
    /// The cars that have been loaded, oldest first.
    looks: Vec<(CarLook, Option<Shadow>)>,
}

impl Showroom {
    /// Reads the cars' scene.
    ///
    /// # Errors
    /// If that scene is missing or damaged.
    pub fn load(install: &Install, warnings: &mut Warnings) -> Result<Self> {
        let scene = install.parse(CarParams::SCENE, Scene::parse)?;
        let mut textures = Textures::new(install, "");
        let settings = CarSettings::load(&mut Loader::new(install, &mut textures, warnings));
        Ok(Self {
            install: install.clone(),
            textures,
            scene,
            settings,
            looks: Vec::new(),
        })
    }

    /// Draws a car that fills `viewport`, over what the frame's canvas holds so far. At a `turn`
    /// of 0 it faces the eye, and a positive one, in radians, turns it to its left.
    ///
    /// An outfit's pictures, and an added car's scene, are read when it is first drawn, which may add to `warnings`.
    pub fn draw(
        &mut self,
        frame: &mut Frame,
        viewport: Rect,
        outfit: Outfit,
        turn: f32,
        warnings: &mut Warnings,
    ) {
        let index = self.find_or_load(outfit, warnings);
        let (look, shadow) = &self.looks[index];
        let Some(bounds) = look.bounds() else { return };

        // The car sweeps out a cylinder as it turns, whose near side looms larger.
        let radius = bounds.size().xz().norm() / 2.0;
        let half_height = bounds.size().y / 2.0 * ELEVATION.cos() + radius * ELEVATION.sin();
        let distance =
            half_height.max(radius / viewport.aspect()) / (FIELD_OF_VIEW / 2.0).tan() + radius;
        let towards_eye = Vec3::new(0.0, ELEVATION.sin(), ELEVATION.cos());
        let mut camera = Camera::new(
            Point3::from(Vec3::y() * bounds.centre().y + towards_eye * distance),
            -towards_eye,
        );
        camera.vertical_fov = FIELD_OF_VIEW;
        let view = frame.add_inset(camera, viewport);
        view.light_direction = (self.settings.light_direction + towards_eye * 0.5).normalize();

        let pose = Isometry3::rotation(Vec3::y() * turn)
            * Isometry3::translation(0.0, 0.0, -bounds.centre().z);
        if let Some(shadow) = shadow {
            let on_floor = Isometry3::translation(0.0, bounds.min.y, 0.0) * pose;
            shadow.under(&on_floor).draw_level(view, &shadow.material);
        }
        let appearance = Appearance {
            light: self.settings.light(1.0),
            ..Appearance::new(Pass::Cars, pose.to_homogeneous())
        };
        look.draw(
            view,
            0,
            &Stance {
                steering: STEERING,
                ..Stance::default()
            },
            look.antenna_at_rest().as_ref(),
            &appearance,
        );
    }

    /// The index of the outfit among the loaded cars. It is loaded if it is not among them.
    fn find_or_load(&mut self, outfit: Outfit, warnings: &mut Warnings) -> usize {
        if let Some(index) = self
            .looks
            .iter()
            .position(|(look, _)| look.outfit == outfit)
        {
            return index;
        }
        if self.looks.len() == KEPT_LOOKS {
            self.looks.remove(0);
        }
        let added = outfit.added.map(|name| {
            let scene = self.install.parse(&name.scene_path(), Scene::parse);
            warnings
                .or_warn(scene, "the car is not shown")
                .unwrap_or_default()
        });
        let mut loader = Loader::new(&self.install, &mut self.textures, warnings);
        self.looks.push((
            CarLook::load(
                added.as_ref().unwrap_or(&self.scene),
                &self.settings,
                outfit,
                Owner::Rival,
                &mut loader,
            ),
            Shadow::load(&outfit, &mut loader),
        ));
        self.looks.len() - 1
    }
}
