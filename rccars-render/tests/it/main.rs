//! Tests on rendered pixels. Each runs under the validation layer and fails on any message.

mod canvas;
mod effects;
mod geometry;
mod lifetime;
mod materials;
mod pictures;
mod preloading;
mod sea;
mod shadows;
mod studio;
