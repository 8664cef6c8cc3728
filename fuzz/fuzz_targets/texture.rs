#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rccars_fuzz::texture(bytes);
});
