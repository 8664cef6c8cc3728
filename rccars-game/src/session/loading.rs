//! Loading a race on another thread.

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::Result;
use rccars_audio::Bank;
use rccars_formats::Install;
use rccars_formats::catalog::TrackId;
use rccars_sim::replay::Replay;
use rccars_sim::{PlayerSetup, RaceSetup};

use super::Session;
use super::job::LoadJob;
use crate::notices::Notices;
use crate::state::State;
use crate::store::{GhostStore, Saves};
use crate::task::Task;

/// How full the progress bar is once the track, the cars and the pictures have loaded.
const STEPS: [f32; 3] = [0.55, 0.8, 1.0];

/// A load that ends within this time needs no loading screen.
const LOADING_SCREEN_DELAY: Duration = Duration::from_millis(600);

/// What to load.
pub(crate) enum LoadPlan {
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

impl LoadPlan {
    /// The track's name. A challenge's is not known until its file has been read.
    fn track(&self) -> Option<&str> {
        match self {
            Self::Race(setup) | Self::Online { setup, .. } => Some(&setup.track),
            Self::Replay(replay) => Some(&replay.setup().track),
            Self::Challenge { .. } => None,
        }
    }
}

/// How to load. The default is a silent race that sets no records.
#[derive(Default)]
pub(crate) struct LoadOptions {
    /// Whether the race can set records, so that the saves of its rules must be looked up.
    pub(crate) may_count: bool,
    /// Whether an added track is loaded without its shadows, which is quicker.
    pub(crate) is_draft: bool,
    pub(crate) sounds: Option<Bank>,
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
    pub(crate) fn start(plan: LoadPlan, state: &State, options: LoadOptions) -> Self {
        let is_draft = options.is_draft;
        let (mut job, finished_steps) = LoadJob::new(state, options.may_count, options.sounds);
        let generation = state.content.generation.progress();
        Self {
            track: plan.track().and_then(TrackId::new),
            setup: match &plan {
                LoadPlan::Race(setup) => Some(setup.clone()),
                LoadPlan::Replay(_) | LoadPlan::Challenge { .. } | LoadPlan::Online { .. } => None,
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
        self.began.elapsed() < LOADING_SCREEN_DELAY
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
