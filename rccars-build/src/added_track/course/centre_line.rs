//! The line along the middle of a route, which may be loose edges, a strip or a tube.
//!
//! The mesh is cut into slices at equal distances along it from one vertex, and the middles of the
//! slices form the line. On a loop each distance occurs twice, once on each half, and the distance
//! from a second vertex tells the halves apart.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use rccars_physics::{TrackBuilder, UP};

use crate::added_track::faces::outline;
use crate::diagnostics::Diagnostics;
use crate::import::Object;
use crate::math::{Vec3, mix, unit};
use crate::mesh::weld_key;

/// The line has at most this many points each way round.
const MOST_SLICES: f32 = 4000.0;
/// The slices of a route that is no mere line are this many metres apart.
const SLICE_SPACING: f32 = 0.5;
/// The most cuts through faces, which bounds the time that a mesh of long slivers takes.
const MOST_CUTS: usize = 20_000_000;

/// A mesh's vertices, welded and in the order of the file, and its edges.
#[derive(Default)]
struct Graph {
    positions: Vec<Vec3>,
    faces: Vec<[usize; 3]>,
    neighbours: Vec<Vec<usize>>,
    known: HashMap<[i32; 3], usize>,
}

/// The points of the line, in the direction in which the route was drawn.
pub(super) fn of(route: &Object, diagnostics: &mut Diagnostics) -> Vec<Vec3> {
    let rim = rim_of_filled(route);
    let has_faces = rim.is_none() && !route.primitives.is_empty();
    let mut graph = Graph::default();
    if has_faces {
        for triangle in route.triangles() {
            graph.add(triangle);
        }
    }
    // A loose edge is a triangle without area, so one way of slicing serves both.
    for &[from, to] in rim.as_ref().unwrap_or(&route.lines) {
        graph.add([from, to, to]);
    }
    let from_first = graph.distances(0);
    if let Some(apart) = from_first
        .iter()
        .position(|distance| distance.is_infinite())
    {
        diagnostics.error(format_args!(
            "`{}` is in pieces, one of which is at {}. Join them into one line.",
            route.name,
            diagnostics.place(graph.positions[apart])
        ));
        return graph.positions;
    }
    let slicer = Slicer::new(&graph, from_first);
    let line = slicer.middles(&graph);
    if has_faces && slicer.is_loop {
        smoothed(&centred(&smoothed(&line), route))
    } else {
        line
    }
}

/// The distances along a route's mesh by which it is cut into slices, in metres.
struct Slicer {
    /// For each vertex, from the place at which the line starts.
    from_start: Vec<f32>,
    /// For each vertex, from a place a quarter of the way round.
    from_quarter: Vec<f32>,
    /// The longest distance between two vertices, roughly. It is half the length of a loop.
    diameter: f32,
    is_loop: bool,
}

impl Slicer {
    /// `from_first` holds the distances from the first vertex, at which a loop starts.
    fn new(graph: &Graph, from_first: Vec<f32>) -> Self {
        let from_far = graph.distances(furthest(&from_first));
        let diameter = from_far[furthest(&from_far)];
        let off_middle = |&vertex: &usize| (from_far[vertex] - diameter / 2.0).abs();
        let quarter = (0..from_far.len())
            .min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))
            .unwrap_or(0);
        let from_quarter = graph.distances(quarter);
        // From the middle of an open line, both ends are only half the diameter away.
        let is_loop = from_quarter[furthest(&from_quarter)] > 0.85 * diameter;
        Self {
            from_start: if is_loop {
                from_first
            } else {
                graph.distances(furthest(&from_far))
            },
            from_quarter,
            diameter,
            is_loop,
        }
    }

    /// The middle of each slice: out along the half of a loop that was drawn first, and back along
    /// the other.
    fn middles(&self, graph: &Graph) -> Vec<Vec3> {
        let from_start = &self.from_start;
        let length = from_start[furthest(from_start)];
        let spacing = SLICE_SPACING.max(length / MOST_SLICES);
        let count = (length / spacing) as usize + 1;
        let first_slice_from = |vertex: usize| (from_start[vertex] / spacing - 0.5).ceil() as usize;
        // For each half of the loop, each slice's weighted sum of points and its weight.
        let mut halves = [(); 2].map(|()| vec![(Vec3::zeros(), 0.0); count]);
        let mut first_faces = [usize::MAX; 2];
        let mut cuts_left = MOST_CUTS;
        for (index, mut face) in graph.faces.iter().copied().enumerate() {
            face.sort_by(|&a, &b| from_start[a].total_cmp(&from_start[b]));
            let slices = first_slice_from(face[0])..first_slice_from(face[2]).min(count);
            for slice in slices.take(cuts_left) {
                cuts_left -= 1;
                let ([a, b], half) = self.cut(graph, face, (slice as f32 + 0.5) * spacing);
                let weight = (a - b).norm() + 1e-4;
                let (sum, total) = &mut halves[half][slice];
                *sum += (a + b) / 2.0 * weight;
                *total += weight;
                // Near its ends, a half may hold some faces of the other.
                if (count / 4..count * 3 / 4).contains(&slice) {
                    first_faces[half] = first_faces[half].min(index);
                }
            }
        }
        if first_faces[1] < first_faces[0] {
            halves.swap(0, 1);
        }
        let [out, back] = halves;
        let slices = out.into_iter().chain(back.into_iter().rev());
        slices
            .filter(|&(_, weight)| weight > 0.0)
            .map(|(sum, weight)| sum / weight)
            .collect()
    }

    /// The ends of the cut through a face at `level` metres from the start, and the half of the
    /// loop that it is in. The face's vertices are in the order of their distance from the start.
    fn cut(
        &self,
        graph: &Graph,
        [low, middle, high]: [usize; 3],
        level: f32,
    ) -> ([Vec3; 2], usize) {
        let on_edge = |from: usize, to: usize| {
            let rise = (self.from_start[to] - self.from_start[from]).max(1e-9);
            let share = (level - self.from_start[from]) / rise;
            (
                graph.positions[from].lerp(&graph.positions[to], share),
                mix(self.from_quarter[from], self.from_quarter[to], share),
            )
        };
        let (a, a_from_quarter) = on_edge(low, high);
        let (b, b_from_quarter) = if level < self.from_start[middle] {
            on_edge(low, middle)
        } else {
            on_edge(middle, high)
        };
        let is_far_half = self.is_loop && a_from_quarter + b_from_quarter > self.diameter;
        ([a, b], usize::from(is_far_half))
    }
}

