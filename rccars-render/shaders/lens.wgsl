// How far out of focus a pixel is.

// What differs from the focus by less than this share is sharp, so that all of a car is.
const SHARP = 0.22;

fn nearest_depth(uv: vec2<f32>) -> f32 {
    let size = textureDimensions(scene_depths);
    return textureLoad(scene_depths, vec2<i32>(within_view(uv, size) * vec2<f32>(size)), 0).g;
}

// From 0 to 1, which is the blur of what is infinitely far.
fn blur_at(focus: f32, depth: f32) -> f32 {
    return saturate((abs(1.0 - focus / depth) - SHARP) / (1.0 - SHARP));
}
