use rccars_formats::catalog::CarModel::{Buggy, Hummer, Overkill};
use rccars_formats::catalog::TrackId;
use rccars_physics::Upgrades;

use super::*;
use crate::Mode;

/// Open from the start, score needed, fee and three prizes, for each retail track.
const TRACKS: [[i32; 6]; 10] = [
    [1, 0, 0, 50, 30, 15],
    [1, 15, 50, 150, 100, 50],
    [1, 65, 100, 250, 150, 75],
    [1, 250, 150, 400, 250, 125],
    [0, 500, 200, 500, 300, 150],
    [0, 1000, 250, 600, 400, 200],
    [0, 1500, 300, 700, 400, 200],
    [0, 2100, 400, 850, 500, 250],
    [0, 3000, 500, 1000, 600, 250],
    [0, 5000, 1000, 2000, 750, 350],
];

fn rules_for(numbers: impl IntoIterator<Item = usize>) -> CareerRules {
    let mut script = Script::default();
    let mut fill = |section: &str, keys: &[&str], values: &[i32]| {
        for (key, value) in keys.iter().zip(values) {
            script.section_mut(section).set(key, *value);
        }
    };
    let terms = [
        "IsOpened",
        "AccessCash",
        "RaceTariff",
        "Place1",
        "Place2",
        "Place3",
    ];
    for (number, values) in (1..).zip(TRACKS) {
        fill(&format!("Track{number}"), &terms, &values);
    }
    fill("Common", &["DefaultCash"], &[100]);
    for (car, values) in [
        ("Car1", [1, 1000]),
        ("Car2", [0, 2000]),
        ("Car3", [0, 1250]),
    ] {
        fill(car, &["IsEnabled", "AccessCash"], &values);
    }
    let levels = ["Level1", "Level2", "Level3"];
    fill("Boost-Car1", &levels, &[50, 190, 520]);
    fill("Resonator-Car1", &levels, &[65, 290, 730]);
    fill("Tires-Car1", &levels, &[45, 210, 450]);
    CareerRules::from_script(
        &script,
        &numbers.into_iter().map(track).collect::<Vec<_>>(),
        &mut Default::default(),
    )
}

fn retail() -> (CareerRules, Profile) {
    let rules = rules_for(1..=10);
    let profile = rules.new_profile("Player");
    (rules, profile)
}

fn track(number: usize) -> TrackSlot {
    TrackSlot::from_number(number).unwrap()
}

fn result(value: f32) -> Record {
    Record::new(value, Overkill, Upgrades::default(), Date::default())
}

fn finish(number: usize, place: u32, lead: Option<f32>, hits: u32) -> Finish {
    Finish {
        place,
        lead,
        hits,
        ..Finish::new(track(number).into(), 5, result(300.0))
    }
}

fn earned(rules: &CareerRules, profile: &Profile) -> Vec<usize> {
    let is_earned = |&n: &usize| rules.championship.check_earned(profile, track(n)).is_ok();
    (1..=10).filter(is_earned).collect()
}

#[test]
fn a_new_player_has_one_car_one_stage_and_four_quick_races() {
    let (rules, player) = retail();
    assert_eq!((player.cash, player.score, player.rank()), (100, 0, 1));
    assert_eq!(Vec::from_iter(player.cars.keys()), [&Overkill]);
    assert_eq!(earned(&rules, &player), [1]);
    let is_open = |&n: &usize| {
        rules
            .championship
            .check_open(&player, &track(n).into())
            .is_ok()
    };
    assert_eq!(Vec::from_iter((1..=10).filter(is_open)), [1, 2, 3, 4]);
}

#[test]
fn a_win_pays_a_capped_bonus_and_fourth_place_loses_the_fee() {
    let (rules, mut player) = retail();
    rules.championship.enter(&mut player, track(1)).unwrap();
    let prize = rules
        .championship
        .award(&mut player, &finish(1, 1, Some(3.4), 2));
    assert_eq!((prize.bonus, player.cash, player.score), (15, 165, 65));
    assert_eq!(earned(&rules, &player), [1, 2, 3]);

    rules.championship.enter(&mut player, track(2)).unwrap();
    rules
        .championship
        .award(&mut player, &finish(2, 4, Some(9.0), 7));
    assert_eq!((player.cash, player.score), (115, 65));
}

