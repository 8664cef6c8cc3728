//! The command line.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use clap::{Parser, value_parser};
use rccars_net::{Invite, MAX_MEMBERS};
use rccars_sim::{MAX_LAPS, MAX_PLAYERS};

const EXAMPLES: &str = "\
Examples:
  rcserver demo --lan                    A room on the LAN, with every track in turn
  rcserver ~/RCCars --config room.toml   A room on the internet, through a relay
  rcserver demo --join CODE --bots 3     Three self-driving players for the room of an invite

Exit status: 0 success, 1 bad usage, 2 refused by the host, 3 any other failure,
130 ended by a second Ctrl-C.";

/// Runs one room for online races of RC Cars, or joins one with self-driving players.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The game folder, or `demo` for the built-in game
    #[arg(required_unless_present = "list_lan")]
    pub(crate) game: Option<PathBuf>,
    /// Lays a mod's folder, zip or glTF file over the game. May be repeated
    #[arg(long = "mod", value_name = "PATH")]
    pub(crate) mods: Vec<PathBuf>,
    /// Stops after this many races
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub(crate) races: Option<u32>,
    /// Saves each race's replay in this folder
    #[arg(long, value_name = "DIR")]
    pub(crate) record: Option<PathBuf>,
    /// Keeps its keys under this folder, and not in the system's standard place
    #[arg(long, value_name = "DIR", env = "RCCARS_USER_DIR")]
    pub(crate) user_dir: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Hosting")]
    pub(crate) hosting: Hosting,

    /// Joins the room of this invite
    #[arg(
        long,
        value_name = "CODE",
        conflicts_with = "Hosting",
        help_heading = "Joining"
    )]
    pub(crate) join: Option<Invite>,
    /// The number of self-driving players that join [default: 1]
    #[arg(
        long,
        value_name = "N",
        requires = "join",
        conflicts_with = "Hosting",
        help_heading = "Joining"
    )]
    #[arg(value_parser = value_parser!(u8).range(1..=MAX_MEMBERS as i64))]
    pub(crate) bots: Option<u8>,
    /// Prints the games that are listed on the LAN, with their invites
    #[arg(long, conflicts_with_all = ["game", "join", "Hosting"], help_heading = "Joining")]
    pub(crate) list_lan: bool,
}

// Each of these overrides the file.
#[derive(Debug, Default, clap::Args)]
pub(crate) struct Hosting {
    /// A TOML file with the rotation, limits and votes. The flags override it
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// Uses no relay or other outside service, and lists the room on the LAN
    #[arg(long)]
    pub(crate) lan: bool,
    /// Listens on IP, PORT or IP:PORT. With a loopback address, nothing leaves this machine
    #[arg(long, value_name = "ADDRESS", value_parser = parse_address)]
    pub(crate) bind: Option<SocketAddr>,
    /// Uses this relay, and not iroh's public ones. May be repeated
    #[arg(long = "relay", value_name = "URL", conflicts_with = "lan", value_parser = parse_relay)]
    pub(crate) relays: Vec<String>,
    /// Races on this track, and not on all in turn. May be repeated
    #[arg(long = "track", value_name = "NAME")]
    pub(crate) tracks: Vec<String>,
    /// The laps of every race [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_LAPS)))]
    pub(crate) laps: Option<u32>,
    /// Starts no race with fewer players ready [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_PLAYERS as i64))]
    pub(crate) min_players: Option<u8>,
    /// Replaces the room's invite, so that the old one lets nobody in
    #[arg(long)]
    pub(crate) new_invite: bool,
}

/// Reads an IP address, a port or both. No name is looked up, and without a port the system picks
/// one.
pub(crate) fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim().replace("localhost", "127.0.0.1");
    let ip = text.trim_matches(['[', ']']).parse::<IpAddr>();
    let port = text.strip_prefix(':').unwrap_or(&text).parse::<u16>();
    let address = match (ip, port) {
        (Ok(ip), _) => SocketAddr::new(ip, 0),
        (_, Ok(port)) => (Ipv4Addr::UNSPECIFIED, port).into(),
        _ => text.parse().map_err(
            |_| "expected an IP address, a port or both, such as 192.168.1.7:4433 or [::]:4433",
        )?,
    };
    Ok(address)
}

pub(crate) fn parse_relay(text: &str) -> Result<String, rccars_net::Failure> {
    rccars_net::check_relay(text).map(|()| text.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_lack_its_ip_or_its_port() {
        for (text, meaning) in [
            ("4433", "0.0.0.0:4433"),
            (":4433", "0.0.0.0:4433"),
            ("::1", "[::1]:0"),
            ("[::1]:9", "[::1]:9"),
            ("localhost:9", "127.0.0.1:9"),
            ("127.0.0.1", "127.0.0.1:0"),
        ] {
            assert_eq!(parse_address(text).unwrap().to_string(), meaning);
        }
        assert!(parse_address("example.org:9").is_err());
        assert!(parse_address("70000").is_err());
    }

    #[test]
    fn flags_that_would_be_ignored_are_refused() {
        let parses = |line: &str| Args::try_parse_from(line.split(' ')).is_ok();
        assert!(parses("rcserver --list-lan"));
        assert!(parses("rcserver demo --lan --track a --track b --races 2"));
        assert!(!parses("rcserver"));
        assert!(!parses("rcserver demo --bots 2"));
        assert!(!parses("rcserver demo --lan --bots 2"));
        assert!(!parses("rcserver demo --lan --relay https://relay.example"));
        assert!(!parses("rcserver demo --min-players 9"));
    }
}
