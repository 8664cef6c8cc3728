use nalgebra::Vector3;
use rccars_fx::draw::{Camera, Rect, SeaCorner};

use super::*;

const EYE: Point3<f32> = Point3::new(3.0, 0.5, -7.0);

/// A patch as the shader reads it.
#[derive(Debug)]
struct ReadPatch {
    corners: [Corner; 3],
    edge_steps: [f32; 3],
}

fn cut_square(half_side: f32) -> Vec<ReadPatch> {
    let corner =
        |x: f32, z: f32| SeaCorner::new([x * half_side, 0.0, z * half_side], 0.0, [0.0; 2]);
    let corners = [
        corner(-1.0, -1.0),
        corner(-1.0, 1.0),
        corner(1.0, 1.0),
        corner(1.0, -1.0),
    ];
    cut(&corners, &[[0, 1, 2], [0, 2, 3]])
}

fn cut(corners: &[SeaCorner], triangles: &[[u32; 3]]) -> Vec<ReadPatch> {
    let view = View::new(
        Camera::new(EYE, Vector3::z()),
        Rect::new(0.0, 0.0, 16.0, 9.0),
    );
    let mut mesh = SeaMesh::default();
    let mut triangles: Vec<_> = triangles
        .iter()
        .map(|triangle| triangle.map(|index| corners[index as usize]))
        .collect();
    mesh.add_tile(&mut triangles);
    let mut memory = vec![0; 1 << 20];
    let mut stream = Stream::new(&mut memory);
    stream.push(b"earlier records");
    let mut patches = Patches::default();
    patches.cut(
        &mesh,
        &Tessellation::new(&view, &Sea::default(), 1.0),
        &mut stream,
    );

    let corner = |word: u32| {
        bytemuck::pod_read_unaligned(&memory[(word & !7) as usize..][..size_of::<Corner>()])
    };
    let read = |patch: &Patch| ReadPatch {
        corners: patch.map(corner),
        edge_steps: patch.map(|word| (1 << (word & 7)) as f32),
    };
    patches.sorted().iter().map(read).collect()
}

#[test]
fn vertices_are_close_near_the_eye_and_spread_with_distance() {
    let patches = cut_square(256.0);
    assert!(
        (100..3000).contains(&patches.len()),
        "{} patches",
        patches.len()
    );
    for patch in &patches {
        for (opposite, steps) in patch.edge_steps.iter().enumerate() {
            let [from, to] =
                [1, 2].map(|next| Point3::from(patch.corners[(opposite + next) % 3].position));
            let wanted = (0.02 * (nalgebra::center(&from, &to) - EYE).norm()).max(0.15);
            assert!((to - from).norm() / steps <= 1.42 * wanted, "{patch:?}");
        }
    }
}

#[test]
fn patches_go_from_coarse_to_fine_and_then_from_far_to_near() {
    let rank = |patch: &ReadPatch| {
        let distances = patch
            .corners
            .map(|corner| (Point3::from(corner.position) - EYE).norm());
        assert_eq!(distances[0], distances.into_iter().fold(0.0, f32::max));
        (
            patch.edge_steps.into_iter().fold(0.0, f32::max),
            distances[0],
        )
    };
    // A strip of triangles 1 m long that leads away from the eye.
    let corner = |index: u8| {
        SeaCorner::new(
            [3.0 + f32::from(index % 2), 0.0, f32::from(index / 2)],
            0.0,
            [0.0; 2],
        )
    };
    let corners: Vec<_> = (0..202).map(corner).collect();
    let triangles: Vec<_> = (0..200)
        .map(|first| [first, first + 1, first + 2])
        .collect();
    let ranks: Vec<_> = cut(&corners, &triangles).iter().map(rank).collect();
    assert_eq!(ranks.len(), 200);
    assert_eq!([ranks[0].0, ranks[199].0], [1.0, 8.0]);
    for pair in ranks.windows(2) {
        let [(first_steps, first_distance), (steps, distance)] = [pair[0], pair[1]];
        assert!(first_steps <= steps, "{pair:?}");
        assert!(
            first_steps < steps || distance < 1.04 * first_distance,
            "{pair:?}"
        );
    }
}

#[test]
fn absurd_triangles_cost_bounded_work() {
    assert!(cut_square(f32::NAN).is_empty());
    assert!(cut_square(f32::INFINITY).is_empty());
    assert!(cut_square(1e15).len() <= MOST_CUTS as usize + 2);
}
