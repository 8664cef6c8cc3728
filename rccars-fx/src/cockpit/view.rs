//! Lays one seat's cockpit over its view.

use nalgebra::Point3;
use rccars_sim::{CarKind, Race, RaceCar};

use super::gauge::Reading;
use super::layout::{Layout, Portion};
use super::map::{MapWindow, PANEL_SIDE};
use super::message::Message;
use super::{Cockpit, banner, driver_name, palette, readouts, standings, times};
use crate::draw::{Frame, Quad, Rect};
use crate::ui::{Align, Face, Painter, Screen, Style};

/// The opacity of a retired car on the map.
const RETIRED_OPACITY: f32 = 0.35;
/// The scale of the arrow on half of the screen and on a quarter, relative to the rest of that
/// view's cockpit.
const SPLIT_ARROW: [f32; 2] = [0.62, 0.85];
/// The panel beside the place keeps at least this far from the edge, in units, so that it seldom
/// moves when the place changes.
const LEAST_PLACE_WIDTH: f32 = 125.0;

/// One seat's cockpit in one frame.
pub(super) struct SeatView<'a> {
    pub(super) cockpit: &'a Cockpit,
    pub(super) race: &'a Race,
    pub(super) index: usize,
    pub(super) racer: &'a RaceCar,
    pub(super) portion: Portion,
    pub(super) screen: Screen,
    /// In pixels.
    pub(super) viewport: Rect,
    pub(super) blend: f32,
}

impl SeatView<'_> {
    pub(super) fn draw(&self, frame: &mut Frame) {
        let layout = self.cockpit.layout.of(self.portion);
        self.draw_gauges(frame);
        self.draw_corners(frame, &layout);
        self.draw_arrow(frame, &layout);
        self.draw_middle(frame, &layout);
    }

    fn car(&self) -> usize {
        self.cockpit.seats[self.index].car
    }

    fn is_over(&self) -> bool {
        banner::is_over_for(self.race, self.racer)
    }

    fn painter<'a>(&'a self, frame: &'a mut Frame, across: Align, down: Align) -> Painter<'a> {
        let placement = self.screen.pinned(across, down);
        self.cockpit.kit.painter(&mut frame.canvas, placement)
    }

    fn draw_gauges(&self, frame: &mut Frame) {
        let readings = Reading::of(self.racer.car());
        if self.portion == Portion::Whole {
            for (reading, side) in readings.into_iter().zip([Align::Start, Align::End]) {
                let painter = &mut self.painter(frame, side, Align::End);
                self.cockpit.gauges.draw(painter, reading);
            }
            return;
        }
        if let Some((dial, _)) = &self.cockpit.split {
            dial.draw(&mut self.painter(frame, Align::Start, Align::End), readings);
        }
        // The name is in the colour of the seat's mark on the bar.
        let painter = &mut self.painter(frame, Align::End, Align::End);
        let name = driver_name(&self.cockpit.kit, self.race, self.car());
        let style = Style::new(Face::Small).coloured(palette::SEATS[self.index]);
        let width = painter.measure(name, style).min(times::WIDTH - 24.0);
        let centre = [772.0 - width / 2.0, 580.0];
        painter.rounded(
            Rect::centred(centre, [width + 24.0, 22.0]),
            11.0,
            palette::PANEL,
        );
        painter.label(name, Rect::centred(centre, [width, 22.0]), style);
    }

    /// Draws the place, the lap, the map and the panels of times.
    fn draw_corners(&self, frame: &mut Frame, layout: &Layout) {
        let readouts = &self.cockpit.readouts;
        let left = &mut self.painter(frame, Align::Start, Align::Start);
        let place_corner = readouts.draw_place(left, layout, self.race, self.racer);
        let right = &mut self.painter(frame, Align::End, Align::Start);
        readouts.draw_lap(right, layout, self.race, self.racer);
        let map_bottom = self.draw_map(right, layout);
        if self.cockpit.switches.times && self.race.route().is_some() {
            self.draw_times(frame, layout, place_corner, map_bottom);
        }
    }

    /// Returns the y at which a panel fits below the map, in units.
    fn draw_map(&self, painter: &mut Painter, layout: &Layout) -> f32 {
        // Three players share one large map.
        let is_wanted = self.cockpit.switches.map && self.cockpit.seats.len() != 3;
        let Some(map) = self.cockpit.map.as_ref().filter(|_| is_wanted) else {
            return layout.map[1];
        };
        let pose = self.racer.pose(self.blend);
        let window = map.draw_around(painter, layout.map, Point3::from(pose.translation.vector));
        let target = self.racer.player().map(|_| self.racer.course().target());
        draw_markers(
            painter,
            &window,
            self.race,
            self.blend,
            target,
            &[self.car()],
        );
        window.car(painter, &pose, Some(palette::SEATS[0]));
        layout.map[1] + PANEL_SIDE + 3.0
    }

    /// Draws the lap times and the gaps, clear of the place and the map.
    fn draw_times(
        &self,
        frame: &mut Frame,
        layout: &Layout,
        [place_right, place_bottom]: [f32; 2],
        map_bottom: f32,
    ) {
        let shown = self.race.times(self.car());
        let medal = self.cockpit.seats[self.index].medal;
        let left = &mut self.painter(frame, Align::Start, Align::Start);
        if let Portion::Half { .. } = self.portion {
            // Half of the screen has no room under its place or its map.
            let corner = [
                place_right.max(LEAST_PLACE_WIDTH) + 12.0,
                layout.lap_time_top + 8.0,
            ];
            times::draw_laps(left, corner, self.race, &shown, medal);
            if let Some((dial, _)) = self.cockpit.split.as_ref().filter(|_| !self.is_over()) {
                let [x, y] = dial.corner();
                let bottom = &mut self.painter(frame, Align::Start, Align::End);
                times::draw_gaps(bottom, [x + 4.0, y - times::GAPS_HEIGHT], self.race, &shown);
            }
        } else {
            times::draw_gaps(left, [layout.margin, place_bottom + 8.0], self.race, &shown);
            let right = &mut self.painter(frame, Align::End, Align::Start);
            let corner = [
                layout.map[0] + (PANEL_SIDE - times::WIDTH) / 2.0,
                map_bottom,
            ];
            times::draw_laps(right, corner, self.race, &shown, medal);
        }
    }

    fn draw_middle(&self, frame: &mut Frame, layout: &Layout) {
        let Cockpit {
            switches, messages, ..
        } = self.cockpit;
        let seat = &self.cockpit.seats[self.index];
        let middle = Screen::SIZE[0] / 2.0;
        let is_whole = self.portion == Portion::Whole;

        let top = &mut self.painter(frame, Align::Centre, Align::Start);
        if is_whole {
            readouts::draw_clock(top, layout, self.race.shown_time(seat.car));
        }
        readouts::draw_lap_time(top, layout, self.racer.course(), seat.since_lap);
        let split_y = layout.lap_time_top + 40.0;
        if self.race.attract().is_some() {
            readouts::draw_attract_hint(top, self.race.time());
        } else if switches.times {
            times::draw_split(top, [middle, split_y], &self.race.times(seat.car));
        }
        if !self.is_over() {
            banner::draw_notice(top, [middle, split_y + 32.0], self.race);
        }
        let paused = switches.paused.then_some((Message::Pause, 1.0));
        if let Some(shown) = paused.or_else(|| seat.message.shown()) {
            messages.draw(top, shown, [middle, layout.message_y]);
        }

        if self.is_over() {
            banner::draw_finish(
                &mut self.painter(frame, Align::Centre, Align::End),
                [middle, layout.banner_y],
                self.race,
                seat.car,
                !switches.watching && self.racer.kind() == CarKind::Player,
            );
        }
    }

    fn draw_arrow(&self, frame: &mut Frame, layout: &Layout) {
        // At the finish the banner takes its place.
        let is_wanted = self.cockpit.switches.arrow
            && !self.is_over()
            && self.race.route().is_some()
            && self.racer.player().is_some();
        let Some(art) = self.cockpit.arrow.as_ref().filter(|_| is_wanted) else {
            return;
        };
        let screen = match self.portion {
            Portion::Whole => self.screen,
            Portion::Half { .. } => self.screen.within(self.viewport, SPLIT_ARROW[0]),
            Portion::Quarter { .. } => self.screen.within(self.viewport, SPLIT_ARROW[1]),
        };
        let placement = screen.pinned(Align::Centre, Align::End);
        if let (Some(bracket), Portion::Whole) = (&self.cockpit.bracket, self.portion) {
            let mut painter = self.cockpit.kit.painter(&mut frame.canvas, placement);
            let [x, y] = layout.bracket;
            let size = [36.0 * 0.9, 102.0 * 0.9];
            painter.picture(bracket, Rect::centred([x, y], size));
            painter.picture(
                &bracket.mirrored(),
                Rect::centred([Screen::SIZE[0] - x, y], size),
            );
        }
        art.draw(frame, placement, &self.cockpit.seats[self.index].arrow);
    }
}

