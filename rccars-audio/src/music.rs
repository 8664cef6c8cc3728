//! The music list, shuffled as the original does.

use std::fmt;

use oorandom::Rand32;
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Fresh,
    Played,
    Broken,
}

/// Plays an install's music round and round, decoding only what a [`MusicFeed`] has room for.
///
/// Added pieces come first. Then rock and techno take turns, and each plays all its pieces in a
/// random order before any comes again.
///
/// It reads files, so keep it off the frame loop.
pub struct Jukebox {
    install: Install,
    pieces: Vec<MusicTrack>,
    style: MusicStyle,
    /// For each piece.
    marks: Vec<Mark>,
    /// The piece of the list that was begun last.
    latest: Option<usize>,
    is_technos_turn: bool,
    random: Rand32,
    /// A piece to play before the list goes on.
    request: Option<MusicTrack>,
    playing: Option<(MusicTrack, Stream)>,
    /// Decoded, and not yet taken by the feed.
    backlog: Vec<Frame>,
}

impl Jukebox {
    /// Reads the install's [list](MusicTrack::list). The order is always the same, unless it is [`shuffled`](Self::shuffled).
    pub fn open(install: &Install, style: MusicStyle, warnings: &mut Warnings) -> Self {
        let pieces = MusicTrack::list(install, warnings);
        Self {
            install: install.clone(),
            marks: vec![Mark::Fresh; pieces.len()],
            pieces,
            request: None,
            style,
            latest: None,
            is_technos_turn: false,
            random: Rand32::new(0),
            playing: None,
            backlog: Vec::new(),
        }
    }

    /// The same with the order, and the style that begins, that `seed` gives.
    #[must_use]
    pub fn shuffled(mut self, seed: u64) -> Self {
        self.random = Rand32::new(seed);
        self.is_technos_turn = self.random.rand_range(0..2) == 1;
        self
    }

    /// Where an install keeps a piece of its list.
    pub fn path(piece: &MusicTrack) -> String {
        format!("Tracks/{}", piece.file)
    }

    /// Keeps to `style`, unless the list has nothing of it. A piece of another style ends at once.
    pub fn set_style(&mut self, style: MusicStyle) {
        self.style = style;
        for mark in self.marks.iter_mut().filter(|mark| **mark == Mark::Broken) {
            *mark = Mark::Fresh;
        }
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
            self.playing = None;
            self.request = Some(piece);
        }
    }

    /// The piece that is being decoded.
    pub fn playing(&self) -> Option<&MusicTrack> {
        self.playing.as_ref().map(|(piece, _)| piece)
    }

    /// Fills `feed`. A piece that cannot be played is a warning and is skipped; once all have
    /// failed there is no more music.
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
            } else if let Some(piece) = self.request.take().or_else(|| self.next_piece()) {
                feed.cut();
                self.begin_piece(piece, warnings);
            } else {
                return;
            }
        }
    }

    fn is_wanted(&self, piece: &MusicTrack) -> bool {
        self.style.has(piece) || !self.pieces.iter().any(|piece| self.style.has(piece))
    }

    fn next_piece(&mut self) -> Option<MusicTrack> {
        let playable = |&index: &usize| {
            self.marks[index] != Mark::Broken && self.is_wanted(&self.pieces[index])
        };
        let mut choice: Vec<_> = (0..self.pieces.len()).filter(playable).collect();
        let is_added = |index: usize| self.pieces[index].style == MusicTrack::ANY_STYLE;
        let has_turn = |index: usize| {
            !is_added(index) && MusicStyle::Techno.has(&self.pieces[index]) == self.is_technos_turn
        };
        if choice.iter().any(|&index| has_turn(index)) {
            choice.retain(|&index| has_turn(index) || is_added(index));
        }
        if choice
            .iter()
            .all(|&index| self.marks[index] == Mark::Played)
        {
            for &index in &choice {
                self.marks[index] = Mark::Fresh;
            }
        }
        choice.retain(|&index| self.marks[index] == Mark::Fresh);
        if choice.len() > 1 {
            choice.retain(|&index| Some(index) != self.latest);
        }
        // The list begins with the added pieces.
        let first = *choice.first()?;
        let index = if is_added(first) {
            first
        } else {
            choice[self.random.rand_range(0..choice.len() as u32) as usize]
        };
        Some(self.pieces[index].clone())
    }

    /// Marks every entry of the list that names the piece's file.
    fn mark(&mut self, piece: &MusicTrack, mark: Mark) {
        for (index, entry) in self.pieces.iter().enumerate() {
            if entry.file.eq_ignore_ascii_case(&piece.file) {
                self.marks[index] = mark;
                self.latest = Some(index);
                if entry.style != MusicTrack::ANY_STYLE {
                    self.is_technos_turn = !MusicStyle::Techno.has(entry);
                }
            }
        }
    }

    fn begin_piece(&mut self, piece: MusicTrack, warnings: &mut Warnings) {
        let path = Self::path(&piece);
        let open = |install: &Install| {
            install
                .reader(&path)
                .and_then(Stream::open)
                .map_err(|error| error.in_file(&path))
        };
        let stream = warnings.or_warn(open(&self.install), "skipping it");
        let stream = stream.or_else(|| open(&self.install.beneath(&path)?).ok());
        self.mark(
            &piece,
            if stream.is_some() {
                Mark::Played
            } else {
                Mark::Broken
            },
        );
        self.playing = stream.map(|stream| (piece, stream));
    }

    fn finish_piece(&mut self, warnings: &mut Warnings) {
        let Some((piece, stream)) = self.playing.take() else {
            return;
        };
        let path = Self::path(&piece);
        match stream.finish() {
            Ok(damage) => {
                if let Some(damage) = damage {
                    warnings.warn(format_args!(
                        "{}; playing what there is",
                        damage.in_file(path)
                    ));
                }
            }
            Err(error) => {
                self.mark(&piece, Mark::Broken);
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
