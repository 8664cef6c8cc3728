//! Benchmarks of the rccars engine.
