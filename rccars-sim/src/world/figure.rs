//! How an object looks and sounds at one moment.

use nalgebra::Isometry3;
use rccars_formats::scene::Matrix;
use rccars_physics::Vec3;

use super::animator::Animator;
use super::object::Object;
use super::rig::RigPose;
use crate::digest::Shared;
use crate::math::yaw_of;
use crate::rollback::smoothing;

/// A move of more than this many metres in one tick is a cut, and is not blended.
const LONGEST_MOVE: f32 = 2.0;

/// The sound that an object wants in one tick. Each object has its own copy of its model's sound
/// channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SoundRequest {
    /// Whatever is playing goes on.
    #[default]
    None,
    /// The channel's first sound.
    First,
    /// The sound with that name.
    Named(&'static str),
    /// Silence.
    Stop,
}

/// What moves a model's bones.
#[derive(Clone, Debug, serde::Serialize)]
pub(super) enum Joints {
    Rigid,
    Sequence(Animator),
    Vehicle(RigPose),
}

/// An object as it is now. `blend` runs from the previous tick (0) to the latest (1).
#[derive(Clone, Debug, serde::Serialize)]
pub struct Figure {
    object: Shared<Object>,
    previous: Isometry3<f32>,
    pose: Isometry3<f32>,
    pub(super) is_visible: bool,
    pub(super) joints: Joints,
    /// The sound that it starts in this tick. It takes priority over `held_sound`.
    #[serde(skip)]
    pub(crate) sound: SoundRequest,
    /// The sound that goes with its present activity. It is requested again in every tick.
    #[serde(skip)]
    pub(super) held_sound: SoundRequest,
}

impl Figure {
    pub(super) fn new(object: Object, pose: Isometry3<f32>, is_visible: bool) -> Self {
        Self {
            object: Shared::new(object),
            previous: pose,
            pose,
            is_visible,
            joints: Joints::Rigid,
            sound: SoundRequest::None,
            held_sound: SoundRequest::None,
        }
    }

    pub(super) fn begin_tick(&mut self) {
        self.previous = self.pose;
        self.sound = SoundRequest::None;
        self.held_sound = SoundRequest::None;
    }

    pub(super) fn move_to(&mut self, pose: Isometry3<f32>) {
        self.pose = pose;
        if (pose.translation.vector - self.previous.translation.vector).norm_squared()
            > LONGEST_MOVE * LONGEST_MOVE
        {
            self.cut();
        }
    }

    /// Ends the blending from the previous tick.
    pub(super) fn cut(&mut self) {
        self.previous = self.pose;
    }

    /// Hides a correction by continuing from the pose that `earlier` had. `is_still` means that the
    /// race has not ticked since.
    pub(super) fn smooth_from(&mut self, earlier: &Self, is_still: bool) {
        let from = if is_still { self.pose } else { self.previous };
        match smoothing::pose(&earlier.pose, &from, &self.pose).filter(|_| earlier.is_visible) {
            Some(pose) => {
                self.previous = earlier.pose;
                self.pose = pose;
            }
            None => self.cut(),
        }
    }

    /// Its name and model.
    pub fn object(&self) -> &Object {
        &self.object
    }

    /// False for an inactive character and a parked road car.
    pub fn is_visible(&self) -> bool {
        self.is_visible
    }

    /// Its origin at the latest tick: a prop's root, or the ground under anything else.
    pub fn position(&self) -> Vec3 {
        self.pose.translation.vector
    }

    /// The [heading](crate::heading) of its front at the latest tick.
    pub fn yaw(&self) -> f32 {
        yaw_of(self.pose.rotation * Vec3::z())
    }

    /// From the object's own axes to the world's.
    pub fn pose(&self, blend: f32) -> Isometry3<f32> {
        if blend >= 1.0 || self.previous == self.pose {
            return self.pose;
        }
        self.previous
            .try_lerp_slerp(&self.pose, blend, f32::EPSILON)
            .unwrap_or(self.pose)
    }

    /// From the space of its model to the world.
    pub fn matrix(&self, blend: f32) -> Matrix {
        Matrix(self.pose(blend).to_homogeneous().into()) * self.object.base
    }

    /// Replaces the contents of `bones` by the matrix from each of the model's meshes to the
    /// model's space: a [pose](rccars_formats::scene::Skeleton::pose) of its skeleton.
    pub fn pose_bones(&self, blend: f32, bones: &mut Vec<Matrix>) {
        let skeleton = self.object.skeleton();
        match &self.joints {
            Joints::Rigid => skeleton.pose(None, 0.0, bones),
            Joints::Sequence(animator) => {
                skeleton.pose(animator.clip(), animator.time_at(blend), bones)
            }
            Joints::Vehicle(rig_pose) => rig_pose.pose(skeleton, blend, bones),
        }
    }

    /// The name of the sequence that a character plays, and the seconds into it.
    #[cfg(test)]
    pub(crate) fn sequence(&self) -> Option<(&str, f32)> {
        let Joints::Sequence(animator) = &self.joints else {
            return None;
        };
        Some((
            &self.object.skeleton().clips()[animator.clip()?].name,
            animator.time_at(1.0),
        ))
    }

    /// The sound that it requested in the latest tick. Road cars request none, because their sound
    /// depends on the listener.
    pub fn sound(&self) -> SoundRequest {
        if self.sound == SoundRequest::None {
            self.held_sound
        } else {
            self.sound
        }
    }
}
