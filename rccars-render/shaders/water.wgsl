// The surface of water in the enhanced style: ripples, what it mirrors, and the sun's glint.
// With the feature `SCREEN` it reads the frame's depth and mirror.

// Water reflects no more than this share, so that it keeps its colour from a toy's height.
const MOST_REFLECTION = 0.75;
// Of the light through water, per metre.
const MURK = 2.2;
// Water fades out, with a line of foam, where it is less deep than this, in metres.
const SHORE_DEPTH = 0.025;

// The slope of the ripples along x and z. Each wave bends the next, which hides that they repeat.
fn ripples(place: vec2<f32>, distance: f32) -> vec2<f32> {
    var slope = vec2(0.0);
    var way = vec2(0.8, 0.6);
    var wave_number = 6.0;
    for (var wave = 0; wave < select(3, 7, SCREEN); wave++) {
        let phase = dot(way, place + 1.1 * slope) * wave_number + view.time * sqrt(wave_number) * 0.9;
        // Ripples too small for the pixels would only flicker.
        let strength = saturate(1.5 - distance * wave_number / 160.0);
        slope += way * (0.034 * strength * cos(wrapped(phase)));
        way = next_spoke(way);
        wave_number *= select(2.1, 1.5, SCREEN);
    }
    return slope;
}

// Premultiplied. `colour` is the fogged water itself, with its opacity where the depth of the bed
// is not known. `normal` is in the world, and `presence` fades the whole surface.
fn water(pixel: vec2<f32>, seen: vec3<f32>, colour: vec4<f32>, normal: vec3<f32>, presence: f32) -> vec4<f32> {
    let distance = length(seen);
    let offset = (view.to_camera * seen).xyz;
    let ray = offset / distance;
    let world = view.eye + offset;
    let slope = ripples(world.xz, distance);
    let rippled = unit(normal - vec3(slope.x, 0.0, slope.y));

    var body = colour.a;
    var edge = presence;
    var foam = 0.0;
    var mirrored = view.fog_colour;
    if SCREEN {
        let path = max(depth_behind(pixel) / seen.z - 1.0, 0.0) * distance;
        let depth = path * max(abs(dot(ray, normal)), 0.05);
        if (view.inputs & HAS_DEPTH) != 0u {
            body = mix(0.5 * body, max(body, 0.75), 1.0 - exp(-MURK * path));
            edge *= smoothstep(0.0, 0.4 * SHORE_DEPTH, depth);
            foam = 0.45 * (1.0 - smoothstep(0.0, SHORE_DEPTH * saturate(0.7 + 9.0 * slope.x) + 1e-4, depth));
        }

        let tilt = camera_direction(vec3(rippled.x, 0.0, rippled.z));
        let shift = vec2(0.12 * tilt.x, 0.2 * tilt.z) * saturate(12.0 / distance) * saturate(20.0 * depth);
        // The mirror's camera is upright, so its picture is upside down.
        let within = 0.5 + 0.5 * seen.xy * view.projection.xy / seen.z + shift;
        let margin = 1.0 / vec2<f32>(textureDimensions(mirror_picture));
        let uv = clamp(mix(view.area.xy, view.area.zw, within), view.area.xy + margin, view.area.zw - margin);
        let fit = f32((view.inputs & HAS_MIRROR) != 0u) * (1.0 - smoothstep(0.4, 0.9, abs(world.y - view.mirror_level)));
        mirrored = mix(mirrored, textureSampleLevel(mirror_picture, mirror_sampler, uv, 0.0).rgb, fit);
    }

    let shadow = shadow_at(seen, vec3(0.0));
    let grazing = 1.0 - clamp(-dot(ray, rippled), 0.0, 0.999);
    // A waterfall is too rough to mirror anything.
    let reflection = mix(0.1, MOST_REFLECTION, pow(grazing, 3.0)) * smoothstep(0.5, 0.9, normal.y);
    let towards_sun = max(dot(reflect(ray, rippled), view.light_direction), 1e-3);
    let glint = (5.0 * pow(towards_sun, 900.0) + 0.2 * pow(towards_sun, 40.0)) * (1.0 - shadow);

    // The side of a ripple that faces the sun lets more of it in.
    let light = 1.0 - 0.3 * shadow - 0.9 * dot(slope, view.light_direction.xz);
    var surface = mix(vec4(colour.rgb * light, 1.0) * body, vec4(mirrored, 1.0), reflection);
    surface = mix(surface, vec4(1.0), foam);
    return edge * (surface + vec4(SUN_COLOUR * glint * clarity(fade_of(0u), seen.z), 0.0));
}
