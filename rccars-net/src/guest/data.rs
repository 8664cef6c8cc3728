//! Comparing a guest's data with the host's, and fetching the added tracks and cars that it lacks.

use std::collections::VecDeque;

use crate::inventory::{Inventory, MAX_OFFERED_BYTES, Verdict};
use crate::protocol::{CHUNK_BYTES, Chunk};
use crate::{DataState, Failure, Offer};

/// The most chunks that are on their way at once.
const MAX_CHUNKS_IN_FLIGHT: usize = 6;

/// A job for another thread: to store the zips that were `fetched`, and then to compare this
/// machine's data with `inventory`.
#[derive(Debug)]
pub(crate) struct Check {
    pub(crate) serial: u32,
    pub(crate) inventory: Box<Inventory>,
    pub(crate) fetched: Vec<(Offer, Vec<u8>)>,
}

/// A guest's progress in matching the host's latest inventory.
#[derive(Debug)]
pub(super) struct DataSync {
    pub(super) serial: u32,
    inventory: Box<Inventory>,
    /// `None` while it is being compared.
    verdict: Option<Verdict>,
    /// What the player has agreed to fetch, with its bytes so far. It outlasts a change of track.
    agreed: Vec<(Offer, Vec<u8>)>,
    /// The chunks that have not come, of which the first `asked` have been asked for.
    wanted: VecDeque<Chunk>,
    asked: usize,
    pub(super) check: Option<Check>,
}

impl DataSync {
    pub(super) fn new(serial: u32, inventory: Box<Inventory>, earlier: Option<Self>) -> Self {
        let mut agreed = Vec::new();
        if let Some(earlier) = earlier {
            agreed = earlier.agreed;
            agreed.extend(earlier.check.into_iter().flat_map(|check| check.fetched));
        }
        // The rotation may return to a track, so a partial download is kept unless memory is short.
        let total: u64 = agreed.iter().map(|(offer, _)| u64::from(offer.size)).sum();
        if total > MAX_OFFERED_BYTES {
            agreed.retain(|(offer, _)| inventory.offers.contains(offer));
        }
        let mut data = Self {
            serial,
            inventory,
            verdict: None,
            agreed,
            wanted: VecDeque::new(),
            asked: 0,
            check: None,
        };
        data.start_check();
        data
    }

    /// Queues a [`Check`], which takes the offers that have arrived whole.
    fn start_check(&mut self) {
        let is_whole = |(offer, bytes): &mut (Offer, Vec<u8>)| {
            bytes.len() == offer.size as usize && self.inventory.offers.contains(offer)
        };
        let fetched = self.agreed.extract_if(.., is_whole).collect();
        self.check = Some(Check {
            serial: self.serial,
            inventory: self.inventory.clone(),
            fetched,
        });
        self.verdict = None;
    }

    pub(super) fn state(&self) -> DataState {
        match &self.verdict {
            None => DataState::Checking,
            Some(Verdict::Same) => DataState::Same,
            Some(Verdict::Differs(_)) => DataState::Differs,
            Some(Verdict::Lacks(offers)) => {
                let arrived: Option<usize> = offers.iter().map(|offer| self.arrived(offer)).sum();
                let total: u64 = offers.iter().map(|offer| u64::from(offer.size)).sum();
                arrived.map_or(DataState::Offered, |bytes| {
                    DataState::Downloading((100 * bytes as u64 / total.max(1)) as u8)
                })
            }
        }
    }

    /// The number of an offer's bytes that have come, if the player has agreed to it.
    fn arrived(&self, offer: &Offer) -> Option<usize> {
        let (_, bytes) = self.agreed.iter().find(|(agreed, _)| agreed == offer)?;
        Some(bytes.len())
    }

    pub(super) fn lacking(&self) -> &[Offer] {
        match &self.verdict {
            Some(Verdict::Lacks(offers)) => offers,
            None | Some(Verdict::Same | Verdict::Differs(_)) => &[],
        }
    }

    /// Takes the result of the check.
    pub(super) fn set_verdict(&mut self, verdict: Verdict) {
        self.verdict = Some(verdict);
        self.queue_chunks();
    }

    /// Agrees to fetch every offer that is lacking.
    pub(super) fn accept(&mut self) {
        for offer in self.lacking().to_vec() {
            if self.arrived(&offer).is_none() {
                self.agreed.push((offer, Vec::new()));
            }
        }
        self.queue_chunks();
    }

