//! Text and flat shapes on the [`Canvas`](crate::draw::Canvas), for the cockpit and for menus.
//!
//! Layouts are in the units of the original's 800 x 600 screen. A [`Screen`] scales them by the
//! window's height and pins them to its edges or its middle.

mod builtin_font;
mod catalogue;
mod kit;
mod painter;
mod screen;
mod typeface;

pub use catalogue::{Catalogue, Phrase};
pub use kit::{Kit, Picture};
pub use painter::{Painter, Style};
pub use screen::{Align, Placement, Screen};
pub use typeface::Face;
