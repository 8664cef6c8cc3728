//! Playing a model's animations.

use std::collections::BTreeMap;

use super::model::own_nodes;
use super::{Animation, Matrix, Model, Sequence, Spline, Transform, Typed};

/// A model's bones and animations, copied out of its scene and indexed for sampling.
///
/// Every mesh node is a bone, and bones are numbered like [`Model::meshes`].
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Skeleton {
    bones: Vec<Bone>,
    clips: Vec<Clip>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) bone_by_id: BTreeMap<u32, usize>,
}

/// One mesh node of a [`Skeleton`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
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
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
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
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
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
        self.sample_guessing(&mut 0, time)
    }

    /// The splines of a clip mostly have their keys at the same times, so one search for the `next` key
    /// serves them all.
    fn sample_guessing(&self, next: &mut usize, time: f32) -> Transform {
        let mut transform = self.rest;
        for spline in &self.splines {
            if let Some((target, value)) = spline
                .channel
                .target(&mut transform)
                .zip(spline.sample_guessing(next, time))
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
            let parent = placed.parent;
            let rest = placed.node.transform;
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
        let tracks = self.tracks(clip);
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
        let mut tracks = self.tracks(clip).iter().peekable();
        let mut next_key = 0;
        let local = |bone| match tracks.next_if(|track| track.bone == bone) {
            Some(track) => track.sample_guessing(&mut next_key, time).matrix(),
            None => self.bones[bone].rest.matrix(),
        };
        self.pose_with(local, pose);
    }

    fn tracks(&self, clip: Option<usize>) -> &[Track] {
        clip.and_then(|clip| self.clips.get(clip))
            .map_or(&[], Clip::tracks)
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
}
