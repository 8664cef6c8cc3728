//! The ways in which a file is damaged.

use oorandom::Rand32;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::document::{Document, Format};
use rccars_formats::{AssetPath, Install, MemorySource, Result};

use crate::odd_scene;

/// Numbers that no sound file has.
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

    /// `install` with this damage done to one file.
    pub(crate) fn apply(
        self,
        install: &Install,
        path: &AssetPath,
        dice: &mut Dice,
    ) -> Result<Install> {
        let mut bytes = install.read(path.as_str())?;
        let at = dice.below(bytes.len());
        match self {
            Self::Deleted => return Ok(install.clone().without(path.as_str())),
            Self::Cut => bytes.truncate(at),
            Self::Zeroed => bytes
                .iter_mut()
                .skip(at)
                .take(1 << dice.below(12))
                .for_each(|byte| *byte = 0),
            Self::Flipped => {
                for _ in 0..=dice.below(8) {
                    let (at, bit) = (dice.below(bytes.len()), dice.below(8));
                    bytes
                        .get_mut(at)
                        .into_iter()
                        .for_each(|byte| *byte ^= 1 << bit);
                }
            }
            Self::Absurd => bytes = absurd(path, bytes, dice)?,
        }
        Ok(install
            .clone()
            .with_source(MemorySource::new().with(path.as_str(), bytes)?))
    }
}

fn absurd(path: &AssetPath, bytes: Vec<u8>, dice: &mut Dice) -> Result<Vec<u8>> {
    let Some(mut document) = Format::of(path).and_then(|format| format.parse(&bytes).ok()) else {
        return Ok(bytes);
    };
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
            return Ok(with_odd_numbers(&String::from_utf8_lossy(&bytes), dice).into_bytes());
        }
        Document::CompiledSliders(group) => {
            for slider in group.keys.iter_mut().filter_map(|key| key.slider.as_mut()) {
                slider.raw = if dice.one_in(3) {
                    dice.pick(&ODD_INTEGERS)
                } else {
                    slider.raw
                };
            }
        }
        Document::Scene(scene) => odd_scene::spoil(scene, dice),
        Document::Polyline(curve) => curve
            .points
            .iter_mut()
            .for_each(|point| point[dice.below(2)] = dice.pick(&ODD_FLOATS[2..])),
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
        Document::AntennaTable(table) => table
            .entries
            .iter_mut()
            .for_each(|entry| spoil(std::slice::from_mut(&mut entry.height), dice)),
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
    // A writer may refuse what it is given; the file then stays as it was.
    Ok(document.to_bytes().unwrap_or(bytes))
}

/// Replaces about a quarter of the words that are numbers.
pub(crate) fn with_odd_numbers(text: &str, dice: &mut Dice) -> String {
    let word = |word: &str| {
        let number = word.trim_end_matches([' ', '\t', '\r', '\n', ',']);
        match number.parse::<f32>().is_ok() && dice.one_in(4) {
            true if number.contains('.') => {
                format!("{:e}{}", dice.pick(&ODD_FLOATS[2..]), &word[number.len()..])
            }
            true => format!("{}{}", dice.pick(&ODD_INTEGERS), &word[number.len()..]),
            false => word.to_owned(),
        }
    };
    text.split_inclusive([' ', '\t', '\n']).map(word).collect()
}

/// Repeatable choices.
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
