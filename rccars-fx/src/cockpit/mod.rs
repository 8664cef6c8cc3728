//! What is laid over the race: clock, place, lap, gauges, map, messages, the arrow and the results.
//!
//! It is made from the install's own art, fonts and language. Where art is missing, numbers and
//! messages are plain text, so a race is always readable.

mod arrow;
mod beacon;
mod gauge;
mod layout;
mod map;
mod message;
mod news;
mod readouts;
mod results;
mod route_map;
mod seat;
mod spheres;
mod split;
mod tags;

use std::sync::Arc;

use nalgebra::Point3;
use rccars_formats::{Install, Warnings};
use rccars_physics::KMH;
use rccars_sim::career::RecordKind;
use rccars_sim::{Event, Phase, Race, Seats, TICK};

use self::arrow::ArrowArt;
use self::beacon::Beacon;
use self::gauge::{Gauge, GaugeArt};
use self::layout::Layout;
use self::map::MapArt;
use self::message::{Message, MessageArt};
use self::news::News;
use self::readouts::Readouts;
use self::results::Results;
use self::seat::Seat;
use self::spheres::Spheres;
use crate::draw::{Frame, Rect};
use crate::ui::{Align, Kit, Painter, Picture, Screen};

/// The size of a cockpit that shares the screen, over that of a whole one.
const SPLIT_SCALE: f32 = 0.68;
/// What is said of a player who has left the race.
const RETIRED: &str = "Retired";
/// Of such a car on the map.
const RETIRED_OPACITY: f32 = 0.35;

/// Which of the optional parts are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Switches {
    /// The direction arrow. A split screen never has it.
    pub arrow: bool,
    /// The map.
    pub map: bool,
    /// Lines of news about the cars.
    pub news: bool,
    /// The names over the other players' cars. Off at first.
    pub name_tags: bool,
    /// The table at the end of the race. Without it, nothing is laid over the picture by then.
    pub results: bool,
    /// The spheres in which checkpoints are passed: a developer's aid.
    pub spheres: bool,
    /// "Pause", in place of any other message.
    pub paused: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            arrow: true,
            map: true,
            news: true,
            name_tags: false,
            results: true,
            spheres: false,
            paused: false,
        }
    }
}

/// The cockpits of the players who sit at this machine. Methods name a seat by its place among them.
/// [`tick`](Self::tick) it after each step of the race.
#[derive(Debug)]
pub struct Cockpit {
    /// May change at any time.
    pub switches: Switches,
    kit: Arc<Kit>,
    layout: Layout,
    readouts: Readouts,
    gauges: GaugeArt,
    map: Option<MapArt>,
    messages: MessageArt,
    arrow: Option<ArrowArt>,
    bracket: Option<Picture>,
    beacon: Beacon,
    spheres: Spheres,
    /// By view.
    seats: Vec<Seat>,
    news: News,
    results: Results,
}

impl Cockpit {
    /// Loads the art for these `seats` in `race`. Whatever is missing is a warning.
    pub fn load(
        install: &Install,
        kit: &Arc<Kit>,
        race: &Race,
        seats: &Seats,
        warnings: &mut Warnings,
    ) -> Self {
        let layout = Layout::load(install, warnings);
        Self {
            switches: Switches::default(),
            kit: Arc::clone(kit),
            readouts: Readouts::load(kit, warnings),
            gauges: GaugeArt::load(kit, layout.gauge_angles, warnings),
            map: MapArt::load(kit, race.assets(), warnings),
            messages: MessageArt::load(kit, warnings),
            arrow: ArrowArt::load(install, kit, warnings),
            bracket: kit
                .art("overtaking", warnings)
                .map(|art| art.texels([50.0, 14.0, 86.0, 116.0], [128.0; 2])),
            beacon: Beacon::load(install, kit, warnings),
            spheres: Spheres::new(),
            seats: seats.iter().copied().map(Seat::new).collect(),
            news: News::default(),
            results: Results::load(kit, race, seats, warnings),
            layout,
        }
    }

    /// Shows `face` for a seat's player in the results.
    pub fn set_face(&mut self, seat: usize, face: Option<Picture>) {
        if let Some(seat) = self.seats.get(seat) {
            self.results.set_face(seat.car, face);
        }
    }

    /// Shows `face` in the results for any of the race's cars.
    pub fn set_car_face(&mut self, car: usize, face: Option<Picture>) {
        self.results.set_face(car, face);
    }

