//! A coastal battery.

use super::buildings::{House, lattice};
use super::{IRON, OLIVE, RED, RUST, SOOT, WHITE, around, bar, coat, metal, plinth, standing};
use crate::Registry;
use crate::kit::math::{cos, sin};
use crate::kit::shapes::{
    beam, block, cuboid, cylinder, fan, lathe, panel, prism, rod, sphere, surface,
};
use crate::kit::{Color, Mesh, Vec3, vec3};
use crate::textures::{CANVAS, CONCRETE, CORRUGATED, PAINTED_BOARDS, PLASTER};
use crate::track::{Batch, Lighting, Object, Site};

pub(crate) fn register(registry: &mut Registry) {
    registry.sliders("submarine", &[("Y0", 70), ("DY", 90), ("T", 17)]);
}

/// An arched shed along Z. Without doors it can be driven through.
pub(crate) fn hangar(radius: f32, long: f32, doors: bool) -> Object {
    let rib = |s: f32, radius: f32, z: f32| {
        vec3(
            radius * cos(180.0 * s),
            0.85 * radius * sin(180.0 * s) - 0.3,
            z,
        )
    };
    let vault =
        |radius: f32| surface(10, 2, |s, t| rib(s, radius, long * (t - 0.5))).smoothed(40.0);
    let sheeted = |mesh: Mesh| {
        mesh.turned(90.0)
            .uv_mapped(|p| [p.x / 2.0, (p.z - p.y * p.z.signum()) / 3.0])
            .wrapped(CORRUGATED)
            .turned(-90.0)
    };
    let mut mesh = sheeted(vault(radius))
        .tinted(Color::hex(0xB4C098))
        .and(sheeted(vault(radius - 0.15).flipped()));
    let rim = surface(10, 1, |s, t| rib(s, radius - 0.45 + 0.6 * t, long / 2.0)).two_sided();
    mesh.append(around(2, &|_| coat(rim.clone(), CONCRETE, WHITE)));
    if doors {
        let gable = fan(&(0..=10)
            .map(|i| rib(i as f32 / 10.0, radius, long / 2.0 - 0.3))
            .collect::<Vec<_>>());
        let door = coat(
            plinth(radius, 0.55 * radius, 0.2).at(0.0, 0.0, long / 2.0 - 0.3),
            CORRUGATED,
            OLIVE,
        );
        mesh.append(around(2, &|_| {
            coat(gable.clone(), CONCRETE, WHITE).and(door.clone())
        }));
    }
    Object::solid(mesh)
}

/// A round emplacement whose gun points along +Z.
pub(crate) fn bunker() -> Object {
    let base = lathe(&[(3.3, -0.6), (3.0, 1.3), (0.0, 1.3)], 10);
    let roof = lathe(
        &[(0.0, 1.85), (3.2, 1.85), (3.2, 2.4), (2.3, 2.9), (0.0, 3.0)],
        10,
    );
    let slit = coat(lathe(&[(2.6, 1.3), (2.6, 1.85)], 10), CONCRETE, SOOT);
    let barrel = lathe(
        &[
            (0.3, 0.0),
            (0.26, 2.0),
            (0.16, 2.1),
            (0.13, 4.6),
            (0.2, 4.65),
            (0.2, 5.0),
            (0.0, 4.9),
        ],
        8,
    );
    Object::solid(base.and(roof).smoothed(25.0).made_of(CONCRETE).and(slit))
        .with_detail(metal(barrel.pitched(80.0).at(0.0, 1.4, 2.0), OLIVE))
}

/// Three crossed girders.
pub(crate) fn tank_trap() -> Object {
    Object::solid(metal(
        around(3, &|_| {
            beam(vec3(0.1, -0.1, 0.75), vec3(0.1, 1.15, -0.7), 0.12, 0.12)
        }),
        RUST,
    ))
}

pub(crate) fn dragon_tooth() -> Object {
    Object::solid(
        lathe(&[(0.65, -0.1), (0.22, 0.85), (0.0, 0.85)], 4)
            .faceted()
            .made_of(CONCRETE),
    )
}

