//! Houses and towers that several places share.

use super::{
    IRON, RED, SOOT, WHITE, YELLOW, around, bar, coat, metal, painted, plinth, pole, standing,
    timber,
};
use crate::kit::math::mix;
use crate::kit::shapes::{beam, block, cylinder, lathe, panel, prism};
use crate::kit::{Material, Mesh, Vec3, vec3};
use crate::textures::{CORRUGATED, MASONRY, PAINTED_BOARDS, PLANKS, PLASTER, Sign, WINDOW};
use crate::track::{Object, Site};

/// A gabled building whose door is in the gable that faces +Z.
#[derive(Clone, Copy)]
pub(crate) struct House {
    /// Width, height to the eaves, and depth.
    pub(crate) size: [f32; 3],
    pub(crate) walls: (Material, u32),
    pub(crate) roof: u32,
    pub(crate) trim: u32,
    pub(crate) sign: Option<Sign>,
}

impl House {
    pub(crate) fn build(self) -> Object {
        let [width, eaves, depth] = self.size;
        let x = width / 2.0;
        let z = depth / 2.0;
        let ridge = eaves + 0.34 * width;
        let shell = standing(prism(
            &[[-x, 0.0], [x, 0.0], [x, eaves], [0.0, ridge], [-x, eaves]],
            depth,
        ));
        let top = vec3(0.0, ridge + 0.06, 0.0);
        let foot = vec3(x + 0.3, eaves - 0.14, 0.0);
        let roof = coat(
            beam(top, foot, depth + 0.5, 0.08).symmetric().turned(90.0),
            CORRUGATED,
            self.roof,
        )
        .turned(-90.0);
        let mut trim = beam(top, foot, 0.06, 0.2).at(0.0, -0.03, z + 0.27);
        for end in [z, -z] {
            trim.append(plinth(0.14, eaves, 0.14).at(x - 0.04, 0.0, end - 0.04 * end.signum()));
        }
        let trim = trim
            .symmetric()
            .and(plinth(1.06, 2.0, 0.06).at(0.0, 0.0, z));
        let door = coat(plinth(0.84, 1.88, 0.1).at(0.0, 0.0, z), PLANKS, WHITE).and(coat(
            plinth(1.3, 0.14, 0.5).at(0.0, 0.0, z + 0.25),
            PLANKS,
            WHITE,
        ));
        let window = || panel(0.9, 0.9).at(0.0, 1.05, 0.03).wrapped(WINDOW);
        let bays = (depth / 2.2) as usize;
        let side = |bay: usize| {
            window()
                .turned(90.0)
                .at(x, 0.0, mix(-z, z, (bay as f32 + 0.5) / bays as f32))
        };
        let mut windows: Mesh = (0..bays).map(side).collect();
        if width > 3.6 {
            windows.append(window().at(0.3 + x / 2.0, 0.0, z));
        }
        let mut detail = roof
            .and(coat(trim, PAINTED_BOARDS, self.trim))
            .and(windows.symmetric());
        if let Some(sign) = self.sign {
            detail.append(signboard(sign, 0.62 * width).at(0.0, 2.1, z + 0.1));
        }
        Object::solid(coat(shell, self.walls.0, self.walls.1).and(door)).with_detail(detail)
    }
}

/// A sign that reads from both sides and stands on the origin.
pub(crate) fn signboard(sign: Sign, width: f32) -> Mesh {
    let face = panel(width, width / 4.0)
        .at(0.0, 0.0, 0.045)
        .textured(sign.texture);
    face.clone().turned(180.0).and(face).and(coat(
        block(width + 0.06, width / 4.0 + 0.06, 0.05).at(0.0, -0.03, 0.0),
        PLANKS,
        WHITE,
    ))
}

/// Four braced legs that lean in from `foot` to `top` metres off the middle. `member` makes a leg
/// or brace between two points, given its relative thickness.
pub(crate) fn lattice(
    [foot, top]: [f32; 2],
    height: f32,
    storeys: usize,
    member: &dyn Fn(Vec3, Vec3, f32) -> Mesh,
) -> Mesh {
    let joint = |side: f32, storey: usize| {
        let t = storey as f32 / storeys as f32;
        vec3(side * mix(foot, top, t), height * t, mix(foot, top, t))
    };
    let bracing = |storey: usize| {
        let side = if storey.is_multiple_of(2) { 1.0 } else { -1.0 };
        let upper = joint(-side, storey + 1);
        member(joint(side, storey), upper, 0.5).and(member(joint(side, storey + 1), upper, 0.55))
    };
    around(4, &|_| {
        member(joint(1.0, 0), joint(1.0, storeys), 1.0).and((0..storeys).map(bracing).collect())
    })
}

