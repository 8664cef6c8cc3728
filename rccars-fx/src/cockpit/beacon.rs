//! The animated sign that stands over the target checkpoint.

use std::sync::Arc;

use nalgebra::{Point3, Vector3};
use rccars_formats::slider::SliderReader;
use rccars_formats::{Install, Warnings};

use crate::draw::{Blend, FogMode, Layer, Material, Pass, Vertex, View};
use crate::ui::Kit;

const FRAMES: usize = 3;

#[derive(Debug)]
pub(super) struct Beacon {
    /// Green, then the red of the finish line.
    frames: [[Option<Arc<Material>>; FRAMES]; 2],
    half_side: f32,
    /// From the marker up to its middle, in metres.
    lift: f32,
    /// It is invisible at the first distance and solid from the second, in metres.
    fade: [f32; 2],
    frame_seconds: f32,
}

impl Beacon {
    pub(super) fn load(install: &Install, kit: &Kit, warnings: &mut Warnings) -> Self {
        let frames = [2, 3].map(|colour| {
            [1, 2, 3].map(|frame| {
                let art = kit.art(&format!("cp_ar_{colour}_f{frame}"), warnings)?;
                let mut material = Material::blended(Layer::clamped(art.texture), Blend::Alpha);
                material.fog = FogMode::Off;
                Some(material.shared())
            })
        });
        let mut keys = SliderReader::open(install, "anim_cp", warnings);
        let mut hundredths = |key, default| keys.number(key, default) / 100.0;
        Self {
            frames,
            half_side: hundredths("Size", 146),
            lift: hundredths("Shift", 128),
            fade: [hundredths("MinDist", 237), hundredths("MaxDist", 900)],
            frame_seconds: hundredths("BlinkDelta", 10),
        }
    }

    pub(super) fn materials(&self) -> impl Iterator<Item = &Arc<Material>> {
        self.frames.iter().flatten().flatten()
    }

    /// `time` is in seconds.
    pub(super) fn draw(
        &self,
        view: &mut View,
        marker: Point3<f32>,
        is_finish_line: bool,
        time: f32,
    ) {
        let frame = (time / self.frame_seconds) as usize % FRAMES;
        let Some(material) = &self.frames[usize::from(is_finish_line)][frame] else {
            return;
        };
        let away = (marker - view.camera.eye).xz();
        let Some(flat) = away.try_normalize(f32::EPSILON) else {
            return;
        };
        let right = Vector3::new(-flat.y, 0.0, flat.x) * self.half_side;
        let centre = marker + Vector3::y() * self.lift;
        let up = Vector3::y() * self.half_side;
        let corner = |[u, v]: [f32; 2]| {
            Vertex::new(
                centre + right * (2.0 * u - 1.0) + up * (1.0 - 2.0 * v),
                [u, v],
            )
        };

        let mut batch = view.batch(Pass::Particles, material);
        batch.quad([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(corner));
        batch.draw().tint[3] = self.alpha(away.norm());
        batch.draw().distance = away.norm();
    }

    fn alpha(&self, distance: f32) -> f32 {
        let [near, far] = self.fade;
        ((distance - near) / (far - near).max(f32::EPSILON)).clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::MemorySource;
    use rccars_formats::csi::Csi;
    use rccars_formats::text::Language;

    use super::*;
    use crate::draw::{Camera, Geometry, Rect};

    /// The texture and alpha drawn at `distance`.
    fn drawn(distance: f32, is_finish_line: bool, time: f32) -> (String, f32) {
        let mut files = MemorySource::new();
        for name in ["cp_ar_2_f1", "cp_ar_2_f3", "cp_ar_3_f1"] {
            files
                .insert(&format!("Textures.1/{name}.csi"), Csi::white().to_bytes())
                .unwrap();
        }
        let install = Install::from_source(files);
        let mut warnings = Warnings::new();
        let kit = Kit::load(&install, Language::default(), &mut warnings);
        let mut view = View::new(
            Camera::new(Point3::new(0.0, 9.0, 0.0), Vector3::z()),
            Rect::UNIT,
        );
        Beacon::load(&install, &kit, &mut warnings).draw(
            &mut view,
            Point3::new(0.0, 0.0, distance),
            is_finish_line,
            time,
        );
        let draw = &view.draws()[0];
        let Geometry::Batch { material, .. } = &draw.geometry else {
            panic!("not a batch")
        };
        (
            material.base.texture.name().to_owned(),
            (draw.tint[3] * 1000.0).round() / 1000.0,
        )
    }

    #[test]
    fn it_fades_in_with_flat_distance_and_is_red_only_on_the_finish_line() {
        assert_eq!(drawn(2.0, false, 0.0), ("cp_ar_2_f1".into(), 0.0));
        assert_eq!(drawn(5.685, false, 0.25), ("cp_ar_2_f3".into(), 0.5));
        assert_eq!(drawn(50.0, true, 0.35), ("cp_ar_3_f1".into(), 1.0));
    }
}
