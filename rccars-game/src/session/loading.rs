//! Loading a race on another thread.

use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use rccars_audio::{Bank, RaceSound};
use rccars_formats::catalog::TrackId;
use rccars_formats::{Install, TextureQuality, Warnings};
use rccars_fx::Presenter;
use rccars_fx::cockpit::Cockpit;
use rccars_fx::draw::Textures;
use rccars_fx::phrase;
use rccars_fx::ui::Phrase;
use rccars_sim::replay::{Playback, RaceSource, Replay};
use rccars_sim::{
    Assets, Ghost, GhostError, GhostKind, Mode, PlayerSetup, Race, RaceSetup, Rollback, Scenes,
    Seats,
};

use super::{Freshness, Online, Session, Viewer};
use crate::content::{Content, log_all};
use crate::notices::Notices;
use crate::state::State;
use crate::store::{Bests, GhostStore, Saves, course_id, replays};
use crate::task::Task;
use crate::words;

/// How full the progress bar is once the track, the cars and the pictures have loaded.
const STEPS: [f32; 3] = [0.55, 0.8, 1.0];

/// A load that ends within this time needs no loading screen.
const MOMENT: Duration = Duration::from_millis(600);

/// What to load.
pub(crate) enum Plan {
    Race(RaceSetup),
    Replay(Box<Replay>),
    /// A race of `player` against the ghost in a file, or against the best lap of the replay in it.
    Challenge {
        file: Vec<u8>,
        player: PlayerSetup,
    },
    /// The race of a room.
    Online {
        setup: RaceSetup,
        /// The game with the host's added tracks and cars.
        install: Install,
        /// The car that the player drives, or `None` for a spectator.
        car: Option<usize>,
        /// The file of each player's face.
        portraits: Vec<String>,
    },
}

impl Plan {
    pub(crate) fn replay_of(path: &Path) -> Result<Self> {
        Ok(Self::Replay(Box::new(replays::read(path)?)))
    }

    /// The track's name. A challenge's is not known until its file has been read.
    fn track(&self) -> Option<&str> {
        match self {
            Self::Race(setup) | Self::Online { setup, .. } => Some(&setup.track),
            Self::Replay(replay) => Some(&replay.setup().track),
            Self::Challenge { .. } => None,
        }
    }
}

/// The result of a load.
pub(crate) struct Loaded {
    pub(crate) session: Box<Session>,
    /// The track's saved ghosts, in a race that can improve them.
    pub(crate) ghosts: Option<GhostStore>,
    /// The saves of the rules that the race was loaded under.
    pub(crate) saves: Saves,
    pub(crate) notices: Notices,
}

/// A load that is running on another thread.
pub(crate) struct Loading {
    pub(crate) track: Option<TrackId>,
    /// The set-up of a local race, for trying again after a failure.
    pub(crate) setup: Option<RaceSetup>,
    /// Whether an added track comes without its shadows at first.
    pub(crate) is_draft: bool,
    /// Whether the focus or a gamepad was lost meanwhile, so that the race must wait for the player.
    pub(crate) was_interrupted: bool,
    task: Task<Result<Loaded>>,
    finished_steps: Receiver<()>,
    began: Instant,
    step: usize,
    progress: f32,
    generation: rccars_demo::Progress,
}

impl Loading {
    /// Starts the load. `may_count` means that the race can set records, so the saves of its rules
    /// must be looked up.
    pub(crate) fn start(
        plan: Plan,
        state: &State,
        may_count: bool,
        is_draft: bool,
        sounds: Option<Bank>,
    ) -> Self {
        let (mut job, finished_steps) = Job::new(state, may_count, sounds);
        let generation = state.content.generation.progress();
        Self {
            track: plan.track().and_then(TrackId::new),
            setup: match &plan {
                Plan::Race(setup) => Some(setup.clone()),
                Plan::Replay(_) | Plan::Challenge { .. } | Plan::Online { .. } => None,
            },
            is_draft,
            was_interrupted: false,
            task: Task::start(move || {
                if is_draft {
                    job.content = job.content.draft(None);
                }
                job.run(plan)
            }),
            finished_steps,
            began: Instant::now(),
            step: 0,
            progress: 0.0,
            generation,
        }
    }

