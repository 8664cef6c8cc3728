//! How every track must look, and that its decoration misleads no driver.

use std::sync::LazyLock;

use rccars_build::track::{Fog, Photographer};
use rccars_formats::Textures;
use rccars_formats::scene::Scene;
use rccars_physics::UP;
use rccars_sim::driver::{Lane, RacingLine};

use super::DESIGNS;
use super::tests::{INSTALL, tracks};
use crate::kit::{Color, Vec3};

static SCENES: LazyLock<[Scene; 4]> = LazyLock::new(|| {
    DESIGNS.map(|design| {
        INSTALL
            .parse(&design.slot().scene_path(), Scene::parse)
            .unwrap()
    })
});

/// The middles of the faces in one of a scene's batches.
fn faces_of(scene: &Scene, batch: &str) -> Vec<Vec3> {
    let meshes = scene.meshes();
    let in_batch = meshes.iter().filter(|mesh| mesh.name().starts_with(batch));
    in_batch
        .flat_map(|mesh| mesh.triangles())
        .map(|face| face.positions.map(Vec3::from).iter().sum::<Vec3>() / 3.0)
        .collect()
}

fn photographer(scene: &Scene) -> Photographer {
    Photographer::new(scene, &Textures::new(&INSTALL, "English")).unwrap()
}

/// The pixels of a picture 192 wide, from a chase camera's height over `from` towards `to`.
fn view(photographer: &Photographer, from: Vec3, to: Vec3) -> Vec<Color> {
    let clear = Fog {
        color: Color::BLACK,
        density: 0.0,
    };
    let picture = photographer.view([192, 108], from + UP * 0.6, to + UP * 0.6, clear);
    (0..192 * 108)
        .map(|at| picture.pixel(at % 192, at / 192))
        .collect()
}

#[test]
fn everyday_things_line_the_whole_lap() {
    for ((design, _), scene) in tracks().zip(&*SCENES) {
        let faces = faces_of(scene, "things");
        for station in design
            .path()
            .stations(8.0)
            .iter()
            .filter(|station| !station.raised)
        {
            let reach = station.half_width + 3.0;
            let near = faces
                .iter()
                .filter(|&face| (face - station.position).norm() < reach)
                .count();
            assert!(
                near > 60,
                "{}: {near} faces at {:?}",
                design.scene,
                station.plan()
            );
        }
    }
}

#[test]
fn what_cars_pass_through_is_flat_where_they_drive_or_stands_at_something_solid() {
    let mut found = Vec::new();
    for ((design, assets), scene) in tracks().zip(&*SCENES) {
        let track = assets.track();
        let lap = design.path();
        let line = RacingLine::plan(track, assets.route().unwrap(), Lane::FREE);
        for face in faces_of(scene, "things") {
            if track.overlaps(face, 0.065) {
                continue;
            }
            let (station, aside) = lap.nearest(face.xz().into());
            let is_on_line = line
                .points()
                .iter()
                .any(|point| (point - face).norm() < 0.3);
            let is_on_route = aside < station.half_width - 0.5 && face.y > station.position.y - 1.0;
            if is_on_line || is_on_route {
                found.push(format!(
                    "{}: in the way at {:.0}, {:.0}",
                    design.scene, face.x, face.z
                ));
            }
        }
        let standing = faces_of(scene, "standing");
        assert!(
            standing.len() > 3000,
            "{}: {} faces",
            design.scene,
            standing.len()
        );
        for face in standing {
            let mut is_backed = false;
            track.visit_within(face, 1.2, |near| {
                is_backed |= track.triangles()[near.index()].normal().y < 0.7;
            });
            if !is_backed {
                found.push(format!(
                    "{}: in the open at {:.0}, {:.0}",
                    design.scene, face.x, face.z
                ));
            }
        }
    }
    found.dedup();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn checkpoints_and_the_finish_show_from_twenty_metres() {
    let is_orange =
        |pixel: &&Color| pixel.r > 0.9 && (0.35..0.55).contains(&pixel.g) && pixel.b < 0.2;
    let is_black = |pixel: &&Color| pixel.r.max(pixel.g).max(pixel.b) < 0.12;
    let mut faint = Vec::new();
    for ((design, _), scene) in tracks().zip(&*SCENES) {
        let photographer = photographer(scene);
        let lap = design.path();
        for (number, gate) in design.checkpoints(&lap).iter().enumerate() {
            let pixels = view(
                &photographer,
                lap.at(gate.along - 20.0).position,
                gate.position,
            );
            let shown = pixels
                .iter()
                .filter(if number == 0 { is_black } else { is_orange })
                .count();

            if shown < 80 {
                faint.push(format!("{}: {shown} pixels of gate {number}", design.scene));
            }
        }
    }
    assert!(faint.is_empty(), "{faint:#?}");
}

#[test]
fn the_mines_gallery_is_far_darker_than_its_canyon() {
    let photographer = photographer(&SCENES[1]);
    let lap = DESIGNS[1].path();
    let [outside, inside] = [[66.0, -22.0], [62.5, -2.0]].map(|point| {
        let along = lap.along(point);
        let pixels = view(
            &photographer,
            lap.at(along).position,
            lap.at(along + 5.0).position,
        );
        pixels
            .iter()
            .map(|pixel| pixel.r + pixel.g + pixel.b)
            .sum::<f32>()
    });
    assert!(
        (0.2..0.55).contains(&(inside / outside)),
        "{inside} against {outside}"
    );
}
