//! Spots: blob shadows and glows, which are pictures projected onto the faces of the track around a
//! point.

use std::sync::Arc;

use arrayvec::ArrayVec;
use rccars_physics::{Track, Vec3};

use crate::draw::{Batch, Blend, FogMode, Layer, Level, Material, Pass, Style, Vertex, View};
use crate::ground::Ground;
use crate::loader::Loader;
use crate::math::{byte, mix, unit_or};
use crate::viewer::ViewContext;

/// The most spots in one view.
const MAX_SPOTS: usize = 100;
/// From the middle of the picture to the spot's rim, in UV. The rest is a black border.
pub(crate) const UV_RADIUS: f32 = 0.453_125;
/// From the middle of the picture to its corners, against the spot's radius.
const CORNER_REACH: f32 = 1.57;
/// How far off its face a spot is drawn, in metres.
const LIFT: f32 = 0.01;
/// A face whose normal points up by more than this is a floor.
const FLOOR: f32 = 0.5;

/// The strength of a blob shadow in the enhanced style. There the sun's shadow is drawn too, so the
/// blob only stands for the skylight that a car keeps off the ground.
const ENHANCED_BLOB: f32 = 0.5;

/// A triangle cut by the four sides of a square.
type Outline = ArrayVec<(Vec3, [f32; 2]), 8>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Spot {
    pub(crate) centre: Vec3,
    /// In metres.
    pub(crate) radius: f32,
    /// The way that u runs.
    pub(crate) axis: Vec3,
}

impl Spot {
    /// The part of a triangle that the picture covers, and the picture's strength there.
    fn on(&self, corners: [Vec3; 3]) -> Option<(Outline, f32)> {
        let front = (corners[1] - corners[0])
            .cross(&(corners[2] - corners[0]))
            .try_normalize(1e-12)?;
        let height = (self.centre - corners[0]).dot(&front);
        let radius = Some(self.radius * self.radius - height * height)
            .filter(|&square| square > 0.0)?
            .sqrt();
        // A car's origin may dip under the floor that it stands on.
        let normal = if height >= 0.0 || front.y > FLOOR {
            front
        } else {
            -front
        };
        let along = unit_or(
            self.axis - normal * self.axis.dot(&normal),
            (corners[1] - corners[0]).normalize(),
        );
        let axes = [along, normal.cross(&along)].map(|axis| axis * (UV_RADIUS / radius));

        let place = |corner: Vec3| {
            (
                corner + normal * LIFT,
                axes.map(|axis| 0.5 + (corner - self.centre).dot(&axis)),
            )
        };
        let mut outline: Outline = corners.into_iter().map(place).collect();
        // The ground's triangles can be huge, and all but this square of them would be drawn in vain.
        for axis in 0..2 {
            outline = cut(&cut(&outline, |uv| uv[axis]), |uv| 1.0 - uv[axis]);
        }
        (outline.len() >= 3).then(|| (outline, 255_f32.powf(-(height / self.radius).powi(2))))
    }

    /// Calls `visit` for each face of the track that it falls on.
    fn faces(&self, track: &Track, ground: &Ground, mut visit: impl FnMut(Outline, f32)) {
        track.visit_within(self.centre, self.radius * CORNER_REACH, |id| {
            if let Some((outline, strength)) = ground
                .takes_spots(id)
                .then(|| self.on(track.triangles()[id.index()].corners))
                .flatten()
            {
                visit(outline, strength);
            }
        });
    }

    /// Draws it on an endless floor at the height of its centre.
    pub(crate) fn draw_level(&self, view: &mut View, material: &Arc<Material>) {
        let floor = [[0.0, 5.0], [5.0, -3.0], [-5.0, -3.0]]
            .map(|[x, z]| self.centre + Vec3::new(x, 0.0, z) * self.radius - Vec3::y() * LIFT);
        if let Some((outline, strength)) = self.on(floor) {
            add_fan(&mut view.batch(Pass::Spots, material), &outline, strength);
        }
    }
}

/// The part of `outline` where `inside` is not negative.
fn cut(outline: &Outline, inside: impl Fn([f32; 2]) -> f32) -> Outline {
    let mut kept = Outline::new();
    for (index, &(from, from_uv)) in outline.iter().enumerate() {
        let (to, to_uv) = outline[(index + 1) % outline.len()];
        let here = inside(from_uv);
        let there = inside(to_uv);
        let crossing = ((here >= 0.0) != (there >= 0.0)).then(|| {
            let share = here / (here - there);
            (
                from.lerp(&to, share),
                [0, 1].map(|axis| mix(from_uv[axis], to_uv[axis], share)),
            )
        });
        let corners = (here >= 0.0)
            .then_some((from, from_uv))
            .into_iter()
            .chain(crossing);
        // Rounding could make a sliver cross a side more than twice.
        kept.extend(corners.take(kept.remaining_capacity()));
    }
    kept
}

