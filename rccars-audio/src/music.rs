//! The music list, played in order.

use std::fmt;

use rccars_formats::command::MusicTrack;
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
            (Self::Both, _) | (_, MusicTrack::ANY_STYLE) | (Self::Rock, 0) | (Self::Techno, 1)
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
    /// A piece to play before the list goes on.
    request: Option<MusicTrack>,
    playing: Option<(MusicTrack, Stream)>,
    /// Decoded, and not yet taken by the feed.
    backlog: Vec<Frame>,
    failures_in_a_row: usize,
}

impl Jukebox {
    /// Reads the install's [list](MusicTrack::list).
    pub fn open(install: &Install, style: MusicStyle, warnings: &mut Warnings) -> Self {
        Self {
            install: install.clone(),
            pieces: MusicTrack::list(install, warnings),
            request: None,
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
            .is_some_and(|(piece, _)| !self.is_wanted(piece))
        {
            self.playing = None;
        }
    }

    /// Changes to the piece [of that name](MusicTrack::named), whatever its style, unless it is playing.
    /// The list goes on after it. A name that no piece has is a warning.
    pub fn play(&mut self, name: &str, warnings: &mut Warnings) {
        let Some(piece) = MusicTrack::named(&self.install, name) else {
            warnings.warn(format_args!(
                "there is no music called `{name}`; put it in a mod's folder `music`"
            ));
            return;
        };
        let is_same = |other: &MusicTrack| other.file.eq_ignore_ascii_case(&piece.file);
        if !self.playing().is_some_and(is_same) {
            self.next = self
                .pieces
                .iter()
                .position(is_same)
                .map_or(self.next, |index| index + 1);
            self.playing = None;
            self.request = Some(piece);
        }
    }

    /// The piece that is being decoded.
    pub fn playing(&self) -> Option<&MusicTrack> {
        self.playing.as_ref().map(|(piece, _)| piece)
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
            } else if self.request.is_some() || self.failures_in_a_row < self.pieces.len() {
                feed.cut();
                self.begin_piece(warnings);
            } else {
                return;
            }
        }
    }

    fn is_wanted(&self, piece: &MusicTrack) -> bool {
        self.style.has(piece) || !self.pieces.iter().any(|piece| self.style.has(piece))
    }

    fn next_piece(&mut self) -> MusicTrack {
        let count = self.pieces.len();
        let index = (self.next..self.next + count)
            .map(|index| index % count)
            .find(|&index| self.is_wanted(&self.pieces[index]))
            .unwrap_or(0);
        self.next = index + 1;
        self.pieces[index].clone()
    }

    fn begin_piece(&mut self, warnings: &mut Warnings) {
        let piece = self.request.take().unwrap_or_else(|| self.next_piece());
        let path = Self::path(&piece);
        let open = |install: &Install| {
            install
                .reader(&path)
                .and_then(Stream::open)
                .map_err(|error| error.in_file(&path))
        };
        let stream = warnings.or_warn(open(&self.install), "skipping it");
        let stream = stream.or_else(|| open(&self.install.beneath(&path)?).ok());
        self.playing = stream.map(|stream| (piece, stream));
        self.failures_in_a_row += usize::from(self.playing.is_none());
    }

    fn finish_piece(&mut self, warnings: &mut Warnings) {
        let Some((piece, stream)) = self.playing.take() else {
            return;
        };
        let path = Self::path(&piece);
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