#[test]
fn the_bonus_rounds_the_lead_and_the_last_car_gets_none() {
    let (rules, _) = retail();
    let prize = |lead| rules.championship.prize(&finish(9, 3, lead, 2));
    assert_eq!(
        prize(Some(3.6)),
        Prize {
            for_place: 250,
            bonus: 30
        }
    );
    assert_eq!(
        prize(None),
        Prize {
            for_place: 250,
            bonus: 0
        }
    );
}

#[test]
fn the_last_track_needs_a_win_on_all_nine_others() {
    let (rules, mut player) = retail();
    for number in 1..=8 {
        rules
            .championship
            .award(&mut player, &finish(number, 1, None, 0));
    }
    player.score = 6000;
    assert_eq!(
        rules.championship.check_earned(&player, track(10)),
        Err(Refusal::WinsMissing)
    );
    rules
        .championship
        .award(&mut player, &finish(9, 1, None, 0));
    rules
        .championship
        .award(&mut player, &finish(9, 5, None, 0));
    assert_eq!(rules.championship.check_earned(&player, track(10)), Ok(()));
}

#[test]
fn a_partial_install_starts_on_its_first_track_and_ends_on_its_last() {
    let rules = rules_for([3, 6]);
    let mut player = rules.new_profile("Player");
    player.cash = 0;
    rules.championship.enter(&mut player, track(3)).unwrap();
    player.score = 1000;
    assert_eq!(earned(&rules, &player), [3]);
    rules
        .championship
        .award(&mut player, &finish(3, 1, None, 0));
    assert_eq!(earned(&rules, &player), [3, 6]);
}

#[test]
fn a_fee_beyond_the_cash_is_refused_and_takes_nothing() {
    let (rules, mut player) = retail();
    player.score = 250;
    let refusal = rules.championship.enter(&mut player, track(4));
    assert_eq!(
        (refusal, player.cash),
        (Err(Refusal::TooPoor { missing: 50 }), 100)
    );
}

#[test]
fn tyres_cost_what_the_engine_does_and_go_one_level_at_a_time() {
    let (CareerRules { garage, .. }, mut player) = retail();
    garage.buy_part(&mut player, Overkill, Part::Tyres).unwrap();
    assert_eq!(
        (player.cash, player.cars[&Overkill].upgrades.tyres),
        (35, 1)
    );
    let second = garage.buy_part(&mut player, Overkill, Part::Tyres);
    assert_eq!(second, Err(Refusal::TooPoor { missing: 255 }));

    garage
        .sell_part(&mut player, Overkill, Part::Tyres)
        .unwrap();
    assert_eq!(player.cash, 35 + 58);
    assert_eq!(
        garage.sell_part(&mut player, Overkill, Part::Tyres),
        Err(Refusal::StockPart)
    );
    assert_eq!(
        garage.buy_part(&mut player, Buggy, Part::Tyres),
        Err(Refusal::NotOwned)
    );
}

#[test]
fn the_only_car_is_sold_only_if_another_can_be_bought() {
    let (CareerRules { garage, .. }, mut player) = retail();
    assert_eq!(
        garage.sell_car(&mut player, Overkill),
        Err(Refusal::LastCar)
    );

    player.cash = 355;
    garage
        .buy_part(&mut player, Overkill, Part::Booster)
        .unwrap();
    garage.sell_car(&mut player, Overkill).unwrap();
    assert_eq!(player.cash, 305 + 900 + 45);
    garage.buy_car(&mut player, Hummer).unwrap();
    assert_eq!((player.cash, player.choice.car), (0, Hummer));
}

