//! The sun's shadows of what moves. The track's own are baked.
//!
//! Each view has four cascades, which share a square of one atlas. A point takes the smallest that holds it.

use bytemuck::Zeroable;
use nalgebra::{Matrix4, Vector2, Vector3};
use rccars_fx::draw::{Camera, Draw, Preset, Purpose, Rect, View};

use crate::Section;
use crate::error::Result;
use crate::plan::{Area, Planner, ShadowUniform, Step, ViewUniform, affine_rows, is_opaque};

/// Half the side of each cascade, in metres. `inputs.wgsl` has them too.
const HALF_SIDES: [f32; 4] = [1.6, 4.8, 14.4, 43.2];
/// A cascade's centre lies at least this share of its half side before the eye.
const LEAD: f32 = 0.75;
/// A caster that lies within this share of the way to a cascade's edge is left out of the larger
/// cascades, where no point would look it up.
const CORE: f32 = 0.9;
/// The depth along the sun's rays that the atlas spans, in metres.
const DEPTH: f32 = 128.0;

/// How the sun sees one view.
struct Cascades {
    /// The transform from the world to the sun's space, whose z runs along the rays from the view's
    /// subject.
    to_sun: Matrix4<f32>,
    centres: [Vector2<f32>; 4],
    /// The first cascade's corner in the atlas, and the side of each cascade, in texels.
    corner: [f32; 2],
    texels: f32,
}

impl Cascades {
    fn new(view: &View, index: usize, views: usize, atlas_side: u32) -> Self {
        let columns = views.isqrt() + usize::from(views.isqrt().pow(2) < views);
        let texels = (atlas_side as usize / (2 * columns)).max(1) as f32;
        let ahead = |metres: f32| view.camera.eye + view.camera.forward * metres.max(view.subject);
        let turn = Camera::new(nalgebra::Point3::origin(), -view.light_direction).view_matrix();
        let to_sun =
            turn.append_translation(&(Vector3::z() * -turn.transform_point(&ahead(0.0)).z));
        Self {
            to_sun,
            // Moving by whole texels keeps the edges of shadows from crawling.
            centres: HALF_SIDES.map(|half_side| {
                let texel = 2.0 * half_side / texels;
                let centre = to_sun.transform_point(&ahead(LEAD * half_side)).xy();
                centre.coords.map(|metres| (metres / texel).round() * texel)
            }),
            corner: [index % columns, index / columns].map(|place| 2.0 * texels * place as f32),
            texels,
        }
    }

    fn viewport(&self, cascade: usize) -> Rect {
        let [x, y] = [cascade % 2, cascade / 2].map(|place| place as f32 * self.texels);
        Rect::new(
            self.corner[0] + x,
            self.corner[1] + y,
            self.texels,
            self.texels,
        )
    }

    fn uniform(&self, cascade: usize) -> ViewUniform {
        let mut uniform = ViewUniform::zeroed();
        uniform.to_camera = affine_rows(
            &self
                .to_sun
                .append_translation(&-self.centres[cascade].push(0.0)),
        );
        uniform.projection = [
            1.0 / HALF_SIDES[cascade],
            1.0 / HALF_SIDES[cascade],
            0.0,
            1.0,
        ];
        uniform.to_depth = [0.0, 0.0, -1.0 / DEPTH, 0.5];
        uniform
    }

    /// Whether the draw's shadow can fall on any point that is looked up in this cascade.
    fn needs(&self, cascade: usize, draw: &Draw) -> bool {
        let Some((centre, radius)) = draw.sphere else {
            return true;
        };
        let centre = self.to_sun.transform_point(&centre.into()).xy().coords;
        let offset = |cascade: usize| (centre - self.centres[cascade]).amax();
        offset(cascade) - radius < HALF_SIDES[cascade]
            && (0..cascade).all(|smaller| offset(smaller) + radius > CORE * HALF_SIDES[smaller])
    }
}

impl Planner<'_> {
    pub(super) fn shadows(&mut self) -> Result<()> {
        let Some((atlas, _)) = &self.targets.shadows else {
            return Ok(());
        };
        self.begin(Section::Shadows, atlas, [0.0; 3]);
        if self.shadow_quality().is_none() {
            return Ok(());
        }
        let frame = self.frame;
        for index in 0..frame.views().len() {
            let cascades = self.cascades(index);
            for view in frame
                .side_views(index)
                .filter(|view| view.purpose() == Purpose::Shadow)
            {
                let offsets = self.write_view(view, true);
                for cascade in 0..HALF_SIDES.len() {
                    let Some(area) =
                        Area::of_view(cascades.viewport(cascade), atlas.size(), atlas.size())
                    else {
                        continue;
                    };
                    let uniform = self.stream.push(&[cascades.uniform(cascade)]);
                    self.plan
                        .steps
                        .extend([Step::SetArea(area), Step::SetView(uniform)]);
                    for draw in view
                        .draws()
                        .iter()
                        .filter(|draw| is_opaque(draw) && cascades.needs(cascade, draw))
                    {
                        let bound = self.material_of(draw)?;
                        self.geometry(view, &offsets, draw, bound)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// What a shader that draws through `camera` needs to look up the shadows of the view with this
    /// index.
    pub(crate) fn shadow_uniform(&self, index: usize, camera: &Camera) -> ShadowUniform {
        let view = &self.frame.views()[index];
        let cascades = self.cascades(index);
        let atlas_side = self.atlas_side() as f32;
        let turn = camera.view_matrix().fixed_view::<3, 3>(0, 0).transpose();
        let to_world = turn.to_homogeneous().append_translation(&camera.eye.coords);
        ShadowUniform {
            to_sun: affine_rows(&(cascades.to_sun * to_world)),
            centres: cascades.centres.map(Into::into),
            origin: cascades.corner.map(|texels| texels / atlas_side),
            side: cascades.texels / atlas_side,
            texels: cascades.texels,
            depth_scale: 1.0 / DEPTH,
            range: view.shadow_range(),
            taps: self.shadow_taps(),
            shade_share: view.shade.share,
            sunlit: view.shade.sunlit,
            padding: [0.0; 3],
        }
    }

    /// How often the atlas is read for a pixel.
    pub(crate) fn shadow_taps(&self) -> u32 {
        match self.shadow_quality() {
            None | Some(Preset::Low) => 1,
            Some(Preset::Medium) => 5,
            Some(Preset::High) => 9,
            Some(Preset::Ultra) => 24,
        }
    }

    fn shadow_quality(&self) -> Option<Preset> {
        self.frame.effects?.shadows
    }

    fn atlas_side(&self) -> u32 {
        self.targets
            .shadows
            .as_ref()
            .map_or(1, |(atlas, _)| atlas.size()[0])
    }

    fn cascades(&self, index: usize) -> Cascades {
        let views = self.frame.views();
        Cascades::new(&views[index], index, views.len(), self.atlas_side())
    }
}
