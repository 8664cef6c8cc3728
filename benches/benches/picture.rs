//! What a six-car race costs the CPU to picture, before any renderer: following a tick, filling a
//! frame, and loading.

use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use rccars_demo::Generation;
use rccars_formats::{Install, Warnings};
use rccars_fx::Presenter;
use rccars_fx::draw::{Frame, Textures};
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::{Difficulty, Race, RaceSetup, Seats, TickInput};

const SCREEN: [u32; 2] = [1920, 1080];

/// A race that goes on from sample to sample, with the player among the field.
struct Lap {
    race: Race,
    driver: RacingDriver,
    presenter: Presenter,
    frame: Frame,
}

impl Lap {
    fn load(install: &Install) -> Self {
        let mut setup = RaceSetup::new("beach_1");
        setup.opponents = Some(Difficulty::Hard);
        setup.countdown = false;
        setup.laps = rccars_sim::MAX_LAPS;
        let mut warnings = Warnings::new();
        let race = Race::load(install, &setup, &mut warnings).expect("the built-in track loads");
        let driver = RacingDriver::for_race(&race, Skill::new(0.8, false)).expect("it has a route");
        Self {
            presenter: Presenter::load(install, &race, "", &mut warnings),
            race,
            driver,
            frame: Frame::default(),
        }
    }

    /// The time that so many ticks take to follow, and a frame after each to fill.
    fn run(&mut self, ticks: u64) -> [Duration; 2] {
        let mut spent = [Duration::ZERO; 2];
        for _ in 0..ticks {
            let mut input = TickInput::new(self.driver.drive(&self.race, 0));
            if self.race.cars()[0].course().is_finished() {
                input.push(rccars_sim::Command::Restart);
            }
            self.race.step(&input);
            let start = Instant::now();
            self.presenter.tick(&self.race);
            let ticked = Instant::now();
            self.frame.begin(SCREEN);
            self.presenter.draw(&self.race, 0.5, &mut self.frame);
            spent = [spent[0] + (ticked - start), spent[1] + ticked.elapsed()];
        }
        spent
    }
}

fn picture(criterion: &mut Criterion) {
    let installs = [
        (
            "demo",
            rccars_demo::install_with(&Generation::cached_for_user()),
        ),
        ("retail-sized", rccars_demo::retail_sized(1)),
    ];
    for (name, install) in installs {
        let mut lap = Lap::load(&install);
        let mut group = criterion.benchmark_group(format!("picture/{name}"));
        group
            .sample_size(20)
            .measurement_time(Duration::from_secs(3));
        group.bench_function("tick", |bencher| {
            bencher.iter_custom(|ticks| lap.run(ticks)[0])
        });
        group.bench_function("draw", |bencher| {
            bencher.iter_custom(|ticks| lap.run(ticks)[1])
        });
        // The scenes are read once for a race, and the race's own benchmark counts that.
        let scenes = lap
            .race
            .assets()
            .read_scenes(&install)
            .expect("they have been read before");
        let seats = Seats::local(&lap.race);
        group.bench_function("load", |bencher| {
            bencher.iter(|| {
                let textures = Textures::new(&install, "");
                Presenter::load_with(
                    &install,
                    &scenes,
                    &lap.race,
                    &seats,
                    textures,
                    &mut Warnings::new(),
                )
            })
        });
        group.finish();
    }
}

criterion_group!(benches, picture);
criterion_main!(benches);
