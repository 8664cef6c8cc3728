//! From a glTF file to a track's scene.

use rccars_formats::Result;
use rccars_formats::csi::Csi;
use rccars_formats::scene::{self, GridShape, Node, Scene, Texture, Volume};
use rccars_physics::Bounds;

use super::course::{Course, RouteDistances};
use super::ground::Ground;
use super::lighting::LightSetup;
use super::props::Props;
use super::roles::Roles;
use super::settings::Settings;
use super::sky::{self, SKY_TEXTURE, Weather};
use super::textures::TrackTextures;
use super::water::{self, Water};
use super::{AddedTrack, faces, resets, scenery, signs};
use crate::diagnostics::Diagnostics;
use crate::generate::Job;
use crate::import::Document;
use crate::math::{Vec3, yaw_of};
use crate::track::{Grid, Lightmap, SceneSettings, TrackModel, assemble, even_route_nodes};
use crate::{Picture, image_file};

/// Shadows and tiles reach this many metres beyond the route.
pub(super) const SURROUNDINGS: f32 = 35.0;
/// A car is put back once it is this many metres beside or under all that is solid.
const FALL_MARGIN: f32 = 3.0;

/// The track's scene, the scene of its own props, and the notes.
pub(super) fn compile(track: &AddedTrack, job: &Job) -> Result<Vec<Vec<u8>>> {
    let settings = track.settings()?;
    let mut diagnostics = Diagnostics::new(&track.file.path);
    diagnostics.scale = settings.scale;
    for note in &settings.notes {
        diagnostics.note(note);
    }
    let document = Document::read(&track.file.open()?, &mut diagnostics)?;
    let textures = TrackTextures::new(document.materials);
    job.report(0.1);

    let mut roles = Roles::of(document.objects, &mut diagnostics);
    let resets = resets::volumes(&roles.resets, &mut diagnostics);
    faces::lift_coplanar(&mut roles.scenery);
    let ground = Ground::new(&roles.scenery, &resets);
    let props = Props::of(
        &roles.props,
        &track.id,
        job.install(),
        &textures,
        &ground,
        &mut diagnostics,
    );
    let course = Course::lay(&roles, &ground, &mut diagnostics)?;
    let distances = RouteDistances::new(&course);
    job.report(0.25);

    let weather = weather(&settings, roles.sun);
    let mut model = TrackModel::new(tiles(&course));
    scenery::add(
        &mut model,
        roles.scenery,
        &textures,
        &course,
        &distances,
        &ground,
    )?;
    signs::add(&mut model, &course, &ground);
    sky::add_own(&mut model, &roles.sky, &textures);
    let water = roles.water.first().map(|first| {
        let (_, material) = textures.get(first.material);
        Water::add(&mut model, &roles.water, water::color(material), &ground)
    });
    let faces = model.batches.iter().flat_map(|batch| &batch.faces);
    let bounds = Bounds::of(faces.flat_map(|face| face.triangle.positions()));
    let sun = weather.visible_sun().filter(|_| roles.sky.is_empty());
    sky::add_dome(&mut model, course.bounds.centre(), &bounds, sun);
    add_markers(&mut model, &course, resets);
    model.nodes.extend(props.instances);

    let light = LightSetup {
        weather: &weather,
        textures: &textures,
        course: &course,
        distances: &distances,
        ground: &ground,
        water: water.as_ref(),
        bounds,
    };
    let lightmap = light.bake(&model, job)?;
    job.report(0.85);

    let mut embedded = textures.encode_used(&model);
    embedded.extend(signs::textures());
    if let Some(water) = &water {
        embedded.extend(water.textures());
    }
    embedded.push((SKY_TEXTURE, sky_texture(track, &settings, &weather)?));
    let scene = write(&model, &lightmap, &embedded, &textures, &ground)?;
    Ok(vec![
        scene.to_bytes(),
        Scene::new(props.models).to_bytes(),
        diagnostics.into_notes(),
    ])
}

/// The weather of the settings. Unless they place the sun, a sun `lamp` in the scene does.
fn weather(settings: &Settings, lamp: Option<Vec3>) -> Weather {
    let mut weather = settings.weather;
    if let Some(sun) = lamp.filter(|sun| !settings.has_sun && sun.y > 0.1) {
        weather.sun_yaw = yaw_of(sun.x, sun.z);
        weather.sun_pitch = yaw_of(sun.y, sun.xz().norm());
    }
    weather
}

/// Tiles of about 12 m a side, or larger ones on a large track.
fn tiles(course: &Course) -> Grid {
    let side = course.bounds.size().xz().max() + 2.0 * SURROUNDINGS;
    Grid::around(
        course.bounds.centre().xz().into(),
        side,
        (side / 12.0).min(32.0) as usize,
    )
}

fn add_markers(model: &mut TrackModel, course: &Course, resets: Vec<Volume>) {
    model.nodes.extend(even_route_nodes(
        &course.path,
        &course.start,
        &course.checkpoints,
    ));
    for (number, volume) in (1..).zip(resets) {
        model
            .nodes
            .push(Node::volume(format!("car_reset{number}"), volume));
    }
}

fn sky_texture(track: &AddedTrack, settings: &Settings, weather: &Weather) -> Result<Csi> {
    let picture = match &settings.sky_picture {
        Some(path) => {
            let files = &track.file.files;
            let panorama = files.parse(path.as_str(), |bytes| image_file::decode(bytes, 4096))?;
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
    textures: &TrackTextures,
    ground: &Ground,
) -> Result<Scene> {
    let solid = ground.track.bounds();
    let bounds = scene::Bounds::around([solid.min.into(), solid.max.into()])
        .unwrap_or_default()
        .grown(FALL_MARGIN);
    // The engine builds its own search tree, so the grid only has to list every solid face.
    let cells = bounds
        .size()
        .map(|side| (side / 4.0).clamp(1.0, 48.0) as u32);
    let settings = SceneSettings {
        name: "track",
        collision: GridShape::Exact(bounds, cells),
        embedded,
        texture_flags: &|material| match material.texture {
            SKY_TEXTURE => Texture::CLAMP_V,
            name => textures
                .material_named(name)
                .map_or(0, |material| material.flags),
        },
    };
    assemble(model, lightmap, &settings)
}
