//! Turns a race into pictures.

mod mirror;
mod options;
mod shots;
mod split;
mod views;

use rccars_formats::{Install, Warnings};
use rccars_physics::Track;
use rccars_sim::{Event, MAX_SEATS, Race, Scenes, Seats};

pub use self::options::ViewOptions;
use self::shots::viewers_of;
use self::split::Split;
use crate::Scenery;
use crate::camera::{Cameras, Shot};
use crate::car::Fleet;
use crate::draw::{Effects, Frame, Level, Rect, Textures, Uploads, View};
use crate::effects::{Coolers, Sprites};
use crate::ground::{Ground, colliding_meshes};
use crate::loader::Loader;
use crate::math::Random;
use crate::objects::Objects;
use crate::scenery::Overlay;

use crate::sun::{Glare, Sun};
use crate::viewer::Viewers;
use crate::water::Water;

/// The screen that effects assume until a frame has been drawn.
const FIRST_SCREEN: Rect = Rect::new(0.0, 0.0, 1280.0, 720.0);

/// Draws one race: its track, water, cars, objects and effects.
///
/// Call [`tick`](Self::tick) after every step of the race, and [`draw`](Self::draw) for every
/// picture. Once the frame's lists have grown, neither allocates, except when a car changes its
/// looks or retires, or the collision overlay or a TV camera is first shown.
///
/// ```no_run
/// # use rccars_formats::{Install, Warnings};
/// # use rccars_fx::{Presenter, draw::Frame};
/// # use rccars_sim::{Race, RaceSetup, TickInput};
/// # let install = Install::open("RC Cars")?;
/// # let mut warnings = Warnings::new();
/// let mut race = Race::load(&install, &RaceSetup::new("beach_1"), &mut warnings)?;
/// let mut presenter = Presenter::load(&install, &race, "English", &mut warnings);
/// let mut frame = Frame::default();
///
/// race.step(&TickInput::default());
/// presenter.tick(&race);
/// frame.begin([1280, 720]);
/// presenter.draw(&race, 1.0, &mut frame);
/// # Ok::<(), rccars_formats::Error>(())
/// ```
#[derive(Debug)]
pub struct Presenter {
    /// What is shown.
    pub options: ViewOptions,
    scenery: Scenery,
    /// The collision overlay. It is large and seldom wanted, so it is made when it is first shown.
    overlay: Option<Overlay>,
    ground: Ground,
    water: Water,
    sun: Option<Sun>,
    coolers: Option<Coolers>,
    fleet: Fleet,
    objects: Objects,
    sprites: Sprites,
    random: Random,
    seats: Seats,
    split: Split,
    cameras: Cameras,
    /// The sun's glare in each view.
    glares: [Glare; MAX_SEATS],
    /// The area of the last frame drawn, in pixels.
    screen: Rect,
    /// The ticks since loading.
    ticks: u32,
    /// The race's tick count when the presenter last saw it.
    race_ticks: u32,
    /// What is added to the race's time to give that of the water and the scenery, in seconds.
    time_shift: f32,
    is_mirrored: bool,
    has_fades: bool,
    /// The [`Frame::effects`] and the quality of scene for which everything was last preloaded.
    preloaded: Option<(Option<Effects>, Level)>,
    /// The height of the water that each view mirrored in the last frame, in metres.
    mirror_levels: [Option<f32>; MAX_SEATS],
    uploads: Uploads,
    /// Kept to load the new parts or paint of a car that changes them during the race.
    install: Install,
    textures: Textures,
    late_warnings: Warnings,
}

impl Presenter {
    /// Loads all that `race` shows to its [local](Seats::local) seats. `language` names a folder of
    /// `Language`.
    ///
    /// It cannot fail: what is missing or broken is a warning, and is drawn plain or left out.
    pub fn load(install: &Install, race: &Race, language: &str, warnings: &mut Warnings) -> Self {
        let scenes = warnings.or_warn(
            race.assets().read_scenes(install),
            "the track and the cars are not drawn",
        );
        let textures = Textures::new(install, language);
        Self::load_with(
            install,
            &scenes.unwrap_or_default(),
            race,
            &Seats::local(race),
            textures,
            warnings,
        )
    }

