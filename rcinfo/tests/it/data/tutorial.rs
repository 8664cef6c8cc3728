//! The manual's recipes for tracks: the starter mod, editing an exported track, and sharing.

use rccars_build::gltf::write_parts;
use rccars_build::shapes::{lathe, panel};
use rccars_build::{Mod, Part};
use rccars_demo::Generation;
use rccars_formats::scene::{GridShape, Instance, Node, Scene, Transform, Volume};
use rccars_formats::{Install, Warnings};
use rccars_physics::{UP, Vec3};
use rccars_sim::Assets;
use serde_json::{Value, json};

use super::{Sandbox, YARD, square};

impl Sandbox {
    fn with_mod(&self, name: &str) -> Install {
        let mods = [self.path(name)];
        rccars_demo::open_game(&self.path(Self::GAME), &mods, &Generation::default()).unwrap()
    }

    /// The report of one lap on the racing line, which must bring no warning.
    fn lap(&self, track: &str, more: &[&str]) -> Value {
        let lap = self.report(0, &[&["drive", track], more, &["--racing-line"]].concat());
        assert_eq!(lap["warnings"], json!([]));
        lap
    }

    /// Changes the node `name` of a `.glb`, as Blender would.
    fn edit_object(&self, file: &str, name: &str, edit: impl FnOnce(&mut Value)) {
        let bytes = self.read(file);
        let mut glb = gltf::Glb::from_slice(&bytes).unwrap();
        let mut root: Value = serde_json::from_slice(&glb.json).unwrap();
        let mut nodes = root["nodes"].as_array_mut().unwrap().iter_mut();
        edit(nodes.find(|node| node["name"] == name).unwrap());
        glb.json = root.to_string().into_bytes().into();
        self.write(file, &glb.to_vec().unwrap());
    }

