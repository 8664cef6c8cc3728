//! Renders one frame of an RC Cars track to a PNG.

fn main() {}
