//! What campers have left at Pine Point, and what grows under its pines.

use crate::scenery::horizon::Range;
use crate::scenery::{ORANGE, SOOT, WHITE, YELLOW, camp, plants, rocks};
use crate::textures::*;
use crate::things::*;
use crate::track::{Decorator, Object};

pub(super) fn decorate(camp: &mut Decorator) {
    let lap = camp.lap();
    let pitches = camp.stretch([52.0, 9.0], [-10.0, 54.0]);
    let road = camp.stretch([-58.0, 22.0], [-11.0, 3.0]);
    let shore = camp.stretch([-46.0, -38.0], [48.0, -45.0]);
    let woods = [
        camp.stretch([-10.0, 54.0], [-58.0, 22.0]),
        camp.stretch([-11.0, 3.0], [-46.0, -38.0]),
        camp.stretch([48.0, -45.0], [52.0, 9.0]),
    ];

    let gear: &[Thing] = &[
        clothes::wellingtons,
        luggage::rucksack,
        toys::bicycle,
        garden::gnome,
        garden::watering_can,
        toys::guitar,
        picnic::flask,
        relics::lantern,
        luggage::hamper,
    ];
    camp.hose(
        &camp.stretch([56.0, 42.0], [9.0, 43.0]),
        [-0.5, 0.3],
        [0x30B858; 2],
    );
    camp.hose(
        &camp.stretch([20.0, 44.0], [-18.0, 62.0]),
        [-0.4, 0.5],
        [ORANGE; 2],
    );
    camp.hose(
        &camp.stretch([-33.0, -47.0], [10.0, -42.0]),
        [-0.5, 0.4],
        [0x2878D8, WHITE],
    );
    camp.hose(
        &camp.stretch([58.0, -34.0], [51.0, -3.0]),
        [0.5, -0.4],
        [YELLOW; 2],
    );
    camp.hose(
        &camp.stretch([-50.0, 19.0], [-11.0, 0.0]),
        [0.6, -0.5],
        [YELLOW, SOOT],
    );

    camp.stand(&pitches, 3.0, gear, &[tools::broom, toys::oar]);
    camp.stand(
        &lap,
        6.5,
        gear,
        &[tools::rake, toys::shrimping_net, tools::shovel],
    );
    camp.strew(
        &pitches,
        5.0,
        &[sheets::picnic_cloth, sheets::doormat, sheets::towel],
    );
    camp.strew(&pitches, 9.0, &[toys::balloons, toys::pinwheel]);
    camp.strew(
        &pitches,
        2.8,
        &[
            picnic::frying_pan,
            picnic::mug,
            toys::bricks,
            picnic::beans,
            picnic::plate,
            clothes::trainer,
        ],
    );
    camp.strew(
        &pitches,
        2.4,
        &[
            picnic::fork,
            toys::frisbee,
            toys::crayon,
            sheets::book,
            toys::bat,
            sheets::newspaper,
        ],
    );
    camp.strew(
        &road,
        1.6,
        &[
            tools::spanner,
            sheets::number_plate,
            tools::screwdriver,
            sheets::newspaper,
            sheets::map,
        ],
    );
    camp.strew(
        &road,
        4.0,
        &[picnic::cola, clothes::hard_hat, picnic::pop_bottle],
    );
    camp.strew(&shore, 7.0, &[sheets::towel]);
    camp.strew(&shore, 9.0, &[toys::windbreak]);
    camp.strew(
        &shore,
        2.6,
        &[
            clothes::flipper,
            garden::net_float,
            clothes::flip_flops,
            picnic::glass_bottle,
            toys::rubber_duck,
            toys::pinwheel,
        ],
    );
    camp.strew(
        &shore,
        1.8,
        &[
            sheets::plank,
            garden::starfish,
            toys::spade,
            |random| dropped(toys::oar(random)).scaled(0.8),
            garden::starfish,
            toys::frisbee,
        ],
    );
    for wood in &woods {
        camp.strew(wood, 20.0, &[sheets::picnic_cloth, sheets::towel]);
        camp.strew(
            wood,
            2.8,
            &[
                garden::pine_cone,
                tools::torch,
                picnic::apple,
                garden::pine_cone,
                picnic::pop_bottle,
                clothes::trainer,
                toys::tennis_ball,
                relics::binoculars,
            ],
        );
        camp.strew(
            wood,
            2.4,
            &[
                sheets::map,
                tools::saw,
                sheets::plank,
                toys::frisbee,
                tools::hammer,
                picnic::plate,
            ],
        );
        camp.plant(wood, 8.0, &|random| {
            camp::toadstools(random).detail.scaled(1.3)
        });
        camp.plant(wood, 3.2, &plants::fern);
        camp.leave_traces(
            wood,
            3.2,
            &[Trace::Needles, Trace::Moss, Trace::Puddle, Trace::Needles],
        );
        camp.litter(
            wood,
            8.0,
            &[
                Scrap::YellowLeaf,
                Scrap::RedLeaf,
                Scrap::YellowLeaf,
                Scrap::Sprig,
                Scrap::Twig,
                Scrap::GreenLeaf,
            ],
        );
    }

    camp.footprints(&shore, [0.4, -0.4], Trace::Boot);
    camp.footprints(&shore, [-0.3, 0.5], Trace::Paw);
    camp.ruts(&woods[1], 1.6, LORRY_TREAD);
    camp.leave_traces(
        &pitches,
        5.0,
        &[
            Trace::Hopscotch,
            Trace::Moss,
            Trace::ChalkSun,
            Trace::Puddle,
        ],
    );
    camp.leave_traces(&road, 5.0, &[Trace::Manhole, Trace::Oil, Trace::Puddle]);
    camp.leave_traces(&shore, 4.0, &[Trace::Shingle, Trace::Damp]);
    camp.litter(
        &pitches,
        5.0,
        &[
            Scrap::YellowLeaf,
            Scrap::GreenLeaf,
            Scrap::Straw,
            Scrap::Card,
            Scrap::Wrapper,
            Scrap::BottleCap,
        ],
    );
    camp.litter(
        &road,
        3.5,
        &[
            Scrap::YellowLeaf,
            Scrap::RedLeaf,
            Scrap::Washer,
            Scrap::Coin,
        ],
    );
    camp.litter(
        &shore,
        4.0,
        &[
            Scrap::Seaweed,
            Scrap::Mussel,
            Scrap::Scallop,
            Scrap::Feather,
        ],
    );
    camp.gravel(&lap, 1.0, &[0xE0DCD8, 0xB0B0B0]);
    camp.gravel(&shore, 2.5, &[WHITE, 0xC8C0B8, 0xA8A8B0]);

    camp.sow(&lap, 6.0, &[GRASS], MEADOW, 0.62);
    camp.sow(&lap, 1.8, &[GRASS], DAISIES, 0.72);
    camp.on_cliffs(110, [1.8, 7.0], &|random| rocks::knuckle(random, GRANITE));
    camp.on_cliffs(70, [1.0, 6.0], &|random| {
        Object::leaves(plants::fern(random).scaled(1.7).pitched(25.0))
    });
    camp.backdrop(
        Range {
            texture: ALPS,
            arc: [-125.0, 118.0],
            distance: [150.0, 235.0],
            height: 112.0,
        }
        .peaks(),
    );
}
