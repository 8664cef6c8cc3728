//! Props, people, animals, road cars and guns.

use oorandom::Rand32;
use rccars_sim::camera::Viewpoint;
use rccars_sim::world::{Figure, Kind, SoundRequest, Vehicle, World, WorldEvent};

use crate::channel::{Channel, Rack};

/// A road car hoots at a camera that is within this many metres ...
const HORN_RANGE: f32 = 20.0;
/// ... and no further than this below its road.
const HORN_DEPTH: f32 = 0.25;

#[derive(Clone, Debug)]
pub(super) struct Objects {
    /// For each prop and character.
    figures: Vec<Channel>,
    vehicles: Vec<Channel>,
    burst: Channel,
    bullet: Channel,
    random: Rand32,
}

impl Objects {
    pub(super) fn load(rack: &mut Rack<'_>, world: &World) -> Self {
        let traffic = world.traffic();
        let (road, sounds) = if traffic.settings().is_slow {
            ("Roadcar_slow", 1)
        } else {
            ("Roadcar", 2)
        };
        Self {
            figures: speakers(world)
                .map(|figure| {
                    Channel::of_model(figure.object().model().node, rack.bank, rack.warnings)
                })
                .collect(),
            vehicles: traffic
                .vehicles()
                .iter()
                .map(|_| rack.channel_of(road, sounds))
                .collect(),
            burst: rack.channel_of("burst", 1),
            bullet: rack.channel_of("bullet", 1),
            random: Rand32::new(0),
        }
    }

    pub(super) fn channels(&mut self) -> impl Iterator<Item = &mut Channel> {
        [&mut self.burst, &mut self.bullet]
            .into_iter()
            .chain(&mut self.vehicles)
            .chain(&mut self.figures)
    }

    pub(super) fn follow(&mut self, world: &World, listeners: &[Viewpoint]) {
        for (figure, channel) in speakers(world).zip(&mut self.figures) {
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
fn speakers(world: &World) -> impl Iterator<Item = &Figure> {
    world
        .figures()
        .filter(|figure| figure.object().kind() != Kind::RoadCar)
}

fn hoots_at(vehicle: &Vehicle, listener: &Viewpoint) -> bool {
    let offset = listener.eye - vehicle.path_point();
    offset.norm() <= HORN_RANGE && offset.y >= -HORN_DEPTH
}
