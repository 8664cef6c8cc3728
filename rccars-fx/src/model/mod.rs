//! A model of a scene, ready to draw: one mesh, and one draw for each of its materials.

mod builder;

use std::ops::Range;
use std::sync::Arc;

use nalgebra::Matrix4;
use rccars_physics::{Bounds, Vec3};

pub(crate) use builder::{
    ENVIRONMENT, MeshFinish, ModelBuilder, TextureSwap, ancestry, is_drawn, is_shiny, starts_with,
};

use crate::draw::{Blend, Bones, Frame, Light, Material, Mesh, Pass, View};
use crate::math::moved;

#[derive(Debug, Clone)]
struct Part {
    indices: Range<u32>,
    material: Arc<Material>,
    /// The strength of the environment picture.
    reflection: f32,
}

/// What one bone of a posable model follows.
#[derive(Debug, Clone)]
pub(crate) struct Joint {
    /// The node's place among the meshes of the scene's model.
    pub(crate) node: usize,
    /// From the vertices' space to the node's.
    pub(crate) offset: Matrix4<f32>,
}

/// Where and how one copy of a model is drawn.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Appearance {
    pub(crate) pass: Pass,
    pub(crate) transform: Matrix4<f32>,
    pub(crate) bones: Option<Bones>,
    pub(crate) light: Light,
    /// Multiplies each part's own reflection.
    pub(crate) reflection: f32,
    /// From 0 for clean to 2.
    pub(crate) dirt: f32,
    pub(crate) opacity: f32,
    pub(crate) uv_offset: [f32; 2],
    /// The centre and radius of a sphere that holds the model in any pose.
    pub(crate) sphere: Option<(Vec3, f32)>,
}

impl Appearance {
    /// As modelled, clean and fully lit.
    pub(crate) fn new(pass: Pass, transform: Matrix4<f32>) -> Self {
        Self {
            pass,
            transform,
            bones: None,
            light: Light::even(1.0),
            reflection: 1.0,
            dirt: 0.0,
            opacity: 1.0,
            uv_offset: [0.0; 2],
            sphere: None,
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Model {
    mesh: Arc<Mesh>,
    parts: Vec<Part>,
    /// One for each bone, if the model was built as posable.
    pub(crate) joints: Vec<Joint>,
    /// The bounds of the pose that the model was saved in.
    pub(crate) bounds: Bounds,
}

impl Model {
    pub(crate) fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Lets [`Appearance::opacity`] fade all of it.
    pub(crate) fn make_see_through(&mut self) {
        for part in &mut self.parts {
            let mut material = Material::clone(&part.material);
            material.blend = Blend::Alpha;
            part.material = material.shared();
        }
    }

    /// The centre and radius of a sphere around the saved pose, under `transform`.
    pub(crate) fn sphere(&self, transform: &Matrix4<f32>) -> (Vec3, f32) {
        let scale = (0..3)
            .map(|axis| transform.column(axis).norm_squared())
            .fold(0.0, f32::max)
            .sqrt();
        (
            moved(transform, self.bounds.centre()),
            self.bounds.size().norm() / 2.0 * scale,
        )
    }

    pub(crate) fn preload(&self, frame: &mut Frame, is_posed: bool) {
        frame.preload_mesh(&self.mesh);
        for part in &self.parts {
            frame.preload_as(&part.material, is_posed);
        }
    }

    pub(crate) fn draw(&self, view: &mut View, appearance: &Appearance) {
        let distance = (appearance.transform.column(3).xyz() - view.camera.eye.coords).norm();
        for part in &self.parts {
            let is_blended = part.material.blend != Blend::Opaque;
            // Glass writes no depth, so among the objects a car behind it would paint over it.
            let pass = if is_blended && appearance.pass == Pass::Objects {
                Pass::Translucent
            } else {
                appearance.pass
            };
            let draw = view.draw_mesh(pass, &self.mesh, part.indices.clone(), &part.material);
            draw.distance = if is_blended { distance } else { 0.0 };
            draw.transform = appearance.transform;
            draw.bones = appearance.bones;
            draw.light = appearance.light;
            draw.reflection = part.reflection * appearance.reflection;
            draw.dirt = appearance.dirt;
            draw.tint[3] = appearance.opacity;
            draw.uv_offset = appearance.uv_offset;
            draw.sphere = appearance.sphere;
        }
    }
}
