//! `obj`: a scene's geometry as a Wavefront file.

use std::io::{self, Write};
use std::path::PathBuf;

use rccars_formats::Install;
use rccars_formats::scene::{Face, PlacedMesh, Role};

use crate::context::Context;
use crate::output::{Output, Written, named_as};
use crate::report::Status;
use crate::scenes::{SceneArg, SceneFile};

/// Export every mesh in world space as a Wavefront OBJ file
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rcinfo demo obj beach_1 beach.obj
  rcinfo demo obj track.obj          (every track: track-beach_1.obj and so on)")]
pub(crate) struct Args {
    /// A scene's name or path; may be left out
    scene: SceneArg,
    /// The file to write
    #[arg(value_name = "OUT.obj", value_parser = named_as(&["obj"]))]
    out: PathBuf,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn report(&self, context: &Context) -> anyhow::Result<Status> {
        context.write_each(&self.scene, self.output, &[&self.out], |file, output, _| {
            self.run(&context.install, file, output)
        })
    }

    fn run(&self, install: &Install, file: &SceneFile, output: Output) -> anyhow::Result<Written> {
        let scene = file.parse(install)?;
        let mut meshes = scene.meshes();
        meshes.retain(|mesh| !mesh.mesh.faces.is_empty());
        let faces: usize = meshes.iter().map(|mesh| valid_faces(mesh).count()).sum();
        let content = format!("{} objects, {faces} faces", meshes.len());
        output.save_text(&file.output(&self.out), content, |out| {
            let mut writer = ObjWriter::new(out);
            for mesh in &meshes {
                writer.object(mesh, valid_faces(mesh))?;
            }
            Ok(())
        })
    }
}

fn valid_faces<'a>(mesh: &PlacedMesh<'a>) -> impl Iterator<Item = &'a Face> + use<'a> {
    let mesh = mesh.mesh;
    mesh.faces.iter().filter(|face| mesh.is_sound(face))
}

pub(super) struct ObjWriter<'w> {
    out: &'w mut dyn Write,
    /// The numbers that the next position and the next pair of texture coordinates get.
    next_position: usize,
    next_uv: usize,
}

impl<'w> ObjWriter<'w> {
    pub(super) fn new(out: &'w mut dyn Write) -> Self {
        Self {
            out,
            next_position: 1,
            next_uv: 1,
        }
    }

    /// Writes `mesh` with those of its faces, which must be sound.
    pub(super) fn object<'a>(
        &mut self,
        mesh: &PlacedMesh<'a>,
        faces: impl Iterator<Item = &'a Face>,
    ) -> io::Result<()> {
        let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
        writeln!(self.out, "o {}", object_name(mesh))?;
        for &position in &mesh.mesh.positions {
            let [x, y, z] = mesh.world.point(position).map(finite);
            writeln!(self.out, "v {x} {y} {z}")?;
        }
        let is_mirrored = mesh.world.determinant() < 0.0;
        for face in faces {
            let uvs = face
                .layer(Role::BASE)
                .filter(|layer| layer.uvs.len() == face.corners.len());
            let uvs = uvs.map_or(&[][..], |layer| &layer.uvs);
            for &index in uvs {
                let [u, v] = mesh
                    .mesh
                    .uvs
                    .get(index as usize)
                    .copied()
                    .unwrap_or_default()
                    .map(finite);
                // OBJ counts v from the bottom of the picture.
                writeln!(self.out, "vt {u} {}", 1.0 - v)?;
            }
            write!(self.out, "f")?;
            for step in 0..face.corners.len() {
                let corner = if is_mirrored {
                    face.corners.len() - 1 - step
                } else {
                    step
                };
                write!(
                    self.out,
                    " {}",
                    self.next_position + face.corners[corner] as usize
                )?;
                if !uvs.is_empty() {
                    write!(self.out, "/{}", self.next_uv + corner)?;
                }
            }
            writeln!(self.out)?;
            self.next_uv += uvs.len();
        }
        self.next_position += mesh.mesh.positions.len();
        Ok(())
    }
}

/// The mesh's name as one word that cannot end the line, continue it or start a comment.
fn object_name(mesh: &PlacedMesh<'_>) -> String {
    let is_syntax = |letter: char| {
        letter.is_whitespace() || letter.is_control() || matches!(letter, '#' | '\\')
    };
    match mesh.name() {
        "" => format!("mesh_{}", mesh.node.id()),
        name => name.replace(is_syntax, "_"),
    }
}
