// Depth of field: the picture in texture 0 as a lens blurs it. Alpha is how far the
// blur of something nearer spills over the pixel.
//include screen inputs lens

struct Lens {
    // The depth that is sharp, in metres.
    focus: f32,
}

var<immediate> lens: Lens;

const TAPS = 48;
// The radius of the blur of what is infinitely far, against the view's height. Nothing has more.
const WIDEST = 0.011;

// Each tap counts if its own blur reaches this pixel.
@fragment
fn fragment_main(in: Pixel) -> @location(0) vec4<f32> {
    let depth = nearest_depth(in.uv);
    let blur = blur_at(lens.focus, depth);
    var sum = vec4(tap(texture0, in.uv).rgb, 1.0);
    var spill = 0.0;
    var spoke = vec2(1.0, 0.0);
    for (var index = 0; index < TAPS; index++) {
        let radius = sqrt((f32(index) + 0.5) / f32(TAPS));
        let uv = in.uv + spoke * radius * WIDEST * view_height();
        let other_depth = nearest_depth(uv);
        let other_blur = blur_at(lens.focus, other_depth);
        // What is behind cannot spill over something sharper.
        let reach = select(other_blur, min(other_blur, blur), other_depth > depth);
        let weight = smoothstep(radius - 0.12, radius + 0.04, reach);
        sum += vec4(tap(texture0, uv).rgb, 1.0) * weight;
        spill = max(spill, weight * (reach - radius) * f32(other_depth < 0.8 * depth));
        spoke = next_spoke(spoke);
    }
    return vec4(sum.rgb / sum.a, smoothstep(0.04, 0.25, spill));
}
