//! The pieces that every road car is built from.

use rccars_formats::scene::{Node, Transform};

use super::{LAMPS, trim};
use crate::cast::palette::{Paint, Swatch, limb};
use crate::kit::math::{cos, sin};
use crate::kit::shapes::{beam, cuboid, cylinder, fan, lathe, loft};
use crate::kit::{Mesh, ModelBuilder, Part, Vec3, vec3};

/// A box of `size` around `centre`.
pub(super) fn part(size: [f32; 3], centre: [f32; 3], swatch: Swatch) -> Mesh {
    cuboid(size[0], size[1], size[2])
        .moved(centre.into())
        .painted(swatch)
}

/// A convex side view of `[z, y]` points, counter-clockwise with the nose on the right, given a
/// `width` and edges that are cut back by `bevel`.
pub(super) fn slab(outline: &[[f32; 2]], width: f32, bevel: f32) -> Mesh {
    let points: Vec<Vec3> = outline.iter().map(|&[z, y]| vec3(z, y, 0.0)).collect();
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    let ring = |depth: f32, inset: f32| -> Vec<Vec3> {
        points
            .iter()
            .map(|point| {
                point - (point - middle).map(|part| inset.min(part.abs()).copysign(part))
                    + Vec3::z() * depth
            })
            .collect()
    };
    let half = width / 2.0;
    let rings = [
        ring(-half, bevel),
        ring(bevel - half, 0.0),
        ring(half - bevel, 0.0),
        ring(half, bevel),
    ];
    loft(&rings)
        .and(fan(&rings[0]).flipped())
        .and(fan(&rings[3]))
        .turned(-90.0)
}

/// Glass from `[z, y]` corners (rear sill, front sill, front top, rear top), with a roof and pillars.
pub(super) fn cabin(corners: [[f32; 2]; 4], width: f32, pillars: usize, paint: Swatch) -> Mesh {
    let [rear_sill, front_sill, front_top, rear_top] =
        corners.map(|[z, y]| vec3(width / 2.0 - 0.02, y, z));
    let posts = (0..pillars).map(|post| {
        let share = post as f32 / (pillars - 1) as f32;
        beam(
            rear_sill.lerp(&front_sill, share),
            rear_top.lerp(&front_top, share),
            0.09,
            0.1,
        )
    });
    let top = front_top.y;
    let [back, front] = [rear_top.z - 0.08, front_top.z + 0.1];
    let roof = slab(
        &[
            [back, top - 0.04],
            [front, top - 0.04],
            [front - 0.12, top + 0.08],
            [back + 0.06, top + 0.08],
        ],
        width + 0.06,
        0.04,
    );
    let mirror = part(
        [0.16, 0.18, 0.05],
        [width / 2.0 + 0.18, front_sill.y + 0.14, front_sill.z - 0.15],
        trim()[0],
    );
    let frame = posts.collect::<Mesh>().symmetric().and(roof).painted(paint);
    slab(&corners, width, 0.01)
        .painted(trim()[3])
        .and(frame)
        .and(mirror.symmetric())
}

/// Where a model's wheels are: the left hubs' x, the axles' z from the front, and the radius.
pub(super) struct Chassis<const AXLES: usize> {
    pub(super) track: f32,
    pub(super) axles: [f32; AXLES],
    pub(super) radius: f32,
}

impl<const AXLES: usize> Chassis<AXLES> {
    /// Axles, a frame, and arches on the body's sides at `x`.
    pub(super) fn underside(&self, x: f32, paint: Swatch) -> Mesh {
        let [black, rubber, ..] = trim();
        let radius = self.radius;
        let floor = self.radius + 0.1;
        let axles = self.axles.iter().map(|&z| {
            let arc: Vec<_> = (0..=6u8)
                .map(|step| 30.0 * f32::from(step))
                .map(|angle| {
                    vec3(
                        x,
                        radius + 0.1 + 1.2 * radius * sin(angle) - 0.08,
                        z - 1.25 * radius * cos(angle),
                    )
                })
                .collect();
            let lip: Mesh = arc
                .windows(2)
                .map(|pair| beam(pair[0], pair[1], 0.16, 0.06))
                .collect();
            let well = fan(&arc).at(0.012, 0.0, 0.0).two_sided().painted(black);
            let axle = limb(
                &[
                    [0.0, radius, z, 0.13],
                    [0.2, radius, z, 0.05],
                    [self.track, radius, z, 0.05],
                ],
                6,
            )
            .painted(rubber);
            lip.painted(paint).and(well).and(axle)
        });
        let span = self.axles[0] - self.axles[AXLES - 1];
        let rail = part(
            [0.12, 0.14, span + 1.2],
            [0.42, floor, self.axles[0] - span / 2.0],
            black,
        );
        axles.collect::<Mesh>().and(rail).symmetric()
    }

