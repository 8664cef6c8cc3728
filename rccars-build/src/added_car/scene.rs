//! From a glTF file to an added car's scene.

use std::collections::HashSet;

use rccars_formats::Result;
use rccars_formats::scene::{Node, Scene, Texture};
use rccars_physics::car::Shape;
use rccars_physics::{Bounds, CarParams};

use super::paints::{Skin, Skins};
use super::wheels::{self, Piece, Wheel};
use super::{AddedCar, shadow};
use crate::findings::Findings;
use crate::import::{Document, GltfFile, Object, Opacity};
use crate::math::{Vec3, vec3};
use crate::{Mesh, ModelBuilder, Part};

/// The engine knows the painted shell by this name.
const BODY_NODE: &str = "ENVIR_CAR_BODY";
/// The least and the most that the car's width and its height may be of its length.
const PROPORTIONS: [f32; 2] = [0.1, 1.4];
/// The least that the wheels may span of its length, across and along it.
const LEAST_SPAN: [f32; 2] = [0.1, 0.2];
/// The most that a wheel is lowered without a note, as a share of its radius.
const UNNOTICED_DROP: f32 = 0.1;
/// Blender shows both sides of a face. A car with more faces than this is drawn from the front alone.
const MOST_TWO_SIDED: usize = 100_000;

/// The car's scene, the picture of its shadow, and the notes.
pub(super) fn compile(car: &AddedCar) -> Result<Vec<Vec<u8>>> {
    let settings = car.settings();
    let mut findings = Findings::new(&car.path);
    for error in &settings.errors {
        findings.error(format_args!("{error}."));
    }
    for note in &settings.notes {
        findings.note(note);
    }
    if !car.name.as_str().eq_ignore_ascii_case(car.path.stem()) {
        findings.note(format_args!(
            "No car can have this name, so it is called `{}`.",
            car.name
        ));
    }
    // The reader stops at errors of its own, and those of the settings must not stop it.
    let mut reading = Findings::new(&car.path);
    let document =
        GltfFile::open(&car.files, &car.path).and_then(|file| Document::read(&file, &mut reading));
    let Document { objects, paints } = document.map_err(|error| {
        if settings.errors.is_empty() {
            return error;
        }
        findings.error(error);
        findings.failure()
    })?;

    let skins = Skins::new(paints);
    let pieces = pieces(&objects, &skins);
    let largest = pieces
        .iter()
        .max_by(|a, b| a.bounds.size().norm().total_cmp(&b.bounds.size().norm()));
    let largest = largest
        .map(|piece| piece.name.to_string())
        .unwrap_or_default();
    let whole = pieces
        .iter()
        .map(|piece| piece.bounds)
        .fold(Bounds::EMPTY, Bounds::union);
    let (body, wheels) = wheels::separate(pieces, &mut findings);
    if wheels.len() >= 4 {
        check_proportions(&whole, &wheels, &largest, &mut findings);
    }
    let (body, coats) = skins.paint(body, &settings.coats, &car.files, &mut findings);
    findings.check()?;

    let length = CarParams::stock(settings.info.chassis).shape.size.z;
    let scale = length / whole.size().z;
    let (body, wheels) = fit(body, wheels, scale, &mut findings);
    let outlines = wheels
        .iter()
        .map(|(hub, mesh)| (*hub, mesh))
        .chain([(Vec3::zeros(), &body)]);
    let shadow = shadow::picture(outlines);

    let faces = || {
        wheels
            .iter()
            .map(|(_, mesh)| mesh)
            .chain([&body])
            .flat_map(|mesh| &mesh.triangles)
    };
    let is_two_sided = faces().count() <= MOST_TWO_SIDED;
    let plain_name = car
        .name
        .as_str()
        .replace(|letter: char| !letter.is_ascii(), "_");
    let mut model = ModelBuilder::new(plain_name);
    for skin in skins.used_by(faces()).chain(&coats) {
        let node = model.texture(&skin.name);
        *node = Node::texture(&skin.name, node.id(), Texture::embedding(&skin.to_csi()))
            .with_flags(skin.flags);
    }
    let part = |name: &str, mut mesh| {
        if is_two_sided {
            mesh = with_backs(mesh, &skins, &coats);
        }
        Part::new(name, mesh)
    };
    let wheels = Shape::WHEEL_NODES
        .into_iter()
        .zip(wheels)
        .map(|(name, (hub, mesh))| part(name, mesh).at(hub));
    let root = Part::group("CAR")
        .with(part(BODY_NODE, body))
        .with_all(wheels);

    let notes = [reading.into_notes(), findings.into_notes()];
    let notes: Vec<_> = notes
        .into_iter()
        .filter(|notes| !notes.is_empty())
        .collect();
    Ok(vec![
        Scene::new([model.build(root)]).to_bytes(),
        shadow.to_csi().to_bytes(),
        notes.join(&b'\n'),
    ])
}

