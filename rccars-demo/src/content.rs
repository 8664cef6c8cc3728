//! The list of everything that is generated.

use rccars_formats::catalog::TrackSlot;

use crate::Registry;
use crate::places::DESIGNS;

/// The built-in game.
pub(crate) fn demo() -> Registry {
    let mut registry = shared();
    crate::settings::register_departures(&mut registry);
    crate::textures::register(&mut registry);
    crate::scenery::army::register(&mut registry);
    for design in DESIGNS {
        design.register(&mut registry);
    }
    crate::opponents::register(&mut registry, &DESIGNS.map(|design| design.slot()));
    registry
}

/// The same cars, art and sounds, with the fixed test yard as the only track.
pub(crate) fn proving_ground() -> Registry {
    let mut registry = shared();
    crate::proving_ground::register(&mut registry);
    crate::opponents::register(&mut registry, &[TrackSlot::FIRST]);
    registry
}

/// The same with a plain track of retail size, times `scale`, as the only one.
pub(crate) fn retail_sized(scale: usize) -> Registry {
    let mut registry = shared();
    crate::retail_sized::register(&mut registry, scale);
    crate::opponents::register(&mut registry, &[TrackSlot::FIRST]);
    registry
}

/// All that does not depend on which tracks there are.
fn shared() -> Registry {
    let mut registry = Registry::default();
    crate::interface::register(&mut registry);
    crate::settings::register(&mut registry);
    crate::cars::register(&mut registry);
    crate::cast::register(&mut registry);
    crate::effects::register(&mut registry);
    crate::sound::register(&mut registry);
    registry
}
