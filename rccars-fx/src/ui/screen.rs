//! From layout units to pixels.

use crate::draw::Rect;

/// Which edge something keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// The left or the top.
    Start,
    /// The middle.
    Centre,
    /// The right or the bottom.
    End,
}

impl Align {
    /// The share of the spare room that goes before.
    pub(super) fn share(self) -> f32 {
        match self {
            Self::Start => 0.0,
            Self::Centre => 0.5,
            Self::End => 1.0,
        }
    }
}

/// An area of the frame, and the size of a layout unit in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    area: Rect,
    scale: f32,
}

impl Screen {
    /// The width and height of the original's screen, in units.
    pub(crate) const SIZE: [f32; 2] = [800.0, 600.0];

    /// The largest scale at which the original's screen fits in `area`, which is in pixels.
    pub fn new(area: Rect) -> Self {
        let scale = (area.width / Self::SIZE[0]).min(area.height / Self::SIZE[1]);
        Self {
            area,
            scale: scale.max(f32::EPSILON),
        }
    }

    /// Another area, with units `factor` times as large as this screen's.
    pub(crate) fn within(self, area: Rect, factor: f32) -> Self {
        Self {
            area,
            scale: self.scale * factor,
        }
    }

    /// The original's screen, pinned across and down.
    pub fn pinned(self, across: Align, down: Align) -> Placement {
        let spare = [
            self.area.width - Self::SIZE[0] * self.scale,
            self.area.height - Self::SIZE[1] * self.scale,
        ];
        Placement {
            origin: [
                self.area.x + across.share() * spare[0],
                self.area.y + down.share() * spare[1],
            ],
            screen: self,
        }
    }

    /// The original's screen in the middle of this one.
    pub fn centred(self) -> Placement {
        self.pinned(Align::Centre, Align::Centre)
    }
}

/// Where the original's screen lies in the frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    origin: [f32; 2],
    screen: Screen,
}

impl Placement {
    /// The pixel at a point given in units.
    pub(crate) fn to_pixels(self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.origin[axis] + point[axis] * self.screen.scale)
    }

    /// The point, in units, at a pixel.
    pub fn to_units(self, pixel: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (pixel[axis] - self.origin[axis]) / self.screen.scale)
    }

    /// The pixels of a rectangle given in units.
    pub fn rect_to_pixels(self, rect: Rect) -> Rect {
        let [x, y] = self.to_pixels([rect.x, rect.y]);
        Rect::new(
            x,
            y,
            rect.width * self.screen.scale,
            rect.height * self.screen.scale,
        )
    }

    /// The whole screen in units, margins included.
    pub fn bounds(self) -> Rect {
        let Screen { area, scale } = self.screen;
        let [x, y] = self.to_units([area.x, area.y]);
        Rect::new(x, y, area.width / scale, area.height / scale)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gauges_keep_their_distance_from_the_edges_of_any_window() {
        for [width, height, margin, y] in [
            [800.0, 600.0, 87.5, 512.5],
            [1920.0, 1080.0, 157.5, 922.5],
            [5040.0, 2160.0, 315.0, 1845.0],
        ] {
            let screen = Screen::new(Rect::new(0.0, 0.0, width, height));
            let left = screen
                .pinned(Align::Start, Align::End)
                .to_pixels([87.5, 512.5]);
            let right = screen
                .pinned(Align::End, Align::End)
                .to_pixels([712.5, 512.5]);
            for (found, expected) in
                [left, right]
                    .concat()
                    .into_iter()
                    .zip([margin, y, width - margin, y])
            {
                assert!((found - expected).abs() < 0.01, "{left:?} {right:?}");
            }
        }
    }

    #[test]
    fn a_tall_window_is_scaled_by_its_width() {
        let placement = Screen::new(Rect::new(0.0, 0.0, 400.0, 900.0)).centred();
        assert_eq!(placement.bounds(), Rect::new(0.0, -600.0, 800.0, 1800.0));
    }
}
