//! The developer's outlines of where each checkpoint is passed.

use std::f32::consts::TAU;
use std::sync::Arc;

use nalgebra::{Point3, Vector3};
use rccars_sim::course::{Course, PASS_RADIUS};
use rccars_sim::route::Route;

use crate::draw::{Batch, Blend, Material, Pass, Rgba, Texture, View, WHITE};

const FARTHEST: f32 = 150.0;
const FLASH_SECONDS: f32 = 1.2;
const GUIDE_RADIUS: f32 = 0.4;
const SEGMENTS: u8 = 32;

const GREEN: Rgba = [60, 255, 80, 255];
const YELLOW: Rgba = [255, 230, 60, 255];
const GREY: Rgba = [130, 130, 130, 255];
const FAINT: Rgba = [255, 255, 255, 90];
const BLUE: Rgba = [70, 130, 255, 255];

#[derive(Debug)]
pub(super) struct Spheres(Arc<Material>);

impl Spheres {
    pub(super) fn new() -> Self {
        Self(Material::blended(Texture::solid(WHITE), Blend::Alpha).shared())
    }

    /// `since_pass` is in seconds.
    pub(super) fn draw(
        &self,
        view: &mut View,
        route: &Route,
        course: &Course,
        guide: Point3<f32>,
        since_pass: f32,
    ) {
        let eye = view.camera.eye;
        let count = route.checkpoint_count();
        let target = course.target();
        let is_flash_on = since_pass < FLASH_SECONDS && since_pass % 0.3 < 0.15;
        let mut batch = view.batch(Pass::Overlay, &self.0);
        for index in 0..count {
            let colour = match index {
                _ if index == target || (is_flash_on && course.last_passed() == Some(index)) => {
                    GREEN
                }
                _ if index == (target + 1) % count => YELLOW,
                _ if index > 0 && (index < target || target == 0) => GREY,
                _ => FAINT,
            };
            outline(
                &mut batch,
                eye,
                route.checkpoint(index).position.into(),
                PASS_RADIUS,
                colour,
            );
        }
        outline(&mut batch, eye, guide, GUIDE_RADIUS, BLUE);
    }
}

fn outline(batch: &mut Batch, eye: Point3<f32>, centre: Point3<f32>, radius: f32, colour: Rgba) {
    let distance = (centre - eye).norm();
    if distance > FARTHEST {
        return;
    }
    // About as many pixels wide from anywhere.
    let width = 0.01 + 0.003 * distance;
    for [a, b] in [
        [Vector3::x(), Vector3::y()],
        [Vector3::y(), Vector3::z()],
        [Vector3::z(), Vector3::x()],
    ] {
        let point = |step: u8| {
            let (sin, cos) = (TAU * f32::from(step) / f32::from(SEGMENTS)).sin_cos();
            centre + (a * cos + b * sin) * radius
        };
        for step in 0..SEGMENTS {
            batch.line(point(step), point(step + 1), width, colour);
        }
    }
}
