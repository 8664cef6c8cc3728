//! A car's path over its track, from above.

mod file;

pub(super) use file::PlotFile;

use rccars_physics::track::Triangle;
use rccars_physics::{Bounds, Surface, Track, Vec3};
use rccars_sim::course::PASS_RADIUS;
use rccars_sim::route::Route;

/// The longer side of the map, and the height of the strip for the scale under it, in pixels.
const MAP_SIZE: f32 = 1200.0;
const LEGEND_HEIGHT: f32 = 44.0;
/// The ground shown round the route and the path, m.
const MARGIN: f32 = 10.0;
/// A longer step of the path is a return to the track, and is not drawn, m.
const LONGEST_STEP: f32 = 1.5;
const TICKS_PER_STROKE: usize = 3;
/// The colours of a standstill, of the top speed, and evenly between.
const SPEED_COLOURS: [Colour; 5] = [
    [48, 18, 140],
    [30, 144, 255],
    [40, 200, 90],
    [255, 214, 0],
    [230, 30, 20],
];
const BACKGROUND: Colour = [28, 30, 34];
const WHITE: Colour = [255; 3];

type Colour = [u8; 3];
type Point = [f32; 2];

/// A line through points in pixels, which may be filled.
struct Shape {
    points: Vec<Point>,
    colour: Colour,
    width: f32,
    is_filled: bool,
}

/// A picture with +Z at the top and +X to the left, as the track is seen from above.
pub(super) struct Plot {
    area: Bounds,
    /// Pixels to a metre.
    scale: f32,
    top_speed: f32,
    shapes: Vec<Shape>,
    labels: Vec<(Point, String)>,
}

impl Plot {
    /// `path` has a position and a speed in km/h for each tick.
    pub(super) fn new(track: &Track, route: &Route, path: &[(Vec3, f32)]) -> Self {
        let places = route
            .points()
            .iter()
            .map(|point| point.position)
            .chain(path.iter().map(|&(place, _)| place));
        let Bounds { min, max } = Bounds::of(places);
        let area = Bounds::new(min.add_scalar(-MARGIN), max.add_scalar(MARGIN));
        let mut plot = Self {
            area,
            scale: MAP_SIZE / (area.max - area.min).xz().max(),
            top_speed: path
                .iter()
                .map(|&(_, speed)| speed)
                .fold(1.0, f32::max)
                .ceil(),
            shapes: Vec::new(),
            labels: Vec::new(),
        };
        plot.draw_ground(track);
        plot.draw_route(route);
        plot.draw_path(path);
        plot.draw_legend();
        plot
    }

    fn pixel(&self, point: Vec3) -> Point {
        ((self.area.max - point).xz() * self.scale).into()
    }

    fn size(&self) -> [u32; 2] {
        let [width, height] = self.pixel(self.area.min);
        [width, height + LEGEND_HEIGHT].map(|side| side.ceil() as u32)
    }

    fn line(&mut self, places: impl IntoIterator<Item = Vec3>, colour: Colour, width: f32) {
        let points = places.into_iter().map(|place| self.pixel(place)).collect();
        self.shapes.push(Shape {
            points,
            colour,
            width,
            is_filled: false,
        });
    }

    fn draw_ground(&mut self, track: &Track) {
        let is_shown = |triangle: &&Triangle| {
            let own = triangle.bounds();
            let area = self.area;
            // An invisible ceiling would hide everything.
            let is_ceiling = triangle.surface.is_none() && own.min.y > area.max.y - MARGIN;
            !is_ceiling
                && [0, 2]
                    .iter()
                    .all(|&axis| own.min[axis] < area.max[axis] && own.max[axis] > area.min[axis])
        };
        let mut triangles: Vec<_> = track.triangles().iter().filter(is_shown).collect();
        triangles.sort_by(|a, b| a.bounds().max.y.total_cmp(&b.bounds().max.y));
        for triangle in triangles {
            let points = triangle.corners.map(|corner| self.pixel(corner)).to_vec();
            self.shapes.push(Shape {
                points,
                colour: ground_colour(track, triangle),
                width: 0.8,
                is_filled: true,
            });
        }
    }

