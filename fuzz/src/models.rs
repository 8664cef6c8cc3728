//! The glTF files of a small track and a car.

use std::sync::LazyLock;

use rccars_build::Part;
use rccars_build::gltf::write_parts;
use rccars_build::math::{direction, vec3};
use rccars_build::shapes::{block, cuboid};
use rccars_formats::csi::Image;

/// A lawn with four checkpoints and an object of each kind.
pub static TRACK: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut parts = vec![Part::new("lawn", cuboid(20.0, 0.1, 20.0).textured("grass"))];
    for number in 1..=4_u8 {
        let place = direction(90.0 * f32::from(number), 0.0) * 6.0;
        parts.push(Part::group(format!("cp_{number}")).at(place));
    }
    for name in ["water", "sky", "reset", "prop_box"] {
        parts.push(Part::new(name, block(1.0, 1.0, 1.0).textured("wood")));
    }
    write("Track", &parts)
});

/// A box on four wheels.
pub static CAR: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let body = block(1.6, 1.0, 4.0).at(0.0, 0.5, 0.0).textured("paint");
    let mut parts = vec![Part::new("body", body)];
    for [x, z] in [[1.0, 1.3], [-1.0, 1.3], [1.0, -1.3], [-1.0, -1.3]] {
        let wheel = cuboid(0.3, 0.8, 0.8).textured("rubber");
        parts.push(Part::new("wheel", wheel).at(vec3(x, 0.4, z)));
    }
    write("Car", &parts)
});

fn write(name: &str, parts: &[Part]) -> Vec<u8> {
    write_parts(name, parts, &|_| Ok(Some(Image::filled(2, 2, [200; 4])))).unwrap()
}