    fn edit_text(&self, file: &str, from: &str, to: &str) {
        let text = String::from_utf8(self.read(file)).unwrap();
        assert!(text.contains(from), "{text}");
        self.write(file, text.replace(from, to).as_bytes());
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn load(install: &Install, track: &str) -> Assets {
    Assets::load(install, track, &mut Warnings::new()).unwrap()
}

/// The yard, with one of each thing that it lacks.
fn furnished_yard() -> Sandbox {
    let sandbox = Sandbox::with_yard();
    let mut scene = Scene::parse(&sandbox.installed(YARD)).unwrap();
    let mut wall = square(2.0);
    for face in &mut wall.faces {
        face.layers.clear();
    }
    let raised = |name, mesh, x| Node::mesh(name, mesh).at(Transform::at([x, 1.0, -8.0]));
    let corner = [
        [4.0, 0.0],
        [4.0, 1.0],
        [1.0, 1.0],
        [1.0, 4.0],
        [0.0, 4.0],
        [0.0, 0.0],
    ];
    let pit = Volume::prism(-1.0, 1.0, &corner.map(|[x, z]| [x + 6.0, z]));
    let ball = Instance::new("Ball_CB", "stone");
    let yard = scene.root.find_mut("beach_1").unwrap();
    yard.children.extend([
        raised("water_tower", square(2.0), -10.0),
        raised("awning", square(2.0), -6.0),
        raised("fence", wall, -2.0),
        Node::volume("car_reset1", pit),
        Node::instance("toy", ball, Transform::at([8.0, 0.3, 8.0])),
    ]);
    yard.finish();
    yard.build_collision(GridShape::default(), |mesh, _| {
        !matches!(mesh.name(), "sky" | "awning")
    })
    .unwrap();
    sandbox.install(YARD, &scene.to_bytes());
    sandbox
}

#[test]
fn an_exported_track_races_like_the_original() {
    let sandbox = furnished_yard();
    sandbox.report(0, &["gltf", "beach_1", "my-mod/tracks/copy.glb"]);
    let install = sandbox.with_mod("my-mod");
    let [original, copy] = ["beach_1", "copy"].map(|track| load(&install, track));

    let [old_route, route] = [&original, &copy].map(|assets| assets.route().unwrap());
    assert_eq!(route.checkpoint_count(), 4);
    for index in 0..4 {
        let moved = route.checkpoint(index).position - old_route.checkpoint(index).position;
        assert!(moved.norm() < 0.1, "checkpoint {index} moved by {moved}");
    }
    assert!((route.length() / old_route.length() - 1.0).abs() < 0.02);
    assert!((copy.start().position - original.start().position).norm() < 0.1);

    for step in 0..54 * 54 {
        let point = Vec3::new((step % 54) as f32 - 26.7, 0.02, (step / 54) as f32 - 26.6);
        let [before, after] = [&original, &copy].map(|assets| {
            let track = assets.track();
            let ground = track.cast(point + UP * 3.0, -UP, 4.0).unwrap();
            (
                (ground.point.y * 100.0).round(),
                ground.surface,
                track.water_over(point).is_some(),
                track.reset_volume_at(point),
            )
        });
        assert_eq!(after, before, "at {point}");
    }
    // The comparison has met all that the yard was furnished with.
    let is_solid = |x| copy.track().overlaps(Vec3::new(x, 1.0, -7.0), 0.1);
    assert_eq!([-9.0, -5.0, -1.0].map(is_solid), [true, false, true]);
    let is_reset = |at| {
        copy.track()
            .reset_volume_at(Vec3::new(6.0 + at, 0.0, at))
            .is_some()
    };
    assert_eq!([0.5, 1.5].map(is_reset), [true, false]);
    assert!(copy.track().water_over(UP * 0.02).is_some());
    let scene = install.parse("RCCarsDB/copy.sb", Scene::parse).unwrap();
    assert!(scene.instances().any(|prop| prop.model == "Ball_CB"));
    assert!(scene.find("own_sky").is_some());

    let [before, after] = ["beach_1", "copy"]
        .map(|track| number(&sandbox.lap(track, &["--mod", "my-mod"])["lap_time"]));
    assert!(
        (after / before - 1.0).abs() < 0.03,
        "{after} s for {before} s"
    );
}

#[test]
fn the_starter_track_races_and_shows_its_edits() {
    const TRACK: &str = "my-mod/tracks/my_track.glb";
    let sandbox = Sandbox::with_yard();
    sandbox.report(0, &["starter", "my-mod"]);
    let lap = sandbox.lap("my_track", &["--mod", "my-mod"]);
    assert!((15.0..30.0).contains(&number(&lap["lap_time"])), "{lap}");
    assert!(number(&lap["seconds_on"]["Asphalt"]) > 12.0, "{lap}");

    sandbox.edit_object(TRACK, "cp_2", |node| {
        node["translation"] = json!([16.0, 0.0, 14.0])
    });
    sandbox.edit_object(TRACK, "jump", |node| node["name"] = "jump-nocol".into());
    sandbox.edit_text("my-mod/tracks/my_track.toml", "My track", "Park");
    let edited = load(&sandbox.with_mod("my-mod"), "my_track");
    let checkpoint = edited.route().unwrap().checkpoint(1).position;
    assert!((checkpoint - Vec3::new(16.0, 0.15, 14.0)).norm() < 0.05);
    assert!(number(&lap["seconds_on"]["Wood"]) > 0.1, "{lap}");
    let ground = edited.track().ground_under(Vec3::new(-2.0, 0.3, -17.0));
    assert_eq!(ground.unwrap().surface.unwrap().name(), "asphalt");
    assert_eq!(edited.info().title, "Park");

    sandbox.assert_refused(&["starter", "my-mod"], "exists with other content");
}

#[test]
fn the_starter_car_races_and_shows_its_edits() {
    let sandbox = Sandbox::with_yard();
    sandbox.report(0, &["starter", "my-mod"]);
    let top_speed = || {
        let lap = sandbox.lap("beach_1", &["my_car", "--mod", "my-mod"]);
        assert!(lap["lap_time"].is_number(), "{lap}");
        number(&lap["top_speed_kmh"])
    };
    assert!(top_speed() > 28.0);
    sandbox.edit_text(
        "my-mod/cars/my_car.toml",
        "top_speed_kmh = 30",
        "top_speed_kmh = 15",
    );
    assert!(top_speed() < 22.0);
}

/// Blender exports an extruded circle as an upright band.
#[test]
fn a_plane_and_a_circle_are_a_track_that_can_be_shared() {
    let sandbox = Sandbox::with_yard();
    let plane = panel(60.0, 60.0).pitched(-90.0).at(0.0, 0.0, 30.0);
    let circle = lathe(&[(15.0, -0.1), (15.0, 0.1)], 48);
    let road = lathe(&[(17.0, 0.0), (13.0, 0.0)], 48);
    let mut parts = vec![
        Part::new("Plane", plane.textured("grass")),
        Part::new("route", circle),
    ];
    let export = |parts: &[Part]| {
        let glb = write_parts("Scene", parts, &|_| Ok(None)).unwrap();
        sandbox.write("my-mod/tracks/ring.glb", &glb);
    };
    let seconds_on = |surface: &str, path: &str| {
        number(&sandbox.lap("ring", &["--mod", path])["seconds_on"][surface])
    };
    export(&parts);
    assert!(seconds_on("Grass", "my-mod") > 10.0);
    parts.push(Part::new("road", road.textured("asphalt")));
    export(&parts);
    let on_the_road = seconds_on("Asphalt", "my-mod");
    assert!(on_the_road > 10.0);

    sandbox.write("my-mod/mod.toml", b"name = \"Island pack\"\n");
    sandbox.report(0, &["zip", "my-mod", "my-mod.zip"]);
    std::fs::remove_dir_all(sandbox.path("my-mod")).unwrap();
    assert_eq!(seconds_on("Asphalt", "my-mod.zip"), on_the_road);
    let shared = Mod::open(&sandbox.path("my-mod.zip")).unwrap();
    assert_eq!(shared.manifest().name.as_deref(), Some("Island pack"));
}
