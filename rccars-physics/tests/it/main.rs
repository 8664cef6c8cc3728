//! The physics, tested through its public interface on small tracks of its own.

mod controls;
mod fixture;
mod handling;
mod meetings;
mod queries;
mod recovery;
mod rough_ground;
mod settings;
mod water;
