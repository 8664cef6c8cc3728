// The glow round what is brighter than white.
//include screen

// Light begins to glow at this brightness, and all of it above the second does.
const KNEE = vec2(0.95, 1.35);
// One pixel of a glint must not flash across the screen.
const BRIGHTEST = 4.0;

@fragment
fn fragment_bright(in: Pixel) -> @location(0) vec4<f32> {
    let step = 1.0 / vec2<f32>(textureDimensions(texture0));
    var sum = vec3(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let colour = clamp(tap(texture0, in.uv + step * vec2(f32(corner % 2 * 2 - 1), f32(corner / 2 * 2 - 1))).rgb, vec3(0.0), vec3(BRIGHTEST));
        sum += colour * smoothstep(KNEE.x, KNEE.y, max(colour.r, max(colour.g, colour.b)));
    }
    return vec4(0.25 * sum, 1.0);
}

@fragment
fn fragment_shrink(in: Pixel) -> @location(0) vec4<f32> {
    return blurred(texture0, in.uv, 1.0);
}

// Textures 0 to 3 are ever smaller.
@fragment
fn fragment_gather(in: Pixel) -> @location(0) vec4<f32> {
    return 0.35 * blurred(texture0, in.uv, 0.6) + 0.3 * blurred(texture1, in.uv, 0.6)
        + 0.2 * blurred(texture2, in.uv, 0.6) + 0.15 * blurred(texture3, in.uv, 0.6);
}
