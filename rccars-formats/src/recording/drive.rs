//! `CarProfiles/<folder>/<name>.dat` and `GhostRecords/<folder>/*.scg`.

use super::{Frame, bracket};
use crate::bytes::{Reader, count_word, push_f32s};
use crate::catalog::CarModel;
use crate::tree::{Node, Original, Schema};
use crate::{Error, Result};

const ROOT: u16 = 0x2250;
const INFO: u16 = 0x0260;
const RECORDER: u16 = 0x0263;
const FRAMES: u16 = 0x0264;
const EVENTS: u16 = 0x0265;

const CYCLE_START: u16 = 0x2061;
const CAR: u16 = 0x2069;
const FULL_TIME: u16 = 0x4074;
const CYCLE_TIME: u16 = 0x4075;
const FULL_DISTANCE: u16 = 0x4076;
const CYCLE_DISTANCE: u16 = 0x4077;
const LEVELS: [u16; 3] = [0x2070, 0x2071, 0x2072];
const UNKNOWN_ZERO: u16 = 0x2073;
const RECORDER_SIZE: u16 = 0x2066;
const FRAME_SIZE: u16 = 0x2067;
const EVENT_SIZE: u16 = 0x2068;

const VERSION: u16 = 1;
const BYTES_PER_EVENT: u16 = 12;
const TOP_LEVEL: i32 = 3;

const SCHEMA: Schema = Schema {
    root: ROOT,
    lead_size: |parent, tag| match (parent, tag) {
        (None, ROOT) => Some(2),
        (Some(ROOT), INFO) => Some(0),
        _ => None,
    },
    identity: |_| None,
};

/// A car's recorded drive: an opponent's run-up and lap, a grid slot, or a ghost's lap.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Drive {
    /// The car that drove it.
    pub car: CarModel,
    /// Its booster, resonator and tyre levels, from 0 to 3.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub upgrades: [u8; 3],
    /// The index of the frame at which playback continues after the last one.
    pub cycle_start: usize,
    /// Unevenly spaced, in order of time. Treat a drive without any as absent.
    pub frames: Vec<Frame>,
    #[cfg_attr(feature = "serde", serde(skip))]
    original: Original,
}

impl Drive {
    /// A drive of a stock car that loops from its first frame.
    pub fn new(car: CarModel, frames: Vec<Frame>) -> Self {
        Self {
            car,
            upgrades: [0; 3],
            cycle_start: 0,
            frames,
            original: Original::default(),
        }
    }

    /// Reads a recording. Levels and the cycle start are clamped, and a time below its
    /// predecessor's is raised to it.
    ///
    /// # Errors
    /// If the chunks are damaged, a frame is under 136 bytes, or a pose is not finite.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let root = SCHEMA.read(bytes)?;
        let no_info = Node::new(INFO, []);
        let info = root.child(INFO).unwrap_or(&no_info);
        let frames = read_frames(&root, info)?;
        let cycle_start = match info.u16(CYCLE_START)? {
            Some(index) => usize::from(index),
            None => cycle_start_from_texts(info, &frames).unwrap_or(0),
        };
        let car = info
            .u16(CAR)?
            .and_then(|index| CarModel::from_index(index.into()));
        Ok(Self {
            car: car.unwrap_or_default(),
            upgrades: read_upgrades(&root, info)?,
            cycle_start: cycle_start.min(frames.len().saturating_sub(1)),
            frames,
            original: Original::of(bytes),
        })
    }

    /// Whether a recording says where its loop begins. [`parse`](Self::parse) loops one that does
    /// not from its first frame.
    ///
    /// # Errors
    /// As for `parse`.
    pub fn states_cycle_start(bytes: &[u8]) -> Result<bool> {
        let root = SCHEMA.read(bytes)?;
        let Some(info) = root.child(INFO) else {
            return Ok(false);
        };
        Ok(info.u16(CYCLE_START)?.is_some()
            || cycle_start_from_texts(info, &read_frames(&root, info)?).is_some())
    }

    /// The file. Whatever a parsed file held besides these fields is kept.
    ///
    /// # Errors
    /// If the cycle start is above 65,535, which the format cannot hold.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        SCHEMA.write(self.tree()?, &self.original, |bytes| {
            Self::parse(bytes)?.tree()
        })
    }

    /// The time of the last frame; for a ghost, the lap time.
    #[inline]
    pub fn end_time(&self) -> f32 {
        self.frames.last().map_or(0.0, |frame| frame.time)
    }

    /// The time of the frame at which the loop begins.
    pub fn cycle_time(&self) -> f32 {
        self.cycle().first().map_or(0.0, |frame| frame.time)
    }

    /// The state at `time`, holding the end frames outside the recording. `None` without frames.
    #[inline]
    pub fn sample(&self, time: f32) -> Option<Frame> {
        let (before, after, share) = bracket(&self.frames, time, |frame| frame.time)?;
        Some(before.towards(after, share))
    }

    fn cycle(&self) -> &[Frame] {
        self.frames.get(self.cycle_start..).unwrap_or_default()
    }

    fn tree(&self) -> Result<Node<'static>> {
        let cycle_start = u16::try_from(self.cycle_start)
            .map_err(|_| Error::invalid("a loop cannot begin after frame 65535"))?;
        let recorder = self.recorder_state()?;
        let word = |tag, value: u16| Node::new(tag, value.to_le_bytes());
        let text = |tag, label, value: f32| {
            Node::new_string(tag, format!("{label}: {value:.6}").as_bytes())
        };
        let mut info = vec![
            word(CYCLE_START, cycle_start),
            word(CAR, self.car.index() as u16),
            text(FULL_TIME, "Time path FULL", duration(&self.frames)),
            text(CYCLE_TIME, "Time path CYCLE", duration(self.cycle())),
            text(FULL_DISTANCE, "Distance FULL", length(&self.frames)),
            text(CYCLE_DISTANCE, "Distance CYCLE", length(self.cycle())),
        ];
        info.extend(
            LEVELS
                .into_iter()
                .zip(self.upgrades)
                .map(|(tag, level)| word(tag, level.into())),
        );
        info.extend([
            word(UNKNOWN_ZERO, 0),
            word(RECORDER_SIZE, recorder.len() as u16),
            word(FRAME_SIZE, Frame::SIZE as u16),
            word(EVENT_SIZE, BYTES_PER_EVENT),
        ]);

        let mut frames = Vec::with_capacity(self.frames.len() * Frame::SIZE);
        for frame in &self.frames {
            frame.write(&mut frames);
        }
        Ok(Node::new(ROOT, VERSION.to_le_bytes()).with_children(vec![
            Node::new(INFO, []).with_children(info),
            Node::new(RECORDER, recorder),
            Node::new(FRAMES, frames),
            Node::new(EVENTS, []),
        ]))
    }

    fn recorder_state(&self) -> Result<Vec<u8>> {
        let count = count_word(self.frames.len())?;
        let mut state = count.to_vec();
        push_f32s(&mut state, &[self.end_time()]);
        state.extend(
            self.upgrades
                .iter()
                .flat_map(|&level| i32::from(level).to_le_bytes()),
        );
        state.extend(count);
        // Two pointers of the recording program, and the number of events.
        state.extend([0; 12]);
        Ok(state)
    }
}

