//! Windows.
#![allow(unsafe_code)]

use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyW,
};

use super::Desktop;

pub(super) struct Windows;

impl Desktop for Windows {
    fn characters(&mut self, scan_codes: &[u32]) -> Vec<Option<char>> {
        let character = |&scan_code: &u32| {
            // SAFETY: both calls take and give plain numbers.
            let code = unsafe {
                MapVirtualKeyW(MapVirtualKeyW(scan_code, MAPVK_VSC_TO_VK), MAPVK_VK_TO_CHAR)
            };
            // The upper half marks a dead key.
            char::from_u32(code & 0xffff)
        };
        scan_codes.iter().map(character).collect()
    }
}
