//! Games on the LAN, announced and found by multicast DNS.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use mdns_sd::{IfKind, ServiceDaemon, ServiceEvent, ServiceInfo, TxtProperties};
use rccars_formats::catalog::TrackId;

use super::Invite;
use super::interfaces::Subnet;
use crate::{Failure, Lobby, MAX_MEMBERS, Stage, Text};

const SERVICE: &str = "_rccars._udp.local.";
/// The game of a host that has crashed stays in the lists for this long, s.
const LIFETIME: u32 = 15;
/// How often a host looks whether its listing has changed.
const REFRESH: Duration = Duration::from_secs(2);
/// The most games that a browser keeps.
const MAX_LISTINGS: usize = 64;

/// A game on the LAN, as a stranger describes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Listing {
    /// The room's name.
    pub name: Text<40>,
    /// The track of its present or next race.
    pub track: TrackId,
    /// The players in it, without the spectators.
    pub players: u8,
    /// The most players that it takes.
    pub max_players: u8,
    /// Whether a race is on.
    pub is_racing: bool,
    /// The invite. It names no relay, and only addresses on this machine's own networks.
    pub invite: Invite,
}

impl Listing {
    fn properties(invite: &Invite, lobby: &Lobby) -> [(&'static str, String); 6] {
        let present = lobby.members.iter().filter(|member| member.is_present);
        let players = present.filter(|member| !member.entry.is_spectator).count();
        [
            ("name", lobby.settings.name.to_string()),
            ("track", lobby.settings.track.to_string()),
            ("players", players.to_string()),
            ("max", lobby.settings.max_players.to_string()),
            ("racing", (lobby.stage == Stage::Racing).to_string()),
            ("invite", invite.to_string()),
        ]
    }

    fn read(properties: &TxtProperties, subnets: &[Subnet]) -> Option<Self> {
        let text = |key| properties.get_property_val_str(key);
        let count = |key| Some(text(key)?.parse::<u8>().ok()?.min(MAX_MEMBERS as u8));
        let mut invite: Invite = text("invite")?.parse().ok()?;
        // Whoever picks a game on the LAN must not be led outside it.
        invite.relay = None;
        invite
            .addresses
            .retain(|address| subnets.iter().any(|subnet| subnet.contains(address.ip())));
        if invite.addresses.is_empty() {
            return None;
        }
        Some(Self {
            name: Text::new(text("name")?),
            track: TrackId::new(text("track")?)?,
            players: count("players")?,
            max_players: count("max")?,
            is_racing: text("racing") == Some("true"),
            invite,
        })
    }
}

/// The thread that speaks multicast DNS. When it is dropped, it withdraws what it has announced.
struct Daemon(ServiceDaemon);

impl Drop for Daemon {
    fn drop(&mut self) {
        if let Ok(done) = self.0.shutdown() {
            let _ = done.recv_timeout(Duration::from_millis(100));
        }
    }
}

impl std::fmt::Debug for Daemon {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Daemon")
    }
}

/// Keeps a room listed on the networks of its invite's addresses. It returns only if that fails.
pub(super) async fn announce(invite: &Invite, lobby: &Mutex<Lobby>) -> mdns_sd::Result<()> {
    let ips: Vec<_> = invite.addresses.iter().map(SocketAddr::ip).collect();
    let port = invite.addresses.first().map_or(0, SocketAddr::port);
    let daemon = Daemon(ServiceDaemon::new()?);
    daemon.0.disable_interface(IfKind::All)?;
    daemon
        .0
        .enable_interface(ips.iter().copied().map(IfKind::Addr).collect::<Vec<_>>())?;
    let instance = format!("rccars-{}", invite.key.fmt_short());
    let host = format!("{instance}.local.");
    let mut announced = None;
    loop {
        let properties =
            Listing::properties(invite, &lobby.lock().expect("nothing panics with the lock"));
        if announced.as_ref() != Some(&properties) {
            let mut service =
                ServiceInfo::new(SERVICE, &instance, &host, &ips[..], port, &properties[..])?;
            // The name comes from a key, so nobody else has it.
            service.set_requires_probe(false);
            service.set_host_ttl(LIFETIME)?;
            service.set_other_ttl(LIFETIME)?;
            daemon.0.register(service)?;
            announced = Some(properties);
        }
        tokio::time::sleep(REFRESH).await;
    }
}

/// Looks for games on the LAN, until it is dropped.
#[derive(Debug)]
pub struct LanBrowser {
    _daemon: Daemon,
    games: Arc<Mutex<BTreeMap<String, Listing>>>,
}

impl LanBrowser {
    /// Starts to ask on every network of this machine. It never blocks.
    ///
    /// # Errors
    /// [`Failure::CannotBrowse`] if the system gives it no socket.
    pub fn start() -> Result<Self, Failure> {
        let failed = |error: mdns_sd::Error| Failure::CannotBrowse(error.to_string());
        let daemon = Daemon(ServiceDaemon::new().map_err(failed)?);
        let events = daemon.0.browse(SERVICE).map_err(failed)?;
        let games = Arc::<Mutex<BTreeMap<_, _>>>::default();
        let found = Arc::clone(&games);
        thread::spawn(move || {
            let games = || found.lock().expect("nothing panics with the lock");
            for event in events {
                if let ServiceEvent::ServiceRemoved(_, name) = event {
                    games().remove(&name);
                } else if let ServiceEvent::ServiceResolved(service) = event
                    && let Some(listing) = Listing::read(&service.txt_properties, &Subnet::all())
                {
                    let mut games = games();
                    if games.len() < MAX_LISTINGS || games.contains_key(&service.fullname) {
                        games.insert(service.fullname, listing);
                    }
                }
            }
        });
        Ok(Self {
            _daemon: daemon,
            games,
        })
    }

    /// The games that are known now, by name. There are at most 64.
    pub fn games(&self) -> Vec<Listing> {
        let games = self.games.lock().expect("nothing panics with the lock");
        let mut games: Vec<_> = games.values().cloned().collect();
        games.sort_by_key(|game| game.name.to_lowercase());
        games
    }
}

#[cfg(test)]
mod tests {
    use mdns_sd::IntoTxtProperties;

    use super::*;
    use crate::transport::relay;

    fn read(addresses: &[&str], players: &str) -> Option<Listing> {
        let invite = Invite {
            key: iroh::SecretKey::from_bytes(&[7; 32]).public(),
            secret: [0; 8],
            relay: relay::parse("https://relay.example").ok(),
            addresses: addresses.iter().map(|text| text.parse().unwrap()).collect(),
        };
        let properties = [
            ("name", "Den\n\u{1b}[2J"),
            ("track", "beach_1"),
            ("players", players),
            ("max", "8"),
            ("invite", &invite.to_string()),
        ];
        let home = Subnet {
            ip: "192.168.1.7".parse().unwrap(),
            prefix: 24,
        };
        Listing::read(&properties[..].into_txt_properties(), &[home])
    }

    #[test]
    fn a_listing_leads_nowhere_but_to_this_machines_networks() {
        let listing = read(&["203.0.113.5:9", "192.168.1.20:9", "192.168.2.1:9"], "200").unwrap();
        assert_eq!(listing.invite.relay(), None);
        assert_eq!(
            listing.invite.addresses(),
            ["192.168.1.20:9".parse().unwrap()]
        );
        assert_eq!(&*listing.name, "Den [2J");
        assert_eq!(listing.players, 16);

        assert_eq!(read(&["203.0.113.5:9"], "1"), None);
        assert_eq!(read(&["192.168.1.20:9"], "many"), None);
    }
}
