//! What an object is made from.

use std::fmt::Display;

use rccars_formats::scene::{Node, Volume};
use rccars_formats::script::Script;
use rccars_formats::slider::SliderReader;
use rccars_formats::{Error, Install, Result, Warnings};
use rccars_physics::{Track, Vec3};

use super::models::LoadedModel;
use super::object::Object;
use crate::math::is_sane;

/// An instance that is being loaded, with all that its loader may need.
pub(super) struct Spawn<'a> {
    pub(super) install: &'a Install,
    pub(super) track_name: &'a str,
    pub(super) track: &'a Track,
    /// The instance, whose transform is sane.
    pub(super) node: &'a Node,
    pub(super) source: &'a LoadedModel,
    pub(super) object: Object,
    pub(super) warnings: &'a mut Warnings,
}

impl Spawn<'_> {
    pub(super) fn sliders(&mut self, group: &str) -> SliderReader<'_> {
        SliderReader::open(self.install, group, self.warnings)
    }

    /// The sections of every script below `owner`.
    pub(super) fn script_of(&mut self, owner: &Node) -> Script {
        Script::of_node(owner, self.track_name, self.warnings)
    }

    /// One of the instance's own volumes.
    pub(super) fn volume(&self, name: &str) -> Result<Volume> {
        let volume = self
            .node
            .named::<Volume>(name)
            .map(|volume| volume.data.clone());
        volume.ok_or_else(|| Error::invalid(format_args!("it has no volume `{name}`")))
    }

    /// The position of one of the instance's own markers.
    pub(super) fn marker(&self, name: &str) -> Result<Vec3> {
        let marker = self.node.find_marker(name);
        marker
            .map(|marker| Vec3::from(marker.transform.position))
            .filter(is_sane)
            .ok_or_else(|| Error::invalid(format_args!("it has no usable marker `{name}`")))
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

/// Fails if a path has no `points`, or if one is too large to compute with.
pub(super) fn check_path(
    file: &str,
    mut points: impl ExactSizeIterator<Item = [f32; 3]>,
) -> Result<()> {
    if points.len() == 0 {
        return Err(Error::invalid("the path is empty").in_file(file));
    }
    if !points.all(|point| is_sane(&point.into())) {
        return Err(Error::invalid("the path leaves the world").in_file(file));
    }
    Ok(())
}
