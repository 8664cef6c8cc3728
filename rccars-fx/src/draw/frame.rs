//! Everything in one picture.

use std::sync::Arc;

use super::{Camera, Canvas, Effects, Material, Mesh, Purpose, Rect, Texture, View};

/// A view in the midst of the canvas, with a depth buffer of its own and no background.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inset {
    /// What it shows.
    pub view: View,
    /// How many of the canvas's runs lie under it.
    pub runs_below: usize,
}

/// A material that will be drawn later. The renderer uploads its textures and builds its pipelines
/// now, so that its first use causes no stall.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preload {
    /// The material.
    pub material: Arc<Material>,
    /// Whether it will be drawn with [bones](super::Draw::bones).
    pub is_posed: bool,
}

/// One picture: black, then the views of the world, then the canvas with its insets.
///
/// Keep one and [`begin`](Frame::begin) it for each picture: once its lists have grown, filling it
/// allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The quads over the views.
    pub canvas: Canvas,
    /// With `Some`, the views are drawn in the enhanced style with these effects.
    /// [`begin`](Self::begin) resets it to `None`.
    pub effects: Option<Effects>,
    /// Whether the [preloads](Self::preloads) are for [mirrored](Camera::is_mirrored) cameras.
    pub is_mirrored: bool,
    size: [u32; 2],
    views: Vec<View>,
    view_count: usize,
    /// Shadow and mirror views, each with the index of its main view.
    side_views: Vec<(usize, View)>,
    side_view_count: usize,
    insets: Vec<Inset>,
    inset_count: usize,
    preloads: Vec<Preload>,
    texture_preloads: Vec<Arc<Texture>>,
    mesh_preloads: Vec<Arc<Mesh>>,
}

impl Frame {
    /// Empties the frame for a picture of this many pixels.
    pub fn begin(&mut self, size: [u32; 2]) {
        self.size = size;
        self.canvas.clear();
        for view in &mut self.views {
            view.clear();
        }
        for inset in &mut self.insets {
            inset.view.clear();
        }
        for (_, view) in &mut self.side_views {
            view.clear();
        }
        self.view_count = 0;
        self.side_view_count = 0;
        self.inset_count = 0;
        self.effects = None;
        self.is_mirrored = false;
        self.preloads.clear();
        self.texture_preloads.clear();
        self.mesh_preloads.clear();
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The whole picture, as a viewport.
    pub fn area(&self) -> Rect {
        Rect::new(0.0, 0.0, self.size[0] as f32, self.size[1] as f32)
    }

    /// Adds a view of the world. Its viewport, in pixels, is first filled with its fog's colour.
    pub fn add_view(&mut self, camera: Camera, viewport: Rect) -> &mut View {
        if self.view_count == self.views.len() {
            self.views.push(View::new(camera, viewport));
        }
        let view = &mut self.views[self.view_count];
        self.view_count += 1;
        view.camera = camera;
        view.viewport = viewport;
        view
    }

    /// Adds a shadow or mirror view for the last view. Its camera and light are derived from that
    /// view's.
    ///
    /// # Panics
    /// If there is no view yet.
    pub fn add_side_view(&mut self, purpose: Purpose) -> &mut View {
        let main = self.views[..self.view_count]
            .last()
            .expect("a side view follows its main view");
        if self.side_view_count == self.side_views.len() {
            self.side_views
                .push((0, View::new(main.camera, main.viewport)));
        }
        let (owner, view) = &mut self.side_views[self.side_view_count];
        self.side_view_count += 1;
        *owner = self.view_count - 1;
        view.purpose = purpose;
        view.camera = match purpose {
            Purpose::Mirror { level } => main.camera.reflected(level),
            Purpose::Main | Purpose::Shadow => main.camera,
        };
        view.viewport = main.viewport;
        view.fog = main.fog;
        view.light_direction = main.light_direction;
        view.subject = main.subject;
        view.shadow_reach = main.shadow_reach;
        view
    }

    /// Adds a view over the quads drawn so far and under those that follow.
    pub fn add_inset(&mut self, camera: Camera, viewport: Rect) -> &mut View {
        if self.inset_count == self.insets.len() {
            self.insets.push(Inset {
                view: View::new(camera, viewport),
                runs_below: 0,
            });
        }
        let inset = &mut self.insets[self.inset_count];
        self.inset_count += 1;
        inset.runs_below = self.canvas.close_run();
        inset.view.camera = camera;
        inset.view.viewport = viewport;
        &mut inset.view
    }

    /// Asks for a material to be made ready for geometry without bones.
    pub(crate) fn preload(&mut self, material: &Arc<Material>) {
        self.preload_as(material, false);
    }

    pub(crate) fn preload_as(&mut self, material: &Arc<Material>, is_posed: bool) {
        let material = Arc::clone(material);
        self.preloads.push(Preload { material, is_posed });
    }

    /// Asks for textures to be made ready that are drawn without a material.
    pub(crate) fn preload_textures<'a>(
        &mut self,
        textures: impl IntoIterator<Item = &'a Arc<Texture>>,
    ) {
        self.texture_preloads.extend(textures.into_iter().cloned());
    }

