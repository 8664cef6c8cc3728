//! Running a command against an install: once, or once for each track.

use std::path::Path;

use rayon::prelude::*;
use rccars_build::Mod;
use rccars_demo::Generation;
use rccars_formats::{Install, Warnings};
use serde_json::{Value, json};

use crate::cli::Cli;
use crate::output::{Output, WriteRefused};
use crate::report::{self, Report, Status};
use crate::scenes::{SceneArg, SceneFile};

/// What every command works with.
#[derive(Debug)]
pub(crate) struct Context {
    pub(crate) install: Install,
    /// The mods that `install` includes.
    pub(crate) mods: Vec<Mod>,
    pub(crate) generation: Generation,
    json: bool,
}

impl Context {
    pub(crate) fn open(cli: &Cli) -> anyhow::Result<Self> {
        let generation = Generation::cached_for_user();
        let mut install = rccars_demo::open_game(&cli.game, &[], &generation)?;
        let mods = cli
            .mods
            .iter()
            .map(|path| Mod::open(path))
            .collect::<Result<Vec<_>, _>>()?;
        for one in &mods {
            install = one.lay_over(install, &generation)?;
        }
        if let Some(file) = &cli.scene_file {
            install = install.with_scene_file(file)?;
        }
        Ok(Self {
            install,
            mods,
            generation,
            json: cli.json,
        })
    }

    /// Runs `command` and prints its report and warnings.
    pub(crate) fn report<R: Report>(
        &self,
        command: impl FnOnce(&mut Warnings) -> anyhow::Result<R>,
    ) -> anyhow::Result<Status> {
        let outcome = Outcome::of(&self.install, command);
        if self.json {
            report::print(format_args!("{:#}", outcome.to_json()?))?;
        } else {
            outcome.print()?;
        }
        Ok(outcome.status())
    }

    /// Runs `command` on the named scene, or on every track in parallel with a summary after.
    pub(crate) fn report_each<R: Report>(
        &self,
        scenes: &SceneArg,
        command: impl Fn(&SceneFile, &mut Warnings) -> anyhow::Result<R> + Sync,
    ) -> anyhow::Result<Status> {
        let files = scenes.resolve(&self.install)?;
        if let SceneArg::Named(_) = scenes {
            return self.report(|warnings| command(&files[0], warnings));
        }

        let outcomes: Vec<_> = files
            .par_iter()
            .map(|file| {
                (
                    file,
                    Outcome::of(&self.install, |warnings| command(file, warnings)),
                )
            })
            .collect();
        let statuses = outcomes.iter().map(|(_, outcome)| outcome.status());
        let worst = statuses.max().unwrap_or(Status::Success);

        if self.json {
            let mut tracks = serde_json::Map::new();
            for (file, outcome) in &outcomes {
                tracks.insert(file.to_string(), outcome.to_json()?);
            }
            let all = json!({ "exit_status": worst as u8, "tracks": tracks });
            report::print(format_args!("{all:#}"))?;
        } else {
            for (file, outcome) in &outcomes {
                report::print(format_args!("== {file} =="))?;
                outcome.print()?;
                report::print("")?;
            }
            report::print(summary(&outcomes))?;
        }
        Ok(worst)
    }

    /// Like [`report_each`](Self::report_each), for a command that writes the files `outs` for each
    /// scene. If any of the files is refused, none is written.
    pub(crate) fn write_each<R: Report>(
        &self,
        scenes: &SceneArg,
        output: Output,
        outs: &[&Path],
        command: impl Fn(&SceneFile, Output, &mut Warnings) -> anyhow::Result<R> + Sync,
    ) -> anyhow::Result<Status> {
        let files = scenes.resolve(&self.install)?;
        let is_one_of_many = files.len() * outs.len() > 1;
        let refusal = files.par_iter().find_map_first(|file| {
            let mut needs_dry_run = false;
            for out in outs {
                let path = file.output(out);
                if let Err(refusal) = output.check_place(&path) {
                    return Some(refusal);
                }
                needs_dry_run |= is_one_of_many && output.protects(&path);
            }
            if !needs_dry_run {
                return None;
            }
            // An old file may stay if it already has the right content, and only a dry run can tell
            // that.
            let error = command(file, output.dry_run(), &mut Warnings::new()).err()?;
            error.downcast::<WriteRefused>().ok()
        });
        match refusal {
            Some(refusal) => self.report::<R>(|_| Err(refusal.into())),
            None => self.report_each(scenes, |file, warnings| command(file, output, warnings)),
        }
    }
}

fn summary<R: Report>(outcomes: &[(&SceneFile, Outcome<R>)]) -> String {
    let verdicts: Vec<_> = outcomes
        .iter()
        .map(|(file, outcome)| match outcome.status() {
            Status::Success => format!("{file} ok"),
            failed => format!("{file} FAILED ({})", failed as u8),
        })
        .collect();
    format!("Summary: {}", verdicts.join(", "))
}

/// One run of a command.
struct Outcome<R> {
    result: anyhow::Result<R>,
    warnings: Warnings,
}

impl<R: Report> Outcome<R> {
    fn of(install: &Install, command: impl FnOnce(&mut Warnings) -> anyhow::Result<R>) -> Self {
        let mut warnings = Warnings::new();
        for error in install.listing_errors() {
            warnings.warn(error);
        }
        let result = command(&mut warnings);
        Self { result, warnings }
    }

    fn status(&self) -> Status {
        self.result
            .as_ref()
            .map_or_else(report::status_of, R::status)
    }

    fn print(&self) -> anyhow::Result<()> {
        for warning in self.warnings.iter() {
            report::print_diagnostic(format_args!("warning: {warning}"));
        }
        match &self.result {
            Ok(findings) => report::print(findings)?,
            Err(error) => {
                report::print_error(error);
            }
        }
        Ok(())
    }

    /// The report's own fields, or `error`, beside `warnings` and `exit_status`.
    fn to_json(&self) -> anyhow::Result<Value> {
        let mut object = match &self.result {
            // This goes through text, because `to_value` would widen an f32 of 0.1 to
            // 0.10000000149.
            Ok(findings) => match serde_json::from_str(&serde_json::to_string(findings)?)? {
                object @ Value::Object(_) => object,
                other => json!({ "report": other }),
            },
            Err(error) => json!({ "error": format!("{error:#}") }),
        };
        object["warnings"] = self.warnings.iter().collect();
        object["exit_status"] = (self.status() as u8).into();
        Ok(object)
    }
}
