//! Short lines on what has happened to each car.

use std::fmt::Display;

use arrayvec::ArrayVec;
use rccars_formats::text::fill;
use rccars_physics::car::ReturnCause;
use rccars_sim::career::RecordKind;
use rccars_sim::world::WorldEvent;
use rccars_sim::{Event, Race, RaceTime, TICK};

use super::driver_name;
use crate::draw::Rect;
use crate::ui::{Face, Painter, Style};
use crate::{msgid, tr};

const AREA: Rect = Rect::new(20.0, 260.0, 400.0, 170.0);
const MOST_LINES: usize = 5;
const LIFE: f32 = 5.0;
const FADE: f32 = 0.4;
/// The text of "lap n" has the id n + this.
const LAP_TEXTS: u32 = 3;
/// The ids of later laps are those of other texts.
const LAST_NAMED_LAP: u32 = 7;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Story {
    RecordLap(f32),
    RecordRace(f32),
    /// Something that the world did to it, by the id of its text.
    Mishap(u32),
    Drowned,
    Finished,
    OutOfRange,
    Lap(u32),
}

impl Story {
    /// The id of its text, and the built-in one.
    fn template(self) -> (u32, &'static str) {
        match self {
            Self::RecordLap(_) => (20100, msgid!("%s sets a lap record: %s")),
            Self::RecordRace(_) => (20101, msgid!("%s sets a race record: %s")),
            Self::Mishap(id @ 20102) => (id, msgid!("%s has been shot")),
            Self::Mishap(id @ 20103) => (id, msgid!("%s is sent flying")),
            Self::Mishap(id @ 20104) => (id, msgid!("%s met the traffic")),
            Self::Mishap(id @ 20109) => (id, msgid!("%s ran into a dog")),
            Self::Mishap(id) => (id, msgid!("%s is in trouble")),
            Self::Drowned => (20105, msgid!("%s went for a swim")),
            Self::Finished => (20106, msgid!("%s has finished")),
            Self::OutOfRange => (20107, msgid!("%s lost the signal")),
            Self::Lap(_) => (20108, msgid!("%s completes %s")),
        }
    }
}

#[derive(Debug)]
struct Line {
    car: usize,
    story: Story,
    age: f32,
}

#[derive(Debug, Default)]
pub(super) struct News(ArrayVec<Line, MOST_LINES>);

impl News {
    pub(super) fn tick(&mut self, race: &Race) {
        self.0.retain(|line| {
            line.age += TICK;
            line.age < LIFE
        });
        for (id, car) in race
            .world()
            .events()
            .iter()
            .filter_map(WorldEvent::log_text)
        {
            self.post(car, Story::Mishap(id));
        }
        for event in race.events() {
            match *event {
                Event::Returned {
                    car,
                    cause: ReturnCause::Drowned,
                    ..
                } => self.post(car, Story::Drowned),
                Event::Returned {
                    car,
                    cause: ReturnCause::ResetVolume,
                    ..
                } => self.post(car, Story::OutOfRange),
                Event::Finished { car, .. } => self.post(car, Story::Finished),
                Event::LapCompleted { car, lap, .. }
                    if !race.cars()[car].course().is_finished() =>
                {
                    self.post(car, Story::Lap(lap))
                }
                _ => {}
            }
        }
    }

    pub(super) fn post_record(&mut self, car: usize, kind: RecordKind, seconds: f32) {
        match kind {
            RecordKind::Lap => self.post(car, Story::RecordLap(seconds)),
            RecordKind::Race(_) => self.post(car, Story::RecordRace(seconds)),
            RecordKind::Prize => {}
        }
    }

    fn post(&mut self, car: usize, story: Story) {
        if self.0.is_full() {
            self.0.remove(0);
        }
        self.0.push(Line {
            car,
            story,
            age: 0.0,
        });
    }

    pub(super) fn draw(&self, painter: &mut Painter, race: &Race) {
        let kit = painter.kit();
        let style = Style::new(Face::Small);
        for (row, line) in self
            .0
            .iter()
            .filter(|line| line.car < race.cars().len())
            .enumerate()
        {
            let (id, builtin) = line.story.template();
            let area = Rect {
                y: AREA.y + row as f32 * style.height(),
                height: style.height(),
                ..AREA
            };
            painter.set_opacity((LIFE - line.age) / FADE);
            let mut write = |detail: &dyn Display| {
                painter.label(
                    fill(
                        kit.text(id, builtin),
                        &[&driver_name(kit, race, line.car), detail],
                    ),
                    area,
                    style,
                );
            };
            match line.story {
                Story::RecordLap(time) | Story::RecordRace(time) => write(&RaceTime(time)),
                Story::Lap(lap) => match kit
                    .language()
                    .text(LAP_TEXTS + lap)
                    .filter(|_| lap <= LAST_NAMED_LAP && kit.is_install_translated())
                {
                    Some(words) => write(&words),
                    None => write(&tr!(kit, "lap {lap}", lap = lap)),
                },
                Story::Mishap(_) | Story::Drowned | Story::Finished | Story::OutOfRange => {
                    write(&"")
                }
            }
        }
    }
}
