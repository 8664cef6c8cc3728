//! A host on a thread of its own, with a real clock.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rccars_sim::Race;

use crate::host::{Host, Job, Output, PeerId};
use crate::inventory::HostContent;
use crate::link::{Inbox, Link, LinkEvent, LocalLink};
use crate::protocol::Channel;
use crate::{Client, Credentials, Entry, HostConfig, HostEvent, Library, Lobby, Secret};

/// The most bytes of one guest that may be unread.
const INBOX_BYTES: usize = 1 << 20;
/// The most inputs that are handled between two looks at the clock.
const MAX_INPUTS: usize = 256;

/// A room that runs on its own thread. It closes when it is dropped.
#[derive(Debug)]
pub struct Server {
    acceptor: Acceptor,
    secret: Secret,
    library: Library,
    lobby: Arc<Mutex<Lobby>>,
    events: Receiver<HostEvent>,
    thread: Option<JoinHandle<()>>,
}

/// The handle through which a transport gives a server its new connections.
#[derive(Clone, Debug)]
pub(crate) struct Acceptor {
    inputs: Sender<Input>,
    last_peer: Arc<AtomicU64>,
}

/// What wakes the server's thread.
#[derive(Debug)]
enum Input {
    Connected {
        peer: PeerId,
        link: Box<dyn Link>,
        is_owner: bool,
    },
    FromPeer(PeerId, LinkEvent),
    InventoryMade(u32, Box<Result<HostContent, String>>),
    Loaded(u32, Box<Result<Race, String>>),
    Close,
}

impl Input {
    fn is_datagram(&self) -> bool {
        let Self::FromPeer(_, LinkEvent::Packet(received)) = self else {
            return false;
        };
        received.packet.channel == Channel::Datagram
    }
}

impl Acceptor {
    /// Takes a new connection's sending end, and returns its receiving end.
    pub(crate) fn admit(&self, link: Box<dyn Link>, is_owner: bool) -> Inbox {
        let peer = PeerId(self.last_peer.fetch_add(1, Relaxed));
        // If the server has closed, the failed send drops the link, and that ends the connection.
        let _ = self.inputs.send(Input::Connected {
            peer,
            link,
            is_owner,
        });
        let inputs = self.inputs.clone();
        Inbox::new(INBOX_BYTES, move |arrival| {
            inputs.send(Input::FromPeer(peer, arrival)).is_ok()
        })
    }
}

impl Server {
    /// Opens a room that races on `library`. It opens no socket.
    pub fn start(config: HostConfig, library: Library) -> Self {
        let (inputs, input_queue) = channel();
        let (event_queue, events) = channel();
        let secret = config.secret;
        let host = Host::new(config, library.is_built_in_game());
        let lobby = Arc::new(Mutex::new(host.lobby().clone()));
        let runner = Runner {
            host,
            epoch: Instant::now(),
            links: BTreeMap::new(),
            jobs: start_worker(library.clone(), inputs.clone()),
            events: event_queue,
            lobby: Arc::clone(&lobby),
        };
        Self {
            acceptor: Acceptor {
                inputs,
                last_peer: Arc::default(),
            },
            secret,
            library,
            lobby,
            events,
            thread: Some(thread::spawn(move || runner.run(&input_queue))),
        }
    }

    /// Joins the room from this program, as its owner.
    pub fn join_as_owner(&self, entry: Entry) -> Client {
        // The owner never rejoins, so its player secret need not be secret.
        let credentials = Credentials {
            room: self.secret,
            player: Secret::default(),
        };
        self.link_locally(credentials, entry, self.library.clone(), true)
    }

    /// Joins the room from this program, as a guest like any other.
    pub fn join(&self, credentials: Credentials, entry: Entry, library: Library) -> Client {
        self.link_locally(credentials, entry, library, false)
    }

    fn link_locally(
        &self,
        credentials: Credentials,
        entry: Entry,
        library: Library,
        is_owner: bool,
    ) -> Client {
        Client::new(credentials, entry, library, |guest_inbox| {
            let to_guest = Box::new(LocalLink(Some(guest_inbox)));
            let host_inbox = self.acceptor.admit(to_guest, is_owner);
            Box::new(LocalLink(Some(host_inbox)))
        })
    }

    /// The room as it stood a moment ago.
    pub fn lobby(&self) -> Lobby {
        self.lobby
            .lock()
            .expect("nothing panics with the lock")
            .clone()
    }

