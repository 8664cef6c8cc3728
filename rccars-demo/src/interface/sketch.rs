//! Vector drawing for interface art, in the texels of the original's pictures.

use ab_glyph::{Font, FontRef, OutlineCurve};
use rccars_build::encode_texture;
use rccars_formats::csi::{Csi, Image, Mips};
use tiny_skia::{
    FillRule, GradientStop, LineCap, LineJoin, LinearGradient, Paint, Path, PathBuilder, Pixmap,
    Rect, Shader, SpreadMode, Stroke, Transform,
};

use super::NAVY;
use crate::kit::Color;
use crate::kit::math::{cos, sin};

/// A capital's height in the typeface's own units.
const CAPITAL_HEIGHT: f32 = 1493.0;

/// An outline. One without any length is empty.
#[derive(Clone)]
pub(super) struct Shape(Option<Path>);

impl Shape {
    pub(super) fn oval([x, y]: [f32; 2], [across, down]: [f32; 2]) -> Self {
        Self(
            Rect::from_xywh(x - across, y - down, 2.0 * across, 2.0 * down)
                .and_then(PathBuilder::from_oval),
        )
    }

    pub(super) fn circle(centre: [f32; 2], radius: f32) -> Self {
        Self::oval(centre, [radius; 2])
    }

    pub(super) fn rounded([left, top, right, bottom]: [f32; 4], radius: f32) -> Self {
        let near = [left + radius, top + radius];
        let far = [right - radius, bottom - radius];
        let centres = [[far[0], near[1]], far, [near[0], far[1]], near];
        let corner =
            |(centre, from): ([f32; 2], f32)| arc_points(centre, radius, [from, from + 90.0]);
        Self::polygon(
            centres
                .into_iter()
                .zip([0.0, 90.0, 180.0, 270.0])
                .flat_map(corner),
        )
    }

    pub(super) fn line(points: impl IntoIterator<Item = [f32; 2]>) -> Self {
        Self(through(points).finish())
    }

    pub(super) fn polygon(points: impl IntoIterator<Item = [f32; 2]>) -> Self {
        let mut path = through(points);
        path.close();
        Self(path.finish())
    }

    /// Angles are degrees clockwise from the top.
    pub(super) fn arc(centre: [f32; 2], radius: f32, angles: [f32; 2]) -> Self {
        Self::line(arc_points(centre, radius, angles))
    }

    /// Slanted lettering with capitals `height` tall, narrowed if it is over `width` wide, centred
    /// on `x` and standing on `baseline`.
    pub(super) fn words(text: &str, [x, baseline]: [f32; 2], [width, height]: [f32; 2]) -> Self {
        let font = FontRef::try_from_slice(dejavu::sans_condensed::bold_oblique())
            .expect("the bundled typeface is valid");
        let mut path = PathBuilder::new();
        let mut pen = 0.0;
        for id in text.chars().map(|character| font.glyph_id(character)) {
            if let Some(outline) = font.outline(id) {
                trace(&mut path, &outline.curves, pen);
            }
            pen += font.h_advance_unscaled(id);
        }
        Self(path.finish().and_then(|path| {
            let bounds = path.bounds();
            let tall = height / CAPITAL_HEIGHT;
            let wide = tall.min(width / bounds.width());
            let left = x - wide * (bounds.left() + bounds.right()) / 2.0;
            path.transform(Transform::from_row(wide, 0.0, 0.0, -tall, left, baseline))
        }))
    }

    pub(super) fn moved(&self, [x, y]: [f32; 2]) -> Self {
        Self(
            self.0
                .clone()
                .and_then(|path| path.transform(Transform::from_translate(x, y))),
        )
    }
}

/// The point at `degrees` clockwise from the top.
pub(super) fn polar([x, y]: [f32; 2], radius: f32, degrees: f32) -> [f32; 2] {
    [x + radius * sin(degrees), y - radius * cos(degrees)]
}

pub(super) fn arc_points(
    centre: [f32; 2],
    radius: f32,
    [from, to]: [f32; 2],
) -> impl Iterator<Item = [f32; 2]> {
    let steps = ((to - from).abs() / 3.0).ceil();
    (0..=steps as u32)
        .map(move |step| polar(centre, radius, from + (to - from) * step as f32 / steps))
}

fn through(points: impl IntoIterator<Item = [f32; 2]>) -> PathBuilder {
    let mut path = PathBuilder::new();
    for [x, y] in points {
        if path.is_empty() {
            path.move_to(x, y)
        } else {
            path.line_to(x, y)
        }
    }
    path
}

