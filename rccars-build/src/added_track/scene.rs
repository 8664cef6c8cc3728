//! From a glTF file to a track's scene.

use rayon::prelude::*;
use rccars_formats::csi::Csi;
use rccars_formats::scene::{self, GridShape, Node, Scene, Texture, Transform};
use rccars_formats::{Error, Result};
use rccars_physics::{Bounds, UP};

use super::course::{Course, Remoteness};
use super::ground::Ground;
use super::props::Props;
use super::roles::{Roles, Scenery};
use super::settings::Settings;
use super::sky::{self, SKY_TEXTURE, Weather};
use super::{AddedTrack, faces, resets, signs, surface, water};
use crate::findings::Findings;
use crate::generate::Job;
use crate::import::{Document, GltfFile, Opacity, Paint, Primitive};
use crate::math::{Vec3, smoothstep, yaw_of};
use crate::track::{
    BakeSettings, Grid, Lighting, Lightmap, SceneSettings, ShadowVolume, Stain, TrackModel,
    assemble, bake, even_route_nodes,
};
use crate::{Color, Material, Mesh, Picture, Triangle, image_file};

/// The meshes that hold the backs of other faces.
pub(crate) const BACKS: &str = "added_backs";
/// The longest edge beside the route, in metres. Edges may be longer by their distance from it.
const LONGEST_EDGE: f32 = 7.0;
/// Cutting long edges may add this many faces.
const MOST_ADDED_FACES: usize = 400_000;
/// Shadows and tiles reach this many metres beyond the route.
const SURROUNDINGS: f32 = 35.0;
/// A car is returned this many metres beside or under all that is solid.
const FALL: f32 = 3.0;
/// That many texels make about 20 MB of lightmaps.
const MOST_TEXELS: usize = 6 << 20;

/// The track's scene, the scene of its own props, and the notes.
pub(super) fn compile(track: &AddedTrack, job: &Job) -> Result<Vec<Vec<u8>>> {
    let settings = track.settings()?;
    let mut findings = Findings::new(&track.path);
    findings.scale = settings.scale;
    for note in &settings.notes {
        findings.note(note);
    }
    let Document { objects, paints } =
        Document::read(&GltfFile::open(&track.files, &track.path)?, &mut findings)?;
    job.report(0.1);
    let mut roles = Roles::of(objects, &mut findings);
    let resets = resets::volumes(&roles.resets, &mut findings);
    faces::separate(&mut roles.scenery);
    let ground = Ground::new(&roles.scenery, &resets);
    let names = texture_names(&paints, "m");
    let props = Props::of(
        &roles.props,
        &track.id,
        job.install(),
        &paints,
        &names,
        &ground,
        &mut findings,
    );
    let course = Course::lay(&roles, &ground, &mut findings)?;
    job.report(0.25);

    let remoteness = Remoteness::new(&course);
    let side = course.bounds.size().xz().max() + 2.0 * SURROUNDINGS;
    let mut model = TrackModel::new(Grid::around(
        course.bounds.centre().xz().into(),
        side,
        (side / 12.0).min(32.0) as usize,
    ));
    let mut spare = MOST_ADDED_FACES;
    let longest_edge = |point: Vec3| LONGEST_EDGE + remoteness.at([point.x, point.z]);
    for mut part in std::mem::take(&mut roles.scenery) {
        let is_closed = is_body(&part.primitive.mesh);
        part.primitive.mesh = faces::subdivided(part.primitive.mesh, &longest_edge, &mut spare).ok_or_else(|| {
            Error::invalid("its faces cover too much ground beside the route. Remove copies that lie on each other, or lower `scale`")
        })?;
        let paint = &paints[part.primitive.paint];
        let material = Material {
            surface: surface::of(&paint.name),
            ..Material::new(&names[part.primitive.paint], 1.0)
        };
        add_scenery(&mut model, part, paint, material, is_closed, &|face| {
            is_underside(face, &course, &ground)
        });
    }
    signs::add(&mut model, &course, &ground);
    let sky_names = texture_names(&paints, "sky");
    for Primitive { paint, mesh } in &roles.sky {
        model.batch("own_sky").in_one_piece().add(
            mesh.clone().textured(&sky_names[*paint]).two_sided(),
            Lighting::Unlit,
        );
    }
    let depths = water::add(&mut model, &roles.water, &ground);

    let weather = weather(&settings, roles.sun);
    let faces = model.batches.iter().flat_map(|batch| &batch.faces);
    let bounds = Bounds::of(faces.flat_map(|face| face.triangle.positions()));
    let sky_radius =
        ((bounds.centre() - course.bounds.centre()).norm() + bounds.size().norm()).max(300.0);
    model.batch("dome").in_one_piece().add(
        sky::dome(course.bounds.centre(), sky_radius),
        Lighting::Unlit,
    );
    if weather.shows_sun() && roles.sky.is_empty() {
        let sun = course.bounds.centre() + weather.daylight().towards_sun * (0.95 * sky_radius);
        model
            .nodes
            .push(Node::marker("SUN_AF", Transform::at(sun.into())));
    }
    model.nodes.extend(even_route_nodes(
        &course.path,
        &course.start,
        &course.checkpoints,
    ));
    model.nodes.extend(
        (1..)
            .zip(resets)
            .map(|(number, volume)| Node::volume(format!("car_reset{number}"), volume)),
    );
    model.nodes.extend(props.instances);

    let holes = |name: &str| {
        Ok(
            paints[names.iter().position(|own| own == name).unwrap_or(0)]
                .picture
                .clone(),
        )
    };
    let water_color = roles
        .water
        .first()
        .map(|water| water::color(&paints[water.paint]));
    // A bake has one stain, so on a track with water the mottling is a trace of the deep.
    let mottle = if water_color.is_some() { 0.25 } else { 1.0 };
    let stain = |position: [f32; 3], normal| {
        let murk = depths.murk(position.into(), &ground);
        murk.max(mottle * mottling(position, normal))
    };
    let lighting = BakeSettings {
        daylight: weather.daylight(),
        shadows: (!job.is_draft()).then(|| shadow_volume(&course.bounds, &bounds)),
        holes: &holes,
        ground: None,
        route_distance: &|point| remoteness.at(point),
        route_top: course.bounds.max.y + 4.0,
        detail: 2.2,
        most_texels: if job.is_draft() { 0 } else { MOST_TEXELS },
        openness: &|_| 1.0,
        stain: Some(Stain {
            color: water_color.map_or(Color::grey(0.8), water::deep),
            strength: &stain,
        })
        .filter(|_| !job.is_draft()),
    };
    let lightmap = bake(&model, &lighting, &|done| job.report(0.3 + 0.55 * done))?;
    job.report(0.85);

    let mut embedded = used_textures(&model, &paints, [&names, &sky_names]);
    embedded.extend(signs::textures());
    embedded.extend(water_color.iter().flat_map(|&color| water::textures(color)));
    embedded.push((SKY_TEXTURE, sky_texture(track, &settings, &weather)?));
    let scene = write(&model, &lightmap, &embedded, &paints, &names, &ground)?;
    Ok(vec![
        scene.to_bytes(),
        Scene::new(props.models).to_bytes(),
        findings.into_notes(),
    ])
}

