//! Writes a mod that gives the first car more grip and doubles the size of a track's cones.
//!
//! `cargo run -p rccars-formats --example make_mod -- <game folder> <mod folder>`

use std::fs;
use std::path::PathBuf;

use rccars_formats::scene::{Instance, Scene};
use rccars_formats::slider::Sliders;
use rccars_formats::{AssetPath, Install, write_atomically};

const TRACK: &str = "RCCarsDB/beach_1.sb";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [game, out] = &arguments[..] else {
        return Err("usage: make_mod <game folder> <mod folder>".into());
    };
    let install = Install::open(game)?;

    let mut tyres = Sliders::load(&install, "tires1")?.unwrap_or_default();
    tyres.set("CoeffFrontTires", 9).set("CoeffRearTires", 9);

    // All that this leaves alone is written back byte for byte.
    let mut track = install.parse(TRACK, Scene::parse)?;
    track.root.walk_mut(&mut |node| {
        if node
            .get::<Instance>()
            .is_some_and(|instance| instance.model == "Conus")
        {
            node.transform.scale = node.transform.scale.map(|factor| factor * 2.0);
        }
    });

    for (name, bytes) in [
        ("Settings/tires1.ini", tyres.to_text()?),
        (TRACK, track.to_bytes()),
    ] {
        let path = AssetPath::new(name)?.below(out);
        fs::create_dir_all(path.parent().unwrap_or(out))?;
        write_atomically(&path, &bytes)?;
        println!("wrote {}", path.display());
    }
    Ok(())
}
