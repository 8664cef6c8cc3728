//! Tests of the public interface, a module per format.

mod catalog;
mod chunk;
mod install;
mod pack;
