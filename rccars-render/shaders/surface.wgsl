// Meshes and batches. The build script makes a variant for each set of features, which it
// declares as constants.
//
// Textures:  0     1            2           3            4
// track      base  second       mask        lightmap     detail
// model      base  light dirt   heavy dirt  environment
// masked     base               mask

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
}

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
    out.colour = vertex.colour * draw.tint * vec4(vec3(light), 1.0);
    return out;
}

@vertex
fn vertex_main(vertex: Vertex) -> Fragment {
    return place(vertex, vertex.position, vertex.normal);
}

@vertex
fn vertex_skinned(vertex: Vertex) -> Fragment {
    let index = min(vertex.bones + draw.first_bone, vec4(draw.last_bone));
    let pose = bones[index.x] * vertex.weights.x + bones[index.y] * vertex.weights.y
        + bones[index.z] * vertex.weights.z + bones[index.w] * vertex.weights.w;
    let normal = turn_normal(mat3x3(pose[0].xyz, pose[1].xyz, pose[2].xyz), vertex.normal);
    return place(vertex, (pose * vec4(vertex.position, 1.0)).xyz, normal);
}

const NEUTRAL_GREY = 128.0 / 255.0;

fn mask_at(uv: vec2<f32>) -> f32 {
    let texel = textureSample(texture2, sampler2, uv);
    return select(texel.r, texel.a, draw.mask_is_alpha != 0u);
}

fn base_texel(in: Fragment) -> vec4<f32> {
    return textureSample(texture0, sampler0, in.base_and_second_uv.xy);
}

fn shade(in: Fragment, base: vec4<f32>) -> vec4<f32> {
    let uv = in.base_and_second_uv.xy;
    var rgb = base.rgb;
    var alpha = base.a * in.colour.a;

    if GROUND_BLEND {
        let second = textureSample(texture1, sampler1, in.base_and_second_uv.zw);
        rgb = mix(second.rgb, rgb, mask_at(in.mask_and_lightmap_uv.xy));
    }
    if LIGHTMAP {
        rgb *= textureSample(texture3, sampler3, in.mask_and_lightmap_uv.zw / in.one).rgb;
    }
    if DETAIL {
        let grain = textureSampleBias(texture4, sampler4, uv * draw.detail_scale, draw.detail_bias);
        rgb *= 2.0 * mix(vec3(0.5), grain.rgb, draw.detail_strength);
    }
    if DIRT {
        let light = textureSample(texture1, sampler1, uv);
        let layer = mix(light, textureSample(texture2, sampler2, uv), saturate(draw.dirt - 1.0));
        rgb = mix(rgb, layer.rgb, layer.a * saturate(draw.dirt));
    }
    if MASKED {
        alpha *= mask_at(in.mask_and_lightmap_uv.xy);
    }
    if OUTLINED {
        let corners = vec3(uv, 1.0 - uv.x - uv.y);
        let pixels = corners / max(fwidth(corners), vec3(1e-9));
        alpha = mix(1.0, alpha, saturate(min(pixels.x, min(pixels.y, pixels.z)) - 0.25));
    }
    if MARK {
        rgb = mix(vec3(NEUTRAL_GREY), rgb, in.colour.a);
    } else {
        rgb *= in.colour.rgb;
    }

    rgb = fogged(rgb, fade_of(draw.fog), in.seen.z);
    if ENVIRONMENT {
        // The first level only: the coordinates jump at the cube's edges.
        let mirrored = textureSampleLevel(texture3, sampler3, reflection_uv(in.seen, in.normal), 0.0);
        rgb += mirrored.rgb * draw.reflection;
    }
    return saturate(vec4(rgb, alpha));
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4<f32> {
    return shade(in, base_texel(in));
}

// Apart from `fragment_main`, because a shader that may discard loses the early depth test.
@fragment
fn fragment_cutoff(in: Fragment) -> @location(0) vec4<f32> {
    let base = base_texel(in);
    let colour = shade(in, base);
    if base.a < draw.alpha_cutoff {
        discard;
    }
    return colour;
}
