//! A worked-out mine.

use super::buildings::lattice;
use super::rocks::boulder;
use super::{IRON, RED, RUST, SOOT, TEAL, WHITE, around, bar, coat, metal, pole, timber};
use crate::kit::shapes::{beam, block, cylinder, fan, lathe, panel, torus};
use crate::kit::{Color, Mesh, Random, Vec3, vec3};
use crate::textures::{
    CANVAS, CORRUGATED, CRYSTAL, CRYSTAL_COLORS, GRANITE, PLANKS, TIMBER, WINDOW,
};
use crate::track::{Object, Path, Site, Station};

/// Metres from the middle of the line to a rail.
const HALF_GAUGE: f32 = 0.36;

fn trestle_member(from: Vec3, to: Vec3, size: f32) -> Mesh {
    pole(from, to, 0.17 * size)
}

/// A spoked wheel about the X axis.
fn wheel(radius: f32, color: u32) -> Mesh {
    let spokes = around(8, &|_| {
        bar(Vec3::zeros(), vec3(0.0, 0.0, radius), 0.035 * radius, color)
    });
    metal(torus(radius, 0.07 * radius, 14, 4), color)
        .and(spokes)
        .rolled(90.0)
}

/// The winding tower over a shaft.
pub(crate) fn headframe() -> Object {
    const HEIGHT: f32 = 12.0;
    let stays = trestle_member(vec3(1.8, 0.0, -8.0), vec3(1.0, HEIGHT, -1.0), 1.0).symmetric();
    let top = block(3.2, 0.2, 3.2)
        .made_of(PLANKS)
        .and(wheel(1.5, RUST).at(0.5, 1.5, 0.0).symmetric())
        .at(0.0, HEIGHT, 0.0);
    let ropes = bar(
        vec3(0.5, HEIGHT + 1.5, 1.5),
        vec3(0.5, 0.0, 1.5),
        0.025,
        SOOT,
    )
    .symmetric();
    Object::solid(lattice([2.3, 1.1], HEIGHT, 4, &trestle_member).and(stays))
        .with_detail(top.and(ropes))
}

pub(crate) fn water_tower() -> Object {
    let staves = lathe(&[(0.0, 0.0), (2.0, 0.0), (1.9, 3.0)], 12)
        .uv_region([0.0, 0.0], [4.0, 2.0])
        .wrapped(TIMBER);
    let hoops = [0.5, 1.5, 2.5].map(|y| metal(lathe(&[(2.03, y), (2.03, y + 0.1)], 12), SOOT));
    let lid = coat(
        lathe(&[(0.0, 3.0), (2.3, 2.95), (0.0, 4.1)], 12),
        CORRUGATED,
        RUST,
    );
    let tank = staves
        .and(hoops.into_iter().collect())
        .and(lid)
        .at(0.0, 5.0, 0.0);
    Object::solid(lattice([1.8, 1.3], 5.0, 2, &trestle_member)).with_detail(tank)
}

pub(crate) fn wind_pump() -> Object {
    let blade = fan(&[
        vec3(0.08, 0.0, 0.4),
        vec3(-0.08, 0.05, 0.4),
        vec3(-0.25, 0.15, 1.6),
        vec3(0.25, 0.0, 1.6),
    ])
    .two_sided();
    let rotor = metal(around(14, &|_| blade.clone()), WHITE)
        .and(metal(torus(1.1, 0.03, 12, 3), IRON))
        .pitched(90.0)
        .at(0.0, 0.0, 0.5);
    let vane = metal(
        fan(&[
            vec3(0.0, 0.0, -0.8),
            vec3(0.0, 0.5, -2.4),
            vec3(0.0, -0.5, -2.4),
        ])
        .two_sided(),
        RED,
    );
    let head = rotor
        .and(vane)
        .and(bar(vec3(0.0, 0.0, 0.6), vec3(0.0, 0.0, -1.0), 0.07, IRON))
        .at(0.0, 8.1, 0.0);
    Object::solid(lattice([1.0, 0.12], 8.0, 4, &|from, to, size| {
        bar(from, to, 0.055 * size, IRON)
    }))
    .with_detail(head)
}

/// A loaded tub along Z.
pub(crate) fn ore_cart(random: &mut Random) -> Object {
    let tub = lathe(
        &[(0.0, 0.3), (0.5, 0.3), (0.66, 1.0), (0.6, 1.0), (0.0, 0.9)],
        4,
    )
    .turned(45.0)
    .stretched(1.0, 1.0, 1.5)
    .faceted();
    let wheels = [0.35, -0.35].map(|z| {
        cylinder(0.17, 0.07, 8)
            .rolled(-90.0)
            .at(HALF_GAUGE - 0.03, 0.22, z)
            .symmetric()
    });
    let ore = boulder(random, GRANITE, 0.42)
        .solid
        .turned(90.0)
        .at(0.0, 0.9, 0.0);
    Object::solid(metal(tub, RUST).and(metal(wheels.into_iter().collect(), SOOT)))
        .with_detail(ore)
        .map(&|mesh| mesh.at(0.0, -0.045, 0.0))
}

