//! All that the menus show and change.

use std::collections::HashMap;
use std::path::PathBuf;

use rccars_formats::catalog::{CarId, CarName, TrackId, TrackInfo, TrackSlot};
use rccars_fx::draw::Preset;
use rccars_fx::phrase;
use rccars_fx::ui::Catalogue;
use rccars_sim::career::{Profile, RecordKind, Refusal, Stage};
use rccars_sim::{GhostKind, MAX_LAPS, Mode, PlayerSetup, RaceSetup};

use crate::content::Content;
use crate::input::{KeyLabels, Scheme};
use crate::locate::Search;
use crate::medals::{MedalCache, MedalKey};
use crate::mods::{Inspections, Mods};
use crate::notices::Notices;
use crate::online::OnlineState;
use crate::store::{Document, Folders, Options, Players, Saver, Saves, mirrored_id, records_id};

/// What the player has selected in the menus, as far as that is not saved.
#[derive(Clone, Debug)]
pub(crate) struct MenuChoices {
    pub(crate) ghosts: GhostKind,
    /// The set-up of a split-screen race. Its track is ignored, as that is the player's current
    /// one.
    pub(crate) split: RaceSetup,
    pub(crate) replays_page: usize,
    pub(crate) garage_car: CarId,
    pub(crate) record_kind: RecordKind,
    /// The added car whose records are shown in place of the retail cars'.
    pub(crate) record_car: Option<CarName>,
    pub(crate) scheme: Scheme,
    /// The name being entered, and the letter that a gamepad would add to it.
    pub(crate) name: String,
    pub(crate) letter: char,
    /// The copies of the game that there are to choose from.
    pub(crate) search: Search,
    /// The folder being browsed, and the page of its list.
    pub(crate) browsed: (PathBuf, usize),
    /// The current pages of the list of mods, the list of LAN games and a long text.
    pub(crate) mods_page: usize,
    pub(crate) games_page: usize,
    pub(crate) text_page: usize,
    /// The laps chosen for tracks that suggest a number of their own.
    pub(crate) laps: HashMap<TrackId, u32>,
}

impl Default for MenuChoices {
    fn default() -> Self {
        let mut split = RaceSetup::new(TrackSlot::FIRST);
        split.players = vec![PlayerSetup::default(); 2];
        split.players[1].paint = 1;
        split.opponents = None;
        Self {
            ghosts: GhostKind::PerModel,
            split,
            replays_page: 0,
            garage_car: CarId::default(),
            record_car: None,
            record_kind: RecordKind::Lap,
            scheme: Scheme::default(),
            name: String::new(),
            letter: 'A',
            search: Search::default(),
            browsed: Default::default(),
            mods_page: 0,
            games_page: 0,
            text_page: 0,
            laps: HashMap::new(),
        }
    }
}

/// What the GPU can afford. Until the renderer has started, the weakest one is assumed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gpu {
    pub(crate) is_software: bool,
    pub(crate) preset: Preset,
}

#[derive(Debug)]
pub(crate) struct State {
    pub(crate) content: Content,
    pub(crate) mods: Mods,
    pub(crate) inspections: Inspections,
    pub(crate) folders: Folders,
    pub(crate) options: Options,
    pub(crate) saves: Saves,
    pub(crate) players: Players,
    pub(crate) saver: Saver,
    pub(crate) choices: MenuChoices,
    pub(crate) online: OnlineState,
    pub(crate) notices: Notices,
    pub(crate) key_labels: KeyLabels,
    pub(crate) gpu_names: Vec<String>,
    pub(crate) gpu: Gpu,
    /// How many gamepads have joined.
    pub(crate) pads: usize,
    pub(crate) medals: MedalCache,
    options_file: Document<Options>,
}

impl State {
    /// Reads the options, calls `open` to open the game that they name, and reads that game's
    /// players. Without menus no race sets records, so the slow check of whether the mods change
    /// the rules is skipped.
    pub(crate) fn load(
        folders: Folders,
        has_menus: bool,
        open: impl FnOnce(&mut Options, &mut Notices) -> anyhow::Result<Content>,
    ) -> anyhow::Result<Self> {
        let mut notices = Notices::default();
        let options_file = Document::<Options>::open(folders.options(), &mut notices);
        let mut options = options_file.value().cloned().unwrap_or_default();
        options.controls.complete();
        let last_played = options.game_folder.clone();
        let content = open(&mut options, &mut notices)?;
        let named = content.layers.iter().filter(|entry| entry.name.is_none());
        let mods = Mods::open(&folders, &Vec::from_iter(named.cloned()), &mut notices);
        let content = content.with_layers(mods.enabled().cloned().collect());
        import_options(&content, &mut options);
        let mut saves = Saves::plain(folders.data(), &content, &last_played, &mut notices);
        saves = if has_menus {
            saves.with_mods(&content, &mut notices)
        } else {
            saves.with_unsurveyed_mods(&content)
        };
        Ok(Self {
            players: Players::open(&saves, &content, &last_played, &mut notices),
            content,
            mods,
            inspections: Inspections::default(),
            folders,
            options,
            saves,
            saver: Saver::start(),
            choices: MenuChoices::default(),
            online: OnlineState::default(),
            notices,
            key_labels: KeyLabels::default(),
            gpu_names: Vec::new(),
            gpu: Gpu {
                is_software: true,
                preset: Preset::Low,
            },
            pads: 0,
            medals: MedalCache::default(),
            options_file,
        })
    }

