//! Tread strips, paint and foam, which a collision grid may list although they only colour the
//! ground. They lie up to 2 cm over it, so their edges would be kerbs to a wheel.

use super::{Nearby, Tree, Triangle};
use crate::geometry::Vec3;
use crate::simd::Region;

/// How far a decal may lie from the face that it colours, on either side, in metres.
const MAX_GAP: f32 = 0.05;
/// The corners are tested this share of the way to the centre, as they may lie on the ground's rim.
const INSET: f32 = 0.05;

/// Whether `decal` lies on no face of `ground`, and so must carry a car itself. Neighbouring decals
/// are quicker with the same `nearby`.
pub(super) fn is_unsupported(decal: &Triangle, ground: &Tree, nearby: &mut Nearby<8>) -> bool {
    let gap = decal.normal() * MAX_GAP;
    let centre = decal.corners.iter().sum::<Vec3>() / 3.0;
    let corners = decal.corners.map(|corner| corner.lerp(&centre, INSET));
    nearby.cover(
        ground,
        &Region::from(decal.bounds()).grown(MAX_GAP),
        Vec3::zeros(),
    );
    let search = ground.search_through(nearby);
    let is_supported = |point: &Vec3| search.crosses(point + gap, point - gap);
    gap != Vec3::zeros() && !corners.iter().chain([&centre]).all(is_supported)
}
