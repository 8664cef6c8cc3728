#![no_main]

use rccars_build::generate::Generation;
use rccars_build::with_mods;
use rccars_formats::{Install, MemorySource};

// A file with wheels is compiled as a car, and any other as a track. Bytes that do not start as
// a `.glb` are read as JSON.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fuzzed.glb");
    std::fs::write(&path, bytes).unwrap();
    let game = Install::from_source(MemorySource::new());
    if let Ok(install) = with_mods(game, &[path], &Generation::default().draft()) {
        let _ = install.read("RCCarsDB/fuzzed.sb");
        let _ = install.read("AddedCars/fuzzed.sb");
    }
});