    /// Changes to another install and its players. Call it before the options name that install.
    pub(crate) fn switch_to(&mut self, content: Content) {
        let content = content.with_layers(self.mods.enabled().cloned().collect());
        self.inspections = Inspections::default();
        import_options(&content, &mut self.options);
        let last_played = &self.options.game_folder;
        let saves = Saves::plain(
            self.folders.data(),
            &content,
            last_played,
            &mut self.notices,
        )
        .with_mods(&content, &mut self.notices);
        self.content = content;
        self.open_saves(saves);
    }

    /// Switches to the prizes, prices and players of `saves`, unless those are in use already.
    pub(crate) fn switch_saves(&mut self, saves: Saves) {
        if saves.folder != self.saves.folder {
            self.notices.inform(phrase!(
                "The game's files have changed, and with them its rules and records."
            ));
            self.content.reload_rules();
            self.open_saves(saves);
        }
    }

    fn open_saves(&mut self, saves: Saves) {
        self.save();
        self.saver.flush();
        let last_played = &self.options.game_folder;
        self.players = Players::open(&saves, &self.content, last_played, &mut self.notices);
        self.saves = saves;
        self.medals = MedalCache::default();
    }

    /// Queues whatever has changed for writing.
    pub(crate) fn save(&mut self) {
        self.players.save(&self.saver);
        self.mods.save(&self.saver);
        self.options_file.save(&self.options, &self.saver);
    }

    pub(crate) fn catalogue(&self) -> &Catalogue {
        self.content.catalogue()
    }

    pub(crate) fn profile(&self) -> &Profile {
        &self.players.current().profile
    }

    pub(crate) fn profile_mut(&mut self) -> &mut Profile {
        &mut self.players.current_mut().profile
    }

    /// The player's track, or the first if the install lacks that.
    pub(crate) fn track(&self) -> &TrackInfo {
        self.content
            .track(&self.profile().choice.track)
            .unwrap_or(&self.content.tracks[0])
    }

    /// The number of laps for a track that suggests its own: the player's choice for that track, or
    /// else the suggestion. `None` for other tracks.
    pub(crate) fn own_laps(&self) -> Option<u32> {
        let track = self.track();
        suggested_laps(track).map(|laps| *self.choices.laps.get(&track.id).unwrap_or(&laps))
    }

    /// The key of a track's records, which depends on the mirror switch. For an added track it is
    /// `None` until the track has compiled.
    pub(crate) fn records_id(&self, track: &TrackId) -> Option<TrackId> {
        let id = match track.slot() {
            Some(_) => track.clone(),
            None => records_id(
                track,
                self.inspections.of(track)?.as_ref().ok()?.fingerprint,
            ),
        };
        // A room's races are never mirrored.
        let is_mirrored = self.options.mirror && self.online.room.is_none();
        Some(if is_mirrored { mirrored_id(&id) } else { id })
    }

    /// The key of the medals for the player's track and car. It is `None` until the track is known
    /// to load.
    pub(crate) fn medal_key(&self) -> Option<MedalKey> {
        let track = &self.track().id;
        self.records_id(track)?;
        Some(MedalKey::new(
            &self.content,
            track,
            &self.player_setup(Mode::Quick)?,
        ))
    }

    /// The player's track for the championship. If that is an added track, the first one is used
    /// instead.
    pub(crate) fn championship_track(&self) -> &TrackInfo {
        Some(self.track())
            .filter(|track| track.id.slot().is_some())
            .unwrap_or(&self.content.tracks[0])
    }

    /// What the championship's track costs and pays.
    pub(crate) fn championship_stage(&self) -> Result<&Stage, Refusal> {
        let slot = self
            .championship_track()
            .id
            .slot()
            .ok_or(Refusal::NotInChampionship)?;
        self.content.rules.championship.stage(slot)
    }

    /// The player's car for races of this mode.
    pub(crate) fn car(&self, mode: Mode) -> CarId {
        self.content.rules.chosen_car(self.profile(), mode)
    }

    /// The player's car for this mode with its paint and parts. `None` if the player owns no car.
    pub(crate) fn player_setup(&self, mode: Mode) -> Option<PlayerSetup> {
        self.content
            .rules
            .player(self.profile(), self.car(mode))
            .ok()
    }

    /// The race of this mode that the player's choices describe, if the rules allow it.
    pub(crate) fn race(&self, mode: Mode) -> Result<RaceSetup, Refusal> {
        let track = match mode {
            Mode::Championship | Mode::Training => self.championship_track(),
            Mode::Quick | Mode::Ghost(_) | Mode::Gap { .. } => self.track(),
        };
        let mut setup = self.content.rules.race(self.profile(), &track.id, mode)?;
        if mode == Mode::Quick {
            setup.laps = self.own_laps().unwrap_or(setup.laps);
        }
        setup.is_mirrored = self.options.mirror && matches!(mode, Mode::Quick | Mode::Ghost(_));
        Ok(setup)
    }
}

/// The number of laps that a track's maker suggests, if a race can have it.
pub(crate) fn suggested_laps(track: &TrackInfo) -> Option<u32> {
    track.laps.filter(|laps| (1..=MAX_LAPS).contains(laps))
}

fn import_options(content: &Content, options: &mut Options) {
    if let Ok(original) = rccars_formats::options::Options::load(&content.install) {
        options.import(&original);
    }
}
