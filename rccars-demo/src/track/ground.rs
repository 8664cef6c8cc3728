//! The ground as triangles, and what covers it.

use rccars_build::raster::{RasterTriangle, weigh};

use rayon::prelude::*;

use super::field::Field;
use super::land::Land;

use super::trail::Trail;
use super::triangulate::{AdaptiveMesh, GridPoint};
use super::{Face, GRID, Lighting, Mask, TILES, Uvs};
use crate::kit::math::{length, ramp, smoothstep, unit};
use crate::kit::noise::{fractal, smooth};
use crate::kit::{Color, Corner, Material, Triangle, Vec3, vec3};

/// The ramp that blends two kinds of ground: black in its first row and white in its last.
pub(crate) const BLEND_MASK: &str = "alpha";
/// Metres over which one covering gives way to the next.
const BLEND_WIDTH: f32 = 1.3;
const TRIANGLES: usize = 15_000;
/// The rise per metre above which ground is a wall: lit and textured from the side, and roughened.
const STEEP: f32 = 1.0;

/// A point of the ground, as the functions that choose its material see it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub(crate) point: [f32; 2],
    pub(crate) height: f32,
    /// The rise per metre.
    pub(crate) slope: f32,
}

impl Spot {
    /// Noise of about -1 to 1 in patches `size` metres across.
    pub(crate) fn patches(&self, size: f32, seed: u32) -> f32 {
        fractal(self.point[0] / size, self.point[1] / size, 2, seed)
    }

    /// The metres inside a patch of bare rock, which shows wherever the ground is too steep for
    /// soil.
    pub(crate) fn bare(&self) -> f32 {
        (1.6 * (self.slope - 0.75)).min(1.5)
    }
}

/// A ground material, with a function that gives the metres by which a spot is inside that
/// material's patch. It is negative outside.
pub(crate) type Covering<'a> = (Material, &'a (dyn Fn(Spot) -> f32 + Sync));

/// The finished terrain.
pub(crate) struct Ground {
    /// The height of the triangles that are drawn and driven on.
    surface: Field,
    /// The sculpted height, whose finer relief shows in the light.
    relief: Field,
    /// The faces of each tile.
    tiles: Vec<Vec<Face>>,
    materials: Vec<Material>,
    /// For each material but the first, the metres inside its patch.
    depths: Vec<Field>,
}

impl Ground {
    /// Covers `land` with `base` and then each of `coverings`, most finely near `trails`.
    pub(crate) fn new(
        land: Land,
        base: Material,
        coverings: &[Covering],
        trails: &[&Trail],
    ) -> Self {
        let relief = land.height;
        let slope = Field::from_fn(GRID, &|point| {
            let [x, z] = relief.gradient(point, GRID.spacing);
            length(x, z)
        });
        let coarse = GRID.coarser(2);
        let [height, steepness] = Field::several(coarse, &|point| {
            // A narrow ledge counts as part of its wall.
            let [x, z] = relief.gradient(point, 1.2);
            [relief.at(point), slope.at(point).max(length(x, z))]
        });
        let depth = |(_, depth): &Covering| {
            let rough = Field::from_grid_points(coarse, &|at| {
                depth(Spot {
                    point: coarse.point(at),
                    height: height.get(at),
                    slope: steepness.get(at),
                })
            });
            // Dividing by the gradient makes this a true distance. Otherwise a depth that changes
            // slowly would smear its border over many metres.
            Field::from_fn(rough.grid, &|point| {
                let [x, z] = rough.gradient(point, 1.0);
                rough.at(point) / length(x, z).clamp(0.25, 1.0)
            })
        };
        let mut ground = Self {
            surface: relief.clone(),
            tiles: vec![Vec::new(); TILES.cells * TILES.cells],
            materials: [base]
                .into_iter()
                .chain(coverings.iter().map(|cover| cover.0))
                .collect(),
            depths: coverings.iter().map(depth).collect(),
            relief,
        };
        let triangles = ground.triangulate(&slope, trails);
        let faces: Vec<Face> = triangles
            .par_iter()
            .map(|&corners| ground.face(corners, &slope))
            .collect();
        for face in faces {
            ground.copy_heights_of(&face.triangle);
            ground.tiles[TILES.cell_index(face.triangle.centre())].push(face);
        }
        ground
    }

    /// The height at a point on the plan.
    pub(crate) fn height(&self, point: [f32; 2]) -> f32 {
        self.surface.at(point)
    }

    /// The point of the ground above or below a point on the plan.
    pub(crate) fn at(&self, point @ [x, z]: [f32; 2]) -> Vec3 {
        vec3(x, self.height(point), z)
    }

