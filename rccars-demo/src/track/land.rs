//! Sculpting the ground.

use super::field::Field;
use super::trail::Trail;
use super::{GRID, Path, Station};
use crate::kit::math::{depth_in_polygon, floor, fract, length, mix, profile, smoothstep};
use crate::kit::noise::{cellular, fractal, smooth};

/// A function of a point on the plan.
pub(crate) type PlanFunction<'a> = &'a (dyn Fn([f32; 2]) -> f32 + Sync);

/// The height of the ground while it is being shaped. Later operations override earlier ones.
pub(crate) struct Land {
    pub(super) height: Field,
}

/// How rock walls rise.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cliffs {
    /// Metres from foot to top, on average.
    pub(crate) height: f32,
    /// Metres from foot to top on the plan.
    pub(crate) run: f32,
    /// The thickness of a bed of rock in metres. Each bed ends in a ledge.
    pub(crate) bed: f32,
}

impl Land {
    /// Gently rolling ground that follows the heights of `path`, apart from its bridges.
    pub(crate) fn around(path: &Path) -> Self {
        let mut stations = path.stations(4.0);
        stations.retain(|station| !station.raised);
        let level = Field::from_fn(GRID.coarser(8), &|[x, z]| {
            let mut sum = 0.0;
            let mut total = 0.0;
            for Station { position, .. } in &stations {
                let squared =
                    (position.x - x) * (position.x - x) + (position.z - z) * (position.z - z);
                let weight = 1.0 / ((squared + 30.0) * (squared + 30.0));
                sum += weight * position.y;
                total += weight;
            }
            sum / total
        });
        let rolling = |[x, z]: [f32; 2]| 0.15 + 0.3 * fractal(x / 11.0, z / 11.0, 2, 1);
        Self {
            height: Field::from_fn(GRID, &|point| level.at(point) + rolling(point)),
        }
    }

    /// Replaces each height by `change(point, height)`.
    pub(crate) fn shape(&mut self, change: &(dyn Fn([f32; 2], f32) -> f32 + Sync)) {
        self.height.change(change);
    }

    /// Raises rock wherever `inside` is positive; it gives the metres from the rock's foot.
    pub(crate) fn cliffs(&mut self, cliffs: Cliffs, inside: PlanFunction) {
        self.shape(&|point @ [x, z], height| {
            let inside = inside(point);
            if inside < -3.0 {
                return height;
            }
            // Cells break the wall into buttresses, each with a leaning face of its own.
            let block = cellular(x / 192.0, z / 192.0, [44, 44], 5);
            let jut = 2.2 * (block.value - 0.5) + 0.9 * (block.offset[0] - block.offset[1]);
            let depth = inside
                + 1.6 * smooth(x / 9.0, z / 9.0, 2)
                + jut * smoothstep(0.0, 0.3, block.border);
            let top = cliffs.height * (1.0 + 0.45 * smooth(x / 27.0, z / 27.0, 3));
            let rise = top
                * profile(
                    &[(0.0, 0.0), (0.75, 0.86), (1.2, 1.0), (4.0, 1.25)],
                    depth / cliffs.run,
                );
            let beds = rise / cliffs.bed;
            let ledged = (floor(beds) as f32 + smoothstep(0.0, 0.72, fract(beds))) * cliffs.bed;
            height + 0.45 * smoothstep(-2.5, 0.5, depth) + mix(rise, ledged, 0.85)
        });
        self.remove_spikes();
    }

    /// Knocks off the spikes that are left where a wall is thin.
    fn remove_spikes(&mut self) {
        let before = self.height.clone();
        self.shape(&|[x, z], height| {
            let around = [[1.2, 0.0], [-1.2, 0.0], [0.0, 1.2], [0.0, -1.2]];
            height.min(
                0.55 + around
                    .iter()
                    .map(|[dx, dz]| before.at([x + dx, z + dz]))
                    .sum::<f32>()
                    / 4.0,
            )
        });
    }

    /// Lets the land down into a sea at height 0. `inland` gives the metres from the waterline.
    pub(crate) fn shore(&mut self, inland: PlanFunction) {
        const BEACH: [(f32, f32); 8] = [
            (-30.0, -3.0),
            (-12.0, -1.3),
            (-4.0, -0.33),
            (0.0, 0.0),
            (5.0, 0.36),
            (12.0, 0.8),
            (24.0, 2.8),
            (45.0, 9.0),
        ];
        self.shape(&|point @ [x, z], height| {
            height.min(profile(
                &BEACH,
                inland(point) + 1.2 * smooth(x / 10.0, z / 10.0, 4),
            ))
        });
    }

