//! Triangle lists and the ways to move, texture and shade them.

use std::collections::HashMap;

use nalgebra::{Matrix3, Rotation3};
use rccars_formats::scene::Surface;

use super::math::{cos, unit, yaw_of};
use super::{Color, Vec3, vec3};

/// What a triangle is covered with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Material {
    /// The texture's name. A face with an empty name is never drawn.
    pub(crate) texture: &'static str,
    /// The metres that one repeat of the texture covers under [`Mesh::made_of`].
    pub(crate) span: f32,
    /// What driving on it is like. Only tracks use it.
    pub(crate) surface: Option<Surface>,
}

impl Material {
    /// No texture: an invisible wall or a proxy box.
    pub(crate) const INVISIBLE: Self = Self::new("", 1.0);

    /// A material that is no particular surface.
    pub(crate) const fn new(texture: &'static str, span: f32) -> Self {
        Self {
            texture,
            span,
            surface: None,
        }
    }

    /// The same material as a kind of ground.
    pub(crate) const fn of(self, surface: Surface) -> Self {
        Self {
            surface: Some(surface),
            ..self
        }
    }
}

/// One corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corner {
    /// Where it is, in metres.
    pub(crate) position: Vec3,
    /// The unit normal that shades it.
    pub(crate) normal: Vec3,
    /// Its place in the texture; (0, 0) is the top left.
    pub(crate) uv: [f32; 2],
}

/// A face, counter-clockwise from the front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Triangle {
    /// The corners.
    pub(crate) corners: [Corner; 3],
    /// The covering.
    pub(crate) material: Material,
    /// A colour to multiply the texture by. Only tracks show it, through their lightmap.
    pub(crate) tint: Color,
}

impl Triangle {
    /// The corners' positions.
    pub(crate) fn positions(&self) -> [Vec3; 3] {
        self.corners.map(|corner| corner.position)
    }

    /// The front's direction, with a length of twice the area.
    pub(crate) fn area_normal(&self) -> Vec3 {
        let [a, b, c] = self.positions();
        (b - a).cross(&(c - a))
    }

    /// The mean of the corners.
    pub(crate) fn centre(&self) -> Vec3 {
        let [a, b, c] = self.positions();
        (a + b + c) / 3.0
    }
}

/// Loose triangles. Corners are welded when the mesh is written to a scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mesh {
    /// The faces.
    pub(crate) triangles: Vec<Triangle>,
}

impl Mesh {
    /// No triangles.
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// Adds a flat-shaded, untextured triangle, unless it has no area.
    pub(crate) fn triangle(&mut self, positions: [Vec3; 3], uvs: [[f32; 2]; 3]) {
        let across = (positions[1] - positions[0]).cross(&(positions[2] - positions[0]));
        if let Some(normal) = across.try_normalize(1e-10) {
            let corners = [0, 1, 2].map(|i| Corner {
                position: positions[i],
                normal,
                uv: uvs[i],
            });
            self.triangles.push(Triangle {
                corners,
                material: Material::INVISIBLE,
                tint: Color::WHITE,
            });
        }
    }

    /// Adds two triangles over four corners in counter-clockwise order.
    pub(crate) fn quad(&mut self, [a, b, c, d]: [Vec3; 4], [ta, tb, tc, td]: [[f32; 2]; 4]) {
        self.triangle([a, b, c], [ta, tb, tc]);
        self.triangle([a, c, d], [ta, tc, td]);
    }

    /// Adds another mesh's triangles.
    pub(crate) fn append(&mut self, other: Mesh) {
        self.triangles.extend(other.triangles);
    }

    /// Both meshes as one.
    pub(crate) fn and(mut self, other: Mesh) -> Self {
        self.append(other);
        self
    }

    /// The box around all corners, as (min, max).
    pub(crate) fn bounds(&self) -> (Vec3, Vec3) {
        let start = (Vec3::repeat(f32::MAX), Vec3::repeat(f32::MIN));
        let positions = self.triangles.iter().flat_map(Triangle::positions);
        positions.fold(start, |(min, max), position| {
            (min.inf(&position), max.sup(&position))
        })
    }

    fn each_corner(mut self, change: &dyn Fn(&mut Corner)) -> Self {
        self.triangles
            .iter_mut()
            .flat_map(|triangle| &mut triangle.corners)
            .for_each(change);
        self
    }

