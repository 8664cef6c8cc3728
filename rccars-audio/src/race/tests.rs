//! A player's rules, on channels of silence.

use rccars_formats::scene::Surface;
use rccars_sim::TICK;

use super::body::Body;
use super::car_state::{CarState, Contact};
use super::engine::Engine;
use super::ground::Ground;
use super::player::Player;
use crate::channel::Channel;
use crate::channel::tests::{LOOP, ONCE, QUEUED_LOOP};

fn short(names: &[&str]) -> Channel {
    let flags = |name: &str| {
        if name.starts_with("car_surf") {
            LOOP
        } else {
            ONCE
        }
    };
    Channel::of(
        &names
            .iter()
            .map(|&name| (name, flags(name), 0.4))
            .collect::<Vec<_>>(),
    )
}

fn player() -> Player {
    let mut player = Player::default();
    player.engine = Engine::new([
        Channel::of(&[
            ("accel1", ONCE, 8.0),
            ("engine", QUEUED_LOOP, 0.5),
            ("idle", LOOP, 0.5),
            ("off", 0, 0.4),
            ("flying2", ONCE, 2.0),
            ("flying_end", ONCE, 0.4),
            ("reverse", ONCE, 4.0),
        ]),
        short(&["decel1", "decel2", "decel3"]),
        Channel::of(&[
            ("accel1_ws", ONCE, 0.4),
            ("engine_ws", QUEUED_LOOP, 0.4),
            ("decel1_ws", ONCE, 0.4),
        ]),
    ]);
    player.body = Body::new([
        short(&[
            "car_hit_stone",
            "car_surf_water",
            "car_touch_stone",
            "car_surf_sand",
            "car_hit_sand",
            "car_surf_grass",
            "car_surf_asphalt",
        ]),
        Channel::of(
            &[
                "car",
                "obj",
                "surf",
                "break",
                "boost",
                "boost_end",
                "bullet",
            ]
            .map(|name| (name, ONCE, 3.0)),
        ),
        short(&["car_flying", "car_landing", "car_flying2"]),
    ]);
    player
}

fn coasting(speed: f32) -> CarState {
    CarState {
        is_racing: true,
        speed,
        ..CarState::default()
    }
}

fn pulling(speed: f32) -> CarState {
    CarState {
        throttle: true,
        ..coasting(speed)
    }
}

fn striking_stone(impact: f32, is_hit: bool) -> CarState {
    CarState {
        contact: Some(Contact {
            ground: Some(Ground::Stone),
            impact,
            is_hit,
        }),
        ..coasting(5.0)
    }
}

impl Player {
    fn after(mut self, ticks: u32, state: CarState) -> Self {
        for _ in 0..ticks {
            for channel in self.channels() {
                channel.advance(TICK.into());
            }
            self.apply(&state);
        }
        self
    }

    fn names(&self) -> Vec<String> {
        let mut copy = self.clone();
        copy.channels()
            .map(|channel| channel.heard().0.to_owned())
            .filter(|name| !name.is_empty())
            .collect()
    }
}

#[test]
fn a_car_that_has_not_moved_is_silent() {
    assert_eq!(
        player()
            .after(300, coasting(0.0))
            .after(60, pulling(0.2))
            .names(),
        [""; 0]
    );
}

#[test]
fn a_faster_car_starts_further_into_the_recording() {
    for (speed, forward, backward) in [
        (5.0, 0.0, 0.0),
        (20.0, 1.38, 1.0),
        (30.0, 3.35, 3.0),
        (40.0, 6.81, 3.0),
    ] {
        assert_eq!(
            player().after(1, pulling(speed)).engine.main.position_of(0),
            Some(forward)
        );
        assert_eq!(
            player()
                .after(
                    1,
                    CarState {
                        reverse: true,
                        ..coasting(speed)
                    }
                )
                .engine
                .main
                .position_of(6),
            Some(backward)
        );
    }
}

