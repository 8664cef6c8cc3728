use proptest::prelude::*;
use rccars_formats::catalog::CarModel;
use rccars_formats::chunk::{Chunks, Writer};
use rccars_formats::recording::{
    Drive, FlightKey, FlightPath, Frame, RoadKey, RoadPath, Step, Walk,
};

use crate::{hex, seeded};

fn along_z(frames: &[(f32, f32)]) -> Drive {
    let frame = |&(time, z)| Frame {
        time,
        position: [0.0, 0.0, z],
        ..Frame::default()
    };
    Drive::new(CarModel::Hummer, frames.iter().map(frame).collect())
}

fn three_frames() -> Drive {
    let mut drive = along_z(&[(0.0, 0.0), (0.01, 0.05), (0.81, 4.05)]);
    drive.cycle_start = 1;
    drive.upgrades = [1, 2, 3];
    drive
}

/// Copies a recording, passing each leaf chunk through `edit`, which may write others instead.
fn edited(file: &[u8], edit: impl Fn(&mut Writer, u16, &[u8])) -> Vec<u8> {
    let root = Chunks::new(file).require(0x2250).unwrap();
    let mut writer = Writer::new();
    writer.chunk(0x2250, |writer| {
        writer.raw(&[1, 0]);
        for chunk in root.children_after(2).unwrap().map(Result::unwrap) {
            match chunk.tag() {
                0x0260 => writer.chunk(0x0260, |writer| {
                    for leaf in chunk.children().map(Result::unwrap) {
                        edit(writer, leaf.tag(), leaf.payload());
                    }
                }),
                tag => edit(writer, tag, chunk.payload()),
            }
        }
    });
    writer.finish().unwrap()
}

fn with_oddities(file: &[u8]) -> Vec<u8> {
    edited(file, |writer, tag, data| match tag {
        0x2066 => writer.u16(tag, 40),
        0x0263 => writer.bytes(tag, &[&data[..20], &[7; 4], &data[20..]].concat()),
        0x0265 => {
            writer.bytes(tag, &[9; 12]);
            writer.u32(0x3099, 0xFEED_FACE);
        }
        _ => writer.bytes(tag, data),
    })
}

#[test]
fn three_frames_make_the_known_file() {
    let file = three_frames().to_bytes().unwrap();
    assert_eq!(file.len(), 672);
    assert!(file.starts_with(&hex(
        "50 22 A0 02 00 00 01 00 60 02 D2 00 00 00 61 20 16 00 00 00 01 00"
    )));
    // Frame 0 is at 258; its rotation starts with w.
    assert_eq!(file[258 + 16..][..4], 1.0_f32.to_le_bytes());
    assert_eq!(file[258 + 136..][..4], 0.01_f32.to_le_bytes());
}

#[test]
fn a_long_recorder_state_an_event_and_an_unknown_chunk_change_nothing_and_are_kept() {
    let file = with_oddities(&three_frames().to_bytes().unwrap());
    let mut drive = Drive::parse(&file).unwrap();
    assert_eq!(drive, three_frames());
    assert_eq!(drive.to_bytes().unwrap(), file);

    drive.car = CarModel::Buggy;
    let changed = drive.to_bytes().unwrap();
    assert_eq!(changed.len(), file.len());
    assert_eq!(changed.iter().zip(&file).filter(|(a, b)| a != b).count(), 1);
}

#[test]
fn a_quarter_turn_faces_x_and_a_flipped_quaternion_is_the_same_rotation() {
    let rotation = [0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt(), 0.0];
    let mut drive = along_z(&[(0.0, 0.0), (1.0, 0.0)]);
    drive.frames[0].rotation = rotation;
    drive.frames[1].rotation = rotation.map(|part| -part);
    let frame = drive.sample(0.5).unwrap();
    for (found, expected) in [frame.forward(), frame.up()]
        .concat()
        .iter()
        .zip([1.0, 0.0, 0.0, 0.0, 1.0, 0.0])
    {
        assert!((found - expected).abs() < 1e-5, "{frame:?}");
    }
}

#[test]
fn rotation_turns_at_an_even_rate() {
    let mut drive = along_z(&[(0.0, 0.0), (1.0, 0.0)]);
    drive.frames[1].rotation = [0.5, 0.0, 0.75_f32.sqrt(), 0.0]; // 120 degrees
    assert!((drive.sample(0.25).unwrap().forward()[0] - 0.5).abs() < 1e-5);
}

#[test]
fn frames_are_found_by_time_and_a_jump_holds_the_earlier_one() {
    let z = |drive: &Drive, time| drive.sample(time).unwrap().position[2];
    let mut drive = three_frames();
    assert!((z(&drive, 0.41) - 2.05).abs() < 1e-5);
    assert_eq!([z(&drive, -1.0), z(&drive, 9.0)], [0.0, 4.05]);
    drive.frames[2].position[2] = 40.0;
    assert_eq!(z(&drive, 0.41), 0.05);
}

