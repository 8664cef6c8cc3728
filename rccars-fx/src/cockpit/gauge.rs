//! The turbo gauge at the bottom left, and its mirror image, the speed gauge.

use rccars_formats::Warnings;
use rccars_physics::{Car, KMH};

use crate::draw::{Quad, Rect, WHITE};
use crate::ui::{Align, Face, Kit, Painter, Picture, Screen, Style};

/// The side of each picture; one texel is one unit.
const SIDE: f32 = 256.0;
/// Where the left gauge's picture starts on the screen.
const CORNER: [f32; 2] = [-41.0, 384.0];
const TUBE_CENTRE: [f32; 2] = [128.5, 128.5];
const TUBE_RADIUS: f32 = 86.0;
/// The tube is cut out of its picture between these radii.
const CUT_RADII: [f32; 2] = [72.0, 100.0];
/// Where the tube starts and ends, in degrees clockwise from the top.
const TUBE_ENDS: [f32; 2] = [-44.0, 135.0];
/// The grey tube lies this many degrees further round than the red, about its own centre.
const GREY_TURN: f32 = 184.0;
const GREY_CENTRE: [f32; 2] = [127.5, 127.5];
/// The tube is drawn in straight slices this wide. They miss its arc by less than a sixth of a texel.
const SLICE_DEGREES: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Gauge {
    Turbo,
    Speed,
}

/// What a gauge shows, in turbo units or km/h.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    pub(super) gauge: Gauge,
    pub(super) value: f32,
    /// The most that this car can show, which is never less than the value.
    pub(super) reach: f32,
}

impl Reading {
    /// The turbo, then the speed.
    pub(super) fn of(car: &Car) -> [Self; 2] {
        let top_speed = car.params().engine.boost_top_speed * car.tuning().speed;
        [
            (Gauge::Turbo, car.turbo(), car.tuning().turbo_capacity),
            (
                Gauge::Speed,
                car.forward_speed().abs() * KMH,
                top_speed * KMH,
            ),
        ]
        .map(|(gauge, value, reach)| Self {
            gauge,
            value,
            reach: reach.max(value),
        })
    }
}

impl Gauge {
    pub(super) fn label(self, kit: &Kit) -> &str {
        match self {
            Self::Turbo => kit.text(41902, "boost"),
            Self::Speed => kit.text(41901, "km/h"),
        }
    }

    /// In turbo units or km/h.
    fn full_scale(self) -> f32 {
        match self {
            Self::Turbo => 100.0,
            Self::Speed => 50.0,
        }
    }

    pub(super) fn angle(self, value: f32, [zero, full]: [f32; 2]) -> f32 {
        zero + (full - zero) * (value / self.full_scale()).clamp(0.0, 1.0)
    }

    /// From a texel of the picture to the screen.
    fn place(self, [x, y]: [f32; 2]) -> [f32; 2] {
        let x = x + CORNER[0];
        [
            if self == Self::Speed {
                Screen::SIZE[0] - x
            } else {
                x
            },
            y + CORNER[1],
        ]
    }
}

#[derive(Debug)]
pub(super) struct GaugeArt {
    plate: Option<Picture>,
    tubes: Option<Picture>,
    cap: Option<Picture>,
    clamp: Option<Picture>,
    angles: [f32; 2],
}

impl GaugeArt {
    pub(super) fn load(kit: &Kit, angles: [f32; 2], warnings: &mut Warnings) -> Self {
        let pieces = kit.art("cockpit_sp4", warnings);
        let piece = |corners| Some(pieces.as_ref()?.texels(corners, [SIDE; 2]));
        Self {
            plate: kit.art("cockpit_sp1", warnings),
            tubes: kit.art("cockpit_sp2", warnings),
            cap: piece([29.0, 69.0, 75.0, 95.0]),
            clamp: piece([149.0, 55.0, 227.0, 111.0]),
            angles,
        }
    }

    pub(super) fn draw(&self, painter: &mut Painter, reading: Reading) {
        let Reading {
            gauge,
            value,
            reach,
        } = reading;
        if let Some(plate) = &self.plate {
            let corners = Rect::new(0.0, 0.0, SIDE, SIDE)
                .corners()
                .map(|corner| gauge.place(corner));
            painter.quad(
                Some(&plate.texture),
                Quad {
                    corners,
                    ..Quad::new(Rect::UNIT)
                },
            );
            self.draw_tube(painter, gauge, value, reach);
        }
        let label = gauge.label(painter.kit());
        let [x, _] = gauge.place([127.0, 0.0]);
        painter.text(
            value.round() as u32,
            [x, 474.0],
            Style::new(Face::Digits).aligned(Align::Centre),
        );
        painter.fill(Rect::centred([x, 515.0], [94.0, 2.0]), WHITE);
        painter.label(
            label,
            Rect::centred([x, 536.0], [110.0, 21.0]),
            Style::new(Face::Large).aligned(Align::Centre),
        );
    }

