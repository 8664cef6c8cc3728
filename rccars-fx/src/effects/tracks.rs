//! The tracks that tyres leave in soft ground.

use std::collections::VecDeque;
use std::sync::Arc;

use rccars_physics::{Surface, Vec3};
use rccars_sim::seconds_in;

use super::motion::{CarMotion, is_front};
use crate::draw::{Batch, Blend, FogMode, Layer, Material, Shading, Vertex};
use crate::loader::Loader;
use crate::math::{faded, mix, ramp};
use crate::viewer::ViewContext;

/// The points kept for a player's front wheel and for a rear one.
const RING_SIZES: [usize; 2] = [32, 48];
/// A slower car, in km/h, leaves no tracks.
const LEAST_SPEED: f32 = 1.0;
/// Half the width of a track, its height over the ground, and the distance within which it is
/// drawn, in metres.
const HALF_WIDTH: f32 = 0.05;
const LIFT: f32 = 0.01;
const RANGE: f32 = 20.0;
/// Each quad lies this much above the one before, in metres, so that crossing tracks do not
/// flicker.
const STACKING: f32 = 2e-5;
/// So many pieces are culled together.
const RUN: usize = 12;
/// A track fades over this share of its life.
const FADING_SHARE: f32 = 0.25;
/// Two points count as one if their squared distance is less than this, in m².
const SAME_POINT: f32 = 1e-6;
/// A new point must change the last piece's squared length by this, in m².
const LEAST_GAIN: f32 = 0.01;

#[derive(Debug, Clone, Copy)]
pub(super) struct TrackSettings {
    /// In seconds.
    life: f32,
    /// How often the texture repeats in a metre.
    repeats: f32,
    /// The longest piece and the most that it may cut a corner, in metres.
    longest: f32,
    tolerance: f32,
}

impl TrackSettings {
    pub(super) fn load(loader: &mut Loader<'_>) -> Option<Self> {
        let mut group = loader.effect("car_trace")?;
        Some(Self {
            life: group.get("timeLife", 1.0),
            repeats: group.get("scaleCoeff", 100.0),
            longest: group.get("maxLen", 100.0),
            // The retail file lacks this key.
            tolerance: group.optional("maxHeight", 1000.0),
        })
    }
}

/// The material of a picture that darkens and lightens the ground, with mid grey for no change.
pub(super) fn mark_material(picture: Layer) -> Arc<Material> {
    let mut material = Material::blended(picture, Blend::Double);
    material.shading = Shading::Mark;
    material.fog = FogMode::Half;
    material.decal = true;
    material.shared()
}

fn strength_on(surface: Option<Surface>) -> f32 {
    match surface {
        Some(Surface::WetSand) => 1.0,
        Some(Surface::Sand) => 0.7,
        Some(Surface::Gravel | Surface::Wood) => 0.6,
        Some(Surface::DeepSand) => 0.3,
        _ => 0.0,
    }
}

/// How a point follows the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Join {
    Joined,
    /// It starts a strip. Both loose ends fade out.
    Gap,
    /// It starts a strip where the car changed gear, so neither end fades.
    Reversal,
}

#[derive(Debug, Clone, Copy)]
struct Point {
    centre: Vec3,
    /// From the centre to the edge where u is 0.
    side: Vec3,
    /// Along the strip, in metres.
    distance: f32,
    /// Along all strips and across the gaps between them, in metres.
    travelled: f32,
    strength: f32,
    tick: u32,
    join: Join,
}

/// One wheel's latest points, oldest first.
#[derive(Debug)]
pub(super) struct TyreTrack {
    points: VecDeque<Point>,
    limit: usize,
    /// The face and whether the car was reversing, if the wheel marked the ground in the last tick.
    marking: Option<(usize, bool)>,
    tick: u32,
    /// No point is older than this tick, so most ticks need not read the front of `points`.
    oldest_tick: u32,
}

