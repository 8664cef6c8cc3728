//! Several views in one picture.

use anyhow::Context;
use rccars_formats::csi::Image;
use rccars_fx::draw::{Frame, Quad, Rect, Texture};
use rccars_physics::{UP, Vec3};
use rccars_render::Renderer;
use rccars_sim::camera::Viewpoint;
use rccars_sim::route::Route;

use crate::args::{Args, SheetSubject};
use crate::report;
use crate::script::orbit_view;
use crate::session::Session;
use crate::values::{CameraPose, Orbit};

/// The gap between tiles, in pixels.
const GAP: u32 = 2;
/// A view of the route stands this high and looks at the route this far on, in metres.
const EYE_HEIGHT: f32 = 0.8;
const LOOK_AHEAD: f32 = 8.0;

/// The sheet's views; none if the shot is no sheet.
pub(crate) fn views(session: &Session, args: &Args) -> anyhow::Result<Vec<Viewpoint>> {
    let shares = (0..args.sheet.tiles).map(|tile| tile as f32 / args.sheet.tiles as f32);
    let mut views: Vec<_> = match args.sheet.subject {
        None => Vec::new(),
        Some(SheetSubject::Car) => {
            let car = session.car().context("a sheet of the car needs a car")?;
            let first = args.car.view.unwrap_or(Orbit::BEHIND);
            shares
                .map(|share| orbit_view(car, first.turned(360.0 * share)))
                .collect()
        }
        Some(SheetSubject::Route) => {
            let route = session
                .race()
                .route()
                .context("the track has no route to take a sheet of")?;
            let track = session.race().assets().track();
            let on_ground = |metres| {
                let point = along(route, metres);
                track
                    .ground_under(point)
                    .map_or(point, |ground| ground.point)
            };
            let view = |metres| {
                Viewpoint::looking_at(
                    on_ground(metres) + UP * EYE_HEIGHT,
                    on_ground(metres + LOOK_AHEAD),
                )
            };
            shares.map(|share| view(share * route.length())).collect()
        }
    };
    views.extend(args.sheet.cameras.iter().map(|camera| camera.0));
    Ok(views)
}

/// The point of the route this far from the finish line.
fn along(route: &Route, metres: f32) -> Vec3 {
    let mut left = metres % route.length();
    for index in 0..route.points().len() {
        let from = route.point(index).position;
        let to = route.point(index + 1).position;
        let length = (to - from).norm();
        if left < length {
            return from.lerp(&to, left / length);
        }
        left -= length;
    }
    route.point(0).position
}

/// Draws each view and then the sheet of them all, which is left as the renderer's picture.
pub(crate) fn draw(
    session: &mut Session,
    renderer: &mut Renderer,
    frame: &mut Frame,
    views: &[Viewpoint],
) -> anyhow::Result<()> {
    let size = renderer.size();
    let columns = (views.len() as f32).sqrt().ceil() as u32;
    let grid = [columns, (views.len() as u32).div_ceil(columns)];
    let pitch = [0, 1].map(|axis| (size[axis] + GAP) / grid[axis]);
    let tile_size = pitch.map(|side| side.saturating_sub(GAP).max(1));

    renderer.resize(tile_size);
    let mut tiles = Vec::new();
    for (number, &view) in (1..).zip(views) {
        session.set_camera(Some(view));
        session.draw(frame, tile_size);
        renderer.draw(frame)?;
        let picture = renderer.read_back()?;
        let tile = Image::from_fn(tile_size[0], tile_size[1], |x, y| {
            let [r, g, b] = picture.pixel(x, y);
            [r, g, b, u8::MAX]
        });
        tiles.push(Texture::new("a tile", tile));
        report!("camera {number}: {}", CameraPose(view));
    }

    renderer.resize(size);
    frame.begin(size);
    for (index, tile) in (0..).zip(&tiles) {
        let [x, y] = [index % columns * pitch[0], index / columns * pitch[1]];
        frame.canvas.draw(
            tile,
            Quad::new(Rect::new(
                x as f32,
                y as f32,
                tile_size[0] as f32,
                tile_size[1] as f32,
            )),
        );
    }
    renderer.draw(frame)?;
    Ok(())
}
