//! People and animals. Each kind is a module that moves an [`Actor`].

mod crab;
mod dog;
mod guard;
mod melee;
mod person;

mod actor;
mod seagull;
mod spider;
mod vulture;

use arrayvec::ArrayVec;

use rccars_formats::Result;
use rccars_formats::script::Script;
use rccars_physics::{Car, Sphere, UP, Vec3};

use super::context::Context;
use super::figure::Figure;
use super::object::Kind;
use super::spawn::Spawn;

use actor::Actor;
use crab::Crab;
use dog::Dog;
use guard::Guard;
use person::Person;
use seagull::Seagull;
use spider::Spider;
use vulture::Vulture;

/// The most people and animals on one track.
pub(super) const MAX_CHARACTERS: usize = 128;
/// The radius of every sphere that a character collides as, m.
const SPHERE_RADIUS: f32 = 0.2;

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

#[derive(Clone, Debug, serde::Serialize)]
enum Behaviour {
    Person(Person),
    Guard(Guard),
    Seagull(Seagull),
    Crab(Crab),
    Spider(Spider),
    Dog(Dog),
    Vulture(Vulture),
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Character {
    actor: Actor,
    behaviour: Behaviour,
}

/// Serialises the characters for the digest and the checksum. Vultures are left out, because they
/// touch nothing and use no random numbers.
pub(super) fn all_but_vultures<S: serde::Serializer>(
    characters: &[Character],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let matters = |character: &&Character| !matches!(character.behaviour, Behaviour::Vulture(_));
    serializer.collect_seq(Vec::from_iter(characters.iter().filter(matters)))
}

pub(super) fn step(characters: &mut [Character], context: &mut Context) {
    let is_walker = |figure: &&Figure| {
        figure.is_visible() && matches!(figure.object().kind(), Kind::Person | Kind::Dog)
    };
    let walkers: ArrayVec<Vec3, MAX_CHARACTERS> = characters
        .iter()
        .map(Character::figure)
        .filter(is_walker)
        .map(Figure::position)
        .collect();
    for Character { actor, behaviour } in characters {
        actor.figure.begin_tick();
        match behaviour {
            Behaviour::Person(person) => person.step(actor, context),
            Behaviour::Guard(guard) => guard.step(actor, context),
            Behaviour::Seagull(seagull) => seagull.step(actor, &walkers, context),
            Behaviour::Crab(crab) => crab.step(actor, context),
            Behaviour::Spider(spider) => spider.step(actor, context),
            Behaviour::Dog(dog) => dog.step(actor, context),
            Behaviour::Vulture(vulture) => vulture.step(actor),
        }
        actor.update_figure();
    }
}

impl Character {
    /// `earlier_vultures` counts those that come before it in the scene.
    pub(super) fn load(mut spawn: Spawn, earlier_vultures: usize) -> Result<Self> {
        let script = spawn.script_of(spawn.node);
        dress(&mut spawn, &script);
        let mut scale = spawn.node.transform.scale[0];
        let behaviour = match spawn.object.kind {
            Kind::Guard => Behaviour::Guard(Guard::load(&mut spawn)?),
            Kind::Seagull => Behaviour::Seagull(Seagull::load(&mut spawn)?),
            Kind::Crab => Behaviour::Crab(Crab::load(&mut spawn)?),
            Kind::Spider => Behaviour::Spider(Spider::load(&mut spawn)?),
            Kind::Dog => Behaviour::Dog(Dog::load(&mut spawn)?),
            Kind::Vulture => {
                let vulture = Vulture::load(&mut spawn, earlier_vultures)?;
                scale = vulture.scale();
                Behaviour::Vulture(vulture)
            }
            Kind::Person => Behaviour::Person(Person::load(&mut spawn, &script)?),
            Kind::Prop | Kind::RoadCar => unreachable!("`kind_of` gives neither"),
        };
        let mut actor = Actor::new(spawn, scale);
        match &behaviour {
            Behaviour::Person(person) => person.begin(&mut actor),
            Behaviour::Vulture(vulture) => vulture.begin(&mut actor),
            Behaviour::Guard(_)
            | Behaviour::Seagull(_)
            | Behaviour::Crab(_)
            | Behaviour::Spider(_)
            | Behaviour::Dog(_) => {}
        }
        actor.update_figure();
        Ok(Self { actor, behaviour })
    }

    pub(super) fn figure(&self) -> &Figure {
        &self.actor.figure
    }

    pub(super) fn figure_mut(&mut self) -> &mut Figure {
        &mut self.actor.figure
    }

    /// Whether cars run into its [`spheres`](Self::spheres).
    pub(super) fn is_solid(&self) -> bool {
        self.figure().is_visible()
            && match &self.behaviour {
                Behaviour::Person(person) => person.is_solid(),
                Behaviour::Guard(guard) => guard.is_solid(),
                Behaviour::Dog(_) => true,
                Behaviour::Seagull(_)
                | Behaviour::Crab(_)
                | Behaviour::Spider(_)
                | Behaviour::Vulture(_) => false,
            }
    }

    pub(super) fn spheres(&self) -> ArrayVec<Sphere, 5> {
        let sphere = |centre| Sphere::new(centre, SPHERE_RADIUS);
        let legs = |count: u8| {
            (0..count)
                .map(|step| sphere(self.actor.position + UP * (f32::from(step) * SPHERE_RADIUS)))
                .collect()
        };
        match &self.behaviour {
            Behaviour::Dog(dog) => dog.extremities(&self.actor).map(sphere).collect(),
            Behaviour::Guard(_) => legs(2),
            Behaviour::Person(_) => legs(3),
            Behaviour::Seagull(_)
            | Behaviour::Crab(_)
            | Behaviour::Spider(_)
            | Behaviour::Vulture(_) => ArrayVec::new(),
        }
    }

    /// What it does to any car that touches it, besides stopping it.
    pub(super) fn repel(&self, car: &mut Car) {
        if let Behaviour::Dog(_) = self.behaviour {
            Dog::repel(&self.actor, car);
        }
    }

    /// Whether it shoots at a car that stands at `point`.
    pub(super) fn guards(&self, point: Vec3) -> bool {
        matches!(&self.behaviour, Behaviour::Guard(guard) if guard.guards(point))
    }

    /// Reacts to a hard hit by a car. Guards do not react.
    pub(super) fn hurt(&mut self, context: &mut Context) {
        match &mut self.behaviour {
            Behaviour::Person(person) => person.hurt(&mut self.actor, context),

            Behaviour::Dog(_) => self.actor.play_sound(Dog::YELP),
            Behaviour::Guard(_)
            | Behaviour::Seagull(_)
            | Behaviour::Crab(_)
            | Behaviour::Spider(_)
            | Behaviour::Vulture(_) => {}
        }
        self.actor.update_figure();
    }
}

/// Puts the object in its other clothes if the script asks for them.
fn dress(spawn: &mut Spawn, script: &Script) {
    let swaps: &[_] = match spawn.object.kind {
        Kind::Person => &[("man_1", "man1_1"), ("man_2", "man2_2")],
        Kind::Guard => &[
            ("military_man_1", "military_man2_1"),
            ("military_man_2", "military_man2_2"),
        ],
        Kind::Dog => &[("dog", "dog_1")],
        Kind::Prop | Kind::Seagull | Kind::Crab | Kind::Spider | Kind::Vulture | Kind::RoadCar => {
            &[]
        }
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
        spawn.object.swap_textures(&spawn.source.scene, swap);
    }
}
