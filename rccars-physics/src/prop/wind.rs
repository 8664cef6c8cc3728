//! The wind that rolls a tumbleweed about without ever taking it far.

use std::f32::consts::TAU;

use crate::geometry::{Vec3, horizontal, unit};

/// In m/s².
const STRENGTH: f32 = 1.0;
/// Cells of noise per second.
const VEER_RATE: f32 = 0.06;
/// The pull home starts at this distance, in metres, and is as strong as the wind at ...
const LEASH_SLACK: f32 = 3.0;
/// ... this one.
const LEASH_TAUT: f32 = 5.0;

/// One prop's own wind.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Wind {
    home: Vec3,
    seed: u32,
}

impl Wind {
    /// A wind that keeps its prop around `home`. Each `seed` veers differently.
    pub fn new(home: Vec3, seed: u32) -> Self {
        Self { home, seed }
    }

    /// The acceleration, in m/s², of a prop at `position`, `time` seconds into the race.
    pub fn acceleration(&self, position: Vec3, time: f32) -> Vec3 {
        self.gust(time) + self.pull_home(position)
    }

    fn gust(&self, time: f32) -> Vec3 {
        // Gradient noise is 0 on its lattice: without a phase every wind would start along +Z.
        let phase = self.random(u32::MAX);
        let (sin, cos) = libm::sincosf(TAU * self.noise(phase + VEER_RATE * time));
        Vec3::new(sin, 0.0, cos) * STRENGTH
    }

    fn pull_home(&self, position: Vec3) -> Vec3 {
        let way = horizontal(self.home - position);
        let tension = ((way.norm() - LEASH_SLACK) / (LEASH_TAUT - LEASH_SLACK)).clamp(0.0, 1.0);
        unit(way).unwrap_or_default() * (tension * STRENGTH)
    }

    /// Gradient noise in -1..1, for `x` from 0.
    fn noise(&self, x: f32) -> f32 {
        let cell = x as u32;
        let along = x - cell as f32;
        let slope = |cell| 4.0 * self.random(cell) - 2.0;
        let left = slope(cell) * along;
        let right = slope(cell.wrapping_add(1)) * (along - 1.0);
        left + (right - left) * along * along * (3.0 - 2.0 * along)
    }

    /// A fixed number in 0..1 for each cell.
    fn random(&self, cell: u32) -> f32 {
        oorandom::Rand32::new_inc(self.seed.into(), cell.into()).rand_float()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tumbleweed_is_pulled_back_the_harder_the_farther_it_strays() {
        let wind = Wind::new(Vec3::new(10.0, 0.0, 0.0), 1);
        let pulls = [12.0, 14.0, 16.0].map(|x| wind.pull_home(Vec3::new(x, 3.0, 0.0)));
        assert_eq!(pulls, [0.0, -0.5, -1.0].map(|pull| Vec3::x() * pull));
    }

    #[test]
    fn gusts_are_level_veer_smoothly_and_blow_every_way() {
        let wind = Wind::new(Vec3::zeros(), 7);
        let gusts: Vec<Vec3> = (0..6000).map(|step| wind.gust(step as f32 * 0.1)).collect();
        assert!(
            gusts
                .iter()
                .all(|gust| gust.y == 0.0 && (gust.norm() - 1.0).abs() < 1e-5)
        );
        assert!(
            gusts
                .windows(2)
                .all(|pair| (pair[1] - pair[0]).norm() < 0.1)
        );
        for way in [Vec3::x(), -Vec3::x(), Vec3::z(), -Vec3::z()] {
            assert!(gusts.iter().any(|gust| gust.dot(&way) > 0.9));
        }
        assert_ne!(gusts[0], Wind::new(Vec3::zeros(), 8).gust(0.0));
    }
}
