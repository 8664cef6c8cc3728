// Screen-aligned rectangles, one instance each. Textures 0 and 1 are the two they choose between.
//include inputs

struct Draw {
    fog: u32,
}

var<immediate> draw: Draw;

struct Sprite {
    @location(0) centre_and_angle: vec4<f32>,
    @location(1) half_size: vec2<f32>,
    @location(2) half_pixels: vec2<f32>,
    @location(3) depth_pull: f32,
    @location(4) colour: vec4<f32>,
    @location(5) texture: u32,
    @location(6) glow: f32,
}

struct Fragment {
    @builtin(position) @invariant clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) colour: vec4<f32>,
    @location(2) @interpolate(flat) depth: f32,
    @location(3) @interpolate(flat) texture: u32,
    @location(4) @interpolate(flat) glow: f32,
    // How thick it counts as, in metres.
    @location(5) @interpolate(flat) radius: f32,
}

@vertex
fn vertex_main(sprite: Sprite, @builtin(vertex_index) vertex: u32) -> Fragment {
    let corner = quad_corner(vertex);
    let uv = vec2(f32(corner == 1u || corner == 2u), f32(corner >= 2u));
    let centre = camera_point(sprite.centre_and_angle.xyz);

    let metres_per_pixel = centre.z / (view.half_size * view.projection.xy);
    let upright = vec2(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y)
        * (sprite.half_size + sprite.half_pixels * metres_per_pixel);
    let angle = wrapped(sprite.centre_and_angle.w);
    let turn = vec2(cos(angle), sin(angle));
    let offset = upright.x * turn + upright.y * vec2(-turn.y, turn.x);

    var out: Fragment;
    out.clip = project(centre + vec3(offset, 0.0));
    if centre.z > view.near {
        let pulled = project(vec3(0.0, 0.0, max(centre.z - sprite.depth_pull, view.near)));
        out.clip.z = min(pulled.z / pulled.w, 1.0) * centre.z;
    }
    out.uv = uv;
    out.colour = sprite.colour;
    out.depth = centre.z;
    out.texture = sprite.texture;
    out.glow = sprite.glow;
    out.radius = min(sprite.half_size.x, sprite.half_size.y);
    return out;
}

fn shade(in: Fragment) -> vec4<f32> {
    let first = textureSample(texture0, sampler0, in.uv);
    let second = textureSample(texture1, sampler1, in.uv);
    let colour = select(first, second, in.texture != 0u) * in.colour;
    return vec4(fogged(colour.rgb, fade_of(draw.fog), in.depth), colour.a);
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4<f32> {
    return shade(in);
}

// Premultiplied. With the feature `SCREEN` it counts as a ball, of which what is behind it hides a share.
@fragment
fn fragment_enhanced(in: Fragment) -> @location(0) vec4<f32> {
    let colour = shade(in);
    var alpha = colour.a;
    if SCREEN && in.radius > 0.0 {
        alpha *= smoothstep(-1.0, 1.0, (depth_behind(in.clip.xy) - in.depth) / in.radius);
    }
    return vec4(colour.rgb * (1.0 + in.glow), 1.0 - in.glow) * alpha;
}
