//! Sequences as glTF animations.

use gltf::json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Animation, Index, Node};
use rccars_formats::scene::{self, Clip, Track};

use super::document::Document;
use super::finite;

/// The game interpolates Euler angles where glTF takes the shortest arc, so wide turns between two
/// keys are cut into steps of at most this many degrees.
const LARGEST_TURN: f32 = 10.0;
const MOST_STEPS_PER_KEY: usize = 72;

/// Adds `clip`, unless it moves no bone. `bones` has the node of each bone of its model.
pub(super) fn add(document: &mut Document, name: String, clip: &Clip, bones: &[Index<Node>]) {
    let mut channels = Vec::new();
    let mut samplers = Vec::new();
    for track in clip.tracks() {
        for (property, axes) in [
            (Property::Translation, scene::Channel::POSITION),
            (Property::Rotation, scene::Channel::ROTATION),
            (Property::Scale, scene::Channel::SCALE),
        ] {
            let mut times = key_times(track, axes, clip.duration());
            if property == Property::Rotation {
                times = with_steps_in_turns(track, &times);
            }
            let poses = times.iter().map(|&time| finite(track.sample(time)));
            let output = match property {
                Property::Rotation => {
                    document.accessor(&continuous(poses.map(|pose| pose.quaternion())), None)
                }
                Property::Scale => {
                    document.accessor(&poses.map(|pose| pose.scale).collect::<Vec<_>>(), None)
                }
                Property::Translation | Property::MorphTargetWeights => {
                    document.accessor(&poses.map(|pose| pose.position).collect::<Vec<_>>(), None)
                }
            };
            let input = document.bounded_accessor(times.as_chunks::<1>().0, None);
            let interpolation = Valid(Interpolation::Linear);
            let sampler = Sampler {
                input,
                output,
                interpolation,
                extensions: None,
                extras: Default::default(),
            };
            let target = Target {
                node: bones[track.bone],
                path: Valid(property),
                extensions: None,
                extras: Default::default(),
            };
            let sampler = Index::push(&mut samplers, sampler);
            channels.push(Channel {
                sampler,
                target,
                extensions: None,
                extras: Default::default(),
            });
        }
    }
    if !channels.is_empty() {
        document.root.push(Animation {
            name: Some(name),
            channels,
            samplers,
            extensions: None,
            extras: Default::default(),
        });
    }
}

/// The start, the end, and the times between them at which one of `axes` has a key; ascending.
fn key_times(track: &Track, axes: [scene::Channel; 3], duration: f32) -> Vec<f32> {
    let splines = track
        .splines
        .iter()
        .filter(|spline| axes.contains(&spline.channel));
    let keyed = splines.flat_map(|spline| &spline.keys).map(|key| key.time);
    let mut times: Vec<f32> = keyed
        .filter(|&time| 0.0 < time && time < duration)
        .chain([0.0, duration])
        .collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

fn with_steps_in_turns(track: &Track, times: &[f32]) -> Vec<f32> {
    let mut stepped = Vec::new();
    for &[start, end] in times.array_windows() {
        let [from, to] = [start, end].map(|time| track.sample(time).rotation);
        let turn = from
            .iter()
            .zip(to)
            .map(|(from, to)| (to - from).abs())
            .fold(0.0, f32::max);
        let steps = ((turn / LARGEST_TURN).ceil() as usize).clamp(1, MOST_STEPS_PER_KEY);
        stepped.extend(
            (0..steps).map(|step| (start + (end - start) * step as f32 / steps as f32).min(end)),
        );
    }
    stepped.extend(times.last());
    stepped.dedup();
    stepped
}

/// Gives each quaternion the sign that puts it nearest the one before.
fn continuous(rotations: impl Iterator<Item = [f32; 4]>) -> Vec<[f32; 4]> {
    let mut chain: Vec<[f32; 4]> = Vec::new();
    for rotation in rotations {
        let opposes =
            |last: &[f32; 4]| last.iter().zip(rotation).map(|(a, b)| a * b).sum::<f32>() < 0.0;
        chain.push(if chain.last().is_some_and(opposes) {
            rotation.map(|value| -value)
        } else {
            rotation
        });
    }
    chain
}
