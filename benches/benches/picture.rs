//! Loading all that a six-car race shows. `frame.rs` measures drawing it.

use criterion::{Criterion, criterion_group, criterion_main};
use rccars_demo::Generation;
use rccars_formats::Warnings;
use rccars_fx::Presenter;
use rccars_fx::draw::Textures;
use rccars_sim::{Difficulty, Race, RaceSetup, Seats};

fn picture(criterion: &mut Criterion) {
    let installs = [
        (
            "demo",
            rccars_demo::install_with(&Generation::cached_for_user()),
        ),
        ("retail-sized", rccars_demo::retail_sized(1)),
    ];
    for (name, install) in installs {
        let mut setup = RaceSetup::new("beach_1");
        setup.opponents = Some(Difficulty::Hard);
        let race =
            Race::load(&install, &setup, &mut Warnings::new()).expect("the built-in track loads");
        // The scenes are read once for a race, and the race's own benchmark counts that.
        let scenes = race
            .assets()
            .read_scenes(&install)
            .expect("they have been read before");
        let seats = Seats::local(&race);

        let mut group = criterion.benchmark_group(format!("picture/{name}"));
        group.sample_size(20);
        group.bench_function("load", |bencher| {
            bencher.iter(|| {
                let textures = Textures::new(&install, "");
                Presenter::load_with(
                    &install,
                    &scenes,
                    &race,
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
