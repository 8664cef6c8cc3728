//! Flat pictures over the views: the cockpit, menus and the lens flare.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::{Blend, Rgba, Texture, WHITE};

/// An upright rectangle, measured from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// Its left edge.
    pub x: f32,
    /// Its top edge.
    pub y: f32,
    /// Its width.
    pub width: f32,
    /// Its height.
    pub height: f32,
}

impl Rect {
    /// The whole of a texture, in UV.
    pub const UNIT: Self = Self::new(0.0, 0.0, 1.0, 1.0);

    /// From its top left corner and size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    /// From its middle and size.
    pub fn centred([x, y]: [f32; 2], [width, height]: [f32; 2]) -> Self {
        Self::new(x - width / 2.0, y - height / 2.0, width, height)
    }

    /// Its middle.
    pub fn centre(&self) -> [f32; 2] {
        [self.x + self.width / 2.0, self.y + self.height / 2.0]
    }

    /// Width over height.
    pub fn aspect(&self) -> f32 {
        self.width / self.height
    }

    /// Top left, top right, bottom right, bottom left.
    pub(crate) fn corners(&self) -> [[f32; 2]; 4] {
        let right = self.x + self.width;
        let bottom = self.y + self.height;
        [
            [self.x, self.y],
            [right, self.y],
            [right, bottom],
            [self.x, bottom],
        ]
    }
}

/// Four corners in order round its edge, either way. Repeat one for a triangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[non_exhaustive]
pub struct Quad {
    /// In pixels from the frame's top left.
    pub corners: [[f32; 2]; 4],
    /// Each corner's place in the texture, 0 to 1, clamped at the edges.
    pub uvs: [[f32; 2]; 4],
    /// Each corner's tint.
    pub colours: [Rgba; 4],
}

impl Quad {
    /// A whole texture, untinted, on `area`.
    pub fn new(area: Rect) -> Self {
        Self {
            corners: area.corners(),
            uvs: Rect::UNIT.corners(),
            colours: [WHITE; 4],
        }
    }

    /// Shows only this part of the texture, in UV. A negative size mirrors it.
    pub(crate) fn showing(self, part: Rect) -> Self {
        Self {
            uvs: part.corners(),
            ..self
        }
    }

    /// Gives all corners one tint.
    pub fn tinted(self, colour: Rgba) -> Self {
        Self {
            colours: [colour; 4],
            ..self
        }
    }
}

/// Consecutive quads that are drawn alike.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CanvasRun {
    /// `None` is plain white.
    pub texture: Option<Arc<Texture>>,
    /// How they are blended.
    pub blend: Blend,
    /// Nothing is drawn outside this, in pixels.
    pub clip: Option<Rect>,
    /// Into [`Canvas::quads`].
    pub quads: Range<u32>,
}

/// Quads in pixels, each drawn over those before it, with no depth or fog.
#[derive(Clone, Debug, Default)]
pub struct Canvas {
    quads: Vec<Quad>,
    runs: Vec<CanvasRun>,
    clip: Option<Rect>,
    /// Runs before this one take no more quads, as an inset lies over them.
    first_open_run: usize,
}

impl Canvas {
    /// Draws a textured quad, alpha-blended.
    pub fn draw(&mut self, texture: &Arc<Texture>, quad: Quad) {
        self.draw_blended(Some(texture), Blend::Alpha, quad);
    }

    /// Draws a quad in its corners' colours, alpha-blended.
    pub fn fill(&mut self, quad: Quad) {
        self.draw_blended(None, Blend::Alpha, quad);
    }

    /// Draws a quad in any blend mode.
    pub fn draw_blended(&mut self, texture: Option<&Arc<Texture>>, blend: Blend, quad: Quad) {
        let index = self.quads.len() as u32;
        self.quads.push(quad);
        let clip = self.clip;
        let alike = |run: &CanvasRun| {
            run.texture.as_ref().map(Arc::as_ptr) == texture.map(Arc::as_ptr)
                && (run.blend, run.clip) == (blend, clip)
        };
        match self.runs[self.first_open_run..].last_mut() {
            Some(run) if alike(run) => run.quads.end = index + 1,
            _ => {
                let texture = texture.cloned();
                let quads = index..index + 1;
                self.runs.push(CanvasRun {
                    texture,
                    blend,
                    clip,
                    quads,
                });
            }
        }
    }

    /// Keeps the quads that follow inside a rectangle of pixels, or lets them go anywhere again.
    pub fn set_clip(&mut self, clip: Option<Rect>) {
        self.clip = clip;
    }

    /// Every quad, in order.
    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// The quads, grouped by how they are drawn.
    pub fn runs(&self) -> &[CanvasRun] {
        &self.runs
    }

    /// Ends the last run and returns the number of runs.
    pub(super) fn close_run(&mut self) -> usize {
        self.first_open_run = self.runs.len();
        self.first_open_run
    }

    pub(super) fn clear(&mut self) {
        self.quads.clear();
        self.runs.clear();
        self.clip = None;
        self.first_open_run = 0;
    }
}