    /// The wheel called `name` on `axle`, whose node is turned by `yaw`.
    pub(super) fn wheel(&self, name: &str, axle: usize, side: f32, yaw: f32, hub: Swatch) -> Part {
        let [black, rubber, ..] = trim();
        let radius = self.radius;
        let light = Vec3::y();
        let profile = |points: &[(f32, f32)]| {
            lathe(
                &points
                    .iter()
                    .map(|&(r, y)| (r * radius, y * radius))
                    .collect::<Vec<_>>(),
                16,
            )
        };
        let tyre = profile(&[
            (0.0, -0.3),
            (0.85, -0.36),
            (0.98, -0.26),
            (0.98, 0.26),
            (0.85, 0.36),
            (0.6, 0.34),
        ]);
        let around = |count: u8, mesh: Mesh| {
            (0..count)
                .map(|step| {
                    mesh.clone()
                        .turned(360.0 * f32::from(step) / f32::from(count))
                })
                .collect::<Mesh>()
        };
        let parts = [
            tyre.lit_from(light, rubber),
            around(12, cuboid(0.22, 0.6, 0.1).at(0.0, 0.0, 0.95).scaled(radius))
                .lit_from(light, black),
            profile(&[
                (0.6, 0.34),
                (0.52, 0.22),
                (0.22, 0.26),
                (0.16, 0.38),
                (0.0, 0.4),
            ])
            .lit_from(light, hub),
            around(
                5,
                cylinder(0.08, 0.03, 5).at(0.0, 0.235, 0.38).scaled(radius),
            )
            .lit_from(light, black),
        ];
        let tyre = Mesh::from_iter(parts).rolled(-90.0 * side).turned(-yaw);
        let proxy = cuboid(2.0 * radius, 2.0 * radius, 0.7 * radius)
            .turned(90.0 - yaw)
            .painted(black);
        let place = Transform::at([side * self.track, radius, self.axles[axle]]).facing(yaw);
        Part::group(name)
            .placed(place)
            .with(Part::new(format!("{name}_body"), proxy))
            .with(Part::new(format!("{name}_tyre"), tyre))
    }

    /// Front left, front right, rear left and rear right, which spin about their own Z.
    pub(super) fn wheels(&self, names: [&str; 4], hub: Swatch) -> [Part; 4] {
        std::array::from_fn(|index| {
            self.wheel(
                names[index],
                index / 2,
                if index % 2 == 0 { 1.0 } else { -1.0 },
                90.0,
                hub,
            )
        })
    }
}

/// Bumpers, a grille, number plates and small lamps for a body between `tail` and `nose`.
pub(super) fn ends(
    [tail, nose]: [f32; 2],
    width: f32,
    [bumper, lamps]: [f32; 2],
    metal: Swatch,
) -> Mesh {
    let [black, _, chrome, _, red, amber, white, _] = trim();
    let bar = |z: f32| {
        slab(
            &[
                [z - 0.1, bumper - 0.09],
                [z + 0.1, bumper - 0.09],
                [z + 0.1, bumper + 0.09],
                [z - 0.1, bumper + 0.09],
            ],
            width + 0.08,
            0.04,
        )
    };
    let slats = (-3..=3).map(|slat| {
        part(
            [0.04, 0.26, 0.03],
            [0.13 * slat as f32, lamps, nose + 0.02],
            chrome,
        )
    });
    let sides = part(
        [0.14, 0.26, 0.05],
        [width / 2.0 - 0.14, lamps, tail - 0.01],
        red,
    )
    .and(part(
        [0.16, 0.06, 0.04],
        [width / 2.0 - 0.26, lamps - 0.19, nose + 0.01],
        amber,
    ))
    .and(
        cylinder(0.15, 0.05, 12)
            .pitched(90.0)
            .at(width / 2.0 - 0.26, lamps, nose - 0.02)
            .painted(chrome),
    );
    let plates =
        [nose + 0.16, tail - 0.16].map(|z| part([0.42, 0.12, 0.02], [0.0, bumper, z], white));
    let bars = bar(nose + 0.05).and(bar(tail - 0.05)).painted(metal);
    [
        bars,
        part([0.96, 0.3, 0.04], [0.0, lamps, nose], black),
        sides.symmetric(),
    ]
    .into_iter()
    .chain(slats)
    .chain(plates)
    .collect()
}

/// The two headlights that [`ends`] leaves room for, showing the picture at `corner`.
pub(super) fn headlights(prefix: &str, [width, y, nose]: [f32; 3], corner: [f32; 2]) -> [Part; 2] {
    let rim: Vec<_> = (0..12u8)
        .map(|step| 30.0 * f32::from(step))
        .map(|angle| vec3(cos(angle), sin(angle), 0.0) * 0.125)
        .collect();
    let lens = fan(&rim).textured(LAMPS).uv_region(
        corner.map(|part| part + 0.02),
        corner.map(|part| part + 0.48),
    );
    [(1, 1.0), (2, -1.0)].map(|(number, side)| {
        Part::new(format!("{prefix}0{number}_body"), lens.clone()).at(vec3(
            side * (width / 2.0 - 0.26),
            y,
            nose + 0.04,
        ))
    })
}

/// The model, whose root is turned as in the game's own file. `proxy` names its box, which is never drawn.
pub(super) fn assemble(
    name: &str,
    proxy: &str,
    body: Mesh,
    parts: impl IntoIterator<Item = Part>,
) -> Node {
    let (min, max) = body.bounds();
    let size = max - min;
    let proxy = Part::new(
        proxy,
        part(size.into(), ((min + max) / 2.0).into(), trim()[0]),
    );
    let root = Part::group(name).placed(Transform::IDENTITY.facing(-90.0));
    ModelBuilder::new(name).build(
        root.with(proxy)
            .with(Part::new("shell", body))
            .with_all(parts),
    )
}
