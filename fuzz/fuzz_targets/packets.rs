#![no_main]

use std::sync::LazyLock;

use rccars_net::simulated::Fuzzer;

static FUZZER: LazyLock<Fuzzer> = LazyLock::new(|| Fuzzer::new(rccars_demo::proving_ground()));

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    FUZZER.run(script);
});
