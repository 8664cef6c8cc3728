//! What the track's faces sound like.

use rccars_formats::scene::{PlacedMesh, Scene, Surface};
use rccars_physics::car::Impact;
use rccars_physics::{Touch, Track};

/// How far from a collision's point its face is looked for, in metres.
const IMPACT_REACH: f32 = 0.02;

/// A class of sound. The order is the game's: the first wins among a face's layers, and the last
/// among a car's wheels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ground {
    Sand,
    WetSand,
    TrampledSand,
    Grass,
    Gravel,
    Asphalt,
    Wood,
    Stone,
    Metal,
    Water,
}

/// A texture's material bits, lowest first. The game pairs them oddly: asphalt is silent, metal
/// sounds like asphalt, and what sounds like metal is a bit that no surface has.
const BITS: [(u32, Ground); 9] = [
    (Surface::WetSand.bit(), Ground::WetSand),
    (Surface::Sand.bit(), Ground::Sand),
    (Surface::DeepSand.bit(), Ground::TrampledSand),
    (Surface::Wood.bit(), Ground::Wood),
    (Surface::Grass.bit(), Ground::Grass),
    (Surface::Gravel.bit(), Ground::Gravel),
    (Surface::Stone.bit(), Ground::Stone),
    (Surface::Metal.bit(), Ground::Asphalt),
    (1 << 13, Ground::Metal),
];

impl Ground {
    /// From the material bits of each of a face's textures.
    pub(super) fn of_layers(layers: impl IntoIterator<Item = u32>) -> Option<Self> {
        let of_bits = |bits: u32| {
            BITS.iter()
                .find(|(bit, _)| bits & bit != 0)
                .map(|&(_, ground)| ground)
        };
        layers.into_iter().filter_map(of_bits).min()
    }

    pub(super) fn of_surface(surface: Option<Surface>) -> Option<Self> {
        Self::of_layers(surface.map(Surface::bit))
    }

    /// Every sound that some ground makes, some more than once.
    pub(super) fn sounds() -> impl Iterator<Item = &'static str> {
        let all = BITS
            .into_iter()
            .map(|(_, ground)| ground)
            .chain([Self::Water]);
        all.flat_map(|ground| [ground.rolling(), ground.hit(), ground.scrape()])
            .flatten()
    }

    pub(super) fn rolling(self) -> Option<&'static str> {
        Some(match self {
            Self::Sand | Self::TrampledSand => "car_surf_sand",
            Self::WetSand => "car_surf_wetsand",
            Self::Grass => return None,
            Self::Gravel => "car_surf_gravel",
            Self::Asphalt => "car_surf_asphalt",
            Self::Wood => "car_surf_wood",
            Self::Stone => "car_surf_stone",
            Self::Metal => "car_surf_metal",
            Self::Water => "car_surf_water",
        })
    }

    pub(super) fn hit(self) -> Option<&'static str> {
        Some(match self {
            Self::Sand | Self::TrampledSand | Self::WetSand => "car_hit_sand",
            Self::Grass => return None,
            Self::Gravel => "car_hit_gravel",
            Self::Asphalt => "car_hit_asphalt",
            Self::Wood => "car_hit_wood",
            Self::Stone => "car_hit_stone",
            Self::Metal => "car_hit_metal",
            Self::Water => "car_hit_water",
        })
    }

    pub(super) fn scrape(self) -> Option<&'static str> {
        match self {
            Self::Wood => Some("car_touch_wood"),
            Self::Stone => Some("car_touch_stone"),
            Self::Metal => Some("car_touch_metal"),
            Self::Sand
            | Self::WetSand
            | Self::TrampledSand
            | Self::Grass
            | Self::Gravel
            | Self::Asphalt
            | Self::Water => None,
        }
    }
}

/// The class of each of a track's solid triangles.
#[derive(Debug)]
pub(super) struct GroundMap(Vec<Option<Ground>>);

impl GroundMap {
    pub(super) fn new(scene: &Scene, track: &Track) -> Self {
        let meshes = scene
            .collision_mesh()
            .ok()
            .flatten()
            .map(|collision| collision.model.meshes)
            .unwrap_or_default();
        let of_face = |mesh: &PlacedMesh<'_>, face: usize| {
            let textures = mesh
                .mesh
                .faces
                .get(face)?
                .layers
                .iter()
                .filter_map(|layer| mesh.texture(layer.texture));
            Ground::of_layers(textures.map(|texture| texture.node.material_flags()))
        };
        Self(
            track
                .sources()
                .iter()
                .map(|source| of_face(meshes.get(source.mesh())?, source.face()))
                .collect(),
        )
    }

    /// A decal has no class of its own, and sounds like the ground that it lies on.
    pub(super) fn under(&self, touch: &Touch) -> Option<Ground> {
        self.0
            .get(touch.triangle.index())
            .copied()
            .flatten()
            .or(Ground::of_surface(touch.surface))
    }

    /// Whether a face, or the ground that it lies on, has any material, be that a silent one.
    pub(super) fn has_material(&self, touch: &Touch) -> bool {
        touch.surface.is_some() || self.under(touch).is_some()
    }

    pub(super) fn struck(&self, track: &Track, impact: &Impact) -> Option<Ground> {
        let face = track.nearest(impact.point, IMPACT_REACH);
        face.and_then(|touch| self.under(&touch))
            .or(Ground::of_surface(impact.surface))
    }
}
