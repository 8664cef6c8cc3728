//! Sending guests the inventory of the host's data, and the added tracks and cars that they ask for.

use std::time::Duration;

use rccars_formats::catalog::{CarId, CarModel};

use super::racing::Activity;
use super::{Host, HostEvent, Job, Output, PeerId};
use crate::inventory::HostContent;
use crate::protocol::{CHUNK_BYTES, Chunk, ToGuest};
use crate::{DataState, MemberId, Notice, OfferKind};

/// The most chunks that one guest may be waiting for.
const MAX_FETCHES: usize = 16;
/// The time between one guest's chunks. A download must not crowd out a race's inputs.
const CHUNK_INTERVAL: Duration = Duration::from_millis(25);
const CHUNK_INTERVAL_IN_RACE: Duration = Duration::from_millis(400);

impl Host {
    /// Has a new inventory made for the present settings. Every member then has to check their data
    /// again.
    pub(super) fn request_inventory(&mut self) {
        self.inventory_serial += 1;
        self.content = None;
        for member in &mut self.lobby.members {
            member.data = DataState::Checking;
        }
        self.out.push(Output::Job(Job::Inventory(
            self.inventory_serial,
            self.lobby.settings.clone(),
        )));
    }

    /// Takes the answer to a [`Job::Inventory`].
    pub(crate) fn inventory_made(
        &mut self,
        now: Duration,
        serial: u32,
        content: Result<HostContent, String>,
    ) {
        if serial != self.inventory_serial {
            return;
        }
        match content {
            Ok(content) => self.content = Some(content),
            Err(reason) => return self.fail_to_load(now, reason),
        }
        self.apply_limits();
        self.flush_lobby();
        for peer in self.admitted() {
            self.send_inventory(peer);
        }
    }

    /// Reports that a track or a race could not be loaded. The `reason` may name the host's
    /// folders, so only the host's program gets it.
    pub(super) fn fail_to_load(&mut self, now: Duration, reason: String) {
        self.out.emit(HostEvent::LoadFailed(reason));
        self.announce(Notice::LoadFailed);
        if let Some(scheduler) = &mut self.scheduler {
            scheduler.skip_race(now);
        }
    }

    pub(super) fn send_inventory(&mut self, peer: PeerId) {
        if let Some(content) = &self.content {
            self.out.send(
                peer,
                &ToGuest::Inventory(self.inventory_serial, Box::new(content.inventory.clone())),
            );
        }
    }

    /// Takes a member's report on their data, unless it is about an earlier inventory.
    pub(super) fn handle_data_report(
        &mut self,
        id: MemberId,
        inventory: u32,
        mut state: DataState,
    ) {
        if inventory == self.inventory_serial && self.content.is_some() {
            if let DataState::Downloading(percent) = &mut state {
                *percent = (*percent).min(100);
            }
            self.member_mut(id).data = state;
        }
    }

    /// Lists the cars that may start, and holds every entry to them.
    pub(super) fn apply_limits(&mut self) {
        let lobby = &mut self.lobby;
        let added: Vec<_> = match &self.content {
            Some(content) => {
                let cars = content
                    .inventory
                    .offers
                    .iter()
                    .filter(|offer| offer.kind == OfferKind::Car);
                cars.filter_map(|offer| CarId::new(&offer.name)).collect()
            }
            // Players keep their added cars while the inventory for another track is being made.
            None => lobby
                .cars
                .iter()
                .copied()
                .filter(|car| car.added().is_some())
                .collect(),
        };
        let all = CarModel::ALL.map(CarId::from).into_iter().chain(added);
        lobby.cars = all
            .filter(|&car| lobby.settings.limits.level(car).is_some())
            .collect();
        if lobby.cars.is_empty() {
            lobby.cars.push(CarId::default());
        }
        let mut places = usize::from(lobby.settings.max_players);
        for index in 0..lobby.members.len() {
            let mut entry = lobby.allowed(lobby.members[index].entry.clone());
            entry.is_spectator |= places == 0;
            places -= usize::from(!entry.is_spectator);
            lobby.members[index].entry = entry;
        }
    }

    pub(super) fn queue_fetch(&mut self, peer: PeerId, chunk: Chunk) {
        if let Some(connection) = self.connections.get_mut(&peer) {
            connection
                .fetches
                .retain(|earlier| earlier.inventory == self.inventory_serial);
            if connection.fetches.len() < MAX_FETCHES {
                connection.fetches.push_back(chunk);
            }
        }
    }

    /// Sends each guest its next chunk if that is due. Returns when another will be.
    pub(super) fn send_chunks(&mut self, now: Duration) -> Option<Duration> {
        let parcels = &self.content.as_ref()?.parcels;
        let interval = match self.activity {
            Activity::Racing(_) => CHUNK_INTERVAL_IN_RACE,
            Activity::Waiting | Activity::Loading(_) => CHUNK_INTERVAL,
        };
        for (&peer, connection) in &mut self.connections {
            if now >= connection.last_chunk_at + interval
                && let Some(chunk) = connection.fetches.pop_front()
                && chunk.inventory == self.inventory_serial
                && let Some(parcel) = parcels.get(usize::from(chunk.offer))
                && let Some(bytes) = parcel.chunks(CHUNK_BYTES).nth(chunk.index as usize)
            {
                connection.last_chunk_at = now;
                self.out.send(peer, &ToGuest::Chunk(chunk, bytes.to_vec()));
            }
        }
        let waiting = self
            .connections
            .values()
            .filter(|connection| !connection.fetches.is_empty());
        waiting
            .map(|connection| connection.last_chunk_at + interval)
            .min()
    }
}
