//! Water levels.

use super::{MAX_REACH, Sea, Track, Tree, Triangle, WaterKind, checked_reach};
use crate::geometry::{UP, Vec3};
use crate::simd::{Region, load};

/// A stream or pool further above a point than this, in metres, may lie on a floor between them.
const SHALLOW_DEPTH: f32 = 0.5;

/// The water over or under a point.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Water {
    /// The height of its surface without waves.
    pub level: f32,
    /// A sea, a stream or a pool.
    pub kind: WaterKind,
}

/// All the water that cars feel, as triangles at the still level.
#[derive(Debug, Clone, serde::Serialize)]
pub(super) struct WaterBodies {
    tree: Tree,
    kinds: Vec<WaterKind>,
    pub(super) seas: Vec<Sea>,
    /// No water lies above this height, which settles most questions about a car.
    #[serde(skip)]
    top: f32,
}

impl WaterBodies {
    /// The seas that `faces` belong to must be added before any query.
    pub(super) fn new(faces: Vec<(Triangle, WaterKind)>) -> Self {
        let (triangles, kinds): (Vec<_>, _) = faces.into_iter().unzip();
        let highest = triangles.iter().map(|triangle| triangle.bounds().max.y);
        Self {
            tree: Tree::new(&triangles),
            kinds,
            seas: Vec::new(),
            top: highest.fold(f32::NEG_INFINITY, f32::max),
        }
    }

    fn first(&self, point: Vec3, direction: Vec3, range: f32) -> Option<Water> {
        let hit = self
            .tree
            .cast(point, direction, checked_reach(point, range)?)?;
        Some(Water {
            level: hit.point.y,
            kind: self.kinds[hit.triangle.index()],
        })
    }
}

impl Track {
    /// The seas, numbered as in [`WaterKind::Sea`].
    pub fn seas(&self) -> &[Sea] {
        &self.water.seas
    }

    /// The sea that drives the foam and the breakers: `more1`, else the first.
    pub fn main_sea(&self) -> Option<&Sea> {
        self.seas()
            .iter()
            .find(|sea| sea.name() == "more1")
            .or(self.seas().first())
    }

    /// The nearest water straight above `point`, else the nearest below, within `range` metres.
    pub fn water_at(&self, point: Vec3, range: f32) -> Option<Water> {
        self.water
            .first(point, UP, range)
            .or_else(|| self.water.first(point, -UP, range))
    }

    /// The water that `point` is under, at any depth. A pool on the floor above does not count.
    #[inline]
    pub fn water_over(&self, point: Vec3) -> Option<Water> {
        if point.y > self.water.top {
            return None;
        }
        self.water.first(point, UP, MAX_REACH).filter(|water| {
            let depth = water.level - point.y;
            matches!(water.kind, WaterKind::Sea(_))
                || depth <= SHALLOW_DEPTH
                || self.cast(point, UP, depth).is_none()
        })
    }

    /// [The water at](Self::water_at) `point`, except that a pool on the floor above does not count.
    pub fn water_around(&self, point: Vec3, range: f32) -> Option<Water> {
        self.water_over(point)
            .filter(|water| water.level - point.y <= range)
            .or_else(|| self.water.first(point, -UP, range))
    }

    /// The height of [the water around](Self::water_around) `point` with its waves, `time` seconds after
    /// the track was loaded.
    pub fn wave_level(&self, point: Vec3, range: f32, time: f32) -> Option<f32> {
        let water = self.water_around(point, range)?;
        Some(match water.kind {
            WaterKind::Sea(index) => {
                water.level + self.seas()[index].rise([point.x, point.z], time)
            }
            _ => water.level,
        })
    }

    /// False only if no point in `region` is under water. It is quicker than asking for each.
    #[inline]
    pub(crate) fn may_be_wet(&self, region: &Region) -> bool {
        let column = Region {
            min: region.min,
            max: region.max + load(UP * MAX_REACH),
        };
        region.bottom() <= self.water.top && self.water.tree.search().may_reach(column)
    }
}
