//! Reading files of the retail game's size.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use rccars_formats::catalog::TrackSlot;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::pack::Cipher;
use rccars_formats::scene::Scene;
use rccars_formats::{Install, Warnings};
use rccars_physics::Track;

/// Deciphering against a plain copy: the commonest texture, and more than any cache holds.
fn cipher(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("pack");
    let cipher = Cipher::default();
    for size in [174_922, 64 << 20] {
        let mut file = vec![0x5A_u8; size];
        let mut copy = vec![1_u8; size];
        group.throughput(Throughput::Bytes(size as u64));
        group.bench_function(BenchmarkId::new("copy", size), |b| {
            b.iter(|| black_box(&mut copy).copy_from_slice(black_box(&file)))
        });
        group.bench_function(BenchmarkId::new("decipher", size), |b| {
            b.iter(|| cipher.apply(black_box(&mut file)))
        });
    }
}

fn textures(criterion: &mut Criterion) {
    const SIDE: u32 = 512;
    let picture = Image::from_fn(SIDE, SIDE, |x, y| (x * 7919 + y * 104_729).to_le_bytes());
    let mut group = criterion.benchmark_group("csi_decode");
    group.throughput(Throughput::Elements(u64::from(SIDE * SIDE)));
    for format in PixelFormat::ALL {
        let file = Csi::encode(&picture, format, Mips::Full).to_bytes();
        group.bench_function(format.to_string(), |b| {
            b.iter(|| Csi::parse(black_box(&file)).unwrap().decode())
        });
    }
}

/// Writes all but the textures to `folder`, so that they are read as a player's are.
fn on_disk(install: &Install, folder: &Path) -> Install {
    for path in install.files().filter(|path| path.extension() != "csi") {
        let file = path.below(folder);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, install.read(path.as_str()).unwrap()).unwrap();
    }
    Install::open(folder).unwrap()
}

/// The largest retail track, and one ten times its size.
fn scenes(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("scene");
    group.sample_size(20);
    for scale in [1, 10] {
        let folder = tempfile::tempdir().unwrap();
        let install = on_disk(&rccars_demo::retail_sized(scale), folder.path());
        let file = install.read(&TrackSlot::FIRST.scene_path()).unwrap();
        let parse = || Scene::parse(black_box(&file)).unwrap();
        group.throughput(Throughput::Bytes(file.len() as u64));
        group.bench_function(BenchmarkId::new("parse", scale), |b| {
            b.iter_batched(|| (), |()| parse(), BatchSize::PerIteration)
        });
        group.bench_function(BenchmarkId::new("read_parse_and_collision", scale), |b| {
            let load = |()| {
                let scene = install
                    .parse(&TrackSlot::FIRST.scene_path(), Scene::parse)
                    .unwrap();
                (
                    Track::load(
                        &install,
                        TrackSlot::FIRST.name(),
                        &scene,
                        &mut Warnings::new(),
                    )
                    .unwrap(),
                    scene,
                )
            };
            b.iter_batched(|| (), load, BatchSize::PerIteration);
        });
        let scene = parse();
        group.bench_function(BenchmarkId::new("write", scale), |b| {
            b.iter(|| scene.to_bytes())
        });
    }
}

criterion_group!(benches, cipher, textures, scenes);
criterion_main!(benches);
