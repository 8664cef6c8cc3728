// A material's colour before light. The build script makes a variant of each shader that includes
// this for every set of features, which it declares as constants.
//
// Textures:  0     1            2           3            4
// track      base  second       mask        lightmap     detail
// model      base  light dirt   heavy dirt  environment
// masked     base               mask

const NEUTRAL_GREY = 128.0 / 255.0;

fn mask_at(uv: vec2<f32>) -> f32 {
    let texel = textureSample(texture2, sampler2, uv);
    return select(texel.r, texel.a, draw.mask_is_alpha != 0u);
}

fn base_texel(in: Fragment) -> vec4<f32> {
    return textureSample(texture0, sampler0, in.base_and_second_uv.xy);
}

fn baked_light(in: Fragment) -> vec3<f32> {
    if LIGHTMAP {
        return textureSample(texture3, sampler3, in.mask_and_lightmap_uv.zw / in.one).rgb;
    }
    return vec3(1.0);
}

// What the environment picture adds. It reads the first level only, as the coordinates jump at
// the cube's edges.
fn environment(in: Fragment) -> vec3<f32> {
    if ENVIRONMENT {
        return textureSampleLevel(texture3, sampler3, reflection_uv(in.seen, in.normal), 0.0).rgb * draw.reflection;
    }
    return vec3(0.0);
}

fn albedo(in: Fragment, base: vec4<f32>) -> vec4<f32> {
    let uv = in.base_and_second_uv.xy;
    var rgb = base.rgb;
    var alpha = base.a * in.colour.a;

    if GROUND_BLEND {
        let second = textureSample(texture1, sampler1, in.base_and_second_uv.zw);
        rgb = mix(second.rgb, rgb, mask_at(in.mask_and_lightmap_uv.xy));
    }
    if DETAIL {
        let grain = textureSampleBias(texture4, sampler4, uv * draw.detail_scale, draw.detail_bias);
        rgb *= 2.0 * mix(vec3(0.5), grain.rgb, draw.detail_strength);
    }
    if DIRT {
        let light = textureSample(texture1, sampler1, uv);
        let layer = mix(light, textureSample(texture2, sampler2, uv), saturate(draw.dirt - 1.0));
        rgb = mix(rgb, layer.rgb, layer.a * saturate(draw.dirt));
    }
    if MASKED {
        alpha *= mask_at(in.mask_and_lightmap_uv.xy);
    }
    if OUTLINED {
        let corners = vec3(uv, 1.0 - uv.x - uv.y);
        let pixels = corners / max(fwidth(corners), vec3(1e-9));
        alpha = mix(1.0, alpha, saturate(min(pixels.x, min(pixels.y, pixels.z)) - 0.25));
    }
    if MARK {
        rgb = mix(vec3(NEUTRAL_GREY), rgb, in.colour.a);
    } else {
        rgb *= in.colour.rgb;
    }
    return vec4(rgb, alpha);
}