    fn draw_route(&mut self, route: &Route) {
        const SIDES: u8 = 24;
        self.line(
            (0..=route.points().len()).map(|index| route.point(index).position),
            WHITE,
            0.7,
        );
        for point in route.points().iter().filter(|point| point.is_checkpoint) {
            let turns =
                (0..=SIDES).map(|side| f32::from(side) / f32::from(SIDES) * std::f32::consts::TAU);
            self.line(
                turns.map(|yaw| point.position + rccars_sim::heading(yaw) * PASS_RADIUS),
                WHITE,
                2.0,
            );
            self.labels.push((
                self.pixel(point.position - Vec3::x() * (PASS_RADIUS + 0.5)),
                point.name.clone(),
            ));
        }
    }

    fn draw_path(&mut self, path: &[(Vec3, f32)]) {
        let samples: Vec<_> = path.iter().step_by(TICKS_PER_STROKE).collect();
        for pair in samples
            .windows(2)
            .filter(|pair| (pair[1].0 - pair[0].0).norm() < LONGEST_STEP)
        {
            self.line(
                [pair[0].0, pair[1].0],
                speed_colour(pair[1].1 / self.top_speed),
                4.0,
            );
        }
    }

    fn draw_legend(&mut self) {
        const STEPS: u8 = 64;
        let [width, height] = self.size().map(|side| side as f32);
        let middle = height - LEGEND_HEIGHT / 2.0;
        let bar = |from: f32, to: f32, colour, width| Shape {
            points: vec![[from, middle], [to, middle]],
            colour,
            width,
            is_filled: false,
        };
        self.shapes.push(bar(0.0, width, BACKGROUND, LEGEND_HEIGHT));
        let along = |step: u8| width * (0.1 + 0.6 * f32::from(step) / f32::from(STEPS));
        let steps = (0..STEPS).map(|step| {
            bar(
                along(step),
                along(step + 1),
                speed_colour(f32::from(step) / f32::from(STEPS - 1)),
                12.0,
            )
        });
        self.shapes.extend(steps);
        self.labels.push(([along(0) - 22.0, middle], "0".into()));
        self.labels.push((
            [along(STEPS) + 14.0, middle],
            format!("{} km/h", self.top_speed),
        ));
    }
}

/// Muted, so that the path stands out, and darker where the ground is steep.
fn ground_colour(track: &Track, triangle: &Triangle) -> Colour {
    let middle = triangle.corners.iter().sum::<Vec3>() / 3.0;
    let colour: Colour = match triangle.surface {
        _ if track.water_over(middle).is_some() => [62, 92, 116],
        Some(Surface::WetSand) => [140, 128, 104],
        Some(Surface::Sand) => [172, 158, 126],
        Some(Surface::DeepSand) => [190, 170, 150],
        Some(Surface::Wood) => [138, 108, 80],
        Some(Surface::Grass) => [104, 128, 92],
        Some(Surface::Gravel) => [144, 138, 128],
        Some(Surface::Asphalt) => [96, 98, 104],
        Some(Surface::Stone) => [134, 130, 128],
        Some(Surface::Metal) => [116, 128, 140],
        None => [120, 116, 112],
    };
    let light = 0.45 + 0.55 * triangle.normal().y.abs().powi(3);
    colour.map(|part| (f32::from(part) * light) as u8)
}

fn speed_colour(share: f32) -> Colour {
    let place = share.clamp(0.0, 1.0) * (SPEED_COLOURS.len() - 1) as f32;
    let index = (place as usize).min(SPEED_COLOURS.len() - 2);
    let [from, to] = [index, index + 1].map(|index| SPEED_COLOURS[index].map(f32::from));
    std::array::from_fn(|part| {
        (from[part] + (to[part] - from[part]) * (place - index as f32)) as u8
    })
}
