// What all shaders share. Colours are stored values over 255: nothing here is sRGB-aware.

// Mirrors `ViewUniform`.
struct View {
    // World to camera space (x right, y up, z forward), by rows.
    to_camera: mat3x4<f32>,
    // The scales of x and y, then the scale and offset that turn z into w.
    projection: vec4<f32>,
    // Turns a point into reversed depth times w.
    to_depth: vec4<f32>,
    fog_colour: vec3<f32>,
    fog_density: f32,
    light_direction: vec3<f32>,
    near: f32,
    // Half the viewport, in pixels of the frame.
    half_size: vec2<f32>,
    // The rest is for the enhanced style.
    time: f32,
    mirror_level: f32,
    // The view's left, top, right and bottom in any target, from 0 to 1.
    area: vec4<f32>,
    eye: vec3<f32>,
    // Bits that say which of the frame's inputs there are.
    inputs: u32,
    shadows: Shadows,
}

// Mirrors `ShadowUniform`.
struct Shadows {
    // Camera space to the sun's, by rows.
    to_sun: mat3x4<f32>,
    // The centres of the cascades in the sun's x and y, two by two.
    small_centres: vec4<f32>,
    large_centres: vec4<f32>,
    // Where the view's four cascades begin in the atlas, and the side of one, from 0 to 1.
    origin: vec2<f32>,
    side: f32,
    // Along that side.
    texels: f32,
    depth_scale: f32,
    range: f32,
    taps: u32,
    shade_share: f32,
    sunlit: f32,
}

@group(0) @binding(0) var<uniform> view: View;

// A draw's five textures. What slots 1 to 4 hold is up to each shader; unused ones are white.
@group(1) @binding(0) var texture0: texture_2d<f32>;
@group(1) @binding(1) var sampler0: sampler;
@group(1) @binding(2) var texture1: texture_2d<f32>;
@group(1) @binding(3) var sampler1: sampler;
@group(1) @binding(4) var texture2: texture_2d<f32>;
@group(1) @binding(5) var sampler2: sampler;
@group(1) @binding(6) var texture3: texture_2d<f32>;
@group(1) @binding(7) var sampler3: sampler;
@group(1) @binding(8) var texture4: texture_2d<f32>;
@group(1) @binding(9) var sampler4: sampler;

// The values of `fog_code`.
const FOG_OFF = 1u;
const FOG_GREY = 2u;
const FOG_HALF = 3u;
const FOG_BLACK = 4u;

fn camera_point(world: vec3<f32>) -> vec3<f32> {
    return vec4(world, 1.0) * view.to_camera;
}

fn camera_direction(world: vec3<f32>) -> vec3<f32> {
    return vec4(world, 0.0) * view.to_camera;
}

fn project(seen: vec3<f32>) -> vec4<f32> {
    let w = seen.z * view.projection.z + view.projection.w;
    return vec4(seen.xy * view.projection.xy, dot(vec4(seen, 1.0), view.to_depth), w);
}

fn luminance(colour: vec3<f32>) -> f32 {
    return dot(colour, vec3(0.3, 0.55, 0.15));
}

// Noise from 0 to 1 in which neighbouring pixels differ as much as they can.
fn pixel_noise(pixel: vec2<f32>) -> f32 {
    return fract(52.9829189 * fract(dot(floor(pixel), vec2(0.06711056, 0.00583715))));
}

// Turns by the golden angle, which spreads any number of taps evenly round a disc.
fn next_spoke(spoke: vec2<f32>) -> vec2<f32> {
    return mat2x2(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * spoke;
}

fn unit(v: vec3<f32>) -> vec3<f32> {
    return v * inverseSqrt(max(dot(v, v), 1e-30));
}

// The same angle between -π and π, outside of which Vulkan promises nothing of `sin` and `cos`.
fn wrapped(angle: f32) -> f32 {
    const TAU = 6.283185307179586;
    return angle - TAU * floor(angle / TAU + 0.5);
}

// The colour that a surface fades to, and the density of the fade.
fn fade_of(mode: u32) -> vec4<f32> {
    var colour = view.fog_colour;
    colour = select(colour, vec3(0.5), mode == FOG_GREY);
    colour = select(colour, view.fog_colour * 0.5, mode == FOG_HALF);
    colour = select(colour, vec3(0.0), mode == FOG_BLACK);
    return vec4(colour, select(view.fog_density, 0.0, mode == FOG_OFF));
}

fn fogged(colour: vec3<f32>, fade: vec4<f32>, depth: f32) -> vec3<f32> {
    return mix(fade.rgb, saturate(colour), clarity(fade, depth));
}

// The share of its colour that a surface keeps.
fn clarity(fade: vec4<f32>, depth: f32) -> f32 {
    return exp(-fade.a * max(depth, 0.0));
}

// Where the view ray, mirrored at a point, meets a cube with one picture on every face. Both
// arguments are in camera space.
fn reflection_uv(seen: vec3<f32>, normal: vec3<f32>) -> vec2<f32> {
    let r = reflect(seen, unit(normal));
    let size = abs(r);
    let side = select(vec3(-1.0), vec3(1.0), r >= vec3(0.0));
    var face = vec3(r.x * side.z, -r.y, size.z);
    face = select(face, vec3(r.x, r.z * side.y, size.y), size.y > face.z);
    face = select(face, vec3(-r.z * side.x, -r.y, size.x), size.x > face.z);
    return 0.5 + 0.5 * face.xy / max(face.z, 1e-20);
}

// Which corner of a quad each of its six vertices is: 0, 1, 2, then 2, 3, 0.
fn quad_corner(vertex: u32) -> u32 {
    return (vertex - u32(vertex >= 3u)) & 3u;
}
