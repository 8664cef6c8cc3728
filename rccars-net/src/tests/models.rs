//! The glTF files of a small added track and an added car.

use rccars_build::Part;
use rccars_build::gltf::write_parts;
use rccars_build::math::{direction, vec3};
use rccars_build::shapes::{block, cuboid, quad};

/// A lawn with four checkpoints this many metres from its middle.
pub(crate) fn yard(radius: f32) -> Vec<u8> {
    let lawn = quad(
        [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].map(|[x, z]| vec3(x, 0.0, z) * 10.0),
    );
    let checkpoint = |number: u8| {
        Part::group(format!("cp_{number}")).at(direction(90.0 * f32::from(number), 0.0) * radius)
    };
    let parts: Vec<_> = (1..=4)
        .map(checkpoint)
        .chain([Part::new("lawn", lawn.textured("grass"))])
        .collect();
    write_parts("Yard", &parts, &|_| Ok(None)).unwrap()
}

pub(crate) fn van() -> Vec<u8> {
    let wheel = |[x, z]: [f32; 2]| {
        Part::new("wheel", cuboid(0.3, 0.8, 0.8).textured("rubber")).at(vec3(x, 0.4, z))
    };
    let mut parts = Vec::from([[1.0, 1.3], [-1.0, 1.3], [1.0, -1.3], [-1.0, -1.3]].map(wheel));
    parts.push(Part::new(
        "body",
        block(1.6, 1.0, 4.0).at(0.0, 0.5, 0.0).textured("paint"),
    ));
    write_parts("Van", &parts, &|_| Ok(None)).unwrap()
}
