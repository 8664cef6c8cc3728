//! Tests that need a whole install: the one in `RCCARS_GAME_DIR`, or else the built-in content.

mod around_the_race;
mod checkpoints;
mod digest;
mod lineage;
mod race;
mod world;
