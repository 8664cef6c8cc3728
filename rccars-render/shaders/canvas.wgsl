// Flat quads, one instance each.

struct Draw {
    // In pixels.
    frame_size: vec2<f32>,
}

var<immediate> draw: Draw;

struct Quad {
    @location(0) corners01: vec4<f32>,
    @location(1) corners23: vec4<f32>,
    @location(2) uvs01: vec4<f32>,
    @location(3) uvs23: vec4<f32>,
    @location(4) colours: vec4<u32>,
}

struct Fragment {
    @builtin(position) @invariant clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) colour: vec4<f32>,
}

fn pick(first_two: vec4<f32>, last_two: vec4<f32>, corner: u32) -> vec2<f32> {
    let pair = select(first_two, last_two, corner >= 2u);
    return select(pair.xy, pair.zw, (corner & 1u) == 1u);
}

@vertex
fn vertex_main(quad: Quad, @builtin(vertex_index) vertex: u32) -> Fragment {
    let corner = quad_corner(vertex);
    let across = pick(quad.corners01, quad.corners23, corner) / draw.frame_size;

    var out: Fragment;
    out.clip = vec4(2.0 * across.x - 1.0, 1.0 - 2.0 * across.y, 0.0, 1.0);
    out.uv = pick(quad.uvs01, quad.uvs23, corner);
    out.colour = unpack4x8unorm(quad.colours[corner]);
    return out;
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4<f32> {
    return textureSample(texture0, sampler0, in.uv) * in.colour;
}
