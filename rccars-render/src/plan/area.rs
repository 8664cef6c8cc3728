//! From rectangles of the frame to pixels of a target.

use ash::vk;
use rccars_fx::draw::Rect;

/// Vulkan guarantees viewports with sides this long, and any that are no larger than their target.
const PROMISED_VIEWPORT: f32 = 4096.0;

/// Where draws land on a target. Never empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub(crate) viewport: vk::Viewport,
    pub(crate) scissor: vk::Rect2D,
}

impl Area {
    /// A view's part of the target, if any of it is on there.
    pub(crate) fn of_view(viewport: Rect, frame: [u32; 2], target: [u32; 2]) -> Option<Self> {
        let scaled = scale(viewport, frame, target);
        let longest = target.map(|side| (side as f32 + 0.5).max(PROMISED_VIEWPORT));
        let scissor = pixels_within(scaled, target)?;
        (scaled.width <= longest[0] && scaled.height <= longest[1]).then(|| {
            let width = scaled.width.min(longest[0].floor());
            let height = scaled.height.min(longest[1].floor());
            Self {
                viewport: to_viewport(Rect {
                    width,
                    height,
                    ..scaled
                }),
                scissor,
            }
        })
    }

    /// The whole target, cut down to `clip`.
    pub(crate) fn of_canvas(clip: Option<Rect>, frame: [u32; 2], target: [u32; 2]) -> Option<Self> {
        let whole = Rect::new(0.0, 0.0, target[0] as f32, target[1] as f32);
        let scissor = pixels_within(
            clip.map_or(whole, |clip| scale(clip, frame, target)),
            target,
        )?;
        Some(Self {
            viewport: to_viewport(whole),
            scissor,
        })
    }

    /// Whether both set the same viewport and scissor.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let rect =
            |viewport: &vk::Viewport| [viewport.x, viewport.y, viewport.width, viewport.height];
        self.scissor == other.scissor && rect(&self.viewport) == rect(&other.viewport)
    }

    pub(crate) fn covers(&self, target: [u32; 2]) -> bool {
        [self.scissor.extent.width, self.scissor.extent.height] == target
    }
}

fn scale(rect: Rect, frame: [u32; 2], target: [u32; 2]) -> Rect {
    let [x, y] = [0, 1].map(|axis| target[axis] as f32 / frame[axis] as f32);
    Rect::new(rect.x * x, rect.y * y, rect.width * x, rect.height * y)
}

fn to_viewport(
    Rect {
        x,
        y,
        width,
        height,
    }: Rect,
) -> vk::Viewport {
    vk::Viewport {
        x,
        y,
        width,
        height,
        min_depth: 0.0,
        max_depth: 1.0,
    }
}

fn pixels_within(rect: Rect, target: [u32; 2]) -> Option<vk::Rect2D> {
    // The cast takes NaN and all that is negative to 0.
    let edge = |at: f32, axis: usize| (at.round() as u32).min(target[axis]);
    let left = edge(rect.x, 0);
    let right = edge(rect.x + rect.width, 0);
    let top = edge(rect.y, 1);
    let bottom = edge(rect.y + rect.height, 1);
    (left < right && top < bottom).then(|| vk::Rect2D {
        offset: vk::Offset2D {
            x: left as i32,
            y: top as i32,
        },
        extent: vk::Extent2D {
            width: right - left,
            height: bottom - top,
        },
    })
}
