//! What the fuzz targets share.

use rccars_formats::document::Format;

#[path = "../../rccars-formats/tests/it/exercise.rs"]
mod exercise;

/// Reads `bytes`, uses the result and writes it again. It panics on a finding.
pub fn exercise(format: Format, bytes: &[u8]) {
    exercise::exercise(format, bytes);
}

/// Defines the fuzz target of one [`Format`].
#[macro_export]
macro_rules! fuzz_format {
    ($format:ident) => {
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
            $crate::exercise(rccars_formats::document::Format::$format, bytes);
        });
    };
}