/// The material of a spot whose picture is white on black: [`Blend::Darken`] for a shadow and
/// [`Blend::Add`] for a glow.
pub(crate) fn material(name: &str, blend: Blend, loader: &mut Loader<'_>) -> Option<Arc<Material>> {
    let mut material = Material::blended(Layer::clamped(loader.picture(name)?), blend);
    material.decal = true;
    material.fog = FogMode::Black;
    Some(material.shared())
}

/// Draws the spots of one view, up to [`MAX_SPOTS`].
pub(crate) struct Spots<'a> {
    track: &'a Track,
    ground: &'a Ground,
    context: &'a ViewContext,
    room: usize,
}

impl<'a> Spots<'a> {
    pub(crate) fn new(
        track: &'a Track,
        ground: &'a Ground,
        context: &'a ViewContext,
        is_wanted: bool,
    ) -> Self {
        let room = if is_wanted && context.quality.effects >= Level::Medium {
            MAX_SPOTS
        } else {
            0
        };
        Self {
            track,
            ground,
            context,
            room,
        }
    }

    /// Draws those of `spots` that are in view, in one go.
    pub(crate) fn draw(
        &mut self,
        view: &mut View,
        material: &Arc<Material>,
        spots: impl IntoIterator<Item = Spot>,
    ) {
        let mut batch = view.batch(Pass::Spots, material);
        if self.context.style == Style::Enhanced && material.blend == Blend::Darken {
            batch.draw().tint = [ENHANCED_BLOB, ENHANCED_BLOB, ENHANCED_BLOB, 1.0];
        }
        for spot in spots
            .into_iter()
            .filter(|spot| self.context.sees(spot.centre, spot.radius))
            .take(self.room)
        {
            self.room -= 1;
            spot.faces(self.track, self.ground, |outline, strength| {
                add_fan(&mut batch, &outline, strength)
            });
        }
    }
}

fn add_fan(batch: &mut Batch<'_>, outline: &Outline, strength: f32) {
    let grey = byte(strength);
    let vertices = outline
        .iter()
        .map(|&(position, uv)| Vertex::new(position, uv).tinted([grey, grey, grey, u8::MAX]));
    batch.indexed(
        vertices,
        (2..outline.len() as u32).flat_map(|corner| [0, corner - 1, corner]),
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::assert_near;

    const FLOOR_CORNERS: [Vec3; 3] = [
        Vec3::new(0.0, 0.0, 0.0),
        Vec3::new(0.0, 0.0, 1.0),
        Vec3::new(1.0, 0.0, 0.0),
    ];

    fn spot(height: f32) -> Spot {
        Spot {
            centre: Vec3::y() * height,
            radius: 2.0,
            axis: Vec3::x(),
        }
    }

    #[test]
    fn a_spot_shrinks_and_fades_with_its_height_over_a_face() {
        let (outline, strength) = spot(1.0).on(FLOOR_CORNERS).unwrap();
        assert_near(strength, 0.25, 0.001);
        assert_eq!(outline[2].0, Vec3::new(1.0, 0.01, 0.0));
        assert_near(outline[2].1[0], 0.7616, 1e-4);
        assert_near(outline[1].1[1], 0.2384, 1e-4);
        assert!(spot(2.0).on(FLOOR_CORNERS).is_none());
    }

    #[test]
    fn a_centre_just_under_the_floor_gives_the_same_picture_on_top_of_it() {
        assert_eq!(
            spot(-0.007).on(FLOOR_CORNERS),
            spot(0.007).on(FLOOR_CORNERS)
        );
    }

    #[test]
    fn only_the_pictures_square_of_a_huge_face_is_drawn() {
        let huge = FLOOR_CORNERS.map(|corner| corner * 300.0 - Vec3::new(50.0, 0.0, 50.0));
        let (outline, _) = spot(0.0).on(huge).unwrap();
        assert_eq!(outline.len(), 4);
        for (corner, _) in outline {
            assert_near(corner.x.abs(), 1.0 / UV_RADIUS, 1e-3);
        }
    }
}
