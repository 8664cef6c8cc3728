//! Building a collision grid.

use super::transform::is_finite;
use super::{Bounds, CollisionGrid, Face, Model, Node, NodeKind, PlacedMesh, Vec3};
use crate::{Error, Result};

/// Metres by which a face's box is grown before it is matched with cells.
const FACE_MARGIN: f32 = 0.05;
/// Metres of grid above the highest face, so that a jumping car stays inside.
const HEADROOM: f32 = 4.0;
/// Metres of grid beside and below the faces. A car that leaves the grid there is reset.
const SIDE_ROOM: f32 = 1.0;
/// A cell size in metres like that of the original tracks.
const USUAL_CELL: Vec3 = [0.6, 0.92, 0.6];

/// Where a collision grid lies and how finely it is divided.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum GridShape {
    /// Around the colliding faces, with room to jump, in cells of at most this size in metres.
    Fitted(Vec3),
    /// Exactly this box, in this many cells along X, Y and Z. Faces outside it are not listed.
    Exact(Bounds, [u32; 3]),
}

impl Default for GridShape {
    fn default() -> Self {
        Self::Fitted(USUAL_CELL)
    }
}

impl GridShape {
    fn resolve(self, faces: &[FaceBox]) -> Result<(Bounds, [u32; 3])> {
        let (bounds, cells) = match self {
            Self::Exact(bounds, cells) => (bounds, cells),
            Self::Fitted(cell) => {
                let around = faces.iter().map(|face| face.bounds).reduce(Bounds::union);
                let around =
                    around.ok_or_else(|| Error::invalid("no face is left to collide with"))?;
                let mut bounds = around.grown(SIDE_ROOM);
                bounds.max[1] = around.max[1] + HEADROOM;
                (
                    bounds,
                    [0, 1, 2].map(|axis| (bounds.size()[axis] / cell[axis]).ceil() as u32),
                )
            }
        };
        let total: u128 = cells.into_iter().map(u128::from).product();
        if total == 0 || total > CollisionGrid::MAX_BUILT_CELLS as u128 {
            let limit = CollisionGrid::MAX_BUILT_CELLS;
            return Err(Error::invalid(format!(
                "a collision grid needs 1 to {limit} cells, not {cells:?}"
            )));
        }
        if !is_finite(bounds.size()) || bounds.size().iter().any(|&side| side <= 0.0) {
            return Err(Error::invalid(format!(
                "a collision grid cannot span {bounds:?}"
            )));
        }
        Ok((bounds, cells))
    }
}

/// A face to list. The order of the fields is the order of the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FaceKey {
    mesh_id: u16,
    face: u32,
    face_count: u32,
}

struct FaceBox {
    key: FaceKey,
    bounds: Bounds,
}

impl CollisionGrid {
    /// The most cells that [`Self::build`] makes. The original's tracks have about 600,000.
    pub(crate) const MAX_BUILT_CELLS: usize = 1 << 26;
    /// The most bytes of masks, and the most pairs of face and cell, that [`Self::build`] makes.
    pub(crate) const MAX_BUILT_SIZE: usize = 1 << 28;

