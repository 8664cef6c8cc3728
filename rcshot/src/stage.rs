//! A race with all that draws it.

use std::path::Path;

use anyhow::Context;
use rccars_formats::{Install, Warnings};
use rccars_fx::draw::{Camera, Frame, Level, Textures};
use rccars_fx::{Scenery, SceneryMoment};
use rccars_physics::Upgrades;
use rccars_sim::camera::Viewpoint;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::replay::{Playback, Replay};
use rccars_sim::{Difficulty, Pedals, PlayerSetup, Race, RaceCar, RaceSetup, TickInput};

use crate::args::Args;

/// No replay of the longest race comes near this many bytes.
const LARGEST_REPLAY: u64 = 256 << 20;

enum Source {
    Live(Box<Race>),
    Replay(Box<Playback>),
}

impl Source {
    fn race(&self) -> &Race {
        match self {
            Self::Live(race) => race,
            Self::Replay(playback) => playback.race(),
        }
    }
}

pub(crate) struct Stage {
    source: Source,
    /// Drives the car in a full race.
    driver: Option<RacingDriver>,
    scenery: Scenery,
    moment: SceneryMoment,
    camera: Option<Viewpoint>,
    fog: bool,
    coll: bool,
}

impl Stage {
    pub(crate) fn load(
        install: &Install,
        args: &Args,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Self> {
        let source = match &args.car.replay {
            Some(file) => {
                Source::Replay(Box::new(load_replay(install, file, &args.track, warnings)?))
            }
            None => Source::Live(Box::new(Race::load(install, &race_setup(args), warnings)?)),
        };
        let race = source.race();
        let driver = args
            .car
            .race
            .and_then(|_| RacingDriver::for_race(race, Skill::EXPERT));
        let assets = race.assets();
        let scenery = Scenery::load(
            install,
            assets.name(),
            assets.scene(),
            assets.track(),
            &mut Textures::new(install, ""),
            warnings,
        );
        let mut moment = SceneryMoment {
            sky: !args.scene.nosky,
            ..Default::default()
        };
        moment.quality.scene =
            [Level::Low, Level::Medium, Level::High][usize::from(args.graphics.quality)];
        Ok(Self {
            source,
            driver,
            scenery,
            moment,
            camera: None,
            fog: args.scene.fog,
            coll: args.scene.coll,
        })
    }

    pub(crate) fn race(&self) -> &Race {
        self.source.race()
    }

    pub(crate) fn playback(&self) -> Option<&Playback> {
        match &self.source {
            Source::Replay(playback) => Some(playback),
            Source::Live(_) => None,
        }
    }

    /// The first player's, unless the shot has none.
    pub(crate) fn car(&self) -> Option<&RaceCar> {
        self.race()
            .cars()
            .first()
            .filter(|_| !self.race().players().is_empty())
    }

    /// One tick. A replay ignores `input`.
    pub(crate) fn step(&mut self, input: &TickInput) {
        match &mut self.source {
            Source::Live(race) => race.step(input),
            Source::Replay(playback) => drop(playback.step()),
        }
    }

    /// One tick in which the car drives itself in a race, and otherwise stands.
    pub(crate) fn step_unattended(&mut self) {
        let has_car = self.car().is_some();
        let driver = self.driver.as_mut().filter(|_| has_car);
        let pedals = driver.map_or(Pedals::PARKED, |driver| driver.drive(self.source.race(), 0));
        self.step(&TickInput::new(pedals));
    }

    /// Sets the clock of the water and the scenery.
    pub(crate) fn set_time(&mut self, seconds: f32) {
        self.moment.time = seconds;
    }

    /// `None` is the chase camera.
    pub(crate) fn set_camera(&mut self, camera: Option<Viewpoint>) {
        self.camera = camera;
    }

    pub(crate) fn draw(&mut self, frame: &mut Frame, size: [u32; 2]) {
        frame.begin(size);
        let from = self.camera.unwrap_or_else(|| self.race().camera(0, 1.0));
        let mut camera = Camera::new(from.eye.into(), from.forward);
        camera.far = self.scenery.far_plane();
        let view = frame.add_view(camera, frame.area());
        view.fog = self.scenery.fog(if self.fog { f32::INFINITY } else { 0.0 });
        self.scenery.draw(view, &self.moment);
        if self.coll {
            self.scenery.draw_collision(view);
        }
    }
}

fn race_setup(args: &Args) -> RaceSetup {
    let level = args.car.upgrade;
    let player = |model| {
        let mut player = PlayerSetup::new(model).with_upgrades(Upgrades {
            booster: level,
            resonator: level,
            tyres: level,
        });
        player.paint = args.car.paint;
        player
    };
    let mut setup = RaceSetup::new(&args.track);
    setup.players = args.car.model.0.map(player).into_iter().collect();
    setup.objects = args.scene.objects;
    setup.countdown = args.car.race.is_some();
    setup.opponents = args.car.race.map(|_| Difficulty::Hard);
    setup
}

fn load_replay(
    install: &Install,
    file: &Path,
    track: &str,
    warnings: &mut Warnings,
) -> anyhow::Result<Playback> {
    use std::io::Read;
    let mut load = || {
        let mut bytes = Vec::new();
        std::fs::File::open(file)?
            .take(LARGEST_REPLAY)
            .read_to_end(&mut bytes)?;
        let playback = Playback::load(install, Replay::from_bytes(&bytes)?, warnings)?;
        let recorded_on = playback.race().assets().name();
        let asked = track
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or(track)
            .to_ascii_lowercase();
        anyhow::ensure!(
            asked.trim_end_matches(".sb") == recorded_on,
            "it was recorded on {recorded_on}, not {track}"
        );
        Ok(playback)
    };
    load().with_context(|| format!("cannot play {}", file.display()))
}
