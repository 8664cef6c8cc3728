//! Congestion control that never holds a race back.
//!
//! QUIC counts datagrams against its window, and on a link that loses packets at random the usual
//! window shrinks to two packets. That is less than a race needs over a long round trip. This is
//! NewReno with a higher floor, so downloads still give way to other traffic.

use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

use iroh::endpoint::{Controller, ControllerFactory, RttEstimator};

/// In bytes. It holds a second of a race, and is about where other controllers start.
const MIN_WINDOW: u64 = 16_000;
/// How many bytes the window grows by in each round trip after the first loss.
const GROWTH: u64 = 1200;

#[derive(Clone, Debug)]
pub(super) struct Congestion {
    window: u64,
    /// When the window last shrank. The fate of packets that were sent before then says nothing
    /// about the present window.
    shrunk_at: Option<Instant>,
}

impl Congestion {
    pub(super) const START: Self = Self {
        window: MIN_WINDOW,
        shrunk_at: None,
    };
}

impl ControllerFactory for Congestion {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        self.clone_box()
    }
}

impl Controller for Congestion {
    fn on_ack(
        &mut self,
        _: Instant,
        sent: Instant,
        bytes: u64,
        _: u64,
        is_idle: bool,
        _: &RttEstimator,
    ) {
        match self.shrunk_at {
            _ if is_idle => {}
            None => self.window += bytes,
            Some(shrunk_at) if sent > shrunk_at => self.window += GROWTH * bytes / self.window,
            Some(_) => {}
        }
    }

    fn on_congestion_event(
        &mut self,
        now: Instant,
        sent: Instant,
        _: bool,
        _: bool,
        _: u64,
        _: u64,
    ) {
        if self.shrunk_at.is_none_or(|shrunk_at| sent > shrunk_at) {
            self.shrunk_at = Some(now);
            self.window = MIN_WINDOW.max(self.window / 2);
        }
    }

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        self.window
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }

    fn initial_window(&self) -> u64 {
        MIN_WINDOW
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn losses_halve_the_window_once_a_round_trip_and_never_below_the_floor() {
        let start = Instant::now();
        let mut congestion = Congestion {
            window: 100_000,
            shrunk_at: None,
        };
        let windows = [0, 0, 2, 4, 6].map(|second| {
            let sent = start + Duration::from_secs(second);
            congestion.on_congestion_event(
                sent + Duration::from_secs(1),
                sent,
                false,
                false,
                100,
                0,
            );
            congestion.window()
        });
        assert_eq!(windows, [50_000, 50_000, 25_000, 16_000, 16_000]);
    }
}
