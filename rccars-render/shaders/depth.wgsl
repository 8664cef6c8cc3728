// Turns the depth buffer into metres, in a picture that can be read while the buffer is in use.
//include screen

@group(1) @binding(0) var depths: texture_depth_2d;
@group(1) @binding(0) var sampled_depths: texture_depth_multisampled_2d;

fn metres(farthest: f32, nearest: f32) -> vec4<f32> {
    return vec4(view.to_depth.w / (vec2(farthest, nearest) - view.to_depth.z), 0.0, 0.0);
}

@fragment
fn fragment_single(in: Pixel) -> @location(0) vec4<f32> {
    let depth = textureLoad(depths, vec2<i32>(in.clip.xy), 0);
    return metres(depth, depth);
}

// Water needs the farthest sample, or it would fade out round whatever stands before it. The lens
// needs the nearest, or an antenna would blur with what is behind it.
@fragment
fn fragment_multisampled(in: Pixel) -> @location(0) vec4<f32> {
    var farthest = 1.0;
    var nearest = 0.0;
    for (var sample = 0; sample < i32(textureNumSamples(sampled_depths)); sample++) {
        let depth = textureLoad(sampled_depths, vec2<i32>(in.clip.xy), sample);
        farthest = min(farthest, depth);
        nearest = max(nearest, depth);
    }
    return metres(farthest, nearest);
}
