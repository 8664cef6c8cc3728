use rccars_formats::Warnings;
use rccars_formats::catalog::CarModel;
use rccars_formats::chunk::Writer;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::player::{OwnedCar, Player, Record, portrait};

use crate::{hex, install_of};

fn newcomer() -> Player {
    let mut player = Player::new(b"Player");
    player.cars[0] = Some(OwnedCar::default());
    player
}

#[test]
fn a_new_player_has_the_size_of_a_real_file() {
    let mut player = newcomer();
    assert_eq!(player.to_bytes().unwrap().len(), 21_742);
    player.portrait = Some(Csi::encode(
        &Image::filled(128, 256, [1, 2, 3, 4]),
        PixelFormat::ARGB8888,
        Mips::None,
    ));
    let file = player.to_bytes().unwrap();
    assert_eq!(file.len(), 152_994);
    let read = Player::parse(&file).unwrap();
    assert_eq!((read.to_bytes().unwrap(), read), (file, player));
}

#[test]
fn every_field_survives_writing() {
    let mut record = Record::default();
    record.value = 61.5;
    record.car = CarModel::Hummer;
    record.upgrades = [1, 2, 3];
    record.date = [24, 12, 2002];
    record.time_of_day = [23, 59, 58, 7];
    let mut player = newcomer();
    player.cash = 1;
    player.score = 2;
    player.distance = 3.0;
    player.time_played = 4.0;
    player.last_track = 9;
    player.last_car = 2;
    player.last_laps = 7;
    player.last_skill = 1;
    let car = player.cars[2].insert(OwnedCar::default());
    car.upgrades = [3, 0, 1];
    car.paint = 2;
    let track = &mut player.tracks[9];
    track.best_lap = Some(record);
    track.best_races[5] = Some(record);
    track.best_prize = Some(record);
    track.best_place = Some(0);
    track.races_finished = 5;
    track.time_raced = 6.0;
    track.distance = 7.0;
    assert_eq!(Player::parse(&player.to_bytes().unwrap()).unwrap(), player);
}

#[test]
fn the_older_form_unknown_chunks_and_wild_leads_read_and_are_kept() {
    let mut writer = Writer::new();
    writer.chunk(0x5020, |root| {
        root.raw_f32s(&[1.0]);
        root.string(0x4021, "Old");
        root.u32(0x3999, 5);
        for track in [77_u32, 1] {
            root.chunk(0x3240, |node| {
                node.raw(&track.to_le_bytes());
                node.f32s(0x5443, &[2e6, 2e6, 2e6, 190.5]);
            });
        }
    });
    let file = writer.finish().unwrap();
    let player = Player::parse(&file).unwrap();
    let races = player.tracks[1]
        .best_races
        .map(|record| record.map(|record| record.value));
    assert_eq!(races[2..5], [None, Some(190.5), None]);
    assert_eq!((player.last_laps, player.to_bytes().unwrap()), (3, file));
}

#[test]
fn a_damaged_file_gives_way_to_its_backup() {
    let file = newcomer().to_bytes().unwrap();
    let install = install_of([
        ("Players/P1.scp", file[..99].to_vec()),
        ("Players/P1.bak", file),
    ]);
    let mut warnings = Warnings::new();
    assert_eq!(Player::load_all(&install, &mut warnings), [newcomer()]);
    assert_eq!(warnings.len(), 1);
}

#[test]
fn a_career_survives_a_damaged_portrait() {
    let face = Csi::encode(
        &Image::filled(2, 2, [9; 4]),
        PixelFormat::ARGB8888,
        Mips::None,
    );
    let mut player = newcomer();
    player.cash = 1234;
    player.portrait = Some(face.clone());
    let whole = player.to_bytes().unwrap();
    let mut file = whole.clone();
    let magic = file.windows(4).position(|word| word == b"MISC").unwrap();
    file[magic] = b'?';

    let install = install_of([("Players/P1.scp", file.clone())]);
    let mut warnings = Warnings::new();
    let mut read = Player::load_all(&install, &mut warnings).remove(0);
    player.portrait = None;
    assert_eq!(read, player);
    let warnings: Vec<_> = warnings.iter().collect();
    assert!(
        matches!(warnings[..], [only] if only.starts_with("Players/P1.scp, offset") && only.ends_with("portrait is left out")),
        "{warnings:?}"
    );
    assert_eq!(read.to_bytes().unwrap(), file);
    read.portrait = Some(face);
    assert_eq!(read.to_bytes().unwrap(), whole);
}

#[test]
fn a_portrait_is_stored_bottom_up_and_blue_first_unless_flagged() {
    let mut file =
        hex("00 00 02 00 00 00 00 00 00 00 00 00 01 00 02 00 20 08  03 02 01 04  07 06 05 08");
    let picture = portrait::parse(&file).unwrap();
    assert_eq!(picture.pixels(), [[5, 6, 7, 8], [1, 2, 3, 4]]);
    assert_eq!(portrait::to_bytes(&picture).unwrap(), file);
    assert!((0..file.len()).all(|len| portrait::parse(&file[..len]).is_err()));
    file[17] |= 0x20;
    assert_eq!(portrait::parse(&file).unwrap().pixel(0, 0), [1, 2, 3, 4]);
}
