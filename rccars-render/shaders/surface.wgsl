// Meshes and batches as the original draws them.
//include mesh material

fn shade(in: Fragment, base: vec4<f32>) -> vec4<f32> {
    let colour = albedo(in, base);
    let rgb = fogged(colour.rgb * baked_light(in), fade_of(draw.fog), in.seen.z);
    return saturate(vec4(rgb + environment(in), colour.a));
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
