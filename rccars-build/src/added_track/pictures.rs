//! The map of an added track, and its picture for the menus.

use rccars_formats::catalog::MapProjection;
use rccars_formats::{Error, Result, Textures, Warnings};
use rccars_physics::{Bounds, UP};
use rccars_sim::{Assets, Scenes, heading};

use super::AddedTrack;
use crate::generate::Job;
use crate::track::{Fog, MENU_WINDOW, Photographer, menu_picture};
use crate::{Color, Picture};

const INK: Color = Color::hex(0x2A2420);
const ROUTE: Color = Color::hex(0xFFF8E8);
const CHECKPOINT: Color = Color::hex(0xFF8A1C);
/// What the map shows where the track ends.
const VOID: Color = Color::hex(0x34404C);

/// The files of the map and of the picture.
pub(super) fn take(track: &AddedTrack, job: &Job) -> Result<Vec<Vec<u8>>> {
    let scenes = Scenes::load(job.install(), track.id.name())?;
    let assets = Assets::from_scenes(job.install(), &scenes, &mut Warnings::new())?;
    let points = assets
        .route()
        .ok_or_else(|| Error::invalid("it has no route"))?
        .points();
    let photographer = Photographer::new(&scenes.track, &Textures::new(job.install(), ""))?;

    let projection = MapProjection::fitting(points.iter().map(|point| point.position.xz().into()));
    let mut map = photographer.plan(
        [MapProjection::SIDE as usize; 2],
        &|[x, z]| projection.texel(x, z),
        VOID,
    );
    let texels: Vec<_> = points
        .iter()
        .chain(&points[..1])
        .map(|point| projection.texel(point.position.x, point.position.z))
        .collect();
    map.polyline(&texels, 6.0, INK);
    map.polyline(&texels, 3.5, ROUTE);
    for (&texel, _) in texels
        .iter()
        .zip(points)
        .filter(|(_, point)| point.is_checkpoint)
    {
        map.disc(texel, 4.5, INK);
        map.disc(texel, 3.0, CHECKPOINT);
    }

    // The camera backs off from the start until it sees the course or meets a roof or a wall.
    let course = Bounds::of(points.iter().map(|point| point.position));
    let start = assets.start().position + UP;
    let outward = (start - course.centre())
        .xz()
        .try_normalize(1.0)
        .unwrap_or(-heading(assets.start().yaw).xz());
    let reach = (0.3 * course.size().norm()).clamp(6.0, 40.0);
    let way = nalgebra::Vector3::new(outward.x, 0.85, outward.y).normalize();
    let room = assets
        .track()
        .cast(start, way, reach)
        .map_or(reach, |hit| 0.9 * hit.distance);
    let weather = track.settings()?.weather;
    let fog = Fog {
        color: weather.horizon,
        density: weather.fog / 1000.0,
    };
    let target = start + (course.centre() - start).cap_magnitude(1.5 * room) * 0.6;
    let view = photographer.view(MENU_WINDOW, start + way * room, target, fog);

    let store = |picture: Picture| picture.without_mips().to_csi().to_bytes();
    Ok([map, menu_picture(&view)].map(store).into())
}
