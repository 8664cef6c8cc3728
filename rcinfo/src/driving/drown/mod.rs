//! `drown`: the places that put a car back on the track.

mod spots;

use std::fmt::{self, Display};

use rccars_formats::catalog::CarId;
use rccars_formats::{Install, Printable, Warnings};
use rccars_physics::Placement;
use rccars_sim::route::Route;
use rccars_sim::{
    Assets, Command, Difficulty, Event, Pedals, Race, TICKS_PER_SECOND, TickInput, seconds_in,
};
use serde::Serialize;

use self::spots::{Spot, find_spots};
use super::{OrDash, describe_return, parse_car, solo_setup};
use crate::loaded_track::LoadedTrack;
use crate::report::{Name, Report, Xyz};
use crate::scenes::{EVERY_TRACK, SceneArg, SceneFile};

/// The depths of water to try, m. Opponents are dropped in from [`OPPONENT_DEPTH`] on.
const DEPTHS: [f32; 6] = [0.1, 0.2, 0.3, 0.5, 1.0, 2.0];
const OPPONENT_DEPTH: f32 = 1.0;
/// Show a track's limits and reset volumes, and drop a car into water of several depths
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  rcinfo demo drown\n  rcinfo demo drown beach_1 2")]
pub(crate) struct Args {
    /// A track's name or path
    #[arg(default_value = EVERY_TRACK)]
    pub(super) scene: SceneArg,
    /// 1 Overkill, 2 Buggy, 3 Hummer, or an added car's name
    #[arg(default_value = "1", value_parser = parse_car)]
    car: CarId,
}

#[derive(Debug, Serialize)]
pub(super) struct Hazards {
    collision_box: [[f32; 3]; 2],
    /// Over the ground, m.
    origin_height: f32,
    roof_height: f32,
    volumes: Vec<Volume>,
    /// Checkpoints outside the box or inside a volume.
    unsafe_checkpoints: Vec<String>,
    dips: Vec<WaterTest>,
}

#[derive(Debug, Serialize)]
struct Volume {
    name: Name,
    delay: f32,
    heights: Option<[f32; 2]>,
    corners: Vec<[f32; 2]>,
}

#[derive(Debug, Default, Serialize)]
struct WaterTest {
    depth: f32,
    /// `None` if the track has no water of that depth.
    spot: Option<[f32; 3]>,
    /// Whether the bed is nowhere level at that depth.
    on_a_slope: bool,
    /// `None` if the car survived.
    returned_after: Option<f32>,
    cause: Option<&'static str>,
    opponent: Option<OpponentWaterTest>,
}

#[derive(Debug, Serialize)]
struct OpponentWaterTest {
    returned_after: Option<f32>,
    /// Counted from the return.
    rejoined_after: Option<f32>,
}

