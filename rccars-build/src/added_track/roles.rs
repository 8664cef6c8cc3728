//! Sorting a track's objects by what their names say.

use rccars_physics::UP;

use crate::diagnostics::Diagnostics;
use crate::import::{Name, Object, Primitive};
use crate::math::Vec3;

/// A track's objects, by their part in it.
#[derive(Default)]
pub(super) struct Roles {
    /// In driving order.
    pub(super) checkpoints: Vec<Marker>,
    pub(super) start: Option<Marker>,
    /// The objects that are named as routes, whether they have geometry or not.
    pub(super) routes: Vec<Object>,
    pub(super) scenery: Vec<Scenery>,
    pub(super) water: Vec<Primitive>,
    pub(super) sky: Vec<Primitive>,
    /// Each of these has the geometry of its children too.
    pub(super) resets: Vec<Object>,
    pub(super) props: Vec<Object>,
    /// The direction towards the scene's sun lamp.
    pub(super) sun: Option<Vec3>,
}

pub(super) struct Marker {
    pub(super) name: Name,
    pub(super) position: Vec3,
}

/// The triangles of one ordinary object that have one material.
pub(super) struct Scenery {
    pub(super) primitive: Primitive,
    pub(super) is_drawn: bool,
    pub(super) is_solid: bool,
}

/// The roles that an object passes on to its children.
#[derive(Clone, Copy, Default)]
struct Inherited {
    group: Option<Group>,
    is_left_out: bool,
    is_only_drawn: bool,
    is_only_solid: bool,
}

#[derive(Clone, Copy)]
enum Group {
    Water,
    Sky,
    /// A reset volume or a prop, with the index of its topmost object in the list of those.
    Reset(usize),
    Prop(usize),
}

impl Roles {
    pub(super) fn of(objects: Vec<Object>, diagnostics: &mut Diagnostics) -> Self {
        let mut roles = Self::default();
        let mut checkpoints = Vec::new();
        let mut inherited_by_object: Vec<Inherited> = Vec::new();
        for mut object in objects {
            let name = &object.name;
            let mut own = object
                .parent
                .map(|parent| inherited_by_object[parent])
                .unwrap_or_default();
            own.is_left_out |= name.has_word("noimp");
            own.is_only_drawn |= name.has_word("nocol");
            own.is_only_solid |= name.has_word("colonly");

            if own.is_left_out {
                inherited_by_object.push(own);
                continue;
            }
            if object.is_sun {
                // A lamp shines along its -Z.
                roles.sun = roles
                    .sun
                    .or(object.world.column(2).xyz().try_normalize(1e-6));
            } else if let Some(number) = checkpoint_number(name) {
                checkpoints.push(((number, name.duplicate), Marker::of(&object)));
            } else if name.key == "start" {
                roles.start.get_or_insert(Marker::of(&object));
            } else if name.key.starts_with("route") {
                roles.routes.push(object);
            } else {
                let new_group = roles.group_named_by(&object);
                note_odd_shape(&object, new_group, diagnostics);
                own.group = new_group.or(own.group);
                let primitives = std::mem::take(&mut object.primitives);
                match new_group {
                    Some(Group::Reset(_)) => roles.resets.push(object),
                    Some(Group::Prop(_)) => roles.props.push(object),
                    Some(Group::Water | Group::Sky) | None => {}
                }
                roles.add(primitives, own);
            }
            inherited_by_object.push(own);
        }
        checkpoints.sort_by_key(|&(order, _)| order);
        roles.checkpoints = checkpoints.into_iter().map(|(_, marker)| marker).collect();

        for reset in roles
            .resets
            .extract_if(.., |reset| reset.primitives.is_empty())
        {
            diagnostics.note(format_args!(
                "`{}` at {} has no faces, so it returns no car. Make it a mesh, such as a cube.",
                reset.name,
                diagnostics.place(reset.origin())
            ));
        }
        roles
    }

