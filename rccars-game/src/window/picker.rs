//! The desktop's pickers and its file manager.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use rccars_fx::tr;
use rccars_fx::ui::Kit;
use rfd::FileDialog;
use winit::window::Window;

use crate::game::Pick;
use crate::input::Input;
use crate::task::Task;

/// The desktop's file picker. It runs on another thread, so that the game's window stays
/// responsive.
#[derive(Default)]
pub(super) struct Picker(Option<Task<Input>>);

impl Picker {
    /// Opens it over `window`, unless it is open already.
    pub(super) fn open(&mut self, pick: Pick, window: &Window, kit: Arc<Kit>) {
        self.0.get_or_insert_with(|| {
            let dialog = FileDialog::new().set_parent(window);
            Task::start(move || match pick {
                Pick::GameFolder => Input::Picked(
                    dialog
                        .set_title(tr!(kit, "Choose the folder of RC Cars"))
                        .pick_folder(),
                ),
                Pick::Mod => {
                    let dialog = dialog
                        .set_title(tr!(kit, "Choose a mod"))
                        .add_filter(tr!(kit, "Mods and tracks"), &["zip", "glb", "gltf"]);
                    dialog
                        .pick_file()
                        .map_or(Input::Picked(None), Input::Dropped)
                }
            })
        });
    }

    /// The player's choice, once the picker has closed.
    pub(super) fn poll(&mut self) -> Option<Input> {
        let answer = self.0.as_mut()?.poll().take()?;
        self.0 = None;
        Some(answer)
    }
}

/// Has the file manager open `folder`.
pub(super) fn show_folder(folder: &Path) -> io::Result<()> {
    let mut child = Command::new(if cfg!(windows) {
        "explorer"
    } else {
        "xdg-open"
    })
    .arg(std::path::absolute(folder)?)
    .stdin(Stdio::null())
    .stdout(Stdio::null())
    .stderr(Stdio::null())
    .spawn()?;
    // Waiting for the child keeps it from staying a zombie process.
    std::thread::spawn(move || child.wait());
    Ok(())
}
