//! Which file a name on the command line means, how large it may be, and how its names are shown.

use std::fs::File;

use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::scene::{
    Instance, Node, Scene, Sound, SoundChannel, Texture, Transform, Volume,
};
use rccars_formats::text::Table;

use super::{Sandbox, UPGRADES, YARD, flag};

#[test]
fn a_path_that_is_plainly_on_the_disk_is_read_from_there_alone() {
    let sandbox = Sandbox::new();
    let absent = sandbox.run(&["dump", "./Scripts/upgrades.ini"]);
    assert_eq!(absent.status, 2, "{absent:?}");

    sandbox.write("Scripts/upgrades.ini", b"Section Keys \"MINE\"\nEnd\n");
    let named = sandbox.run(&["dump", "./Scripts/upgrades.ini"]);
    assert!(named.stdout.contains("MINE"), "{named:?}");
    let bare = sandbox.report(0, &["dump", "Scripts/upgrades.ini"]);
    assert_eq!(bare["bytes"], UPGRADES.len());
    let hint = bare["warnings"][0].as_str().unwrap();
    assert!(hint.ends_with("write ./Scripts/upgrades.ini"), "{hint}");

    sandbox.write("Textures.1/sand.csi", &Csi::white().to_bytes());
    sandbox.report(0, &["csi", "./Textures.1/sand.csi", "one.tga"]);
    assert_eq!(sandbox.read("one.tga")[18..], [255; 4]);

    sandbox.write("RCCarsDB/beach_1.sb", &Scene::new([flag()]).to_bytes());
    let scene = sandbox.report(0, &["sb", "./RCCarsDB/beach_1.sb"]);
    assert_eq!(scene["models"][0], "Flag");
}

#[test]
fn a_file_over_its_limit_is_refused_unread() {
    let sandbox = Sandbox::new();
    let cases: [(&[&str], &str, u64); 6] = [
        (&["replay", "a.rcreplay"], "a.rcreplay", 64),
        (&["dump", "a.sb"], "a.sb", 384),
        (&["dump", "a.pack"], "a.pack", 1024),
        (&["dump", "big.sb"], "my game/big.sb", 384),
        (&["csi", "a.png", "a.csi"], "a.png", 384),
        (&["sb", "./a.sb"], "a.sb", 384),
    ];
    for (arguments, file, mib) in cases {
        let sparse = File::create(sandbox.path(file)).unwrap();
        sparse.set_len((mib << 20) + 1).unwrap();
        let run = sandbox.run(arguments);
        assert_eq!(run.status, 2, "{run:?}");
        let reason = format!("over the limit of {mib} MiB");
        assert!(run.stderr.contains(&reason), "{run:?}");
    }
}

#[test]
fn a_picture_is_limited_by_its_area() {
    let sandbox = Sandbox::new();
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, 16_384, 16_384)
        .write_header()
        .unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0; 16]).unwrap();
    drop(writer);
    sandbox.write("huge.png", &file);
    sandbox.assert_refused(
        &["csi", "huge.png", "a.csi"],
        "huge.png: 16384x16384 pixels; the limit",
    );

    let strip = Image::filled(16_384, 2, [255; 4]);
    sandbox.write(
        "strip.csi",
        &Csi::encode(&strip, PixelFormat::RGB565, Mips::None).to_bytes(),
    );
    sandbox.report(0, &["csi", "strip.csi", "strip.png"]);
}

/// The end of a name that would forge a verdict and clear the screen.
const FORGERY: &str = "\nFailures 0\x1b[2J";

/// The yard, with [`FORGERY`] in a name of each kind.
fn forged() -> Sandbox {
    let sandbox = Sandbox::with_yard();
    let named = |start: &str| format!("{start}{FORGERY}");
    let at = Transform::at([0.0, 0.1, -10.0]);
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]];
    let mut scene = Scene::parse(&sandbox.installed(YARD)).unwrap();
    scene.root.find_mut("ramp").unwrap().name = named("ramp");
    scene.root.find_mut("beach_1").unwrap().children.extend([
        Node::marker(named("marker"), at),
        Node::texture(named("texture"), 99, Texture::default()),
        Node::volume(named("car_reset"), Volume::prism(2.0, 3.0, &corners)),
        Node::instance(named("lost"), Instance::new(named("model"), "stone.sb"), at),
        Node::instance(named("Guard"), Instance::new("Guard", "people.sb"), at),
        Node::sound_channel(named("channel"), SoundChannel::default())
            .with_child(Node::sound(named("sound"), Sound::default())),
    ]);
    scene.root.children.push(Node::model(named("model")));
    sandbox.install(YARD, &scene.to_bytes());

    const TEXTS: &str = "Language/Game/english.tbl";
    let mut texts = Table::parse(&sandbox.installed(TEXTS)).unwrap();
    for id in 40_500..40_507 {
        texts.texts.insert(id, named("driver").into_bytes());
    }
    sandbox.install(TEXTS, &texts.to_bytes().unwrap());
    if cfg!(unix) {
        sandbox.install(&named("Sound/a."), b"");
        sandbox.install(&format!("Sound/{FORGERY}.sb"), &Scene::default().to_bytes());
    }
    sandbox
}

#[test]
fn names_from_the_data_stay_text_on_one_line() {
    let sandbox = forged();
    let mut commands = vec![
        &["check"][..],
        &["sb", "beach_1"],
        &["nodes", "beach_1"],
        &["nodes", "beach_1", "absent"],
        &["dump", YARD],
        &["objects", "beach_1"],
        &["shots", "beach_1", "1", "1"],
        &["drown", "beach_1"],
        &["ai", "beach_1", "1", "1"],
        &["ram", "beach_1", "0", "1"],
        &["sounds"],
    ];
    commands.extend(cfg!(unix).then_some(&["pack", "Sound"][..]));
    for arguments in commands {
        let run = sandbox.run(arguments);
        let text = run.stdout + &run.stderr;
        assert!(text.contains(r"Failures 0\u"), "{arguments:?}: {text}");
        assert!(!text.contains("\nFailures 0"), "{arguments:?}: {text}");
        assert!(!text.contains('\x1b'), "{arguments:?}: {text}");
    }
    let models = sandbox.report(0, &["nodes", "beach_1"]);
    assert_eq!(models["models"][1]["name"], format!("model{FORGERY}"));
}
