//! The sea with its shallows and foam, streams, pools and waterfalls.

use rccars_formats::scene::Mesh as SceneMesh;

use super::decal::{add_polygon, clipped};
use super::site::Site;
use super::triangulate::AdaptiveMesh;
use super::{Face, GRID, Grid, Lighting, Mask, Path, SKY_RADIUS, Station};
use crate::kit::math::{cos, length, mix, power, ramp, sin};
use crate::kit::noise::{smooth, white};
use crate::kit::shapes::{fan, lathe, sheet, surface};
use crate::kit::{Color, Material, Mesh, Vec3, vec3};
use crate::textures::{PEBBLE, WET_BANK};

/// The engine knows water by this texture's name.
pub(crate) const WATER: Material = Material::new("sea", 7.0);
pub(crate) const FOAM: &str = "coast_base";
pub(crate) const FOAM_MASK: &str = "coast";
pub(crate) const SHALLOWS: &str = "trk_shallows";
pub(crate) const WHITE_WATER: &str = "trk_white_water";
pub(crate) const RIPPLES: &str = "trk_ripples";
/// The sea's group node, which also names its settings.
pub(super) const SEA_NODE: &str = "more1";

/// The sea's edge is tucked under the ground at this height.
const TUCKED_UNDER: f32 = 0.1;
/// The heights between which foam lies on the beach.
const FOAM_BAND: [f32; 2] = [-0.2, 0.1];
/// The depth in metres at which the bed no longer brightens the water.
const SHALLOW_DEPTH: f32 = 1.6;
const SEA_TRIANGLES: usize = 1700;

impl Site {
    /// Floods everything below height 0, out to the horizon.
    pub(crate) fn sea(&mut self) {
        let grid = Grid::around([0.0, 0.0], 2.0 * SKY_RADIUS, 256);
        let bed = |point @ [x, z]: [f32; 2]| {
            let deepest = -SHALLOW_DEPTH - 0.2;
            let has_ground = x.abs().max(z.abs()) < -GRID.corner[0];
            if has_ground {
                self.ground.height(point).clamp(deepest, 0.6)
            } else {
                deepest
            }
        };
        let adaptive = AdaptiveMesh::new(grid, &|points| {
            let [a, middle, b] = points.map(|at| grid.point(at));
            let span = length(a[0] - b[0], a[1] - b[1]);
            let away = length(middle[0], middle[1]);
            ((bed(middle) - 0.5 * (bed(a) + bed(b))).abs() + 0.004 * span)
                / (1.0 + power(away / 80.0, 2))
        });
        let mut sea = Mesh::new();
        let mut shallows = Mesh::new();
        for corners in adaptive.triangles(adaptive.tolerance_for(SEA_TRIANGLES)) {
            // Until they are flattened, corners carry the bed's height for clipping and shading.
            let corners = corners
                .map(|at| grid.point(at))
                .map(|point| vec3(point[0], bed(point), point[1]));
            let wet = clipped(&corners, &|p| TUCKED_UNDER - p.y);
            add_polygon(&mut sea, &wet, &|p| [p.x / WATER.span, p.z / WATER.span]);
            let shallow = clipped(&wet, &|p| p.y + SHALLOW_DEPTH);
            add_polygon(&mut shallows, &shallow, &|p| {
                [0.5, ramp(TUCKED_UNDER, -SHALLOW_DEPTH, p.y)]
            });
        }
        let flat = |mesh: Mesh| mesh.warped(|p| vec3(p.x, 0.0, p.z));
        let batch = self
            .model
            .batch(SEA_NODE)
            .colliding()
            .flagged(SceneMesh::SEA);
        batch.material_flags = SceneMesh::ENVIRONMENT_MAP;
        batch.add(flat(sea).wrapped(WATER), Lighting::Unlit);
        let batch = self
            .model
            .batch("shallows")
            .untiled()
            .flagged(SceneMesh::ALPHA_BLEND);
        batch.add(flat(shallows).textured(SHALLOWS), Lighting::Unlit);
        self.foam();
    }

    fn foam(&mut self) {
        let [low, high] = FOAM_BAND;
        let mut band = Mesh::new();
        for Face { triangle, .. } in self
            .ground
            .faces()
            .filter(|face| face.lighting == Lighting::Ground)
        {
            let part = clipped(&clipped(&triangle.positions(), &|p| p.y - low), &|p| {
                high - p.y
            });
            add_polygon(&mut band, &part, &|p| {
                [(p.x + p.z) / 4.0, ramp(low, high, p.y)]
            });
        }
        let faces = Face::all(band.textured(FOAM), Lighting::Unlit).map(|face| {
            let uvs = face.triangle.corners.map(|corner| corner.uv);
            Face {
                mask: Some(Mask {
                    texture: FOAM_MASK,
                    uvs,
                    under: None,
                }),
                ..face
            }
        });
        self.model.batch("coast").faces.extend(faces);
    }