    /// Lists the faces of `model` that `collides` accepts in every cell that their boxes reach.
    ///
    /// An entry costs a bit for each face of its whole mesh, so cut large meshes into tiles of
    /// about 8 m. The grid names meshes by their place in the model.
    ///
    /// # Errors
    /// If a colliding mesh is not among the first 65,536, or a limit is exceeded.
    pub fn build(
        model: &Model<'_>,
        shape: GridShape,
        collides: impl Fn(&PlacedMesh<'_>, &Face) -> bool,
    ) -> Result<Self> {
        let faces = face_boxes(model, &collides)?;
        let (bounds, cells) = shape.resolve(&faces)?;
        let mut grid = Self {
            cells,
            bounds,
            ..Self::default()
        };
        grid.cell_counts = vec![0; cells.iter().map(|&count| count as usize).product()];
        let pairs = grid.cell_face_pairs(&faces)?;
        for entry in pairs.chunk_by(|a, b| (a.0, a.1.mesh_id) == (b.0, b.1.mesh_id)) {
            grid.push_entry(entry)?;
        }
        Ok(grid)
    }

    /// Every cell index with each face that reaches it, in file order.
    fn cell_face_pairs(&self, faces: &[FaceBox]) -> Result<Vec<(u32, FaceKey)>> {
        let mut pairs = Vec::new();
        let size = self.cell_size();
        for face in faces
            .iter()
            .filter(|face| face.bounds.overlaps(&self.bounds))
        {
            let [xs, ys, zs] = [0, 1, 2].map(|axis| {
                let cell = |at: f32| {
                    (((at - self.bounds.min[axis]) / size[axis]) as u32).min(self.cells[axis] - 1)
                };
                cell(face.bounds.min[axis])..cell(face.bounds.max[axis]) + 1
            });
            if pairs.len() + xs.len() * ys.len() * zs.len() > Self::MAX_BUILT_SIZE {
                return Err(too_large());
            }
            for x in xs {
                for y in ys.clone() {
                    pairs.extend(
                        zs.clone()
                            .map(|z| (self.cell_index([x, y, z]) as u32, face.key)),
                    );
                }
            }
        }
        pairs.sort_unstable();
        Ok(pairs)
    }

    /// Adds the entry for `pairs`, which share their cell and mesh.
    fn push_entry(&mut self, pairs: &[(u32, FaceKey)]) -> Result<()> {
        let (
            cell,
            FaceKey {
                mesh_id,
                face_count,
                ..
            },
        ) = pairs[0];
        let count = &mut self.cell_counts[cell as usize];
        *count = count.checked_add(1).ok_or_else(too_large)?;
        self.mesh_ids.push(mesh_id);
        self.face_counts.push(face_count);
        let start = self.masks.len();
        let end = start + face_count.div_ceil(8) as usize;
        if end > Self::MAX_BUILT_SIZE {
            return Err(too_large());
        }
        self.masks.resize(end, 0);
        for (_, key) in pairs {
            self.masks[start + key.face as usize / 8] |= 1 << (key.face % 8);
        }
        Ok(())
    }
}

fn too_large() -> Error {
    Error::invalid(
        "the collision grid is too large: use bigger cells or cut large meshes into tiles",
    )
}

fn face_boxes(
    model: &Model<'_>,
    collides: &dyn Fn(&PlacedMesh<'_>, &Face) -> bool,
) -> Result<Vec<FaceBox>> {
    let mut boxes = Vec::new();
    for (place, mesh) in model.meshes.iter().enumerate() {
        let face_count = mesh.mesh.faces.len() as u32;
        for (index, _) in mesh
            .mesh
            .faces
            .iter()
            .enumerate()
            .filter(|(_, face)| collides(mesh, face))
        {
            let mesh_id = u16::try_from(place).map_err(|_| {
                let name = mesh.name();
                Error::invalid(format!(
                    "colliding mesh {name:?} is not among the first 65536"
                ))
            })?;
            let corners = mesh
                .face_triangles(index)
                .flat_map(|triangle| triangle.positions);
            let key = FaceKey {
                mesh_id,
                face: index as u32,
                face_count,
            };
            boxes.extend(Bounds::around(corners).map(|bounds| FaceBox {
                key,
                bounds: bounds.grown(FACE_MARGIN),
            }));
        }
    }
    Ok(boxes)
}

impl Node {
    /// [Builds](CollisionGrid::build) a grid for this model and puts it in place of the old one,
    /// or else after the root mesh. Call it after [`Self::finish`].
    ///
    /// # Errors
    /// Those of [`CollisionGrid::build`]; the node is then unchanged.
    pub fn build_collision(
        &mut self,
        shape: GridShape,
        collides: impl Fn(&PlacedMesh<'_>, &Face) -> bool,
    ) -> Result<()> {
        let mut new = Some(CollisionGrid::build(&Model::new(self), shape, collides)?);
        self.walk_mut(&mut |node| {
            if let Some(old) = node.get_mut::<CollisionGrid>()
                && let Some(grid) = new.take()
            {
                *old = grid;
            }
        });
        if let Some(grid) = new {
            let last_mesh = self
                .children
                .iter()
                .rposition(|child| matches!(child.kind, NodeKind::Mesh(_)));
            self.children.insert(
                last_mesh.map_or(self.children.len(), |at| at + 1),
                Self::collision(grid),
            );
        }
        Ok(())
    }
}
