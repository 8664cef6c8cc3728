//! A renderer's settings: those that are fixed at its start, and those that can change.

use std::ops::RangeInclusive;

/// The choices that are fixed for a renderer's life.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// An index into [`gpu_names`](crate::Renderer::gpu_names), or a part of a name in any letter case.
    /// `None` takes the most capable GPU.
    pub gpu: Option<String>,
    /// Turns on the Khronos validation layer, with its synchronisation checks, if it is installed.
    ///
    /// Keep to one validated renderer at a time in a process. The layer (1.3.239 at least) can crash
    /// if one thread draws while another starts or drops a renderer.
    pub validation: bool,
}

/// The choices that can change between frames. A value out of range, or beyond the GPU, is
/// lowered to the nearest that works.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Samples per pixel against jagged edges: 1, 2, 4 or 8.
    pub msaa: u32,
    /// The most texture samples along a slanting surface: 1 to 16, and 1 on a software driver.
    pub anisotropy: u32,
    /// The world's resolution over the picture's, within [`Options::RENDER_SCALES`]. The canvas
    /// always has the picture's.
    pub render_scale: f32,
    /// Multiplies the distance between the sea's vertices, within [`Options::SEA_SPACINGS`].
    pub sea_spacing: f32,
    /// Whether a window waits for the display's refresh.
    pub vsync: bool,
    /// The most frames a second that a window shows.
    pub frame_limit: Option<u32>,
}

impl Default for Options {
    /// For a graphics card.
    fn default() -> Self {
        Self {
            msaa: 4,
            anisotropy: 16,
            render_scale: 1.0,
            sea_spacing: 1.0,
            vsync: true,
            frame_limit: None,
        }
    }
}

impl Options {
    /// The range of [`render_scale`](Self::render_scale).
    pub const RENDER_SCALES: RangeInclusive<f32> = 0.25..=2.0;
    /// The range of [`sea_spacing`](Self::sea_spacing).
    pub const SEA_SPACINGS: RangeInclusive<f32> = 1.0..=16.0;
    const MOST_SAMPLES: u32 = 8;
    const MOST_ANISOTROPY: u32 = 16;

    /// For a driver that draws on the CPU: the cheapest filtering and a coarser sea.
    pub fn software() -> Self {
        Self {
            msaa: 1,
            anisotropy: 1,
            sea_spacing: 3.0,
            ..Self::default()
        }
    }

    /// The nearest options that work, given a bit for each possible sample count.
    pub(crate) fn limited(self, sample_counts: u32, most_anisotropy: u32) -> Self {
        let within = |value: f32, range: RangeInclusive<f32>| {
            if value.is_nan() {
                1.0
            } else {
                value.clamp(*range.start(), *range.end())
            }
        };
        let mut counts = (0..=Self::MOST_SAMPLES.ilog2())
            .rev()
            .map(|power| 1 << power);
        Self {
            msaa: counts
                .find(|&count| count <= self.msaa && sample_counts & count != 0)
                .unwrap_or(1),
            anisotropy: self
                .anisotropy
                .min(most_anisotropy)
                .clamp(1, Self::MOST_ANISOTROPY),
            render_scale: within(self.render_scale, Self::RENDER_SCALES),
            sea_spacing: within(self.sea_spacing, Self::SEA_SPACINGS),
            vsync: self.vsync,
            frame_limit: self.frame_limit.filter(|&limit| limit > 0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_count_the_gpu_lacks_falls_to_the_next_below() {
        let got = |msaa| {
            Options {
                msaa,
                ..Options::default()
            }
            .limited(1 | 4, 16)
            .msaa
        };
        assert_eq!([0, 1, 2, 3, 4, 8, 999].map(got), [1, 1, 1, 1, 4, 4, 4]);
    }

    #[test]
    fn senseless_values_become_usable_ones() {
        let wild = Options {
            anisotropy: 99,
            render_scale: f32::NAN,
            sea_spacing: -3.0,
            frame_limit: Some(0),
            ..Options::default()
        };
        let expected = Options {
            anisotropy: 8,
            ..Options::default()
        };
        assert_eq!(wild.limited(1 | 4, 8), expected);
    }
}
