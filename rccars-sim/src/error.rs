//! Making errors readable where Rust prints their `Debug`: from `main` and from `unwrap`.

/// Implements `Debug` for an error type by printing its message.
macro_rules! debug_as_display {
    ($type:ty) => {
        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}

pub(crate) use debug_as_display;

#[cfg(test)]
mod tests {
    use crate::career::Refusal;
    use crate::{FileError, GhostError, MedalError};

    #[test]
    fn debug_prints_the_message() {
        let damaged = FileError::damaged("it is cut short");
        assert_eq!(format!("{damaged:?}"), "it is damaged: it is cut short");
        assert_eq!(
            format!("{:?}", GhostError::File(damaged)),
            "it is damaged: it is cut short"
        );
        assert_eq!(
            format!("{:?}", MedalError::NoRoute),
            "the track has no checkpoints, so it has no laps to time"
        );
        assert_eq!(
            format!("{:?}", Refusal::TooPoor { missing: 5 }),
            "You need $5 more"
        );
    }
}
