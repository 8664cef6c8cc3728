//! The command line.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;

use clap::Parser;
use rccars_formats::catalog::{CarId, TrackId};
use rccars_sim::{Difficulty, MAX_LAPS};

use crate::store::Reach;

/// The flags that, like the original's, may have a single dash.
const SINGLE_DASH: [&str; 3] = ["-dev", "-dx12", "-validation"];

const EXAMPLES: &str = "\
Examples:
  rccars-game                                 the main menu
  rccars-game -g demo -l country_2 --car 2    a race in the built-in game
  rccars-game -g ~/Games/RCCars --menu        the main menu, with this install
  rccars-game --host -l beach_2               an online game on the local network";

/// Plays RC Cars from your own installed copy, or the built-in game if there is none.
///
/// With no arguments the main menu opens. Naming a game, a track or any part of a race starts that
/// race at once.
#[derive(Clone, Debug, Default, Parser)]
#[command(version, after_help = EXAMPLES)]
pub(crate) struct Cli {
    /// The installed game, or `demo` for the built-in one [default: search for it]
    #[arg(short, long, value_name = "FOLDER")]
    pub(crate) game: Option<PathBuf>,

    /// Lay a folder, a zip or a .glb over the install and its other mods; a later one wins
    #[arg(long = "mod", value_name = "PATH")]
    pub(crate) mods: Vec<PathBuf>,

    /// beach_1 to beach_4, country_1 to country_4, urban_1, urban_2 or an added track
    /// [default: beach_1]
    #[arg(short = 'l', long, value_parser = track)]
    pub(crate) track: Option<TrackId>,

    /// 1 Overkill, 2 Buggy, 3 Hummer, or an added car's name [default: 1]
    #[arg(long, value_parser = car)]
    pub(crate) car: Option<CarId>,

    /// The number of laps [default: 3, or what an added track suggests]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_LAPS)))]
    pub(crate) laps: Option<u32>,

    /// off, easy, normal or hard [default: normal]
    #[arg(long, value_name = "LEVEL", value_parser = opponents)]
    pub(crate) opponents: Option<Opponents>,

    /// english, polish, russian, or a language of the install or of a mod [default: the option]
    #[arg(long)]
    pub(crate) language: Option<String>,

    /// Open the main menu even though a game or track is named
    #[arg(long)]
    pub(crate) menu: bool,

    /// Save each race as a replay in this file
    #[arg(long, value_name = "FILE")]
    pub(crate) record: Option<PathBuf>,

    /// Watch a replay
    #[arg(long, value_name = "FILE", conflicts_with_all = ["record", "menu", "track", "car", "laps", "opponents"])]
    pub(crate) replay: Option<PathBuf>,

    /// Race against a ghost, or against the best lap of a replay
    #[arg(long, value_name = "FILE", conflicts_with_all = ["replay", "menu", "host", "join", "track", "laps", "opponents"])]
    pub(crate) ghost: Option<PathBuf>,
    /// Host an online game, whose first settings are -l, --laps and --opponents, and print its invite
    #[arg(long, value_name = "WHERE", num_args = 0..=1, default_missing_value = "lan", conflicts_with_all = ["replay", "menu"])]
    pub(crate) host: Option<Reach>,

    /// Join an online game by its invite
    #[arg(long, value_name = "CODE", conflicts_with_all = ["host", "replay", "menu", "track", "laps", "opponents"])]
    pub(crate) join: Option<String>,

    /// Host on this address and UDP port alone, such as 192.168.1.5:2302
    #[arg(long, value_name = "ADDRESS", env = "RCCARS_BIND", value_parser = address)]
    pub(crate) bind: Option<SocketAddr>,

    /// Play without opening a sound device
    #[arg(long)]
    pub(crate) no_sound: bool,

    /// Draw with this GPU: its number from 0, or a part of its name
    #[arg(long)]
    pub(crate) gpu: Option<String>,

    /// Keep options, players and logs here instead of in the usual folders
    #[arg(long, value_name = "FOLDER", env = "RCCARS_USER_DIR")]
    pub(crate) user_dir: Option<PathBuf>,

    /// Turn on the developer's keys (also -dev)
    #[arg(long)]
    pub(crate) dev: bool,

    /// Turn on Vulkan's validation layer (also -validation)
    #[arg(long)]
    pub(crate) validation: bool,

    /// Ask for DirectX 12 (also -dx12). This build has only Vulkan, and uses that
    #[arg(long)]
    pub(crate) dx12: bool,
}

/// A difficulty, or none for an empty track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Opponents(pub(crate) Option<Difficulty>);

impl Cli {
    /// Parses `arguments`, of which the first is the program's name.
    pub(crate) fn read(arguments: impl IntoIterator<Item = OsString>) -> Result<Self, clap::Error> {
        Self::try_parse_from(
            arguments
                .into_iter()
                .map(|argument| match argument.to_str() {
                    Some(flag) if SINGLE_DASH.contains(&flag) => format!("-{flag}").into(),
                    _ => argument,
                }),
        )
    }

    /// Whether to race at once, with no menu.
    pub(crate) fn is_direct(&self) -> bool {
        let names_a_race = self.track.is_some()
            || self.car.is_some()
            || self.laps.is_some()
            || self.opponents.is_some()
            || self.ghost.is_some();
        let has_menus = self.menu || self.host.is_some() || self.join.is_some();
        !has_menus && (self.game.is_some() || names_a_race)
    }
}

fn track(name: &str) -> Result<TrackId, &'static str> {
    TrackId::new(name).ok_or("no track can have this name")
}

fn car(name: &str) -> Result<CarId, &'static str> {
    CarId::new(name)
        .ok_or("the cars are 1 (Overkill), 2 (Buggy), 3 (Hummer) and the added ones, by name")
}

/// Parses an address with or without a port. Without one, the system chooses the port.
fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.parse()
        .or_else(|_| text.parse().map(|ip| SocketAddr::new(ip, 0)))
        .map_err(|_| "an address looks like 192.168.1.5 or 192.168.1.5:2302")
}

fn opponents(level: &str) -> Result<Opponents, &'static str> {
    match Difficulty::from_name(level) {
        None if !level.eq_ignore_ascii_case("off") && level != "0" => {
            Err("the levels are off, easy, normal and hard")
        }
        level => Ok(Opponents(level)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<Cli, clap::Error> {
        Cli::read(
            format!("rccars-game {line}")
                .split_whitespace()
                .map(OsString::from),
        )
    }

    #[test]
    fn the_flags_of_the_original_take_one_dash_or_two() {
        for line in ["-dev -dx12 -validation", "--dev --dx12 --validation"] {
            let cli = read(line).unwrap();
            assert_eq!([cli.dev, cli.dx12, cli.validation], [true; 3]);
        }
    }

    #[test]
    fn naming_a_game_or_a_race_skips_the_menu_unless_it_is_asked_for() {
        let lines = [
            "",
            "-dev",
            "-g demo",
            "-l urban_2",
            "--opponents off",
            "-g demo --menu",
        ];
        assert_eq!(
            lines.map(|line| read(line).unwrap().is_direct()),
            [false, false, true, true, true, false]
        );
    }
}
