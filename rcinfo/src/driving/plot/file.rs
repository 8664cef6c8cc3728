//! A plot as an SVG or a PNG file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Context as _;
use rccars_build::encode_png;
use rccars_formats::csi::Image;
use tiny_skia::{FillRule, LineCap, Paint, PathBuilder, Pixmap, Stroke, Transform};

use super::{BACKGROUND, Colour, Plot, Shape};
use crate::data::files;

use crate::output::{Output, Written};
use crate::scenes::SceneFile;

/// Where a plot goes. The extension decides the format.
#[derive(Clone, Debug)]
pub(in crate::driving) struct PlotFile(PathBuf);

impl PlotFile {
    pub(in crate::driving) fn path(&self) -> &Path {
        &self.0
    }
}

impl FromStr for PlotFile {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let path = PathBuf::from(word);
        let is_picture = files::has_extension(&path, "svg") || files::has_extension(&path, "png");
        is_picture
            .then_some(Self(path))
            .ok_or("the name must end in .svg or .png")
    }
}

impl Plot {
    pub(in crate::driving) fn save(
        &self,
        output: Output,
        PlotFile(out): &PlotFile,
        scene: &SceneFile,
    ) -> anyhow::Result<Written> {
        let content = format!("the path, from blue at 0 to red at {} km/h", self.top_speed);
        let mut file = Vec::new();
        if files::has_extension(out, "png") {
            file = self.to_png()?;
        } else {
            self.write_svg(&mut file)?;
        }
        rccars_formats::mark_as_preview(&mut file);
        output.preview().save(&scene.output(out), content, &file)
    }

    fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let hex = |[red, green, blue]: Colour| format!("#{red:02x}{green:02x}{blue:02x}");
        let [width, height] = self.size();
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" stroke-linecap="round" stroke-linejoin="round">"#
        )?;
        writeln!(
            out,
            r#"<rect width="100%" height="100%" fill="{}"/>"#,
            hex(BACKGROUND)
        )?;
        for Shape {
            points,
            colour,
            width,
            is_filled,
        } in &self.shapes
        {
            let points: Vec<_> = points
                .iter()
                .map(|[x, y]| format!("{x:.1},{y:.1}"))
                .collect();
            let (element, fill) = if *is_filled {
                ("polygon", hex(*colour))
            } else {
                ("polyline", "none".into())
            };
            writeln!(
                out,
                r#"<{element} points="{}" fill="{fill}" stroke="{}" stroke-width="{width}"/>"#,
                points.join(" "),
                hex(*colour)
            )?;
        }
        // A checkpoint's name is `cp_` and digits, so nothing here needs escaping.
        for ([x, y], text) in &self.labels {
            writeln!(
                out,
                r#"<text x="{x:.1}" y="{:.1}" fill="white" font-family="sans-serif" font-size="16">{text}</text>"#,
                y + 5.0
            )?;
        }
        writeln!(out, "</svg>")
    }

    /// Without the labels.
    fn to_png(&self) -> anyhow::Result<Vec<u8>> {
        let [width, height] = self.size();
        let mut pixmap = Pixmap::new(width, height).context("the plot has no area")?;
        let opaque =
            |[red, green, blue]: Colour| tiny_skia::Color::from_rgba8(red, green, blue, u8::MAX);
        pixmap.fill(opaque(BACKGROUND));
        for shape in &self.shapes {
            let mut builder = PathBuilder::new();
            builder.move_to(shape.points[0][0], shape.points[0][1]);
            for &[x, y] in &shape.points[1..] {
                builder.line_to(x, y);
            }
            if shape.is_filled {
                builder.close();
            }
            let Some(path) = builder.finish() else {
                continue;
            };
            let mut paint = Paint::default();
            paint.set_color(opaque(shape.colour));
            if shape.is_filled && path.bounds().width().min(path.bounds().height()) > 0.1 {
                pixmap.fill_path(
                    &path,
                    &paint,
                    FillRule::Winding,
                    Transform::identity(),
                    None,
                );
            }
            let stroke = Stroke {
                width: shape.width,
                line_cap: LineCap::Round,
                ..Stroke::default()
            };
            pixmap.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
        }
        let pixels = pixmap.data().as_chunks().0.to_vec();
        let image = Image::new(width, height, pixels).context("the plot has no area")?;
        Ok(encode_png(&image)?)
    }
}
