//! The finish line, and the hoops that show where the checkpoints are.

use rccars_formats::csi::Csi;
use rccars_formats::scene::Mesh as SceneMesh;
use rccars_physics::UP;
use rccars_sim::course::PASS_RADIUS;

use super::course::Course;
use super::ground::Ground;
use crate::math::{Vec3, cos, floor, length, ramp, sin};
use crate::shapes::{surface, tube};
use crate::track::{Lighting, Station, TrackModel};
use crate::{Color, Mesh, Picture};

const CHEQUERS: &str = "added_chequers";
const STRIPES: &str = "added_stripes";
const TARGET: &str = "added_target";
const ORANGE: Color = Color::hex(0xFF7A14);
/// Paint floats this many metres over the ground.
const PAINT_HEIGHT: f32 = 0.012;
/// The side of a square of the finish line, in metres.
const SQUARE: f32 = 0.25;

pub(super) fn textures() -> [(&'static str, Csi); 3] {
    let chequers = Picture::from_fn(64, 64, |u, v| {
        Color::grey(if (u < 0.5) == (v < 0.5) { 0.97 } else { 0.08 })
    });
    let stripes = Picture::from_fn(4, 64, |_, v| if v < 0.6 { ORANGE } else { Color::WHITE });
    let target = Picture::from_fn(256, 256, |u, v| {
        let radius = 2.0 * length(u - 0.5, v - 0.5);
        let ring = ramp(0.05, 0.04, (radius - 0.93).abs());
        let chevron = |tip: f32| {
            ramp(0.045, 0.04, (v - tip - (u - 0.5).abs()).abs()) * ramp(0.2, 0.195, (u - 0.5).abs())
        };
        let fill = 0.16 * ramp(0.95, 0.94, radius);
        ORANGE
            .mix(Color::WHITE, chevron(0.3).max(chevron(0.5)))
            .with_alpha(ring.max(chevron(0.3)).max(chevron(0.5)).max(fill))
    });
    [
        (CHEQUERS, chequers.to_csi()),
        (STRIPES, stripes.to_csi()),
        (TARGET, target.to_csi()),
    ]
}

pub(super) fn add(model: &mut TrackModel, course: &Course, ground: &Ground) {
    for (number, checkpoint) in (1..).zip(&course.checkpoints) {
        let texture = if number == 1 { CHEQUERS } else { STRIPES };
        model
            .batch("hoops")
            .casting_shadows()
            .add(hoop(checkpoint).textured(texture), Lighting::Own);
        if number > 1 {
            // The engine makes paint of this name pulse while its checkpoint is the next.
            let paint = paint(checkpoint, [PASS_RADIUS; 2], ground).textured(TARGET);
            model
                .batch(&format!("ACP{number}"))
                .untiled()
                .flagged(SceneMesh::ALPHA_BLEND)
                .add(paint, Lighting::Unlit);
        }
    }
    let finish = &course.checkpoints[0];
    let squares = floor(course.finish_width / 2.0 / SQUARE).max(4) as f32;
    let line =
        paint(finish, [squares * SQUARE, 2.0 * SQUARE], ground).uv_region([0.0; 2], [squares, 2.0]);
    model
        .batch("finish")
        .add(line.textured(CHEQUERS), Lighting::Own);
}

/// An arch over the road, as wide as the checkpoint is.
fn hoop(at: &Station) -> Mesh<'static> {
    const PIECES: usize = 26;
    let station = |piece: usize| {
        // The ends go on into the ground, which may slope.
        let angle = 200.0 * piece as f32 / PIECES as f32 - 10.0;
        (
            at.aside(PASS_RADIUS * cos(angle)) + UP * PASS_RADIUS * sin(angle),
            0.06,
        )
    };
    tube(&(0..=PIECES).map(station).collect::<Vec<_>>(), 8).uv_region([0.0; 2], [1.0, 13.0])
}

/// A sheet on the ground round `at`, which reaches this many metres to each side and each way.
fn paint(at: &Station, [across, along]: [f32; 2], ground: &Ground) -> Mesh<'static> {
    let [columns, rows] = [across, along].map(|reach| (reach * 5.0) as usize + 1);
    let forward = Vec3::new(at.heading.x, 0.0, at.heading.y);
    let mut sheet = surface(columns, rows, |s, t| {
        at.aside(across * (1.0 - 2.0 * s)) + forward * along * (2.0 * t - 1.0)
    });
    sheet.triangles.retain_mut(|triangle| {
        triangle.corners.iter_mut().all(|corner| {
            let floor = ground.floor_near(
                corner.position,
                0.1 + 0.4 * (corner.position - at.position).norm(),
            );
            floor
                .inspect(|floor| corner.position = floor.point + UP * PAINT_HEIGHT)
                .is_some()
        }) && triangle.area_normal().normalize().y > 0.8
    });
    sheet.faceted()
}
