//! Money as the game prints it.

use std::fmt::{self, Display};

/// A sum, shown as `$1 250`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Money(pub(crate) u32);

impl Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 / 1000, self.0 % 1000) {
            (0, units) => write!(f, "${units}"),
            (thousands, units) => write!(f, "{} {units:03}", Self(thousands)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_is_grouped_in_threes() {
        assert_eq!(
            [0, 1250, 2_000_005].map(|sum| Money(sum).to_string()),
            ["$0", "$1 250", "$2 000 005"]
        );
    }
}
