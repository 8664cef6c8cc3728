//! Which way a player should go. Each piece of the route has a box around it, and together the
//! boxes form the corridor.

use rccars_physics::Vec3;

use super::Route;

/// Past this share of a piece, the direction to drive is already that of the next piece.
const HAND_OVER: f32 = 0.9;

/// Where a car is in relation to the leg that it should be driving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) enum LegStatus {
    /// Between the last checkpoint and the target.
    OnLeg,
    /// On another part of the route.
    Elsewhere,
    /// It has not been inside the route's corridor yet.
    Nowhere,
}

/// A car's place in the corridor, and what follows from it.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Corridor {
    /// The last piece that held the car.
    piece: Option<usize>,
    pub(crate) status: LegStatus,
    /// The unit direction in which to drive.
    pub(crate) way_on: Vec3,
    /// Metres of route to the target; negative when it was overshot.
    pub(crate) remaining: f32,
    /// 1 at the start of the leg, 0 at the target.
    pub(crate) share_left: f32,
}

impl Default for Corridor {
    fn default() -> Self {
        Self {
            piece: None,
            status: LegStatus::Nowhere,
            way_on: Vec3::z(),
            remaining: 0.0,
            share_left: 1.0,
        }
    }
}

impl Corridor {
    pub(crate) fn update(&mut self, route: &Route, target: usize, position: Vec3) {
        let leg = route.leg(target);
        let others = (0..leg.start).chain(leg.end..route.pieces.len());
        let holds = |&piece: &usize| contains(route, piece, position);
        self.piece = leg.clone().rev().chain(others).find(holds).or(self.piece);

        let distance_at = |index| {
            route
                .pieces
                .get(index)
                .map_or(route.length, |p: &super::Piece| p.start)
        };
        let goal = distance_at(leg.end);
        let to_target = route.checkpoint(target).position - position;
        let straight = to_target.try_normalize(1e-6).unwrap_or(self.way_on);

        if let Some(index) = self.piece {
            let piece = &route.pieces[index];
            let along = (position - route.points[index].position).dot(&piece.along);
            let share = (along / piece.length.max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            self.remaining = goal - (piece.start + share * piece.length);
            self.status = LegStatus::OnLeg;
            if !leg.contains(&index) {
                self.status = LegStatus::Elsewhere;
                if self.remaining.abs() > route.length / 2.0 {
                    self.remaining -= route.length.copysign(self.remaining);
                }
            }
            let overshot = self.status == LegStatus::Elsewhere
                && (self.remaining < 0.0 || index == route.index_of(target));
            self.way_on = way_on(route, index, share, target, overshot).unwrap_or(straight);
        } else {
            // The original's estimate, kept because it decides the arrow's colour on the grid.
            self.remaining = 1.7 * (goal - 0.75 * (goal - to_target.norm()));
            self.way_on = straight;
        }
        let leg_length = (goal - distance_at(leg.start)).max(f32::MIN_POSITIVE);
        self.share_left = (self.remaining.abs() / leg_length).min(1.0);
    }
}

/// The direction along the route, or `None` where the car should head straight for the target.
fn way_on(route: &Route, piece: usize, share: f32, target: usize, overshot: bool) -> Option<Vec3> {
    let count = route.pieces.len();
    let target = route.index_of(target);
    if overshot && share < 1.0 - HAND_OVER {
        (piece != target).then(|| -route.pieces[(piece + count - 1) % count].along)
    } else if overshot {
        Some(-route.pieces[piece].along)
    } else if share > HAND_OVER {
        let next = (piece + 1) % count;
        (next != target).then(|| route.pieces[next].along)
    } else {
        Some(route.pieces[piece].along)
    }
}

fn contains(route: &Route, index: usize, position: Vec3) -> bool {
    let point = &route.points[index];
    let piece = &route.pieces[index];
    let offset = position - point.position;
    (-point.expand..piece.length + point.expand).contains(&offset.dot(&piece.along))
        && offset.dot(&piece.side).abs() <= point.width
        && offset.dot(&piece.up).abs() <= point.height
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::route::square;

    fn fresh_at(x: f32, y: f32, z: f32) -> Corridor {
        let mut corridor = Corridor::default();
        corridor.update(&square(), 1, Vec3::new(x, y, z));
        corridor
    }

    #[test]
    fn on_the_leg_the_way_on_follows_the_piece() {
        assert_eq!(square().length(), 160.0);
        let corridor = fresh_at(1.0, 0.0, 10.0);
        assert_eq!(corridor.status, LegStatus::OnLeg);
        assert_eq!((corridor.way_on, corridor.share_left), (Vec3::z(), 0.75));
    }

    #[test]
    fn near_the_end_of_the_leg_the_way_on_is_the_target() {
        let way_on = fresh_at(1.5, 0.0, 38.0).way_on;
        assert!((way_on - Vec3::new(-0.6, 0.0, 0.8)).norm() < 1e-6);
    }

    #[test]
    fn past_the_target_the_way_on_leads_back() {
        let corridor = fresh_at(20.0, 0.0, 40.0);
        assert_eq!(corridor.status, LegStatus::Elsewhere);
        assert_eq!(corridor.remaining, -20.0);
        assert_eq!((corridor.way_on, corridor.share_left), (-Vec3::x(), 0.5));
    }

    #[test]
    fn before_the_leg_the_way_on_wraps_round_the_lap() {
        let corridor = fresh_at(3.0, 0.0, 0.0);
        assert_eq!(corridor.status, LegStatus::Elsewhere);
        assert!((corridor.remaining - 43.0).abs() < 1e-4);
        assert_eq!(corridor.way_on, Vec3::z());
    }

    #[test]
    fn width_and_height_are_half_extents() {
        assert_eq!(fresh_at(2.1, 0.0, 10.0).status, LegStatus::Nowhere);
        assert_eq!(fresh_at(0.0, 1.1, 10.0).status, LegStatus::Nowhere);
        assert_eq!(fresh_at(1.9, 0.9, 10.0).status, LegStatus::OnLeg);
    }

    #[test]
    fn a_car_that_leaves_the_corridor_keeps_its_piece() {
        let mut corridor = fresh_at(0.0, 0.0, 10.0);
        corridor.update(&square(), 1, Vec3::new(9.0, 0.0, 20.0));
        assert_eq!(corridor.status, LegStatus::OnLeg);
        assert_eq!(corridor.share_left, 0.5);
    }
}