    /// Like [`load`](Self::load), from the `scenes` that the race was loaded from, for any `seats`,
    /// and with pictures from `textures`, which may be of a lower quality.
    pub fn load_with(
        install: &Install,
        scenes: &Scenes,
        race: &Race,
        seats: &Seats,
        mut textures: Textures,
        warnings: &mut Warnings,
    ) -> Self {
        let name = race.assets().id().name();
        let scene = &scenes.track;
        let track = race.assets().track();
        textures.uploads = Some(Uploads::default());
        // The track shares almost no textures with the cars and objects, so the two can load in
        // parallel, each with its own cache.
        let mut track_textures = textures.clone();
        let mut later_warnings = Warnings::new();
        let (scenery, (fleet, objects, sprites)) = rayon::join(
            || Scenery::load(install, name, scene, track, &mut track_textures, warnings),
            || {
                let loader = &mut Loader::new(install, &mut textures, &mut later_warnings);
                (
                    Fleet::load(race, seats, &scenes.cars, loader),
                    Objects::load(race, loader),
                    Sprites::load(loader),
                )
            },
        );
        warnings.append(later_warnings);
        let meshes = colliding_meshes(scene);
        let loader = &mut Loader::new(install, &mut track_textures, warnings);
        let mut presenter = Self {
            options: ViewOptions::default(),
            scenery,
            overlay: None,
            ground: Ground::new(track, &meshes),
            water: Water::load(name, scene, &meshes, track, loader),
            sun: Sun::load(scene, loader),
            coolers: Coolers::load(scene, loader),
            fleet,
            objects,
            sprites,
            random: Random::new(race.setup().seed),
            seats: seats.clone(),
            split: Split::load(seats.views(), loader),
            cameras: Cameras::default(),
            glares: Default::default(),
            screen: FIRST_SCREEN,
            ticks: 0,
            race_ticks: race.ticks(),
            time_shift: 0.0,
            is_mirrored: race.setup().is_mirrored,
            has_fades: true,
            preloaded: None,
            mirror_levels: [None; MAX_SEATS],
            uploads: textures.uploads.take().unwrap_or_default(),
            install: install.clone(),
            textures,
            late_warnings: Warnings::new(),
        };
        presenter
            .uploads
            .append(track_textures.uploads.unwrap_or_default());
        presenter.shade(race, &presenter.viewers(race), true);
        presenter
    }

    /// Hands over the vertices and texels that a renderer needs only once. Dropping them after a
    /// [preloading](Self::preload) frame has been drawn keeps them from being in memory twice.
    /// No other renderer can show this presenter's frames afterwards.
    pub fn take_uploads(&mut self) -> Uploads {
        std::mem::take(&mut self.uploads)
    }

    /// Asks the renderer of `frame` to upload every mesh and texture and build every pipeline that
    /// the race may need, so that no later frame stalls. The first [`draw`](Self::draw) does this
    /// unless it has been called, and so does the first draw after a change of style, quality or effects.
    pub fn preload(&mut self, frame: &mut Frame) {
        self.set_style(frame);
        self.preloaded = Some((frame.effects, self.options.quality.scene));
        self.scenery.preload(frame, self.options.quality.scene);
        self.water.preload(frame);
        self.fleet.preload(frame);
        self.objects.preload(frame);
        frame.preload_textures(self.sprites.textures());
        frame.preload_textures(self.sun.iter().flat_map(Sun::textures));
    }

    /// Sets the clock of the water and the moving scenery, in seconds. It runs on from there. By
    /// default it is the race's own time, which the chase camera uses to keep above the waves.
    pub fn set_time(&mut self, race: &Race, seconds: f32) {
        self.time_shift = if seconds.is_finite() {
            seconds - race.time()
        } else {
            0.0
        };
    }

    /// Shows the race to other `seats` from now on, as when a spectator picks another car.
    pub fn set_seats(&mut self, race: &Race, seats: &Seats) {
        let loader = &mut Loader::new(&self.install, &mut self.textures, &mut self.late_warnings);
        self.fleet.set_seats(race, seats, loader);
        if seats.views() != self.split.views {
            self.split = Split::load(seats.views(), loader);
        }
        self.seats = seats.clone();
    }

