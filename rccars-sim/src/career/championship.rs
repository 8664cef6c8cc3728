//! Which tracks a player may race, and what they cost and pay.

use rccars_formats::catalog::{TrackId, TrackSlot};

use super::{Amounts, Finish, Profile, Record, RecordKind, Refusal};

/// Money for each hit, and for each second of lead over the next car.
const BONUS_STEP: u32 = 5;

/// One track of the championship, with its fee and prizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Stage {
    /// The track.
    pub track: TrackSlot,
    /// Whether the other modes offer it before it is earned.
    pub(crate) open_from_start: bool,
    /// The score that earns it.
    pub score_needed: u32,
    /// What entering costs.
    pub fee: u32,
    /// What the first three places pay.
    pub prizes: [u32; 3],
}

/// What a championship race pays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prize {
    /// For the place.
    pub for_place: u32,
    /// For hits and the lead.
    pub bonus: u32,
}

impl Prize {
    /// What is added to both cash and score.
    pub fn total(self) -> u32 {
        self.for_place.saturating_add(self.bonus)
    }
}

/// The installed tracks, in championship order.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Championship {
    stages: Vec<Stage>,
}

impl Championship {
    pub(super) fn read(amounts: &mut Amounts, installed: &[TrackSlot]) -> Self {
        let stage = |track: TrackSlot| {
            let section = format!("Track{}", track.number());
            let mut value = |key| amounts.get(&section, key);
            Stage {
                track,
                open_from_start: value("IsOpened") != 0,
                score_needed: value("AccessCash"),
                fee: value("RaceTariff"),
                prizes: ["Place1", "Place2", "Place3"].map(value),
            }
        };
        let tracks = TrackSlot::ALL
            .into_iter()
            .filter(|slot| installed.contains(slot));
        let mut stages: Vec<_> = tracks.map(stage).collect();
        // A new or penniless player earns money on the first track. If that is not installed, the
        // next one must be free, or no career could start.
        if let Some(first) = stages
            .first_mut()
            .filter(|first| first.track != TrackSlot::FIRST)
        {
            first.score_needed = 0;
            first.fee = 0;
        }
        Self { stages }
    }

    /// Every installed track.
    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// The terms of one track.
    pub fn stage(&self, track: TrackSlot) -> Result<&Stage, Refusal> {
        let found = self.stages.iter().find(|stage| stage.track == track);
        found.ok_or(Refusal::NotInstalled)
    }

    /// Whether winning on `track` wins the championship.
    pub fn is_final(&self, track: TrackSlot) -> bool {
        self.stages.last().is_some_and(|last| last.track == track)
    }

    /// Whether the championship offers `track` to this player.
    pub fn check_earned(&self, profile: &Profile, track: TrackSlot) -> Result<(), Refusal> {
        let needed = self.stage(track)?.score_needed;
        if profile.score < needed {
            return Err(Refusal::ScoreTooLow { needed });
        }
        let mut others = self.stages.iter().filter(|stage| stage.track != track);
        if self.is_final(track) && !others.all(|stage| profile.has_won(stage.track)) {
            return Err(Refusal::WinsMissing);
        }
        Ok(())
    }

    /// Whether the other modes offer `track` to this player. An added track is always open.
    pub fn check_open(&self, profile: &Profile, track: &TrackId) -> Result<(), Refusal> {
        match track.slot() {
            Some(slot) if !self.stage(slot)?.open_from_start => self.check_earned(profile, slot),
            _ => Ok(()),
        }
    }

    /// Whether [`enter`](Self::enter) would succeed.
    pub(super) fn check_entry(&self, profile: &Profile, track: TrackSlot) -> Result<(), Refusal> {
        self.check_earned(profile, track)?;
        profile.chosen_car()?;
        profile.can_pay(self.stage(track)?.fee)
    }

    /// Takes the fee. It is not given back if the race is abandoned.
    pub fn enter(&self, profile: &mut Profile, track: TrackSlot) -> Result<(), Refusal> {
        self.check_entry(profile, track)?;
        profile.pay(self.stage(track)?.fee)
    }

    /// What a finished race pays.
    pub(crate) fn prize(&self, finish: &Finish) -> Prize {
        let Some(Stage { prizes, .. }) =
            self.stages.iter().find(|stage| finish.track == stage.track)
        else {
            return Prize::default();
        };
        let Some(&for_place) = prizes.get(finish.place.wrapping_sub(1) as usize) else {
            return Prize::default();
        };
        let bonus = finish.lead.map_or(0, |lead| {
            let steps = finish.hits.saturating_add(libm::roundf(lead) as u32);
            steps.saturating_mul(BONUS_STEP).min(prizes[2])
        });
        Prize { for_place, bonus }
    }

    /// Pays the prize and keeps the place. Records and totals are [`Profile::count_race`]'s.
    pub fn award(&self, profile: &mut Profile, finish: &Finish) -> Prize {
        let prize = self.prize(finish);
        profile.cash = profile.cash.saturating_add(prize.total());
        profile.score = profile.score.saturating_add(prize.total());
        if prize.total() > 0 {
            let record = Record {
                value: prize.total() as f32,
                ..finish.time
            };
            profile.offer_record(&finish.track, RecordKind::Prize, record);
        }
        let best = &mut profile
            .tracks
            .entry(finish.track.clone())
            .or_default()
            .best_place;
        *best = Some(best.map_or(finish.place, |best| best.min(finish.place)));
        prize
    }
}
