//! A race of eight players, as the machine of one of them shows it.

use std::sync::Arc;

use rccars_audio::{Bank, RaceSound};
use rccars_formats::text::Language;
use rccars_formats::{Install, Warnings};
use rccars_fx::Presenter;
use rccars_fx::cockpit::Cockpit;
use rccars_fx::draw::{Frame, Textures};
use rccars_fx::ui::Kit;
use rccars_sim::{
    Assets, Command, Pedals, PlayerSetup, Race, RaceSetup, Scenes, Seats, TICKS_PER_SECOND,
    TickInput,
};

const FIFTH: usize = 4;

/// The picture, cockpit and sound of a machine with one seat.
struct Machine {
    presenter: Presenter,
    cockpit: Cockpit,
    sound: RaceSound,
    has_heard_checkpoint: bool,
}

impl Machine {
    fn new(install: &Install, scenes: &Scenes, race: &Race, car: usize) -> Self {
        let warnings = &mut Warnings::new();
        let seats = Seats::new(race, &[car]).unwrap();
        let kit = Arc::new(Kit::load(
            install,
            Language::load(install, None, warnings),
            warnings,
        ));
        let textures = Textures::new(install, "");
        let bank = Bank::open(install, warnings);
        Self {
            presenter: Presenter::load_with(install, scenes, race, &seats, textures, warnings),
            cockpit: Cockpit::load(install, &kit, race, &seats, warnings),
            sound: RaceSound::load_with(&bank, scenes, race, &seats, warnings),
            has_heard_checkpoint: false,
        }
    }

    fn tick(&mut self, race: &Race) {
        self.presenter.tick(race);
        self.cockpit.tick(race);
        self.sound.tick(race, None);
        let mut voices = self.sound.voices().iter();
        self.has_heard_checkpoint |= voices.any(|voice| voice.clip.name() == "cp");
    }

    fn draw(&mut self, race: &Race) -> Frame {
        let mut frame = Frame::default();
        frame.begin([800, 600]);
        self.presenter.draw(race, 1.0, &mut frame);
        self.cockpit.draw(race, 1.0, &mut frame);
        frame
    }

    /// The car that is nearest to the camera.
    fn watched_car(&mut self, race: &Race) -> usize {
        let frame = self.draw(race);
        assert_eq!(frame.views().len(), 1);
        let eye = frame.views()[0].camera.eye.coords;
        let distance = |car: &usize| (race.cars()[*car].car().origin() - eye).norm();
        (0..race.cars().len())
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap()
    }

    /// The corners of all that is drawn where the speedometer is.
    fn speedometer(&mut self, race: &Race) -> Vec<[f32; 2]> {
        let frame = self.draw(race);
        let corners = frame.canvas.quads().iter().flat_map(|quad| quad.corners);
        corners.filter(|&[x, y]| x > 600.0 && y > 400.0).collect()
    }
}

#[test]
fn picture_cockpit_and_sound_follow_the_fifth_of_eight_players() {
    let install = rccars_demo::test_install();
    let warnings = &mut Warnings::new();
    let mut setup = RaceSetup::new(install.slots()[0]);
    setup.players = vec![PlayerSetup::default(); 8];
    setup.opponents = None;
    setup.countdown = false;
    setup.objects = false;
    let scenes = Scenes::load(&install, &setup.track).unwrap();
    let assets = Arc::new(Assets::from_scenes(&install, &scenes, warnings).unwrap());
    let mut race = Race::on_track(&install, &scenes, assets, &setup, warnings).unwrap();

    // The first player's machine shows what would be there if the seat were ignored.
    let mut machines = [FIFTH, 0].map(|car| Machine::new(&install, &scenes, &race, car));
    for machine in &mut machines {
        machine.presenter.options.sun = false;
    }
    let run = |race: &mut Race,
               machines: &mut [Machine; 2],
               seconds,
               pedals,
               mut command: Option<Command>| {
        for _ in 0..seconds * TICKS_PER_SECOND {
            let mut input = TickInput::default();
            for player in 0..8 {
                input.set_pedals(
                    player,
                    if player == FIFTH {
                        pedals
                    } else {
                        Pedals::PARKED
                    },
                );
            }
            if let Some(command) = command.take() {
                input.push(command);
            }
            race.step(&input);
            for machine in &mut *machines {
                machine.tick(race);
            }
        }
    };

    let mut held_back = Pedals::drive(1.0, 0.0);
    held_back.lock = true;
    run(&mut race, &mut machines, 3, held_back, None);
    assert_eq!(
        machines
            .each_ref()
            .map(|machine| machine.cockpit.is_stuck(0)),
        [true, false]
    );
    let at_rest = machines
        .each_mut()
        .map(|machine| machine.speedometer(&race));

    let skip = Command::SkipToCheckpoint { player: FIFTH };
    run(
        &mut race,
        &mut machines,
        1,
        Pedals::drive(1.0, 0.0),
        Some(skip),
    );
    assert!(race.cars()[FIFTH].car().speed() > 1.0);
    assert_eq!(
        machines
            .each_ref()
            .map(|machine| machine.has_heard_checkpoint),
        [true, false]
    );

    let [fifth, first] = &mut machines;
    assert_eq!(fifth.watched_car(&race), FIFTH);
    assert_ne!(first.watched_car(&race), FIFTH);
    let shift = |machine: &mut Machine, before: &[[f32; 2]]| {
        let corners = machine.speedometer(&race).into_iter().zip(before);
        corners
            .map(|(now, before)| (now[0] - before[0]).hypot(now[1] - before[1]))
            .fold(0.0, f32::max)
    };
    assert!(shift(fifth, &at_rest[0]) > 5.0);
    assert!(shift(first, &at_rest[1]) < 1.0);
}
