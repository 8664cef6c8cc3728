//! `race`: the route, and the rules of laps tried on it with a car that glides.

use std::fmt::{self, Display};

use rccars_formats::catalog::CarModel;
use rccars_formats::{Install, Warnings};
use rccars_physics::{Placement, UP, Vec3};
use rccars_sim::course::{Course, Guidance};
use rccars_sim::route::Route;
use rccars_sim::{Command, Event, MAX_LAPS, Race, TICK, TICKS_PER_SECOND, TickInput, seconds_in};
use serde::Serialize;

use super::{OrDash, height_over_ground, passed_if, solo_setup};
use crate::loaded_track::LoadedTrack;
use crate::report::{Report, Status, Xyz};
use crate::scenes::{EVERY_TRACK, SceneArg, SceneFile};

/// The glider's speed, m/s.
const SPEED: f32 = 8.0;
const TICKS_PER_LAP: u32 = 240 * TICKS_PER_SECOND;
/// The glider goes backwards for the first time, and the wrong-way warning must not come before the
/// second, s.
const BACKWARDS_TIME: f32 = 10.0;
const WRONG_WAY_DELAY: f32 = 6.0;
/// Passing a checkpoint at this distance must not count, m.
const MISS: f32 = 1.9;
/// How far outside the road the sub-points are passed, m.
const DETOUR: f32 = 2.0;

