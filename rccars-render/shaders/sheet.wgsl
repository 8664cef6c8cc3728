// Streams, pools and waterfalls in the enhanced style.
//include mesh inputs water

// A sheet is whole where its vertices have at least this alpha. They have less towards its outline.
const WHOLE = 0.4;

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4<f32> {
    let seen = in.seen / in.one;
    let colour = textureSample(texture0, sampler0, in.base_and_second_uv.xy) * in.colour;
    let normal = (view.to_camera * facet_normal(seen)).xyz;
    let body = vec4(fogged(colour.rgb, fade_of(draw.fog), seen.z), max(colour.a, WHOLE));
    // Level water keeps one normal, or its triangles would show in what it mirrors.
    let smoothed = unit(mix(normal, vec3(0.0, 1.0, 0.0), smoothstep(0.8, 0.95, normal.y)));
    return water(in.clip.xy, seen, body, smoothed, saturate(colour.a / WHOLE));
}