    /// Queues the missing chunks of each offer that is lacking and agreed to, unless they are
    /// queued already.
    fn queue_chunks(&mut self) {
        let inventory = self.serial;
        for (number, offer) in (0..).zip(&self.inventory.offers) {
            let is_same = |chunk: &Chunk| self.inventory.offers[usize::from(chunk.offer)] == *offer;
            if let Some(arrived) = self.arrived(offer)
                && self.lacking().contains(offer)
                && !self.wanted.iter().any(is_same)
            {
                let indices =
                    arrived.div_ceil(CHUNK_BYTES) as u32..offer.size.div_ceil(CHUNK_BYTES as u32);
                self.wanted.extend(indices.map(|index| Chunk {
                    inventory,
                    offer: number,
                    index,
                }));
            }
        }
    }

    /// The next chunk to ask for, unless too many are on their way.
    pub(super) fn next_fetch(&mut self) -> Option<Chunk> {
        if self.asked >= MAX_CHUNKS_IN_FLIGHT {
            return None;
        }
        let chunk = *self.wanted.get(self.asked)?;
        self.asked += 1;
        Some(chunk)
    }

    /// Takes a chunk. Only one that was asked for is kept, so no more arrives than the player agreed to.
    pub(super) fn receive(&mut self, chunk: Chunk, bytes: &[u8]) -> Result<(), Failure> {
        if chunk.inventory != self.serial {
            return Ok(());
        }
        if self.asked == 0 || self.wanted.front() != Some(&chunk) {
            return Err(Failure::Garbled);
        }
        self.wanted.pop_front();
        self.asked -= 1;
        let offer = &self.inventory.offers[usize::from(chunk.offer)];
        let (_, parcel) = self
            .agreed
            .iter_mut()
            .find(|(agreed, _)| agreed == offer)
            .ok_or(Failure::Garbled)?;
        if bytes.len() != CHUNK_BYTES.min(offer.size as usize - parcel.len()) {
            return Err(Failure::Garbled);
        }
        parcel.extend_from_slice(bytes);
        if self.wanted.is_empty() {
            self.start_check();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::catalog::TrackSlot;

    use super::*;
    use crate::{OfferKind, Text};

    #[test]
    fn a_download_goes_on_where_it_was_after_a_change_of_track() {
        let car = Offer {
            kind: OfferKind::Car,
            name: Text::new("van"),
            size: 3 * CHUNK_BYTES as u32 + 5,
            hash: [1; 32],
        };
        let track = Offer {
            kind: OfferKind::Track,
            hash: [2; 32],
            ..car.clone()
        };
        let inventory = |offers: &[Offer]| {
            let offers = offers.try_into().unwrap();
            Box::new(Inventory {
                track: TrackSlot::FIRST.into(),
                opponents: None,
                digest: 0,
                files: Vec::new(),
                offers,
            })
        };
        let fetch = |data: &mut DataSync, length| {
            let chunk = data.next_fetch().unwrap();
            data.receive(chunk, &vec![chunk.index as u8; length])
                .unwrap();
            (chunk.offer, chunk.index)
        };
        let only_car = vec![car.clone()];
        let mut data = DataSync::new(1, inventory(&only_car), None);
        data.set_verdict(Verdict::Lacks(only_car.clone()));
        assert_eq!(data.next_fetch(), None);
        data.accept();
        assert_eq!(fetch(&mut data, CHUNK_BYTES), (0, 0));

        let mut data = DataSync::new(2, inventory(&only_car), Some(data));
        data.set_verdict(Verdict::Lacks(only_car));
        assert_eq!(data.state(), DataState::Downloading(33));
        assert_eq!(fetch(&mut data, CHUNK_BYTES), (0, 1));

        let both = vec![track, car.clone()];
        let mut data = DataSync::new(3, inventory(&both), Some(data));
        data.set_verdict(Verdict::Lacks(both));
        assert_eq!(data.state(), DataState::Offered);
        assert_eq!(
            [CHUNK_BYTES, 5].map(|length| fetch(&mut data, length)),
            [(1, 2), (1, 3)]
        );
        assert_eq!(data.next_fetch(), None);
        let whole = [
            vec![0; CHUNK_BYTES],
            vec![1; CHUNK_BYTES],
            vec![2; CHUNK_BYTES],
            vec![3; 5],
        ]
        .concat();
        assert!(data.check.unwrap().fetched == [(car, whole)]);
    }
}
