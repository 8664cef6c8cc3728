//! Filling in what follows from the rest of a model.

use std::collections::BTreeMap;

use super::model::own_nodes;
use super::transform::length;
use super::{Bounds, CollisionGrid, Matrix, Mesh, Model, Node, NodeKind};

impl Node {
    /// Completes a model after it was built or edited, or every model below a folder or root.
    ///
    /// Meshes get their place in file order as their id, as the original requires. While building,
    /// give each bone any id of its own with [`Self::with_id`] and use those in skins: skins and
    /// collision grids are renumbered to match. Each mesh also gets its bounds and, if it has
    /// none, its present transform as its bind pose.
    pub fn finish(&mut self) {
        let grid = own_nodes(self).find_map(Node::get::<CollisionGrid>);
        let mut renumbering = Renumbering {
            keeps_grid: grid.is_some_and(|grid| grid.needs_positions(&Model::new(self).meshes)),
            ..Renumbering::default()
        };
        self.number_meshes(&mut renumbering);
        self.finish_subtree(Matrix::IDENTITY, &renumbering);
    }

    /// The node after [`Self::finish`].
    pub fn finished(mut self) -> Self {
        self.finish();
        self
    }

    fn number_meshes(&mut self, renumbering: &mut Renumbering) {
        if matches!(self.kind, NodeKind::Mesh(_)) {
            renumbering
                .new_ids
                .entry(self.id())
                .or_insert(renumbering.next);
            self.words[0] = renumbering.next;
            renumbering.next += 1;
        }
        for child in &mut self.children {
            match child.kind {
                NodeKind::Model => child.finish(),
                _ => child.number_meshes(renumbering),
            }
        }
    }

    /// Returns the box around the subtree, in model space.
    fn finish_subtree(&mut self, parent: Matrix, renumbering: &Renumbering) -> Option<Bounds> {
        let transform = self.transform;
        let is_mesh = matches!(self.kind, NodeKind::Mesh(_));
        let world = if is_mesh {
            parent * transform.matrix()
        } else {
            parent
        };
        let children = self
            .children
            .iter_mut()
            .filter(|child| !matches!(child.kind, NodeKind::Model));
        let below = children
            .filter_map(|child| child.finish_subtree(world, renumbering))
            .reduce(Bounds::union);
        // A dangling reference must not come to mean some other mesh.
        let renumbered = |id: u32| renumbering.new_ids.get(&id).copied().unwrap_or(u32::MAX);
        if let Some(grid) = self.get_mut::<CollisionGrid>()
            && !renumbering.keeps_grid
        {
            for id in &mut grid.mesh_ids {
                *id = u16::try_from(renumbered(u32::from(*id))).unwrap_or(u16::MAX);
            }
        }
        let Some(mesh) = self.get_mut::<Mesh>() else {
            return below;
        };
        for bone in mesh
            .skin
            .iter_mut()
            .flat_map(|influences| &mut influences.bones)
        {
            *bone = renumbered(*bone);
        }
        let own = Bounds::around(mesh.positions.iter().map(|&position| world.point(position)));
        let subtree = own.into_iter().chain(below).reduce(Bounds::union);
        mesh.bind_pose.get_or_insert(transform);
        mesh.bounds = Bounds::around(mesh.positions.iter().copied());
        mesh.culling_prism = subtree.map(culling_prism);
        mesh.bounding_sphere = subtree.map(bounding_sphere);
        subtree
    }
}

#[derive(Default)]
struct Renumbering {
    next: u32,
    /// Whether the grid names meshes by position already, whatever their old ids were.
    keeps_grid: bool,
    /// From an old id to the new one of the first mesh that had it.
    new_ids: BTreeMap<u32, u32>,
}

fn culling_prism(
    Bounds {
        min: [x0, y0, z0],
        max: [x1, y1, z1],
    }: Bounds,
) -> [f32; 10] {
    [y0, y1, x1, z1, x0, z1, x0, z0, x1, z0]
}

fn bounding_sphere(bounds: Bounds) -> [f32; 4] {
    let [x, y, z] = bounds.centre();
    [length(bounds.size()) / 2.0, x, y, z]
}
