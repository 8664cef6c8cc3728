//! Playing a model's animations and deforming its skins.

use std::collections::BTreeMap;

use super::model::own_nodes;
use super::transform::{add, scale};
use super::{Animation, Matrix, Mesh, Model, Sequence, Spline, Transform, Typed, Vec3};

/// A model's bones and animations, copied out of its scene and indexed for sampling.
///
/// Every mesh node is a bone, and bones are numbered like [`Model::meshes`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skeleton {
    bones: Vec<Bone>,
    clips: Vec<Clip>,
    bone_by_id: BTreeMap<u32, usize>,
}

/// One mesh node of a [`Skeleton`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bone {
    /// The node's name.
    pub name: String,
    /// The number of the bone above, which is always lower.
    pub parent: Option<usize>,
    /// The local transform wherever a clip does not animate the bone.
    pub rest: Transform,
    /// From the bone's space to the model's in the bind pose.
    pub bind: Matrix,
}

/// One sequence of a [`Skeleton`].
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// The sequence's name.
    pub name: String,
    /// Its length and frame rate.
    pub sequence: Sequence,
    /// Ordered by bone.
    tracks: Vec<Track>,
}

/// What one [`Clip`] does to one bone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// The bone's number.
    pub bone: usize,
    /// The values that no spline replaces.
    pub rest: Transform,
    /// The splines of known channels, with finite keys by ascending time.
    pub splines: Vec<Spline>,
}

impl Track {
    fn new(bone: usize, animation: Typed<'_, Animation>) -> Self {
        let mut rest = animation.rest;
        let mut splines: Vec<Spline> = animation
            .node
            .children
            .iter()
            .filter_map(|child| child.get().cloned())
            .collect();
        splines.retain(|spline| spline.channel.target(&mut rest).is_some());
        for spline in &mut splines {
            spline
                .keys
                .retain(|key| key.time.is_finite() && key.value.is_finite());
            spline.keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        }
        Self {
            bone,
            rest,
            splines,
        }
    }

    /// The bone's local transform `time` seconds into the clip.
    pub fn sample(&self, time: f32) -> Transform {
        let mut transform = self.rest;
        for spline in &self.splines {
            if let Some((target, value)) = spline
                .channel
                .target(&mut transform)
                .zip(spline.sample(time))
            {
                *target = value;
            }
        }
        transform
    }
}

impl Clip {
    /// The length in seconds.
    pub fn duration(&self) -> f32 {
        self.sequence.duration()
    }

    /// The animated bones, in order.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }
}

impl Skeleton {
    /// Gathers the bones and sequences of `model`. Animations of no sequence are left out.
    pub fn new(model: &Model<'_>) -> Self {
        let mut skeleton = Self::default();
        let mut clip_by_id = BTreeMap::new();
        for sequence in own_nodes(model.node).filter_map(Typed::<Sequence>::new) {
            clip_by_id
                .entry(sequence.node.id())
                .or_insert(skeleton.clips.len());
            let name = sequence.name().to_owned();
            skeleton.clips.push(Clip {
                name,
                sequence: *sequence,
                tracks: Vec::new(),
            });
        }
        for (bone, placed) in model.meshes.iter().enumerate() {
            let (parent, rest) = (placed.parent, placed.node.transform);
            let local = placed.mesh.bind_pose.unwrap_or(rest).matrix();
            let bind = parent.map_or(local, |parent| skeleton.bones[parent].bind * local);
            skeleton.bones.push(Bone {
                name: placed.name().to_owned(),
                parent,
                rest,
                bind,
            });
            skeleton.bone_by_id.entry(placed.node.id()).or_insert(bone);
            for animation in placed
                .node
                .children
                .iter()
                .filter_map(Typed::<Animation>::new)
            {
                let Some(&clip) = clip_by_id.get(&animation.node.id()) else {
                    continue;
                };
                let tracks = &mut skeleton.clips[clip].tracks;
                if tracks.last().is_none_or(|track| track.bone != bone) {
                    tracks.push(Track::new(bone, animation));
                }
            }
        }
        skeleton
    }

    /// The bones, parents first.
    pub fn bones(&self) -> &[Bone] {
        &self.bones
    }

    /// The sequences, in file order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The number of the first bone with that name, in any letter case.
    pub fn bone(&self, name: &str) -> Option<usize> {
        self.bones
            .iter()
            .position(|bone| bone.name.eq_ignore_ascii_case(name))
    }

    /// The number of the first clip with that name, in any letter case.
    pub fn clip(&self, name: &str) -> Option<usize> {
        self.clips
            .iter()
            .position(|clip| clip.name.eq_ignore_ascii_case(name))
    }

    /// The local transform of `bone`, `time` seconds into `clip`. It is the rest transform with no
    /// clip or an unknown one. Time does not wrap: the first and last keys hold.
    pub fn local(&self, bone: usize, clip: Option<usize>, time: f32) -> Transform {
        let tracks = clip
            .and_then(|clip| self.clips.get(clip))
            .map_or(&[][..], Clip::tracks);
        match tracks.binary_search_by_key(&bone, |track| track.bone) {
            Ok(found) => tracks[found].sample(time),
            Err(_) => self
                .bones
                .get(bone)
                .map_or(Transform::IDENTITY, |bone| bone.rest),
        }
    }

