//! The colours of the parts that the original has no art for.

use rccars_sim::MAX_SEATS;

use crate::draw::Rgba;

/// Under text, dark enough for white sand.
pub(super) const PANEL: Rgba = [8, 12, 26, 185];
pub(super) const CAPTION: Rgba = [190, 202, 222, 255];
pub(super) const BEST: Rgba = [255, 225, 60, 255];
/// Under a split that is ahead of the best lap, and one that is behind it.
pub(super) const FASTER: Rgba = [16, 140, 58, 240];
pub(super) const SLOWER: Rgba = [200, 32, 36, 240];
pub(super) const SEATS: [Rgba; MAX_SEATS] = [
    [255, 255, 255, 255],
    [92, 200, 255, 255],
    [120, 230, 110, 255],
    [255, 120, 170, 255],
];
