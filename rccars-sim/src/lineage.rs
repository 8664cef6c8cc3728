//! Which replays and ghosts belong to a track.

use rccars_formats::Warnings;
use rccars_formats::scene::{Node, NodeKind};
use rccars_physics::{Track, Vec3};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

use crate::route::Route;
use crate::scenes::Scenes;

const FOLDER: &str = "rccars";
const PROPERTY: &str = "replaces";
/// The most fingerprints that a scene may replace. It is limited because the game looks for saved
/// ghosts under each.
const MOST_EARLIER: usize = 256;

/// The two hashes by which a replay or a ghost identifies its track. A match of either is enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TrackStamp {
    /// The [fingerprint](Lineage::fingerprint), which stays the same when the track is repainted.
    pub(crate) fingerprint: u64,
    /// The XXH3 of the scene's file, which stays the same when the engine changes how it reads that
    /// file.
    pub(crate) file_hash: u64,
}

/// Files of version 1 have only the hash of the scene's file.
impl From<u64> for TrackStamp {
    fn from(file_hash: u64) -> Self {
        Self {
            fingerprint: file_hash,
            file_hash,
        }
    }
}

/// The fingerprint of a track's course, and those of the earlier courses that it replaces.
///
/// A replay or a ghost belongs to one course, which is the solid ground and the route. After a
/// harmless change to its course, a scene can keep its replays and ghosts by listing the old
/// fingerprint in a node made by [`Lineage::replacing`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lineage {
    stamp: TrackStamp,
    earlier: Vec<u64>,
}

impl Lineage {
    /// A folder for the top of a track's scene, which lists the fingerprints that it replaces.
    pub fn replacing(fingerprints: &[u64]) -> Node {
        let words: Vec<_> = fingerprints.iter().map(|id| format!("{id:016x}")).collect();
        Node::folder(FOLDER).with_property(PROPERTY, words.join(" "))
    }

    pub(crate) fn new(
        track: &Track,
        route: Option<&Route>,
        scenes: &Scenes,
        warnings: &mut Warnings,
    ) -> Self {
        let path = &scenes.path;
        let is_list = |node: &&Node| node.kind == NodeKind::Folder && node.is_named(FOLDER);
        let lists = scenes.track.root.children.iter().filter(is_list);
        let mut words = lists
            .filter_map(|list| list.property(PROPERTY))
            .flat_map(|list| list.value.split_whitespace());
        let fingerprint = fingerprint(track, route);
        let mut lineage = Self {
            stamp: TrackStamp {
                fingerprint,
                file_hash: scenes.file_hash.unwrap_or(fingerprint),
            },
            earlier: Vec::new(),
        };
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

    /// A hash of the solid triangles, their surfaces and the route. Pictures, names and the order
    /// of the faces are not in it.
    pub fn fingerprint(&self) -> u64 {
        self.stamp.fingerprint
    }

    /// The fingerprints whose replays and ghosts play on this track: its own, the XXH3 of its
    /// scene's file, and then those that it replaces.
    pub fn accepted(&self) -> impl Iterator<Item = u64> {
        [self.stamp.fingerprint, self.stamp.file_hash]
            .into_iter()
            .chain(self.earlier.iter().copied())
    }

    /// What new replays and ghosts carry.
    pub(crate) fn stamp(&self) -> TrackStamp {
        self.stamp
    }

    pub(crate) fn extend(&mut self, fingerprints: &[u64]) {
        for &fingerprint in fingerprints {
            if !self.accepts(fingerprint.into()) {
                self.earlier.push(fingerprint);
            }
        }
    }

    pub(crate) fn accepts(&self, stamp: TrackStamp) -> bool {
        self.accepted()
            .any(|known| known == stamp.fingerprint || known == stamp.file_hash)
    }
}

/// Stored files carry this hash, so its input is written out by hand. Deriving it would let a
/// change to a type change the hash.
fn fingerprint(track: &Track, route: Option<&Route>) -> u64 {
    // Adding zero turns -0 into 0.
    let bytes = |point: Vec3| [point.x, point.y, point.z].map(|part| (part + 0.0).to_le_bytes());

    // Another texture may put a face in another mesh, so the faces' hashes are summed.
    let mut ground = 0_u64;
    for triangle in track.triangles() {
        let mut corners = triangle.corners.map(bytes);
        corners.sort_unstable();
        let surface = triangle
            .surface
            .map_or(0, |surface| xxh3_64(surface.name().as_bytes()));
        ground = ground.wrapping_add(xxh3_64_with_seed(
            corners.as_flattened().as_flattened(),
            surface,
        ));
    }

    let mut hasher = Xxh3::with_seed(ground);
    for point in route.map_or(&[][..], Route::points) {
        hasher.update(bytes(point.position).as_flattened());
        hasher.update(&[point.is_checkpoint.into()]);
    }
    hasher.digest()
}

#[cfg(test)]
mod tests {
    use rccars_formats::catalog::CarModel;
    use rccars_formats::recording::{Drive, Frame};
    use rccars_formats::scene::{Mesh, Role, Scene, Texture, Transform};
    use rccars_formats::{Install, MemorySource};
    use rccars_physics::{Surface, TrackBuilder};

