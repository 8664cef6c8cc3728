//! Triangle lists and the ways to move, texture and shade them.

use std::collections::HashMap;

use nalgebra::{Matrix3, Rotation3};
use rccars_formats::scene::Surface;

use super::Color;
use super::math::{Vec3, cos, unit, vec3, yaw_of};

/// What a triangle is covered with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material<'a> {
    /// The texture's name. A face with an empty name is never drawn.
    pub texture: &'a str,
    /// The metres that one repeat of the texture covers under [`Mesh::made_of`].
    pub span: f32,
    /// What driving on it is like. Only tracks use it.
    pub surface: Option<Surface>,
}

impl<'a> Material<'a> {
    /// No texture: an invisible wall or a proxy box.
    pub(crate) const INVISIBLE: Self = Self::new("", 1.0);

    /// A material that is no particular surface.
    pub const fn new(texture: &'a str, span: f32) -> Self {
        Self {
            texture,
            span,
            surface: None,
        }
    }

    /// The same material as a kind of ground.
    pub const fn of(self, surface: Surface) -> Self {
        Self {
            surface: Some(surface),
            ..self
        }
    }
}

/// One corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    /// Where it is, in metres.
    pub position: Vec3,
    /// The unit normal that shades it.
    pub normal: Vec3,
    /// Its place in the texture; (0, 0) is the top left.
    pub uv: [f32; 2],
    /// A colour to multiply the texture by. Only tracks show it, through their lightmap.
    pub tint: Color,
}

/// A face, counter-clockwise from the front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle<'a> {
    /// The corners.
    pub corners: [Corner; 3],
    /// The covering.
    pub material: Material<'a>,
}

impl Triangle<'_> {
    /// The corners' positions.
    #[inline]
    pub fn positions(&self) -> [Vec3; 3] {
        self.corners.map(|corner| corner.position)
    }

    /// The front's direction, with a length of twice the area.
    #[inline]
    pub fn area_normal(&self) -> Vec3 {
        let [a, b, c] = self.positions();
        (b - a).cross(&(c - a))
    }

    /// The mean of the corners.
    #[inline]
    pub fn centre(&self) -> Vec3 {
        let [a, b, c] = self.positions();
        (a + b + c) / 3.0
    }
}

/// Loose triangles. Corners are welded when the mesh is written to a scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh<'a> {
    /// The faces.
    pub triangles: Vec<Triangle<'a>>,
}

impl<'a> Mesh<'a> {
    /// No triangles.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a flat-shaded, untextured triangle, unless it has no area.
    pub fn triangle(&mut self, positions: [Vec3; 3], uvs: [[f32; 2]; 3]) {
        let across = (positions[1] - positions[0]).cross(&(positions[2] - positions[0]));
        if let Some(normal) = across.try_normalize(1e-10) {
            let corners = [0, 1, 2].map(|i| Corner {
                position: positions[i],
                normal,
                uv: uvs[i],
                tint: Color::WHITE,
            });
            self.triangles.push(Triangle {
                corners,
                material: Material::INVISIBLE,
            });
        }
    }

    /// Adds two triangles over four corners in counter-clockwise order.
    pub fn quad(&mut self, [a, b, c, d]: [Vec3; 4], [ta, tb, tc, td]: [[f32; 2]; 4]) {
        self.triangle([a, b, c], [ta, tb, tc]);
        self.triangle([a, c, d], [ta, tc, td]);
    }

    /// Adds another mesh's triangles.
    pub fn append(&mut self, other: Self) {
        self.triangles.extend(other.triangles);
    }

    /// Both meshes as one.
    pub fn and(mut self, other: Self) -> Self {
        self.append(other);
        self
    }

