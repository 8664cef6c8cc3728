// The sea. Each instance is a flat patch, covered by a triangular grid that the waves lift.
// Texture 0 is the water and texture 1 what it reflects.
//include inputs water

// Mirrors `SeaConstants`; `draw::Sea` explains the fields.
struct Sea {
    clear_centre: vec3<f32>,
    reflection: f32,
    swell_vector: vec2<f32>,
    ring_centre: vec2<f32>,
    clear_range: vec2<f32>,
    greys: vec2<f32>,
    swell_amplitude: f32,
    swell_phase: f32,
    ring_amplitude: f32,
    ring_length: f32,
    ring_phase: f32,
    shore_lift: f32,
    calm_radius: f32,
    rim_radius: f32,
}

var<immediate> sea: Sea;
@group(0) @binding(1) var<storage, read> stream: array<vec2<f32>>;

struct Corner {
    position_and_shore: vec4<f32>,
    uv: vec2<f32>,
}

// The corner that one of the words of a `Patch` points to.
fn corner(word: u32) -> Corner {
    let first = word >> 3u;
    return Corner(vec4(stream[first], stream[first + 1u]), stream[first + 2u]);
}

struct Fragment {
    @builtin(position) @invariant clip: vec4<f32>,
    @location(0) @interpolate(perspective, centroid) world_and_shore: vec4<f32>,
    @location(1) uv: vec2<f32>,
    // Always 1, but on Mesa's software driver, whose centroids are off by this factor.
    @location(2) @interpolate(perspective, centroid) one: f32,
}

// Mirrors `MOST_STEPS`. The index of a vertex counts in steps of the finest grid.
const MOST_STEPS = 16.0;
const LEAST_OPACITY = 35.0 / 255.0;
// Height counts this much more than level distance in closing the rim.
const HEIGHT_WEIGHT = 187.0;

// The share of its full height that a wave has this far from the shore.
fn openness(shore: f32) -> f32 {
    return select(1.0, saturate(shore / max(sea.calm_radius, 1e-6)), sea.calm_radius > 0.0);
}

// The height of both waves, then its slope along x and z.
fn waves(at: vec2<f32>) -> vec3<f32> {
    let swell = wrapped(dot(sea.swell_vector, at) + sea.swell_phase);
    let outwards = at - sea.ring_centre;
    let radius = max(length(outwards), 1e-6);
    let ring = wrapped(radius / sea.ring_length + sea.ring_phase);
    let height = sea.swell_amplitude * (0.75 * sin(swell) + 0.25) + sea.ring_amplitude * sin(ring);
    let slope = sea.swell_vector * (0.75 * sea.swell_amplitude * cos(swell))
        + outwards * (sea.ring_amplitude * cos(ring) / (radius * sea.ring_length));
    return vec3(height, slope);
}

fn snap(share: f32, steps: f32) -> f32 {
    return floor(share * steps + 0.5) / steps;
}

// A grid vertex's share of each corner. On an edge it moves to the nearest of that edge's own
// steps, which the neighbouring patch has too: so no cracks open between unlike grids.
fn corner_shares(vertex: u32, edge_steps: vec3<f32>) -> vec3<f32> {
    var shares = vec2(f32(vertex & 0xffu), f32(vertex >> 8u)) / MOST_STEPS;
    if shares.y == 0.0 {
        shares.x = snap(shares.x, edge_steps.z);
    } else if shares.x == 0.0 {
        shares.y = snap(shares.y, edge_steps.y);
    } else if shares.x + shares.y > 0.999 {
        shares.x = snap(shares.x, edge_steps.x);
        shares.y = 1.0 - shares.x;
    }
    return vec3(1.0 - shares.x - shares.y, shares);
}

@vertex
fn vertex_main(@location(0) words: vec3<u32>, @builtin(vertex_index) vertex: u32) -> Fragment {
    let a = corner(words.x);
    let b = corner(words.y);
    let c = corner(words.z);
    let shares = corner_shares(vertex, vec3<f32>(vec3(1u) << (words & vec3(7u))));
    var at = mat3x4(a.position_and_shore, b.position_and_shore, c.position_and_shore) * shares;
    at.y += mix(sea.shore_lift, waves(at.xz).x, openness(at.w));

    var out: Fragment;
    out.clip = project(camera_point(at.xyz));
    out.world_and_shore = at;
    out.one = 1.0;
    out.uv = mat3x2(a.uv, b.uv, c.uv) * shares;
    return out;
}

fn opacity(world: vec3<f32>, shore: f32) -> f32 {
    let across_rim = select(1.0, saturate(shore / max(sea.rim_radius, 1e-6)), sea.rim_radius > 0.0);
    let offset = world - sea.clear_centre;
    let away = sqrt(dot(offset * offset, vec3(1.0, HEIGHT_WEIGHT, 1.0)));
    let closed = (away - sea.clear_range.x) / max(sea.clear_range.y - sea.clear_range.x, 1e-6);
    return mix(mix(LEAST_OPACITY, 1.0, across_rim), 1.0, saturate(closed));
}

// The fogged colour of the water itself, where the waves are `height` high.
fn body_colour(uv: vec2<f32>, height: f32, depth: f32) -> vec3<f32> {
    let trough = -(0.5 * sea.swell_amplitude + sea.ring_amplitude);
    let crest = sea.swell_amplitude + sea.ring_amplitude;
    let grey = mix(sea.greys.x, sea.greys.y, saturate((height - trough) / max(crest - trough, 1e-6)));
    return fogged(textureSample(texture0, sampler0, uv).rgb * grey, fade_of(0u), depth);
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4<f32> {
    let world = in.world_and_shore.xyz;
    let seen = camera_point(world);
    let wave = waves(world.xz) * openness(in.world_and_shore.w);
    let normal = camera_direction(vec3(-wave.y, 1.0, -wave.z));
    let mirrored = textureSampleLevel(texture1, sampler1, reflection_uv(seen, normal), 0.0).rgb;
    let colour = body_colour(in.uv, wave.x, seen.z) + mirrored * sea.reflection;
    return vec4(saturate(colour), opacity(world, in.world_and_shore.w));
}

@fragment
fn fragment_enhanced(in: Fragment) -> @location(0) vec4<f32> {
    let place = in.world_and_shore / in.one;
    let seen = camera_point(place.xyz);
    let wave = waves(place.xz) * openness(place.w);
    let body = vec4(body_colour(in.uv, wave.x, seen.z), opacity(place.xyz, place.w));
    return water(in.clip.xy, seen, body, unit(vec3(-wave.y, 1.0, -wave.z)), 1.0);
}
