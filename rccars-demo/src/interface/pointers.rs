//! What shows the way: the direction arrow, the checkpoint sign and the map's markers.

use super::sketch::{Shape, Sketch};
use super::{AMBER, GREEN, NAVY, ORANGE, RED, SILVER, register_art};
use crate::Registry;
use crate::kit::{Color, Mesh, ModelBuilder, Part, vec3};

const ARROW_TEXTURE: &str = "coc_str_2";

pub(super) fn register(registry: &mut Registry) {
    for (set, color) in [(2, GREEN), (3, RED)] {
        for frame in 0..3 {
            register_art(
                registry,
                &format!("cp_ar_{set}_f{}", frame + 1),
                move || sign(color, frame),
            );
        }
    }
    register_art(registry, "map_cp", checkpoint_markers);
    register_art(registry, "map_arrow", car_markers);
    register_art(registry, "overtaking", bracket);
    register_art(registry, ARROW_TEXTURE, arrow_paint);
    registry.scene("RCCarsDB/cockpit.sb", || {
        let chevrons = [
            ("extru9", "extru9_2_body", -0.414),
            ("extru9_3", "extru9_1_body", -0.114),
        ];
        let parts = chevrons
            .into_iter()
            .flat_map(|(top_name, sides_name, tip)| {
                let [top, sides] = chevron(tip).map(|mesh| mesh.textured(ARROW_TEXTURE));
                [Part::new(top_name, top), Part::new(sides_name, sides)]
            });
        vec![ModelBuilder::new("Arrow").build(Part::group("arrow").with_all(parts))]
    });
}

/// Three chevrons that light up downwards in turn.
fn sign(color: Color, lit: u8) -> Sketch {
    let mut art = Sketch::new([128, 128], 2);
    art.fill(
        &Shape::oval([64.0, 120.0], [18.0, 2.5]),
        NAVY.with_alpha(0.3),
    );
    for row in 0..3 {
        let outline = [
            [-17.0, 0.0],
            [0.0, 11.0],
            [17.0, 0.0],
            [17.0, 10.0],
            [0.0, 21.0],
            [-17.0, 10.0],
        ];
        let shape = Shape::polygon(outline).moved([64.0, 40.0 + 16.0 * f32::from(row)]);
        let light = if row == lit { 0.65 } else { 0.1 };
        art.outlined(&shape, 1.2, &[color.mix(Color::WHITE, light), color]);
    }
    art
}

fn checkpoint_markers() -> Sketch {
    let mut art = Sketch::new([64, 32], 2);
    art.outlined(&Shape::circle([16.0, 16.0], 10.0), 4.0, &[AMBER, ORANGE]);
    art.fill(&Shape::circle([48.0, 16.0], 13.0), GREEN.with_alpha(0.55));
    art.stroke(&Shape::circle([48.0, 16.0], 13.0), 2.0, Color::WHITE);
    art
}

fn car_markers() -> Sketch {
    let mut art = Sketch::new([64, 32], 2);
    let dart = |size: f32| {
        Shape::polygon(
            [[0.0, -12.0], [9.0, 11.0], [0.0, 6.0], [-9.0, 11.0]]
                .map(|point| point.map(|along| along * size)),
        )
    };
    art.outlined(&dart(1.0).moved([16.0, 16.0]), 2.5, &[Color::WHITE, AMBER]);
    art.outlined(
        &dart(0.72).moved([48.0, 16.0]),
        2.5,
        &[Color::hex(0x5C_C8FF)],
    );
    art
}

fn bracket() -> Sketch {
    let mut art = Sketch::new([128, 128], 2);
    let curve = Shape::arc([150.0, 65.0], 92.0, [245.0, 295.0]);
    art.stroke(&curve, 5.0, NAVY.with_alpha(0.45));
    art.stroke(&curve, 2.0, Color::WHITE.with_alpha(0.7));
    art
}

/// The top of a chevron on the left, and its sides on the right.
fn arrow_paint() -> Sketch {
    let mut art = Sketch::new([32, 32], 1);
    art.shade(
        &Shape::rounded([-2.0, -2.0, 16.0, 34.0], 1.0),
        &[Color::WHITE, Color::grey(0.78)],
    );
    art.shade(
        &Shape::rounded([16.0, -2.0, 34.0, 34.0], 1.0),
        &[SILVER, NAVY, NAVY],
    );
    art
}

/// The top and the sides of a chevron that points to -Z, with its tip at `tip`.
fn chevron(tip: f32) -> [Mesh; 2] {
    const LENGTH: f32 = 0.395;
    const HEIGHTS: [f32; 2] = [0.246, 0.19];
    let outline = [
        [0.0, 0.0],
        [-0.25, 0.22],
        [-0.25, LENGTH],
        [0.0, 0.175],
        [0.25, LENGTH],
        [0.25, 0.22],
    ];
    let at = |corner: usize, level: usize| {
        vec3(
            outline[corner % 6][0],
            HEIGHTS[level],
            tip + outline[corner % 6][1],
        )
    };
    let mut top = Mesh::new();
    let mut sides = Mesh::new();
    for wing in [[0, 1, 2, 3], [0, 3, 4, 5]] {
        top.quad(
            wing.map(|corner| at(corner, 0)),
            wing.map(|corner| [0.25, 0.05 + 0.9 * outline[corner][1] / LENGTH]),
        );
    }
    for edge in 0..outline.len() {
        let uvs = [0.05, 0.95, 0.95, 0.05].map(|v| [0.75, v]);
        sides.quad(
            [at(edge, 0), at(edge, 1), at(edge + 1, 1), at(edge + 1, 0)],
            uvs,
        );
    }
    [top, sides]
}