    /// The next thing that has happened, waiting up to `timeout` for it. Events are kept until they are taken.
    pub fn next_event(&self, timeout: Duration) -> Option<HostEvent> {
        self.events.recv_timeout(timeout).ok()
    }

    #[cfg(feature = "iroh")]
    pub(crate) fn shared_lobby(&self) -> Arc<Mutex<Lobby>> {
        Arc::clone(&self.lobby)
    }

    #[cfg(feature = "iroh")]
    pub(crate) fn acceptor(&self) -> Acceptor {
        self.acceptor.clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // The thread may have ended with the room's last race.
        let _ = self.acceptor.inputs.send(Input::Close);
        if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join)
            && !thread::panicking()
        {
            std::panic::resume_unwind(panic);
        }
    }
}

/// The state of the server's thread.
struct Runner {
    host: Host,
    epoch: Instant,
    links: BTreeMap<PeerId, Box<dyn Link>>,
    jobs: Sender<Job>,
    events: Sender<HostEvent>,
    lobby: Arc<Mutex<Lobby>>,
}

impl Runner {
    fn run(mut self, inputs: &Receiver<Input>) {
        let mut next_update = Duration::ZERO;
        loop {
            let first = inputs
                .recv_timeout(next_update.saturating_sub(self.epoch.elapsed()))
                .ok();
            let mut is_urgent = false;
            for input in first.into_iter().chain(inputs.try_iter()).take(MAX_INPUTS) {
                // Most inputs are datagrams of pedals, which have to wait for their tick anyway.
                is_urgent |= !input.is_datagram();
                self.handle(input);
            }
            let now = self.epoch.elapsed();
            if is_urgent || now >= next_update {
                next_update = self.host.update(now);
                self.lobby
                    .lock()
                    .expect("nothing panics with the lock")
                    .clone_from(self.host.lobby());
            }
            if !self.apply_outputs() {
                return;
            }
        }
    }

    fn handle(&mut self, input: Input) {
        let now = self.epoch.elapsed();
        match input {
            Input::Connected {
                peer,
                link,
                is_owner,
            } => {
                self.links.insert(peer, link);
                self.host.connect(now, peer, is_owner);
            }
            Input::FromPeer(peer, LinkEvent::Packet(received)) => {
                self.host.receive(
                    received.at.saturating_duration_since(self.epoch),
                    peer,
                    &received.packet,
                );
            }
            Input::FromPeer(peer, LinkEvent::Closed(_)) => {
                self.links.remove(&peer);
                self.host.disconnect(now, peer);
            }
            Input::InventoryMade(serial, content) => {
                self.host.inventory_made(now, serial, *content)
            }
            Input::Loaded(number, race) => self.host.loaded(now, number, *race),
            Input::Close => self.host.close(),
        }
    }

    /// Carries out the host's outputs. Returns whether the room is still open.
    fn apply_outputs(&mut self) -> bool {
        let mut is_open = true;
        // A send to the worker or the program fails only when the server is being dropped.
        while let Some(output) = self.host.next_output() {
            match output {
                Output::Send(peer, packet) => {
                    if let Some(link) = self.links.get_mut(&peer) {
                        link.send(packet);
                    }
                }
                Output::Close(peer) => _ = self.links.remove(&peer),
                Output::Job(job) => _ = self.jobs.send(job),
                Output::Event(event) => {
                    is_open &= !matches!(event, HostEvent::Closed);
                    let _ = self.events.send(event);
                }
            }
        }
        is_open
    }
}

/// A program that waits for events hears of the end even if the host has panicked.
impl Drop for Runner {
    fn drop(&mut self) {
        if thread::panicking() {
            let _ = self.events.send(HostEvent::Closed);
        }
    }
}

/// Starts the thread that loads, so that the host's clock never waits for a disk.
fn start_worker(library: Library, answers: Sender<Input>) -> Sender<Job> {
    let (jobs, queue) = channel();
    thread::spawn(move || {
        while let Ok(job) = queue.recv() {
            // Only the latest job matters: the host ignores the answers to earlier ones.
            let latest = queue.try_iter().last().unwrap_or(job);
            let answer = match latest {
                Job::Inventory(serial, settings) => {
                    let content = library
                        .inventory(&settings)
                        .map_err(|error| error.to_string());
                    Input::InventoryMade(serial, Box::new(content))
                }
                Job::Load(number, setup) => {
                    let race = library.load(&setup).map_err(|error| error.to_string());
                    Input::Loaded(number, Box::new(race))
                }
            };
            if answers.send(answer).is_err() {
                return;
            }
        }
    });
    jobs
}
