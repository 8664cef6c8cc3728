//! From a glTF file to an added car's scene.

use std::collections::HashSet;

use rccars_formats::scene::{Node, Scene};
use rccars_formats::{Error, Result};
use rccars_physics::car::Shape;
use rccars_physics::{Bounds, CarParams};

use super::paints::{CarTexture, CarTextures};
use super::settings::Settings;
use super::wheels::{self, Piece, Wheel};
use super::{AddedCar, shadow};
use crate::diagnostics::Diagnostics;
use crate::import::{Document, Name, Object, Opacity};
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
    let mut diagnostics = Diagnostics::new(&car.file.path);
    // Reading stops at the first errors that it finds, so those of the settings are added afterwards.
    let document = car
        .file
        .open()
        .and_then(|file| Document::read(&file, &mut diagnostics));
    let Document { objects, materials } =
        document.map_err(|error| with_settings_errors(error, car, &settings))?;
    for error in &settings.errors {
        diagnostics.error(format_args!("{error}."));
    }
    for note in &settings.notes {
        diagnostics.note(note);
    }
    if !car.name.as_str().eq_ignore_ascii_case(car.file.path.stem()) {
        diagnostics.note(format_args!(
            "No car can have this name, so it is called `{}`.",
            car.name
        ));
    }

    let textures = CarTextures::new(materials);
    let pieces = pieces(&objects, &textures);
    let whole = pieces
        .iter()
        .map(|piece| piece.bounds)
        .fold(Bounds::EMPTY, Bounds::union);
    let largest = pieces
        .iter()
        .max_by(|a, b| a.bounds.size().norm().total_cmp(&b.bounds.size().norm()))
        .map(|piece| piece.name);
    let (body, wheels) = wheels::separate(pieces, &mut diagnostics);
    if let Some(largest) = largest
        && wheels.len() >= 4
    {
        check_proportions(&whole, &wheels, largest, &mut diagnostics);
    }
    let (body, paints) = textures.paint(body, &settings.paints, &car.file.files, &mut diagnostics);
    diagnostics.check()?;

    let length = CarParams::stock(settings.info.chassis).shape.size.z;
    let car_meshes = fit(body, wheels, length / whole.size().z, &mut diagnostics);
    let shadow = shadow::picture(car_meshes.all());
    let model = write_model(car, car_meshes, &textures, &paints);
    Ok(vec![
        Scene::new([model]).to_bytes(),
        shadow.to_csi().to_bytes(),
        diagnostics.into_notes(),
    ])
}

/// The `error` of a model that cannot be read, after any errors of its settings.
fn with_settings_errors(error: Error, car: &AddedCar, settings: &Settings) -> Error {
    if settings.errors.is_empty() {
        return error;
    }
    let mut all = Diagnostics::new(&car.file.path);
    for error in &settings.errors {
        all.error(format_args!("{error}."));
    }
    all.error(error);
    all.failure()
}

/// A car at its size in the game, with its origin on the ground amid its wheels.
struct CarMeshes<'a> {
    body: Mesh<'a>,
    /// Each wheel's hub, and its faces around the origin.
    wheels: Vec<(Vec3, Mesh<'a>)>,
}

impl<'a> CarMeshes<'a> {
    /// The wheels and the body, each with its offset from the car's origin.
    fn all(&self) -> impl Iterator<Item = (Vec3, &Mesh<'a>)> {
        let wheels = self.wheels.iter().map(|(hub, mesh)| (*hub, mesh));
        wheels.chain([(Vec3::zeros(), &self.body)])
    }
}

