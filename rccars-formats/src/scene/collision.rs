//! The collision grid: which faces of the drawn meshes reach each cell.

use super::model::own_nodes;
use super::{Bounds, Model, Node, PlacedMesh, Scene, Triangle, Vec3};
use crate::{Error, Result};

/// Masks are merged in whole blocks of this many bytes, even where that runs into the next mask.
/// Most then take one step, and the processor need not guess each one's length.
const MASK_BLOCK: usize = 32;

/// The data of a `COLL` node: a uniform grid with no geometry of its own.
///
/// Each cell has a run of entries, and each entry names a mesh and has one bit for each of that
/// mesh's faces. [`Node::build_collision`] makes one; [`Scene::collision_mesh`] resolves one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CollisionGrid {
    /// The number of cells along X, Y and Z.
    pub cells: [u32; 3],
    /// The box that the cells divide, in world space.
    pub bounds: Bounds,
    /// How many entries each cell has, by [cell index](Self::cell_index).
    pub cell_counts: Vec<u16>,
    /// Each entry's mesh: its place in the model, or its id where the places do not fit.
    pub mesh_ids: Vec<u16>,
    /// How many faces each entry's mesh has in all.
    pub face_counts: Vec<u32>,
    /// The entries' masks, each padded to whole bytes, with face 0 in the lowest bit.
    pub masks: Vec<u8>,
}

/// The faces that one mesh has in one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CollisionEntry<'a> {
    /// The [index](CollisionGrid::cell_index) of the cell.
    pub cell: usize,
    /// The mesh, as in [`CollisionGrid::mesh_ids`].
    pub mesh_id: u16,
    face_count: u32,
    mask: &'a [u8],
}

impl<'a> CollisionEntry<'a> {
    /// The places of the listed faces in [`Mesh::faces`](super::Mesh::faces), ascending.
    pub fn faces(&self) -> impl Iterator<Item = usize> + use<'a> {
        set_bits(self.mask.iter().copied(), self.face_count as usize)
    }
}

/// The numbers of the bits that are set, below `limit`.
fn set_bits(mask: impl IntoIterator<Item = u8>, limit: usize) -> impl Iterator<Item = usize> {
    let mut bytes = mask.into_iter().enumerate();
    let mut first = 0;
    let mut bits = 0_u8;
    std::iter::from_fn(move || {
        while bits == 0 {
            let (index, byte) = bytes.next()?;
            first = 8 * index;
            bits = byte;
        }
        let number = first + bits.trailing_zeros() as usize;
        bits &= bits - 1;
        (number < limit).then_some(number)
    })
}

impl CollisionGrid {
    /// The size of a cell in metres. Cells are not cubes.
    pub fn cell_size(&self) -> Vec3 {
        [0, 1, 2].map(|axis| self.bounds.size()[axis] / self.cells[axis] as f32)
    }

    /// The place of a cell in [`Self::cell_counts`]: Z runs fastest, then Y.
    pub fn cell_index(&self, [x, y, z]: [u32; 3]) -> usize {
        let [_, ny, nz] = self.cells.map(|count| count as usize);
        z as usize + nz * (y as usize + ny * x as usize)
    }