/// A roofed platform on legs.
pub(crate) fn lookout(height: f32, walls: u32, roof: u32) -> Object {
    let legs = lattice(
        [1.5, 1.0],
        height,
        (height / 2.0) as usize,
        &|from, to, size| pole(from, to, 0.1 * size),
    );
    let cabin = coat(block(2.6, 1.0, 2.6), PAINTED_BOARDS, walls).and(around(4, &|_| {
        timber(vec3(1.2, 1.0, 1.2), vec3(1.2, 2.2, 1.2), 0.1)
    }));
    let cap = coat(
        lathe(&[(0.0, 2.2), (2.4, 2.15), (0.0, 3.1)], 4)
            .faceted()
            .turned(45.0),
        CORRUGATED,
        roof,
    );
    let rail = |x: f32, t: f32| vec3(x, height * t, mix(2.4, 1.3, t));
    let rungs = (1..8)
        .map(|rung| rung as f32 / 8.0)
        .map(|t| pole(rail(-0.3, t), rail(0.3, t), 0.03));
    let ladder = pole(rail(0.3, 0.0), rail(0.3, 1.0), 0.04)
        .symmetric()
        .and(rungs.collect());
    Object::solid(legs).with_detail(cabin.and(cap).at(0.0, height, 0.0).and(ladder))
}

pub(crate) fn lighthouse() -> Object {
    const HEIGHT: f32 = 13.0;
    let outline: Vec<_> = (0..=5)
        .map(|band| band as f32 / 5.0)
        .map(|t| (mix(2.3, 1.4, t), HEIGHT * t))
        .collect();
    let stripes = |p: Vec3| {
        if ((5.0 * p.y / HEIGHT) as u32).is_multiple_of(2) {
            WHITE
        } else {
            RED
        }
    };
    let tower = painted(lathe(&outline, 14).made_of(PLASTER), &stripes).and(coat(
        standing(cylinder(2.8, 1.0, 14)),
        MASONRY,
        WHITE,
    ));
    let gallery = metal(
        lathe(&[(1.4, -0.6), (2.2, 0.0), (2.2, 0.15), (0.0, 0.15)], 12),
        SOOT,
    );
    let railing = around(12, &|_| {
        bar(vec3(0.0, 0.1, 2.1), vec3(0.0, 1.0, 2.1), 0.03, IRON).and(bar(
            vec3(0.0, 1.0, 2.1),
            vec3(1.05, 1.0, 1.82),
            0.03,
            IRON,
        ))
    });
    let lantern = coat(lathe(&[(1.05, 0.1), (1.05, 2.0)], 8), PLASTER, YELLOW)
        .and(around(8, &|_| {
            bar(vec3(0.0, 0.1, 1.07), vec3(0.0, 2.0, 1.07), 0.06, SOOT)
        }));
    let cap = metal(
        lathe(
            &[(0.0, 2.0), (1.45, 2.0), (0.9, 2.7), (0.12, 3.1), (0.0, 3.9)],
            12,
        ),
        RED,
    );
    let windows = [4.0, 9.0].map(|y| {
        around(3, &|_| {
            panel(0.6, 0.9)
                .pitched(-4.0)
                .at(0.0, y, mix(2.33, 1.43, y / HEIGHT))
                .wrapped(WINDOW)
        })
    });
    Object::solid(tower).with_detail(
        gallery
            .and(railing)
            .and(lantern)
            .and(cap)
            .at(0.0, HEIGHT, 0.0)
            .and(windows.into_iter().collect()),
    )
}

/// A red and white radio mast.
pub(crate) fn mast(height: f32) -> Object {
    let frame = lattice([1.3, 0.2], height, 6, &|from, to, size| {
        bar(from, to, 0.08 * size, WHITE)
    });
    let banded = painted(frame, &|p| {
        if ((6.0 * p.y / height - 0.1) as u32).is_multiple_of(2) {
            RED
        } else {
            WHITE
        }
    });
    let dish = metal(
        lathe(&[(0.0, 0.0), (0.6, 0.12), (0.9, 0.35)], 10).two_sided(),
        WHITE,
    )
    .pitched(85.0)
    .at(0.0, 0.7 * height, 0.6);
    let whip = bar(
        vec3(0.0, height, 0.0),
        vec3(0.0, height + 3.0, 0.0),
        0.05,
        WHITE,
    );
    Object::solid(banded).with_detail(
        dish.clone()
            .turned(140.0)
            .at(0.0, 1.6, 0.0)
            .and(dish)
            .and(whip),
    )
}

