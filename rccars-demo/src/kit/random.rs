//! Seeded random choices.

/// A small generator. The same seed gives the same sequence everywhere.
#[derive(Clone, Debug)]
pub struct Random(oorandom::Rand32);

impl Random {
    /// Starts the sequence of `seed`.
    pub fn new(seed: u32) -> Self {
        Self(oorandom::Rand32::new(seed.into()))
    }

    /// Uniform in 0..1.
    pub fn unit(&mut self) -> f32 {
        self.0.rand_float()
    }

    /// Uniform between `low` and `high`.
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Uniform between `-reach` and `reach`.
    pub fn spread(&mut self, reach: f32) -> f32 {
        self.range(-reach, reach)
    }

    /// Between `low` and `high`, mostly near `low`, as the sizes of stones are.
    pub fn mostly_small(&mut self, low: f32, high: f32) -> f32 {
        let t = self.unit();
        low + (high - low) * t * t * t
    }

    /// True with the given probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// One of `choices`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.rand_range(0..choices.len() as u32) as usize]
    }

    /// A seed for something else.
    pub fn seed(&mut self) -> u32 {
        self.0.rand_u32()
    }
}
