//! The HUD: clock, place, lap, times, gauges, map, messages, the arrow and the results.
//!
//! It is made from the install's own art, fonts and language. Where art is missing, numbers and
//! messages are plain text, so a race is always readable.

mod arrow;
mod banner;
mod beacon;
mod dial;
mod gauge;
mod layout;
mod map;
mod margins;
mod medal;
mod message;
mod news;
mod palette;
mod readouts;
mod results;
mod route_map;
mod seat;
mod spheres;
mod split;
mod standings;
mod tags;
mod times;
mod view;

use std::sync::Arc;

use rccars_formats::{Install, Warnings};
use rccars_sim::career::RecordKind;
use rccars_sim::{Event, Medal, Phase, Race, Seats, TICK};

use self::arrow::ArrowArt;
use self::beacon::Beacon;
use self::dial::Dial;
use self::gauge::GaugeArt;
use self::layout::{Layout, Portion};
use self::map::MapArt;
pub use self::medal::{draw_medal, medal_name};
use self::message::MessageArt;
use self::news::News;
use self::readouts::Readouts;
pub use self::results::Award;
use self::results::Results;
use self::seat::Seat;
use self::spheres::Spheres;
use self::split::Bar;
use self::view::SeatView;
use crate::draw::{Frame, Rect};
use crate::ui::{Align, Kit, Picture, Screen};

/// Which of the optional parts are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Switches {
    /// The direction arrow.
    pub arrow: bool,
    /// The map.
    pub map: bool,
    /// The running lap, the best, the next medal, the splits and the gaps.
    pub times: bool,
    /// Lines of news about the cars.
    pub news: bool,
    /// The names over the other players' cars. Off by default.
    pub name_tags: bool,
    /// The table at the end of the race. If this is off, nothing at all is drawn once the race has
    /// ended.
    pub results: bool,
    /// The spheres in which checkpoints are passed: a developer's aid.
    pub spheres: bool,
    /// "Pause", in place of any other message.
    pub paused: bool,
    /// Names a winning seat instead of saying "You win!", as for a replay. Off by default.
    pub watching: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            arrow: true,
            map: true,
            times: true,
            news: true,
            name_tags: false,
            results: true,
            spheres: false,
            paused: false,
            watching: false,
        }
    }
}

/// The cockpits of the players who sit at this machine. Methods name a seat by its place among them.
/// [`tick`](Self::tick) it after each step of the race.
#[derive(Debug)]
pub struct Cockpit {
    /// Which optional parts are shown. They may change at any time.
    pub switches: Switches,
    kit: Arc<Kit>,
    layout: Layout,
    readouts: Readouts,
    gauges: GaugeArt,
    /// The dial and the bar of a split screen, loaded only for several seats.
    split: Option<(Dial, Bar)>,
    map: Option<MapArt>,
    messages: MessageArt,
    arrow: Option<ArrowArt>,
    bracket: Option<Picture>,
    beacon: Beacon,
    spheres: Spheres,
    /// The state of each seat's cockpit.
    seats: Vec<Seat>,
    news: News,
    results: Results,
    /// The race's tick count when the cockpit last saw it.
    ticks: u32,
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
            split: load_split(kit, seats),
            map: MapArt::load(kit, race, warnings),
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
            ticks: race.ticks(),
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

    /// Changes to other `seats`, as when a spectator picks another car. Their messages and hints
    /// are reset, while the news and the faces stay.
    pub fn set_seats(&mut self, seats: &Seats) {
        self.seats = seats.iter().copied().map(Seat::new).collect();
        self.results.seats = seats.clone();
        self.split = self.split.take().or_else(|| load_split(&self.kit, seats));
    }

    /// Shows a seat the medal that it can earn next, and the time for that in seconds.
    pub fn set_medal_target(&mut self, seat: usize, target: Option<(Medal, f32)>) {
        if let Some(seat) = self.seats.get_mut(seat) {
            seat.medal = target;
        }
    }

    /// Lists what the race has earned under the title of the results, until it is restarted.
    pub fn set_awards(&mut self, awards: Vec<Award>) {
        self.results.awards = awards;
    }

