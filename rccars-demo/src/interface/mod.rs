//! The cockpit's and the menus' art, fonts and words.

mod backdrop;
mod faces;
mod fonts;
mod gauges;
mod messages;
mod pointers;
mod settings;
mod sketch;
mod texts;

use rccars_formats::scene::{Node, Texture};

use self::sketch::Sketch;
use crate::Registry;
use crate::generate::texture_path;
use crate::kit::Color;

/// Outlines and panels.
const NAVY: Color = Color::hex(0x10_1A30);
const AMBER: Color = Color::hex(0xFF_C233);
const ORANGE: Color = Color::hex(0xFF_6A1F);
const RED: Color = Color::hex(0xE8_2C2C);
const GREEN: Color = Color::hex(0x4C_E05A);
const SILVER: Color = Color::hex(0xC4_D2E4);

/// The folder of pictures with words in them.
const LANGUAGE_FOLDER: &str = "Language/English";

pub(crate) fn register(registry: &mut Registry) {
    backdrop::register(registry);
    faces::register(registry);
    fonts::register(registry);
    gauges::register(registry);
    messages::register(registry);
    pointers::register(registry);
    settings::register(registry);
    texts::register(registry);
    registry.scene("RCCars.sb", || {
        vec![
            Node::texture("cock_num", 0, Texture::embedding(&fonts::digits())),
            Node::script(
                "RaceEntry",
                "1 Show3\r\n2 Show2\r\n3 Show1\r\n4 StartRace\r\n",
            ),
            Node::script(
                "RaceAgain",
                "0 Show3\r\n1 Show2\r\n2 Show1\r\n3 StartRace\r\n",
            ),
            Node::script("LevelFinish", "3 ShowTable\r\n"),
            crate::sound::channels::of_race(),
        ]
    });
}

/// Registers the texture `name`.
fn register_art(
    registry: &mut Registry,
    name: &str,
    draw: impl Fn() -> Sketch + Send + Sync + 'static,
) {
    registry.file(texture_path(name), move |_| Ok(draw().to_csi().to_bytes()));
}

/// Registers a picture that has words in it, and so belongs in the language's folder.
fn register_lettering(
    registry: &mut Registry,
    name: &str,
    draw: impl Fn() -> Sketch + Send + Sync + 'static,
) {
    registry.file(format!("{LANGUAGE_FOLDER}/{name}.csi"), move |_| {
        Ok(draw().to_csi().to_bytes())
    });
}
