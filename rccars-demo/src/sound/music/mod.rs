//! Arranging the tunes for a band.

mod band;
mod pieces;

use rccars_formats::command::{Command, Commands};

use super::wave::Wave;
use crate::Registry;
use band::{Instrument, Tape};
use pieces::{PIECES, Piece, Style};

/// In semiquavers.
const BAR: usize = 16;
/// The MIDI note of the bass's lowest string.
const LOW_E: i32 = 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Section {
    /// Chords and little else.
    Lull,
    /// The verse without its tune.
    Groove,
    Verse,
    Chorus,
}

/// Each section with its bars.
const FORM: [(Section, usize); 7] = [
    (Section::Lull, 4),
    (Section::Groove, 4),
    (Section::Verse, 8),
    (Section::Chorus, 8),
    (Section::Lull, 4),
    (Section::Verse, 8),
    (Section::Chorus, 8),
];

pub(super) fn register(registry: &mut Registry) {
    for piece in PIECES {
        registry.file(format!("Tracks/{}", piece.file), move |_| {
            super::wav(&record(&piece))
        });
    }
    let entry = |piece: &Piece| {
        Command::new(
            "TrackMP",
            &["map", piece.file, "cycle", &(piece.style as u8).to_string()],
        )
    };
    // The same script also sets the speed of the developer's free camera.
    let flight = Command::new("Set", &["ZeroSpeed", "15"]);
    let list: Commands = std::iter::once(flight)
        .chain(PIECES.iter().map(entry))
        .collect();
    registry.file("Autoexec.gm", move |_| list.to_bytes());
}

fn record(piece: &Piece) -> [Wave; 2] {
    let bars: usize = FORM.iter().map(|(_, bars)| bars).sum();
    let mut bar = Bar {
        tape: Tape::new(piece.beats_a_minute, (bars + 2) * BAR),
        start: 0,
        chord: [0; 3],
    };
    for (section, bars) in FORM {
        let strain = if section == Section::Chorus {
            piece.chorus
        } else {
            piece.verse
        };
        for number in 0..bars {
            bar.chord = chord(strain.chords[number % strain.chords.len()]);
            match piece.style {
                Style::Rock => bar.rock(section),
                Style::Techno => bar.techno(section),
            }
            if matches!(section, Section::Verse | Section::Chorus) {
                bar.tune(
                    if piece.style == Style::Rock {
                        Instrument::LeadGuitar
                    } else {
                        Instrument::LeadSynth
                    },
                    strain.tune[number],
                );
            }
            if number == 0 && section != Section::Lull {
                bar.drum(Instrument::Crash, "X");
            } else if number + 1 == bars {
                bar.drum(Instrument::Snare, "..........x..xXX");
            }
            bar.start += BAR;
        }
    }
    bar.last(piece.style);
    bar.tape.finish()
}

/// The bar that is being recorded.
///
/// A rhythm has a letter for each semiquaver: `X` is a strong note, `x` a weak one, `-` holds it
/// and `.` is a rest. A digit is a weak note on that step of the chord, counted up from its root.
struct Bar {
    tape: Tape,
    start: usize,
    /// In the bass's lowest octave.
    chord: [i32; 3],
}

impl Bar {
    fn rock(&mut self, section: Section) {
        let [kick, snare, bass, guitar] = match section {
            Section::Lull => [
                "X.......x.......",
                "",
                "X-------------x-",
                "X-----x-----x---",
            ],
            Section::Groove | Section::Verse => [
                "X.....x.X.......",
                "....X.......X...",
                "X-x-x-x-X-x-x-2-",
                "X-x.x.X-x.x.X-x.",
            ],
            Section::Chorus => [
                "X.x...x.X.x.....",
                "....X.......X...",
                "X-x-x-x-X-x-3-2-",
                "X-----X---x-X---",
            ],
        };
        self.drum(Instrument::Kick, kick);
        self.drum(Instrument::Snare, snare);
        self.drum(
            if section == Section::Chorus {
                Instrument::OpenHat
            } else {
                Instrument::Hat
            },
            "X.x.X.x.X.x.X.x.",
        );
        self.part(Instrument::Bass, 0, bass);
        self.part(Instrument::Guitar(-1), 1, guitar);
        self.part(Instrument::Guitar(1), 1, guitar);
        if section == Section::Chorus {
            self.pad();
        }
    }

