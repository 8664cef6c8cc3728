//! The skeleton and body that all people share, and ways to clothe it.

use rccars_formats::scene::Node;

use crate::cast::palette::{Paint, Swatch, blob, limb, swatches};
use crate::cast::rig::Rig;
use crate::cast::sound_channel;
use crate::kit::shapes::lathe;
use crate::kit::{Mesh, ModelBuilder};

/// A trunk's depth as a share of its width.
const TRUNK_DEPTH: f32 = 0.66;

/// A body being dressed.
pub(super) struct Figure {
    pub(super) rig: Rig,
    pub(super) texture: &'static str,
    /// A factor on the thickness of the limbs.
    build: f32,
}

impl Figure {
    /// A figure that has a head and hands, but no body or clothes yet.
    pub(super) fn new(texture: &'static str, build: f32) -> Self {
        let mut rig = Rig::new();
        rig.bone("PELVIS", "ROOT", [0.0, 0.95, 0.0]);
        rig.bone("SPINE", "PELVIS", [0.0, 1.08, 0.0]);
        rig.bone("HEAD", "SPINE", [0.0, 1.54, 0.0]);
        rig.pair("ARM", "SPINE", [0.215, 1.42, 0.0]);
        rig.pair("ELBOW", "ARM", [0.215, 1.14, 0.0]);
        rig.pair("HAND", "ELBOW", [0.215, 0.89, 0.0]);
        rig.bone("LHANDeff", "LHAND", [0.215, 0.7, 0.0]);
        rig.pair("THIGH", "PELVIS", [0.095, 0.92, 0.0]);
        rig.pair("KNEE", "THIGH", [0.095, 0.5, 0.0]);
        rig.pair("FOOT", "KNEE", [0.095, 0.08, 0.0]);

        let [skin, hair, .., dark, white, lips] = swatches::<10>(texture);
        let skull = blob([0.0, 1.67, 0.01], [0.095, 0.115, 0.105])
            .and(blob([0.0, 1.61, 0.035], [0.072, 0.065, 0.072]));
        let features = blob([0.0, 1.652, 0.115], [0.017, 0.026, 0.022])
            .and(blob([0.095, 1.66, 0.0], [0.012, 0.028, 0.018]).symmetric());
        let head = [
            skull.and(features).painted(skin),
            blob([0.0, 1.705, -0.014], [0.102, 0.098, 0.108]).painted(hair),
            blob([0.039, 1.712, 0.099], [0.024, 0.006, 0.01])
                .symmetric()
                .painted(hair),
            blob([0.038, 1.685, 0.097], [0.019, 0.014, 0.012])
                .symmetric()
                .painted(white),
            blob([0.037, 1.684, 0.106], [0.009, 0.01, 0.006])
                .symmetric()
                .painted(dark),
            blob([0.0, 1.603, 0.1], [0.027, 0.008, 0.011]).painted(lips),
        ];
        rig.skin(&["HEAD"], 0.0, head.into_iter().collect());
        rig.skin(
            &["SPINE", "HEAD"],
            0.04,
            limb(
                &[
                    [0.0, 1.46, 0.0, 0.054 * build],
                    [0.0, 1.6, 0.005, 0.046 * build],
                ],
                8,
            )
            .painted(skin),
        );
        let hand = blob([0.215, 0.83, 0.0], [0.025, 0.07, 0.044])
            .and(blob([0.203, 0.85, 0.045], [0.014, 0.033, 0.015]));
        rig.skin(&["HAND"], 0.0, hand.painted(skin));
        Self {
            rig,
            texture,
            build,
        }
    }

    /// Something round the trunk, from `(half width, y)` points.
    pub(super) fn trunk(&mut self, profile: &[(f32, f32)], swatch: Swatch) {
        self.on_trunk(
            lathe(profile, 12)
                .stretched(1.0, 1.0, TRUNK_DEPTH)
                .smoothed(70.0)
                .painted(swatch),
        );
    }

    pub(super) fn on_trunk(&mut self, mesh: Mesh) {
        self.rig.skin(&["PELVIS", "SPINE"], 0.12, mesh);
    }

