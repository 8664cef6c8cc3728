//! What the unit tests share.

use std::sync::LazyLock;

use rccars_demo::Generation;
use tempfile::TempDir;
use winit::keyboard::KeyCode;

use crate::content::Content;
use crate::input::Input;
use crate::state::State;
use crate::store::Folders;

/// The install that the tests run on, without the careers that its owner may have in it.
pub(crate) fn content() -> Content {
    static CONTENT: LazyLock<Content> = LazyLock::new(|| {
        let whole = rccars_demo::test_install();
        let own = whole
            .files()
            .filter(|path| matches!(path.extension(), "scp" | "scg") || path.key() == "rccars.crs");
        let install = own.fold(whole.clone(), |install, path| {
            install.without(path.as_str())
        });
        Content::of(install, Generation::default(), None)
    });
    CONTENT.clone()
}

/// The state that a start with this user folder gives.
pub(crate) fn state_in(folder: &TempDir) -> State {
    State::load(Folders::new(Some(folder.path())), |_, _| Ok(content())).unwrap()
}

pub(crate) fn key_down(key: KeyCode) -> Input {
    Input::KeyDown {
        key,
        text: None,
        is_repeat: false,
    }
}
