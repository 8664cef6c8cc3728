//! The command line. Nearly every flag can also be given as its `RCSHOT_` variable.

use std::path::{Path, PathBuf};

use clap::builder::BoolishValueParser;
use clap::error::ErrorKind;
use clap::{ArgAction, CommandFactory, Parser, ValueEnum, value_parser};
use rccars_formats::catalog::CarId;
use rccars_formats::{is_disk_path, scene_path_of};
use rccars_fx::camera::{CameraMode, CameraOptions};
use rccars_render::Options;
use rccars_sim::{MAX_LAPS, ticks_in};

use crate::actors::RISE;
use crate::style::{EffectName, PresetName, StyleName};
use crate::values::{CameraPose, CarChoice, Orbit, Start, camera_mode, number, seconds, within};

const DEFAULT_SIZE: [u32; 2] = [1280, 720];
const LONGEST_SIDE: f32 = 8192.0;

const EXAMPLES: &str = "\
Examples:
  rcshot demo beach_1 start.png
  rcshot demo beach_1 above.png 960 540 0 50 0 0 -89 --car none
  rcshot demo beach_1 drift.png --drive 3 --steer 1 --view 120,1.2
  rcshot demo beach_2 race.png --race 20 --hud
  rcshot demo beach_1 split.png --race 20 --hud --split 4
  rcshot demo beach_1 film/tv.png --race 20 --until 25 --camera tv --style enhanced
  rcshot demo country_2 lap.png --sheet route --tiles 9
  RCSHOT_CAR=Car3 RCSHOT_VIEW=90,0.6 rcshot demo beach_1 side.png

Exit status: 0 on success, 1 for bad usage, 2 for any other error.";

/// Renders a moment on an RC Cars track to a PNG, with no window.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES, allow_negative_numbers = true, args_override_self = true)]
#[command(
    override_usage = "rcshot <GAME> <TRACK> <OUT.png> [WIDTH HEIGHT [X Y Z YAW PITCH]] [OPTIONS]"
)]
pub(crate) struct Args {
    /// The game's folder, or `demo`
    pub(crate) game: PathBuf,
    /// Such as beach_1, or a file on the disk such as ./beach_1.sb
    track: String,
    /// The picture to write
    #[arg(value_name = "OUT.png")]
    pub(crate) out: PathBuf,
    /// Width and height (1280 720), then perhaps a camera that overrides all others: x y z in
    /// metres, yaw (0 looks along +Z, 90 along +X) and pitch (up is positive) in degrees
    #[arg(value_parser = number)]
    numbers: Vec<f32>,

    /// Lays a folder over the game's files; later ones win
    #[arg(long = "mod", value_name = "DIR")]
    pub(crate) mods: Vec<PathBuf>,
    /// Writes the picture even into an install, or over a file that rcshot did not make
    #[arg(long)]
    pub(crate) force: bool,
    /// Runs this many more frames and prints what each pass costs
    #[arg(long, env = "RCSHOT_BENCH", value_name = "FRAMES", value_parser = value_parser!(u32).range(1..=100_000))]
    pub(crate) bench: Option<u32>,

