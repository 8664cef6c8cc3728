//! Cuts the sea's flat triangles into patches that a fixed grid makes fine enough.
//!
//! How finely an edge is divided depends on that edge alone, so the triangles on its two sides
//! agree and the lifted surface has no cracks.

use bytemuck::{Pod, Zeroable};
use nalgebra::{Point3, Vector3};
use rccars_fx::draw::{Frustum, Sea, SeaCorner, View};

/// Grid `n` has `2^n` steps along each edge.
pub(crate) const GRIDS: usize = 5;
const MOST_STEPS: f32 = (1 << (GRIDS - 1)) as f32;
/// The distance between vertices near the eye, in metres.
const FINEST_SPACING: f32 = 0.15;
/// The distance between vertices over their distance from the eye.
const SPACING_PER_METRE: f32 = 0.02;
/// Together these bound the work, whatever the triangles are.
const MOST_CUTS_DEEP: u32 = 40;
const MOST_CUTS: u32 = 1 << 14;

/// One instance of a grid.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Patch {
    /// The first is the farthest from the eye.
    corners: [SeaCorner; 3],
    /// Along the edge opposite each corner; powers of two.
    pub(crate) edge_steps: [f32; 3],
    /// The square of the first corner's distance from the eye.
    remoteness: f32,
}

/// What the cutting depends on.
pub(crate) struct Viewpoint {
    eye: Vector3<f32>,
    frustum: Frustum,
    /// How far the waves can move the surface, in metres.
    reach: f32,
    spacing: f32,
}

impl Viewpoint {
    pub(crate) fn new(view: &View, sea: &Sea, spacing: f32) -> Self {
        let reach =
            (sea.swell_amplitude.abs() + sea.ring_amplitude.abs()).max(sea.shore_lift.abs());
        Self {
            eye: view.camera.eye.coords,
            frustum: view.frustum(),
            reach,
            spacing,
        }
    }

    /// The steps that an edge should have, as the power of two nearest to the ideal.
    fn steps(&self, from: &SeaCorner, to: &SeaCorner) -> f32 {
        let (from, to) = (Vector3::from(from.position), Vector3::from(to.position));
        let length = (to - from).norm();
        // Not the exact distance to the edge, but the same bits from either end.
        let distance = ((from + to) / 2.0 - self.eye).norm() - length / 2.0;
        let ideal = length / (self.spacing * FINEST_SPACING.max(SPACING_PER_METRE * distance));
        let beyond_any_grid = 2.0 * MOST_STEPS;
        ((ideal * std::f32::consts::FRAC_1_SQRT_2).min(beyond_any_grid) as u32 + 1)
            .next_power_of_two() as f32
    }

    fn sees(&self, corners: &[SeaCorner; 3]) -> bool {
        let [a, b, c] = corners.map(|corner| Vector3::from(corner.position));
        let centre = (a + b + c) / 3.0;
        let radius = (a - centre)
            .norm_squared()
            .max((b - centre).norm_squared())
            .max((c - centre).norm_squared());
        radius.is_finite()
            && self
                .frustum
                .sees_sphere(&Point3::from(centre), radius.sqrt() + self.reach)
    }
}

/// The patches of one sea, by grid.
#[derive(Default)]
pub(crate) struct Patches {
    by_grid: [Vec<Patch>; GRIDS],
    cuts_left: u32,
}

impl Patches {
    /// Replaces the patches with those of `triangles` that may be seen.
    pub(crate) fn cut(&mut self, triangles: &[[SeaCorner; 3]], viewpoint: &Viewpoint) {
        self.by_grid.iter_mut().for_each(Vec::clear);
        self.cuts_left = MOST_CUTS;
        for triangle in triangles {
            self.add(triangle, viewpoint, 0);
        }
        for patches in &mut self.by_grid {
            patches.sort_unstable_by(|a, b| b.remoteness.total_cmp(&a.remoteness));
        }
    }

    /// Far to near.
    pub(crate) fn of_grid(&self, grid: usize) -> &[Patch] {
        &self.by_grid[grid]
    }

