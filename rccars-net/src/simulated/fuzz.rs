//! Feeds arbitrary bytes to a host and a guest, for the fuzz target `packets`.

use std::time::Duration;

use rccars_build::generate::Generation;
use rccars_formats::Install;
use rccars_formats::catalog::TrackSlot;
use rccars_sim::driver::Skill;
use rccars_sim::{Race, RaceSetup};

use crate::host::{Host, Job, Output, PeerId};
use crate::inventory::{HostContent, Verdict};
use crate::protocol::{Channel, Packet};
use crate::{
    Bot, Credentials, Entry, Event, Guest, HostConfig, Library, Offer, OfferKind, Request, Secret,
    Settings, Text,
};

const PEER: PeerId = PeerId(0);
/// The kinds of record. A record's first byte, modulo `KINDS`, is one of these or else lets a tick
/// pass.
const TO_HOST: u8 = 0;
const DATAGRAM_TO_HOST: u8 = 1;
const TO_GUEST: u8 = 2;
const KINDS: u8 = 4;

/// Runs scripts of packets against a host and its owner, who downloads a car and starts a race.
/// Loading is done once, so a script takes about a millisecond.
#[derive(Debug)]
pub struct Fuzzer {
    config: HostConfig,
    content: HostContent,
    race: Race,
}

impl Fuzzer {
    /// For the first track of `install`.
    ///
    /// # Panics
    /// If that cannot be loaded.
    pub fn new(install: Install) -> Self {
        let library = Library::new(
            install,
            Vec::new(),
            Generation::default(),
            Default::default(),
        );
        let config = HostConfig::new(
            Secret::default(),
            Settings::new("Room", TrackSlot::FIRST.into()),
        );
        let mut content = library
            .inventory(&config.settings)
            .expect("the track loads");
        content.inventory.files.truncate(2);
        content.inventory.offers.push(Offer {
            kind: OfferKind::Car,
            name: Text::new("van"),
            size: 3,
            hash: [0; 32],
        });
        content.parcels.push([1, 2, 3].into());
        let mut setup = RaceSetup::new(TrackSlot::FIRST.name());
        setup.opponents = None;
        // A guest joins only a race with the card's seed, and this is the one that the host draws
        // first.
        setup.seed = oorandom::Rand64::new(config.seed.into()).rand_u64();
        Self {
            config,
            content,
            race: library.load(&setup).expect("the track loads"),
        }
    }

    /// Runs a `script`, whose records are a kind, a length and that many bytes. It panics on a finding.
    ///
    /// Returns a script of the packets that the two sent by themselves, for seeding a corpus.
    pub fn run(&self, mut script: &[u8]) -> Vec<u8> {
        let mut host = Host::new(self.config.clone(), true);
        let mut guest = Guest::new(Credentials::default(), Entry::new("Owner"), true);
        let mut bot = Bot::new(Skill::EXPERT);
        let mut now = Duration::ZERO;
        let mut sent = Vec::new();
        let mut record = |kind: u8, packet: &Packet| {
            let length = u8::try_from(packet.bytes.len()).unwrap_or(u8::MAX);
            sent.extend([kind, length]);
            sent.extend(&packet.bytes[..length.into()]);
            sent.extend([KINDS - 1, 0]);
        };
        host.connect(now, PEER, true);
        while let [kind, length, rest @ ..] = script {
            let bytes;
            (bytes, script) = rest.split_at(rest.len().min((*length).into()));
            let packet = |channel| Packet {
                channel,
                bytes: bytes.to_vec(),
            };
            match kind % KINDS {
                TO_HOST => host.receive(now, PEER, &packet(Channel::Reliable)),
                DATAGRAM_TO_HOST => host.receive(now, PEER, &packet(Channel::Datagram)),
                TO_GUEST => guest.receive(now, &packet(Channel::Reliable)),
                _ => now += Duration::from_millis(17),
            }
            self.play(now, &mut guest, &mut bot);
            while let Some(packet) = guest.next_packet() {
                let kind = match packet.channel {
                    Channel::Reliable => TO_HOST,
                    Channel::Datagram => DATAGRAM_TO_HOST,
                };
                record(kind, &packet);
                host.receive(now, PEER, &packet);
            }
            host.update(now);
            while let Some(output) = host.next_output() {
                match output {
                    Output::Send(_, packet) => {
                        record(TO_GUEST, &packet);
                        guest.receive(now, &packet);
                    }
                    Output::Job(Job::Inventory(serial, _)) => {
                        host.inventory_made(now, serial, Ok(self.content.clone()))
                    }
                    Output::Job(Job::Load(number, _)) => {
                        host.loaded(now, number, Ok(self.race.clone()))
                    }
                    Output::Close(_) | Output::Event(_) => {}
                }
            }
        }
        sent
    }

    fn play(&self, now: Duration, guest: &mut Guest, bot: &mut Bot) {
        guest.update(now);
        if let Some(check) = guest.next_check() {
            let verdict = if check.fetched.is_empty() {
                Verdict::Lacks(check.inventory.offers.to_vec())
            } else {
                Verdict::Same
            };
            guest.checked(check.serial, verdict);
            guest.accept_offers();
        }
        while let Some(event) = guest.next_event() {
            // The race that was loaded once stands in for any that has as many players.
            if let Event::Load(card) = event
                && card.setup().players.len() == 1
            {
                bot.begin(guest, self.race.clone());
            }
        }
        if !guest.is_in_race() && guest.me().is_some_and(|me| me.would_start()) {
            guest.ask(Request::Start);
        }
        bot.play(guest);
    }
}
