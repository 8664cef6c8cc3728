//! The symbols sprayed at checkpoints, which pulse while theirs is the next.

/// In seconds.
const PULSE_PERIOD: f32 = 0.8;
// Alphas, of 255.
const FAINT: f32 = 50.0;
const PULSE_PEAK: f32 = 250.0;
const BRIGHTEST: f32 = 220.0;

/// The checkpoint, from 0, of a mesh with `ACP<n>` in its name. `ACP0` belongs to none that exists.
pub(super) fn checkpoint_of(mesh_name: &str) -> Option<usize> {
    mesh_name.split("ACP").skip(1).find_map(|rest| {
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        rest[..digits]
            .parse()
            .ok()
            .map(|number: usize| number.wrapping_sub(1))
    })
}

/// What the graffiti's alpha is multiplied by.
pub(super) fn opacity(is_next: bool, time: f32) -> f32 {
    let rise = 1.0 - (2.0 * (time / PULSE_PERIOD).rem_euclid(1.0) - 1.0).abs();
    let alpha = if is_next {
        FAINT + (PULSE_PEAK - FAINT) * rise
    } else {
        FAINT
    };
    alpha.min(BRIGHTEST) / 255.0
}