    fn add(&mut self, corners: &[SeaCorner; 3], viewpoint: &Viewpoint, depth: u32) {
        if !viewpoint.sees(corners) {
            return;
        }
        let edge = |opposite: usize| (&corners[(opposite + 1) % 3], &corners[(opposite + 2) % 3]);
        let steps = [0, 1, 2]
            .map(edge)
            .map(|(from, to)| viewpoint.steps(from, to));
        let length = |(from, to): (&SeaCorner, &SeaCorner)| {
            (Vector3::from(from.position) - Vector3::from(to.position)).norm_squared()
        };
        let too_long = (0..3).filter(|&opposite| steps[opposite] > MOST_STEPS);
        match too_long.max_by(|&a, &b| length(edge(a)).total_cmp(&length(edge(b)))) {
            Some(apex) if depth < MOST_CUTS_DEEP && self.cuts_left > 0 => {
                self.cuts_left -= 1;
                let (from, to) = edge(apex);
                let middle = midpoint(from, to);
                self.add(&[corners[apex], *from, middle], viewpoint, depth + 1);
                self.add(&[corners[apex], middle, *to], viewpoint, depth + 1);
            }
            _ => self.keep(corners, steps.map(|steps| steps.min(MOST_STEPS)), viewpoint),
        }
    }

    fn keep(&mut self, corners: &[SeaCorner; 3], steps: [f32; 3], viewpoint: &Viewpoint) {
        let remoteness =
            corners.map(|corner| (Vector3::from(corner.position) - viewpoint.eye).norm_squared());
        let farthest = (1..3).fold(0, |best, next| {
            if remoteness[next] > remoteness[best] {
                next
            } else {
                best
            }
        });
        let order = [0, 1, 2].map(|offset| (farthest + offset) % 3);
        let grid = (steps[0].max(steps[1]).max(steps[2]) as u32).ilog2();
        self.by_grid[grid as usize].push(Patch {
            corners: order.map(|index| corners[index]),
            edge_steps: order.map(|index| steps[index]),
            remoteness: remoteness[farthest],
        });
    }
}

fn midpoint(a: &SeaCorner, b: &SeaCorner) -> SeaCorner {
    SeaCorner::new(
        [0, 1, 2].map(|axis| (a.position[axis] + b.position[axis]) / 2.0),
        (a.shore + b.shore) / 2.0,
        [0, 1].map(|axis| (a.uv[axis] + b.uv[axis]) / 2.0),
    )
}

#[cfg(test)]
mod tests {
    use rccars_fx::draw::{Camera, Rect};

    use super::*;

    const EYE: Point3<f32> = Point3::new(3.0, 0.5, -7.0);

    fn cut_square(half_side: f32) -> Vec<Patch> {
        let corner =
            |x: f32, z: f32| SeaCorner::new([x * half_side, 0.0, z * half_side], 0.0, [0.0; 2]);
        let [a, b, c, d] = [
            corner(-1.0, -1.0),
            corner(-1.0, 1.0),
            corner(1.0, 1.0),
            corner(1.0, -1.0),
        ];
        let view = View::new(
            Camera::new(EYE, Vector3::z()),
            Rect::new(0.0, 0.0, 16.0, 9.0),
        );
        let mut patches = Patches::default();
        patches.cut(
            &[[a, b, c], [a, c, d]],
            &Viewpoint::new(&view, &Sea::default(), 1.0),
        );
        patches.by_grid.concat()
    }

    #[test]
    fn vertices_are_close_near_the_eye_and_spread_with_distance() {
        let patches = cut_square(256.0);
        assert!(
            (100..3000).contains(&patches.len()),
            "{} patches",
            patches.len()
        );
        for patch in &patches {
            for (opposite, steps) in patch.edge_steps.iter().enumerate() {
                let [from, to] =
                    [1, 2].map(|next| Point3::from(patch.corners[(opposite + next) % 3].position));
                let wanted = (0.02 * (nalgebra::center(&from, &to) - EYE).norm()).max(0.15);
                assert!((to - from).norm() / steps <= 1.42 * wanted, "{patch:?}");
            }
        }
    }

    #[test]
    fn absurd_triangles_cost_bounded_work() {
        assert!(cut_square(f32::NAN).is_empty());
        assert!(cut_square(f32::INFINITY).is_empty());
        assert!(cut_square(1e15).len() <= MOST_CUTS as usize + 2);
    }
}
