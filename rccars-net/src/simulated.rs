//! A room on a simulated network.