/// The objects that are drawn.
fn pieces<'a>(objects: &'a [Object], skins: &'a Skins) -> Vec<Piece<'a>> {
    let mut is_left_out: Vec<bool> = Vec::new();
    let mut pieces = Vec::new();
    for (object, is_named_wheel) in objects.iter().zip(wheels::named_wheels(objects)) {
        let is_hidden = object.name.has_word("noimp")
            || object.name.has_word("colonly")
            || object.parent.is_some_and(|parent| is_left_out[parent]);
        is_left_out.push(is_hidden);
        let mesh: Mesh = object
            .primitives
            .iter()
            .map(|primitive| skins.cover(primitive))
            .collect();
        if !is_hidden && !mesh.triangles.is_empty() {
            let (min, max) = mesh.bounds();
            pieces.push(Piece {
                name: &object.name,
                mesh,
                bounds: Bounds::new(min, max),
                is_named_wheel,
            });
        }
    }
    pieces
}

/// A floor or a backdrop that was exported with the car would shrink it to nothing.
fn check_proportions(whole: &Bounds, wheels: &[Wheel], largest: &str, findings: &mut Findings) {
    let size = whole.size();
    let span = Bounds::of(wheels.iter().map(|wheel| wheel.bounds.centre())).size();
    let remedy = format!(
        "If `{largest}` or another object is no part of the car, delete it, or end its name with `-noimp`."
    );
    let [least, most] = PROPORTIONS;
    // Wheels that stand in one line have each been taken for a left half and a right half.
    if span.x < LEAST_SPAN[0] * size.z && wheels[0].bounds.min.x <= wheels[1].bounds.max.x {
        findings.error(format_args!(
            "`{}` and all other wheels stand in one line. If a Mirror modifier makes the other side, tick Apply Modifiers in the export.", wheels[0].name
        ));
    } else if span.x < LEAST_SPAN[0] * size.z || span.z < LEAST_SPAN[1] * size.z {
        findings.error(format_args!(
            "The car is {:.2} long, and its wheels are only {:.2} apart across it and {:.2} along it. {remedy} Otherwise move the wheels apart.",
            size.z, span.x, span.z
        ));
    } else if size.xy().min() < least * size.z || size.xy().max() > most * size.z {
        findings.error(format_args!(
            "The car is {:.2} long, {:.2} wide and {:.2} high, and its width and height must be from {least} to {most} times its length. {remedy}",
            size.z, size.x, size.y
        ));
    }
}

/// Scales the car, and puts its origin on the ground amid its wheels. Each wheel comes with its hub,
/// and has its faces round the origin.
fn fit<'a>(
    body: Mesh<'a>,
    wheels: Vec<Wheel<'a>>,
    scale: f32,
    findings: &mut Findings,
) -> (Mesh<'a>, Vec<(Vec3, Mesh<'a>)>) {
    let mut origin = wheels
        .iter()
        .map(|wheel| wheel.bounds.centre())
        .sum::<Vec3>()
        / wheels.len() as f32;
    origin.y = wheels
        .iter()
        .map(|wheel| wheel.bounds.min.y)
        .fold(f32::MAX, f32::min);
    let fit_wheel = |wheel: Wheel<'a>| {
        let centre = wheel.bounds.centre();
        let radius = wheel.bounds.size().y / 2.0;
        if wheel.bounds.min.y - origin.y > UNNOTICED_DROP * radius {
            findings.note(format_args!(
                "The wheel `{}` at {} is lowered to stand level with the others.",
                wheel.name,
                findings.place(centre)
            ));
        }
        let hub = vec3(centre.x - origin.x, radius, centre.z - origin.z) * scale;
        (hub, wheel.mesh.moved(-centre).scaled(scale))
    };
    (
        body.moved(-origin).scaled(scale),
        wheels.into_iter().map(fit_wheel).collect(),
    )
}

/// The engine draws all but opaque faces from both sides by itself.
fn with_backs<'a>(mesh: Mesh<'a>, skins: &Skins, coats: &[Skin]) -> Mesh<'a> {
    let all = skins.used_by(mesh.triangles.iter()).chain(coats);
    let opaque: HashSet<_> = all
        .filter(|skin| skin.opacity == Opacity::Opaque)
        .map(|skin| skin.name.as_str())
        .collect();
    let mut backs = mesh.clone().flipped();
    backs
        .triangles
        .retain(|face| opaque.contains(face.material.texture));
    mesh.and(backs)
}