fn trace(path: &mut PathBuilder, curves: &[OutlineCurve], pen: f32) {
    let mut last = None;
    for curve in curves {
        let points = match *curve {
            OutlineCurve::Line(from, to) => [from, from, to, to],
            OutlineCurve::Cubic(from, first, second, to) => [from, first, second, to],
            OutlineCurve::Quad(from, handle, to) => {
                let raised = |end: ab_glyph::Point| {
                    ab_glyph::point(
                        (end.x + 2.0 * handle.x) / 3.0,
                        (end.y + 2.0 * handle.y) / 3.0,
                    )
                };
                [from, raised(from), raised(to), to]
            }
        };
        let [from, first, second, to] = points;
        if last.replace(to) != Some(from) {
            path.move_to(pen + from.x, from.y);
        }
        path.cubic_to(
            pen + first.x,
            first.y,
            pen + second.x,
            second.y,
            pen + to.x,
            to.y,
        );
    }
}

/// A picture being drawn.
pub(super) struct Sketch {
    pixels: Pixmap,
    scale: Transform,
}

impl Sketch {
    /// A clear picture with `sharpness` pixels for each of the original's texels.
    pub(super) fn new([width, height]: [u32; 2], sharpness: u32) -> Self {
        Self {
            pixels: Pixmap::new(width * sharpness, height * sharpness).expect("art has a size"),
            scale: Transform::from_scale(sharpness as f32, sharpness as f32),
        }
    }

    pub(super) fn fill(&mut self, shape: &Shape, color: Color) {
        self.shade(shape, &[color]);
    }

    /// Fills with colours that run evenly from the shape's top to its bottom.
    pub(super) fn shade(&mut self, shape: &Shape, colors: &[Color]) {
        let Some(path) = &shape.0 else { return };
        let step = 1.0 / (colors.len() as f32 - 1.0).max(1.0);
        let stops = colors
            .iter()
            .enumerate()
            .map(|(i, &color)| GradientStop::new(i as f32 * step, skia(color)));
        let [top, bottom] = [path.bounds().top(), path.bounds().bottom()].map(|y| (0.0, y).into());
        if let Some(shader) = LinearGradient::new(
            top,
            bottom,
            stops.collect(),
            SpreadMode::Pad,
            Transform::identity(),
        ) {
            self.pixels.fill_path(
                path,
                &Paint {
                    shader,
                    ..Paint::default()
                },
                FillRule::Winding,
                self.scale,
                None,
            );
        }
    }

    /// Follows the outline, with round ends and corners.
    pub(super) fn stroke(&mut self, shape: &Shape, width: f32, color: Color) {
        let Some(path) = &shape.0 else { return };
        let paint = Paint {
            shader: Shader::SolidColor(skia(color)),
            ..Paint::default()
        };
        let stroke = Stroke {
            width,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        self.pixels
            .stroke_path(path, &paint, &stroke, self.scale, None);
    }

    /// A shaded shape inside a dark border.
    pub(super) fn outlined(&mut self, shape: &Shape, border: f32, colors: &[Color]) {
        self.stroke(shape, 2.0 * border, NAVY);
        self.shade(shape, colors);
    }

    /// The same on a drop shadow.
    pub(super) fn raised(&mut self, shape: &Shape, border: f32, colors: &[Color]) {
        self.stroke(
            &shape.moved([0.4 * border, 0.8 * border]),
            2.0 * border,
            NAVY.with_alpha(0.5),
        );
        self.outlined(shape, border, colors);
    }

    pub(super) fn to_image(&self) -> Image {
        let pixel = |x, y| match self.pixels.pixel(x, y).map(|pixel| pixel.demultiply()) {
            Some(pixel) if pixel.alpha() > 0 => {
                [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]
            }
            // Filtering mixes in the colour of clear pixels, and most edges are this dark.
            _ => NAVY.with_alpha(0.0).to_bytes(),
        };
        Image::from_fn(self.pixels.width(), self.pixels.height(), pixel)
    }

    /// The picture as a texture. Interface art is only shown at full size, so it has no mip levels.
    pub(super) fn to_csi(&self) -> Csi {
        encode_texture(&self.to_image(), Mips::None)
    }
}

fn skia(color: Color) -> tiny_skia::Color {
    let [red, green, blue, alpha] = color.to_bytes();
    tiny_skia::Color::from_rgba8(red, green, blue, alpha)
}