#[test]
fn the_loop_follows_the_recording() {
    let early = player().after(70, pulling(40.0));
    assert_eq!(early.names(), ["accel1"]);
    assert_eq!(early.after(5, pulling(40.0)).names(), ["engine"]);
}

#[test]
fn the_engine_stops_once_after_four_seconds_of_standing() {
    let idling = player().after(10, pulling(5.0)).after(239, coasting(0.0));
    assert_eq!(idling.names(), ["idle"]);
    let stopping = idling.after(1, coasting(0.0));
    assert_eq!(stopping.names(), ["off"]);
    assert_eq!(stopping.after(30, coasting(0.0)).names(), [""; 0]);
}

#[test]
fn the_run_down_depends_on_the_length_of_the_pull_and_the_speed() {
    for (ticks, speed, expected) in [
        (60, 20.0, "decel1"),
        (120, 20.0, "decel2"),
        (60, 4.0, "decel3"),
    ] {
        assert_eq!(
            player()
                .after(ticks, pulling(5.0))
                .after(1, coasting(speed))
                .names(),
            ["accel1", expected]
        );
    }
}

#[test]
fn a_released_engine_fades_for_a_second_but_a_new_pull_cuts_in() {
    let fading = player().after(60, pulling(5.0)).after(31, coasting(20.0));
    assert_eq!(fading.engine.main.heard(), ("accel1", -10.0));
    assert_eq!(fading.clone().after(31, coasting(20.0)).names(), ["idle"]);
    assert_eq!(
        fading.after(1, pulling(30.0)).engine.main.position_of(0),
        Some(3.35)
    );
}

#[test]
fn a_pull_does_not_start_again_within_a_third_of_a_second() {
    let tapped = player()
        .after(2, pulling(5.0))
        .after(2, coasting(30.0))
        .after(16, pulling(30.0));
    assert!(!tapped.engine.is_pulling());
    assert!(tapped.after(1, pulling(30.0)).engine.is_pulling());
}

#[test]
fn water_muffles_the_engine() {
    assert_eq!(
        player()
            .after(
                1,
                CarState {
                    is_in_water: true,
                    ..pulling(5.0)
                }
            )
            .engine
            .main
            .heard(),
        ("accel1", -5.0)
    );
}

#[test]
fn a_flight_has_a_start_and_a_landing() {
    let in_the_air = CarState {
        is_clear: true,
        ..pulling(25.0)
    };
    let skipping = player().after(5, pulling(25.0)).after(3, in_the_air);
    assert_eq!(skipping.names(), ["accel1"]);
    assert_eq!(
        skipping
            .clone()
            .after(
                1,
                CarState {
                    jump: true,
                    ..in_the_air
                }
            )
            .names(),
        ["flying2", "car_flying"]
    );
    let flying = skipping.after(5, in_the_air);
    assert_eq!(flying.names(), ["flying2", "car_flying2"]);
    let landed = flying.after(
        2,
        CarState {
            ground: Some(Ground::Sand),
            ..pulling(25.0)
        },
    );
    assert_eq!(
        landed.names(),
        ["flying_end", "car_hit_sand", "car_landing"]
    );
    assert_eq!(landed.body.surfaces.heard().1, -2.57);
}

#[test]
fn spinning_wheels_wind_up_loop_and_wind_down() {
    let spinning = CarState {
        rear_slip: 0.5,
        ..pulling(0.0)
    };
    let mut player = player();
    for (ticks, state, expected) in [
        (17, spinning, ""),
        (1, spinning, "accel1_ws"),
        (60, spinning, "engine_ws"),
        (1, pulling(0.0), "decel1_ws"),
    ] {
        player = player.after(ticks, state);
        assert_eq!(player.engine.wheelspin.heard().0, expected);
    }
}

