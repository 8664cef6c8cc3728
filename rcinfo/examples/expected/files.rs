//! The sections with one small file to a key.

use anyhow::{Context as _, Result, bail};
use rccars_audio::Summary;
use rccars_formats::csi::Csi;
use rccars_formats::document::{Document, Format};
use rccars_formats::recording::Drive;
use rccars_formats::slider::Sliders;
use rccars_formats::sound_table::{Entry, SoundTable};
use rccars_formats::text::{CodePage, Table};
use rccars_formats::{AssetPath, Install};
use serde_json::{Map, Value, json};

use crate::{members, number};

fn crc(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}

fn document(install: &Install, path: &str) -> Result<Document> {
    let format = Format::of(&AssetPath::new(path)?).context("no reader")?;
    Ok(install.parse(path, |bytes| format.parse(bytes))?)
}

pub(crate) fn file(install: &Install, path: &str, _: &Value) -> Result<Value> {
    let bytes = install.read(path)?;
    let asset = AssetPath::new(path)?;
    // Where the writer should reproduce the file, it is the writer's bytes that are compared.
    let bytes = match Format::of(&asset).filter(|format| format.is_lossless()) {
        Some(format) => format.parse(&bytes)?.to_bytes()?,
        None => bytes,
    };
    let packed = install
        .pack()
        .is_some_and(|pack| pack.entry(&asset).is_some());
    Ok(json!({ "size": bytes.len(), "crc32": crc(&bytes), "packed": packed }))
}

pub(crate) fn texture(install: &Install, path: &str, _: &Value) -> Result<Value> {
    Ok(picture(&install.parse(path, Csi::parse)?))
}

pub(crate) fn picture(texture: &Csi) -> Value {
    json!({
        "width": texture.width(),
        "height": texture.height(),
        "format": texture.format().to_string(),
        "levels": texture.level_count(),
        "rgba_crc32": crc(&texture.decode().into_bytes()),
    })
}

pub(crate) fn sliders(install: &Install, group: &str, expected: &Value) -> Result<Value> {
    let sliders = Sliders::load(install, group)?.context("no such group")?;
    let file = AssetPath::new(&Sliders::locate(install, group).context("no such group")?)?;
    let mut raw = Map::new();
    let mut real = Map::new();
    for (name, _) in members(&expected["raw"]) {
        let slider = sliders
            .get(&name)
            .with_context(|| format!("no key `{name}`"))?;
        raw.insert(name.clone(), json!(slider.raw));
        real.extend(slider.real_range.map(|_| (name, json!(slider.real()))));
    }
    let stored_as = install
        .files()
        .find(|&path| *path == file)
        .map(AssetPath::as_str);
    Ok(json!({ "file": stored_as, "raw": raw, "real": real }))
}

pub(crate) fn curve(install: &Install, path: &str, expected: &Value) -> Result<Value> {
    let curve: rccars_formats::curve::Curve = match document(install, path)? {
        Document::Polyline(curve) => curve.into(),
        Document::Spline(curve) => curve.into(),
        _ => bail!("no curve"),
    };
    members(expected)
        .into_iter()
        .map(|(_, point)| number(&point[0]).map(|x| json!([x, curve.sample(x)])))
        .collect()
}

pub(crate) fn texts(install: &Install, path: &str, _: &Value) -> Result<Value> {
    let page = CodePage::of_language(AssetPath::new(path)?.stem());
    let table = install.parse(path, Table::parse)?;
    Ok(table
        .texts
        .iter()
        .map(|(id, text)| (id.to_string(), page.decode(text)))
        .collect())
}

pub(crate) fn sound(install: &Install, path: &str, _: &Value) -> Result<Value> {
    let table = install.parse("Sound/snd.dat", SoundTable::parse)?;
    let volume = table
        .volume(AssetPath::new(path)?.stem())
        .unwrap_or(Entry::FULL_VOLUME);
    let sound = Summary::of(install.read(path)?)?;
    Ok(json!({ "channels": sound.channels, "frames": sound.frames, "volume": volume }))
}

pub(crate) fn recording(install: &Install, path: &str, _: &Value) -> Result<Value> {
    let drive = install.parse(path, Drive::parse)?;
    let (first, last) = drive
        .frames
        .first()
        .zip(drive.frames.last())
        .context("no frames")?;
    Ok(json!({
        "frames": drive.frames.len(),
        "first_time": first.time,
        "last_time": drive.end_time(),
        "cycle_frame": drive.cycle_start,
        "cycle_time": drive.cycle_time(),
        "car": drive.car.index(),
        "first_position": first.position,
        "first_rotation": first.rotation,
        "last_position": last.position,
    }))
}

pub(crate) fn path(install: &Install, path: &str, _: &Value) -> Result<Value> {
    let (stored, kept): (usize, Vec<_>) = match document(install, path)? {
        Document::Walk(walk) => (
            walk.steps.len(),
            walk.played()
                .map(|step| (step.time, step.position))
                .collect(),
        ),
        Document::RoadPath(path) => (
            path.keys.len(),
            path.forward_only()
                .keys
                .iter()
                .map(|key| (key.time, key.position))
                .collect(),
        ),
        Document::FlightPath(path) => (
            path.keys.len(),
            path.forward_only()
                .keys
                .iter()
                .map(|key| (key.time, key.position))
                .collect(),
        ),
        _ => bail!("no path"),
    };
    let (first, last) = kept.first().zip(kept.last()).context("no keys")?;
    Ok(
        json!({ "stored": stored, "kept": kept.len(), "last_time": last.0, "first_position": first.1 }),
    )
}
