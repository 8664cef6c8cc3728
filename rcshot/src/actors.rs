//! Shots of people, animals and road cars.

use std::collections::BTreeSet;

use anyhow::Context;
use rccars_physics::{Placement, UP};
use rccars_sim::camera::Viewpoint;
use rccars_sim::world::{Figure, Kind};
use rccars_sim::{heading, ticks_in};

use crate::args::Actors;
use crate::report;
use crate::session::Session;

/// The camera's height above its subject's origin, divided by its distance.
pub(crate) const RISE: f32 = 0.35;
/// The camera's default distances from a character and from a vehicle, in metres.
const CHARACTER_DISTANCE: f32 = 2.5;
const VEHICLE_DISTANCE: f32 = 8.0;

/// Runs the characters with the car held in front of the one that `--actor` names, and returns a
/// view of that character.
pub(crate) fn watch_character(
    session: &mut Session,
    args: &Actors,
) -> anyhow::Result<Option<Viewpoint>> {
    let Some(name) = &args.actor else {
        return Ok(None);
    };
    let index = find_character(session, name)?;
    for _ in 0..ticks_in(args.actor_time) {
        let actor = character(session, index);
        let track = session.race().assets().track();
        let front = heading(actor.yaw());
        match track.ground_under(actor.position() + front * args.actor_car) {
            Some(ground) => session.step_holding(Placement::facing(ground.point, -front)),
            None => session.step_unattended(),
        }
    }
    let actor = character(session, index);
    report!("actor: {}", describe(actor));
    Ok(Some(view_of(
        actor,
        args.actor_side,
        args.actor_dist.unwrap_or(CHARACTER_DISTANCE),
        RISE,
    )))
}

fn find_character(session: &Session, name: &str) -> anyhow::Result<usize> {
    let names = || {
        session
            .race()
            .world()
            .characters()
            .map(|figure| figure.object().name())
    };
    names()
        .position(|found| found.eq_ignore_ascii_case(name))
        .with_context(|| {
            let known = Vec::from_iter(BTreeSet::from_iter(names())).join(", ");
            format!(
                "there is no actor called {name:?}; the shot has {}",
                if known.is_empty() { "none" } else { &known }
            )
        })
}

fn character(session: &Session, index: usize) -> &Figure {
    session
        .race()
        .world()
        .characters()
        .nth(index)
        .expect("the list of characters never changes")
}

/// Runs and lists the traffic, and returns the view of the chosen vehicle if that is on the road.
pub(crate) fn watch_traffic(session: &mut Session, args: &Actors) -> Option<Viewpoint> {
    if let Some(seconds) = args.traffic {
        for _ in session.race().ticks()..ticks_in(seconds) {
            session.step_unattended();
        }
        let traffic = session.race().world().traffic();
        report!(
            "vehicles on the road: {} of {}",
            traffic.on_the_road().count(),
            traffic.vehicles().len()
        );
        for (index, vehicle) in traffic.on_the_road().enumerate() {
            report!("  {index}: {}", describe(vehicle.figure()));
        }
    }
    let vehicle = session
        .race()
        .world()
        .traffic()
        .on_the_road()
        .nth(args.traffic_car?)?;
    Some(view_of(
        vehicle.figure(),
        args.actor_side,
        args.actor_dist.unwrap_or(VEHICLE_DISTANCE),
        args.actor_rise,
    ))
}

fn view_of(figure: &Figure, side_degrees: f32, distance: f32, rise: f32) -> Viewpoint {
    let aim = match figure.object().kind() {
        Kind::RoadCar => 1.0,
        kind if kind.is_animal() => 0.1,
        _ => 0.8,
    };
    let bearing = figure.yaw() + side_degrees.to_radians();
    Viewpoint::around(
        figure.position() + UP * aim,
        bearing,
        distance,
        rise * distance - aim,
    )
}

fn describe(figure: &Figure) -> String {
    let object = figure.object();
    let at = figure.position();
    let yaw = figure.yaw().to_degrees();
    let hidden = if figure.is_visible() {
        ""
    } else {
        ", not in sight as no car has woken it"
    };
    format!(
        "{} ({}) at {:.2} {:.2} {:.2}, yaw {yaw:.0}{hidden}",
        object.name(),
        object.model_name(),
        at.x,
        at.y,
        at.z
    )
}