    /// Turns off the gradual changes of the fog, the lens flare and the light on cars and objects,
    /// so that a still picture shows their final values.
    pub fn skip_fades(&mut self) {
        self.has_fades = false;
    }

    /// Follows the race through its last step. If it has jumped to another moment, as a replay
    /// may, all effects end as on a restart.
    pub fn tick(&mut self, race: &Race) {
        self.ticks = self.ticks.saturating_add(1);
        let has_jumped = race.has_jumped_since(self.race_ticks);
        self.race_ticks = race.ticks();
        if has_jumped || race.events().contains(&Event::Restarted) {
            self.clear_effects();
        }
        self.move_cameras(race);
        let track = race.assets().track();
        let views = self.latest_views(race);
        let viewers = viewers_of(&views);
        self.fleet.refit(
            race,
            &mut Loader::new(&self.install, &mut self.textures, &mut self.late_warnings),
        );
        self.fleet
            .tick(race, &viewers, &self.options, &mut self.random);
        self.objects.tick(race, &mut self.random);
        self.water.tick(
            track,
            race.time() + self.time_shift,
            &viewers,
            &mut self.random,
        );
        if let Some(coolers) = &mut self.coolers {
            coolers.tick(&viewers, &mut self.random);
        }
        self.shade(race, &viewers, false);
        self.tick_glares(track, &views);
    }

    /// Ends every effect, as for a new race.
    fn clear_effects(&mut self) {
        self.fleet.clear();
        self.objects.clear();
        self.water.clear();
        if let Some(coolers) = &mut self.coolers {
            coolers.clear();
        }
    }

    fn tick_glares(&mut self, track: &Track, views: &[View]) {
        let Some(sun) = &self.sun else { return };
        for (glare, view) in self.glares.iter_mut().zip(views) {
            let eye = view.camera.eye.coords;
            sun.tick(glare, view, || {
                self.ground.is_clear(track, eye, sun.ray_end(eye))
            });
        }
    }

    /// Takes the warnings that have come up since loading, as when a car's new paint was missing.
    pub fn take_warnings(&mut self) -> Warnings {
        std::mem::take(&mut self.late_warnings)
    }

    /// Adds a view for each seat, in their order, to a frame that has just been
    /// [begun](Frame::begin). Without a seat there is one view. `blend` runs from the previous
    /// tick (0) to the latest (1).
    pub fn draw(&mut self, race: &Race, blend: f32, frame: &mut Frame) {
        let blend = if blend.is_nan() {
            1.0
        } else {
            blend.clamp(0.0, 1.0)
        };
        if frame.size().contains(&0) {
            return;
        }
        self.screen = frame.area();
        self.set_style(frame);
        if self.preloaded != Some((frame.effects, self.options.quality.scene)) {
            self.preload(frame);
        }
        if !self.has_fades {
            self.shade(race, &self.viewers(race), true);
        }
        for index in 0..self.shown_split().views {
            let shot = self.shot(race, index, blend);
            self.add_view(&shot, index, blend, frame);
            self.draw_views(race, index, blend, shot.hidden_car, frame);
            self.draw_flare(race, &shot, index, frame);
        }
    }

    fn draw_flare(&self, race: &Race, shot: &Shot, index: usize, frame: &mut Frame) {
        let Some(sun) = self.sun.as_ref().filter(|_| self.options.sun) else {
            return;
        };
        let view = self.empty_view(shot, index);
        let strength = if self.has_fades {
            self.glares[index].strength
        } else {
            let eye = view.camera.eye.coords;
            f32::from(
                self.ground
                    .is_clear(race.assets().track(), eye, sun.ray_end(eye)),
            )
        };
        sun.draw_flare(&mut frame.canvas, &view, strength);
    }

    /// Moves the brightness of the cars and objects one tick towards that of the lightmap under
    /// them, or with `at_once` all the way.
    fn shade(&mut self, race: &Race, viewers: &Viewers, at_once: bool) {
        self.fleet.shade(race, &self.scenery, viewers, at_once);
        self.objects.shade(race, &self.scenery, viewers, at_once);
    }
}
