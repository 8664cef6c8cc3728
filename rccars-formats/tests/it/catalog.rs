use rccars_formats::catalog::{CarModel, MapProjection, TrackId, TrackInfo, TrackMap, TrackSlot};
use rccars_formats::{Install, MemorySource, Warnings};

#[test]
fn tracks_are_numbered_in_championship_order() {
    for (name, number) in [
        ("beach_1", 1),
        ("country_3", 2),
        ("Country_3", 2),
        ("COUNTRY_3", 2),
        ("urban_2", 4),
        ("beach_2", 6),
        ("country_1", 8),
        (r"RCCarsDB\beach_4.SB", 10),
    ] {
        assert_eq!(TrackSlot::from_name(name).unwrap().number(), number);
    }
    assert_eq!(TrackSlot::from_name("beach_5"), None);
    assert_eq!(TrackSlot::from_number(0), None);
}

#[test]
fn a_slot_knows_the_names_of_its_files() {
    let slot = TrackSlot::from_name("beach_2").unwrap();
    let info = TrackInfo::from(slot);
    assert_eq!(TrackMap::from(slot).texture, "trackmap_6");
    assert_eq!((&*info.title, info.title_text_id), ("Camping", Some(40005)));
    assert_eq!(
        [&info.line_up_script, &info.line_up_section],
        ["ailayouts", "AIRace6"]
    );
    assert_eq!(slot.recordings_folder(), "CarProfiles/Camping");
    assert_eq!(info.picture_texture(0), "shot_beach2_0");
}

#[test]
fn a_car_is_found_by_number_model_or_name() {
    for name in ["2", "car2", "BUGGY"] {
        assert_eq!(CarModel::from_name(name), Some(CarModel::Buggy));
    }
    assert_eq!(CarModel::from_name("0"), None);
}

#[test]
fn each_retail_start_lands_on_its_place_in_the_map() {
    for (name, [x, z], expected) in [
        ("beach_1", [-9.033, -55.579], [318.6, 204.4]),
        ("beach_2", [67.641, -6.557], [363.8, 115.3]),
        ("beach_3", [-36.699, -51.981], [279.2, 330.7]),
        ("beach_4", [43.662, -15.961], [174.2, 314.1]),
        ("country_1", [21.996, -40.574], [309.2, 130.3]),
        ("country_2", [1.731, 12.947], [190.9, 267.6]),
        ("country_3", [33.882, -32.514], [273.8, 101.2]),
        ("country_4", [-14.590, 64.121], [424.4, 321.0]),
        ("urban_1", [-70.971, -24.320], [93.1, 286.5]),
        ("urban_2", [-2.706, -1.086], [257.7, 289.0]),
    ] {
        let map = TrackMap::from(TrackSlot::from_name(name).unwrap());
        let [u, v] = map.projection.unwrap().texel(x, z);
        assert!((u - expected[0]).abs() < 0.2, "{name}");
        assert!((v - expected[1]).abs() < 0.2, "{name}");
    }
}

fn files(files: &[(&str, &str)]) -> MemorySource {
    files
        .iter()
        .fold(MemorySource::new(), |source, &(path, text)| {
            source.with(path, text).unwrap()
        })
}

#[test]
fn a_track_may_have_any_name_that_a_file_can() {
    let attic = TrackId::new(r"RCCarsDB\Old_Attic.SB").unwrap();
    assert_eq!((attic.name(), attic.slot()), ("old_attic", None));
    assert_eq!(
        TrackId::new("Чердак").unwrap().scene_path(),
        "RCCarsDB/Чердак.sb"
    );
    for name in ["", "RCCarsDB/.sb", "a\nb", &"a".repeat(256)] {
        assert_eq!(TrackId::new(name), None, "{name:?}");
    }
}

#[test]
fn an_install_lists_the_retail_tracks_and_then_the_added_ones() {
    let game = files(&[
        ("RCCarsDB/beach_2.sb", ""),
        ("RCCarsDB/country_3.sb", ""),
        ("RCCarsDB/leftover.sb", ""),
        ("RCCarsDB/zoo.sb", ""),
        ("Scripts/zoo_track.ini", ""),
    ]);
    let added = files(&[
        ("RCCarsDB/Attic.sb", ""),
        ("RCCarsDB/Car.sb", ""),
        ("RCCarsDB/notes.txt", ""),
    ]);
    let models = rccars_formats::scene::Scene::default().to_bytes();
    let added = added.with("RCCarsDB/my_props.sb", models).unwrap();
    let install = Install::from_source(game).with_source(added);
    let names: Vec<_> = install.tracks().iter().map(TrackId::to_string).collect();
    assert_eq!(names, ["country_3", "beach_2", "attic", "zoo"]);
    assert_eq!(install.slots(), [TrackSlot::ALL[1], TrackSlot::ALL[5]]);
}

/// The track `name`, whose description has these `keys`, and the warnings.
fn described(name: &str, keys: &str) -> (TrackInfo, Vec<String>) {
    let script = format!("Section Keys \"Track\"\n{keys}\nEnd");
    let install = Install::from_source(files(&[(&format!("Scripts/{name}_track.ini"), &script)]));
    let mut warnings = Warnings::new();
    let info = TrackInfo::load(&install, &TrackId::new(name).unwrap(), &mut warnings);
    (info, warnings.iter().map(str::to_owned).collect())
}

#[test]
fn an_added_track_is_described_by_its_script_or_else_by_its_name() {
    let (plain, warnings) = described("old_attic", "");
    assert_eq!(
        (&*plain.title, &plain.map, warnings.len()),
        ("Old attic", &None, 0)
    );
    assert_eq!(plain.line_up_script, "old_attic_ai");
    assert_eq!(plain.picture_texture('L'), "shot_old_attic_L");

    let keys = "Title(string) = \"Under the roof\"\nMap(string) = \"plan\"\nMapStep(float[2]) = 2, 0\nMapOrigin(float[2]) = 100, 200";
    let (info, warnings) = described("old_attic", keys);
    assert_eq!((&*info.title, warnings.len()), ("Under the roof", 0));
    let map = info.map.unwrap();
    assert_eq!(
        (&*map.texture, map.projection.unwrap().texel(1.0, 3.0)),
        ("plan", [102.0, 206.0])
    );
    assert_eq!(described("beach_1", keys).0, TrackSlot::FIRST.into());
}

#[test]
fn a_map_without_its_projection_fits_the_route_and_half_of_one_is_a_warning() {
    for (keys, expected) in [("", 0), ("MapStep(float[2]) = 2, 0", 1)] {
        let (info, warnings) = described("old_attic", &format!("Map(string) = \"plan\"\n{keys}"));
        assert_eq!(info.map.unwrap().projection, None);
        assert_eq!(warnings.len(), expected);
    }
}

#[test]
fn a_fitted_map_centres_a_route_and_shrinks_only_a_large_one() {
    let small = MapProjection::fitting([[10.0, 0.0], [30.0, 10.0]]);
    assert_eq!(
        (small.step, small.texel(20.0, 5.0)),
        ([2.6, 0.0], [256.0; 2])
    );
    let large = MapProjection::fitting([[0.0, 0.0], [896.0, 0.0]]);
    assert_eq!(
        [large.texel(0.0, 0.0), large.texel(896.0, 0.0)],
        [[32.0, 256.0], [480.0, 256.0]]
    );
}
