//! The surface that a material's name stands for.

use rccars_formats::scene::Surface;

use crate::import::Name;

const NO_SURFACE: &str = "nosurface";

/// In English, Polish and Russian. The first that a name holds wins, so `sandstone` is stone.
const WORDS: [(Surface, &[&str]); 9] = [
    (Surface::WetSand, &["wet_sand", "wetsand", "mud"]),
    (Surface::DeepSand, &["deep_sand", "deepsand", "dune"]),
    (
        Surface::Asphalt,
        &["asphalt", "tarmac", "asfalt", "асфальт"],
    ),
    (Surface::Gravel, &["gravel", "dirt", "żwir", "гравий"]),
    (
        Surface::Stone,
        &["stone", "rock", "brick", "concrete", "kamień", "камень"],
    ),
    (Surface::Sand, &["sand", "piasek", "песок"]),
    (Surface::Wood, &["wood", "plank", "drewno", "дерево"]),
    (
        Surface::Grass,
        &["grass", "lawn", "carpet", "trawa", "трава"],
    ),
    (Surface::Metal, &["metal", "steel", "металл"]),
];

/// The surface of a material, going by its name. A name that starts with a surface is that surface,
/// and one without any known word is asphalt. `None` is for paint and invisible walls, on which a
/// car feels whatever lies under them.
pub(super) fn of(material: &Name) -> Option<Surface> {
    if material.has_word(NO_SURFACE) || material.key == "invisible" {
        return None;
    }
    let leads = |surface: &Surface| {
        format!("{}_", material.key).starts_with(&format!("{}_", surface.name().replace(' ', "_")))
    };
    let named = WORDS
        .iter()
        .find(|(_, words)| words.iter().any(|word| material.key.contains(word)));
    let leading = Surface::ALL.into_iter().find(leads);
    let surface = leading.or(named.map(|&(surface, _)| surface));
    Some(surface.unwrap_or(Surface::Asphalt))
}

/// The name of a material that shows `texture` and has that `surface`.
pub(crate) fn material_name(texture: &str, surface: Option<Surface>) -> String {
    match surface {
        _ if of(&Name::new(texture)) == surface => texture.to_owned(),
        Some(surface) => format!("{} {texture}", surface.name()),
        None => format!("{texture}-{NO_SURFACE}"),
    }
}
