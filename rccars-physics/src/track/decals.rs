//! Tread strips, paint and foam, which a collision grid may list although they only colour the
//! ground. They lie up to 2 cm over it, so their edges would be kerbs to a wheel.

use super::{SourceFace, TrackBuilder, Triangle};
use crate::geometry::Vec3;

/// How far a decal may lie from the face that it colours, on either side, in metres.
const MAX_GAP: f32 = 0.05;
/// The corners are tested this share of the way to the centre, as they may lie on the ground's rim.
const INSET: f32 = 0.05;

impl TrackBuilder {
    /// Adds those of `decals` that do not lie on a solid face, and so must carry a car themselves.
    pub(super) fn add_unsupported(&mut self, decals: Vec<(Triangle, SourceFace)>) {
        if decals.is_empty() {
            return;
        }
        let ground = self.clone().build();
        for (decal, source) in decals {
            let gap = decal.normal() * MAX_GAP;
            let centre = decal.corners.iter().sum::<Vec3>() / 3.0;
            let corners = decal.corners.map(|corner| corner.lerp(&centre, INSET));
            let is_supported = |point: &Vec3| ground.crosses(point + gap, point - gap);
            if gap != Vec3::zeros() && !corners.iter().chain([&centre]).all(is_supported) {
                self.add_solid(decal, Some(source));
            }
        }
    }
}
