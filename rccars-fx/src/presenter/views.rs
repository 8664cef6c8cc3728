//! What goes into a seat's view, and into the shadow and mirror views beside it.

use rccars_sim::{Assets, Race, TICK, seconds_in};

use super::Presenter;
use super::mirror::mirror_level;
use crate::SceneryParams;
use crate::draw::{Effects, Frame, Level, Preset, Purpose, Style, View};
use crate::scenery::Overlay;
use crate::spot::Spots;
use crate::viewer::ViewContext;

/// How far shadows reach on the lowest preset, in metres. A shorter reach means fewer casters to
/// draw.
const SHORT_SHADOW_REACH: f32 = 22.0;

impl Presenter {
    /// Tells the renderer how this race is drawn.
    pub(super) fn set_style(&self, frame: &mut Frame) {
        let options = &self.options;
        frame.is_mirrored = self.is_mirrored;
        frame.effects = (options.style == Style::Enhanced).then_some(Effects {
            shadows: options.effects.shadows.filter(|_| options.shadows),
            ..options.effects
        });
    }

    /// Fills the frame's last view, which is seat `index`'s, and adds its side views.
    pub(super) fn draw_views(
        &mut self,
        race: &Race,
        index: usize,
        blend: f32,
        hidden_car: Option<usize>,
        frame: &mut Frame,
    ) {
        let effects = frame.effects.unwrap_or(Effects::NONE);
        let main = frame
            .views_mut()
            .last_mut()
            .expect("the view has been added");
        let context = ViewContext {
            style: self.options.style,
            own_car: self.seats.get(index).copied(),
            hidden_car,
            ..ViewContext::new(
                main,
                blend,
                race.time() + self.time_shift - (1.0 - blend) * TICK,
                self.options.quality,
            )
        };

        self.light(race, &context, main);
        self.draw_scenery(race, &context, main);
        self.draw_main(race, &context, main);
        let water = effects
            .reflections
            .then(|| mirror_level(main, self.mirror_levels[index]))
            .flatten();
        self.mirror_levels[index] = water;

        if effects.shadows.is_some() {
            let view = frame.add_side_view(Purpose::Shadow);
            self.draw_movers(
                race,
                &ViewContext {
                    frustum: view.frustum(),
                    ..context
                },
                view,
            );
        }
        if let Some(level) = water {
            let view = frame.add_side_view(Purpose::Mirror { level });
            let context = ViewContext {
                frustum: view.frustum(),
                ..context
            };
            self.draw_scenery(race, &context, view);
            self.draw_movers(race, &context, view);
        }
    }

    fn light(&self, race: &Race, context: &ViewContext, view: &mut View) {
        let since_loading = if self.has_fades {
            (seconds_in(self.ticks) - context.lag()).max(0.0)
        } else {
            f32::INFINITY
        };
        view.fog = self.scenery.fog(since_loading);
        if !self.options.fog {
            view.fog.density = 0.0;
        }
        view.light_direction = match &self.sun {
            Some(sun) if context.style == Style::Enhanced => {
                sun.direction(race.assets().track().bounds().centre())
            }
            _ => self.fleet.light_direction(),
        };
        view.shade = self.scenery.shade();
        view.time = context.time;
        if self.options.effects.shadows == Some(Preset::Low) {
            view.shadow_reach = SHORT_SHADOW_REACH;
        }
    }

    fn draw_scenery(&self, race: &Race, context: &ViewContext, view: &mut View) {
        let course = context
            .own_car
            .and_then(|car| race.cars().get(car))
            .map(|car| car.course());
        let mut params = SceneryParams {
            time: context.time,
            quality: context.quality,
            next_checkpoint: course
                .filter(|course| !course.is_finished())
                .map(|course| course.target()),
            sky: self.options.sky,
        };
        if view.purpose() != Purpose::Main {
            // A mirror view does without detail textures, which the ripples would hide anyway.
            params.quality.scene = params.quality.scene.min(Level::Medium);
        }
        self.scenery.draw(view, &params);
    }

    /// The cars, props, people and traffic.
    fn draw_movers(&mut self, race: &Race, context: &ViewContext, view: &mut View) {
        if self.options.cars {
            self.fleet.draw(view, context, race, &self.options);
        }
        self.objects
            .draw(view, context, race, self.options.object_shading);
    }

    /// Draws everything in a main view except its scenery.
    fn draw_main(&mut self, race: &Race, context: &ViewContext, view: &mut View) {
        let options = self.options;
        let own_car = context.own_car.and_then(|car| race.cars().get(car));
        self.water.draw(
            view,
            context,
            own_car.map_or(context.eye, |car| {
                car.pose(context.blend).translation.vector
            }),
        );
        self.draw_movers(race, context, view);

        let mut spots = Spots::new(
            race.assets().track(),
            &self.ground,
            context,
            options.shadows,
        );
        if options.cars {
            self.fleet.draw_marks(view, context, race, &mut spots);
        }
        self.objects.draw_marks(view, context, race, &mut spots);
        if options.quality.effects >= Level::Medium {
            self.sprites.draw(view, context, |sink| {
                if options.cars {
                    self.fleet.draw_particles(sink);
                }
                self.objects.draw_particles(sink);
                self.water.draw_particles(sink);
                if let Some(coolers) = &self.coolers {
                    coolers.draw_particles(sink);
                }
            });
        }
        if let Some(sun) = self.sun.as_ref().filter(|_| options.sun) {
            sun.draw_disc(view);
        }
        if options.collision_overlay {
            self.overlay(race.assets()).draw(view);
        }
    }

    fn overlay(&mut self, assets: &Assets) -> &Overlay {
        self.overlay.get_or_insert_with(|| {
            let scenes = self
                .late_warnings
                .or_warn(assets.read_scenes(&self.install), "no collisions are shown");
            Overlay::new(
                &self.install,
                assets.id().name(),
                &scenes.unwrap_or_default().track,
                assets.track(),
            )
        })
    }
}
