//! What decides how a car looks: its model, paint and parts.

use rccars_formats::catalog::{CarModel, CarName};
use rccars_physics::Upgrades;
use rccars_sim::{PAINTS, PlayerSetup};

use crate::model::{TextureSwap, starts_with};

/// The width of each level's tyres, relative to the model's.
const TYRE_WIDTHS: [f32; 4] = [0.95, 1.07, 1.25, 1.35];
const LAST_PAINT: u8 = PAINTS - 1;

/// All that decides how a car looks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outfit {
    /// Which retail car.
    pub model: CarModel,
    /// The added car that shows in its place.
    pub added: Option<CarName>,
    /// From 0 to 3.
    pub paint: u8,
    /// The exhaust, the compressor and the tyres that show.
    pub upgrades: Upgrades,
}

impl Outfit {
    /// A paint or level that does not exist counts as the last.
    pub fn new(model: CarModel, paint: u8, upgrades: Upgrades) -> Self {
        Self {
            model,
            added: None,
            paint: paint.min(LAST_PAINT),
            upgrades: upgrades.clamped(),
        }
    }

    /// The width of the tyres, relative to the model's.
    pub(crate) fn tyre_width(&self) -> f32 {
        TYRE_WIDTHS[usize::from(self.upgrades.clamped().tyres)]
    }

    /// The texture of this paint or these tyres that replaces one that the model declares.
    pub(super) fn swap(&self, declared: &str, gets_dirty: bool) -> Option<TextureSwap> {
        if let Some(family) = ["tire2", "tire3"]
            .into_iter()
            .find(|family| starts_with(declared, family))
        {
            return Some(TextureSwap::new(format!(
                "{family}_{}",
                self.upgrades.clamped().tyres + 1
            )));
        }
        let page = ["a", "b"]
            .into_iter()
            .find(|page| starts_with(declared, &format!("car_{page}skin")))?;
        let car = self.model.number();
        let paint = self.paint.min(LAST_PAINT) + 1;
        let dirt_page = if self.model == CarModel::Overkill {
            ""
        } else {
            page
        };
        Some(TextureSwap {
            texture: format!("car_{page}skin{car}{paint}"),
            dirt: gets_dirty
                .then(|| [1, 2].map(|layer| format!("dirt_car{car}_{layer}{dirt_page}"))),
        })
    }

    /// The nodes of the exhaust and the compressor.
    pub(super) fn fitted_parts(&self) -> [String; 2] {
        let upgrades = self.upgrades.clamped();
        [
            format!("booster_{}", upgrades.booster + 1),
            format!("compressor_{}", upgrades.resonator + 1),
        ]
    }
}

impl From<&PlayerSetup> for Outfit {
    fn from(player: &PlayerSetup) -> Self {
        Self {
            added: player.added,
            ..Self::new(player.model, player.paint, player.upgrades)
        }
    }
}
