//! The cockpit's layout, and the championship's fees, prizes and prices.

use rccars_formats::script::Script;

use crate::Registry;

/// The track's number, the score that it needs, its fee and its three prizes. Two wins on one
/// track open the next and pay for a level of parts.
const STAGES: [(u32, [i32; 5]); 4] = [
    (1, [0, 0, 200, 130, 80]),
    (5, [300, 60, 450, 290, 170]),
    (6, [1000, 150, 900, 560, 330]),
    (10, [2400, 400, 2000, 1100, 650]),
];

/// Each car's price, then those of its three boosters and its three engines. Tyres cost what
/// engines do.
const PRICES: [(i32, [[i32; 3]; 2]); 3] = [
    (800, [[60, 180, 420], [90, 240, 560]]),
    (1600, [[120, 300, 600], [150, 380, 780]]),
    (1100, [[90, 240, 500], [120, 300, 660]]),
];

const STARTING_CASH: i32 = 150;

pub(super) fn register(registry: &mut Registry) {
    registry.sliders(
        "cockpit",
        &[
            ("placePosX", 18),
            ("placePosY", -20),
            ("lapPosX", 606),
            ("lapPosY", -22),
            ("lapNumPosX", 722),
            ("lapNumPosY", 24),
            ("indicatorAngMin", -34),
            ("indicatorAngMax", 127),
            ("msgOffsetY", -142),
            ("overtakingLeftPosX", 400),
            ("overtakingLeftPosY", 524),
            ("overtakingBRectOffsetX", -57),
        ],
    );
    registry.sliders(
        "cockpit_time",
        &[
            ("timeTotalPosY", 12),
            ("timeLapPosY", 54),
            ("timeLapBlinkInSec", 4),
        ],
    );
    registry.sliders("map", &[("mapPosX_0", 620), ("mapPosY_0", 72)]);
    registry.sliders(
        "arrow",
        &[
            ("CX", 50),
            ("CY", 87),
            ("Len", 17),
            ("AngleVert", 45),
            ("NearPlane", 10),
            ("pos_y", 312),
            ("pos_z", 300),
            ("dir", 129),
        ],
    );
    registry.sliders(
        "anim_cp",
        &[
            ("Size", 146),
            ("Shift", 128),
            ("MinDist", 200),
            ("MaxDist", 700),
            ("BlinkDelta", 14),
        ],
    );
    registry.file("Scripts/championship.ini", |_| championship().to_bytes());
}

fn championship() -> Script {
    let mut script = Script::default();
    script
        .section_mut("Common")
        .set("DefaultCash", STARTING_CASH);
    for (number, sums) in STAGES {
        let section = script
            .section_mut(&format!("Track{number}"))
            .set("IsOpened", 1);
        for (key, sum) in ["AccessCash", "RaceTariff", "Place1", "Place2", "Place3"]
            .into_iter()
            .zip(sums)
        {
            section.set(key, sum);
        }
    }
    for (number, (price, [boosters, engines])) in (1..).zip(PRICES) {
        script
            .section_mut(&format!("Car{number}"))
            .set("IsEnabled", i32::from(number == 1))
            .set("AccessCash", price);
        for (part, prices) in [
            ("Boost", boosters),
            ("Resonator", engines),
            ("Tires", engines),
        ] {
            for (level, price) in (1..).zip(prices) {
                script
                    .section_mut(&format!("{part}-Car{number}"))
                    .set(&format!("Level{level}"), price);
            }
        }
    }
    script
}
