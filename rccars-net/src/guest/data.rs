//! Comparing a guest's data with the host's, and fetching the added tracks and cars that it lacks.

use std::collections::VecDeque;

use crate::protocol::{CHUNK_BYTES, Chunk};
use crate::survey::{Survey, Verdict};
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
    pub(super) verdict: Option<Verdict>,
    /// Only once the player has agreed.
    download: Option<Download>,
    pub(super) check: Option<Check>,
}

#[derive(Debug)]
struct Download {
    /// The chunks that have not come, of which the first `asked` have been asked for.
    wanted: VecDeque<Chunk>,
    asked: usize,
    total: usize,
    /// The bytes so far, by the index of their offer.
    parcels: Vec<Vec<u8>>,
}

impl Data {
    pub(super) fn new(serial: u32, survey: Box<Survey>) -> Self {
        Self {
            serial,
            check: Some(Check {
                serial,
                survey: survey.clone(),
                fetched: Vec::new(),
            }),
            survey,
            verdict: None,
            download: None,
        }
    }

    pub(super) fn state(&self) -> DataState {
        match (&self.download, &self.verdict) {
            (Some(download), _) => DataState::Downloading(
                (100 * (download.total - download.wanted.len()) / download.total) as u8,
            ),
            (None, None) => DataState::Checking,
            (None, Some(Verdict::Same)) => DataState::Same,
            (None, Some(Verdict::Lacks(_))) => DataState::Offered,
            (None, Some(Verdict::Differs(_))) => DataState::Differs,
        }
    }

    pub(super) fn lacking(&self) -> &[Offer] {
        match &self.verdict {
            Some(Verdict::Lacks(offers)) => offers,
            None | Some(Verdict::Same | Verdict::Differs(_)) => &[],
        }
    }

    pub(super) fn accept(&mut self) {
        let survey = self.serial;
        let offers = (0..)
            .zip(&self.survey.offers)
            .filter(|(_, offer)| self.lacking().contains(offer));
        let chunks = |(offer, Offer { size, .. }): (u8, &Offer)| {
            (0..size.div_ceil(CHUNK_BYTES as u32)).map(move |index| Chunk {
                survey,
                offer,
                index,
            })
        };
        let wanted: VecDeque<_> = offers.flat_map(chunks).collect();
        if self.download.is_none() && !wanted.is_empty() {
            self.download = Some(Download {
                asked: 0,
                total: wanted.len(),
                wanted,
                parcels: vec![Vec::new(); self.survey.offers.len()],
            });
        }
    }

    /// The next chunk to ask for, if there is room for it.
    pub(super) fn next_fetch(&mut self) -> Option<Chunk> {
        let download = self
            .download
            .as_mut()
            .filter(|download| download.asked < WINDOW)?;
        let chunk = *download.wanted.get(download.asked)?;
        download.asked += 1;
        Some(chunk)
    }

    /// Takes a chunk. Only one that was asked for is kept, so no more arrives than the player agreed to.
    pub(super) fn receive(&mut self, chunk: Chunk, bytes: &[u8]) -> Result<(), Failure> {
        if chunk.survey != self.serial {
            return Ok(());
        }
        let download = self
            .download
            .as_mut()
            .filter(|download| download.asked > 0)
            .ok_or(Failure::Garbled)?;
        download
            .wanted
            .pop_front_if(|wanted| *wanted == chunk)
            .ok_or(Failure::Garbled)?;
        download.asked -= 1;
        let offer = usize::from(chunk.offer);
        let parcel = &mut download.parcels[offer];
        if bytes.len() != CHUNK_BYTES.min(self.survey.offers[offer].size as usize - parcel.len()) {
            return Err(Failure::Garbled);
        }
        parcel.extend_from_slice(bytes);

        if let Some(download) = self.download.take_if(|download| download.wanted.is_empty()) {
            let parcels = self.survey.offers.iter().cloned().zip(download.parcels);
            let fetched = parcels.filter(|(_, bytes)| !bytes.is_empty()).collect();
            self.check = Some(Check {
                serial: self.serial,
                survey: self.survey.clone(),
                fetched,
            });
            self.verdict = None;
        }
        Ok(())
    }
}
