//! Scenes that parse, but make no sense.

use rccars_formats::scene::{Mesh, Node, NodeKind, Scene};

use crate::damage::{Dice, ODD_FLOATS, ODD_INTEGERS, with_odd_numbers};

/// Spoils a share of the nodes, and leaves the collision grid true to its meshes.
pub(crate) fn spoil(scene: &mut Scene, dice: &mut Dice) {
    // Small nodes are few and each has a part to play, so more of them are spoilt.
    let odds_of_meshes = dice.pick(&[4, 30, 300]);
    let odds_of_others = dice.pick(&[2, 6, 20]);
    let has_grid = scene.collision().is_some();
    scene.root.walk_mut(&mut |node| {
        let is_mesh = node.get::<Mesh>().is_some();
        if !dice.one_in(if is_mesh {
            odds_of_meshes
        } else {
            odds_of_others
        }) {
            return;
        }
        if dice.one_in(3) {
            spoil_common(node, has_grid, dice);
        } else {
            spoil_data(&mut node.kind, dice);
        }
    });
}

fn spoil_one(numbers: &mut [f32], dice: &mut Dice) {
    if let Some(number) = numbers.get_mut(dice.below(numbers.len())) {
        *number = dice.pick(&ODD_FLOATS);
    }
}

fn spoil_common(node: &mut Node, has_grid: bool, dice: &mut Dice) {
    let is_listed =
        |node: &Node| has_grid && node.walk().any(|below| below.get::<Mesh>().is_some());
    match dice.below(8) {
        0 => spoil_one(&mut node.transform.position, dice),
        1 => spoil_one(&mut node.transform.rotation, dice),
        2 => spoil_one(&mut node.transform.scale, dice),
        3 => node.transform.scale = [dice.pick(&ODD_FLOATS); 3],
        4 => node.name.clear(),
        5 => node.words[dice.below(4) + 1] = u32::MAX,
        6 if !is_listed(node) => node.words[0] = dice.pick(&ODD_INTEGERS) as u32,
        7 if !is_listed(node) => node.children.clear(),
        _ => {}
    }
    for property in &mut node.properties {
        property.value = with_odd_numbers(&property.value, dice);
    }
}

fn spoil_data(kind: &mut NodeKind, dice: &mut Dice) {
    match kind {
        NodeKind::Mesh(mesh) => spoil_mesh(mesh, dice),
        NodeKind::Collision(grid) => spoil_one(
            [&mut grid.bounds.min, &mut grid.bounds.max][dice.below(2)],
            dice,
        ),
        NodeKind::Volume(volume) => {
            dice.shorten(&mut volume.values);
            spoil_one(&mut volume.values, dice);
        }
        // `beach_1` makes a track place itself.
        NodeKind::Instance(instance) => {
            let (model, scene) = dice.pick(&[
                ("Nothing", ""),
                ("beach_1", "beach_1"),
                ("Car1", "../Car"),
                ("Guard", ""),
                ("Truck", ""),
            ]);
            instance.model = model.to_owned();
            instance.scene = scene.to_owned();
        }
        NodeKind::Script(script) => script.text = with_odd_numbers(&script.text, dice),
        NodeKind::Sequence(sequence) => {
            *[&mut sequence.frames, &mut sequence.frames_per_second][dice.below(2)] =
                dice.pick(&ODD_INTEGERS) as u32;
        }
        NodeKind::Animation(animation) => spoil_one(&mut animation.rest.scale, dice),
        NodeKind::Spline(spline) => {
            dice.shorten(&mut spline.keys);
            if let Some(key) = spline.keys.last_mut() {
                *[&mut key.time, &mut key.value][dice.below(2)] = dice.pick(&ODD_FLOATS);
            }
        }
        NodeKind::SoundChannel(channel) => channel.far = dice.pick(&ODD_FLOATS),
        _ => {}
    }
}

fn spoil_mesh(mesh: &mut Mesh, dice: &mut Dice) {
    match dice.below(7) {
        0 => spoil_one(mesh.positions.as_flattened_mut(), dice),
        1 => spoil_one(mesh.uvs.as_flattened_mut(), dice),
        2 => mesh.positions.truncate(dice.below(mesh.positions.len())),
        3 => mesh.uvs.clear(),
        4 => {
            for layer in mesh.faces.iter_mut().flat_map(|face| &mut face.layers) {
                layer.texture = u32::MAX;
            }
        }
        5 => {
            for face in &mut mesh.faces {
                spoil_one(face.normals.as_flattened_mut(), dice);
            }
        }
        _ => {
            if let Some(pose) = &mut mesh.bind_pose {
                spoil_one(&mut pose.scale, dice);
            }
        }
    }
    for influences in mesh.skin.iter_mut().step_by(3) {
        spoil_one(&mut influences.weights, dice);
        for bone in influences.bones.iter_mut().skip(1) {
            *bone = u32::MAX;
        }
    }
}
