//! The music list, played in order.

use std::fmt;

use rccars_formats::command::{Commands, MusicTrack};
use rccars_formats::{Install, Warnings};

use crate::decode::Stream;
use crate::{Frame, MusicFeed};

/// Which of the list's pieces to play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MusicStyle {
    /// All of them.
    #[default]
    Both,
    /// Those of style 0.
    Rock,
    /// Those of style 1.
    Techno,
}

impl MusicStyle {
    fn has(self, piece: &MusicTrack) -> bool {
        matches!(
            (self, piece.style),
            (Self::Both, _) | (Self::Rock, 0) | (Self::Techno, 1)
        )
    }
}

/// Plays an install's music round and round, decoding only what a [`MusicFeed`] has room for.
///
/// It reads files, so keep it off the frame loop.
pub struct Jukebox {
    install: Install,
    pieces: Vec<MusicTrack>,
    style: MusicStyle,
    /// Where to look for the next piece.
    next: usize,
    playing: Option<(usize, Stream)>,
    /// Decoded, and not yet taken by the feed.
    backlog: Vec<Frame>,
    failures_in_a_row: usize,
}

impl Jukebox {
    /// Reads the list from the install's start-up scripts.
    pub fn open(install: &Install, style: MusicStyle, warnings: &mut Warnings) -> Self {
        Self {
            install: install.clone(),
            pieces: Commands::load_startup(install, warnings).music(),
            style,
            next: 0,
            playing: None,
            backlog: Vec::new(),
            failures_in_a_row: 0,
        }
    }

    /// Where an install keeps a piece of its list.
    pub fn path(piece: &MusicTrack) -> String {
        format!("Tracks/{}", piece.file)
    }

    /// Keeps to `style`, unless the list has nothing of it. A piece of another style ends at once.
    pub fn set_style(&mut self, style: MusicStyle) {
        (self.style, self.failures_in_a_row) = (style, 0);
        if self
            .playing
            .as_ref()
            .is_some_and(|&(index, _)| !self.is_wanted(index))
        {
            self.playing = None;
        }
    }

    /// The piece that is being decoded.
    pub fn playing(&self) -> Option<&MusicTrack> {
        self.playing.as_ref().map(|&(index, _)| &self.pieces[index])
    }

    /// Fills `feed`. A piece that cannot be played is a warning and is skipped; once all have
    /// failed in a row there is no more music.
    pub fn top_up(&mut self, feed: &mut MusicFeed, warnings: &mut Warnings) {
        while !feed.is_full() {
            if !self.backlog.is_empty() {
                let taken = feed.push(&self.backlog);
                self.backlog.drain(..taken);
            } else if let Some((_, stream)) = &mut self.playing {
                match stream.next_frames() {
                    Some(frames) => self.backlog.extend_from_slice(frames),
                    None => self.finish_piece(warnings),
                }
            } else if self.failures_in_a_row < self.pieces.len() {
                feed.cut();
                self.begin_piece(warnings);
            } else {
                return;
            }
        }
    }

    fn is_wanted(&self, index: usize) -> bool {
        self.style.has(&self.pieces[index])
            || !self.pieces.iter().any(|piece| self.style.has(piece))
    }

    fn begin_piece(&mut self, warnings: &mut Warnings) {
        let count = self.pieces.len();
        let index = (self.next..self.next + count)
            .map(|index| index % count)
            .find(|&index| self.is_wanted(index))
            .unwrap_or(0);
        self.next = index + 1;
        let path = Self::path(&self.pieces[index]);
        let stream = self
            .install
            .reader(&path)
            .and_then(Stream::open)
            .map_err(|error| error.in_file(&path));
        self.playing = warnings
            .or_warn(stream, "skipping it")
            .map(|stream| (index, stream));
        self.failures_in_a_row += usize::from(self.playing.is_none());
    }

    fn finish_piece(&mut self, warnings: &mut Warnings) {
        let Some((index, stream)) = self.playing.take() else {
            return;
        };
        let path = Self::path(&self.pieces[index]);
        match stream.finish() {
            Ok(damage) => {
                self.failures_in_a_row = 0;
                if let Some(damage) = damage {
                    warnings.warn(format_args!(
                        "{}; playing what there is",
                        damage.in_file(path)
                    ));
                }
            }
            Err(error) => {
                self.failures_in_a_row += 1;
                warnings.warn(format_args!("{}; skipping it", error.in_file(path)));
            }
        }
    }
}

impl fmt::Debug for Jukebox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Jukebox")
            .field("style", &self.style)
            .field("playing", &self.playing())
            .finish_non_exhaustive()
    }
}
