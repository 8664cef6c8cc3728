//! The CPU's share of a frame: a tick of effects, the draw data, the cockpit and the renderer's
//! commands. The GPU's share is for `rcshot --bench` to measure.
//!
//! Every tick of a lap on the retail-sized track is drawn, from the countdown on, with the player
//! driving hard among five opponents. Criterion is not used, as it reports means and hides slow frames.
//!
//! The lap is the same every time. It is run a few times and each frame counts with its least time,
//! which leaves out what other programs took from it and keeps every stall of our own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rccars_formats::{Install, Warnings};
use rccars_fx::Presenter;
use rccars_fx::cockpit::Cockpit;
use rccars_fx::draw::{Frame, Preset, Style};
use rccars_fx::ui::Kit;
use rccars_render::{Renderer, Setup};
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::{Difficulty, Race, RaceSetup, Seats, TICKS_PER_SECOND, TickInput};

const SCREEN: [u32; 2] = [1920, 1080];
/// Frames are scaled down to this, so that a software driver is soon done with them.
const TARGET: [u32; 2] = [16, 9];
const RUNS: usize = 3;
/// A lap that takes longer than this has gone wrong.
const MOST_TICKS: u32 = 180 * TICKS_PER_SECOND;
const PARTS: [&str; 5] = ["effects", "draw data", "cockpit", "commands", "all"];

/// What one frame took.
struct Sample {
    /// The time of each of the [`PARTS`].
    times: [Duration; PARTS.len()],
    draw_calls: u32,
}

/// Drives one lap with a new presenter and renderer, or only its first `most_frames`.
fn lap(install: &Install, style: Style, most_frames: usize) -> Vec<Sample> {
    let warnings = &mut Warnings::new();
    let mut setup = RaceSetup::new("beach_1");
    setup.opponents = Some(Difficulty::Hard);
    setup.countdown = true;
    let mut race = Race::load(install, &setup, warnings).expect("the built-in track loads");
    assert_eq!(race.cars().len(), 6);
    let mut driver = RacingDriver::for_race(&race, Skill::EXPERT).expect("it has a route");
    let mut presenter = Presenter::load(install, &race, "", warnings);
    presenter.options.style = style;
    // With more effects, a software driver would not finish the lap: see docs/rendering.md.
    presenter.options.effects = Preset::Low.into();
    let kit = Arc::new(Kit::in_language(install, Some("English"), warnings));
    let mut cockpit = Cockpit::load(install, &kit, &race, &Seats::local(&race), warnings);
    let mut renderer = Renderer::offscreen(TARGET, &Setup::default()).expect("Vulkan is installed");
    let mut options = renderer.options();
    // A software driver's default is a coarser sea than a graphics card gets.
    options.sea_spacing = 1.0;
    renderer.set_options(options).expect("the options work");

    let mut frame = Frame::default();
    let mut samples = Vec::new();
    while race.cars()[0].course().lap_times().is_empty() && samples.len() <= most_frames {
        assert!(race.ticks() < MOST_TICKS, "the driver is stuck");
        let pedals = driver.drive(&race, 0);
        race.step(&TickInput::new(pedals));

        let start = Instant::now();
        presenter.tick(&race);
        cockpit.tick(&race);
        let ticked = Instant::now();
        frame.begin(SCREEN);
        presenter.draw(&race, 0.5, &mut frame);
        let drawn = Instant::now();
        cockpit.draw(&race, 0.5, &mut frame);
        let filled = Instant::now();
        let stats = renderer.draw(&frame).expect("the frame is drawn");
        // A software driver would otherwise compete with the next frame for the CPU.
        renderer.read_back().expect("the frame is finished");

        let all = filled - start + stats.recording;
        samples.push(Sample {
            times: [
                ticked - start,
                drawn - ticked,
                filled - drawn,
                stats.recording,
                all,
            ],
            draw_calls: stats.draw_calls,
        });
    }
    // The first frame uploads the race, which is part of loading.
    samples.remove(0);
    samples
}

fn report(name: &str, laps: &[Vec<Sample>]) {
    let frames = laps[0].len();
    let most_draws = laps[0]
        .iter()
        .map(|sample| sample.draw_calls)
        .max()
        .unwrap_or(0);
    println!("{name}: {frames} frames, at most {most_draws} draw calls in one");
    for (part, name) in PARTS.iter().enumerate() {
        let least = |frame: usize| laps.iter().map(|lap| lap[frame].times[part]).min();
        let mut times: Vec<Duration> = (0..frames).filter_map(least).collect();
        times.sort_unstable();
        let [median, slowest] =
            [frames / 2, frames - 1].map(|rank| times[rank].as_secs_f64() * 1000.0);
        println!(
            "  {name:<10} median {median:.3} ms, slowest {slowest:.3} ms ({:.1} times the median)",
            slowest / median
        );
    }
}

/// Takes criterion's arguments: a part of a case's name picks it, and `--test` is a short trial.
fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    let is_trial = has("--test") || !has("--bench");
    let filter = arguments.iter().find(|argument| !argument.starts_with('-'));

    let install = rccars_demo::retail_sized(1);
    for (name, style) in [("original", Style::Original), ("enhanced", Style::Enhanced)] {
        if filter.is_none_or(|filter| name.contains(filter.as_str())) {
            let laps = if is_trial {
                vec![lap(&install, style, 10)]
            } else {
                (0..RUNS)
                    .map(|_| lap(&install, style, usize::MAX))
                    .collect()
            };
            report(name, &laps);
        }
    }
}
