//! The paths and settings that a track's road cars share.

use rccars_formats::recording::RoadPath;
use rccars_formats::scene::Volume;
use rccars_formats::slider::SliderReader;
use rccars_formats::{Install, Warnings};

use crate::world::spawn::hundredths;

/// How the traffic of one track runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct TrafficSettings {
    /// The mean time between departures, s.
    pub(crate) interval: f32,
    /// Its random spread, as a share of it.
    pub(crate) spread: f32,
    /// Seconds of the path that are played in one second.
    pub(crate) rate: f32,
    /// How fast wheels spin, rad/s.
    #[serde(skip)]
    pub(crate) wheel_speed: f32,
    /// Slow vehicles push softly, have wheel shadows, and sound their engines instead of horns.
    pub is_slow: bool,
    #[serde(skip)]
    pub(super) shadow_drop: f32,
    #[serde(skip)]
    pub(super) shadow_radius: f32,
    /// In rad/s.
    pub(super) turret_speed: f32,
    /// The difference from the ground's brightness at which a vehicle's own begins to follow.
    #[serde(skip)]
    pub shade_tolerance: f32,
}

impl TrafficSettings {
    pub(super) fn load(install: &Install, track: &str, warnings: &mut Warnings) -> Option<Self> {
        let own = &mut SliderReader::open_optional(install, &format!("rdc_{track}"), warnings);
        if !own.is_present() {
            return None;
        }
        let interval = hundredths(own, "Freq", 100);
        let spread = hundredths(own, "Disp", 10);
        let rate = own.raw_within("Accel", 10, [1, 1000]) as f32 / 10.0;
        let wheel_speed = (own.raw_within("Wheel", 0, [-100_000, 100_000]) as f32).to_radians();
        let is_slow = own.optional("Slow", 0) != 0;
        let shared = &mut SliderReader::open(install, "roadcar", warnings);
        Some(Self {
            interval,
            spread,
            rate,
            wheel_speed,
            is_slow,
            shadow_drop: hundredths(shared, "ShadowY", 48),
            shadow_radius: hundredths(shared, "ShadowR", 46),
            turret_speed: hundredths(shared, "TowerVel", 1362).to_radians(),
            shade_tolerance: hundredths(shared, "DeltaAlpha", 14),
        })
    }

    /// What a wheel adds to a car in each tick, m/s: away and up.
    pub(in crate::world) fn push(&self) -> [f32; 2] {
        if self.is_slow { [2.0, 0.5] } else { [6.0, 1.5] }
    }
}

/// What the vehicles of a track share.
#[derive(Debug, Default, serde::Serialize)]
pub(super) struct Road {
    pub(super) settings: TrafficSettings,
    /// One or two, none of them empty.
    pub(super) paths: Vec<RoadPath>,
    #[serde(skip)]
    pub(super) tunnels: Vec<Volume>,
}
