//! What soldiers and the tide have left at Sundown Battery, and what lies at anchor off it.

use crate::scenery::horizon::{Range, sea_fort, warship};
use crate::scenery::{RED, SOOT, WHITE, YELLOW, army, beach, rocks};
use crate::textures::*;
use crate::things::*;
use crate::track::Decorator;

pub(super) fn decorate(battery: &mut Decorator) {
    let lap = battery.lap();
    let apron = battery.stretch([27.0, 55.0], [44.0, -19.0]);
    let shore = battery.stretch([-14.0, -68.0], [-28.0, 58.0]);
    let heaths = [
        battery.stretch([44.0, -19.0], [-14.0, -68.0]),
        battery.stretch([-28.0, 58.0], [27.0, 55.0]),
    ];

    battery.lay_band(&apron, 0.5, HAZARD_STRIPES);
    battery.lay_band(
        &battery.stretch([-23.0, -65.0], [-28.0, -38.0]),
        2.0,
        STEEL_MATTING,
    );
    battery.lay_band(
        &battery.stretch([2.0, 7.0], [-24.0, 28.0]),
        2.0,
        STEEL_MATTING,
    );
    battery.hose(
        &battery.stretch([40.0, 40.0], [42.0, -12.0]),
        [0.2, 0.6],
        [RED; 2],
    );
    battery.hose(
        &battery.stretch([50.0, -57.0], [8.0, -58.0]),
        [-0.5, 0.5],
        [YELLOW, SOOT],
    );
    battery.hose(
        &battery.stretch([-27.0, -36.0], [3.0, -7.0]),
        [0.4, -0.5],
        [0x28A8A0; 2],
    );
    battery.hose(
        &battery.stretch([-24.0, 28.0], [-24.0, 60.0]),
        [-0.5, 0.4],
        [RED, WHITE],
    );

    battery.stand(
        &lap,
        4.0,
        &[
            luggage::jerrycan,
            luggage::ammunition_box,
            clothes::boots,
            toys::lifebuoy,
            luggage::kitbag,
            relics::fire_extinguisher,
            luggage::toolbox,
            relics::lantern,
        ],
        &[tools::shovel, toys::oar, tools::broom],
    );
    battery.strew(&lap, 30.0, &[sheets::groundsheet]);
    battery.strew(&shore, 9.0, &[toys::lifebuoy_adrift, sheets::map]);
    battery.strew(
        &apron,
        1.0,
        &[
            tools::spanner,
            tools::screwdriver,
            sheets::newspaper,
            tools::hammer,
            relics::cartridge,
            sheets::number_plate,
            tools::saw,
        ],
    );
    battery.strew(
        &apron,
        2.2,
        &[
            picnic::mug,
            tools::torch,
            clothes::hard_hat,
            picnic::cola,
            relics::shell_case,
        ],
    );
    battery.strew(
        &shore,
        2.0,
        &[
            garden::net_float,
            clothes::steel_helmet,
            picnic::glass_bottle,
            relics::shell_case,
            garden::net_float,
            relics::canteen,
            garden::whelk,
            picnic::beans,
        ],
    );
    battery.strew(
        &shore,
        1.4,
        &[
            sheets::plank,
            garden::starfish,
            relics::cartridge,
            sheets::newspaper,
            |random| dropped(toys::oar(random)).scaled(0.8),
            garden::starfish,
            sheets::plank,
            |random| dropped(tools::shovel(random)).scaled(0.8),
        ],
    );
    for heath in &heaths {
        battery.strew(
            heath,
            3.2,
            &[
                clothes::steel_helmet,
                relics::binoculars,
                picnic::beans,
                relics::shell_case,
                relics::canteen,
                picnic::mug,
                tools::torch,
            ],
        );
        battery.strew(
            heath,
            1.6,
            &[
                relics::cartridge,
                sheets::map,
                sheets::plank,
                relics::cartridge,
                picnic::fork,
                tools::spanner,
            ],
        );
        battery.ruts(heath, 1.8, LORRY_TREAD);
        battery.leave_traces(
            heath,
            4.5,
            &[Trace::EveningPuddle, Trace::Moss, Trace::Shingle],
        );
        battery.litter(
            heath,
            4.5,
            &[Scrap::Straw, Scrap::Twig, Scrap::Sprig, Scrap::Card],
        );
    }

    battery.barbed_wire(&battery.stretch([-14.0, -68.0], [-24.0, -33.0]), 1.1);
    battery.barbed_wire(&battery.stretch([3.0, -9.0], [-22.0, 27.0]), -1.1);
    battery.barbed_wire(&battery.stretch([-33.0, 37.0], [-28.0, 58.0]), -1.1);
    battery.ruts(
        &battery.stretch([-28.0, -38.0], [2.0, 7.0]),
        1.8,
        LORRY_TREAD,
    );
    battery.ruts(
        &battery.stretch([-24.0, 28.0], [-28.0, 58.0]),
        1.8,
        LORRY_TREAD,
    );
    battery.footprints(&shore, [0.55, -0.55], Trace::Boot);
    battery.leave_traces(
        &apron,
        4.0,
        &[
            Trace::Oil,
            Trace::EveningPuddle,
            Trace::Manhole,
            Trace::Damp,
        ],
    );
    battery.leave_traces(
        &shore,
        3.0,
        &[
            Trace::Damp,
            Trace::Shingle,
            Trace::EveningPuddle,
            Trace::Shingle,
        ],
    );
    battery.litter(
        &apron,
        2.5,
        &[
            Scrap::Washer,
            Scrap::Straw,
            Scrap::Card,
            Scrap::BottleCap,
            Scrap::YellowLeaf,
        ],
    );
    battery.litter(
        &shore,
        6.5,
        &[
            Scrap::Seaweed,
            Scrap::Seaweed,
            Scrap::Mussel,
            Scrap::Scallop,
            Scrap::Feather,
        ],
    );
    battery.gravel(&lap, 1.0, &[0x787C90, 0xB8B4B0]);
    battery.gravel(&shore, 2.0, &[0x787C90, 0xE8D8C0, WHITE]);

    battery.sow(&lap, 3.6, &[DRY_GRASS], MARRAM, 0.65);
    battery.sow(&lap, 2.0, &[DRY_GRASS], HEATHER, 0.6);
    battery.sow(&shore, 4.0, &[GREY_SAND], MARRAM, 0.75);
    battery.on_cliffs(150, [1.0, 5.0], &|random| rocks::columns(random, BASALT));
    offshore(battery);
}

