//! Structures that follow a path: decks, fences, tunnels and the start gate.

use super::clutter::signpost;
use super::{HOLIDAY, IRON, WHITE, bar, coat, pole, timber};
use crate::kit::math::{cos, mix, ramp, sin};
use crate::kit::noise::smooth;
use crate::kit::shapes::{fan, quad, sheet};
use crate::kit::{Color, Material, Mesh, Vec3, vec3};
use crate::textures::{CANVAS, PLANKS, Sign, WIRE_MESH};
use crate::track::{Object, Path, Site, Station, node};

/// What lines a fence.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fence {
    /// Posts and two rails.
    Rails,
    /// Posts and a slack rope.
    Rope,
    /// Tall wire mesh.
    Wire,
}

/// What guards the sides of a deck.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sides {
    Open,
    /// A kerb and a handrail.
    Railed,
}

const UP: Vec3 = vec3(0.0, 1.0, 0.0);

/// An upright band, `height` tall, over the line from `a` to `b`.
fn band(a: Vec3, b: Vec3, height: f32) -> Mesh {
    quad([a, b, b + UP * height, a + UP * height])
}

/// A timber that lies on a deck, without the faces that the deck hides.
fn kerb(a: Vec3, b: Vec3) -> Mesh {
    let mut mesh = timber(a + UP * 0.06, b + UP * 0.06, 0.12);
    mesh.triangles
        .retain(|face| face.corners[0].normal.y > -0.5);
    mesh
}

impl Site {
    /// A plank deck at the height of `stations`, on trestles down to the ground.
    pub(crate) fn deck(&mut self, stations: &[Station], sides: Sides) {
        let edge = |station: &Station, side: f32| station.aside(side * station.half_width);
        let mut solid = Mesh::new();
        let mut detail = Mesh::new();
        for (i, pair) in stations.windows(2).enumerate() {
            let from = &pair[0];
            let to = &pair[1];
            let corners = [
                edge(from, 1.0),
                edge(from, -1.0),
                edge(to, -1.0),
                edge(to, 1.0),
            ]
            .map(|p| p + UP * 0.012);
            let width = 2.0 * from.half_width / PLANKS.span;
            let along = [to.along, from.along].map(|m| -m / PLANKS.span);
            let boards = quad(corners)
                .uv_region([0.0, along[0]], [width, along[1]])
                .wrapped(PLANKS);
            detail.append(boards.clone().flipped().at(0.0, -0.06, 0.0));
            solid.append(boards);
            for side in [1.0, -1.0] {
                let a = edge(from, side);
                let b = edge(to, side);
                detail.append(
                    band(a - UP * 0.2, b - UP * 0.2, 0.212)
                        .two_sided()
                        .made_of(PLANKS),
                );
                if sides == Sides::Railed {
                    solid.append(kerb(a, b));
                    detail.append(pole(a + UP * 0.95, b + UP * 0.95, 0.045));
                    detail.append(pole(a, a + UP * 0.97, 0.05));
                    detail.append(if i + 2 == stations.len() {
                        pole(b, b + UP * 0.97, 0.05)
                    } else {
                        Mesh::new()
                    });
                    self.model.barrier(band(a, b, 0.9).two_sided());
                }
            }
            if i % 2 == 1 {
                solid.append(self.trestle(edge(from, 1.0) - UP * 0.1, edge(from, -1.0) - UP * 0.1));
            }
        }
        self.add(Object::solid(solid).with_detail(detail));
        for station in stations {
            self.reserve(&[station.plan()], station.half_width + 0.3);
        }
    }

    /// Two braced legs under a deck, unless they would stand on the route below.
    fn trestle(&self, left: Vec3, right: Vec3) -> Mesh {
        let foot = |top: Vec3| self.ground.at([top.x, top.z]) - UP * 0.3;
        let left_foot = foot(left);
        let right_foot = foot(right);
        let height = left.y - left_foot.y.max(right_foot.y);
        let below = self.route.path.stations(1.0);
        let blocks = |top: Vec3| {
            below.iter().any(|s| {
                s.position.y < top.y - 1.0 && (s.position - top).xz().norm() < s.half_width + 0.5
            })
        };
        if blocks(left) || blocks(right) || height < 0.35 {
            return Mesh::new();
        }
        let legs = pole(left_foot, left, 0.12).and(pole(right_foot, right, 0.12));
        if height < 1.6 {
            return legs;
        }
        let drop = UP * (0.75 * height);
        legs.and(pole(left, right - drop, 0.055))
            .and(pole(right, left - drop, 0.055))
    }

