//! Plain draw data: what a picture holds, independent of any graphics API.
//!
//! [`Texture`]s, [`Mesh`]es and [`Material`]s are immutable and shared through `Arc`. A renderer
//! uploads each when it first meets it and frees its copy once the last `Arc` is dropped, so they
//! can be made at any time, and to change one is to replace it.
//!
//! A [`Frame`] is filled anew for every picture and keeps its memory from one to the next.
//!
//! ```
//! use rccars_fx::draw::{Camera, Frame, Material, Pass, Quad, Rect, Texture, Vertex};
//! use rccars_physics::nalgebra::{Point3, Vector3};
//!
//! let material = Material::new(Texture::solid([200, 100, 50, 255])).shared();
//! let mut frame = Frame::default();
//!
//! frame.begin([640, 480]);
//! let camera = Camera::new(Point3::new(0.0, 1.0, -2.0), Vector3::z());
//! let view = frame.add_view(camera, frame.area());
//! let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
//! view.batch(Pass::Track, &material).triangle(corners.map(|at| Vertex::new(at, [0.0; 2])));
//! frame.canvas.fill(Quad::new(Rect::new(10.0, 10.0, 100.0, 20.0)).tinted([0, 0, 0, 128]));
//! ```
//!
//! Colours are stored 8-bit values with straight alpha. They are multiplied and blended as they
//! are, with no sRGB conversion, as Direct3D 8 did.

mod camera;
mod canvas;
mod frame;
mod frustum;
mod item;
mod light;
mod material;
mod mesh;
mod quality;
mod sea;
mod sea_mesh;
mod sprite;
mod style;
mod texture;
mod textures;
mod uploads;
mod view;

pub use camera::Camera;
pub use canvas::{Canvas, CanvasRun, Quad, Rect};
pub use frame::{Frame, Inset, Preload};
pub use frustum::Frustum;
pub use item::{Bones, Draw, Geometry, Pass};
pub use light::{Fog, Light, Shade};
pub use material::{Blend, Detail, FogMode, GroundBlend, Layer, Material, Shading};
pub use mesh::{Mesh, MeshData, Vertex};
pub use quality::{Level, Quality};
pub use sea::Sea;
pub(crate) use sea_mesh::Shimmer;
pub use sea_mesh::{SeaCorner, SeaMesh};
pub use sprite::Sprite;
pub use style::{Effects, Preset, Style};
pub use texture::Texture;
pub(crate) use textures::SceneTexture;
pub use textures::Textures;
pub use uploads::Uploads;
pub use view::{Batch, Purpose, View};

/// Red, green, blue and straight alpha.
pub type Rgba = [u8; 4];

/// The tint that changes nothing.
pub const WHITE: Rgba = [255; 4];
