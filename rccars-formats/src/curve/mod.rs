//! Curves: `Splines/*.bspl` and `Splines/*.spl`, each a function from x to y.
//!
//! ```
//! use rccars_formats::curve::{Curve, Polyline};
//!
//! let file = Polyline::new([[0.0, 6.0], [16.0, 3.0], [32.0, 0.0]]).to_bytes()?;
//! let curve = Curve::from(Polyline::parse(&file)?);
//! assert_eq!(curve.sample(8.0), 4.5);
//! # Ok::<(), rccars_formats::Error>(())
//! ```

mod polyline;
mod spline;

pub use polyline::Polyline;
pub use spline::{Segment, Spline};

use crate::{Error, Install, Result, Warnings};

/// A curve of either kind. The game asks for curves by name and does not mind which it gets.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub enum Curve {
    /// From a `.bspl` file.
    Polyline(Polyline),
    /// From a `.spl` file.
    Spline(Spline),
}

impl Curve {
    /// Straight lines between `[x, y]` points.
    pub fn through(points: impl Into<Vec<[f32; 2]>>) -> Self {
        Polyline::new(points).into()
    }

    /// Reads `Splines/<name>.bspl`, else `Splines/<name>.spl`, from the last mod that has either.
    /// A text file's [notes](Spline::notes) become warnings.
    pub fn load(install: &Install, name: &str, warnings: &mut Warnings) -> Result<Self> {
        let paths = ["bspl", "spl"].map(|extension| format!("Splines/{name}.{extension}"));
        let Some(path) = install.topmost(paths.clone()) else {
            return Err(Error::invalid("missing, as is its .spl").in_file(&paths[0]));
        };
        if path == paths[0] {
            return install.parse(&path, Polyline::parse).map(Self::from);
        }
        let spline = install.parse(&path, Spline::parse)?;
        spline.notes.report(path, warnings);
        Ok(spline.into())
    }

    /// Like [`load`](Self::load), but an absent or damaged curve is a warning and gives straight
    /// lines between the `fallback` points.
    pub fn load_or(
        install: &Install,
        name: &str,
        fallback: &[[f32; 2]],
        warnings: &mut Warnings,
    ) -> Self {
        let curve = Self::load(install, name, warnings);
        warnings
            .or_warn(curve, "using a built-in curve")
            .unwrap_or_else(|| Self::through(fallback))
    }

    /// The y at `x`. Beyond its ends a curve is level. It is finite for any curve read from a file.
    pub fn sample(&self, x: f32) -> f32 {
        match self {
            Self::Polyline(curve) => curve.sample(x),
            Self::Spline(curve) => curve.sample(x),
        }
    }

    /// The least and the greatest x of the curve's points, which may be equal; `None` if it has none.
    pub fn x_range(&self) -> Option<[f32; 2]> {
        let widen = |range: Option<[f32; 2]>, x: f32| {
            Some(range.map_or([x, x], |[low, high]| [low.min(x), high.max(x)]))
        };
        match self {
            Self::Polyline(curve) => curve.points.iter().map(|point| point[0]).fold(None, widen),
            Self::Spline(curve) => (curve.segments.iter())
                .flat_map(|segment| [segment.start[0], segment.end[0]])
                .fold(None, widen),
        }
    }
}

impl From<Polyline> for Curve {
    fn from(curve: Polyline) -> Self {
        Self::Polyline(curve)
    }
}

impl From<Spline> for Curve {
    fn from(curve: Spline) -> Self {
        Self::Spline(curve)
    }
}
