//! Starting, resizing, and what stays allocated from frame to frame.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use rccars_formats::catalog::TrackSlot;
use rccars_formats::csi::Image;
use rccars_formats::{Install, Warnings};
use rccars_fx::Presenter;
use rccars_fx::draw::{Effects, Geometry, Level, Mesh, Pass, Quad, Rect, Style, Texture};
use rccars_physics::Upgrades;
use rccars_render::{Error, Renderer, Section, Setup};
use rccars_sim::{Command, Difficulty, Pedals, Race, RaceSetup, TickInput};

use crate::studio::{SIZE, Studio, middle, plain, quad, solid, square, wall};

#[test]
fn a_gpu_is_chosen_by_index_and_a_wrong_choice_lists_those_there_are() {
    let open = |gpu: &str| {
        let mut setup = Setup::default();
        setup.gpu = Some(gpu.to_owned());
        Renderer::offscreen(SIZE, &setup)
    };
    let renderer = open("0").unwrap();
    let first = renderer.gpu_names().unwrap().remove(0);
    assert_eq!(renderer.gpu_name(), first);
    let error = open("Voodoo").unwrap_err().to_string();
    assert!(error.contains("\"Voodoo\""), "{error}");
    assert!(error.contains(&format!("0 = {first}")), "{error}");
}

#[test]
fn a_software_driver_is_never_given_anisotropic_filtering() {
    let mut studio = Studio::new(SIZE);
    studio.set(|options| options.anisotropy = 16);
    assert_eq!(
        studio.renderer.options().anisotropy == 1,
        studio.renderer.is_software()
    );
}

#[test]
fn an_empty_size_drops_frames_and_an_impossible_one_is_an_error() {
    let mut studio = Studio::new(SIZE);
    assert!(matches!(
        studio.renderer.read_back(),
        Err(Error::NothingDrawn)
    ));
    studio.frame.begin(SIZE);
    studio.renderer.resize([0, 0]);
    assert!(!studio.renderer.draw(&studio.frame).unwrap().drawn);
    studio.renderer.resize([1 << 20, 1]);
    assert!(matches!(
        studio.renderer.draw(&studio.frame),
        Err(Error::Size { .. })
    ));

    studio.renderer.resize([7, 3]);
    let picture =
        studio.shoot(|view| _ = quad(view, Pass::Track, square(9.0, 1.0), plain([1, 2, 3])));
    assert_eq!(
        (picture.size(), picture.pixels()),
        ([7, 3], &[[1, 2, 3]; 21][..])
    );
}

#[test]
fn frames_in_flight_keep_their_own_data_however_many_textures_and_quads_they_have() {
    let mut studio = Studio::new(SIZE);
    for round in 1..=4 {
        studio.frame.begin(SIZE);
        // More textures than one descriptor pool holds, and more quads than the first stream.
        for index in 0..300_u16 {
            let texture = solid([round, index as u8, 0]);
            let pixel = Rect::new(f32::from(index % 60), f32::from(index / 60), 1.0, 1.0);
            for _ in 0..25 * round {
                studio.frame.canvas.draw(&texture, Quad::new(pixel));
            }
        }
        assert_eq!(studio.renderer.draw(&studio.frame).unwrap().draw_calls, 300);
    }
    let picture = studio.renderer.read_back().unwrap();
    assert_eq!(
        [picture.pixel(5, 0), picture.pixel(59, 4)],
        [[4, 5, 0], [4, 43, 0]]
    );
}

#[test]
fn textures_arrive_whole_when_together_or_alone_they_outgrow_the_staging_buffer() {
    let sides = [700, 700, 700, 1200, 3, 700];
    let picture = Studio::new(SIZE).shoot_frame(|frame| {
        for (index, side) in (0..).zip(sides) {
            let texel = |_, y| [index, if y < side / 2 { 10 } else { 20 }, 0, 255];
            let texture = Texture::new("large", Image::from_fn(side, side, texel));
            let column = Rect::new(index.into(), 0.0, 1.0, 3.0);
            frame.canvas.draw(&texture, Quad::new(column));
        }
    });
    for index in 0..sides.len() as u8 {
        let ends = [0, 2].map(|y| picture.pixel(index.into(), y));
        assert_eq!(ends, [[index, 10, 0], [index, 20, 0]]);
    }
}