impl TyreTrack {
    /// It keeps `1 / divisor` as many points as a player's.
    pub(super) fn new(wheel: usize, divisor: usize) -> Self {
        let limit = RING_SIZES[usize::from(!is_front(wheel))] / divisor;
        Self {
            points: VecDeque::with_capacity(limit),
            limit,
            marking: None,
            tick: 0,
            oldest_tick: 0,
        }
    }

    /// Ends the present strip.
    pub(super) fn lift(&mut self) {
        self.marking = None;
    }

    pub(super) fn clear(&mut self) {
        self.points.clear();
        self.lift();
    }

    pub(super) fn quad_count(&self) -> usize {
        self.points
            .iter()
            .skip(1)
            .filter(|point| point.join == Join::Joined)
            .count()
    }

    pub(super) fn tick(&mut self, settings: &TrackSettings, car: &CarMotion, index: usize) {
        self.tick = self.tick.wrapping_add(1);
        while self.age(self.oldest_tick) > settings.life {
            let Some(oldest) = self.points.front() else {
                break;
            };
            self.oldest_tick = oldest.tick;
            if self.age(oldest.tick) > settings.life {
                self.points.pop_front();
            }
        }
        let before = self.marking.take();
        let Some(contact) = car.wheels[index]
            .dry_contact()
            .filter(|_| car.kmh() >= LEAST_SPEED)
        else {
            return;
        };
        let strength = strength_on(contact.surface) * if is_front(index) { 0.5 } else { 1.0 };
        let Some(side) = contact
            .normal
            .cross(&car.velocity)
            .try_normalize(1e-6)
            .filter(|_| strength > 0.0)
        else {
            return;
        };
        self.marking = Some((contact.face, car.is_reversing()));

        let join = match before {
            None => Join::Gap,
            Some((_, was_reversing)) if was_reversing != car.is_reversing() => Join::Reversal,
            Some(_) => Join::Joined,
        };
        let centre = contact.point + contact.normal * LIFT;
        let side = side * HALF_WIDTH * car.tyre_width;
        let point = Point {
            centre,
            side,
            distance: 0.0,
            travelled: 0.0,
            strength,
            tick: self.tick,
            join,
        };
        if before == self.marking && !self.merge_with_last(settings, &point) {
            return;
        }
        let last = self.points.back().filter(|_| join == Join::Joined);
        let distance = last.map_or(0.0, |last| last.distance + (centre - last.centre).norm());
        let travelled = self
            .points
            .back()
            .map_or(0.0, |last| last.travelled + (centre - last.centre).norm());
        if self.points.len() == self.limit {
            self.points.pop_front();
        }
        self.points.push_back(Point {
            distance,
            travelled,
            ..point
        });
    }

    /// Removes the last point if the strip can run straight to `new` without it. Returns false if
    /// `new` is too near the last point to be worth adding.
    fn merge_with_last(&mut self, settings: &TrackSettings, new: &Point) -> bool {
        let mut latest = self.points.iter().rev();
        let (Some(last), Some(anchor)) = (latest.next(), latest.next()) else {
            return true;
        };
        if last.join != Join::Joined || new.side.dot(&anchor.side) < 0.0 {
            return true;
        }
        let old_piece = last.centre - anchor.centre;
        let new_piece = new.centre - anchor.centre;
        let old_square = old_piece.norm_squared();
        let new_square = new_piece.norm_squared();
        if old_square >= SAME_POINT {
            if (old_square - new_square).abs() < LEAST_GAIN || new_square < SAME_POINT {
                return false;
            }
            let length = new_square.sqrt();
            let off_line = old_piece.cross(&new_piece).norm() / length;
            if length > settings.longest
                || new_piece.dot(&old_piece) < old_square
                || off_line > settings.tolerance
            {
                return true;
            }
        }
        self.points.pop_back();
        true
    }

    fn age(&self, tick: u32) -> f32 {
        seconds_in(self.tick.wrapping_sub(tick))
    }