/// A curved wall of sandbags that bulges towards +Z.
pub(crate) fn sandbags() -> Object {
    let bag = lathe(&[(0.0, -0.33), (0.16, -0.25), (0.16, 0.25), (0.0, 0.33)], 5)
        .smoothed(90.0)
        .rolled(90.0)
        .stretched(1.0, 0.7, 1.2);
    let place = |(course, i): (usize, usize)| {
        let turn = 15.0 * (i as f32 + 0.5 * course as f32 - 2.0);
        let color = if (i + 2 * course).is_multiple_of(3) {
            0xC0AC80
        } else {
            0xDCC898
        };
        coat(
            bag.clone()
                .at(0.0, 0.08 + 0.18 * course as f32, 2.2)
                .turned(turn)
                .at(0.0, 0.0, -2.0),
            CANVAS,
            color,
        )
    };
    Object::solid(
        (0..3)
            .flat_map(|course| (0..5 - course).map(move |i| (course, i)))
            .map(place)
            .collect(),
    )
}

/// A freight container along Z.
pub(crate) fn container(color: u32) -> Object {
    let posts = around(2, &|_| {
        plinth(0.16, 2.55, 0.16).at(1.15, 0.0, 2.95).symmetric()
    });
    Object::solid(coat(plinth(2.36, 2.5, 5.96), CORRUGATED, color)).with_detail(metal(posts, color))
}

/// A sentry box on the left of a road along Z, with its striped boom lifted.
pub(crate) fn sentry_post() -> Object {
    const STRIPES: usize = 8;
    let on_boom = |i: usize| vec3(0.0, 1.0, 0.0) + vec3(-0.75, 0.42, 0.0) * (i as f32 - 1.0);
    let stripe = |i: usize| metal(rod(on_boom(i), on_boom(i + 1), 0.1, 5), [WHITE, RED][i % 2]);
    let hut = House {
        size: [1.6, 2.2, 1.6],
        walls: (PAINTED_BOARDS, WHITE),
        roof: RED,
        trim: RED,
        sign: None,
    };
    let Object { solid, detail, .. } = hut
        .build()
        .map(&|mesh| mesh.turned(180.0).at(2.0, 0.0, 0.0));
    Object::solid(solid.and(metal(plinth(0.35, 1.15, 0.35), IRON)))
        .with_detail(detail.and((0..STRIPES).map(stripe).collect()))
}

/// A white ball on a drum.
pub(crate) fn radome() -> Object {
    let ball = sphere(3.4, 12).faceted().at(0.0, 5.4, 0.0).made_of(PLASTER);
    Object::solid(standing(cylinder(2.5, 3.4, 12)).made_of(CONCRETE)).with_detail(ball)
}

/// A landing craft along Z, aground with its ramp down.
pub(crate) fn landing_craft() -> Mesh {
    const GREY: u32 = 0x8898A0;
    let side = prism(&[[-4.0, -0.8], [3.2, -0.8], [4.2, 1.5], [-4.0, 1.1]], 0.25).turned(-90.0);
    let ramp = beam(vec3(0.0, 0.35, 3.6), vec3(0.0, -0.1, 5.9), 2.6, 0.12);
    let hull = side
        .at(1.45, 0.0, 0.0)
        .symmetric()
        .and(block(2.9, 1.0, 7.4).at(0.0, -0.7, -0.3));
    let wheelhouse = metal(block(2.9, 1.9, 1.7), GREY)
        .and(metal(block(2.95, 0.25, 1.75).at(0.0, 1.4, 0.0), SOOT));
    metal(hull, GREY)
        .and(coat(ramp, CORRUGATED, RUST))
        .and(wheelhouse.at(0.0, 0.2, -3.2))
        .rolled(7.0)
}

