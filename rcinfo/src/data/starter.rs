//! `starter`: a mod to start from.

use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;

use crate::output::{Output, Written};
use crate::report::Report;

/// Write a mod with a track and a car that are ready to race, and to edit in Blender
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rcinfo demo starter my-mod
  rccars-game -g demo --mod my-mod -l my_track --car my_car")]
pub(crate) struct Args {
    /// The mod's folder. Other files in it are left as they are
    dir: PathBuf,
    #[command(flatten)]
    output: Output,
}

#[derive(Debug, Serialize)]
pub(super) struct Starter {
    written: Vec<Written>,
}

impl Args {
    pub(super) fn run(&self) -> anyhow::Result<Starter> {
        let files = rccars_demo::starter_mod()?;
        let save = |output: Output| -> anyhow::Result<Vec<Written>> {
            let save_one = |(path, bytes): &(&str, Vec<u8>)| {
                let content = if path.ends_with(".glb") {
                    "a model for Blender"
                } else {
                    "settings for a text editor"
                };
                output.save(&self.dir.join(path), content, bytes)
            };
            files.iter().map(save_one).collect()
        };
        save(self.output.dry_run())?;
        Ok(Starter {
            written: save(self.output)?,
        })
    }
}

impl Display for Starter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for file in &self.written {
            writeln!(f, "{file}")?;
        }
        f.write_str("Race it with: rccars-game --mod FOLDER -l my_track --car my_car")
    }
}

impl Report for Starter {}
