//! A server that guests can reach over the network.

use std::collections::VecDeque;
use std::future::pending;
use std::net::{Ipv4Addr, SocketAddr};
use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use iroh::endpoint::{Connection, Incoming, RecvStream, SendStream};
use iroh::{Endpoint, RelayUrl, Watcher};
use tokio::sync::oneshot;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::timeout;

use super::connection::{self, LINGER};
use super::endpoint::{self, ALPN, CLOSE_WAIT, IDLE_TIMEOUT};
use super::interfaces::{Subnet, reachable_at};
use super::invite::{MAX_ADDRESSES, room_secret};
use super::worker::Worker;
use super::{Invite, RoomKey, lan, relay};
use crate::protocol::MAX_BYTES_TO_HOST;
use crate::server::Acceptor;
use crate::{Failure, HostConfig, Library, Lobby, Schedule, Server, Settings};

/// How long a relay may take to answer.
const RELAY_WAIT: Duration = Duration::from_secs(10);
/// The most handshakes at once. An honest guest's is quick, so the oldest is the one to abort.
const MAX_HANDSHAKES: usize = 32;
/// The most connections, with those that have yet to say hello and those that are closing.
const MAX_CONNECTIONS: usize = 160;
/// Dropping a room waits this long at most for its guests to hear of it.
const DROP_WAIT: Duration = Duration::from_millis(500);

/// From where guests can come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reach {
    /// From wherever this machine's addresses can be reached. No outside service is contacted.
    Lan {
        /// Whether the room is announced with its invite, so that anyone on the LAN can join.
        is_listed: bool,
    },
    /// From anywhere, through the nearest of these relays.
    Internet {
        /// Their URLs.
        relays: Vec<String>,
    },
}

/// A [`Server`] with a socket. It closes when it is dropped.
#[derive(Debug)]
pub struct Room {
    // The server is dropped first, so that the listener can still send its last packets.
    server: Server,
    listener: Listener,
    invite: Arc<OnceLock<Result<Invite, Failure>>>,
}

/// The handle of the thread that owns a room's socket.
#[derive(Debug)]
struct Listener {
    /// Dropping this stops the listener.
    running: Option<oneshot::Sender<()>>,
    worker: Worker,
    /// How long dropping this waits for the thread to end.
    patience: Duration,
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.running = None;
        self.worker.wait(self.patience);
    }
}

impl Room {
    /// Opens a room that its owner runs, with a fresh invite. It never blocks.
    ///
    /// It listens on `bind`, or else on every interface and any port. A room that is bound to a
    /// loopback address sends nothing off this machine: it is never listed, and it uses only
    /// relays on loopback.
    pub fn open(
        settings: Settings,
        reach: Reach,
        library: Library,
        bind: Option<SocketAddr>,
    ) -> Self {
        Self::open_with(RoomKey::random(), None, settings, reach, library, bind)
    }

    /// Like [`open`](Self::open), with the invite that `key` had before if it can be had. With a
    /// `schedule`, the room runs itself.
    pub fn open_with(
        key: RoomKey,
        schedule: Option<Schedule>,
        settings: Settings,
        reach: Reach,
        library: Library,
        bind: Option<SocketAddr>,
    ) -> Self {
        let mut config = HostConfig::new(room_secret(key.secret()), settings);
        config.schedule = schedule;
        config.seed = getrandom::u64().unwrap_or_default();
        let server = Server::start(config, library);
        let invite = Arc::new(OnceLock::new());
        let (running, stopped) = oneshot::channel();
        let task = ListenerTask {
            key,
            reach,
            bind,
            acceptor: server.acceptor(),
            lobby: server.shared_lobby(),
            invite: Arc::clone(&invite),
        };
        let listener = Listener {
            running: Some(running),
            worker: Worker::spawn(task.run(stopped)),
            patience: DROP_WAIT,
        };
        Self {
            server,
            listener,
            invite,
        }
    }

    /// What guests need to join, or why nobody can. It is `None` until that is known: for a moment
    /// on the LAN, and for up to 20 s if relays do not answer.
    pub fn invite(&self) -> Option<Result<Invite, Failure>> {
        self.invite.get().cloned()
    }