/// A covered wagon along Z.
pub(crate) fn wagon() -> Object {
    let wheels = [(1.1, 0.5), (-1.0, 0.65)]
        .map(|(z, radius)| wheel(radius, RUST).at(0.85, radius, z).symmetric());
    let bed = block(1.5, 0.5, 3.2)
        .at(0.0, 0.65, 0.0)
        .made_of(PLANKS)
        .and(timber(vec3(0.0, 0.7, 1.6), vec3(0.0, 0.05, 3.6), 0.08));
    let hood = cylinder(0.85, 2.8, 10)
        .pitched(90.0)
        .stretched(1.0, 1.25, 1.0)
        .at(0.0, 1.75, -1.5);
    Object::solid(wheels.into_iter().collect::<Mesh>().and(bed))
        .with_detail(coat(hood, CANVAS, 0xFFF0D0))
}

/// A small steam engine whose front is towards +Z.
pub(crate) fn locomotive() -> Object {
    const BRASS: u32 = 0xF0C048;
    let boiler = lathe(&[(0.68, -0.8), (0.68, 2.2), (0.5, 2.4), (0.0, 2.5)], 9).pitched(90.0);
    let funnel = lathe(
        &[(0.2, 0.5), (0.2, 1.2), (0.6, 1.9), (0.35, 2.2), (0.0, 2.1)],
        7,
    );
    let dome = lathe(&[(0.3, 0.5), (0.28, 1.0), (0.0, 1.2)], 6);
    let engine = metal(boiler, TEAL)
        .and(metal(funnel.at(0.0, 0.0, 1.8), SOOT))
        .and(metal(dome.at(0.0, 0.0, 0.4), BRASS))
        .at(0.0, 1.6, 0.0);
    let cab = metal(block(1.8, 2.0, 1.6), RED)
        .and(metal(block(2.1, 0.12, 2.1).at(0.0, 2.0, 0.0), SOOT))
        .and(
            panel(0.9, 0.7)
                .turned(90.0)
                .at(0.93, 1.1, 0.0)
                .wrapped(WINDOW)
                .symmetric(),
        )
        .at(0.0, 0.95, -1.6);
    let plough = lathe(&[(1.0, 0.1), (0.3, 0.9)], 4)
        .faceted()
        .at(0.0, 0.0, 2.4);
    let wheels = [(-1.4, 0.6), (-0.1, 0.6), (1.5, 0.36)].map(|(z, radius)| {
        cylinder(radius, 0.12, 10)
            .rolled(-90.0)
            .at(HALF_GAUGE + 0.2, radius, z)
            .symmetric()
    });
    let frame = metal(block(1.1, 0.5, 4.8).at(0.0, 0.45, 0.0), SOOT);
    Object::solid(frame.and(metal(plough.and(wheels.into_iter().collect()), RED)))
        .with_detail(engine.and(cab))
}

/// A timber frame `width` metres wide, as holds up a gallery.
pub(crate) fn pit_props(width: f32, height: f32) -> Object {
    let x = width / 2.0;
    let side = timber(vec3(x, -0.2, 0.0), vec3(x - 0.15, height, 0.0), 0.26).and(timber(
        vec3(x - 0.1, height - 0.8, 0.0),
        vec3(x - 0.9, height, 0.0),
        0.16,
    ));
    Object::solid(side.symmetric()).with_detail(timber(
        vec3(-x - 0.2, height, 0.0),
        vec3(x + 0.2, height, 0.0),
        0.3,
    ))
}

impl Site {
    /// Crystals that shine from the foot of a gallery's walls, on alternate sides.
    pub(crate) fn glowing_seam(&mut self, stations: &[Station]) {
        for (index, station) in stations.iter().enumerate() {
            let side = if index.is_multiple_of(2) { 1.0 } else { -1.0 };
            let glow = Color::hex(CRYSTAL_COLORS[index % 3]);
            let crystal = |shard: usize| {
                lathe(&[(0.05, -0.1), (0.1, 0.45), (0.0, 0.65)], 5)
                    .faceted()
                    .scaled(1.25 - 0.12 * shard as f32)
                    .pitched(9.0 * shard as f32)
                    .turned(137.5 * shard as f32)
            };
            let foot = station.aside(side * (station.half_width + 0.45));
            let cluster = (0..6).map(crystal).collect::<Mesh>().moved(foot);
            // A lamp is unlit, so its colour is that of its row in the texture.
            let cluster = cluster.uv_region(
                [0.0, (index % 3) as f32 / 3.0 + 0.05],
                [1.0, (index % 3) as f32 / 3.0 + 0.28],
            );
            let source = station.aside(side * (station.half_width - 0.1)) + Vec3::y() * 0.7;
            self.model
                .lamp(cluster.wrapped(CRYSTAL), source, glow * 0.42);
        }
    }

    /// A narrow railway, bedded low enough to drive over.
    pub(crate) fn rails(&mut self, line: &Path) {
        let on_ground = |p: Vec3, lift: f32| self.ground.at([p.x, p.z]) + Vec3::y() * lift;
        let mut mesh = Mesh::new();
        for station in line.stations(0.8) {
            mesh.append(
                beam(
                    on_ground(station.aside(0.6), 0.0),
                    on_ground(station.aside(-0.6), 0.0),
                    0.2,
                    0.05,
                )
                .made_of(TIMBER),
            );
        }
        mesh.triangles
            .retain(|triangle| triangle.corners[0].normal.y > -0.5);
        for pair in line.stations(1.6).windows(2) {
            for side in [HALF_GAUGE, -HALF_GAUGE] {
                mesh.append(bar(
                    on_ground(pair[0].aside(side), 0.04),
                    on_ground(pair[1].aside(side), 0.04),
                    0.031,
                    IRON,
                ));
            }
        }
        self.model.detail(mesh);
    }
}
