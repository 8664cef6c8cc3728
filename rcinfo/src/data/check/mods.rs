//! What each file of a mod does.

use std::fmt::{self, Display};

use rccars_build::{Mod, Review, Usage};
use rccars_formats::AssetPath;
use serde::Serialize;

use crate::report::Name;

#[derive(Debug, Serialize)]
pub(super) struct ModFacts {
    name: Name,
    files: Vec<FileFacts>,
}

#[derive(Debug, Serialize)]
struct FileFacts {
    path: Name,
    usage: &'static str,
    replaces: Option<Name>,
}

impl ModFacts {
    pub(super) fn new(of: &Mod, review: &Review) -> Self {
        let files = review.files.iter().map(|(path, usage)| {
            let (usage, replaces) = match usage {
                Usage::Replaces(file) => ("replaces", Some(file.into())),
                Usage::Adds => ("adds", None),
                Usage::Unused => ("unused", None),
            };
            FileFacts {
                path: path.as_str().into(),
                usage,
                replaces,
            }
        });
        Self {
            name: of.name().into(),
            files: files.collect(),
        }
    }
}

impl Display for ModFacts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Mod {}: {} files", self.name, self.files.len())?;
        for FileFacts {
            path,
            usage,
            replaces,
        } in &self.files
        {
            match replaces.as_ref().filter(|&replaced| replaced != path) {
                Some(replaced) => writeln!(f, "  {usage:<10}{path} ({replaced})")?,
                None => writeln!(f, "  {usage:<10}{path}")?,
            }
        }
        Ok(())
    }
}

/// Whether `failure` is about a file of which the review has an error already.
pub(super) fn is_repeated(failure: &str, review: &Review) -> bool {
    let names = |file: &str| {
        failure
            .strip_prefix(file)
            .is_some_and(|rest| rest.starts_with([':', ',']))
    };
    review
        .errors
        .iter()
        .filter_map(|error| error.file())
        .any(|file| {
            let is_replaced = |(path, usage): &(AssetPath, Usage)| {
                matches!(usage, Usage::Replaces(replaced) if names(replaced))
                    && path.as_str() == file
            };
            names(file) || review.files.iter().any(is_replaced)
        })
}
