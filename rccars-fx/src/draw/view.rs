//! One camera's picture of the world: a list of draws and the geometry made for this frame.

use std::ops::Range;
use std::sync::Arc;

use nalgebra::{Matrix4, Point3, Vector3};

use super::{
    Bones, Camera, Draw, Fog, FogMode, Frustum, Geometry, Light, Material, Mesh, Pass, Rect, Rgba,
    Sea, SeaMesh, Shade, Sprite, Texture, Vertex,
};

/// The usual [`View::shadow_reach`], which is as far as the renderer's shadows go.
const SHADOW_REACH: f32 = 40.0;
/// Nothing casts a shadow further than this, in metres.
const LONGEST_SHADOW: f32 = 15.0;

/// What a view is drawn for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose {
    /// A view that appears on the screen.
    #[default]
    Main,
    /// A view whose opaque draws cast the sun's shadows in a main view. It shares that view's
    /// camera.
    Shadow,
    /// What a main view's water reflects. Nothing below the water shows in it.
    Mirror {
        /// The water's height, in metres.
        level: f32,
    },
}

/// What one camera sees.
#[derive(Clone, Debug)]
pub struct View {
    /// Where it looks from.
    pub camera: Camera,
    /// Its part of the frame, in pixels.
    pub viewport: Rect,
    /// The haze. A new view has none.
    pub fog: Fog,
    /// The unit vector towards the light. In a new view it points up.
    pub light_direction: Vector3<f32>,
    /// How dark the sun's shadows are. Only the enhanced style reads this field and the next five.
    pub shade: Shade,
    /// The depth at which shadows should be sharpest, in metres.
    pub subject: f32,
    /// How far beyond the `subject` shadows are drawn, in metres.
    pub shadow_reach: f32,
    /// The depth that is in focus, in metres. With `None` all is sharp.
    pub focus: Option<f32>,
    /// How much the edges of the picture blur with speed, 0 to 1. It needs [bloom](super::Effects::bloom).
    pub rush: f32,
    /// The clock of the water's ripples, in seconds.
    pub time: f32,
    pub(super) purpose: Purpose,
    draws: Vec<Draw>,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    bones: Vec<Matrix4<f32>>,
    sprites: Vec<Sprite>,
}

impl View {
    /// An empty view outside any frame.
    pub fn new(camera: Camera, viewport: Rect) -> Self {
        Self {
            camera,
            viewport,
            fog: Fog::default(),
            light_direction: Vector3::y(),
            shade: Shade::default(),
            subject: 0.0,
            shadow_reach: SHADOW_REACH,
            focus: None,
            rush: 0.0,
            time: 0.0,
            purpose: Purpose::Main,
            draws: Vec::new(),
            vertices: Vec::new(),
            indices: Vec::new(),
            bones: Vec::new(),
            sprites: Vec::new(),
        }
    }

