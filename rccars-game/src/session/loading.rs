//! Loading a race on another thread.

use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rccars_audio::{Bank, RaceSound};
use rccars_formats::catalog::TrackSlot;
use rccars_formats::{TextureQuality, Warnings, read_at_most};
use rccars_fx::Presenter;
use rccars_fx::cockpit::Cockpit;
use rccars_fx::draw::Textures;
use rccars_sim::replay::{Playback, Recorder, Replay};
use rccars_sim::{Assets, GhostKind, Mode, Race, RaceSetup};

use super::{Session, Source};
use crate::content::{Content, log_all};
use crate::notices::Notices;
use crate::state::State;
use crate::store::{GhostStore, Saves};
use crate::task::Task;

/// The shares of the bar at which the track, the cars and the pictures have been loaded.
const STAGES: [f32; 3] = [0.55, 0.8, 1.0];

/// A load that ends within this time needs no loading screen.
const MOMENT: Duration = Duration::from_millis(600);

pub(crate) enum Plan {
    Race(RaceSetup),
    Replay(Box<Replay>),
}

impl Plan {
    pub(crate) fn replay_of(path: &Path) -> Result<Self> {
        let replay = Replay::from_bytes(&read_at_most(path, Replay::MAX_BYTES)?)
            .with_context(|| path.display().to_string())?;
        Ok(Self::Replay(Box::new(replay)))
    }

    fn track(&self) -> &str {
        match self {
            Self::Race(setup) => &setup.track,
            Self::Replay(replay) => &replay.setup().track,
        }
    }
}

pub(crate) struct Loaded {
    pub(crate) session: Session,
    /// Those of the rules that the race was loaded under.
    pub(crate) saves: Saves,
    pub(crate) notices: Notices,
}

pub(crate) struct Loading {
    pub(crate) track: Option<TrackSlot>,
    /// Whether the focus or a gamepad was lost meanwhile, so that the race must wait for the player.
    pub(crate) was_interrupted: bool,
    task: Task<Result<Loaded>>,
    finished_stages: Receiver<()>,
    began: Instant,
    stage: usize,
    progress: f32,
    generation: rccars_demo::Progress,
}

impl Loading {
    /// `may_count` says that the race can set records, so its rules have to be known.
    pub(crate) fn start(plan: Plan, state: &State, may_count: bool, sounds: Option<Bank>) -> Self {
        let (stage_done, finished_stages) = channel();
        let track = TrackSlot::from_name(plan.track());
        let job = Job {
            content: state.content.clone(),
            saves: state.saves.clone(),
            data: may_count.then(|| state.folders.data().to_owned()),
            textures: state.options.texture_quality(),
            sounds,
            stage_done,
        };
        let generation = state.content.generation.progress();
        Self {
            track,
            was_interrupted: false,
            task: Task::start(move || job.run(plan)),
            finished_stages,
            began: Instant::now(),
            stage: 0,
            progress: 0.0,
            generation,
        }
    }

    pub(crate) fn has_just_begun(&self) -> bool {
        self.began.elapsed() < MOMENT
    }

    /// From 0 to 1; it never falls.
    pub(crate) fn progress(&mut self) -> f32 {
        self.stage += self.finished_stages.try_iter().count();
        let from = self.stage.checked_sub(1).map_or(0.0, |stage| STAGES[stage]);
        let within = self
            .generation
            .current()
            .map_or(0.0, |activity| activity.done);
        self.progress = self
            .progress
            .max(from + (STAGES[self.stage] - from) * within);
        self.progress
    }

    pub(crate) fn take_result(&mut self) -> Option<Result<Loaded>> {
        self.task.poll().take()
    }
}

struct Job {
    content: Content,
    saves: Saves,
    /// Where to find the saves anew, as a modder may have edited a file since the game started.
    data: Option<PathBuf>,
    textures: TextureQuality,
    sounds: Option<Bank>,
    stage_done: Sender<()>,
}

impl Job {
    fn run(self, plan: Plan) -> Result<Loaded> {
        let (install, began) = (&self.content.install, Instant::now());
        let (mut warnings, mut notices, mut ghosts) = (Warnings::new(), Notices::default(), None);
        let assets = Assets::load(install, plan.track(), &mut warnings)?;
        let saves = match &self.data {
            Some(data) => Saves::plain(data, &self.content, Path::new(""), &mut notices)
                .with_mods(&self.content, &mut notices),
            None => self.saves.clone(),
        };
        let track_saves = saves.of_track(assets.slot());
        let assets = Arc::new(assets.also_accepting(&track_saves.scenes));
        self.finish_stage();

        let source = match plan {
            Plan::Race(mut setup) => {
                if setup.mode == Mode::Ghost(GhostKind::PerModel) {
                    setup.ghosts = ghosts
                        .insert(GhostStore::open(
                            track_saves,
                            install,
                            &assets,
                            &mut notices,
                        ))
                        .all();
                }
                let race = Race::on_track(install, assets, &setup, &mut warnings)?;
                Source::Live {
                    recorder: Box::new(Recorder::new(&race)),
                    race: Box::new(race),
                }
            }
            Plan::Replay(replay) => {
                let playback = Playback::on_track(install, assets, *replay, &mut warnings)?;
                playback
                    .fidelity()
                    .notice()
                    .into_iter()
                    .for_each(|notice| notices.warn(notice));
                Source::Replay(Box::new(playback))
            }
        };
        self.finish_stage();

        let race = source.race();
        let textures = Textures::new(
            install,
            self.content.kit.language().folder().unwrap_or_default(),
        )
        .with_quality(self.textures);
        let (kit, bank) = (&self.content.kit, self.sounds.as_ref());
        let (presenter, cockpit, sound) = std::thread::scope(|scope| {
            let others = scope.spawn(|| {
                let mut warnings = Warnings::new();
                let cockpit = Cockpit::load(install, kit, race, &mut warnings);
                let sound = bank.map(|bank| RaceSound::load(bank, race, &mut warnings));
                (cockpit, sound, warnings)
            });
            let presenter = Presenter::load_with(install, race, textures, &mut warnings);
            let (cockpit, sound, other_warnings) =
                others.join().unwrap_or_else(|panic| resume_unwind(panic));
            warnings.append(other_warnings);
            (presenter, cockpit, sound)
        });
        race.assets().release_scenes();
        log_all(&warnings);
        log::info!(
            "loaded {} in {:.2} s",
            race.assets().name(),
            began.elapsed().as_secs_f32()
        );
        let session = Session {
            source,
            presenter,
            cockpit,
            sound,
            clock: Default::default(),
            latch: Default::default(),
            developer: Default::default(),
            ghosts,
            has_saved_finish: false,
            prize: None,
            is_paused: false,
        };
        Ok(Loaded {
            session,
            saves,
            notices,
        })
    }

    fn finish_stage(&self) {
        // Nobody listens once the player has gone back.
        let _ = self.stage_done.send(());
    }
}
