//! Tests of the program, and of the libraries on a whole install.

mod cameras;
mod online;
mod presenter;
mod program;
mod seats;
