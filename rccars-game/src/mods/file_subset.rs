//! Some of one install's files, to be laid over another.

use rccars_formats::{AssetPath, FileReader, Install, Result, Source};

pub(crate) struct FileSubset {
    install: Install,
    paths: Vec<AssetPath>,
}

impl FileSubset {
    pub(crate) fn of(install: &Install, is_wanted: impl Fn(&AssetPath) -> bool) -> Self {
        Self {
            install: install.clone(),
            paths: install
                .files()
                .filter(|path| is_wanted(path))
                .cloned()
                .collect(),
        }
    }
}

impl Source for FileSubset {
    fn paths(&self) -> Vec<AssetPath> {
        self.paths.clone()
    }

    fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        self.install.read(path.as_str())
    }

    fn reader(&self, path: &AssetPath) -> Result<FileReader> {
        self.install.reader(path.as_str())
    }
}
