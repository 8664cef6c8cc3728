use rccars_formats::catalog::{CarModel, TrackSlot};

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
    assert_eq!(slot.map_texture(), "trackmap_6");
    assert_eq!(slot.title_text_id(), 40005);
    assert_eq!(slot.recordings_folder(), "CarProfiles/Camping");
    assert_eq!(slot.picture_texture(0), "shot_beach2_0");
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
        let [u, v] = TrackSlot::from_name(name).unwrap().map_position(x, z);
        assert!(
            (u - expected[0]).abs() < 0.2 && (v - expected[1]).abs() < 0.2,
            "{name}"
        );
    }
}