    fn techno(&mut self, section: Section) {
        self.drum(Instrument::Hat, "x..xx..xx..xx.xx");
        self.part(
            Instrument::Pluck,
            2,
            if section == Section::Chorus {
                "3243524352435243"
            } else {
                "0.23.20.23.24.32"
            },
        );
        if matches!(section, Section::Lull | Section::Chorus) {
            self.pad();
        }
        if section != Section::Lull {
            self.drum(Instrument::Kick, "X...X...X...X...");
            self.drum(Instrument::Snare, "....x.......x...");
            self.drum(Instrument::OpenHat, "..X...X...X...X.");
            self.part(
                Instrument::Bass,
                0,
                if section == Section::Chorus {
                    ".xX3.xX3.xX3.xX3"
                } else {
                    "..X-..X-..X-.3X-"
                },
            );
        }
    }

    fn last(&mut self, style: Style) {
        const HELD: &str = "X-------------------";
        self.drum(Instrument::Kick, "X");
        self.drum(Instrument::Crash, "X");
        self.part(Instrument::Bass, 0, HELD);
        match style {
            Style::Rock => {
                for side in [-1, 1] {
                    self.part(Instrument::Guitar(side), 1, HELD);
                }
            }
            Style::Techno => self.pad(),
        }
    }

    fn pad(&mut self) {
        for (note, side) in self
            .chord
            .into_iter()
            .zip([-1, 1, -1])
            .chain([(self.chord[0] + 12, 1)])
        {
            self.tape
                .play(Instrument::Pad(side), self.start, note + 24, BAR + 2, 1.0);
        }
    }

    fn drum(&mut self, drum: Instrument, rhythm: &str) {
        for (at, letter) in rhythm
            .chars()
            .enumerate()
            .filter(|&(_, letter)| letter != '.')
        {
            self.tape.play(drum, self.start + at, 0, 0, force(letter));
        }
    }

    fn part(&mut self, instrument: Instrument, octave: i32, rhythm: &str) {
        for (at, letter) in rhythm
            .chars()
            .enumerate()
            .filter(|&(_, letter)| !matches!(letter, '.' | '-'))
        {
            let length = 1 + rhythm[at + 1..]
                .chars()
                .take_while(|&next| next == '-')
                .count();
            let step = letter.to_digit(10).unwrap_or(0) as i32;
            let note = self.chord[step as usize % 3] + 12 * (octave + step / 3);
            self.tape
                .play(instrument, self.start + at, note, length, force(letter));
        }
    }

    fn tune(&mut self, instrument: Instrument, quavers: &str) {
        let quavers: Vec<_> = quavers.split(' ').collect();
        for (at, name) in quavers
            .iter()
            .enumerate()
            .filter(|(_, name)| !matches!(**name, "." | "-"))
        {
            let length = 1 + quavers[at + 1..]
                .iter()
                .take_while(|next| **next == "-")
                .count();
            let octave = name
                .chars()
                .find_map(|letter| letter.to_digit(10))
                .expect("notes have an octave") as i32;
            self.tape.play(
                instrument,
                self.start + 2 * at,
                pitch_class(name) + 12 * (octave + 1),
                2 * length,
                1.0,
            );
        }
    }
}

fn force(letter: char) -> f32 {
    if letter == 'X' { 1.0 } else { 0.7 }
}

/// The semitones from C up to the note that `name` begins with.
fn pitch_class(name: &str) -> i32 {
    let natural = "C D EF G A B"
        .find(&name[..1])
        .expect("notes are named A to G");
    natural as i32 + i32::from(name.contains('#'))
}

/// The root, third and fifth of a chord such as `F#m`.
fn chord(name: &str) -> [i32; 3] {
    let root = LOW_E + (pitch_class(name) - LOW_E).rem_euclid(12);
    [
        root,
        root + if name.ends_with('m') { 3 } else { 4 },
        root + 7,
    ]
}
