//! Drawing a lap onto a track's map.

use crate::{Color, Picture};

const OUTLINE: Color = Color::hex(0x2A2420);
const ROUTE: Color = Color::hex(0xFFF8E8);
const CHECKPOINT: Color = Color::hex(0xFF8A1C);

/// What a map shows of a lap. All points are in the map's pixels.
#[derive(Clone, Copy, Debug)]
pub struct LapOnMap<'a> {
    /// The line of the lap. Its last point repeats its first.
    pub line: &'a [[f32; 2]],
    /// The checkpoints.
    pub checkpoints: &'a [[f32; 2]],
    /// The dots that show a shortcut.
    pub shortcut: &'a [[f32; 2]],
    /// The width of the line with its outline, in pixels.
    pub width: f32,
}

impl LapOnMap<'_> {
    /// Draws the lap over `map`.
    pub fn draw(&self, map: &mut Picture) {
        let width = self.width;
        for &dot in self.shortcut {
            map.disc(dot, 0.35 * width, OUTLINE);
            map.disc(dot, 0.21 * width, ROUTE);
        }
        map.polyline(self.line, width, OUTLINE);
        map.polyline(self.line, 0.6 * width, ROUTE);
        for &checkpoint in self.checkpoints {
            map.disc(checkpoint, 0.74 * width, OUTLINE);
            map.disc(checkpoint, 0.52 * width, CHECKPOINT);
        }
    }
}