    pub(crate) fn normal(&self, point: [f32; 2]) -> Vec3 {
        let [x, z] = self.relief.gradient(point, GRID.spacing);
        // A wall's faces are large, so its normal is that of a wider patch.
        let wall = ramp(0.5 * STEEP, 1.5 * STEEP, length(x, z));
        let [x, z] = if wall > 0.0 {
            self.relief
                .gradient(point, GRID.spacing * (1.0 + 1.5 * wall))
        } else {
            [x, z]
        };
        unit(vec3(-x, 1.0, -z))
    }

    pub(crate) fn spot(&self, point: [f32; 2]) -> Spot {
        let [x, z] = self.surface.gradient(point, GRID.spacing);
        Spot {
            point,
            height: self.height(point),
            slope: length(x, z),
        }
    }

    /// The material that shows at a point.
    pub(crate) fn material(&self, point: [f32; 2]) -> Material {
        self.materials[self
            .depths
            .iter()
            .rposition(|depth| depth.at(point) > 0.0)
            .map_or(0, |i| i + 1)]
    }

    pub(crate) fn faces(&self) -> impl Iterator<Item = &Face> {
        self.tiles.iter().flatten()
    }

    /// The faces of every tile that reaches into the box `min`..`max`.
    pub(crate) fn faces_in(&self, min: [f32; 2], max: [f32; 2]) -> impl Iterator<Item = &Face> {
        let low = TILES.cell(min);
        let high = TILES.cell(max);
        let row = move |j: usize| &self.tiles[j * TILES.cells + low[0]..=j * TILES.cells + high[0]];
        (low[1]..=high[1]).flat_map(row).flatten()
    }

    /// How much an error matters at each point. It counts by the angle that it fills as seen from
    /// the nearest trail.
    fn importance(&self, slope: &Field, trails: &[&Trail]) -> Field {
        Field::from_grid_points(GRID, &|at| {
            let point = GRID.point(at);
            let edge = trails
                .iter()
                .map(|trail| trail.edge(point))
                .fold(f32::MAX, f32::min);
            let hidden = if self.relief.get(at) < -1.0 { 0.2 } else { 1.0 };
            let on_trail = 1.0 + 3.0 * ramp(1.0, 0.0, edge);
            hidden * on_trail / ((edge.max(0.0) + 4.0) * length(1.0, slope.get(at)))
        })
    }

    /// How much of each material shows under those that follow it, from the last to the first.
    fn visible_shares(&self) -> Vec<Field> {
        let mut shares = Vec::new();
        let mut uncovered = Field::filled(GRID, 1.0);
        for depth in self.depths.iter().rev() {
            let shown = Field::from_grid_points(GRID, &|at| {
                ramp(-BLEND_WIDTH, BLEND_WIDTH, depth.at(GRID.point(at))) * uncovered.get(at)
            });
            for (left, taken) in uncovered.values.iter_mut().zip(&shown.values) {
                *left -= taken;
            }
            shares.push(shown);
        }
        shares.push(uncovered);
        shares
    }

