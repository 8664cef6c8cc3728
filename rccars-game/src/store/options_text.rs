//! The comments in `options.toml`.

/// Each comment with the line that it goes above, as `SECTION.START`: the line in that section that
/// starts with that text.
const COMMENTS: &[(&str, &str)] = &[
    (
        ".version",
        "The options of rccars. Edit them here while the game is closed, or in its menus.\nSave the file as UTF-8. Your own comments stay.",
    ),
    (
        ".game_folder",
        "Where RC Cars is installed; empty to search. Single quotes keep backslashes: 'C:\\Games\\RCCars'",
    ),
    (
        ".built_in_game",
        "Play the built-in game even if RC Cars is installed.",
    ),
    (
        ".language",
        "\"english\", \"polish\", \"russian\", or a language of the install or of a mod.\nEmpty for the one that the original was set to, or else the system's.",
    ),
    (
        ".original_options_imported",
        "While this is false, the options of the original game are taken over.",
    ),
    (
        ".mirror",
        "Swap left and right in quick races, ghost races and on a split screen.",
    ),
    (
        "display.fullscreen",
        "A borderless window over the whole screen. Alt+Enter switches.",
    ),
    (
        "display.width",
        "The window's size, before the desktop's scaling. It follows the window, and shrinks to fit the screen.",
    ),
    ("display.vsync", "Wait for the display's refresh."),
    (
        "display.frame_limit",
        "The most frames a second; 0 for no limit.",
    ),
    (
        "display.gpu",
        "A part of the name of the GPU to use; empty for the most capable.",
    ),
    (
        "picture.style",
        "\"original\", \"enhanced\", or \"automatic\" for the original style on retail tracks alone.",
    ),
    (
        "picture.menu_race",
        "A race behind the menus: \"on\", \"off\", or \"automatic\" for none on a software driver.",
    ),
    (
        "enhanced.preset",
        "These two are \"off\", \"low\", \"medium\", \"high\" or \"ultra\". An \"automatic\" preset suits the GPU,\nand any other \"automatic\" here follows the preset.",
    ),
    (
        "enhanced.ambient_occlusion",
        "The rest are \"on\", \"off\" or \"automatic\".",
    ),
    (
        "cameras.views",
        "For each of four players: \"chase\", \"far\" or \"bumper\".",
    ),
    (
        "cameras.field_of_view",
        "From the bottom of the screen to its top, in degrees: 10 to 110, or 0 for the original's 64.",
    ),
    (
        "picture.antialiasing",
        "Samples per pixel: 1, 2, 4 or 8. Here and in the next two, 0 lets the game choose.",
    ),
    (
        "picture.anisotropy",
        "Sharpness of slanting textures: 1 to 16.",
    ),
    (
        "picture.render_scale",
        "The resolution of the 3D picture, in percent: 25 to 200.",
    ),
    (
        "picture.scenery",
        "These three are \"low\", \"medium\" or \"high\".",
    ),
    ("sound.effects", "Volumes, from 0 to 100."),
    ("sound.music_style", "\"both\", \"rock\" or \"techno\"."),
    (
        "cockpit.arrow",
        "Show the direction arrow, the map, lines of news about other cars, and lap times and gaps.",
    ),
    (
        "hints.on",
        "Show the controls in the first race, and advice when it is needed.",
    ),
    (
        "hints.shown.[",
        "How often each hint has been shown. One that is not listed comes again.",
    ),
    (
        "online.relays",
        "The relays of a game that you host on the Internet, such as [\"https://relay.example.org\"].\nWithout any, the public ones of iroh's makers are used.",
    ),
    (
        "online.car",
        "Your car online, the levels of its booster, engine and tyres, and its paint from 0.",
    ),
    (
        "online.reach",
        "The rest is for games that you host. \"lan\" and \"internet\" need the invite, and \"listed\" lets in\nanyone on the local network.",
    ),
    (
        "online.opponents",
        "\"off\", \"easy\", \"normal\" or \"hard\".",
    ),
    (
        "online.limits",
        "For each of the three cars and for added ones: \"barred\", \"stock\", or up to \"level1\" to \"level3\".",
    ),
    (
        "online.series",
        "The races whose points add up, and the seconds that a race goes on after its winner.",
    ),
    (
        "controls.dead_zone",
        "How far a stick or trigger moves before it counts, in percent: 0 to 90.",
    ),
    (
        "controls.gamepads",
        "Whether gamepads and wheels are used. Each joins when one of its buttons is first pressed.",
    ),
    (
        "controls.gamepad_axes.[",
        "Pedals and other axes, by the system's codes. Bind them in the menu.",
    ),
    (
        "controls.rumble",
        "The strength of a gamepad's rumble, from 0 to 100.",
    ),
    (
        "controls.keyboard.[",
        "Keys go by position, named as on a US keyboard: KeyW is above KeyS on every layout.",
    ),
    (
        "controls.first_player.[",
        "The keys of the first two players of a split screen.",
    ),
    (
        "controls.gamepad.[",
        "South, East, North and West are the face buttons. LeftTrigger and RightTrigger are the\nbumpers, and with a 2 the triggers. The left stick always steers.",
    ),
];

pub(super) fn annotate(text: &str) -> String {
    let mut section = "";
    let mut out = String::new();
    for line in text.lines() {
        if let Some(name) = line.strip_prefix('[') {
            section = name.trim_end_matches(']');
        }
        let place = format!("{section}.{line}");
        if let Some((_, comment)) = COMMENTS.iter().find(|(start, _)| place.starts_with(start)) {
            out.extend(comment.lines().flat_map(|line| ["# ", line, "\n"]));
        }
        out.extend([line, "\n"]);
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Options;

    #[test]
    fn every_comment_finds_its_key() {
        let text = annotate(&format!(
            "version = 1\n{}",
            toml::to_string(&Options::default()).unwrap()
        ));
        for (key, comment) in COMMENTS {
            assert_eq!(
                text.matches(comment.lines().next().unwrap()).count(),
                1,
                "{key}"
            );
        }
    }
}