    pub(crate) fn preload_mesh(&mut self, mesh: &Arc<Mesh>) {
        if !mesh.all().is_empty() {
            self.mesh_preloads.push(Arc::clone(mesh));
        }
    }

    /// The views of the world, in the order added.
    pub fn views(&self) -> &[View] {
        &self.views[..self.view_count]
    }

    /// The shadow and mirror views of the view with this index.
    pub fn side_views(&self, index: usize) -> impl Iterator<Item = &View> {
        let all = self.side_views[..self.side_view_count].iter();
        all.filter(move |(owner, _)| *owner == index)
            .map(|(_, view)| view)
    }

    /// The views of the world, to draw more into.
    pub(crate) fn views_mut(&mut self) -> &mut [View] {
        &mut self.views[..self.view_count]
    }

    /// The insets, in the order added.
    pub fn insets(&self) -> &[Inset] {
        &self.insets[..self.inset_count]
    }

    /// The materials to preload. Only the first frame of a race or of a new style has any.
    pub fn preloads(&self) -> &[Preload] {
        &self.preloads
    }

    /// The textures to preload, besides those of the [`preloads`](Self::preloads).
    pub fn texture_preloads(&self) -> &[Arc<Texture>] {
        &self.texture_preloads
    }

    /// The meshes to preload. None of them is empty.
    pub fn mesh_preloads(&self) -> &[Arc<Mesh>] {
        &self.mesh_preloads
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{Point3, Vector3};

    use super::*;
    use crate::draw::{Pass, Quad, Texture, Vertex, WHITE};

    fn fill(frame: &mut Frame, material: &Arc<Material>) {
        let camera = Camera::new(Point3::origin(), Vector3::z());
        frame.begin([64, 48]);
        let area = frame.area();
        let corner = Vertex::new([0.0; 3], [0.0; 2]);
        frame
            .add_view(camera, area)
            .batch(Pass::Track, material)
            .quad([corner; 4]);
        frame.canvas.fill(Quad::new(area));
        frame.canvas.fill(Quad::new(area));
        frame.add_inset(camera, area);
        frame.canvas.fill(Quad::new(area));
    }

    #[test]
    fn like_quads_share_a_run_until_an_inset_comes_between() {
        let mut frame = Frame::default();
        fill(&mut frame, &Material::new(Texture::solid(WHITE)).shared());
        let runs: Vec<_> = frame
            .canvas
            .runs()
            .iter()
            .map(|run| run.quads.clone())
            .collect();
        assert_eq!(runs, [0..2, 2..3]);
        assert_eq!(frame.insets()[0].runs_below, 1);
    }

    #[test]
    fn a_frame_is_refilled_without_allocating_and_lets_go_of_what_it_drew() {
        let material = Material::new(Texture::solid(WHITE)).shared();
        let mut frame = Frame::default();
        fill(&mut frame, &material);
        assert_eq!(
            allocation_counter::measure(|| fill(&mut frame, &material)).count_total,
            0
        );
        frame.begin([64, 48]);
        assert_eq!(Arc::strong_count(&material), 1);
    }
}
