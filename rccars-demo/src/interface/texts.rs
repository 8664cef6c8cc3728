//! The names and descriptions of the built-in game. The engine has its own words for the rest.

use rccars_formats::text::Table;

use crate::Registry;

/// By track number: the name and a description.
const TRACKS: [(u32, &str, &str); 4] = [
    (
        1,
        "Gull Cove",
        "Noon at the seaside. Mind the bathers, the crabs and the tide.",
    ),
    (
        5,
        "Rattlesnake Mine",
        "Planks, dust and deep sand at the bottom of a canyon.",
    ),
    (
        6,
        "Pine Point Camp",
        "A quiet campsite, but for the coast road and the dog.",
    ),
    (
        10,
        "Sundown Battery",
        "An army shore at dusk. The sentries do not like toys.",
    ),
];

const CARS: [(&str, &str); 3] = [
    ("Dune Bruiser", "A monster truck that forgives most things."),
    (
        "Sand Hornet",
        "The fastest of the three, and the easiest to upset.",
    ),
    (
        "Iron Mule",
        "Six wheels and a big turbo tank. Slow, but hard to stop.",
    ),
];

/// The first id of each kind of part, its three names, and what it does.
const PARTS: [(u32, [&str; 3], &str); 3] = [
    (
        40112,
        ["Fizz", "Fizz Twin", "Fizz Max"],
        "Refills the turbo tank sooner.",
    ),
    (
        40140,
        ["Tuned pipe", "Race pipe", "Works pipe"],
        "More speed and a harder pull.",
    ),
    (
        40170,
        ["Ribbed", "Block tread", "Soft claw"],
        "More grip in corners and on slopes.",
    ),
];

/// Runs of texts, each from its first id.
const LISTS: [(u32, &[&str]); 4] = [
    (2, &["English"]),
    (40220, &["Bruiser ghost", "Hornet ghost", "Mule ghost"]),
    (
        40500,
        &[
            "Ziggy", "Big Moe", "Sprocket", "Minnow", "Poppy", "Hex", "Skip", "Player",
        ],
    ),
    (
        40550,
        &[
            "Flat battery",
            "Rookie",
            "Kerb hopper",
            "Puddle jumper",
            "Dust raiser",
            "Contender",
            "Ace",
            "Daredevil",
            "Champion",
            "Legend",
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
