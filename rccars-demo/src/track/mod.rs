//! From a short description of a place to a track's files.
//!
//! A description sculpts a [`Land`], covers it to get a [`Ground`], and dresses that as a [`Site`].
//! A [`Decorator`] adds what cars do not hit.
//! Every track then gets its course and sky, and `rccars-build` compiles it.

mod course;
mod decal;
mod decorator;
mod field;
mod ground;
mod land;
mod lighting;
mod photo;
mod site;
mod sky;
mod trail;
mod triangulate;
mod water;

use rccars_build::track::{Grid, SceneSettings, Uvs, assemble};
pub(crate) use rccars_build::track::{Lighting, Path, PathNode, Station, route_nodes};
use rccars_formats::Result;
use rccars_formats::catalog::TrackSlot;
use rccars_formats::scene::{Bounds, GridShape, Node, Scene, Sound, SoundChannel, Transform};
use rccars_formats::slider::{Slider, Sliders};
use rccars_sim::Lineage;

pub(crate) use self::course::{ARROW_PAINT, CHECKPOINT_PAINT, RUN_UP, START_PAINT, TREAD};
pub(crate) use self::decorator::Decorator;
pub(crate) use self::ground::{BLEND_MASK, Covering, Ground, Spot};
pub(crate) use self::land::{Cliffs, Land, circle, region};
pub(crate) use self::site::{Object, Scatter, Site};
pub(crate) use self::sky::Weather;
pub(crate) use self::trail::Trail;
pub(crate) use self::water::{FOAM, FOAM_MASK, RIPPLES, SHALLOWS, WATER, WHITE_WATER};
use crate::cast::Cast;
use crate::generate::{Job, Registry};
use crate::kit::Color;
use crate::textures;

pub(crate) type Batch = rccars_build::track::Batch<'static>;
type Face = rccars_build::track::Face<'static>;
type Mask = rccars_build::track::Mask<'static>;

/// The square of ground that every track is sculpted on.
const GRID: Grid = Grid::around([0.0, 0.0], 192.0, 512);
/// The tiles into which meshes and the ground's light are cut.
const TILES: Grid = Grid::around([0.0, 0.0], 192.0, 16);
/// Metres from the origin to the sky dome.
const SKY_RADIUS: f32 = 270.0;
/// The metres beyond the route at which a car is put back.
const ROAM: f32 = 30.0;
/// The size of a collision cell in metres.
const COLLISION_CELL: [f32; 3] = [1.0, 1.5, 1.0];

/// The shorthand in which routes are written.
pub(crate) const fn node(x: f32, z: f32, y: f32, width: f32) -> PathNode {
    PathNode::new(x, z, y, width)
}

/// One track.
pub(crate) struct Design {
    /// The scene's name, which decides its place in the championship and how its map is turned.
    pub(crate) scene: &'static str,
    /// The course fingerprints and file hashes that its scene has had in earlier releases, oldest
    /// first, so that their replays and ghosts still play.
    pub(crate) earlier_fingerprints: &'static [u64],
    pub(crate) weather: Weather,
    /// The colours of its sea, if it has one: of the deep, of the glints and of the shallows.
    pub(crate) sea: Option<[Color; 3]>,
    /// The sound that is heard all the time.
    pub(crate) ambience: &'static str,
    /// The lap, from the start line.
    pub(crate) route: &'static [PathNode],
    /// A narrow way that leaves the lap and joins it again without missing a checkpoint.
    pub(crate) shortcut: &'static [PathNode],
    /// Points on the plan near the checkpoints that follow the start line.
    pub(crate) checkpoints: &'static [[f32; 2]],
    /// For each of the menu's pictures, the eye and what it looks at.
    pub(crate) views: [[[f32; 3]; 2]; 5],
    /// Sculpts the ground around the route, and adds the buildings.
    pub(crate) build: fn(Trail) -> Site,
    /// Its loose props, people, animals and traffic.
    pub(crate) cast: fn() -> Cast,
    /// Scatters plants and stones wherever buildings and the cast have left room.
    pub(crate) grow: fn(&mut Site),
    /// Adds all that is small or far away, and changes nothing for cars.
    pub(crate) decorate: fn(&mut Decorator),
}

impl Design {
    pub(crate) fn slot(&self) -> TrackSlot {
        TrackSlot::from_name(self.scene).expect("a design names one of the game's tracks")
    }

