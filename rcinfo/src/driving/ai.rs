//! `ai`: the opponents' recordings, and a race among them.

use std::fmt::{self, Display};

use rccars_formats::recording::Drive;
use rccars_formats::text::Language;
use rccars_formats::{Install, Warnings};
use rccars_sim::opponent::Variant;
use rccars_sim::{
    Difficulty, Event, MAX_LAPS, Phase, Race, RaceSetup, TICKS_PER_SECOND, TickInput,
};
use serde::Serialize;

use super::{OrDash, Results, describe_return, height_over_ground, passed_if};
use crate::report::{Name, Report, Status, Xyz};
use crate::scenes::{EVERY_TRACK, SceneArg, SceneFile};

/// The widest step from a recording's end to the start of its loop, m.
const WIDEST_GAP: f32 = 0.5;
const TICKS_PER_LAP: u32 = 150 * TICKS_PER_SECOND;

/// List the opponents and their recordings, then race them without a player
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exits with 4 if a recording does not loop or reach the finish line, or someone does not finish.

Examples:
  rcinfo demo ai
  rcinfo demo ai beach_1 3 5")]
pub(crate) struct Args {
    /// A track's name or path
    #[arg(default_value = EVERY_TRACK)]
    pub(super) scene: SceneArg,
    /// 1 easy, 2 normal or 3 hard
    #[arg(default_value = "2", value_parser = |word: &str| Difficulty::from_name(word).ok_or("the levels are 1 (easy), 2 (normal) and 3 (hard)"))]
    level: Difficulty,
    /// The length of the race
    #[arg(default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_LAPS)))]
    laps: u32,
}

#[derive(Debug, Serialize)]
pub(crate) struct OpponentRace {
    /// The place in the championship; `None` for an added track.
    race_number: Option<usize>,
    lap_length: Option<f32>,
    player_slot: Option<[f32; 3]>,
    opponents: Vec<Opponent>,
    resets: Vec<String>,
    results: Results,
    pub(crate) failures: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Opponent {
    slot: usize,
    name: Name,
    car: String,
    start: [f32; 3],
    over_ground: Option<f32>,
    variants: Vec<Recording>,
}

#[derive(Debug, Serialize)]
struct Recording {
    file: Name,
    /// `None` if the file states none.
    loop_start: Option<f32>,
    duration: f32,
    closing_gap: f32,
    line_time: Option<f32>,
}

impl Args {
    pub(super) fn run(
        &self,
        install: &Install,
        file: &SceneFile,
        warnings: &mut Warnings,
    ) -> anyhow::Result<OpponentRace> {
        let race = Race::load(
            install,
            &setup(file.path(), self.level, self.laps),
            warnings,
        )?;
        OpponentRace::of(install, race, warnings)
    }
}

/// A race among the opponents alone.
pub(crate) fn setup(track: &str, level: Difficulty, laps: u32) -> RaceSetup {
    let mut setup = RaceSetup::new(track);
    setup.players.clear();
    setup.opponents = Some(level);
    setup.laps = laps;
    setup.countdown = false;
    setup
}

impl OpponentRace {
    /// Runs `race`, which has no player, to its end.
    pub(crate) fn of(
        install: &Install,
        mut race: Race,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Self> {
        let language = Language::load(install, None, warnings);

        let mut opponents = Vec::new();
        for (entrant, racer) in race.line_up().entrants.iter().zip(race.cars()) {
            opponents.push(Opponent {
                slot: entrant.slot,
                name: racer.driver().name_in(&language).into(),
                car: entrant.model.to_string(),
                start: racer.start().position.into(),
                over_ground: height_over_ground(race.assets().track(), racer.start().position),
                variants: entrant
                    .variants()
                    .iter()
                    .map(|variant| Recording::of(install, variant))
                    .collect::<Result<_, _>>()?,
            });
        }

        let mut resets = Vec::new();
        while !opponents.is_empty()
            && race.phase() == Phase::Racing
            && race.ticks() < race.setup().laps * TICKS_PER_LAP
        {
            race.step(&TickInput::default());
            for event in race.events() {
                if let Event::Returned { car, cause, .. } = *event {
                    resets.push(format!(
                        "{} at {:.2} s: {}",
                        opponents[car].name,
                        race.clock(),
                        describe_return(cause)
                    ));
                }
            }
        }

        let results = Results::of(&race, &language);
        let unfinished = results
            .0
            .iter()
            .filter(|row| row.time.is_none())
            .map(|row| format!("{} did not finish", row.name));
        let faults = opponents
            .iter()
            .flat_map(|opponent| &opponent.variants)
            .filter_map(Recording::fault);
        Ok(Self {
            race_number: race.assets().id().slot().map(|slot| slot.number()),
            lap_length: race.route().map(|route| route.length()),
            player_slot: race.line_up().player_start.map(|slot| slot.position.into()),
            failures: faults.chain(unfinished).collect(),
            opponents,
            resets,
            results,
        })
    }
}

impl Recording {
    fn of(install: &Install, variant: &Variant) -> rccars_formats::Result<Self> {
        let drive = variant.drive();
        Ok(Self {
            file: variant.path().into(),
            loop_start: install
                .parse(variant.path(), Drive::states_cycle_start)?
                .then(|| drive.cycle_time()),
            duration: drive.end_time() - drive.frames[0].time,
            closing_gap: variant.closing_gap(),
            line_time: variant.line_time(),
        })
    }

    fn fault(&self) -> Option<String> {
        let fault = if self.loop_start.is_none() {
            "states no loop start"
        } else if self.closing_gap > WIDEST_GAP {
            "does not close its loop"
        } else if self.line_time.is_none() {
            "never reaches the finish line"
        } else {
            return None;
        };
        Some(format!("{} {fault}", self.file))
    }
}

impl Display for OpponentRace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.opponents.is_empty() {
            return writeln!(f, "The track has no opponents");
        }
        let slot = self
            .player_slot
            .map_or("the scene's start".into(), |slot| Xyz(slot).to_string());
        let race = self
            .race_number
            .map_or("Added track".into(), |number| format!("Race {number}"));
        writeln!(
            f,
            "{race}, lap {} m, player at {slot}",
            OrDash(self.lap_length)
        )?;
        for Opponent {
            slot,
            name,
            car,
            start,
            over_ground,
            variants,
        } in &self.opponents
        {
            writeln!(
                f,
                "Slot {slot}: {name}, {car}, at {}, {} m over the ground",
                Xyz(*start),
                OrDash(*over_ground)
            )?;
            for Recording {
                file,
                loop_start,
                duration,
                closing_gap,
                line_time,
            } in variants
            {
                let loop_start = OrDash(*loop_start);
                let line_time = OrDash(*line_time);
                writeln!(
                    f,
                    "  {file}: {duration:.2} s, loop from {loop_start} s, gap {closing_gap:.2} m, line at {line_time} s"
                )?;
            }
        }
        writeln!(f, "Resets: {}", self.resets.len())?;
        for reset in &self.resets {
            writeln!(f, "  {reset}")?;
        }
        write!(f, "Final order:\n{}", self.results)?;
        for failure in &self.failures {
            writeln!(f, "FAILED: {failure}")?;
        }
        Ok(())
    }
}

impl Report for OpponentRace {
    fn status(&self) -> Status {
        passed_if(self.failures.is_empty(), Status::GoalMissed)
    }
}
