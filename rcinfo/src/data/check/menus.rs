//! Loading what the game needs outside a race, for its fallbacks.

use rccars_audio::{Bank, Jukebox, MenuSound};
use rccars_formats::catalog::CarModel;
use rccars_formats::command::MusicTrack;
use rccars_formats::text::Language;
use rccars_formats::{Install, Warnings};
use rccars_fx::draw::Frame;
use rccars_fx::ui::Kit;
use rccars_fx::{Outfit, Showroom};
use rccars_physics::Upgrades;
use rccars_sim::PAINTS;
use rccars_sim::career::CareerRules;

pub(super) fn fallbacks(install: &Install) -> Warnings {
    let mut warnings = Warnings::new();
    CareerRules::load(install, &mut warnings);
    MenuSound::load(&Bank::open(install, &mut warnings), &mut warnings);
    for piece in MusicTrack::list(install, &mut warnings) {
        warnings.or_warn(
            install.size(&Jukebox::path(&piece)),
            "that music is passed over",
        );
    }
    for name in Language::installed(install) {
        let language = Language::load(install, Some(&name), &mut warnings);
        Kit::load(install, language, &mut warnings);
    }
    // The races report a scene of cars that cannot be read.
    if let Ok(mut showroom) = Showroom::load(install, &mut warnings) {
        let mut frame = Frame::default();
        for model in CarModel::ALL {
            for step in 0..PAINTS.max(Upgrades::MAX_LEVEL + 1) {
                frame.begin([64, 64]);
                let outfit = Outfit::new(model, step, Upgrades::all(step));
                let area = frame.area();
                showroom.draw(&mut frame, area, outfit, 0.0, &mut warnings);
            }
        }
    }
    warnings
}
