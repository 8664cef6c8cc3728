//! The sliders and curves of the effects, and of the light on cars.

use crate::Registry;

/// A group's name and its sliders, as pairs of a key and a position.
type Group = (&'static str, &'static str);

const LIGHT: &[Group] = &[
    (
        "carLight",
        "AmbientI 138 DirectI 128 AngleAzimuth 0 AngleElevation 75",
    ),
    (
        "carEnvMap",
        "EnvMapBody 112 EnvMapGRE1 255 EnvMapGRE2 137 EnvMapUpgrades 156",
    ),
    ("car_lmshd", "alphavel 127 deltaalpha 5 maxdist 25"),
    (
        "carRender",
        "ShadowSize1 36 ShadowSize2 29 ShadowSize3 42 ShadowShift1 50 ShadowShift2 50 ShadowShift3 51",
    ),
    (
        "LENS_FLARE",
        "TimeShootRay 50 FadeTime 25 CamOffset 0 SizeSun 7 ColorRSun 255 ColorGSun 252 ColorBSun 222 \
         Dist1 5 Size1 45 ColorR1 200 ColorG1 255 ColorB1 201 Dist2 2 Size2 3 \
         Dist3 4 Size3 10 ColorR3 171 ColorG3 255 ColorB3 170 Dist4 11 Size4 2 Size5 60",
    ),
];

const CARS: &[Group] = &[
    (
        "car_dustx",
        "DX 210 DY 210 ScaleX 150 ScaleXDisp 50 ScaleY 150 ScaleYDisp 50 DynamicScale 70 DynamicScaleForw 55 \
         TwistSpeed 164 SpeedAtt 10 GravityY -45 WheelSpinThresh 30 WheelSpinScale 120 WheelSpinSpeed 40 ShiftX 6",
    ),
    (
        "water_spray",
        "ColorR 236 ColorG 247 ColorB 252 ColorA 230 AngleIncidence 48 AngleIncidenceDisp 24 AngleSpan 35 DX 20 DY 20 \
         Scale 5 TimeScale 40 TimeLife 32 TimeLifeDisp 12 VelLen 115 VelLenDisp 55 OscillationLen 1 SpeedDecay 82 ShiftX 480",
    ),
    (
        "exhausted_gas",
        "DX 28 DY 28 ScaleX 150 ScaleXDisp 50 ScaleY 150 ScaleYDisp 50 DynamicScale 1500 TwistSpeed 164 Speed 98 \
         SpeedAtt 40 GravityY -40 TimeLife 12 TimeLifeDisp 4 ExplodeTime 40 ExplodeColor 16 ExplodeAlpha 90 WheelSpin 10",
    ),
    (
        "car_trace",
        "timeLife 60 maxLen 100 maxHeight 15 scaleCoeff 328",
    ),
    (
        "wtr_trace",
        "ForwZ 14 BackZ 110 ForwX 10 BackX 24 ForwA 255 BackA 30 AnimDUVMin 110 AnimDUVMax 140 AnimDUVSpeed 50",
    ),
    (
        "whr_horse",
        "ForwZ 14 ForwX 9 ForwZBody 38 ForwXBody 24 AnimDelay 6 ForwA 255 NormalOffset 10",
    ),
];

/// A group, then its intensity, red, green, blue, alpha, life and the life's scatter.
const SOILS: [(&str, [i32; 7]); 5] = [
    ("surf_default", [0, 255, 255, 255, 255, 0, 0]),
    ("surf_wetsand", [100, 140, 112, 76, 220, 10, 3]),
    ("surf_sand", [160, 255, 234, 192, 230, 70, 20]),
    ("surf_dunesand", [160, 255, 238, 200, 255, 90, 25]),
    ("surf_gravel", [130, 214, 190, 160, 190, 60, 20]),
];
const SOIL_KEYS: [&str; 7] = [
    "IntScale",
    "ColorR",
    "ColorG",
    "ColorB",
    "ColorA",
    "TimeLife",
    "TimeLifeDisp",
];