    use super::*;
    use crate::fixture::ground;
    use crate::ghost::Venue;
    use crate::{Assets, Ghost, GhostError};

    /// What a scene whose file has the hash 7 accepts besides its own fingerprint, and the warnings.
    fn read(list: Node) -> (Vec<u64>, Vec<String>) {
        let scenes = Scenes {
            track: Scene::new([list]),
            path: "a.sb".into(),
            file_hash: Some(7),
            ..Scenes::default()
        };
        let mut warnings = Warnings::new();
        let lineage = Lineage::new(&ground().build(), None, &scenes, &mut warnings);
        let warnings = warnings.iter().map(str::to_owned).collect();
        (lineage.accepted().skip(1).collect(), warnings)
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

    /// One triangle `height` metres up that shows the picture `paint`, with two checkpoints that are
    /// `length` metres apart.
    fn install(paint: &str, height: f32, length: f32) -> Install {
        let corners = vec![[0.0, height, 0.0], [0.0, height, 50.0], [50.0, height, 0.0]];
        let mut mesh = Mesh::new(corners, Vec::new(), Vec::new());
        mesh.add_triangle([0, 1, 2], &[(Role::BASE, 0, [[0.0; 2]; 3])]);
        let mut model = Node::model("track")
            .with_child(Node::texture(paint, 0, Texture::default()))
            .with_child(Node::mesh("ground", mesh))
            .finished();
        model
            .build_collision(Default::default(), |_, _| true)
            .unwrap();
        let scene = Scene::new([
            model,
            Node::marker("cp_1", Transform::IDENTITY),
            Node::marker("cp_2", Transform::at([0.0, 0.0, length])),
        ]);
        let files = MemorySource::new()
            .with("RCCarsDB/beach_1.sb", scene.to_bytes())
            .and_then(|files| files.with("RCCarsDB/Car.sb", Scene::default().to_bytes()));
        Install::from_source(files.unwrap())
    }

    fn track(paint: &str, height: f32, length: f32) -> Assets {
        Assets::load(
            &install(paint, height, length),
            "beach_1",
            &mut Warnings::new(),
        )
        .unwrap()
    }

    fn ghost(stamp: TrackStamp) -> Ghost {
        Ghost::new(
            Drive::new(
                CarModel::Buggy,
                vec![Frame {
                    time: 1.0,
                    ..Frame::default()
                }],
            ),
            0,
            Venue {
                stamp: Some(stamp),
                ..Venue::default()
            },
        )
    }

    #[test]
    fn a_ghost_that_knows_only_the_old_file_is_raced_on_a_repaint_that_also_accepts_that() {
        // Files of version 1 have only this hash.
        let file_hash = track("sand", 0.0, 20.0).lineage().stamp().file_hash;
        let bytes = ghost(file_hash.into()).to_bytes();
        let repainted = install("snow", 0.0, 20.0);
        let warnings = &mut Warnings::new();
        assert!(matches!(
            Ghost::from_file(&repainted, &bytes, warnings),
            Err(GhostError::UnknownTrack)
        ));
        let ghost =
            Ghost::from_file_accepting(&repainted, &bytes, |_| vec![file_hash], warnings).unwrap();
        assert_eq!(ghost.track().unwrap().name(), "beach_1");
    }

    #[test]
    fn a_repaint_keeps_the_fingerprint_and_the_ghosts_but_another_course_does_not() {
        let stamp = track("sand", 0.0, 20.0).lineage().stamp();
        for (other, is_same) in [
            (track("snow", 0.0, 20.0), true),
            (track("sand", 0.01, 20.0), false),
            (track("sand", 0.0, 20.01), false),
        ] {
            assert_ne!(other.lineage().stamp().file_hash, stamp.file_hash);
            assert_eq!(other.lineage().fingerprint() == stamp.fingerprint, is_same);
            assert_eq!(ghost(stamp).fits(&other), is_same);
        }
    }

    #[test]
    fn a_ghost_of_the_first_format_fits_the_very_file_that_it_was_made_on() {
        let assets = track("sand", 0.0, 20.0);
        let ghost = ghost(assets.lineage().stamp().file_hash.into());
        assert!(ghost.fits(&assets));
        assert!(!ghost.fits(&track("snow", 0.0, 20.0)));
    }

    #[test]
    fn the_fingerprint_goes_by_surfaces_but_not_by_the_order_of_faces() {
        let of = |faces: [([Vec3; 3], Surface); 2]| {
            let add =
                |track: TrackBuilder, (corners, surface)| track.triangle(corners, Some(surface));
            fingerprint(
                &faces.into_iter().fold(TrackBuilder::new(), add).build(),
                None,
            )
        };
        let [a, b, c, d] = [Vec3::zeros(), Vec3::z(), Vec3::x(), -Vec3::z()];
        let first = of([([a, b, c], Surface::Sand), ([a, c, d], Surface::Grass)]);
        assert_eq!(
            of([([c, d, a], Surface::Grass), ([b, c, a], Surface::Sand)]),
            first
        );
        assert_ne!(
            of([([a, b, c], Surface::Grass), ([a, c, d], Surface::Sand)]),
            first
        );
    }
}
