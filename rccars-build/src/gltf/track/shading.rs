//! Recovering smooth normals and vertex colours for an exported track. The game has them only in
//! its lightmaps, which a mod does not keep.

use std::collections::HashMap;

use rccars_formats::Textures;
use rccars_formats::csi::Image;
use rccars_formats::scene::{PlacedMesh, Role, Scene, Triangle};

use crate::Color;
use crate::math::{Vec3, cos, unit};
use crate::mesh::weld_key;
use crate::raster::weigh_uv;

/// Faces that meet at a smaller angle are shaded as one surface, in degrees.
const CREASE: f32 = 50.0;
/// No more faces than this count at one corner.
const MOST_NEIGHBOURS: usize = 32;
/// Of the faces that look one way, this share is taken to be painted or in shadow.
const DIMMED_SHARE: f32 = 0.85;
/// A tint whose channels are all above this is only uneven light.
const FAINTEST_TINT: f32 = 0.8;

pub(in crate::gltf) struct Shading {
    /// The normals of the faces at each position, as long as twice their areas.
    around: HashMap<[i32; 3], Vec<Vec3>>,
    /// By name.
    lightmaps: HashMap<String, Image>,
    /// The light on a white face, by the way that it looks.
    daylight: HashMap<[i32; 3], [f32; 3]>,
}

impl Shading {
    pub(super) fn new(scene: &Scene, textures: &Textures) -> Self {
        let mut shading = Self {
            around: HashMap::new(),
            lightmaps: HashMap::new(),
            daylight: HashMap::new(),
        };
        let mut lights = HashMap::<_, Vec<[u8; 4]>>::new();
        for mesh in scene.meshes() {
            for triangle in mesh.mesh.triangles() {
                let (corners, normal) = in_world(&mesh, &triangle);
                for corner in corners {
                    let faces = shading.around.entry(weld_key(corner)).or_default();
                    if faces.len() < MOST_NEIGHBOURS {
                        faces.push(normal);
                    }
                }
                if let Some(lightmap) = mesh.layer_texture(triangle.face, Role::LIGHTMAP) {
                    // The materials warn of a lightmap that cannot be had.
                    let load = || match textures.load_declared(scene, lightmap) {
                        Ok(picture) => picture.decode(),
                        Err(_) => Image::filled(1, 1, [u8::MAX; 4]),
                    };
                    let name = lightmap.name().to_owned();
                    shading.lightmaps.entry(name).or_insert_with(load);
                    let light = shading.light(&mesh, &triangle);
                    lights
                        .entry(direction_bucket(normal))
                        .or_default()
                        .extend(light);
                }
            }
        }
        for (direction_bucket, mut lights) in lights {
            let rank = (lights.len() as f32 * DIMMED_SHARE) as usize;
            let light = [0, 1, 2].map(|channel| {
                let (_, light, _) = lights.select_nth_unstable_by_key(rank, |light| light[channel]);
                f32::from(light[channel].max(1))
            });
            shading.daylight.insert(direction_bucket, light);
        }
        shading
    }

    /// Smooth normals for a triangle of `mesh`. Both are in the mesh's own space.
    pub(in crate::gltf) fn normals(&self, mesh: &PlacedMesh, triangle: &Triangle) -> [[f32; 3]; 3] {
        let (corners, normal) = in_world(mesh, triangle);
        let own = unit(normal);
        let limit = cos(CREASE);
        corners.map(|corner| {
            let faces = self.around.get(&weld_key(corner)).into_iter().flatten();
            let alike = faces.filter(|&&face| unit(face).dot(&own) >= limit);
            let smooth = alike.sum::<Vec3>() + own * 1e-6;
            let local = mesh.world.axes().map(|axis| smooth.dot(&Vec3::from(axis)));
            let local = unit(local.into());
            if local.iter().all(|part| part.is_finite()) {
                local.into()
            } else {
                Vec3::y().into()
            }
        })
    }

    /// The colour that its lightmap paints a face in: how its light differs from that of the
    /// other faces that look the same way.
    pub(in crate::gltf) fn tint(&self, mesh: &PlacedMesh, triangle: &Triangle) -> Color {
        let daylight = self
            .daylight
            .get(&direction_bucket(in_world(mesh, triangle).1));
        let Some((light, daylight)) = self.light(mesh, triangle).zip(daylight) else {
            return Color::WHITE;
        };
        let [red, green, blue] =
            [0, 1, 2].map(|channel| (f32::from(light[channel]) / daylight[channel]).min(1.0));
        if red.min(green).min(blue) > FAINTEST_TINT {
            Color::WHITE
        } else {
            Color::rgb(red, green, blue)
        }
    }

    /// The brightest of a few texels of a face's lightmap, which is the least likely to be in shadow.
    fn light(&self, mesh: &PlacedMesh, triangle: &Triangle) -> Option<[u8; 4]> {
        let name = mesh.layer_texture(triangle.face, Role::LIGHTMAP)?.name();
        let lightmap = self.lightmaps.get(name)?;
        let uvs = triangle.uvs(Role::LIGHTMAP)?;
        [[0.7, 0.15, 0.15], [0.15, 0.7, 0.15], [0.15, 0.15, 0.7]]
            .map(|weights| lightmap.nearest(weigh_uv(weights, uvs)))
            .into_iter()
            .max_by_key(|texel| texel.map(u32::from).iter().sum::<u32>())
    }
}

/// The corners of a triangle in the mesh's own space, and its normal as long as twice its area.
fn in_world(mesh: &PlacedMesh, triangle: &Triangle) -> ([Vec3; 3], Vec3) {
    let [a, b, c] = triangle
        .positions
        .map(|position| Vec3::from(mesh.world.point(position)));
    let normal = (b - a).cross(&(c - a)) * mesh.world.determinant().signum();
    ([a, b, c], normal)
}

/// `normal` rounded to one of about seventy directions.
fn direction_bucket(normal: Vec3) -> [i32; 3] {
    unit(normal).map(|part| (2.0 * part).round() as i32).into()
}
