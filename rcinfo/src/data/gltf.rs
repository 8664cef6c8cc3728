//! `gltf`: a scene as a binary glTF file.

use std::path::PathBuf;

use rccars_build::gltf::{self, ExportSettings};
use rccars_formats::{Install, Warnings};

use super::nodes::chosen_models;
use crate::context::Context;
use crate::output::{Output, Written, named_as};
use crate::report::Status;
use crate::scenes::{SceneArg, SceneFile};

/// Export a scene as binary glTF, with hierarchy, textures, skins and animations
///
/// Lightmaps become occlusion maps, and markers and instances empty nodes. Of ground that blends
/// two textures, the first is kept. A track gets the names and the route of a mod's track, so the
/// file can be edited in Blender and raced with --mod.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rcinfo demo gltf beach_1 my-mod/tracks/my_beach.glb
  rcinfo demo gltf beach_1 beach.glb --drawn
  rcinfo demo gltf Car car.glb --model Car1")]
pub(crate) struct Args {
    /// A scene's name or path; may be left out
    scene: SceneArg,
    /// The file to write
    #[arg(value_name = "OUT.glb", value_parser = named_as(&["glb"]))]
    out: PathBuf,
    /// Export this model alone
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Leave out invisible faces and coarser levels of detail
    #[arg(long)]
    drawn: bool,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn report(&self, context: &Context) -> anyhow::Result<Status> {
        context.write_each(
            &self.scene,
            self.output,
            &[&self.out],
            |file, output, warnings| self.run(&context.install, file, output, warnings),
        )
    }

    fn run(
        &self,
        install: &Install,
        file: &SceneFile,
        output: Output,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Written> {
        let scene = file.parse(install)?;
        let settings = ExportSettings {
            name: &file.to_string(),
            generator: concat!("rcinfo ", env!("CARGO_PKG_VERSION")),
            models: &chosen_models(&scene, file, self.model.as_deref())?,
            surroundings: self.model.is_none(),
            drawn_only: self.drawn,
        };
        let glb = gltf::export(
            install,
            &scene,
            &super::textures(install),
            &settings,
            warnings,
        )?;
        output.save(&file.output(&self.out), glb.summary, &glb.bytes)
    }
}