    /// Both arms or sleeves, from `(radius, y)` points.
    pub(super) fn arms(&mut self, profile: &[(f32, f32)], swatch: Swatch) {
        let stations: Vec<_> = profile
            .iter()
            .map(|&(radius, y)| {
                [
                    0.215 - 0.6 * (y - 1.41).max(0.0),
                    y,
                    0.0,
                    radius * self.build,
                ]
            })
            .collect();
        self.rig
            .skin(&["ARM", "ELBOW"], 0.05, limb(&stations, 8).painted(swatch));
    }

    pub(super) fn bare_arms(&mut self) {
        let profile = [
            (0.0, 1.47),
            (0.05, 1.45),
            (0.054, 1.38),
            (0.047, 1.2),
            (0.041, 1.14),
            (0.045, 1.07),
            (0.029, 0.87),
        ];
        self.arms(&profile, Swatch(self.texture, 0));
    }

    pub(super) fn legs(&mut self, profile: &[(f32, f32)], swatch: Swatch) {
        let stations: Vec<_> = profile
            .iter()
            .map(|&(radius, y)| [0.095, y, 0.0, radius * self.build])
            .collect();
        self.rig.skin(
            &["THIGH", "KNEE", "FOOT"],
            0.06,
            limb(&stations, 10).painted(swatch),
        );
    }

    pub(super) fn bare_legs(&mut self) {
        let profile = [
            (0.082, 0.9),
            (0.066, 0.6),
            (0.056, 0.5),
            (0.058, 0.44),
            (0.064, 0.35),
            (0.04, 0.16),
            (0.036, 0.05),
        ];
        self.legs(&profile, Swatch(self.texture, 0));
    }

    pub(super) fn trousers(&mut self, swatch: Swatch) {
        self.trunk(&[(0.0, 0.8), (0.17, 0.85), (0.18, 0.98)], swatch);
        self.legs(
            &[
                (0.0, 1.0),
                (0.088, 0.93),
                (0.092, 0.8),
                (0.076, 0.57),
                (0.073, 0.5),
                (0.074, 0.42),
                (0.068, 0.22),
                (0.04, 0.2),
            ],
            swatch,
        );
    }

    pub(super) fn on_feet(&mut self, mesh: Mesh) {
        self.rig.skin(&["FOOT"], 0.0, mesh);
    }

    pub(super) fn sandals(&mut self, swatch: Swatch) {
        self.on_feet(
            blob([0.095, 0.04, 0.045], [0.045, 0.036, 0.118]).painted(Swatch(self.texture, 0)),
        );
        for (toe, size) in [0.013, 0.01, 0.009, 0.008].into_iter().enumerate() {
            let at = [0.072 + 0.018 * toe as f32, 0.03, 0.155 - 0.009 * toe as f32];
            self.on_feet(blob(at, [size, size, 0.02]).painted(Swatch(self.texture, 0)));
        }
        self.on_feet(
            sole()
                .and(blob([0.095, 0.04, 0.09], [0.05, 0.043, 0.028]))
                .painted(swatch),
        );
    }

    pub(super) fn boots(&mut self, swatch: Swatch) {
        self.on_feet(
            blob([0.095, 0.058, 0.05], [0.056, 0.055, 0.13])
                .painted(swatch)
                .and(sole().painted(Swatch(self.texture, 7))),
        );
        self.legs(
            &[(0.0, 0.27), (0.064, 0.26), (0.052, 0.14), (0.056, 0.03)],
            swatch,
        );
    }

    /// A hat from `(radius, y)` points, from under its brim to its top.
    pub(super) fn hat(&mut self, profile: &[(f32, f32)], swatch: Swatch) {
        self.on_head(
            lathe(profile, 14)
                .stretched(1.0, 1.0, 1.08)
                .pitched(-9.0)
                .at(0.0, 1.735, -0.004)
                .painted(swatch),
        );
    }

    pub(super) fn on_head(&mut self, mesh: Mesh) {
        self.rig.skin(&["HEAD"], 0.0, mesh);
    }

    pub(super) fn finish(self, name: &str, sound: &str) -> Node {
        self.rig
            .build(ModelBuilder::new(name), 0.0)
            .with_child(sound_channel(sound, [20.0, 0.0], &[(sound, 0)]))
    }
}

fn sole() -> Mesh {
    lathe(
        &[(0.0, 0.0), (0.058, 0.0), (0.058, 0.022), (0.0, 0.022)],
        10,
    )
    .stretched(1.0, 1.0, 2.35)
    .at(0.095, 0.0, 0.05)
}
