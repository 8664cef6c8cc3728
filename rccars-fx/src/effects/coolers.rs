//! The smoke over a track's cooling towers and vents.

use rccars_formats::scene::Scene;
use rccars_physics::{Bounds, Vec3};

use super::particle::{Emitter, Sizes};
use super::puffs::PuffSettings;
use super::sprites::SpriteSink;
use crate::draw::Level;
use crate::loader::Loader;
use crate::math::Random;
use crate::viewer::Viewers;

/// A node smokes if its name holds this.
const NAME_TAG: &str = "KOOLER";
const MAX_COOLERS: usize = 16;
const MAX_PUFFS: usize = 1000;

#[derive(Debug)]
struct Cooler {
    mouth: Vec3,
    /// The radius of a sphere around the mouth that holds the whole node, in metres.
    radius: f32,
    emitter: Emitter,
}

#[derive(Debug)]
pub(crate) struct Coolers {
    settings: PuffSettings,
    /// How far from the mouth a puff starts, in metres.
    scatter: f32,
    depth_pull: f32,
    coolers: Vec<Cooler>,
}

impl Coolers {
    /// `None` if the scene has none.
    pub(crate) fn load(scene: &Scene, loader: &mut Loader<'_>) -> Option<Self> {
        let mut boxes = Vec::new();
        for model in scene.models() {
            for index in (0..model.meshes.len())
                .filter(|&index| model.meshes[index].name().contains(NAME_TAG))
            {
                let around = model
                    .subtree(index)
                    .filter_map(|below| model.meshes[below].bounds())
                    .reduce(|a, b| a.union(b));
                let origin = Bounds::around(model.meshes[index].world.position().into(), 0.0);
                boxes.push(around.map_or(origin, |around| {
                    Bounds::new(around.min.into(), around.max.into())
                }));
            }
        }
        if boxes.is_empty() {
            return None;
        }
        let mut group = loader.effect("hatch_smoke")?;
        let sizes = Sizes::fixed(&mut group);
        let life = group.spread("TimePart", 100.0);
        let rise = group.get("ShiftY", 100.0);
        let cooler = |around: &Bounds| Cooler {
            mouth: around.centre() + Vec3::y() * rise,
            radius: around.size().norm() / 2.0 + rise.abs(),
            emitter: Emitter::new(MAX_PUFFS),
        };
        Some(Self {
            settings: PuffSettings::load(&mut group, sizes, life),
            scatter: group.get("ShiftXZ", 100.0),
            depth_pull: 2.0 - group.get("ZOffset", 100.0),
            coolers: boxes.iter().take(MAX_COOLERS).map(cooler).collect(),
        })
    }

    pub(crate) fn clear(&mut self) {
        for cooler in &mut self.coolers {
            cooler.emitter.clear();
        }
    }

    pub(crate) fn tick(&mut self, viewers: &Viewers, random: &mut Random) {
        for Cooler {
            mouth,
            radius,
            emitter,
        } in &mut self.coolers
        {
            self.settings.advance(emitter);
            if viewers.watching(*mouth, *radius, f32::INFINITY).is_some() {
                emitter.emit(self.settings.rate, || {
                    self.settings
                        .puff(*mouth + random.bearing() * self.scatter, random)
                });
            }
        }
    }

    pub(crate) fn draw_particles(&self, sink: &mut SpriteSink<'_>) {
        if sink.context.quality.effects >= Level::High {
            for cooler in &self.coolers {
                self.settings
                    .draw(&cooler.emitter, Some(self.depth_pull), sink);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::scene::{Node, Transform};

    use super::*;
    use crate::fixture::{Files, assert_near, onlooker, sprites, square};

    #[test]
    fn a_cooler_smokes_from_above_its_middle_while_it_is_on_screen() {
        let vent = Node::group("NC_KOOLER1")
            .at(Transform::at([0.0, 0.0, 4.0]))
            .with_child(square("lid", 0, [-1.0, -1.0], 2.0));
        let scene = Scene::new([Node::model("track")
            .with_child(Node::group("root").with_children([vent, Node::group("kooler")]))]);
        let mut coolers = Files::effects()
            .load(|loader| Coolers::load(&scene, loader))
            .unwrap();
        let mut random = Random::new(1);
        coolers.tick(&onlooker(Vec3::z() * 20.0), &mut random);
        coolers.tick(&onlooker(Vec3::zeros()), &mut random);

        let [puff] = sprites(|sink| coolers.draw_particles(sink))[..] else {
            panic!("there should be one puff")
        };
        assert_near(
            (Vec3::from(puff.centre) - Vec3::new(0.0, 0.5, 4.0)).norm(),
            0.2,
            1e-5,
        );
        assert_near(puff.depth_pull, 0.49, 1e-5);
    }
}
