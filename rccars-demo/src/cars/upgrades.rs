//! The exhausts and air intakes that show a car's upgrades.

use rccars_formats::scene::Transform;

use super::Detail;
use super::trim::{Trim, spun, tile};
use crate::kit::shapes::{block, lathe};
use crate::kit::{Mesh, Part, Vec3, vec3};

/// By level: the x of each pipe, their radius and length, and their tips' finish.
const EXHAUSTS: [(&[f32], f32, f32, Trim); 4] = [
    (&[0.0], 0.008, 0.04, Trim::Steel),
    (&[-0.011, 0.011], 0.0095, 0.048, Trim::Chrome),
    (&[-0.024, 0.0, 0.024], 0.011, 0.054, Trim::Blue),
    (&[-0.02, 0.02], 0.019, 0.064, Trim::Gold),
];

/// All four levels. The exhausts start at `tail` and point back; the intakes stand on `deck`.
pub(super) fn parts(tail: Vec3, deck: Vec3, detail: Detail) -> impl Iterator<Item = Part> {
    (0..EXHAUSTS.len()).map(move |level| {
        let number = level + 1;
        let mouth =
            Part::group(format!("booster_{number}_end")).at(vec3(0.0, 0.0, EXHAUSTS[level].2));
        let booster = Part::new(format!("booster_{number}"), exhaust(level, detail))
            .placed(Transform::at(tail.into()).rotated([-10.0, 180.0, 0.0]))
            .with(mouth);
        let compressor = Part::new(format!("compressor_{number}"), intake(level, detail)).at(deck);
        Part::group(format!("UPGRADES{number}"))
            .with(booster)
            .with(compressor)
    })
}

fn exhaust(level: usize, detail: Detail) -> Mesh {
    let (places, radius, length, tip) = EXHAUSTS[level];
    let sides = detail.sides(8);
    let pipe = Trim::Chrome.on(spun(
        &[(radius * 0.6, 0.0), (radius * 0.85, length * 0.65)],
        sides,
    ));
    let bell = tip.on(spun(
        &[
            (radius * 0.85, length * 0.65),
            (radius, length),
            (radius * 0.78, length),
        ],
        sides,
    ));
    let bore = Trim::Soot.on(spun(
        &[(radius * 0.78, length), (0.0, length * 0.85)],
        sides,
    ));
    let whole = pipe.and(bell).and(bore);
    places
        .iter()
        .map(|&x| whole.clone().at(x, 0.0, 0.0))
        .collect()
}

fn intake(level: usize, detail: Detail) -> Mesh {
    let sides = detail.sides(8);
    if level == 0 {
        return Trim::Chrome.on(lathe(
            &[(0.012, 0.0), (0.02, 0.006), (0.02, 0.012), (0.0, 0.016)],
            sides,
        ));
    }
    let size = 0.8 + 0.2 * level as f32;
    let finish = [Trim::Chrome, Trim::Blue, Trim::Red][level - 1];
    let blower = tile(Trim::Grille, [0.036, 0.018, 0.044])
        .at(0.0, 0.007, 0.0)
        .and(Trim::Black.on(block(0.014, 0.018, 0.005).at(0.0, 0.0, 0.024)));
    let trumpet = finish.on(spun(
        &[(0.0, -0.022), (0.007, -0.012), (0.0085, 0.024)],
        sides,
    ));
    let trumpet = trumpet.and(Trim::Orange.on(spun(&[(0.0085, 0.024), (0.0, 0.021)], sides)));
    let trumpets = (0..level).map(|index| {
        trumpet.clone().at(
            (index as f32 - (level - 1) as f32 / 2.0) * 0.0155,
            0.023,
            0.0,
        )
    });
    trumpets.collect::<Mesh>().and(blower).scaled(size)
}
