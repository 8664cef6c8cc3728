//! `objects`: what a scene's instances become.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use rccars_formats::scene::Scene;
use rccars_formats::{AssetPath, Install, Warnings};
use rccars_physics::{Track, TrackBuilder};
use rccars_sim::world::{Omission, PlacedProp, World};
use serde::Serialize;

use crate::report::{Name, Report, Status, Xyz};
use crate::scenes::{EVERY_TRACK, SceneArg, SceneFile};

/// List the props, people, animals and road cars of a scene, and how the props settle
///
/// Exits with 3 if a model is missing or a prop falls out of the track.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  rcinfo demo objects beach_1\n  rcinfo demo objects --json")]
pub(crate) struct Args {
    /// A scene's name or path
    #[arg(default_value = EVERY_TRACK)]
    pub(super) scene: SceneArg,
}

#[derive(Debug, Serialize)]
pub(super) struct Objects {
    objects: Vec<Entry>,
    left_out: Vec<LeftOut>,
}

/// Lengths are in metres.
#[derive(Debug, Serialize)]
struct Entry {
    kind: String,
    name: Name,
    model: Name,
    position: [f32; 3],
    size: [f32; 3],
    prop: Option<Settled>,
}

#[derive(Debug, Serialize)]
struct Settled {
    shape: &'static str,
    mass: f32,
    bounce: f32,
    dropped: f32,
    slid: f32,
    asleep: bool,
    fell_out: bool,
}

#[derive(Debug, Serialize)]
struct LeftOut {
    name: Name,
    model: Name,
    reason: Name,
    model_missing: bool,
}

pub(super) fn run(
    install: &Install,
    file: &SceneFile,
    warnings: &mut Warnings,
) -> anyhow::Result<Objects> {
    let scene = file.parse(install)?;
    let name = AssetPath::new(file.path())?.stem().to_ascii_lowercase();
    let track = match scene.collision() {
        Some(_) => Track::load(install, &name, &scene, warnings)
            .map_err(|error| error.in_file(file.path()))?,
        None => TrackBuilder::new().build(),
    };
    let world = World::load(install, &name, &scene, &track, 0, warnings);
    let mut model_scenes = BTreeMap::new();
    let mut objects = Vec::new();
    for (index, figure) in world.figures().enumerate() {
        let object = figure.object();
        let path = object.scene_path();
        if !model_scenes.contains_key(&path) {
            model_scenes.insert(path.clone(), install.parse(&path, Scene::parse)?);
        }
        let model = object.model_in(&model_scenes[&path])?;
        // Props come first among the figures.
        let prop = world.props().get(index);
        objects.push(Entry {
            kind: object.kind().to_string(),
            name: object.name().into(),
            model: object.model_name().into(),
            position: object.authored_at().into(),
            size: object
                .bounds(&model)
                .size()
                .map(|side| side.max(0.0))
                .into(),
            prop: prop.map(|prop| Settled::of(prop, &track)),
        });
    }
    let left_out = world.omitted().iter().map(|omitted| LeftOut {
        name: omitted.name.as_str().into(),
        model: omitted.model.as_str().into(),
        reason: omitted.reason.as_str().into(),
        model_missing: omitted.cause == Omission::MissingModel,
    });
    Ok(Objects {
        objects,
        left_out: left_out.collect(),
    })
}

impl Settled {
    fn of(placed: &PlacedProp, track: &Track) -> Self {
        let figure = placed.figure();
        let params = placed.prop().params();
        let moved = figure.position() - figure.object().authored_at();
        Self {
            shape: params.shape.name(),
            mass: params.mass,
            bounce: params.bounce,
            dropped: -moved.y,
            slid: moved.xz().norm(),
            asleep: placed.prop().is_asleep(),
            fell_out: figure.position().y < track.bounds().min.y,
        }
    }
}

impl Display for Objects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Entry {
            kind,
            name,
            model,
            position,
            size: [x, y, z],
            prop,
        } in &self.objects
        {
            let position = Xyz(*position).to_string();
            write!(
                f,
                "{kind:<8} {name:<12} {model:<9} at {position:<27} {x:.2} x {y:.2} x {z:.2} m"
            )?;
            if let Some(Settled {
                shape,
                mass,
                bounce,
                dropped,
                slid,
                asleep,
                fell_out,
            }) = prop
            {
                let state = if *fell_out {
                    "FELL OUT OF THE TRACK"
                } else if *asleep {
                    "asleep"
                } else {
                    "awake"
                };
                write!(
                    f,
                    "  {shape}, {mass} kg, bounce {bounce}; dropped {dropped:.2} m, slid {slid:.2} m, {state}"
                )?;
            }
            writeln!(f)?;
        }
        for LeftOut {
            name,
            model,
            reason,
            ..
        } in &self.left_out
        {
            writeln!(f, "left out {name:<12} {model:<9} {reason}")?;
        }
        let count = |kind: &str| {
            self.objects
                .iter()
                .filter(|entry| entry.kind == kind)
                .count()
        };
        let props = count("prop");
        let vehicles = count("road car");
        let characters = self.objects.len() - props - vehicles;
        let left_out = self.left_out.len();
        writeln!(
            f,
            "Props {props}, characters {characters}, road cars {vehicles}, left out {left_out}"
        )
    }
}

impl Report for Objects {
    fn status(&self) -> Status {
        let has_fallen = self
            .objects
            .iter()
            .flat_map(|entry| &entry.prop)
            .any(|prop| prop.fell_out);
        if has_fallen || self.left_out.iter().any(|instance| instance.model_missing) {
            Status::CheckFailed
        } else {
            Status::Success
        }
    }
}
