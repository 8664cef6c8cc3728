//! From sliders to quantities. The defaults are the original game's positions, by car.

use rccars_formats::catalog::CarModel;
use rccars_formats::slider::{SliderReader, Sliders, remap};
use rccars_formats::{Install, Warnings};

use super::{
    BODY_SPHERES, CarParams, Engine, Shape, Springs, Tyres, UpgradeFactors, Upgrades, WheelMount,
    curves,
};
use crate::body::MotionLimits;
use crate::geometry::{KMH, Sphere, Vec3};

/// The ends of the slider that the game assumes, whatever the file declares.
const POSITIONS: [i32; 2] = [1, 100];
/// The range of a body sphere's coordinates, in metres.
const SPHERE_OFFSETS: [f32; 2] = [-0.3, 0.3];

pub(super) fn read(
    install: &Install,
    model: CarModel,
    shape: Shape,
    upgrades: UpgradeFactors,
    warnings: &mut Warnings,
) -> CarParams {
    let springs = springs(Group::open(install, "springs", model, warnings));
    let steering_lock = Group::open(install, "steering", model, warnings).mapped(
        "AngleSteer",
        [30; 3],
        [0.0, 100.0],
    );
    let mut collision = Group::open(install, "cdt", model, warnings);
    CarParams {
        model,
        wheels: wheels(&mut collision, &shape, &springs),
        body_spheres: body_spheres(&mut collision),
        centre_height: collision.mapped("CenterMassOY", [17; 3], [0.0, 0.2]),
        inertia: shape.inertia(model),
        shape,
        engine: engine(install, model, warnings),
        tyres: tyres(install, model, warnings),
        springs,
        steering_lock: steering_lock.to_radians(),
        steering: curves::steering(install, model, warnings),
        jump_speed: if model == CarModel::Buggy { 3.3 } else { 3.0 },
        roll_over_torque: roll_over_torque(install, model, warnings),
        limits: MotionLimits::load(install, warnings),
        upgrades,
    }
}

/// One of a car's slider groups.
struct Group<'w> {
    sliders: SliderReader<'w>,
    model: CarModel,
}

impl<'w> Group<'w> {
    fn open(install: &Install, stem: &str, model: CarModel, warnings: &'w mut Warnings) -> Self {
        Self {
            sliders: SliderReader::open(install, &format!("{stem}{}", model.number()), warnings),
            model,
        }
    }

    fn position(&mut self, key: &str, defaults: [i32; 3], ends: [i32; 2]) -> i32 {
        self.sliders
            .raw_within(key, defaults[self.model.index()], ends)
    }

    fn mapped(&mut self, key: &str, defaults: [i32; 3], [low, high]: [f32; 2]) -> f32 {
        remap(self.position(key, defaults, POSITIONS), low, high)
    }

    /// A key whose original position is not known. It may stand at 0.
    fn optional(&mut self, key: &str, [low, high]: [f32; 2]) -> Option<f32> {
        self.sliders.get(key)?;
        Some(remap(
            self.sliders.raw_within(key, 0, [0, POSITIONS[1]]),
            low,
            high,
        ))
    }

    /// The same, for a key that a car needs.
    fn estimated(&mut self, key: &str, estimate: f32, range: [f32; 2]) -> f32 {
        self.optional(key, range).unwrap_or_else(|| {
            self.sliders
                .warn(key, &format!("is missing; using {estimate} m"));
            estimate
        })
    }
}

/// The float reading of a key, held to a range with a warning.
fn real_within(
    sliders: &mut SliderReader<'_>,
    key: &str,
    default: f32,
    [low, high]: [f32; 2],
) -> f32 {
    let value = sliders.real(key, default);
    let held = value.max(low).min(high);
    if held != value {
        sliders.warn(
            key,
            &format!("is {value}, outside {low}..{high}; using {held}"),
        );
    }
    held
}

