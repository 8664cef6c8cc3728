//! Looking the links of a car's model up by their names.

use std::collections::BTreeSet;

use rccars_formats::catalog::CarModel;
use rccars_formats::scene::Model;
use rccars_physics::Vec3;
use rccars_physics::car::{Shape, find_part};

use super::{HUMMER_DROOP, Link, Linkage, Motion, STEERING_SHARES, Travel};
use crate::math::unit_or;
use crate::model::ancestry;

/// Where each wheel is, as node names spell it.
const CORNERS: [&str; 4] = ["FRONT_LEFT", "FRONT_RIGHT", "REAR_LEFT", "REAR_RIGHT"];

/// The links of a `car` that its model has, in no order, and the names that were sought in vain.
pub(super) fn find_links(
    model: &Model<'_>,
    car: CarModel,
    linkage: &Linkage,
) -> (Vec<Link>, BTreeSet<String>) {
    let mut finder = Finder {
        model,
        links: Vec::new(),
        missing: BTreeSet::new(),
    };
    finder.wheels(car);
    match car {
        CarModel::Overkill => finder.overkill(linkage),
        CarModel::Buggy => finder.buggy(linkage),
        CarModel::Hummer => finder.hummer(),
    }
    (finder.links, finder.missing)
}

struct Finder<'m, 'a> {
    model: &'m Model<'a>,
    links: Vec<Link>,
    missing: BTreeSet<String>,
}

impl Finder<'_, '_> {
    fn find(&mut self, name: &str) -> Option<usize> {
        let found = self.look_up(name);
        if found.is_none() {
            self.missing.insert(name.to_owned());
        }
        found
    }

    fn look_up(&self, name: &str) -> Option<usize> {
        find_part(self.model, name).filter(|&node| self.model.meshes[node].world.is_finite())
    }

    fn pivot(&self, node: usize) -> Vec3 {
        self.model.meshes[node].world.position().into()
    }

    fn axis(&self, node: usize, axis: usize) -> Vec3 {
        unit_or(self.model.meshes[node].world.axes()[axis].into(), Vec3::y())
    }

    fn add(&mut self, node: usize, motion: Motion) {
        self.links.push(Link {
            node,
            pivot: self.pivot(node),
            motion,
        });
    }

    fn wheels(&mut self, car: CarModel) {
        for (wheel, name) in Shape::WHEEL_NODES.into_iter().enumerate() {
            // The physics refuses a car that lacks one of its own wheels.
            let Some(node) = self.look_up(name) else {
                continue;
            };
            let support = CORNERS[..2]
                .get(wheel)
                .map(|corner| format!("AXLE_{corner}_SUPPORT"))
                .and_then(|name| match car {
                    CarModel::Buggy => self.look_up(&name),
                    _ => self.find(&name),
                });
            if let Some(support) = support {
                self.add(support, Motion::Support);
            }
            let is_steered_from_above =
                ancestry(&self.model.meshes, node).any(|above| Some(above) == support);
            let steering = if is_steered_from_above {
                0.0
            } else {
                STEERING_SHARES[wheel]
            };
            self.add(node, Motion::Wheel { wheel, steering });
        }
    }

    /// Returns the axle's node and the way from its pivot to its left hub.
    fn axle(&mut self, name: &str, left_wheel: usize, travel: Travel) -> Option<(usize, Vec3)> {
        let node = self.find(&format!("{name}_AXLE"))?;
        let reach = self.pivot(self.look_up(Shape::WHEEL_NODES[left_wheel])?) - self.pivot(node);
        self.add(
            node,
            Motion::Axle {
                left_wheel,
                reach,
                travel,
            },
        );
        Some((node, reach))
    }

    fn overkill(&mut self, linkage: &Linkage) {
        for (name, left_wheel) in [("FRONT", 0), ("REAR", 2)] {
            let Some((holder, _)) = self.axle(name, left_wheel, Travel::Loose(linkage.axle_arm))
            else {
                continue;
            };
            for number in 1..=4 {
                let Some(node) = self.find(&format!("SPRING_{name}_{number}")) else {
                    continue;
                };
                let axis = self.axis(node, 2);
                let end = self.pivot(node) + axis * linkage.strut_length;
                self.add(
                    node,
                    Motion::Strut {
                        axis,
                        end,
                        holder,
                        stretches: true,
                    },
                );
            }
        }
    }

    fn hummer(&mut self) {
        let front = self.axle("FRONT", 0, Travel::Exact);
        self.axle("REAR", 2, Travel::Exact);
        let limit = front.map_or(0.0, |(_, reach)| reach.z.abs() * HUMMER_DROOP.sin());
        self.axle("MIDDLE", 4, Travel::Sliding(limit));
        self.sliding_struts(6, 0);
    }

    fn buggy(&mut self, linkage: &Linkage) {
        for (wheel, corner) in CORNERS.into_iter().enumerate() {
            let [upper, lower, carrier] =
                ["UP", "DOWN", "WHEEL"].map(|part| self.find(&format!("AXLE_{corner}_{part}")));
            let (Some(upper), Some(carrier)) = (upper, carrier) else {
                continue;
            };
            let arm = Motion::Arm {
                wheel,
                reach: self.pivot(carrier) - self.pivot(upper),
                limits: linkage.arm_limits,
            };
            for node in [Some(upper), lower].into_iter().flatten() {
                self.add(node, arm);
            }
            self.add(carrier, Motion::Carrier);
        }
        self.sliding_struts(4, 1);
    }

    /// Shock absorbers in two halves, each lying along its own `long_axis`.
    fn sliding_struts(&mut self, count: usize, long_axis: usize) {
        for number in 1..=count {
            let [Some(lower), Some(upper)] =
                [1, 2].map(|half| self.find(&format!("Spring{number}_{half}")))
            else {
                continue;
            };
            for (node, holder) in [(lower, upper), (upper, lower)] {
                let axis = self.axis(node, long_axis);
                let end = self.pivot(holder);
                // A half that was modelled along the negative axis must not be flipped over.
                let axis = axis * axis.dot(&(end - self.pivot(node))).signum();
                self.add(
                    node,
                    Motion::Strut {
                        axis,
                        end,
                        holder,
                        stretches: false,
                    },
                );
            }
        }
    }
}
