//! Boulders, stacks and arches.

use super::standing;
use crate::kit::math::{cos, direction, mix, power, profile, sin};
use crate::kit::noise::{smooth, white};
use crate::kit::shapes::{fan, lathe, sheet, sphere, surface};
use crate::kit::{Color, Material, Mesh, Random, Vec3, vec3};
use crate::track::Object;

/// Noise that is the same at the same point, so that meshes stay closed when pushed by it.
fn lumps(p: Vec3, seed: u32) -> f32 {
    smooth(p.x + 0.7 * p.y + 0.3, p.z - 0.6 * p.y + 0.6, seed)
}

/// A ball with flats knocked off it, `radius` wide and a little sunk.
fn stone(random: &mut Random, radius: f32, sides: usize) -> Mesh {
    let flats: Vec<_> = (0..9)
        .map(|_| {
            (
                direction(random.spread(180.0), random.range(-10.0, 80.0)),
                random.range(0.55, 0.85),
            )
        })
        .collect();
    let knocked = |p: Vec3| {
        flats.iter().fold(p, |p, (normal, depth)| {
            p - normal * (p.dot(normal) - depth).max(0.0)
        })
    };
    let mut ball = sphere(1.0, sides).warped(knocked);
    ball.triangles
        .retain(|triangle| triangle.centre().y > -0.75);
    ball.at(0.0, 0.25, 0.0)
        .stretched(random.range(1.0, 1.4), random.range(0.7, 1.1), 1.0)
        .scaled(radius)
        .smoothed(32.0)
}

pub(crate) fn boulder(random: &mut Random, material: Material, radius: f32) -> Object {
    let material = Material {
        span: material.span * (0.3 + 0.2 * radius),
        ..material
    };
    let mesh = stone(random, radius, if radius > 0.7 { 8 } else { 6 }).made_of(material);
    Object::solid(mesh.tinted(Color::grey(random.range(0.85, 1.0))))
}

/// A hard bed that juts out of a cliff towards +Z.
pub(crate) fn ledge(random: &mut Random, material: Material) -> Object {
    let half = random.range(1.5, 3.2);
    let thick = random.range(0.5, 1.0);
    let lip = [-1.0, -0.7, -0.2, 0.35, 0.8, 1.0].map(|x: f32| {
        let out = random.range(0.45, 0.85) - 2.0 * power(x, 4);
        vec3(half * x, 0.0, out)
    });
    let row = |y: f32, back: f32| {
        lip.iter()
            .map(|p| vec3(p.x * (1.0 - 0.12 * back), y, p.z - back))
            .collect()
    };
    let rows = [
        row(-0.8, 0.9),
        row(0.0, 0.0),
        row(thick, 0.08),
        row(thick + 0.25, 2.0),
    ];
    let shift = random.range(0.0, material.span);
    Object::detail(
        sheet(&rows)
            .at(0.0, shift, 0.0)
            .made_of(material)
            .at(0.0, -shift, 0.0),
    )
}

/// A rounded block that bulges out of a cliff towards +Z.
pub(crate) fn knuckle(random: &mut Random, material: Material) -> Object {
    let radius = random.range(0.9, 1.9);
    let block = stone(random, radius, 6)
        .stretched(1.0, 1.3, 1.0)
        .smoothed(50.0);
    let shift = vec3(random.spread(3.0), random.spread(3.0), 0.0);
    Object::detail(
        block
            .moved(shift)
            .made_of(material)
            .moved(-shift)
            .at(0.0, -0.2, -0.3 * radius),
    )
}

/// Six-sided columns that stand before a cliff like organ pipes, facing +Z.
pub(crate) fn columns(random: &mut Random, material: Material) -> Object {
    const RADIUS: f32 = 0.36;
    let column = |index: i32| {
        let top = random.range(0.5, 1.9) - 0.2 * index.abs() as f32;
        let rim =
            [-150.0, -90.0, -30.0, 30.0, 90.0, 150.0].map(|turn| direction(turn, 0.0) * RADIUS);
        let ring = |y: f32| rim.iter().map(|p| p + Vec3::y() * y).collect::<Vec<_>>();
        let shaft = sheet(&[ring(-1.2), ring(top)]).and(fan(&ring(top)));
        // Each shows its own part of the texture.
        let shift = vec3(random.spread(3.0), random.spread(3.0), 0.0);
        let shaft = shaft.moved(shift).made_of(material).moved(-shift);
        shaft.at(
            1.5 * RADIUS * index as f32,
            0.0,
            -0.15 - 0.3 * (index & 1) as f32,
        )
    };
    Object::detail((-1..=1).map(column).collect())
}

/// A pillar of layered rock: a sea stack, or with a wide `radius` a butte.
pub(crate) fn stack(material: Material, radius: f32, height: f32, seed: u32) -> Object {
    const OUTLINE: [(f32, f32); 6] = [
        (0.0, 1.7),
        (0.25, 1.25),
        (0.5, 1.0),
        (0.75, 0.86),
        (0.9, 0.72),
        (1.0, 0.6),
    ];
    const BEDS: usize = 9;
    let bed = |i: usize| {
        let t = i as f32 / BEDS as f32;
        (
            radius * profile(&OUTLINE, t) * (0.92 + 0.16 * white(i as i32, 0, seed)),
            height * t,
        )
    };
    let outline: Vec<_> = (0..=BEDS).map(bed).chain([(0.0, 1.02 * height)]).collect();
    let mesh = lathe(&outline, 10).warped(|p| {
        let swell = 1.0
            + 0.3
                * lumps(
                    vec3(p.x / radius, 1.5 * p.y / height, p.z / radius) * 1.2,
                    seed,
                );
        vec3(
            p.x * swell,
            p.y * (1.0 + 0.06 * lumps(p / radius, seed + 1)),
            p.z * swell,
        )
    });
    let material = Material {
        span: material.span * (height / 12.0).max(1.0),
        ..material
    };
    Object::solid(standing(mesh.smoothed(30.0).made_of(material)))
}

/// A natural bridge along X, with that clear span and height.
pub(crate) fn arch(material: Material, span: f32, height: f32) -> Object {
    let mesh = surface(8, 16, |s, t| {
        let round = if s < 1.0 { 360.0 * s } else { 0.0 };
        let over = mix(-12.0, 192.0, t);
        let thickness = 1.1 + 1.3 * power(cos(over), 4);
        let out = thickness * (1.0 + cos(round));
        let p = vec3(
            (span / 2.0 + out) * cos(over),
            (height + out) * sin(over),
            -1.3 * thickness * sin(round),
        );
        p + vec3(lumps(p / 1.7, 1), lumps(p / 1.7, 2), lumps(p / 1.7, 3)) * 0.45
    });
    Object::solid(mesh.smoothed(30.0).made_of(material))
}
