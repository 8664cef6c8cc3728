//! The way round a track: its checkpoints, the points between them, and where a car is along them.

mod corridor;
mod load;
mod progress;
mod reach;
pub(crate) mod respawn;

pub(crate) use corridor::Corridor;
pub(crate) use progress::Projection;
pub(crate) use reach::Reach;

use rccars_physics::{Placement, Vec3};

use crate::math::{flat_direction, flat_distance};

/// A checkpoint, or a point that only shapes the route between two checkpoints.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct RoutePoint {
    /// The marker's name, such as `cp_2` or `cp_2_1`.
    #[serde(skip)]
    pub name: String,
    /// Where it is.
    pub position: Vec3,
    /// Whether cars must pass it.
    pub is_checkpoint: bool,
    /// Half the width of the corridor from here to the next point, m.
    pub width: f32,
    /// Half the height of that corridor, m.
    pub height: f32,
    /// How far the corridor reaches past both of its ends, m.
    pub expand: f32,
    /// The full width of the road here, m. The guide point and the tools use it.
    pub guide_width: f32,
}

impl RoutePoint {
    /// A point with the sizes of a marker that states none.
    pub fn new(name: impl Into<String>, position: Vec3, is_checkpoint: bool) -> Self {
        Self {
            name: name.into(),
            position,
            is_checkpoint,
            width: 2.0,
            height: 1.0,
            expand: 0.1,
            guide_width: 6.0,
        }
    }
}

/// The stretch from one point to the next.
#[derive(Clone, Debug, serde::Serialize)]
struct Piece {
    along: Vec3,
    up: Vec3,
    side: Vec3,
    length: f32,
    /// The length of all earlier pieces.
    start: f32,
    /// `along`, `length` and `start` as seen from above.
    flat_along: Vec3,
    flat_length: f32,
    flat_start: f32,
}

/// A closed line through two or more checkpoints. Checkpoint 0 is the finish line.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Route {
    points: Vec<RoutePoint>,
    pieces: Vec<Piece>,
    /// Each checkpoint's index in `points`.
    checkpoints: Vec<usize>,
    length: f32,
    flat_length: f32,
}

impl Route {
    /// The route through `points` and back to the first, which must be one of at least two
    /// checkpoints.
    pub fn new(points: Vec<RoutePoint>) -> Option<Self> {
        let checkpoints: Vec<usize> = (0..points.len())
            .filter(|&index| points[index].is_checkpoint)
            .collect();
        if !matches!(checkpoints[..], [0, _, ..]) {
            return None;
        }
        let mut length = 0.0;
        let mut flat_length = 0.0;
        let mut pieces = Vec::with_capacity(points.len());
        for (index, point) in points.iter().enumerate() {
            let end = points[(index + 1) % points.len()].position;
            let span = end - point.position;
            let along = span.try_normalize(1e-6).unwrap_or_else(Vec3::z);
            let up = (Vec3::y() - along * along.y)
                .try_normalize(1e-6)
                .unwrap_or_else(Vec3::z);
            let piece = Piece {
                along,
                up,
                side: along.cross(&up),
                length: span.norm(),
                start: length,
                flat_along: flat_direction(span).unwrap_or_else(Vec3::z),
                flat_length: flat_distance(end, point.position),
                flat_start: flat_length,
            };
            length += piece.length;
            flat_length += piece.flat_length;
            pieces.push(piece);
        }
        Some(Self {
            points,
            pieces,
            checkpoints,
            length,
            flat_length,
        })
    }

    /// Every point in driving order, from the finish line on.
    pub fn points(&self) -> &[RoutePoint] {
        &self.points
    }

    /// The point at `index`, which wraps round the lap.
    pub fn point(&self, index: usize) -> &RoutePoint {
        &self.points[index % self.points.len()]
    }

    /// The number of checkpoints.
    pub fn checkpoint_count(&self) -> usize {
        self.checkpoints.len()
    }

