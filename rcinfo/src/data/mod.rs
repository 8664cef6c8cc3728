//! The commands that read, check and convert files.

mod coll;
mod csi;
mod extract;
mod files;
mod fog;
mod gltf;
mod nodes;
mod obj;
mod pack;
mod picture;
mod repack;
mod sb;
mod unpack;

use clap::Subcommand;
use rccars_formats::{Install, Textures};

use crate::context::Context;
use crate::report::Status;

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    Pack(pack::Args),
    Extract(extract::Args),
    Unpack(unpack::Args),
    Repack(repack::Args),
    Csi(csi::Args),
    Sb(sb::Args),
    Nodes(nodes::Args),
    Coll(coll::Args),
    Obj(obj::Args),
    Gltf(gltf::Args),
    Fog(fog::Args),
}

impl Command {
    pub(crate) fn run(self, context: &Context) -> anyhow::Result<Status> {
        let install = &context.install;
        match self {
            Self::Pack(args) => context.report(|_| args.run(install)),
            Self::Extract(args) => context.report(|_| args.run(install)),
            Self::Unpack(args) => context.report(|_| args.run(install)),
            Self::Repack(args) => context.report(|_| args.run(install)),
            Self::Csi(args) => context.report(|warnings| args.run(install, warnings)),
            Self::Sb(args) => context.report_each(&args.scene, |file, _| sb::run(install, file)),
            Self::Nodes(args) => args.report(context),
            Self::Coll(args) => context.report_each(&args.scene, |file, _| args.run(install, file)),
            Self::Obj(args) => context.report_each(&args.scene, |file, _| args.run(install, file)),
            Self::Gltf(args) => context.report_each(&args.scene, |file, warnings| {
                args.run(install, file, warnings)
            }),
            Self::Fog(args) => context.report_each(&args.track, |file, warnings| {
                fog::run(install, file, warnings)
            }),
        }
    }
}

/// The install's textures, with worded pictures in English or else in the first language it has.
fn textures(install: &Install) -> Textures {
    let pictures = install
        .list("Language")
        .filter(|path| path.extension().eq_ignore_ascii_case("csi"));
    let languages: Vec<_> = pictures
        .filter_map(|path| path.as_str().split('/').nth(1))
        .collect();
    let english = languages
        .iter()
        .find(|language| language.eq_ignore_ascii_case("English"));
    Textures::new(install, english.or(languages.first()).unwrap_or(&""))
}