#[test]
fn rolling_grows_with_speed_on_ground_that_has_a_sound() {
    let of = |surface| Ground::of_surface(Some(surface));
    for (ground, speed, expected) in [
        (of(Surface::Sand), 17.75, ("car_surf_sand", -10.0)),
        (Some(Ground::Water), 7.75, ("car_surf_water", -5.0)),
        (of(Surface::Metal), 50.0, ("car_surf_asphalt", 0.0)),
        (of(Surface::Grass), 20.0, ("", 0.0)),
        (of(Surface::Asphalt), 20.0, ("", 0.0)),
        (of(Surface::Sand), 1.9, ("", 0.0)),
    ] {
        let on_sand = player().after(
            5,
            CarState {
                ground: Some(Ground::Sand),
                ..coasting(30.0)
            },
        );
        assert_eq!(
            on_sand
                .after(
                    1,
                    CarState {
                        ground,
                        ..coasting(speed)
                    }
                )
                .body
                .surfaces
                .heard(),
            expected
        );
    }
}

#[test]
fn a_textures_lowest_bit_and_a_faces_lowest_class_decide() {
    assert_eq!(Ground::of_layers([1 << 4 | 1 << 5]), Some(Ground::WetSand));
    assert_eq!(Ground::of_layers([1 << 4, 1 << 5]), Some(Ground::Sand));
    assert_eq!(
        Ground::of_layers([1 << 10, 0, 1 << 9]),
        Some(Ground::Gravel)
    );
    assert_eq!(Ground::of_layers([1 << 13]), Some(Ground::Metal));
}

#[test]
fn stone_is_hit_or_scraped_at_most_once_a_second() {
    let hit = player().after(1, striking_stone(18.0, true));
    assert_eq!(
        (hit.names().len(), hit.body.surfaces.heard()),
        (1, ("car_hit_stone", -2.5))
    );
    assert_eq!(
        player().after(1, striking_stone(21.0, true)).names(),
        ["car_hit_stone", "surf"]
    );
    assert_eq!(
        player().after(1, striking_stone(21.0, false)).names(),
        ["car_touch_stone"]
    );
    let soon = hit
        .after(29, coasting(5.0))
        .after(1, striking_stone(30.0, true));
    assert_eq!(soon.names(), [""; 0]);
    assert_eq!(
        soon.after(29, coasting(5.0))
            .after(1, striking_stone(5.0, true))
            .names(),
        ["car_hit_stone"]
    );
}

#[test]
fn a_bullet_outranks_a_car_and_a_car_a_leg() {
    let jostled = CarState {
        hit_a_car: true,
        bumped: true,
        ..coasting(5.0)
    };
    assert_eq!(
        player()
            .after(
                1,
                CarState {
                    was_shot: true,
                    ..jostled
                }
            )
            .names(),
        ["bullet"]
    );
    assert_eq!(player().after(1, jostled).names(), ["car"]);
    assert_eq!(
        player()
            .after(
                1,
                CarState {
                    hit_a_car: false,
                    ..jostled
                }
            )
            .names(),
        ["obj"]
    );
}

#[test]
fn the_turbo_joins_the_engine_where_that_is() {
    let boosting = player().after(60, pulling(5.0)).after(
        1,
        CarState {
            has_turbo_on: true,
            ..pulling(20.0)
        },
    );
    assert!((boosting.body.effects.position_of(4).unwrap() - 1.0).abs() < 1e-4);
    assert_eq!(
        boosting.after(1, pulling(20.0)).names(),
        ["accel1", "boost_end"]
    );
}

#[test]
fn brakes_are_heard_until_the_car_stands_and_only_in_the_race() {
    let braking = |speed| CarState {
        is_braking: true,
        ..coasting(speed)
    };
    let skidding = player().after(5, braking(20.0));
    assert_eq!(skidding.names(), ["break"]);
    assert_eq!(skidding.clone().after(1, braking(0.9)).names(), [""; 0]);
    assert_eq!(
        skidding
            .after(
                1,
                CarState {
                    is_racing: false,
                    ..braking(20.0)
                }
            )
            .names(),
        [""; 0]
    );
}
