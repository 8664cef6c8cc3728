//! A track's map and its pictures for the menu, drawn from its finished scene.

use rccars_build::track::{Fog, LapOnMap, MENU_WINDOW, Photographer, menu_picture};
use rccars_formats::catalog::{MapProjection, TrackInfo, TrackMap};
use rccars_formats::scene::Scene;
use rccars_formats::{Result, Textures};

use super::{Design, GRID, Path, Station};
use crate::generate::{Job, Registry, texture_path};
use crate::kit::math::{cos, length, sin, smoothstep};
use crate::kit::{Color, Picture};

/// The side of a map, in pixels.
const SIZE: usize = 512;

pub(super) fn register(registry: &mut Registry, design: &'static Design) {
    let info = TrackInfo::from(design.slot());
    let TrackMap { texture, .. } = design.slot().into();
    let projection = MapProjection::from(design.slot());
    let path = |suffix: &str| texture_path(&info.picture_texture(suffix));
    // A first race needs these two. They are made together, so that the scene is read once.
    registry.files([texture_path(&texture), path("0")], move |job| {
        let photographer = photographer(job, design)?;
        let map = map(&photographer, design, [SIZE; 2], &|[x, z]| {
            projection.texel(x, z)
        });
        let cover = menu_picture(&photo(&photographer, design, design.views[0]));
        Ok(vec![encoded(map), encoded(cover)])
    });
    // Only the original game shows these.
    registry.files(["1", "2", "3", "4", "L"].map(path), move |job| {
        let photographer = photographer(job, design)?;
        let photos = design.views[1..]
            .iter()
            .map(|&view| photo(&photographer, design, view));
        Ok(photos
            .chain([overview(&photographer, design)])
            .map(|picture| encoded(menu_picture(&picture)))
            .collect())
    });
}

fn encoded(picture: Picture) -> Vec<u8> {
    picture.without_mips().to_csi().to_bytes()
}

fn photographer(job: &Job, design: &Design) -> Result<Photographer> {
    let scene = job
        .install()
        .parse(&design.slot().scene_path(), Scene::parse)?;
    Photographer::new(&scene, &Textures::new(job.install(), "English"))
}

fn photo(photographer: &Photographer, design: &Design, [eye, target]: [[f32; 3]; 2]) -> Picture {
    let fog = Fog {
        color: design.weather.haze,
        density: design.weather.haze_density as f32 / 1000.0,
    };
    photographer.view(MENU_WINDOW, eye.into(), target.into(), fog)
}

/// The whole lap, filling the menu's window.
fn overview(photographer: &Photographer, design: &Design) -> Picture {
    const PIXELS_PER_METRE: f32 = 2.0;
    let [width, height] = MENU_WINDOW;
    map(photographer, design, [width, height], &|[x, z]| {
        [
            width as f32 / 2.0 + PIXELS_PER_METRE * x,
            height as f32 / 2.0 + PIXELS_PER_METRE * z,
        ]
    })
}

/// Fades dry land into its own mean colour before the square of ground ends.
fn vignetted(map: Picture, size: [usize; 2], place: &dyn Fn([f32; 2]) -> [f32; 2]) -> Picture {
    const SAMPLES: usize = 90;
    /// The share of the ground's half width at which the fading begins.
    const CLEAR: f32 = 0.8;
    let [u, v] = place([0.0, 0.0]);
    let rim = place([GRID.corner[0], 0.0]);
    let reach = length(rim[0] - u, rim[1] - v);
    let mean = (0..SAMPLES).fold(Color::BLACK, |mean, i| {
        let angle = 360.0 * i as f32 / SAMPLES as f32;
        let radius = CLEAR * reach;
        let [x, y] = [u + radius * cos(angle), v + radius * sin(angle)];
        mean.mix(map.pixel(x as i32, y as i32), 1.0 / (i + 1) as f32)
    });
    map.mapped(|s, t, pixel| {
        let out = length(s * size[0] as f32 - u, t * size[1] as f32 - v) / reach;
        pixel.mix(mean, smoothstep(CLEAR, 1.0, out))
    })
}

/// The track from above, with its route and checkpoints. `place` takes the plan to pixels.
fn map(
    photographer: &Photographer,
    design: &Design,
    size: [usize; 2],
    place: &dyn Fn([f32; 2]) -> [f32; 2],
) -> Picture {
    let mut map = photographer.plan(size, place, design.weather.hills.0 * 0.8);
    if design.sea.is_none() {
        map = vignetted(map, size, place);
    }
    let on_map = |stations: Vec<Station>| -> Vec<_> {
        stations
            .iter()
            .map(|station| place(station.plan()))
            .collect()
    };
    let path = design.path();
    let lap = LapOnMap {
        line: &on_map(path.stations(1.5)),
        checkpoints: &on_map(design.checkpoints(&path)),
        shortcut: &on_map(Path::open(design.shortcut).stations(3.0)),
        width: 7.5,
    };
    lap.draw(&mut map);
    map
}
