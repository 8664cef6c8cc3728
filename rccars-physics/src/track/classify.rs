//! Which faces of a scene are water, and of what kind.

use std::cell::OnceCell;

use rccars_formats::Install;
use rccars_formats::scene::{Face, PlacedMesh, Role};
use rccars_formats::slider::Sliders;

/// What a face that is not plain ground is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub enum WaterKind {
    /// Part of the sea with this number.
    Sea(usize),
    /// Running water.
    Stream,
    /// Still water.
    Pool,
    /// Only seen: neither solid nor wet.
    Waterfall,
    /// A band on the shore. It is solid if the collision grid lists it and no ground is under it.
    Foam,
}

/// A branch of the mesh tree that is one sea.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SeaGroup {
    /// The branch's place in the list of meshes.
    pub(crate) mesh: usize,
    /// The slider group that holds the sea's settings, such as `WLOD_beach_1_more1`.
    pub settings: String,
}

/// Sorts a track's faces into ground and the kinds of water.
#[derive(Debug, Clone)]
pub struct WaterMap<'a> {
    meshes: &'a [PlacedMesh<'a>],
    /// What each mesh's name makes of its faces.
    named: Vec<Option<WaterKind>>,
    /// For each mesh, the sea that it is in.
    sea_of: Vec<Option<usize>>,
    seas: Vec<SeaGroup>,
}

impl<'a> WaterMap<'a> {
    /// Finds the seas among the `meshes` of the track whose scene is called `track`.
    pub fn new(install: &Install, track: &str, meshes: &'a [PlacedMesh<'a>]) -> Self {
        let named: Vec<_> = meshes.iter().map(kind_by_name).collect();
        let mut seas: Vec<SeaGroup> = Vec::new();
        let mut sea_of = vec![None; meshes.len()];
        // A sea has many tiles, and its settings are read once for all of them.
        let waves = vec![OnceCell::new(); meshes.len()];
        let has_waves = |mesh: usize| {
            *waves[mesh].get_or_init(|| has_waves(install, &own_settings(track, &meshes[mesh])))
        };
        // Searching every face for water is slow, so names rule most meshes out first. Parents come first.
        let mut may_be_sea = Vec::with_capacity(meshes.len());
        for (index, mesh) in meshes.iter().enumerate() {
            may_be_sea.push(
                mesh.parent.is_some_and(|parent| may_be_sea[parent])
                    || is_named_like_a_sea(mesh)
                    || Sliders::locate(install, &own_settings(track, mesh)).is_some(),
            );
            if !may_be_sea[index] || named[index].is_some() || !has_open_water(mesh) {
                continue;
            }
            sea_of[index] = sea_above(install, track, meshes, index, has_waves).map(|group| {
                seas.iter()
                    .position(|known| *known == group)
                    .unwrap_or_else(|| {
                        seas.push(group);
                        seas.len() - 1
                    })
            });
        }
        Self {
            meshes,
            named,
            sea_of,
            seas,
        }
    }

    /// The seas, numbered as in [`WaterKind::Sea`].
    pub fn seas(&self) -> &[SeaGroup] {
        &self.seas
    }

    /// The number of the sea that the water of the mesh at that place in the list belongs to.
    pub(super) fn sea_of(&self, mesh: usize) -> Option<usize> {
        self.sea_of[mesh]
    }

    /// What a face of the mesh at that place in the list is; `None` for plain ground.
    pub fn kind(&self, mesh: usize, face: &Face) -> Option<WaterKind> {
        let placed = self.meshes.get(mesh)?;
        if face.is_foam() {
            return Some(WaterKind::Foam);
        }
        self.named[mesh].or_else(|| {
            placed
                .is_water(face)
                .then(|| self.sea_of[mesh].map_or(WaterKind::Pool, WaterKind::Sea))
        })
    }
}

fn has_open_water(mesh: &PlacedMesh<'_>) -> bool {
    let mut dry_texture = None;
    for face in &mesh.mesh.faces {
        // Most faces have the texture of the one before, which need not be looked up again.
        let texture = face.layer(Role::BASE).map(|layer| layer.texture);
        if texture == dry_texture {
            continue;
        }
        if !mesh.is_water(face) {
            dry_texture = texture;
        } else if !face.is_foam() {
            return true;
        }
    }
    false
}

fn kind_by_name(mesh: &PlacedMesh<'_>) -> Option<WaterKind> {
    const NAMES: [(&str, WaterKind); 4] = [
        ("coast", WaterKind::Foam),
        ("stream", WaterKind::Stream),
        ("wtr_fall", WaterKind::Waterfall),
        ("pool", WaterKind::Pool),
    ];
    NAMES
        .into_iter()
        .find(|(part, _)| mesh.name().contains(part))
        .map(|(_, kind)| kind)
}

fn is_named_like_a_sea(mesh: &PlacedMesh<'_>) -> bool {
    mesh.name().contains("more")
}

/// The slider group that a node's own wave settings would be in.
fn own_settings(track: &str, mesh: &PlacedMesh<'_>) -> String {
    format!("WLOD_{track}_{}", mesh.name())
}

fn has_waves(install: &Install, group: &str) -> bool {
    match Sliders::load(install, group) {
        Ok(sliders) => sliders
            .is_some_and(|sliders| sliders.get("amp").is_some() && sliders.get("amp2").is_some()),
        // Reading it for its values reports the damage.
        Err(_) => true,
    }
}

/// The nearest node at or above a mesh that has wave settings, else the topmost named like a sea.
fn sea_above(
    install: &Install,
    track: &str,
    meshes: &[PlacedMesh<'_>],
    index: usize,
    has_waves: impl Fn(usize) -> bool,
) -> Option<SeaGroup> {
    let lineage = || std::iter::successors(Some(index), |&mesh| meshes[mesh].parent);
    if let Some(mesh) = lineage().find(|&mesh| has_waves(mesh)) {
        return Some(SeaGroup {
            mesh,
            settings: own_settings(track, &meshes[mesh]),
        });
    }
    let mesh = lineage()
        .filter(|&mesh| is_named_like_a_sea(&meshes[mesh]))
        .last()?;
    let shared =
        Some(format!("WLOD_{track}")).filter(|group| Sliders::locate(install, group).is_some());
    Some(SeaGroup {
        mesh,
        settings: shared.unwrap_or_else(|| "WaterLOD".to_owned()),
    })
}
