//! The one dial of a split screen's view, which shows both boost and speed.

use rccars_formats::csi::Image;

use super::gauge::{Gauge, Reading, polar};
use super::margins::{visible_bounds, visible_texels};
use super::palette;
use crate::draw::{Quad, Rect, Rgba, Texture, WHITE};
use crate::ui::{Align, Face, Kit, Painter, Picture, Screen, Style};

/// The side of each picture, and the middle of the ring, in texels.
const SIDE: f32 = 256.0;
const CENTRE: [f32; 2] = [128.0, 128.5];
/// The original draws a picture 255 pixels wide on a screen of 640 x 480.
const UNITS_PER_TEXEL: f32 = 255.0 / SIDE * Screen::SIZE[0] / 640.0;
/// From the left and the lower edge of the view to what is seen of the dial, in units.
const MARGIN: [f32; 2] = [6.0, 14.0];
const SLICE_DEGREES: f32 = 6.0;
/// The radius of the ring that stands in for missing pictures, in texels.
const PLAIN_RADIUS: f32 = 47.0;

#[derive(Debug)]
pub(super) struct Dial {
    plate: Picture,
    value: Picture,
    reach: Picture,
    /// The visible part of the plate, and the ring's radius, in texels. The retail pictures' values
    /// are not known, so they are measured on loading.
    visible: Rect,
    radius: f32,
}

impl Dial {
    /// An install without all three pictures gets a plain dial.
    pub(super) fn load(kit: &Kit) -> Self {
        let [plate, value, reach] =
            match ["split_sp1", "split_sp2", "split_sp3"].map(|name| kit.picture(name)) {
                [Some(plate), Some(value), Some(reach)] => [plate, value, reach],
                _ => [
                    ring([0.0, PLAIN_RADIUS + 7.0], palette::PANEL),
                    ring([PLAIN_RADIUS - 4.0, PLAIN_RADIUS + 4.0], [240, 52, 40, 255]),
                    ring(
                        [PLAIN_RADIUS - 4.0, PLAIN_RADIUS + 4.0],
                        [240, 196, 60, 255],
                    ),
                ],
            };
        let radii =
            visible_texels(&value).map(|[u, v]| (u * SIDE - CENTRE[0]).hypot(v * SIDE - CENTRE[1]));
        let (sum, count) = radii.fold((0.0, 0.0), |(sum, count), radius| {
            (sum + radius, count + 1.0)
        });
        let visible = visible_bounds(&plate);
        Self {
            visible: Rect::new(
                visible.x * SIDE,
                visible.y * SIDE,
                visible.width * SIDE,
                visible.height * SIDE,
            ),
            radius: if count > 0.0 {
                sum / count
            } else {
                PLAIN_RADIUS
            },
            plate,
            value,
            reach,
        }
    }

    pub(super) fn pictures(&self) -> [&Picture; 3] {
        [&self.plate, &self.value, &self.reach]
    }

    /// Draws it at the bottom left of the original's screen.
    pub(super) fn draw(&self, painter: &mut Painter, readings: [Reading; 2]) {
        let corners = Rect::new(0.0, 0.0, SIDE, SIDE).corners();
        self.draw_part(painter, &self.plate, corners);
        let [x, y] = self.place(CENTRE);
        let size = self.radius * UNITS_PER_TEXEL;
        painter.fill(Rect::centred([x, y], [1.25 * size, 1.5]), palette::CAPTION);
        for reading in readings {
            let scale = scale_of(reading.gauge);
            let [at_value, at_reach] =
                [reading.value, reading.reach].map(|amount| reading.gauge.angle(amount, scale));
            self.draw_sector(painter, &self.reach, [at_value, at_reach]);
            self.draw_sector(painter, &self.value, [scale[0], at_value]);
            self.draw_clamp(painter, at_value);

            // Mirrored, the boost's scale runs over the top and the speed's under the bottom.
            let side = match reading.gauge {
                Gauge::Turbo => -size,
                Gauge::Speed => size,
            };
            let line = |drop: f32, width| Rect::centred([x, y + drop * side], [width * size, 0.0]);
            let digits = Style::new(Face::Digits).scaled(size / 76.0);
            let number = reading.value.round() as u32;
            painter.label(number, line(0.26, 1.2), digits.aligned(Align::Centre));
            let caption = Style::new(Face::Large).scaled(size / 95.0);
            let label = reading.gauge.label(painter.kit());
            painter.label(label, line(0.59, 0.9), caption.aligned(Align::Centre));
        }
    }

