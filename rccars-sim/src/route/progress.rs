//! How far round the lap a car is, by projection on the route seen from above.

use rccars_physics::Vec3;

use super::Route;
use crate::math::flat;

/// Pieces that start further ahead than this are not considered, m.
const LOOK_AHEAD: f32 = 60.0;
/// How much nearer a piece must be for the car to skip to it, as across a hairpin, m.
const SKIP_MARGIN: f32 = 2.0;

/// The piece of the route that a car has reached. It only moves forward.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub(crate) struct Projection {
    pub(crate) piece: usize,
}

impl Projection {
    /// Follows the car and returns its distance from the finish line, negative on the grid.
    pub(crate) fn update(&mut self, route: &Route, position: Vec3) -> f32 {
        let current = self.piece;
        // On a short lap, the pieces under the grid would otherwise count as just ahead.
        let horizon = route.pieces[current].flat_start + LOOK_AHEAD.min(route.flat_length() / 2.0);
        let (mut along, mut gap) = project(route, current, position);
        for index in current + 1..route.pieces.len() {
            let is_next = index == current + 1;
            // No piece can be nearer by the margin when the car is within the margin of its own.
            if !is_next && (gap < SKIP_MARGIN || route.pieces[index].flat_start >= horizon) {
                break;
            }
            let (other_along, other_gap) = project(route, index, position);
            let margin = if is_next { 0.0 } else { SKIP_MARGIN };
            if other_gap + margin <= gap {
                self.piece = index;
                along = other_along;
                gap = other_gap;
            }
        }
        route.pieces[self.piece].flat_start + along
    }
}

/// The distance along a piece and the distance from it.
#[inline]
fn project(route: &Route, index: usize, position: Vec3) -> (f32, f32) {
    let piece = &route.pieces[index];
    let offset = flat(position - route.points[index].position);
    // The grid lies before the first piece, where the distance is negative.
    let least = if index == 0 { f32::MIN } else { 0.0 };
    let along = offset
        .dot(&piece.flat_along)
        .max(least)
        .min(piece.flat_length);
    (along, (offset - piece.flat_along * along).norm())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::route::{RoutePoint, square};

    fn route(corners: &[(f32, f32)]) -> Route {
        let points = corners
            .iter()
            .map(|&(x, z)| RoutePoint::new("", Vec3::new(x, 0.0, z), true));
        Route::new(points.collect()).unwrap()
    }

    #[test]
    fn progress_is_the_distance_along_the_route_and_negative_on_the_grid() {
        let at = |x, z| Projection::default().update(&square(), Vec3::new(x, 0.0, z));
        assert_eq!(at(1.0, 10.0), 10.0);
        assert_eq!(at(0.0, -5.0), -5.0);
        assert_eq!(at(7.0, 41.0), 47.0);
    }

    #[test]
    fn the_far_side_of_a_hairpin_must_be_clearly_nearer() {
        let hairpin = route(&[(0.0, 0.0), (0.0, 20.0), (4.0, 20.0), (4.0, -20.0)]);
        let at = |x| Projection::default().update(&hairpin, Vec3::new(x, 0.0, 10.0));
        assert_eq!(at(2.9), 10.0);
        assert_eq!(at(3.1), 34.0);
    }

    #[test]
    fn a_piece_longer_than_the_look_ahead_still_leads_to_the_next() {
        let long = route(&[(0.0, 0.0), (0.0, 100.0), (50.0, 100.0)]);
        assert_eq!(
            Projection::default().update(&long, Vec3::new(5.0, 0.0, 100.0)),
            105.0
        );
    }

    #[test]
    fn a_car_on_the_grid_of_a_short_lap_has_not_been_round() {
        let corners = [[0.0, 0.0], [0.0, 10.0], [10.0, 10.0], [10.0, 0.0]];
        let points =
            corners.map(|[x, z]| crate::route::RoutePoint::new("", Vec3::new(x, 0.0, z), true));
        let route = Route::new(points.into()).unwrap();
        assert_eq!(
            Projection::default().update(&route, Vec3::new(4.0, 0.0, 0.0)),
            0.0
        );
    }
}
