//! The desktop's folder picker.

use std::path::PathBuf;

use rfd::FileDialog;
use winit::window::Window;

use crate::input::Input;
use crate::task::Task;

/// It waits on another thread, so that the game's window goes on answering the desktop.
#[derive(Default)]
pub(super) struct FolderPicker(Option<Task<Option<PathBuf>>>);

impl FolderPicker {
    /// Opens it over `window`, unless it is open already.
    pub(super) fn open(&mut self, window: &Window) {
        let dialog = FileDialog::new().set_title("Choose the folder of RC Cars");
        self.0.get_or_insert_with(|| {
            let dialog = dialog.set_parent(window);
            Task::start(move || dialog.pick_folder())
        });
    }

    /// The answer, once.
    pub(super) fn poll(&mut self) -> Option<Input> {
        let answer = self.0.as_mut()?.poll().take()?;
        self.0 = None;
        Some(Input::Picked(answer))
    }
}
