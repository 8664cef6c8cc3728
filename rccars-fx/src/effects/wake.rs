//! The wake behind a car in water, and the foam around its wheels and body.

use std::sync::Arc;

use arrayvec::ArrayVec;
use rccars_formats::curve::Curve;
use rccars_physics::Vec3;
use rccars_physics::car::MAX_WHEELS;
use rccars_sim::TICK;

use super::motion::{CarMotion, WheelMotion};
use crate::draw::{Batch, Blend, Layer, Material, Shading, Vertex};
use crate::loader::Loader;
use crate::math::{Random, faded, flat, mix, ramp, unit_or};

/// The body and the two rear wheels leave a wake.
const WAKES: usize = 3;
/// A slower car, in km/h, leaves none.
const LEAST_SPEED: f32 = 1.0;
/// The height of a wake over the water, in metres.
const LIFT: f32 = 0.01;
/// A wake's texture is stretched along its two diagonals. These factors scale the rate of each
/// stretch, and their signs say which way it starts.
const STRETCH_RATES: [f32; 2] = [0.75, -1.25];
/// How far the foam's texture jumps.
const FOAM_JUMP: f32 = -1.0 / 12.0;
const BODY_FOAM_REPEATS: f32 = 4.0;

/// The material of the picture `name`, whose outline is the picture `<name>_alpha`.
pub(crate) fn masked_material(name: &str, loader: &mut Loader<'_>) -> Option<Arc<Material>> {
    let mut material = Material::blended(loader.picture(name)?, Blend::Alpha);
    material.shading = Shading::Masked(Layer::clamped(loader.picture(&format!("{name}_alpha"))?));
    Some(material.shared())
}

/// A quad for a [masked material](masked_material). The mask spans it once.
#[derive(Debug, Clone, Copy)]
pub(crate) struct MaskedQuad {
    /// From the mask's top left, clockwise.
    pub(crate) corners: [Vec3; 4],
    pub(crate) uvs: [[f32; 2]; 4],
    pub(crate) alphas: [f32; 4],
}

impl MaskedQuad {
    const MASK_UVS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

    /// Shows `repeats` of the texture each way, from `origin`.
    pub(crate) fn even(corners: [Vec3; 4], origin: [f32; 2], repeats: f32, alpha: f32) -> Self {
        Self {
            corners,
            uvs: Self::MASK_UVS.map(|[u, v]| [origin[0] + u * repeats, origin[1] + v * repeats]),
            alphas: [alpha; 4],
        }
    }

    pub(crate) fn draw(&self, batch: &mut Batch<'_>, shift: Vec3) {
        batch.quad(std::array::from_fn(|corner| Vertex {
            mask_uv: Self::MASK_UVS[corner],
            ..Vertex::new(self.corners[corner] + shift, self.uvs[corner])
                .tinted(faded(self.alphas[corner]))
        }));
    }
}

/// A part of a car that breaks the water's surface.
#[derive(Debug, Clone, Copy)]
struct WadingPart {
    point: Vec3,
    reach: f32,
    level: f32,
}

impl WadingPart {
    fn new(point: Vec3, reach: f32, level: Option<f32>) -> Option<Self> {
        level
            .filter(|level| (point.y - level).abs() < reach)
            .map(|level| Self {
                point,
                reach,
                level,
            })
    }

    fn of_wheel(wheel: &WheelMotion) -> Option<Self> {
        Self::new(wheel.hub, wheel.radius, wheel.water_level)
    }

    /// From -1 when it is all under water to 1 when it is all above.
    fn height(&self) -> f32 {
        (self.point.y - self.level) / self.reach
    }
}

#[derive(Debug, Clone)]
pub(super) struct WakeSettings {
    /// Ahead and behind: the length and half width in metres, and the opacity.
    lengths: [f32; 2],
    widths: [f32; 2],
    alphas: [f32; 2],
    /// The least and most repeats of the texture along it.
    stretch: [f32; 2],
    stretch_rate: f32,
    /// From km/h to hundredths of the texture a second.
    scroll_rate: Curve,
}

impl WakeSettings {
    pub(super) fn load(loader: &mut Loader<'_>) -> Option<Self> {
        let scroll_rate = loader.curve("wtr_text")?;
        let mut group = loader.effect("wtr_trace")?;
        Some(Self {
            lengths: ["ForwZ", "BackZ"].map(|key| group.get(key, 100.0)),
            widths: ["ForwX", "BackX"].map(|key| group.get(key, 100.0)),
            alphas: ["ForwA", "BackA"].map(|key| group.get(key, 1.0) / 255.0),
            stretch: ["AnimDUVMin", "AnimDUVMax"].map(|key| group.get(key, 100.0)),
            stretch_rate: group.get("AnimDUVSpeed", 100.0),
            scroll_rate,
        })
    }

