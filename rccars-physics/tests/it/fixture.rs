//! Cars and ground that the tests share.

use nalgebra::UnitQuaternion;
use rccars_formats::catalog::CarModel;
use rccars_formats::scene::{Mesh, Role as Layer};
use rccars_physics::{
    BodyState, Car, CarParams, Input, KMH, Placement, Role, Steering, Surface, Track, TrackBuilder,
    Vec3,
};

pub(crate) const TICK: f32 = 1.0 / 60.0;
pub(crate) const LEFT: Steering = Steering::Original(1.0);

/// A stock car with the fastest turbo charge, for which the known figures hold.
pub(crate) fn params(model: CarModel) -> CarParams {
    let mut params = CarParams::stock(model);
    params.engine.turbo_charge = 1.5;
    params.engine.turbo_charge_range = [1.5 * 0.85, 1.5 * 1.3];
    params
}

pub(crate) fn plane() -> TrackBuilder {
    TrackBuilder::new().plane(400.0, Some(Surface::Asphalt))
}

/// Ground through the origin that rises along +Z.
pub(crate) fn slope(degrees: f32) -> TrackBuilder {
    let rise = libm::tanf(degrees.to_radians());
    let corners = [
        [-200.0, -200.0],
        [-200.0, 200.0],
        [200.0, 200.0],
        [200.0, -200.0],
    ];
    TrackBuilder::new().quad(
        corners.map(|[x, z]| Vec3::new(x, z * rise, z)),
        Some(Surface::Asphalt),
    )
}

/// A mesh of triangles that have the base texture with id `texture`.
pub(crate) fn mesh(triangles: &[[[f32; 3]; 3]], texture: u32) -> Mesh {
    let mut mesh = Mesh::default();
    for triangle in triangles {
        let corners = triangle.map(|corner| mesh.add_position(corner));
        mesh.add_triangle(corners, &[(Layer::BASE, texture, [[0.0; 2]; 3])]);
    }
    mesh
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "found {found}, expected {expected} ± {tolerance}"
    );
}

/// A car on a track.
pub(crate) struct Rig {
    pub(crate) track: Track,
    pub(crate) car: Car,
}

impl Rig {
    /// A player's car, settled at the origin and facing +Z.
    pub(crate) fn new(model: CarModel, track: TrackBuilder) -> Self {
        Self::with_params(params(model), track)
    }

    pub(crate) fn with_params(params: CarParams, track: TrackBuilder) -> Self {
        let track = track.build();
        let mut car = Car::new(params, Role::Player);
        car.place(&track, Placement::default());
        car.settle(&track);
        Self { track, car }
    }

    pub(crate) fn step(&mut self, input: Input) {
        self.car.step(&self.track, &input, TICK);
    }

    pub(crate) fn run(&mut self, input: Input, seconds: f32) -> &mut Self {
        for _ in 0..(seconds / TICK).round() as u32 {
            self.step(input);
        }
        self
    }

    /// The seconds of `input` after which `done` holds.
    #[track_caller]
    pub(crate) fn time_until(
        &mut self,
        input: Input,
        mut done: impl FnMut(&mut Car) -> bool,
    ) -> f32 {
        let ticks = (1..3600_u16).find(|_| {
            self.step(input);
            done(&mut self.car)
        });
        f32::from(ticks.expect("it happens within a minute")) * TICK
    }

    pub(crate) fn kmh(&self) -> f32 {
        self.car.speed().copysign(self.car.forward_speed()) * KMH
    }

    /// Holds the car still with its centre of mass at `position`, rolled about Z.
    pub(crate) fn put(&mut self, position: Vec3, roll_degrees: f32) {
        let rotation = UnitQuaternion::from_axis_angle(&Vec3::z_axis(), roll_degrees.to_radians());
        self.car
            .set_body_state(BodyState::at_rest(position, rotation));
    }
}
