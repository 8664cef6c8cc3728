//! Small installs, scenes and views for tests.

use nalgebra::Point3;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::curve::Polyline;
use rccars_formats::scene::{self, Mesh, Node, Role, Scene};
use rccars_formats::slider::{Slider, Sliders};
use rccars_formats::{Install, MemorySource, Warnings};
use rccars_physics::Vec3;

use crate::draw::{
    Batch, Camera, Material, Pass, Quality, Rect, Sprite, Texture, Textures, Vertex, View, WHITE,
};
use crate::effects::{SpriteSink, Sprites};
use crate::loader::Loader;
use crate::viewer::{ViewContext, Viewers};

/// Each group's keys and positions: the original's where they are known, else round numbers.
const EFFECTS: &[(&str, &str)] = &[
    (
        "car_dustx",
        "DX 61 DY 61 ScaleX 150 ScaleXDisp 50 ScaleY 150 ScaleYDisp 50 DynamicScale 325 DynamicScaleForw 250 \
      TwistSpeed 164 SpeedAtt 10 WheelSpinThresh 30 WheelSpinScale 49 WheelSpinSpeed 25 ShiftX 6",
    ),
    (
        "surf_sand",
        "DustX_IntScale 120 DustX_ColorR 250 DustX_ColorA 150 DustX_TimeLife 100 DustX_TimeLifeDisp 25",
    ),
    (
        "surf_dunesand",
        "DustX_IntScale 120 DustX_ColorA 200 DustX_TimeLife 100",
    ),
    (
        "water_spray",
        "ColorA 255 AngleIncidence 45 AngleSpan 30 DX 20 DY 20 Scale 5 TimeScale 70 TimeLife 60 VelLen 150 ShiftX 500",
    ),
    (
        "exhausted_gas",
        "DX 28 DY 28 ScaleX 150 ScaleY 150 DynamicScale 303 Speed 98 TimeLife 6 ExplodeTime 40 ExplodeColor 16 \
      ExplodeAlpha 9 WheelSpin 10",
    ),
    ("car_trace", "timeLife 60 maxLen 100 scaleCoeff 328"),
    (
        "wtr_trace",
        "ForwZ 20 BackZ 80 ForwX 6 BackX 30 ForwA 255 AnimDUVMin 80 AnimDUVMax 120 AnimDUVSpeed 50",
    ),
    (
        "whr_horse",
        "ForwZ 10 ForwX 6 ForwZBody 35 ForwXBody 20 AnimDelay 10 ForwA 255 NormalOffset 10",
    ),
    (
        "bullet_explode",
        "Intensity 600 AngleSpan 45 DX 20 DY 20 EmitLife 15 TimeLife 50 VelLen 100",
    ),
    (
        "bullet_dust",
        "Intensity 61 ColorA 255 TimeEmit 50 TimePart 100 SpeedY 100 SpeedDecay 90",
    ),
    (
        "bullet_smoke",
        "Intensity 61 ColorA 255 TimeEmit 200 TimePart 100",
    ),
    (
        "hatch_smoke",
        "Intensity 61 ColorA 255 DX 60 DY 60 TimePart 100 ShiftY 50 ShiftXZ 20 ZOffset 151",
    ),
    (
        "waterLOD_coast",
        "HeightOn 100 AlphaMin 36 AlphaMax 255 ScrollVel 11",
    ),
    (
        "waterLOD_stream",
        "ScrollVel 89 PoolNoiseLen 5 PoolNoiseFreq 155",
    ),
    (
        "waterLOD_wave",
        "TimeLong 200 TimeShort 50 Angle 5 ActiveRad 40 Len 350",
    ),
    (
        "water_wave_new",
        "TimeLifeLong 350 TimeLifeShort 360 Len 170 Height 58 DHeight 80 AnimSpeed 186 AnimWait 10 IncTime 49 DecTime 55",
    ),
    (
        "water_splash_mng",
        "TimeDelay 100 TimeDelayDisp 25 Radius 5 ActiveRad 2000",
    ),
    (
        "water_splash",
        "Intensity 540 AngleSpan 45 EmitLife 15 SplashLen 5 TimeLife 80 VelLen 200",
    ),
    (
        "LENS_FLARE",
        "TimeShootRay 50 FadeTime 25 SizeSun 5 ColorRSun 255 ColorGSun 255 ColorBSun 188 Dist1 5 Dist2 2 Dist3 4 \
      Dist4 11 Size1 45 Size2 3 Size3 10 Size4 2 Size5 50",
    ),
];
/// Each is level at this height.
const CURVES: [(&str, f32); 5] = [
    ("dust_int", 90.0),
    ("dust_speed", 20.0),
    ("wspr_int", 100.0),
    ("eg_int", 100.0),
    ("wtr_text", 100.0),
];
const PICTURES: &str = "dust particle sole_footprint bullet_footprint water_wave water_wave_alpha cubemap_racer sun_disc \
    lens_flare_1 lens_flare_2 lens_flare_3 shine";

