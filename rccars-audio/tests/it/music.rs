use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use rccars_audio::{Jukebox, Mixer, MusicFeed, MusicStyle, SAMPLE_RATE, Volumes};
use rccars_formats::{AssetPath, FileReader, Install, MemorySource, Result, Source, Warnings};

use crate::{largest_step, take, wav};

const PIECE: usize = 12_000;

/// Piece `n`, from 1, is a level of `n` hundredths.
fn install(styles: &[i32]) -> Install {
    let mut source = MemorySource::new();
    let mut list = String::new();
    for (number, style) in (1_u8..).zip(styles) {
        list += &format!("TrackMP map \"{number}.mp3\" cycle {style}\r\n");
        source
            .insert(
                &format!("Tracks/{number}.mp3"),
                wav([f32::from(number) / 100.0; PIECE]),
            )
            .unwrap();
    }
    Install::from_source(source.with("Autoexec.gm", list).unwrap())
}

struct Player {
    jukebox: Jukebox,
    mixer: Mixer,
    feed: MusicFeed,
    warnings: Warnings,
}

impl Player {
    fn new(install: &Install, style: MusicStyle) -> Self {
        let mut mixer = Mixer::new(SAMPLE_RATE).0;
        let mut warnings = Warnings::new();
        Self {
            jukebox: Jukebox::open(install, style, &mut warnings),
            feed: mixer.connect_music(),
            mixer,
            warnings,
        }
    }

    /// The numbers of the next pieces.
    fn pieces(&mut self, count: usize) -> Vec<u8> {
        let next = |_| {
            self.jukebox.top_up(&mut self.feed, &mut self.warnings);
            let [left, _] = take(&mut self.mixer, PIECE);
            assert!(largest_step(&left) < 0.005);
            (left[PIECE - 1] * 100.0).round() as u8
        };
        (0..count).map(next).collect()
    }
}

fn sorted(pieces: &[u8]) -> Vec<u8> {
    let mut pieces = pieces.to_vec();
    pieces.sort_unstable();
    pieces
}

#[test]
fn the_styles_take_turns_from_either_and_no_piece_repeats_until_its_style_is_through() {
    let install = install(&[&[1; 7][..], &[0; 11]].concat());
    let mut openings = std::collections::BTreeSet::new();
    for seed in 0..8 {
        let mut player = Player::new(&install, MusicStyle::Both);
        player.jukebox = player.jukebox.shuffled(seed);
        let pieces = player.pieces(28);
        assert!(
            pieces
                .windows(2)
                .all(|pair| (pair[0] <= 7) != (pair[1] <= 7)),
            "{pieces:?}"
        );
        let (techno, rock): (Vec<u8>, Vec<u8>) = pieces.iter().partition(|&&piece| piece <= 7);
        assert_eq!(
            [sorted(&techno[..7]), sorted(&techno[7..])],
            [[1, 2, 3, 4, 5, 6, 7]; 2]
        );
        assert_eq!(sorted(&rock[..11]), Vec::from_iter(8..=18));
        openings.insert(pieces[0]);
    }
    assert!(openings.len() > 3, "{openings:?}");
    assert_eq!(
        [openings.first(), openings.last()].map(|piece| piece <= Some(&7)),
        [true, false]
    );
}

#[test]
fn one_style_is_drawn_from_alone() {
    let install = install(&[1, 0, 1, 0, 1]);
    assert_eq!(
        sorted(&Player::new(&install, MusicStyle::Techno).pieces(6)),
        [1, 1, 3, 3, 5, 5]
    );
    assert_eq!(
        sorted(&Player::new(&install, MusicStyle::Rock).pieces(4)),
        [2, 2, 4, 4]
    );
}

#[test]
fn a_style_without_pieces_keeps_them_all() {
    assert_eq!(
        sorted(&Player::new(&install(&[0, 0]), MusicStyle::Techno).pieces(4)),
        [1, 1, 2, 2]
    );
}

#[test]
fn a_change_of_style_ends_a_piece_of_the_other() {
    let mut player = Player::new(&install(&[1, 1, 1, 0]), MusicStyle::Techno);
    player.pieces(1);
    player.jukebox.set_style(MusicStyle::Rock);
    assert_eq!(player.pieces(2), [4, 4]);
}