impl Args {
    pub(super) fn run(
        &self,
        install: &Install,
        file: &SceneFile,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Hazards> {
        let mut setup = solo_setup(file.path(), self.car);
        let loaded = LoadedTrack::load(install, file.path(), warnings)?;
        let race = loaded.race(&setup, warnings)?;
        setup.players.clear();
        setup.opponents = Some(Difficulty::Easy);
        let mut field = loaded.race(&setup, warnings)?;
        run_until(&mut field, 20, |_| None::<()>);

        let track = race.assets().track();
        let car = race.cars()[0].car();
        let origin_height = super::height_over_ground(track, car.origin()).unwrap_or_default();
        let volumes = track.reset_volumes().iter().map(|volume| Volume {
            name: volume.name.as_str().into(),
            delay: volume.delay,
            heights: volume.volume.heights(),
            corners: volume.volume.corners().to_vec(),
        });
        let dips = DEPTHS
            .into_iter()
            .zip(find_spots(track))
            .map(|(depth, spot)| match spot {
                Some(spot) => test_water(&race, &field, depth, spot),
                None => WaterTest {
                    depth,
                    ..WaterTest::default()
                },
            });
        Ok(Hazards {
            collision_box: [track.bounds().min.into(), track.bounds().max.into()],
            origin_height,
            roof_height: origin_height + car.params().shape.shell.max.y,
            volumes: volumes.collect(),
            unsafe_checkpoints: unsafe_checkpoints(race.assets()),
            dips: dips.collect(),
        })
    }
}

/// A line for each checkpoint on which a car that is put back there cannot stay.
pub(crate) fn unsafe_checkpoints(assets: &Assets) -> Vec<String> {
    let track = assets.track();
    let points = assets.route().map_or(&[][..], Route::points);
    let mut lines = Vec::new();
    for point in points.iter().filter(|point| point.is_checkpoint) {
        let name = &point.name;
        if track.is_outside(point.position) {
            lines.push(format!("{name} is outside the box"));
        } else if let Some(index) = track.reset_volume_at(point.position) {
            let volume = Printable(&track.reset_volumes()[index].name);
            lines.push(format!("{name} is inside {volume}"));
        } else if track.ground_under(point.position).is_none() {
            lines.push(format!("{name} has no ground under it"));
        }
    }
    lines
}

fn test_water(player: &Race, field: &Race, depth: f32, spot: Spot) -> WaterTest {
    let returned = |event: &Event| match *event {
        Event::Returned { car: 0, cause, .. } => Some(cause),
        _ => None,
    };
    let drop_in = |race: &Race, seconds| {
        let mut race = race.clone();
        let place = Command::Place {
            car: 0,
            at: Placement::new(spot.bed, 0.0),
            speed: 0.0,
        };
        race.step(&TickInput::new(Pedals::PARKED).with(place));
        let outcome = run_until(&mut race, seconds, returned);
        (race, outcome)
    };
    let outcome = drop_in(player, 10).1;
    let opponent = (depth >= OPPONENT_DEPTH && !field.cars().is_empty()).then(|| {
        let (mut race, outcome) = drop_in(field, 5);
        let rejoin = outcome.and_then(|_| {
            run_until(&mut race, 30, |event| {
                matches!(event, Event::Rejoined { car: 0, .. }).then_some(())
            })
        });
        OpponentWaterTest {
            returned_after: outcome.map(|(time, _)| time),
            rejoined_after: rejoin.map(|(time, ())| time),
        }
    });
    let (returned_after, cause) = outcome
        .map(|(time, cause)| (time, describe_return(cause)))
        .unzip();
    WaterTest {
        depth,
        spot: Some(spot.bed.into()),
        on_a_slope: !spot.is_level(),
        returned_after,
        cause,
        opponent,
    }
}

/// Runs until `wanted` takes an event, counting the tick just run, and tells how long that took.
fn run_until<T>(
    race: &mut Race,
    seconds: u32,
    wanted: impl Fn(&Event) -> Option<T>,
) -> Option<(f32, T)> {
    for tick in 1..=seconds * TICKS_PER_SECOND {
        if let Some(found) = race.events().iter().find_map(&wanted) {
            return Some((seconds_in(tick), found));
        }
        race.step(&TickInput::new(Pedals::PARKED));
    }
    None
}

impl Display for Hazards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [min, max] = self.collision_box.map(Xyz);
        writeln!(f, "Collision box {min} to {max}")?;
        writeln!(
            f,
            "The car's origin is {:.3} m over the ground, its roof {:.3} m",
            self.origin_height, self.roof_height
        )?;
        writeln!(f, "Reset volumes: {}", self.volumes.len())?;
        for Volume {
            name,
            delay,
            heights,
            corners,
        } in &self.volumes
        {
            let [bottom, top] = [0, 1].map(|end| OrDash(heights.map(|heights| heights[end])));
            let corners: Vec<_> = corners
                .iter()
                .map(|[x, z]| format!("({x:.1}, {z:.1})"))
                .collect();
            writeln!(
                f,
                "  {name}: after {delay} s, y {bottom} to {top}, corners {}",
                corners.join(" ")
            )?;
        }
        for line in &self.unsafe_checkpoints {
            writeln!(f, "{line}")?;
        }
        for test in &self.dips {
            write!(f, "{test}")?;
        }
        Ok(())
    }
}

impl Display for WaterTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} m of water", self.depth)?;
        let Some(spot) = self.spot else {
            return writeln!(f, ": none found");
        };
        let slope = if self.on_a_slope { ", on a slope" } else { "" };
        write!(f, " at {}{slope}: ", Xyz(spot))?;
        match self.returned_after.zip(self.cause) {
            Some((time, cause)) => writeln!(f, "{cause} after {time:.2} s")?,
            None => writeln!(f, "survives 10 s")?,
        }
        let Some(opponent) = &self.opponent else {
            return Ok(());
        };
        let Some(back) = opponent.returned_after else {
            return writeln!(f, "  an opponent is not put back in 5 s");
        };
        write!(f, "  an opponent is put back after {back:.2} s and ")?;
        match opponent.rejoined_after {
            Some(rejoin) => writeln!(f, "rejoins {rejoin:.2} s later"),
            None => writeln!(f, "does not rejoin in 30 s"),
        }
    }
}

impl Report for Hazards {}
