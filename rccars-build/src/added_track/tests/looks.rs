//! Light, colours and pictures.

use rccars_formats::Textures;
use rccars_formats::csi::Image;

use super::*;
use crate::track::Photographer;
use crate::{Color, Picture, encode_png};

/// The middle 10 m of the track from above, at 10 pixels to the metre.
fn from_above(install: &Install) -> Picture {
    let scene = install.parse("RCCarsDB/yard.sb", Scene::parse).unwrap();
    let photographer = Photographer::new(&scene, &Textures::new(install, "")).unwrap();
    photographer.plan(
        [100; 2],
        &|point| point.map(|metres| 10.0 * metres + 50.0),
        Color::BLACK,
    )
}

#[test]
fn a_road_in_the_plane_of_the_ground_lies_over_it_and_a_crate_stays() {
    let mut file = yard();
    file.mesh("Road", &plane(4.0).flipped(), "Asphalt");
    file.mesh("Crate", &block(1.0, 1.0, 1.0).at(4.0, 0.0, 0.0), "Wood");
    let assets = assets(&file);
    let road = top(&assets, 0.5, 0.2);
    assert_eq!(road.surface, Some(Surface::Asphalt));
    assert!((0.003..0.01).contains(&road.point.y));
    assert_eq!(top(&assets, 4.0, 0.0).point.y, 1.0);
}

#[test]
fn tiles_that_only_overlap_at_their_rims_stay_level() {
    let mut file = yard();
    for x in [0.0, 2.0] {
        let strips = [(-1.0, 0.1), (0.0, 1.9), (1.0, 0.1)]
            .map(|(middle, width)| plane(1.0).stretched(width, 1.0, 2.0).at(middle, 0.0, 0.0));
        file.mesh("Tile", &Mesh::from_iter(strips).at(x, 1.0, 0.0), "Wood");
    }
    let assets = assets(&file);
    assert_eq!([0.0, 2.0].map(|x| top(&assets, x, 0.1).point.y), [1.0; 2]);
}

#[test]
fn a_tower_casts_its_shadow_away_from_the_sun_and_a_draft_has_none() {
    let mut file = yard();
    file.mesh("Tower", &block(2.0, 3.0, 2.0), "Stone");
    let settings = b"sun = { direction = 90, height = 45 }";
    let darkening = |generation: &Generation| {
        let picture = from_above(&modded(
            &file.to_bytes(),
            &[("tracks/yard.toml", settings)],
            generation,
        ));
        picture.pixel(25, 50).r / picture.pixel(75, 50).r
    };
    assert!(darkening(&Generation::default()) < 0.65);
    assert!(darkening(&Generation::default().draft()) > 0.85);
}

#[test]
fn a_smooth_mesh_has_no_seam_in_its_light() {
    let mut file = yard();
    file.mesh(
        "Hill",
        &crate::shapes::sphere(8.0, 10)
            .stretched(1.0, 0.3, 1.0)
            .smoothed(90.0),
        "Stone",
    );
    let settings = b"sky = 'sunset'";
    let picture = from_above(&modded(
        &file.to_bytes(),
        &[("tracks/yard.toml", settings)],
        &Generation::default().draft(),
    ));
    let row: Vec<_> = (5..95).map(|x| picture.pixel(x, 37).r).collect();
    assert!(row[0] - row[89] > 0.1, "{row:?}");
    assert!(
        row.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.02),
        "{row:?}"
    );
}

#[test]
fn linear_colours_pictures_and_unwired_paint_all_show() {
    let mut file = yard();
    let patch = |x| plane(2.0).at(x, 0.5, 0.0);
    file.mesh("Plain", &patch(-3.0), "Orange");
    file.json["materials"][1]["pbrMetallicRoughness"] =
        json!({ "baseColorFactor": [1.0, 0.214, 0.0, 1.0] });
    file.mesh("Textured", &patch(0.0), "Blue");
    file.paint_last("../my%20pictures/b%C5%82%C4%99kit.png");
    file.mesh("Painted", &patch(3.0), "White");
    for (set, color) in [("COLOR_0", Vec3::repeat(1.0)), ("COLOR_1", Vec3::y())] {
        file.json["meshes"][3]["primitives"][0]["attributes"][set] =
            file.accessor([color; 6]).into();
    }
    let blue = encode_png(&Image::filled(3, 5, [0, 0, 255, 255])).unwrap();
    let install = modded(
        &file.to_bytes(),
        &[("My Pictures/błękit.png", &blue)],
        &Generation::default().draft(),
    );
    let picture = from_above(&install);
    let [orange, blue, green] = [20, 50, 80].map(|x| picture.pixel(x, 50));
    assert!((orange.g / orange.r - 0.5).abs() < 0.03, "{orange:?}");
    assert_eq!(
        [blue, green].map(|color| color.to_bytes().map(|part| part > 128)),
        [[false, false, true, true], [false, true, false, true]]
    );
}

#[test]
fn the_map_marks_the_checkpoints_where_the_cockpit_expects_them() {
    let install = draft(&yard());
    let assets = load(&install).unwrap();
    let map = assets.info().map.as_ref().unwrap();
    assert_eq!(map.projection, None);
    let picture = Textures::new(&install, "")
        .load(&map.texture)
        .unwrap()
        .decode();
    // The route is centred, at 2.6 texels to the metre.
    assert_eq!(picture.pixel(256 + 26, 256), [0xFF, 0x8A, 0x1C, 0xFF]);
}