fn offshore(battery: &mut Decorator) {
    for (arc, distance, height) in [
        ([-190.0, -128.0], [190.0, 240.0], 36.0),
        ([-62.0, 5.0], [180.0, 240.0], 52.0),
    ] {
        battery.backdrop(
            Range {
                texture: SKERRIES,
                arc,
                distance,
                height,
            }
            .peaks(),
        );
    }
    battery.backdrop(warship().turned(70.0).at(-150.0, 0.0, 42.0));
    battery.backdrop(warship().turned(-60.0).at(-150.0, 0.0, -112.0));
    for [x, z] in [[-112.0, -52.0], [-128.0, -40.0], [-104.0, 86.0]] {
        battery.backdrop(sea_fort().turned(x * z).at(x, 0.0, z));
    }
    battery.afloat([-20.0, -3.0], 70.0, army::landing_craft());
    for point in [
        [-22.0, 8.0],
        [-24.0, -13.0],
        [-50.0, -52.0],
        [-44.0, 20.0],
        [-54.0, -64.0],
    ] {
        battery.afloat(point, 9.0 * point[0], army::sea_mine());
    }
    for point in [[-36.0, 12.0], [-56.0, 36.0]] {
        battery.afloat(point, 0.0, beach::buoy().detail);
    }
}