#[test]
fn a_mesh_that_outgrows_the_staging_buffer_arrives_whole() {
    let corners = square(1.0, 1.0);
    let mut vertices = vec![corners[0]; 150_000];
    vertices.extend(&corners[1..]);
    let indices = vec![0, 150_000, 150_001, 75_000, 150_001, 150_002];
    let mesh = Mesh::new("large", vertices, indices);
    let picture = Studio::new(SIZE).shoot(|view| {
        view.draw_mesh(Pass::Track, &mesh, mesh.all(), &plain([1, 2, 3]).shared());
    });
    assert!(picture.pixels().iter().all(|&pixel| pixel == [1, 2, 3]));
}

#[test]
fn a_profile_counts_each_passs_draws() {
    let mut studio = Studio::new(SIZE);
    studio.shoot(|view| {
        wall(view, 2.0, plain([1; 3]));
        wall(view, 3.0, plain([2; 3]));
        quad(view, Pass::Cars, square(1.0, 1.0), plain([3; 3]));
    });
    let costs = studio.renderer.profile(&studio.frame).unwrap();
    let of = |pass| costs[&Section::Pass(pass)];
    assert_eq!(
        [Pass::Track, Pass::Cars].map(|pass| (of(pass).draw_calls, of(pass).triangles)),
        [(2, 4), (1, 2)]
    );
    assert!(of(Pass::Track).gpu.is_some());
    assert_eq!(middle(&studio.renderer.read_back().unwrap()), [3; 3]);
}

fn load_race(install: &Install, track: &str) -> Race {
    let mut setup = RaceSetup::new(track);
    setup.opponents = Some(Difficulty::Hard);
    setup.countdown = false;
    Race::load(install, &setup, &mut Warnings::new()).unwrap()
}

#[test]
fn loading_a_track_fifty_times_leaves_as_much_memory_in_use_as_loading_it_twice() {
    let install = rccars_demo::proving_ground();
    let race = load_race(&install, "beach_1");
    let mut studio = Studio::new([16, 9]);
    let used: Vec<_> = (0..50)
        .map(|_| {
            let mut presenter = Presenter::load(&install, &race, "", &mut Warnings::new());
            studio.shoot_frame(|frame| presenter.draw(&race, 1.0, frame));
            studio.renderer.memory_use()
        })
        .collect();
    assert!(used[1].allocations > 10, "{:?}", used[1]);
    for later in &used[2..] {
        assert_eq!(later.allocations, used[1].allocations);
        // Sizes include the padding that aligns each, which depends on where it lands.
        assert!(
            later.bytes.abs_diff(used[1].bytes) < used[1].bytes / 50,
            "{later:?}"
        );
    }
    assert!(
        used[49].reserved_bytes <= used[2].reserved_bytes,
        "{used:?}"
    );

    studio.settle();
    let left = studio.renderer.memory_use().allocations;
    assert_eq!(
        left, 5,
        "two streams, the picture, its depth and the white texture"
    );
}

#[test]
fn a_race_looks_the_same_once_its_uploads_are_dropped() {
    let install = rccars_demo::test_install();
    let [kept, dropped] = [false, true].map(|drops| {
        let mut race = load_race(&install, install.tracks()[0].name());
        let mut presenter = Presenter::load(&install, &race, "", &mut Warnings::new());
        let mut studio = Studio::new([160, 90]);
        studio.shoot_frame(|frame| presenter.preload(frame));
        let meshes = studio.frame.mesh_preloads();
        assert!(!meshes.is_empty());
        if drops {
            drop(presenter.take_uploads());
        }
        for mesh in meshes {
            assert_eq!(mesh.data().is_none(), drops, "{mesh:?}");
        }
        let first = studio.shoot_frame(|frame| presenter.draw(&race, 1.0, frame));

        // New parts and the overlay both need meshes that the load did not make.
        let upgrades = Upgrades::all(3);
        race.step(&TickInput::default().with(Command::SetUpgrades {
            player: 0,
            upgrades,
        }));
        presenter.options.collision_overlay = true;
        presenter.tick(&race);
        let second = studio.shoot_frame(|frame| presenter.draw(&race, 1.0, frame));
        [first, second].map(|picture| picture.pixels().to_vec())
    });
    assert!(kept == dropped);
    assert!(kept[0] != kept[1]);
}

