// Turns the depth buffer into metres, in a picture that can be read while the buffer is in use.
//include screen

@group(1) @binding(0) var depths: texture_depth_2d;
@group(1) @binding(0) var sampled_depths: texture_depth_multisampled_2d;

fn metres(depth: f32) -> vec4<f32> {
    return vec4(view.to_depth.w / (depth - view.to_depth.z));
}

@fragment
fn fragment_single(in: Pixel) -> @location(0) vec4<f32> {
    return metres(textureLoad(depths, vec2<i32>(in.clip.xy), 0));
}

// The farthest sample counts, or water would fade out along the outline of whatever stands before it.
@fragment
fn fragment_multisampled(in: Pixel) -> @location(0) vec4<f32> {
    var depth = 1.0;
    for (var sample = 0; sample < i32(textureNumSamples(sampled_depths)); sample++) {
        depth = min(depth, textureLoad(sampled_depths, vec2<i32>(in.clip.xy), sample));
    }
    return metres(depth);
}
