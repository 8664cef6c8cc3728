//! The host's data: surveying it for guests, and sending them its added tracks and cars.

use std::time::Duration;

use rccars_formats::catalog::{CarId, CarModel};

use super::racing::Activity;
use super::{Host, HostEvent, Job, Output, PeerId};
use crate::protocol::{CHUNK_BYTES, Chunk, ToGuest};
use crate::survey::Stock;
use crate::{DataState, MemberId, Notice, OfferKind};

/// The most chunks that one guest may be waiting for.
const MOST_FETCHES: usize = 16;
/// The time between one guest's chunks. A download must not crowd out a race's inputs.
const CHUNK_INTERVAL: Duration = Duration::from_millis(25);
const CHUNK_INTERVAL_IN_RACE: Duration = Duration::from_millis(400);

impl Host {
    pub(super) fn survey_anew(&mut self) {
        self.survey += 1;
        self.stock = None;
        for member in &mut self.lobby.members {
            member.data = DataState::Checking;
        }
        self.out.push(Output::Job(Job::Survey(
            self.survey,
            self.lobby.settings.clone(),
        )));
    }

    /// Takes the answer to a [`Job::Survey`].
    pub(crate) fn surveyed(&mut self, now: Duration, serial: u32, stock: Result<Stock, String>) {
        if serial != self.survey {
            return;
        }
        match stock {
            Ok(stock) => self.stock = Some(stock),
            Err(reason) => return self.fail_to_load(now, reason),
        }
        self.apply_limits();
        self.flush_lobby();
        for peer in self.admitted() {
            self.send_survey(peer);
        }
    }

    /// The reason may name the host's folders, so guests are not told it.
    pub(super) fn fail_to_load(&mut self, now: Duration, reason: String) {
        self.out.emit(HostEvent::LoadFailed(reason));
        self.announce(Notice::LoadFailed);
        if let Some(timetable) = &mut self.timetable {
            timetable.skip_fixture(now);
        }
    }

    pub(super) fn send_survey(&mut self, peer: PeerId) {
        if let Some(stock) = &self.stock {
            self.out.send(
                peer,
                &ToGuest::Survey(self.survey, Box::new(stock.survey.clone())),
            );
        }
    }

    pub(super) fn note_data(&mut self, id: MemberId, survey: u32, state: DataState) {
        if survey == self.survey && self.stock.is_some() {
            self.member_mut(id).data = match state {
                DataState::Downloading(percent) => DataState::Downloading(percent.min(100)),
                DataState::Checking | DataState::Offered | DataState::Same | DataState::Differs => {
                    state
                }
            };
        }
    }

    /// Lists the cars that may start, and holds every entry to them.
    pub(super) fn apply_limits(&mut self) {
        let lobby = &mut self.lobby;
        let added: Vec<_> = match &self.stock {
            Some(stock) => {
                let cars = stock
                    .survey
                    .offers
                    .iter()
                    .filter(|offer| offer.kind == OfferKind::Car);
                cars.filter_map(|offer| CarId::new(&offer.name)).collect()
            }
            // Players keep their added cars while another track is surveyed.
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
                .retain(|earlier| earlier.survey == self.survey);
            if connection.fetches.len() < MOST_FETCHES {
                connection.fetches.push_back(chunk);
            }
        }
    }

    /// Sends each guest its next chunk if that is due, and tells when another will be.
    pub(super) fn send_chunks(&mut self, now: Duration) -> Option<Duration> {
        let parcels = &self.stock.as_ref()?.parcels;
        let interval = match self.activity {
            Activity::Racing(_) => CHUNK_INTERVAL_IN_RACE,
            Activity::Waiting | Activity::Loading(_) => CHUNK_INTERVAL,
        };
        for (&peer, connection) in &mut self.connections {
            if now >= connection.last_chunk_at + interval
                && let Some(chunk) = connection.fetches.pop_front()
                && chunk.survey == self.survey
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
