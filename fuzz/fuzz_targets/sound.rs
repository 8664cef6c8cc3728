#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = rccars_audio::Summary::of(bytes.to_vec());
});
