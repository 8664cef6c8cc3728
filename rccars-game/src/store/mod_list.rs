//! The player's choices among the mods in the mods folder.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::document::Stored;

/// The content of `mods.toml`. A mod is identified by the name of its file or folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ModList {
    /// A later mod wins. Those that are not listed come last.
    pub(crate) order: Vec<String>,
    pub(crate) off: BTreeSet<String>,
}

impl Stored for ModList {
    const VERSION: i64 = 1;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notices::Notices;
    use crate::store::Document;
    use crate::testing::folder_with;

    #[test]
    fn a_version_1_list_loads_whole() {
        let folder = folder_with(&[(
            "mods.toml",
            include_bytes!("../../tests/samples/mods-1.toml"),
        )]);
        let mut notices = Notices::default();
        let file = Document::<ModList>::open(folder.path().join("mods.toml"), &mut notices);
        let list = file.value().unwrap();
        assert_eq!(list.order, ["Żółty skin.zip", "attic", "loop.glb"]);
        assert_eq!(list.off, BTreeSet::from(["attic".into()]));
        assert_eq!(notices.all(), "");
    }
}