    /// Adds the news that a seat's player has set a record of `seconds`. A [`RecordKind::Prize`] is
    /// not announced.
    pub fn announce_record(&mut self, seat: usize, kind: RecordKind, seconds: f32) {
        if let Some(seat) = self.seats.get(seat) {
            self.news.post_record(seat.car, kind, seconds);
        }
    }

    /// Whether a seat's car has hardly moved in two seconds of throttle or reverse.
    pub fn is_stuck(&self, seat: usize) -> bool {
        self.seats.get(seat).is_some_and(Seat::is_stuck)
    }

    /// Follows the tick that `race` has just made. If it has jumped to another moment, as a replay
    /// may, the messages and the news end as on a restart.
    pub fn tick(&mut self, race: &Race) {
        let has_restarted = race.events().contains(&Event::Restarted);
        if has_restarted {
            self.results.awards.clear();
        }
        let must_reset = has_restarted || race.has_jumped_since(self.ticks);
        self.ticks = race.ticks();
        if must_reset {
            self.news = News::default();
        }
        for seat in &mut self.seats {
            if must_reset {
                seat.reset();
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
                    self.switches.watching,
                );
            }
            return;
        }

        let views = self.seats.len().min(frame.views().len());
        for index in 0..views {
            self.draw_seat(race, index, blend, frame);
        }
        if views == 3 {
            let [right, lower] = [1, 2].map(|view| frame.views()[view].viewport);
            let free = Rect {
                y: lower.y,
                ..right
            };
            let placement = Portion::of(3, 4).screen(whole, free).centred();
            let painter = &mut self.kit.painter(&mut frame.canvas, placement);
            view::draw_free_quarter(painter, self, race, blend);
        }
        if let Some((_, bar)) = self.split.as_ref().filter(|_| views > 1) {
            let painter = &mut self.kit.painter(&mut frame.canvas, whole.centred());
            bar.draw(painter, race, &self.seats);
        } else if views == 1 && self.switches.news {
            let placement = whole.pinned(Align::Start, Align::Centre);
            self.news
                .draw(&mut self.kit.painter(&mut frame.canvas, placement), race);
        }
    }

    fn draw_seat(&self, race: &Race, index: usize, blend: f32, frame: &mut Frame) {
        let seat = &self.seats[index];
        let Some(racer) = race.cars().get(seat.car) else {
            return;
        };
        let viewport = frame.views()[index].viewport;
        let portion = Portion::of(index, self.seats.len());
        let screen = portion.screen(Screen::new(frame.area()), viewport);
        if self.switches.name_tags {
            let placement = screen.centred();
            let tags = seat
                .tags
                .in_view(race, seat.car, blend, &frame.views()[index], placement);
            tags::draw(
                &mut self.kit.painter(&mut frame.canvas, placement),
                race,
                &tags,
            );
        }
        // Nothing may spill into a neighbour's view.
        frame
            .canvas
            .set_clip((portion != Portion::Whole).then_some(viewport));
        let view = SeatView {
            cockpit: self,
            race,
            index,
            racer,
            portion,
            screen,
            viewport,
            blend,
        };
        view.draw(frame);
        frame.canvas.set_clip(None);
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
            // The computer's cars keep no target.
            if car.player().is_some() && !course.is_finished() {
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

    /// Adds the cockpit's art to a frame in which the presenter preloads.
    fn preload(&self, frame: &mut Frame) {
        self.kit.preload(frame);
        for material in self.beacon.materials() {
            frame.preload(material);
        }
        if let Some(arrow) = &self.arrow {
            arrow.preload(frame);
        }
        frame.preload_textures(self.map.as_ref().map(|art| &art.map.texture));
        if let Some((dial, _)) = &self.split {
            frame.preload_textures(dial.pictures().map(|picture| &picture.texture));
        }
    }
}

fn load_split(kit: &Kit, seats: &Seats) -> Option<(Dial, Bar)> {
    (seats.len() > 1).then(|| (Dial::load(kit), Bar::load(kit)))
}

/// What a car's driver is called, in the kit's language.
fn driver_name<'a>(kit: &'a Kit, race: &'a Race, car: usize) -> &'a str {
    kit.driver_name(race.cars()[car].driver())
}

#[cfg(test)]
mod tests;
