//! The reasons for which the career's rules refuse an action.

/// Why a race cannot be entered, or something cannot be bought or sold.
#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The price or fee is more than the player has.
    #[error("You need ${missing} more")]
    #[non_exhaustive]
    TooPoor {
        /// The cash that is lacking.
        missing: u32,
    },
    /// The track needs a higher score.
    #[error("Needs a score of {needed}")]
    #[non_exhaustive]
    ScoreTooLow {
        /// The score that earns the track.
        needed: u32,
    },
    /// The last track needs a win on each of the others.
    #[error("Needs a win on every other track")]
    WinsMissing,
    /// The install lacks the track.
    #[error("This track is not installed")]
    NotInstalled,
    /// The championship is on the retail tracks alone.
    #[error("Added tracks are not in the championship")]
    NotInChampionship,
    /// The car belongs to the shop.
    #[error("You do not own this car")]
    NotOwned,
    /// The car belongs to the player already.
    #[error("You already own this car")]
    AlreadyOwned,
    /// The part has its highest level.
    #[error("This is the best there is")]
    FullyUpgraded,
    /// The part is the one that the car came with.
    #[error("Stock parts cannot be sold")]
    StockPart,
    /// The sale would leave the player with no car and too little to buy another.
    #[error("You could not afford another car")]
    LastCar,
}

crate::error::debug_as_display!(Refusal);
