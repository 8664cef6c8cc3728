//! The developer's view of what cars collide with.

use std::sync::Arc;

use rccars_formats::Install;
use rccars_formats::scene::{CollisionMesh, Scene, Surface};
use rccars_physics::Track;
use rccars_physics::track::{WaterKind, WaterMap};

use crate::draw::{
    Blend, FogMode, Material, Mesh, Pass, Rgba, Shading, Texture, Vertex, View, WHITE,
};

const INVISIBLE_WALL: Rgba = [51, 115, 255, 115];
const WATER: Rgba = [26, 242, 255, 102];
const WATERFALL: Rgba = [204, 204, 204, 77];
const DEEP_SAND: Rgba = [230, 77, 230, 115];
const GROUND: Rgba = [51, 230, 77, 77];
const SLOPE: Rgba = [255, 217, 51, 89];
const WALL: Rgba = [255, 64, 51, 102];

/// A face is ground if the y of its normal is above the first of these, and a slope if it is above
/// the second.
const GROUND_UPNESS: f32 = 0.82;
const SLOPE_UPNESS: f32 = 0.5;

/// Every collision triangle, outlined and coloured by what it is to a car.
#[derive(Debug)]
pub(crate) struct Overlay {
    mesh: Arc<Mesh>,
    material: Arc<Material>,
}

impl Overlay {
    /// For the `scene` of the track called `name`; `track` must be from the same scene.
    pub(crate) fn new(install: &Install, name: &str, scene: &Scene, track: &Track) -> Self {
        let collision = scene.collision_mesh().ok().flatten();
        let vertices = collision
            .map(|collision| corners(install, name, &collision, track))
            .unwrap_or_default();
        let indices = (0..vertices.len() as u32).collect();
        let material = Material {
            shading: Shading::Outlined,
            decal: true,
            fog: FogMode::Off,
            ..Material::blended(Texture::solid(WHITE), Blend::Alpha)
        };
        Self {
            mesh: Mesh::new("the collision overlay", vertices, indices),
            material: material.shared(),
        }
    }

    pub(crate) fn draw(&self, view: &mut View) {
        view.draw_mesh(Pass::Overlay, &self.mesh, self.mesh.all(), &self.material);
    }
}

fn corners(
    install: &Install,
    name: &str,
    collision: &CollisionMesh<'_>,
    track: &Track,
) -> Vec<Vertex> {
    const UVS: [[f32; 2]; 3] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
    let meshes = &collision.model.meshes;
    let water = WaterMap::new(install, name, meshes);
    let mut vertices = Vec::new();
    for (index, face) in collision.faces() {
        for triangle in meshes[index].face_triangles(face) {
            let kind = water.kind(index, triangle.face);
            let upness = triangle.flat_normal()[1].abs();
            let colour = match kind {
                _ if !meshes[index].is_textured(triangle.face) => INVISIBLE_WALL,
                Some(WaterKind::Sea(_) | WaterKind::Stream | WaterKind::Pool) => WATER,
                Some(WaterKind::Waterfall) => WATERFALL,
                _ if upness <= SLOPE_UPNESS => WALL,
                _ if meshes[index].surface(triangle.face) == Some(Surface::DeepSand) => DEEP_SAND,
                _ if upness > GROUND_UPNESS => GROUND,
                _ => SLOPE,
            };
            let lift = match kind {
                Some(WaterKind::Sea(sea)) => {
                    track.seas().get(sea).map_or(0.0, |sea| sea.waves().offset)
                }
                _ => 0.0,
            };
            let corner =
                |([x, y, z], uv): ([f32; 3], _)| Vertex::new([x, y + lift, z], uv).tinted(colour);
            vertices.extend(triangle.positions.into_iter().zip(UVS).map(corner));
        }
    }
    vertices
}
