//! `.spl`: cubic segments, as text.

use crate::notes::Notes;
use crate::{Error, Note, Result, lines};

/// Below this width a segment is a step, and a handle is vertical.
const MIN_WIDTH: f64 = 1e-6;

const NUMBERS_PER_SEGMENT: usize = 8;

/// One piece of a [`Spline`]. Every point is `[x, y]`.
///
/// The piece is a cubic in x, not a plane Bézier curve: a handle gives only the slope at its end,
/// and may lie outside the segment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Segment {
    /// Where the segment starts, normally the end of the one before.
    pub start: [f32; 2],
    /// A point on the tangent at the start.
    pub start_handle: [f32; 2],
    /// A point on the tangent at the end.
    pub end_handle: [f32; 2],
    /// Where the segment ends.
    pub end: [f32; 2],
}

impl Segment {
    fn points(&self) -> [[f32; 2]; 4] {
        [self.start, self.start_handle, self.end_handle, self.end]
    }

    fn sample(&self, x: f32) -> f32 {
        let [[x0, y0], [x1, y1], [x2, y2], [x3, y3]] =
            self.points().map(|point| point.map(f64::from));
        let width = x3 - x0;
        if width.abs() < MIN_WIDTH {
            return ((y0 + y3) / 2.0) as f32;
        }
        // Taking the slopes from the handles, and a vertical handle as level, is a guess.
        let slope = |rise: f64, run: f64| {
            if run.abs() < MIN_WIDTH {
                0.0
            } else {
                rise / run
            }
        };
        let m0 = slope(y1 - y0, x1 - x0);
        let m1 = slope(y3 - y2, x3 - x2);
        let t = ((f64::from(x) - x0) / width).clamp(0.0, 1.0);
        let t2 = t * t;
        let t3 = t * t * t;
        let y = (2.0 * t3 - 3.0 * t2 + 1.0) * y0
            + (3.0 * t2 - 2.0 * t3) * y3
            + width * (m0 * (t3 - 2.0 * t2 + t) + m1 * (t3 - t2));
        (y as f32).clamp(f32::MIN, f32::MAX)
    }
}

/// A curve of cubic Hermite segments: a `.spl` file.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Spline {
    /// The segments, from left to right.
    pub segments: Vec<Segment>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) notes: Notes,
}

impl Spline {
    /// A curve of the given segments.
    pub fn new(segments: impl Into<Vec<Segment>>) -> Self {
        Self {
            segments: segments.into(),
            notes: Notes::default(),
        }
    }

    /// Reads a `.spl` file. Lines without a digit are skipped, and so are titles above the count.
    ///
    /// # Errors
    /// If a number is faulty or missing, since every later one would then move to a wrong place.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut notes = Notes::default();
        let text = lines::decode(bytes, &mut notes)?;
        let is_title = |content: &str| {
            let unsigned = content.trim_start_matches(['-', '+', '.', '\u{2212}', '\u{2013}']);
            !unsigned.starts_with(|c: char| c.is_ascii_digit())
        };
        let mut words = lines::numbered(&text)
            .map(|(line, content)| (line, lines::without_comment(content)))
            .skip_while(|(_, content)| is_title(content))
            .filter(|(_, content)| content.contains(|c: char| c.is_ascii_digit()))
            .flat_map(|(line, content)| content.split_whitespace().map(move |word| (line, word)));
        let (line, count) = (words.next().map(read_number).transpose()?)
            .ok_or_else(|| Error::at_line(1, "expected the number of segments"))?;
        if count < 0.0 || count.fract() != 0.0 {
            return Err(Error::at_line(
                line,
                format!("{count} is not a number of segments"),
            ));
        }
        let wanted = (count as usize).saturating_mul(NUMBERS_PER_SEGMENT);
        let numbers = words.by_ref().take(wanted).map(read_number);
        let numbers = numbers.collect::<Result<Vec<_>>>()?;
        if numbers.len() < wanted {
            let found = numbers.len() / NUMBERS_PER_SEGMENT;
            return Err(Error::at_line(
                line,
                format!("{count} segments are announced, but {found} follow"),
            ));
        }
        let mut segments = Vec::new();
        for numbers in numbers.chunks_exact(NUMBERS_PER_SEGMENT) {
            let [start, start_handle, end_handle, end] =
                [0, 2, 4, 6].map(|x| [numbers[x].1, numbers[x + 1].1]);
            if end[0] < start[0] {
                notes.add(
                    numbers[6].0,
                    "this segment ends left of its start; is a line missing?",
                );
            }
            segments.push(Segment {
                start,
                start_handle,
                end_handle,
                end,
            });
        }
        // The editor closes every file with a pair that is not a point.
        if let Some((line, _)) = words.next()
            && words.count() != 1
        {
            notes.add(
                line,
                format_args!("the {count} announced segments end here; the rest is skipped"),
            );
        }
        Ok(Self { segments, notes })
    }

    /// The lines at which the numbers stop fitting the count of segments.
    pub fn notes(&self) -> &[Note] {
        self.notes.as_slice()
    }

    /// Writes a `.spl` file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = vec![self.segments.len().to_string()];
        let points = self.segments.iter().flat_map(Segment::points);
        // The editor closes every file with a pair that is not a point.
        out.extend(points.chain([[0.0, 0.0]]).map(|[x, y]| format!("{x} {y}")));
        lines::write(&out, &self.segments, |bytes| {
            Ok(Self::parse(bytes)?.segments)
        })
    }

    /// The y at `x`: beyond an end, that end's y; without segments, 0.
    pub fn sample(&self, x: f32) -> f32 {
        match self.segments.iter().find(|segment| x <= segment.end[0]) {
            Some(segment) if x < segment.start[0] => segment.start[1],
            Some(segment) => segment.sample(x),
            None => self.segments.last().map_or(0.0, |segment| segment.end[1]),
        }
    }
}

fn read_number((line, word): (usize, &str)) -> Result<(usize, f32)> {
    let number = lines::number(word.trim_end_matches(','));
    Ok((
        line,
        number.map_err(|problem| Error::at_line(line, problem))? as f32,
    ))
}
