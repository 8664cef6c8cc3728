use rccars_formats::scene::{Node, Transform};

use super::*;
use crate::fixture::assert_near;

const LINKAGE: Linkage = Linkage {
    axle_arm: 0.08939,
    arm_limits: [0.46, 0.62],
    strut_length: 0.08,
};

fn part(name: &str, offset: [f32; 3]) -> Node {
    Node::group(name).at(Transform::at(offset))
}

/// An axle whose pivot is `reach` behind its wheels, which are 0.3 m apart.
fn axle_with_wheels(name: &str, at: [f32; 3], reach: f32) -> Node {
    let wheel = |side, x| part(&format!("WHEEL_{name}_{side}"), [x, 0.0, reach]);
    part(&format!("{name}_AXLE"), at).with_children([wheel("LEFT", 0.15), wheel("RIGHT", -0.15)])
}

/// A model and one pose of it.
struct Posed {
    node: Node,
    rig: Rig,
    stance: Stance,
}

impl Posed {
    fn new(car: CarModel, parts: impl IntoIterator<Item = Node>, lifts: [f32; MAX_WHEELS]) -> Self {
        let node = Node::model("Car").with_child(Node::group("root").with_children(parts));
        let rig = Rig::new(&Model::new(&node), car, &LINKAGE, 1.0);
        Self {
            node,
            rig,
            stance: Stance {
                lifts,
                ..Stance::default()
            },
        }
    }

    /// Where a point in the space of a node has gone.
    fn point(&self, name: &str, local: [f32; 3]) -> Vec3 {
        let model = Model::new(&self.node);
        let node = model.mesh_index(name).unwrap();
        moved(
            &self.rig.pose(&self.stance)[self.rig.bone(node)],
            model.meshes[node].world.point(local).into(),
        )
    }

    fn origin(&self, name: &str) -> Vec3 {
        self.point(name, [0.0; 3])
    }

    fn direction(&self, name: &str, local: [f32; 3]) -> Vec3 {
        self.point(name, local) - self.origin(name)
    }

    /// How far the node's +Z points down, in degrees.
    fn dip(&self, name: &str) -> f32 {
        -self.direction(name, [0.0, 0.0, 1.0]).y.asin().to_degrees()
    }
}

#[test]
fn the_overkills_axle_swings_and_rolls_and_stops_at_thirty_degrees() {
    let axles = || {
        [
            axle_with_wheels("FRONT", [0.0, 0.06, 0.06], 0.09),
            axle_with_wheels("REAR", [0.0, 0.06, -0.06], -0.09),
        ]
    };
    let posed = Posed::new(
        CarModel::Overkill,
        axles(),
        [-0.02, -0.04, -0.1, -0.1, 0.0, 0.0],
    );
    assert_near(posed.dip("FRONT_AXLE"), 18.55, 0.02);
    assert_near(
        posed
            .direction("FRONT_AXLE", [1.0, 0.0, 0.0])
            .x
            .acos()
            .to_degrees(),
        4.57,
        0.02,
    );
    assert!(posed.origin("WHEEL_FRONT_LEFT").y > posed.origin("WHEEL_FRONT_RIGHT").y);
    assert_near(posed.dip("REAR_AXLE"), -30.0, 0.02);
}

#[test]
fn the_hummers_outer_axles_swing_exactly_and_its_middle_one_slides() {
    let axles = || {
        [
            axle_with_wheels("FRONT", [0.0, 0.07, 0.05], 0.132),
            axle_with_wheels("MIDDLE", [0.0, 0.07, 0.0], 0.0035),
        ]
    };
    let posed = Posed::new(CarModel::Hummer, axles(), [-0.03; 6]);
    assert_near(posed.dip("FRONT_AXLE"), 13.14, 0.02);
    assert_near(posed.origin("WHEEL_FRONT_LEFT").y, 0.04, 1e-5);
    assert_near(posed.origin("WHEEL_MIDDLE_RIGHT").y, 0.04, 1e-5);

    let hanging = Posed::new(CarModel::Hummer, axles(), [-0.1; 6]);
    assert_near(hanging.dip("FRONT_AXLE"), 20.0, 0.02);
    assert_near(hanging.origin("WHEEL_MIDDLE_LEFT").y, 0.07 - 0.045, 2e-4);
}

