//! One number for the whole state of a race, and one for the data that it is simulated from.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3;

use super::Race;
use crate::digest::digest;

impl Race {
    /// A hash of the exact state of the clock, cars, drivers and world, for telling whether two
    /// races have parted ways. The same race gives the same hash on any machine.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = PortableHasher(Xxh3::new());
        (self.ticks, self.timeline, &self.ranking).hash(&mut hasher);
        (&self.cars, &self.players, &self.opponents).hash(&mut hasher);
        self.world.hash(&mut hasher);
        hasher.finish()
    }

    /// A hash of everything that the simulation has read from the install: the ground, water and
    /// route, all three cars, the camera, the opponents' laps, and the props, characters and
    /// traffic. Pictures, sounds, names and the way that a file is spelt are not in it.
    ///
    /// Two races with the same set-up and digest answer the same pedals alike, on any machine.
    /// Another version of the engine may give another digest for the same files.
    pub fn digest(&self) -> u64 {
        digest(&(&self.assets, &self.line_up, &self.first_world))
    }
}

/// Takes integers in one byte order and size, where the standard ones follow the machine.
struct PortableHasher(Xxh3);

impl Hasher for PortableHasher {
    fn finish(&self) -> u64 {
        self.0.digest()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn write_u16(&mut self, value: u16) {
        self.write(&value.to_le_bytes());
    }

    fn write_u32(&mut self, value: u32) {
        self.write(&value.to_le_bytes());
    }

    fn write_u64(&mut self, value: u64) {
        self.write(&value.to_le_bytes());
    }

    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }
}
