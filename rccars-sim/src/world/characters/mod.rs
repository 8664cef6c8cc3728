//! People and animals. Each kind is a module that moves a [`Puppet`].

mod assault;
mod crab;
mod dog;
mod guard;
mod person;
mod playback;
mod puppet;
mod seagull;
mod spider;
mod vulture;

use arrayvec::ArrayVec;
use rccars_formats::scene::Volume;
use rccars_formats::script::Script;
use rccars_formats::{Error, Result};
use rccars_physics::{Car, Sphere, UP, Vec3};

pub(super) use playback::Playback;

use super::load::Casting;
use super::stage::Stage;
use super::{Figure, Kind, MAX_CHARACTERS, WorldEvent};
use crate::math::{flat_distance, is_sane};
use crab::Crab;
use dog::Dog;
use guard::Guard;
use person::Person;
use puppet::Puppet;
use seagull::Seagull;
use spider::Spider;
use vulture::Vulture;

/// Of every sphere that a character collides as, m.
const SPHERE_RADIUS: f32 = 0.2;
/// A car runs over a small animal within this difference in height, m.
const SQUASH_HEIGHT: f32 = 0.3;

/// The model's name selects the behaviour.
pub(super) fn kind_of(model: &str) -> Option<Kind> {
    Some(match model.to_ascii_lowercase().as_str() {
        "man" | "woman" | "repairman" => Kind::Person,
        "guard" => Kind::Guard,
        "seagull" => Kind::Seagull,
        "crab" => Kind::Crab,
        "spider" => Kind::Spider,
        "dog" => Kind::Dog,
        "vulture" => Kind::Vulture,
        _ => return None,
    })
}

#[derive(Clone, Debug, Hash, serde::Serialize)]
enum Behaviour {
    Person(Person),
    Guard(Guard),
    Seagull(Seagull),
    Crab(Crab),
    Spider(Spider),
    Dog(Dog),
    Vulture(Vulture),
}

#[derive(Clone, Debug, Hash, serde::Serialize)]
pub(super) struct Character {
    puppet: Puppet,
    behaviour: Behaviour,
}

/// Vultures touch nothing and leave nothing to chance, so they are no part of a race's digest.
pub(super) fn all_but_vultures<S: serde::Serializer>(
    characters: &[Character],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let matters = |character: &&Character| !matches!(character.behaviour, Behaviour::Vulture(_));
    serializer.collect_seq(Vec::from_iter(characters.iter().filter(matters)))
}

pub(super) fn step(characters: &mut [Character], stage: &mut Stage) {
    let is_walker = |figure: &&Figure| {
        figure.is_visible() && matches!(figure.object().kind(), Kind::Person | Kind::Dog)
    };
    let walkers: ArrayVec<Vec3, MAX_CHARACTERS> = characters
        .iter()
        .map(Character::figure)
        .filter(is_walker)
        .map(Figure::position)
        .collect();
    for Character { puppet, behaviour } in characters {
        puppet.figure.begin_tick();
        match behaviour {
            Behaviour::Person(person) => person.step(puppet, stage),
            Behaviour::Guard(guard) => guard.step(puppet, stage),
            Behaviour::Seagull(seagull) => seagull.step(puppet, &walkers, stage),
            Behaviour::Crab(crab) => crab.step(puppet, stage),
            Behaviour::Spider(spider) => spider.step(puppet, stage),
            Behaviour::Dog(dog) => dog.step(puppet, stage),
            Behaviour::Vulture(vulture) => vulture.step(puppet),
        }
        puppet.show();
    }
}

impl Character {
    /// `earlier_vultures` counts those that come before it in the scene.
    pub(super) fn load(mut casting: Casting, earlier_vultures: usize) -> Result<Self> {
        let script = casting.script_of(casting.node);
        dress(&mut casting, &script);
        let mut scale = casting.node.transform.scale[0];
        let behaviour = match casting.object.kind {
            Kind::Guard => Behaviour::Guard(Guard::load(&mut casting)?),
            Kind::Seagull => Behaviour::Seagull(Seagull::load(&mut casting)?),
            Kind::Crab => Behaviour::Crab(Crab::load(&mut casting)?),
            Kind::Spider => Behaviour::Spider(Spider::load(&mut casting)?),
            Kind::Dog => Behaviour::Dog(Dog::load(&mut casting)?),
            Kind::Vulture => {
                let vulture = Vulture::load(&mut casting, earlier_vultures)?;
                scale = vulture.scale();
                Behaviour::Vulture(vulture)
            }
            _ => Behaviour::Person(Person::load(&mut casting, &script)?),
        };
        let mut puppet = Puppet::new(casting, scale);
        match &behaviour {
            Behaviour::Person(person) => person.begin(&mut puppet),
            Behaviour::Vulture(vulture) => vulture.begin(&mut puppet),
            _ => {}
        }
        puppet.show();
        Ok(Self { puppet, behaviour })
    }

