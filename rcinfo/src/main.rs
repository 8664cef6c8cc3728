//! Inspects, checks and converts the data of RC Cars.

fn main() {}