    /// A narrow deck along a shortcut. It starts level with the ground at the edge of the route.
    pub(crate) fn boardwalk(&mut self, shortcut: &Path) {
        let mut stations = shortcut.stations(1.2);
        stations.retain(|station| self.route.edge(station.plan()) > -0.2);
        let last = stations.len() - 1;
        for (i, station) in stations.iter_mut().enumerate() {
            let ground = |side: f32| {
                self.ground
                    .height(station.aside(side * station.half_width).xz().into())
            };
            let left = ground(1.0);
            let right = ground(-1.0);
            let from_end = i.min(last - i) as f32;
            // Only the very ends dip into the ground, or the soft sand would show through.
            let landing = mix(
                left.min(right) - 0.02,
                left.max(right) + 0.01,
                ramp(0.0, 2.0, from_end),
            );
            let clear = ramp(0.6, 2.5, self.route.edge(station.plan()));
            station.position.y = mix(
                landing,
                landing.max(station.position.y + 0.1),
                clear.min(ramp(0.0, 3.0, from_end)),
            );
        }
        self.deck(&stations, Sides::Open);
    }

    /// A narrow bridge from cliff to cliff, `height` metres over the route's place nearest `point`.
    pub(crate) fn footbridge(&mut self, point: [f32; 2], height: f32) {
        const LONGEST_HALF: usize = 25;
        let below = self.route.path.nearest(point).0;
        let y = below.position.y + height;
        let end = |side: f32| {
            let mut places = (0..LONGEST_HALF).map(|metres| below.aside(side * metres as f32));
            let end = places.find(|p| self.ground.height([p.x, p.z]) > y + 0.8);
            let end = end.unwrap_or_else(|| below.aside(side * LONGEST_HALF as f32));
            node(end.x, end.z, y, 1.4)
        };
        let span = Path::open(&[end(1.0), end(-1.0)]);
        self.deck(&span.stations(2.2), Sides::Railed);
    }

    /// Decks hung with pennants over every raised stretch of the route.
    pub(crate) fn bridges(&mut self) {
        /// Metres of deck that lie on firm ground at each end.
        const OVERLAP: f32 = 1.2;
        for (from, to) in self.route.path.bridges() {
            self.deck(
                &self.route.path.every(1.5, from - OVERLAP, to + OVERLAP),
                Sides::Railed,
            );
            for pair in self
                .route
                .path
                .every(3.0, from - OVERLAP, to + OVERLAP)
                .windows(2)
            {
                for side in [1.0, -1.0] {
                    let rail =
                        |station: &Station| station.aside(side * station.half_width) + UP * 0.92;
                    self.model.leaves(bunting(rail(&pair[0]), rail(&pair[1])));
                }
            }
        }
    }

    /// A fence beside the route between the places nearest two points. `left` is the metres from
    /// the route's left edge, or if negative from its right edge.
    pub(crate) fn fence_beside(&mut self, kind: Fence, from: [f32; 2], to: [f32; 2], left: f32) {
        let beside = |station: &Station| {
            station
                .aside(left + left.signum() * station.half_width)
                .xz()
                .into()
        };
        let posts: Vec<[f32; 2]> = self
            .route
            .path
            .between(2.4, from, to)
            .iter()
            .map(beside)
            .collect();
        self.fence(kind, &posts);
    }

    /// A fence with a post at each point.
    pub(crate) fn fence(&mut self, kind: Fence, posts: &[[f32; 2]]) {
        let feet: Vec<Vec3> = posts.iter().map(|&point| self.ground.at(point)).collect();
        for &foot in &feet {
            let lean = vec3(smooth(foot.x, foot.z, 1), 0.0, smooth(foot.x, foot.z, 2)) * 0.06;
            self.model.solid(match kind {
                Fence::Wire => bar(foot - UP * 0.2, foot + UP * 2.15, 0.04, IRON),
                _ => timber(foot - UP * 0.2, foot + UP * 0.95 + lean, 0.1),
            });
        }
        for pair in feet.windows(2) {
            let a = pair[0];
            let b = pair[1];
            match kind {
                Fence::Rails => {
                    for y in [0.22, 0.72] {
                        self.model.detail(pole(a + UP * y, b + UP * y, 0.05));
                    }
                }
                Fence::Rope => {
                    let sag = (a + b) / 2.0 + UP * 0.6;
                    self.model
                        .detail(bar(a + UP * 0.82, sag, 0.016, 0xE8D8B0).and(bar(
                            sag,
                            b + UP * 0.82,
                            0.016,
                            0xE8D8B0,
                        )));
                }
                Fence::Wire => {
                    self.model.leaves(band(a, b, 2.0).made_of(WIRE_MESH));
                    self.model
                        .detail(bar(a + UP * 2.0, b + UP * 2.0, 0.025, IRON));
                }
            }
            if kind != Fence::Rope {
                self.model
                    .barrier(band(a - UP * 0.2, b - UP * 0.2, 1.2).two_sided());
            }
        }
    }

