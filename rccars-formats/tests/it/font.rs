use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::font::{Font, Metrics, Size};
use rccars_formats::text::Language;

use crate::install_of;

const ENGLISH: &str =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz1234567890+!\"$-.:€?()*,/<>;=%\\[]@#^'_&";

fn small_font(picture: Image) -> Font {
    let mut font = Font::new(Metrics::retail(Size::Small));
    font.add_page(picture, ENGLISH);
    font
}

#[test]
fn cells_are_25_by_28_and_ten_to_a_row() {
    let font = small_font(Image::filled(256, 256, [255; 4]));
    let corner = |character| font.glyph(character).unwrap().texels[..2].to_vec();
    assert_eq!(
        "A10@&".chars().map(corner).collect::<Vec<_>>(),
        [[0, 0], [50, 140], [25, 168], [100, 224], [225, 224]]
    );
}

#[test]
fn glyphs_are_as_wide_as_their_ink_at_any_sharpness() {
    for scale in [1, 2] {
        let alpha = |x, y| match (x / scale, y / scale) {
            (8..=16 | 30..=37, 10) => 41,
            _ => 40,
        };
        let font = small_font(Image::from_fn(256 * scale, 256 * scale, |x, y| {
            [255, 255, 255, alpha(x, y)]
        }));
        assert_eq!(
            "A BC"
                .chars()
                .map(|character| font.advance(character))
                .sum::<f32>(),
            25.0
        );
        assert_eq!(font.glyph('C'), None);
    }
}

#[test]
fn a_later_page_overrides_an_earlier_one() {
    let page = Csi::encode(
        &Image::filled(256, 256, [255; 4]),
        PixelFormat::ARGB4444,
        Mips::None,
    )
    .to_bytes();
    let install = install_of([
        ("Language/English/Smash26.csi", page.clone()),
        ("Language/English/Smash26.dat", b"AB\0".to_vec()),
        ("Language/English/smash26B.csi", page),
        ("Language/English/smash26B.dat", b"B\xE9\0".to_vec()),
    ]);
    let font = Font::load(&install, &Language::default(), Size::Large).unwrap();
    assert_eq!(
        ['A', 'B', 'é'].map(|character| font.glyph(character).unwrap().page),
        [0, 1, 1]
    );
}

#[test]
fn markers_bracket_a_digit() {
    let pixel = |x, y| match (x, y) {
        (5 | 6 | 25 | 26, 47) => [255, 0, 0, 0],
        _ => [0; 4],
    };
    let font = Font::from_digits(Image::from_fn(256, 128, pixel));
    assert_eq!(font.glyph('0').unwrap().texels, [7, 16, 25, 56]);
    assert_eq!([font.advance('0'), font.advance('1')], [18.0, 0.0]);
}
