//! Trees, bushes and grass.

use super::{around, coat};
use crate::kit::math::{direction, mix, unit};
use crate::kit::shapes::{fan, lathe, panel, surface, tube};
use crate::kit::{Color, Mesh, Random, Vec3, vec3};
use crate::textures::{BARK, CACTUS, FOLIAGE, PALM_BARK, PALM_FROND, PINE_BOUGH, PLAIN};
use crate::track::Object;

/// Shaded as one round mass about `centre`, and not as the cards that it is.
fn rounded(mut mesh: Mesh, centre: Vec3) -> Mesh {
    for corner in mesh
        .triangles
        .iter_mut()
        .flat_map(|triangle| &mut triangle.corners)
    {
        corner.normal = unit(unit(corner.position - centre) + Vec3::y() * 0.6);
    }
    mesh
}

/// A slight change of shade, so that no two plants are alike.
fn own_shade(random: &mut Random) -> Color {
    Color::rgb(
        random.range(0.82, 1.0),
        random.range(0.9, 1.0),
        random.range(0.8, 1.0),
    )
}

/// A rosette of arching fronds.
pub(crate) fn fern(random: &mut Random) -> Mesh {
    let size = random.range(0.55, 0.95);
    let frond = |index: usize| {
        let rise = random.range(1.0, 1.7);
        surface(1, 2, |s, t| {
            vec3(0.26 * (1.0 - 2.0 * s), t * (rise - 0.85 * t), 0.85 * t)
        })
        .turned(137.5 * index as f32)
    };
    let fronds = (0..6)
        .map(frond)
        .collect::<Mesh>()
        .scaled(size)
        .textured(PALM_FROND);
    rounded(fronds, vec3(0.0, -0.5, 0.0)).tinted(own_shade(random))
}

/// A rosette of stiff blue leaves.
pub(crate) fn agave(random: &mut Random) -> Mesh {
    const LEAVES: usize = 9;
    let size = random.range(0.4, 0.7);
    let leaf = |index: usize| {
        let blade = fan(&[
            Vec3::zeros(),
            vec3(0.11, 0.4, -0.05),
            vec3(0.0, 1.0, 0.1),
            vec3(-0.11, 0.4, -0.05),
        ]);
        coat(
            blade.two_sided(),
            PLAIN,
            [0x68B0A0, 0x88C8A8, 0x509890][index % 3],
        )
        .pitched(mix(65.0, 5.0, index as f32 / LEAVES as f32))
        .turned(137.5 * index as f32)
    };
    (0..LEAVES).map(leaf).collect::<Mesh>().scaled(size)
}

/// Cards of leaves through a ball around the origin.
fn clump(random: &mut Random, texture: &'static str, radius: f32, cards: usize) -> Mesh {
    let card = |index: usize| {
        let flat =
            panel(2.2 * radius, 2.0 * radius).at(0.0, -radius, random.range(0.1, 0.4) * radius);
        flat.rolled(random.spread(30.0))
            .pitched(-random.range(0.0, 60.0))
            .turned(137.5 * index as f32)
    };
    (0..cards).map(card).collect::<Mesh>().textured(texture)
}

pub(crate) fn bush(random: &mut Random, texture: &'static str, radius: f32) -> Object {
    let mesh = clump(random, texture, radius, 5).at(0.0, 0.45 * radius, 0.0);
    Object::leaves(rounded(mesh, Vec3::zeros()).tinted(own_shade(random)))
}

pub(crate) fn palm(random: &mut Random) -> Object {
    let height = random.range(4.5, 7.5);
    let lean = random.range(0.6, 2.2);
    let spine = |t: f32| vec3(0.0, height * t - 0.3, lean * t * (2.0 - t));
    let stations = [
        (0.0, 0.3),
        (0.12, 0.19),
        (0.4, 0.15),
        (0.7, 0.13),
        (1.0, 0.12),
    ]
    .map(|(t, radius)| (spine(t), radius));
    let trunk = tube(&stations, 6)
        .uv_region([0.0, 0.0], [1.0, height * 0.8])
        .wrapped(PALM_BARK);
    let frond = |index: usize| {
        let rise = mix(1.1, -0.1, index as f32 / 12.0);
        let long = random.range(2.4, 3.1);
        let blade = surface(2, 3, |s, t| {
            let side = 1.0 - 2.0 * s;
            vec3(
                0.62 * side,
                long * t * (rise - 0.75 * t) - 0.3 * side.abs(),
                long * t * (1.0 - 0.18 * t),
            )
        });
        blade.turned(137.5 * index as f32)
    };
    let crown = (0..12)
        .map(frond)
        .collect::<Mesh>()
        .moved(spine(1.0))
        .textured(PALM_FROND);
    Object::solid(trunk).with_leaves(rounded(crown, spine(0.8)).tinted(own_shade(random)))
}

