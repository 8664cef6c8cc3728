//! Measures pictures whose margins differ from one install to the next.

use crate::draw::Rect;
use crate::ui::Picture;

/// Fainter texels are a glow or a shadow.
const LEAST_ALPHA: u8 = 96;

/// The middle of each texel of `picture` that can be seen, in UV.
pub(super) fn visible_texels(picture: &Picture) -> impl Iterator<Item = [f32; 2]> + use<> {
    let levels = picture.texture.levels().unwrap_or_default();
    levels.into_iter().take(1).flat_map(|image| {
        let [width, height] = [image.width(), image.height()];
        (0..width * height)
            .map(move |index| [index % width, index / width])
            .filter(move |&[x, y]| image.pixel(x, y)[3] >= LEAST_ALPHA)
            .map(move |[x, y]| {
                [
                    (x as f32 + 0.5) / width as f32,
                    (y as f32 + 0.5) / height as f32,
                ]
            })
    })
}

/// The part of `picture` that can be seen, in UV. Of a clear picture it is the whole.
pub(super) fn visible_bounds(picture: &Picture) -> Rect {
    bounds(visible_texels(picture)).unwrap_or(Rect::UNIT)
}

/// The least rectangle round `points`.
pub(super) fn bounds(points: impl Iterator<Item = [f32; 2]>) -> Option<Rect> {
    let [left, top, right, bottom] = points.map(|[x, y]| [x, y, x, y]).reduce(|a, b| {
        [
            a[0].min(b[0]),
            a[1].min(b[1]),
            a[2].max(b[2]),
            a[3].max(b[3]),
        ]
    })?;
    Some(Rect::new(left, top, right - left, bottom - top))
}
