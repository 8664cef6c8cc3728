//! Setting a race up, and putting it back to its beginning.

use std::sync::Arc;

use rccars_formats::catalog::CarModel;
use rccars_formats::{Install, Result, Warnings};
use rccars_physics::{Car, Placement, Role};

use super::ghosts::Ghosts;
use super::ranking::Ranking;
use super::timeline::{FIRST_COUNTDOWN, Timeline};
use super::{Race, grid};
use crate::course::Course;
use crate::opponent::{Entrant, LineUp, Opponent};
use crate::recorded::position;
use crate::world::World;
use crate::{Assets, CarKind, Driver, Ghost, GhostKind, Mode, PAINTS, Player, RaceCar, RaceSetup};

/// The name of the first model's ghost among the game's texts.
const GHOST_NAME_TEXTS: u32 = 40_220;

impl Race {
    /// Loads the set-up's track and puts the cars on its grid.
    ///
    /// # Errors
    /// If the set-up is impossible, or the track or a player's car cannot be loaded. Anything else
    /// that is missing or broken is a warning.
    pub fn load(install: &Install, setup: &RaceSetup, warnings: &mut Warnings) -> Result<Self> {
        setup.check()?;
        let assets = Assets::load(install, &setup.track, warnings)?;
        Self::on_track(install, Arc::new(assets), setup, warnings)
    }

    /// Like [`load`](Self::load), on a track that is already loaded and replaces the set-up's.
    ///
    /// # Errors
    /// If the set-up is impossible, a player's car could not be loaded, or the
    /// [scene](Assets::scene) cannot be had.
    pub fn on_track(
        install: &Install,
        assets: Arc<Assets>,
        setup: &RaceSetup,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        setup.check()?;
        let mut line_up = line_up(install, &assets, setup, warnings);
        let mut opponents = Vec::new();
        line_up.entrants.retain(|entrant| {
            let car = warnings.or_warn(
                opponent_car(&assets, entrant),
                "the opponent does not start",
            );
            car.map(|car| opponents.push(car)).is_some()
        });
        let mut cars = player_cars(&assets, setup, &line_up, &opponents)?;
        cars.append(&mut opponents);

        let mut ghost_laps = Vec::new();
        for (model, lap) in ghost_field(&assets, setup, warnings) {
            if let Some(car) =
                warnings.or_warn(ghost_car(&assets, model), "racing without its ghost")
            {
                cars.push(car);
                ghost_laps.push(lap);
            }
        }

        let scene = setup.objects.then(|| assets.scene()).transpose()?;
        let world = scene.map(|scene| {
            World::load(
                install,
                assets.name(),
                &scene,
                assets.track(),
                setup.seed,
                warnings,
            )
        });
        let mut race = Self {
            world: World::default(),
            first_world: Arc::new(world.unwrap_or_default()),
            setup: Arc::new(RaceSetup {
                track: assets.name().into(),
                ..setup.clone()
            }),
            line_up: Arc::new(line_up),
            assets,
            ticks: 0,
            timeline: Timeline::default(),
            cars,
            players: Vec::new(),
            opponents: Vec::new(),
            ghosts: Ghosts::new(ghost_laps),
            ranking: Ranking::default(),
            events: Default::default(),
        };
        race.begin(FIRST_COUNTDOWN);
        Ok(race)
    }

    /// Puts everything on the grid. Upgrades and ghosts' laps stay as they have become.
    pub(super) fn begin(&mut self, countdown: u32) {
        self.timeline = Timeline::new(if self.setup.countdown { countdown } else { 0 });
        let (assets, course) = (&self.assets, self.first_course());
        let (players, others) = self.cars.split_at_mut(self.setup.players.len());

        self.players.clear();
        for racer in players {
            racer.renew(Role::Player, course.clone());
            racer.car.place(assets.track(), racer.start);
            racer.car.settle(assets.track());
            self.players.push(Player::new(assets, &racer.car));
        }
        self.opponents.clear();
        let mut entrants = self.line_up.entrants.iter();
        for racer in others
            .iter_mut()
            .filter(|racer| racer.kind == CarKind::Opponent)
        {
            racer.renew(Role::Replaying, course.clone());
            match entrants.next() {
                Some(entrant) => {
                    self.opponents
                        .push(Opponent::on_grid(entrant.clone(), racer, assets.track()))
                }
                None => racer.car.place(assets.track(), racer.start),
            }
        }
        self.world.clone_from(&self.first_world);
        self.ghosts.stop();
        self.ranking = Ranking::new(self.racer_count());

        self.update_progress();
        self.guide_players();
        self.show_outcome();
    }