    /// Forgets all draws, the fog and the light, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        self.fog = Fog::default();
        self.light_direction = Vector3::y();
        self.shade = Shade::default();
        self.subject = 0.0;
        self.shadow_reach = SHADOW_REACH;
        self.focus = None;
        self.rush = 0.0;
        self.time = 0.0;
        self.draws.clear();
        self.vertices.clear();
        self.indices.clear();
        self.bones.clear();
        self.sprites.clear();
    }

    /// What it is drawn for.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// The depth at which shadows have faded out, in metres.
    pub fn shadow_range(&self) -> f32 {
        self.subject + self.shadow_reach
    }

    /// The space that it shows, or for shadows the space from which they can fall into that.
    pub fn frustum(&self) -> Frustum {
        let aspect = self.viewport.aspect();
        if self.purpose != Purpose::Shadow {
            return self.camera.frustum(aspect);
        }
        let mut camera = self.camera;
        camera.far = self.shadow_range();
        camera
            .frustum(aspect)
            .swept(self.light_direction * LONGEST_SHADOW)
    }

    /// The pixel of the frame at which `point` appears, unless it is behind the eye.
    pub fn project(&self, point: &Point3<f32>) -> Option<[f32; 2]> {
        let seen = self.camera.view_matrix().transform_point(point);
        let [half_width, half_height] = self.camera.half_extent(self.viewport.aspect());
        let [x, y] = self.viewport.centre();
        (seen.z > 0.0).then(|| {
            [
                x + seen.x / (seen.z * half_width) * self.viewport.width / 2.0,
                y - seen.y / (seen.z * half_height) * self.viewport.height / 2.0,
            ]
        })
    }

    /// Draws a range of a mesh's indices. Set its transform, pose and light on the result.
    pub fn draw_mesh(
        &mut self,
        pass: Pass,
        mesh: &Arc<Mesh>,
        indices: Range<u32>,
        material: &Arc<Material>,
    ) -> &mut Draw {
        let mesh = Arc::clone(mesh);
        let material = Arc::clone(material);
        self.push(
            pass,
            Geometry::Mesh {
                mesh,
                indices,
                material,
            },
        )
    }

    /// Stores a pose for the draws of this view.
    pub fn add_bones(&mut self, matrices: impl IntoIterator<Item = Matrix4<f32>>) -> Bones {
        let Range { start, end } = append(&mut self.bones, matrices);
        Bones {
            first: start,
            count: end - start,
        }
    }

    /// Starts one draw of triangles made for this frame. Left empty, it draws nothing.
    pub fn batch(&mut self, pass: Pass, material: &Arc<Material>) -> Batch<'_> {
        let first = self.indices.len() as u32;
        self.push(
            pass,
            Geometry::Batch {
                indices: first..first,
                material: Arc::clone(material),
            },
        );
        Batch { view: self }
    }

    /// Draws sprites of two textures in one go, sorting them far to near.
    pub fn draw_sprites(
        &mut self,
        pass: Pass,
        textures: [&Arc<Texture>; 2],
        fog: FogMode,
        sprites: impl IntoIterator<Item = Sprite>,
    ) {
        let sprites = append(&mut self.sprites, sprites);
        if sprites.is_empty() {
            return;
        }
        let forward = self.camera.forward;
        let depth = |sprite: &Sprite| forward.dot(&Vector3::from(sprite.centre));
        self.sprites[sprites.start as usize..]
            .sort_unstable_by(|a, b| depth(b).total_cmp(&depth(a)));
        self.push(
            pass,
            Geometry::Sprites {
                sprites,
                textures: textures.map(Arc::clone),
                fog,
            },
        );
    }

    /// Draws a sea in [`Pass::Water`].
    pub fn draw_sea(
        &mut self,
        sea: Sea,
        mesh: &Arc<SeaMesh>,
        texture: &Arc<Texture>,
        environment: Option<&Arc<Texture>>,
    ) {
        self.push(
            Pass::Water,
            Geometry::Sea {
                mesh: Arc::clone(mesh),
                sea,
                texture: Arc::clone(texture),
                environment: environment.cloned(),
            },
        );
    }

    fn push(&mut self, pass: Pass, geometry: Geometry) -> &mut Draw {
        self.draws.push_mut(Draw {
            pass,
            geometry,
            distance: 0.0,
            transform: Matrix4::identity(),
            bones: None,
            tint: [1.0; 4],
            uv_offset: [0.0; 2],
            light: Light::even(1.0),
            reflection: 0.0,
            dirt: 0.0,
            sphere: None,
        })
    }

    /// The draws, in the order added.
    pub fn draws(&self) -> &[Draw] {
        &self.draws
    }

    /// The vertices of all batches.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The triangles of all batches, as indices into [`View::vertices`].
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The matrices of all poses.
    pub fn bones(&self) -> &[Matrix4<f32>] {
        &self.bones
    }

    /// The sprites of all draws.
    pub fn sprites(&self) -> &[Sprite] {
        &self.sprites
    }
}

fn append<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Range<u32> {
    let first = list.len() as u32;
    list.extend(items);
    first..list.len() as u32
}

/// Gathers the triangles of one draw; see [`View::batch`].
#[derive(Debug)]
pub struct Batch<'a> {
    view: &'a mut View,
}

impl Batch<'_> {
    /// Adds a triangle.
    pub fn triangle(&mut self, corners: [Vertex; 3]) {
        self.indexed(corners, [0, 1, 2]);
    }

    /// Adds four corners, in order round their edge.
    #[inline]
    pub(crate) fn quad(&mut self, corners: [Vertex; 4]) {
        let first = self.view.vertices.len() as u32;
        self.view.vertices.extend_from_slice(&corners);
        self.view.indices.extend_from_slice(&[
            first,
            first + 1,
            first + 2,
            first,
            first + 2,
            first + 3,
        ]);
    }

    /// Adds a line `width` metres wide, as a ribbon turned to the eye.
    pub(crate) fn line(&mut self, from: Point3<f32>, to: Point3<f32>, width: f32, colour: Rgba) {
        let across = (to - from).cross(&(from - self.view.camera.eye));
        if let Some(across) = across.try_normalize(f32::MIN_POSITIVE) {
            let side = across * width / 2.0;
            let corners = [from - side, to - side, to + side, from + side];
            self.quad(corners.map(|corner| Vertex::new(corner, [0.0; 2]).tinted(colour)));
        }
    }

    /// Adds triangles that share corners: three indices into `vertices` for each.
    ///
    /// # Panics
    /// If an index names no vertex.
    pub(crate) fn indexed(
        &mut self,
        vertices: impl IntoIterator<Item = Vertex>,
        indices: impl IntoIterator<Item = u32>,
    ) {
        let Range { start, end } = append(&mut self.view.vertices, vertices);
        self.view.indices.extend(indices.into_iter().map(|index| {
            assert!(index < end - start, "an index names no vertex");
            start + index
        }));
    }

    /// The draw that the triangles belong to, to set its tint, transform or distance.
    pub fn draw(&mut self) -> &mut Draw {
        self.view
            .draws
            .last_mut()
            .expect("a batch starts by adding its draw")
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        let end = self.view.indices.len() as u32;
        if let Geometry::Batch { indices, .. } = &mut self.draw().geometry {
            indices.end = end;
            if indices.start == end {
                self.view.draws.pop();
            }
        }
    }
}
