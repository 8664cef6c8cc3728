//! Telling a car's wheels from its body.

use rccars_physics::Bounds;

use crate::diagnostics::Diagnostics;
use crate::import::{Name, Object};
use crate::math::Vec3;
use crate::{Mesh, Triangle};

/// A name that holds one of these is no wheel's, whatever else it holds.
const BODY_WORDS: [&str; 7] = [
    "spare",
    "steeringwheel",
    "wheelarch",
    "wheelwell",
    "wheeler",
    "body",
    "chassis",
];
/// A wheel stands on the ground if it ends within this share of its height of the lowest one.
const STANDING: f32 = 0.25;
/// The least that the shorter of a wheel's height and length is of the longer.
const ROUNDNESS: f32 = 0.75;
/// The most objects that may be parts of wheels, as each is compared with all others.
const MOST_PARTS: usize = 2000;
const ORIENTATION: &str = "The car must face -Y in Blender, and be exported with +Y Up.";

/// An object with its faces.
pub(super) struct Piece<'a> {
    pub(super) name: &'a Name,
    pub(super) mesh: Mesh<'a>,
    pub(super) bounds: Bounds,
    /// Whether its own name or one above it calls it a wheel.
    pub(super) is_named_wheel: bool,
}

pub(super) struct Wheel<'a> {
    /// The name of its first object.
    pub(super) name: &'a Name,
    pub(super) mesh: Mesh<'a>,
    pub(super) bounds: Bounds,
}

/// For each object, whether its own name or one above it calls it a wheel.
pub(super) fn named_wheels(objects: &[Object]) -> Vec<bool> {
    let mut meshes_below: Vec<_> = objects
        .iter()
        .map(|object| usize::from(!object.primitives.is_empty()))
        .collect();
    let all_meshes: usize = meshes_below.iter().sum();
    for (index, object) in objects.iter().enumerate().rev() {
        if let Some(parent) = object.parent {
            meshes_below[parent] += meshes_below[index];
        }
    }
    let mut is_wheel: Vec<bool> = Vec::new();
    for (object, meshes) in objects.iter().zip(meshes_below) {
        let letters = object.name.key.replace('_', "");
        let is_called =
            letters.contains("wheel") || object.parent.is_some_and(|parent| is_wheel[parent]);
        // What holds the whole car is no wheel, even if it is called `Hot Wheels`.
        is_wheel.push(
            is_called
                && meshes < all_meshes
                && !BODY_WORDS.iter().any(|word| letters.contains(word)),
        );
    }
    is_wheel
}

/// The body, and the wheels in the engine's order. Unless `diagnostics` gains an error, there are four or six.
pub(super) fn separate<'a>(
    pieces: Vec<Piece<'a>>,
    diagnostics: &mut Diagnostics,
) -> (Mesh<'a>, Vec<Wheel<'a>>) {
    let (named, mut body): (Vec<_>, Vec<_>) =
        pieces.into_iter().partition(|piece| piece.is_named_wheel);
    if named.is_empty() {
        diagnostics.error("No object has `wheel` in its name. Make each wheel an object of its own, and name it `wheel` or `wheel_front_left`.");
        return Default::default();
    }
    if named.len() > MOST_PARTS {
        diagnostics.error(format_args!(
            "The wheels have over {MOST_PARTS} objects, which is the limit. Join some of them."
        ));
        return Default::default();
    }
    let ground = named
        .iter()
        .map(|piece| piece.bounds.min.y)
        .fold(f32::MAX, f32::min);
    let (mut parts, raised): (Vec<_>, Vec<_>) = named
        .into_iter()
        .partition(|piece| piece.bounds.min.y - ground <= STANDING * piece.bounds.size().y);
    let tyres: Vec<_> = parts.iter().map(|piece| piece.bounds).collect();
    for piece in raised {
        if tyres.iter().any(|tyre| holds(tyre, piece.bounds.centre())) {
            parts.push(piece);
        } else {
            diagnostics.note(format_args!(
                "`{}` at {} does not reach the ground, so it is a part of the body.",
                piece.name,
                diagnostics.place(piece.bounds.centre())
            ));
            body.push(piece);
        }
    }

    let is_sideways = |piece: &&Piece| {
        let size = piece.bounds.size();
        size.z < ROUNDNESS * size.y && size.x >= ROUNDNESS * size.y
    };
    let tallest = parts
        .iter()
        .max_by(|a, b| a.bounds.size().y.total_cmp(&b.bounds.size().y));
    if let Some(piece) = tallest.filter(is_sideways) {
        diagnostics.error(format_args!(
            "`{}` at {} rolls sideways. {ORIENTATION}",
            piece.name,
            diagnostics.place(piece.bounds.centre())
        ));
        return Default::default();
    }
    let middle = tyres
        .into_iter()
        .fold(Bounds::EMPTY, Bounds::union)
        .centre()
        .x;
    let left = along_one_side(&parts, |x| x >= middle);
    let right = along_one_side(&parts, |x| x < middle);
    check(&left, &right, diagnostics);
    if body.is_empty() {
        diagnostics.error("Every object is a wheel. Give the body a name without `wheel`.");
    }
    let mut axles: Vec<_> = left
        .into_iter()
        .zip(right)
        .map(<[Wheel; 2]>::from)
        .collect();
    // The engine numbers the middle axle last.
    if axles.len() == 3 {
        axles.swap(1, 2);
    }
    (
        body.into_iter().map(|piece| piece.mesh).collect(),
        axles.into_iter().flatten().collect(),
    )
}

