//! A car's three curves, with the original's to fall back on.

use rccars_formats::catalog::CarModel;
use rccars_formats::curve::Curve;
use rccars_formats::{Install, Warnings};

/// No acceleration in m/s² or angle in degrees comes near this.
const MAX_VALUE: f32 = 1000.0;
/// The places at which a curve is checked.
const PROBES: u16 = 256;

pub(super) fn acceleration(install: &Install, model: CarModel, warnings: &mut Warnings) -> Curve {
    let original: &[[f32; 2]] = match model {
        CarModel::Overkill => &[[0.0, 6.0], [16.0, 3.0], [32.0, 0.0]],
        CarModel::Buggy => &[[0.0, 9.0], [10.0, 8.0], [25.0, 2.0], [38.0, 0.0]],
        CarModel::Hummer => &[[0.0, 4.0], [22.0, 4.0], [30.0, 0.0]],
    };
    load(install, model.curve_name(), original, warnings)
}

pub(super) fn climb(install: &Install, model: CarModel, warnings: &mut Warnings) -> Curve {
    let original: &[[f32; 2]] = match model {
        CarModel::Overkill => &[[0.0, 2.0], [15.0, 0.0]],
        CarModel::Buggy => &[[0.0, -4.0], [10.0, -3.0], [25.0, 0.0]],
        CarModel::Hummer => &[[0.0, 6.0], [11.50738, 5.705911], [20.0, 0.0]],
    };
    load(
        install,
        &format!("{}_RESTRICT", model.curve_name()),
        original,
        warnings,
    )
}

pub(super) fn steering(install: &Install, model: CarModel, warnings: &mut Warnings) -> Curve {
    load(
        install,
        &format!("steering{}", model.number()),
        &[[0.0, 0.0], [2.0, 40.0]],
        warnings,
    )
}

fn load(install: &Install, name: &str, original: &[[f32; 2]], warnings: &mut Warnings) -> Curve {
    let curve = Curve::load_or(install, name, original, warnings);
    let Some(problem) = problem(&curve) else {
        return curve;
    };
    let extension = if matches!(curve, Curve::Spline(_)) {
        "spl"
    } else {
        "bspl"
    };
    warnings.warn(format!(
        "Splines/{name}.{extension}: the curve {problem}; using a built-in curve"
    ));
    Curve::through(original)
}

fn problem(curve: &Curve) -> Option<String> {
    let Some([first, last]) = curve.x_range() else {
        return Some("has no points".to_owned());
    };
    let mut shares = (0..=PROBES).map(|probe| f32::from(probe) / f32::from(PROBES));
    let is_sane =
        shares.all(|share| curve.sample(first * (1.0 - share) + last * share).abs() <= MAX_VALUE);
    (!is_sane).then(|| format!("goes beyond ±{MAX_VALUE}"))
}
