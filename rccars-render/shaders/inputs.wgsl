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

fn edge_of(cascade: vec4<f32>, point: vec2<f32>) -> f32 {
    let offset = abs(point - cascade.xy);
    return max(offset.x, offset.y) * cascade.z;
}

// How much of the sun a moving thing hides from a point, 0 to 1. A point on a model is tested a
// little way out along its `normal`, or it would shadow itself.
fn shadow_at(seen: vec3<f32>, normal: vec3<f32>) -> f32 {
    var point = vec4(seen, 1.0) * view.shadows.to_sun;
    var cascade = view.shadows.cascades[3];
    cascade = select(cascade, view.shadows.cascades[2], edge_of(view.shadows.cascades[2], point.xy) < CASCADE_EDGE);
    cascade = select(cascade, view.shadows.cascades[1], edge_of(view.shadows.cascades[1], point.xy) < CASCADE_EDGE);
    cascade = select(cascade, view.shadows.cascades[0], edge_of(view.shadows.cascades[0], point.xy) < CASCADE_EDGE);
    let edge = edge_of(cascade, point.xy);

    // The filter widens towards the next cascade, whose texels are three times as large.
    var radius = 0.0;
    if FILTERED {
        radius = mix(1.0, 2.4, edge * edge) * clamp(view.shadows.texels / 1024.0, 1.0, 2.0);
    }
    if MODEL {
        let texel = 2.0 / (cascade.z * view.shadows.texels);
        point += (vec4(normal, 0.0) * view.shadows.to_sun) * (0.003 + texel * (1.5 + radius));
    }

    let within = (point.xy - cascade.xy) * cascade.z * vec2(0.5, -0.5) + 0.5;
    let row = step(2.0, cascade.w);
    let uv = view.shadows.origin + (vec2(cascade.w - 2.0 * row, row) + within) * view.shadows.side;
    let depth = saturate(0.5 - point.z * view.shadows.depth_scale);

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
