//! The four tracks. Points on the plan are `[x, z]`; a yaw of 0 faces +Z and 90 faces +X.

mod battery;
mod camp;
mod cove;
#[cfg(test)]
mod looks;
mod mine;
#[cfg(test)]
mod released;
#[cfg(test)]
mod tests;

use crate::kit::{Material, Random};
use crate::scenery::{plants, rocks};
use crate::things::Thing;
use crate::track::{Design, Scatter, Site, Spot};

/// In championship order.
pub(crate) static DESIGNS: [&Design; 4] = [
    &cove::DESIGN,
    &mine::DESIGN,
    &camp::DESIGN,
    &battery::DESIGN,
];

/// Whether a spot is dry and level enough for something to stand on.
fn level(spot: Spot) -> bool {
    spot.slope < 0.45 && spot.height > 0.25
}

impl Site {
    /// Fallen rock at the foot of the cliffs, and `luggage` beside the way, which is as solid as a stone.
    fn rubble(&mut self, rock: Material, boulders: usize, luggage: &[Thing]) {
        let scree = |spot: Spot, _: &str| (0.3..0.9).contains(&spot.slope) && spot.height < 8.0;
        let large = Scatter {
            count: boulders,
            from_route: [2.4, 12.0],
            room: 0.8,
            suits: &scree,
        };
        self.scatter(large, &|random| {
            let radius = random.mostly_small(0.6, 1.5);
            rocks::boulder(random, rock, radius)
        });
        let small = Scatter {
            count: 26,
            from_route: [1.0, 5.0],
            room: 0.4,
            suits: &|spot, _| spot.slope < 0.6,
        };
        self.scatter(small, &|random| {
            let radius = random.range(0.2, 0.45);
            let stone = rocks::boulder(random, rock, radius);
            // The luggage has its own generator, since taking numbers from the site's would move
            // every later stone.
            let own = &mut Random::new(radius.to_bits());
            let thing = own.pick(luggage)(own);
            let (least, most) = stone.solid.bounds();
            let size = most - least;
            let middle = (least + most) / 2.0;
            let (own_least, own_most) = thing.bounds();
            let own_size = own_most - own_least;
            let scale = size.x / own_size.x;
            let depth = (size.z / own_size.z).min(1.4 * scale);
            stone.disguised(
                thing
                    .stretched(scale, scale, depth)
                    .at(middle.x, 0.0, middle.z),
            )
        });
    }

    /// Shrubs that have taken root in the cliffs.
    fn creepers(&mut self, texture: &'static str, count: usize) {
        let scatter = Scatter {
            count,
            from_route: [3.0, 14.0],
            room: 0.0,
            suits: &|spot, _| spot.slope > 1.3 && spot.height > 2.0,
        };
        self.scatter(scatter, &|random| {
            let radius = random.range(0.6, 1.2);
            plants::bush(random, texture, radius)
        });
    }

    /// Bushes beside the route and on the ledges above it.
    fn bushes(&mut self, texture: &'static str, count: usize, ground: Material) {
        let scatter = Scatter {
            count,
            from_route: [1.8, 18.0],
            room: 0.5,
            suits: &|_, texture| texture == ground.texture,
        };
        self.scatter(scatter, &|random| {
            let radius = random.range(0.5, 1.3);
            plants::bush(random, texture, radius)
        });
    }
}
