//! The tunes.

/// The style of a piece. The values are those that the game's music list uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Rock = 0,
    Techno = 1,
}

/// Eight bars.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strain {
    /// A bar each, played twice.
    pub(super) chords: [&'static str; 4],
    /// In quavers: a note, `-` to hold it, or `.` for a rest.
    pub(super) tune: [&'static str; 8],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub(super) file: &'static str,
    pub(super) style: Style,
    pub(super) beats_a_minute: f32,
    pub(super) verse: Strain,
    pub(super) chorus: Strain,
}

pub(super) const PIECES: [Piece; 4] = [
    Piece {
        file: "Full_Battery.wav",
        style: Style::Techno,
        beats_a_minute: 130.0,
        verse: Strain {
            chords: ["Am", "Am", "F", "G"],
            tune: [
                "A4 . . C5 . . E5 .",
                "D5 . C5 . A4 - . .",
                "A4 . . C5 . . F5 .",
                "E5 . D5 . B4 - . .",
                "A4 . . C5 . . E5 .",
                "G5 . E5 . D5 C5 . .",
                "A4 . . C5 . . F5 E5",
                "D5 - - - B4 - G4 .",
            ],
        },
        chorus: Strain {
            chords: ["F", "C", "G", "Am"],
            tune: [
                "A5 - . F5 . C5 F5 .",
                "G5 - . E5 . C5 E5 .",
                "G5 - . D5 . B4 D5 .",
                "E5 - - - C5 - A4 .",
                "A5 - . F5 . C5 F5 A5",
                "G5 - . E5 . G5 C6 .",
                "B5 - . G5 . D5 G5 B5",
                "A5 - - - - - . .",
            ],
        },
    },
    Piece {
        file: "Sand_in_the_Gears.wav",
        style: Style::Rock,
        beats_a_minute: 148.0,
        verse: Strain {
            chords: ["Em", "Em", "C", "D"],
            tune: [
                "E4 - G4 E4 A4 - G4 E4",
                "B4 - - - A4 G4 E4 -",
                "E4 - G4 E4 C5 - B4 G4",
                "A4 - - - F#4 - D4 -",
                "E4 - G4 E4 A4 - G4 E4",
                "B4 - - - D5 B4 A4 -",
                "G4 - E4 G4 C5 - B4 C5",
                "D5 - - - - - . .",
            ],
        },
        chorus: Strain {
            chords: ["C", "G", "D", "Em"],
            tune: [
                "E5 - - D5 E5 - G5 -",
                "D5 - - B4 D5 - - -",
                "A4 - D5 - F#5 - E5 D5",
                "E5 - B4 - - - . .",
                "E5 - - D5 E5 - G5 -",
                "G5 - F#5 G5 D5 - B4 -",
                "A4 - D5 - F#5 - G5 F#5",
                "E5 - - - - - . .",
            ],
        },
    },
    Piece {
        file: "Low_Signal.wav",
        style: Style::Techno,
        beats_a_minute: 122.0,
        verse: Strain {
            chords: ["Dm", "A#", "F", "C"],
            tune: [
                "D5 - . A4 . D5 E5 F5",
                ". F5 . D5 - - . .",
                "C5 - . A4 . C5 D5 F5",
                ". E5 . C5 - - . .",
                "D5 - . A4 . D5 E5 F5",
                ". F5 . G5 F5 - D5 .",
                "C5 - . F5 . A5 G5 F5",
                "E5 - - - - - . .",
            ],
        },
        chorus: Strain {
            chords: ["Gm", "A#", "C", "Dm"],
            tune: [
                "G5 - - D5 - - A#4 -",
                "F5 - - D5 - - F5 -",
                "G5 - - E5 - - C5 E5",
                "F5 - E5 - D5 - . .",
                "G5 - - A5 - - A#5 -",
                "A5 - - F5 - - D5 -",
                "E5 - - G5 - - E5 C5",
                "D5 - - - - - . .",
            ],
        },
    },
    Piece {
        file: "Boardwalk.wav",
        style: Style::Rock,
        beats_a_minute: 134.0,
        verse: Strain {
            chords: ["A", "A", "G", "D"],
            tune: [
                "A4 . A4 C#5 E5 - C#5 -",
                "A4 - . E4 G4 A4 - -",
                "B4 . B4 D5 B4 - G4 -",
                "A4 - F#4 - D4 - . .",
                "A4 . A4 C#5 E5 - C#5 -",
                "E5 - F#5 E5 C#5 - A4 -",
                "B4 - D5 - G5 - F#5 E5",
                "D5 - - - - - . .",
            ],
        },
        chorus: Strain {
            chords: ["D", "A", "G", "A"],
            tune: [
                "F#5 - - E5 D5 - A4 -",
                "C#5 - E5 - - - . .",
                "D5 - - B4 G4 - B4 D5",
                "E5 - - - C#5 - . .",
                "F#5 - - G5 A5 - F#5 -",
                "E5 - C#5 - A4 - . .",
                "B4 - D5 - B4 - G4 B4",
                "A4 - - - - - . .",
            ],
        },
    },
];