    /// Sinks what lies far outside the lap and the `headlands`, each a centre and a radius, so that
    /// the land is an island with a ragged coast.
    pub(crate) fn island(&mut self, lap: &Path, headlands: &[([f32; 2], f32)]) {
        /// Metres from the lap to the coast, on average.
        const REACH: f32 = 26.0;
        let outline: Vec<_> = lap.stations(10.0)[1..].iter().map(Station::plan).collect();
        let inside = region(&outline);
        let coast = Field::from_fn(GRID.coarser(2), &|point @ [x, z]| {
            let inland = headlands
                .iter()
                .map(|&(centre, radius)| circle(point, centre, radius))
                .fold(inside.at(point) + REACH, f32::max);
            let rim = -GRID.corner[0] - x.abs().max(z.abs()) - 2.0;
            (inland + 4.0 * smooth(x / 19.0, z / 19.0, 6)).min(rim)
                + 2.0 * smooth(x / 7.0, z / 7.0, 7)
        });
        self.shape(&|point, height| height.min(-3.0 + 2.6 * coast.at(point).max(0.0)));
    }

    /// Levels the ground to a trail, easing off over `shoulder` metres to each side.
    pub(crate) fn grade(&mut self, trail: &Trail, shoulder: f32) {
        /// The least room under a bridge, in metres.
        const UNDER_BRIDGE: f32 = 0.6;
        self.shape(&|point, height| {
            let edge = trail.edge(point);
            if edge >= shoulder {
                return height;
            }
            let level = trail.height(point);
            let graded = mix(
                height.min(level - UNDER_BRIDGE),
                level,
                trail.grounded(point),
            );
            mix(height, graded, smoothstep(shoulder, 0.0, edge))
        });
    }

    /// Cuts a bed `depth` metres below a trail, with banks that rise by `steepness`.
    pub(crate) fn carve(&mut self, trail: &Trail, depth: f32, steepness: f32) {
        self.shape(&|point, height| {
            let edge = trail.edge(point);
            let bank = (edge - 0.8).max(0.0);
            let bed = trail.height(point) + depth * (2.0 * smoothstep(-1.2, 1.2, edge) - 1.0);
            height.min(bed + steepness * bank * (1.0 + 0.15 * bank))
        });
    }

    /// Levels a round place at height `y`.
    pub(crate) fn pad(&mut self, centre: [f32; 2], radius: f32, y: f32) {
        const BANK: f32 = 3.0;
        self.height
            .change_near(centre, radius + BANK, &|[x, z], height| {
                mix(
                    y,
                    height,
                    smoothstep(radius, radius + BANK, length(x - centre[0], z - centre[1])),
                )
            });
    }

    /// Heaps a jump across a path: a long face up to `rise` metres, and a short drop.
    pub(crate) fn jump(&mut self, path: &Path, at: [f32; 2], rise: f32) {
        const SIDE_VIEW: [(f32, f32); 5] = [
            (-4.0, 0.0),
            (-2.4, 0.22),
            (0.0, 1.0),
            (0.5, 1.0),
            (2.4, 0.0),
        ];
        let lip = path.nearest(at).0;
        self.height
            .change_near(lip.plan(), lip.half_width + 5.0, &|point, height| {
                let across = smoothstep(
                    lip.half_width + 1.5,
                    lip.half_width,
                    lip.left_of(point).abs(),
                );
                height + rise * across * profile(&SIDE_VIEW, lip.ahead_of(point))
            });
    }
}

/// Metres inside a polygon, with its corners rounded off; negative outside.
pub(crate) fn region(outline: &[[f32; 2]]) -> Field {
    let sharp = Field::from_fn(GRID.coarser(8), &|point| depth_in_polygon(point, outline));
    Field::from_fn(GRID.coarser(4), &|[x, z]| {
        let around = [[2.0, 1.0], [-1.0, 2.0], [-2.0, -1.0], [1.0, -2.0]];
        around
            .iter()
            .map(|[dx, dz]| sharp.at([x + dx, z + dz]))
            .sum::<f32>()
            / 4.0
    })
}

/// Metres inside a circle; negative outside.
pub(crate) fn circle([x, z]: [f32; 2], centre: [f32; 2], radius: f32) -> f32 {
    radius - length(x - centre[0], z - centre[1])
}
