//! Which replays and ghosts belong to a track.

use rccars_formats::Warnings;
use rccars_formats::scene::{Node, NodeKind, Scene};

const FOLDER: &str = "rccars";
const PROPERTY: &str = "replaces";
/// Programs look for the saved ghosts of each.
const MOST_EARLIER: usize = 256;

/// The data that a track was loaded from, and the earlier data that it stands in for.
///
/// A replay or a ghost is for one scene file. A scene that is changed in looks alone can keep them
/// by naming the files that it replaces, in a node made by [`Lineage::replacing`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lineage {
    fingerprint: u64,
    earlier: Vec<u64>,
}

impl Lineage {
    /// A folder for the top of a track's scene, which lists the fingerprints that it replaces.
    pub fn replacing(fingerprints: &[u64]) -> Node {
        let words: Vec<_> = fingerprints.iter().map(|id| format!("{id:016x}")).collect();
        Node::folder(FOLDER).with_property(PROPERTY, words.join(" "))
    }

    pub(crate) fn first(fingerprint: u64) -> Self {
        Self {
            fingerprint,
            earlier: Vec::new(),
        }
    }

    /// `scene` is from the file at `path`, which has this `fingerprint`.
    pub(crate) fn of(scene: &Scene, fingerprint: u64, path: &str, warnings: &mut Warnings) -> Self {
        let is_list = |node: &&Node| node.kind == NodeKind::Folder && node.is_named(FOLDER);
        let lists = scene.root.children.iter().filter(is_list);
        let mut words = lists
            .filter_map(|list| list.property(PROPERTY))
            .flat_map(|list| list.value.split_whitespace());
        let mut lineage = Self::first(fingerprint);
        for word in words.by_ref().take(MOST_EARLIER) {
            match u64::from_str_radix(word, 16) {
                Ok(earlier) => lineage.earlier.push(earlier),
                Err(_) => warnings.warn(format_args!(
                    "{path}: `{word:.20}` in `{PROPERTY}` is no fingerprint; ignoring it"
                )),
            }
        }
        if words.next().is_some() {
            warnings.warn(format_args!(
                "{path}: `{PROPERTY}` has over {MOST_EARLIER} fingerprints; ignoring the rest"
            ));
        }
        lineage
    }

    /// The XXH3 of the scene file, which new replays and ghosts carry. It does not depend on how
    /// the engine reads that file, so they outlast a change to the loader.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The fingerprints whose replays and ghosts play on this track, its own first.
    pub fn accepted(&self) -> impl Iterator<Item = u64> {
        std::iter::once(self.fingerprint).chain(self.earlier.iter().copied())
    }

    pub(crate) fn extend(&mut self, fingerprints: &[u64]) {
        for &fingerprint in fingerprints {
            if !self.accepts(fingerprint) {
                self.earlier.push(fingerprint);
            }
        }
    }

    pub(crate) fn accepts(&self, fingerprint: u64) -> bool {
        self.accepted().any(|accepted| accepted == fingerprint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(list: Node) -> (Vec<u64>, Vec<String>) {
        let mut warnings = Warnings::new();
        let lineage = Lineage::of(&Scene::new([list]), 7, "a.sb", &mut warnings);
        let warnings = warnings.iter().map(str::to_owned).collect();
        (lineage.accepted().collect(), warnings)
    }

    #[test]
    fn the_list_is_hexadecimal_words_in_a_folders_property() {
        let list = Node::folder("rccars").with_property("replaces", "00000000000000ff");
        assert_eq!(Lineage::replacing(&[255]), list);
        assert_eq!(read(list), (vec![7, 255], vec![]));
        assert_eq!(read(Node::folder("other")), (vec![7], vec![]));
    }

    #[test]
    fn a_wrong_word_or_too_long_a_list_is_a_warning() {
        let (accepted, warnings) = read(Node::folder("RCCars").with_property("Replaces", "x 1A"));
        assert_eq!(accepted, [7, 26]);
        assert!(matches!(&warnings[..], [only] if only.contains("a.sb: `x`")));

        let (accepted, warnings) = read(Lineage::replacing(&[1; 300]));
        assert_eq!((accepted.len(), warnings.len()), (1 + MOST_EARLIER, 1));
    }
}