    pub(super) fn figure(&self) -> &Figure {
        &self.puppet.figure
    }

    /// Whether cars run into its [`spheres`](Self::spheres).
    pub(super) fn is_solid(&self) -> bool {
        self.figure().is_visible()
            && match &self.behaviour {
                Behaviour::Person(person) => person.is_solid(),
                Behaviour::Guard(guard) => guard.is_solid(),
                Behaviour::Dog(_) => true,
                _ => false,
            }
    }

    pub(super) fn spheres(&self) -> ArrayVec<Sphere, 5> {
        let sphere = |centre| Sphere::new(centre, SPHERE_RADIUS);
        let legs = |count: u8| {
            (0..count)
                .map(|step| sphere(self.puppet.position + UP * (f32::from(step) * SPHERE_RADIUS)))
                .collect()
        };
        match &self.behaviour {
            Behaviour::Dog(dog) => dog.extremities(&self.puppet).map(sphere).collect(),
            Behaviour::Guard(_) => legs(2),
            _ => legs(3),
        }
    }

    /// What it does to any car that touches it, besides stopping it.
    pub(super) fn repel(&self, car: &mut Car) {
        if let Behaviour::Dog(_) = self.behaviour {
            Dog::repel(&self.puppet, car);
        }
    }

    /// A car hit it hard, and perhaps `scored` by that.
    pub(super) fn hurt(&mut self, scored: bool, stage: &mut Stage) {
        match &mut self.behaviour {
            Behaviour::Person(person) => person.hurt(&mut self.puppet, stage),
            Behaviour::Guard(_) if scored => self.puppet.say(Guard::VOICE),
            Behaviour::Dog(_) => self.puppet.say(Dog::YELP),
            _ => {}
        }
        self.puppet.show();
    }
}

/// Puts the object in its other clothes if the script asks for them.
fn dress(casting: &mut Casting, script: &Script) {
    let swaps: &[_] = match casting.object.kind {
        Kind::Person => &[("man_1", "man1_1"), ("man_2", "man2_2")],
        Kind::Guard => &[
            ("military_man_1", "military_man2_1"),
            ("military_man_2", "military_man2_2"),
        ],
        Kind::Dog => &[("dog", "dog_1")],
        _ => &[],
    };
    if script
        .sections
        .iter()
        .find_map(|section| section.int("clother"))
        .is_some_and(|clothes| clothes != 0)
    {
        let swap = |texture: &str| {
            swaps
                .iter()
                .find(|(prefix, _)| texture.starts_with(prefix))
                .map(|&(_, new)| new.into())
        };
        casting.object.swap_textures(swap);
    }
}

/// One of the instance's own volumes.
fn volume(casting: &Casting, name: &str) -> Result<Volume> {
    let volume = casting
        .node
        .named::<Volume>(name)
        .map(|volume| volume.data.clone());
    volume.ok_or_else(|| Error::invalid(format_args!("it has no volume `{name}`")))
}

/// One of the instance's own markers.
fn marker(casting: &Casting, name: &str) -> Result<Vec3> {
    let position = casting
        .node
        .find_marker(name)
        .map(|marker| Vec3::from(marker.transform.position));
    position
        .filter(is_sane)
        .ok_or_else(|| Error::invalid(format_args!("it has no usable marker `{name}`")))
}

/// Whether a car is within `reach` metres of a small animal. That knocks an opponent off its recording.
fn is_run_over(position: Vec3, reach: f32, stage: &mut Stage) -> bool {
    let is_on_it = |car: &Car| {
        flat_distance(car.origin(), position) <= reach
            && (car.origin().y - position.y).abs() <= SQUASH_HEIGHT
    };
    let Some((car, _)) = stage.nearest_car(position, is_on_it) else {
        return false;
    };
    stage.car_mut(car).into_iter().for_each(Car::knock_off);
    stage.tell(WorldEvent::Squashed { car });
    true
}
