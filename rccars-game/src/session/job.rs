//! The work of loading a race: its track, then its cars, then its picture, cockpit and sound.

use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use rccars_audio::{Bank, RaceSound};
use rccars_formats::catalog::TrackId;
use rccars_formats::{TextureQuality, Warnings};
use rccars_fx::cockpit::Cockpit;
use rccars_fx::draw::Textures;
use rccars_fx::ui::Phrase;
use rccars_fx::{Presenter, phrase};
use rccars_sim::replay::{Playback, RaceSource, Replay};
use rccars_sim::{
    Assets, Ghost, GhostError, GhostKind, Mode, PlayerSetup, Race, RaceSetup, Rollback, Scenes,
    Seats,
};

use super::{Freshness, LoadPlan, Loaded, OnlineRace, Session, Viewer};
use crate::allocator::PageReuse;
use crate::content::{Content, log_all};
use crate::notices::Notices;
use crate::state::State;
use crate::store::{Bests, GhostStore, Saves, course_id};
use crate::words;

/// One load, with its own copy of all that it needs from the game's state.
pub(super) struct LoadJob {
    pub(super) content: Content,
    saves: Saves,
    /// The user's data folder, if the race can set records. The saves are then looked up again, since
    /// a modder may have edited a file after the game started.
    data: Option<PathBuf>,
    /// The name of the current player, whose car a replay of an online race follows.
    player: String,
    /// The current player's best laps, for the lap to beat.
    bests: Bests,
    textures: TextureQuality,
    sounds: Option<Bank>,
    step_done: Sender<()>,
    /// Problems that are only logged.
    warnings: Warnings,
    /// Messages for the player.
    notices: Notices,
}

/// A track that has been read.
struct Track {
    scenes: Scenes,
    assets: Arc<Assets>,
}

impl LoadJob {
    /// Also returns a receiver that gets a message at the end of each step.
    pub(super) fn new(
        state: &State,
        may_count: bool,
        sounds: Option<Bank>,
    ) -> (Self, Receiver<()>) {
        let (step_done, finished_steps) = channel();
        let job = Self {
            content: state.content.clone(),
            saves: state.saves.clone(),
            data: may_count.then(|| state.folders.data().to_owned()),
            player: state.profile().name.clone(),
            bests: state.players.current().bests.clone(),
            textures: state.options.texture_quality(),
            sounds,
            step_done,
            warnings: Warnings::new(),
            notices: Notices::default(),
        };
        (job, finished_steps)
    }

    pub(super) fn run(mut self, plan: LoadPlan) -> Result<Loaded> {
        let began = Instant::now();
        let _reuse = self.content.is_demo().then(PageReuse::start);
        // This comes before a host's files are laid over the game: they do not decide whose records count.
        if let Some(data) = &self.data {
            self.saves = Saves::find(data, &self.content, &mut self.notices);
        }
        let (session, ghosts) = match plan {
            LoadPlan::Race(setup) => self.load_race(setup)?,
            LoadPlan::Challenge { file, player } => {
                let setup = self.challenge(&file, player)?;
                self.load_race(setup)?
            }
            LoadPlan::Replay(replay) => (self.load_replay(*replay)?, None),
            LoadPlan::Online {
                setup,
                install,
                car,
                portraits,
            } => {
                self.content = self.content.with_install(install);
                (self.load_online(&setup, car, &portraits)?, None)
            }
        };
        log_all(&self.warnings);
        log::info!(
            "loaded {} in {:.2} s",
            session.race().assets().id(),
            began.elapsed().as_secs_f32()
        );
        Ok(Loaded {
            session: Box::new(session),
            ghosts,
            saves: self.saves,
            notices: self.notices,
        })
    }

    fn load_track(&mut self, name: &str) -> Result<Track> {
        let install = &self.content.install;
        let scenes = Scenes::load(install, name)?;
        let assets = Assets::from_scenes(install, &scenes, &mut self.warnings)?;
        let known_scenes = &self.saves.of_track(assets.id()).scenes;
        let assets = Arc::new(assets.also_accepting(known_scenes));
        self.finish_step();
        Ok(Track { scenes, assets })
    }

