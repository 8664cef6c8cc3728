//! A player's medals and best splits, for each course and car.

use std::collections::BTreeMap;

use rccars_formats::catalog::{CarId, TrackId};
use rccars_sim::{Assets, Medal, Splits};

use super::records_id;

const MIRROR_SUFFIX: &str = "@mirror";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Best {
    pub(crate) medal: Option<Medal>,
    /// The splits of the quickest lap.
    pub(crate) splits: Option<Splits>,
}

/// A player's bests by [`course_id`] and car. An added car's key is its
/// [`records_name`](super::records_name).
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bests(pub(super) BTreeMap<(TrackId, CarId), Best>);

impl Bests {
    pub(crate) fn of(&self, course: &TrackId, car: CarId) -> Best {
        self.0
            .get(&(course.clone(), car))
            .cloned()
            .unwrap_or_default()
    }

    /// Keeps the better medal and the quicker splits.
    pub(crate) fn offer(&mut self, course: &TrackId, car: CarId, offer: Best) {
        let best = self.0.entry((course.clone(), car)).or_default();
        best.medal = best.medal.max(offer.medal);
        let laps = [best.splits.take(), offer.splits].into_iter().flatten();
        best.splits = laps.min_by(|a, b| a.lap_time().total_cmp(&b.lap_time()));
    }
}

/// The key under which the records of a loaded track are stored.
pub(crate) fn course_id(assets: &Assets, is_mirrored: bool) -> TrackId {
    let id = records_id(assets.id(), assets.lineage().fingerprint());
    if is_mirrored { mirrored_id(&id) } else { id }
}

/// The key of the records of a mirrored track, given the track's [`records_id`].
pub(crate) fn mirrored_id(id: &TrackId) -> TrackId {
    TrackId::new(&format!("{id}{MIRROR_SUFFIX}"))
        .expect("the id of records leaves room for the suffix")
}

/// The opposite of [`mirrored_id`]. Any other id stays as it is.
pub(super) fn unmirrored_id(id: &TrackId) -> TrackId {
    id.name()
        .strip_suffix(MIRROR_SUFFIX)
        .and_then(TrackId::new)
        .unwrap_or_else(|| id.clone())
}
