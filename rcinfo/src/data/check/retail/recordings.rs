//! The extremes of the recordings, which a misread field would far exceed.

use rccars_formats::Install;
use rccars_formats::document::{Document, Format};
use rccars_physics::Vec3;

use super::Figures;

pub(super) fn compare(install: &Install, figures: &mut Figures) {
    let mut steering = 0_f32;
    let mut spring = 0_f32;
    let mut speed = 0_f32;
    let mut flight_keys = 0;
    for path in crate::data::pack::archive(install) {
        let Some(format @ (Format::Drive | Format::Path)) = Format::of(path) else {
            continue;
        };
        match install.parse(path.as_str(), |bytes| format.parse(bytes)) {
            Ok(Document::Drive(drive)) => {
                for frame in &drive.frames {
                    steering = steering.max(frame.steering.abs());
                    spring = frame.springs.into_iter().fold(spring, f32::max);
                    speed = speed.max(Vec3::from(frame.velocity).norm());
                }
            }
            Ok(Document::FlightPath(flight)) => flight_keys += flight.keys.len(),
            _ => {}
        }
    }
    // Each limit allows for the rounding of the published figure.
    figures.within("most recorded steering, degrees", steering, 0.0..=35.05);
    figures.within("longest recorded spring, m", spring, 0.0..=0.2515);
    figures.within("highest recorded speed, m/s", speed, 0.0..=13.45);
    figures.count("keys of vultures' flights", flight_keys, 9849);
}
