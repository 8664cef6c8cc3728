//! How loud things are: decibels, distance, direction and the player's volumes.

use rccars_formats::scene::SoundChannel;
use rccars_physics::{UP, Vec3};
use rccars_sim::camera::Viewpoint;

/// The level in dB at which a fade-in begins and a tail ends. It is also that of a source at its
/// channel's far distance.
pub(crate) const FADE_FLOOR: f32 = -20.0;

/// Converts decibels to a factor on samples.
pub(crate) fn gain(decibels: f32) -> f32 {
    libm::exp10f(decibels / 20.0)
}

/// A level in dB that rises linearly with some value, from `quietest` at `from` to 0 dB at `to`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LevelRamp {
    /// The level at `from` and below, in dB.
    pub(crate) quietest: f32,
    pub(crate) from: f32,
    pub(crate) to: f32,
}

impl LevelRamp {
    pub(crate) fn at(self, value: f32) -> f32 {
        let share = ((value - self.from) / (self.to - self.from)).clamp(0.0, 1.0);
        self.quietest * (1.0 - share)
    }
}

/// The left and right gains of a source, as the nearest of `listeners` hears it.
pub(crate) fn spatial_gains(
    range: SoundChannel,
    source: Vec3,
    listeners: &[Viewpoint],
) -> [f32; 2] {
    if range.far <= 0.0 {
        return [1.0; 2];
    }
    let nearest = listeners
        .iter()
        .map(|listener| ((source - listener.eye).norm(), listener))
        .filter(|&(distance, _)| distance < range.far)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let Some((distance, listener)) = nearest else {
        return [0.0; 2];
    };
    let fall = if distance > range.near {
        (distance - range.near) / (range.far - range.near)
    } else {
        0.0
    };
    let unit = |vector: Vec3| vector.try_normalize(1e-4).unwrap_or_default();
    let pan = unit(source - listener.eye).dot(&unit(listener.forward.cross(&UP)));
    [1.0 - pan, 1.0 + pan].map(|side| side.clamp(0.0, 1.0) * gain(FADE_FLOOR * fall))
}

/// The factors on all effects and on the music.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Volumes {
    /// The factor on every [`Voice`](crate::Voice).
    pub effects: f32,
    /// The factor on the music, which is paused while this is 0.
    pub music: f32,
}

impl Volumes {
    /// Leaves everything as it is. A mixer starts with this.
    pub const FULL: Self = Self {
        effects: 1.0,
        music: 1.0,
    };
    /// Where the game's effects slider stands until it is moved.
    pub const DEFAULT_EFFECTS: u32 = 70;
    /// Where the game's music slider stands until it is moved.
    pub const DEFAULT_MUSIC: u32 = 100;

    /// From the game's sliders, which run from 0 (silence) to 100. A race turns the music down.
    pub fn from_sliders(effects: u32, music: u32, is_in_race: bool) -> Self {
        let factor = |slider: u32, decibels_a_step: f32, full: f32| match slider {
            0 => 0.0,
            _ => gain(decibels_a_step * (slider.min(100) as f32 - full)),
        };
        Self {
            effects: factor(effects, 0.2, 100.0),
            music: factor(music, 0.4, if is_in_race { 120.0 } else { 100.0 }),
        }
    }
}

#[cfg(test)]
pub(crate) fn decibels(gain: f32) -> f32 {
    (2000.0 * gain.log10()).round() / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    const RANGE: SoundChannel = SoundChannel::new(10.0, 3.0);

    fn at(z: f32) -> Viewpoint {
        Viewpoint::from_angles(Vec3::z() * z, 0.0, 0.0)
    }

    #[test]
    fn a_source_falls_by_20_db_from_near_to_far_and_then_is_silent() {
        let ahead =
            |range, metres| spatial_gains(range, Vec3::z() * metres, &[at(0.0)]).map(decibels);
        assert_eq!(ahead(RANGE, 0.0), [0.0; 2]);
        assert_eq!(ahead(RANGE, 2.0), [0.0; 2]);
        assert_eq!(ahead(RANGE, 6.5), [-10.0; 2]);
        assert_eq!(ahead(RANGE, 9.9999), [-20.0; 2]);
        assert_eq!(ahead(RANGE, 10.0), [f32::NEG_INFINITY; 2]);
        assert_eq!(ahead(SoundChannel::default(), 500.0), [0.0; 2]);
    }

    #[test]
    fn a_source_due_right_is_not_heard_on_the_left() {
        assert_eq!(spatial_gains(RANGE, -Vec3::x(), &[at(0.0)]), [0.0, 1.0]);
    }

    #[test]
    fn the_nearest_listener_counts() {
        assert_eq!(
            spatial_gains(RANGE, Vec3::z() * 8.0, &[at(0.0), at(7.0)]),
            [1.0; 2]
        );
    }

    #[test]
    fn senseless_ranges_and_places_give_finite_gains() {
        let odd = [f32::NAN, f32::INFINITY, -1.0, 0.0, 5.0];
        for (far, near) in odd.into_iter().flat_map(|far| odd.map(|near| (far, near))) {
            for z in odd {
                let gains = spatial_gains(SoundChannel::new(far, near), Vec3::z() * z, &[at(0.0)]);
                assert!(
                    gains.iter().all(|gain| (0.0..=1.0).contains(gain)),
                    "{far} {near} {z}"
                );
            }
        }
    }

    #[test]
    fn the_default_sliders_give_minus_6_db_and_in_a_race_minus_8() {
        let volumes = |is_in_race| {
            Volumes::from_sliders(Volumes::DEFAULT_EFFECTS, Volumes::DEFAULT_MUSIC, is_in_race)
        };
        assert_eq!(
            [
                volumes(true).effects,
                volumes(true).music,
                volumes(false).music
            ]
            .map(decibels),
            [-6.0, -8.0, 0.0]
        );
        assert_eq!(
            Volumes::from_sliders(0, 0, false),
            Volumes {
                effects: 0.0,
                music: 0.0
            }
        );
    }
}