/// A texture's name for each of `paints`. None of them is a name that the game has a use for.
fn texture_names(paints: &[Paint], prefix: &str) -> Vec<String> {
    let name = |(index, paint): (usize, &Paint)| {
        let plain = paint
            .name
            .key
            .replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        format!("{prefix}{index}_{plain:.24}")
    };
    paints.iter().enumerate().map(name).collect()
}

/// Whether `mesh` is a body that is only ever seen from outside. A room, a tunnel or a body that is
/// inside out is not, as either side of it may be the one that shows.
fn is_body(mesh: &Mesh) -> bool {
    /// In cubic metres.
    const SMALLEST_ROOM: f32 = 200.0;
    faces::enclosed_volume(mesh).is_some_and(|volume| (1e-9..SMALLEST_ROOM).contains(&volume))
}

fn add_scenery<'a>(
    model: &mut TrackModel<'a>,
    part: Scenery,
    paint: &Paint,
    material: Material<'a>,
    is_closed: bool,
    is_hidden: &dyn Fn(&Triangle) -> bool,
) {
    let mesh = part.primitive.mesh.wrapped(material);
    if !part.is_drawn || paint.opacity == Opacity::Invisible {
        if part.is_solid {
            model
                .batch("barrier")
                .colliding()
                .flagged(scene::Mesh::COLLISION_ONLY)
                .add(mesh, Lighting::Unlit);
        }
        return;
    }
    let lighting = match paint.opacity {
        _ if paint.is_unlit => Lighting::Unlit,
        Opacity::CutOut => Lighting::Leaf,
        Opacity::Opaque | Opacity::Translucent | Opacity::Invisible => Lighting::Own,
    };
    // The engine draws all but opaque faces from both sides by itself.
    if paint.opacity == Opacity::Opaque && !is_closed {
        let mut backs = mesh.clone().flipped();
        backs.triangles.retain(|face| !is_hidden(face));
        model.batch(BACKS).add(backs, lighting);
    }
    let casts_shadow = paint.opacity != Opacity::Translucent;
    let batch = model.batch(match [part.is_solid, casts_shadow] {
        [true, true] => "solid",
        [true, false] => "glass",
        [false, true] => "detail",
        [false, false] => "veil",
    });
    batch.collides = part.is_solid;
    batch.casts_shadow = casts_shadow;
    batch.add(mesh, lighting);
}