    /// Closes the room, and gives slow guests up to 5 s to get its last packets. Dropping it gives
    /// them as long, but waits for half a second only, which is too short if the program then ends.
    pub fn close(mut self) {
        self.listener.patience = LINGER + CLOSE_WAIT;
    }
}

impl Deref for Room {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

/// What the listener's thread does.
struct ListenerTask {
    key: RoomKey,
    reach: Reach,
    bind: Option<SocketAddr>,
    acceptor: Acceptor,
    lobby: Arc<Mutex<Lobby>>,
    invite: Arc<OnceLock<Result<Invite, Failure>>>,
}

impl ListenerTask {
    async fn run(self, stopped: oneshot::Receiver<()>) {
        let mut connections = JoinSet::new();
        let mut opened = None;
        tokio::select! {
            Err(failure) = self.serve(&mut opened, &mut connections) => {
                let _ = self.invite.set(Err(failure));
            }
            _ = stopped => {}
        }
        while connections.join_next().await.is_some() {}
        if let Some(endpoint) = opened {
            endpoint::close(endpoint).await;
        }
    }

    /// Opens the room and accepts guests. It returns only if the room cannot open. The caller owns
    /// the endpoint and the connections, so that it can close them properly after this is
    /// cancelled.
    async fn serve(
        &self,
        opened: &mut Option<Endpoint>,
        connections: &mut JoinSet<()>,
    ) -> Result<(), Failure> {
        let relays = usable_relays(&self.reach, self.bind)?;
        let is_remembered = |url: &RelayUrl| self.key.relay.as_deref() == Some(url.as_str());
        let (mut first, mut others): (Vec<_>, Vec<_>) = relays.into_iter().partition(is_remembered);
        if first.is_empty() {
            std::mem::swap(&mut first, &mut others);
        }
        let endpoint = &*opened.insert(self.bind(&first).await?);
        let mut invite = Invite {
            key: endpoint.id(),
            secret: self.key.secret(),
            relay: None,
            addresses: Vec::new(),
        };
        if !first.is_empty() {
            invite.relay = Some(settle_on_relay(endpoint, first, others).await?);
        }
        let is_bound_to_one = self.bind.is_some_and(|bind| !bind.ip().is_unspecified());
        if invite.relay.is_none() || is_bound_to_one {
            invite.addresses = addresses(endpoint)?;
        }
        let _ = self.invite.set(Ok(invite.clone()));

        let is_listed = self.reach == Reach::Lan { is_listed: true } && !invite.is_loopback();
        let announcing = async {
            if is_listed && let Err(error) = lan::announce(&invite, &self.lobby).await {
                log::warn!("The room cannot be listed on the LAN: {error}");
            }
        };
        tokio::join!(announcing, accept(endpoint, &self.acceptor, connections));
        Ok(())
    }

