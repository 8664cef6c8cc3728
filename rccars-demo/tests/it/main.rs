//! Tests that need a whole install: the one in `RCCARS_GAME_DIR`, or else the built-in content.

mod checkpoints;
mod digest;
mod lineage;
mod race;
mod soak;
mod world;
