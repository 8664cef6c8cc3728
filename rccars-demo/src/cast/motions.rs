//! The sequences of people. The game lands a kick or grabs a car 0.6 to 1 s in, and throws at 2 s.

use nalgebra::UnitQuaternion;

use super::rig::{HIDDEN, Pose, Rig, SIDES, eased, pulse, wave};
use crate::kit::math::{mix, unit};
use crate::kit::{Vec3, vec3};

/// The speed, in m/s, at which the feet of the walk do not slide.
pub(super) const WALKING_SPEED: f32 = 1.2;
/// Where the guard's rifle is modelled, pointing ahead.
pub(super) const RIFLE_BUTT: [f32; 3] = [-0.13, 1.38, 0.08];
/// The height of the ankles, and the lengths of the upper arm and of the forearm to the palm, in metres.
const ANKLE_HEIGHT: f32 = 0.08;
const UPPER_ARM: f32 = 0.28;
const FOREARM: f32 = 0.31;

pub(super) fn stroller(rig: &mut Rig) {
    let relaxed = |motion: fn(&mut Pose, f32)| {
        move |pose: &mut Pose, time: f32| {
            pose.turn("ARM", [2.0, 0.0, 8.0]);
            pose.bend("ELBOW", -14.0);
            motion(pose, time);
            ground(pose);
        }
    };
    rig.sequence("Stand", 4.0, relaxed(stand));
    rig.sequence("Walk", 1.0, relaxed(walk));
    rig.sequence(
        "Pendal",
        3.0,
        relaxed(|pose, time| {
            kick(pose, time);
            let swing = eased(&[(0.0, 0.0), (0.45, -0.6), (0.8, 1.0), (1.4, 0.0)], time);
            pose.turn("LARM", [-50.0 * swing, 0.0, 30.0 * swing.abs()]);
            pose.turn("RARM", [35.0 * swing, 0.0, -30.0 * swing.abs()]);
            shake_fist(pose, pulse([1.3, 1.7, 2.5, 3.0], time), time);
        }),
    );
    rig.sequence("Brosok", 4.7, relaxed(throw));
    rig.sequence("Hurt", 4.5, relaxed(hop));
}

pub(super) fn sentry(rig: &mut Rig) {
    let armed = |motion: fn(&mut Pose, f32), aim: fn(f32) -> f32| {
        move |pose: &mut Pose, time: f32| {
            pose.turn("THIGH", [0.0, 8.0, 5.0]);
            pose.turn("FOOT", [0.0, 0.0, -5.0]);
            motion(pose, time);
            ground(pose);
            hold_rifle(pose, aim(time));
        }
    };
    rig.sequence("stand", 4.0, armed(stand, |_| 0.0));
    rig.sequence("kick", 3.0, armed(kick, |_| 0.0));
    rig.sequence(
        "shoot",
        1.5,
        armed(shoot, |time| pulse([-0.1, 0.05, 1.25, 1.5], time)),
    );
}

/// Lowers the body until the lower foot is on the ground.
fn ground(pose: &mut Pose) {
    let [left, right] = ["LFOOT", "RFOOT"].map(|foot| pose.matrix(foot).position()[1]);
    pose.shift("PELVIS", [0.0, ANKLE_HEIGHT - left.min(right), 0.0]);
}

/// Swings a leg forward and bends its knee, in degrees, keeping the sole level.
fn leg(pose: &mut Pose, side: &str, forward: f32, knee: f32) {
    pose.bend(&format!("{side}THIGH"), -forward);
    pose.bend(&format!("{side}KNEE"), knee);
    pose.bend(&format!("{side}FOOT"), forward - knee);
}

fn stand(pose: &mut Pose, time: f32) {
    pose.turn(
        "SPINE",
        [wave(time, 2.0, 0.0), 5.0 * wave(time, 4.0, 0.05), 0.0],
    );
    pose.turn("HEAD", [4.0, 30.0 * wave(time, 4.0, 0.0), 0.0]);
}

