//! A race together with the presenter and the cockpit that draw it.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;

use rccars_formats::{Install, Warnings, read_at_most};
use rccars_fx::Presenter;
use rccars_fx::cockpit::{Award, Cockpit, medal_name};
use rccars_fx::draw::{Frame, Textures};
use rccars_fx::ui::Kit;
use rccars_physics::{Placement, UP};
use rccars_sim::camera::Viewpoint;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::replay::{Playback, RaceSource, Replay};
use rccars_sim::{
    Assets, Command, Medal, Medals, Pedals, Race, RaceCar, Scenes, Seats, TickInput, seconds_in,
};

use crate::args::Args;
use crate::setup::{race_setup, seats, view_options};

pub(crate) struct Session {
    source: RaceSource,
    seats: Seats,
    /// The bots that drive the players' cars in a full race.
    drivers: Vec<RacingDriver>,
    presenter: Presenter,
    cockpit: Option<Cockpit>,
    /// The medal times of the first seat's car, and the kit that names the medals.
    medals: Option<(Medals, Arc<Kit>)>,
}

impl Session {
    pub(crate) fn load(
        install: &Install,
        args: &Args,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Self> {
        let scenes = Scenes::load(install, &args.track())?;
        let source = load_source(install, &scenes, args, warnings)?;
        let race = source.race();
        let seats = seats(race, args)?;
        let driver = args
            .car
            .race
            .and_then(|_| RacingDriver::for_race(race, Skill::EXPERT));
        let drivers =
            driver.map_or_else(Vec::new, |driver| vec![driver; race.setup().players.len()]);
        let kit = (args.scene.hud || args.scene.tags || args.scene.medals).then(|| {
            Arc::new(Kit::in_language(
                install,
                args.scene.language.as_deref(),
                warnings,
            ))
        });
        let folder = kit
            .as_ref()
            .and_then(|kit| kit.language().folder())
            .unwrap_or_default();
        let textures = Textures::new(install, folder);
        let mut presenter =
            Presenter::load_with(install, &scenes, race, &seats, textures, warnings);
        presenter.options = view_options(args);

        if args.film.until.is_none() && args.bench.is_none() {
            presenter.skip_fades();
        }
        let cockpit = kit.as_ref().map(|kit| {
            let mut cockpit = Cockpit::load(install, kit, race, &seats, warnings);
            cockpit.switches.name_tags = args.scene.tags;
            cockpit.switches.watching = args.car.replay.is_some();
            cockpit
        });
        let medals = match kit.filter(|_| args.scene.medals) {
            Some(kit) => {
                let player = seats.first().and_then(|&car| race.setup().players.get(car));
                let player = player.context("--medals needs a player's car")?;
                Some((Medals::drive(install, race.assets(), player)?, kit))
            }
            None => None,
        };
        Ok(Self {
            source,
            seats,
            drivers,
            presenter,
            cockpit,
            medals,
        })
    }

    /// Takes the warnings that have come up since loading.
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

    /// Where the first view looks from.
    pub(crate) fn camera(&self) -> Viewpoint {
        self.presenter.shot(self.race(), 0, 1.0).viewpoint
    }

    /// Fails if the session plays a replay that ends before this many `ticks`.
    pub(crate) fn check_reaches(&self, ticks: u32) -> anyhow::Result<()> {
        let length = self
            .playback()
            .map_or(ticks, |playback| playback.replay().ending().ticks);
        anyhow::ensure!(
            ticks <= length,
            "the replay ends at {:.2} s",
            seconds_in(length)
        );
        Ok(())
    }

    /// One tick. A replay ignores `input`.
    pub(crate) fn step(&mut self, input: &TickInput) {
        if self.source.step(input) {
            self.tick_effects();
        }
    }

    /// Has the presenter and the cockpit follow the tick that the race has just made.
    pub(crate) fn tick_effects(&mut self) {
        self.presenter.tick(self.source.race());
        if let Some(cockpit) = &mut self.cockpit {
            cockpit.tick(self.source.race());
        }
    }

    /// One tick that puts the car at rest on `spot`, a point of the ground.
    pub(crate) fn step_placing(&mut self, spot: Placement) {
        /// [`Command::Place`] looks for the ground from 1 m above the given point, which in a low
        /// tunnel would find the roof. So the point is lowered by this many metres.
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
        /// How far the car may stray horizontally and vertically, in metres.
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
        if self.step_race_unattended() {
            self.tick_effects();
        }
    }

    /// The race's half of [`Self::step_unattended`]. Returns false if a replay has ended.
    pub(crate) fn step_race_unattended(&mut self) -> bool {
        let mut input = TickInput::new(Pedals::PARKED);
        for (player, driver) in self.drivers.iter_mut().enumerate() {
            input.set_pedals(player, driver.drive(self.source.race(), player));
        }
        self.source.step(&input)
    }

    /// Sets the clock of the water and the scenery.
    pub(crate) fn set_time(&mut self, seconds: f32) {
        self.presenter.set_time(self.source.race(), seconds);
    }

    /// `None` is the camera that --camera names.
    pub(crate) fn set_camera(&mut self, camera: Option<Viewpoint>) {
        self.presenter.options.camera = camera;
    }

    pub(crate) fn draw(&mut self, frame: &mut Frame, size: [u32; 2]) {
        self.draw_between(frame, size, 1.0);
    }

    /// Draws the moment between the previous tick (`blend` 0) and the latest (1).
    pub(crate) fn draw_between(&mut self, frame: &mut Frame, size: [u32; 2], blend: f32) {
        self.show_medals();
        frame.begin(size);
        self.presenter.draw(self.source.race(), blend, frame);
        if let Some(cockpit) = &self.cockpit {
            cockpit.draw(self.source.race(), blend, frame);
        }
    }

    fn show_medals(&mut self) {
        let best_lap = self.car().and_then(|car| car.course().best_lap());
        let (Some((medals, kit)), Some(cockpit)) = (&self.medals, &mut self.cockpit) else {
            return;
        };
        let earned = best_lap.and_then(|seconds| medals.earned(seconds));
        let next = Medal::ALL.into_iter().find(|&medal| Some(medal) > earned);
        cockpit.set_medal_target(0, next.map(|medal| (medal, medals.time(medal))));
        let award = earned.map(|medal| Award {
            medal: Some(medal),
            words: medal_name(kit, medal).into(),
        });
        cockpit.set_awards(Vec::from_iter(award));
    }
}

/// The replay that `args` name, or else a live race.
fn load_source(
    install: &Install,
    scenes: &Scenes,
    args: &Args,
    warnings: &mut Warnings,
) -> anyhow::Result<RaceSource> {
    let assets = Arc::new(Assets::from_scenes(install, scenes, warnings)?);
    if let Some(file) = &args.car.replay {
        return Ok(load_replay(install, scenes, assets, file, warnings)?.into());
    }
    let mut race = Race::on_track(install, scenes, assets, &race_setup(args), warnings)?;
    if args.car.follow.is_some() {
        race.film_opponents();
    }
    Ok(race.into())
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
