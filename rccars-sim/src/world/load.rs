//! Turning the instances of a track's scene into objects.

use std::fmt::Display;

use oorandom::Rand32;
use rccars_formats::scene::{Instance, Matrix, Node, Scene, Typed};
use rccars_formats::script::Script;
use rccars_formats::slider::SliderReader;
use rccars_formats::{Error, Install, Result, Warnings};
use rccars_physics::{Track, Vec3};

use super::characters::{self, Character};
use super::gunfire::Gunfire;
use super::library::Library;
use super::{Kind, Object, PlacedProp, Traffic, World};
use crate::math::is_sane;

/// The most props on one track. Further ones are left out.
pub(crate) const MAX_PROPS: usize = 512;
/// The most people and animals on one track.
pub(crate) const MAX_CHARACTERS: usize = 128;
/// The most road cars on one track.
pub(crate) const MAX_VEHICLES: usize = 64;

/// An instance that did not become an object.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Omitted {
    /// Its name.
    pub name: String,
    /// The model that it asks for.
    pub model: String,
    /// The kind of reason.
    pub cause: Omission,
    /// The reason in words.
    pub reason: String,
}

/// Why an instance was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Omission {
    /// Its model was not found.
    MissingModel,
    /// It lacks a path, a marker or the like, or is one too many.
    Unusable,
    /// It is a road car on a track without traffic, which is no fault.
    NoTraffic,
}

/// An instance on its way to becoming an object, with all that it may need.
pub(super) struct Casting<'a> {
    pub(super) install: &'a Install,
    pub(super) track_name: &'a str,
    pub(super) track: &'a Track,
    /// The instance, whose transform is sane.
    pub(super) node: &'a Node,
    pub(super) object: Object,
    pub(super) warnings: &'a mut Warnings,
}

impl Casting<'_> {
    pub(super) fn sliders(&mut self, group: &str) -> SliderReader<'_> {
        SliderReader::open(self.install, group, self.warnings)
    }

    /// The sections of every script below `owner`.
    pub(super) fn script_of(&mut self, owner: &Node) -> Script {
        Script::of_node(owner, self.track_name, self.warnings)
    }

    /// Warns about something that the object can do without.
    pub(super) fn warn(&mut self, problem: impl Display) {
        let Self {
            track_name, node, ..
        } = self;
        self.warnings.warn(format_args!(
            "{track_name}: instance `{}`: {problem}",
            node.name
        ));
    }
}

/// A setting stored in hundredths, which is never negative.
pub(super) fn hundredths(sliders: &mut SliderReader, key: &str, default: i32) -> f32 {
    sliders.raw_within(key, default, [0, 100_000]) as f32 / 100.0
}

/// Fails unless a path file has `points` and all are fit to compute with.
pub(super) fn check_path(
    file: &str,
    mut points: impl ExactSizeIterator<Item = [f32; 3]>,
) -> Result<()> {
    if points.len() == 0 {
        return Err(Error::invalid("the path is empty").in_file(file));
    }
    let is_near = points.all(|point| is_sane(&point.into()));
    is_near
        .then_some(())
        .ok_or_else(|| Error::invalid("the path leaves the world").in_file(file))
}

impl World {
    /// Makes the objects of the track called `name` from its `scene`, and lets the props settle.
    /// The `seed` decides all chance. Whatever is missing or broken leaves one object out or idle,
    /// with a warning.
    #[doc(hidden)]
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
            let (name, model) = (instance.name().into(), instance.model.clone());
            omitted.push(Omitted {
                name,
                model,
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
        let (install, track_name, track) = (self.install, self.name, self.track);
        let casting = Casting {
            install,
            track_name,
            track,
            node: instance.node,
            object,
            warnings,
        };
        match casting.object.kind {
            Kind::Prop => {
                check_room(self.world.props.len(), MAX_PROPS, "props")?;
                let seed = self.world.random.rand_u32();
                self.world
                    .props
                    .push(PlacedProp::load(casting, seed).map_err(unusable)?);
            }
            Kind::RoadCar => {
                let load = || {
                    Traffic::load(
                        install,
                        track_name,
                        self.scene,
                        &mut self.world.random,
                        casting.warnings,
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
                traffic.add(casting).map_err(unusable)?;
            }
            kind => {
                check_room(self.world.characters.len(), MAX_CHARACTERS, "characters")?;
                let character = Character::load(casting, self.vultures);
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
