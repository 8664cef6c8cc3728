//! The sound channels. The game picks most sounds by their place in these lists.

use rccars_formats::scene::{Node, Sound, SoundChannel};

use super::car::{HITS, ROLLING, SCRAPES};
use super::engines::ENGINES;

const RESTARTS: u32 = 0;
const ONCE: u32 = Sound::NO_RESTART;
const LOOP: u32 = Sound::LOOP | Sound::NO_RESTART;
const QUEUED_LOOP: u32 = LOOP | Sound::QUEUE;

/// The channels of `RCCars.sb`.
pub(crate) fn of_race() -> Node {
    let engines = ENGINES.iter().flat_map(|engine| {
        let part = |part: &str, flags, fade_in, tail| {
            faded(
                &format!("motor{}_{part}", engine.suffix),
                flags,
                fade_in,
                tail,
            )
        };
        let name = |role: &str| format!("car_motor{}{role}", engine.suffix);
        [
            near(
                &name(""),
                [
                    part("accel1", ONCE, 0, 0),
                    part("engine", QUEUED_LOOP, 0, 0),
                    part("idle", LOOP, 0, 0),
                    part("off", ONCE, 0, 0),
                    part("flying2", LOOP, 0, 0),
                    part("landed", ONCE, 0, 0),
                    part("reverse", ONCE, 0, 0),
                ],
            ),
            near(
                &name("_2"),
                ["decel1", "decel2", "decel3"].map(|name| part(name, ONCE, 0, 300)),
            ),
            near(
                &name("_ws"),
                [
                    part("accel1_ws", ONCE, 0, 0),
                    part("engine_ws", QUEUED_LOOP, 0, 0),
                    part("decel1_ws", ONCE, 0, 0),
                ],
            ),
        ]
    });
    let rolling = ROLLING.iter().map(|(name, ..)| faded(name, LOOP, 60, 0));
    let contacts = HITS
        .iter()
        .chain(&SCRAPES)
        .map(|(name, ..)| sound(name, ONCE));
    let knocks = [
        sound("car_cdt_car", ONCE),
        sound("car_cdt_obj", ONCE),
        sound("car_cdt_surf", ONCE),
        faded("car_break", LOOP, 50, 80),
        faded("car_boost", LOOP, 120, 0),
        sound("car_boost_end", ONCE),
        sound("car_cdt_bullet", RESTARTS),
    ];
    Node::folder("Sounds")
        .with_children(engines)
        .with_children([
            near("car_Surfaces", rolling.chain(contacts)),
            near("car_CDT&Boost", knocks),
            near(
                "car_suspension",
                restarting(&["car_flying", "car_landing", "car_flying2"]),
            ),
            near(
                "Checkpoint",
                restarting(&["cp", "cp_beside", "cp_start", "cp_reset", "cp_wrongway"]),
            ),
            near("Prestart", restarting(&["prestart"])),
            placed(
                "carAI_motor",
                [7.0, 0.5],
                [faded("motorAI_accel1", LOOP, 600, 300)],
            ),
            placed(
                "carAI_Surfaces",
                [7.0, 0.5],
                [sound("carAI_surf_water", LOOP)],
            ),
            placed("water", [10.0, 3.0], [sound("water", LOOP)]),
            placed("water_splash", [6.0, 1.0], [sound("water_splash", LOOP)]),
            placed("water_fall", [10.0, 2.0], [sound("water_stream", LOOP)]),
            placed(
                "Roadcar",
                [30.0, 5.0],
                restarting(&["roadcar", "roadcar_siren"]),
            ),
            placed(
                "Roadcar_slow",
                [25.0, 4.0],
                [faded("roadcar_slow", LOOP, 500, 500)],
            ),
            placed("burst", [40.0, 5.0], restarting(&["burst"])),
            placed("bullet", [15.0, 2.0], restarting(&["bullet"])),
        ])
}

/// The channels of `Interface.sb`.
pub(super) fn of_menus() -> Vec<Node> {
    vec![
        near(
            "Control sounds",
            restarting(&[
                "ButtonFocus",
                "ArrowFocus",
                "ArrowPress",
                "ButtonPress",
                "RaceFocus",
                "RacePress",
            ]),
        ),
        near(
            "Dialog sounds",
            restarting(&["ChangeScreen", "ChangeScreenLeft"]),
        ),
    ]
}

/// A channel without a position.
fn near(name: &str, sounds: impl IntoIterator<Item = Node>) -> Node {
    placed(name, [0.0; 2], sounds)
}

fn placed(name: &str, [far, near]: [f32; 2], sounds: impl IntoIterator<Item = Node>) -> Node {
    Node::sound_channel(name, SoundChannel::new(far, near)).with_children(sounds)
}

fn restarting(names: &[&str]) -> Vec<Node> {
    names.iter().map(|name| sound(name, RESTARTS)).collect()
}

fn sound(name: &str, flags: u32) -> Node {
    faded(name, flags, 0, 0)
}

fn faded(name: &str, flags: u32, fade_in_ms: u32, tail_ms: u32) -> Node {
    Node::sound(name, Sound::new(fade_in_ms, tail_ms)).with_flags(flags)
}