    /// The matrix from one bone's space to the model's, without posing the others.
    pub fn bone_matrix(&self, bone: usize, clip: Option<usize>, time: f32) -> Matrix {
        std::iter::successors(Some(bone), |&bone| self.bones.get(bone)?.parent)
            .fold(Matrix::IDENTITY, |below, bone| {
                self.local(bone, clip, time).matrix() * below
            })
    }

    /// Replaces the contents of `pose` by every bone's matrix to model space.
    pub fn pose(&self, clip: Option<usize>, time: f32, pose: &mut Vec<Matrix>) {
        self.pose_with(|bone| self.local(bone, clip, time).matrix(), pose);
    }

    /// Like [`Self::pose`], with each bone's local matrix from `local`: for blending two clips or
    /// turning a head.
    pub fn pose_with(&self, mut local: impl FnMut(usize) -> Matrix, pose: &mut Vec<Matrix>) {
        pose.clear();
        for (index, bone) in self.bones.iter().enumerate() {
            let local = local(index);
            pose.push(bone.parent.map_or(local, |parent| pose[parent] * local));
        }
    }

    /// The skin of `mesh`, which is the geometry of bone number `bone`; `None` if it is rigid.
    ///
    /// Unknown bones are dropped and the weights scaled to sum to 1. A position left without
    /// bones follows the mesh's own node.
    pub fn skin(&self, bone: usize, mesh: &Mesh) -> Option<Skin> {
        let own_bind = self.bones.get(bone).filter(|_| !mesh.skin.is_empty())?.bind;
        let mut joints = vec![Joint {
            bone,
            offset: Matrix::IDENTITY,
        }];
        let mut joint_by_id = BTreeMap::new();
        let mut joint_of = |id: u32| {
            *joint_by_id.entry(id).or_insert_with(|| {
                let &bone = self.bone_by_id.get(&id)?;
                joints.push(Joint {
                    bone,
                    offset: self.bones[bone].bind.inverse()? * own_bind,
                });
                Some(joints.len() - 1)
            })
        };
        let (mut weights, mut starts) = (Vec::new(), vec![0]);
        for position in 0..mesh.positions.len() {
            let first = weights.len();
            let stored = mesh
                .skin
                .get(position)
                .into_iter()
                .flat_map(|i| i.bones.iter().zip(&i.weights));
            let usable = stored.filter(|(_, share)| share.is_normal() && **share > 0.0);
            weights.extend(usable.filter_map(|(&id, &share)| {
                Some(Weight {
                    joint: joint_of(id)?,
                    share,
                })
            }));
            let total: f64 = weights[first..]
                .iter()
                .map(|weight| f64::from(weight.share))
                .sum();
            for weight in &mut weights[first..] {
                weight.share = (f64::from(weight.share) / total) as f32;
            }
            if weights.len() == first {
                weights.push(Weight {
                    joint: 0,
                    share: 1.0,
                });
            }
            weights[first..].sort_by(|a, b| b.share.total_cmp(&a.share));
            starts.push(weights.len());
        }
        Some(Skin {
            joints,
            weights,
            starts,
        })
    }
}

/// How the bones of a [`Skeleton`] move the positions of one mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Skin {
    joints: Vec<Joint>,
    weights: Vec<Weight>,
    /// Where each position's weights start, and the end of the last.
    starts: Vec<usize>,
}

/// A bone that a [`Skin`] uses.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// The bone's number.
    pub bone: usize,
    /// From the mesh's space to the bone's, in the bind pose.
    pub offset: Matrix,
}

/// One joint's share in one position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weight {
    /// An index into [`Skin::joints`].
    pub joint: usize,
    /// The shares of a position sum to 1.
    pub share: f32,
}

impl Skin {
    /// The joints. The first is the mesh's own node, for positions that no bone moves.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// The weights of one position, heaviest first: at least one for each that the mesh has.
    pub fn weights(&self, position: usize) -> &[Weight] {
        match self.starts.get(position..) {
            Some(&[start, end, ..]) => &self.weights[start..end],
            _ => &[],
        }
    }

    /// For each joint, the matrix from the mesh's space to the model's in `pose`.
    pub fn palette<'a>(&'a self, pose: &'a [Matrix]) -> impl Iterator<Item = Matrix> + 'a {
        self.joints
            .iter()
            .map(|joint| pose.get(joint.bone).copied().unwrap_or_default() * joint.offset)
    }

    /// The mesh's `positions` in model space, deformed by `pose`.
    pub fn deform(&self, positions: &[Vec3], pose: &[Matrix]) -> Vec<Vec3> {
        let palette: Vec<Matrix> = self.palette(pose).collect();
        let deformed = |(index, &position): (usize, &Vec3)| {
            let pull = |weight: &Weight| scale(palette[weight.joint].point(position), weight.share);
            self.weights(index).iter().map(pull).fold([0.0; 3], add)
        };
        positions.iter().enumerate().map(deformed).collect()
    }
}