    fn quad(&self, car: &CarMotion, part: &WadingPart, animation: &WakeAnimation) -> MaskedQuad {
        let growth = (0.25 + 0.025 * car.kmh()).min(1.0);
        let turn = if car.is_reversing() { -1.0 } else { 1.0 };
        let ahead = flat(car.forward()) * turn * growth;
        let left = flat(car.left()) * turn;
        let centre = flat(part.point) + Vec3::y() * (part.level + LIFT);
        let front = centre + ahead * self.lengths[0];
        let back = centre - ahead * self.lengths[1];
        let [front_side, back_side] = self.widths.map(|width| left * width);
        let faintest = if part.height() > 0.0 { 0.1 } else { 0.4 };
        let [front_alpha, back_alpha] = self
            .alphas
            .map(|alpha| alpha * mix(1.0, faintest, ramp(0.75, 1.0, part.height().abs())));
        let [first, second] = animation.stretches.map(|stretch| growth * stretch / 2.0);
        MaskedQuad {
            corners: [
                front + front_side,
                front - front_side,
                back - back_side,
                back + back_side,
            ],
            uvs: [[0.0, -first], [1.0, -second], [1.0, first], [0.0, second]]
                .map(|[u, v]| [u, animation.scroll + v]),
            alphas: [front_alpha, front_alpha, back_alpha, back_alpha],
        }
    }
}

/// The motion of one wake's texture.
#[derive(Debug, Clone, Copy)]
struct WakeAnimation {
    scroll: f32,
    stretches: [f32; 2],
    rates: [f32; 2],
}

impl WakeAnimation {
    fn new(settings: &WakeSettings, random: &mut Random) -> Self {
        let [least, most] = settings.stretch;
        Self {
            scroll: 0.0,
            stretches: [(); 2].map(|()| random.between(least, most)),
            rates: STRETCH_RATES.map(|rate| rate * settings.stretch_rate),
        }
    }

    fn tick(&mut self, settings: &WakeSettings, car: &CarMotion) {
        let [least, most] = settings.stretch;
        for (stretch, rate) in self.stretches.iter_mut().zip(&mut self.rates) {
            let free = *stretch + *rate * TICK;
            *stretch = free.min(most).max(least);
            *rate *= if *stretch == free { 1.0 } else { -1.0 };
        }
        let step = settings.scroll_rate.sample(car.kmh()) / 100.0 * TICK;
        self.scroll = (self.scroll + if car.is_reversing() { step } else { -step }).fract();
    }
}

#[derive(Debug, Default)]
pub(super) struct Wake {
    animations: [Option<WakeAnimation>; WAKES],
    pub(super) quads: ArrayVec<MaskedQuad, WAKES>,
}