/// The vertex with the greatest of `distances`.
fn furthest(distances: &[f32]) -> usize {
    (0..distances.len())
        .max_by(|&a, &b| distances[a].total_cmp(&distances[b]))
        .unwrap_or(0)
}

/// The rim of a curve that is filled, as opposed to a strip: it is one line round a large area.
fn rim_of_filled(route: &Object) -> Option<Vec<[Vec3; 2]>> {
    /// The area over the square of the rim's length, which is 0.08 for a disc.
    const LEAST_FULLNESS: f32 = 0.02;
    let rim = outline(route);
    let mut graph = Graph::default();
    for &[from, to] in &rim {
        graph.add([from, to, to]);
    }
    let length: f32 = rim.iter().map(|[from, to]| (to - from).norm()).sum();
    let origin = rim.first()?[0];
    let area = rim
        .iter()
        .map(|[from, to]| (from - origin).cross(&(to - origin)).y / 2.0)
        .sum::<f32>()
        .abs();
    let is_one_line = graph
        .distances(0)
        .iter()
        .all(|distance| distance.is_finite());
    (is_one_line && area > LEAST_FULLNESS * length * length).then_some(rim)
}

/// The slices of a wide strip stop short of its far side where the two ways round part and meet, so
/// each point is moved to the middle between the strip's edges.
fn centred(line: &[Vec3], route: &Object) -> Vec<Vec3> {
    /// The edges are sought in so many steps of so many metres.
    const STEPS: usize = 100;
    const STEP: f32 = 0.1;
    let strip = route
        .triangles()
        .fold(TrackBuilder::new(), |builder, corners| {
            builder.triangle(corners, None)
        })
        .build();
    let centre = |index: usize| {
        let point = line[index];
        let left = unit(UP.cross(
            &(line[(index + 1) % line.len()] - line[(index + line.len() - 1) % line.len()]),
        ));
        let is_off = |aside: f32| {
            strip
                .cast(point + left * aside + UP * 0.5, -UP, 1.0)
                .is_none()
        };
        let edge = |side: f32| {
            (0..STEPS)
                .map(|step| side * STEP * step as f32)
                .find(|&aside| is_off(aside))
        };
        edge(1.0)
            .zip(edge(-1.0))
            .map_or(point, |(to_left, to_right)| {
                point + left * to_left.midpoint(to_right)
            })
    };
    (0..line.len()).map(centre).collect()
}

fn smoothed(line: &[Vec3]) -> Vec<Vec3> {
    const REACH: usize = 3;
    let around = |index: usize| {
        (0..=2 * REACH)
            .map(move |step| line[(index + step + REACH * (line.len() - 1)) % line.len()])
    };
    (0..line.len())
        .map(|index| around(index).sum::<Vec3>() / (2 * REACH + 1) as f32)
        .collect()
}

impl Graph {
    fn add(&mut self, corners: [Vec3; 3]) {
        let face = corners.map(|position| {
            *self.known.entry(weld_key(position)).or_insert_with(|| {
                self.positions.push(position);
                self.neighbours.push(Vec::new());
                self.positions.len() - 1
            })
        });
        for vertex in face {
            self.neighbours[vertex].extend(face);
        }
        self.faces.push(face);
    }

    /// The shortest way along edges from `start` to each vertex, in metres.
    fn distances(&self, start: usize) -> Vec<f32> {
        let mut distances = vec![f32::INFINITY; self.positions.len()];
        // This is Dijkstra's algorithm. The heap holds the bits of distances, which sort as the
        // distances do because none is negative.
        let mut waiting = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((bits, vertex))) = waiting.pop() {
            if distances[vertex].is_finite() {
                continue;
            }
            distances[vertex] = f32::from_bits(bits);
            for &next in self.neighbours[vertex]
                .iter()
                .filter(|&&next| distances[next].is_infinite())
            {
                let distance =
                    distances[vertex] + (self.positions[next] - self.positions[vertex]).norm();
                waiting.push(Reverse((distance.to_bits(), next)));
            }
        }
        distances
    }
}
