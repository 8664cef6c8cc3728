//! The two pieces of scenery that move: a bobbing submarine and a turning radar.

use nalgebra::{Matrix4, Point3, Vector3};
use rccars_formats::scene::{Bounds, PlacedMesh};
use rccars_formats::slider::SliderReader;
use rccars_formats::{Install, Warnings};

const RADAR_DEGREES_PER_SECOND: f32 = 60.0;

/// How a branch of the mesh tree moves.
#[derive(Clone, Copy, Debug)]
pub(super) enum Motion {
    /// A lift of `mean + amplitude * cos(rate * t)` replaces the branch's own transform.
    Bob {
        parent: Matrix4<f32>,
        undo_rest: Matrix4<f32>,
        mean: f32,
        amplitude: f32,
        rate: f32,
    },
    /// A steady turn about the vertical through a point.
    Turn(Point3<f32>),
}

impl Motion {
    /// From where the scene has the branch to where it is at `time`.
    pub(super) fn transform(&self, time: f32) -> Matrix4<f32> {
        match *self {
            Self::Bob {
                parent,
                undo_rest,
                mean,
                amplitude,
                rate,
            } => {
                let lift = mean + amplitude * libm::cosf(rate * time);
                parent * Matrix4::new_translation(&(Vector3::y() * lift)) * undo_rest
            }
            Self::Turn(centre) => {
                let angle = (RADAR_DEGREES_PER_SECOND * time % 360.0).to_radians();
                Matrix4::new_rotation_wrt_point(Vector3::y() * angle, centre)
            }
        }
    }
}

/// The motions of a track, and the one that each mesh follows.
pub(super) struct Motions {
    pub(super) list: Vec<Motion>,
    pub(super) of_mesh: Vec<Option<usize>>,
}

pub(super) fn find(
    install: &Install,
    meshes: &[PlacedMesh<'_>],
    warnings: &mut Warnings,
) -> Motions {
    let mut motions = Motions {
        list: Vec::new(),
        of_mesh: vec![None; meshes.len()],
    };
    // A parent comes before its children.
    for (index, mesh) in meshes.iter().enumerate() {
        let inherited = mesh.parent.and_then(|parent| motions.of_mesh[parent]);
        motions.of_mesh[index] = motions.of_mesh[index].or(inherited);
        if motions.of_mesh[index].is_some() {
            continue;
        }
        let found = if mesh.name().contains("SUBMARINE") {
            submarine(install, meshes, index, warnings).map(|motion| (motion, vec![index]))
        } else if mesh.name().contains("radar_ZRK") {
            radar(meshes, index)
        } else {
            None
        };
        if let Some((motion, branches)) = found {
            for branch in branches.into_iter() {
                motions.of_mesh[branch] = Some(motions.list.len());
            }
            motions.list.push(motion);
        }
    }
    motions
}

fn submarine(
    install: &Install,
    meshes: &[PlacedMesh<'_>],
    index: usize,
    warnings: &mut Warnings,
) -> Option<Motion> {
    let mut sliders = SliderReader::open(install, "submarine", warnings);
    let parent = meshes[index]
        .parent
        .map(|parent| meshes[parent].world)
        .unwrap_or_default();
    Some(Motion::Bob {
        parent: parent.0.into(),
        undo_rest: meshes[index].world.inverse()?.0.into(),
        mean: sliders.number("Y0", 96) / -100.0,
        amplitude: sliders.number("DY", 144) / 100.0,
        rate: sliders.number("T", 17) / 100.0,
    })
}

/// The motion of a radar's dish, and the branches that make up the dish.
fn radar(meshes: &[PlacedMesh<'_>], index: usize) -> Option<(Motion, Vec<usize>)> {
    let last_two_children = |of: usize| {
        let children = (of + 1..meshes.len())
            .rev()
            .filter(|&child| meshes[child].parent == Some(of));
        children.take(2).collect::<Vec<_>>()
    };
    let [pivot, dish] = last_two_children(index)[..] else {
        return None;
    };
    let pivot = Some(&meshes[pivot]).filter(|pivot| pivot.name().contains("center"))?;
    let centre = pivot
        .bounds()
        .as_ref()
        .map_or(pivot.world.position(), Bounds::centre);
    let parts = Some(last_two_children(dish)).filter(|parts| !parts.is_empty());
    Some((
        Motion::Turn(centre.into()),
        parts.unwrap_or_else(|| vec![dish]),
    ))
}