/// Fills the quarter that three players leave free with the whole map and the running order.
pub(super) fn draw_free_quarter(painter: &mut Painter, cockpit: &Cockpit, race: &Race, blend: f32) {
    /// In units. The bar lies over the top.
    const PADDING: f32 = 26.0;
    const BACKDROP: [[u8; 4]; 2] = [[30, 42, 72, 255], [10, 15, 30, 255]];

    let bounds = painter.bounds();
    let [upper, lower] = BACKDROP;
    let mut backdrop = Quad::new(bounds);
    backdrop.colours = [upper, upper, lower, lower];
    painter.quad(None, backdrop);
    let size = [bounds.width, bounds.height].map(|side| side - 2.0 * PADDING);
    let mut area = Rect::centred(bounds.centre(), size);
    if let Some(map) = cockpit.map.as_ref().filter(|_| cockpit.switches.map) {
        let side = area.height.min(area.width / 2.0);
        let panel = Rect::new(area.x, area.centre()[1] - side / 2.0, side, side);
        let window = map.draw_whole(painter, panel);
        let cars = [0, 1, 2].map(|seat| cockpit.seats[seat].car);
        draw_markers(painter, &window, race, blend, None, &cars);
        for (car, colour) in cars.into_iter().zip(palette::SEATS) {
            if let Some(car) = race.cars().get(car) {
                window.car(painter, &car.pose(blend), Some(colour));
            }
        }
        [_, area] = times::divide(area, area.width - side - PADDING / 2.0);
    }
    standings::draw(painter, area, race, &cockpit.seats);
}

/// The checkpoints, and every car but the `own` ones.
fn draw_markers(
    painter: &mut Painter,
    window: &MapWindow<'_>,
    race: &Race,
    blend: f32,
    target: Option<usize>,
    own: &[usize],
) {
    let points = race.route().into_iter().flat_map(|route| route.points());
    for (index, point) in points.filter(|point| point.is_checkpoint).enumerate() {
        window.checkpoint(
            painter,
            point.position.into(),
            target == Some(index),
            race.time(),
        );
    }
    for (index, car) in race.cars().iter().enumerate() {
        if !own.contains(&index) && car.is_visible() {
            painter.set_opacity(if car.is_retired() {
                RETIRED_OPACITY
            } else {
                1.0
            });
            window.car(painter, &car.pose(blend), None);
        }
    }
    painter.set_opacity(1.0);
}
