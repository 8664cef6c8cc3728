//! Building a jointed model and its sequences.

use std::collections::HashMap;

use rccars_formats::scene::{Channel, Node, Sequence, Spline, Transform};

use crate::kit::math::{mix, sin, smoothstep, unit};
use crate::kit::{Mesh, ModelBuilder, Part, Vec3};

const FRAME_RATE: u32 = 30;
/// A scale at which a part cannot be seen.
pub(super) const HIDDEN: f32 = 0.01;

struct Bone {
    name: String,
    parent: Option<usize>,
    /// The bone's position in the model's space. No bone is turned at rest.
    at: Vec3,
    mesh: Mesh,
}

/// Bones with the shapes that they carry. Everything is given in the model's space.
pub(super) struct Rig {
    bones: Vec<Bone>,
    skin: Mesh,
    weights: HashMap<[u32; 3], Vec<(String, f32)>>,
    sequences: Vec<(&'static str, Vec<Vec<Transform>>)>,
}

/// The bones of a [`Rig`] in one frame, starting from rest.
pub(super) struct Pose<'a> {
    rig: &'a Rig,
    bones: Vec<Transform>,
}

impl Rig {
    /// A rig with one bone, `ROOT`, at the origin.
    pub(super) fn new() -> Self {
        let root = Bone {
            name: "ROOT".into(),
            parent: None,
            at: Vec3::zeros(),
            mesh: Mesh::new(),
        };
        Self {
            bones: vec![root],
            skin: Mesh::new(),
            weights: HashMap::new(),
            sequences: Vec::new(),
        }
    }

    pub(super) fn bone(&mut self, name: &str, parent: &str, at: impl Into<Vec3>) {
        let parent = Some(self.index(parent));
        self.bones.push(Bone {
            name: name.into(),
            parent,
            at: at.into(),
            mesh: Mesh::new(),
        });
    }

    /// The bones `L<name>` at `at` and `R<name>` at its mirror image.
    pub(super) fn pair(&mut self, name: &str, parent: &str, [x, y, z]: [f32; 3]) {
        for (side, sign) in SIDES {
            self.bone(
                &format!("{side}{name}"),
                &self.sided(side, parent),
                [sign * x, y, z],
            );
        }
    }

    /// A rigid shape on a bone. On a pair of bones, the right one gets the mirror image.
    pub(super) fn attach(&mut self, bone: &str, mesh: Mesh) {
        for (side, mesh) in self.sides(bone, mesh) {
            let index = self.index(&self.sided(side, bone));
            self.bones[index].mesh.append(mesh);
        }
    }

    /// A shape that bends with a `chain` of bones, over `softness` metres on each side of a joint.
    /// If the chain ends in a pair, there is a shape for each side.
    pub(super) fn skin(&mut self, chain: &[&str], softness: f32, mesh: Mesh) {
        for (side, mesh) in self.sides(chain[chain.len() - 1], mesh) {
            let chain = chain.iter().map(|bone| self.index(&self.sided(side, bone)));
            let bones: Vec<_> = chain.map(|bone| &self.bones[bone]).collect();
            let mut known: Vec<([u32; 3], _)> = Vec::new();
            for position in mesh
                .triangles
                .iter()
                .flat_map(|triangle| triangle.positions())
            {
                let mut weights = vec![(bones[0].name.clone(), 1.0)];
                for joint in bones.windows(2) {
                    let beyond = (position - joint[1].at).dot(&unit(joint[1].at - joint[0].at));
                    let last = weights.len() - 1;
                    let share = weights[last].1 * smoothstep(-softness, softness, beyond);
                    weights[last].1 -= share;
                    weights.push((joint[1].name.clone(), share));
                }
                known.push((position.map(f32::to_bits).into(), weights));
            }
            self.weights.extend(known);
            self.skin.append(mesh);
        }
    }

    /// A sequence whose every frame is set by `pose(frame, seconds)`.
    pub(super) fn sequence(
        &mut self,
        name: &'static str,
        seconds: f32,
        pose: impl Fn(&mut Pose, f32),
    ) {
        let frames = (0..=(seconds * FRAME_RATE as f32).round() as u32).map(|frame| {
            let mut bones = Pose {
                rig: self,
                bones: (0..self.bones.len()).map(|bone| self.rest(bone)).collect(),
            };
            pose(&mut bones, frame as f32 / FRAME_RATE as f32);
            bones.bones
        });
        let frames = frames.collect();
        self.sequences.push((name, frames));
    }

    /// The model, whose root is turned by `yaw` degrees.
    pub(super) fn build(mut self, model: ModelBuilder, yaw: f32) -> Node {
        let mut root = self.part(0).placed(Transform::IDENTITY.facing(yaw));
        if !self.skin.triangles.is_empty() {
            let weights = self.weights;
            let skin = Part::new("skin", self.skin)
                .skinned(move |at| weights[&<[u32; 3]>::from(at.map(f32::to_bits))].clone());
            root = root.with(skin);
        }
        let sequences = (0..).zip(&self.sequences).map(|(id, (name, frames))| {
            Node::sequence(
                *name,
                id,
                Sequence::new(frames.len() as u32 - 1, FRAME_RATE),
            )
        });
        model.build(root).with_children(sequences)
    }

