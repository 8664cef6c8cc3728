//! Plays RC Cars (Creat Studio, 2002) from your own installed copy.

fn main() {}
