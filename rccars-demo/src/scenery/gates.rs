//! Banners over the route: at the finish, at checkpoints, and where the way is in doubt.

use super::{ORANGE, WHITE, coat, painted};
use crate::kit::shapes::{lathe, panel, sheet, tube};
use crate::kit::{Mesh, Vec3, vec3};
use crate::textures::{
    CHECKPOINT_BAND, CHECKPOINT_LINE, CHEQUER, CHEQUER_PAINT, PLAIN, Sign, THIS_WAY,
};
use crate::track::{Lighting, Site, Station};

/// Metres from the ground to a banner, which leaves room for people.
const HEADROOM: f32 = 2.1;
const BANNER_HEIGHT: f32 = 1.0;

/// `face`, and the same again facing -Z.
fn back_to_back(face: Mesh) -> Mesh {
    // A gap keeps the two apart where faces are drawn from both sides, as in Blender.
    let face = face.at(0.0, 0.0, 0.02);
    face.clone().turned(180.0).and(face)
}

/// A tall flag that curves over at its top, and flies towards +X.
fn feather_flag(height: f32) -> Mesh {
    let row = |&[y, inner, outer]: &[f32; 3]| {
        vec![vec3(inner, y * height, 0.0), vec3(outer, y * height, 0.0)]
    };
    let rows = [
        [0.14, 0.0, 0.42],
        [0.7, 0.0, 0.62],
        [0.9, 0.08, 0.62],
        [1.0, 0.4, 0.6],
    ];
    sheet(&rows.iter().map(row).collect::<Vec<_>>()).two_sided()
}

impl Site {
    /// Adds cloth that faces +Z, at `foot` and facing `yaw`. It is unlit, to read in any shade.
    fn banner(&mut self, foot: Vec3, yaw: f32, cloth: Mesh) {
        let batch = self.model.batch("banners").casting_shadows();
        batch.add(cloth.turned(yaw).moved(foot), Lighting::Unlit);
    }

    /// Hangs `sign` and chequered cloth on the [start gate](Self::start_gate), and paints the line.
    pub(super) fn finish_line(&mut self, line: &Station, sign: Sign) {
        const SIGN_HALF_WIDTH: f32 = 2.2;
        let x = line.half_width + 0.8;
        let wing = panel(x - SIGN_HALF_WIDTH, 1.1).at((x + SIGN_HALF_WIDTH) / 2.0, 2.45, 0.0);
        let crest = panel(2.0 * x, 0.55).at(0.0, 3.55, 0.0);
        let sleeve = lathe(&[(0.24, -0.4), (0.24, 4.1), (0.0, 4.3)], 4).turned(45.0);
        let sides = sleeve
            .and(feather_flag(2.4).at(0.0, 3.8, 0.0))
            .at(x, 0.0, 0.0);
        let cloth = back_to_back(wing.symmetric().and(crest)).and(sides.symmetric());
        self.banner(
            line.position,
            line.yaw() + 180.0,
            cloth
                .at(0.0, -2.45, 0.0)
                .made_of(CHEQUER)
                .at(0.0, 2.45, 0.0),
        );
        let name = panel(2.0 * SIGN_HALF_WIDTH, 1.1)
            .at(0.0, 2.45, 0.0)
            .textured(sign.texture);
        self.banner(line.position, line.yaw(), back_to_back(name));
        self.band(line, CHEQUER_PAINT, [0.8, 1.6], 2.0);
    }

    /// Paints a band across the route in repeats of that width, `long` metres and `rows` deep.
    fn band(
        &mut self,
        station: &Station,
        texture: &'static str,
        [repeat, long]: [f32; 2],
        rows: f32,
    ) {
        let width = 2.0 * station.half_width;
        let band = self
            .ground
            .decal(texture, station.plan(), station.yaw(), [width, long]);
        self.paint(band.uv_region([0.0, 0.0], [width / repeat, rows]));
        let metres = station.half_width as i32;
        let across = (-metres..=metres)
            .map(|left| (station.aside(left as f32).xz().into(), 0.5 * long + 0.2));
        self.kept_bare.extend(across);
    }

    /// An orange banner on two canes, which are too slight to stop a car, over a painted band.
    pub(crate) fn checkpoint_gate(&mut self, station: &Station) {
        let x = station.half_width + 0.45;
        let sign_half = 2.0 * BANNER_HEIGHT;
        let sign = panel(2.0 * sign_half, BANNER_HEIGHT).textured(Sign::CHECKPOINT.texture);
        let arrows = ((x - sign_half) / BANNER_HEIGHT).round().max(1.0);
        let wing = panel(x - sign_half, BANNER_HEIGHT)
            .uv_region([0.0, 0.0], [arrows, 1.0])
            .textured(CHECKPOINT_BAND)
            .at((x + sign_half) / 2.0, 0.0, 0.0);
        let cloth = back_to_back(sign.and(wing.symmetric())).at(0.0, HEADROOM, 0.0);
        let flag = feather_flag(3.7)
            .uv_region([0.0, 0.0], [1.0, 5.0])
            .textured(CHECKPOINT_BAND);
        let yaw = station.yaw() + 180.0;
        self.banner(
            station.position,
            yaw,
            cloth.and(flag.at(x, 0.0, 0.0).symmetric()),
        );

        let joints: Vec<_> = (-1..8)
            .map(|joint| (vec3(x, 0.45 * joint as f32, 0.0), 0.022))
            .collect();
        let cane = painted(coat(tube(&joints, 4), PLAIN, WHITE), &|p| {
            [WHITE, ORANGE][(p.y / 0.45 + 2.0) as usize % 2]
        });
        self.model
            .detail(cane.symmetric().turned(yaw).moved(station.position));
        self.band(station, CHECKPOINT_LINE, [0.7, 0.7], 1.0);
    }

    /// A row of `count` arrows that point down at a gap, around `middle` and facing `yaw`.
    pub(crate) fn this_way(&mut self, middle: Vec3, yaw: f32, count: usize) {
        const SIDE: f32 = 1.25;
        let row = panel(SIDE * count as f32, SIDE).uv_region([0.0, 0.0], [count as f32, 1.0]);
        self.banner(
            middle,
            yaw,
            back_to_back(row.textured(THIS_WAY)).at(0.0, -SIDE / 2.0, 0.0),
        );
    }
}