fn wishbone(lift: f32) -> Posed {
    let carrier = part("AXLE_FRONT_RIGHT_WHEEL", [-0.08, -0.01, 0.0])
        .with_child(part("WHEEL_FRONT_RIGHT", [-0.03, -0.01, 0.0]));
    let parts = [
        part("AXLE_FRONT_RIGHT_UP", [-0.04, 0.07, 0.18]).with_child(carrier),
        part("AXLE_FRONT_RIGHT_DOWN", [-0.04, 0.04, 0.18])
            .with_child(part("Spring1_1_GRE1", [-0.05, 0.0, 0.0])),
        part("Spring1_2", [-0.09, 0.12, 0.18]),
    ];
    Posed::new(CarModel::Buggy, parts, [lift; 6])
}

#[test]
fn the_buggys_wheel_rises_upright_until_its_arm_reaches_the_stop() {
    let posed = wishbone(0.03);
    assert_near(posed.origin("WHEEL_FRONT_RIGHT").y, 0.05 + 0.03, 1e-5);
    assert_near(
        posed.direction("WHEEL_FRONT_RIGHT", [0.0, 1.0, 0.0]).y,
        1.0,
        1e-6,
    );
    assert_near(
        wishbone(0.5)
            .direction("AXLE_FRONT_RIGHT_DOWN", [-1.0, 0.0, 0.0])
            .y,
        0.62_f32.sin(),
        1e-5,
    );
}

#[test]
fn the_halves_of_a_shock_absorber_stay_in_line_without_stretching_or_flipping() {
    let posed = wishbone(0.03);
    let upwards = (posed.origin("Spring1_2") - posed.origin("Spring1_1_GRE1")).normalize();
    assert!(upwards.x.abs() > 0.01);
    for half in ["Spring1_1_GRE1", "Spring1_2"] {
        assert_near(
            (posed.direction(half, [0.0, 1.0, 0.0]) - upwards).norm(),
            0.0,
            1e-5,
        );
    }
}

#[test]
fn the_overkills_shock_absorber_stretches_to_follow_its_axle() {
    let strut = Node::group("SPRING_FRONT_1")
        .at(Transform::at([0.15, 0.14, 0.15]).rotated([90.0, 0.0, 0.0]));
    let posed = Posed::new(
        CarModel::Overkill,
        [axle_with_wheels("FRONT", [0.0, 0.06, 0.06], 0.09), strut],
        [-0.03; 6],
    );
    assert_near(
        (posed.point("SPRING_FRONT_1", [0.0, 0.0, 0.08]) - posed.origin("WHEEL_FRONT_LEFT")).norm(),
        0.0,
        1e-5,
    );
    assert_near(
        posed.direction("SPRING_FRONT_1", [1.0, 0.0, 0.0]).norm(),
        1.0,
        1e-5,
    );
}

#[test]
fn wheels_steer_once_and_roll_forwards() {
    let support = part("AXLE_FRONT_LEFT_SUPPORT", [0.13, 0.06, 0.15])
        .with_child(part("WHEEL_FRONT_LEFT", [0.02, 0.0, 0.0]));
    let loose = ["WHEEL_FRONT_RIGHT", "WHEEL_REAR_LEFT", "WHEEL_MIDDLE_LEFT"]
        .map(|name| part(name, [0.0; 3]));
    let mut posed = Posed::new(
        CarModel::Hummer,
        loose.into_iter().chain([support]),
        [0.0; 6],
    );
    posed.stance.steering = 0.5;
    posed.stance.spins = [std::f32::consts::FRAC_PI_2; 6];
    for (name, angle) in [
        ("WHEEL_FRONT_LEFT", 0.5),
        ("WHEEL_FRONT_RIGHT", 0.5),
        ("WHEEL_REAR_LEFT", 0.0),
        ("WHEEL_MIDDLE_LEFT", 0.15),
    ] {
        assert_near(
            (posed.direction(name, [0.0, 1.0, 0.0]) - rccars_sim::heading(angle)).norm(),
            0.0,
            1e-5,
        );
    }
}
