//! Loading a race, and choosing its cars and their places on the grid.

use std::collections::BTreeSet;
use std::sync::Arc;

use rccars_formats::catalog::{CarId, CarModel};
use rccars_formats::{Install, Result, Warnings};
use rccars_physics::{Car, CarParams, Placement, Role};

use super::state::{Fixed, State};
use super::timeline::FIRST_COUNTDOWN;
use super::{Race, grid};
use crate::opponent::{Entrant, LineUp, Opponent};
use crate::race_car::{Controller, Livery};
use crate::racer::Racer;
use crate::recorded::position;
use crate::replay::RULES_VERSION;
use crate::world::World;
use crate::{
    AddedCar, Assets, Attract, CarKind, Driver, Ghost, GhostKind, MAX_PLAYERS, Mode, PAINTS,
    Player, RaceCar, RaceSetup, Scenes, Splits,
};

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
        let scenes = Scenes::load(install, &setup.track)?;
        let assets = Assets::from_scenes(install, &scenes, warnings)?;
        Self::on_track(install, &scenes, Arc::new(assets), setup, warnings)
    }

    /// Like [`load`](Self::load), on a track that is already loaded and replaces the set-up's.
    /// The objects come from `scenes`, which should be those that the `assets` were made from.
    ///
    /// # Errors
    /// If the set-up is impossible, or a player's car could not be loaded.
    pub fn on_track(
        install: &Install,
        scenes: &Scenes,
        assets: Arc<Assets>,
        setup: &RaceSetup,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        Self::under_rules(RULES_VERSION, install, scenes, assets, setup, warnings)
    }

    /// Like [`on_track`](Self::on_track), under the rules of that `version`.
    pub(crate) fn under_rules(
        version: u32,
        install: &Install,
        scenes: &Scenes,
        assets: Arc<Assets>,
        setup: &RaceSetup,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        setup.check()?;
        let added_cars = added_cars(install, &assets, setup, warnings)?;
        let added = |car: CarId| {
            added_cars
                .iter()
                .find(|added| car == added.info().name.into())
                .cloned()
        };
        let mut setup = setup.clone();
        for player in &mut setup.players {
            player.model = added(player.car()).map_or(player.model, |car| car.info().chassis);
        }
        let setup = &setup;
        let mut line_up = line_up(install, &assets, setup, warnings);
        line_up.entrants.truncate(MAX_PLAYERS - setup.players.len());
        let mut opponents = Vec::new();
        line_up.entrants.retain(|entrant| {
            let car = warnings.or_warn(
                opponent_car(&assets, entrant),
                "the opponent does not start",
            );
            car.map(|car| opponents.push(car)).is_some()
        });
        let mut cars = player_cars(&assets, setup, &line_up, &opponents, added)?;
        cars.append(&mut opponents);
        for (car, lap) in ghost_field(&assets, setup, warnings) {
            let model = match car {
                CarId::Retail(model) => model,
                CarId::Added(_) => setup.players[0].model,
            };
            cars.extend(warnings.or_warn(
                ghost_car(&assets, model, added(car), lap),
                "racing without its ghost",
            ));
        }

        cars.append(&mut challengers(install, &assets, setup, warnings));
        let attract = setup
            .is_attract
            .then(|| Attract::read(install, scenes, cars.len(), warnings));
        let name = assets.id().name();
        let world = if setup.objects {
            World::load(
                install,
                name,
                &scenes.track,
                assets.track(),
                setup.seed,
                warnings,
            )
        } else {
            World::default()
        };
        let fixed = Fixed {
            setup: RaceSetup {
                track: name.into(),
                ..setup.clone()
            },
            rules: assets.rules.in_race(setup, version),
            record: record(&assets, setup, &cars),
            attract,
            assets,
            line_up,
            world,
            added_cars,
        };
        let mut race = Self {
            state: State::new(&fixed, cars, FIRST_COUNTDOWN),
            fixed: Arc::new(fixed),
        };
        if setup.is_attract {
            race.film_opponents();
        }
        Ok(race)
    }
}

/// Each added car that a player drives, once.
fn added_cars(
    install: &Install,
    assets: &Assets,
    setup: &RaceSetup,
    warnings: &mut Warnings,
) -> Result<Vec<Arc<AddedCar>>> {
    let names: BTreeSet<_> = setup
        .players
        .iter()
        .filter_map(|player| player.added)
        .collect();
    let load = |name| AddedCar::load(install, assets, name, warnings).map(Arc::new);
    names.into_iter().map(load).collect()
}

fn params(assets: &Assets, model: CarModel, added: Option<&AddedCar>) -> Result<Arc<CarParams>> {
    added.map_or_else(
        || assets.car_params(model),
        |car| Ok(Arc::clone(&car.params)),
    )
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
    let finish_line = route.point(0).position;
    let demo = setup
        .is_attract
        .then(|| LineUp::load_demo(install, assets.info(), finish_line, warnings));
    if let Some(demo) = demo.filter(|demo| !demo.entrants.is_empty()) {
        return demo;
    }
    LineUp::load(
        install,
        assets.info(),
        finish_line,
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
    added: impl Fn(CarId) -> Option<Arc<AddedCar>>,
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
        let added = added(player.car());
        let car = Car::new(
            params(assets, player.model, added.as_deref())?,
            Role::Player,
        )
        .with_upgrades(player.upgrades);
        cars.push(RaceCar {
            controller: Controller::Player(Player::new(assets, &car)),
            racer: Racer::new(car, start),
            livery: Livery {
                kind: CarKind::Player,
                driver: Arc::new(Driver {
                    name,
                    ..Driver::default()
                }),
                paint: player.paint % PAINTS,
                parts: None,
                added,
                is_challenger: false,
            },
            camera: None,
        });
    }
    Ok(cars)
}

