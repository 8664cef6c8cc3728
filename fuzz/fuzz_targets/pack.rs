#![no_main]

use rccars_formats::pack::Pack;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(pack) = Pack::parse(bytes.to_vec()) else {
        return;
    };
    for entry in pack.entries() {
        assert!(entry.path.below("root".as_ref()).starts_with("root"));
        if let Ok(content) = pack.read(&entry.path) {
            assert!(content.len() <= bytes.len());
        }
    }
});
