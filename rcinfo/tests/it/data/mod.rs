//! The data commands, on a small install of their own and on a whole one.

mod check;
mod convert;
mod gltf;
mod inspect;
mod mods;
mod races;
mod reading;
mod tutorial;
mod writing;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::scene::{
    Channel, GridShape, Influences, Instance, Mesh, Node, Role, Scene, Sequence, Spline, Surface,
    Texture, Transform,
};
use rccars_formats::slider::Sliders;
use rccars_formats::{AssetPath, pack};
use serde_json::Value;
use tempfile::TempDir;

use crate::Run;

const YARD: &str = "RCCarsDB/beach_1.sb";
const UPGRADES: &[u8] = b"Section Keys \"TIRES\"\r\n grip(float) = 1.5\r\nEnd\r\n";

/// A temporary folder to run in, with a packed install in its folder `my game`.
struct Sandbox(TempDir);

impl Sandbox {
    const GAME: &str = "my game";

    /// With the track `beach_1`, but no cars.
    fn new() -> Self {
        let sandbox = Self::without_tracks();
        sandbox.install("RCCarsDB/beach_1.sb", &track().to_bytes());
        sandbox
    }

    /// With a loose install in which races can be run: the proving ground, without music.
    fn with_yard() -> Self {
        static FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
            let install = rccars_demo::proving_ground();
            let paths = install.files().filter(|path| !path.is_in("Tracks"));
            let file = |path: &AssetPath| (path.to_string(), install.read(path.as_str()).unwrap());
            paths.map(file).collect()
        });
        let sandbox = Self(tempfile::tempdir().unwrap());
        for (path, content) in FILES.iter() {
            sandbox.install(path, content);
        }
        sandbox
    }

    fn without_tracks() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        let fog = Sliders::from_iter([
            ("Density", 6),
            ("ColorR", 10),
            ("ColorG", 20),
            ("ColorB", 30),
        ]);
        let packed = [
            ("Scripts/upgrades.ini", UPGRADES.to_vec()),
            ("Settings/fog_beach_1.ini", fog.to_text().unwrap()),
            (
                "Textures.1/sand.csi",
                Csi::encode(&picture(), PixelFormat::ARGB4444, Mips::Full).to_bytes(),
            ),
            ("TEXTURES.1/white.csi", Csi::white().to_bytes()),
        ];
        let sizes: Vec<_> = packed
            .iter()
            .map(|(path, bytes)| (AssetPath::new(path).unwrap(), bytes.len() as u64))
            .collect();
        let mut file = Vec::new();
        let mut contents = packed.into_iter();
        pack::write(&mut file, &sizes, |_| Ok(contents.next().unwrap().1)).unwrap();
        sandbox.install("RCCars.pack", &file);
        sandbox.install("RCCarsDB/stone.sb", &Scene::new([flag()]).to_bytes());
        sandbox
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn install(&self, name: &str, bytes: &[u8]) {
        self.write(&format!("{}/{name}", Self::GAME), bytes);
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn installed(&self, name: &str) -> Vec<u8> {
        self.read(&format!("{}/{name}", Self::GAME))
    }

    /// Every folder and link, and every file with its checksum.
    fn snapshot(&self) -> BTreeMap<PathBuf, Option<u32>> {
        let mut entries = BTreeMap::new();
        let mut folders = vec![self.path("")];
        while let Some(folder) = folders.pop() {
            for entry in folder.read_dir().unwrap() {
                let path = entry.unwrap().path();
                if path.is_dir() && !path.is_symlink() {
                    folders.push(path.clone());
                }
                let checksum = fs::read(&path).ok().map(|bytes| crc32fast::hash(&bytes));
                entries.insert(path, checksum);
            }
        }
        entries
    }

    /// Asserts that a run exits with 2 for `reason`, and leaves the disk as it was.
    #[track_caller]
    fn assert_refused(&self, arguments: &[&str], reason: &str) {
        let before = self.snapshot();
        let run = self.run(arguments);
        assert_eq!(run.status, 2, "{arguments:?}: {run:?}");
        assert!(run.stderr.contains(reason), "{arguments:?}: {run:?}");
        assert!(self.snapshot() == before, "{arguments:?} wrote something");
    }

    fn command(&self, game: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rcinfo"));
        command
            .current_dir(self.0.path())
            .arg(self.path(game))
            .args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Run {
        crate::run(&mut self.command(Self::GAME, arguments))
    }

    /// The JSON report of a run that must exit with `status`.
    #[track_caller]
    fn report(&self, status: i32, arguments: &[&str]) -> Value {
        let run = self.run(&[arguments, &["--json"]].concat());
        assert_eq!(run.status, status, "{run:?}");
        serde_json::from_str(&run.stdout).unwrap()
    }
}

/// Red and green over blue and nothing.
fn picture() -> Image {
    Image::new(
        2,
        2,
        vec![[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0; 4]],
    )
    .unwrap()
}

/// A level square of texture 0, from the origin to `side` metres along X and Z.
fn square(side: f32) -> Mesh {
    let mut mesh = Mesh::default();
    let [a, b, c, d] = [[0.0, 0.0], [0.0, side], [side, side], [side, 0.0]]
        .map(|[x, z]| mesh.add_position([x, 0.0, z]));
    for corners in [[a, b, c], [a, c, d]] {
        mesh.add_triangle(
            corners,
            &[(Role::BASE, 0, [[0.0, 0.25], [0.0, 1.0], [1.0, 1.0]])],
        );
    }
    mesh
}

/// Ten metres square of sand, two metres up.
fn track() -> Scene {
    let mut model = Node::model("beach_1")
        .with_children([
            Node::texture("sand", 0, Texture::default()).with_surface(Surface::Sand),
            Node::texture("lightmap", 1, Texture::embedding(&Csi::white())),
            Node::texture("lost", 2, Texture::default()),
            Node::group("all")
                .at(Transform::at([0.0, 2.0, 0.0]))
                .with_child(Node::mesh("the\nground", square(10.0))),
            Node::marker("cp_1", Transform::at([5.0, 2.5, 6.0])),
            Node::instance(
                "Player",
                Instance::new("Car1", ""),
                Transform::at([1.0, 2.3, 2.0]),
            ),
        ])
        .finished();
    model
        .build_collision(GridShape::default(), |_, _| true)
        .unwrap();
    Scene::new([model])
}

/// A model whose cloth follows a pole that turns once round in a second.
fn flag() -> Node {
    let mut cloth = square(1.0);
    cloth.skin = vec![Influences::new([(1, 25.0), (2, 75.0)]); 4];
    let up = Transform::at([0.0, 1.0, 0.0]);
    let turn = Node::animation(
        0,
        up,
        [Spline::new(
            Channel::ROTATION[1],
            [(0.0, 0.0), (1.0, 360.0)],
        )],
    );
    let pole = Node::group("pole").with_id(2).at(up).with_child(turn);
    Node::model("Flag")
        .with_children([
            Node::texture("sand", 0, Texture::default()),
            Node::mesh("cloth", cloth).with_id(1).with_child(pole),
            Node::sequence("Turn", 0, Sequence::new(30, 30)),
        ])
        .finished()
}
