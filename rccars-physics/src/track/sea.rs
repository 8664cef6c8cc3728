//! The waves of a sea, and the shore along which they die out.

use rccars_formats::scene::Volume;
use rccars_formats::slider::SliderReader;
use rccars_formats::{Install, Warnings};

use super::{Tree, Triangle, checked_reach};
use crate::geometry::{UP, Vec3, horizontal, unit};

/// Corners are joined on a grid of this many metres.
const WELD: f32 = 0.01;
/// An edge with sea this far to both sides, in metres, is a seam between tiles and no shore.
const SEAM_PROBE: f32 = 0.05;
/// No sea slider may stand higher, whatever range its file declares.
const MAX_POSITION: i32 = 10_000;

/// A straight swell, and rings that close in on a centre.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Waves {
    /// From the sea's faces up to its still level, in metres.
    pub offset: f32,
    /// In metres.
    pub swell_amplitude: f32,
    /// The unit (x, z) direction that the swell comes from.
    pub swell_direction: [f32; 2],
    /// In rad/m.
    pub swell_wave_number: f32,
    /// In m/s.
    pub swell_speed: f32,
    /// In metres.
    pub ring_amplitude: f32,
    /// The (x, z) centre of the rings.
    pub ring_centre: [f32; 2],
    /// Their wavelength over 2π, in metres.
    pub ring_length: f32,
    /// In rad/s.
    pub ring_rate: f32,
    /// From the still level up to the surface at the shore, in metres.
    pub shore_lift: f32,
    /// Waves die out within this many metres of the shore; 0 for not at all.
    pub calm_radius: f32,
}

impl Waves {
    /// Reads a sea's slider group.
    pub(crate) fn load(install: &Install, group: &str, warnings: &mut Warnings) -> Self {
        let mut sliders = SliderReader::open(install, group, warnings);
        let mut raw = |key: &str, absent: i32| match sliders.get(key) {
            Some(slider) if slider.raw.min(slider.max) > MAX_POSITION => {
                sliders.raw_within(key, absent, [0, MAX_POSITION]) as f32
            }
            Some(slider) => slider.raw.min(slider.max).max(0) as f32,
            None => absent as f32,
        };
        let (sin, cos) = libm::sincosf((raw("angle", 0) * 10.0).to_radians());
        Self {
            offset: raw("offset", 50) / 100.0 - 0.5,
            swell_amplitude: raw("amp", 0) / 100.0,
            swell_direction: [cos, sin],
            swell_wave_number: raw("period", 0) / 10.0,
            swell_speed: raw("speed", 0) / 100.0,
            ring_amplitude: raw("amp2", 0) / 100.0,
            ring_centre: [raw("posX", 500) - 500.0, raw("posZ", 500) - 500.0],
            ring_length: raw("length2", 100).max(1.0) / 100.0,
            ring_rate: raw("period2", 0) / 10.0,
            shore_lift: raw("magnetOffset", 50) / 100.0 - 0.5,
            calm_radius: raw("magnetRadius", 0) / 20.0,
        }
    }

    /// The phase of the rings at an (x, z) place. They crest where its sine is 1.
    pub fn ring_phase(&self, [x, z]: [f32; 2], time: f32) -> f32 {
        let dx = x - self.ring_centre[0];
        let dz = z - self.ring_centre[1];
        (dx * dx + dz * dz).sqrt() / self.ring_length + self.ring_rate * time
    }

    /// How far the surface is above the still level, `shore` metres from the shore.
    pub fn rise(&self, [x, z]: [f32; 2], shore: f32, time: f32) -> f32 {
        let along =
            x * self.swell_direction[0] + z * self.swell_direction[1] + self.swell_speed * time;
        let swell =
            self.swell_amplitude * (0.75 * libm::sinf(self.swell_wave_number * along) + 0.25);
        let rings = self.ring_amplitude * libm::sinf(self.ring_phase([x, z], time));
        let open = if shore < self.calm_radius {
            shore.max(0.0) / self.calm_radius
        } else {
            1.0
        };
        (1.0 - open) * self.shore_lift + open * (swell + rings)
    }
}

