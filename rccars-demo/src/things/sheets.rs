//! Towels, papers and boards, which are flat enough to drive over.

use super::{bright, plain, slab};
use crate::kit::noise::smooth;
use crate::kit::shapes::{block, surface};
use crate::kit::{Mesh, Random, vec3};
use crate::scenery::{WHITE, coat};
use crate::textures::{Print, TIMBER};

/// A printed sheet with folds up to `crumple` metres high.
fn sheet(random: &mut Random, print: Print, [width, long]: [f32; 2], crumple: f32) -> Mesh {
    let seed = random.seed() % 1000;
    let [columns, rows] = [width, long].map(|side| (side / 0.2) as usize + 1);
    let point = |s: f32, t: f32| {
        let wave = |seed| smooth(2.3 * s + 0.4, 4.7 * t + 1.5 * s, seed);
        vec3(
            width * (s - 0.5) + 2.0 * crumple * wave(seed),
            0.014 + crumple * (0.4 + 0.6 * wave(seed + 1)).clamp(0.0, 1.0),
            long * (0.5 - t),
        )
    };
    print.on(surface(columns, rows, point).smoothed(60.0))
}

pub(crate) fn towel(random: &mut Random) -> Mesh {
    let print = random.pick(&[Print::Rainbow, Print::Sailor, Print::Dots]);
    sheet(random, print, [0.62, 1.18], 0.02)
}

pub(crate) fn picnic_cloth(random: &mut Random) -> Mesh {
    sheet(random, Print::Gingham, [0.95, 0.95], 0.018)
}

pub(crate) fn serape(random: &mut Random) -> Mesh {
    sheet(random, Print::Serape, [0.7, 1.18], 0.02)
}

pub(crate) fn groundsheet(random: &mut Random) -> Mesh {
    sheet(random, Print::Camouflage, [0.78, 1.1], 0.02)
}

pub(crate) fn newspaper(random: &mut Random) -> Mesh {
    sheet(random, Print::Newspaper, [0.32, 0.42], 0.016)
}

pub(crate) fn map(random: &mut Random) -> Mesh {
    sheet(random, Print::Map, [0.55, 0.42], 0.02)
}

pub(crate) fn poster(random: &mut Random) -> Mesh {
    sheet(random, Print::Wanted, [0.3, 0.42], 0.018)
}

pub(crate) fn doormat(random: &mut Random) -> Mesh {
    sheet(random, Print::Doormat, [0.62, 0.39], 0.003)
}

pub(crate) fn number_plate(random: &mut Random) -> Mesh {
    sheet(random, Print::NumberPlate, [0.39, 0.13], 0.008)
}

/// A loose board, bare or with the last of its paint.
pub(crate) fn plank(random: &mut Random) -> Mesh {
    let color = random.pick(&[WHITE, 0xB0A8A8, 0xE8D8C8, 0xE0B098]);
    coat(block(0.12, 0.022, random.range(0.5, 1.0)), TIMBER, color)
}

/// A paperback with its pages showing.
pub(crate) fn book(random: &mut Random) -> Mesh {
    let leaf =
        |x: f32, z: f32, thickness| slab(&[[x, z], [x, -z], [-0.07, -z], [-0.07, z]], thickness);
    let cover = plain(leaf(0.07, 0.105, 0.004).at(0.0, 0.024, 0.0), bright(random));
    let title = plain(leaf(0.07, 0.02, 0.005).at(0.0, 0.025, 0.04), WHITE);
    plain(leaf(0.066, 0.1, 0.024), 0xFFF4DC)
        .and(cover)
        .and(title)
}
