//! The names and descriptions of the built-in game. The engine has its own words for the rest.

use rccars_formats::text::Table;

use crate::Registry;

/// Marks a text for the engine's catalogue, which translates this table.
macro_rules! msgid {
    ($text:literal $(,)?) => {
        $text
    };
}

/// By track number: the name and a description.
const TRACKS: [(u32, &str, &str); 4] = [
    (
        1,
        msgid!("Gull Cove"),
        msgid!("Noon at the seaside. Mind the bathers, the crabs and the tide."),
    ),
    (
        5,
        msgid!("Rattlesnake Mine"),
        msgid!("Planks, dust and deep sand at the bottom of a canyon."),
    ),
    (
        6,
        msgid!("Pine Point Camp"),
        msgid!("A quiet campsite, but for the coast road and the dog."),
    ),
    (
        10,
        msgid!("Sundown Battery"),
        msgid!("An army shore at dusk. The sentries do not like toys."),
    ),
];

const CARS: [(&str, &str); 3] = [
    (
        msgid!("Dune Bruiser"),
        msgid!(
            "A monster truck on the biggest wheels. The slowest of the three, and the one to learn on."
        ),
    ),
    (
        msgid!("Sand Hornet"),
        msgid!("The fastest of the three, with the most grip but the smallest boost tank."),
    ),
    (
        msgid!("Iron Mule"),
        msgid!("Six wheels and the biggest boost tank. The second fastest over a lap."),
    ),
];

/// The first id of each kind of part, its three names, and what it does.
const PARTS: [(u32, [&str; 3], &str); 3] = [
    (
        40112,
        [msgid!("Fizz"), msgid!("Fizz Twin"), msgid!("Fizz Max")],
        msgid!("Refills the boost tank sooner."),
    ),
    (
        40140,
        [
            msgid!("Tuned pipe"),
            msgid!("Race pipe"),
            msgid!("Works pipe"),
        ],
        msgid!("More speed and a harder pull."),
    ),
    (
        40170,
        [msgid!("Ribbed"), msgid!("Block tread"), msgid!("Soft claw")],
        msgid!("More grip in corners and on slopes."),
    ),
];

/// Runs of texts, each from its first id.
const LISTS: [(u32, &[&str]); 4] = [
    (2, &["English"]),
    (
        40220,
        &[
            msgid!("Bruiser ghost"),
            msgid!("Hornet ghost"),
            msgid!("Mule ghost"),
        ],
    ),
    (
        40500,
        &[
            msgid!("Ziggy"),
            msgid!("Big Moe"),
            msgid!("Sprocket"),
            msgid!("Minnow"),
            msgid!("Poppy"),
            msgid!("Hex"),
            msgid!("Skip"),
            msgid!("Player"),
        ],
    ),
    (
        40550,
        &[
            msgid!("Flat battery"),
            msgid!("Rookie"),
            msgid!("Kerb hopper"),
            msgid!("Puddle jumper"),
            msgid!("Dust raiser"),
            msgid!("Contender"),
            msgid!("Ace"),
            msgid!("Daredevil"),
            msgid!("Champion"),
            msgid!("Legend"),
        ],
    ),
];

pub(super) fn register(registry: &mut Registry) {
    registry.file("Language/Game/english.tbl", |_| table().to_bytes());
}

fn table() -> Table {
    let mut texts = Vec::new();
    for (first, list) in LISTS {
        texts.extend((first..).zip(list.iter().copied()));
    }
    for (number, name, description) in TRACKS {
        texts.extend([(39_999 + number, name), (40_019 + number, description)]);
    }
    for (car, (name, description)) in (0..).zip(CARS) {
        texts.extend([(40_100 + 4 * car, name), (40_102 + 4 * car, description)]);
        for (first, names, effect) in PARTS {
            texts
                .extend((first + 6 * car..).zip(names.into_iter().flat_map(|name| [name, effect])));
        }
    }
    let mut table = Table::new(b"English");
    table.texts = texts
        .into_iter()
        .map(|(id, text)| (id, text.into()))
        .collect();
    table
}