impl MotionLimits {
    /// The limits that cars and props share, from `Settings/MAX_IMPULSE.ini`.
    pub(crate) fn load(install: &Install, warnings: &mut Warnings) -> Self {
        let mut sliders = SliderReader::open(install, "MAX_IMPULSE", warnings);
        let default = Self::default();
        Self {
            speed: real_within(&mut sliders, "maxImpLinear", default.speed, [1.0, 100.0]),
            angular_momentum: real_within(
                &mut sliders,
                "maxImpAng",
                default.angular_momentum,
                [0.05, 10.0],
            ),
        }
    }
}

fn engine(install: &Install, model: CarModel, warnings: &mut Warnings) -> Engine {
    let charge = |model, warnings: &mut Warnings| {
        Group::open(install, "engine", model, warnings).mapped(
            "boostSpeedUp",
            [81, 71, 94],
            [0.1, 1.5],
        )
    };
    // Every tank is sized between the stock Buggy's and the best Hummer's.
    let turbo_charge_range = [
        (CarModel::Buggy, 0),
        (CarModel::Hummer, Upgrades::MAX_LEVEL),
    ]
    .map(|(model, level)| {
        charge(model, warnings)
            * UpgradeFactors::load(install, model, warnings).turbo[usize::from(level)]
    });
    let turbo_charge = charge(model, warnings);
    let mut group = Group::open(install, "engine", model, warnings);
    let mut speed = |key, defaults| (group.position(key, defaults, POSITIONS) as f32 + 0.1) / KMH;
    Engine {
        top_speed: speed("speedBaseMax", [33, 38, 30]),
        boost_top_speed: speed("speedBoostMax", [38, 45, 37]),
        turbo_drain: group.mapped("boostSpeedDown", [50; 3], [1.0, 10.0]),
        turbo_charge,
        turbo_charge_range,
        least_traction: 0.0,
        acceleration: curves::acceleration(install, model, warnings),
        climb: curves::climb(install, model, warnings),
    }
}

fn tyres(install: &Install, model: CarModel, warnings: &mut Warnings) -> Tyres {
    let mut resistance = Group::open(install, "resistance", model, warnings);
    let air_drag = resistance.mapped("coeffAirResistance", [33; 3], [0.0, 0.1]);
    let bearing_drag = resistance.mapped("coeffFrictionBearings", [6; 3], [0.0, 10.0]);
    let mut group = Group::open(install, "tires", model, warnings);
    let mut grip = |key| 0.1 * group.position(key, [7, 9, 7], [1, 10]) as f32;
    Tyres {
        front_grip: grip("CoeffFrontTires"),
        rear_grip: grip("CoeffRearTires"),
        drift_angle: (group.position("angleDriftOn", [10; 3], [1, 45]) as f32).to_radians(),
        drift_grip: group.mapped("coeffDriftRear", [49; 3], [1.0, 0.1]),
        sand_drag: group.mapped("coeffDeepSand", [7; 3], [0.0, 1.0]),
        water_drag: group.mapped("coeffWater", [20, 20, 7], [0.0, 1.0]),
        air_drag,
        bearing_drag,
        wheelspin: real_within(
            &mut group.sliders,
            "SpeedAngMaxREL",
            [10.707, 10.303, 10.101][model.index()],
            [0.0, 200.0],
        ),
    }
}

fn springs(mut group: Group<'_>) -> Springs {
    let length = group.mapped("length", [43, 48, 43], [0.01, 0.5]);
    let min_length = length * group.mapped("lenMin", [1; 3], [0.1, 0.9]);
    let [dx, dz] = ["dx", "dz"].map(|key| group.optional(key, [0.0, 1.0]).unwrap_or(0.0));
    Springs {
        length,
        min_length,
        max_length: length * group.mapped("lenMax", [1; 3], [1.1, 2.0]),
        sag: (length - min_length) * group.mapped("kPos", [64, 43, 64], [0.1, 0.9]),
        damping: group.mapped("kSpeed", [36, 36, 25], [1.0, 10.0]),
        mount: Vec3::new(dx, group.mapped("touchPoint", [11; 3], [0.0, 1.0]), dz),
        pitch_factor: group.mapped("coeffMomentOX", [37; 3], [0.5, 2.0]),
        roll_factor: group.mapped("coeffMomentOZ", [44; 3], [1.0, 3.0]),
    }
}

