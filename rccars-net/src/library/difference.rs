//! Telling a guest why its race is not the host's, in one sentence.

use std::collections::BTreeMap;

use rccars_build::Mod;
use rccars_formats::catalog::TrackId;
use rccars_formats::{Error, Install};

use crate::inventory::{FileHash, MAX_FILES};

/// Further files are only counted.
const MAX_NAMED: usize = 3;

/// Why a file is not the same on both sides, from the likeliest to matter to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    BothMods,
    OwnMod,
    HostsMod,
    OtherCopy,
    OwnLack,
    HostsLack,
}

/// Explains why a guest's race differs from the host's. `own` and `hosts` are the files that each
/// side's race has read, and `install` and `mods` are the guest's.
pub(super) fn sentence(
    own: &[FileHash],
    hosts: &[FileHash],
    install: &Install,
    mods: &[Mod],
) -> String {
    let is_whole_list = hosts.len() < MAX_FILES;
    // A group of settings comes as an `.ini` or a `.crs` file, and each side reads only one of
    // them.
    let key = |file: &FileHash| {
        file.path
            .to_ascii_lowercase()
            .trim_end_matches(".ini")
            .trim_end_matches(".crs")
            .to_owned()
    };
    let mut pairs = BTreeMap::<_, [Option<&FileHash>; 2]>::new();
    for (side, file_hashes) in [own, hosts].into_iter().enumerate() {
        for file in file_hashes {
            pairs.entry(key(file)).or_default()[side] = Some(file);
        }
    }
    let mut causes = BTreeMap::<_, Vec<&str>>::new();
    for pair in pairs.into_values() {
        let (cause, file) = match pair {
            [Some(own), Some(hosts)] if own.hash == hosts.hash => continue,
            [Some(own), Some(hosts)] if own.is_modded && hosts.is_modded => (Cause::BothMods, own),
            [Some(own), _] if own.is_modded => (Cause::OwnMod, own),
            [_, Some(hosts)] if hosts.is_modded => (Cause::HostsMod, hosts),
            [Some(own), Some(_)] => (Cause::OtherCopy, own),
            [None, Some(hosts)] if !install.contains(&hosts.path) => (Cause::OwnLack, hosts),
            [Some(own), None] if is_whole_list => (Cause::HostsLack, own),
            [None, _] | [_, None] => continue,
        };
        causes.entry(cause).or_default().push(&file.path);
    }
    let Some((cause, paths)) = causes.pop_first() else {
        return "Your game would race differently from the host's although no file differs, so both of you need the same build of rccars.".into();
    };
    let files = listed(&paths);
    let source = mods
        .iter()
        .rfind(|source| source.files().contains(paths[0]));
    let own_mod = source.map_or("a mod of yours".into(), |source| {
        format!("your mod \"{}\"", source.name())
    });
    let remedy = "so both of you need the same, unchanged edition of the game";
    match cause {
        Cause::BothMods => format!(
            "Your game differs from the host's in {files}, where {own_mod} and a mod of the host's disagree, so use the same mods as the host."
        ),
        Cause::OwnMod => format!(
            "Your game differs from the host's in {files} because of {own_mod}, so turn that off to race here."
        ),
        Cause::HostsMod => format!(
            "Your game differs from the host's in {files} because of a mod of the host's, so install that mod too or ask the host to turn it off."
        ),
        Cause::OtherCopy => format!("Your game differs from the host's in {files}, {remedy}."),
        Cause::OwnLack => format!("Your game lacks {files}, which the host's has, {remedy}."),
        Cause::HostsLack => format!("The host's game lacks {files}, which yours has, {remedy}."),
    }
}

/// Explains why a guest's `install` has failed to load `track`.
pub(super) fn unloadable(track: &TrackId, install: &Install, error: &Error) -> String {
    let scene = track.scene_path();
    if install.contains(&scene) {
        format!("Your game cannot load the host's track `{track}`: {error}.")
    } else {
        format!(
            "Your game lacks {scene} and the host cannot send it, so install that track or ask the host for another."
        )
    }
}

/// Joins paths as in "a, b and c".
fn listed(paths: &[&str]) -> String {
    match paths {
        _ if paths.len() > MAX_NAMED => format!(
            "{} and {} more",
            paths[..MAX_NAMED].join(", "),
            paths.len() - MAX_NAMED
        ),
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => paths.concat(),
    }
}