    /// The entries, by ascending cell.
    pub fn entries(&self) -> impl Iterator<Item = CollisionEntry<'_>> {
        let counts = self
            .cell_counts
            .iter()
            .enumerate()
            .filter(|&(_, &count)| count != 0);
        let cells = counts.flat_map(|(cell, &count)| std::iter::repeat_n(cell, count.into()));
        let mut masks = &self.masks[..];
        cells.zip(&self.mesh_ids).zip(&self.face_counts).map_while(
            move |((cell, &mesh_id), &face_count)| {
                let mask = masks.split_off(..face_count.div_ceil(8) as usize)?;
                Some(CollisionEntry {
                    cell,
                    mesh_id,
                    face_count,
                    mask,
                })
            },
        )
    }

    /// Fails unless the lengths of the lists agree with one another.
    pub(super) fn check_sizes(&self) -> Result<()> {
        let expect = |what: &str, found: usize, wanted: u128, source: &str| {
            let problem =
                || format!("the collision grid has {found} {what}, but {source} {wanted}");
            if found as u128 == wanted {
                Ok(())
            } else {
                Err(Error::invalid(problem()))
            }
        };
        let cells = self.cells.into_iter().map(u128::from).product();
        // No run of 65,536 counts overflows 32 bits, in which they are summed several times faster.
        let sum = |counts: &[u16]| u64::from(counts.iter().copied().map(u32::from).sum::<u32>());
        let entries: u64 = self.cell_counts.chunks(1 << 16).map(sum).sum();
        let bytes: u64 = self
            .face_counts
            .iter()
            .map(|faces| u64::from(faces.div_ceil(8)))
            .sum();
        expect(
            "cell counts",
            self.cell_counts.len(),
            cells,
            "its size calls for",
        )?;
        expect(
            "mesh ids",
            self.mesh_ids.len(),
            entries.into(),
            "its cell counts sum to",
        )?;
        expect(
            "face counts",
            self.face_counts.len(),
            entries.into(),
            "its cell counts sum to",
        )?;
        expect(
            "mask bytes",
            self.masks.len(),
            bytes.into(),
            "its face counts call for",
        )
    }

    /// For each mesh id of the grid, the place in `meshes` of the mesh that it means. Readers that
    /// are proven on all the original's tracks go by position; node ids serve where that does not fit.
    pub(super) fn match_meshes(&self, meshes: &[PlacedMesh<'_>]) -> Result<Vec<Option<usize>>> {
        self.match_by(meshes, 0..)
            .or_else(|error| self.match_by_id(meshes).map_err(|_| error))
    }

    /// Whether the grid fits the meshes by their positions, and not by their ids.
    pub(super) fn needs_positions(&self, meshes: &[PlacedMesh<'_>]) -> bool {
        self.match_by_id(meshes).is_err() && self.match_by(meshes, 0..).is_ok()
    }

    fn match_by_id(&self, meshes: &[PlacedMesh<'_>]) -> Result<Vec<Option<usize>>> {
        self.match_by(meshes, meshes.iter().map(|mesh| mesh.node.id()))
    }

    /// Matches with `meshes` going by those `numbers`. Fails if an entry names no mesh, or one with
    /// a different number of faces.
    fn match_by(
        &self,
        meshes: &[PlacedMesh<'_>],
        numbers: impl Iterator<Item = u32>,
    ) -> Result<Vec<Option<usize>>> {
        let highest = self.mesh_ids.iter().copied().fold(0, u16::max);
        let ids = usize::from(highest) + 1;
        let mut by_id = vec![None; ids];
        for (index, number) in (0..meshes.len()).zip(numbers) {
            if let Some(slot) = by_id.get_mut(number as usize) {
                slot.get_or_insert(index);
            }
        }
        // No count is as large as that of a mesh that does not exist.
        let faces_of = |mesh: &Option<usize>| {
            mesh.map_or(u64::MAX, |index| meshes[index].mesh.faces.len() as u64)
        };
        let faces_by_id = Vec::from_iter(by_id.iter().map(faces_of));
        let mut entries = self.mesh_ids.iter().zip(&self.face_counts);
        let Some((&id, expected)) =
            entries.find(|&(&id, &count)| faces_by_id[usize::from(id)] != u64::from(count))
        else {
            return Ok(by_id);
        };
        Err(Error::invalid(
            match by_id[usize::from(id)].map(|index| &meshes[index]) {
                None => format!("the collision grid lists mesh {id}, which does not exist"),
                Some(mesh) => format!(
                    "the collision grid expects {expected} faces in mesh {id} ({:?}), which has {}",
                    mesh.name(),
                    mesh.mesh.faces.len()
                ),
            },
        ))
    }
}

/// A collision grid together with the meshes that it refers to.
#[derive(Clone, Debug)]
pub struct CollisionMesh<'a> {
    /// The grid.
    pub grid: &'a CollisionGrid,
    /// The model that holds it.
    pub model: Model<'a>,
    by_id: Vec<Option<usize>>,
}

impl<'a> CollisionMesh<'a> {
    fn new(grid: &'a CollisionGrid, model: Model<'a>) -> Result<Self> {
        grid.check_sizes()?;
        let by_id = grid.match_meshes(&model.meshes)?;
        Ok(Self { grid, model, by_id })
    }

    /// For each mesh of the model, the union of all its masks. Bits beyond its faces mean nothing.
    fn unions(&self) -> Vec<Vec<u8>> {
        let meshes = &self.model.meshes;
        let length_of = |mesh: &Option<usize>| {
            mesh.map_or(0, |index| meshes[index].mesh.faces.len().div_ceil(8))
        };
        let empty_union = |length: usize| (length, vec![0; length.next_multiple_of(MASK_BLOCK)]);
        let mut by_id = Vec::from_iter(self.by_id.iter().map(length_of).map(empty_union));
        let mut masks = &self.grid.masks[..];
        for &id in &self.grid.mesh_ids {
            let (length, union) = &mut by_id[usize::from(id)];
            merge_masks(union, masks);
            masks = &masks[*length..];
        }
        let mut unions = vec![Vec::new(); meshes.len()];
        for (mesh, (_, union)) in self.by_id.iter().zip(by_id) {
            if let Some(index) = *mesh {
                unions[index] = union;
            }
        }
        unions
    }

    /// The mesh that an entry of the grid means.
    pub fn mesh(&self, entry: &CollisionEntry<'_>) -> Option<&PlacedMesh<'a>> {
        self.model
            .meshes
            .get((*self.by_id.get(usize::from(entry.mesh_id))?)?)
    }

    /// Every face that some cell lists, once: the mesh's place in the model's list and the face's
    /// in the mesh's.
    pub fn faces(&self) -> impl Iterator<Item = (usize, usize)> {
        let unions = self
            .unions()
            .into_iter()
            .zip(&self.model.meshes)
            .enumerate();
        unions.flat_map(|(index, (union, mesh))| {
            set_bits(union, mesh.mesh.faces.len()).map(move |face| (index, face))
        })
    }

    /// The triangles of [`Self::faces`] in world space, each with its mesh. Listed does not mean
    /// solid: [water](PlacedMesh::is_water) is among them, in all its levels of detail.
    pub fn triangles(&self) -> impl Iterator<Item = (&PlacedMesh<'a>, Triangle<'_>)> {
        self.faces().flat_map(|(mesh, face)| {
            let mesh = &self.model.meshes[mesh];
            mesh.face_triangles(face)
                .map(move |triangle| (mesh, triangle))
        })
    }
}

/// Sets the bits in `union` that are set in as many bytes of `masks`.
fn merge_masks(union: &mut [u8], masks: &[u8]) {
    let merge = |union: &mut [u8], mask: &[u8]| {
        for (all, byte) in union.iter_mut().zip(mask) {
            *all |= byte;
        }
    };
    if masks.len() < union.len() {
        return merge(union, masks);
    }
    let blocks = union.as_chunks_mut::<MASK_BLOCK>().0.iter_mut();
    for (all, block) in blocks.zip(masks.as_chunks::<MASK_BLOCK>().0) {
        merge(all, block);
    }
}

impl Scene {
    /// The collision grid with its meshes, or `None` if the scene has no grid.
    ///
    /// # Errors
    /// If the grid does not match the meshes. That cannot be so in a scene as it was parsed.
    pub fn collision_mesh(&self) -> Result<Option<CollisionMesh<'_>>> {
        self.grid_and_model()
            .map(|(grid, model)| CollisionMesh::new(grid, model))
            .transpose()
    }

    /// The first grid, with the model that holds it or, if that has no meshes, the first that has.
    pub(super) fn grid_and_model(&self) -> Option<(&CollisionGrid, Model<'_>)> {
        let grid = self.collision()?;
        let is_grid = |node: &Node| node.get().is_some_and(|found| std::ptr::eq(found, grid));
        let owner = self
            .root_and_models()
            .find(|model| own_nodes(model.node).any(is_grid))?;
        if !owner.meshes.is_empty() {
            return Some((grid, owner));
        }
        Some((
            grid,
            self.root_and_models()
                .find(|model| !model.meshes.is_empty())
                .unwrap_or(owner),
        ))
    }
}
