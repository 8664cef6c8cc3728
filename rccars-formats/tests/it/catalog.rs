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
