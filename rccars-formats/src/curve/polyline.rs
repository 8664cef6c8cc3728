//! `.bspl`: points in a miniature scene file.

use crate::tree::{self, Node, Original};
use crate::{Error, Result};

const FILE_VERSION: u16 = 0x3801;
const COMMENT: u16 = 0x4802;
const NODE: u16 = 0x9200;
const NODE_FLAGS: u16 = 0x3408;
const POINT_COUNT: u16 = 0x305D;
const POINTS: u16 = 0x865D;
const POINT: u16 = 0x805B;

const VERSION: u32 = 0x0006_0000;
const SPLINE_NODE: u32 = u32::from_be_bytes(*b"SPLN");
const FLAG_WORDS: usize = 5;

/// A point is a mode word, x and y.
const POINT_BYTES: usize = 12;

/// Straight lines between points: a `.bspl` file, which despite its name holds no B-spline.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Polyline {
    /// `[x, y]` in file order, which is normally that of ascending x.
    pub points: Vec<[f32; 2]>,
    #[cfg_attr(feature = "serde", serde(skip))]
    original: Original,
}

impl Polyline {
    /// A curve through the given `[x, y]` points.
    pub fn new(points: impl Into<Vec<[f32; 2]>>) -> Self {
        Self {
            points: points.into(),
            original: Original::default(),
        }
    }

    /// Reads a `.bspl` file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut file = tree::read_all(bytes, lead_size)?;
        let list = (spline_node(&mut file).and_then(|node| node.child(POINTS)))
            .ok_or_else(|| Error::at(0, "not a curve: it has no list of points (chunk 0x865D)"))?;
        let points = list
            .children_tagged(POINT)
            .map(read_point)
            .collect::<Result<_>>()?;
        Ok(Self {
            points,
            original: Original::of(bytes),
        })
    }

    /// Writes a `.bspl` file. A curve that was read keeps all of its file that was not changed.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        if !self
            .points
            .as_flattened()
            .iter()
            .all(|value| value.is_finite())
        {
            return Err(Error::invalid("a curve's points must be finite"));
        }
        let original = self
            .original
            .bytes()
            .and_then(|bytes| tree::read_all(bytes, lead_size).ok());
        let mut file = original.unwrap_or_else(empty_file);
        if let Some(node) = spline_node(&mut file) {
            self.store_points(node);
        }
        tree::write_all(&file)
    }

    /// The y at `x`: beyond an end, that end's y; without points, 0. Of points with one x, the
    /// last applies from there on.
    pub fn sample(&self, x: f32) -> f32 {
        let mut left = None::<[f32; 2]>;
        let mut right = None::<[f32; 2]>;
        for &point in &self.points {
            if point[0] <= x {
                left = left.filter(|left| left[0] > point[0]).or(Some(point));
            } else {
                right = right.filter(|right| right[0] <= point[0]).or(Some(point));
            }
        }
        match (left, right) {
            (Some(left), Some(right)) => {
                let [[x0, y0], [x1, y1]] = [left, right].map(|point| point.map(f64::from));
                (y0 + (y1 - y0) * (f64::from(x) - x0) / (x1 - x0)) as f32
            }
            _ => left.or(right).map_or(0.0, |end| end[1]),
        }
    }

    /// Overwrites the coordinates in place, so that mode words and unknown chunks stay.
    fn store_points(&self, node: &mut Node) {
        let Some(list) = node.children.iter_mut().find(|child| child.tag == POINTS) else {
            return;
        };
        let before = list.children_tagged(POINT).count();
        let after = self.points.len();
        (list.children).extend((before..after).map(|_| Node::new(POINT, [0; POINT_BYTES])));
        let mut points = self.points.iter();
        list.children.retain_mut(|child| {
            child.tag != POINT
                || points.next().is_some_and(|point| {
                    child.data.to_mut()[4..POINT_BYTES]
                        .copy_from_slice(point.map(f32::to_le_bytes).as_flattened());
                    true
                })
        });
        if before != after {
            list.count = list.children.len() as u32;
            for count in node
                .children
                .iter_mut()
                .filter(|child| child.tag == POINT_COUNT)
            {
                *count = Node::new(POINT_COUNT, (after as u32).to_le_bytes());
            }
        }
    }
}

fn lead_size(parent: Option<u16>, tag: u16) -> Option<usize> {
    matches!(
        (parent, tag),
        (None | Some(NODE), NODE) | (Some(NODE), POINTS)
    )
    .then_some(0)
}

/// The node that holds the first list of points, at any depth.
fn spline_node<'n, 'a>(siblings: &'n mut [Node<'a>]) -> Option<&'n mut Node<'a>> {
    siblings
        .iter_mut()
        .filter(|node| node.tag == NODE)
        .find_map(|node| match node.child(POINTS) {
            Some(_) => Some(node),
            None => spline_node(&mut node.children),
        })
}

fn read_point(chunk: &Node) -> Result<[f32; 2]> {
    let bytes: [u8; POINT_BYTES] = chunk.prefix()?;
    let words = bytes.as_chunks().0;
    let point = [words[1], words[2]].map(f32::from_le_bytes);
    if point.iter().all(|value| value.is_finite()) {
        Ok(point)
    } else {
        Err(chunk.error(format!("the point {point:?} is not finite")))
    }
}

fn empty_file<'a>() -> Vec<Node<'a>> {
    let node = Node::new(NODE, [])
        .with_count(SPLINE_NODE as usize)
        .with_children(vec![
            Node::new(NODE_FLAGS, [0; 4 * FLAG_WORDS]).with_count(FLAG_WORDS),
            Node::new(POINT_COUNT, [0; 4]),
            Node::new(POINTS, []),
        ]);
    vec![
        Node::new(FILE_VERSION, VERSION.to_le_bytes()),
        Node::new_string(COMMENT, b"Spline Editor"),
        node,
    ]
}