    /// The box around all corners, as (min, max).
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let start = (Vec3::repeat(f32::MAX), Vec3::repeat(f32::MIN));
        let positions = self.triangles.iter().flat_map(Triangle::positions);
        positions.fold(start, |(min, max), position| {
            (min.inf(&position), max.sup(&position))
        })
    }

    fn each_corner(mut self, change: &dyn Fn(&mut Corner)) -> Self {
        for triangle in &mut self.triangles {
            for corner in &mut triangle.corners {
                change(corner);
            }
        }
        self
    }

    /// Moved by (x, y, z).
    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.moved(vec3(x, y, z))
    }

    /// Moved by `offset`.
    pub fn moved(self, offset: Vec3) -> Self {
        self.each_corner(&|corner| corner.position += offset)
    }

    /// Turned about Y: 90 degrees take +Z to +X.
    pub fn turned(self, degrees: f32) -> Self {
        self.transformed(Rotation3::from_axis_angle(&Vec3::y_axis(), degrees.to_radians()).into())
    }

    /// Turned about X: 90 degrees take +Y to +Z.
    pub fn pitched(self, degrees: f32) -> Self {
        self.transformed(Rotation3::from_axis_angle(&Vec3::x_axis(), degrees.to_radians()).into())
    }

    /// Turned about Z: 90 degrees take +X to +Y.
    pub fn rolled(self, degrees: f32) -> Self {
        self.transformed(Rotation3::from_axis_angle(&Vec3::z_axis(), degrees.to_radians()).into())
    }

    /// Turned without rolling so that +Z points along `direction`.
    pub fn aimed(self, direction: Vec3) -> Self {
        let pitch = libm::atan2f(direction.y, direction.xz().norm()).to_degrees();
        self.pitched(-pitch)
            .turned(yaw_of(direction.x, direction.z))
    }

    /// Scaled evenly about the origin.
    pub fn scaled(self, factor: f32) -> Self {
        self.stretched(factor, factor, factor)
    }

    /// Scaled along each axis. A negative factor mirrors.
    pub fn stretched(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Matrix3::from_diagonal(&vec3(x, y, z)))
    }

    /// This mesh together with its mirror image across x = 0.
    pub fn symmetric(self) -> Self {
        self.clone().stretched(-1.0, 1.0, 1.0).and(self)
    }

    /// Mapped by `matrix`, keeping fronts and normals outward.
    pub(crate) fn transformed(self, matrix: Matrix3<f32>) -> Self {
        let for_normals = matrix.try_inverse().unwrap_or(matrix).transpose();
        let mut mesh = self.each_corner(&|corner| {
            corner.position = matrix * corner.position;
            corner.normal = unit(for_normals * corner.normal);
        });
        if matrix.determinant() < 0.0 {
            for triangle in &mut mesh.triangles {
                triangle.corners.swap(1, 2);
            }
        }
        mesh
    }

    /// Every position passed through `warp`, and flat-shaded afresh.
    pub fn warped(self, warp: impl Fn(Vec3) -> Vec3) -> Self {
        self.each_corner(&|corner| corner.position = warp(corner.position))
            .faceted()
    }

    /// Facing the other way.
    pub fn flipped(self) -> Self {
        let mut mesh = self.each_corner(&|corner| corner.normal = -corner.normal);
        for triangle in &mut mesh.triangles {
            triangle.corners.swap(1, 2);
        }
        mesh
    }

    /// Visible from both sides.
    pub fn two_sided(self) -> Self {
        self.clone().flipped().and(self)
    }

    /// Flat-shaded.
    pub fn faceted(mut self) -> Self {
        for triangle in &mut self.triangles {
            let normal = unit(triangle.area_normal());
            for corner in &mut triangle.corners {
                corner.normal = normal;
            }
        }
        self
    }

    /// Shaded smoothly across every edge whose faces meet at less than `crease` degrees.
    pub fn smoothed(mut self, crease: f32) -> Self {
        let mut around: HashMap<[i32; 3], Vec<(Vec3, Vec3)>> = HashMap::new();
        for triangle in &self.triangles {
            let weighted = triangle.area_normal();
            for position in triangle.positions() {
                around
                    .entry(weld_key(position))
                    .or_default()
                    .push((unit(weighted), weighted));
            }
        }
        let limit = cos(crease);
        for triangle in &mut self.triangles {
            let own = unit(triangle.area_normal());
            for corner in &mut triangle.corners {
                let faces = around[&weld_key(corner.position)].iter();
                let alike = faces.filter(|(normal, _)| normal.dot(&own) >= limit);
                corner.normal = unit(alike.fold(own * 1e-9, |sum, (_, weighted)| sum + weighted));
            }
        }
        self
    }

    /// Covered with the texture `name`, keeping the shape's own texture coordinates.
    pub fn textured(self, name: &'a str) -> Self {
        self.wrapped(Material::new(name, 1.0))
    }

    /// Covered with `material`, keeping the shape's own texture coordinates.
    pub fn wrapped(mut self, material: Material<'a>) -> Self {
        for triangle in &mut self.triangles {
            triangle.material = material;
        }
        self
    }

    /// Covered with `material` at its true scale, projected along the nearest axis. On walls the
    /// texture stands upright.
    pub fn made_of(mut self, material: Material<'a>) -> Self {
        for triangle in &mut self.triangles {
            let normal = triangle.area_normal();
            for Corner {
                position: p, uv, ..
            } in &mut triangle.corners
            {
                let metres = match normal.iamax() {
                    0 => [-p.z * normal.x.signum(), -p.y],
                    1 => [p.x, p.z],
                    _ => [p.x * normal.z.signum(), -p.y],
                };
                *uv = metres.map(|length| length / material.span);
            }
        }
        self.wrapped(material)
    }

    /// With the unit square of texture coordinates mapped onto `min`..`max`: a cell of an atlas,
    /// or several repeats.
    pub fn uv_region(self, min: [f32; 2], max: [f32; 2]) -> Self {
        self.each_corner(&|corner| {
            corner.uv = [0, 1].map(|axis| min[axis] + (max[axis] - min[axis]) * corner.uv[axis]);
        })
    }

    /// With texture coordinates computed from each position.
    pub fn uv_mapped(self, map: impl Fn(Vec3) -> [f32; 2]) -> Self {
        self.each_corner(&|corner| corner.uv = map(corner.position))
    }

    /// Tinted, on top of any earlier tint. See [`Corner::tint`].
    pub fn tinted(self, tint: Color) -> Self {
        self.each_corner(&|corner| corner.tint = corner.tint * tint)
    }
}

impl FromIterator<Self> for Mesh<'_> {
    fn from_iter<I: IntoIterator<Item = Self>>(meshes: I) -> Self {
        meshes.into_iter().fold(Mesh::new(), Mesh::and)
    }
}

/// A key that is the same for positions which differ only by rounding, for welding corners.
pub(crate) fn weld_key(position: Vec3) -> [i32; 3] {
    const STEPS_PER_METRE: f32 = 8192.0;
    [position.x, position.y, position.z]
        .map(|metres| super::math::floor(metres * STEPS_PER_METRE + 0.5))
}
