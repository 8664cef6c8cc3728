//! What holidaymakers have left at Gull Cove, and what flowers there.

use crate::scenery::horizon::{Range, ferry};
use crate::scenery::{BLUE, WHITE, YELLOW, beach, plants, rocks};
use crate::textures::*;
use crate::things::*;
use crate::track::Decorator;

pub(super) fn decorate(cove: &mut Decorator) {
    let lap = cove.lap();
    let sands = cove.stretch([-50.0, -32.0], [26.0, 47.0]);
    let strand = cove.stretch([4.0, -61.0], [20.0, 38.0]);
    let green = cove.stretch([26.0, 47.0], [-2.0, -66.0]);
    let hills = cove.stretch([26.0, 47.0], [-50.0, -32.0]);

    cove.hose(
        &cove.stretch([27.0, 49.0], [-26.0, 54.0]),
        [0.5, -0.5],
        [YELLOW; 2],
    );
    cove.hose(
        &cove.stretch([-50.0, 8.0], [-46.0, -31.0]),
        [-0.5, 0.45],
        [0x30B0E0; 2],
    );
    cove.hose(
        &cove.stretch([-33.0, -62.0], [7.0, -50.0]),
        [0.5, -0.3],
        [BLUE, WHITE],
    );

    cove.stand(
        &sands,
        3.5,
        &[
            toys::bucket,
            luggage::cool_box,
            toys::air_bed,
            luggage::beach_bag,
            toys::lifebuoy,
            luggage::radio,
        ],
        &[toys::shrimping_net, toys::oar],
    );
    cove.stand(
        &hills,
        5.5,
        &[
            garden::amphora,
            garden::watering_can,
            toys::bicycle,
            garden::flowerpot,
            luggage::hamper,
            toys::bucket,
        ],
        &[tools::rake, tools::broom],
    );
    cove.strew(&strand, 3.5, &[sheets::towel]);
    cove.strew(
        &lap,
        13.0,
        &[sheets::towel, sheets::towel, sheets::picnic_cloth],
    );
    cove.strew(
        &sands,
        5.0,
        &[
            toys::windbreak,
            toys::pinwheel,
            toys::balloons,
            toys::pinwheel,
        ],
    );
    cove.strew(
        &sands,
        2.6,
        &[
            clothes::flip_flops,
            picnic::pop_bottle,
            clothes::sun_hat,
            toys::rubber_duck,
            picnic::sun_cream,
            clothes::flipper,
            picnic::cola,
            clothes::flip_flops,
            picnic::ice_cream,
            clothes::sunglasses,
            garden::whelk,
        ],
    );
    cove.strew(
        &sands,
        1.35,
        &[
            toys::spade,
            garden::starfish,
            toys::frisbee,
            toys::bat,
            garden::starfish,
            picnic::melon_slice,
            toys::spade,
            sheets::book,
        ],
    );
    cove.strew(
        &hills,
        3.2,
        &[
            picnic::glass_bottle,
            picnic::apple,
            clothes::flip_flops,
            toys::tennis_ball,
            clothes::trainer,
            toys::bricks,
            picnic::pop_bottle,
            clothes::sun_hat,
        ],
    );
    cove.strew(
        &hills,
        2.1,
        &[
            sheets::newspaper,
            toys::crayon,
            toys::frisbee,
            sheets::plank,
            toys::spade,
            sheets::map,
            toys::crayon,
            picnic::fork,
        ],
    );

    cove.footprints(
        &cove.stretch([7.0, -50.0], [11.0, 2.0]),
        [-0.5, 0.4],
        Trace::Foot,
    );
    cove.footprints(
        &cove.stretch([9.0, -25.0], [26.0, 47.0]),
        [0.4, -0.4],
        Trace::Foot,
    );
    cove.footprints(
        &cove.stretch([-54.0, -34.0], [-2.0, -66.0]),
        [0.4, -0.3],
        Trace::Foot,
    );
    cove.footprints(
        &cove.stretch([-18.0, -67.0], [9.0, -18.0]),
        [-0.4, 0.3],
        Trace::Paw,
    );
    cove.ruts(
        &cove.stretch([-54.0, -34.0], [-33.0, -62.0]),
        1.5,
        LORRY_TREAD,
    );
    cove.leave_traces(&sands, 5.0, &[Trace::Damp, Trace::Shingle]);
    cove.leave_traces(
        &hills,
        4.5,
        &[
            Trace::Moss,
            Trace::Hopscotch,
            Trace::Shingle,
            Trace::Moss,
            Trace::ChalkSun,
            Trace::Damp,
        ],
    );
    cove.litter(
        &sands,
        6.5,
        &[
            Scrap::Scallop,
            Scrap::Scallop,
            Scrap::Mussel,
            Scrap::Seaweed,
            Scrap::Feather,
            Scrap::BottleCap,
        ],
    );
    cove.litter(
        &hills,
        6.0,
        &[
            Scrap::Blossom,
            Scrap::Blossom,
            Scrap::GreenLeaf,
            Scrap::GreenLeaf,
            Scrap::Twig,
            Scrap::Wrapper,
        ],
    );
    cove.gravel(&lap, 1.2, &[WHITE, 0xE8DCC8, 0xA8A8B0]);

    cove.plant(&hills, 9.0, &plants::agave);
    cove.sow(&green, 7.0, &[GRASS], MEADOW, 0.6);
    cove.sow(&green, 2.2, &[GRASS], POPPIES, 0.8);
    cove.sow(
        &cove.stretch([-50.0, -32.0], [4.0, -61.0]),
        5.0,
        &[DUNE],
        MARRAM,
        0.8,
    );
    cove.on_cliffs(110, [1.6, 8.0], &|random| rocks::ledge(random, LIMESTONE));
    cove.on_cliffs(100, [1.0, 7.0], &|random| {
        let radius = random.range(0.6, 1.2);
        plants::bush(random, BOUGAINVILLEA, radius)
    });
    horizon(cove);
}

fn horizon(cove: &mut Decorator) {
    for (arc, distance, height) in [
        ([8.0, 62.0], [190.0, 240.0], 46.0),
        ([72.0, 92.0], [215.0, 245.0], 17.0),
        ([104.0, 150.0], [195.0, 240.0], 33.0),
    ] {
        cove.backdrop(
            Range {
                texture: ISLES,
                arc,
                distance,
                height,
            }
            .peaks(),
        );
    }
    cove.backdrop(ferry().turned(115.0).at(135.0, 0.0, 62.0));
    for (point, yaw, color) in [
        ([27.0, -8.0], 30.0, YELLOW),
        ([31.0, -38.0], 100.0, BLUE),
        ([32.0, 22.0], 70.0, 0xFF60A0),
    ] {
        cove.afloat(point, yaw, beach::swim_ring(color).solid.scaled(1.6));
    }
}