/// Whether `face` looks down from where no camera gets under it.
fn is_underside(face: &Triangle, course: &Course, ground: &Ground) -> bool {
    let centre = face.centre();
    let lies_on_ground = || ground.track.cast(centre - UP * 0.002, -UP, 0.1).is_some();
    face.area_normal().normalize().y < -0.9
        && (centre.y < course.bounds.min.y + 0.1 || lies_on_ground())
}

/// Faint patches on level faces, without which a plain colour gives no feeling of speed.
fn mottling([x, _, z]: [f32; 3], normal: [f32; 3]) -> f32 {
    smoothstep(0.5, 0.9, normal[1]) * smoothstep(0.3, 0.8, sky::billows(x / 3.0, z / 3.0))
}

fn weather(settings: &Settings, lamp: Option<Vec3>) -> Weather {
    let mut weather = settings.weather;
    if let Some(sun) = lamp.filter(|sun| !settings.has_sun && sun.y > 0.1) {
        weather.sun_yaw = yaw_of(sun.x, sun.z);
        weather.sun_pitch = yaw_of(sun.y, sun.xz().norm());
    }
    weather
}

fn shadow_volume(course: &Bounds, scene: &Bounds) -> ShadowVolume {
    /// Pixels of the sun's shadow map to the metre, and to a side.
    const SHARPNESS: f32 = 20.0;
    const LARGEST_MAP: f32 = 4096.0;
    let radius = course.size().xz().norm() / 2.0 + SURROUNDINGS;
    let floor = scene.min.y.max(course.min.y - SURROUNDINGS);
    ShadowVolume {
        base: Vec3::new(course.centre().x, floor, course.centre().z),
        radius,
        height: scene.max.y.min(course.max.y + SURROUNDINGS) - floor + 1.0,
        resolution: (2.0 * radius * SHARPNESS).min(LARGEST_MAP) as usize,
    }
}

/// The picture of each paint that a face of `model` has, under any of its `names`.
fn used_textures<'a>(
    model: &TrackModel,
    paints: &[Paint],
    names: [&'a [String]; 2],
) -> Vec<(&'a str, Csi)> {
    let faces = model.batches.iter().flat_map(|batch| &batch.faces);
    let used: std::collections::HashSet<_> =
        faces.map(|face| face.triangle.material.texture).collect();
    let named = names.into_iter().flat_map(|names| names.iter().zip(paints));
    let wanted: Vec<_> = named
        .filter(|(name, _)| used.contains(name.as_str()))
        .collect();
    wanted
        .into_par_iter()
        .map(|(name, paint)| (name.as_str(), paint.to_csi()))
        .collect()
}

fn sky_texture(track: &AddedTrack, settings: &Settings, weather: &Weather) -> Result<Csi> {
    let picture = match &settings.sky_picture {
        Some(path) => {
            let panorama = track
                .files
                .parse(path.as_str(), |bytes| image_file::decode(bytes, 4096))?;
            Picture::from_image(&panorama).mapped(|_, _, color| color.with_alpha(1.0))
        }
        None => weather.paint(),
    };
    Ok(picture.without_mips().to_csi())
}

fn write(
    model: &TrackModel,
    lightmap: &Lightmap,
    embedded: &[(&str, Csi)],
    paints: &[Paint],
    names: &[String],
    ground: &Ground,
) -> Result<Scene> {
    let solid = ground.track.bounds();
    let bounds = scene::Bounds::around([solid.min.into(), solid.max.into()])
        .unwrap_or_default()
        .grown(FALL);
    // The engine searches the faces in its own way, so the cells only have to list them all.
    let cells = bounds
        .size()
        .map(|side| (side / 4.0).clamp(1.0, 48.0) as u32);
    let flags: std::collections::HashMap<_, _> = names
        .iter()
        .map(String::as_str)
        .zip(paints.iter().map(|paint| paint.flags))
        .collect();
    let settings = SceneSettings {
        name: "track",
        collision: GridShape::Exact(bounds, cells),
        embedded,
        texture_flags: &|material| match material.texture {
            SKY_TEXTURE => Texture::CLAMP_V,
            name => flags.get(name).copied().unwrap_or(0),
        },
    };
    assemble(model, lightmap, &settings)
}
