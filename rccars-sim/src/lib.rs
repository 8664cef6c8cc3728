//! The deterministic race of the rccars engine.
