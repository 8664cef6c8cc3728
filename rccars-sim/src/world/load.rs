//! Turning the instances of a track's scene into objects.

use std::sync::Arc;

use rccars_formats::scene::{Instance, Matrix, Scene, Typed};
use rccars_formats::{Error, Install, Result, Warnings};
use rccars_physics::{Track, Vec3};

use super::characters::{self, Character, MAX_CHARACTERS};
use super::gunfire::Gunfire;
use super::models::{LoadedModel, ModelCache};
use super::object::{Kind, Object};
use super::props::{MAX_PROPS, PlacedProp};
use super::spawn::Spawn;
use super::state::{Draw, Omission, Omitted, World};
use super::traffic::{MAX_VEHICLES, Traffic};
use crate::math::is_sane;

impl World {
    /// Makes the objects of the track called `name` from its `scene`, and lets the props settle.
    /// The `seed` decides all that is random. A missing or broken file gives a warning, and leaves
    /// one object out or idle.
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
            models: ModelCache::new(install),
            world: Self::default(),
            draws: Vec::new(),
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
        world.draws = loader.draws.into();
        if let Some(Ok(Some(traffic))) = loader.traffic {
            world.traffic = traffic;
        }
        let has_guard = world
            .characters()
            .any(|figure| figure.object().kind() == Kind::Guard);
        let has_turret = world
            .traffic
            .vehicles()
            .iter()
            .any(|vehicle| vehicle.gun().is_some());
        if has_guard || has_turret {
            world.gunfire = Gunfire::load(install, warnings);
        }
        world.seed(seed);
        world
    }
}

struct Loader<'a> {
    install: &'a Install,
    name: &'a str,
    scene: &'a Scene,
    track: &'a Track,
    models: ModelCache<'a>,
    world: World,
    draws: Vec<Draw>,
    /// The traffic's files are read when the first road car is met.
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
        let source = self
            .models
            .find(&instance)
            .map_err(|error| (Omission::MissingModel, error))?;
        let object = object_of(instance, &source).map_err(unusable)?;
        let spawn = Spawn {
            install: self.install,
            track_name: self.name,
            track: self.track,
            node: instance.node,
            source: &source,
            object,
            warnings,
        };
        match spawn.object.kind {
            Kind::Prop => {
                check_room(self.world.props.len(), MAX_PROPS, "props")?;
                let prop = PlacedProp::load(spawn);
                self.draws
                    .push(Draw::Wind(prop.is_ok().then_some(self.world.props.len())));
                self.world.props.push(prop.map_err(unusable)?);
            }
            Kind::RoadCar => {
                let traffic = self.traffic.get_or_insert_with(|| {
                    let traffic =
                        Traffic::load(self.install, self.name, self.scene, spawn.warnings);
                    if matches!(traffic, Ok(Some(_))) {
                        self.draws.push(Draw::FirstPath);
                    }
                    traffic
                });
                let traffic = match traffic {
                    Ok(Some(traffic)) => traffic,
                    Ok(None) => {
                        return Err((
                            Omission::NoTraffic,
                            Error::invalid("the track has no traffic"),
                        ));
                    }
                    Err(error) => return Err(unusable(error.clone())),
                };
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
}

fn object_of(instance: Typed<Instance>, source: &LoadedModel) -> Result<Object> {
    let name = &source.info.name;
    let kind = match source.info.scene_name.as_str() {
        "stone" => Some(Kind::Prop),
        // An added track has its own props in this folder.
        scene if scene.starts_with("props/") => Some(Kind::Prop),
        "people" | "aichars" => characters::kind_of(name),
        "roadcar" => Some(Kind::RoadCar),
        _ => None,
    };
    let kind = kind.ok_or_else(|| {
        Error::invalid(format_args!(
            "the game has no behaviour for the model `{name}`"
        ))
    })?;
    let transform = &instance.node.transform;
    if ![transform.position, transform.rotation, transform.scale]
        .iter()
        .all(|&part| is_sane(&part.into()))
    {
        return Err(Error::invalid("its transform is out of range"));
    }
    if source.info.skeleton.bones().is_empty() {
        return Err(Error::invalid(format_args!(
            "the model `{name}` has no mesh"
        )));
    }
    Ok(Object {
        name: instance.name().into(),
        kind,
        model: Arc::clone(&source.info),
        authored_at: Vec3::from(transform.position),
        base: Matrix::IDENTITY,
        is_drawn: source.drawn_meshes(),
        swaps: Vec::new(),
    })
}

fn check_room(count: usize, limit: usize, what: &str) -> Result<(), (Omission, Error)> {
    if count >= limit {
        let error = Error::invalid(format_args!("a track has at most {limit} {what}"));
        return Err((Omission::Unusable, error));
    }
    Ok(())
}
