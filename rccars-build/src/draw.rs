//! Drawing on a [`Picture`]. Positions and sizes are in pixels; edges are anti-aliased.

use super::math::{depth_in_polygon, floor, length, mix, to_segment};
use super::{Color, Picture};

impl Picture {
    /// Calls `paint(dx, dy, pixel)` for each pixel within `reach` of `centre` along both axes.
    pub fn stamp(
        &mut self,
        centre: [f32; 2],
        reach: [f32; 2],
        mut paint: impl FnMut(f32, f32, &mut Color),
    ) {
        for y in floor(centre[1] - reach[1])..floor(centre[1] + reach[1]) + 1 {
            for x in floor(centre[0] - reach[0])..floor(centre[0] + reach[0]) + 1 {
                if let Some(pixel) = self.pixel_mut(x, y) {
                    paint(
                        x as f32 + 0.5 - centre[0],
                        y as f32 + 0.5 - centre[1],
                        pixel,
                    );
                }
            }
        }
    }

    /// Lays `color` over the shape in the box `min`..`max` where `depth` (pixels) is positive.
    fn fill(
        &mut self,
        min: [f32; 2],
        max: [f32; 2],
        color: Color,
        depth: &dyn Fn([f32; 2]) -> f32,
    ) {
        let centre = [(min[0] + max[0]) / 2.0, (min[1] + max[1]) / 2.0];
        let reach = [max[0] - centre[0] + 1.0, max[1] - centre[1] + 1.0];
        self.stamp(centre, reach, |dx, dy, pixel| {
            let coverage = (depth([centre[0] + dx, centre[1] + dy]) + 0.5).min(1.0);
            if coverage > 0.0 {
                *pixel = color.with_alpha(color.a * coverage).over(*pixel);
            }
        });
    }

    /// A filled circle.
    pub fn disc(&mut self, centre: [f32; 2], radius: f32, color: Color) {
        self.line(centre, centre, 2.0 * radius, color);
    }

    /// A circle's outline.
    pub fn ring(&mut self, [x, y]: [f32; 2], radius: f32, width: f32, color: Color) {
        let reach = radius + width;
        self.fill(
            [x - reach, y - reach],
            [x + reach, y + reach],
            color,
            &|p| width / 2.0 - (length(p[0] - x, p[1] - y) - radius).abs(),
        );
    }

    /// A filled polygon.
    pub fn polygon(&mut self, corners: &[[f32; 2]], color: Color) {
        let mut min = [f32::MAX; 2];
        let mut max = [f32::MIN; 2];
        for corner in corners {
            min = [min[0].min(corner[0]), min[1].min(corner[1])];
            max = [max[0].max(corner[0]), max[1].max(corner[1])];
        }
        if !corners.is_empty() {
            self.fill(min, max, color, &|p| depth_in_polygon(p, corners));
        }
    }

    /// A line with round ends.
    pub fn line(&mut self, from: [f32; 2], to: [f32; 2], width: f32, color: Color) {
        self.taper(from, to, [width, width], color);
    }

    /// A line whose width changes from end to end, such as a blade of grass.
    pub fn taper(&mut self, from: [f32; 2], to: [f32; 2], widths: [f32; 2], color: Color) {
        let reach = widths[0].max(widths[1]) / 2.0;
        let min = [from[0].min(to[0]) - reach, from[1].min(to[1]) - reach];
        let max = [from[0].max(to[0]) + reach, from[1].max(to[1]) + reach];
        self.fill(min, max, color, &|p| {
            let (distance, along) = to_segment(p, from, to);
            mix(widths[0], widths[1], along) / 2.0 - distance
        });
    }

    /// A line through several points.
    pub fn polyline(&mut self, points: &[[f32; 2]], width: f32, color: Color) {
        for pair in points.windows(2) {
            self.line(pair[0], pair[1], width, color);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disc_covers_its_area() {
        let mut picture = Picture::filled(32, 32, Color::BLACK);
        picture.disc([16.0, 16.0], 10.0, Color::WHITE);
        let area: f32 = (0..32 * 32).map(|i| picture.pixel(i % 32, i / 32).r).sum();
        assert!((area - 314.16).abs() < 2.0, "area {area}");
    }

    #[test]
    fn only_a_tiling_picture_wraps_what_crosses_its_edge() {
        for (mut picture, expected) in [
            (Picture::filled(8, 8, Color::BLACK), 0.0),
            (Picture::filled(8, 8, Color::BLACK).tiling(), 1.0),
        ] {
            picture.disc([0.0, 3.5], 2.0, Color::WHITE);
            assert_eq!(picture.pixel(7, 3).r, expected);
        }
    }
}