/// A stone tower with battlements.
pub(crate) fn watchtower() -> Object {
    let wall = lathe(
        &[(2.7, 0.0), (2.2, 7.0), (2.7, 7.5), (2.7, 8.3), (0.0, 8.3)],
        10,
    );
    let merlons = around(7, &|_| plinth(1.1, 0.8, 0.5).at(0.0, 8.3, 2.3));
    let slits = around(4, &|_| {
        coat(
            panel(0.35, 1.2).pitched(-4.0).at(0.0, 4.6, 2.42),
            PLASTER,
            SOOT,
        )
    });
    Object::solid(coat(wall.and(merlons), MASONRY, WHITE)).with_detail(slits)
}

/// A white mill whose sails face +Z.
pub(crate) fn windmill() -> Object {
    let tower = lathe(&[(2.6, 0.0), (1.9, 7.0)], 10).made_of(PLASTER);
    let cap = coat(
        lathe(&[(0.0, 7.0), (2.2, 6.9), (0.0, 9.4)], 10),
        CORRUGATED,
        RED,
    );
    let cloth = coat(
        panel(1.2, 4.0).at(0.65, 1.0, 0.0).two_sided(),
        PAINTED_BOARDS,
        WHITE,
    );
    let sail = pole(Vec3::zeros(), vec3(0.0, 5.2, 0.0), 0.08).and(cloth);
    let sails: Mesh = [25.0, 115.0, 205.0, 295.0]
        .map(|turn| sail.clone().rolled(turn))
        .into_iter()
        .collect();
    let axle = pole(vec3(0.0, 7.3, 1.0), vec3(0.0, 7.3, 2.9), 0.15);
    Object::solid(tower).with_detail(cap.and(axle).and(sails.at(0.0, 7.3, 2.8)))
}

/// A railed deck on stilts before a house `width` metres wide whose front is at z = 0, with a stair
/// that goes `drop` metres down.
pub(crate) fn veranda(width: f32, drop: f32) -> Mesh {
    const DEPTH: f32 = 2.9;
    const BAYS: usize = 4;
    const STEPS: usize = 11;
    let x = width / 2.0 + 0.7;
    let post = |bay: usize| vec3(mix(-x, x, bay as f32 / BAYS as f32), 0.0, DEPTH);
    let up = |metres: f32| Vec3::y() * metres;
    let mut frame = block(2.0 * x + 0.2, 0.22, DEPTH + 2.0)
        .at(0.0, -0.18, DEPTH / 2.0 - 0.9)
        .made_of(PLANKS);
    let mut rails = Mesh::new();
    for bay in 0..=BAYS {
        frame.append(timber(post(bay) - up(drop + 0.6), post(bay), 0.2));
        rails.append(beam(post(bay), post(bay) + up(1.0), 0.1, 0.1));
    }
    for bay in 0..BAYS {
        let [low, high] = if bay.is_multiple_of(2) {
            [bay, bay + 1]
        } else {
            [bay + 1, bay]
        };
        frame.append(timber(
            post(low) - up(0.8 * drop),
            post(high) - up(0.2),
            0.12,
        ));
    }
    for y in [0.5, 0.95] {
        rails.append(beam(post(0) + up(y), post(BAYS) + up(y), 0.07, 0.09));
        rails.append(beam(post(0) + up(y), vec3(-x, y, 0.0), 0.07, 0.09));
    }
    let head = vec3(x, -0.1, DEPTH - 0.5);
    let foot = head + vec3(1.2 * drop, -drop, 0.0);
    for step in 0..STEPS {
        frame.append(
            block(0.32, 0.07, 1.0)
                .made_of(PLANKS)
                .moved(head.lerp(&foot, (step as f32 + 0.5) / STEPS as f32)),
        );
    }
    let outer = vec3(0.0, 0.0, 0.5);
    frame.append(timber(head + outer, foot + outer, 0.14));
    rails.append(beam(
        head + outer + up(1.05),
        foot + outer + up(1.0),
        0.07,
        0.09,
    ));
    rails.append(beam(
        foot + outer - up(0.4),
        foot + outer + up(1.0),
        0.1,
        0.1,
    ));
    frame.and(coat(rails, PAINTED_BOARDS, WHITE))
}

impl Site {
    /// Stands a tower on a round terrace, `rise` metres above the ledge at `point`. Its solid part
    /// stays down on the ledge, because the released course has it there.
    pub(crate) fn on_terrace(&mut self, point: [f32; 2], yaw: f32, rise: f32, tower: Object) {
        let outline = [
            (4.6, -2.5),
            (3.7, rise - 0.5),
            (4.0, rise - 0.3),
            (4.0, rise + 0.2),
            (0.0, rise + 0.2),
        ];
        let terrace = coat(lathe(&outline, 12), MASONRY, 0xF0D8B8);
        let seen = tower.solid.clone().and(tower.detail).at(0.0, rise, 0.0);
        self.put(
            point,
            yaw,
            Object::solid(tower.solid).disguised(terrace.and(seen)),
        );
    }
}