fn wheels(group: &mut Group<'_>, shape: &Shape, springs: &Springs) -> Vec<WheelMount> {
    let front_radius = group.mapped("CdtRadWheel", [68, 44, 65], [0.01, 0.1]);
    let rear_radius = front_radius * group.mapped("coeffRadBackWheels", [1, 38, 1], [1.0, 2.0]);
    let sign = |positive: bool| if positive { 1.0 } else { -1.0 };
    let mount = |(index, &hub): (usize, &Vec3)| {
        let is_front = index < 2;
        // As in the original, the middle left wheel is offset like a right one.
        let mirror = Vec3::new(sign(matches!(index, 0 | 2)), 1.0, sign(is_front));
        WheelMount {
            hub,
            spring_top: hub + springs.mount.component_mul(&mirror),
            radius: if is_front { front_radius } else { rear_radius },
        }
    };
    shape.hubs.iter().enumerate().map(mount).collect()
}

fn body_spheres(group: &mut Group<'_>) -> [Sphere; BODY_SPHERES] {
    const ESTIMATED_RADIUS: f32 = 0.07;
    let height = [0.17, 0.12, 0.19][group.model.index()];
    let shift = match group.sliders.get("shiftRoofBaseLefter") {
        Some(_) => real_within(
            &mut group.sliders,
            "shiftRoofBaseLefter",
            ESTIMATED_RADIUS,
            [0.0, 0.5],
        ),
        None => ESTIMATED_RADIUS,
    };
    let columns = [("", 0.17), ("2", 0.0), ("3", -0.17)].map(|(suffix, z)| {
        let mut offset = |axis, estimate| {
            group.estimated(&format!("CdtDelta{axis}{suffix}"), estimate, SPHERE_OFFSETS)
        };
        let centre = Vec3::new(offset('X', 0.0), offset('Y', height), offset('Z', z));
        let radius = group.estimated(&format!("CdtRadUp{suffix}"), ESTIMATED_RADIUS, [0.01, 0.3]);
        let central = match group.model {
            CarModel::Buggy => {
                group.optional(&format!("CdtDeltaZ_CENTRAL{suffix}"), SPHERE_OFFSETS)
            }
            _ => None,
        };
        [
            Vec3::z() * central.unwrap_or(0.0),
            Vec3::x() * shift,
            Vec3::x() * -shift,
        ]
        .map(|row| Sphere::new(centre + row, radius))
    });
    std::array::from_fn(|index| columns[index % 3][index / 3])
}

/// The file that holds this key is not known, so all are searched, the car's own first.
fn roll_over_torque(install: &Install, model: CarModel, warnings: &mut Warnings) -> f32 {
    const KEY: &str = "momentFloorBackABS";
    let own_suffix = model.number().to_string();
    let groups = install.list("Settings").filter_map(|path| {
        let name = path.as_str().to_ascii_lowercase();
        Some(
            name.strip_prefix("settings/")?
                .strip_suffix(".ini")?
                .to_owned(),
        )
    });
    let has_key = |group: &String| matches!(Sliders::load(install, group), Ok(Some(sliders)) if sliders.get(KEY).is_some());
    let group = groups
        .filter(has_key)
        .min_by_key(|group| !group.ends_with(&own_suffix));
    group.map_or(0.0, |group| {
        real_within(
            &mut SliderReader::open(install, &group, warnings),
            KEY,
            0.0,
            [0.0, 100.0],
        )
    })
}
