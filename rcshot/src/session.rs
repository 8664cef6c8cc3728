//! A race with all that draws it.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use rccars_formats::text::Language;
use rccars_formats::{Install, Warnings, read_at_most};
use rccars_fx::cockpit::Cockpit;
use rccars_fx::draw::{Frame, Level, Textures};
use rccars_fx::ui::Kit;
use rccars_fx::{Presenter, ViewOptions};
use rccars_physics::{Placement, UP, Upgrades};
use rccars_sim::camera::Viewpoint;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::replay::{Playback, RaceSource, Replay};
use rccars_sim::{
    Assets, Command, Difficulty, PAINTS, Pedals, PlayerSetup, Race, RaceCar, RaceSetup, Scenes,
    Seats, TickInput,
};

use crate::args::Args;

pub(crate) struct Session {
    source: RaceSource,
    seats: Seats,
    /// They drive the players' cars in a full race.
    drivers: Vec<RacingDriver>,
    presenter: Presenter,
    cockpit: Option<Cockpit>,
}

impl Session {
    pub(crate) fn load(
        install: &Install,
        args: &Args,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Self> {
        let scenes = Scenes::load(install, &args.track())?;
        let assets = Arc::new(Assets::from_scenes(install, &scenes, warnings)?);
        let source = match &args.car.replay {
            Some(file) => RaceSource::from(load_replay(install, &scenes, assets, file, warnings)?),
            None => Race::on_track(install, &scenes, assets, &race_setup(args), warnings)?.into(),
        };
        let race = source.race();
        let seats = seats(race, args)?;
        let driver = args
            .car
            .race
            .and_then(|_| RacingDriver::for_race(race, Skill::EXPERT));
        let drivers =
            driver.map_or_else(Vec::new, |driver| vec![driver; race.setup().players.len()]);
        let language = (args.scene.hud || args.scene.tags)
            .then(|| Language::load(install, args.scene.language.as_deref(), warnings));
        let folder = language
            .as_ref()
            .and_then(Language::folder)
            .unwrap_or_default();
        let textures = Textures::new(install, folder);
        let mut presenter =
            Presenter::load_with(install, &scenes, race, &seats, textures, warnings);
        presenter.options = view_options(args);
        presenter.skip_fades();
        let cockpit = language.map(|language| {
            let kit = Arc::new(Kit::load(install, language, warnings));
            let mut cockpit = Cockpit::load(install, &kit, race, &seats, warnings);
            cockpit.switches.name_tags = args.scene.tags;
            cockpit
        });
        Ok(Self {
            source,
            seats,
            drivers,
            presenter,
            cockpit,
        })
    }

    /// What was found missing after loading.
    pub(crate) fn take_warnings(&mut self) -> Warnings {
        self.presenter.take_warnings()
    }

    pub(crate) fn race(&self) -> &Race {
        self.source.race()
    }

    pub(crate) fn playback(&self) -> Option<&Playback> {
        self.source.playback()
    }

    /// The car of the first seat, unless the shot has none.
    pub(crate) fn car(&self) -> Option<&RaceCar> {
        self.seats.first().map(|&car| &self.race().cars()[car])
    }

    /// The camera behind that car, or else the track's overview.
    pub(crate) fn chase_camera(&self) -> Viewpoint {
        self.seats.camera(self.race(), 0, 1.0)
    }

    /// One tick. A replay ignores `input`.
    pub(crate) fn step(&mut self, input: &TickInput) {
        if !self.source.step(input) {
            return;
        }
        self.presenter.tick(self.source.race());
        if let Some(cockpit) = &mut self.cockpit {
            cockpit.tick(self.source.race());
        }
    }

    /// One tick that puts the car at rest on `spot`, a point of the ground.
    pub(crate) fn step_placing(&mut self, spot: Placement) {
        /// Placing seeks the ground from 1 m up, which in a low tunnel would find the roof.
        const SINK: f32 = 0.95;
        let at = Placement::new(spot.position - UP * SINK, spot.yaw);
        self.step(&TickInput::new(Pedals::PARKED).with(Command::Place {
            car: 0,
            at,
            speed: 0.0,
        }));
    }

    /// One tick with the car standing on `spot`. It is put back only if it has left, so that it
    /// can settle on its springs.
    pub(crate) fn step_holding(&mut self, spot: Placement) {
        /// In metres: on the level, and up or down.
        const TOLERANCE: [f32; 2] = [0.05, 0.3];
        let has_left = |car: &RaceCar| {
            let offset = car.car().origin() - spot.position;
            offset.xz().norm() > TOLERANCE[0] || offset.y.abs() > TOLERANCE[1]
        };
        if self.car().is_some_and(has_left) {
            self.step_placing(spot);
        } else {
            self.step(&TickInput::new(Pedals::PARKED));
        }
    }

    /// One tick in which the cars drive themselves in a race, and otherwise the car stands.
    pub(crate) fn step_unattended(&mut self) {
        let mut input = TickInput::new(Pedals::PARKED);
        for (player, driver) in self.drivers.iter_mut().enumerate() {
            input.set_pedals(player, driver.drive(self.source.race(), player));
        }
        self.step(&input);
    }

    /// Sets the clock of the water and the scenery.
    pub(crate) fn set_time(&mut self, seconds: f32) {
        self.presenter.set_time(self.source.race(), seconds);
    }

    /// `None` is the chase camera.
    pub(crate) fn set_camera(&mut self, camera: Option<Viewpoint>) {
        self.presenter.options.camera = camera;
    }

    pub(crate) fn draw(&mut self, frame: &mut Frame, size: [u32; 2]) {
        frame.begin(size);
        self.presenter.draw(self.source.race(), 1.0, frame);
        if let Some(cockpit) = &self.cockpit {
            cockpit.draw(self.source.race(), 1.0, frame);
        }
    }
}

fn seats(race: &Race, args: &Args) -> anyhow::Result<Seats> {
    let first_named = (!args.car.players.is_empty()).then_some(1);
    let Some(number) = args.car.watch.or(first_named) else {
        return Ok(Seats::local(race));
    };
    let players = race.setup().players.len();
    Seats::new(race, &[usize::from(number) - 1]).map_err(|_| {
        anyhow::anyhow!("there is no player {number} to watch; the race has {players}")
    })
}

fn view_options(
    Args {
        scene, graphics, ..
    }: &Args,
) -> ViewOptions {
    let mut options = ViewOptions::default();
    let level = [Level::Low, Level::Medium, Level::High][usize::from(graphics.quality)];
    options.quality.scene = level;
    options.quality.effects = level;
    crate::style::apply(graphics, &mut options);
    options.collision_overlay = scene.coll;
    options.fog = scene.fog;
    options.sky = !scene.nosky;
    options.sun = !scene.nosun;
    options.shadows = !scene.noshadow;
    options.swaying_antennas = scene.antenna;
    options.object_shading = scene.featshade;
    options.car_detail = scene.lod.map(usize::from);
    options.car_brightness = scene.shade;
    options
}

fn race_setup(args: &Args) -> RaceSetup {
    let level = args.car.upgrade;
    let player = |car| {
        let mut player = PlayerSetup::of(car).with_upgrades(Upgrades::all(level));
        player.paint = args.car.paint;
        player
    };
    let mut setup = RaceSetup::new(args.track());
    setup.players = args.car.model.0.map(player).into_iter().collect();
    if let Some(first) = setup
        .players
        .first()
        .filter(|_| !args.car.players.is_empty())
    {
        let named = |(index, name): (usize, &String)| {
            let mut player = first.clone();
            player.name.clone_from(name);
            player.paint = ((usize::from(first.paint) + index) % usize::from(PAINTS)) as u8;
            player
        };
        setup.players = args.car.players.iter().enumerate().map(named).collect();
    }
    setup.objects = args.scene.objects;
    setup.countdown = args.car.race.is_some();
    setup.opponents = args.car.race.map(|_| Difficulty::Hard);
    setup
}

fn load_replay(
    install: &Install,
    scenes: &Scenes,
    assets: Arc<Assets>,
    file: &Path,
    warnings: &mut Warnings,
) -> anyhow::Result<Playback> {
    let bytes = read_at_most(file, Replay::MAX_BYTES)?;
    let load = || {
        let replay = Replay::from_bytes(&bytes)?;
        let recorded_on = &replay.setup().track;
        let track = assets.id();
        anyhow::ensure!(
            recorded_on == track.name(),
            "it was recorded on {recorded_on}, not {track}"
        );
        Ok(Playback::on_track(
            install, scenes, assets, replay, warnings,
        )?)
    };
    load().with_context(|| format!("cannot play {}", file.display()))
}
