//! Where the links of the suspension put the drawn wheels.

use rccars_formats::scene::Scene;
use rccars_physics::Car;
use rccars_physics::car::find_part;

use super::*;

/// A car that has stood for a second, and the middle of each drawn tyre less its physical hub.
fn parked(model: CarModel) -> (Car, Vec<Vec3>) {
    let mut show = Show::alone(model);
    for _ in 0..TICKS_PER_SECOND {
        show.step(&TickInput::new(Pedals::PARKED));
    }
    let car = show.race.cars()[0].car().clone();
    let view = show.draw(1.0);
    let tyres: Vec<_> = view
        .draws()
        .iter()
        .filter(|draw| texture_of(draw).starts_with("tire"))
        .flat_map(|draw| corners(view, draw))
        .collect();
    let hubs: Vec<_> = car
        .wheels()
        .iter()
        .map(|wheel| wheel.centre(car.body()))
        .collect();
    let offset = |hub: &Vec3| {
        // A spare tyre on the body belongs to no hub.
        let own = tyres.iter().filter(|corner| {
            (*corner - hub).norm() < 0.12
                && hubs
                    .iter()
                    .all(|other| (*corner - hub).norm() <= (*corner - other).norm())
        });
        Bounds::of(own.copied()).centre() - hub
    };
    let offsets = hubs.iter().map(offset).collect();
    (car, offsets)
}

#[test]
fn the_axles_put_each_drawn_wheel_where_the_physics_has_it() {
    for model in [CarModel::Overkill, CarModel::Hummer] {
        for offset in parked(model).1 {
            // An axle that hangs on its stop leaves the wheel a little high, but none may sink.
            assert!((-0.005..0.012).contains(&offset.y), "{model}: {offset}");
            assert!(offset.norm() < 0.03, "{model}: {offset}");
        }
    }
}

#[test]
fn the_buggys_wheel_is_drawn_high_by_just_what_its_arm_cannot_reach() {
    let install = rccars_demo::test_install();
    let scene = install.parse("RCCarsDB/Car.sb", Scene::parse).unwrap();
    let model = scene.model("Car2").unwrap();
    let pivot = |name: String| {
        Vec3::from(
            model.meshes[find_part(&model, &name).unwrap()]
                .world
                .position(),
        )
    };
    let springs = Sliders::load(&install, "springs2").unwrap().unwrap();
    let stop = springs
        .get("angleProcDownMax")
        .unwrap()
        .remap(0.0, 90.0)
        .to_radians();

    let (car, offsets) = parked(CarModel::Buggy);
    let corners = ["FRONT_LEFT", "FRONT_RIGHT", "REAR_LEFT", "REAR_RIGHT"];
    for ((corner, wheel), offset) in corners.into_iter().zip(car.wheels()).zip(offsets) {
        let arm = pivot(format!("AXLE_{corner}_WHEEL")) - pivot(format!("AXLE_{corner}_UP"));
        let lowest = arm.y * (stop.cos() - 1.0) - arm.x.abs() * stop.sin();
        let out_of_reach = (lowest - car.params().wheel_lift(wheel.length)).max(0.0);
        let height = car.body().to_local(offset).y;
        assert!(
            (height - out_of_reach).abs() < 0.0005,
            "{corner}: {height} m high for {out_of_reach}, {offset}"
        );
        assert!(
            offset.norm() < 0.03,
            "{corner}: {height} m high for {out_of_reach}, {offset}"
        );
    }
}
