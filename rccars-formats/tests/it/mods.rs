//! A mod's file wins over every other form of the same thing.

use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::curve::{Curve, Polyline};
use rccars_formats::scene::{Node, Scene, Texture};
use rccars_formats::slider::Sliders;
use rccars_formats::{Install, MemorySource, TextureQuality, Textures, Warnings};

use crate::install_of;
use crate::samples::SPLINE;

const LIGHTMAP: &str = "lightmap___rds_00";

/// Pictures are told apart by their width.
fn picture(width: u32) -> Csi {
    let image = Image::from_fn(width, 1, |_, _| [0; 4]);
    Csi::encode(&image, PixelFormat::ARGB8888, Mips::None)
}

fn modded(install: &Install, path: &str, bytes: impl Into<Vec<u8>>) -> Install {
    let files = MemorySource::new().with(path, bytes).unwrap();
    install.clone().with_source(files)
}

#[test]
fn the_last_mods_picture_wins_in_any_folder_at_any_quality() {
    let folders = ["Language/English", "Textures.1", "Textures.2", "Textures.3"];
    let paths = folders.map(|folder| format!("{folder}/sand.csi"));
    let game = install_of(
        paths
            .each_ref()
            .map(|path| (&**path, picture(1).to_bytes())),
    );
    for quality in [
        TextureQuality::High,
        TextureQuality::Medium,
        TextureQuality::Low,
    ] {
        let width = |install: &Install| {
            let textures = Textures::new(install, "English").with_quality(quality);
            textures.load("sand").unwrap().width()
        };
        for first in &paths {
            let once = modded(&game, first, picture(2).to_bytes());
            assert_eq!(width(&once), 2, "{first} at {quality:?}");
            for second in &paths {
                let twice = modded(&once, second, picture(4).to_bytes());
                assert_eq!(width(&twice), 4, "{second} over {first} at {quality:?}");
            }
        }
    }
}

#[test]
fn a_mod_with_several_qualities_keeps_the_choice_between_them() {
    let files = MemorySource::new().with("Textures.1/a.csi", picture(4).to_bytes());
    let files = files
        .unwrap()
        .with("Textures.2/a.csi", picture(2).to_bytes());
    let textures = Textures::new(&install_of([]).with_source(files.unwrap()), "");
    assert_eq!(textures.load("a").unwrap().width(), 4);
    let medium = textures.with_quality(TextureQuality::Medium);
    assert_eq!(medium.load("a").unwrap().width(), 2);
}

/// The widths of the picture that each of two tracks embeds as `name`, and the count of warnings.
fn embedded_widths(install: &Install, name: &str) -> ([u32; 2], usize) {
    let textures = Textures::new(install, "");
    let mut warnings = Warnings::new();
    let widths = ["beach_1", "beach_2"].map(|track| {
        let node = Node::texture(name, 0, Texture::embedding(&picture(1)));
        let scene = Scene::new([Node::model(track).with_child(node)]);
        let texture = scene.textures().next().unwrap();
        let declared = textures.load_declared(&scene, texture).unwrap();
        if textures.is_found_by_name(&scene, texture, &mut warnings) {
            assert_eq!(textures.load(name).unwrap(), declared);
        }
        declared.width()
    });
    (widths, warnings.len())
}

#[test]
fn a_mods_picture_wins_over_an_embedded_one_and_the_games_does_not() {
    let game = install_of([("Textures.1/sea.csi", picture(2).to_bytes())]);
    assert_eq!(embedded_widths(&game, "sea"), ([1, 1], 0));
    let everywhere = modded(&game, "Textures.1/sea.csi", picture(4).to_bytes());
    assert_eq!(embedded_widths(&everywhere, "sea"), ([4, 4], 0));
    let path = "Textures.1/beach_2/sea.csi";
    let in_one = modded(&everywhere, path, picture(8).to_bytes());
    assert_eq!(embedded_widths(&in_one, "sea"), ([4, 8], 0));
}

#[test]
fn a_mods_lightmap_is_for_the_track_that_it_names() {
    let with_lightmap_in = |folder: &str| {
        let path = format!("{folder}/{LIGHTMAP}.csi");
        let install = modded(&install_of([]), &path, picture(4).to_bytes());
        embedded_widths(&install, LIGHTMAP)
    };
    assert_eq!(with_lightmap_in("Textures.1/Beach_1"), ([4, 1], 0));
    assert_eq!(with_lightmap_in("Textures.1"), ([1, 1], 1));
}

#[test]
fn a_mods_sliders_and_curves_win_in_either_form() {
    let sliders = |raw| Sliders::from_iter([("k", raw)]);
    let game = install_of([
        ("Settings/a.ini", sliders(1).to_text().unwrap()),
        (
            "Splines/b.bspl",
            Polyline::new([[0.0, 1.0]]).to_bytes().unwrap(),
        ),
    ]);
    let install = modded(&game, "Settings/a.crs", sliders(2).to_compiled().unwrap());
    let install = modded(&install, "Splines/b.spl", SPLINE);
    assert_eq!(Sliders::load(&install, "a").unwrap(), Some(sliders(2)));
    assert_eq!(
        Curve::load(&install, "b", &mut rccars_formats::Warnings::new())
            .unwrap()
            .sample(10.0),
        10.0
    );
    let superseded = install.files().filter(|path| install.is_superseded(path));
    assert!(
        superseded
            .map(|path| path.as_str())
            .eq(["Settings/a.ini", "Splines/b.bspl"])
    );
}