#[test]
fn unreadable_pieces_are_skipped_until_none_is_left() {
    let damaged = install(&[0; 4])
        .without("Tracks/1.mp3")
        .with_source(MemorySource::new().with("Tracks/3.mp3", wav([])).unwrap());
    let mut player = Player::new(&damaged, MusicStyle::Both);
    assert_eq!(
        (sorted(&player.pieces(6)), player.warnings.len()),
        (vec![2, 2, 2, 4, 4, 4], 2)
    );
    let mut player = Player::new(
        &damaged.without("Tracks/2.mp3").without("Tracks/4.mp3"),
        MusicStyle::Both,
    );
    assert_eq!((player.pieces(2), player.warnings.len()), (vec![0, 0], 4));
    assert_eq!(Player::new(&install(&[]), MusicStyle::Both).pieces(1), [0]);
}

#[test]
fn only_what_the_feed_holds_is_decoded_and_muted_music_waits() {
    let (mut mixer, mut remote) = Mixer::new(SAMPLE_RATE);
    let mut feed = mixer.connect_music();
    let warnings = &mut Warnings::new();
    let mut jukebox = Jukebox::open(&install(&[0, 1, 0, 0, 0]), MusicStyle::Both, warnings);
    remote.play([], Volumes::from_sliders(100, 0, false));
    for _ in 0..3 {
        jukebox.top_up(&mut feed, warnings);
        assert_eq!(take(&mut mixer, PIECE)[0], [0.0; PIECE]);
        assert_eq!(jukebox.playing().unwrap().file, "2.mp3");
    }
    // The feed runs dry, which makes no click either.
    remote.play([], Volumes::FULL);
    let [left, _] = take(&mut mixer, 3 * PIECE);
    assert!(left[20_000] > 0.019);
    assert!(left[30_000] == 0.0);
    assert!(largest_step(&left) < 0.001);
}

/// A minute of music as the first piece. It counts the bytes taken from it.
#[derive(Clone)]
struct Metered(Cursor<Vec<u8>>, Arc<AtomicUsize>);

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.fetch_add(count, SeqCst);
        Ok(count)
    }
}

impl Source for Metered {
    fn paths(&self) -> Vec<AssetPath> {
        vec![AssetPath::new("Tracks/1.mp3").unwrap()]
    }

    fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        panic!("{path} is read whole")
    }

    fn reader(&self, _: &AssetPath) -> Result<FileReader> {
        Ok(FileReader::new(self.clone(), self.0.get_ref().len() as u64))
    }
}

#[test]
fn a_piece_is_read_only_as_far_as_it_is_played() {
    let file = wav(vec![0.01; 60 * SAMPLE_RATE as usize]);
    let size = file.len();
    let taken = Arc::<AtomicUsize>::default();
    let install = install(&[0]).with_source(Metered(Cursor::new(file), taken.clone()));
    assert_eq!(Player::new(&install, MusicStyle::Both).pieces(1), [1]);
    assert!((1..size / 10).contains(&taken.load(SeqCst)));
}

#[test]
fn added_pieces_come_first_in_every_style() {
    let added = MemorySource::new().with("Tracks/Music/new.wav", wav([0.09; PIECE]));
    let install = install(&[0, 1]).with_source(added.unwrap());
    assert_eq!(
        Player::new(&install, MusicStyle::Techno).pieces(3),
        [9, 2, 9]
    );
    assert_eq!(Player::new(&install, MusicStyle::Rock).pieces(3), [9, 1, 9]);
}

#[test]
fn a_piece_is_started_by_its_name_on_the_list_or_not() {
    let unlisted = MemorySource::new().with("Tracks/My Theme.ogg", wav([0.09; PIECE]));
    let install = install(&[0, 1, 1]).with_source(unlisted.unwrap());
    for (name, pieces, warnings) in [
        ("2", [2, 1], 0),
        ("my theme.ogg", [9, 1], 0),
        ("absent", [1, 1], 1),
    ] {
        let mut player = Player::new(&install, MusicStyle::Rock);
        player.jukebox.play(name, &mut player.warnings);
        assert_eq!(player.pieces(2), pieces);
        assert_eq!(player.warnings.len(), warnings);
    }
}

#[test]
fn a_mods_piece_that_cannot_be_played_gives_way_to_the_games() {
    let broken = MemorySource::new().with("Tracks/1.mp3", "text");
    let mut player = Player::new(
        &install(&[0, 1]).with_source(broken.unwrap()),
        MusicStyle::Both,
    );
    assert_eq!(player.pieces(2), [1, 2]);
    assert_eq!(player.warnings.len(), 1);
}
