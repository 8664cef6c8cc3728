//! What the unit tests share.

use std::sync::LazyLock;

use rccars_demo::Generation;
use rccars_formats::scene::Scene;
use rccars_formats::slider::Sliders;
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
        Content::with_mods(install, &[], Generation::default(), Some("english")).unwrap()
    });
    CONTENT.clone()
}

/// The state that a start with this user folder gives.
pub(crate) fn state_in(folder: &TempDir) -> State {
    state_with(content(), folder)
}

pub(crate) fn state_with(content: Content, folder: &TempDir) -> State {
    let mut state =
        State::load(Folders::new(Some(folder.path())), true, |_, _| Ok(content)).unwrap();
    // No test may reach the network that this machine is on.
    state.online.bind = Some((std::net::Ipv4Addr::LOCALHOST, 0).into());
    state
}

/// The tests' install with these mods laid over it.
pub(crate) fn modded(mods: &[&TempDir]) -> Content {
    let folders: Vec<_> = mods.iter().map(|folder| folder.path().to_owned()).collect();
    Content::with_mods(content().install, &folders, Generation::default(), None).unwrap()
}

/// A mod that gives the first car more grip. Each `grip` from 8 to 10 makes other rules.
pub(crate) fn grip_mod(grip: i32) -> TempDir {
    let mut tyres = Sliders::load(&content().install, "tires1")
        .unwrap()
        .unwrap();
    tyres.set("CoeffFrontTires", grip);
    folder_with(&[("Settings/tires1.ini", &tyres.to_text().unwrap())])
}

/// A `Scripts/championship.ini` by which the first track pays nothing.
pub(crate) fn no_prizes() -> Vec<u8> {
    let keys = ["Place1", "Place2", "Place3"].map(|key| format!("{key}(int) = 0\n"));
    format!("Section Keys \"Track1\"\n{}End\n", keys.concat()).into_bytes()
}

/// A mod of the first track's scene.
pub(crate) fn scene_mod(change: impl FnOnce(&mut Scene)) -> TempDir {
    let path = content().tracks[0].id.scene_path();
    let mut scene = content().install.parse(&path, Scene::parse).unwrap();
    change(&mut scene);
    folder_with(&[(&path, &scene.to_bytes())])
}

pub(crate) fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        crate::store::save(&folder.path().join(name), bytes).unwrap();
    }
    folder
}

pub(crate) fn key_down(key: KeyCode) -> Input {
    Input::KeyDown {
        key,
        text: None,
        is_repeat: false,
    }
}
