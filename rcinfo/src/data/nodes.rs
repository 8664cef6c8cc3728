//! `nodes`: the mesh tree of a model.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use rccars_formats::Install;
use rccars_formats::scene::{Model, PlacedMesh, Role, Scene, Vec3};
use serde::Serialize;

use crate::context::Context;
use crate::report::{Name, Report, Status, UsageError, Xyz};
use crate::scenes::{EVERY_TRACK, SceneArg, SceneFile};

/// Show a model's tree of meshes, with their places, flags and textures
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  rcinfo demo nodes Car Car1\n  rcinfo demo nodes beach_1")]
pub(crate) struct Args {
    /// A scene's name or path
    #[arg(default_value = EVERY_TRACK)]
    scene: SceneArg,
    /// The model's name [default: every model of the scene]
    model: Option<String>,
}

#[derive(Debug, Serialize)]
struct Trees {
    models: Vec<Tree>,
}

#[derive(Debug, Serialize)]
struct Tree {
    name: Name,
    nodes: Vec<Node>,
}

#[derive(Debug, Serialize)]
struct Node {
    name: Name,
    id: u32,
    depth: usize,
    position: Vec3,
    axes: [Vec3; 3],
    vertices: usize,
    flags: [u32; 3],
    textures: BTreeSet<Name>,
}

impl Args {
    pub(super) fn report(&self, context: &Context) -> anyhow::Result<Status> {
        context.report_each(&self.scene, |file, _| self.run(&context.install, file))
    }

    fn run(&self, install: &Install, file: &SceneFile) -> anyhow::Result<Trees> {
        let scene = file.parse(install)?;
        let models = chosen_models(&scene, file, self.model.as_deref())?;
        Ok(Trees {
            models: models.iter().map(Tree::of).collect(),
        })
    }
}

/// The model that the user named, or without a name all of them.
pub(super) fn chosen_models<'a>(
    scene: &'a Scene,
    file: &SceneFile,
    name: Option<&str>,
) -> Result<Vec<Model<'a>>, UsageError> {
    let Some(name) = name else {
        return Ok(scene.models());
    };
    scene.model(name).map(|model| vec![model]).ok_or_else(|| {
        let names: Vec<_> = scene.models().iter().map(Model::name).collect();
        UsageError(format!(
            "{} has no model `{name}`. Its models are: {}",
            file.path(),
            names.join(", ")
        ))
    })
}

impl Tree {
    fn of(model: &Model<'_>) -> Self {
        let mut nodes: Vec<Node> = Vec::new();
        for mesh in &model.meshes {
            let depth = mesh.parent.map_or(0, |parent| nodes[parent].depth + 1);
            nodes.push(Node::of(mesh, depth));
        }
        Self {
            name: model.name().into(),
            nodes,
        }
    }
}

impl Node {
    fn of(mesh: &PlacedMesh<'_>, depth: usize) -> Self {
        let [id, _, flags @ ..] = mesh.node.words;
        let textures = mesh
            .mesh
            .faces
            .iter()
            .filter_map(|face| mesh.layer_texture(face, Role::BASE));
        let names: BTreeSet<_> = textures.map(|texture| texture.name()).collect();
        Self {
            name: mesh.name().into(),
            id,
            depth,
            position: mesh.world.position(),
            axes: mesh.world.axes(),
            vertices: mesh.mesh.positions.len(),
            flags,
            textures: names.into_iter().map(Name::from).collect(),
        }
    }
}

impl Display for Trees {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for tree in &self.models {
            writeln!(f, "Model {}: {} nodes", tree.name, tree.nodes.len())?;
            for node in &tree.nodes {
                writeln!(f, "{node}")?;
            }
        }
        Ok(())
    }
}

impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.axes.map(Xyz);
        let [first, second, third] = self.flags;
        write!(
            f,
            "{}{}  at {}",
            "  ".repeat(self.depth + 1),
            self.name,
            Xyz(self.position)
        )?;
        write!(
            f,
            "  X {x} Y {y} Z {z}  {} vertices  flags {first:#X} {second:#X} {third:#X}",
            self.vertices
        )?;
        for name in &self.textures {
            write!(f, "  [{name}]")?;
        }
        Ok(())
    }
}

impl Report for Trees {}
