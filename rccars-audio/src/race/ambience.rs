//! A track's own sounds: its background noise, the sea, splashes and waterfalls.

use oorandom::Rand32;
use rccars_formats::scene::Scene;
use rccars_formats::slider::SliderReader;
use rccars_physics::{Track, Vec3};
use rccars_sim::Assets;
use rccars_sim::TICK;
use rccars_sim::camera::Viewpoint;

use crate::channel::{Channel, ChannelLoader};

const MAX_SPLASHES: usize = 16;
const MAX_WATERFALLS: usize = 100;
/// Water within this many metres above or below a camera is heard from there.
const WATER_RANGE: f32 = 10.0;

/// A splash is heard within `range` of its marker. It moves to a new point at `radius` from the
/// marker every `interval`, give or take `spread`. The units are metres and seconds.
#[derive(Clone, Copy, Debug)]
struct SplashSettings {
    range: f32,
    radius: f32,
    interval: f32,
    spread: f32,
}

#[derive(Clone, Debug)]
struct Splash {
    channel: Channel,
    marker: Vec3,
    until_move: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Ambience {
    background: Channel,
    sea: Channel,
    splashes: Vec<Splash>,
    splash_settings: SplashSettings,
    waterfalls: Vec<Channel>,
    random: Rand32,
}

impl Ambience {
    pub(super) fn load(loader: &mut ChannelLoader<'_>, scene: &Scene, assets: &Assets) -> Self {
        let track = assets.track();
        let mut sliders =
            SliderReader::open_optional(loader.bank.install(), "water_splash_mng", loader.warnings);
        let [range, radius, interval, spread] = [
            ("ActiveRad", 2000),
            ("Radius", 5),
            ("TimeDelay", 100),
            ("TimeDelayDisp", 25),
        ]
        .map(|(key, default)| sliders.number(key, default) / 100.0);
        let waterfall = |marker| {
            let mut channel = loader.channel_of("water_fall", 1);
            channel.source = Some(marker);
            channel
        };
        Self {
            waterfalls: markers(scene, "WATER_FALL", MAX_WATERFALLS)
                .map(waterfall)
                .collect(),
            splashes: markers(scene, "water_splash", MAX_SPLASHES)
                .map(|marker| Splash {
                    channel: loader.channel_of("water_splash", 1),
                    marker,
                    until_move: 0.0,
                })
                .collect(),
            splash_settings: SplashSettings {
                range,
                radius,
                interval,
                spread,
            },
            background: background(loader, scene, assets),
            sea: track
                .main_sea()
                .map(|_| loader.channel_of("water", 1))
                .unwrap_or_default(),
            random: Rand32::new(0),
        }
    }

    pub(super) fn channels(&mut self) -> impl Iterator<Item = &mut Channel> {
        let splashes = self.splashes.iter_mut().map(|splash| &mut splash.channel);
        [&mut self.background, &mut self.sea]
            .into_iter()
            .chain(splashes)
            .chain(&mut self.waterfalls)
    }

    pub(super) fn update(&mut self, track: &Track, listeners: &[Viewpoint]) {
        self.background.sustain();
        for waterfall in &mut self.waterfalls {
            waterfall.sustain();
        }
        let sources = listeners.iter().filter_map(|listener| {
            sea_source(track, listener.eye).map(|source| ((source - listener.eye).norm(), source))
        });
        if let Some((_, source)) = sources.min_by(|a, b| a.0.total_cmp(&b.0)) {
            self.sea.source = Some(source);
            self.sea.sustain();
        }

        let SplashSettings {
            range,
            radius,
            interval,
            spread,
        } = self.splash_settings;
        let mut random_signed = || 2.0 * self.random.rand_float() - 1.0;
        for splash in &mut self.splashes {
            if !listeners
                .iter()
                .any(|listener| (listener.eye - splash.marker).xz().norm() <= range)
            {
                splash.channel.stop();
                continue;
            }
            splash.until_move -= TICK;
            if splash.until_move <= 0.0 {
                splash.until_move = interval + spread * random_signed();
                let (sin, cos) = libm::sincosf(std::f32::consts::PI * random_signed());
                splash.channel.source = Some(splash.marker + Vec3::new(sin, 0.0, cos) * radius);
            }
            splash.channel.sustain();
        }
    }
}

fn background(loader: &mut ChannelLoader<'_>, scene: &Scene, assets: &Assets) -> Channel {
    let background = scene.named("ground_noise_snd");
    // Every retail track has one, but an added track need not.
    if background.is_none() && assets.id().slot().is_none() {
        return Channel::default();
    }
    let background = background.ok_or("the track has no sound channel `ground_noise_snd`");
    let background = loader
        .warnings
        .or_warn(background, "there is no background noise");
    background
        .map(|background| Channel::load(background, loader.bank, loader.warnings))
        .unwrap_or_default()
}

/// The places of the markers `<prefix>_1`, `<prefix>_2` and so on, up to the first gap.
fn markers<'a>(scene: &'a Scene, prefix: &'a str, most: usize) -> impl Iterator<Item = Vec3> + 'a {
    let found = (1..=most).map_while(move |number| scene.marker(&format!("{prefix}_{number}")));
    found.map(|marker| marker.transform.matrix().position().into())
}

/// Where a camera at `eye` hears the sea from.
fn sea_source(track: &Track, eye: Vec3) -> Option<Vec3> {
    let sea = track.main_sea()?;
    if let Some(water) = track.water_at(eye, WATER_RANGE) {
        return Some(Vec3::new(eye.x, water.level.min(eye.y), eye.z));
    }
    // The original leaves out the height of the sea's faces.
    let [x, z] = sea.nearest_shore_corner([eye.x, eye.z])?;
    Some(Vec3::new(x, sea.waves().offset, z))
}
