//! The props, people, animals and road cars: their models and settings, and a way to place them.

mod birds;
mod crawlers;
mod dog;
mod motions;
mod palette;
mod people;
mod placement;
mod props;
mod rig;
mod routes;
mod settings;
mod vehicles;

use rccars_formats::scene::{Node, Sound, SoundChannel};

pub(crate) use placement::{Cast, Person, Prop};

use crate::Registry;

pub(crate) fn register(registry: &mut Registry) {
    registry.scene("RCCarsDB/stone.sb", props::models);
    registry.scene("RCCarsDB/people.sb", people::models);
    registry.scene("RCCarsDB/AIChars.sb", || {
        vec![
            birds::seagull(),
            crawlers::crab(),
            crawlers::spider(),
            dog::dog(),
            birds::vulture(),
        ]
    });
    registry.scene("RCCarsDB/Roadcar.sb", vehicles::models);
    props::register_textures(registry);
    vehicles::register_lamps(registry);
    for palettes in [
        people::PALETTES,
        birds::PALETTES,
        crawlers::PALETTES,
        dog::PALETTES,
        vehicles::PALETTES,
    ] {
        palette::register(registry, palettes);
    }
    settings::register(registry);
}

/// A sound channel for a model, with `sounds` and their flags. It fades between `near` and `far`
/// metres.
fn sound_channel(name: &str, [far, near]: [f32; 2], sounds: &[(&str, u32)]) -> Node {
    let sounds = sounds.iter().map(|&(sound, flags)| {
        Node::sound(sound, Sound::default()).with_flags(flags | Sound::NO_RESTART)
    });
    Node::sound_channel(name, SoundChannel::new(far, near)).with_children(sounds)
}
