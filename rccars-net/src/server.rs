//! A host on a thread of its own, with a real clock.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rccars_sim::Race;

use crate::host::{Host, Job, Output, PeerId};
use crate::link::{Arrival, Inbox, Link, LocalLink};
use crate::protocol::Channel;
use crate::survey::Stock;
use crate::{Client, Credentials, Entry, HostConfig, HostEvent, Library, Lobby, Secret};

/// The most bytes of one guest that may be unread.
const INBOX_BYTES: usize = 1 << 20;
/// The most inputs that are taken before the clock is looked at again.
const MOST_INPUTS: usize = 256;

/// A room. It runs whatever the rest of the program does, and closes when it is dropped.
#[derive(Debug)]
pub struct Server {
    door: Door,
    secret: Secret,
    library: Library,
    lobby: Arc<Mutex<Lobby>>,
    events: Receiver<HostEvent>,
    thread: Option<JoinHandle<()>>,
}

/// Where a transport brings a server its connections.
#[derive(Clone, Debug)]
pub(crate) struct Door {
    inputs: Sender<Input>,
    last_peer: Arc<AtomicU64>,
}

#[derive(Debug)]
enum Input {
    Connected {
        peer: PeerId,
        link: Box<dyn Link>,
        is_owner: bool,
    },
    Arrived(PeerId, Arrival),
    Surveyed(u32, Box<Result<Stock, String>>),
    Loaded(u32, Box<Result<Race, String>>),
    Close,
}

impl Door {
    /// Takes a new connection's sending end, and returns its receiving end.
    pub(crate) fn admit(&self, link: Box<dyn Link>, is_owner: bool) -> Inbox {
        let peer = PeerId(self.last_peer.fetch_add(1, Relaxed));
        // A server that has closed drops the link, which is all the answer that is needed.
        let _ = self.inputs.send(Input::Connected {
            peer,
            link,
            is_owner,
        });
        let inputs = self.inputs.clone();
        Inbox::new(INBOX_BYTES, move |arrival| {
            inputs.send(Input::Arrived(peer, arrival)).is_ok()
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
            door: Door {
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
        // Nobody else may pass for the owner, who never has to come back.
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
        Client::new(credentials, entry, library, |inbox| {
            Box::new(LocalLink(Some(
                self.door.admit(Box::new(LocalLink(Some(inbox))), is_owner),
            )))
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
    pub(crate) fn door(&self) -> Door {
        self.door.clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // The thread may have ended with the room's last race.
        let _ = self.door.inputs.send(Input::Close);
        if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join)
            && !thread::panicking()
        {
            std::panic::resume_unwind(panic);
        }
    }
}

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
            let mut is_pressing = false;
            for input in first.into_iter().chain(inputs.try_iter()).take(MOST_INPUTS) {
                // Pedals wait for their tick anyway, and are most of what comes.
                is_pressing |= !matches!(&input, Input::Arrived(_, Arrival::Packet(delivery)) if delivery.packet.channel == Channel::Datagram);
                self.take(input);
            }
            let now = self.epoch.elapsed();
            if is_pressing || now >= next_update {
                next_update = self.host.update(now);
                self.lobby
                    .lock()
                    .expect("nothing panics with the lock")
                    .clone_from(self.host.lobby());
            }
            if !self.carry_out() {
                return;
            }
        }
    }

    fn take(&mut self, input: Input) {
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
            Input::Arrived(peer, Arrival::Packet(delivery)) => {
                self.host.receive(
                    delivery.at.saturating_duration_since(self.epoch),
                    peer,
                    &delivery.packet,
                );
            }
            Input::Arrived(peer, Arrival::Closed(_)) => {
                self.links.remove(&peer);
                self.host.disconnect(now, peer);
            }
            Input::Surveyed(serial, stock) => self.host.surveyed(now, serial, *stock),
            Input::Loaded(number, race) => self.host.loaded(now, number, *race),
            Input::Close => self.host.close(),
        }
    }

    /// Does what the host wants, and tells whether the room is still open.
    fn carry_out(&mut self) -> bool {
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
            let answer = match queue.try_iter().last().unwrap_or(job) {
                Job::Survey(serial, settings) => Input::Surveyed(
                    serial,
                    Box::new(library.survey(&settings).map_err(|error| error.to_string())),
                ),
                Job::Load(number, setup) => Input::Loaded(
                    number,
                    Box::new(library.load(&setup).map_err(|error| error.to_string())),
                ),
            };
            if answers.send(answer).is_err() {
                return;
            }
        }
    });
    jobs
}