fn write_model(
    car: &AddedCar,
    meshes: CarMeshes,
    textures: &CarTextures,
    paints: &[CarTexture],
) -> Node {
    let faces = || meshes.all().flat_map(|(_, mesh)| &mesh.triangles);
    let mut model = ModelBuilder::new(
        car.name
            .as_str()
            .replace(|letter: char| !letter.is_ascii(), "_"),
    );
    for texture in textures.used_by(faces()).chain(paints) {
        model.embed_texture(&texture.name, &texture.to_csi(), texture.flags);
    }
    let is_two_sided = faces().count() <= MOST_TWO_SIDED;
    let part = |name: &str, mesh| {
        Part::new(
            name,
            if is_two_sided {
                with_backs(mesh, textures, paints)
            } else {
                mesh
            },
        )
    };
    let wheels = Shape::WHEEL_NODES.into_iter().zip(meshes.wheels);
    let root = Part::group("CAR")
        .with(part(BODY_NODE, meshes.body))
        .with_all(wheels.map(|(name, (hub, mesh))| part(name, mesh).at(hub)));
    model.build(root)
}

/// The objects that are drawn.
fn pieces<'a>(objects: &'a [Object], textures: &'a CarTextures) -> Vec<Piece<'a>> {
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
            .map(|primitive| textures.cover(primitive))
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
fn check_proportions(
    whole: &Bounds,
    wheels: &[Wheel],
    largest: &Name,
    diagnostics: &mut Diagnostics,
) {
    let size = whole.size();
    let span = Bounds::of(wheels.iter().map(|wheel| wheel.bounds.centre())).size();
    let remedy = format!(
        "If `{largest}` or another object is no part of the car, delete it, or end its name with `-noimp`."
    );
    let [least, most] = PROPORTIONS;
    // Wheels that stand in one line have each been taken for a left half and a right half.
    if span.x < LEAST_SPAN[0] * size.z && wheels[0].bounds.min.x <= wheels[1].bounds.max.x {
        diagnostics.error(format_args!(
            "`{}` and all other wheels stand in one line. If a Mirror modifier makes the other side, tick Apply Modifiers in the export.", wheels[0].name
        ));
    } else if span.x < LEAST_SPAN[0] * size.z || span.z < LEAST_SPAN[1] * size.z {
        diagnostics.error(format_args!(
            "The car is {:.2} long, and its wheels are only {:.2} apart across it and {:.2} along it. {remedy} Otherwise move the wheels apart.",
            size.z, span.x, span.z
        ));
    } else if size.xy().min() < least * size.z || size.xy().max() > most * size.z {
        diagnostics.error(format_args!(
            "The car is {:.2} long, {:.2} wide and {:.2} high, and its width and height must be from {least} to {most} times its length. {remedy}",
            size.z, size.x, size.y
        ));
    }
}

/// Scales the car, and moves its origin to the ground amid its wheels.
fn fit<'a>(
    body: Mesh<'a>,
    wheels: Vec<Wheel<'a>>,
    scale: f32,
    diagnostics: &mut Diagnostics,
) -> CarMeshes<'a> {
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
            diagnostics.note(format_args!(
                "The wheel `{}` at {} is lowered to stand level with the others.",
                wheel.name,
                diagnostics.place(centre)
            ));
        }
        let hub = vec3(centre.x - origin.x, radius, centre.z - origin.z) * scale;
        (hub, wheel.mesh.moved(-centre).scaled(scale))
    };
    CarMeshes {
        body: body.moved(-origin).scaled(scale),
        wheels: wheels.into_iter().map(fit_wheel).collect(),
    }
}

/// `mesh` with a back for each opaque face. The engine draws all other faces from both sides by
/// itself.
fn with_backs<'a>(mesh: Mesh<'a>, textures: &CarTextures, paints: &[CarTexture]) -> Mesh<'a> {
    let all = textures.used_by(mesh.triangles.iter()).chain(paints);
    let opaque: HashSet<_> = all
        .filter(|texture| texture.opacity == Opacity::Opaque)
        .map(|texture| texture.name.as_str())
        .collect();
    let mut backs = mesh.clone().flipped();
    backs
        .triangles
        .retain(|face| opaque.contains(face.material.texture));
    mesh.and(backs)
}
