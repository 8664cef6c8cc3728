//! The CPU's share of a frame in a six-car race on the retail-sized track: a tick of effects, the
//! draw data and the renderer's commands. The GPU's share is `rcshot --bench`'s to measure.

use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use rccars_formats::Warnings;
use rccars_fx::Presenter;
use rccars_fx::draw::{Frame, Preset, Style};
use rccars_render::{Renderer, Setup};
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::{Difficulty, MAX_LAPS, Race, RaceSetup, TickInput};

const SCREEN: [u32; 2] = [1920, 1080];
/// Frames are stretched onto this, so that a software driver is soon done with them.
const TARGET: [u32; 2] = [64, 36];
/// Only every so many ticks is drawn, so that a short run covers whole laps.
const TICKS_PER_FRAME: u32 = 6;

struct Game {
    race: Race,
    driver: RacingDriver,
    presenter: Presenter,
    frame: Frame,
    renderer: Renderer,
    most_draws: u32,
}

impl Game {
    fn load() -> Self {
        let install = rccars_demo::retail_sized(1);
        let warnings = &mut Warnings::new();
        let mut setup = RaceSetup::new("beach_1");
        setup.opponents = Some(Difficulty::Hard);
        setup.countdown = false;
        setup.laps = MAX_LAPS;
        let race = Race::load(&install, &setup, warnings).expect("the built-in track loads");
        assert_eq!(race.cars().len(), 6);
        Self {
            driver: RacingDriver::for_race(&race, Skill::EXPERT).expect("it has a route"),
            presenter: Presenter::load(&install, &race, "", warnings),
            race,
            frame: Frame::default(),
            renderer: Renderer::offscreen(TARGET, &Setup::default()).expect("Vulkan is installed"),
            most_draws: 0,
        }
    }

    /// Runs one frame, and returns the time of its effects and draw data, and of its commands.
    fn advance(&mut self) -> [Duration; 2] {
        let mut start = Instant::now();
        for _ in 0..TICKS_PER_FRAME {
            let pedals = self.driver.drive(&self.race, 0);
            self.race.step(&TickInput::new(pedals));
            start = Instant::now();
            self.presenter.tick(&self.race);
        }
        self.frame.begin(SCREEN);
        self.presenter.draw(&self.race, 0.5, &mut self.frame);
        let effects = start.elapsed();

        let stats = self.renderer.draw(&self.frame).expect("the frame is drawn");
        // A software driver would otherwise compete with the next frame for the CPU.
        self.renderer.read_back().expect("the frame is finished");
        self.most_draws = self.most_draws.max(stats.draw_calls);
        [effects, stats.recording]
    }
}

fn frames(criterion: &mut Criterion) {
    frame(criterion, "frame", Style::Original);
    frame(criterion, "enhanced frame", Style::Enhanced);
}

fn frame(criterion: &mut Criterion, name: &str, style: Style) {
    let mut game = Game::load();
    game.presenter.options.style = style;
    // The size of the atlas costs the CPU nothing, and a software driver much.
    game.presenter.options.effects.shadows = Some(Preset::Low);
    game.advance();
    let mut group = criterion.benchmark_group(name);
    // Criterion plans by the time reported, and the drawing that is left out takes far longer.
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    group
        .warm_up_time(Duration::from_millis(10))
        .measurement_time(Duration::from_millis(150));
    for (name, parts) in [
        ("effects and commands", 0..2),
        ("effects", 0..1),
        ("commands", 1..2),
    ] {
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|frames| {
                (0..frames)
                    .map(|_| game.advance()[parts.clone()].iter().sum::<Duration>())
                    .sum()
            });
        });
    }
    group.finish();
    println!("most draw calls in a frame: {}", game.most_draws);
}

criterion_group!(benches, frames);
criterion_main!(benches);
