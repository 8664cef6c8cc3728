// The track and models in the enhanced style, with light and shadows for each pixel.
//include mesh material inputs

// Shade is lit by the sky alone, and so is bluer.
const SHADE_TINT = vec3(0.94, 1.0, 1.12);
// Multiply a model's ambient light, from below and from above.
const GROUND_LIGHT = vec3(0.8, 0.75, 0.68);
const SKY_LIGHT = vec3(1.04, 1.08, 1.16);
// The gloss of a part that reflects nothing, such as a tyre.
const MATT = 0.1;
// Foliage is gone and whole at these distances from the eye, in metres.
const FOLIAGE_FADE = vec2(0.35, 0.9);

// A shadow takes the baked light down to that of a baked shadow, and no further.
fn track_light(in: Fragment, seen: vec3<f32>, facet: vec3<f32>) -> vec3<f32> {
    let baked = baked_light(in);
    let share = view.shadows.shade_share;
    let kept = min(1.0, share * select(1.0, view.shadows.sunlit, LIGHTMAP) / max(luminance(baked), 1e-3));
    let shaded = kept * mix(vec3(1.0), SHADE_TINT, saturate((1.0 - kept) / (1.0 - share)));
    // A lightmap is dark already on a face that is turned from the sun.
    var faces_sun = 1.0;
    if !LIGHTMAP {
        faces_sun = saturate(8.0 * dot(facet, way_to_sun()));
    }
    return baked * mix(vec3(1.0), shaded, faces_sun * shadow_at(seen, vec3(0.0)));
}

fn model_colour(in: Fragment, albedo: vec3<f32>, seen: vec3<f32>, facet: vec3<f32>) -> vec3<f32> {
    let normal = unit(select(in.normal, -in.normal, dot(in.normal, facet) < 0.0));
    let towards_sun = way_to_sun();
    let towards_eye = -unit(seen);
    let incidence = saturate(dot(normal, towards_sun));
    let sun = SUN_COLOUR * draw.direct * (1.0 - shadow_at(seen, facet));
    let upness = 0.5 + 0.5 * dot(normal, way_up());
    let ambient = mix(GROUND_LIGHT, SKY_LIGHT, upness) * draw.ambient;

    // A sharp highlight of lacquer lies over a broad one of paint.
    let gloss = select(MATT, saturate(2.0 * draw.reflection), ENVIRONMENT);
    let alignment = max(dot(normal, unit(towards_sun + towards_eye)), 1e-3);
    let highlight = 5.0 * gloss * gloss * pow(alignment, 180.0) + (0.12 + 0.3 * gloss) * pow(alignment, 14.0);
    let grazing = pow(1.0 - clamp(dot(normal, towards_eye), 0.0, 0.999), 4.0);
    let rim = 0.45 * gloss * grazing * upness * ambient;
    return albedo * (ambient + sun * incidence) + sun * highlight * saturate(6.0 * incidence) + rim;
}

fn shade(in: Fragment, base: vec4<f32>, seen: vec3<f32>, facet: vec3<f32>) -> vec4<f32> {
    let colour = albedo(in, base);
    var rgb = colour.rgb;
    if MODEL {
        rgb = model_colour(in, rgb, seen, facet);
    } else {
        rgb *= track_light(in, seen, facet);
    }
    let fade = fade_of(draw.fog);
    return vec4(mix(fade.rgb, rgb, clarity(fade, seen.z)) + 0.7 * environment(in), saturate(colour.a));
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4<f32> {
    let seen = in.seen / in.one;
    return shade(in, base_texel(in), seen, facet_normal(seen));
}

// An opaque surface fades by leaving pixels out, so that it needs no sorting.
@fragment
fn fragment_cutoff(in: Fragment) -> @location(0) vec4<f32> {
    let seen = in.seen / in.one;
    let facet = facet_normal(seen);
    let base = base_texel(in);
    let colour = shade(in, base, seen, facet);

    var opacity = draw.tint.a;
    let is_floor = dot(facet, way_up()) > 0.9;
    if !MODEL && !is_floor {
        opacity *= smoothstep(FOLIAGE_FADE.x, FOLIAGE_FADE.y, length(seen));
    }
    if base.a < draw.alpha_cutoff || (draw.lit == LIT_OPAQUE && opacity <= pixel_noise(in.clip.xy)) {
        discard;
    }
    return colour;
}
