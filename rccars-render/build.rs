//! Compiles the WGSL shaders to SPIR-V, so that building needs no Vulkan SDK.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

#[path = "src/shaders/features.rs"]
mod features;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut table = String::from("&[\n");
    let plain = ["canvas", "sea", "sprite"].map(|name| (name, 0));
    let surfaces = surface_variants().map(|variant| ("surface", variant));
    for (name, variant) in plain.into_iter().chain(surfaces) {
        let mut constants = String::new();
        for (feature, bit) in features::NAMES {
            writeln!(constants, "const {feature} = {};", variant & bit != 0)?;
        }
        for (entry_point, words) in compile(name, &constants)? {
            let file = out.join(format!("{name}_{variant}_{entry_point}.spv"));
            let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
            fs::write(&file, bytes)?;
            writeln!(
                table,
                "(({name:?}, {variant}, c{entry_point:?}), include_bytes!({file:?})),"
            )?;
        }
    }
    Ok(fs::write(out.join("modules.rs"), table + "]")?)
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

/// A module for each entry point, with its name. Some drivers mishandle a module that has several.
fn compile(name: &str, constants: &str) -> Result<Vec<(String, Vec<u32>)>> {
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
    let mut modules = Vec::new();
    for entry_point in &module.entry_points {
        let only = spv::PipelineOptions {
            shader_stage: entry_point.stage,
            entry_point: entry_point.name.clone(),
        };
        let words = spv::write_vec(&module, &info, &options, Some(&only))?;
        modules.push((only.entry_point, words));
    }
    Ok(modules)
}
