//! Deforming a mesh by the bones of its model.

use std::collections::BTreeMap;

use super::transform::{add, scale};
use super::{Matrix, Mesh, Skeleton, Vec3};

/// How the bones of a [`Skeleton`] move the positions of one mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Skin {
    joints: Vec<Joint>,
    weights: Vec<Weight>,
    /// Where each position's weights start, and the end of the last.
    starts: Vec<usize>,
}

/// A bone that a [`Skin`] uses.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// The bone's number.
    pub bone: usize,
    /// From the mesh's space to the bone's, in the bind pose.
    pub offset: Matrix,
}

/// One joint's share in one position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weight {
    /// An index into [`Skin::joints`].
    pub joint: usize,
    /// The shares of a position sum to 1.
    pub share: f32,
}

impl Skin {
    /// The joints. The first is the mesh's own node, for positions that no bone moves.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// The weights of one position, heaviest first: at least one for each that the mesh has.
    pub fn weights(&self, position: usize) -> &[Weight] {
        match self.starts.get(position..) {
            Some(&[start, end, ..]) => &self.weights[start..end],
            _ => &[],
        }
    }

    /// For each joint, the matrix from the mesh's space to the model's in `pose`.
    pub fn palette<'a>(&'a self, pose: &'a [Matrix]) -> impl Iterator<Item = Matrix> + 'a {
        self.joints
            .iter()
            .map(|joint| pose.get(joint.bone).copied().unwrap_or_default() * joint.offset)
    }

    /// The mesh's `positions` in model space, deformed by `pose`.
    pub fn deform(&self, positions: &[Vec3], pose: &[Matrix]) -> Vec<Vec3> {
        let palette: Vec<Matrix> = self.palette(pose).collect();
        let deformed = |(index, &position): (usize, &Vec3)| {
            let pull = |weight: &Weight| scale(palette[weight.joint].point(position), weight.share);
            self.weights(index).iter().map(pull).fold([0.0; 3], add)
        };
        positions.iter().enumerate().map(deformed).collect()
    }
}

impl Skeleton {
    /// The skin of `mesh`, which is the geometry of bone number `bone`; `None` if it is rigid.
    ///
    /// Unknown bones are dropped and the weights scaled to sum to 1. A position left without
    /// bones follows the mesh's own node.
    pub fn skin(&self, bone: usize, mesh: &Mesh) -> Option<Skin> {
        let own_bind = self
            .bones()
            .get(bone)
            .filter(|_| !mesh.skin.is_empty())?
            .bind;
        let mut joints = vec![Joint {
            bone,
            offset: Matrix::IDENTITY,
        }];
        let mut joint_by_id = BTreeMap::new();
        let mut joint_of = |id: u32| {
            *joint_by_id.entry(id).or_insert_with(|| {
                let &bone = self.bone_by_id.get(&id)?;
                joints.push(Joint {
                    bone,
                    offset: self.bones()[bone].bind.inverse()? * own_bind,
                });
                Some(joints.len() - 1)
            })
        };
        let mut weights = Vec::new();
        let mut starts = vec![0];
        for position in 0..mesh.positions.len() {
            let first = weights.len();
            let stored = mesh
                .skin
                .get(position)
                .into_iter()
                .flat_map(|i| i.bones.iter().zip(&i.weights));
            let usable = stored.filter(|(_, share)| share.is_normal() && **share > 0.0);
            weights.extend(usable.filter_map(|(&id, &share)| {
                Some(Weight {
                    joint: joint_of(id)?,
                    share,
                })
            }));
            let total: f64 = weights[first..]
                .iter()
                .map(|weight| f64::from(weight.share))
                .sum();
            for weight in &mut weights[first..] {
                weight.share = (f64::from(weight.share) / total) as f32;
            }
            if weights.len() == first {
                weights.push(Weight {
                    joint: 0,
                    share: 1.0,
                });
            }
            weights[first..].sort_by(|a, b| b.share.total_cmp(&a.share));
            starts.push(weights.len());
        }
        Some(Skin {
            joints,
            weights,
            starts,
        })
    }
}