pub(crate) fn pine(random: &mut Random) -> Object {
    const BOUGHS: usize = 40;
    let height = random.range(6.0, 11.0);
    let trunk = lathe(&[(0.34, -0.4), (0.22, 0.5), (0.0, height * 0.95)], 6)
        .uv_region([0.0, 0.0], [2.0, 4.0])
        .wrapped(BARK);
    let bough = |index: usize| {
        let t = index as f32 / BOUGHS as f32;
        let long = height * mix(0.34, 0.1, t) * random.range(0.85, 1.1);
        let card = panel(0.95 * long, long)
            .turned(random.spread(25.0))
            .pitched(mix(112.0, 135.0, t) + random.spread(8.0));
        card.at(0.0, height * mix(0.3, 1.0, t), 0.0)
            .turned(137.5 * index as f32)
    };
    let boughs: Mesh = (0..BOUGHS).map(bough).collect();
    let leader = around(3, &|_| {
        panel(0.07 * height, 0.16 * height).at(0.0, 0.9 * height, 0.0)
    });
    let crown = rounded(
        boughs.and(leader).textured(PINE_BOUGH),
        vec3(0.0, 0.4 * height, 0.0),
    );
    Object::solid(trunk).with_leaves(crown.tinted(own_shade(random)))
}

/// A trunk that forks into `limbs` limbs, and their tips.
fn forked(random: &mut Random, height: f32, limbs: usize) -> (Mesh, Vec<Vec3>) {
    let fork = vec3(random.spread(0.2), 0.4 * height, random.spread(0.2));
    let mut wood = tube(
        &[
            (vec3(0.0, -0.3, 0.0), 0.07 * height),
            (fork * 0.3, 0.04 * height),
            (fork, 0.035 * height),
        ],
        6,
    );
    let mut tips = Vec::new();
    for limb in 0..limbs {
        let yaw = 137.5 * limb as f32;
        let pitch = random.range(25.0, 65.0);
        let elbow = fork + direction(yaw, pitch - 10.0) * (0.25 * height);
        let tip = elbow + direction(yaw + random.spread(40.0), pitch + 20.0) * (0.27 * height);
        wood.append(tube(
            &[
                (fork * 0.9, 0.028 * height),
                (elbow, 0.018 * height),
                (tip, 0.0),
            ],
            4,
        ));
        tips.push(tip);
    }
    (wood.uv_region([0.0, 0.0], [1.0, 2.0]).wrapped(BARK), tips)
}

pub(crate) fn broadleaf(random: &mut Random) -> Object {
    let height = random.range(4.5, 6.5);
    let (wood, tips) = forked(random, height, 5);
    let crown: Mesh = tips
        .into_iter()
        .map(|tip| clump(random, FOLIAGE, 0.28 * height, 5).moved(tip))
        .collect();
    Object::solid(wood)
        .with_leaves(rounded(crown, vec3(0.0, 0.6 * height, 0.0)).tinted(own_shade(random)))
}

pub(crate) fn dead_tree(random: &mut Random) -> Object {
    let height = random.range(2.8, 4.5);
    Object::solid(forked(random, height, 5).0)
}

pub(crate) fn saguaro(random: &mut Random) -> Object {
    let height = random.range(2.2, 4.2);
    let radius = random.range(0.17, 0.25);
    let limb = |bends: &[Vec3], top: Vec3, radius: f32| {
        let cap = [
            (top, radius),
            (top + Vec3::y() * (0.7 * radius), 0.65 * radius),
            (top + Vec3::y() * radius, 0.0),
        ];
        tube(
            &bends
                .iter()
                .map(|&bend| (bend, radius))
                .chain(cap)
                .collect::<Vec<_>>(),
            6,
        )
    };
    let mut mesh = limb(&[vec3(0.0, -0.3, 0.0)], vec3(0.0, height, 0.0), radius);
    for side in [1.0, -1.0] {
        let y = height * random.range(0.3, 0.55);
        let out = side * random.range(0.55, 0.75);
        let bends = [
            vec3(0.0, y, 0.0),
            vec3(0.75 * out, y + 0.05, 0.0),
            vec3(out, y + 0.3, 0.0),
        ];
        mesh.append(limb(
            &bends,
            vec3(out, y + height * random.range(0.25, 0.4), 0.0),
            0.72 * radius,
        ));
    }
    Object::solid(mesh.wrapped(CACTUS))
}
