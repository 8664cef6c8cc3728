//! The physics, tested through its public interface on small tracks of its own.

/// An `Input` with some of its fields changed.
macro_rules! with {
    ($base:expr, $($field:ident = $value:expr),+) => {{
        let mut input = $base;
        $(input.$field = $value;)+
        input
    }};
}

mod added;
mod collisions;
mod controls;
mod fixture;
mod handling;
mod queries;
mod recovery;
mod rough_ground;
mod settings;
mod thin_layers;
mod water;