    fn part(&mut self, index: usize) -> Part {
        let rest = self.rest(index);
        let animations = (0..)
            .zip(&self.sequences)
            .filter(|(_, (_, frames))| frames.iter().any(|frame| frame[index] != rest));
        let animations: Vec<_> = animations
            .map(|(id, (_, frames))| animation(id, frames, index))
            .collect();
        let bone = &mut self.bones[index];
        let part = Part::new(&bone.name, std::mem::take(&mut bone.mesh).moved(-bone.at));
        let children: Vec<_> = (0..self.bones.len())
            .filter(|&child| self.bones[child].parent == Some(index))
            .collect();
        part.placed(rest)
            .edited(|node| node.with_children(animations))
            .with_all(children.into_iter().map(|child| self.part(child)))
    }

    fn rest(&self, index: usize) -> Transform {
        let bone = &self.bones[index];
        Transform::at(
            (bone.at
                - bone
                    .parent
                    .map_or(Vec3::zeros(), |parent| self.bones[parent].at))
            .into(),
        )
    }

    fn has(&self, name: &str) -> bool {
        self.bones.iter().any(|bone| bone.name == name)
    }

    fn index(&self, name: &str) -> usize {
        self.bones
            .iter()
            .position(|bone| bone.name == name)
            .unwrap_or_else(|| panic!("no bone {name}"))
    }

    /// The bone on that `side` if `name` is a pair's.
    fn sided(&self, side: &str, name: &str) -> String {
        if self.has(name) {
            name.into()
        } else {
            format!("{side}{name}")
        }
    }

    fn sides(&self, bone: &str, mesh: Mesh) -> Vec<(&'static str, Mesh)> {
        if self.has(bone) {
            vec![("", mesh)]
        } else {
            vec![("R", mesh.clone().stretched(-1.0, 1.0, 1.0)), ("L", mesh)]
        }
    }
}

/// The prefixes of a pair of bones, and the sign of their x.
pub(super) const SIDES: [(&str, f32); 2] = [("L", 1.0), ("R", -1.0)];

/// One bone's part in a sequence, with a spline for each number that changes.
fn animation(sequence: u32, frames: &[Vec<Transform>], bone: usize) -> Node {
    let channels = [Channel::POSITION, Channel::ROTATION, Channel::SCALE]
        .into_iter()
        .flatten();
    let splines = channels.filter_map(|channel| {
        let value = |frame: &Vec<Transform>| {
            channel
                .target(&mut { frame[bone] })
                .map_or(0.0, |value| *value)
        };
        let keys = (0u16..)
            .zip(frames)
            .map(|(index, frame)| (f32::from(index) / FRAME_RATE as f32, value(frame)));
        frames
            .iter()
            .any(|frame| value(frame) != value(&frames[0]))
            .then(|| Spline::new(channel, keys))
    });
    Node::animation(sequence, frames[0][bone], splines)
}

impl Pose<'_> {
    /// Changes a bone, or both of a pair. `change` is told whether to mirror.
    fn edit(&mut self, bone: &str, change: impl Fn(&mut Transform, f32)) {
        let sides = if self.rig.has(bone) {
            &[("", 1.0)]
        } else {
            &SIDES[..]
        };
        for &(side, sign) in sides {
            change(
                &mut self.bones[self.rig.index(&self.rig.sided(side, bone))],
                sign,
            );
        }
    }

    /// Adds degrees about X, Y and Z. Positive X tips an upright bone forward, and swings a
    /// hanging one back. A pair's right bone turns as the mirror image.
    pub(super) fn turn(&mut self, bone: &str, [x, y, z]: [f32; 3]) {
        self.edit(bone, |bone, sign| {
            bone.rotation = (Vec3::from(bone.rotation) + Vec3::new(x, sign * y, sign * z)).into()
        });
    }

    /// Turns about X alone.
    pub(super) fn bend(&mut self, bone: &str, degrees: f32) {
        self.turn(bone, [degrees, 0.0, 0.0]);
    }

    pub(super) fn shift(&mut self, bone: &str, [x, y, z]: [f32; 3]) {
        self.edit(bone, |bone, sign| {
            bone.position = (Vec3::from(bone.position) + Vec3::new(sign * x, y, z)).into()
        });
    }

    pub(super) fn scale(&mut self, bone: &str, scale: [f32; 3]) {
        self.edit(bone, |bone, _| bone.scale = scale);
    }

    /// From a bone's space to the model's, as posed so far.
    pub(super) fn matrix(&self, bone: &str) -> rccars_formats::scene::Matrix {
        let lineage = std::iter::successors(Some(self.rig.index(bone)), |&bone| {
            self.rig.bones[bone].parent
        });
        lineage.fold(Default::default(), |below, bone| {
            self.bones[bone].matrix() * below
        })
    }
}

/// Eases from each `(seconds, value)` key to the next, and holds the ends.
pub(super) fn eased(keys: &[(f32, f32)], time: f32) -> f32 {
    keys.windows(2).fold(keys[0].1, |value, pair| {
        mix(value, pair[1].1, smoothstep(pair[0].0, pair[1].0, time))
    })
}

/// 0, rising to 1 between the first two moments, and back to 0 between the last two.
pub(super) fn pulse([begin, risen, falling, end]: [f32; 4], time: f32) -> f32 {
    smoothstep(begin, risen, time) * smoothstep(end, falling, time)
}

/// A sine that repeats every `period` seconds and is `lag` of a period late.
pub(super) fn wave(time: f32, period: f32, lag: f32) -> f32 {
    sin(360.0 * (time / period - lag))
}