    /// Loads a local race. Also returns the track's saved ghosts, if the race can improve them.
    fn load_race(&mut self, mut setup: RaceSetup) -> Result<(Session, Option<GhostStore>)> {
        let Track { scenes, assets } = self.load_track(&setup.track)?;
        let install = &self.content.install;
        let may_count = self.data.is_some();
        let races_saved_ghosts = setup.mode == Mode::Ghost(GhostKind::PerModel);
        let mut ghosts = None;
        // A challenger is raced without the saved ghosts, but a lap against it may become one.
        if races_saved_ghosts || (may_count && !setup.challengers.is_empty()) {
            let added_car = setup.players.first().and_then(|player| player.added);
            let store = GhostStore::open(
                self.saves.of_track(assets.id()),
                install,
                &assets,
                added_car,
                setup.is_mirrored,
                &mut self.notices,
            );
            if races_saved_ghosts {
                setup.ghosts = store.all();
            }
            ghosts = Some(store);
        } else if may_count
            && setup.lap_limit().is_some()
            && let [player] = &setup.players[..]
        {
            let course = course_id(&assets, setup.is_mirrored);
            let car = self.content.records_car(player.car());
            setup.record = self.bests.of(&course, car).splits;
        }

        let mut warnings = Warnings::new();
        let race = Race::on_track(install, &scenes, assets, &setup, &mut warnings)?;
        if !self.content.is_draft
            && let Some(reason) = why_no_opponents(&race, &warnings)
        {
            self.notices.warn(reason);
        }
        self.warnings.append(warnings);
        Ok((self.present(race.into(), None, &scenes), ghosts))
    }

    fn load_replay(&mut self, replay: Replay) -> Result<Session> {
        if let Some(track) = TrackId::new(&replay.setup().track) {
            ensure!(
                self.content.track(&track).is_some(),
                words::of_ghost_error(&GhostError::NotInstalled(track), &self.content)
            );
        }
        let Track { scenes, assets } = self.load_track(&replay.setup().track)?;
        ensure!(
            replay.fits(&assets),
            words::of_ghost_error(&GhostError::OtherCourse(assets.id().clone()), &self.content)
        );
        let followed_car = self.own_car_in(&replay);
        let mut playback = Playback::on_track(
            &self.content.install,
            &scenes,
            assets,
            replay,
            &mut self.warnings,
        )?;
        playback.prepare();
        if let Some(notice) = words::of_fidelity(playback.fidelity()) {
            self.notices.warn(notice);
        }
        Ok(self.present(playback.into(), followed_car, &scenes))
    }

    /// The car to follow in the replay of an online race: the current player's, or else the first.
    /// `None` for a race that was driven at one machine, which is shown as it was then.
    fn own_car_in(&self, replay: &Replay) -> Option<usize> {
        let players = &replay.setup().players;
        // Older replays do not say whether they were online, but only online players had names then.
        let is_old_online =
            replay.rules_version() < 3 && players.iter().all(|player| !player.name.is_empty());
        if players.len() < 2 || !(replay.setup().is_online || is_old_online) {
            return None;
        }
        let own = players.iter().position(|player| player.name == self.player);
        Some(own.unwrap_or(0))
    }

    fn load_online(
        &mut self,
        setup: &RaceSetup,
        car: Option<usize>,
        portraits: &[String],
    ) -> Result<Session> {
        let Track { scenes, assets } = self.load_track(&setup.track)?;
        let race = Race::on_track(
            &self.content.install,
            &scenes,
            assets,
            setup,
            &mut self.warnings,
        )?;
        let source = RaceSource::Online(Box::new(Rollback::new(race)));
        let mut session = self.present(source, Some(car.unwrap_or(0)), &scenes);
        session.online = Some(OnlineRace::new(car));
        // The results of an online race come from the host, and have a screen of their own.
        session.cockpit.switches.results = false;
        for (car, file) in portraits.iter().enumerate() {
            session
                .cockpit
                .set_car_face(car, self.content.kit.portrait(file));
        }
        Ok(session)
    }

