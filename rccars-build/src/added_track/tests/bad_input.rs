//! Files from strangers.

use oorandom::Rand32;
use serde_json::Value;

use super::*;

#[test]
fn a_picture_cannot_come_from_outside_the_mod_and_a_missing_one_is_a_note() {
    for uri in [
        "../../secret.png",
        "..%2F..%2Fsecret.png",
        "/etc/passwd",
        "C:\\secret.png",
        "file:///secret.png",
    ] {
        let mut file = yard();
        file.paint_last(uri);
        assert!(error(&file).contains("is outside the mod"), "{uri}");
    }
    let mut file = yard();
    file.paint_last("lost.png");
    assert!(notes(&draft(&file)).contains("`Grass` is plain, as tracks/lost.png is missing"));
}

#[test]
fn a_missing_buffer_is_an_error_that_names_both_files() {
    let mut json = yard().json;
    json["buffers"] = json!([{ "byteLength": 144, "uri": "lost.bin" }]);
    let install = modded(
        json.to_string().as_bytes(),
        &[],
        &Generation::default().draft(),
    );
    let error = load(&install).unwrap_err();
    assert_eq!(error.file(), Some(FILE));
    assert!(
        error
            .message()
            .contains("tracks/lost.bin, which is missing"),
        "{error}"
    );
}

#[test]
fn what_is_over_a_limit_or_cannot_be_read_is_refused_by_name() {
    type Damage = fn(&mut Gltf);
    let cases: [(Damage, &str); 9] = [
        (
            |file| file.json["cameras"] = json!(vec![json!({}); 600_000]),
            "over the limit of 600000 objects",
        ),
        (
            |file| file.json["images"] = json!(vec![json!({}); 10_000]),
            "10000 pictures and buffers",
        ),
        (
            |file| {
                // It is the header of a TGA with 65,535 pixels a side.
                file.paint_last("data:image/x-tga;base64,AAACAAAAAAAAAAAA/////xgA");
            },
            "1,024 million pixels",
        ),
        (
            |file| file.json["accessors"][0]["count"] = 3_000_000_000_u64.into(),
            "the limit is 1000000",
        ),
        (
            |file| file.json["accessors"][0]["count"] = 9.into(),
            "its data ends too soon",
        ),
        (
            |file| file.json["nodes"][0]["children"] = json!([0]),
            "has two parents",
        ),
        (
            |file| file.json["nodes"][0]["scale"] = json!([1e30, 1, 1]),
            "`Plane` reaches over 25 km",
        ),
        (
            |file| file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]),
            "export again with Compression off",
        ),
        (
            |file| {
                for number in 5..=257 {
                    file.empty(&format!("cp_{number}"), [number as f32 % 2.0, 0.0, 0.0]);
                }
            },
            "`cp_257` is one too many",
        ),
    ];
    for (damage, expected) in cases {
        let mut file = yard();
        damage(&mut file);
        let error = error(&file);
        assert!(error.starts_with(FILE), "{error}");
        assert!(error.contains(expected), "{error}");
    }
    for bytes in [&b""[..], b"glTF\x02\0\0\0\x01\0\0\0", b"BLENDER-v500"] {
        let error = load(&modded(bytes, &[], &Generation::default())).unwrap_err();
        assert!(error.message().ends_with("Export it again"), "{error}");
    }
}

#[test]
fn a_bad_setting_names_its_line_or_its_range() {
    let cases = [
        ("\nlaps = 'many'", "line 2, `laps = 'many'`"),
        ("scale = nan", "must be from 0.001 to 1000"),
        ("sky = 'dusk'", "one of day, sunset"),
    ];
    for (text, expected) in cases {
        let install = modded(
            &yard().to_bytes(),
            &[("tracks/yard.toml", text.as_bytes())],
            &Generation::default(),
        );
        let error = load(&install).unwrap_err();
        assert_eq!(error.file(), Some("tracks/Yard.toml"));
        assert!(error.message().contains(expected), "{error}");
    }
}

/// A track with something of every kind in it.
fn everything() -> Gltf {
    let mut file = yard();
    file.paint_last("a.png");
    file.mesh("route", &crate::shapes::torus(10.0, 0.3, 8, 3), "Red");
    file.empty("start", [9.0, 0.0, 4.0]);
    for name in ["Crate", "water", "sky", "reset", "prop_box"] {
        file.mesh(name, &block(1.0, 1.0, 1.0), "Wood")["scale"] = json!([1, 1, 1]);
    }
    file.json["nodes"][7]["rotation"] = json!([0, 0, 0, 1]);
    file.json["nodes"][7]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } });
    file.json["meshes"][2]["primitives"][0]["mode"] = 4.into();
    file.json["bufferViews"][2]["byteStride"] = 12.into();
    file
}

fn numbers<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(items) => {
            for item in items {
                numbers(item, found);
            }
        }
        Value::Object(entries) => {
            for entry in entries.values_mut() {
                numbers(entry, found);
            }
        }
        Value::Number(_) => found.push(value),
        Value::Null | Value::Bool(_) | Value::String(_) => {}
    }
}

/// Changes a few numbers of the JSON or of the geometry. Such a file still parses, and so gets
/// further than one with random bytes. It must give a track that loads, or a proper error.
#[test]
fn a_damaged_file_compiles_or_is_refused() {
    const ODD: [f32; 10] = [
        0.0,
        -0.0,
        1e-30,
        1e-4,
        3.0,
        -9.0,
        900.0,
        2e4,
        1e30,
        f32::NAN,
    ];
    let whole = everything();
    let picture = crate::encode_png(&rccars_formats::csi::Image::filled(2, 2, [9; 4])).unwrap();
    let mut loaded = 0;
    for seed in 0..40 {
        let mut random = Rand32::new(seed);
        let mut pick = |count: usize| random.rand_range(0..count as u32) as usize;
        let mut file = whole.clone();
        for _ in 0..=pick(3) {
            let mut found = Vec::new();
            numbers(&mut file.json, &mut found);
            let place = pick(found.len());
            match pick(4) {
                0 => {
                    *found[place] = [0, 1, 2, 3, 5, 6, 5121, 5125, u64::from(u32::MAX), u64::MAX]
                        [pick(10)]
                    .into()
                }
                1 => *found[place] = ODD[pick(ODD.len() - 1)].into(),
                _ => {
                    let floats = file.buffer.as_chunks_mut().0;
                    floats[pick(floats.len())] = ODD[pick(ODD.len())].to_le_bytes();
                }
            }
        }
        let install = modded(
            &file.to_bytes(),
            &[("tracks/a.png", &picture)],
            &Generation::default().draft(),
        );
        match load(&install) {
            Ok(assets) => {
                loaded += usize::from(
                    assets
                        .route()
                        .unwrap_or_else(|| panic!("seed {seed}: no route"))
                        .length()
                        .is_finite(),
                )
            }
            Err(error) => {
                assert_eq!(error.file(), Some(FILE), "seed {seed}: {error}");
                assert!(!error.message().contains("panicked"), "seed {seed}");
            }
        }
    }
    assert!(loaded > 0);
}