    /// Adds the visible quads to `batch`. `quads` counts those of all the car's wheels, to stack
    /// them.
    pub(super) fn draw(
        &self,
        settings: &TrackSettings,
        context: &ViewContext,
        batch: &mut Batch<'_>,
        quads: &mut u16,
    ) {
        for index in self.pieces_near_view(context) {
            let from = &self.points[index - 1];
            let to = &self.points[index];
            let reach = to.distance - from.distance + HALF_WIDTH;
            if to.join != Join::Joined
                || !context.sees(to.centre, reach)
                || context.distance(to.centre) > RANGE
            {
                continue;
            }
            *quads += 1;
            let lift = Vec3::y() * STACKING * f32::from(*quads);
            let starts = index == 1 || from.join == Join::Gap;
            let ends = self
                .points
                .get(index + 1)
                .is_some_and(|next| next.join == Join::Gap);
            let [a, b] = self.edge(settings, from, lift, starts);
            let [d, c] = self.edge(settings, &self.blended(from, to, context.blend), lift, ends);
            batch.quad([a, b, c, d]);
        }
    }

    /// The indices of the points that end a piece, less the runs that are wholly out of view, as most are.
    fn pieces_near_view(&self, context: &ViewContext) -> impl Iterator<Item = usize> {
        let count = self.points.len();
        let runs = (1..count)
            .step_by(RUN)
            .map(move |start| start..count.min(start + RUN));
        runs.filter(|run| {
            let [first, last] = [run.start - 1, run.end - 1].map(|index| &self.points[index]);
            // A path of that length between two points stays within half of it from their middle.
            let reach = (last.travelled - first.travelled) / 2.0 + 2.0 * HALF_WIDTH;
            context.sees((first.centre + last.centre) / 2.0, reach)
        })
        .flatten()
    }

    /// The newest point is where the wheel will be at the end of the tick, so it is drawn where the wheel
    /// is at `blend`. Any other point stays as it is.
    fn blended(&self, from: &Point, to: &Point, blend: f32) -> Point {
        if to.tick != self.tick {
            return *to;
        }
        let behind = (1.0 - blend) / to.tick.wrapping_sub(from.tick) as f32;
        Point {
            centre: to.centre.lerp(&from.centre, behind),
            distance: mix(to.distance, from.distance, behind),
            ..*to
        }
    }