#[test]
fn a_new_championship_keeps_places_and_records() {
    let (rules, mut player) = retail();
    rules
        .championship
        .award(&mut player, &finish(10, 1, None, 0));
    rules.garage.buy_car(&mut player, Buggy).unwrap();
    rules.restart(&mut player);
    assert_eq!(
        (player.cash, player.score, player.choice.car),
        (100, 0, Overkill)
    );
    assert!(player.has_won(track(10)));
    assert_eq!(
        player
            .record(&track(10).into(), RecordKind::Prize)
            .unwrap()
            .value,
        2000.0
    );
}

#[test]
fn ranks_step_up_with_the_score_and_down_with_ruin() {
    let (_, mut player) = retail();
    for (score, rank) in [(99, 1), (100, 2), (3999, 6), (10_000, 9)] {
        player.score = score;
        assert_eq!(player.rank(), rank);
    }
    player.score = 49;
    player.cash = 49;
    player.count_race(&finish(1, 6, None, 0));
    assert_eq!(player.rank(), 1);
    player.count_race(&finish(2, 6, None, 0));
    assert_eq!(player.rank(), 0);
}

#[test]
fn times_rank_upwards_prizes_downwards_and_ties_by_name() {
    let players = [("C", 60.0), ("B", 58.0), ("A", 60.0)].map(|(name, value)| {
        let mut player = Profile::new(name);
        assert!(player.offer_record(&track(1).into(), RecordKind::Lap, result(value)));
        assert!(!player.offer_record(&track(1).into(), RecordKind::Lap, result(value)));
        player.offer_record(&track(1).into(), RecordKind::Prize, result(value));
        player
    });
    let order = |kind| -> String {
        let board = leaderboard_in(None, &players, &track(1).into(), kind);
        board
            .iter()
            .map(|(player, _)| player.name.as_str())
            .collect()
    };
    assert_eq!(order(RecordKind::Lap), "BAC");
    assert_eq!(order(RecordKind::Prize), "ACB");
    assert_eq!(order(RecordKind::Race(3)), "");
}

#[test]
fn a_misspelt_amount_is_named() {
    let script = Script::parse(b"Section Keys \"Common\"\nDefaultCach (int) = 500\nEnd").unwrap();
    let mut warnings = rccars_formats::Warnings::new();
    let rules = CareerRules::from_script(&script, &[], &mut warnings);
    assert_eq!(rules.new_profile("").cash, 0);
    assert!(
        warnings
            .iter()
            .any(|warning| warning.contains("`DefaultCash` of Common is missing"))
    );
}

#[test]
fn an_added_track_is_open_and_has_records_but_is_no_part_of_the_championship() {
    let (rules, mut player) = retail();
    let attic = TrackId::new("attic").unwrap();
    assert_eq!(
        rules.race(&player, &attic, Mode::Quick).unwrap().track,
        "attic"
    );
    for mode in [Mode::Championship, Mode::Training] {
        assert_eq!(
            rules.race(&player, &attic, mode),
            Err(Refusal::NotInChampionship)
        );
    }
    let win = Finish::new(attic.clone(), 3, result(90.0));
    player.count_race(&win);
    assert_eq!(
        player.record(&attic, RecordKind::Race(3)),
        Some(&result(90.0))
    );
    assert_eq!(rules.championship.prize(&win), Prize::default());

    // Only the championship's tracks count towards ruin.
    player.cash = 0;
    player.count_race(&finish(1, 6, None, 0));
    assert_eq!(player.rank(), 1);
}

#[test]
fn the_records_of_absent_tracks_stay_and_a_win_there_is_not_awaited() {
    let (_, mut player) = retail();
    player.count_race(&finish(2, 1, None, 0));
    player.count_race(&Finish::new(
        TrackId::new("attic").unwrap(),
        3,
        result(90.0),
    ));
    let records = player.tracks.clone();

    let rules = rules_for([1, 10]);
    rules.restart(&mut player);
    assert_eq!(
        rules.race(&player, &track(2).into(), Mode::Quick),
        Err(Refusal::NotInstalled)
    );
    player.score = 5000;
    rules
        .championship
        .award(&mut player, &finish(1, 1, None, 0));
    assert_eq!(earned(&rules, &player), [1, 10]);
    player.tracks.remove(&track(1).into());
    assert_eq!((player.tracks.len(), player.tracks), (2, records));
}
