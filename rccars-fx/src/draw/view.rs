//! One camera's picture of the world: a list of draws and the geometry made for this frame.

use std::ops::Range;
use std::sync::Arc;

use nalgebra::{Matrix4, Point3, Vector3};

use super::{
    Camera, Fog, FogMode, Frustum, Light, Material, Mesh, Rect, Rgba, Sea, SeaCorner, Shade,
    Sprite, Texture, Vertex,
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

/// The layers of a view, in the order drawn. Within one, opaque draws come first, then those with
/// the greater [`distance`](Draw::distance), then those added earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Pass {
    /// The solid track and the sky.
    Track,
    /// Tread strips and ground paint.
    Paint,
    /// Props, characters and road cars.
    Objects,
    /// Projected shadows, then glows.
    Spots,
    /// Racing cars.
    Cars,
    /// Tyre tracks and footprints.
    Marks,
    /// Seas, streams, pools and waterfalls.
    Water,
    /// Coast foam and the see-through parts of the track.
    Translucent,
    /// Wakes, wheel foam, breaking waves and bullet holes.
    Wakes,
    /// Particles.
    Particles,
    /// The sun's disc.
    Sun,
    /// The collision overlay and other aids.
    Overlay,
}

/// A pose: the matrices that a mesh's vertices name. With one bone for each part, a whole car
/// takes one draw for each material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bones {
    /// Into [`View::bones`].
    pub first: u32,
    /// How many there are.
    pub count: u32,
}

/// What a draw is made of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Geometry {
    /// Part of a mesh.
    #[non_exhaustive]
    Mesh {
        /// The mesh.
        mesh: Arc<Mesh>,
        /// Into its indices.
        indices: Range<u32>,
        /// Its material.
        material: Arc<Material>,
    },
    /// Triangles made for this frame.
    #[non_exhaustive]
    Batch {
        /// Into [`View::indices`].
        indices: Range<u32>,
        /// Their material.
        material: Arc<Material>,
    },
    /// Sprites.
    #[non_exhaustive]
    Sprites {
        /// Into [`View::sprites`].
        sprites: Range<u32>,
        /// The pictures that they choose between, clamped.
        textures: [Arc<Texture>; 2],
        /// What they fade to with depth.
        fog: FogMode,
    },
    /// A sea: alpha-blended and two-sided.
    #[non_exhaustive]
    Sea {
        /// Into [`View::sea_triangles`].
        triangles: Range<u32>,
        /// Its waves and colours.
        sea: Sea,
        /// Its texture, which repeats.
        texture: Arc<Texture>,
        /// What it reflects.
        environment: Option<Arc<Texture>>,
    },
}

/// One thing to draw. The fields after `distance` apply to meshes and batches only.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draw {
    /// Its layer.
    pub pass: Pass,
    /// What it is made of.
    pub geometry: Geometry,
    /// From the eye, in metres, for draws that must go far to near within their pass.
    pub distance: f32,
    /// To the world, after any bones. If it mirrors, the winding is reversed to match; a bone that
    /// mirrors needs its triangles reversed in the mesh.
    pub transform: Matrix4<f32>,
    /// The pose, from [`View::add_bones`].
    pub bones: Option<Bones>,
    /// Multiplies colour and alpha, 0 to 1.
    pub tint: [f32; 4],
    /// Added to the base texture's UVs.
    pub uv_offset: [f32; 2],
    /// Multiplies the colour.
    pub light: Light,
    /// The strength of the material's environment picture.
    pub reflection: f32,
    /// 0 is clean, 1 shows the material's light dirt and 2 its heavy dirt.
    pub dirt: f32,
    /// The centre and radius of a sphere around it in the world, if one is known.
    pub sphere: Option<(Vector3<f32>, f32)>,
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
    sea_triangles: Vec<[SeaCorner; 3]>,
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
            sea_triangles: Vec::new(),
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
        self.sea_triangles.clear();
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

    /// Draws a sea in [`Pass::Water`], from those of its flat triangles that may be in view.
    pub fn draw_sea(
        &mut self,
        sea: Sea,
        texture: &Arc<Texture>,
        environment: Option<&Arc<Texture>>,
        triangles: impl IntoIterator<Item = [SeaCorner; 3]>,
    ) {
        let triangles = append(&mut self.sea_triangles, triangles);
        if !triangles.is_empty() {
            let texture = Arc::clone(texture);
            let environment = environment.cloned();
            self.push(
                Pass::Water,
                Geometry::Sea {
                    triangles,
                    sea,
                    texture,
                    environment,
                },
            );
        }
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

    /// The triangles of all seas.
    pub fn sea_triangles(&self) -> &[[SeaCorner; 3]] {
        &self.sea_triangles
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
    pub(crate) fn quad(&mut self, corners: [Vertex; 4]) {
        self.indexed(corners, [0, 1, 2, 0, 2, 3]);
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
