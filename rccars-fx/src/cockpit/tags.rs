//! The names over the other players' cars.

use arrayvec::ArrayVec;
use rccars_physics::{UP, Vec3};
use rccars_sim::{MAX_PLAYERS, Race, RaceCar, TICK};

use super::driver_name;
use crate::draw::{Rect, Rgba, View, WHITE};
use crate::math::{mix, ramp, toward};
use crate::tr;
use crate::ui::{Align, Face, Painter, Placement, Style};

/// From the top of a car to its tag, in metres.
const LIFT: f32 = 0.04;
/// A tag shrinks from the first of these scales to the second between these distances, in metres.
const SCALES: [f32; 2] = [1.05, 0.75];
const SHRINKING: [f32; 2] = [2.0, 15.0];
/// A tag fades in between the first two distances, so that the name of a car just behind does not
/// appear over the player's own. It fades out between the other two. They are in metres.
const APPEARING: [f32; 2] = [0.7, 1.0];
const FADING: [f32; 2] = [25.0, 40.0];
/// How long a tag takes to fade out when its car is hidden, and to come back, in seconds.
const HIDING_SECONDS: f32 = 0.2;
/// A tag is invisible once a nearer tag covers this share of it.
const MOST_COVERED: f32 = 0.15;
/// A tag's measures at a scale of 1, in units. A name that is too wide is written smaller.
const HEIGHT: f32 = 26.0;
const WIDEST: f32 = 220.0;
const PADDING: f32 = 9.0;
const PLATE: Rgba = [10, 16, 34, 170];
const RETIRED_COLOUR: Rgba = [185, 190, 200, 255];

/// How clearly one seat sees each player's car, from 0 if the track hides it to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tags([f32; MAX_PLAYERS]);

impl Default for Tags {
    fn default() -> Self {
        Self([1.0; MAX_PLAYERS])
    }
}

/// One name, ready to lay out.
pub(super) struct Tag {
    car: usize,
    /// The middle of its lower edge, in units.
    foot: [f32; 2],
    /// From the eye, in metres.
    distance: f32,
    opacity: f32,
}

impl Tags {
    /// Follows one tick from the camera of the car `own`.
    pub(super) fn tick(&mut self, race: &Race, own: usize) {
        let eye = race.camera(own, 1.0).eye;
        for (index, car) in others(race, own) {
            let is_hidden = race.assets().track().crosses(eye, anchor(car, 1.0));
            let goal = if is_hidden { 0.0 } else { 1.0 };
            self.0[index] = toward(self.0[index], goal, TICK / HIDING_SECONDS);
        }
    }

    /// The tags that lie in the `view` of the car `own`, nearest first.
    pub(super) fn in_view(
        &self,
        race: &Race,
        own: usize,
        blend: f32,
        view: &View,
        placement: Placement,
    ) -> ArrayVec<Tag, MAX_PLAYERS> {
        let frustum = view.frustum();
        let tag = |(index, car): (usize, &RaceCar)| {
            let point = anchor(car, blend).into();
            let pixel = view
                .project(&point)
                .filter(|_| frustum.sees_sphere(&point, 0.0))?;
            let distance = (point - view.camera.eye).norm();
            let opacity = self.0[index]
                * ramp(APPEARING[0], APPEARING[1], distance)
                * (1.0 - ramp(FADING[0], FADING[1], distance));
            (opacity > 0.0).then(|| Tag {
                car: index,
                foot: placement.to_units(pixel),
                distance,
                opacity,
            })
        };
        let mut tags: ArrayVec<_, _> = others(race, own).filter_map(tag).collect();
        tags.sort_unstable_by(|a: &Tag, b| a.distance.total_cmp(&b.distance));
        tags
    }
}

/// Draws `tags`, which come nearest first. One that would lie under a nearer one gives way.
pub(super) fn draw(painter: &mut Painter, race: &Race, tags: &[Tag]) {
    let mut drawn = ArrayVec::<(Rect, f32), MAX_PLAYERS>::new();
    for tag in tags {
        let name = driver_name(painter.kit(), race, tag.car);
        let car = &race.cars()[tag.car];
        let retired = tr!(painter, "Retired");
        let (words, colour) = if car.is_retired() && !car.course().is_finished() {
            (format_args!("{name} ({retired})"), RETIRED_COLOUR)
        } else {
            (format_args!("{name}"), WHITE)
        };
        let shrunk = ramp(SHRINKING[0], SHRINKING[1], tag.distance);
        let scale = mix(SCALES[0], SCALES[1], shrunk);
        let style = Style::new(Face::Small)
            .scaled(scale)
            .aligned(Align::Centre)
            .coloured(colour);
        let width = painter.measure(words, style).min(WIDEST * scale);
        let height = HEIGHT * scale;
        let centre = [tag.foot[0], tag.foot[1] - height / 2.0];
        let plate = Rect::centred(centre, [width + 2.0 * PADDING * scale, height]);
        let mut opacity = tag.opacity;
        for (nearer, strength) in &drawn {
            opacity *= 1.0 - strength * ramp(0.0, MOST_COVERED, covered_share(&plate, nearer));
        }
        if opacity > 0.0 {
            drawn.push((plate, opacity));
            painter.set_opacity(opacity);
            painter.rounded(plate, height / 2.0, PLATE);
            painter.label(words, Rect::centred(centre, [width, height]), style);
        }
    }
}

fn others(race: &Race, own: usize) -> impl Iterator<Item = (usize, &RaceCar)> {
    let cars = race.cars().iter().enumerate();
    cars.filter(move |&(index, car)| index != own && car.player().is_some())
}

/// The point of the world that a car's tag stands on.
fn anchor(car: &RaceCar, blend: f32) -> Vec3 {
    let shell = car.car().params().shape.shell;
    let centre = car.pose(blend).transform_point(&shell.centre().into());
    centre.coords + UP * (shell.size().y / 2.0 + LIFT)
}

/// The share of `area` that lies under `cover`.
fn covered_share(area: &Rect, cover: &Rect) -> f32 {
    let across = (area.x + area.width).min(cover.x + cover.width) - area.x.max(cover.x);
    let down = (area.y + area.height).min(cover.y + cover.height) - area.y.max(cover.y);
    across.max(0.0) * down.max(0.0) / (area.width * area.height)
}
