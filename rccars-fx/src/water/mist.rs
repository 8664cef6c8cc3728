//! The mist at the foot of a waterfall.
//!
//! Only the names of the original's markers and pictures are known, so the motion is our own. It is
//! a function of the time alone, so the mist is complete at the start and after a seek.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use rccars_formats::scene::Scene;
use rccars_physics::Vec3;

use super::numbered_markers;
use crate::draw::{FogMode, Pass, Sprite, Texture, View};
use crate::loader::Loader;
use crate::math::{faded, mix};
use crate::viewer::ViewContext;

const MAX_MARKERS: usize = 16;
/// Every other puff spreads over the water in the first picture. The rest twist upwards in the second.
const PICTURES: [&str; 2] = ["fog_base", "fog_twist"];
const PUFFS: u8 = 16;
/// In seconds.
const LIFE: f32 = 4.0;
/// For each of the two pictures, how far a puff moves out and how far up, in metres.
const SPREADS: [f32; 2] = [2.0, 0.9];
const RISES: [f32; 2] = [0.4, 2.6];
/// Half a puff's side at its birth and at its end, in metres.
const HALF_SIZES: [f32; 2] = [0.7, 1.6];
const OPACITY: f32 = 0.6;
/// No puff reaches further from its marker, in metres.
const REACH: f32 = 5.0;
/// The golden angle, in radians, which keeps the puffs' bearings apart.
const BEARING_STEP: f32 = 2.399_963;

#[derive(Debug)]
pub(super) struct Mist {
    markers: Vec<Vec3>,
    pub(super) textures: [Arc<Texture>; 2],
}

impl Mist {
    /// `None` if the scene has no marker for it. Dust stands in for a picture that the install lacks.
    pub(super) fn load(scene: &Scene, loader: &mut Loader<'_>) -> Option<Self> {
        let markers = numbered_markers(scene, "WATER_FALL", MAX_MARKERS);
        if markers.is_empty() {
            return None;
        }
        let [base, twist] = PICTURES.map(|name| {
            let name = if loader.textures.has_file(name) {
                name
            } else {
                "dust"
            };
            loader.picture(name)
        });
        Some(Self {
            markers,
            textures: [base?, twist?],
        })
    }

    pub(super) fn draw(&self, view: &mut View, context: &ViewContext) {
        for &marker in self
            .markers
            .iter()
            .filter(|&&marker| context.sees(marker, REACH))
        {
            let puffs = (0..PUFFS).map(|number| puff(marker, number, context));
            view.draw_sprites(
                Pass::Particles,
                self.textures.each_ref(),
                FogMode::Normal,
                puffs,
            );
        }
    }
}

fn puff(marker: Vec3, number: u8, context: &ViewContext) -> Sprite {
    let picture = usize::from(number % 2);
    let lives = context.time / LIFE + f32::from(number) / f32::from(PUFFS);
    let life_fraction = lives.rem_euclid(1.0);
    let bearing = (f32::from(number) + lives.floor() * f32::from(PUFFS)) * BEARING_STEP % TAU;
    let offset = rccars_sim::heading(bearing) * SPREADS[picture] * life_fraction.sqrt()
        + Vec3::y() * RISES[picture] * life_fraction;
    let centre = marker + offset;
    let half_size = mix(HALF_SIZES[0], HALF_SIZES[1], life_fraction);
    // A puff thins out as the eye enters it, so that it never fills the screen.
    let clearance = (context.distance(centre) / half_size - 1.0).clamp(0.0, 1.0);
    Sprite {
        angle: bearing + picture as f32 * life_fraction * PI,
        depth_pull: half_size,
        colour: faded(OPACITY * (PI * life_fraction).sin() * clearance),
        texture: picture as u32,
        ..Sprite::new(centre, [half_size; 2])
    }
}