    /// Opens the endpoint. If the port is left to the system, it first tries that of the last
    /// invite.
    async fn bind(&self, relays: &[RelayUrl]) -> Result<Endpoint, Failure> {
        let builder = || {
            let builder = endpoint::builder(relays, 1)?.secret_key(self.key.key());
            Ok::<_, Failure>(builder.alpns(vec![ALPN.to_vec()]))
        };
        let on_the_lan = relays
            .is_empty()
            .then_some((Ipv4Addr::UNSPECIFIED, 0).into());
        let wanted = self.bind.or(on_the_lan);
        if let Some(address) = wanted.filter(|address| address.port() == 0)
            && let Some(port) = self.key.port
            && let Ok(endpoint) =
                endpoint::bind(builder()?, Some(SocketAddr::new(address.ip(), port))).await
        {
            return Ok(endpoint);
        }
        endpoint::bind(builder()?, wanted).await
    }
}

/// The relays that a room may contact.
pub(super) fn usable_relays(
    reach: &Reach,
    bind: Option<SocketAddr>,
) -> Result<Vec<RelayUrl>, Failure> {
    let Reach::Internet { relays } = reach else {
        return Ok(Vec::new());
    };
    let urls = relays.iter().map(|url| relay::parse(url));
    let mut urls = urls.collect::<Result<Vec<_>, _>>()?;
    if bind.is_some_and(|bind| bind.ip().to_canonical().is_loopback()) {
        urls.retain(relay::is_loopback);
    } else if urls.is_empty() {
        return Err(Failure::NoRelay);
    }
    Ok(urls)
}

/// Connects to one of the endpoint's `relays`, or failing that to one of the `spares`, and stays with it.
async fn settle_on_relay(
    endpoint: &Endpoint,
    mut relays: Vec<RelayUrl>,
    spares: Vec<RelayUrl>,
) -> Result<RelayUrl, Failure> {
    let mut home = timeout(RELAY_WAIT, home_relay(endpoint)).await;
    if home.is_err() && !spares.is_empty() {
        for url in spares {
            let config = Arc::new(url.clone().into());
            endpoint.insert_relay(url.clone(), config).await;
            relays.push(url);
        }
        home = timeout(RELAY_WAIT, home_relay(endpoint)).await;
    }
    let home = home.map_err(|_| Failure::RelayUnreachable(relay::names(&relays)))?;
    // Otherwise iroh would move to whichever relay is quickest at the time, and the invite would
    // name the wrong one.
    for url in relays.iter().filter(|&url| *url != home) {
        endpoint.remove_relay(url).await;
    }
    Ok(home)
}

async fn home_relay(endpoint: &Endpoint) -> RelayUrl {
    let mut watcher = endpoint.home_relay_status();
    loop {
        if let Some(home) = watcher.get().iter().find(|relay| relay.is_connected()) {
            return home.url().clone();
        }
        if watcher.updated().await.is_err() {
            return pending().await;
        }
    }
}

fn addresses(endpoint: &Endpoint) -> Result<Vec<SocketAddr>, Failure> {
    let bound = *endpoint.bound_sockets().first().ok_or(Failure::NoNetwork)?;
    let ips = reachable_at(bound.ip(), &Subnet::all());
    if ips.is_empty() {
        return Err(Failure::NoNetwork);
    }
    let ips = ips.into_iter().take(MAX_ADDRESSES);
    Ok(ips.map(|ip| SocketAddr::new(ip, bound.port())).collect())
}

/// Accepts connections and hands them to the server, for as long as the endpoint is open.
async fn accept(endpoint: &Endpoint, acceptor: &Acceptor, connections: &mut JoinSet<()>) {
    let mut handshakes = JoinSet::new();
    let mut by_age = VecDeque::<AbortHandle>::new();
    loop {
        tokio::select! {
            Some(incoming) = endpoint.accept() => {
                by_age.retain(|handshake| !handshake.is_finished());
                if connections.len() >= MAX_CONNECTIONS {
                    incoming.refuse();
                } else if 2 * by_age.len() >= MAX_HANDSHAKES && !incoming.remote_addr_validated() {
                    // Under a flood, a sender first has to show that its address is its own.
                    let _ = incoming.retry();
                } else {
                    by_age.push_back(handshakes.spawn(timeout(IDLE_TIMEOUT, handshake(incoming))));
                    if by_age.len() > MAX_HANDSHAKES && let Some(oldest) = by_age.pop_front() {
                        oldest.abort();
                    }
                }
            }
            Some(handshake) = handshakes.join_next() => {
                if let Ok(Ok(Some((connection, streams)))) = handshake {
                    let (sender, outgoing) = connection::queues();
                    let inbox = acceptor.admit(Box::new(sender), false);
                    connections.spawn(connection::exchange_packets(connection, streams, outgoing, inbox, MAX_BYTES_TO_HOST));
                }
            }
            Some(_) = connections.join_next() => {}
            else => return,
        }
    }
}

async fn handshake(incoming: Incoming) -> Option<(Connection, (SendStream, RecvStream))> {
    let connection = incoming.await.ok()?;
    let streams = connection.accept_bi().await.ok()?;
    Some((connection, streams))
}