    /// A car's course before it has moved.
    pub(super) fn first_course(&self) -> Course {
        match self.setup.mode {
            Mode::Ghost(_) => Course::flying_start(),
            _ => Course::new(self.setup.lap_limit()),
        }
    }
}

fn line_up(
    install: &Install,
    assets: &Assets,
    setup: &RaceSetup,
    warnings: &mut Warnings,
) -> LineUp {
    let (Some(difficulty), Some(route), Some(_)) =
        (setup.opponents, assets.route(), setup.lap_limit())
    else {
        return LineUp::default();
    };
    let Some(slot) = assets.slot() else {
        warnings.warn(format_args!(
            "{} is none of the game's ten tracks; racing without opponents",
            assets.name()
        ));
        return LineUp::default();
    };
    LineUp::load(
        install,
        slot,
        route.point(0).position,
        difficulty,
        setup.mode,
        warnings,
    )
}

fn player_cars(
    assets: &Assets,
    setup: &RaceSetup,
    line_up: &LineUp,
    opponents: &[RaceCar],
) -> Result<Vec<RaceCar>> {
    let first = line_up.player_start.map_or(assets.start(), |mut slot| {
        // Only the slot's place on the map is known to be reliable.
        if assets.track().ground_under(slot.position).is_none() {
            slot.position.y = assets.start().position.y;
        }
        slot
    });
    let mut taken: Vec<_> = opponents.iter().map(RaceCar::start).collect();
    let mut cars = Vec::new();
    for (index, player) in setup.players.iter().enumerate() {
        let start = if index == 0 {
            first
        } else {
            grid::free_slot(assets.track(), first, &taken)
        };
        taken.push(start);
        let name = match (player.name.as_str(), index) {
            ("", 0) => "Player".into(),
            ("", _) => format!("Player {}", index + 1),
            (name, _) => name.into(),
        };
        let car =
            Car::new(assets.car_params(player.model)?, Role::Player).with_upgrades(player.upgrades);
        let driver = Driver {
            name,
            ..Driver::default()
        };
        cars.push(RaceCar::new(
            CarKind::Player,
            driver,
            player.paint % PAINTS,
            car,
            start,
        ));
    }
    Ok(cars)
}

fn opponent_car(assets: &Assets, entrant: &Entrant) -> Result<RaceCar> {
    let first = &entrant.variants()[0].drive().frames[0];
    let start = Placement::facing(position(first), first.forward().into());
    let car = Car::new(assets.car_params(entrant.model)?, Role::Replaying);
    let racer = RaceCar::new(
        CarKind::Opponent,
        entrant.driver.clone(),
        entrant.paint,
        car,
        start,
    );
    Ok(racer.looking_like(entrant.upgrades))
}

fn ghost_car(assets: &Assets, model: CarModel) -> Result<RaceCar> {
    let name_text_id = Some(GHOST_NAME_TEXTS + model.index() as u32);
    let driver = Driver {
        name: format!("Ghost {model}"),
        name_text_id,
        face: None,
    };
    let car = Car::new(assets.car_params(model)?, Role::Replaying);
    Ok(RaceCar::new(CarKind::Ghost, driver, 0, car, assets.start()))
}

/// The ghost cars' models, the player's first, each with its best stored lap.
fn ghost_field(
    assets: &Assets,
    setup: &RaceSetup,
    warnings: &mut Warnings,
) -> Vec<(CarModel, Option<Ghost>)> {
    let Mode::Ghost(kind) = setup.mode else {
        return Vec::new();
    };
    let (fitting, foreign): (Vec<_>, Vec<_>) =
        setup.ghosts.iter().partition(|ghost| ghost.fits(assets));
    for ghost in foreign {
        let (model, track) = (ghost.model(), assets.name());
        warnings.warn(format_args!(
            "the {model}'s ghost was made on other data for {track}; racing without it"
        ));
    }
    let best = |model| {
        let laps = fitting
            .iter()
            .copied()
            .filter(|ghost| ghost.model() == model);
        (
            model,
            laps.min_by(|a, b| a.lap_time().total_cmp(&b.lap_time()))
                .cloned(),
        )
    };
    let own = setup.players[0].model;
    let others = CarModel::ALL
        .into_iter()
        .filter(|&model| model != own && kind == GhostKind::PerModel);
    [best(own)]
        .into_iter()
        .chain(others.map(best).filter(|(_, lap)| lap.is_some()))
        .collect()
}
