//! Small pictures that lie on the track for a while: footprints and bullet holes.

use std::collections::VecDeque;
use std::sync::Arc;

use rccars_physics::Vec3;
use rccars_sim::seconds_in;

use super::tracks::mark_material;
use crate::draw::{Blend, Layer, Material, Pass, Vertex, View};
use crate::loader::Loader;
use crate::math::{faded, ramp};
use crate::viewer::ViewContext;

/// The most decals of one kind. While there are this many, no more are made.
const MAX_DECALS: usize = 256;

/// A square picture that lies on the track.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Decal {
    pub(crate) centre: Vec3,
    /// From the centre to the sides where u is 1 and where v is 1.
    pub(crate) axes: [Vec3; 2],
}

/// When a decal comes and goes, in seconds.
#[derive(Debug, Clone, Copy)]
struct Timing {
    fade_in: f32,
    fade_out: f32,
    life: f32,
}

/// The decals of one kind.
#[derive(Debug)]
pub(crate) struct Decals {
    /// Each decal with the tick on which it was added, oldest first.
    live: VecDeque<(Decal, u32)>,
    tick: u32,
    timing: Timing,
    pass: Pass,
    material: Option<Arc<Material>>,
}

impl Decals {
    pub(crate) fn footprints(loader: &mut Loader<'_>) -> Self {
        let material = loader
            .picture("sole_footprint")
            .map(|picture| mark_material(Layer::clamped(picture)));
        Self::new(
            Timing {
                fade_in: 0.2,
                fade_out: 10.0,
                life: 30.0,
            },
            Pass::Marks,
            material,
        )
    }

    pub(crate) fn bullet_holes(loader: &mut Loader<'_>) -> Self {
        let material = loader.picture("bullet_footprint").map(|picture| {
            let mut material = Material::blended(Layer::clamped(picture), Blend::Alpha);
            material.decal = true;
            material.shared()
        });
        Self::new(
            Timing {
                fade_in: 0.0,
                fade_out: 4.0,
                life: 8.0,
            },
            Pass::Wakes,
            material,
        )
    }

    fn new(timing: Timing, pass: Pass, material: Option<Arc<Material>>) -> Self {
        Self {
            live: VecDeque::with_capacity(MAX_DECALS),
            tick: 0,
            timing,
            pass,
            material,
        }
    }

    pub(crate) fn add(&mut self, decal: Decal) {
        if self.live.len() < MAX_DECALS {
            self.live.push_back((decal, self.tick));
        }
    }

    pub(crate) fn material(&self) -> Option<&Arc<Material>> {
        self.material.as_ref()
    }

    pub(crate) fn clear(&mut self) {
        self.live.clear();
    }

    pub(crate) fn tick(&mut self) {
        self.tick = self.tick.wrapping_add(1);
        while self
            .live
            .front()
            .is_some_and(|&(_, born)| self.age(born) > self.timing.life)
        {
            self.live.pop_front();
        }
    }

    fn age(&self, born: u32) -> f32 {
        seconds_in(self.tick.wrapping_sub(born))
    }

    pub(crate) fn draw(&self, view: &mut View, context: &ViewContext) {
        let Some(material) = &self.material else {
            return;
        };
        let Timing {
            fade_in,
            fade_out,
            life,
        } = self.timing;
        let mut batch = view.batch(self.pass, material);
        for &(Decal { centre, axes }, born) in &self.live {
            let [across, down] = axes;
            if context.sees(centre, (across + down).norm()) {
                let age = self.age(born);
                let colour = faded(ramp(0.0, fade_in, age) * ramp(0.0, fade_out, life - age));
                let corner = |[u, v]: [f32; 2]| {
                    Vertex::new(
                        centre + across * (2.0 * u - 1.0) + down * (2.0 * v - 1.0),
                        [u, v],
                    )
                    .tinted(colour)
                };
                batch.quad([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(corner));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Files, drawn};

    const SQUARE: Decal = Decal {
        centre: Vec3::new(0.0, 0.0, 0.0),
        axes: [Vec3::new(0.1, 0.0, 0.0), Vec3::new(0.0, 0.0, 0.1)],
    };

    fn alpha_at(mut decals: Decals, ticks: u32) -> Option<u8> {
        decals.add(SQUARE);
        for _ in 0..ticks {
            decals.tick();
        }
        drawn(|view, context| decals.draw(view, context))
            .vertices()
            .first()
            .map(|vertex| vertex.colour[3])
    }

    #[test]
    fn a_footprint_fades_in_quickly_and_out_slowly() {
        let alphas = [6, 600, 1500, 1801]
            .map(|ticks| alpha_at(Files::effects().load(Decals::footprints), ticks));
        assert_eq!(alphas, [Some(128), Some(255), Some(128), None]);
    }

    #[test]
    fn a_bullet_hole_is_there_at_once_and_gone_after_eight_seconds() {
        let alphas =
            [0, 360, 481].map(|ticks| alpha_at(Files::effects().load(Decals::bullet_holes), ticks));
        assert_eq!(alphas, [Some(255), Some(128), None]);
    }

    #[test]
    fn a_full_pool_takes_no_more() {
        let mut decals = Files::effects().load(Decals::footprints);
        for _ in 0..256 {
            decals.add(SQUARE);
        }
        decals.add(Decal {
            centre: Vec3::x(),
            ..SQUARE
        });
        assert!(decals.live.len() == 256);
        assert!(decals.live.iter().all(|(decal, _)| *decal == SQUARE));
    }
}
