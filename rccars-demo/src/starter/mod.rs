//! A mod for a modder to start from: a track and a car, with their settings explained.

mod car;
mod track;

use rccars_build::gltf::write_parts;
use rccars_formats::{Result, Textures};

/// The files of the starter mod, each with its path in the mod's folder.
///
/// # Errors
/// If one of the built-in textures cannot be made.
pub fn starter_mod() -> Result<Vec<(&'static str, Vec<u8>)>> {
    let textures = Textures::new(&crate::install(), "");
    let picture = |name: &str| {
        let name = format!("{}{name}", track::TEXTURE_PREFIX);
        let texture = textures.path(&name).map(|_| textures.load(&name));
        Ok(texture.transpose()?.map(|texture| texture.decode()))
    };
    let track = write_parts("My track", &track::parts(), &picture)?;
    let car = write_parts("My car", &car::parts(), &|_| Ok(None))?;
    Ok(vec![
        ("mod.toml", include_bytes!("mod.toml").into()),
        ("tracks/my_track.glb", track),
        (
            "tracks/my_track.toml",
            include_bytes!("my_track.toml").into(),
        ),
        ("cars/my_car.glb", car),
        ("cars/my_car.toml", include_bytes!("my_car.toml").into()),
    ])
}
