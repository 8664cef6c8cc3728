//! A track's map and its pictures for the menu, drawn from its finished scene.

mod camera;

use rayon::prelude::*;
use rccars_formats::Result;
use rccars_formats::catalog::{TrackInfo, TrackMap};
use rccars_formats::scene::Scene;

use self::camera::{Lens, Subject};
use super::{Design, GRID, Path};
use crate::generate::{Job, Registry, texture_path};
use crate::kit::math::{cos, length, sin, smoothstep, unit};
use crate::kit::{Color, Picture, Vec3};

/// The side of a map, and of a menu picture with its margins.
const SIZE: usize = 512;
/// The left, top, width and height of the part of a menu picture that the menu shows.
const WINDOW: [usize; 4] = [55, 103, 402, 304];
/// The picture's half width over the distance at which it is seen.
const VIEW_SPREAD: f32 = 0.72;
const INK: Color = Color::hex(0x2A2420);
const ROUTE: Color = Color::hex(0xFFF8E8);
const CHECKPOINT: Color = Color::hex(0xFF8A1C);

pub(super) fn register(registry: &mut Registry, design: &'static Design) {
    let info = TrackInfo::from(design.slot());
    let TrackMap {
        texture,
        projection,
        ..
    } = design.slot().into();
    let store = |picture: Picture| picture.without_mips().to_csi().to_bytes();
    registry.file(texture_path(&texture), move |job| {
        let subject = subject(job, design)?;
        Ok(store(map(&subject, design, [SIZE; 2], &|[x, z]| {
            projection.texel(x, z)
        })))
    });
    let names =
        ["0", "1", "2", "3", "4", "L"].map(|suffix| texture_path(&info.picture_texture(suffix)));
    registry.files(names, move |job| {
        let subject = subject(job, design)?;
        let mut pictures: Vec<_> = design
            .views
            .par_iter()
            .map(|&view| photo(&subject, design, view))
            .collect();
        pictures.push(overview(&subject, design));
        Ok(pictures
            .iter()
            .map(|picture| store(framed(picture)))
            .collect())
    });
}

fn subject(job: &Job, design: &Design) -> Result<Subject> {
    Subject::load(
        job.install(),
        &job.install()
            .parse(&design.slot().scene_path(), Scene::parse)?,
    )
}

/// `picture` in the menu's window, with its border carried out into the margins.
fn framed(picture: &Picture) -> Picture {
    Picture::from_fn(SIZE, SIZE, |u, v| {
        picture.pixel(
            (u * SIZE as f32) as i32 - WINDOW[0] as i32,
            (v * SIZE as f32) as i32 - WINDOW[1] as i32,
        )
    })
}

fn photo(subject: &Subject, design: &Design, [eye, target]: [[f32; 3]; 2]) -> Picture {
    let size = [2 * WINDOW[2], 2 * WINDOW[3]];
    let forward = unit(Vec3::from(target) - Vec3::from(eye));
    let right = unit(forward.cross(&Vec3::y()));
    let [half_width, half_height] = size.map(|pixels| pixels as f32 / 2.0);
    let focal = half_width / VIEW_SPREAD;
    let rows = [
        right * focal + forward * half_width,
        forward.cross(&right) * focal + forward * half_height,
        forward,
    ];
    let project = |point: [f32; 3]| rows.map(|row| row.dot(&(Vec3::from(point) - Vec3::from(eye))));
    let haze = (
        design.weather.haze,
        design.weather.haze_density as f32 / 1000.0,
    );
    subject
        .photograph(&Lens {
            size,
            project: &project,
            from_above: false,
            haze,
        })
        .halved()
}

/// The whole lap, filling the menu's window.
fn overview(subject: &Subject, design: &Design) -> Picture {
    const PIXELS_PER_METRE: f32 = 2.0;
    let [width, height] = [WINDOW[2], WINDOW[3]];
    map(subject, design, [width, height], &|[x, z]| {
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
    let ([u, v], rim) = (place([0.0, 0.0]), place([GRID.corner[0], 0.0]));
    let reach = length(rim[0] - u, rim[1] - v);
    let mean = (0..SAMPLES).fold(Color::BLACK, |mean, i| {
        let (angle, radius) = (360.0 * i as f32 / SAMPLES as f32, CLEAR * reach);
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
    subject: &Subject,
    design: &Design,
    size: [usize; 2],
    place: &dyn Fn([f32; 2]) -> [f32; 2],
) -> Picture {
    let project = |[x, _, z]: [f32; 3]| {
        let [u, v] = place([x, z]);
        [2.0 * u, 2.0 * v, 1.0]
    };
    let beyond = design.weather.hills.0 * 0.8;
    let lens = Lens {
        size: size.map(|pixels| 2 * pixels),
        project: &project,
        from_above: true,
        haze: (beyond, 0.0),
    };
    let mut map = subject.photograph(&lens).halved();
    if design.sea.is_none() {
        map = vignetted(map, size, place);
    }
    let path = design.path();
    let line: Vec<_> = path
        .stations(1.5)
        .iter()
        .map(|station| place(station.plan()))
        .collect();
    for station in Path::open(design.shortcut).stations(3.0) {
        map.disc(place(station.plan()), 2.6, INK);
        map.disc(place(station.plan()), 1.6, ROUTE);
    }
    map.polyline(&line, 7.5, INK);
    map.polyline(&line, 4.5, ROUTE);
    for checkpoint in design.checkpoints(&path) {
        map.disc(place(checkpoint.plan()), 5.5, INK);
        map.disc(place(checkpoint.plan()), 4.0, CHECKPOINT);
    }
    map
}