/// List the route, and test the rules of laps on it with a gliding car
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Exits with 3 if there is no route or a test fails.\n\nExamples:\n  rcinfo demo race\n  rcinfo demo race beach_1 5"
)]
pub(crate) struct Args {
    /// A track's name or path
    #[arg(default_value = EVERY_TRACK)]
    pub(super) scene: SceneArg,
    /// The laps of the first test
    #[arg(default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_LAPS)))]
    laps: u32,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct RouteReport {
    points: Vec<Point>,
    lap_length: f32,
    lap_times: Vec<f32>,
    tests: Vec<Test>,
}

#[derive(Debug, Serialize)]
struct Point {
    name: String,
    position: [f32; 3],
    width: f32,
    height: f32,
    expand: f32,
    over_ground: Option<f32>,
    to_next: f32,
}

#[derive(Debug, Serialize)]
struct Test {
    name: &'static str,
    passed: bool,
    found: String,
}

impl Args {
    pub(super) fn run(
        &self,
        install: &Install,
        file: &SceneFile,
        warnings: &mut Warnings,
    ) -> anyhow::Result<RouteReport> {
        examine(
            &LoadedTrack::load(install, file.path(), warnings)?,
            self.laps,
        )
    }
}

fn examine(track: &LoadedTrack, laps: u32) -> anyhow::Result<RouteReport> {
    let assets = &track.assets;
    let Some(route) = assets.route() else {
        return Ok(RouteReport::default());
    };
    let points = route
        .points()
        .iter()
        .enumerate()
        .map(|(index, point)| Point {
            name: point.name.clone(),
            position: point.position.into(),
            width: point.width,
            height: point.height,
            expand: point.expand,
            over_ground: height_over_ground(assets.track(), point.position),
            to_next: (route.point(index + 1).position - point.position).norm(),
        });
    let glider = |laps| Glider::new(track, route, laps);
    let (along, lap_times) = along_the_markers(glider(laps)?, laps);
    let tests = vec![
        along,
        backwards(glider(1)?),
        beside_the_target(glider(1)?),
        beside_the_sub_points(glider(2)?),
    ];
    Ok(RouteReport {
        points: points.collect(),
        lap_length: route.length(),
        lap_times,
        tests,
    })
}

fn along_the_markers(mut glider: Glider, laps: u32) -> (Test, Vec<f32>) {
    let route = glider.route;
    glider
        .glide((0..=route.points().len() * laps as usize).map(|index| route.point(index).position));
    let done = glider.course().laps_done();
    let wrong = glider.wrong_way_ticks;
    let found = format!("{done} of {laps} laps, {wrong} ticks of wrong way");
    (
        Test {
            name: "Along the markers",
            passed: done == laps && wrong == 0,
            found,
        },
        glider.course().lap_times().to_vec(),
    )
}

fn backwards(mut glider: Glider) -> Test {
    let start = glider.position;
    let second = glider.route.point(1).position;
    let away = Vec3::new(start.x - second.x, 0.0, start.z - second.z)
        .try_normalize(1e-6)
        .unwrap_or(-Vec3::z());
    glider.glide([start + away * SPEED * BACKWARDS_TIME]);
    // Another part of the route may cross the way back and run along it.
    let was_always_wrong = glider.right_way_ticks == 0;
    let began = glider.first_wrong_way.map(seconds_in);
    glider.glide([start]);
    let cleared = !glider.guidance().is_wrong_way();
    let found = match began {
        Some(time) => format!(
            "wrong way after {time:.2} s, {} after the turn",
            if cleared { "cleared" } else { "still on" }
        ),
        None if was_always_wrong => "no wrong way".into(),
        None => "no wrong way, as the point met a part of the route that runs its way".into(),
    };
    Test {
        name: "Backwards",
        passed: cleared && began.map_or(!was_always_wrong, |time| time >= WRONG_WAY_DELAY),
        found,
    }
}

fn beside_the_target(mut glider: Glider) -> Test {
    let marker = glider.route.checkpoint(1);
    let along = glider.route.heading_through(glider.route.index_of(1));
    let beside = marker.position + UP.cross(&along) * MISS;
    glider.position = beside - along * SPEED;
    glider.glide([beside + along * SPEED]);
    let passed = glider.course().last_passed().is_none();
    Test {
        name: "Beside the target",
        passed,
        found: format!(
            "{} {}",
            marker.name,
            if passed { "did not count" } else { "counted" }
        ),
    }
}

fn beside_the_sub_points(mut glider: Glider) -> Test {
    let route = glider.route;
    glider.glide((0..=2 * route.points().len()).map(|index| {
        let point = route.point(index);
        let aside = if point.is_checkpoint {
            0.0
        } else {
            point.guide_width / 2.0 + DETOUR
        };
        point.position + UP.cross(&route.heading_through(index)) * aside
    }));
    let done = glider.course().laps_done();
    let setbacks = glider.guide_setbacks;
    let found = format!("{done} of 2 laps, the guide point went back {setbacks} times");
    Test {
        name: "Beside the sub-points",
        passed: done == 2 && setbacks == 0,
        found,
    }
}

/// A player's car that is carried over the ground. It is in flight, so that no wall, water or reset
/// volume stops it and only the rules of laps apply.
struct Glider<'a> {
    race: Race,
    route: &'a Route,
    position: Vec3,
    first_wrong_way: Option<u32>,
    wrong_way_ticks: u32,
    right_way_ticks: u32,
    guide_setbacks: u32,
}

impl<'a> Glider<'a> {
    fn new(track: &LoadedTrack, route: &'a Route, laps: u32) -> anyhow::Result<Self> {
        let mut setup = solo_setup(track.name(), CarModel::default());
        setup.laps = laps;
        Ok(Self {
            // Without objects and opponents, a race reads nothing that could warn.
            race: track.race(&setup, &mut Warnings::new())?,
            route,
            position: track.assets.start().position,
            first_wrong_way: None,
            wrong_way_ticks: 0,
            right_way_ticks: 0,
            guide_setbacks: 0,
        })
    }

    fn course(&self) -> &Course {
        self.race.cars()[0].course()
    }

    fn guidance(&self) -> &Guidance {
        self.race.cars()[0]
            .player()
            .expect("the first car is the player's")
            .guidance()
    }

