//! The three cars: their models at three levels of detail, paints, tyres and antennas.
//!
//! The physics measures each model's hubs and outer box, so moving those changes the handling.

mod antenna;
mod buggy;
mod hull;
mod paint;
mod pickup;
mod six_wheeler;
mod suspension;
mod trim;
mod upgrades;
mod wheel;

use rccars_formats::catalog::CarModel;
use rccars_formats::scene::{self, Node};

use crate::Registry;
use crate::kit::{Mesh, ModelBuilder, Part, Vec3, shapes};

/// How much of a car is modelled.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Full,
    Reduced,
    Distant,
}

impl Detail {
    /// The sides of a round part that has `full` of them at full detail.
    fn sides(self, full: usize) -> usize {
        match self {
            Self::Full => full,
            Self::Reduced => (full * 3 / 5).max(3),
            Self::Distant => (full * 2 / 5).max(3),
        }
    }

    /// A part too small to see from afar.
    fn fine(self, mesh: Mesh) -> Mesh {
        if self == Self::Full {
            mesh
        } else {
            Mesh::new()
        }
    }

    /// A bent tube of one thickness.
    fn pipe(self, points: &[[f32; 3]], radius: f32) -> Mesh {
        let stations: Vec<_> = points.iter().map(|&point| (point.into(), radius)).collect();
        shapes::tube(&stations, self.sides(6))
    }
}

/// The description of one car.
struct Design {
    /// The painted parts, unwrapped: those of the first paint page, then any of the second.
    panels: fn() -> Vec<Mesh>,
    /// Everything else but the antenna.
    fittings: fn(Detail) -> Vec<Part>,
    livery: paint::Livery,
    antenna_mount: Vec3,
    /// The antenna's length in metres. It must match the antenna's settings.
    antenna_length: f32,
}

fn design(car: CarModel) -> &'static Design {
    match car {
        CarModel::Overkill => &pickup::DESIGN,
        CarModel::Buggy => &buggy::DESIGN,
        CarModel::Hummer => &six_wheeler::DESIGN,
    }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.scene("RCCarsDB/Car.sb", || CarModel::ALL.map(folder).into());
    trim::register(registry);
    wheel::register(registry);
    for car in CarModel::ALL {
        paint::register(registry, car);
        antenna::register(registry, car);
    }
}

fn folder(car: CarModel) -> Node {
    let levels = [
        ("", Detail::Full),
        ("LOD1", Detail::Reduced),
        ("LOD2", Detail::Distant),
    ];
    Node::folder(car.key_prefix())
        .with_children(levels.map(|(suffix, detail)| model(car, suffix, detail)))
        .with_child(antenna::model(car))
}

fn model(car: CarModel, suffix: &str, detail: Detail) -> Node {
    let design = design(car);
    let pages = (design.panels)()
        .into_iter()
        .zip(paint::shipped_textures(car));
    let shell = Part::new(
        "ENVIR_CAR_BODY_body",
        pages.map(|(mesh, page)| mesh.textured(page)).collect(),
    )
    .edited(|node| node.with_material_flags(scene::Mesh::ENVIRONMENT_MAP));
    let root = Part::group("CAR")
        .with(Part::group("ENVIR_CAR_BODY").with(shell))
        .with_all((design.fittings)(detail))
        .with(antenna::stand_in(design));
    let script = format!(
        "Section Keys \"Geometry\"\r\n typeCar(int) = {}\r\nEnd\r\n",
        car.index()
    );
    ModelBuilder::new(format!("{}{suffix}", car.model_name()))
        .build(root)
        .with_child(Node::script("Params", script))
}

#[cfg(test)]
mod tests {
    use rccars_formats::Warnings;
    use rccars_formats::scene::Scene;
    use rccars_physics::CarParams;
    use rccars_physics::car::find_part;

    use super::*;

    #[test]
    fn every_car_of_the_install_loads_with_its_left_wheels_on_the_left() {
        let install = crate::test_install();
        let cars = install.parse(CarParams::SCENE, Scene::parse).unwrap();
        for car in CarModel::ALL {
            let params = CarParams::load(&install, &cars, car, &mut Warnings::new()).unwrap();
            for (found, original) in params
                .shape
                .hubs
                .iter()
                .zip(&CarParams::stock(car).shape.hubs)
            {
                assert!(
                    (found - original).amax() < 0.015,
                    "{car}: {found} for {original}"
                );
            }
        }
    }

    #[test]
    fn the_demo_cars_have_the_original_tuning_and_keep_their_size() {
        let install = crate::install();
        let cars = install.parse(CarParams::SCENE, Scene::parse).unwrap();
        let sizes = [
            [0.386, 0.45, 0.5],
            [0.36, 0.449, 0.53],
            [0.404, 0.463, 0.535],
        ];
        for (car, size) in CarModel::ALL.into_iter().zip(sizes) {
            let mut warnings = Warnings::new();
            let params = CarParams::load(&install, &cars, car, &mut warnings).unwrap();
            let stock = CarParams::stock(car);
            assert_eq!(warnings.iter().next(), None);
            assert_eq!(
                (params.springs, params.upgrades),
                (stock.springs, stock.upgrades)
            );
            assert_eq!(
                params.tuning(Default::default()),
                stock.tuning(Default::default())
            );
            assert!(
                (params.shape.size - Vec3::from(size)).amax() < 1e-3,
                "{car}: {}",
                params.shape.size
            );
        }
    }

    #[test]
    fn each_level_of_detail_is_lighter_and_keeps_the_rig() {
        let cars = Scene::new(CarModel::ALL.map(folder));
        for car in CarModel::ALL {
            let counts = ["", "LOD1", "LOD2"].map(|suffix| {
                let model = cars
                    .model(&format!("{}{suffix}", car.model_name()))
                    .unwrap();
                for node in [
                    "WHEEL_REAR_LEFT",
                    "booster_4_end",
                    "compressor_1",
                    "ANTENNA",
                ] {
                    assert!(
                        find_part(&model, node).is_some(),
                        "{car}{suffix} lacks {node}"
                    );
                }
                model
                    .meshes
                    .iter()
                    .map(|mesh| mesh.mesh.faces.len())
                    .sum::<usize>()
            });
            assert!((3500..6500).contains(&counts[0]), "{car}: {counts:?}");
            assert!(
                counts[1] * 10 < counts[0] * 6 && counts[2] < counts[1],
                "{car}: {counts:?}"
            );
        }
    }
}
