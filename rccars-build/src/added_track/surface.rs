//! The surface that a material's name stands for.

use rccars_formats::scene::Surface;

use crate::import::Name;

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

/// A material that names none is asphalt. One that starts with a surface's own name is that surface.
pub(super) fn of(material: &Name) -> Surface {
    let leads = |surface: &Surface| {
        format!("{}_", material.key).starts_with(&format!("{}_", surface.name().replace(' ', "_")))
    };
    let named = WORDS
        .iter()
        .find(|(_, words)| words.iter().any(|word| material.key.contains(word)));
    let leading = Surface::ALL.into_iter().find(leads);
    leading
        .or(named.map(|&(surface, _)| surface))
        .unwrap_or(Surface::Asphalt)
}