    /// Boards on the outside of the bends nearest `points`, which point the way round.
    pub(crate) fn bend_signs(&mut self, points: &[[f32; 2]]) {
        for &point in points {
            let path = &self.route.path;
            let here = path.nearest(point).0;
            let turns_left = here.left_of(path.at(here.along + 4.0).plan()) > 0.0;
            let outside = here.aside((here.half_width + 1.0) * if turns_left { -1.0 } else { 1.0 });
            let yaw = path.at(here.along - 4.0).yaw() + 180.0;
            let board = signpost(Sign::CHEVRONS)
                .map(&|mesh| mesh.stretched(if turns_left { -1.0 } else { 1.0 }, 1.0, 1.0));
            self.put([outside.x, outside.z], yaw, board);
        }
    }

    /// Two posts at the start line, and the banner between them.
    pub(crate) fn start_gate(&mut self, sign: Sign) {
        let line = self.route.path.at(0.0);
        let x = line.half_width + 0.8;
        let posts = pole(vec3(x, -0.6, 0.0), vec3(x, 3.9, 0.0), 0.11).symmetric();
        self.put_at(line.position, line.yaw() + 180.0, Object::solid(posts));
        self.finish_line(&line, sign);
    }

    /// A vault of `lining`, `height` metres high, over `stations`, under a mound of `rock`.
    pub(crate) fn tunnel(
        &mut self,
        stations: &[Station],
        height: f32,
        [lining, rock]: [Material; 2],
        lit: bool,
    ) {
        const SEGMENTS: usize = 10;
        let ring = |station: &Station, thickness: f32, rough: f32| -> Vec<Vec3> {
            let point = |segment: usize| {
                let angle = mix(-8.0, 188.0, segment as f32 / SEGMENTS as f32);
                // The vault is squarer than a circle, to leave headroom over the verges.
                let rise = sin(angle).abs().sqrt().copysign(sin(angle));
                let p = station.aside((station.half_width + 0.6 + 1.6 * thickness) * cos(angle))
                    + UP * ((height + thickness) * rise);
                p + vec3(
                    smooth(p.y, p.z, 3),
                    smooth(p.x / 3.0, p.z / 3.0, 4),
                    smooth(p.x, p.y, 5),
                ) * rough
            };
            (0..=SEGMENTS).map(point).collect()
        };
        let first = &stations[0];
        let last = &stations[stations.len() - 1];
        let vault: Vec<_> = stations
            .iter()
            .map(|station| ring(station, 0.0, 0.0))
            .collect();
        let swell = |station: &Station| {
            (station.along - first.along)
                .min(last.along - station.along)
                .min(4.0)
                * 0.6
        };
        let mound: Vec<_> = stations
            .iter()
            .map(|station| ring(station, 2.6 + swell(station), 0.7))
            .collect();
        let mut mesh = sheet(&vault)
            .flipped()
            .smoothed(40.0)
            .made_of(lining)
            .and(sheet(&mound).smoothed(30.0).made_of(rock));
        let front = [
            ring(first, 0.0, 0.0),
            ring(first, 0.5, 0.0),
            mound[0].clone(),
        ];
        let back = [
            mound[mound.len() - 1].clone(),
            ring(last, 0.5, 0.0),
            ring(last, 0.0, 0.0),
        ];
        for (rows, material) in [
            (&front[..2], lining),
            (&front[1..], rock),
            (&back[..2], rock),
            (&back[1..], lining),
        ] {
            mesh.append(sheet(rows).made_of(material));
        }
        self.model.solid(mesh);
        self.tunnels.push(([*first, *last], height));
        for station in stations {
            self.reserve(&[station.plan()], station.half_width + 2.0);
        }
        for station in stations.iter().skip(1).step_by(3).filter(|_| lit) {
            self.hanging_lamp(station.position + UP * height, height * height / 20.0);
        }
    }

    /// Closes a tunnel's far end with darkness.
    pub(crate) fn dead_end(&mut self, station: &Station, height: f32) {
        let reach = station.half_width + 1.0;
        let dark = band(
            station.aside(reach) - UP,
            station.aside(-reach) - UP,
            height + 1.5,
        )
        .two_sided();
        self.model
            .solid(coat(dark, CANVAS, WHITE).tinted(Color::grey(0.03)));
    }
}

/// A slack line of coloured pennants.
pub(crate) fn bunting(from: Vec3, to: Vec3) -> Mesh {
    let long = (to - from).norm();
    let count = (long / 0.42) as usize;
    let on_line = |i: f32| {
        let t = i / count as f32;
        from.lerp(&to, t) - UP * (0.3 * long * t * (1.0 - t))
    };
    let pennant = |i: usize| {
        let at = i as f32;
        let cloth = fan(&[
            on_line(at),
            on_line(at + 0.5) - UP * 0.42,
            on_line(at + 1.0),
        ])
        .two_sided();
        coat(cloth, CANVAS, HOLIDAY[i % HOLIDAY.len()])
    };
    (0..count).map(pennant).collect()
}
