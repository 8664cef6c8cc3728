//! One case's race: loading, ten seconds of driving, and a frame.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::ensure;
use rccars_audio::{Bank, RaceSound};

use rccars_formats::text::Language;
use rccars_formats::{Install, Warnings};
use rccars_fx::Presenter;
use rccars_fx::cockpit::Cockpit;
use rccars_fx::draw::Frame;
use rccars_fx::ui::Kit;
use rccars_render::{Renderer, Setup};
use rccars_sim::{Difficulty, Pedals, Race, RaceSetup, Seats, TICKS_PER_SECOND, TickInput};

use crate::damage::Dice;

const SECONDS: u32 = 10;
const PICTURE_SIZE: [u32; 2] = [96, 64];

#[derive(Debug, PartialEq)]
pub(crate) enum Outcome {
    Played,
    /// It played, and loading took a fallback.
    Warned,
    /// Loading ended in this error.
    Refused(String),
}

/// What all cases share.
#[derive(Clone)]
pub(crate) struct Harness {
    renderer: Option<Arc<Mutex<Renderer>>>,
}

impl Harness {
    pub(crate) fn new(uses_gpu: bool) -> anyhow::Result<Self> {
        let renderer = uses_gpu
            .then(|| Renderer::offscreen(PICTURE_SIZE, &Setup::default()))
            .transpose()?;
        Ok(Self {
            renderer: renderer.map(|renderer| Arc::new(Mutex::new(renderer))),
        })
    }

    /// Races as `setup` says, against a full field. An error is a finding.
    pub(crate) fn play(
        &self,
        install: &Install,
        mut setup: RaceSetup,
        dice: &mut Dice,
    ) -> anyhow::Result<Outcome> {
        let mut warnings = Warnings::new();
        setup.opponents = Some(Difficulty::Hard);
        setup.countdown = false;
        setup.seed = dice.below(1 << 30) as u64;
        let mut race = match Race::load(install, &setup, &mut warnings) {
            Ok(race) => race,
            Err(error) => return Ok(Outcome::Refused(error.to_string())),
        };
        let language = Language::load(install, None, &mut warnings);
        let mut presenter = Presenter::load(
            install,
            &race,
            language.folder().unwrap_or_default(),
            &mut warnings,
        );
        let kit = Arc::new(Kit::load(install, language, &mut warnings));
        let mut cockpit = Cockpit::load(install, &kit, &race, &Seats::local(&race), &mut warnings);
        let mut sound = RaceSound::load(&Bank::open(install, &mut warnings), &race, &mut warnings);

        for _ in 0..SECONDS {
            let mut pedals = Pedals::drive(1.0, dice.pick(&[-0.5, 0.0, 0.0, 0.5]));
            pedals.boost = dice.one_in(2);
            pedals.jump = dice.one_in(4);
            pedals.reset = dice.one_in(10);
            for _ in 0..TICKS_PER_SECOND {
                race.step(&TickInput::new(pedals));
                presenter.tick(&race);
                cockpit.tick(&race);
                sound.tick(&race, None);
            }
            let places = race
                .cars()
                .iter()
                .map(|car| car.car().origin())
                .chain([race.camera(0, 1.0).eye]);
            ensure!(
                places.flat_map(<[f32; 3]>::from).all(f32::is_finite),
                "a car or the camera is at no finite place"
            );
        }

        let mut frame = Frame::default();
        frame.begin(PICTURE_SIZE);
        presenter.draw(&race, 0.5, &mut frame);
        cockpit.draw(&race, 0.5, &mut frame);
        if let Some(renderer) = &self.renderer {
            let mut renderer = renderer.lock().unwrap_or_else(PoisonError::into_inner);
            renderer.draw(&frame)?;
            renderer.read_back()?;
        }
        Ok(if warnings.is_empty() {
            Outcome::Played
        } else {
            Outcome::Warned
        })
    }
}
