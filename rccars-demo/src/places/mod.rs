//! The four tracks. Points on the plan are `[x, z]`; a yaw of 0 faces +Z and 90 faces +X.

mod battery;
mod camp;
mod cove;
mod mine;
#[cfg(test)]
mod released;
#[cfg(test)]
mod tests;

use crate::kit::Material;
use crate::scenery::{plants, rocks};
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
    /// Fallen rock at the foot of the cliffs, and pebbles along the way.
    fn rubble(&mut self, rock: Material, boulders: usize) {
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
            rocks::boulder(random, rock, radius)
        });
        self.scatter(
            Scatter {
                count: 80,
                from_route: [-1.2, 1.0],
                room: 0.0,
                ..small
            },
            &|random| rocks::pebble(random, rock),
        );
    }

    /// Tufts up to `height` metres tall on `ground`, thickest beside the route.
    fn tufts(&mut self, texture: &'static str, height: f32, count: usize, ground: Material) {
        let suits = |spot: Spot, texture: &str| texture == ground.texture && spot.height > 0.3;
        // Those on the verge are short, or they would hide a car that cuts a bend.
        for (from_route, share) in [([-1.0, 0.3], 0.5), ([0.2, 1.8], 1.0), ([1.0, 6.0], 1.0)] {
            let scatter = Scatter {
                count: count / 3,
                from_route,
                room: 0.0,
                suits: &suits,
            };
            self.scatter(scatter, &|random| {
                plants::tuft(random, texture, share * height)
            });
        }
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
