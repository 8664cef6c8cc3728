// The vertices of meshes and batches.

// Mirrors `SurfaceConstants`.
struct Draw {
    to_world: mat3x4<f32>,
    tint: vec4<f32>,
    uv_offset: vec2<f32>,
    ambient: f32,
    direct: f32,
    reflection: f32,
    dirt: f32,
    first_bone: u32,
    last_bone: u32,
    fog: u32,
    mask_is_alpha: u32,
    depth_scale: f32,
    alpha_cutoff: f32,
    detail_scale: f32,
    detail_strength: f32,
    detail_bias: f32,
    // One of the `LIT_` values.
    lit: u32,
}

// The values of `SurfaceConstants::lit`.
const LIT_BY_VERTEX = 0u;
const LIT_OPAQUE = 2u;

var<immediate> draw: Draw;
@group(0) @binding(1) var<storage, read> bones: array<mat4x4<f32>>;

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) base_and_second_uv: vec4<f32>,
    @location(3) mask_and_lightmap_uv: vec4<f32>,
    @location(4) colour: vec4<f32>,
    @location(5) bones: vec4<u32>,
    @location(6) weights: vec4<f32>,
}

// With MSAA, a pixel's centre may lie outside its triangle, where a lightmap has another chart and
// colours overshoot; hence `centroid`. The base coordinates do without, as it disturbs the
// derivatives that choose a mip level.
struct Fragment {
    @builtin(position) @invariant clip: vec4<f32>,
    @location(0) base_and_second_uv: vec4<f32>,
    @location(1) @interpolate(perspective, centroid) mask_and_lightmap_uv: vec4<f32>,
    @location(2) @interpolate(perspective, centroid) colour: vec4<f32>,
    // Always 1, but on Mesa's software driver, whose centroids are off by this factor.
    @location(5) @interpolate(perspective, centroid) one: f32,
    // Both in camera space.
    @location(3) @interpolate(perspective, centroid) seen: vec3<f32>,
    @location(4) @interpolate(perspective, centroid) normal: vec3<f32>,
}

// Turns a normal as a matrix with these axes turns its surface, however it stretches or mirrors.
fn turn_normal(axes: mat3x3<f32>, normal: vec3<f32>) -> vec3<f32> {
    let cofactors = mat3x3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    return unit(cofactors * normal * sign(dot(axes[0], cofactors[0])));
}

fn place(vertex: Vertex, position: vec3<f32>, normal: vec3<f32>) -> Fragment {
    let rows = mat3x3(draw.to_world[0].xyz, draw.to_world[1].xyz, draw.to_world[2].xyz);
    let world_normal = turn_normal(transpose(rows), normal);
    let light = min(1.0, draw.ambient + draw.direct * max(0.0, dot(world_normal, view.light_direction)));

    var out: Fragment;
    out.seen = camera_point(vec4(position, 1.0) * draw.to_world);
    out.normal = camera_direction(world_normal);
    out.clip = project(out.seen);
    out.clip.z *= draw.depth_scale;
    out.base_and_second_uv = vertex.base_and_second_uv + vec4(draw.uv_offset, 0.0, 0.0);
    out.mask_and_lightmap_uv = vertex.mask_and_lightmap_uv;
    out.one = 1.0;
    out.colour = vertex.colour * draw.tint * vec4(vec3(select(1.0, light, draw.lit == LIT_BY_VERTEX)), 1.0);
    return out;
}

fn pose_of(vertex: Vertex) -> mat4x4<f32> {
    let index = min(vertex.bones + draw.first_bone, vec4(draw.last_bone));
    var pose = bones[index.x] * vertex.weights.x;
    // A car's vertices have one bone each, and reading the others is dear on a software driver.
    if vertex.weights.x < 1.0 {
        pose += bones[index.y] * vertex.weights.y + bones[index.z] * vertex.weights.z + bones[index.w] * vertex.weights.w;
    }
    return pose;
}

@vertex
fn vertex_still(vertex: Vertex) -> Fragment {
    return place(vertex, vertex.position, vertex.normal);
}

@vertex
fn vertex_skinned(vertex: Vertex) -> Fragment {
    let pose = pose_of(vertex);
    let normal = turn_normal(mat3x3(pose[0].xyz, pose[1].xyz, pose[2].xyz), vertex.normal);
    return place(vertex, (pose * vec4(vertex.position, 1.0)).xyz, normal);
}

// The normal of the flat triangle at `seen`, on the side of the eye.
fn facet_normal(seen: vec3<f32>) -> vec3<f32> {
    let normal = unit(cross(dpdx(seen) * 1024.0, dpdy(seen) * 1024.0));
    return select(normal, -normal, dot(normal, seen) > 0.0);
}
