//! How the seats share the screen.

use crate::draw::{Camera, Rect};
use crate::loader::Loader;

/// The width of the black strip between views, as a share of the screen's height.
const GAP: f32 = 10.0 / 480.0;
/// The original's vertical angle for two players, and the sensible range, in degrees.
const USUAL_ANGLE: i32 = 62;
const ANGLES: [i32; 2] = [20, 120];

#[derive(Debug, Clone, Copy)]
pub(super) struct Split {
    pub(super) views: usize,
    /// The vertical field of view of each view, in radians.
    pub(super) vertical_fov: f32,
}

impl Split {
    pub(super) const WHOLE: Self = Self {
        views: 1,
        vertical_fov: Camera::VERTICAL_FOV,
    };

    pub(super) fn load(views: usize, loader: &mut Loader<'_>) -> Self {
        let vertical_fov = if views == 2 {
            let angle = loader
                .sliders("Camera")
                .optional("splitScrAngle", USUAL_ANGLE);
            (angle.clamp(ANGLES[0], ANGLES[1]) as f32).to_radians()
        } else {
            Camera::VERTICAL_FOV
        };
        Self {
            views,
            vertical_fov,
        }
    }

    /// Two views are one above the other; three or four get a quarter each.
    pub(super) fn viewport(&self, screen: Rect, view: usize) -> Rect {
        let columns = self.views.div_ceil(2);
        let rows = self.views.min(2);
        let gap = (screen.height * GAP).round();
        let share = |length: f32, parts: usize, index: usize| {
            let part = if parts == 1 {
                length
            } else {
                ((length - gap) / 2.0).floor().max(1.0)
            };
            (index as f32 * (length - part), part)
        };
        let (x, width) = share(screen.width, columns, view % columns);
        let (y, height) = share(screen.height, rows, view / columns);
        Rect::new(screen.x + x, screen.y + y, width, height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Files;

    fn viewports(views: usize) -> Vec<[f32; 4]> {
        let split = Files::new().load(|loader| Split::load(views, loader));
        let rects =
            (0..split.views).map(|view| split.viewport(Rect::new(0.0, 0.0, 640.0, 480.0), view));
        rects
            .map(|rect| [rect.x, rect.y, rect.width, rect.height])
            .collect()
    }

    #[test]
    fn seats_share_the_screen_with_a_strip_between_them() {
        assert_eq!(viewports(1), [[0.0, 0.0, 640.0, 480.0]]);
        assert_eq!(
            viewports(2),
            [[0.0, 0.0, 640.0, 235.0], [0.0, 245.0, 640.0, 235.0]]
        );
        assert_eq!(
            viewports(3),
            [
                [0.0, 0.0, 315.0, 235.0],
                [325.0, 0.0, 315.0, 235.0],
                [0.0, 245.0, 315.0, 235.0]
            ]
        );
    }
}
