use rccars_formats::chunk::{Chunks, Writer, header_len};

/// A list of one entry that holds the string "é".
const NESTED: [u8; 24] = [
    0x13, 0x06, 24, 0, 0, 0, 1, 0, 0, 0, //
    0x20, 0x02, 24, 0, 0, 0, //
    0x21, 0x40, 24, 0, 0, 0, 0xE9, 0,
];

#[test]
fn lists_and_scene_nodes_have_a_count() {
    for tag in [0x4003, 0x8218, 0x809D, 0x807E, 0x322B] {
        assert_eq!(header_len(tag), 6, "{tag:#X}");
    }
    for tag in [0x3408, 0x0617, 0x1500, 0x865D, 0x9200, 0x9A00] {
        assert_eq!(header_len(tag), 10, "{tag:#X}");
    }
}

#[test]
fn ends_are_absolute_at_every_depth() {
    let mut writer = Writer::new();
    writer.counted(0x0613, 1, |list| {
        list.chunk(0x0220, |entry| entry.string(0x4021, "é"));
    });
    assert_eq!(writer.finish().unwrap(), NESTED);

    let list = Chunks::new(&NESTED).require(0x0613).unwrap();
    let entry = list.children().require(0x0220).unwrap();
    let name = entry.children().require(0x4021).unwrap();
    assert_eq!((list.count(), name.offset(), name.end()), (1, 16, 24));
    assert_eq!(name.string(), "é");
}

#[test]
fn an_end_inside_the_header_or_beyond_the_parent_stops_the_run() {
    for end in [0, 15, 25] {
        let mut file = NESTED.to_vec();
        file[12] = end;
        file.extend([0; 8]);
        let mut children = Chunks::new(&file).require(0x0613).unwrap().children();
        assert_eq!(children.next().unwrap().unwrap_err().offset(), Some(10));
        assert!(children.next().is_none());
    }
}

#[test]
fn a_count_beyond_the_payload_is_an_error() {
    let file = [0x08, 0x34, 14, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF, 1, 2, 3, 4];
    let array = Chunks::new(&file).require(0x3408).unwrap();
    assert_eq!(array.elements::<4>().unwrap_err().offset(), Some(0));
}

#[test]
fn a_name_beyond_eight_bits_is_refused() {
    let mut writer = Writer::new();
    writer.string(0x4021, "Машина");
    assert!(writer.finish().unwrap_err().message().contains("Машина"));
}