    /// A checkpoint's index among the [`points`](Self::points). The checkpoint's number wraps round
    /// the lap.
    pub fn index_of(&self, checkpoint: usize) -> usize {
        self.checkpoints[checkpoint % self.checkpoints.len()]
    }

    /// The checkpoint with this number, which wraps round the lap.
    pub fn checkpoint(&self, checkpoint: usize) -> &RoutePoint {
        &self.points[self.index_of(checkpoint)]
    }

    /// The checkpoint before this one.
    pub(crate) fn checkpoint_before(&self, checkpoint: usize) -> usize {
        (checkpoint + self.checkpoints.len() - 1) % self.checkpoints.len()
    }

    /// The level direction from the point at `index` to the next.
    pub(crate) fn heading_from(&self, index: usize) -> Vec3 {
        self.pieces[index % self.pieces.len()].flat_along
    }

    /// The level direction of the route through the point at `index`: from the point before it to
    /// the one after.
    pub fn heading_through(&self, index: usize) -> Vec3 {
        let before = self.point(index + self.points.len() - 1).position;
        flat_direction(self.point(index + 1).position - before)
            .unwrap_or_else(|| self.heading_from(index))
    }

    /// Where a car is put back on the track: on a checkpoint, facing the next point.
    pub(crate) fn placement(&self, checkpoint: usize) -> Placement {
        let index = self.index_of(checkpoint);
        Placement::facing(self.points[index].position, self.heading_from(index))
    }

    /// The length of a lap, m.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// The length of a lap seen from above, m. Progress is measured in it.
    pub fn flat_length(&self) -> f32 {
        self.flat_length
    }

    /// The point that is `distance` metres past the finish line as seen from above, and the index of
    /// the route point before it. The distance wraps round the lap.
    pub fn locate(&self, distance: f32) -> (Vec3, usize) {
        let distance = distance.rem_euclid(self.flat_length.max(f32::MIN_POSITIVE));
        let index = self
            .pieces
            .partition_point(|piece| piece.flat_start <= distance)
            .saturating_sub(1);
        let piece = &self.pieces[index];
        let share = (distance - piece.flat_start) / piece.flat_length.max(1e-6);
        let from = self.point(index).position;
        let to = self.point(index + 1).position;
        (from.lerp(&to, share.min(1.0)), index)
    }

    /// The distance from the finish line to a checkpoint as seen from above, m. For the finish line
    /// itself that is a whole lap.
    pub fn distance_to(&self, checkpoint: usize) -> f32 {
        let last = &self.pieces[self.leg(checkpoint).end - 1];
        last.flat_start + last.flat_length
    }

    /// The pieces that lead to a checkpoint from the one before.
    pub(crate) fn leg(&self, checkpoint: usize) -> std::ops::Range<usize> {
        let end = match self.index_of(checkpoint) {
            0 => self.points.len(),
            index => index,
        };
        self.index_of(self.checkpoint_before(checkpoint))..end
    }

    /// Of the pieces up to `reached`, the one that starts nearest to `position`.
    pub(crate) fn piece_behind(&self, reached: usize, position: Vec3) -> usize {
        let gap = |&piece: &usize| flat_distance(self.points[piece].position, position);
        (0..=reached)
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .unwrap_or(0)
    }

    /// The last checkpoint at or before a piece.
    pub(crate) fn checkpoint_behind(&self, piece: usize) -> usize {
        self.checkpoints.partition_point(|&index| index <= piece) - 1
    }
}

/// Four checkpoints 40 m apart, first along +Z and then along +X.
#[cfg(test)]
pub(crate) fn square() -> Route {
    let corners = [(0.0, 0.0), (0.0, 40.0), (40.0, 40.0), (40.0, 0.0)];
    let points = corners.iter().zip(1..).map(|(&(x, z), number)| {
        RoutePoint::new(format!("cp_{number}"), Vec3::new(x, 0.0, z), true)
    });
    Route::new(points.collect()).unwrap()
}
