//! Tyres, knocks, brakes and the turbo.

use super::Studio;
use super::wave::{Pass, Wave, sine};
use crate::kit::math::{mix, ramp};

/// Each loop's name, the middle of its hiss in Hz, and its grains: how many a second and how loud.
pub(super) const ROLLING: [(&str, f32, f32, f32); 8] = [
    ("car_surf_sand", 1500.0, 2500.0, 0.5),
    ("car_surf_wetsand", 700.0, 300.0, 0.6),
    ("car_surf_gravel", 1900.0, 260.0, 2.0),
    ("car_surf_asphalt", 450.0, 900.0, 0.2),
    ("car_surf_wood", 230.0, 40.0, 1.5),
    ("car_surf_stone", 600.0, 90.0, 0.9),
    ("car_surf_metal", 1100.0, 60.0, 1.5),
    ("car_surf_water", 1200.0, 120.0, 1.0),
];

/// A name, the frequency at which the material rings, the seconds that it rings for, and the
/// seconds that its noise lasts.
type Material = (&'static str, f32, f32, f32);
pub(super) const HITS: [Material; 7] = [
    ("car_hit_sand", 90.0, 0.03, 0.07),
    ("car_hit_gravel", 140.0, 0.02, 0.09),
    ("car_hit_asphalt", 170.0, 0.03, 0.02),
    ("car_hit_wood", 240.0, 0.05, 0.012),
    ("car_hit_stone", 420.0, 0.02, 0.02),
    ("car_hit_metal", 510.0, 0.16, 0.015),
    ("car_hit_water", 120.0, 0.03, 0.16),
];
pub(super) const SCRAPES: [Material; 3] = [
    ("car_touch_wood", 420.0, 0.02, 0.3),
    ("car_touch_stone", 1100.0, 0.01, 0.35),
    ("car_touch_metal", 1500.0, 0.08, 0.4),
];

pub(super) fn register(studio: &mut Studio<'_>) {
    for (seed, (name, hertz, grains, share)) in (1..).zip(ROLLING) {
        studio.looping(name, 88, 2.0, move |seconds| {
            rolling(seconds, hertz, grains, share, seed)
        });
    }
    studio.looping("carAI_surf_water", 88, 2.0, |seconds| {
        rolling(seconds, 1000.0, 120.0, 1.0, 9)
    });
    for (seed, (name, hertz, ring, noise)) in (1..).zip(HITS) {
        studio.once(name, 95, move || knock(hertz, ring, noise, seed));
    }
    for (seed, (name, hertz, ring, seconds)) in (1..).zip(SCRAPES) {
        let peaks = [(hertz, 1.0), (hertz * 2.3, 0.7)];
        studio.once(name, 92, move || {
            Wave::crackle(seconds, 900.0, seed)
                .resonating(&peaks, 3.0 + 300.0 * ring)
                .faded(0.02, 0.7 * seconds)
        });
    }
    studio.once("car_cdt_car", 96, || {
        knock(330.0, 0.025, 0.015, 1).with(0.05, &knock(520.0, 0.02, 0.01, 2), 0.5)
    });
    studio.once("car_cdt_obj", 95, || knock(110.0, 0.05, 0.02, 3));
    studio.once("car_cdt_surf", 96, || {
        knock(150.0, 0.05, 0.04, 4).blend(rattle(0.45, 5), 0.5)
    });
    studio.once("car_cdt_bullet", 96, || {
        knock(1250.0, 0.07, 0.01, 6).blend(rattle(0.25, 7), 0.4)
    });
    studio.once("car_landing", 94, || {
        knock(95.0, 0.045, 0.015, 8).blend(rattle(0.2, 9), 0.25)
    });
    studio.once("car_flying", 90, || {
        Wave::sine(0.3, |time| {
            (170.0 + 700.0 * time) * (1.0 + 0.1 * sine(28.0 * time))
        })
        .decaying(0.09)
    });
    studio.once("car_flying2", 85, || {
        Wave::noise(0.35, 10)
            .swept(Pass::Band, |time| 500.0 + 2000.0 * time, 1.5)
            .faded(0.1, 0.25)
    });
    studio.looping("car_break", 87, 1.0, |seconds| {
        Wave::noise(seconds, 11)
            .resonating(&[(950.0, 1.0), (1500.0, 0.5)], 14.0)
            .blend(
                Wave::noise(seconds, 12).filtered(Pass::Band, 600.0, 0.8),
                0.7,
            )
    });
    // The game starts this sound at the position that the engine's recording has reached, so it
    // must be longer than that recording.
    studio.looping("car_boost", 90, 8.5, |seconds| {
        let whistle = Wave::sine(seconds, |time| {
            1700.0 + 500.0 * ramp(0.0, 4.0, time) * (1.0 - ramp(7.0, 8.5, time))
        });
        Wave::noise(seconds, 13)
            .filtered(Pass::Band, 900.0, 0.6)
            .filtered(Pass::Low, 4000.0, 0.7)
            .blend(whistle, 0.2)
    });
    studio.once("car_boost_end", 89, || {
        Wave::noise(0.5, 14)
            .swept(Pass::Band, |time| mix(3800.0, 900.0, 2.0 * time), 2.0)
            .decaying(0.14)
    });
    studio.looping("Antenna_scratch", 88, 1.0, |seconds| {
        Wave::crackle(seconds, 500.0, 15).resonating(&[(2300.0, 1.0), (3900.0, 0.6)], 9.0)
    });
}

fn rolling(seconds: f32, hertz: f32, grains: f32, share: f32, seed: u32) -> Wave {
    let hiss = Wave::noise(seconds, seed)
        .filtered(Pass::Band, hertz, 0.8)
        .filtered(Pass::Low, 4.0 * hertz, 0.7);
    let grains =
        Wave::crackle(seconds, grains, seed).resonating(&[(hertz, 1.0), (1.7 * hertz, 0.7)], 4.0);
    hiss.blend(grains, share)
        .overdriven(1.5)
        .shaped(|time| 1.0 + 0.15 * sine(11.0 * time))
}

/// A blow on something that rings at `hertz`, with those time constants for the ring and the noise.
pub(super) fn knock(hertz: f32, ring: f32, noise: f32, seed: u32) -> Wave {
    let body = Wave::ring(&[
        (hertz, ring, 1.0),
        (hertz * 2.32, ring * 0.7, 0.55),
        (hertz * 4.25, ring * 0.45, 0.3),
    ]);
    let burst = Wave::noise(6.0 * noise, seed)
        .filtered(Pass::Low, 1500.0 + 6.0 * hertz, 0.7)
        .decaying(noise);
    body.with(0.0, &burst, 1.8)
}

/// Loose parts settling.
fn rattle(seconds: f32, seed: u32) -> Wave {
    Wave::crackle(seconds, 90.0, seed)
        .resonating(&[(1300.0, 1.0), (2700.0, 0.8)], 10.0)
        .faded(0.01, seconds)
}
