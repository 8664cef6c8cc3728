//! Smooth lines over the ground: routes, roads, streams and coasts.

use crate::math::{Vec2, Vec3, floor, mix, to_segment, vec3, yaw_of};

/// Roughly how far apart a path's stations are, in metres.
const STATION_SPACING: f32 = 0.5;
/// The search for the nearest station first steps by this many, and then refines the best stretch.
const SEARCH_STRIDE: usize = 8;

/// A point that a path runs through.
#[derive(Clone, Copy, Debug)]
pub struct PathNode {
    position: Vec3,
    half_width: f32,
    raised: bool,
}

impl PathNode {
    /// The node at (`x`, `z`) on the plan and height `y`, where the path is `width` wide, in metres.
    pub const fn new(x: f32, z: f32, y: f32, width: f32) -> Self {
        Self {
            position: vec3(x, y, z),
            half_width: width / 2.0,
            raised: false,
        }
    }

    /// From here to the next node the path is carried by a bridge and leaves the ground alone.
    pub const fn raised(self) -> Self {
        Self {
            raised: true,
            ..self
        }
    }
}

/// A place on a path.
#[derive(Clone, Copy, Debug)]
pub struct Station {
    /// The middle of the path, in metres.
    pub position: Vec3,
    /// The unit direction of travel on the plan, as (x, z).
    pub heading: Vec2,
    /// Metres from the middle to either edge.
    pub half_width: f32,
    /// Metres from the start, on the plan.
    pub along: f32,
    /// Whether the path is on a bridge here.
    pub raised: bool,
}

impl Station {
    /// The x and z of the position.
    #[inline]
    pub fn plan(&self) -> [f32; 2] {
        [self.position.x, self.position.z]
    }

    /// The direction of travel in degrees: 0 along +Z, 90 along +X.
    pub fn yaw(&self) -> f32 {
        yaw_of(self.heading.x, self.heading.y)
    }

    /// The level point `left` metres to the driver's left.
    #[inline]
    pub fn aside(&self, left: f32) -> Vec3 {
        self.position + vec3(self.heading.y, 0.0, -self.heading.x) * left
    }

    /// How far a point on the plan lies ahead of the driver.
    #[inline]
    pub fn ahead_of(&self, [x, z]: [f32; 2]) -> f32 {
        (x - self.position.x) * self.heading.x + (z - self.position.z) * self.heading.y
    }

    /// How far a point on the plan lies to the driver's left.
    #[inline]
    pub fn left_of(&self, [x, z]: [f32; 2]) -> f32 {
        (x - self.position.x) * self.heading.y - (z - self.position.z) * self.heading.x
    }
}

/// A spline through nodes, sampled at stations. A loop's last station repeats its first.
#[derive(Clone, Debug)]
pub struct Path {
    stations: Vec<Station>,
    /// The place of each node among the stations.
    nodes: Vec<usize>,
    closed: bool,
}

impl Path {
    /// A loop through three or more nodes.
    pub fn closed(nodes: &[PathNode]) -> Self {
        Self::new(nodes, true)
    }

    /// A line through two or more nodes.
    pub fn open(nodes: &[PathNode]) -> Self {
        Self::new(nodes, false)
    }

    fn new(nodes: &[PathNode], closed: bool) -> Self {
        let count = nodes.len() as isize;
        let node = |i: isize| {
            nodes[if closed {
                i.rem_euclid(count)
            } else {
                i.clamp(0, count - 1)
            } as usize]
        };
        let gap = |i: isize| (node(i + 1).position - node(i).position).xz().norm();
        // The change of position per metre. Dividing by distance keeps uneven nodes from looping.
        let slope =
            |i: isize| (node(i + 1).position - node(i - 1).position) / (gap(i - 1) + gap(i));

        let mut stations: Vec<Station> = Vec::new();
        let mut node_stations = Vec::new();
        let spans = if closed { count } else { count - 1 };
        for i in 0..spans {
            node_stations.push(stations.len());
            let from = node(i);
            let to = node(i + 1);
            let leave = slope(i) * gap(i);
            let arrive = slope(i + 1) * gap(i);
            let chord = to.position - from.position;
            let square = chord * 3.0 - leave * 2.0 - arrive;
            let cube = leave + arrive - chord * 2.0;
            let steps = (floor(gap(i) / STATION_SPACING) + 1) as usize;
            for step in 0..steps + usize::from(i == spans - 1) {
                let t = step as f32 / steps as f32;
                let position = from.position + (leave + (square + cube * t) * t) * t;
                let along = stations.last().map_or(0.0, |last| {
                    last.along + (position - last.position).xz().norm()
                });
                stations.push(Station {
                    position,
                    heading: (leave + (square * 2.0 + cube * (3.0 * t)) * t)
                        .xz()
                        .try_normalize(0.0)
                        .unwrap_or_else(|| chord.xz().normalize()),
                    half_width: mix(from.half_width, to.half_width, t * t * (3.0 - 2.0 * t)),
                    along,
                    raised: from.raised,
                });
            }
        }
        node_stations.push(stations.len() - 1);
        Self {
            stations,
            nodes: node_stations,
            closed,
        }
    }