    /// Moved by (x, y, z).
    pub(crate) fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.moved(vec3(x, y, z))
    }

    /// Moved by `offset`.
    pub(crate) fn moved(self, offset: Vec3) -> Self {
        self.each_corner(&|corner| corner.position += offset)
    }

    /// Turned about Y: 90 degrees take +Z to +X.
    pub(crate) fn turned(self, degrees: f32) -> Self {
        self.transformed(Rotation3::from_axis_angle(&Vec3::y_axis(), degrees.to_radians()).into())
    }

    /// Turned about X: 90 degrees take +Y to +Z.
    pub(crate) fn pitched(self, degrees: f32) -> Self {
        self.transformed(Rotation3::from_axis_angle(&Vec3::x_axis(), degrees.to_radians()).into())
    }

    /// Turned about Z: 90 degrees take +X to +Y.
    pub(crate) fn rolled(self, degrees: f32) -> Self {
        self.transformed(Rotation3::from_axis_angle(&Vec3::z_axis(), degrees.to_radians()).into())
    }

    /// Turned without rolling so that +Z points along `direction`.
    pub(crate) fn aimed(self, direction: Vec3) -> Self {
        let pitch = libm::atan2f(direction.y, direction.xz().norm()).to_degrees();
        self.pitched(-pitch)
            .turned(yaw_of(direction.x, direction.z))
    }

    /// Scaled evenly about the origin.
    pub(crate) fn scaled(self, factor: f32) -> Self {
        self.stretched(factor, factor, factor)
    }

    /// Scaled along each axis. A negative factor mirrors.
    pub(crate) fn stretched(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Matrix3::from_diagonal(&vec3(x, y, z)))
    }

    /// This mesh together with its mirror image across x = 0.
    pub(crate) fn symmetric(self) -> Self {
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
            mesh.triangles
                .iter_mut()
                .for_each(|triangle| triangle.corners.swap(1, 2));
        }
        mesh
    }

    /// Every position passed through `warp`, and flat-shaded afresh.
    pub(crate) fn warped(self, warp: impl Fn(Vec3) -> Vec3) -> Self {
        self.each_corner(&|corner| corner.position = warp(corner.position))
            .faceted()
    }

    /// Facing the other way.
    pub(crate) fn flipped(self) -> Self {
        let mut mesh = self.each_corner(&|corner| corner.normal = -corner.normal);
        mesh.triangles
            .iter_mut()
            .for_each(|triangle| triangle.corners.swap(1, 2));
        mesh
    }

    /// Visible from both sides.
    pub(crate) fn two_sided(self) -> Self {
        self.clone().flipped().and(self)
    }

    /// Flat-shaded.
    pub(crate) fn faceted(mut self) -> Self {
        for triangle in &mut self.triangles {
            let normal = unit(triangle.area_normal());
            triangle
                .corners
                .iter_mut()
                .for_each(|corner| corner.normal = normal);
        }
        self
    }

    /// Shaded smoothly across every edge whose faces meet at less than `crease` degrees.
    pub(crate) fn smoothed(mut self, crease: f32) -> Self {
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
    pub(crate) fn textured(self, name: &'static str) -> Self {
        self.wrapped(Material::new(name, 1.0))
    }

    /// Covered with `material`, keeping the shape's own texture coordinates.
    pub(crate) fn wrapped(mut self, material: Material) -> Self {
        self.triangles
            .iter_mut()
            .for_each(|triangle| triangle.material = material);
        self
    }

    /// Covered with `material` at its true scale, projected along the nearest axis. On walls the
    /// texture stands upright.
    pub(crate) fn made_of(mut self, material: Material) -> Self {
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
    pub(crate) fn uv_region(self, min: [f32; 2], max: [f32; 2]) -> Self {
        self.each_corner(&|corner| {
            corner.uv = [0, 1].map(|axis| min[axis] + (max[axis] - min[axis]) * corner.uv[axis]);
        })
    }

    /// With texture coordinates computed from each position.
    pub(crate) fn uv_mapped(self, map: impl Fn(Vec3) -> [f32; 2]) -> Self {
        self.each_corner(&|corner| corner.uv = map(corner.position))
    }

    /// Tinted, on top of any earlier tint. See [`Triangle::tint`].
    pub(crate) fn tinted(mut self, tint: Color) -> Self {
        self.triangles
            .iter_mut()
            .for_each(|triangle| triangle.tint = triangle.tint * tint);
        self
    }
}

impl FromIterator<Mesh> for Mesh {
    fn from_iter<I: IntoIterator<Item = Mesh>>(meshes: I) -> Self {
        meshes.into_iter().fold(Mesh::new(), Mesh::and)
    }
}

/// Equal for positions that differ by rounding only.
pub(crate) fn weld_key(position: Vec3) -> [i32; 3] {
    const STEPS_PER_METRE: f32 = 8192.0;
    [position.x, position.y, position.z]
        .map(|metres| super::math::floor(metres * STEPS_PER_METRE + 0.5))
}
