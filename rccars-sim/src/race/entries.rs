//! The cars that enter a race, and their places on the grid.

use std::collections::BTreeSet;
use std::sync::Arc;

use rccars_formats::catalog::{CarId, CarModel};
use rccars_formats::{Install, Result, Warnings};
use rccars_physics::{Car, CarParams, Placement, Role};

use super::grid;
use crate::opponent::{Entrant, LineUp, Opponent};
use crate::race_car::{Controller, Livery};
use crate::racer::Racer;
use crate::recorded::position;
use crate::{
    AddedCar, Assets, CarKind, Driver, Ghost, GhostKind, MAX_PLAYERS, Mode, PAINTS, Player,
    RaceCar, RaceSetup,
};

/// The id of the game's text that names the first model's ghost.
const GHOST_NAME_TEXTS: u32 = 40_220;

/// The cars of a race in the order of [`Race::cars`](crate::Race::cars), and the line-up of those
/// opponents who start.
pub(super) fn enter_cars(
    install: &Install,
    assets: &Assets,
    setup: &RaceSetup,
    added_cars: &[Arc<AddedCar>],
    warnings: &mut Warnings,
) -> Result<(Vec<RaceCar>, LineUp)> {
    let mut line_up = line_up(install, assets, setup, warnings);
    line_up.entrants.truncate(MAX_PLAYERS - setup.players.len());
    let mut opponents = Vec::new();
    for entrant in std::mem::take(&mut line_up.entrants) {
        let car = opponent_car(assets, &entrant);
        if let Some(car) = warnings.or_warn(car, "the opponent does not start") {
            opponents.push(car);
            line_up.entrants.push(entrant);
        }
    }

    let mut cars = player_cars(assets, setup, &line_up, &opponents, added_cars)?;
    cars.append(&mut opponents);
    for (id, lap) in own_ghosts(assets, setup, warnings) {
        let model = match id {
            CarId::Retail(model) => model,
            CarId::Added(_) => setup.players[0].model,
        };
        let car = ghost_car(assets, model, find_added(added_cars, id), lap);
        cars.extend(warnings.or_warn(car, "racing without its ghost"));
    }
    cars.append(&mut challengers(install, assets, setup, warnings));
    Ok((cars, line_up))
}

pub(super) fn find_added(added_cars: &[Arc<AddedCar>], id: CarId) -> Option<Arc<AddedCar>> {
    added_cars
        .iter()
        .find(|car| id == car.info().name.into())
        .cloned()
}

/// Loads each added car that a player drives, once.
pub(super) fn load_added_cars(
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
    match added {
        Some(car) => Ok(Arc::clone(&car.params)),
        None => assets.car_params(model),
    }
}

fn line_up(
    install: &Install,
    assets: &Assets,
    setup: &RaceSetup,
    warnings: &mut Warnings,
) -> LineUp {
    // The endless modes have no opponents.
    if setup.lap_limit().is_none() {
        return LineUp::default();
    }
    let (Some(difficulty), Some(route)) = (setup.opponents, assets.route()) else {
        return LineUp::default();
    };
    let finish_line = route.point(0).position;
    if setup.is_attract {
        let demo = LineUp::load_demo(install, assets.info(), finish_line, warnings);
        if !demo.entrants.is_empty() {
            return demo;
        }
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
    added_cars: &[Arc<AddedCar>],
) -> Result<Vec<RaceCar>> {
    let first = line_up.player_start.map_or(assets.start(), |mut slot| {
        // The height in a recording may be wrong, so one that has no ground under it is replaced.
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
        let added = find_added(added_cars, player.car());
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

/// The player's own ghosts, each with its best stored lap. That of the player's car comes first.
fn own_ghosts(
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
    let best_lap = |car| {
        let is_match =
            |ghost: &&Ghost| ghost.car() == car && ghost.is_mirrored() == setup.is_mirrored;
        let laps = fitting.iter().copied().filter(is_match);
        laps.min_by(|a, b| a.lap_time().total_cmp(&b.lap_time()))
            .cloned()
    };
    let own = setup.players[0].car();
    let mut ghosts = vec![(own, best_lap(own))];
    if kind == GhostKind::PerModel {
        for car in CarModel::ALL.map(CarId::from) {
            if car != own
                && let Some(lap) = best_lap(car)
            {
                ghosts.push((car, Some(lap)));
            }
        }
    }
    ghosts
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