fn opponent_car(assets: &Assets, entrant: &Arc<Entrant>) -> Result<RaceCar> {
    let first = &entrant.variants()[0].drive().frames[0];
    let start = Placement::facing(position(first), first.forward().into());
    let car = Car::new(assets.car_params(entrant.model)?, Role::Replaying);
    Ok(RaceCar {
        controller: Controller::Opponent(Opponent::new(Arc::clone(entrant))),
        racer: Racer::new(car, start),
        livery: Livery {
            kind: CarKind::Opponent,
            driver: Arc::new(entrant.driver.clone()),
            paint: entrant.paint,
            parts: Some(entrant.upgrades),
            added: None,
            is_challenger: false,
        },
        camera: None,
    })
}

fn ghost_car(
    assets: &Assets,
    model: CarModel,
    added: Option<Arc<AddedCar>>,
    lap: Option<Ghost>,
) -> Result<RaceCar> {
    let title = added
        .as_ref()
        .map_or(model.key_prefix(), |car| &car.info().title);
    let driver = Driver {
        name: format!("Ghost {title}"),
        name_text_id: added
            .is_none()
            .then_some(GHOST_NAME_TEXTS + model.index() as u32),
        face: None,
    };
    let car = Car::new(params(assets, model, added.as_deref())?, Role::Replaying);
    Ok(RaceCar {
        controller: Controller::Ghost(lap),
        racer: Racer::new(car, assets.start()),
        livery: Livery {
            kind: CarKind::Ghost,
            driver: Arc::new(driver),
            paint: 0,
            parts: None,
            added,
            is_challenger: false,
        },
        camera: None,
    })
}

/// The ghosts' cars, the player's first, each with its best stored lap.
fn ghost_field(
    assets: &Assets,
    setup: &RaceSetup,
    warnings: &mut Warnings,
) -> Vec<(CarId, Option<Ghost>)> {
    let Mode::Ghost(kind) = setup.mode else {
        return Vec::new();
    };
    let (fitting, foreign): (Vec<_>, Vec<_>) =
        setup.ghosts.iter().partition(|ghost| ghost.fits(assets));
    for ghost in foreign {
        let car = ghost.car();
        let track = assets.id();
        warnings.warn(format_args!(
            "the {car}'s ghost was made on other data for {track}; racing without it"
        ));
    }
    let best = |car| {
        let is_own =
            |ghost: &&Ghost| ghost.car() == car && ghost.is_mirrored() == setup.is_mirrored;
        let laps = fitting.iter().copied().filter(is_own);
        (
            car,
            laps.min_by(|a, b| a.lap_time().total_cmp(&b.lap_time()))
                .cloned(),
        )
    };
    let own = setup.players[0].car();
    let others = CarModel::ALL
        .map(CarId::from)
        .into_iter()
        .filter(|&car| car != own && kind == GhostKind::PerModel);
    [best(own)]
        .into_iter()
        .chain(others.map(best).filter(|(_, lap)| lap.is_some()))
        .collect()
}

/// The cars of a ghost race's challengers. The chassis stands in for an added car that is missing.
fn challengers(
    install: &Install,
    assets: &Assets,
    setup: &RaceSetup,
    warnings: &mut Warnings,
) -> Vec<RaceCar> {
    let mut cars = Vec::new();
    if !matches!(setup.mode, Mode::Ghost(_)) {
        return cars;
    }
    for ghost in &setup.challengers {
        if !ghost.fits(assets) {
            warnings.warn(format_args!(
                "the ghost to race was not driven on this course of {}; racing without it",
                assets.id()
            ));
            continue;
        }
        let added = ghost.car().added().and_then(|name| {
            let car = AddedCar::load(install, assets, name, warnings).map(Arc::new);
            warnings.or_warn(car, "its chassis stands in for it")
        });
        let car = ghost_car(assets, ghost.model(), added, Some(ghost.clone()));
        let Some(mut car) = warnings.or_warn(car, "racing without its ghost") else {
            continue;
        };
        car.livery.is_challenger = true;
        car.livery.paint = ghost.paint();
        if !ghost.name().is_empty() {
            car.livery.driver = Arc::new(Driver {
                name: ghost.name().into(),
                ..Driver::default()
            });
        }
        cars.push(car);
    }
    cars
}

/// The lap that splits are shown against at first: see [`RaceSetup::record`].
fn record(assets: &Assets, setup: &RaceSetup, cars: &[RaceCar]) -> Option<Splits> {
    let route = assets.route()?;
    let splits = |car: &RaceCar| car.ghost()?.splits(route);
    let stated = setup
        .record
        .clone()
        .filter(|record| record.times().len() == route.checkpoint_count());
    let challenger = cars
        .iter()
        .filter(|car| car.is_challenger())
        .find_map(splits);
    let own = || {
        cars.iter()
            .find(|car| car.kind() == CarKind::Ghost)
            .and_then(splits)
    };
    challenger.or(stated).or_else(own)
}
