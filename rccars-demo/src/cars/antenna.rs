//! The whip antenna with its pennant: rigid on the car, and skinned for swaying.

use std::f32::consts::PI;

use rccars_formats::antenna::{AntennaTable, Entry};
use rccars_formats::catalog::CarModel;
use rccars_formats::scene::{Node, Sound, SoundChannel, Transform};

use super::trim::Trim;
use super::{Design, design};
use crate::Registry;
use crate::kit::math::mix;
use crate::kit::shapes::{fan, lathe};
use crate::kit::{Mesh, ModelBuilder, Part, vec3};

const JOINTS: [&str; 3] = ["jnt3_1", "jnt3_2", "jnt3_3"];
/// The number of steps in the table that folds the antenna under a ceiling. The table has one row
/// more.
const TABLE_STEPS: u8 = 100;

pub(super) fn register(registry: &mut Registry, car: CarModel) {
    registry.file(AntennaTable::path(car), move |_| {
        let entry = |step: u8| {
            let share = f32::from(step) / f32::from(TABLE_STEPS);
            Entry {
                angle: PI * (0.5 + share),
                height: design(car).antenna_length * mix(0.35, 0.8, share),
            }
        };
        AntennaTable::new((0..=TABLE_STEPS).map(entry).collect()).to_bytes()
    });
}

/// The rigid antenna that is drawn from afar. The engine mounts the swaying one at the foot of its
/// bounding box.
pub(super) fn stand_in(design: &Design) -> Part {
    Part::new("ANTENNA", whip(design.antenna_length, 1)).at(design.antenna_mount)
}

pub(super) fn model(car: CarModel) -> Node {
    let length = design(car).antenna_length;
    let link = length / JOINTS.len() as f32;
    let [base, middle, tip] = JOINTS.map(Part::group);
    // Each joint's +X runs up the whip.
    let chain = base
        .placed(Transform::IDENTITY.rotated([0.0, 0.0, 90.0]))
        .with(
            middle
                .at(vec3(link, 0.0, 0.0))
                .with(tip.at(vec3(link, 0.0, 0.0))),
        );
    let skin = Part::new("Antennaa", whip(length, 9)).skinned(move |at| {
        let place = (at.y / link - 0.5).clamp(0.0, (JOINTS.len() - 1) as f32);
        let share = |(index, joint): (usize, &&str)| {
            (
                joint.to_string(),
                (1.0 - (place - index as f32).abs()).max(0.0),
            )
        };
        JOINTS.iter().enumerate().map(share).collect()
    });
    let scratch = Node::sound("Antenna_scratch", Sound::new(0, 350))
        .with_flags(Sound::LOOP | Sound::NO_RESTART);
    ModelBuilder::new(format!("{}Antenna", car.model_name()))
        .build(Part::group("root").with(chain).with(skin))
        .with_child(
            Node::sound_channel("AntennaSnd", SoundChannel::new(15.0, 3.0)).with_child(scratch),
        )
}

fn whip(length: f32, pieces: u8) -> Mesh {
    let station = |piece: u8| {
        let share = f32::from(piece) / f32::from(pieces);
        (mix(0.0017, 0.0009, share), length * share)
    };
    let rod = lathe(&(0..=pieces).map(station).collect::<Vec<_>>(), 4);
    let pennant = fan(&[
        vec3(0.0, length, 0.0),
        vec3(-0.012, length - 0.013, -0.042),
        vec3(0.0, length - 0.026, 0.0),
    ]);
    Trim::Black
        .on(rod)
        .and(Trim::Orange.on(pennant.two_sided()))
}