    /// The vertices on the two sides of a point. At a loose end of a strip they are invisible.
    #[inline]
    fn edge(
        &self,
        settings: &TrackSettings,
        point: &Point,
        lift: Vec3,
        is_loose_end: bool,
    ) -> [Vertex; 2] {
        let freshness = ramp(
            0.0,
            settings.life * FADING_SHARE,
            settings.life - self.age(point.tick),
        );
        let colour = faded(if is_loose_end {
            0.0
        } else {
            point.strength * freshness
        });
        let v = point.distance * settings.repeats;
        [
            Vertex::new(point.centre + point.side + lift, [0.0, v]).tinted(colour),
            Vertex::new(point.centre - point.side + lift, [1.0, v]).tinted(colour),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Files, assert_near, quads};
    use crate::math::Random;

    fn settings() -> TrackSettings {
        Files::effects().load(TrackSettings::load).unwrap()
    }

    /// Weaves over sand from tick to tick, as no real wheel runs dead straight.
    fn drive(track: &mut TyreTrack, ticks: std::ops::Range<u16>, surface: Surface) {
        let settings = settings();
        for tick in ticks {
            let mut car = CarMotion::cruising(f32::from(tick) * 0.1, 21.6, Some(surface), None);
            car.wheels[2].contact.as_mut().unwrap().point.x += f32::from(tick % 2) * 1e-3;
            track.tick(&settings, &car, 2);
        }
    }

    fn drawn(track: &TyreTrack) -> Vec<[Vertex; 4]> {
        quads(|context, batch| track.draw(&settings(), context, batch, &mut 0))
    }

    #[test]
    fn a_strip_is_as_wide_as_the_tyre_and_fades_in_at_its_old_end() {
        let mut track = TyreTrack::new(2, 1);
        drive(&mut track, 0..4, Surface::Sand);
        let quads = drawn(&track);
        assert_near(
            quads[0][0].position[0] - quads[0][1].position[0],
            0.095,
            1e-6,
        );
        assert_near(quads[2][2].uv[1], 0.3 * 3.28, 1e-3);
        assert_eq!(
            quads
                .iter()
                .map(|quad| [quad[0].colour[3], quad[3].colour[3]])
                .collect::<Vec<_>>(),
            [[0, 179], [179, 179], [179, 179]]
        );
    }

    #[test]
    fn a_track_fades_over_the_last_quarter_of_its_life() {
        let mut track = TyreTrack::new(2, 1);
        drive(&mut track, 0..3, Surface::WetSand);
        drive(&mut track, 0..3150, Surface::Asphalt);
        assert_eq!(drawn(&track)[1][3].colour[3], 128);
        drive(&mut track, 0..452, Surface::Asphalt);
        assert!(drawn(&track).is_empty());
    }

    #[test]
    fn culling_in_runs_drops_no_piece_that_is_in_view() {
        // The track zigzags across the picture's edge, and jumps now and then.
        let mut random = Random::new(3);
        let mut track = TyreTrack::new(2, 1);
        let mut x = 0.0;
        let mut spared = 0;
        for tick in 0..2000 {
            x = (x + random.within(0.4)).clamp(-12.0, 12.0);
            let surface = if tick % 70 < 60 {
                Surface::Sand
            } else {
                Surface::Asphalt
            };
            let mut car = CarMotion::cruising(random.within(0.3), 21.6, Some(surface), None);
            car.wheels[2].contact.as_mut().unwrap().point.x = x;
            track.tick(&settings(), &car, 2);
            quads(|context, _| {
                let kept = Vec::from_iter(track.pieces_near_view(context));
                for index in (1..track.points.len()).filter(|index| !kept.contains(index)) {
                    for end in [index - 1, index] {
                        assert!(!context.sees(track.points[end].centre, HALF_WIDTH));
                    }
                    spared += 1;
                }
            });
        }
        assert!(spared > 5000, "{spared}");
    }

    #[test]
    fn a_full_ring_overwrites_its_oldest_points() {
        for (divisor, points) in [(1, 48), (2, 24)] {
            let mut track = TyreTrack::new(2, divisor);
            drive(&mut track, 0..100, Surface::Sand);
            assert_eq!(track.points.len(), points);
            assert_near(track.points.back().unwrap().centre.z, 9.9 - 0.15, 1e-4);
        }
    }

    #[test]
    fn no_quad_bridges_a_jump_and_both_ends_fade() {
        let mut track = TyreTrack::new(2, 1);
        drive(&mut track, 0..3, Surface::WetSand);
        drive(&mut track, 3..20, Surface::Asphalt);
        drive(&mut track, 20..23, Surface::WetSand);
        let alphas: Vec<_> = drawn(&track)
            .iter()
            .map(|quad| [quad[0].colour[3], quad[3].colour[3]])
            .collect();
        assert_eq!(alphas, [[0, 255], [255, 0], [0, 255], [255, 255]]);
    }

    #[test]
    fn a_straight_run_is_merged_into_long_pieces_when_the_settings_allow() {
        let settings = TrackSettings {
            tolerance: 0.09,
            ..settings()
        };
        let mut track = TyreTrack::new(2, 1);
        for tick in 0..=20_u8 {
            track.tick(
                &settings,
                &CarMotion::cruising(f32::from(tick) * 0.15, 30.0, Some(Surface::Sand), None),
                2,
            );
        }
        let distances: Vec<_> = track
            .points
            .iter()
            .map(|point| (point.distance * 100.0).round())
            .collect();
        assert_eq!(distances, [0.0, 90.0, 180.0, 270.0, 300.0]);
    }
}
