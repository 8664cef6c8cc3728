// From the world's target to the picture. Texture 0 is the world, 1 its bloom and 2 its blurred copy.
//include screen inputs lens

// Mirrors `FinishConstants`.
struct Finish {
    tone_mapping: f32,
    // In metres; 0 for none.
    focus: f32,
    rush: f32,
}

var<immediate> finish: Finish;

const BLOOM = 0.4;
const EXPOSURE = 1.04;
const CONTRAST = 0.2;
const SATURATION = 1.08;
const VIGNETTE = 0.14;
// Brightness is as it was drawn up to here, and from here on nears white without reaching it.
const SHOULDER = 0.84;
const RUSH_TAPS = 8;

// The world, drawn out towards the edges as far as the rush says.
fn rushing(in: Pixel, from_middle: f32) -> vec3<f32> {
    let way = (0.5 * (view.area.xy + view.area.zw) - in.uv) * (0.055 * finish.rush * smoothstep(0.2, 1.2, from_middle));
    let taps = select(1, RUSH_TAPS, finish.rush > 0.0);
    let start = pixel_noise(in.clip.xy);
    var sum = vec3(0.0);
    for (var index = 0; index < taps; index++) {
        sum += tap(texture0, in.uv + way * (f32(index) + start) / f32(taps)).rgb;
    }
    return sum / f32(taps);
}

fn tone_mapped(light: vec3<f32>) -> vec3<f32> {
    let vivid = max(mix(vec3(luminance(light)), light, SATURATION), vec3(0.0));
    let over = max(vivid - SHOULDER, vec3(0.0));
    let held = vivid - over + (1.0 - SHOULDER) * (1.0 - exp(-over / (1.0 - SHOULDER)));
    return mix(held, held * held * (3.0 - 2.0 * held), CONTRAST);
}

@fragment
fn fragment_main(in: Pixel) -> @location(0) vec4<f32> {
    let place = view_place(in.uv);
    let from_middle = dot(place, place);
    let out_of_focus = tap(texture2, in.uv);
    // The blurred copy is too coarse to know of an antenna, so this pixel's own depth counts too.
    let own_blur = blur_at(finish.focus, nearest_depth(in.uv));
    let share = max(smoothstep(0.04, 0.25, own_blur), out_of_focus.a) * f32(finish.focus > 0.0);
    let light = mix(rushing(in, from_middle), out_of_focus.rgb, share);

    let exposure = EXPOSURE * (1.0 - (VIGNETTE + 0.12 * finish.rush) * smoothstep(0.4, 2.0, from_middle));
    // The noise keeps a smooth sky from showing bands.
    let mapped = tone_mapped((light + BLOOM * tap(texture1, in.uv).rgb) * exposure) + (pixel_noise(in.clip.xy) - 0.5) / 255.0;
    return vec4(mix(light, mapped, finish.tone_mapping), 1.0);
}