#[test]
fn without_an_index_the_loop_starts_at_the_difference_of_the_two_times() {
    let drive = along_z(&[
        (0.0, 0.0),
        (3.15, 1.0),
        (3.163, 2.0),
        (3.17, 3.0),
        (68.185_94, 4.0),
    ]);
    let file = edited(&drive.to_bytes().unwrap(), |writer, tag, data| match tag {
        0x2061 => {}
        0x4075 => writer.string(tag, "Time path CYCLE: 65.022942"),
        _ => writer.bytes(tag, data),
    });
    assert_eq!(Drive::parse(&file).unwrap().cycle_time(), 3.163);
}

#[test]
fn a_wild_cycle_start_and_a_falling_time_are_clamped() {
    let mut drive = along_z(&[(1.0, 0.0), (0.5, 0.0)]);
    drive.cycle_start = 900;
    let read = Drive::parse(&drive.to_bytes().unwrap()).unwrap();
    assert_eq!((read.cycle_start, read.end_time()), (1, 1.0));
}

#[test]
fn a_position_that_is_not_a_number_is_refused_at_its_offset() {
    let mut drive = three_frames().to_bytes().unwrap();
    drive[258 + 8..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_eq!(Drive::parse(&drive).unwrap_err().offset(), Some(266));
}

fn walk(records: u8) -> Walk {
    let step = |i| Step {
        time: f32::from(i),
        position: [f32::from(i * i), 0.0, 0.0],
        ..Step::default()
    };
    Walk::new((0..records).map(step).collect())
}

#[test]
fn a_walk_plays_its_even_records_in_a_loop() {
    let file = walk(6).to_bytes().unwrap();
    assert_eq!(file.len(), 208);
    let read = Walk::parse(&file).unwrap();
    assert_eq!(
        read.played().map(|step| step.time).collect::<Vec<_>>(),
        [0.0, 2.0, 4.0]
    );
    assert_eq!(read.sample(5.0), read.sample(1.0));
    assert_eq!(read.sample(1.0).unwrap().position[0], 2.0);
    assert_eq!(walk(1).sample(7.0), Some(Step::default()));
    assert_eq!(walk(0).sample(7.0), None);
}

fn road(times: &[f32]) -> RoadPath {
    RoadPath::new(
        times
            .iter()
            .map(|&time| RoadKey {
                time,
                tilt: time,
                ..RoadKey::default()
            })
            .collect(),
    )
}

#[test]
fn a_road_path_has_a_header_of_forty_bytes() {
    let file = road(&[0.0, 2.0]).to_bytes().unwrap();
    let header = [
        hex("01 01 52 4F 41 44 43 41 52"),
        vec![0; 15],
        hex("02 00 00 00 08 00 00 00 10 00 00 00 00 00 00 40"),
    ];
    assert_eq!((file.len(), &file[..40]), (120, &header.concat()[..]));
    assert_eq!(
        RoadPath::parse(&file).unwrap().sample(0.5).unwrap().tilt,
        0.5
    );
    assert!(!FlightPath::is_flight(&file));
    assert!(FlightPath::parse(&file).is_err());
}

#[test]
fn keys_that_run_backwards_are_dropped_not_sorted() {
    assert_eq!(
        road(&[0.0, -1.0, -3.7, -2.0, 0.0, 0.5, 1.0]).forward_only(),
        road(&[0.0, 0.5, 1.0])
    );
}

#[test]
fn a_flight_loops() {
    let key = |time| FlightKey {
        time,
        position: [time, 0.0, 0.0],
        up: [0.0, 1.0, 0.0],
        ..FlightKey::default()
    };
    let file = FlightPath::new(vec![key(0.0), key(4.0)])
        .to_bytes()
        .unwrap();
    assert!(FlightPath::is_flight(&file));
    assert_eq!(
        FlightPath::parse(&file).unwrap().sample(9.0),
        Some(key(1.0))
    );
}

#[test]
fn cut_files_wild_counts_and_wild_indices_are_errors() {
    let drive = three_frames().to_bytes().unwrap();
    let walk = walk(6).to_bytes().unwrap();
    let road = road(&[0.0, 2.0]).to_bytes().unwrap();
    assert!((0..drive.len()).all(|len| Drive::parse(&drive[..len]).is_err()));
    assert!((0..walk.len()).all(|len| Walk::parse(&walk[..len]).is_err()));
    assert!((0..road.len()).all(|len| RoadPath::parse(&road[..len]).is_err()));

    let with_word = |file: &[u8], at: usize, word: u32| {
        [&file[..at], &word.to_le_bytes(), &file[at + 4..]].concat()
    };
    assert!(Walk::parse(&with_word(&walk, 0, u32::MAX)).is_err());
    assert!(RoadPath::parse(&with_word(&road, 0x18, u32::MAX)).is_err());
    assert_eq!(
        RoadPath::parse(&with_word(&road, 116, 9))
            .unwrap_err()
            .offset(),
        Some(116)
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn drives_survive_writing(rows in prop::collection::vec((prop::array::uniform6(-99.0_f32..99.0), any::<u32>()), 1..20)) {
        let frame = |(i, &(springs, keys)): (usize, &([f32; 6], u32))| {
            Frame { time: i as f32, springs, keys, steering: springs[0], velocity: [springs[1]; 3], ..Frame::default() }
        };
        let drive = Drive::new(CarModel::Buggy, rows.iter().enumerate().map(frame).collect());
        prop_assert_eq!(Drive::parse(&drive.to_bytes().unwrap()).unwrap(), drive);
    }
}