    pub(crate) fn has_just_begun(&self) -> bool {
        self.began.elapsed() < MOMENT
    }

    /// How far the load has come, from 0 to 1. It never decreases.
    pub(crate) fn progress(&mut self) -> f32 {
        self.step += self.finished_steps.try_iter().count();
        let from = self.step.checked_sub(1).map_or(0.0, |step| STEPS[step]);
        let within = self
            .generation
            .current()
            .map_or(0.0, |activity| activity.done);
        self.progress = self.progress.max(from + (STEPS[self.step] - from) * within);
        self.progress
    }

    pub(crate) fn take_result(&mut self) -> Option<Result<Loaded>> {
        self.task.poll().take()
    }
}

pub(super) struct Job {
    pub(super) content: Content,
    saves: Saves,
    /// Where to find the saves anew, as a modder may have edited a file since the game started.
    data: Option<PathBuf>,
    /// The name of the current player, whose car a replay of an online race follows.
    player: String,
    /// The player's, for the lap to beat.
    bests: Bests,
    textures: TextureQuality,
    sounds: Option<Bank>,
    step_done: Sender<()>,
}

impl Job {
    /// Also returns what hears of each step that is finished.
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
        };
        (job, finished_steps)
    }

    pub(super) fn run(mut self, plan: Plan) -> Result<Loaded> {
        let plan = match plan {
            Plan::Challenge { file, player } => Plan::Race(self.challenge(&file, player)?),
            plan => plan,
        };
        // A host's data has no say in whose records these are.
        let own = self.content.clone();
        if let Plan::Online { install, .. } = &plan {
            self.content = self.content.with_install(install.clone());
        }
        let install = &self.content.install;
        let began = Instant::now();
        let mut warnings = Warnings::new();
        let mut notices = Notices::default();
        if let (Plan::Replay(_), Some(track)) = (&plan, plan.track().and_then(TrackId::new)) {
            ensure!(
                self.content.track(&track).is_some(),
                words::of_ghost_error(&GhostError::NotInstalled(track), &self.content)
            );
        }
        let scenes = Scenes::load(install, plan.track().unwrap_or_default())?;
        let assets = Assets::from_scenes(install, &scenes, &mut warnings)?;
        let saves = match &self.data {
            Some(data) => Saves::find(data, &own, &mut notices),
            None => self.saves.clone(),
        };
        let track_saves = saves.of_track(assets.id());
        let assets = Arc::new(assets.also_accepting(&track_saves.scenes));
        self.finish_step();

        let mut ghosts = None;
        let mut online = None;
        let mut faces = Vec::new();
        let source = match plan {
            Plan::Race(mut setup) => {
                let is_stored = setup.mode == Mode::Ghost(GhostKind::PerModel);
                // A challenger is raced alone, but the best lap against it is worth keeping.
                // Without menus the rules are not looked up, so the lap may have been set under others.
                if is_stored || (!setup.challengers.is_empty() && self.data.is_some()) {
                    let added_car = setup.players.first().and_then(|player| player.added);
                    let store = GhostStore::open(
                        track_saves,
                        install,
                        &assets,
                        added_car,
                        setup.is_mirrored,
                        &mut notices,
                    );
                    if is_stored {
                        setup.ghosts = store.all();
                    }
                    ghosts = Some(store);
                } else if let [player] = &setup.players[..]
                    && setup.lap_limit().is_some()
                    && self.data.is_some()
                {
                    let course = course_id(&assets, setup.is_mirrored);
                    setup.record = self
                        .bests
                        .of(&course, self.content.records_car(player.car()))
                        .splits;
                }
                let mut of_race = Warnings::new();
                let race = Race::on_track(install, &scenes, assets, &setup, &mut of_race)?;
                if let Some(reason) =
                    why_no_opponents(&race, &of_race).filter(|_| !self.content.is_draft)
                {
                    notices.warn(reason);
                }
                warnings.append(of_race);
                RaceSource::from(race)
            }
            Plan::Challenge { .. } => unreachable!("it has become a race"),
            Plan::Replay(replay) => {
                ensure!(
                    replay.fits(&assets),
                    words::of_ghost_error(
                        &GhostError::OtherCourse(assets.id().clone()),
                        &self.content
                    )
                );
                let mut playback =
                    Playback::on_track(install, &scenes, assets, *replay, &mut warnings)?;
                playback.prepare();
                if let Some(notice) = words::of_fidelity(playback.fidelity()) {
                    notices.warn(notice);
                }
                RaceSource::from(playback)
            }
            Plan::Online {
                setup,
                car,
                portraits,
                ..
            } => {
                online = Some(Online::new(car));
                faces = portraits;
                let race = Race::on_track(install, &scenes, assets, &setup, &mut warnings)?;
                RaceSource::Online(Box::new(Rollback::new(race)))
            }
        };
        self.finish_step();

        let mut session = Box::new(self.present(source, online, &scenes, &mut warnings));
        for (car, file) in faces.iter().enumerate() {
            session
                .cockpit
                .set_car_face(car, self.content.kit.portrait(file));
        }
        log_all(&warnings);
        log::info!(
            "loaded {} in {:.2} s",
            session.race().assets().id(),
            began.elapsed().as_secs_f32()
        );
        Ok(Loaded {
            session,
            ghosts,
            saves,
            notices,
        })
    }

    fn challenge(&self, file: &[u8], player: PlayerSetup) -> Result<RaceSetup> {
        let ghost = Ghost::from_file(&self.content.install, file, &mut Warnings::new())
            .map_err(|error| anyhow!(words::of_ghost_error(&error, &self.content)))?;
        let mut setup = RaceSetup::new(ghost.track().context("the ghost names no track")?);
        setup.players = vec![player];
        setup.mode = Mode::Ghost(GhostKind::Single);
        setup.opponents = None;
        setup.is_mirrored = ghost.is_mirrored();
        setup.challengers = vec![ghost];
        Ok(setup)
    }

    /// Loads the picture of a race and, beside it on another thread, the cockpit and the sound.
    fn present(
        &self,
        source: RaceSource,
        online: Option<Online>,
        scenes: &Scenes,
        warnings: &mut Warnings,
    ) -> Session {
        let Content { install, kit, .. } = &self.content;
        let race = source.race();
        // The players of an online race each sat alone. A replay from before it said which kind it was
        // still tells by their names, as a split screen had none then.
        let players = &race.setup().players;
        let is_old = source
            .playback()
            .is_some_and(|playback| playback.replay().rules_version() < 3);
        let was_online = race.setup().is_online
            || (is_old && players.iter().all(|player| !player.name.is_empty()));
        let sit_apart = players.len() > 1 && was_online;
        let only = match &online {
            Some(online) => Some(online.car.unwrap_or(0)),
            None => sit_apart.then(|| {
                players
                    .iter()
                    .position(|player| player.name == self.player)
                    .unwrap_or(0)
            }),
        };
        let seats = only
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
        cockpit.switches.name_tags = only.is_some();
        // The results of an online race are the host's, and have a screen of their own.
        cockpit.switches.results = online.is_none();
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
            advisers: Default::default(),
            online,
            viewer,
            photo: None,
            holds_view: Default::default(),
            menu: None,
            is_paused: false,
        }
    }

    fn finish_step(&self) {
        // Nobody listens once the player has gone back.
        let _ = self.step_done.send(());
    }
}

/// Why a race on an added track lacks the opponents that it asked for, by the `warnings` of loading it.
pub(crate) fn why_no_opponents(race: &Race, warnings: &Warnings) -> Option<Phrase> {
    let setup = race.setup();
    let wants_some = setup.opponents.is_some() && setup.lap_limit().is_some();
    let lacks_them =
        wants_some && race.assets().id().slot().is_none() && race.line_up().entrants.is_empty();
    let reason = warnings.iter().next().filter(|_| lacks_them)?;
    Some(phrase!("There are no opponents: {reason}", reason = reason))
}
