//! Track queries, the car model and prop bodies of the rccars engine.
//!
//! Lengths are in metres, times in seconds and angles in radians. Space is right-handed with Y up;
//! a car's nose is +Z and its left +X. The same calls give the same bits on every machine.
//!
//! ```
//! use rccars_formats::catalog::CarModel;
//! use rccars_physics::{Car, CarParams, Input, Placement, Role, TrackBuilder};
//!
//! let track = TrackBuilder::new().plane(100.0, None).build();
//! let mut car = Car::new(CarParams::stock(CarModel::Buggy), Role::Player);
//! car.place(&track, Placement::default());
//! car.settle(&track);
//! for _ in 0..120 {
//!     car.step(&track, &Input::FORWARD, 1.0 / 60.0);
//! }
//! assert!(car.origin().z > 5.0);
//! ```

mod body;
pub mod car;
mod geometry;

pub mod impulse;
pub mod prop;
mod simd;
pub mod track;

pub use body::{BodyState, GRAVITY, RigidBody};
pub use car::{Car, CarParams, CarStats, Input, Placement, Role, Steering, Upgrades};
pub use geometry::{Bounds, KMH, MAX_COORDINATE, Sphere, UP, Vec3};
/// The version whose types are in the engine's interfaces.
pub use nalgebra;
pub use track::{RayHit, Surface, Touch, Track, TrackBuilder};
