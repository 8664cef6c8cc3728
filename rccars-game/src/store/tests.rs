//! Every version of every stored format has a sample, which must load without losing a value.
//! What the values mean is tested beside each format.

use toml::{Table, Value};

use super::document::Stored;
use super::installer::Receipt;
use super::players::Roster;
use super::saves::rule_set::Rules;
use super::*;
use crate::notices::Notices;

/// Opens `NAME-VERSION.toml` for every version of `T` up to the present one.
fn assert_samples_load_whole<T: Stored>(name: &str) {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    for version in 1..=T::VERSION {
        let file = format!("{name}-{version}.toml");
        let text = fs::read_to_string(samples.join(&file)).expect(&file);
        let mut sample: Table = text.parse().unwrap();
        assert_eq!(sample.remove("version"), Some(version.into()), "{file}");

        let mut notices = Notices::default();
        let document = Document::<T>::open(samples.join(&file), &mut notices);
        assert_eq!(notices.all(), "");
        let written = toml::to_string(document.value().unwrap()).unwrap();
        assert_holds_all_of(&written.parse().unwrap(), &sample, &file);
    }
}

/// Keys may differ in letter case, as the names of added cars are stored in lower case.
fn assert_holds_all_of(loaded: &Table, sample: &Table, place: &str) {
    for (key, expected) in sample {
        let place = format!("{place}: {key}");
        let found = loaded.get(key).or(loaded.get(&key.to_lowercase()));
        match (found, expected) {
            (Some(Value::Table(found)), Value::Table(expected)) => {
                assert_holds_all_of(found, expected, &place)
            }
            _ => assert_eq!(found, Some(expected), "{place}"),
        }
    }
}

#[test]
fn every_version_of_every_format_has_a_sample_that_loads_whole() {
    assert_samples_load_whole::<Options>("options");
    assert_samples_load_whole::<Player>("player");
    assert_samples_load_whole::<Roster>("roster");
    assert_samples_load_whole::<Rules>("rules");
    assert_samples_load_whole::<ModList>("mods");
    assert_samples_load_whole::<Receipt>("receipt");
}
