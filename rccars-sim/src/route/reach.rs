//! A measure of progress that a car cannot gain by leaving the road.

use rccars_physics::Vec3;

use super::Route;
use crate::math::distance_to_segment;

/// A car this near to the line between two route points counts as on that stretch of road, m.
const ON_ROAD: f32 = 2.0;

/// How far round the lap a car can really have driven. Ordinary progress is a projection from
/// above, so it may leap to the far side of a hairpin, or to a bridge that the car passes under.
/// Off the road, the reach grows no faster than the car moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reach {
    pub(crate) metres: f32,
    /// The position at the last update. It is `None` after a teleport.
    position: Option<Vec3>,
}

impl Reach {
    /// Follows a car whose progress is `in_lap` metres, on `piece`.
    pub(crate) fn update(&mut self, route: &Route, piece: usize, in_lap: f32, position: Vec3) {
        let from = route.point(piece).position;
        let to = route.point(piece + 1).position;
        let is_on_road = distance_to_segment(position, from, to) < ON_ROAD;
        self.metres = match self.position.replace(position) {
            Some(before) if !is_on_road => in_lap.min(self.metres + (position - before).norm()),
            _ => in_lap,
        };
    }

    pub(crate) fn lift(&mut self) {
        self.position = None;
    }
}