    /// Goes straight to each of `corners` in turn, until the time is up.
    fn glide(&mut self, corners: impl IntoIterator<Item = Vec3>) {
        let tick_limit = self.race.setup().laps * TICKS_PER_LAP;
        let mut step = SPEED * TICK;
        for corner in corners {
            let Some(nose) = (corner - self.position).try_normalize(1e-6) else {
                continue;
            };
            while (corner - self.position).norm() >= step && self.race.ticks() < tick_limit {
                self.position += nose * step;
                step = SPEED * TICK;
                self.tick(nose);
            }
            step = (step - (corner - self.position).norm()).max(0.0);
            self.position = corner;
        }
    }

    fn tick(&mut self, nose: Vec3) {
        let mut input = TickInput::default();
        if !self.race.cars()[0].is_flying() {
            input.push(Command::ToggleFlight { player: 0 });
        }
        input.push(Command::Place {
            car: 0,
            at: Placement::facing(self.position, nose),
            speed: 0.0,
        });
        let guide = self.guidance().guide_point();
        self.race.step(&input);

        let has_passed = self
            .race
            .events()
            .iter()
            .any(|event| matches!(event, Event::CheckpointPassed { .. }));
        self.guide_setbacks += u32::from(!has_passed && self.guidance().guide_point() < guide);
        self.right_way_ticks += u32::from(nose.xz().dot(&self.guidance().way_on().xz()) >= 0.0);
        if self.guidance().is_wrong_way() {
            self.wrong_way_ticks += 1;
            self.first_wrong_way.get_or_insert(self.race.ticks());
        }
    }
}

impl Display for RouteReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.points.is_empty() {
            return writeln!(f, "FAILED: the track has no route");
        }
        writeln!(
            f,
            "{:<9} {:<28} width height expand over ground to next",
            "point", "position"
        )?;
        for Point {
            name,
            position,
            width,
            height,
            expand,
            over_ground,
            to_next,
        } in &self.points
        {
            let position = Xyz(*position).to_string();
            let over_ground = OrDash(*over_ground);
            writeln!(
                f,
                "{name:<9} {position:<28} {width:5.1} {height:6.1} {expand:6.1} {over_ground:>11} {to_next:7.1}"
            )?;
        }
        let times: Vec<_> = self
            .lap_times
            .iter()
            .map(|time| format!("{time:.2} s"))
            .collect();
        writeln!(
            f,
            "Lap length {:.1} m; at {SPEED} m/s the laps take {}",
            self.lap_length,
            times.join(", ")
        )?;
        for Test {
            name,
            passed,
            found,
        } in &self.tests
        {
            writeln!(
                f,
                "{name}: {} ({found})",
                if *passed { "ok" } else { "FAILED" }
            )?;
        }
        Ok(())
    }
}

impl Report for RouteReport {
    fn status(&self) -> Status {
        passed_if(
            !self.tests.is_empty() && self.tests.iter().all(|test| test.passed),
            Status::CheckFailed,
        )
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rccars_formats::MemorySource;
    use rccars_physics::TrackBuilder;
    use rccars_sim::Assets;
    use rccars_sim::route::RoutePoint;

    use super::*;

    fn square(height: f32) -> RouteReport {
        let corners = [(0.0, 0.0), (0.0, 40.0), (40.0, 40.0), (40.0, 0.0)];
        let points = corners.map(|(x, z)| RoutePoint::new("cp", Vec3::new(x, height, z), true));
        let track = TrackBuilder::new().plane(200.0, None).build();
        let assets = Assets::from_parts(track, Route::new(points.to_vec()), Placement::default());
        let track = LoadedTrack {
            install: &Install::from_source(MemorySource::new()),
            scenes: rccars_sim::Scenes::default(),
            assets: Arc::new(assets),
        };
        examine(&track, 3).unwrap()
    }

    #[test]
    fn a_square_of_160_metres_takes_twenty_seconds() {
        let report = square(0.0);
        assert_eq!(
            (report.lap_length, report.status()),
            (160.0, Status::Success)
        );
        assert!((report.lap_times[1] - 20.0).abs() < 0.1);
    }

    #[test]
    fn markers_out_of_reach_fail() {
        assert_eq!(square(2.0).status(), Status::CheckFailed);
    }
}