    #[command(flatten, next_help_heading = "The car")]
    pub(crate) car: Car,
    #[command(flatten, next_help_heading = "The camera")]
    pub(crate) lens: Lens,
    #[command(flatten, next_help_heading = "Numbered frames")]
    pub(crate) film: Film,
    #[command(flatten, next_help_heading = "What is drawn")]
    pub(crate) scene: Scene,
    #[command(flatten, next_help_heading = "Characters and traffic")]
    pub(crate) actors: Actors,
    #[command(flatten, next_help_heading = "Contact sheet")]
    pub(crate) sheet: Sheet,
    #[command(flatten, next_help_heading = "Graphics")]
    pub(crate) graphics: Graphics,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Car {
    /// Car1, Car2, Car3, an added car's name, or none for the track alone
    #[arg(long = "car", env = "RCSHOT_CAR", value_name = "CAR", default_value = "Car1", value_parser = CarChoice::parse)]
    pub(crate) model: CarChoice,
    /// The level of all its parts
    #[arg(long, env = "RCSHOT_UPGRADE", value_name = "0..3", default_value_t = 0, value_parser = value_parser!(u8).range(0..=3))]
    pub(crate) upgrade: u8,
    /// Its paint
    #[arg(long, env = "RCSHOT_PAINT", value_name = "0..3", default_value_t = 0, value_parser = value_parser!(u8).range(0..=3))]
    pub(crate) paint: u8,
    /// Grounds it there first: on the highest ground, or the first below y
    #[arg(long, env = "RCSHOT_START", value_name = "\"X Z YAW [Y]\"", allow_hyphen_values = true, value_parser = Start::parse)]
    pub(crate) start: Option<Start>,
    /// Drives at full throttle for this long
    #[arg(long, env = "RCSHOT_DRIVE", value_name = "SECONDS", value_parser = seconds)]
    pub(crate) drive: Option<f32>,
    /// Steers during the second half of the drive; positive is left
    #[arg(long, env = "RCSHOT_STEER", value_name = "-1..1", default_value_t = 0.0, value_parser = within(-1.0..=1.0))]
    pub(crate) steer: f32,
    /// Jumps at this moment of the drive
    #[arg(long, env = "RCSHOT_JUMP", value_name = "SECONDS", value_parser = seconds)]
    pub(crate) jump: Option<f32>,
    /// Boosts throughout the drive
    #[arg(long, env = "RCSHOT_BOOST", value_parser = BoolishValueParser::new())]
    pub(crate) boost: bool,
    /// Runs a race against a full field for this long, countdown included, with the car driving
    /// itself
    #[arg(long, env = "RCSHOT_RACE", value_name = "SECONDS", value_parser = seconds, conflicts_with_all = ["drive", "start"])]
    pub(crate) race: Option<f32>,
    /// Gives the race up to 8 self-driving players with these names
    #[arg(
        long,
        env = "RCSHOT_PLAYERS",
        value_name = "NAME,NAME",
        value_delimiter = ',',
        requires = "race"
    )]
    pub(crate) players: Vec<String>,
    /// The laps of the race
    #[arg(long, env = "RCSHOT_LAPS", value_name = "1..99", requires = "race", value_parser = value_parser!(u32).range(1..=i64::from(MAX_LAPS)))]
    pub(crate) laps: Option<u32>,
    /// Makes the race the attract demo, which has no player
    #[arg(long, env = "RCSHOT_ATTRACT", requires = "race", conflicts_with_all = ["players", "split", "laps", "watch"], value_parser = BoolishValueParser::new())]
    pub(crate) attract: bool,
    /// Flips the track from left to right
    #[arg(long, env = "RCSHOT_MIRROR", conflicts_with = "replay", value_parser = BoolishValueParser::new())]
    pub(crate) mirror: bool,
    /// Plays a replay that was recorded on this track
    #[arg(long, env = "RCSHOT_REPLAY", value_name = "FILE", conflicts_with_all = ["drive", "start", "race"])]
    pub(crate) replay: Option<PathBuf>,
    /// The moment of the replay [default: its end, or with --until its start]
    #[arg(long, env = "RCSHOT_AT", value_name = "SECONDS", requires = "replay", value_parser = within(0.0..=86_400.0))]
    pub(crate) at: Option<f32>,
    /// Shows a race or a replay from this player's car alone, counting from 1
    #[arg(long, env = "RCSHOT_WATCH", value_name = "PLAYER", value_parser = value_parser!(u8).range(1..), conflicts_with_all = ["drive", "start", "actor", "traffic", "fx"])]
    pub(crate) watch: Option<u8>,
    /// The same for any car: the players' come first, and then the opponents'
    #[arg(long, env = "RCSHOT_FOLLOW", value_name = "CAR", value_parser = value_parser!(u8).range(1..), conflicts_with_all = ["watch", "drive", "start", "actor", "traffic", "fx"])]
    pub(crate) follow: Option<u8>,
    /// Splits the screen between the first players of a race or a replay
    #[arg(long, env = "RCSHOT_SPLIT", value_name = "2..4", value_parser = value_parser!(u8).range(2..=4), conflicts_with_all = ["watch", "follow", "drive", "start", "actor", "traffic", "fx"])]
    pub(crate) split: Option<u8>,
    /// Looks at the car from this angle (0 behind, 90 its left, 180 in front), distance (0.8 m)
    /// and height over distance (0.25)
    #[arg(long, env = "RCSHOT_VIEW", value_name = "ANGLE[,DISTANCE[,RISE]]", allow_hyphen_values = true, value_parser = Orbit::parse)]
    pub(crate) view: Option<Orbit>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Lens {
    /// chase, far, bumper, tv or orbit. A list gives each view its own, and the last does for the rest
    #[arg(id = "camera", long, env = "RCSHOT_CAMERA", value_name = "MODE[,MODE]", value_delimiter = ',', action = ArgAction::Set, default_value = "chase", value_parser = camera_mode)]
    pub(crate) modes: Vec<CameraMode>,
    /// Turns the chase, far or bumper camera round
    #[arg(long, env = "RCSHOT_LOOK_BACK", value_parser = BoolishValueParser::new())]
    pub(crate) look_back: bool,
    /// The vertical field of view in degrees; TV cameras zoom by themselves [default: 64.4]
    #[arg(long, env = "RCSHOT_FOV", value_name = "10..110", value_parser = within(CameraOptions::FIELDS_OF_VIEW))]
    pub(crate) fov: Option<f32>,
    /// Circles a car once it has finished, as the game does
    #[arg(long, env = "RCSHOT_FINISH_ORBIT", value_parser = BoolishValueParser::new())]
    pub(crate) finish_orbit: bool,
    /// 1 has the enhanced style focus on the car [default: 1 for numbered frames and TV cameras]
    #[arg(long, env = "RCSHOT_AUTOFOCUS", value_name = "0|1", hide_possible_values = true, value_parser = BoolishValueParser::new())]
    pub(crate) autofocus: Option<bool>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Film {
    /// Goes on from --at or --race to this moment, and writes OUT-00001.png and so on
    #[arg(long, env = "RCSHOT_UNTIL", value_name = "SECONDS", value_parser = within(0.0..=86_400.0), conflicts_with_all = ["bench", "subject", "cameras", "view"])]
    pub(crate) until: Option<f32>,
    /// Frames for each second of the race; more than 60 are blended, for slow motion [default: 60]
    #[arg(long, env = "RCSHOT_FPS", value_name = "1..1000", requires = "until", value_parser = value_parser!(u32).range(1..=1000))]
    pub(crate) fps: Option<u32>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Scene {
    /// The moment of the water and the scenery [default: the time driven]
    #[arg(long, env = "RCSHOT_TIME", value_name = "SECONDS", value_parser = seconds)]
    pub(crate) time: Option<f32>,
    /// Last of all, runs effects and characters this long under the final camera, the car held still
    #[arg(long, env = "RCSHOT_FX", value_name = "SECONDS", value_parser = seconds, conflicts_with_all = ["race", "replay"])]
    pub(crate) fx: Option<f32>,
    /// Draws the cockpit
    #[arg(long, env = "RCSHOT_HUD", value_parser = BoolishValueParser::new())]
    pub(crate) hud: bool,
    /// Draws the cockpit, with the other players' names over their cars
    #[arg(long, env = "RCSHOT_TAGS", value_parser = BoolishValueParser::new())]
    pub(crate) tags: bool,
    /// Draws the cockpit, with the next medal's time and the medal that the race has earned
    #[arg(long, env = "RCSHOT_MEDALS", value_parser = BoolishValueParser::new())]
    pub(crate) medals: bool,
    /// The cockpit's language [default: the install's]
    #[arg(long, env = "RCSHOT_LANGUAGE", value_name = "NAME")]
    pub(crate) language: Option<String>,
    /// Shows the collision triangles
    #[arg(long, env = "RCSHOT_COLL", value_parser = BoolishValueParser::new())]
    pub(crate) coll: bool,
    /// 0 leaves out the fog
    #[arg(long, env = "RCSHOT_FOG", value_name = "0|1", hide_possible_values = true, default_value = "1", action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    pub(crate) fog: bool,
    /// 0 leaves out props, characters and traffic
    #[arg(long, env = "RCSHOT_OBJECTS", value_name = "0|1", hide_possible_values = true, default_value = "1", action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    pub(crate) objects: bool,
    /// Leaves out the sky dome
    #[arg(long, env = "RCSHOT_NOSKY", value_parser = BoolishValueParser::new())]
    pub(crate) nosky: bool,
    /// Leaves out the sun and its flare
    #[arg(long, env = "RCSHOT_NOSUN", value_parser = BoolishValueParser::new())]
    pub(crate) nosun: bool,
    /// Leaves out the shadows of moving things, and glows
    #[arg(long, env = "RCSHOT_NOSHADOW", value_parser = BoolishValueParser::new())]
    pub(crate) noshadow: bool,
    /// 0 makes antennas rigid
    #[arg(long, env = "RCSHOT_ANTENNA", value_name = "0|1", hide_possible_values = true, default_value = "1", action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    pub(crate) antenna: bool,
    /// 0 keeps the track's shadows off props, people and road cars
    #[arg(long, env = "RCSHOT_FEATSHADE", value_name = "0|1", hide_possible_values = true, default_value = "1", action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    pub(crate) featshade: bool,
    /// Draws cars with this level of detail; 0 is the full model
    #[arg(long, env = "RCSHOT_LOD", value_name = "0..2", value_parser = value_parser!(u8).range(0..=2))]
    pub(crate) lod: Option<u8>,
    /// Forces the cars' brightness
    #[arg(long, env = "RCSHOT_SHADE", value_name = "0..2", value_parser = within(0.0..=2.0))]
    pub(crate) shade: Option<f32>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Actors {
    /// Looks at the person or animal with this instance name, such as Guard
    #[arg(long, env = "RCSHOT_ACTOR", value_name = "NAME", conflicts_with_all = ["race", "replay"])]
    pub(crate) actor: Option<String>,
    /// How long the characters run first
    #[arg(long, env = "RCSHOT_ACTOR_TIME", value_name = "SECONDS", default_value_t = 1.0, value_parser = seconds)]
    pub(crate) actor_time: f32,
    /// Meanwhile the car is kept this far in front of the actor
    #[arg(long, env = "RCSHOT_ACTOR_CAR", value_name = "METRES", default_value_t = 2.0, value_parser = number)]
    pub(crate) actor_car: f32,
    /// The camera's distance on the level [default: 2.5, or 8 from a vehicle]
    #[arg(long, env = "RCSHOT_ACTOR_DIST", value_name = "METRES", value_parser = within(0.01..=1000.0))]
    pub(crate) actor_dist: Option<f32>,
    /// The camera's bearing; 0 is in front of the subject
    #[arg(long, env = "RCSHOT_ACTOR_SIDE", value_name = "DEGREES", default_value_t = 30.0, value_parser = number)]
    pub(crate) actor_side: f32,
    /// The camera's height above a vehicle, over its distance
    #[arg(long, env = "RCSHOT_ACTOR_RISE", value_name = "FACTOR", default_value_t = RISE, value_parser = number)]
    pub(crate) actor_rise: f32,
    /// Runs the traffic until this long after the start, and lists it
    #[arg(long, env = "RCSHOT_TRAFFIC", value_name = "SECONDS", value_parser = seconds, conflicts_with_all = ["race", "replay"])]
    pub(crate) traffic: Option<f32>,
    /// Looks at this vehicle among those on the road, from 0
    #[arg(long, env = "RCSHOT_TRAFFIC_CAR", value_name = "INDEX")]
    pub(crate) traffic_car: Option<usize>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Sheet {
    /// Fills the picture with several views, and prints the camera of each
    #[arg(
        long = "sheet",
        env = "RCSHOT_SHEET",
        value_name = "OF",
        conflicts_with = "bench"
    )]
    pub(crate) subject: Option<SheetSubject>,
    /// How many views --sheet takes
    #[arg(long, env = "RCSHOT_TILES", value_name = "COUNT", default_value_t = 9, value_parser = value_parser!(u32).range(1..=64))]
    pub(crate) tiles: u32,
    /// Adds a view of your own; may be repeated
    #[arg(long = "look", env = "RCSHOT_LOOK", value_name = "\"X Y Z YAW PITCH\"", value_delimiter = ';', allow_hyphen_values = true, value_parser = CameraPose::parse, conflicts_with = "bench")]
    pub(crate) cameras: Vec<CameraPose>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum SheetSubject {
    /// Evenly spaced along the lap
    Route,
    /// Round the car, from --view on
    Car,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Graphics {
    /// The original's picture, or one with real-time light
    #[arg(long, env = "RCSHOT_STYLE", default_value = "original")]
    pub(crate) style: StyleName,
    /// The enhanced style's effects; low is what the game gives a software driver
    #[arg(long, env = "RCSHOT_PRESET", default_value = "high")]
    pub(crate) preset: PresetName,
    /// Only these effects of the enhanced style, in place of the preset's
    #[arg(
        long,
        env = "RCSHOT_EFFECTS",
        value_name = "NAME,NAME",
        value_delimiter = ','
    )]
    pub(crate) effects: Vec<EffectName>,
    /// Blurs the enhanced picture before and behind this depth
    #[arg(long, env = "RCSHOT_FOCUS", value_name = "METRES", value_parser = within(0.05..=1000.0))]
    pub(crate) focus: Option<f32>,
    /// Samples per pixel
    #[arg(long, env = "RCSHOT_MSAA", value_name = "1|2|4|8", default_value_t = 4, value_parser = value_parser!(u32).range(1..=8))]
    pub(crate) msaa: u32,
    /// Anisotropic filtering; a software driver has none
    #[arg(long, env = "RCSHOT_ANISOTROPY", value_name = "1..16", default_value_t = 16, value_parser = value_parser!(u32).range(1..=16))]
    pub(crate) anisotropy: u32,
    /// The world's resolution over the picture's
    #[arg(long, env = "RCSHOT_RENDER_SCALE", value_name = "0.25..2", default_value_t = 1.0, value_parser = within(Options::RENDER_SCALES))]
    pub(crate) render_scale: f32,
    /// The original's quality level, for scenery and effects
    #[arg(long, env = "RCSHOT_QUALITY", value_name = "0..2", default_value_t = 2, value_parser = value_parser!(u8).range(0..=2))]
    pub(crate) quality: u8,
    /// The GPU's index, or a part of its name
    #[arg(long, env = "RCSHOT_GPU")]
    pub(crate) gpu: Option<String>,
    /// Runs under Vulkan's validation layer, and fails on any message from it
    #[arg(long, env = "RCSHOT_VALIDATION", value_parser = BoolishValueParser::new())]
    pub(crate) validation: bool,
}

impl Args {
    /// Checks what the parser cannot: the picture's name, and the numbers after it.
    pub(crate) fn checked(self) -> Result<Self, clap::Error> {
        let is_side = |side: &f32| side.fract() == 0.0 && (1.0..=LONGEST_SIDE).contains(side);
        let extension = self.out.extension();
        let problem = if extension.is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
            "the picture is a PNG, so its name must end in .png".to_owned()
        } else if ![0, 2, 7].contains(&self.numbers.len()) {
            "after the picture's name give `width height` or `width height x y z yaw pitch`"
                .to_owned()
        } else if !self.numbers.iter().take(2).all(is_side) {
            format!("width and height must be whole numbers from 1 to {LONGEST_SIDE}")
        } else if self.car.race.is_none()
            && self.car.replay.is_none()
            && (self.film.until.is_some() || self.car.split.is_some())
        {
            "--until and --split need --race or --replay".to_owned()
        } else if self.film.until.is_some_and(|until| {
            ticks_in(until) <= ticks_in(self.car.race.or(self.car.at).unwrap_or(0.0))
        }) {
            "--until must be later than --at or --race".to_owned()
        } else if let Some(CarId::Added(name)) = self.car.model.0.filter(|_| self.mods.is_empty()) {
            format!("there is no car `{name}`: {}", CarChoice::EXPECTED)
        } else {
            return Ok(self);
        };
        Err(Self::command().error(ErrorKind::InvalidValue, problem))
    }

    /// The track's scene, if it is a file on the disk.
    pub(crate) fn track_file(&self) -> Option<&Path> {
        Some(Path::new(&self.track)).filter(|path| is_disk_path(path))
    }

    /// The track's name or path in the install.
    pub(crate) fn track(&self) -> String {
        self.track_file()
            .map_or_else(|| self.track.clone(), scene_path_of)
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        self.numbers
            .first_chunk()
            .map_or(DEFAULT_SIZE, |size| size.map(|side| side as u32))
    }

    pub(crate) fn camera(&self) -> Option<CameraPose> {
        self.numbers.last_chunk().copied().map(CameraPose::new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_flag_has_the_variable_of_its_name() {
        Args::command().debug_assert();
        for arg in Args::command().get_arguments() {
            if let Some(long) = arg
                .get_long()
                .filter(|&long| !matches!(long, "mod" | "force"))
            {
                let variable = format!("RCSHOT_{}", long.to_uppercase().replace('-', "_"));
                assert_eq!(arg.get_env(), Some(variable.as_ref()));
            }
        }
    }
}
