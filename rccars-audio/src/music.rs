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

/// Where a piece stands in the present round of the shuffle.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PieceState {
    Unplayed,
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
    /// The state of each of the `pieces`.
    states: Vec<PieceState>,
    /// The piece of the list that was begun last.
    latest: Option<usize>,
    is_technos_turn: bool,
    random: Rand32,
    /// A piece to play before the list goes on.
    request: Option<MusicTrack>,
    playing: Option<(MusicTrack, Stream)>,
    /// Frames that are decoded, and that the feed has not taken yet.
    backlog: Vec<Frame>,
}

impl Jukebox {
    /// Reads the install's [list](MusicTrack::list). The order is always the same, unless it is [`shuffled`](Self::shuffled).
    pub fn open(install: &Install, style: MusicStyle, warnings: &mut Warnings) -> Self {
        let pieces = MusicTrack::list(install, warnings);
        Self {
            install: install.clone(),
            states: vec![PieceState::Unplayed; pieces.len()],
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

    /// Draws the order of the pieces, and the style that begins, from `seed`.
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

    /// Plays only pieces of `style`, unless the list has none. A piece of another style ends at
    /// once.
    pub fn set_style(&mut self, style: MusicStyle) {
        self.style = style;
        for state in self
            .states
            .iter_mut()
            .filter(|state| **state == PieceState::Broken)
        {
            *state = PieceState::Unplayed;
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

    /// Whether a piece has the chosen style. If no piece has it, all are wanted.
    fn is_wanted(&self, piece: &MusicTrack) -> bool {
        self.style.has(piece) || !self.pieces.iter().any(|piece| self.style.has(piece))
    }

    /// Picks the next piece of the list, and starts a new round once all have been played.
    fn next_piece(&mut self) -> Option<MusicTrack> {
        let playable = |&index: &usize| {
            self.states[index] != PieceState::Broken && self.is_wanted(&self.pieces[index])
        };
        let mut candidates: Vec<_> = (0..self.pieces.len()).filter(playable).collect();
        let is_added = |index: usize| self.pieces[index].style == MusicTrack::ANY_STYLE;
        let has_turn = |index: usize| {
            !is_added(index) && MusicStyle::Techno.has(&self.pieces[index]) == self.is_technos_turn
        };
        if candidates.iter().any(|&index| has_turn(index)) {
            candidates.retain(|&index| has_turn(index) || is_added(index));
        }
        if candidates
            .iter()
            .all(|&index| self.states[index] == PieceState::Played)
        {
            for &index in &candidates {
                self.states[index] = PieceState::Unplayed;
            }
        }
        candidates.retain(|&index| self.states[index] == PieceState::Unplayed);
        if candidates.len() > 1 {
            candidates.retain(|&index| Some(index) != self.latest);
        }
        // The list begins with the added pieces.
        let first = *candidates.first()?;
        let index = if is_added(first) {
            first
        } else {
            candidates[self.random.rand_range(0..candidates.len() as u32) as usize]
        };
        Some(self.pieces[index].clone())
    }

    /// Marks every entry of the list that names the piece's file.
    fn set_state(&mut self, piece: &MusicTrack, state: PieceState) {
        for (index, entry) in self.pieces.iter().enumerate() {
            if entry.file.eq_ignore_ascii_case(&piece.file) {
                self.states[index] = state;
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
        let state = if stream.is_some() {
            PieceState::Played
        } else {
            PieceState::Broken
        };
        self.set_state(&piece, state);
        self.playing = stream.map(|stream| (piece, stream));
    }

    fn finish_piece(&mut self, warnings: &mut Warnings) {
        let Some((piece, stream)) = self.playing.take() else {
            return;
        };
        let path = Self::path(&piece);
        match stream.finish() {
            Ok(None) => {}
            Ok(Some(damage)) => {
                warnings.warn(format_args!(
                    "{}; playing what there is",
                    damage.in_file(path)
                ));
            }
            Err(error) => {
                self.set_state(&piece, PieceState::Broken);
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
