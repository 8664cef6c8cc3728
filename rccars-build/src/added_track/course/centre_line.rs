//! The line along the middle of a route, which may be loose edges, a strip or a tube.
//!
//! Distances along the mesh from one vertex cut it into slices, whose middles are the line. On a
//! loop each distance is met twice, and the distances from a second vertex tell the two apart.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use rccars_physics::{TrackBuilder, UP};

use crate::added_track::resets::outline;
use crate::findings::Findings;
use crate::import::Object;
use crate::math::{Vec3, mix, unit};
use crate::mesh::weld_key;

/// The line has at most this many points each way round.
const MOST_SLICES: f32 = 4000.0;
/// The slices of a route that is no mere line are this many metres apart.
const SLICE_SPACING: f32 = 0.5;

/// A mesh's vertices, welded and in the order of the file, and its edges.
#[derive(Default)]
struct Graph {
    positions: Vec<Vec3>,
    neighbours: Vec<Vec<usize>>,
    known: HashMap<[i32; 3], usize>,
}

/// The points of the line, in the direction in which the route was drawn.
pub(super) fn of(route: &Object, findings: &mut Findings) -> Vec<Vec3> {
    let rim = rim_of_filled(route);
    let has_faces = rim.is_none() && !route.primitives.is_empty();
    let mut graph = Graph::default();
    // A loose edge is a triangle without area, so one way of slicing serves both.
    let lines = rim
        .as_ref()
        .unwrap_or(&route.lines)
        .iter()
        .map(|&[from, to]| [from, to, to]);
    let triangles = route.triangles().filter(|_| has_faces);
    let faces: Vec<_> = triangles
        .chain(lines)
        .map(|corners| graph.add(corners))
        .collect();

    let mut from_start = graph.distances(0);
    if let Some(apart) = from_start
        .iter()
        .position(|distance| distance.is_infinite())
    {
        findings.error(format_args!(
            "`{}` is in pieces, one of which is at {}. Join them into one line.",
            route.name,
            findings.place(graph.positions[apart])
        ));
        return graph.positions;
    }
    let furthest = |distances: &[f32]| {
        (0..distances.len())
            .max_by(|&a, &b| distances[a].total_cmp(&distances[b]))
            .unwrap_or(0)
    };
    let far = furthest(&from_start);
    let from_far = graph.distances(far);
    let reach = from_far[furthest(&from_far)];
    let off_middle = |&vertex: &usize| (from_far[vertex] - reach / 2.0).abs();
    let quarter = (0..from_far.len())
        .min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))
        .unwrap_or(0);
    let from_quarter = graph.distances(quarter);
    let is_loop = from_quarter[furthest(&from_quarter)] > 0.85 * reach;
    if !is_loop {
        from_start = graph.distances(furthest(&from_far));
    }

    let length = from_start[furthest(&from_start)];
    let spacing = SLICE_SPACING.max(length / MOST_SLICES);
    let count = (length / spacing) as usize + 1;
    // For each half of the loop, each slice's weighted sum of points and its weight.
    let mut halves = [(); 2].map(|()| vec![(Vec3::zeros(), 0.0); count]);
    // The first face that a half has tells which of them was drawn first.
    let mut first_faces = [usize::MAX; 2];
    let mut budget = 20_000_000_usize;
    for (index, &face) in faces.iter().enumerate() {
        let [low, middle, high] = {
            let mut sorted = face;
            sorted.sort_by(|&a, &b| from_start[a].total_cmp(&from_start[b]));
            sorted
        };
        let last = ((from_start[high] / spacing - 0.5).ceil() as usize).min(count);
        for slice in ((from_start[low] / spacing - 0.5).ceil() as usize..last).take(budget) {
            budget -= 1;
            let level = (slice as f32 + 0.5) * spacing;
            let cut = |from: usize, to: usize| {
                let share =
                    (level - from_start[from]) / (from_start[to] - from_start[from]).max(1e-9);
                (
                    graph.positions[from].lerp(&graph.positions[to], share),
                    mix(from_quarter[from], from_quarter[to], share),
                )
            };
            let (a, a_away) = cut(low, high);
            let (b, b_away) = if level < from_start[middle] {
                cut(low, middle)
            } else {
                cut(middle, high)
            };
            let half = usize::from(is_loop && a_away + b_away > reach);
            let weight = (a - b).norm() + 1e-4;
            halves[half][slice].0 += (a + b) / 2.0 * weight;
            halves[half][slice].1 += weight;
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
    let line: Vec<_> = slices
        .filter(|&(_, weight)| weight > 0.0)
        .map(|(sum, weight)| sum / weight)
        .collect();
    if !has_faces || !is_loop {
        line
    } else {
        smoothed(&centred(&smoothed(&line), route))
    }
}

/// The rim of a curve that is filled, as opposed to a strip: it is one line round a large area.
fn rim_of_filled(route: &Object) -> Option<Vec<[Vec3; 2]>> {
    /// The area over the square of the rim's length, which is 0.08 for a disc.
    const LEAST_FULLNESS: f32 = 0.02;
    let mut rim = outline(route, 1.0);
    if rim.is_empty() {
        rim = outline(route, -1.0);
    }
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
    fn add(&mut self, corners: [Vec3; 3]) -> [usize; 3] {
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
        face
    }

    /// The shortest way along edges from `start` to each vertex, in metres.
    fn distances(&self, start: usize) -> Vec<f32> {
        let mut distances = vec![f32::INFINITY; self.positions.len()];
        // The bits of numbers that are not negative sort as the numbers do.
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