    fn group_named_by(&self, object: &Object) -> Option<Group> {
        let name = &object.name;
        let is_flat = || object.bounds().size().dot(&UP) < 0.1 * object.bounds().size().norm();
        let is_sky = ["skydome", "skybox", "skysphere", "skyline"]
            .iter()
            .any(|word| name.key.starts_with(word));
        // A watermelon and a skyscraper are scenery.
        if name.key.starts_with("reset") {
            Some(Group::Reset(self.resets.len()))
        } else if name.key.starts_with("prop_") {
            Some(Group::Prop(self.props.len()))
        } else if name.starts_with_word("water") || (name.key.starts_with("water") && is_flat()) {
            Some(Group::Water)
        } else {
            (is_sky || name.starts_with_word("sky")).then_some(Group::Sky)
        }
    }

    fn add(&mut self, primitives: Vec<Primitive>, own: Inherited) {
        match own.group {
            Some(Group::Water) => self.water.extend(primitives),
            Some(Group::Sky) => self.sky.extend(primitives),
            Some(Group::Reset(leader)) => self.resets[leader].primitives.extend(primitives),
            Some(Group::Prop(leader)) => self.props[leader].primitives.extend(primitives),
            None => self
                .scenery
                .extend(primitives.into_iter().map(|primitive| Scenery {
                    primitive,
                    is_drawn: !own.is_only_solid,
                    is_solid: !own.is_only_drawn,
                })),
        }
    }
}

/// Notes an object that is named as water or sky but is not shaped like it. A water tank or a sky
/// tower is probably meant as scenery.
fn note_odd_shape(object: &Object, group: Option<Group>, diagnostics: &mut Diagnostics) {
    /// In metres.
    const SMALLEST_SKY: f32 = 20.0;
    let bounds = object.bounds();
    let size = bounds.size();
    let role = match group {
        _ if bounds.is_empty() => return,
        Some(Group::Water) if size.y > 0.5 * size.xz().max() => "water",
        Some(Group::Sky) if size.xz().max() < SMALLEST_SKY => "sky",
        Some(Group::Water | Group::Sky | Group::Reset(_) | Group::Prop(_)) | None => return,
    };
    diagnostics.note(format_args!("`{}` at {} counts as {role}, since its name starts with that word. Rename it if it is scenery.", object.name, diagnostics.place(bounds.centre())));
}

impl Marker {
    /// A mesh that serves as a marker stands for the middle of its underside.
    fn of(object: &Object) -> Self {
        let bounds = object.bounds();
        let foot = Vec3::new(bounds.centre().x, bounds.min.y, bounds.centre().z);
        Self {
            name: object.name.clone(),
            position: if bounds.is_empty() {
                object.origin()
            } else {
                foot
            },
        }
    }
}

/// Whether an object of this name is a checkpoint or a route.
pub(crate) fn defines_lap(name: &Name) -> bool {
    checkpoint_number(name).is_some() || name.key.starts_with("route")
}

/// The number in `cp_3`, `cp3` or `Checkpoint 3 bridge`. A bare `cp` has 0.
fn checkpoint_number(name: &Name) -> Option<u32> {
    let rest = ["checkpoint", "check_point", "cp"]
        .iter()
        .find_map(|word| name.key.strip_prefix(word))?;
    let number = rest.trim_start_matches('_').split('_').next()?;
    if number.is_empty() {
        Some(0)
    } else {
        number.parse().ok()
    }
}

/// `name`, with a word before it if it could otherwise give an object a role.
pub(crate) fn plain_name(name: &str) -> String {
    let parsed = Name::new(name);
    let has_role = ["start", "route", "reset", "prop_", "water", "sky"]
        .iter()
        .any(|word| parsed.key.starts_with(word));
    if has_role || checkpoint_number(&parsed).is_some() {
        format!("mesh {name}")
    } else {
        name.to_owned()
    }
}
