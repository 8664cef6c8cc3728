//! Props, people, animals, road cars and guns.

use oorandom::Rand32;
use rccars_sim::camera::Viewpoint;
use rccars_sim::world::{Figure, Kind, SoundRequest, Vehicle, World, WorldEvent};

use crate::channel::{Channel, ChannelLoader};

/// A road car sounds its horn at a camera within this many metres.
const HORN_RANGE: f32 = 20.0;
/// It does not if the camera is more than this many metres below its road.
const HORN_DEPTH: f32 = 0.25;

#[derive(Clone, Debug)]
pub(super) struct Objects {
    /// A channel for each prop and character.
    figures: Vec<Channel>,
    vehicles: Vec<Channel>,
    burst: Channel,
    bullet: Channel,
    random: Rand32,
}

impl Objects {
    pub(super) fn load(loader: &mut ChannelLoader<'_>, world: &World) -> Self {
        let traffic = world.traffic();
        let (road, sounds) = if traffic.settings().is_slow {
            ("Roadcar_slow", 1)
        } else {
            ("Roadcar", 2)
        };
        Self {
            figures: sounding_figures(world)
                .map(|figure| {
                    let channel = figure.object().sound_channel();
                    channel
                        .map(|channel| Channel::load(channel, loader.bank, loader.warnings))
                        .unwrap_or_default()
                })
                .collect(),
            vehicles: traffic
                .vehicles()
                .iter()
                .map(|_| loader.channel_of(road, sounds))
                .collect(),
            burst: loader.channel_of("burst", 1),
            bullet: loader.channel_of("bullet", 1),
            random: Rand32::new(0),
        }
    }

    pub(super) fn channels(&mut self) -> impl Iterator<Item = &mut Channel> {
        [&mut self.burst, &mut self.bullet]
            .into_iter()
            .chain(&mut self.vehicles)
            .chain(&mut self.figures)
    }

    pub(super) fn update(&mut self, world: &World, listeners: &[Viewpoint]) {
        for (figure, channel) in sounding_figures(world).zip(&mut self.figures) {
            channel.source = Some(figure.position());
            match figure.sound() {
                SoundRequest::First => channel.request(0),
                SoundRequest::Named(name) => {
                    if let Some(sound) = channel.find(name) {
                        channel.request(sound);
                    }
                }
                SoundRequest::Stop => channel.stop(),
                SoundRequest::None => {}
            }
        }
        let traffic = world.traffic();
        for (vehicle, channel) in traffic.vehicles().iter().zip(&mut self.vehicles) {
            channel.source = Some(vehicle.figure().position());
            if !vehicle.figure().is_visible() {
                channel.stop();
            } else if traffic.settings().is_slow {
                channel.sustain();
            } else if channel.playing().is_none()
                && listeners.iter().any(|listener| hoots_at(vehicle, listener))
            {
                // The horn or the siren.
                channel.request(self.random.rand_range(0..2) as usize);
            }
        }
        for event in world.events() {
            let (channel, place) = match *event {
                WorldEvent::Burst { gun, .. } => (&mut self.burst, gun),
                WorldEvent::Bullet {
                    point,
                    is_first: true,
                    ..
                } => (&mut self.bullet, point),
                _ => continue,
            };
            channel.source = Some(place);
            channel.request(0);
        }
    }
}

/// The figures that ask for their own sounds.
fn sounding_figures(world: &World) -> impl Iterator<Item = &Figure> {
    world
        .figures()
        .filter(|figure| figure.object().kind() != Kind::RoadCar)
}

fn hoots_at(vehicle: &Vehicle, listener: &Viewpoint) -> bool {
    let offset = listener.eye - vehicle.path_point();
    offset.norm() <= HORN_RANGE && offset.y >= -HORN_DEPTH
}
