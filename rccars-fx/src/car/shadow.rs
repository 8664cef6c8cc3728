//! The soft blob under a car. In the original only a player's has one.

use std::sync::Arc;

use nalgebra::Isometry3;
use rccars_formats::catalog::CarInfo;
use rccars_physics::Vec3;

use super::Outfit;
use crate::draw::{Blend, Material};
use crate::loader::Loader;
use crate::spot::{self, Spot};

/// The shadow's picture for each car model. The pictures are not numbered as the cars are.
const PICTURES: [&str; 3] = ["shadows2", "shadows3", "shadows1"];

#[derive(Debug, Clone)]
pub(crate) struct Shadow {
    pub(crate) material: Arc<Material>,
    /// In metres.
    radius: f32,
    /// How far its centre lies ahead of the car's origin, in metres.
    shift: f32,
}

impl Shadow {
    pub(crate) fn load(outfit: &Outfit, loader: &mut Loader<'_>) -> Option<Self> {
        if let Some(name) = outfit.added {
            return Some(Self {
                material: spot::material(&name.shadow_texture(), Blend::Darken, loader)?,
                radius: CarInfo::SHADOW_SIDE * spot::UV_RADIUS,
                shift: 0.0,
            });
        }
        let car = outfit.model;
        let material = spot::material(PICTURES[car.index()], Blend::Darken, loader)?;
        let mut sliders = loader.sliders("carRender");
        let mut metres = |key: &str, usual: [i32; 3]| {
            sliders.raw_within(
                &format!("{key}{}", car.number()),
                usual[car.index()],
                [0, 1000],
            ) as f32
                / 100.0
        };
        Some(Self {
            material,
            radius: metres("ShadowSize", [36, 29, 42]),
            shift: metres("ShadowShift", [50, 50, 51]) - 0.5,
        })
    }

    pub(crate) fn under(&self, pose: &Isometry3<f32>) -> Spot {
        Spot {
            centre: pose.translation.vector + pose * Vec3::z() * self.shift,
            radius: self.radius,
            axis: pose * Vec3::x(),
        }
    }
}
