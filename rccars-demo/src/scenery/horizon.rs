//! Land and ships on the horizon, where no car can go.

use super::{RED, SOOT, WHITE, around, bar, coat, plinth};
use crate::kit::math::{direction, mix, profile, smoothstep};
use crate::kit::noise::smooth;
use crate::kit::shapes::{block, cylinder, prism, surface};
use crate::kit::{Mesh, Vec3, vec3};
use crate::textures::PLAIN;

/// Hills along an arc round the middle of a track.
#[derive(Clone, Copy)]
pub(crate) struct Range {
    pub(crate) texture: &'static str,
    /// The yaws at which it starts and ends, in rising order.
    pub(crate) arc: [f32; 2],
    /// Metres from the middle to its foot and to its crest.
    pub(crate) distance: [f32; 2],
    /// The height of its highest summits, in metres.
    pub(crate) height: f32,
}

impl Range {
    /// Summits and saddles, with spurs that run down from them.
    pub(crate) fn peaks(self) -> Mesh {
        let seed = self.height as u32;
        let ridged = |x: f32, y: f32, seed: u32| 1.0 - 2.0 * smooth(x, y, seed).abs().min(0.6);
        self.raised(7, &|along, t| {
            // The higher a range is, the wider its mountains are.
            let along = along / (self.height + 30.0);
            let crest = 0.5
                + 0.38 * ridged(0.85 * along, 0.4, seed)
                + 0.12 * ridged(2.7 * along, 0.7, seed + 1);
            let spurs = ridged(3.2 * along + t, 1.7 * t, seed + 2) - 0.6;
            crest * t * (0.6 + 0.4 * t) + 0.55 * spurs * t * (1.0 - t)
        })
    }

    /// Table mountains on skirts of scree.
    pub(crate) fn mesas(self) -> Mesh {
        self.raised(6, &|along, t| {
            let table = profile(
                &[(-0.25, 0.3), (-0.12, 0.62), (0.02, 0.66), (0.08, 1.0)],
                smooth(along / 55.0, 0.4, 5),
            );
            let flank = profile(
                &[(0.0, 0.0), (0.66, 0.45), (0.83, 1.0)],
                t + 0.1 * smooth(along / 11.0, 0.3, 6),
            );
            table.min(flank)
        })
    }

    /// The side that faces the track. `rise(along, t)` is the share of the height so many metres
    /// along the arc, and that share of the way from foot to crest.
    fn raised(self, rows: usize, rise: &dyn Fn(f32, f32) -> f32) -> Mesh {
        /// Metres between the columns of faces.
        const SPACING: f32 = 7.0;
        let long = (self.arc[1] - self.arc[0]).to_radians() * self.distance[1];
        let is_ring = self.arc[1] - self.arc[0] >= 360.0;
        let mut mesh = surface((long / SPACING) as usize, rows, |s, t| {
            let ends = if is_ring {
                1.0
            } else {
                smoothstep(
                    0.0,
                    (1.5 * self.height).min(long / 2.0),
                    long * s.min(1.0 - s),
                )
            };
            let y = (self.height + 2.0) * ends * rise(long * s + self.arc[0], t) - 2.0;
            direction(mix(self.arc[1], self.arc[0], s), 0.0)
                * mix(self.distance[0], self.distance[1], t)
                + Vec3::y() * y
        });
        for corner in mesh.triangles.iter_mut().flat_map(|face| &mut face.corners) {
            let up = (corner.position.y / self.height).clamp(0.01, 0.99);
            corner.uv = [corner.uv[0] * long / (2.5 * self.height), 1.0 - up];
        }
        mesh.smoothed(25.0).textured(self.texture)
    }
}

/// The side of a ship `long` metres long, whose bow is towards +X.
fn hull(long: f32, color: u32) -> Mesh {
    let side = [[-0.47, -0.02], [0.43, -0.02], [0.5, 0.075], [-0.5, 0.055]];
    coat(prism(&side, 0.13).scaled(long), PLAIN, color)
}

/// A grey ship along X with a turret fore and aft.
pub(crate) fn warship() -> Mesh {
    const GREY: u32 = 0x687088;
    let turret = block(3.4, 1.5, 3.0).at(13.0, 3.0, 0.0).and(bar(
        vec3(14.0, 3.9, 0.0),
        vec3(19.5, 5.4, 0.0),
        0.22,
        WHITE,
    ));
    let works = block(17.0, 2.4, 4.4)
        .at(0.0, 2.8, 0.0)
        .and(block(4.5, 4.6, 3.4).at(5.0, 5.0, 0.0))
        .and(cylinder(1.2, 4.2, 6).rolled(8.0).at(-1.0, 5.0, 0.0))
        .and(cylinder(1.2, 3.8, 6).rolled(8.0).at(-5.5, 5.0, 0.0))
        .and(bar(vec3(4.5, 9.0, 0.0), vec3(4.2, 16.0, 0.0), 0.2, WHITE))
        .and(bar(vec3(2.2, 13.0, 0.0), vec3(6.4, 13.0, 0.0), 0.16, WHITE));
    hull(48.0, GREY).and(coat(works.and(turret.symmetric()), PLAIN, GREY))
}

/// A white ferry along X.
pub(crate) fn ferry() -> Mesh {
    let deck = |level: usize| {
        let long = 27.0 - 6.0 * level as f32;
        coat(block(long, 0.7, 4.2), PLAIN, 0x305070)
            .and(coat(
                block(long + 1.0, 1.0, 4.5).at(0.0, 0.7, 0.0),
                PLAIN,
                WHITE,
            ))
            .at(-2.0, 2.3 + 1.7 * level as f32, 0.0)
    };
    let funnel = coat(
        cylinder(1.4, 3.0, 6).rolled(10.0).at(-5.0, 7.0, 0.0),
        PLAIN,
        RED,
    );
    hull(38.0, WHITE)
        .and((0..3).map(deck).collect())
        .and(funnel)
}

/// A gun tower that stands in the sea on four legs.
pub(crate) fn sea_fort() -> Mesh {
    let legs = around(4, &|_| {
        bar(vec3(3.6, -2.0, 3.6), vec3(1.6, 8.0, 1.6), 0.45, 0x988888)
    });
    let cabin = cylinder(4.6, 3.6, 8).faceted().and(plinth(2.4, 5.0, 2.4));
    let slit = coat(cylinder(4.66, 0.6, 8).at(0.0, 2.0, 0.0), PLAIN, SOOT);
    let gun = bar(vec3(0.0, 4.4, 0.0), vec3(0.0, 7.0, 4.5), 0.2, SOOT);
    legs.and(
        coat(cabin, PLAIN, 0xA06048)
            .and(slit)
            .and(gun)
            .at(0.0, 8.0, 0.0),
    )
}
