//! The one texture of all unpainted parts, and the small parts that every car has.

use crate::Registry;
use crate::kit::math::{fract, length, smoothstep};
use crate::kit::shapes::{cuboid, lathe, quad};
use crate::kit::{Color, Mesh, Picture, Vec3};

use super::Detail;

const TEXTURE: &str = "car_trim";
/// The cells of the texture, across and down.
const GRID: usize = 4;
/// The share of a cell that is left round its picture, for the mip levels.
const MARGIN: f32 = 0.12;

/// A cell of the texture.
#[derive(Clone, Copy)]
pub(super) enum Trim {
    Chrome,
    Steel,
    Black,
    Red,
    Blue,
    Gold,
    Orange,
    Glass,
    Headlamp,
    TailLamp,
    Grille,
    Coil,
    Soot,
    Olive,
    Indicator,
    White,
}

impl Trim {
    const ALL: [Self; GRID * GRID] = [
        Self::Chrome,
        Self::Steel,
        Self::Black,
        Self::Red,
        Self::Blue,
        Self::Gold,
        Self::Orange,
        Self::Glass,
        Self::Headlamp,
        Self::TailLamp,
        Self::Grille,
        Self::Coil,
        Self::Soot,
        Self::Olive,
        Self::Indicator,
        Self::White,
    ];

    /// `mesh` with this cell's picture on its own texture coordinates.
    pub(super) fn printed(self, mesh: Mesh) -> Mesh {
        let cell = [self as usize % GRID, self as usize / GRID];
        let corner = |inset: f32| cell.map(|index| (index as f32 + inset) / GRID as f32);
        mesh.uv_region(corner(MARGIN), corner(1.0 - MARGIN))
            .textured(TEXTURE)
    }

    /// `mesh` in this finish. Faces that look up take the top of the cell, as if it were the sky.
    pub(super) fn on(self, mut mesh: Mesh) -> Mesh {
        for corner in mesh
            .triangles
            .iter_mut()
            .flat_map(|triangle| &mut triangle.corners)
        {
            corner.uv = [0.5, 0.5 - 0.5 * corner.normal.y];
        }
        self.printed(mesh)
    }

    fn color(self, u: f32, v: f32) -> Color {
        let satin = |hex| Color::hex(hex) * (1.2 - 0.55 * v);
        let stops = |stops: [(f32, u32); 5], t| {
            Color::gradient(&stops.map(|(at, hex)| (at, Color::hex(hex))), t)
        };
        let from_middle = 2.0 * length(u - 0.5, v - 0.5);
        let framed = |color: Color| {
            color.mix(
                Color::grey(0.05),
                smoothstep(0.43, 0.47, (u - 0.5).abs().max((v - 0.5).abs())),
            )
        };
        let lens = |hex| {
            framed(Color::hex(hex) * (1.35 - 0.6 * from_middle) * (0.85 + 0.15 * fract(u * 6.0)))
        };
        match self {
            Self::Chrome => stops(
                [
                    (0.0, 0x8FB0D8),
                    (0.22, 0xFFFFFF),
                    (0.4, 0xB4BEC8),
                    (0.5, 0x34322F),
                    (1.0, 0xB0A48C),
                ],
                v,
            ),
            Self::Glass => {
                let streak = smoothstep(0.12, 0.04, (u + 0.5 * v - 0.6).abs());
                framed(
                    stops(
                        [
                            (0.0, 0x6F9CC0),
                            (0.25, 0x3D6385),
                            (0.5, 0x1B3044),
                            (0.8, 0x0D1822),
                            (1.0, 0x101820),
                        ],
                        v,
                    ) + Color::grey(0.09 * streak),
                )
            }
            Self::Headlamp => stops(
                [
                    (0.0, 0xFFFFFF),
                    (0.4, 0xFFF8D8),
                    (0.7, 0xE8D9A0),
                    (0.85, 0x8C96A0),
                    (1.0, 0x50565C),
                ],
                from_middle,
            ),
            Self::TailLamp => lens(0xF01818),
            Self::Indicator => lens(0xFF9A10),
            Self::Grille => {
                let bar = smoothstep(0.3, 0.2, (fract(u * 7.0) - 0.5).abs())
                    * smoothstep(0.42, 0.36, (v - 0.5).abs());
                satin(0xB8BEC6).mix(Color::grey(0.03), bar)
            }
            Self::Coil => Color::grey(0.04).mix(
                Color::hex(0xFFD21E),
                smoothstep(0.33, 0.2, (fract(v * 5.0 + u) - 0.5).abs()),
            ),
            Self::Steel => satin(0x70767E),
            Self::Black => satin(0x26272B),
            Self::Red => satin(0xD42020),
            Self::Blue => satin(0x2468E0),
            Self::Gold => satin(0xE0B040),
            Self::Orange => satin(0xFF6A10),
            Self::Olive => satin(0x5C6338),
            Self::White => satin(0xE4E4E0),
            Self::Soot => Color::grey(0.02),
        }
    }
}

pub(super) fn register(registry: &mut Registry) {
    registry.texture(TEXTURE, || {
        Picture::from_fn(256, 256, |u, v| {
            let [x, y] = [u, v].map(|share| share * GRID as f32);
            let within =
                |place: f32| ((fract(place) - MARGIN) / (1.0 - 2.0 * MARGIN)).clamp(0.0, 1.0);
            Trim::ALL[y as usize * GRID + x as usize].color(within(x), within(y))
        })
    });
}

/// A `(radius, z)` profile spun round Z.
pub(super) fn spun(profile: &[(f32, f32)], sides: usize) -> Mesh {
    lathe(profile, sides).pitched(90.0)
}

/// A flat picture on four corners: bottom left, bottom right, top right, top left from the front.
pub(super) fn pane(trim: Trim, corners: [[f32; 3]; 4]) -> Mesh {
    trim.printed(quad(corners.map(Vec3::from)))
}

/// A box with a picture on each side, such as a lamp or a grille.
pub(super) fn tile(trim: Trim, [x, y, z]: [f32; 3]) -> Mesh {
    trim.printed(cuboid(x, y, z))
}

/// A round lamp that shines along +Z.
pub(super) fn lamp(radius: f32, housing: Trim, detail: Detail) -> Mesh {
    let sides = detail.sides(8);
    let bowl = spun(
        &[
            (0.0, -radius),
            (radius * 0.85, -radius * 0.55),
            (radius, 0.0),
        ],
        sides,
    );
    let lens = spun(&[(radius, 0.0), (0.0, radius * 0.25)], sides);
    housing.on(bowl).and(
        Trim::Headlamp
            .printed(lens.uv_mapped(|at| [at.x, at.y].map(|part| 0.5 + 0.5 * part / radius))),
    )
}