const WATER: &[Group] = &[
    (
        "waterLOD_coast",
        "HeightOn 100 AlphaMin 70 AlphaMax 255 ScrollVel 11",
    ),
    (
        "waterLOD_stream",
        "ScrollVel 60 PoolNoiseLen 5 PoolNoiseFreq 155",
    ),
    (
        "waterLOD_wave",
        "TimeLong 200 TimeShort 110 Angle 2 ActiveRad 45 Len 350",
    ),
    (
        "water_wave_new",
        "TimeLifeLong 350 TimeLifeShort 360 TimeLifeShortDisp 25 Len 190 Height 30 DHeight 93 AnimSpeed 12 AnimWait 2 \
         IncTime 40 DecTime 55",
    ),
    (
        "water_splash_mng",
        "TimeDelay 130 TimeDelayDisp 50 Radius 25 ActiveRad 2500",
    ),
    (
        "water_splash",
        "Intensity 540 AngleSpan 32 EmitLife 22 SplashLen 30 AlphaAttenuation 35 Scale 16 TimeScale 70 TimeLife 70 \
         TimeLifeDisp 20 VelLen 420 VelLenDisp 260 VelAttenuation -45 DX 170 DY 170 ColorR 244 ColorG 251 ColorB 253",
    ),
];

const SMOKE: &[Group] = &[
    (
        "bullet_explode",
        "Intensity 420 AngleSpan 32 ColorR 120 ColorG 102 ColorB 78 DX 32 DY 32 Scale 6 EmitLife 7 TimeLife 26 \
         TimeLifeDisp 10 TimeScale 30 VelLen 190 VelLenDisp 110 AlphaAttenuation 55",
    ),
    (
        "bullet_dust",
        "Intensity 70 ColorR 226 ColorG 208 ColorB 176 ColorA 255 DX 180 DY 220 DynamicScale 45 TimeEmit 14 TimePart 110 \
         SpeedY 150 SpeedDecay 92 TwistSpeed 140 DynamicScaleTime 70 ScaleX 100 ScaleXDisp 35 ScaleY 100 ScaleYDisp 35",
    ),
    (
        "bullet_smoke",
        "Intensity 40 ColorR 46 ColorG 44 ColorB 44 ColorA 255 DX 150 DY 150 DynamicScale 55 TimeEmit 200 TimePart 130 \
         SpeedY 70 SpeedDecay 99 TwistSpeed 150 DynamicScaleTime 100 ScaleX 100 ScaleXDisp 35 ScaleY 100 ScaleYDisp 35",
    ),
    (
        "hatch_smoke",
        "Intensity 14 ColorR 226 ColorG 222 ColorB 218 ColorA 235 DX 2400 DY 2400 DynamicScale 45 TimePart 450 \
         TimePartDisp 100 SpeedY 110 SpeedDecay 100 TwistSpeed 115 DynamicScaleTime 100 ShiftY 25 ShiftXZ 14 ZOffset 151",
    ),
];

const CURVES: [(&str, &[[f32; 2]]); 7] = [
    ("light_car", &[[112.6, 158.9], [200.9, 260.0]]),
    ("light_feat", &[[112.6, 158.9], [200.9, 260.0]]),
    (
        "dust_int",
        &[[1.5, 0.0], [10.0, 18.0], [30.0, 70.0], [50.0, 110.0]],
    ),
    ("dust_speed", &[[0.0, 30.0], [10.0, 42.0]]),
    ("eg_int", &[[0.0, 24.0], [20.0, 50.0], [50.0, 90.0]]),
    ("wspr_int", &[[15.0, 150.0], [35.0, 260.0]]),
    ("wtr_text", &[[0.0, 20.0], [30.0, 700.0]]),
];

pub(super) fn register(registry: &mut Registry) {
    for (name, sliders) in [LIGHT, CARS, WATER, SMOKE].concat() {
        let words: Vec<_> = sliders.split_whitespace().collect();
        let pairs = words.chunks(2).map(|pair| {
            (
                pair[0],
                pair[1].parse().expect("a position follows each key"),
            )
        });
        registry.sliders(name, &pairs.collect::<Vec<_>>());
    }
    let keys = SOIL_KEYS.map(|key| format!("DustX_{key}"));
    for (name, positions) in SOILS {
        registry.sliders(
            name,
            &keys
                .iter()
                .map(String::as_str)
                .zip(positions)
                .collect::<Vec<_>>(),
        );
    }
    for (name, points) in CURVES {
        registry.curve(name, points);
    }
}
