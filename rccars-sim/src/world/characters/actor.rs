//! The body that every behaviour moves: a place, a heading and a sequence.

use nalgebra::{Isometry3, UnitQuaternion};
use rccars_formats::scene::{Matrix, Transform};
use rccars_physics::{Track, UP, Vec3};

use crate::clock::TICK;
use crate::math::{flat_direction, heading, toward, turn_between, wrapped, yaw_of};
use crate::world::animator::Animator;
use crate::world::figure::{Figure, Joints, SoundRequest};
use crate::world::spawn::Spawn;

/// Animals do not turn by a smaller angle than this, rad.
pub(super) const DEAD_ZONE: f32 = 0.05;
/// The ray that finds the ground starts this far above the actor and has this length, m.
const GROUND_SEARCH: [f32; 2] = [0.5, 5.0];
/// The ray for an actor that appears and finds no ground. Heights in scenes can be far off.
const WIDE_GROUND_SEARCH: [f32; 2] = [8.0, crate::math::WORLD_LIMIT];

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Actor {
    pub(super) figure: Figure,
    pub(super) position: Vec3,
    pub(super) yaw: f32,
    /// Replaces `yaw` for a bird that banks.
    pub(super) attitude: Option<UnitQuaternion<f32>>,
    pub(super) animator: Animator,
    /// Whether it came to its place at once, so that drawing must not blend.
    has_teleported: bool,
}

impl Actor {
    /// At the instance's place, and not yet active.
    pub(super) fn new(mut spawn: Spawn, scale: f32) -> Self {
        spawn.object.base = Transform::IDENTITY.scaled([scale; 3]).matrix();
        let position = spawn.object.authored_at;
        let yaw = authored_yaw(&spawn);
        let figure = Figure::new(spawn.object, position.into(), false);
        Self {
            figure,
            position,
            yaw,
            attitude: None,
            animator: Animator::default(),
            has_teleported: true,
        }
    }

    /// Brings the figure up to date.
    pub(super) fn update_figure(&mut self) {
        if self.is_active() || self.has_teleported {
            self.figure.move_to(self.pose());
            self.figure.joints = Joints::Sequence(self.animator);
        }
        if std::mem::take(&mut self.has_teleported) {
            self.figure.cut();
        }
    }

    fn pose(&self) -> Isometry3<f32> {
        let rotation = self
            .attitude
            .unwrap_or_else(|| UnitQuaternion::from_axis_angle(&Vec3::y_axis(), self.yaw));
        Isometry3::from_parts(self.position.into(), rotation)
    }

    pub(super) fn is_active(&self) -> bool {
        self.figure.is_visible
    }

    /// Activates or deactivates the actor, and returns whether it has just become active.
    pub(super) fn set_active(&mut self, is_active: bool) -> bool {
        let is_fresh = is_active && !self.is_active();
        self.figure.is_visible = is_active;
        self.has_teleported |= is_fresh;
        is_fresh
    }

    /// Makes the figure move to the actor's place without blending, even if it is not active.
    pub(super) fn teleport(&mut self) {
        self.has_teleported = true;
    }

    pub(super) fn play_sound(&mut self, sound: &'static str) {
        self.figure.sound = SoundRequest::Named(sound);
    }

    /// Keeps a sound playing. Call this or [`stop_sound`](Self::stop_sound) in every tick.
    pub(super) fn hold_sound(&mut self, sound: &'static str) {
        self.figure.held_sound = SoundRequest::Named(sound);
    }

    pub(super) fn stop_sound(&mut self) {
        self.figure.held_sound = SoundRequest::Stop;
    }

    pub(super) fn forward(&self) -> Vec3 {
        heading(self.yaw)
    }

    /// The turn from its heading to `direction`; none if that is vertical.
    pub(super) fn angle_to(&self, direction: Vec3) -> f32 {
        flat_direction(direction).map_or(0.0, |direction| turn_between(self.forward(), direction))
    }

    /// Turns towards `direction` for one tick at `rate` rad/s, unless it is within `dead_zone`
    /// radians.
    pub(super) fn turn_to(&mut self, direction: Vec3, rate: f32, dead_zone: f32) {
        let error = self.angle_to(direction);
        if error.abs() >= dead_zone {
            self.turn_by(toward(0.0, error, rate * TICK));
        }
    }

    pub(super) fn turn_by(&mut self, angle: f32) {
        self.yaw = wrapped(self.yaw + angle);
    }

    /// Moves along its heading for one tick, `clearance` metres above the ground.
    pub(super) fn run(&mut self, track: &Track, speed: f32, clearance: f32) {
        self.position += self.forward() * (speed * TICK);
        self.snap_to_ground(track, clearance);
    }

    pub(super) fn snap_to_ground(&mut self, track: &Track, clearance: f32) {
        if let Some(ground) = self.ground(track) {
            self.position.y = ground + clearance;
        }
    }

    /// The height of the ground under it.
    pub(super) fn ground(&self, track: &Track) -> Option<f32> {
        self.search(track, GROUND_SEARCH)
    }

    /// Puts it on the ground at `point`, with no sequence begun.
    pub(super) fn appear(&mut self, track: &Track, point: Vec3, yaw: f32) {
        self.position = point;
        self.yaw = yaw;
        self.has_teleported = true;
        self.animator = Animator::default();
        self.position.y = self
            .ground(track)
            .or_else(|| self.search(track, WIDE_GROUND_SEARCH))
            .unwrap_or(point.y);
    }

    fn search(&self, track: &Track, [rise, depth]: [f32; 2]) -> Option<f32> {
        Some(track.cast(self.position + UP * rise, -UP, depth)?.point.y)
    }

    /// From one of its bones to the world, as it is posed now.
    pub(super) fn bone(&self, bone: usize) -> Matrix {
        let object = self.figure.object();
        let posed = object
            .skeleton()
            .bone_matrix(bone, self.animator.clip(), self.animator.time());
        Matrix(self.pose().to_homogeneous().into()) * object.base * posed
    }
}

/// The heading that the scene gives an instance.
pub(super) fn authored_yaw(spawn: &Spawn) -> f32 {
    yaw_of(spawn.node.transform.scaled([1.0; 3]).matrix().axes()[2].into())
}
