//! Compiles the WGSL shaders to SPIR-V, so that building needs no Vulkan SDK.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

#[path = "src/shaders/features.rs"]
mod features;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for name in ["canvas", "sea", "sprite"] {
        compile(name, "", &out.join(format!("{name}.spv")))?;
    }

    let mut table = String::from("&[\n");
    for variant in surface_variants() {
        let mut constants = String::new();
        for (name, bit) in features::NAMES {
            writeln!(constants, "const {name} = {};", variant & bit != 0)?;
        }
        let file = out.join(format!("surface_{variant}.spv"));
        compile("surface", &constants, &file)?;
        writeln!(table, "({variant}, include_bytes!({file:?})),")?;
    }
    Ok(fs::write(out.join("surface_variants.rs"), table + "]")?)
}

/// Every set of features that a material can ask for.
fn surface_variants() -> impl Iterator<Item = u8> {
    use features::*;
    let track = 0..=(LIGHTMAP | GROUND_BLEND | DETAIL);
    track.chain([
        DIRT,
        ENVIRONMENT,
        DIRT | ENVIRONMENT,
        MASKED,
        MARK,
        OUTLINED,
    ])
}

fn compile(name: &str, constants: &str, file: &Path) -> Result<()> {
    let path = format!("shaders/{name}.wgsl");
    // The shader's own text goes first, so that errors give its line numbers.
    let source =
        fs::read_to_string(&path)? + &fs::read_to_string("shaders/common.wgsl")? + constants;
    let module = naga::front::wgsl::parse_str(&source).map_err(|error| {
        eprintln!("{}", error.emit_to_string_with_path(&source, &path));
        format!("{path} does not parse")
    })?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES)
        .validate(&module)
        .map_err(|error| format!("{path}: {error:?}"))?;
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::ADJUST_COORDINATE_SPACE,
        ..Default::default()
    };
    let words = spv::write_vec(&module, &info, &options, None)?;
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    Ok(fs::write(file, bytes)?)
}
