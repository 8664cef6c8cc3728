//! Finding places with water of the depths that `drown` tries.

use rccars_physics::{Track, UP, Vec3};

use super::DEPTHS;

/// A depth may be off by this many metres, or in water over 1 m deep by this share. A level bed is
/// uneven by no more than this many metres.
const TOLERANCE: f32 = 0.03;
/// The bed's evenness is measured this far to each side, m.
const BED_REACH: f32 = 0.6;
/// The track is scanned at points a metre apart, but at no more than this many along a side.
const MOST_SPOTS: f32 = 2000.0;

/// A place under water.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) bed: Vec3,
    /// How much the bed's height differs around it, m.
    unevenness: f32,
}

impl Spot {
    pub(super) fn is_level(self) -> bool {
        self.unevenness <= TOLERANCE
    }
}

/// For each of [`DEPTHS`], the first level place under that much water, or else the most level one.
pub(super) fn find_spots(track: &Track) -> [Option<Spot>; DEPTHS.len()] {
    let bounds = track.bounds();
    let size = bounds.size();
    let step = (size.xz().max() / MOST_SPOTS).max(1.0);
    let along =
        |length: f32| (0..(length / step) as u32).map(move |index| (index as f32 + 0.5) * step);
    let mut spots: [Option<Spot>; _] = [None; DEPTHS.len()];
    for offset in along(size.z).flat_map(|z| along(size.x).map(move |x| Vec3::new(x, 0.0, z))) {
        let floor = bounds.min + offset;
        let Some(water) = track.water_at(floor, size.y + DEPTHS[DEPTHS.len() - 1]) else {
            continue;
        };
        let surface = Vec3::new(floor.x, water.level, floor.z);
        let Some(depth) = depth_under(track, surface) else {
            continue;
        };
        let bed = surface - UP * depth;
        for (wanted, best) in DEPTHS.iter().zip(&mut spots) {
            if (depth - wanted).abs() <= TOLERANCE * wanted.max(1.0)
                && let Some(unevenness) = unevenness(track, surface, depth)
                && best.is_none_or(|best| !best.is_level() && unevenness < best.unevenness)
                && is_open(track, bed, water.level)
            {
                *best = Some(Spot { bed, unevenness });
            }
        }
    }
    spots
}

fn depth_under(track: &Track, surface: Vec3) -> Option<f32> {
    let bed = track.cast(surface, -UP, track.bounds().size().y)?;
    Some(bed.distance)
}

/// The most by which the depth around `surface` differs from `depth`. It is `None` if a side has no bed
/// or is outside the track.
fn unevenness(track: &Track, surface: Vec3, depth: f32) -> Option<f32> {
    let mut most = 0.0_f32;
    for direction in [Vec3::x(), -Vec3::x(), Vec3::z(), -Vec3::z()] {
        let side = surface + direction * BED_REACH;
        if track.is_outside(side) {
            return None;
        }
        most = most.max((depth_under(track, side)? - depth).abs());
    }
    Some(most)
}

/// Whether a car that is placed on `bed` lands in the water, and not on a pier or in a reset volume.
fn is_open(track: &Track, bed: Vec3, water_level: f32) -> bool {
    let is_uncovered = track
        .ground_under(bed)
        .is_some_and(|ground| ground.point.y < water_level);
    is_uncovered && track.reset_volume_at(bed + UP * TOLERANCE).is_none()
}