/// The files of an install.
pub(crate) struct Files(MemorySource);

impl Files {
    pub(crate) fn new() -> Self {
        Self(MemorySource::new())
    }

    /// The settings, curves and pictures of the effects.
    pub(crate) fn effects() -> Self {
        let mut files = Self::new().pictures(&PICTURES.split_whitespace().collect::<Vec<_>>());
        for (group, keys) in EFFECTS {
            let words: Vec<_> = keys.split_whitespace().collect();
            files = files.sliders(
                group,
                &words
                    .chunks(2)
                    .map(|pair| (pair[0], pair[1].parse().unwrap()))
                    .collect::<Vec<_>>(),
            );
        }
        for (name, height) in CURVES {
            files
                .0
                .insert(
                    &format!("Splines/{name}.bspl"),
                    Polyline::new([[0.0, height]]).to_bytes().unwrap(),
                )
                .unwrap();
        }
        files
    }

    pub(crate) fn sliders(mut self, group: &str, keys: &[(&str, i32)]) -> Self {
        let sliders: Sliders = keys
            .iter()
            .map(|&(key, raw)| (key, Slider::new(0, 10_000, raw)))
            .collect();
        self.0
            .insert(&format!("Settings/{group}.ini"), sliders.to_text().unwrap())
            .unwrap();
        self
    }

    /// Each is white with an alpha of 119.
    pub(crate) fn pictures(mut self, names: &[&str]) -> Self {
        let picture = Csi::encode(
            &Image::filled(2, 2, [255, 255, 255, 119]),
            PixelFormat::ALL[0],
            Mips::None,
        )
        .to_bytes();
        for name in names {
            self.0
                .insert(&format!("Textures.1/{name}.csi"), picture.clone())
                .unwrap();
        }
        self
    }

    pub(crate) fn load<T>(self, load: impl FnOnce(&mut Loader<'_>) -> T) -> T {
        let install = Install::from_source(self.0);
        load(&mut Loader::new(
            &install,
            &mut Textures::new(&install, ""),
            &mut Warnings::new(),
        ))
    }
}

/// A level square from the (x, z) `corner`, whose texture coordinates are its x and z.
pub(crate) fn square(name: &str, texture: u32, [x, z]: [f32; 2], side: f32) -> Node {
    let mut mesh = Mesh::default();
    let uvs = [[x, z], [x, z + side], [x + side, z + side], [x + side, z]];
    mesh.positions.extend(uvs.map(|[x, z]| [x, 0.0, z]));
    for corners in [[0, 1, 2], [0, 2, 3]] {
        mesh.add_triangle(
            corners,
            &[(
                Role::BASE,
                texture,
                corners.map(|corner| uvs[corner as usize]),
            )],
        );
    }
    Node::mesh(name, mesh)
}

/// A track in which every face collides. The textures' ids count from 0.
pub(crate) fn track_scene(
    textures: &[&str],
    meshes: impl IntoIterator<Item = Node>,
    others: impl IntoIterator<Item = Node>,
) -> Scene {
    let textures = textures
        .iter()
        .zip(0..)
        .map(|(name, id)| Node::texture(*name, id, scene::Texture::default()));
    let mut model = Node::model("track")
        .with_children(textures)
        .with_child(Node::group("root").with_children(meshes))
        .with_children(others)
        .finished();
    model
        .build_collision(Default::default(), |_, _| true)
        .unwrap();
    Scene::new([model])
}

/// Someone at `eye` who looks along +Z.
pub(crate) fn onlooker(eye: Vec3) -> Viewers {
    Viewers::new([(Camera::new(eye.into(), Vec3::z()), 4.0 / 3.0)])
}

/// What `draw` adds to a view, 1280 pixels wide, of the first metres along +Z.
pub(crate) fn drawn(draw: impl FnOnce(&mut View, &ViewContext)) -> View {
    let mut view = View::new(
        Camera::new(Point3::new(0.0, 1.0, -5.0), Vec3::z()),
        Rect::new(0.0, 0.0, 1280.0, 720.0),
    );
    let context = ViewContext::new(&view, 1.0, 0.0, Quality::default());
    draw(&mut view, &context);
    view
}

pub(crate) fn sprites(gather: impl FnOnce(&mut SpriteSink<'_>)) -> Vec<Sprite> {
    drawn(|view, context| Files::new().load(Sprites::load).draw(view, context, gather))
        .sprites()
        .to_vec()
}

pub(crate) fn quads(draw: impl FnOnce(&ViewContext, &mut Batch<'_>)) -> Vec<[Vertex; 4]> {
    let material = Material::new(Texture::solid(WHITE)).shared();
    drawn(|view, context| draw(context, &mut view.batch(Pass::Marks, &material)))
        .vertices()
        .as_chunks()
        .0
        .to_vec()
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
