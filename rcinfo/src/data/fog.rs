//! `fog`: a track's fog.

use std::fmt::{self, Display};

use rccars_formats::slider::Sliders;
use rccars_formats::{Install, Warnings};
use rccars_fx::draw;
use serde::Serialize;

use crate::report::Report;
use crate::scenes::{EVERY_TRACK, SceneArg, SceneFile};

/// Depths in metres at which the fog's effect is reported.
const DEPTHS: [f32; 5] = [25.0, 50.0, 100.0, 200.0, 400.0];

/// Show a track's fog, and how much colour it leaves at a distance
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  rcinfo demo fog beach_1\n  rcinfo demo fog --mod my-mod")]
pub(crate) struct Args {
    /// A track's name or path
    #[arg(default_value = EVERY_TRACK)]
    pub(super) track: SceneArg,
}

#[derive(Debug, Serialize)]
pub(super) struct Fog {
    /// `None` if the track has no fog.
    file: Option<String>,
    /// Per metre.
    density: f32,
    colour: [i32; 3],
    start: Option<i32>,
    end: Option<i32>,
    colour_left: [Share; 5],
}

#[derive(Debug, Serialize)]
struct Share {
    metres: f32,
    share: f32,
}

pub(super) fn run(
    install: &Install,
    file: &SceneFile,
    warnings: &mut Warnings,
) -> anyhow::Result<Fog> {
    let track = file.track(install)?;
    let group = format!("fog_{track}");
    // A damaged file is an error here, where the game would warn and go without fog.
    let sliders = Sliders::load(install, &group)?.unwrap_or_default();
    let draw::Fog {
        colour, density, ..
    } = draw::Fog::load(install, track.name(), warnings);
    Ok(Fog {
        file: Sliders::locate(install, &group),
        density,
        colour: colour.map(|share| (share * 255.0).round() as i32),
        start: sliders.get("Start").map(|slider| slider.raw),
        end: sliders.get("End").map(|slider| slider.raw),
        colour_left: DEPTHS.map(|metres| Share {
            metres,
            share: (-density * metres).exp(),
        }),
    })
}

impl Display for Fog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(file) = &self.file else {
            return writeln!(f, "No fog: the track has no fog settings");
        };
        let [red, green, blue] = self.colour;
        let [start, end] =
            [self.start, self.end].map(|raw| raw.map_or("unset".to_owned(), |raw| raw.to_string()));
        writeln!(
            f,
            "{file}: density {}, colour ({red}, {green}, {blue})",
            self.density
        )?;
        writeln!(f, "Start {start}, end {end} (neither has an effect)")?;
        writeln!(f, "Colour left:")?;
        for Share { metres, share } in &self.colour_left {
            writeln!(f, "  {:>3.0} % at {metres} m", share * 100.0)?;
        }
        Ok(())
    }
}

impl Report for Fog {}
