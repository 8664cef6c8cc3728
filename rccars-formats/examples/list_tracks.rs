//! Prints what each track of an install holds.
//!
//! `cargo run -p rccars-formats --example list_tracks -- <game folder>`

use std::io::Write;

use rccars_formats::Install;
use rccars_formats::scene::Scene;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args_os()
        .nth(1)
        .ok_or("usage: list_tracks <game folder>")?;
    let install = Install::open(folder)?;
    let mut out = std::io::stdout().lock();
    for track in install.tracks() {
        let scene = install.parse(&track.scene_path(), Scene::parse)?;
        let triangles: usize = scene
            .meshes()
            .iter()
            .map(|mesh| mesh.triangles().count())
            .sum();
        writeln!(out, "{track}: {triangles} triangles")?;
        for instance in scene.instances() {
            writeln!(
                out,
                "  {} at {:.2?}",
                instance.model, instance.node.transform.position
            )?;
        }
    }
    Ok(())
}
