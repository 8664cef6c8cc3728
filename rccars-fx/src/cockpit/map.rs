//! The window on the track's map.

use nalgebra::{Isometry3, Point3, Vector3};
use rccars_formats::Warnings;
use rccars_formats::catalog::MapProjection;
use rccars_sim::Race;

use super::margins::bounds;
use super::route_map::route_map;
use crate::draw::{Quad, Rect, Rgba, WHITE};
use crate::ui::{Kit, Painter, Picture};

/// The side of the map, and of the part that is shown, in texels.
const MAP_SIDE: f32 = MapProjection::SIDE;
const WINDOW_SIDE: f32 = 140.0;
/// The margin around the route when all of it is shown, in texels.
const SURROUNDINGS: f32 = 30.0;
pub(super) const PANEL_SIDE: f32 = 167.0;
const INSET: f32 = 10.0;
const CORNER_RADIUS: f32 = 30.0;
const CORNER_STEPS: u8 = 8;
const CHECKPOINT_SIZE: f32 = 11.0;
const CAR_SIZE: f32 = 20.0;

#[derive(Debug)]
pub(super) struct MapArt {
    projection: MapProjection,
    pub(super) map: Picture,
    frame: Option<Picture>,
    checkpoint: Option<[Picture; 2]>,
    car: Option<[Picture; 2]>,
    /// The texels that the route covers.
    route: Rect,
    is_mirrored: bool,
}

/// The map being drawn, which takes its markers one by one.
pub(super) struct MapWindow<'a> {
    art: &'a MapArt,
    /// On the screen.
    area: Rect,
    /// The texel at its top left, and the number of texels along its side.
    corner: [f32; 2],
    texels: f32,
    /// The window's size, relative to that of the usual panel.
    scale: f32,
}

impl MapArt {
    /// A track without a picture of its map gets a drawing of its route.
    pub(super) fn load(kit: &Kit, race: &Race, warnings: &mut Warnings) -> Option<Self> {
        let assets = race.assets();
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
        let points = assets.route().into_iter().flat_map(|route| route.points());
        let texels = points.map(|point| projection.texel(point.position.x, point.position.z));
        Some(Self {
            route: bounds(texels).unwrap_or(Rect::new(0.0, 0.0, MAP_SIDE, MAP_SIDE)),
            is_mirrored: race.setup().is_mirrored,
            projection,
            map,
            frame: kit
                .art("messagebox", warnings)
                .map(|art| art.showing(Rect::new(0.0, 0.0, 0.25, 1.0))),
            checkpoint: kit.art("map_cp", warnings).map(cells),
            car: kit.art("map_arrow", warnings).map(cells),
        })
    }

    /// Draws the usual panel with its top left at `x`, `y`, showing the map around `centre`.
    pub(super) fn draw_around(
        &self,
        painter: &mut Painter,
        [x, y]: [f32; 2],
        centre: Point3<f32>,
    ) -> MapWindow<'_> {
        let panel = Rect::new(x, y, PANEL_SIDE, PANEL_SIDE);
        self.draw(painter, panel, self.texel(centre), WINDOW_SIDE)
    }

    /// Draws a square `panel` that shows the whole route.
    pub(super) fn draw_whole(&self, painter: &mut Painter, panel: Rect) -> MapWindow<'_> {
        let texels = self.route.width.max(self.route.height) + 2.0 * SURROUNDINGS;
        self.draw(painter, panel, self.route.centre(), texels.min(MAP_SIDE))
    }

    fn draw(
        &self,
        painter: &mut Painter,
        panel: Rect,
        centre: [f32; 2],
        texels: f32,
    ) -> MapWindow<'_> {
        if let Some(frame) = &self.frame {
            let half = Rect {
                width: panel.width / 2.0,
                ..panel
            };
            painter.picture(frame, half);
            painter.picture(
                &frame.mirrored(),
                Rect {
                    x: panel.x + half.width,
                    ..half
                },
            );
        }
        let scale = panel.width / PANEL_SIDE;
        let window = MapWindow {
            art: self,
            area: Rect::centred(panel.centre(), [panel.width - 2.0 * INSET * scale; 2]),
            corner: centre.map(|texel| (texel - texels / 2.0).clamp(0.0, MAP_SIDE - texels)),
            texels,
            scale,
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

    /// Draws a car's marker. `seat` is the colour of its seat, if it has one.
    pub(super) fn car(&self, painter: &mut Painter, pose: &Isometry3<f32>, seat: Option<Rgba>) {
        let position = Point3::from(pose.translation.vector);
        let (Some(cells), Some([x, y])) = (&self.art.car, self.on_screen(position)) else {
            return;
        };
        let [from, to] =
            [position, position + pose * Vector3::z()].map(|point| self.art.texel(point));
        let across = (to[0] - from[0]) * if self.art.is_mirrored { -1.0 } else { 1.0 };
        let (sin, cos) = across.atan2(from[1] - to[1]).sin_cos();
        let picture = &cells[usize::from(seat.is_none())];
        // On the large map, several seats have to be told apart.
        if let Some(colour) = seat.filter(|_| self.scale > 1.0) {
            painter.rounded(Rect::centred([x, y], [1.3 * CAR_SIZE; 2]), CAR_SIZE, colour);
        }
        let quad = Quad::new(Rect::centred([0.0; 2], [CAR_SIZE; 2])).showing(picture.part);
        let corners = quad
            .corners
            .map(|[dx, dy]| [x + dx * cos - dy * sin, y + dx * sin + dy * cos]);
        painter.quad(Some(&picture.texture), Quad { corners, ..quad });
    }

    fn on_screen(&self, point: Point3<f32>) -> Option<[f32; 2]> {
        let texel = self.art.texel(point);
        let [u, v] = [0, 1].map(|axis| (texel[axis] - self.corner[axis]) / self.texels);
        let is_inside = (0.0..=1.0).contains(&u) && (0.0..=1.0).contains(&v);
        is_inside.then(|| self.place([u, v].map(|share| share * self.area.width)))
    }

    /// From units within the window to the screen. A mirrored race has a mirrored map.
    fn place(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let x = if self.art.is_mirrored {
            self.area.width - x
        } else {
            x
        };
        [self.area.x + x, self.area.y + y]
    }

    /// The rounded window, as level strips from top to bottom.
    fn draw_ground(&self, painter: &mut Painter) {
        let side = self.area.width;
        let top_edge = |step: u8| {
            let (sin, cos) =
                (f32::from(step) / f32::from(CORNER_STEPS) * std::f32::consts::FRAC_PI_2).sin_cos();
            [sin, cos].map(|part| CORNER_RADIUS * self.scale * (1.0 - part))
        };
        let bottom_edge = |step| [top_edge(step)[0], side - top_edge(step)[1]];
        let edge = (0..=CORNER_STEPS)
            .map(top_edge)
            .chain((0..=CORNER_STEPS).rev().map(bottom_edge));
        for ([x0, y0], [x1, y1]) in edge.clone().zip(edge.skip(1)) {
            let corners = [[x0, y0], [side - x0, y0], [side - x1, y1], [x1, y1]];
            let quad = Quad {
                corners: corners.map(|corner| self.place(corner)),
                uvs: corners.map(|point| {
                    [0, 1].map(|axis| {
                        (self.corner[axis] + point[axis] / side * self.texels) / MAP_SIDE
                    })
                }),
                colours: [WHITE; 4],
            };
            painter.quad(Some(&self.art.map.texture), quad);
        }
    }
}