    /// Running water at the height of `path`, reaching under its banks.
    pub(crate) fn stream(&mut self, path: &Path) {
        let stations = path.stations(1.5);
        let row = |station: &Station| {
            [1.0, -1.0]
                .map(|side| station.aside(side * (station.half_width + 0.7)))
                .to_vec()
        };
        let rows: Vec<_> = stations.iter().map(row).collect();
        // The engine adds to v, so the water runs towards smaller v.
        let water = sheet(&rows).uv_region([0.0, 0.0], [1.5, path.length() / 2.0]);
        let wet = self
            .model
            .batch("stream")
            .colliding()
            .flagged(SceneMesh::COLLISION_ONLY);
        wet.add(water.wrapped(WATER), Lighting::Unlit);

        let stations = path.stations(0.6);
        let rows: Vec<_> = stations
            .iter()
            .map(|station| self.across_stream(station))
            .collect();
        let surface = sheet(&rows).uv_region([0.0, 0.0], [1.0, path.length() / 4.0]);
        self.model
            .batch("stream_surface")
            .untiled()
            .add(surface.textured(RIPPLES), Lighting::Unlit);
        let bed = self
            .ground
            .stripe(WET_BANK, &path.stations(3.0), 7.0, &|_| 0.0);
        self.paint(bed);
        let edges = rows.iter().flat_map(|row| [row[0], row[row.len() - 1]]);
        for (seed, edge) in (0..).zip(edges) {
            let chance = |kind| white(seed, kind, 11);
            if chance(0) < 0.55 && self.clearance(edge.xz().into()) < 7.0 {
                let pebble = lathe(&[(1.0, -0.1), (0.7, 0.7), (0.0, 1.0)], 5).stretched(
                    0.1 + 0.2 * chance(1),
                    0.045,
                    0.13,
                );
                let pebble = pebble
                    .turned(360.0 * chance(2))
                    .moved(self.ground.at(edge.xz().into()));
                let pebble = pebble
                    .made_of(PEBBLE)
                    .tinted(Color::grey(0.7 + 0.3 * chance(3)));
                self.model.batch("things").add(pebble, Lighting::Own);
            }
        }
        self.kept_bare.extend(
            stations
                .iter()
                .step_by(2)
                .map(|station| (station.plan(), station.half_width)),
        );
    }

    /// Points from the left edge of a stream's surface to the right. It reaches under a steep bank,
    /// and wanders in bays and tongues over a flat one.
    fn across_stream(&self, station: &Station) -> Vec<Vec3> {
        let reach = |side: f32| {
            let full = station.half_width + 0.7;
            let bank =
                self.ground.height(station.aside(side * full).xz().into()) - station.position.y;
            let along = station.along + 40.0 * side;
            let wandering = station.half_width
                + 1.9 * smooth(along / 3.2, 0.4, 9)
                + 0.5 * smooth(along / 1.1, 0.6, 10);
            mix(wandering.clamp(0.55, 2.7), full, ramp(0.12, 0.3, bank))
        };
        let point = |share: f32| {
            let mut point = station.aside(share * reach(share.signum()));
            let ground = self.ground.height(point.xz().into()) + 0.012;
            if share.abs() == 1.0 || (0.0..0.12).contains(&(ground - point.y)) {
                point.y = ground.min(point.y + 0.12);
            }
            point
        };
        [1.0, 0.8, 0.4, 0.0, -0.4, -0.8, -1.0].map(point).to_vec()
    }

    /// Still water around `centre`, reaching under its banks.
    pub(crate) fn pool(&mut self, centre: Vec3, radius: f32) {
        let rim: Vec<Vec3> = (0..12)
            .map(|i| 30.0 * i as f32)
            .map(|a| centre + vec3(sin(a), 0.0, cos(a)) * radius)
            .collect();
        self.model
            .batch("pool")
            .colliding()
            .add(fan(&rim).made_of(WATER), Lighting::Unlit);
    }

    /// Strands of water that leap from `lip` and boil up at `foot`. The engine draws each half
    /// clear, so the fall is whitest where most overlap.
    pub(crate) fn waterfall(&mut self, lip: Vec3, foot: Vec3, width: f32) {
        /// For each strand, as shares: its place across the fall, its width and its throw.
        const STRANDS: [[f32; 3]; 7] = [
            [0.0, 0.9, 0.9],
            [-0.12, 0.4, 1.0],
            [0.2, 0.3, 1.04],
            [0.02, 0.16, 1.1],
            [-0.4, 0.14, 0.97],
            [0.5, 0.1, 0.95],
            [-0.54, 0.07, 0.93],
        ];
        let reach = vec3(foot.x - lip.x, 0.0, foot.z - lip.z);
        let across = vec3(-reach.z, 0.0, reach.x).normalize() * width;
        let mut water = Mesh::new();
        for (seed, [place, share, throw]) in (1..).zip(STRANDS) {
            let strand = surface(2, 9, |s, t| {
                let waver = 0.07 * t * smooth(2.0 * s, 5.0 * t, seed);
                lip + reach * (throw * (t - 0.08) + 0.3 * share * t * s * (1.0 - s))
                    + across * ((place + share * (s - 0.5)) * (0.6 + 0.6 * t) + waver)
                    + Vec3::y() * ((foot.y - lip.y) * t * t)
            });
            let shift = 0.37 * seed as f32;
            water.append(strand.uv_region([shift, shift], [shift + share, shift + 2.0 * throw]));
        }
        for (radius, rise) in [(0.85, 0.15), (0.7, 0.6), (0.55, 1.1)] {
            let boil = lathe(&[(1.0, 0.0), (0.7, 0.6), (0.0, 1.0)], 9)
                .warped(|p| p * (1.0 + 0.3 * smooth(2.0 * p.x + rise, 2.0 * p.z, 8)));
            water.append(
                boil.stretched(radius * width, rise, radius * width)
                    .moved(foot),
            );
        }
        self.model
            .batch("wtr_fall")
            .untiled()
            .add(water.textured(WHITE_WATER), Lighting::Unlit);
    }
}
