//! Files of a mod that lie where the game does not look.

use super::Install;
use crate::AssetPath;
use crate::document::Format;

const PICTURES: [&str; 5] = [".png", ".jpg", ".jpeg", ".tga", ".bmp"];

impl Install {
    /// The file of the install that `path` seems meant to replace, but misses: by lying too deep or
    /// in a folder that the game lacks, by a second extension, or as a picture that is not converted.
    pub fn missed_by(&self, path: &AssetPath) -> Option<&AssetPath> {
        if self.files.contains_key(path) {
            return None;
        }
        let key = path.key();
        let mut names = vec![key.to_owned()];
        names.extend(key.rsplit_once('.').map(|(start, _)| start.to_owned()));
        let unconverted = key.strip_suffix(".csi").unwrap_or(key);
        let stem = PICTURES
            .iter()
            .find_map(|end| unconverted.strip_suffix(end));
        names.extend(stem.map(|stem| format!("{stem}.csi")));

        // A mod may bring these folders to an install that lacks them.
        let is_astray = path.top_folder().is_none_or(|top| {
            !path.is_in("Textures.2") && !path.is_in("Textures.3") && !self.has_folder(top)
        });
        let found = names.iter().find_map(|name| {
            let mut tails =
                std::iter::successors(Some(&**name), |tail| Some(tail.split_once('/')?.1));
            let is_namesake = |file: &&AssetPath| {
                name.rsplit('/')
                    .next()
                    .is_some_and(|name| file.file_name().eq_ignore_ascii_case(name))
            };
            let deeper = tails.find_map(|tail| Some(self.locate(tail).ok()?.0));
            deeper.or_else(|| is_astray.then(|| self.files().find(is_namesake))?)
        });
        // A manual or a cover picture may share its name with one in the install by chance.
        found.filter(|file| Format::of(file).is_some() || matches!(file.extension(), "wav" | "mp3"))
    }

    fn has_folder(&self, top: &str) -> bool {
        // `!` sorts before the first letter of any ordinary name.
        AssetPath::new(&format!("{top}/!")).is_ok_and(|first| {
            self.files
                .range(first..)
                .next()
                .is_some_and(|(file, _)| file.is_in(top))
        })
    }
}