    /// Evenly spaced places from end to end, about `step` apart.
    pub fn stations(&self, step: f32) -> Vec<Station> {
        self.every(step, 0.0, self.length())
    }

    /// Like [`stations`](Self::stations), from the place nearest `from` onwards to that nearest
    /// `to`.
    pub fn between(&self, step: f32, from: [f32; 2], to: [f32; 2]) -> Vec<Station> {
        let from = self.along(from);
        let to = self.along(to);
        self.every(
            step,
            from,
            if self.closed && to < from {
                to + self.length()
            } else {
                to
            },
        )
    }

    /// The place of a node. A loop has its first node again after its last.
    pub(crate) fn at_node(&self, node: usize) -> Station {
        self.stations[self.nodes[node]]
    }

    /// The length on the plan, in metres.
    pub fn length(&self) -> f32 {
        self.stations[self.stations.len() - 1].along
    }

    /// The place `along` metres from the start. A loop goes round; a line stops at its ends.
    pub fn at(&self, along: f32) -> Station {
        let along = if self.closed {
            along.rem_euclid(self.length())
        } else {
            along.clamp(0.0, self.length())
        };
        let next = self
            .stations
            .partition_point(|station| station.along <= along);
        let next = next.clamp(1, self.stations.len() - 1);
        let a = &self.stations[next - 1];
        let b = &self.stations[next];
        let t = (along - a.along) / (b.along - a.along);
        Station {
            position: a.position.lerp(&b.position, t),
            heading: a.heading.lerp(&b.heading, t).normalize(),
            half_width: mix(a.half_width, b.half_width, t),
            along,
            raised: a.raised,
        }
    }

    /// Evenly spaced places from `from` to `to` metres along, both included, about `step` apart.
    pub fn every(&self, step: f32, from: f32, to: f32) -> Vec<Station> {
        let count = floor((to - from).abs() / step + 0.5).max(1);
        (0..=count)
            .map(|i| self.at(mix(from, to, i as f32 / count as f32)))
            .collect()
    }

    /// The nearest place to a point on the plan, and its distance.
    pub fn nearest(&self, point: [f32; 2]) -> (Station, f32) {
        let last = self.stations.len() - 1;
        let search = |from: usize, to: usize, stride: usize| {
            let mut best = (f32::MAX, from, 0.0);
            for i in (from..to).step_by(stride) {
                let a = &self.stations[i];
                let b = &self.stations[(i + stride).min(last)];
                let (distance, t) = to_segment(point, a.plan(), b.plan());
                if distance < best.0 {
                    best = (distance, i, mix(a.along, b.along, t));
                }
            }
            best
        };
        let rough = search(0, last, SEARCH_STRIDE).1;
        let (distance, _, along) = search(
            rough.saturating_sub(SEARCH_STRIDE),
            (rough + 2 * SEARCH_STRIDE).min(last),
            1,
        );
        (self.at(along), distance)
    }

    /// The metres along to the place nearest a point on the plan.
    pub fn along(&self, point: [f32; 2]) -> f32 {
        self.nearest(point).0.along
    }

    /// Each unbroken run of raised stations, as metres along.
    pub fn bridges(&self) -> Vec<(f32, f32)> {
        let runs = self
            .stations
            .chunk_by(|a, b| a.raised == b.raised)
            .filter(|run| run[0].raised);
        runs.map(|run| (run[0].along, run[run.len() - 1].along + STATION_SPACING))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{cos, sin};

    #[test]
    fn a_loop_through_points_of_a_circle_is_that_circle() {
        let on_circle = |i: i32| {
            PathNode::new(
                20.0 * sin(30.0 * i as f32),
                20.0 * cos(30.0 * i as f32),
                1.0,
                4.0,
            )
        };
        let path = Path::closed(&(0..12).map(on_circle).collect::<Vec<_>>());
        assert!(
            (path.length() - 125.66).abs() < 0.3,
            "length {}",
            path.length()
        );

        let (quarter, distance) = path.nearest([25.0, 0.0]);
        assert!((distance - 5.0).abs() < 0.05);
        assert!((quarter.along - 31.4).abs() < 0.3);
        assert!(
            (quarter.left_of([25.0, 0.0]) + 5.0).abs() < 0.05,
            "the outside is on the right"
        );
        assert!((path.at(-94.25).position - quarter.position).norm() < 0.4);
    }
}
