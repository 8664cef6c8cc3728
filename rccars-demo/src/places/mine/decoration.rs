//! What the miners have left at Rattlesnake Mine, and what flowers there.

use crate::scenery::horizon::Range;
use crate::scenery::{RED, SOOT, YELLOW, plants, rocks};
use crate::textures::*;
use crate::things::*;
use crate::track::Decorator;

pub(super) fn decorate(mine: &mut Decorator) {
    let lap = mine.lap();
    let town = mine.stretch([-60.0, -44.0], [-12.0, 0.0]);

    let open = mine.stretch([59.0, 19.0], [64.0, -10.0]);

    mine.tramway(&mine.stretch([67.0, -27.0], [38.0, 48.0]));
    mine.tramway(&mine.stretch([26.0, 46.0], [0.3, 15.0]));
    mine.tramway(&mine.stretch([0.2, -15.0], [7.0, -50.0]));
    mine.hose(
        &mine.stretch([-20.0, -2.0], [29.0, -10.0]),
        [-0.5, 0.5],
        [RED, YELLOW],
    );
    mine.hose(
        &mine.stretch([33.0, -17.0], [66.0, -33.0]),
        [0.3, -0.4],
        [0x28A8C8; 2],
    );
    mine.hose(
        &mine.stretch([6.0, -54.0], [-38.0, -59.0]),
        [0.5, -0.4],
        [RED, SOOT],
    );

    mine.stand(
        &lap,
        5.0,
        &[
            luggage::keg,
            relics::cartwheel,
            luggage::explosives,
            clothes::boots,
            relics::lantern,
            luggage::toolbox,
            toys::guitar,
            luggage::jerrycan,
        ],
        &[tools::shovel, tools::pickaxe],
    );
    mine.strew(&lap, 17.0, &[sheets::serape]);
    mine.strew(
        &town,
        3.5,
        &[sheets::doormat, sheets::poster, sheets::number_plate],
    );

    mine.strew(
        &lap,
        2.9,
        &[
            relics::dynamite,
            picnic::glass_bottle,
            clothes::cowboy_hat,
            picnic::beans,
            relics::crystals,
            relics::gold_pan,
            picnic::mug,
            clothes::hard_hat,
            picnic::glass_bottle,
            picnic::frying_pan,
        ],
    );
    mine.strew(
        &lap,
        1.7,
        &[
            tools::horseshoe,
            sheets::plank,
            tools::hammer,
            relics::bone,
            sheets::poster,
            |random| dropped(tools::shovel(random)).scaled(0.8),
            tools::saw,
            sheets::plank,
            |random| dropped(tools::pickaxe(random)).scaled(0.8),
            tools::spanner,
        ],
    );

    mine.footprints(&town, [0.4, -0.4], Trace::Boot);
    mine.footprints(
        &mine.stretch([56.0, 32.0], [8.0, 36.0]),
        [0.4, -0.4],
        Trace::Boot,
    );
    mine.footprints(
        &mine.stretch([29.0, -10.0], [61.0, -42.0]),
        [-0.4, 0.4],
        Trace::Paw,
    );
    mine.ruts(
        &mine.stretch([6.0, -54.0], [-55.0, -21.0]),
        1.7,
        LORRY_TREAD,
    );
    mine.ruts(
        &mine.stretch([-52.0, -18.0], [29.0, -10.0]),
        1.7,
        LORRY_TREAD,
    );
    mine.leave_traces(
        &lap,
        4.5,
        &[Trace::RedDust, Trace::Shingle, Trace::RedDust, Trace::Damp],
    );
    mine.litter(&town, 2.5, &[Scrap::Card, Scrap::Card, Scrap::Coin]);
    mine.litter(
        &lap,
        3.5,
        &[
            Scrap::Twig,
            Scrap::Twig,
            Scrap::Straw,
            Scrap::Feather,
            Scrap::GreenLeaf,
            Scrap::BottleCap,
        ],
    );
    mine.gravel(
        &lap,
        2.2,
        &[0xC86848, 0x985050, 0xF4E8D8, 0x808090, 0x48C8C0],
    );

    mine.plant(&open, 4.5, &plants::agave);
    mine.sow(&open, 4.0, &[CRACKED_CLAY], MARRAM, 0.65);
    mine.sow(&open, 2.4, &[CRACKED_CLAY], DESERT_FLOWERS, 0.72);
    mine.on_cliffs(170, [1.8, 11.0], &|random| rocks::ledge(random, SANDSTONE));
    mine.backdrop(
        Range {
            texture: MESAS,
            arc: [0.0, 360.0],
            distance: [170.0, 235.0],
            height: 82.0,
        }
        .mesas(),
    );
}