impl Wake {
    pub(super) fn tick(&mut self, settings: &WakeSettings, car: &CarMotion, random: &mut Random) {
        self.quads.clear();
        let body = WadingPart::new(car.hull.centre, car.hull.height / 2.0, car.hull.water_level);
        let parts = [
            body,
            WadingPart::of_wheel(&car.wheels[2]),
            WadingPart::of_wheel(&car.wheels[3]),
        ];
        for (part, animation) in parts.into_iter().zip(&mut self.animations) {
            let Some(part) = part.filter(|_| car.kmh() >= LEAST_SPEED) else {
                *animation = None;
                continue;
            };
            let animation = animation.get_or_insert_with(|| WakeAnimation::new(settings, random));
            animation.tick(settings, car);
            self.quads.push(settings.quad(car, &part, animation));
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct FoamSettings {
    /// Half the length and width, in metres.
    wheel: [f32; 2],
    body: [f32; 2],
    /// Between the texture's jumps, in seconds.
    delay: f32,
    alpha: f32,
    lift: f32,
}

impl FoamSettings {
    pub(super) fn load(loader: &mut Loader<'_>) -> Option<Self> {
        let mut group = loader.effect("whr_horse")?;
        Some(Self {
            wheel: ["ForwZ", "ForwX"].map(|key| group.get(key, 100.0)),
            body: ["ForwZBody", "ForwXBody"].map(|key| group.get(key, 100.0)),
            delay: group.get("AnimDelay", 100.0),
            alpha: group.get("ForwA", 1.0) / 255.0,
            lift: group.get("NormalOffset", 1000.0),
        })
    }

    /// The corners of the foam around a part. `None` if the car leans so far that the part's up
    /// axis meets the water beyond the part's reach.
    fn corners(
        &self,
        car: &CarMotion,
        part: &WadingPart,
        axis: Vec3,
        [length, width]: [f32; 2],
    ) -> Option<[Vec3; 4]> {
        let up = car.pose * Vec3::y();
        let to_surface = Some((part.level - part.point.y) / up.y)
            .filter(|distance| distance.abs() <= part.reach)?;
        let centre = part.point + up * to_surface + Vec3::y() * self.lift;
        let axis = unit_or(flat(axis), Vec3::z());
        let ahead = axis * length;
        let left = Vec3::y().cross(&axis) * width;
        Some([
            centre + ahead + left,
            centre + ahead - left,
            centre - ahead - left,
            centre - ahead + left,
        ])
    }
}

#[derive(Debug, Default)]
pub(super) struct Foam {
    scroll: f32,
    /// Since the texture last jumped, in seconds.
    waited: f32,
    pub(super) quads: ArrayVec<MaskedQuad, { MAX_WHEELS + 1 }>,
}

impl Foam {
    pub(super) fn tick(&mut self, settings: &FoamSettings, car: &CarMotion) {
        self.waited += TICK;
        if self.waited >= settings.delay {
            self.scroll = (self.scroll + FOAM_JUMP).fract();
            self.waited = 0.0;
        }
        let origin = [0.0, self.scroll];
        let of_wheel = |wheel: &WheelMotion| {
            let part = WadingPart::of_wheel(wheel)?;
            let size = [
                settings.wheel[0] * (1.0 - part.height().powi(2)).max(0.0).sqrt(),
                settings.wheel[1] * car.tyre_width,
            ];
            let alpha = settings.alpha * (1.0 - ramp(0.3, 1.0, part.height().abs()));
            Some(MaskedQuad::even(
                settings.corners(car, &part, wheel.heading, size)?,
                origin,
                1.0,
                alpha,
            ))
        };
        let reach = car.hull.height / 4.0;
        let of_body = WadingPart::new(
            car.hull.centre - Vec3::y() * reach,
            reach,
            car.hull.water_level,
        )
        .and_then(|part| {
            let corners = settings.corners(car, &part, car.forward(), settings.body)?;
            Some(MaskedQuad::even(
                corners,
                origin,
                BODY_FOAM_REPEATS,
                settings.alpha * (1.0 - part.height().abs()),
            ))
        });
        self.quads = car
            .wheels
            .iter()
            .filter_map(of_wheel)
            .chain(of_body)
            .collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Files, assert_near};

    /// With the hubs this many radii above the water.
    fn wading(kmh: f32, height: f32) -> CarMotion {
        CarMotion::cruising(0.0, kmh, None, Some(0.05 - 0.05 * height))
    }

    fn wakes(car: &CarMotion) -> ArrayVec<MaskedQuad, WAKES> {
        let mut wake = Wake::default();
        wake.tick(
            &Files::effects().load(WakeSettings::load).unwrap(),
            car,
            &mut Random::new(1),
        );
        wake.quads
    }

    fn foam(car: &CarMotion) -> Vec<MaskedQuad> {
        let mut foam = Foam::default();
        foam.tick(&Files::effects().load(FoamSettings::load).unwrap(), car);
        foam.quads.to_vec()
    }

    #[test]
    fn the_wake_lengthens_with_speed_and_turns_round_in_reverse() {
        for (kmh, length) in [(10.0, 0.5), (40.0, 1.0), (-10.0, -0.5)] {
            let corners = wakes(&wading(kmh, 0.0))[0].corners;
            assert_near(corners[0].z - corners[3].z, length, 1e-5);
            assert_near(corners[0].y, 0.06, 1e-6);
        }
        assert!(wakes(&wading(0.9, 0.0)).is_empty());
    }

    #[test]
    fn the_wake_fades_as_the_wheel_leaves_the_surface() {
        for (height, alpha) in [(0.7, 1.0), (0.875, 0.55), (-0.875, 0.7)] {
            assert_near(
                wakes(&wading(20.0, height)).last().unwrap().alphas[0],
                alpha,
                1e-4,
            );
        }
    }

    #[test]
    fn foam_surrounds_standing_wheels_and_the_body_once_that_is_wet() {
        let shallow = foam(&wading(0.0, 0.65));
        assert_eq!(shallow.len(), 4);
        assert_near(shallow[0].alphas[0], 0.5, 1e-4);
        assert_near(
            shallow[0].corners[0].z - shallow[0].corners[3].z,
            0.2 * 0.76,
            1e-4,
        );

        let deep = foam(&CarMotion::cruising(0.0, 0.0, None, Some(0.135)));
        assert_eq!((deep.len(), deep[0].uvs[2]), (1, [4.0, 4.0]));
        assert_near(deep[0].alphas[0], 0.5, 1e-4);
    }
}
