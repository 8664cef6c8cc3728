//! What lines the way and marks its bends.

use super::works::bunting;
use super::{IRON, SOOT, WHITE, bar, coat, metal, pole, timber};
use crate::kit::shapes::{fan, lathe};
use crate::kit::{Color, Mesh, Vec3, vec3};
use crate::textures::{CANVAS, LAMP_GLASS};
use crate::track::{Object, Site, Station};

const UP: Vec3 = vec3(0.0, 1.0, 0.0);

impl Site {
    /// The ground `left` metres from the left edge at `station`, or if negative from the right edge.
    fn beside(&self, station: &Station, left: f32) -> Vec3 {
        self.ground.at(station
            .aside(left + left.signum() * station.half_width)
            .xz()
            .into())
    }

    /// Knee-high flags along both edges, where the ground alone does not show the route.
    pub(crate) fn flags(&mut self, from: [f32; 2], to: [f32; 2], colors: [u32; 2]) {
        for station in self.route.path.between(4.5, from, to) {
            for (left, color) in [0.01, -0.01].into_iter().zip(colors) {
                let cloth = fan(&[UP * 0.42, vec3(0.34, 0.52, 0.0), UP * 0.68]).two_sided();
                let stick = bar(-UP * 0.1, UP * 0.7, 0.012, WHITE);
                let flag = Object::detail(stick).with_leaves(coat(cloth, CANVAS, color));
                let yaw = station.yaw() + self.random.spread(25.0);
                self.put_at(self.beside(&station, left), yaw, flag);
            }
        }
    }

    /// Stands an object astride the route at the place nearest `point`, facing along it.
    pub(crate) fn astride(&mut self, point: [f32; 2], object: Object) {
        let station = self.route.path.nearest(point).0;
        self.put_at(station.position, station.yaw(), object);
    }

    /// Pennants strung over the route at the places nearest `points`.
    pub(crate) fn bunting_over(&mut self, points: &[[f32; 2]]) {
        for &point in points {
            let station = self.route.path.nearest(point).0;
            let feet = [0.7, -0.7].map(|left| self.beside(&station, left));
            let posts = feet.map(|foot| pole(foot - UP * 0.2, foot + UP * 3.0, 0.05));
            let line = bunting(feet[0] + UP * 2.9, feet[1] + UP * 2.9);
            self.add(Object::solid(posts.into_iter().collect()).with_leaves(line));
        }
    }

    /// A line of poles and wires beside the route.
    pub(crate) fn telegraph(&mut self, from: [f32; 2], to: [f32; 2], left: f32) {
        const HEIGHT: f32 = 5.0;
        let mut previous: Option<[Vec3; 2]> = None;
        for station in self.route.path.between(13.0, from, to) {
            let foot = self.beside(&station, left);
            let arm = station.aside(0.7) - station.position;
            let ends = [foot + UP * HEIGHT + arm, foot + UP * HEIGHT - arm];
            let wire = |(from, to): (Vec3, Vec3)| {
                let sag = |t: f32| from.lerp(&to, t) - UP * (2.4 * t * (1.0 - t));
                [0.0, 1.0, 2.0]
                    .map(|third| bar(sag(third / 3.0), sag((third + 1.0) / 3.0), 0.018, SOOT))
            };
            let wires: Mesh = previous
                .into_iter()
                .flatten()
                .zip(ends)
                .flat_map(wire)
                .collect();
            let post = pole(foot - UP * 0.3, foot + UP * (HEIGHT + 0.5), 0.11);
            self.add(Object::solid(post).with_detail(timber(ends[0], ends[1], 0.1).and(wires)));
            previous = Some(ends);
        }
    }

    /// Lit lamps on posts that lean over the route at the places nearest `points`.
    pub(crate) fn street_lamps(&mut self, points: &[[f32; 2]], left: f32) {
        for &point in points {
            let station = self.route.path.nearest(point).0;
            let foot = self.beside(&station, left);
            let head = foot + UP * 3.7 + (station.aside(-1.6 * left.signum()) - station.position);
            let post = bar(foot - UP * 0.3, foot + UP * 3.3, 0.06, IRON);
            self.add(Object::solid(post).with_detail(bar(foot + UP * 3.3, head, 0.04, IRON)));
            self.hanging_lamp(head, 1.3);
        }
    }

    /// A lit lamp that hangs from `hook`.
    pub(crate) fn hanging_lamp(&mut self, hook: Vec3, brightness: f32) {
        const GLOW: Color = Color::rgb(1.0, 0.74, 0.36);
        let shade = lathe(&[(0.3, -0.18), (0.0, 0.0)], 6).two_sided();
        let bulb = lathe(&[(0.0, -0.36), (0.15, -0.28), (0.15, -0.12)], 6);
        self.model.detail(metal(shade, SOOT).moved(hook));
        self.model.lamp(
            bulb.made_of(LAMP_GLASS).moved(hook),
            hook - UP * 0.4,
            GLOW * brightness,
        );
    }
}
