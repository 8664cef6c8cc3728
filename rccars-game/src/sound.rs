//! What the game sounds like: the menus, the race and the music, at the player's volumes.

use std::time::Duration;

use rccars_audio::{Bank, MenuCue, MenuSound, Speakers, Voice, Volumes};
use rccars_formats::catalog::TrackInfo;
use rccars_formats::command::MusicTrack;
use rccars_formats::{Install, Warnings};

use crate::content::log_all;
use crate::store::{MusicStyle, Options};

/// The game's audio. The default value is for `--no-sound`: it loads nothing and plays nothing.
#[derive(Debug, Default)]
pub(crate) struct Sound {
    bank: Option<Bank>,
    menu: MenuSound,
    speakers: Option<Speakers>,
    /// The music style that was last sent to the speakers.
    style: Option<MusicStyle>,
    /// Whether the speakers have been given this install's music.
    has_music: bool,
    /// The piece of music to change to at the next [`play`](Self::play).
    piece: Option<String>,
}

impl Sound {
    /// Loads the menu's sounds. Tests pass no `speakers`; the sounds are then loaded and advanced,
    /// but not output.
    pub(crate) fn new(install: &Install, speakers: Option<Speakers>) -> Self {
        let mut warnings = Warnings::new();
        let bank = Bank::open(install, &mut warnings);
        let menu = MenuSound::load(&bank, &mut warnings);
        log_all(&warnings);
        Self {
            bank: Some(bank),
            menu,
            speakers,
            style: None,
            has_music: false,
            piece: None,
        }
    }

    /// Changes to the sounds and music of another install.
    pub(crate) fn switch_to(&mut self, install: &Install) {
        if self.bank.is_some() {
            *self = Self::new(install, self.speakers.take());
        }
    }

    /// Reloads the sounds after a mod has changed. The music is not interrupted unless the list of
    /// pieces has changed.
    pub(crate) fn reload(&mut self, install: &Install, earlier: &Install) {
        let pieces = |install| {
            Install::list(install, "Tracks")
                .filter(|path| MusicTrack::EXTENSIONS.contains(&path.extension()))
        };
        let has_music = self.has_music && pieces(install).eq(pieces(earlier));
        let style = self.style;
        self.switch_to(install);
        self.has_music = has_music;
        self.style = style;
    }

    /// Changes to the piece of music that a track names, if it names one.
    pub(crate) fn play_music_of(&mut self, track: &TrackInfo) {
        self.piece.clone_from(&track.music);
    }

    /// Where a race gets its sounds from, if there is to be sound.
    pub(crate) fn bank(&self) -> Option<Bank> {
        self.bank.clone()
    }

    /// Advances the menu's sounds by `elapsed`, and starts those of `cues`.
    pub(crate) fn update_menu(
        &mut self,
        elapsed: Duration,
        cues: impl IntoIterator<Item = MenuCue>,
    ) {
        self.menu.update(elapsed, cues);
    }

    /// Plays the music, the menus, and the voices of the `race` that is on the screen, if one is.
    pub(crate) fn play(&mut self, race: Option<&[Voice]>, install: &Install, options: &Options) {
        let Some(speakers) = &mut self.speakers else {
            return;
        };
        let sound = &options.sound;
        if self.style != Some(sound.music_style) {
            self.style = Some(sound.music_style);
            speakers.set_music_style(match sound.music_style {
                MusicStyle::Both => rccars_audio::MusicStyle::Both,
                MusicStyle::Rock => rccars_audio::MusicStyle::Rock,
                MusicStyle::Techno => rccars_audio::MusicStyle::Techno,
            });
        }
        if sound.music.0 > 0 && !self.has_music {
            self.has_music = true;
            speakers.play_music(install);
        }
        if self.has_music
            && let Some(piece) = self.piece.take()
        {
            speakers.play_piece(&piece);
        }
        let volumes = Volumes::from_sliders(sound.effects.0, sound.music.0, race.is_some());
        speakers.play(
            self.menu.voices().iter().chain(race.unwrap_or_default()),
            volumes,
        );
    }

    /// What has gone wrong with the device or the music.
    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        self.speakers
            .as_mut()
            .map(Speakers::take_warnings)
            .unwrap_or_default()
    }

    /// The piece of music that would be played if there were speakers.
    #[cfg(test)]
    pub(crate) fn piece(&self) -> Option<&str> {
        self.piece.as_deref()
    }

    #[cfg(test)]
    pub(crate) fn menu_voices(&self) -> &[Voice] {
        self.menu.voices()
    }
}