/// Whether `point` is in a tyre, or beside it as a hub cap is.
fn holds(tyre: &Bounds, point: Vec3) -> bool {
    let reach = tyre.size() / 2.0 + Vec3::x() * tyre.size().y / 2.0;
    (point - tyre.centre()).abs() <= reach
}

/// The wheels whose faces have an x that `is_on_side`, from the front. Faces whose extents along the
/// car overlap are one wheel, so a wheel may be several objects, and an object several wheels.
fn along_one_side<'a>(parts: &[Piece<'a>], is_on_side: impl Fn(f32) -> bool) -> Vec<Wheel<'a>> {
    let mut faces: Vec<(Bounds, &Triangle, &Name)> = parts
        .iter()
        .flat_map(|piece| {
            piece
                .mesh
                .triangles
                .iter()
                .map(|face| (Bounds::of(face.positions()), face, piece.name))
        })
        .filter(|(_, face, _)| is_on_side(face.centre().x))
        .collect();
    faces.sort_by(|a, b| b.0.max.z.total_cmp(&a.0.max.z));
    let mut wheels: Vec<Wheel> = Vec::new();
    for (bounds, &face, name) in faces {
        match wheels.last_mut() {
            Some(wheel) if bounds.max.z >= wheel.bounds.min.z => {
                wheel.mesh.triangles.push(face);
                wheel.bounds = wheel.bounds.union(bounds);
            }
            _ => wheels.push(Wheel {
                name,
                mesh: Mesh {
                    triangles: vec![face],
                },
                bounds,
            }),
        }
    }
    wheels
}

fn check(left: &[Wheel], right: &[Wheel], diagnostics: &mut Diagnostics) {
    /// Further wheels are only counted.
    const MOST_LISTED: usize = 8;
    let all = || left.iter().chain(right).take(MOST_LISTED);
    let places: Vec<_> = all()
        .map(|wheel| {
            format!(
                "`{}` at {}",
                wheel.name,
                diagnostics.place(wheel.bounds.centre())
            )
        })
        .collect();
    if left.len() != right.len() || !(2..=3).contains(&left.len()) {
        diagnostics.error(format_args!(
            "A car has two or three wheels on each side, and this one has {} on the left and {} on the right: {}. \
             Put `wheel` in the name of each wheel and of nothing else, and if the wheels use modifiers, tick Apply Modifiers in the export. {ORIENTATION}",
            left.len(),
            right.len(),
            places.join(", ")
        ));
    }
    for (wheel, place) in all().zip(&places) {
        let size = wheel.bounds.size().yz();
        if size.min() < ROUNDNESS * size.max() {
            diagnostics.error(format_args!(
                "The wheel {place} is {:.2} high and {:.2} long. Make it round, and move what does not turn with it to the body.",
                size[0], size[1]
            ));
        }
    }
    if let Some(wheel) = left
        .first()
        .filter(|wheel| wheel.name.key.contains("rear") || wheel.name.key.contains("back"))
    {
        diagnostics.note(format_args!(
            "`{}` is at the front, so the car may drive backwards. {ORIENTATION}",
            wheel.name
        ));
    }
}
