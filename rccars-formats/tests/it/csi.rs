use proptest::prelude::*;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat, Transparency};
use rccars_formats::scene::{Node, Scene, Texture};
use rccars_formats::{ErrorKind, TextureQuality, Textures};

use crate::{hex, install_of, seeded};

/// Red and green over blue and white, and a grey second level.
fn example() -> Vec<u8> {
    let mut file = hex("4D 49 53 43  00 00 00 00  A0 00 00 00  A0 00 00 00
                        02 00 00 00  02 00 00 00  02 00 00 00  02 00 00 00
                        03 00 00 00  52 47 42 00  00 00 00 00  0B 0F 05 0A  00 04");
    file.resize(160, 0);
    [file, hex("00 F8 E0 07 1F 00 FF FF 10 84")].concat()
}

fn example_picture() -> Image {
    Image::new(
        2,
        2,
        vec![
            [255, 0, 0, 255],
            [0, 255, 0, 255],
            [0, 0, 255, 255],
            [255; 4],
        ],
    )
    .unwrap()
}

fn patched(offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = example();
    file[offset..][..bytes.len()].copy_from_slice(bytes);
    file
}

fn one_row(format: PixelFormat, stored: &[u8]) -> Csi {
    let width = (stored.len() / format.bytes_per_pixel()) as u32;
    let header = Csi::encode(&Image::filled(width, 1, [0; 4]), format, Mips::None).to_bytes();
    Csi::parse(&[&header[..160], stored].concat()).unwrap()
}

fn of_width(width: u32) -> Csi {
    Csi::encode(
        &Image::filled(width, 1, [0; 4]),
        PixelFormat::RGB565,
        Mips::None,
    )
}

#[test]
fn the_example_is_read_and_written_byte_for_byte() {
    let texture = Csi::parse(&example()).unwrap();
    assert_eq!(texture.decode(), example_picture());
    assert_eq!(
        texture.decode_level(1).unwrap().pixels(),
        [[132, 130, 132, 255]]
    );
    assert_eq!(
        Csi::encode(&example_picture(), PixelFormat::RGB565, Mips::Full).to_bytes(),
        example()
    );
}

#[test]
fn a_zero_pixel_offset_and_junk_in_the_header_change_nothing() {
    for file in [patched(0x0C, &[0; 4]), patched(0x3C, &[0xCD; 100])] {
        assert_eq!(Csi::parse(&file).unwrap().decode(), example_picture());
    }
}

#[test]
fn stored_pixels_give_their_known_colours() {
    for (format, stored, colour) in [
        (PixelFormat::RGB565, "00 F8", [255, 0, 0, 255]),
        (PixelFormat::RGB565, "21 18", [25, 4, 8, 255]),
        (PixelFormat::RGB565, "70 01", [0, 45, 132, 255]),
        (PixelFormat::RGB888, "01 02 03", [3, 2, 1, 255]),
        (PixelFormat::ARGB8888, "01 02 03 04", [3, 2, 1, 4]),
        (PixelFormat::ARGB4444, "21 73", [51, 34, 17, 119]),
        (PixelFormat::ARGB1555, "00 FC", [255, 0, 0, 255]),
        (PixelFormat::ARGB1555, "00 7C", [255, 0, 0, 0]),
        (PixelFormat::A8I8, "40 80", [64, 64, 64, 128]),
    ] {
        assert_eq!(
            one_row(format, &hex(stored)).decode().pixels(),
            [colour],
            "{format} {stored}"
        );
    }
}

#[test]
fn encoding_a_decoded_pixel_returns_it() {
    let every_word: Vec<u8> = (0..=u16::MAX).flat_map(u16::to_le_bytes).collect();
    for format in PixelFormat::ALL {
        for row in every_word.chunks(12 * 1024) {
            let row = &row[..row.len() - row.len() % format.bytes_per_pixel()];
            let again = Csi::encode(&one_row(format, row).decode(), format, Mips::None);
            assert!(again.to_bytes()[160..] == *row, "{format}");
        }
    }
}

#[test]
fn files_have_their_known_sizes() {
    for (width, height, format, mips, levels, size) in [
        (256, 256, PixelFormat::RGB565, Mips::Full, 9, 174_922),
        (512, 512, PixelFormat::RGB565, Mips::Full, 10, 699_210),
        (128, 64, PixelFormat::RGB565, Mips::Full, 7, 22_004),
        (512, 512, PixelFormat::RGB888, Mips::None, 1, 786_592),
    ] {
        let texture = Csi::encode(&Image::filled(width, height, [0; 4]), format, mips);
        assert_eq!(
            (texture.level_count(), texture.to_bytes().len()),
            (levels, size)
        );
    }
}

#[test]
fn levels_that_the_file_lacks_are_generated() {
    let overstated = Csi::parse(&patched(0x1C, &[9])[..168]).unwrap();
    assert_eq!(overstated.level_count(), 1);
    assert_eq!(
        overstated.decode_mip_chain()[1].pixels(),
        [[128, 128, 128, 255]]
    );
    assert_eq!(Csi::parse(&patched(0x1C, &[0])).unwrap().level_count(), 1);
}

#[test]
fn over_two_percent_of_soft_pixels_make_a_picture_translucent() {
    let with = |count, alpha| {
        Image::from_fn(10, 10, |x, y| {
            [0, 0, 0, if y == 0 && x < count { alpha } else { 255 }]
        })
    };
    assert_eq!(with(2, 200).transparency(), Transparency::Opaque);
    assert_eq!(with(3, 200).transparency(), Transparency::Translucent);
    assert_eq!(with(1, 0).transparency(), Transparency::CutOut);
}

#[test]
fn a_bad_header_or_a_short_first_level_names_its_offset() {
    for (file, offset) in [
        (patched(0, b"RIFF"), 0),
        (patched(0x10, &[0]), 0x10),
        (patched(0x14, &[1, 0x40]), 0x14),
        (patched(0x18, &[5]), 0x18),
        (patched(0x2C, &[0x0F, 0x0B]), 0x24),
        (patched(0x2C, &[0x0B, 0x10]), 0x24),
        (example()[..167].to_vec(), 160),
    ] {
        assert_eq!(Csi::parse(&file).unwrap_err().offset(), Some(offset));
    }
}

#[test]
fn a_quality_falls_back_to_better_copies_and_the_language_comes_first() {
    let files = [
        "Textures.1/x.csi",
        "Textures.2/X.CSI",
        "Textures.3/low.csi",
        "Textures.1/lap.csi",
        "Language/Polish/lap.csi",
    ];
    let install = install_of(files.map(|path| (path, Vec::new())));
    let path = |quality, name| {
        Textures::new(&install, "Polish")
            .with_quality(quality)
            .path(name)
            .unwrap()
    };
    assert_eq!(path(TextureQuality::High, "x"), "Textures.1/x.csi");
    assert_eq!(path(TextureQuality::Medium, "x"), "Textures.2/x.csi");
    assert_eq!(path(TextureQuality::Low, "x"), "Textures.2/x.csi");
    assert_eq!(path(TextureQuality::High, "low"), "Textures.3/low.csi");
    assert_eq!(path(TextureQuality::High, "lap"), "Language/Polish/lap.csi");
}

#[test]
fn a_dot_in_a_name_is_no_extension() {
    let install = install_of([
        ("Textures.1/cube.csi", of_width(1).to_bytes()),
        ("Textures.1/cube.1.csi", of_width(2).to_bytes()),
    ]);
    let textures = Textures::new(&install, "");
    assert_eq!(textures.load("cube.1").unwrap().width(), 2);
    assert_eq!(
        textures.load_cube("cube").unwrap_err().file(),
        Some("Textures.1/cube.2.csi")
    );
}

#[test]
fn each_scene_gets_its_own_lightmap_even_where_it_is_declared_twice() {
    let install = install_of([("Textures.1/lightmap.csi", of_width(1).to_bytes())]);
    for width in [2, 4] {
        let bare = Node::texture("lightmap", 0, Texture::default());
        let scene = Scene::new([
            bare,
            Node::texture("LIGHTMAP", 1, Texture::embedding(&of_width(width))),
        ]);
        let first = scene.textures().next().unwrap();
        assert_eq!(
            Textures::new(&install, "")
                .load_declared(&scene, first)
                .unwrap()
                .width(),
            width
        );
    }
}

#[test]
fn a_picture_without_a_file_is_sought_in_the_shared_scenes() {
    let shared = Scene::new([Node::texture(
        "cock_num",
        0,
        Texture::embedding(&of_width(8)),
    )]);
    let textures = Textures::new(&install_of([("RCCars.sb", shared.to_bytes())]), "");
    assert_eq!(textures.load("COCK_NUM").unwrap().width(), 8);
    assert_eq!(
        textures.load("other").unwrap_err().kind(),
        ErrorKind::NotFound
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_picture_of_any_shape_survives_32_bits(width in 1..20_u32, height in 1..20_u32, seed: u32) {
        let picture = Image::from_fn(width, height, |x, y| seed.wrapping_mul(x * 31 + y + 1).to_le_bytes());
        let file = Csi::encode(&picture, PixelFormat::ARGB8888, Mips::Full).to_bytes();
        prop_assert_eq!(Csi::parse(&file).unwrap().decode(), picture);
    }
}
