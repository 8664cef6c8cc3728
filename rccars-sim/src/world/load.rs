//! Turning the instances of a track's scene into objects.

use oorandom::Rand32;
use rccars_formats::scene::{Instance, Matrix, Scene, Typed};
use rccars_formats::{Error, Install, Result, Warnings};
use rccars_physics::{Track, Vec3};

use super::characters::{self, Character, MAX_CHARACTERS};
use super::gunfire::Gunfire;
use super::library::Library;
use super::object::{Kind, Object};
use super::props::{MAX_PROPS, PlacedProp};
use super::spawn::Spawn;
use super::state::{Omission, Omitted, World};
use super::traffic::{MAX_VEHICLES, Traffic};
use crate::math::is_sane;

impl World {
    /// Makes the objects of the track called `name` from its `scene`, and lets the props settle.
    /// The `seed` decides all chance. Whatever is missing or broken leaves one object out or idle,
    /// with a warning.
    pub fn load(
        install: &Install,
        name: &str,
        scene: &Scene,
        track: &Track,
        seed: u64,
        warnings: &mut Warnings,
    ) -> Self {
        let mut loader = Loader {
            install,
            name,
            scene,
            track,
            library: Library::new(install),
            world: Self {
                random: Rand32::new(seed),
                ..Self::default()
            },
            traffic: None,
            vultures: 0,
        };
        let mut omitted = Vec::new();
        let is_object = |instance: &Typed<Instance>| {
            !instance.node.is_named("Player") && !instance.model.is_empty()
        };
        for instance in scene.instances().filter(is_object) {
            let Err((cause, error)) = loader.add(instance, warnings) else {
                continue;
            };
            if cause != Omission::NoTraffic {
                warnings.warn(format_args!(
                    "{name}: instance `{}` is left out: {error}",
                    instance.name()
                ));
            }
            omitted.push(Omitted {
                name: instance.name().into(),
                model: instance.model.clone(),
                cause,
                reason: error.to_string(),
            });
        }

        let mut world = loader.world;
        world.omitted = omitted.into();
        if let Some(Ok(Some(traffic))) = loader.traffic {
            world.traffic = traffic;
        }
        let has_guard = world
            .characters()
            .any(|figure| figure.object().kind() == Kind::Guard);
        if has_guard
            || world
                .traffic
                .vehicles()
                .iter()
                .any(|vehicle| vehicle.gun().is_some())
        {
            world.gunfire = Gunfire::load(install, warnings);
        }
        world
    }
}

struct Loader<'a> {
    install: &'a Install,
    name: &'a str,
    scene: &'a Scene,
    track: &'a Track,
    library: Library<'a>,
    world: World,
    /// Read at the first road car.
    traffic: Option<Result<Option<Traffic>>>,
    vultures: usize,
}

impl Loader<'_> {
    fn add(
        &mut self,
        instance: Typed<Instance>,
        warnings: &mut Warnings,
    ) -> Result<(), (Omission, Error)> {
        let unusable = |error| (Omission::Unusable, error);
        let object = self.object(instance)?;
        let spawn = Spawn {
            install: self.install,
            track_name: self.name,
            track: self.track,
            node: instance.node,
            object,
            warnings,
        };
        match spawn.object.kind {
            Kind::Prop => {
                check_room(self.world.props.len(), MAX_PROPS, "props")?;
                let seed = self.world.random.rand_u32();
                self.world
                    .props
                    .push(PlacedProp::load(spawn, seed).map_err(unusable)?);
            }
            Kind::RoadCar => {
                let load = || {
                    Traffic::load(
                        self.install,
                        self.name,
                        self.scene,
                        &mut self.world.random,
                        spawn.warnings,
                    )
                };
                let traffic = self
                    .traffic
                    .get_or_insert_with(load)
                    .as_mut()
                    .map_err(|error| unusable(error.clone()))?;
                let traffic = traffic.as_mut().ok_or_else(|| {
                    (
                        Omission::NoTraffic,
                        Error::invalid("the track has no traffic"),
                    )
                })?;
                check_room(traffic.vehicles().len(), MAX_VEHICLES, "road cars")?;
                traffic.add(spawn).map_err(unusable)?;
            }
            kind @ (Kind::Person
            | Kind::Guard
            | Kind::Seagull
            | Kind::Crab
            | Kind::Spider
            | Kind::Dog
            | Kind::Vulture) => {
                check_room(self.world.characters.len(), MAX_CHARACTERS, "characters")?;
                let character = Character::load(spawn, self.vultures);
                self.vultures += usize::from(kind == Kind::Vulture);
                self.world.characters.push(character.map_err(unusable)?);
            }
        }
        Ok(())
    }

    fn object(&mut self, instance: Typed<Instance>) -> Result<Object, (Omission, Error)> {
        let unusable = |problem: &str| (Omission::Unusable, Error::invalid(problem));
        let source = self
            .library
            .find(&instance)
            .map_err(|error| (Omission::MissingModel, error))?;
        let kind = match source.scene_name.as_str() {
            "stone" => Some(Kind::Prop),
            // An added track has its own props in this folder.
            scene if scene.starts_with("props/") => Some(Kind::Prop),
            "people" | "aichars" => characters::kind_of(&source.name),
            "roadcar" => Some(Kind::RoadCar),
            _ => None,
        };
        let kind = kind.ok_or_else(|| {
            unusable(&format!(
                "the game has no behaviour for the model `{}`",
                source.name
            ))
        })?;
        let transform = &instance.node.transform;
        if ![transform.position, transform.rotation, transform.scale]
            .iter()
            .all(|&part| is_sane(&part.into()))
        {
            return Err(unusable("its transform is out of range"));
        }
        if source.skeleton.bones().is_empty() {
            return Err(unusable(&format!(
                "the model `{}` has no mesh",
                source.name
            )));
        }
        Ok(Object {
            name: instance.name().into(),
            kind,
            authored_at: Vec3::from(transform.position),
            base: Matrix::IDENTITY,
            is_drawn: source.drawn_meshes(),
            swaps: Vec::new(),
            source,
        })
    }
}

fn check_room(count: usize, limit: usize, what: &str) -> Result<(), (Omission, Error)> {
    let error = || {
        (
            Omission::Unusable,
            Error::invalid(format_args!("a track has at most {limit} {what}")),
        )
    };
    (count < limit).then_some(()).ok_or_else(error)
}
