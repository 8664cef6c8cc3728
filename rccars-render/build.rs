//! Compiles the WGSL shaders to SPIR-V, so that building needs no Vulkan SDK.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

#[path = "src/shaders/features.rs"]
mod features;

use features::Features;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What the shaders call each feature.
const NAMES: [(&str, Features); 11] = [
    ("LIGHTMAP", features::LIGHTMAP),
    ("GROUND_BLEND", features::GROUND_BLEND),
    ("DETAIL", features::DETAIL),
    ("DIRT", features::DIRT),
    ("ENVIRONMENT", features::ENVIRONMENT),
    ("MASKED", features::MASKED),
    ("MARK", features::MARK),
    ("OUTLINED", features::OUTLINED),
    ("MODEL", features::MODEL),
    ("SCREEN", features::SCREEN),
    ("FILTERED", features::FILTERED),
];

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut table = String::from("&[\n");
    for file in fs::read_dir("shaders")? {
        let path = file?.path();
        let name = path
            .file_stem()
            .and_then(|stem| stem.to_str())
            .ok_or("a shader has an odd name")?;
        for variant in variants(name) {
            for (entry_point, words) in compile(name, variant)? {
                let file = out.join(format!("{name}_{variant}_{entry_point}.spv"));
                let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
                fs::write(&file, bytes)?;
                writeln!(
                    table,
                    "(({name:?}, {variant}, c{entry_point:?}), include_bytes!({file:?})),"
                )?;
            }
        }
    }
    Ok(fs::write(out.join("modules.rs"), table + "]")?)
}

/// Every set of features that a shader is used with. One that is only included has none.
fn variants(name: &str) -> Vec<Features> {
    use features::*;
    let track = 0..=(LIGHTMAP | GROUND_BLEND | DETAIL);
    let models = [0, DIRT, ENVIRONMENT, DIRT | ENVIRONMENT].map(|features| features | MODEL);
    match name {
        "surface" => track
            .chain(models)
            .chain([MASKED, MARK, OUTLINED])
            .collect(),
        "lit" => track
            .chain(models)
            .flat_map(|features| [features, features | FILTERED])
            .collect(),
        "sea" | "sheet" | "sprite" => vec![0, SCREEN],
        "common" | "inputs" | "lens" | "material" | "water" => Vec::new(),
        _ => vec![0],
    }
}

/// A module for each entry point, with its name. Some drivers mishandle a module that has several.
fn compile(name: &str, variant: Features) -> Result<Vec<(String, Vec<u32>)>> {
    let path = format!("shaders/{name}.wgsl");
    let own = fs::read_to_string(&path)?;
    // The shader's own text goes first, so that errors give its line numbers.
    let mut source = own.clone();
    let includes = own
        .lines()
        .filter_map(|line| line.strip_prefix("//include "));
    for included in includes.flat_map(str::split_whitespace).chain(["common"]) {
        source += &fs::read_to_string(format!("shaders/{included}.wgsl"))?;
    }
    for (feature, bit) in NAMES {
        writeln!(source, "const {feature} = {};", variant & bit != 0)?;
    }
    let module = naga::front::wgsl::parse_str(&source).map_err(|error| {
        eprintln!("{}", error.emit_to_string_with_path(&source, &path));
        format!("{path} does not parse")
    })?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES)
        .validate(&module)
        .map_err(|error| {
            eprintln!("{}", error.emit_to_string_with_path(&source, &path));
            format!("{path} is not valid")
        })?;
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::ADJUST_COORDINATE_SPACE,
        ..Default::default()
    };
    let mut modules = Vec::new();
    let is_own =
        |entry_point: &&naga::EntryPoint| own.contains(&format!("fn {}(", entry_point.name));
    for entry_point in module.entry_points.iter().filter(is_own) {
        let only = spv::PipelineOptions {
            shader_stage: entry_point.stage,
            entry_point: entry_point.name.clone(),
        };
        let words = spv::write_vec(&module, &info, &options, Some(&only))?;
        modules.push((only.entry_point, words));
    }
    Ok(modules)
}
