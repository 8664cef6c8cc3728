//! Fills `corpus/` with files from the crate's own writers.

#[path = "../../rccars-formats/tests/it/samples.rs"]
mod samples;

use std::fs;
use std::path::Path;

use rccars_formats::{AssetPath, pack};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut packed = Vec::new();
    let names = [(AssetPath::new("A/b.txt")?, 4), (AssetPath::new("c")?, 4)];
    pack::write(&mut packed, &names, |_| Ok(b"MISC".to_vec()))?;

    let files = samples::files().into_iter();
    let named = files.map(|(format, bytes)| (snake_case(&format!("{format:?}")), bytes));
    for (number, (target, bytes)) in named.chain([("pack".to_owned(), packed)]).enumerate() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("corpus")
            .join(target);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("seed-{number}")), bytes)?;
    }
    Ok(())
}

fn snake_case(name: &str) -> String {
    let words = name.chars().map(|letter| match letter.is_uppercase() {
        true => format!("_{}", letter.to_lowercase()),
        false => letter.to_string(),
    });
    words.collect::<String>().trim_start_matches('_').to_owned()
}