    /// Registers the track's files under the names of its slot.
    pub(crate) fn register(&'static self, registry: &mut Registry) {
        let slot = self.slot();
        let weather = &self.weather;
        let cast = (self.cast)();
        cast.register_settings(registry, slot);
        let paths = [slot.scene_path()].into_iter().chain(cast.paths(slot));
        registry.files(paths, move |job| self.build_files(job));
        registry.texture(weather.sky_texture, || weather.paint_sky());
        let [red, green, blue, _] = weather.haze.to_bytes().map(i32::from);
        let fog = [
            ("Density", weather.haze_density),
            ("ColorR", red),
            ("ColorG", green),
            ("ColorB", blue),
        ];
        registry.sliders(format!("fog_{slot}"), &fog);
        if self.sea.is_some() {
            let keys = SEA_SETTINGS
                .iter()
                .map(|&(key, raw)| (key, Slider::new(0, 1000, raw)));
            registry.slider_group(
                format!("WLOD_{slot}_{}", water::SEA_NODE),
                &keys.collect::<Sliders>(),
            );
        }
        photo::register(registry, self);
    }

    /// The files of the scene and of the paths that its cast follows.
    fn build_files(&self, job: &Job) -> Result<Vec<Vec<u8>>> {
        job.report(0.02);
        let mut site = (self.build)(Trail::new(self.path()));
        let cast = (self.cast)();
        site.reserve(&cast.occupied_points(), 0.5);
        (self.grow)(&mut site);
        site.lay_course(self);
        (self.decorate)(&mut Decorator::new(&mut site, self.weather.towards_sun()));
        job.report(0.35);
        let ground = |point| site.ground.height(point);
        let nodes = cast.nodes(self.slot(), &ground);
        let mut files = cast.files(&ground)?;
        site.model.nodes.extend(nodes);
        let mut scene = self.finish(site, job)?;
        scene
            .root
            .children
            .push(Lineage::replacing(self.earlier_fingerprints));
        files.insert(0, scene.to_bytes());
        Ok(files)
    }

    /// Adds the sea and the sky, lights the track and makes it a scene.
    fn finish(&self, mut site: Site, job: &Job) -> Result<Scene> {
        if self.sea.is_some() {
            site.sea();
        }
        site.model
            .batch("dome")
            .untiled()
            .add(self.weather.dome(), Lighting::Unlit);
        let sun = self.weather.towards_sun() * (0.95 * SKY_RADIUS);
        let ambience = Node::sound(self.ambience, Sound::default()).with_flags(Sound::LOOP);
        let channel =
            Node::sound_channel("ground_noise_snd", SoundChannel::default()).with_child(ambience);
        site.model.nodes.extend([
            Node::marker("SUN_AF", Transform::at(sun.into())),
            Node::folder("ground_noise").with_child(channel),
        ]);

        let lightmap = lighting::bake(&site, &self.weather, job.install(), &|done| {
            job.report(0.35 + 0.5 * done)
        })?;
        job.report(0.85);
        let mut embedded = Vec::new();
        if let Some([deep, glints, shallow]) = self.sea {
            embedded.push((WATER.texture, textures::sea([deep, glints]).to_csi()));
            embedded.push((SHALLOWS, textures::shallows(shallow).to_csi()));
        }
        let settings = SceneSettings {
            name: self.scene,
            collision: collision_grid(&site.route.path),
            embedded: &embedded,
            texture_flags: &textures::flags,
        };
        assemble(&site.model, &lightmap, &settings)
    }
}

/// The collision grid around `route`. A car that leaves it is put back on the track.
fn collision_grid(route: &Path) -> GridShape {
    let stations = route.stations(4.0);
    let around = Bounds::around(stations.iter().map(|station| station.position.into()));
    let mut bounds = around.expect("a route has stations").grown(ROAM);
    for axis in [0, 2] {
        bounds.min[axis] = bounds.min[axis].max(GRID.corner[0] + 1.0);
        bounds.max[axis] = bounds.max[axis].min(-GRID.corner[0] - 1.0);
    }
    bounds.min[1] = -4.0;
    bounds.max[1] = 26.0;
    let cells = [0, 1, 2].map(|axis| (bounds.size()[axis] / COLLISION_CELL[axis]) as u32);
    GridShape::Exact(bounds, cells)
}

/// A gentle swell that closes in on the origin, in the sliders' units.
const SEA_SETTINGS: &[(&str, i32)] = &[
    ("amp", 7),
    ("angle", 6),
    ("speed", 160),
    ("period", 9),
    ("amp2", 9),
    ("period2", 15),
    ("length2", 140),
    ("posX", 500),
    ("posZ", 500),
    ("offset", 50),
    ("magnetOffset", 50),
    ("magnetRadius", 140),
    ("alphaRadius", 60),
    ("distAlphaClampMin", 3),
    ("distAlphaClampMax", 22),
    ("colorMin", 205),
    ("colorMax", 255),
    ("alphaEnvMap", 14),
    ("texRadMIn", 0),
    ("texRadMax", 2),
    ("texSpeedMin", 13),
    ("texSpeedMax", 28),
];