#[test]
fn no_picture_option_needs_uploads_that_the_lowest_ones_left_behind() {
    let install = rccars_demo::test_install();
    let race = load_race(&install, install.tracks()[0].name());
    let [kept, dropped] = [false, true].map(|drops| {
        let mut presenter = Presenter::load(&install, &race, "", &mut Warnings::new());
        let mut studio = Studio::new([160, 90]);
        presenter.options.style = Style::Original;
        presenter.options.quality.scene = Level::Low;
        let low = studio.shoot_frame(|frame| presenter.draw(&race, 1.0, frame));
        if drops {
            drop(presenter.take_uploads());
        }
        presenter.options.quality.scene = Level::High;
        let high = studio.shoot_frame(|frame| presenter.draw(&race, 1.0, frame));
        presenter.options.style = Style::Enhanced;
        let enhanced = studio.shoot_frame(|frame| presenter.draw(&race, 1.0, frame));
        [low, high, enhanced].map(|picture| picture.pixels().to_vec())
    });
    assert!(kept == dropped);
    assert!(kept[0] != kept[1]);
}

#[test]
fn a_prepared_frame_is_drawn_without_its_uploads_and_loads_nothing() {
    let install = rccars_demo::proving_ground();
    let race = load_race(&install, "beach_1");
    let [plain, prepared] = [false, true].map(|prepares| {
        let mut presenter = Presenter::load(&install, &race, "", &mut Warnings::new());
        let mut studio = Studio::new(SIZE);
        studio.frame.begin(SIZE);
        presenter.preload(&mut studio.frame);
        presenter.draw(&race, 1.0, &mut studio.frame);
        if prepares {
            assert!(studio.renderer.prepare(&studio.frame).unwrap());
            drop(presenter.take_uploads());
        }
        let stats = studio.renderer.draw(&studio.frame).unwrap();
        assert_eq!(stats.new_resources == 0, prepares);
        studio.renderer.read_back().unwrap().pixels().to_vec()
    });
    assert!(plain == prepared);
}

#[test]
fn each_quality_of_scene_is_preloaded_whole() {
    let install = rccars_demo::proving_ground();
    let race = load_race(&install, "beach_1");
    let mut presenter = Presenter::load(&install, &race, "", &mut Warnings::new());
    let mut frame = rccars_fx::draw::Frame::default();
    for quality in [Level::High, Level::Low, Level::Medium] {
        presenter.options.quality.scene = quality;
        frame.begin(SIZE);
        presenter.draw(&race, 1.0, &mut frame);
        let mut meshes = 0;
        for draw in frame.views()[0].draws() {
            if let Geometry::Mesh { material, .. } = &draw.geometry {
                let mut preloads = frame.preloads().iter();
                assert!(
                    preloads.any(|preload| Arc::ptr_eq(&preload.material, material)),
                    "{quality:?}: {material:?}"
                );
                meshes += 1;
            }
        }
        assert!(meshes > 10);
    }
}

#[test]
fn a_separate_world_of_the_same_size_shares_the_pictures_depth_buffer() {
    let mut studio = Studio::new([128, 128]);
    studio.set(|options| options.msaa = 4);
    let mut effects = Effects::NONE;
    let [direct, separate] = [false, true].map(|is_on| {
        effects.depth_of_field = is_on;
        // The second frame frees the staging buffer.
        for _ in 0..2 {
            studio.shoot_enhanced(effects, |_| {});
        }
        studio.renderer.memory_use().allocations
    });
    assert_eq!(
        separate - direct,
        4,
        "the world, its samples, its depth in metres and its blurred copy"
    );
}

