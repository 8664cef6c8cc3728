//! What the shaders know of a view.

use bytemuck::{Pod, Zeroable};
use nalgebra::{Matrix4, Vector3};
use rccars_fx::draw::{Purpose, View};

use crate::vulkan::VIEW_BYTES;

/// The depth of a mirror view falls by this much for each unit of its rays' slope, which leaves room for any lens.
const MIRROR_DEPTH_SLOPE: f32 = 0.2;

/// Mirrors `View` in the shaders.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct ViewUniform {
    pub(crate) to_camera: [[f32; 4]; 3],
    pub(crate) projection: [f32; 4],
    pub(crate) to_depth: [f32; 4],
    fog_colour: [f32; 3],
    fog_density: f32,
    light_direction: [f32; 3],
    near: f32,
    half_size: [f32; 2],
    time: f32,
    pub(crate) mirror_level: f32,
    area: [f32; 4],
    eye: [f32; 3],
    pub(crate) inputs: u32,
    pub(crate) shadows: ShadowUniform,
}

const _: () = assert!(size_of::<ViewUniform>() == VIEW_BYTES);

/// Mirrors `Shadows` in the shaders.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct ShadowUniform {
    pub(crate) to_sun: [[f32; 4]; 3],
    pub(crate) centres: [[f32; 2]; 4],
    pub(crate) origin: [f32; 2],
    pub(crate) side: f32,
    pub(crate) texels: f32,
    pub(crate) depth_scale: f32,
    pub(crate) range: f32,
    pub(crate) taps: u32,
    pub(crate) shade_share: f32,
    pub(crate) sunlit: f32,
    pub(crate) padding: [f32; 3],
}

impl ViewUniform {
    /// The bits of `inputs`.
    pub(crate) const HAS_DEPTH: u32 = 1;
    pub(crate) const HAS_MIRROR: u32 = 2;

    /// With no inputs and no shadows.
    pub(crate) fn new(view: &View, frame_size: [u32; 2]) -> Self {
        let camera = &view.camera;
        let viewport = view.viewport;
        let [half_width, half_height] = camera.half_extent(viewport.aspect());
        let [width, height] = frame_size.map(|side| side as f32);
        Self {
            to_camera: affine_rows(&camera.view_matrix()),
            projection: [1.0 / half_width, 1.0 / half_height, 1.0, 0.0],
            to_depth: to_depth(view),
            fog_colour: view.fog.colour,
            fog_density: view.fog.density,
            light_direction: view.light_direction.into(),
            near: camera.near,
            half_size: [viewport.width / 2.0, viewport.height / 2.0],
            time: view.time,
            area: [
                viewport.x / width,
                viewport.y / height,
                (viewport.x + viewport.width) / width,
                (viewport.y + viewport.height) / height,
            ],
            eye: camera.eye.into(),
            ..Self::zeroed()
        }
    }
}

/// Depth is 1 at the near plane and falls from there.
fn to_depth(view: &View) -> [f32; 4] {
    let camera = &view.camera;
    if let Purpose::Mirror { level } = view.purpose() {
        // The water is the near plane, which cuts off all that lies below it.
        let up = camera.view_matrix().transform_vector(&Vector3::y());
        let slope = Vector3::z() - up * MIRROR_DEPTH_SLOPE;
        return slope
            .push(MIRROR_DEPTH_SLOPE * (level - camera.eye.y))
            .into();
    }
    let scale = camera.near / (camera.near - camera.far);
    [0.0, 0.0, scale, -scale * camera.far]
}

/// The top three rows of a matrix whose last is (0, 0, 0, 1).
pub(crate) fn affine_rows(matrix: &Matrix4<f32>) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|row| [0, 1, 2, 3].map(|column| matrix[(row, column)]))
}
