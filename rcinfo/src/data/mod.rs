//! The commands that read, check and convert files.

mod check;
mod coll;
mod csi;
mod dump;
mod extract;
pub(crate) mod files;
mod fog;
mod gltf;
mod nodes;
mod obj;
mod pack;
mod picture;
mod repack;
mod sb;
mod sound;
mod starter;
mod textures;
mod unpack;
mod zip;

use clap::Subcommand;
use rccars_formats::text::Language;
use rccars_formats::{Install, Textures, Warnings};

use crate::context::Context;
use crate::report::Status;

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    Check(check::Args),
    Zip(zip::Args),
    Pack(pack::Args),
    Extract(extract::Args),
    Unpack(unpack::Args),
    Repack(repack::Args),
    Dump(dump::Args),
    Csi(csi::Args),
    Textures(textures::Args),
    Sb(sb::Args),
    Nodes(nodes::Args),
    Coll(coll::Args),
    Obj(obj::Args),
    Gltf(gltf::Args),
    Starter(starter::Args),
    Fog(fog::Args),
}

impl Command {
    pub(crate) fn run(self, context: &Context) -> anyhow::Result<Status> {
        let install = &context.install;
        match self {
            Self::Check(args) => context.report(|_| Ok(args.run(install, &context.mods))),
            Self::Zip(args) => context.report(|_| args.run(context)),
            Self::Textures(args) => context.report(|warnings| args.run(install, warnings)),
            Self::Dump(args) => context.report(|warnings| args.run(install, warnings)),
            Self::Pack(args) => context.report(|_| args.run(install)),
            Self::Extract(args) => context.report(|_| args.run(install)),
            Self::Unpack(args) => context.report(|warnings| args.run(install, warnings)),
            Self::Repack(args) => context.report(|warnings| args.run(warnings)),
            Self::Csi(args) => context.report(|warnings| args.run(install, warnings)),
            Self::Sb(args) => context.report_each(&args.scene, |file, _| sb::run(install, file)),
            Self::Nodes(args) => args.report(context),
            Self::Coll(args) => args.report(context),
            Self::Obj(args) => args.report(context),
            Self::Gltf(args) => args.report(context),
            Self::Starter(args) => context.report(|_| args.run()),
            Self::Fog(args) => context.report_each(&args.track, |file, warnings| {
                fog::run(install, file, warnings)
            }),
        }
    }
}

/// The install's textures, with worded pictures in its default language.
fn textures(install: &Install) -> Textures {
    // The warnings are dropped, because they are about texts and not about textures.
    let language = Language::load(install, None, &mut Warnings::new());
    Textures::new(install, language.folder().unwrap_or_default())
}
