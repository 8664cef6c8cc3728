// What earlier passes of an enhanced frame have drawn.

@group(2) @binding(0) var shadow_atlas: texture_depth_2d;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;
@group(2) @binding(2) var mirror_picture: texture_2d<f32>;
@group(2) @binding(3) var mirror_sampler: sampler;
// Of all that is opaque, in metres: red is a pixel's farthest sample and green its nearest.
@group(2) @binding(4) var scene_depths: texture_2d<f32>;

// The bits of `View.inputs`.
const HAS_DEPTH = 1u;
const HAS_MIRROR = 2u;

const SUN_COLOUR = vec3(1.0, 0.95, 0.86);
// A cascade is used up to this share of the way to its edge. The rest is room for the filter.
const CASCADE_EDGE = 0.94;
// Shadows fade out over this many metres at the end of their range.
const SHADOW_FADE = 8.0;

// Mirrors `HALF_SIDES`. As constants they spare a software driver much of a shadow's cost.
const HALF_SIDES = vec4(1.6, 4.8, 14.4, 43.2);

// Where a point lies in a cascade.
struct Cascade {
    // From -1 to 1.
    place: vec2<f32>,
    // The share of the way to the edge.
    edge: f32,
    half_side: f32,
    // Of the view's four squares in the atlas.
    corner: vec2<f32>,
}

fn cascade_of(point: vec2<f32>, centre: vec2<f32>, half_side: f32, corner: vec2<f32>) -> Cascade {
    let place = (point - centre) * (1.0 / half_side);
    return Cascade(place, max(abs(place.x), abs(place.y)), half_side, corner);
}

fn finer_of(small: Cascade, large: Cascade) -> Cascade {
    let fits = small.edge < CASCADE_EDGE;
    return Cascade(
        select(large.place, small.place, fits),
        select(large.edge, small.edge, fits),
        select(large.half_side, small.half_side, fits),
        select(large.corner, small.corner, fits),
    );
}

// In camera space, of unit length.
fn way_to_sun() -> vec3<f32> {
    return -view.shadows.to_sun[2].xyz;
}

fn way_up() -> vec3<f32> {
    return vec3(view.to_camera[0].y, view.to_camera[1].y, view.to_camera[2].y);
}

// How much of the sun a moving thing hides from a point, 0 to 1. A point on a model is tested a
// little way out along its `normal`, or it would shadow itself.
fn shadow_at(seen: vec3<f32>, normal: vec3<f32>) -> f32 {
    let point = vec4(seen, 1.0) * view.shadows.to_sun;
    let small = view.shadows.small_centres;
    let large = view.shadows.large_centres;
    var cascade = cascade_of(point.xy, large.zw, HALF_SIDES.w, vec2(1.0, 1.0));
    cascade = finer_of(cascade_of(point.xy, large.xy, HALF_SIDES.z, vec2(0.0, 1.0)), cascade);
    cascade = finer_of(cascade_of(point.xy, small.zw, HALF_SIDES.y, vec2(1.0, 0.0)), cascade);
    cascade = finer_of(cascade_of(point.xy, small.xy, HALF_SIDES.x, vec2(0.0, 0.0)), cascade);
    let edge = cascade.edge;

    // The filter widens towards the next cascade, whose texels are three times as large.
    var radius = 0.0;
    if FILTERED {
        radius = mix(1.0, 2.4, edge * edge) * clamp(view.shadows.texels / 1024.0, 1.0, 2.0);
    }
    var place = vec3(cascade.place, point.z);
    if MODEL {
        let texel = 2.0 * cascade.half_side / view.shadows.texels;
        let offset = (vec4(normal, 0.0) * view.shadows.to_sun) * (0.003 + texel * (1.5 + radius));
        place += vec3(offset.xy / cascade.half_side, offset.z);
    }
    let uv = view.shadows.origin + (cascade.corner + place.xy * vec2(0.5, -0.5) + 0.5) * view.shadows.side;
    let depth = saturate(0.5 - place.z * view.shadows.depth_scale);

    var light = 0.0;
    if FILTERED {
        let taps = f32(view.shadows.taps);
        var spoke = vec2(radius * view.shadows.side / view.shadows.texels, 0.0);
        for (var tap = 0.5; tap < taps; tap += 1.0) {
            light += textureSampleCompareLevel(shadow_atlas, shadow_sampler, uv + spoke * sqrt(tap / taps), depth);
            spoke = next_spoke(spoke);
        }
        light /= taps;
    } else {
        light = textureSampleCompareLevel(shadow_atlas, shadow_sampler, uv, depth);
    }
    let strength = saturate((view.shadows.range - seen.z) / SHADOW_FADE) * step(edge, CASCADE_EDGE);
    return (1.0 - light) * strength;
}

// The depth of what is opaque at a pixel of the world's target, or a great one if that is not known.
fn depth_behind(pixel: vec2<f32>) -> f32 {
    let last = vec2<i32>(textureDimensions(scene_depths)) - 1;
    let depth = textureLoad(scene_depths, min(vec2<i32>(pixel), last), 0).r;
    return select(1e6, depth, (view.inputs & HAS_DEPTH) != 0u);
}
