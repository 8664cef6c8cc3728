use rccars_demo::{DEMO_FOLDER, GAME_DIR_VARIABLE};
use rccars_formats::catalog::TrackSlot;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::document::Format;
use rccars_formats::scene::{Node, Scene, Texture};
use serde_json::{Value, json};

use super::{Sandbox, track};

const NO_TRACKS: &str =
    "the install has no tracks: RCCarsDB holds none of beach_1.sb to urban_2.sb";

#[test]
fn a_corrupt_texture_is_named_and_the_rest_is_checked() {
    let sandbox = Sandbox::without_tracks();
    assert_eq!(
        sandbox.report(3, &["check"])["failures"],
        json!([NO_TRACKS])
    );
    sandbox.install("Textures.1/bad.csi", b"MISC");
    let check = sandbox.report(3, &["check"]);
    assert!(
        check["failures"][1]
            .as_str()
            .unwrap()
            .starts_with("Textures.1/bad.csi, offset"),
        "{check}"
    );
    assert_eq!(
        check["formats"]["texture"],
        json!({ "read": 2, "failed": 1 })
    );
    assert_eq!(
        (&check["textures"]["opaque"], &check["textures"]["cut_out"]),
        (&json!(1), &json!(1))
    );
}

#[test]
fn a_texture_that_is_cut_inside_a_mip_level_is_a_note() {
    let sandbox = Sandbox::without_tracks();
    let picture = Image::from_fn(4, 4, |_, _| [255; 4]);
    let whole = Csi::encode(&picture, PixelFormat::RGB565, Mips::Full).to_bytes();
    sandbox.install("Textures.1/cut.csi", &whole[..195]);
    let check = sandbox.report(3, &["check"]);
    assert_eq!(
        check["notes"],
        json!(["Textures.1/cut.csi: has 195 bytes, but its last whole level ends at 192"])
    );
    assert_eq!(check["failures"], json!([NO_TRACKS]));
}

#[test]
fn a_damaged_embedded_picture_fails_and_an_unread_line_is_a_note() {
    let sandbox = Sandbox::without_tracks();
    let mut cut = Texture::default();
    cut.embedded = Some(b"MISC".to_vec());
    sandbox.install(
        "RCCars.sb",
        &Scene::new([Node::texture("cock_num", 0, cut)]).to_bytes(),
    );
    sandbox.install("Settings/engine1.ini", b"Key \"top\"\nValues 1 100 fast");
    let check = sandbox.report(3, &["check"]);
    assert!(
        check["failures"][1].as_str().unwrap().contains("cock_num"),
        "{check}"
    );
    assert!(
        check["notes"][0]
            .as_str()
            .unwrap()
            .starts_with("Settings/engine1.ini, line 2"),
        "{check}"
    );
}

#[test]
fn sounds_are_decoded_too() {
    let sandbox = Sandbox::without_tracks();
    sandbox.install("Sound/cp.wav", b"RIFF");
    assert_eq!(
        sandbox.report(3, &["check"])["formats"]["sound"],
        json!({ "read": 0, "failed": 1 })
    );
}

#[test]
fn a_race_that_cannot_start_is_a_failure_without_personal_paths() {
    let run = Sandbox::new().run(&["check"]);
    assert!(run.status == 3, "{run:?}");
    assert!(run.stdout.contains("Car.sb"), "{run:?}");
    assert!(!run.stdout.contains(Sandbox::GAME), "{run:?}");
}

#[test]
fn an_install_with_all_ten_tracks_is_compared_with_retail() {
    let sandbox = Sandbox::without_tracks();
    for slot in TrackSlot::ALL {
        sandbox.install(&slot.scene_path(), &track().to_bytes());
    }
    let notes = sandbox.run(&["check"]).stdout;
    assert!(
        notes.contains("main checkpoints: 10, where the Steam edition has 50"),
        "{notes}"
    );
}

#[test]
fn the_whole_install_passes_as_it_is_and_unpacked() {
    let game = std::env::var_os(GAME_DIR_VARIABLE).filter(|folder| !folder.is_empty());
    let is_demo = game.is_none();
    let game = game.unwrap_or(DEMO_FOLDER.into());
    let sandbox = Sandbox::without_tracks();
    let loose = sandbox.path("loose").into_os_string();
    let unpacked = crate::rcinfo(&game, &["unpack", loose.to_str().unwrap()]);
    assert_eq!(unpacked.status, 0, "{unpacked:?}");

    let [first, second] = [game, loose].map(|game| {
        let run = crate::rcinfo(game, &["check", "--json"]);
        assert_eq!(run.status, 0, "{run:?}");
        serde_json::from_str::<Value>(&run.stdout).unwrap()
    });
    assert_eq!(
        (&first["formats"], &first["races"]),
        (&second["formats"], &second["races"])
    );
    if is_demo {
        assert_eq!(
            (&first["notes"], &first["fallbacks"]),
            (&json!([]), &json!([]))
        );
    }
}

#[test]
fn every_lossless_file_of_the_whole_install_is_written_back_byte_for_byte() {
    let install = rccars_demo::test_install();
    let formats = install
        .files()
        .filter_map(|path| Some((path, Format::of(path)?)));
    let lossless: Vec<_> = formats.filter(|(_, format)| format.is_lossless()).collect();
    assert!(lossless.iter().any(|(_, format)| *format == Format::Scene));
    for (path, format) in lossless {
        let bytes = install.read(path.as_str()).unwrap();
        assert!(
            format.parse(&bytes).unwrap().to_bytes().unwrap() == bytes,
            "{path}"
        );
    }
}
