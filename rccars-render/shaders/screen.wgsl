// One triangle over a view, for the passes that work on whole pictures.

struct Pixel {
    @builtin(position) @invariant clip: vec4<f32>,
    // In any of the frame's targets.
    @location(0) uv: vec2<f32>,
}

@vertex
fn vertex_screen(@builtin(vertex_index) vertex: u32) -> Pixel {
    let corner = vec2(f32(vertex & 1u), f32(vertex >> 1u)) * 2.0;
    return Pixel(vec4(2.0 * corner.x - 1.0, 1.0 - 2.0 * corner.y, 0.0, 1.0), mix(view.area.xy, view.area.zw, corner));
}

// Keeps a place in a picture of this size within the view, so that split screens do not bleed.
fn within_view(uv: vec2<f32>, size: vec2<u32>) -> vec2<f32> {
    let margin = 1.0 / vec2<f32>(size);
    return max(min(uv, view.area.zw - 0.5 * margin), view.area.xy + 0.5 * margin);
}

// From -1 to 1 across the view, with y upwards.
fn view_place(uv: vec2<f32>) -> vec2<f32> {
    return ((uv - view.area.xy) / (view.area.zw - view.area.xy) - 0.5) * vec2(2.0, -2.0);
}

// The step in uv that is as long on the screen, along each axis, as the view is high.
fn view_height() -> vec2<f32> {
    return (view.area.zw - view.area.xy) * vec2(view.half_size.y / view.half_size.x, 1.0);
}

fn tap(picture: texture_2d<f32>, uv: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(picture, sampler0, within_view(uv, textureDimensions(picture)), 0.0);
}

// The mean of four taps, `reach` texels away on the diagonals.
fn blurred(picture: texture_2d<f32>, uv: vec2<f32>, reach: f32) -> vec4<f32> {
    let step = reach / vec2<f32>(textureDimensions(picture));
    let across = vec2(step.x, -step.y);
    return 0.25 * (tap(picture, uv + step) + tap(picture, uv - step) + tap(picture, uv + across) + tap(picture, uv - across));
}
