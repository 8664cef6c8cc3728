//! Comparing a guest's data with the host's, and fetching the added tracks and cars that it lacks.

use std::collections::VecDeque;

use crate::protocol::{CHUNK_BYTES, Chunk};
use crate::survey::{MAX_OFFERED_BYTES, Survey, Verdict};
use crate::{DataState, Failure, Offer};

/// The most chunks that are on their way at once.
const WINDOW: usize = 6;

/// Slow work: to keep what was `fetched`, and then to compare the data with `survey`.
#[derive(Debug)]
pub(crate) struct Check {
    pub(crate) serial: u32,
    pub(crate) survey: Box<Survey>,
    pub(crate) fetched: Vec<(Offer, Vec<u8>)>,
}

/// Where a guest stands with the host's latest survey.
#[derive(Debug)]
pub(super) struct Data {
    pub(super) serial: u32,
    survey: Box<Survey>,
    /// `None` while it is being compared.
    verdict: Option<Verdict>,
    /// What the player has agreed to fetch, with its bytes so far. It outlasts a change of track.
    agreed: Vec<(Offer, Vec<u8>)>,
    /// The chunks that have not come, of which the first `asked` have been asked for.
    wanted: VecDeque<Chunk>,
    asked: usize,
    pub(super) check: Option<Check>,
}

impl Data {
    pub(super) fn new(serial: u32, survey: Box<Survey>, earlier: Option<Self>) -> Self {
        let mut agreed = Vec::new();
        if let Some(earlier) = earlier {
            agreed = earlier.agreed;
            agreed.extend(earlier.check.into_iter().flat_map(|check| check.fetched));
        }
        // A track may come round again, so its bytes are kept for as long as there is room.
        if agreed
            .iter()
            .map(|(offer, _)| u64::from(offer.size))
            .sum::<u64>()
            > MAX_OFFERED_BYTES
        {
            agreed.retain(|(offer, _)| survey.offers.contains(offer));
        }
        let mut data = Self {
            serial,
            survey,
            verdict: None,
            agreed,
            wanted: VecDeque::new(),
            asked: 0,
            check: None,
        };
        data.start_check();
        data
    }

    /// Has the data compared, after keeping whatever of the survey has arrived whole.
    fn start_check(&mut self) {
        let is_whole = |(offer, bytes): &mut (Offer, Vec<u8>)| {
            bytes.len() == offer.size as usize && self.survey.offers.contains(offer)
        };
        let fetched = self.agreed.extract_if(.., is_whole).collect();
        self.check = Some(Check {
            serial: self.serial,
            survey: self.survey.clone(),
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

    pub(super) fn conclude(&mut self, verdict: Verdict) {
        self.verdict = Some(verdict);
        self.plan();
    }

    pub(super) fn accept(&mut self) {
        for offer in self.lacking().to_vec() {
            if self.arrived(&offer).is_none() {
                self.agreed.push((offer, Vec::new()));
            }
        }
        self.plan();
    }

    /// Lists the rest of each offer that is lacking and agreed to, unless it is under way.
    fn plan(&mut self) {
        let survey = self.serial;
        for (number, offer) in (0..).zip(&self.survey.offers) {
            let is_same = |chunk: &Chunk| self.survey.offers[usize::from(chunk.offer)] == *offer;
            if let Some(arrived) = self.arrived(offer)
                && self.lacking().contains(offer)
                && !self.wanted.iter().any(is_same)
            {
                let indices =
                    arrived.div_ceil(CHUNK_BYTES) as u32..offer.size.div_ceil(CHUNK_BYTES as u32);
                self.wanted.extend(indices.map(|index| Chunk {
                    survey,
                    offer: number,
                    index,
                }));
            }
        }
    }

    /// The next chunk to ask for, if there is room for it.
    pub(super) fn next_fetch(&mut self) -> Option<Chunk> {
        let chunk = *self
            .wanted
            .get(self.asked)
            .filter(|_| self.asked < WINDOW)?;
        self.asked += 1;
        Some(chunk)
    }

    /// Takes a chunk. Only one that was asked for is kept, so no more arrives than the player agreed to.
    pub(super) fn receive(&mut self, chunk: Chunk, bytes: &[u8]) -> Result<(), Failure> {
        if chunk.survey != self.serial {
            return Ok(());
        }
        self.wanted
            .pop_front_if(|wanted| *wanted == chunk && self.asked > 0)
            .ok_or(Failure::Garbled)?;
        self.asked -= 1;
        let offer = &self.survey.offers[usize::from(chunk.offer)];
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
        let survey = |offers: &[Offer]| {
            let offers = offers.try_into().unwrap();
            Box::new(Survey {
                track: TrackSlot::FIRST.into(),
                opponents: None,
                digest: 0,
                files: Vec::new(),
                offers,
            })
        };
        let fetch = |data: &mut Data, length| {
            let chunk = data.next_fetch().unwrap();
            data.receive(chunk, &vec![chunk.index as u8; length])
                .unwrap();
            (chunk.offer, chunk.index)
        };
        let only_car = vec![car.clone()];
        let mut data = Data::new(1, survey(&only_car), None);
        data.conclude(Verdict::Lacks(only_car.clone()));
        assert_eq!(data.next_fetch(), None);
        data.accept();
        assert_eq!(fetch(&mut data, CHUNK_BYTES), (0, 0));

        let mut data = Data::new(2, survey(&only_car), Some(data));
        data.conclude(Verdict::Lacks(only_car));
        assert_eq!(data.state(), DataState::Downloading(33));
        assert_eq!(fetch(&mut data, CHUNK_BYTES), (0, 1));

        let both = vec![track, car.clone()];
        let mut data = Data::new(3, survey(&both), Some(data));
        data.conclude(Verdict::Lacks(both));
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