    fn triangulate(&self, slope: &Field, trails: &[&Trail]) -> Vec<[GridPoint; 3]> {
        let tile_cells = GRID.cells / TILES.cells;
        let importance = self.importance(slope, trails);
        let shares = self.visible_shares();
        let adaptive = AdaptiveMesh::new(GRID, &|[a, middle, b]| {
            let span = a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1]));
            if span > tile_cells {
                return f32::MAX;
            }
            let [a, middle, b] = [GRID.index(a), GRID.index(middle), GRID.index(b)];
            let bend = |Field { values, .. }: &Field| {
                (values[middle] - 0.5 * (values[a] + values[b])).abs()
            };
            let mut outline = 0.0f32;
            let mut kinds = 0;
            for share in &shares {
                outline = outline.max(bend(share));
                kinds += u32::from(
                    share.values[a]
                        .max(share.values[middle])
                        .max(share.values[b])
                        > 0.3,
                );
            }
            // A face can blend only two coverings, so faces are kept small where three meet.
            let crowding = if kinds > 2 { 0.05 * span as f32 } else { 0.0 };
            (bend(&self.relief) + 0.45 * outline + crowding) * importance.values[middle]
        });
        adaptive.triangles(adaptive.tolerance_for(TRIANGLES))
    }

    fn face(&self, at: [GridPoint; 3], slope: &Field) -> Face {
        let points = at.map(|at| GRID.point(at));
        let corners = [0, 1, 2].map(|i| {
            let position = vec3(points[i][0], self.relief.get(at[i]), points[i][1]);
            let roughness = smoothstep(1.5 * STEEP, 3.0 * STEEP, slope.get(at[i]));
            Corner {
                position: position + weathering(position) * roughness,
                normal: self.normal(points[i]),
                uv: [0.0; 2],
                tint: Color::WHITE,
            }
        });
        let mut triangle = Triangle {
            corners,
            material: self.materials[0],
        };
        let flat = unit(triangle.area_normal());
        let steep =
            flat.y < 1.0 / length(1.0, STEEP) || at.iter().any(|&at| slope.get(at) > 1.5 * STEEP);
        let (top, second, depths) = self.coverings_at(points);
        triangle.material = self.materials[top];
        for (i, uv) in projected(&triangle, flat, triangle.material)
            .into_iter()
            .enumerate()
        {
            triangle.corners[i].uv = uv;
        }
        let mask = second.map(|second| {
            // The mask becomes its own negative when it is flipped and shifted by half. So two
            // faces agree along their edge even if their top and bottom textures are swapped.
            let shift = if top > second { 0.0 } else { 0.5 };
            // u must run along the border, or the mask's noise would be drawn out into streaks.
            let corners = [0, 1, 2].map(|i| vec3(points[i][0], depths[i], points[i][1]));
            let across = (corners[1] - corners[0]).cross(&(corners[2] - corners[0]));
            let axis = usize::from(across.x.abs() > across.z.abs());
            let uv = |i: usize| [points[i][axis] / 4.0 + shift, 0.5 + depths[i] / BLEND_WIDTH];
            let under = self.materials[second];
            Mask {
                texture: BLEND_MASK,
                uvs: [0, 1, 2].map(uv),
                under: Some((under, projected(&triangle, flat, under))),
            }
        });
        Face {
            triangle,
            lighting: if steep {
                Lighting::Own
            } else {
                Lighting::Ground
            },
            mask,
        }
    }

    /// The index of the material that shows most on a triangle, which is what cars feel; that of
    /// the second one, if it shows at all; and the metres by which each corner is inside the first.
    fn coverings_at(&self, points: [[f32; 2]; 3]) -> (usize, Option<usize>, [f32; 3]) {
        let depths = |layer: usize| points.map(|point| self.depths[layer - 1].at(point));
        let mut uncovered = [1.0f32; 3];
        let mut shown = Vec::with_capacity(self.materials.len());
        for layer in (1..self.materials.len()).rev() {
            let share = depths(layer).map(|depth| smoothstep(-0.5, 0.5, depth / BLEND_WIDTH));
            shown.push((weigh(uncovered, share), layer));
            uncovered = [0, 1, 2].map(|i| uncovered[i] * (1.0 - share[i]));
        }
        shown.push((uncovered.iter().sum(), 0));
        shown.sort_by(|a, b| b.0.total_cmp(&a.0));
        match shown[..] {
            [(_, top), (share, second), ..] if share > 0.01 => {
                let sign = if top > second { 1.0 } else { -1.0 };
                (
                    top,
                    Some(second),
                    depths(top.max(second)).map(|depth| sign * depth),
                )
            }
            _ => (shown[0].1, None, [0.0; 3]),
        }
    }

    /// Makes [`Self::height`] agree with a triangle, so that things stand on what is drawn.
    fn copy_heights_of(&mut self, triangle: &Triangle) {
        let in_cells = |metres: f32| (metres - GRID.corner[0]) / GRID.spacing + 0.5;
        let positions = triangle.positions();
        let Some(raster) = RasterTriangle::new(positions.map(|p| [in_cells(p.x), in_cells(p.z)]))
        else {
            return;
        };
        raster.spans([GRID.cells + 1; 2], |j, first, end| {
            for i in first..end {
                let weights = raster.weights(i as f32 + 0.5, j as f32 + 0.5);
                self.surface.values[GRID.index([i, j])] = weigh(weights, positions.map(|p| p.y));
            }
        });
    }
}

/// A sideways push that gives walls the overhangs which a height field lacks.
fn weathering(p: Vec3) -> Vec3 {
    let push = |seed| smooth((p.x + p.z) / 5.0, p.y / 1.3, seed);
    vec3(push(11), 0.0, push(12)) * 0.4
}

/// Texture coordinates from above, or on a wall from the side, with the beds of rock lying flat.
fn projected(triangle: &Triangle, normal: Vec3, material: Material) -> Uvs {
    triangle.positions().map(|p| {
        // The beds rise and fall a little, which hides the texture's repeats.
        let down = 0.9 * smooth(p.x / 17.0, p.z / 17.0, 13) - p.y;
        let metres = match (normal.y > 0.72, normal.x.abs() > normal.z.abs()) {
            (true, _) => [p.x, p.z],
            (false, true) => [p.z, down],
            (false, false) => [p.x, down],
        };
        metres.map(|along| along / material.span)
    })
}