fn read_frames(root: &Node, info: &Node) -> Result<Vec<Frame>> {
    let size = info.u16(FRAME_SIZE)?.map_or(Frame::SIZE, usize::from);
    if size < Frame::SIZE {
        return Err(info.error(format!(
            "expected frames of {} bytes or more, found {size}",
            Frame::SIZE
        )));
    }
    let Some(chunk) = root.child(FRAMES) else {
        return Ok(Vec::new());
    };
    let mut frames: Vec<Frame> = Vec::with_capacity(chunk.data.len() / size);
    for (index, bytes) in chunk.data.chunks_exact(size).enumerate() {
        let mut frame = Frame::read(&mut Reader::at(bytes, chunk.data_offset() + index * size))?;
        if let Some(previous) = frames.last() {
            frame.time = frame.time.max(previous.time);
        }
        frames.push(frame);
    }
    Ok(frames)
}

/// The game takes a ghost's levels from the recorder's state, so those go first.
fn read_upgrades(root: &Node, info: &Node) -> Result<[u8; 3]> {
    let state = root.child(RECORDER).and_then(|state| state.data.get(8..20));
    let mut upgrades = [0; 3];
    for (part, upgrade) in upgrades.iter_mut().enumerate() {
        let level = match state {
            Some(levels) => i32::from_le_bytes(levels.as_chunks().0[part]),
            None => info.u16(LEVELS[part])?.unwrap_or(0).into(),
        };
        *upgrade = level.clamp(0, TOP_LEVEL) as u8;
    }
    Ok(upgrades)
}

/// The frame nearest to the difference of the two durations that the file states in words.
fn cycle_start_from_texts(info: &Node, frames: &[Frame]) -> Option<usize> {
    let seconds = |tag| {
        let text = str::from_utf8(info.child(tag)?.string()).ok()?;
        text.rsplit(':').next()?.trim().parse::<f32>().ok()
    };
    let time = frames.first()?.time + seconds(FULL_TIME)? - seconds(CYCLE_TIME)?;
    let miss = |index: &usize| (frames[*index].time - time).abs();
    (0..frames.len()).min_by(|a, b| miss(a).total_cmp(&miss(b)))
}

fn duration(frames: &[Frame]) -> f32 {
    match frames {
        [first, .., last] => last.time - first.time,
        _ => 0.0,
    }
}

fn length(frames: &[Frame]) -> f32 {
    let step = |pair: &[Frame]| {
        let squares = (0..3)
            .map(|axis| pair[1].position[axis] - pair[0].position[axis])
            .map(|d| d * d);
        squares.sum::<f32>().sqrt()
    };
    frames
        .windows(2)
        .map(step)
        .fold(0.0, |sum, step| sum + step)
}