#[test]
fn a_new_race_is_uploaded_only_once_the_last_is_freed() {
    let install = rccars_demo::proving_ground();
    let race = load_race(&install, "beach_1");
    let mut studio = Studio::new([16, 9]);
    let [first, second] = [(); 2].map(|()| {
        let mut presenter = Presenter::load(&install, &race, "", &mut Warnings::new());
        studio.frame.begin(studio.renderer.size());
        presenter.draw(&race, 1.0, &mut studio.frame);
        studio.renderer.draw(&studio.frame).unwrap();
        studio.renderer.memory_use().allocations
    });
    assert_eq!(first, second);
}

#[test]
fn a_race_on_every_track_takes_at_most_two_hundred_draws_and_then_no_allocation() {
    let install = rccars_demo::test_install();
    let retail_sized = rccars_demo::retail_sized(1);
    let mut studio = Studio::new([96, 54]);
    assert!(!install.tracks().is_empty());
    let tracks = install.tracks().into_iter().map(|track| (&install, track));
    for (install, track) in tracks.chain([(&retail_sized, TrackSlot::FIRST.into())]) {
        let mut race = load_race(install, track.name());
        let mut presenter = Presenter::load(install, &race, "", &mut Warnings::new());
        for _ in 0..45 {
            race.step(&TickInput::new(Pedals::drive(1.0, 0.0)));
            presenter.tick(&race);
        }
        let picture = studio.shoot_frame(|frame| presenter.draw(&race, 1.0, frame));
        let colours = std::collections::BTreeSet::from_iter(picture.pixels());
        assert!(colours.len() > 200, "{track} has {} colours", colours.len());

        studio.frame.begin(studio.renderer.size());
        presenter.draw(&race, 1.0, &mut studio.frame);
        let mut draws = 0;
        let allocations = allocation_counter::measure(|| {
            draws = studio.renderer.draw(&studio.frame).unwrap().draw_calls
        });
        println!("{track}: {draws} draws");
        assert!((10..=200).contains(&draws), "{track} takes {draws} draws");
        assert_eq!(allocations.count_total, 0, "on {track}");
    }
}

#[test]
fn an_enhanced_frame_allocates_nothing_once_its_lists_have_grown() {
    let install = rccars_demo::proving_ground();
    let mut race = load_race(&install, "beach_1");
    let mut presenter = Presenter::load(&install, &race, "", &mut Warnings::new());
    presenter.options.style = rccars_fx::draw::Style::Enhanced;
    let mut studio = Studio::new([32, 18]);
    let mut pedals = Pedals::drive(1.0, 0.0);
    pedals.boost = true;
    for _ in 0..90 {
        race.step(&TickInput::new(pedals));
        assert_eq!(
            allocation_counter::measure(|| presenter.tick(&race)).count_total,
            0
        );
    }
    studio.shoot_frame(|frame| presenter.draw(&race, 1.0, frame));
    let allocations = allocation_counter::measure(|| {
        studio.frame.begin(studio.renderer.size());
        presenter.draw(&race, 1.0, &mut studio.frame);
        studio.renderer.draw(&studio.frame).unwrap();
    });
    assert_eq!(allocations.count_total, 0);
    assert!(
        studio
            .frame
            .side_views(0)
            .any(|view| !view.draws().is_empty())
    );
}

/// Two at once crash the validation layer now and then, which ends the whole test run.
#[test]
fn tests_on_several_threads_take_turns_under_the_validation_layer() {
    let alive = AtomicUsize::new(0);
    let shoot = |colour| {
        let mut studio = Studio::new([4, 3]);
        assert_eq!(alive.fetch_add(1, SeqCst), 0);
        assert_eq!(
            studio.colour(|view| _ = wall(view, 2.0, plain(colour))),
            colour
        );
        alive.fetch_sub(1, SeqCst);
    };
    std::thread::scope(|scope| {
        for thread in 0..4 {
            scope.spawn(move || shoot([thread, 5, 9]));
        }
    });
}
