//! Turns the command line into a race's set-up, its seats and the presenter's options.

use rccars_fx::ViewOptions;
use rccars_fx::camera::{CameraMode, CameraOptions};
use rccars_fx::draw::Level;
use rccars_physics::Upgrades;
use rccars_sim::{Difficulty, PAINTS, PlayerSetup, Race, RaceSetup, Seats};

use crate::args::Args;

/// On a split screen, the others have this many seconds left once a player has finished.
const FINISH_WAIT: u16 = 30;

pub(crate) fn race_setup(args: &Args) -> RaceSetup {
    let mut setup = if args.car.attract {
        RaceSetup::attract(args.track())
    } else {
        setup_with_players(args)
    };
    setup.objects = args.scene.objects;
    setup.is_mirrored = args.car.mirror;
    setup
}

fn setup_with_players(args: &Args) -> RaceSetup {
    let mut setup = RaceSetup::new(args.track());
    setup.players.clear();
    if let Some(car) = args.car.model.0 {
        let names = &args.car.players;
        let count = names.len().max(args.car.split.map_or(1, usize::from));
        for index in 0..count {
            let mut player = PlayerSetup::of(car).with_upgrades(Upgrades::all(args.car.upgrade));
            player.name = names.get(index).cloned().unwrap_or_default();
            player.paint = ((usize::from(args.car.paint) + index) % usize::from(PAINTS)) as u8;
            setup.players.push(player);
        }
    }
    setup.laps = args.car.laps.unwrap_or(setup.laps);
    setup.finish_wait = args.car.split.map(|_| FINISH_WAIT);
    setup.countdown = args.car.race.is_some();
    setup.opponents = args.car.race.map(|_| Difficulty::Hard);
    setup
}

pub(crate) fn seats(race: &Race, args: &Args) -> anyhow::Result<Seats> {
    if let Some(number) = args.car.follow {
        let cars = race.order().len();
        return Seats::following(race, usize::from(number) - 1).map_err(|_| {
            anyhow::anyhow!("there is no car {number} to follow; the race has {cars}")
        });
    }
    let players = race.setup().players.len();
    if let Some(views) = args.car.split {
        return Seats::new(race, &Vec::from_iter(0..usize::from(views))).map_err(|_| {
            anyhow::anyhow!("{views} views need as many players; the race has {players}")
        });
    }
    let first_named = (!args.car.players.is_empty()).then_some(1);
    let Some(number) = args.car.watch.or(first_named) else {
        return Ok(Seats::local(race));
    };
    Seats::new(race, &[usize::from(number) - 1]).map_err(|_| {
        anyhow::anyhow!("there is no player {number} to watch; the race has {players}")
    })
}

pub(crate) fn view_options(args: &Args) -> ViewOptions {
    let Args {
        scene, graphics, ..
    } = args;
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
    options.cameras = camera_options(args);
    options
}

fn camera_options(Args { lens, film, .. }: &Args) -> CameraOptions {
    let mut options = CameraOptions::default();
    for (index, seat) in options.seats.iter_mut().enumerate() {
        seat.mode = lens.modes[index.min(lens.modes.len() - 1)];
        seat.looks_back = lens.look_back;
    }
    options.field_of_view = lens.fov.unwrap_or(options.field_of_view);
    options.orbits_at_finish = lens.finish_orbit;
    let is_cinematic = film.until.is_some() || lens.modes.contains(&CameraMode::Tv);
    options.depth_of_field = lens.autofocus.unwrap_or(is_cinematic);
    options
}
