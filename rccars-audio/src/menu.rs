//! The sounds of the menus.

use std::time::Duration;

use rccars_formats::Warnings;

use crate::channel::{Channel, ChannelLoader};
use crate::{Bank, Voice};

const SCENE: &str = "RCCarsDB/Interface.sb";
/// The name of each channel, and its number of sounds.
const CHANNELS: [(&str, usize); 2] = [("Control sounds", 6), ("Dialog sounds", 2)];

/// Something that the player did in a menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MenuCue {
    /// Moved to a button.
    ButtonFocus,
    /// Moved to a choice between values.
    ArrowFocus,
    /// Changed a value.
    ArrowPress,
    /// Pressed a button.
    ButtonPress,
    /// Moved to the button that starts a race.
    RaceFocus,
    /// Pressed that button.
    RacePress,
    /// Opened a screen.
    NextScreen,
    /// Went back from one.
    PreviousScreen,
}

impl MenuCue {
    /// The index of its channel in [`CHANNELS`], and that of its sound in the channel.
    fn place(self) -> (usize, usize) {
        match self {
            Self::ButtonFocus => (0, 0),
            Self::ArrowFocus => (0, 1),
            Self::ArrowPress => (0, 2),
            Self::ButtonPress => (0, 3),
            Self::RaceFocus => (0, 4),
            Self::RacePress => (0, 5),
            Self::NextScreen => (1, 0),
            Self::PreviousScreen => (1, 1),
        }
    }
}

/// The menus' channels. They run on the wall clock, and so play on while a race is paused.
#[derive(Clone, Debug, Default)]
pub struct MenuSound {
    channels: [Channel; 2],
    voices: Vec<Voice>,
}

impl MenuSound {
    /// Loads their sounds. Whatever is missing or damaged is a warning, and silent.
    pub fn load(bank: &Bank, warnings: &mut Warnings) -> Self {
        let mut loader = ChannelLoader::open(SCENE, bank, warnings);
        Self {
            channels: CHANNELS.map(|(name, count)| loader.channel_of(name, count)),
            voices: Vec::new(),
        }
    }

    /// Lets `elapsed` pass, and then starts the sounds of `cues`.
    pub fn update(&mut self, elapsed: Duration, cues: impl IntoIterator<Item = MenuCue>) {
        for channel in &mut self.channels {
            channel.advance(elapsed.as_secs_f64());
        }
        for (channel, sound) in cues.into_iter().map(MenuCue::place) {
            self.channels[channel].request(sound);
        }
        self.voices.clear();
        for channel in &self.channels {
            channel.add_voices(&[], &mut self.voices);
        }
    }

    /// What should be sounding.
    pub fn voices(&self) -> &[Voice] {
        &self.voices
    }
}