    /// The dial's bottom right corner, in units.
    pub(super) fn corner(&self) -> [f32; 2] {
        self.place([self.visible.x, self.visible.y + self.visible.height])
    }

    /// From a texel to the screen, where the dial is mirrored.
    fn place(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [
            MARGIN[0] + (self.visible.x + self.visible.width - x) * UNITS_PER_TEXEL,
            Screen::SIZE[1]
                - MARGIN[1]
                - (self.visible.y + self.visible.height - y) * UNITS_PER_TEXEL,
        ]
    }

    fn draw_part(&self, painter: &mut Painter, picture: &Picture, texels: [[f32; 2]; 4]) {
        let quad = Quad {
            corners: texels.map(|texel| self.place(texel)),
            uvs: texels.map(|texel| texel.map(|along| along / SIDE)),
            colours: [WHITE; 4],
        };
        painter.quad(Some(&picture.texture), quad);
    }

    fn draw_sector(&self, painter: &mut Painter, picture: &Picture, [from, to]: [f32; 2]) {
        let slices = ((to - from).abs() / SLICE_DEGREES).ceil();
        for slice in 0..slices as u32 {
            let [start, end] = [slice, slice + 1].map(|edge| {
                polar(
                    CENTRE,
                    from + (to - from) * edge as f32 / slices,
                    SIDE / 2.0,
                )
            });
            self.draw_part(painter, picture, [CENTRE, start, end, CENTRE]);
        }
    }

    fn draw_clamp(&self, painter: &mut Painter, angle: f32) {
        let texels = [[-2.0, 0.86], [2.0, 0.86], [2.0, 1.14], [-2.0, 1.14]]
            .map(|[turn, share]| polar(CENTRE, angle + turn, share * self.radius));
        let corners = texels.map(|texel| self.place(texel));
        let quad = Quad::new(Rect::UNIT);
        painter.quad(None, Quad { corners, ..quad });
    }
}

/// Where a gauge reads zero and full in the pictures, in degrees clockwise from the top.
fn scale_of(gauge: Gauge) -> [f32; 2] {
    match gauge {
        Gauge::Turbo => [-34.0, 126.0],
        Gauge::Speed => [-54.0, -213.0],
    }
}

fn ring([inner, outer]: [f32; 2], [red, green, blue, alpha]: Rgba) -> Picture {
    let texel = |x: u32, y: u32| {
        let radius = (x as f32 + 0.5 - CENTRE[0]).hypot(y as f32 + 0.5 - CENTRE[1]);
        let coverage = ((outer - radius).min(radius - inner + 1.0)).clamp(0.0, 1.0);
        [red, green, blue, (f32::from(alpha) * coverage) as u8]
    };
    let image = Image::from_fn(SIDE as u32, SIDE as u32, texel);
    Picture::whole(Texture::with_mips("a plain dial", image))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_scales_run_opposite_ways_round_the_ring() {
        let cases = [
            (Gauge::Turbo, 0.0, -34.0),
            (Gauge::Turbo, 50.0, 46.0),
            (Gauge::Turbo, 100.0, 126.0),
            (Gauge::Speed, 25.0, -133.5),
            (Gauge::Speed, 60.0, -213.0),
        ];
        for (gauge, value, angle) in cases {
            assert_eq!(gauge.angle(value, scale_of(gauge)), angle);
        }
    }
}
