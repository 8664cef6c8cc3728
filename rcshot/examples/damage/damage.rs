//! The ways in which a file is damaged.

use oorandom::Rand32;
use rccars_formats::AssetPath;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::document::{Document, Format};

use crate::{odd_mod, odd_scene};

/// Numbers that no intact file has.
pub(crate) const ODD_FLOATS: [f32; 9] = [
    f32::NAN,
    f32::INFINITY,
    f32::MAX,
    -1e30,
    1e9,
    1e5,
    0.0,
    1e-30,
    -1.0,
];
pub(crate) const ODD_INTEGERS: [i32; 6] = [i32::MAX, i32::MIN, 1_000_000, 1000, 0, -1];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Damage {
    Deleted,
    Cut,
    /// A run of bytes is zero.
    Zeroed,
    /// A few bits are flipped.
    Flipped,
    /// The file is well formed, but has absurd numbers, missing parts or references to nothing.
    Absurd,
}

impl Damage {
    pub(crate) const ALL: [Self; 5] = [
        Self::Deleted,
        Self::Cut,
        Self::Zeroed,
        Self::Flipped,
        Self::Absurd,
    ];

    /// The `bytes` of the file at `path` after this damage, or `None` if it is deleted.
    pub(crate) fn apply(
        self,
        path: &AssetPath,
        mut bytes: Vec<u8>,
        dice: &mut Dice,
    ) -> Option<Vec<u8>> {
        let at = dice.below(bytes.len());
        match self {
            Self::Deleted => return None,
            Self::Cut => bytes.truncate(at),
            Self::Zeroed => {
                let end = bytes.len().min(at + (1 << dice.below(12)));
                bytes[at..end].fill(0);
            }
            Self::Flipped => {
                for _ in 0..=dice.below(8) {
                    let at = dice.below(bytes.len());
                    if let Some(byte) = bytes.get_mut(at) {
                        *byte ^= 1 << dice.below(8);
                    }
                }
            }
            Self::Absurd => {
                let spoilt = spoil_game_file(path, &bytes, dice)
                    .or_else(|| odd_mod::spoil(path.extension(), &bytes, dice));
                bytes = spoilt.unwrap_or(bytes);
            }
        }
        Some(bytes)
    }
}

/// The file with absurd values in it. `None` if it is in none of the game's formats, or if the
/// writer refuses those values.
fn spoil_game_file(path: &AssetPath, bytes: &[u8], dice: &mut Dice) -> Option<Vec<u8>> {
    let mut document = Format::of(path)?.parse(bytes).ok()?;
    // Readers refuse numbers that are not finite, so only finite ones reach the engine.
    let spoil = |numbers: &mut [f32], dice: &mut Dice| {
        if dice.one_in(8) {
            numbers[dice.below(numbers.len())] = dice.pick(&ODD_FLOATS[2..]);
        }
    };
    match &mut document {
        Document::SliderText(_)
        | Document::Script(_)
        | Document::Commands(_)
        | Document::Spline(_) => {
            return Some(with_odd_numbers(&String::from_utf8_lossy(bytes), dice).into_bytes());
        }
        Document::CompiledSliders(group) => {
            for slider in group.keys.iter_mut().filter_map(|key| key.slider.as_mut()) {
                if dice.one_in(3) {
                    slider.raw = dice.pick(&ODD_INTEGERS);
                }
            }
        }
        Document::Scene(scene) => odd_scene::spoil(scene, dice),
        Document::Polyline(curve) => {
            for point in &mut curve.points {
                point[dice.below(2)] = dice.pick(&ODD_FLOATS[2..]);
            }
        }
        Document::Drive(drive) => {
            dice.shorten(&mut drive.frames);
            drive.cycle_start = dice.below(drive.frames.len());
            for frame in &mut drive.frames {
                let time = std::slice::from_mut(&mut frame.time);
                let fields = [
                    time,
                    &mut frame.position,
                    &mut frame.rotation,
                    &mut frame.velocity,
                    &mut frame.springs,
                ];
                spoil(fields[dice.below(fields.len())], dice);
            }
        }
        Document::Walk(walk) => {
            dice.shorten(&mut walk.steps);
            for step in &mut walk.steps {
                spoil(
                    [
                        std::slice::from_mut(&mut step.time),
                        &mut step.position,
                        &mut step.facing,
                    ][dice.below(3)],
                    dice,
                );
            }
        }
        Document::RoadPath(road) => {
            dice.shorten(&mut road.keys);
            for key in &mut road.keys {
                spoil(
                    [
                        std::slice::from_mut(&mut key.time),
                        &mut key.position,
                        &mut key.direction,
                    ][dice.below(3)],
                    dice,
                );
            }
        }
        Document::FlightPath(flight) => {
            dice.shorten(&mut flight.keys);
            for key in &mut flight.keys {
                spoil(
                    [
                        std::slice::from_mut(&mut key.time),
                        &mut key.position,
                        &mut key.up,
                    ][dice.below(3)],
                    dice,
                );
            }
        }
        Document::AntennaTable(table) => {
            for entry in &mut table.entries {
                spoil(std::slice::from_mut(&mut entry.height), dice);
            }
        }
        Document::Texture(texture) => {
            let (width, height) = dice.pick(&[(1, 1), (3, 5), (1, 300), (300, 1)]);
            *texture = Csi::encode(
                &Image::filled(width, height, [0; 4]),
                PixelFormat::ARGB4444,
                Mips::None,
            );
        }
        _ => {}
    }
    document.to_bytes().ok()
}

/// Replaces about a quarter of the words that are numbers.
pub(crate) fn with_odd_numbers(text: &str, dice: &mut Dice) -> String {
    let word = |word: &str| {
        let number = word.trim_end_matches([' ', '\t', '\r', '\n', ',']);
        if number.parse::<f32>().is_err() || !dice.one_in(4) {
            return word.to_owned();
        }
        let separator = &word[number.len()..];
        if number.contains('.') {
            format!("{:e}{separator}", dice.pick(&ODD_FLOATS[2..]))
        } else {
            format!("{}{separator}", dice.pick(&ODD_INTEGERS))
        }
    };
    text.split_inclusive([' ', '\t', '\n']).map(word).collect()
}

/// Random choices that a seed repeats.
pub(crate) struct Dice(Rand32);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Rand32::new(seed))
    }

    /// From 0 to `limit - 1`, or 0 if there is no such number.
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0.rand_range(0..limit.max(1) as u32) as usize
    }

    pub(crate) fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Now and then leaves no more than two items.
    pub(crate) fn shorten<T>(&mut self, list: &mut Vec<T>) {
        if self.one_in(4) {
            list.truncate(self.below(3));
        }
    }
}
