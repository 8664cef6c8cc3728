//! The sound and music of the rccars engine.
//!
//! ```text
//! Race ─▶ RaceSound ─┐
//!         MenuSound ─┴▶ voices ─▶ Remote ─▶ Mixer ─▶ samples
//!         Jukebox ─────▶ MusicFeed ───────────┘
//! ```
//!
//! [`RaceSound`] and [`MenuSound`] run the game's channel rules from ticks and sound lengths alone,
//! and list the [`Voice`]s that should be sounding now. A [`Remote`] makes a [`Mixer`] play that
//! list, so a pause is just an empty list. The mixer sends nothing back and knows no device. With
//! the feature `device`, `Speakers` runs one on the system's output.

mod bank;
mod channel;
mod clip;
mod decode;
#[cfg(feature = "device")]
mod device;
mod level;
mod menu;
mod mixer;
mod music;
mod race;
mod resample;

pub use bank::Bank;
pub use clip::{Clip, SAMPLE_RATE};
pub use decode::{Summary, is_panic_caught};
#[cfg(feature = "device")]
pub use device::Speakers;
pub use level::Volumes;
pub use menu::{MenuCue, MenuSound};
pub use mixer::{MAX_VOICES, Mixer, MusicFeed, Remote, Voice, VoiceId};
pub use music::{Jukebox, MusicStyle};
pub use race::RaceSound;

/// One sample each for left and right. Full scale is 1.
type Frame = [f32; 2];