fn walk(pose: &mut Pose, time: f32) {
    for ((side, _), lag) in SIDES.into_iter().zip([0.0, 0.5]) {
        let swing = wave(time, 1.0, lag);
        let lift = wave(time, 1.0, lag - 0.31).max(0.0);
        leg(
            pose,
            side,
            3.0 + 20.0 * swing + 14.0 * lift,
            5.0 + 52.0 * lift * lift,
        );
        pose.bend(
            &format!("{side}FOOT"),
            8.0 - 18.0 * swing.max(-0.8) - 8.0 * swing.abs().min(1.0 - lift) + 14.0 * lift,
        );
        pose.bend(&format!("{side}ARM"), 20.0 * swing);
        pose.bend(&format!("{side}ELBOW"), -8.0 + 10.0 * swing);
    }
    pose.turn("SPINE", [3.0, 6.0 * wave(time, 1.0, 0.0), 0.0]);
    pose.turn("HEAD", [0.0, -5.0 * wave(time, 1.0, 0.0), 0.0]);
}

fn kick(pose: &mut Pose, time: f32) {
    let thigh = eased(&[(0.0, 0.0), (0.45, -35.0), (0.82, 75.0), (1.4, 0.0)], time);
    let knee = eased(
        &[
            (0.0, 0.0),
            (0.48, 80.0),
            (0.72, 4.0),
            (1.1, 40.0),
            (1.4, 0.0),
        ],
        time,
    );
    pose.bend("RTHIGH", -thigh);
    pose.bend("RKNEE", knee);
    let effort = pulse([0.0, 0.5, 0.9, 1.4], time);
    leg(pose, "L", 6.0 * effort, 26.0 * effort);
    pose.shift("PELVIS", [0.0, 0.0, 0.1 * effort]);
    pose.bend(
        "SPINE",
        eased(&[(0.0, 0.0), (0.45, 16.0), (0.85, -14.0), (1.4, 0.0)], time),
    );
    pose.bend("HEAD", 25.0 * effort);
}

fn shake_fist(pose: &mut Pose, amount: f32, time: f32) {
    pose.turn("RARM", [-105.0 * amount, -25.0 * amount, 0.0]);
    pose.bend("RELBOW", (-55.0 + 22.0 * wave(time, 0.3, 0.0)) * amount);
    pose.bend("SPINE", 6.0 * amount);
}

fn throw(pose: &mut Pose, time: f32) {
    let crouch = pulse([0.0, 0.58, 0.7, 1.25], time);
    let lunge = pulse([1.7, 2.0, 2.3, 2.9], time);
    leg(
        pose,
        "L",
        72.0 * crouch - 12.0 * lunge,
        112.0 * crouch + 12.0 * lunge,
    );
    leg(
        pose,
        "R",
        72.0 * crouch + 26.0 * lunge,
        112.0 * crouch + 24.0 * lunge,
    );
    pose.shift("PELVIS", [0.0, 0.0, -0.12 * crouch]);
    let twist = eased(
        &[
            (0.0, 0.0),
            (0.58, -16.0),
            (1.2, 0.0),
            (1.72, 32.0),
            (2.1, -26.0),
            (2.9, 0.0),
        ],
        time,
    );
    let lean = eased(&[(1.2, 0.0), (1.72, -12.0), (2.15, 24.0), (2.9, 0.0)], time);
    pose.turn("SPINE", [66.0 * crouch + lean, twist, 0.0]);
    pose.turn("HEAD", [-25.0 * crouch, -0.7 * twist, 0.0]);
    pose.bend(
        "LARM",
        eased(
            &[
                (0.0, 0.0),
                (0.58, -98.0),
                (0.7, -98.0),
                (1.25, -65.0),
                (1.75, -175.0),
                (2.2, -75.0),
                (2.9, 0.0),
            ],
            time,
        ),
    );
    pose.bend(
        "LELBOW",
        eased(
            &[
                (0.0, 0.0),
                (0.7, 8.0),
                (1.25, -25.0),
                (1.78, -55.0),
                (2.03, 10.0),
                (2.9, 0.0),
            ],
            time,
        ),
    );
    pose.bend(
        "RARM",
        -35.0 * crouch + eased(&[(1.2, 0.0), (1.72, -70.0), (2.15, 35.0), (2.9, 0.0)], time),
    );
    shake_fist(pose, pulse([2.8, 3.2, 4.2, 4.7], time), time);
}