    fn draw_tube(&self, painter: &mut Painter, gauge: Gauge, value: f32, reach: f32) {
        let [at_value, at_reach] = [value, reach].map(|amount| gauge.angle(amount, self.angles));
        let is_limited = reach < gauge.full_scale();
        if let Some(tubes) = &self.tubes {
            if value > 0.0 {
                draw_sector(
                    painter,
                    gauge,
                    tubes,
                    [at_value, TUBE_ENDS[1]],
                    (TUBE_CENTRE, 0.0),
                );
            }
            if is_limited {
                draw_sector(
                    painter,
                    gauge,
                    tubes,
                    [TUBE_ENDS[0], at_reach],
                    (GREY_CENTRE, GREY_TURN),
                );
            }
        }
        if let Some(cap) = self.cap.as_ref().filter(|_| is_limited) {
            draw_piece(painter, gauge, cap, at_reach, [5.0, 19.0]);
        }
        if let Some(clamp) = &self.clamp {
            draw_piece(painter, gauge, clamp, at_value, [10.0, 27.0]);
        }
    }
}

pub(super) fn polar([x, y]: [f32; 2], degrees: f32, radius: f32) -> [f32; 2] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [x + radius * sin, y - radius * cos]
}

/// Fills the tube between two angles from the ring about `centre`, `turn` degrees further round.
fn draw_sector(
    painter: &mut Painter,
    gauge: Gauge,
    tubes: &Picture,
    [from, to]: [f32; 2],
    (centre, turn): ([f32; 2], f32),
) {
    let slices = ((to - from).min(360.0) / SLICE_DEGREES).ceil();
    let edge = |index: u32| {
        let angle = from + (to - from) * index as f32 / slices;
        let [on_screen, in_picture] =
            [angle, angle + turn].map(|angle| polar([0.0; 2], angle, 1.0));
        CUT_RADII.map(|radius| {
            let along = |centre: [f32; 2], [x, y]: [f32; 2]| {
                [centre[0] + radius * x, centre[1] + radius * y]
            };
            let uv = along(centre, in_picture).map(|texel| texel / SIDE);
            (gauge.place(along(TUBE_CENTRE, on_screen)), uv)
        })
    };
    let mut start = edge(0);
    for slice in 1..=slices as u32 {
        let end = edge(slice);
        let corners = [start[0], start[1], end[1], end[0]];
        let quad = Quad {
            corners: corners.map(|(corner, _)| corner),
            uvs: corners.map(|(_, uv)| uv),
            colours: [WHITE; 4],
        };
        painter.quad(Some(&tubes.texture), quad);
        start = end;
    }
}

/// Lays a piece over the tube, `size` along and across it.
fn draw_piece(painter: &mut Painter, gauge: Gauge, piece: &Picture, angle: f32, size: [f32; 2]) {
    let place = |[along, inwards]: [f32; 2]| {
        gauge.place(polar(
            polar(TUBE_CENTRE, angle, TUBE_RADIUS - inwards),
            angle + 90.0,
            along,
        ))
    };
    let quad = Quad::new(Rect::centred([0.0; 2], size)).showing(piece.part);
    painter.quad(
        Some(&piece.texture),
        Quad {
            corners: quad.corners.map(place),
            ..quad
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_give_the_angles_of_the_original() {
        let cases = [
            (Gauge::Speed, 25.0, 46.5),
            (Gauge::Turbo, 50.0, 46.5),
            (Gauge::Turbo, 82.0, -5.02),
            (Gauge::Speed, 60.0, -34.0),
        ];
        for (gauge, value, angle) in cases {
            assert!(
                (gauge.angle(value, [127.0, -34.0]) - angle).abs() < 0.01,
                "{gauge:?} {value}"
            );
        }
    }

    #[test]
    fn the_two_tubes_mirror_each_other() {
        assert_eq!(
            [Gauge::Turbo, Gauge::Speed].map(|gauge| gauge.place(TUBE_CENTRE)),
            [[87.5, 512.5], [712.5, 512.5]]
        );
    }
}