    /// The race of `player` against the ghost in `file`, or against the best lap of the replay in it.
    fn challenge(&self, file: &[u8], player: PlayerSetup) -> Result<RaceSetup> {
        // A file may carry the fingerprint of a scene that differs from this one only in its looks.
        let known_scenes = |track: &TrackId| self.saves.of_track(track).scenes.clone();
        let install = &self.content.install;
        let ghost = Ghost::from_file_accepting(install, file, known_scenes, &mut Warnings::new())
            .map_err(|error| anyhow!(words::of_ghost_error(&error, &self.content)))?;
        let mut setup = RaceSetup::new(ghost.track().context("the ghost names no track")?);
        setup.players = vec![player];
        setup.mode = Mode::Ghost(GhostKind::Single);
        setup.opponents = None;
        setup.is_mirrored = ghost.is_mirrored();
        setup.challengers = vec![ghost];
        Ok(setup)
    }

    /// Loads the picture of a race and, on another thread, its cockpit and sound. With a `followed_car`
    /// the screen shows only that one, and the other players get name tags.
    fn present(
        &mut self,
        source: RaceSource,
        followed_car: Option<usize>,
        scenes: &Scenes,
    ) -> Session {
        self.finish_step();
        let Content { install, kit, .. } = &self.content;
        let warnings = &mut self.warnings;
        let race = source.race();
        let seats = followed_car
            .and_then(|car| Seats::new(race, &[car]).ok())
            .unwrap_or_else(|| Seats::local(race));
        let textures = Textures::new(install, kit.language().folder().unwrap_or_default())
            .with_quality(self.textures);
        let bank = self.sounds.as_ref();
        let (mut presenter, mut cockpit, sound) = std::thread::scope(|scope| {
            let others = scope.spawn(|| {
                let mut warnings = Warnings::new();
                let cockpit = Cockpit::load(install, kit, race, &seats, &mut warnings);
                let sound = bank
                    .map(|bank| RaceSound::load_with(bank, scenes, race, &seats, &mut warnings));
                (cockpit, sound, warnings)
            });
            let presenter = Presenter::load_with(install, scenes, race, &seats, textures, warnings);
            let (cockpit, sound, other_warnings) =
                others.join().unwrap_or_else(|panic| resume_unwind(panic));
            warnings.append(other_warnings);
            (presenter, cockpit, sound)
        });
        let viewer = source.playback().map(|_| Viewer::new(&seats));
        if let Some(viewer) = &viewer {
            // The first shot places the TV cameras, which would hold up a frame.
            presenter.options.cameras.seats[0].mode = viewer.camera;
            presenter.shot(race, 0, 1.0);
        }
        cockpit.switches.name_tags = followed_car.is_some();
        Session {
            content: self.content.clone(),
            notes: rccars_build::track_notes(install, race.assets().id()),
            freshness: if self.content.is_draft {
                Freshness::Draft
            } else {
                Freshness::Current
            },
            is_spliced: false,
            source,
            seats,
            uploads: Some(presenter.take_uploads()),
            presenter,
            cockpit,
            sound,
            clock: Default::default(),
            latch: Default::default(),
            developer: Default::default(),
            seat_hints: Default::default(),
            online: None,
            viewer,
            photo: None,
            is_view_key_down: Default::default(),
            menu: None,
            is_paused: false,
        }
    }

    fn finish_step(&self) {
        // Sending fails only if the player has cancelled the load.
        let _ = self.step_done.send(());
    }
}

/// Why a race on an added track lacks the opponents that it asked for, by the `warnings` of loading it.
pub(crate) fn why_no_opponents(race: &Race, warnings: &Warnings) -> Option<Phrase> {
    let setup = race.setup();
    let wants_some = setup.opponents.is_some() && setup.lap_limit().is_some();
    let lacks_them =
        wants_some && race.assets().id().slot().is_none() && race.line_up().entrants.is_empty();
    let reason = warnings.iter().next()?;
    lacks_them.then(|| phrase!("There are no opponents: {reason}", reason = reason))
}
