//! Saying who and what stands where on a track. Points on the plan are `[x, z]`.

mod files;
mod nodes;

pub(super) use self::nodes::script;
use crate::kit::math::mix;
use crate::track::PathNode;

/// The height of the ground at a point on the plan.
pub(super) type Ground<'a> = &'a dyn Fn([f32; 2]) -> f32;

/// The models of loose things, named as the game names them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Prop {
    Football,
    PlayBall,
    BeachBall,
    Tumbleweed,
    ColaCan,
    TonicCan,
    Cone,
    BrownBottle,
    GreenBottle,
    Bucket,
    Shell,
    Kettle,
    GasCanister,
}

impl Prop {
    pub(super) const ALL: [Self; 13] = {
        use Prop::*;
        [
            Football,
            PlayBall,
            BeachBall,
            Tumbleweed,
            ColaCan,
            TonicCan,
            Cone,
            BrownBottle,
            GreenBottle,
            Bucket,
            Shell,
            Kettle,
            GasCanister,
        ]
    };

    pub(super) fn model(self) -> &'static str {
        const MODELS: [&str; 13] = [
            "Ball", "Ball_CS", "Ball_CB", "Klubok", "Cola", "Tonic", "Conus", "Whiskey1",
            "Whiskey2", "Vedro", "Shell", "Kettle", "Ballon",
        ];
        MODELS[self as usize]
    }
}

/// The kinds of people who walk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Person {
    Man,
    Woman,
    /// The repairman leaves no footprints, so he suits hard ground.
    RepairMan,
}

#[derive(Clone)]
enum Role {
    Prop {
        prop: Prop,
        lying: Option<f32>,
    },
    Person {
        person: Person,
        stops: Vec<[f32; 2]>,
    },
    Guard {
        yaw: f32,
        range: f32,
    },
    Seagull {
        refuge: [f32; 2],
    },
    Crab {
        sea: [f32; 2],
    },
    Spider {
        holes: Vec<[f32; 2]>,
    },
    Dog {
        yaw: f32,
        range: f32,
    },
}

#[derive(Clone)]
struct Member {
    role: Role,
    at: [f32; 2],
    height: Option<f32>,
    other_clothes: bool,
}

#[derive(Clone, Copy)]
struct Road {
    nodes: &'static [PathNode],
    is_military: bool,
}

/// The props, people, animals and vehicles of one track.
#[derive(Clone, Default)]
pub(crate) struct Cast {
    members: Vec<Member>,
    /// The middle and the radius of the vultures' circles.
    vultures: Option<([f32; 3], f32)>,
    road: Option<Road>,
}

impl Cast {
    fn with(mut self, role: Role, at: [f32; 2]) -> Self {
        self.members.push(Member {
            role,
            at,
            height: None,
            other_clothes: false,
        });
        self
    }

    /// A standing prop at each of `places`.
    pub(crate) fn props(self, prop: Prop, places: &[[f32; 2]]) -> Self {
        places.iter().fold(self, |cast, &at| {
            cast.with(Role::Prop { prop, lying: None }, at)
        })
    }

    /// A prop on its side, whose top points along `yaw`.
    pub(crate) fn lying(self, prop: Prop, at: [f32; 2], yaw: f32) -> Self {
        self.with(
            Role::Prop {
                prop,
                lying: Some(yaw),
            },
            at,
        )
    }

    /// Someone who walks in straight lines round two or more `stops`, and rests at each.
    pub(crate) fn person(self, person: Person, stops: &[[f32; 2]]) -> Self {
        self.with(
            Role::Person {
                person,
                stops: stops.to_vec(),
            },
            stops[0],
        )
    }

    /// A guard who shoots at cars within `range` metres along each axis.
    pub(crate) fn guard(self, at: [f32; 2], yaw: f32, range: f32) -> Self {
        self.with(Role::Guard { yaw, range }, at)
    }

    /// A gull that keeps within 1.5 m of `at`, and flies off towards the distant `refuge`.
    pub(crate) fn seagull(self, at: [f32; 2], refuge: [f32; 2]) -> Self {
        self.with(Role::Seagull { refuge }, at)
    }

    /// A crab that comes up between two points and runs to the second.
    pub(crate) fn crab(self, land: [f32; 2], sea: [f32; 2]) -> Self {
        self.with(Role::Crab { sea }, land)
    }

    /// A spider that runs between two or more holes.
    pub(crate) fn spider(self, holes: &[[f32; 2]]) -> Self {
        self.with(
            Role::Spider {
                holes: holes.to_vec(),
            },
            holes[0],
        )
    }

    /// A dog that harries a player within `range` metres of its home along each axis. It runs
    /// through walls, so keep that square open.
    pub(crate) fn dog(self, at: [f32; 2], yaw: f32, range: f32) -> Self {
        self.with(Role::Dog { yaw, range }, at)
    }

    /// Gives the man, guard or dog that was added last its other clothes or coat.
    pub(crate) fn in_other_clothes(mut self) -> Self {
        self.members
            .last_mut()
            .expect("someone was placed")
            .other_clothes = true;
        self
    }

    /// Stands the member that was added last on a floor at `height`, such as a deck, instead of on
    /// the ground.
    pub(crate) fn raised_to(mut self, height: f32) -> Self {
        self.members
            .last_mut()
            .expect("something was placed")
            .height = Some(height);
        self
    }

    /// Four vultures that circle `centre`, a point in the air.
    pub(crate) fn vultures(self, centre: [f32; 3], radius: f32) -> Self {
        Self {
            vultures: Some((centre, radius)),
            ..self
        }
    }

    /// Six vehicles that drive both ways along an open path, each in its right-hand half.
    pub(crate) fn traffic(self, road: &'static [PathNode]) -> Self {
        Self {
            road: Some(Road {
                nodes: road,
                is_military: false,
            }),
            ..self
        }
    }

    /// The armoured car, which patrols a closed path. It is 7 m long and turns widely.
    pub(crate) fn armoured_car(self, patrol: &'static [PathNode]) -> Self {
        Self {
            road: Some(Road {
                nodes: patrol,
                is_military: true,
            }),
            ..self
        }
    }

    /// Points that scenery must leave free: where members stand, and all along their ways.
    pub(crate) fn occupied_points(&self) -> Vec<[f32; 2]> {
        const POINTS_PER_LEG: usize = 16;
        let mut points = Vec::new();
        for member in &self.members {
            let stops = match &member.role {
                Role::Person { stops, .. } | Role::Spider { holes: stops } => stops.clone(),
                Role::Crab { sea } => vec![member.at, *sea],
                _ => Vec::new(),
            };
            points.push(member.at);
            for (&from, &to) in stops.iter().zip(stops.iter().cycle().skip(1)) {
                let shares = (0..POINTS_PER_LEG).map(|step| step as f32 / POINTS_PER_LEG as f32);
                points.extend(shares.map(|t| [mix(from[0], to[0], t), mix(from[1], to[1], t)]));
            }
        }
        points
    }
}