/// A horned mine afloat at the origin.
pub(crate) fn sea_mine() -> Mesh {
    let horns = around(5, &|index| {
        bar(vec3(0.0, 0.5, 0.0), vec3(0.0, 0.85, 0.0), 0.05, RED)
            .pitched(25.0 + 30.0 * (index % 2) as f32)
    });
    metal(sphere(0.6, 8), 0x584848)
        .and(horns)
        .at(0.0, 0.15, 0.0)
}

fn moving_part(name: &str, mesh: Mesh) -> Batch {
    let mut batch = Batch {
        name: name.to_owned(),
        ..Batch::default()
    };
    batch.untiled().add(mesh, Lighting::Own);
    batch
}

impl Site {
    /// A tower whose aerial the engine turns.
    pub(crate) fn radar(&mut self, point: [f32; 2]) {
        const HEIGHT: f32 = 7.0;
        let foot = self.ground.at(point) - Vec3::y() * 0.4;
        let tower = lattice([1.8, 1.0], HEIGHT, 3, &|from, to, size| {
            bar(from, to, 0.12 * size, OLIVE)
        });
        self.put_at(
            foot,
            0.0,
            Object::solid(tower.and(metal(block(2.8, 0.25, 2.8).at(0.0, HEIGHT, 0.0), OLIVE))),
        );
        let top = foot + Vec3::y() * HEIGHT;
        let reflector = surface(6, 2, |s, t| {
            vec3(
                7.0 * (s - 0.5),
                1.2 + 2.4 * t,
                4.0 * (s - 0.5) * (s - 0.5) - 0.5 * t * (1.6 - t),
            )
        });
        let feed = bar(vec3(0.0, 1.1, 0.0), vec3(0.0, 2.0, 2.4), 0.08, IRON);
        let aerial = metal(reflector.two_sided(), WHITE).and(feed).moved(top);
        let pivot = metal(cylinder(0.4, 1.5, 8), OLIVE).moved(top);
        self.model.rigs.push((
            "radar_ZRK".into(),
            vec![moving_part("aerial", aerial), moving_part("center", pivot)],
        ));
    }

    /// A boat along Z that the engine raises and lowers.
    pub(crate) fn submarine(&mut self, [x, z]: [f32; 2]) {
        let hull = lathe(
            &[
                (0.0, -19.0),
                (1.2, -15.0),
                (2.3, -7.0),
                (2.4, 11.0),
                (1.8, 15.0),
                (0.0, 17.0),
            ],
            10,
        )
        .pitched(90.0);
        let sail = cylinder(1.0, 4.0, 10)
            .stretched(0.9, 1.0, 2.8)
            .at(0.0, 2.0, 4.0)
            .and(cuboid(5.5, 0.2, 1.3).at(0.0, 4.6, 4.5));
        let fittings = rod(vec3(0.0, 6.0, 4.5), vec3(0.0, 8.2, 4.5), 0.1, 4)
            .and(block(0.25, 3.4, 2.0).at(0.0, 0.0, -16.5));
        let boat = metal(hull.and(sail).and(fittings), 0x585C68).at(x, 0.0, z);
        self.model
            .rigs
            .push(("SUBMARINE".into(), vec![moving_part("boat", boat)]));
    }

    /// A generator house with a chimney that smokes.
    pub(crate) fn cooler(&mut self, point: [f32; 2], yaw: f32) {
        let foot = self.ground.at(point) - Vec3::y() * 0.2;
        let grille = coat(panel(2.0, 1.0).at(0.0, 0.9, 1.22), CORRUGATED, IRON);
        let house = plinth(3.4, 2.4, 2.4)
            .made_of(CONCRETE)
            .and(metal(cylinder(0.3, 5.0, 8), RUST));
        self.put_at(foot, yaw, Object::solid(house).with_detail(grille));
        let cowl = metal(cylinder(0.4, 0.3, 8), SOOT).moved(foot + Vec3::y() * 5.0);
        self.model
            .batch("KOOLER1")
            .untiled()
            .add(cowl, Lighting::Own);
    }
}
