//! The window on the track's map.

use nalgebra::{Isometry3, Point3, Vector3};
use rccars_formats::Warnings;
use rccars_formats::catalog::MapProjection;
use rccars_sim::Assets;

use super::route_map::route_map;
use crate::draw::{Quad, Rect, WHITE};
use crate::ui::{Kit, Painter, Picture};

/// The side of the map, and of the part that is shown, in texels.
const MAP_SIDE: f32 = MapProjection::SIDE;
const WINDOW_SIDE: f32 = 140.0;
const PANEL_SIDE: f32 = 167.0;
const INSET: f32 = 10.0;
const CORNER_RADIUS: f32 = 30.0;
const CORNER_STEPS: u8 = 8;
const CHECKPOINT_SIZE: f32 = 11.0;
const CAR_SIZE: f32 = 20.0;

#[derive(Debug)]
pub(super) struct MapArt {
    projection: MapProjection,
    map: Picture,
    frame: Option<Picture>,
    checkpoint: Option<[Picture; 2]>,
    car: Option<[Picture; 2]>,
}

/// The map being drawn, which takes its markers one by one.
pub(super) struct MapWindow<'a> {
    art: &'a MapArt,
    /// On the screen.
    area: Rect,
    /// The texel at its top left.
    corner: [f32; 2],
}

impl MapArt {
    /// A track without a picture of its map gets a drawing of its route.
    pub(super) fn load(kit: &Kit, assets: &Assets, warnings: &mut Warnings) -> Option<Self> {
        let own = assets.info().map.as_ref();
        let own = own.and_then(|map| {
            let points = || {
                Some(
                    assets
                        .route()?
                        .points()
                        .iter()
                        .map(|point| point.position.xz().into()),
                )
            };
            let projection = map
                .projection
                .or_else(|| points().map(MapProjection::fitting))?;
            Some((kit.art(&map.texture, warnings)?, projection))
        });
        let (map, projection) = own.or_else(|| assets.route().map(route_map))?;
        let cells = |picture: Picture| {
            [0.0, 0.5].map(|left| picture.showing(Rect::new(left, 0.0, 0.5, 1.0)))
        };
        Some(Self {
            projection,
            map,
            frame: kit
                .art("messagebox", warnings)
                .map(|art| art.showing(Rect::new(0.0, 0.0, 0.25, 1.0))),
            checkpoint: kit.art("map_cp", warnings).map(cells),
            car: kit.art("map_arrow", warnings).map(cells),
        })
    }

    /// Draws the panel with its top left at `x`, `y`, showing the map around `centre`.
    pub(super) fn draw(
        &self,
        painter: &mut Painter,
        [x, y]: [f32; 2],
        centre: Point3<f32>,
    ) -> MapWindow<'_> {
        if let Some(frame) = &self.frame {
            let half = Rect::new(x, y, PANEL_SIDE / 2.0, PANEL_SIDE);
            painter.picture(frame, half);
            painter.picture(
                &frame.mirrored(),
                Rect {
                    x: x + half.width,
                    ..half
                },
            );
        }
        let corner = self
            .texel(centre)
            .map(|texel| (texel - WINDOW_SIDE / 2.0).clamp(0.0, MAP_SIDE - WINDOW_SIDE));
        let side = PANEL_SIDE - 2.0 * INSET;
        let window = MapWindow {
            art: self,
            area: Rect::new(x + INSET, y + INSET, side, side),
            corner,
        };
        window.draw_ground(painter);
        window
    }

    fn texel(&self, point: Point3<f32>) -> [f32; 2] {
        self.projection.texel(point.x, point.z)
    }
}

impl MapWindow<'_> {
    /// A checkpoint; the target has a glow that pulses with `time`, in seconds.
    pub(super) fn checkpoint(
        &self,
        painter: &mut Painter,
        point: Point3<f32>,
        is_target: bool,
        time: f32,
    ) {
        let (Some([dot, glow]), Some(centre)) = (&self.art.checkpoint, self.on_screen(point))
        else {
            return;
        };
        if is_target {
            let size = CHECKPOINT_SIZE * (2.2 + 0.4 * (6.0 * time).sin());
            painter.tinted_picture(glow, Rect::centred(centre, [size; 2]), [255, 255, 255, 230]);
        }
        painter.picture(dot, Rect::centred(centre, [CHECKPOINT_SIZE; 2]));
    }

    pub(super) fn car(&self, painter: &mut Painter, pose: &Isometry3<f32>, is_own: bool) {
        let position = Point3::from(pose.translation.vector);
        let (Some(cells), Some([x, y])) = (&self.art.car, self.on_screen(position)) else {
            return;
        };
        let [from, to] =
            [position, position + pose * Vector3::z()].map(|point| self.art.texel(point));
        let (sin, cos) = (to[0] - from[0]).atan2(from[1] - to[1]).sin_cos();
        let picture = &cells[usize::from(!is_own)];
        let quad = Quad::new(Rect::centred([0.0; 2], [CAR_SIZE; 2])).showing(picture.part);
        let corners = quad
            .corners
            .map(|[dx, dy]| [x + dx * cos - dy * sin, y + dx * sin + dy * cos]);
        painter.quad(Some(&picture.texture), Quad { corners, ..quad });
    }

    fn on_screen(&self, point: Point3<f32>) -> Option<[f32; 2]> {
        let texel = self.art.texel(point);
        let [u, v] = [0, 1].map(|axis| (texel[axis] - self.corner[axis]) / WINDOW_SIDE);
        let is_inside = (0.0..=1.0).contains(&u) && (0.0..=1.0).contains(&v);
        is_inside.then_some([
            self.area.x + u * self.area.width,
            self.area.y + v * self.area.height,
        ])
    }

    /// The rounded window, as level strips from top to bottom.
    fn draw_ground(&self, painter: &mut Painter) {
        let side = self.area.width;
        let top_edge = |step: u8| {
            let (sin, cos) =
                (f32::from(step) / f32::from(CORNER_STEPS) * std::f32::consts::FRAC_PI_2).sin_cos();
            [CORNER_RADIUS * (1.0 - sin), CORNER_RADIUS * (1.0 - cos)]
        };
        let bottom_edge = |step| [top_edge(step)[0], side - top_edge(step)[1]];
        let edge = (0..=CORNER_STEPS)
            .map(top_edge)
            .chain((0..=CORNER_STEPS).rev().map(bottom_edge));
        for ([x0, y0], [x1, y1]) in edge.clone().zip(edge.skip(1)) {
            let corners = [[x0, y0], [side - x0, y0], [side - x1, y1], [x1, y1]];
            let quad = Quad {
                corners: corners.map(|[x, y]| [self.area.x + x, self.area.y + y]),
                uvs: corners.map(|point| {
                    [0, 1].map(|axis| {
                        (self.corner[axis] + point[axis] / side * WINDOW_SIDE) / MAP_SIDE
                    })
                }),
                colours: [WHITE; 4],
            };
            painter.quad(Some(&self.art.map.texture), quad);
        }
    }
}