/// Hopping on one leg while holding the other shin.
fn hop(pose: &mut Pose, time: f32) {
    let pain = pulse([0.0, 0.3, 3.6, 4.5], time);
    let bounce = pain * wave(time, 0.45, 0.0);
    pose.bend("RTHIGH", -88.0 * pain);
    pose.bend("RKNEE", 110.0 * pain);
    leg(
        pose,
        "L",
        16.0 * pain + 12.0 * bounce,
        32.0 * pain + 24.0 * bounce,
    );
    pose.turn(
        "SPINE",
        [30.0 * pain, -10.0 * pain, 7.0 * pain * wave(time, 1.8, 0.0)],
    );
    pose.turn(
        "HEAD",
        [-32.0 * pain, 20.0 * pain * wave(time, 0.9, 0.0), 0.0],
    );
    pose.turn("LARM", [-48.0 * pain, -32.0 * pain, -6.0 * pain]);
    pose.turn("RARM", [-42.0 * pain, 14.0 * pain, 6.0 * pain]);
}

fn shoot(pose: &mut Pose, time: f32) {
    let aim = pulse([-0.1, 0.05, 1.25, 1.5], time);
    let is_firing = time < 0.6 && (time * 30.0).round() as u32 % 3 != 2;
    leg(pose, "L", 20.0 * aim, 20.0 * aim);
    leg(pose, "R", -8.0 * aim, 12.0 * aim);
    pose.turn(
        "SPINE",
        [
            14.0 * aim - if is_firing { 2.5 } else { 0.0 },
            -28.0 * aim,
            0.0,
        ],
    );
    pose.turn("HEAD", [10.0 * aim, 24.0 * aim, 8.0 * aim]);
    pose.scale("FLASH", [if is_firing { 0.5 / HIDDEN } else { 1.0 }; 3]);
}

/// The rifle across the chest (0) or at the shoulder (1), with both hands on it.
fn hold_rifle(pose: &mut Pose, aim: f32) {
    pose.turn("RIFLE", [mix(-28.0, 4.0, aim), mix(68.0, 28.0, aim), 0.0]);
    pose.shift("RIFLE", (vec3(-0.15, -0.38, 0.06) * (1.0 - aim)).into());
    let to_spine = pose.matrix("SPINE").inverse().unwrap_or_default();
    for ((side, sign), grip) in SIDES.into_iter().zip([0.5, 0.26]) {
        let arm = format!("{side}ARM");
        let elbow = format!("{side}ELBOW");
        let palm = Vec3::from((to_spine * pose.matrix("RIFLE")).point([0.0, -0.05, grip]));
        let way = palm - Vec3::from((to_spine * pose.matrix(&arm)).position());
        // The elbow goes down and out, by as much as the two lengths need.
        let length = way.norm().min(UPPER_ARM + FOREARM - 0.005);
        let ahead = unit(way);
        let along = (UPPER_ARM * UPPER_ARM - FOREARM * FOREARM + length * length) / (2.0 * length);
        let outward = vec3(0.6 * sign, -1.0, -0.3);
        let upper = ahead * along
            + unit(outward - ahead * outward.dot(&ahead))
                * (UPPER_ARM * UPPER_ARM - along * along).max(0.0).sqrt();
        let from_hanging =
            |to: Vec3| UnitQuaternion::rotation_between(&-Vec3::y(), &to).unwrap_or_default();
        let shoulder = from_hanging(upper);
        for (bone, rotation) in [
            (arm, shoulder),
            (elbow, from_hanging(shoulder.inverse() * (way - upper))),
        ] {
            pose.turn(
                &bone,
                <[f32; 3]>::from(rotation.euler_angles()).map(f32::to_degrees),
            );
        }
    }
}
