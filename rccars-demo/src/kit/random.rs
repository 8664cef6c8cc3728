//! Seeded random choices.

/// A small generator. The same seed gives the same sequence everywhere.
#[derive(Clone, Debug)]
pub(crate) struct Random(oorandom::Rand32);

impl Random {
    /// Starts the sequence of `seed`.
    pub(crate) fn new(seed: u32) -> Self {
        Self(oorandom::Rand32::new(seed.into()))
    }

    /// Uniform in 0..1.
    pub(crate) fn unit(&mut self) -> f32 {
        self.0.rand_float()
    }

    /// Uniform between `low` and `high`.
    pub(crate) fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Uniform between `-reach` and `reach`.
    pub(crate) fn spread(&mut self, reach: f32) -> f32 {
        self.range(-reach, reach)
    }

    /// Between `low` and `high`, mostly near `low`, as the sizes of stones are.
    pub(crate) fn mostly_small(&mut self, low: f32, high: f32) -> f32 {
        let t = self.unit();
        low + (high - low) * t * t * t
    }

    /// One of `choices`, which must not be empty.
    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.rand_range(0..choices.len() as u32) as usize]
    }

    /// A seed for another generator, or for noise.
    pub(crate) fn seed(&mut self) -> u32 {
        self.0.rand_u32()
    }
}