/// One sea of a track.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Sea {
    #[serde(skip)]
    name: String,
    waves: Waves,
    /// The outline at height 0, each edge a triangle without area.
    shore: Tree,
    /// The (x, z) ends of its edges.
    corners: Vec<[f32; 2]>,
    /// Where the outline counts as shore, if not everywhere.
    shore_region: Option<Volume>,
    /// The height of the sea's faces in the scene.
    height: f32,
}

impl Sea {
    /// `tiles` are the drawn triangles, which must be in range.
    pub(super) fn new(
        name: &str,
        waves: Waves,
        tiles: &[[Vec3; 3]],
        shore_region: Option<Volume>,
    ) -> Self {
        let height = tiles.first().map_or(0.0, |corners| corners[0].y);
        let outline = outline(tiles);
        let ends = outline.iter().flat_map(|edge| &edge.corners[..2]);
        let mut corners: Vec<_> = ends.map(|end| [end.x, end.z]).collect();
        corners.sort_by_key(|corner| corner.map(f32::to_bits));
        corners.dedup();
        Self {
            corners,
            name: name.to_owned(),
            waves,
            shore: Tree::new(&outline),
            shore_region,
            height,
        }
    }

    /// The name of its node, such as `more1`.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Its waves.
    pub fn waves(&self) -> &Waves {
        &self.waves
    }

    /// The metres from an (x, z) place to the shore, or `limit` if that is less.
    pub fn shore_distance(&self, [x, z]: [f32; 2], limit: f32) -> f32 {
        if self
            .shore_region
            .as_ref()
            .is_some_and(|region| !region.contains([x, self.height, z]))
        {
            return limit;
        }
        let point = Vec3::new(x, 0.0, z);
        checked_reach(point, limit)
            .and_then(|reach| self.shore.search().distance(point, reach))
            .unwrap_or(limit)
    }

    /// The (x, z) corner of the sea's outline that is nearest to a place.
    pub fn nearest_shore_corner(&self, [x, z]: [f32; 2]) -> Option<[f32; 2]> {
        let squared = |corner: &[f32; 2]| {
            let across = corner[0] - x;
            let along = corner[1] - z;
            across * across + along * along
        };
        self.corners
            .iter()
            .copied()
            .min_by(|a, b| squared(a).total_cmp(&squared(b)))
    }

    /// How far the surface is above the still level at an (x, z) place.
    pub(crate) fn rise(&self, place: [f32; 2], time: f32) -> f32 {
        self.waves.rise(
            place,
            self.shore_distance(place, self.waves.calm_radius),
            time,
        )
    }
}

/// The edges that have sea on one side only.
fn outline(tiles: &[[Vec3; 3]]) -> Vec<Triangle> {
    let flat: Vec<_> = tiles
        .iter()
        .map(|corners| Triangle::plain(corners.map(horizontal)))
        .collect();
    let cell = |corner: Vec3| {
        let [x, z] = [corner.x, corner.z].map(|value| (value / WELD).round() as i64);
        (x << 32) + z
    };
    let mut edges = Vec::with_capacity(3 * flat.len());
    for triangle in &flat {
        let [a, b, c] = triangle.corners;
        let [cell_a, cell_b, cell_c] = triangle.corners.map(cell);
        for (from, to, ends) in [
            (a, b, [cell_a, cell_b]),
            (b, c, [cell_b, cell_c]),
            (c, a, [cell_c, cell_a]),
        ] {
            edges.push(([ends[0].min(ends[1]), ends[0].max(ends[1])], from, to));
        }
    }
    edges.sort_unstable_by_key(|&(ends, ..)| ends);
    let area = Tree::new(&flat);
    let is_seam = |from: Vec3, to: Vec3| {
        let middle = (from + to) * 0.5;
        let aside = unit((to - from).cross(&UP)).unwrap_or_default() * SEAM_PROBE;
        [middle + aside, middle - aside]
            .into_iter()
            .all(|point| area.cast(point + UP, -UP, 2.0).is_some())
    };
    edges
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|uses| uses.len() == 1)
        .map(|uses| uses[0])
        .filter(|&(_, from, to)| !is_seam(from, to))
        .map(|(_, from, to)| Triangle::plain([from, to, to]))
        .collect()
}
