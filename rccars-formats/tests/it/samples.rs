//! A small file of every format, from the crate's own writers. The fuzzers start from these too.

use rccars_formats::antenna::{self, AntennaTable};
use rccars_formats::catalog::CarModel;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::curve::Polyline;
use rccars_formats::document::{Document, Format};
use rccars_formats::options::{Options, Record, Value};
use rccars_formats::player::Player;
use rccars_formats::recording::{
    Drive, FlightKey, FlightPath, Frame, RoadKey, RoadPath, Step, Walk,
};
use rccars_formats::scene::{
    Channel, GridShape, Influences, Instance, Mesh, Node, Role, Scene, Sequence, Sound,
    SoundChannel, Spline, Surface, Texture, Transform, Volume,
};
use rccars_formats::slider::Sliders;
use rccars_formats::sound_table;
use rccars_formats::text::Table;

pub(crate) const SLIDERS: &str = "// a made-up group
Key \"topSpeed\"
Values 1 100 40

Key \"posX\"
Values 0 1000 350
Mask float
FValues -100.000000 900.000000

Key \"gap\"
Values 0 200 25 // 30, -8, 0, 6

Key \"DON\"T TOUCH BELOW\"
Values 0 1 0

Key \"climb.bspl\"
Mask spline

Key \"rate\"
Values 1 100 151

Key \"gap\"
Values 0 1000 90
";

pub(crate) const SCRIPT: &str = r#"#define FAST  1
#define TOUGH 4      // to the end of the line

Section Keys "Sample-1"
 count(int) = 3 // trailing
 AI1Races(int) = FAST + TOUGH
 AI1Path (string) = "dunes\over1"
 mass(float)  = 0.25
 Table (float[4]) = 0.80, 0.97, 1.11, 1.24
// Table (float[4]) = 1, 1, 1, 1
End // Section
"#;

pub(crate) const COMMANDS: &str = "Set ZeroSpeed 20
TrackMP  map   \"Song A.mp3\" cycle 1
100  LoadMap \"Country_3\" \"DemoEntry\"
0 Set \"A\" = \"B\"
";

pub(crate) const SPLINE: &str = "2\n0 0\n2 4\n8 10\n10 10\n10 10\n12 10\n18 6\n20 4\n0 0\n";

/// A scene with every kind of node and every kind of chunk.
pub(crate) fn scene() -> Scene {
    let mut ground = Mesh::default();
    let corners =
        [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]].map(|at| ground.add_position(at));
    let uvs = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]];
    ground.add_triangle(corners, &[(Role::BASE, 0, uvs), (Role::LIGHTMAP, 1, uvs)]);
    ground.add_triangle(corners, &[]);
    ground.skin = vec![Influences::new([(1, 50.0), (2, 50.0)]); 3];
    let wave = Node::animation(
        0,
        Transform::IDENTITY,
        [Spline::new(Channel::ROTATION[2], [(0.0, 0.0), (0.5, 90.0)])],
    );
    let bone = Node::group("bone")
        .with_id(2)
        .at(Transform::at([0.0, 1.0, 0.0]))
        .with_child(wave);
    let mut model = Node::model("track")
        .with_children([
            Node::texture("sand", 0, Texture::default()).with_surface(Surface::Sand),
            Node::texture("lightmap", 1, Texture::embedding(&Csi::white())),
            Node::mesh("ground", ground).with_id(1).with_child(bone),
            Node::sequence("Wave", 0, Sequence::new(15, 30)),
            Node::marker("cp_1", Transform::at([1.0, 2.0, 3.0])).with_property("width", 8),
            Node::volume(
                "box",
                Volume::prism(0.0, 2.0, &[[0.0, 0.0], [2.0, 2.0], [0.0, 4.0], [-2.0, 2.0]]),
            ),
            Node::instance(
                "Player",
                Instance::new("Car1", "Car"),
                Transform::IDENTITY.facing(90.0),
            )
            .with_child(Node::script("Params", "Section Keys \"Path\"\r\nEnd\r\n")),
            Node::sound_channel("noise", SoundChannel::new(30.0, 8.0))
                .with_child(Node::sound("wind", Sound::new(5, 350))),
        ])
        .finished();
    model
        .build_collision(GridShape::Fitted([2.0, 3.0, 2.0]), |_, _| true)
        .unwrap();
    Scene::new([model])
}

pub(crate) fn files() -> Vec<(Format, Vec<u8>)> {
    let picture = Image::from_fn(4, 2, |x, y| {
        [x as u8 * 60, y as u8 * 200, 9, 255 - x as u8 * 80]
    });
    let times = [0.0, 0.5, 1.0, 2.0];
    let position = [1.0, 2.0, 3.0];
    let mut table = Table::new(b"Test");
    table.key = 0x1234_5678;
    table.step = 0x1D;
    table.texts.insert(2, b"Prize %s".to_vec());
    let mut options = Options::default();
    let quality = Record::new("VIDEO_TexQual", Value::Int(1));
    options
        .sections
        .push(Record::new("Video", Value::Section(vec![quality])));
    let drive = Drive::new(
        CarModel::Buggy,
        times
            .map(|time| Frame {
                time,
                position,
                ..Frame::default()
            })
            .into(),
    );
    let walk = Walk::new(
        times
            .map(|time| Step {
                time,
                position,
                ..Step::default()
            })
            .into(),
    );
    let road = RoadPath::new(
        times
            .map(|time| RoadKey {
                time,
                position,
                ..RoadKey::default()
            })
            .into(),
    );
    let flight = FlightPath::new(
        times
            .map(|time| FlightKey {
                time,
                position,
                ..FlightKey::default()
            })
            .into(),
    );
    let antenna = AntennaTable::new(vec![
        antenna::Entry {
            angle: 0.5,
            height: 0.1,
        },
        antenna::Entry {
            angle: 0.2,
            height: 0.3,
        },
    ]);

    let written = [
        (Format::Scene, Document::Scene(scene())),
        (
            Format::CompiledSliders,
            Document::CompiledSliders(Sliders::from_iter([("kPos", 64), ("gap", 3)])),
        ),
        (
            Format::Polyline,
            Document::Polyline(Polyline::new([[0.0, 6.0], [16.0, 3.0]])),
        ),
        (Format::Drive, Document::Drive(drive)),
        (Format::Walk, Document::Walk(walk)),
        (Format::Path, Document::RoadPath(road)),
        (Format::Path, Document::FlightPath(flight)),
        (Format::TextTable, Document::TextTable(table)),
        (Format::FontCodes, Document::FontCodes("ABC123".into())),
        (
            Format::SoundTable,
            Document::SoundTable([sound_table::Entry::new("cp", 90)].into_iter().collect()),
        ),
        (Format::AntennaTable, Document::AntennaTable(antenna)),
        (Format::Portrait, Document::Portrait(picture.clone())),
        (
            Format::Player,
            Document::Player(Box::new(Player::new(b"Ann"))),
        ),
        (Format::Options, Document::Options(options)),
    ];
    let textures = PixelFormat::ALL.map(|format| {
        (
            Format::Texture,
            Csi::encode(&picture, format, Mips::Full).to_bytes(),
        )
    });
    let texts = [
        (Format::SliderText, SLIDERS),
        (Format::Script, SCRIPT),
        (Format::Commands, COMMANDS),
        (Format::Spline, SPLINE),
    ];
    (written
        .into_iter()
        .map(|(format, document)| (format, document.to_bytes().unwrap())))
    .chain(textures)
    .chain(texts.map(|(format, text)| (format, text.into())))
    .collect()
}