    /// Becomes the cockpit of other `seats`, as when a spectator picks another car. Their messages
    /// and hints start afresh; the news and the faces stay.
    pub fn set_seats(&mut self, seats: &Seats) {
        self.seats = seats.iter().copied().map(Seat::new).collect();
        self.results.seats = seats.clone();
    }

    /// Adds the news that a seat's player has set a record of `seconds`. A prize is no news.
    pub fn announce_record(&mut self, seat: usize, kind: RecordKind, seconds: f32) {
        if let Some(seat) = self.seats.get(seat) {
            self.news.post_record(seat.car, kind, seconds);
        }
    }

    /// Whether a seat's car has gone nowhere for two seconds on a pedal.
    pub fn is_stuck(&self, seat: usize) -> bool {
        self.seats.get(seat).is_some_and(Seat::is_stuck)
    }

    /// Sets the words that a seat shows while [stuck](Self::is_stuck). They should name the reset key.
    pub fn set_stuck_hint(&mut self, seat: usize, hint: String) {
        if let Some(seat) = self.seats.get_mut(seat) {
            seat.stuck_hint = hint;
        }
    }

    /// Follows the tick that `race` has just made.
    pub fn tick(&mut self, race: &Race) {
        let has_restarted = race.events().contains(&Event::Restarted);
        if has_restarted {
            self.news = News::default();
        }
        for seat in &mut self.seats {
            if has_restarted {
                *seat = Seat::new(seat.car);
            }
            seat.tick(race);
            if self.switches.name_tags {
                seat.tags.tick(race, seat.car);
            }
        }
        self.news.tick(race);
        self.results.age = if race.phase() == Phase::Results {
            self.results.age + TICK
        } else {
            0.0
        };
    }

    /// Draws over a frame that has a view for each seat. `blend` is the share of the way from the
    /// previous tick to the latest.
    pub fn draw(&self, race: &Race, blend: f32, frame: &mut Frame) {
        self.draw_in_world(race, frame);
        let whole = Screen::new(frame.area());
        if race.phase() == Phase::Results {
            if self.switches.results {
                self.results.draw(
                    &mut self.kit.painter(&mut frame.canvas, whole.centred()),
                    race,
                );
            }
            return;
        }

        let is_split = self.seats.len() > 1;
        for (index, seat) in self.seats.iter().enumerate().take(frame.views().len()) {
            let screen = if is_split {
                whole.within(frame.views()[index].viewport, SPLIT_SCALE)
            } else {
                whole
            };
            if self.switches.name_tags {
                let placement = screen.centred();
                let tags =
                    seat.tags
                        .in_view(race, seat.car, blend, &frame.views()[index], placement);
                tags::draw(
                    &mut self.kit.painter(&mut frame.canvas, placement),
                    race,
                    &tags,
                );
            }
            self.draw_seat(race, seat, blend, screen, frame);
        }
        if is_split {
            split::draw_bar(
                &mut self.kit.painter(&mut frame.canvas, whole.centred()),
                race,
                &self.seats,
            );
        } else if !self.seats.is_empty() && !frame.views().is_empty() {
            if self.switches.news {
                self.news.draw(
                    &mut self
                        .kit
                        .painter(&mut frame.canvas, whole.pinned(Align::Start, Align::Centre)),
                    race,
                );
            }
            if self.switches.arrow && race.route().is_some() {
                self.draw_arrow(whole, frame);
            }
        }
    }

    /// Draws only what stands in the world: the sign over each seat's next checkpoint, and the
    /// spheres. [`draw`](Self::draw) includes it.
    pub fn draw_in_world(&self, race: &Race, frame: &mut Frame) {
        if !frame.preloads().is_empty() {
            self.preload(frame);
        }
        let Some(route) = race.route() else { return };
        for (view, seat) in frame.views_mut().iter_mut().zip(&self.seats) {
            let Some(car) = race.cars().get(seat.car) else {
                continue;
            };
            let course = car.course();
            if !course.is_finished() {
                self.beacon.draw(
                    view,
                    route.checkpoint(course.target()).position.into(),
                    course.target() == 0,
                    race.time(),
                );
            }
            if let Some(player) = car.player().filter(|_| self.switches.spheres) {
                let guide = route.point(player.guidance().guide_point());
                self.spheres
                    .draw(view, route, course, guide.position.into(), seat.since_pass);
            }
        }
    }

