// Ambient occlusion from the depth of the picture. Red is the share of light lost, green the depth.
//include screen inputs

const TAPS = 12;
// The reach of the search against the depth, and its least and most in metres.
const REACH = 0.09;
const REACHES = vec2(0.1, 0.7);
const STRENGTH = 1.5;
const DARKEST = 0.6;
// It fades out between these depths, in metres.
const RANGE = vec2(15.0, 35.0);

// The point in camera space that shows at a place.
fn seen_at(uv: vec2<f32>) -> vec3<f32> {
    let size = textureDimensions(scene_depths);
    let texel = floor(within_view(uv, size) * vec2<f32>(size));
    let depth = textureLoad(scene_depths, vec2<i32>(texel), 0).r;
    return vec3(view_place((texel + 0.5) / vec2<f32>(size)) / view.projection.xy, 1.0) * depth;
}

// The way that the surface runs. It looks to the side that is not across an edge.
fn tangent(uv: vec2<f32>, centre: vec3<f32>, step: vec2<f32>) -> vec3<f32> {
    let ahead = seen_at(uv + step) - centre;
    let behind = centre - seen_at(uv - step);
    let is_ahead = (abs(ahead.z) < abs(behind.z) && any(ahead != vec3(0.0))) || all(behind == vec3(0.0));
    return unit(select(behind, ahead, is_ahead));
}

@fragment
fn fragment_search(in: Pixel) -> @location(0) vec4<f32> {
    let texel = 1.0 / vec2<f32>(textureDimensions(scene_depths));
    // The middle of a half-sized pixel is a corner of four whole ones.
    let uv = in.uv - 0.25 * texel;
    let centre = seen_at(uv);
    var normal = unit(cross(tangent(uv, centre, vec2(texel.x, 0.0)), tangent(uv, centre, vec2(0.0, texel.y))));
    normal = select(normal, -normal, dot(normal, centre) > 0.0);

    let reach = clamp(REACH * centre.z, REACHES.x, REACHES.y);
    let span = view_height() * min(0.5 * reach * view.projection.y / centre.z, 0.15);
    // The pattern repeats every four pixels, which the blur evens out.
    let cell = vec2<u32>(in.clip.xy) % 4u;
    let turn = f32((cell.x * 5u + cell.y * 4u + cell.y % 2u * 2u) % 16u) / 16.0;
    let angle = 6.2831853 * (turn - 0.5);
    var spoke = vec2(cos(angle), sin(angle));
    var lost = 0.0;
    for (var index = 0; index < TAPS; index++) {
        let way = seen_at(uv + spoke * span * (f32(index) + 0.25 + fract(5.0 * turn)) / f32(TAPS)) - centre;
        let distance = length(way);
        let rise = dot(way, normal) / (distance + 0.02 * reach);
        lost += saturate(rise - 0.15) * saturate(2.0 - distance / reach);
        spoke = next_spoke(spoke);
    }
    let share = min(STRENGTH * lost / f32(TAPS), DARKEST) * (1.0 - smoothstep(RANGE.x, RANGE.y, centre.z));
    return vec4(share, min(centre.z, RANGE.y), 0.0, 0.0);
}

@fragment
fn fragment_blur(in: Pixel) -> @location(0) vec4<f32> {
    let texel = 1.0 / vec2<f32>(textureDimensions(texture0));
    let depth = tap(texture0, in.uv).g;
    var sum = vec2(0.0);
    for (var index = 0; index < 16; index++) {
        let other = tap(texture0, in.uv + vec2(f32(index % 4 - 2), f32(index / 4 - 2)) * texel);
        sum += vec2(other.r, 1.0) * (saturate(1.0 - 10.0 * abs(other.g - depth) / max(depth, 1e-3)) + 1e-4);
    }
    return vec4(sum.x / sum.y, depth, 0.0, 0.0);
}

// For the blend that darkens.
@fragment
fn fragment_apply(in: Pixel) -> @location(0) vec4<f32> {
    let found = tap(texture0, in.uv);
    return vec4(found.r * clarity(fade_of(0u), found.g));
}
