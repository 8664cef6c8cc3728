//! Baking sun, shadow, ambient occlusion and tints into lightmaps.
//!
//! Each tile of gentle ground is one rectangle of texels, seen from above. Every other lit face has
//! a rectangle of its own, with its corners on texel centres so that neighbours need no margin.

mod atlas;
mod chart;
mod settings;
mod shadow;
mod sources;

use std::collections::BTreeMap;

use rayon::prelude::*;
use rccars_formats::Result;
use rccars_formats::csi::{Image, Rgba};

use self::atlas::{PAGE_SIZE, Place};
use self::chart::Chart;
pub use self::settings::{BakeSettings, Daylight, ShadowVolume, Stain, Terrain};
use self::shadow::Caster;
use self::sources::Lights;
use super::{Face, Lighting, TrackModel, Uvs};
use crate::math::vec3;

/// The volume for a bake without shadows. Nothing is drawn into it, so it can be tiny.
const NO_SHADOWS: ShadowVolume = ShadowVolume {
    base: vec3(0.0, 0.0, 0.0),
    radius: 0.01,
    height: 0.01,
    resolution: 8,
};

/// A track's baked light. The default has none, and leaves every face unlit.
#[derive(Debug, Default)]
pub struct Lightmap {
    pub(super) pages: Vec<Image>,
    /// Each face's page and its place there, in the order of the model's faces.
    pub(super) faces: Vec<Option<(usize, Uvs)>>,
}

/// Bakes the light of `track`. `progress` hears what share of the work is done.
///
/// # Errors
/// Those of [`BakeSettings::holes`].
pub fn bake(
    track: &TrackModel,
    settings: &BakeSettings,

    progress: &dyn Fn(f32),
) -> Result<Lightmap> {
    let faces: Vec<_> = track.all_batches().flat_map(|batch| &batch.faces).collect();
    let lights = lights(track, &faces, settings)?;
    progress(0.4);

    let (charts, chart_of_face) = charts(track, &faces, settings);
    let places = atlas::pack(&charts.iter().map(|chart| chart.size).collect::<Vec<_>>());
    let BakeSettings {
        stain, openness, ..
    } = *settings;
    let texels: Vec<_> = charts
        .par_iter()
        .with_max_len(16)
        .map(|chart| chart.light(&lights, stain, openness))
        .collect();

    let place_face = |(face, chart): (&Face, Option<usize>)| {
        let chart = chart?;
        Some((
            places[chart].page,
            charts[chart].uvs(&face.triangle, places[chart]),
        ))
    };
    Ok(Lightmap {
        pages: pages(&charts, &places, texels),
        faces: faces
            .into_iter()
            .zip(chart_of_face)
            .map(place_face)
            .collect(),
    })
}

/// The sources of light, with their shadow maps.
fn lights<'a>(
    track: &'a TrackModel,
    faces: &[&Face],
    settings: &BakeSettings,
) -> Result<Lights<'a>> {
    let Some(volume) = &settings.shadows else {
        return Ok(Lights::new(
            settings.daylight,
            &track.lights,
            &NO_SHADOWS,
            &[],
        ));
    };
    let mut cut_outs = BTreeMap::new();
    for face in faces.iter().filter(|face| face.lighting == Lighting::Leaf) {
        let name = face.triangle.material.texture;
        if !cut_outs.contains_key(name) {
            cut_outs.insert(name, (settings.holes)(name)?);
        }
    }
    let casters: Vec<_> = track
        .all_batches()
        .filter(|batch| batch.casts_shadow)
        .flat_map(|batch| &batch.faces)
        .map(|Face { triangle, .. }| Caster {
            corners: triangle.positions().map(Into::into),
            cut_out: cut_outs
                .get(triangle.material.texture)
                .map(|image| (triangle, image)),
        })
        .collect();
    Ok(Lights::new(
        settings.daylight,
        &track.lights,
        volume,
        &casters,
    ))
}

/// The charts of the ground's tiles and of all other lit faces, and the index of each face's chart.
fn charts<'a>(
    track: &TrackModel,
    faces: &[&'a Face],
    settings: &BakeSettings<'a>,
) -> (Vec<Chart<'a>>, Vec<Option<usize>>) {
    let tiles = &track.tiles;
    let mut charts = Vec::new();
    if let Some(ground) = settings.ground {
        charts.extend(
            (0..tiles.cells * tiles.cells)
                .map(|tile| Chart::of_tile(tiles, tile, ground, settings)),
        );
    }
    let detail = affordable_detail(faces, settings);
    let mut chart_of_face = Vec::new();
    for face in faces {
        chart_of_face.push(match face.lighting {
            Lighting::Unlit => None,
            Lighting::Ground if settings.ground.is_some() => {
                Some(tiles.cell_index(face.triangle.centre()))
            }
            Lighting::Ground | Lighting::Own | Lighting::Leaf => {
                charts.push(Chart::of_face(face, detail, settings));
                Some(charts.len() - 1)
            }
        });
    }
    (charts, chart_of_face)
}

/// The pages of the lightmap, with the `texels` of each chart copied to its place.
fn pages(charts: &[Chart], places: &[Place], texels: Vec<Vec<Rgba>>) -> Vec<Image> {
    let count = places.iter().map(|place| place.page + 1).max().unwrap_or(0);
    let blank = Image::filled(PAGE_SIZE as u32, PAGE_SIZE as u32, [128, 128, 128, 255]);
    let mut pages = vec![blank; count];
    for ((chart, place), texels) in charts.iter().zip(places).zip(texels) {
        for (y, row) in texels.chunks(chart.size[0]).enumerate() {
            let start = (place.top + y) * PAGE_SIZE + place.left;
            pages[place.page].pixels_mut()[start..start + row.len()].copy_from_slice(row);
        }
    }
    pages
}

/// The detail at which `faces` fit into the texels that they may have.
fn affordable_detail(faces: &[&Face], settings: &BakeSettings) -> f32 {
    let mut detail = settings.detail;
    while 4 * faces.len() < settings.most_texels {
        let lit = faces.iter().filter(|face| face.lighting != Lighting::Unlit);
        let texels: usize = lit
            .map(|face| {
                Chart::of_face(face, detail, settings)
                    .size
                    .iter()
                    .product::<usize>()
            })
            .sum();
        if texels <= settings.most_texels {
            return detail;
        }
        detail *= 0.95 * (settings.most_texels as f32 / texels as f32).sqrt();
    }
    0.0
}
