//! The map of an added track, and its picture for the menus.

use rccars_formats::catalog::MapProjection;
use rccars_formats::{Error, Result, Textures, Warnings};
use rccars_physics::{Bounds, UP};
use rccars_sim::route::RoutePoint;
use rccars_sim::{Assets, Scenes, heading};

use super::AddedTrack;
use crate::generate::Job;
use crate::math::{Vec3, vec3};
use crate::track::{Fog, LapOnMap, MENU_WINDOW, Photographer, menu_picture};
use crate::{Color, Picture};

/// What the map shows where the track ends.
const BACKGROUND: Color = Color::hex(0x34404C);

/// The files of the map and of the picture.
pub(super) fn take(track: &AddedTrack, job: &Job) -> Result<Vec<Vec<u8>>> {
    let scenes = Scenes::load(job.install(), track.id.name())?;
    let assets = Assets::from_scenes(job.install(), &scenes, &mut Warnings::new())?;
    let route = assets
        .route()
        .ok_or_else(|| Error::invalid("it has no route"))?;
    let photographer = Photographer::new(&scenes.track, &Textures::new(job.install(), ""))?;
    let weather = track.settings()?.weather;
    let fog = Fog {
        color: weather.horizon,
        density: weather.fog / 1000.0,
    };
    let (eye, target) = viewpoint(&assets, route.points());
    let view = photographer.view(MENU_WINDOW, eye, target, fog);
    let pictures = [map(&photographer, route.points()), menu_picture(&view)];
    Ok(pictures
        .map(|picture| picture.without_mips().to_csi().to_bytes())
        .into())
}

fn map(photographer: &Photographer, points: &[RoutePoint]) -> Picture {
    let projection = MapProjection::fitting(points.iter().map(|point| point.position.xz().into()));
    let size = [MapProjection::SIDE as usize; 2];
    let mut map = photographer.plan(size, &|[x, z]| projection.texel(x, z), BACKGROUND);
    let texel = |point: &RoutePoint| projection.texel(point.position.x, point.position.z);
    let checkpoints = points.iter().filter(|point| point.is_checkpoint);
    let lap = LapOnMap {
        line: &points
            .iter()
            .chain(&points[..1])
            .map(texel)
            .collect::<Vec<_>>(),
        checkpoints: &checkpoints.map(texel).collect::<Vec<_>>(),
        shortcut: &[],
        width: 6.0,
    };
    lap.draw(&mut map);
    map
}

/// The eye and the target of the menu's picture. The camera backs away from the start until it sees
/// the course, or meets a roof or a wall.
fn viewpoint(assets: &Assets, points: &[RoutePoint]) -> (Vec3, Vec3) {
    let course = Bounds::of(points.iter().map(|point| point.position));
    let start = assets.start().position + UP;
    let outward = (start - course.centre())
        .xz()
        .try_normalize(1.0)
        .unwrap_or(-heading(assets.start().yaw).xz());
    let direction = vec3(outward.x, 0.85, outward.y).normalize();
    let wanted = (0.3 * course.size().norm()).clamp(6.0, 40.0);
    let distance = assets
        .track()
        .cast(start, direction, wanted)
        .map_or(wanted, |hit| 0.9 * hit.distance);
    let target = start + (course.centre() - start).cap_magnitude(1.5 * distance) * 0.6;
    (start + direction * distance, target)
}