    /// Joins the presenter's requests in the race's first frame.
    fn preload(&self, frame: &mut Frame) {
        self.kit.preload(frame);
        for material in self.beacon.materials() {
            frame.preload(material);
        }
        if let Some(arrow) = &self.arrow {
            arrow.preload(frame);
        }
    }

    fn draw_seat(&self, race: &Race, seat: &Seat, blend: f32, screen: Screen, frame: &mut Frame) {
        let Some(racer) = race.cars().get(seat.car) else {
            return;
        };
        let layout = &self.layout;
        let mut paint = |across, down, draw: &dyn Fn(&mut Painter)| {
            draw(
                &mut self
                    .kit
                    .painter(&mut frame.canvas, screen.pinned(across, down)),
            )
        };

        paint(Align::Start, Align::Start, &|painter| {
            self.readouts.draw_place(painter, layout, race, racer)
        });
        paint(Align::End, Align::Start, &|painter| {
            self.readouts.draw_lap(painter, layout, race, racer);
            self.draw_map(painter, race, seat.car, blend);
        });
        let car = racer.car();
        let top_speed = car.params().engine.boost_top_speed * car.tuning().speed;
        paint(Align::Start, Align::End, &|painter| {
            self.gauges.draw(
                painter,
                Gauge::Turbo,
                car.turbo(),
                car.tuning().turbo_capacity,
            )
        });
        paint(Align::End, Align::End, &|painter| {
            self.gauges.draw(
                painter,
                Gauge::Speed,
                car.forward_speed().abs() * KMH,
                top_speed * KMH,
            )
        });
        paint(Align::Centre, Align::Start, &|painter| {
            if self.seats.len() == 1 {
                readouts::draw_clock(painter, layout, race.shown_time(seat.car));
            }
            readouts::draw_lap_time(painter, layout, racer.course(), seat.since_lap);
            if let Some(shown) = if self.switches.paused {
                Some((Message::Pause, 1.0))
            } else {
                seat.message.shown()
            } {
                self.messages
                    .draw(painter, shown, [Screen::SIZE[0] / 2.0, layout.message_y]);
            }
            if seat.is_stuck() && !seat.stuck_hint.is_empty() {
                readouts::draw_hint(painter, layout, &seat.stuck_hint);
            }
        });
    }

    fn draw_map(&self, painter: &mut Painter, race: &Race, player: usize, blend: f32) {
        let Some(map) = self.map.as_ref().filter(|_| self.switches.map) else {
            return;
        };
        let own = race.cars()[player].pose(blend);
        let window = map.draw(
            painter,
            self.layout.map,
            Point3::from(own.translation.vector),
        );
        let target = race.cars()[player].course().target();
        let checkpoints = race
            .route()
            .into_iter()
            .flat_map(|route| route.points())
            .filter(|point| point.is_checkpoint);
        for (index, point) in checkpoints.enumerate() {
            window.checkpoint(painter, point.position.into(), index == target, race.time());
        }
        for (_, other) in race
            .cars()
            .iter()
            .enumerate()
            .filter(|&(index, car)| index != player && car.is_visible())
        {
            painter.set_opacity(if other.is_retired() {
                RETIRED_OPACITY
            } else {
                1.0
            });
            window.car(painter, &other.pose(blend), false);
        }
        painter.set_opacity(1.0);
        window.car(painter, &own, true);
    }

    fn draw_arrow(&self, screen: Screen, frame: &mut Frame) {
        let Some(art) = &self.arrow else { return };
        let placement = screen.pinned(Align::Centre, Align::End);
        if let Some(bracket) = &self.bracket {
            let mut painter = self.kit.painter(&mut frame.canvas, placement);
            let [x, y] = self.layout.bracket;
            let size = [36.0 * 0.9, 102.0 * 0.9];
            painter.picture(bracket, Rect::centred([x, y], size));
            painter.picture(
                &bracket.mirrored(),
                Rect::centred([Screen::SIZE[0] - x, y], size),
            );
        }
        art.draw(frame, placement, &self.seats[0].arrow);
    }
}

/// What a car's driver is called, in the kit's language.
fn driver_name<'a>(kit: &'a Kit, race: &'a Race, car: usize) -> &'a str {
    race.cars()[car].driver().name_in(kit.language())
}

#[cfg(test)]
mod tests;
