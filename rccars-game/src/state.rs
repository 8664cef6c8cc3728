//! All that the menus show and change.

use rccars_formats::catalog::{CarModel, TrackSlot};
use rccars_sim::career::{Profile, RecordKind, Refusal};
use rccars_sim::{GhostKind, Mode, PlayerSetup, RaceSetup};

use crate::content::Content;
use crate::input::{KeyLabels, Scheme};
use crate::notices::Notices;
use crate::store::{Document, Folders, Options, Players};

/// Choices that last only while the game runs.
#[derive(Clone, Debug)]
pub(crate) struct Plans {
    pub(crate) ghosts: GhostKind,
    /// The race for two, but for its track.
    pub(crate) duel: RaceSetup,
    pub(crate) garage_car: CarModel,
    pub(crate) record_kind: RecordKind,
    pub(crate) scheme: Scheme,
    /// The name being entered, and the letter that a gamepad would add to it.
    pub(crate) name: String,
    pub(crate) letter: char,
}

impl Default for Plans {
    fn default() -> Self {
        let mut duel = RaceSetup::new(TrackSlot::FIRST);
        duel.players = vec![PlayerSetup::default(); 2];
        (duel.opponents, duel.players[1].paint) = (None, 1);
        Self {
            ghosts: GhostKind::PerModel,
            duel,
            garage_car: CarModel::default(),
            record_kind: RecordKind::Lap,
            scheme: Scheme::default(),
            name: String::new(),
            letter: 'A',
        }
    }
}

#[derive(Debug)]
pub(crate) struct State {
    pub(crate) content: Content,
    pub(crate) folders: Folders,
    pub(crate) options: Options,
    pub(crate) players: Players,
    pub(crate) plans: Plans,
    pub(crate) notices: Notices,
    pub(crate) key_labels: KeyLabels,
    pub(crate) gpu_names: Vec<String>,
    options_file: Document<Options>,
}

impl State {
    /// Reads the options, has `open` choose the content by them, and reads its players.
    pub(crate) fn load(
        folders: Folders,
        open: impl FnOnce(&mut Options, &mut Notices) -> anyhow::Result<Content>,
    ) -> anyhow::Result<Self> {
        let mut notices = Notices::default();
        let options_file = Document::<Options>::open(folders.options(), &mut notices);
        let mut options = options_file.value().cloned().unwrap_or_default();
        options.controls.complete();
        let content = open(&mut options, &mut notices)?;
        let players = Self::adopt(&content, &folders, &mut options, &mut notices);
        let (plans, key_labels, gpu_names) = Default::default();
        Ok(Self {
            content,
            folders,
            options,
            players,
            plans,
            notices,
            key_labels,
            gpu_names,
            options_file,
        })
    }

    /// Changes to another install and its players.
    pub(crate) fn switch_to(&mut self, content: Content) {
        self.save();
        self.players = Self::adopt(
            &content,
            &self.folders,
            &mut self.options,
            &mut self.notices,
        );
        self.content = content;
    }

    fn adopt(
        content: &Content,
        folders: &Folders,
        options: &mut Options,
        notices: &mut Notices,
    ) -> Players {
        if let Ok(original) = rccars_formats::options::Options::load(&content.install) {
            options.import(&original);
        }
        Players::open(&folders.saves(content), content, notices)
    }

    /// Writes whatever has changed.
    pub(crate) fn save(&mut self) {
        self.options_file.save(&self.options, &mut self.notices);
        self.players.save(&mut self.notices);
    }

    pub(crate) fn profile(&self) -> &Profile {
        &self.players.current().profile
    }

    pub(crate) fn profile_mut(&mut self) -> &mut Profile {
        &mut self.players.current_mut().profile
    }

    /// The player's track, or the first if the install lacks that.
    pub(crate) fn track(&self) -> TrackSlot {
        let chosen = self.profile().choice.track;
        if self.content.tracks.contains(&chosen) {
            chosen
        } else {
            self.content.tracks[0]
        }
    }

    /// The race of this mode that the player's choices describe, if the rules allow it.
    pub(crate) fn race(&self, mode: Mode) -> Result<RaceSetup, Refusal> {
        self.content.rules.race(self.profile(), self.track(), mode)
    }
}
