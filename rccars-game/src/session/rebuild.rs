//! Loading a race again while it is driven, after a mod has been saved.

use anyhow::Result;
use rccars_audio::Bank;

use super::job::LoadJob;
use super::{LoadPlan, Session};
use crate::notices::Notices;
use crate::state::State;
use crate::task::Task;

/// Whether a session is up to date with the mods.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Freshness {
    /// There is nothing better to load.
    Current,
    /// Its track still lacks the shadows.
    Draft,
    /// A mod has changed since it was loaded.
    Stale,
}

pub(crate) struct Rebuilt {
    session: Box<Session>,
    /// Whether only looks and sounds have changed, so that the race itself can go on.
    pub(crate) has_same_rules: bool,
    pub(crate) notices: Notices,
}

impl Session {
    /// Starts loading the same race from the present content. An edited track first loads as a
    /// draft, which also reuses the earlier opponent laps and map, because those are slow to make.
    pub(crate) fn start_rebuild(
        &self,
        state: &State,
        sounds: Option<Bank>,
    ) -> Task<Result<Rebuilt>> {
        let earlier = self.race().clone();
        let earlier_content = self.content.clone();
        let earlier_notes = self.notes.clone();
        let (mut job, _) = LoadJob::new(state, false, sounds);
        Task::start(move || {
            let track = earlier.assets().id();
            let stamps = [&job.content, &earlier_content]
                .map(|content| content.mod_of(track).map(|entry| entry.stamp));
            if track.slot().is_none() && stamps[0] != stamps[1] {
                job.content = job.content.draft(Some((&earlier_content, track)));
            }

            let mut loaded = job.run(LoadPlan::Race(earlier.setup().clone()))?;
            for note in loaded
                .session
                .notes
                .iter()
                .filter(|note| !earlier_notes.contains(note))
            {
                loaded.notices.warn(note.clone());
            }
            let race = loaded.session.race();
            // The new presenter will draw the earlier race, so its objects must fit too.
            Ok(Rebuilt {
                has_same_rules: race.digest() == earlier.digest()
                    && race.world().has_same_models(earlier.world()),
                session: loaded.session,
                notices: loaded.notices,
            })
        })
    }

    /// Switches to the rebuilt track and cars, and keeps the cars' positions, the clock and the
    /// open menu.
    pub(crate) fn adopt(&mut self, rebuilt: Rebuilt) {
        let earlier = std::mem::replace(self, *rebuilt.session);
        if rebuilt.has_same_rules {
            self.source = earlier.source;
        } else {
            let mut race = self.race().clone();
            race.take_over(earlier.race());
            self.source = race.into();
        }
        self.is_spliced = earlier.is_spliced || !rebuilt.has_same_rules;
        self.clock = earlier.clock;
        self.latch = earlier.latch;
        self.developer = earlier.developer;
        self.seat_hints = earlier.seat_hints;
        self.is_view_key_down = earlier.is_view_key_down;
        self.photo = earlier.photo;
        self.menu = earlier.menu;
        self.is_paused = earlier.is_paused;
    }
}
