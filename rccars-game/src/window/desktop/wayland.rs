//! Wayland, with an event queue of our own on winit's connection.
#![allow(unsafe_code)]

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use anyhow::{Result, bail};
use wayland_backend::client::{Backend, ObjectId};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_keyboard::{self, WlKeyboard};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::{self, Capability, WlSeat};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, WEnum, delegate_noop};
use wayland_protocols::wp::idle_inhibit::zv1::client::zwp_idle_inhibit_manager_v1::ZwpIdleInhibitManagerV1;
use wayland_protocols::wp::idle_inhibit::zv1::client::zwp_idle_inhibitor_v1::ZwpIdleInhibitorV1;
use winit::raw_window_handle::{
    HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle,
};
use winit::window::Window;
use xkbcommon_dl::{xkb_context_flags, xkb_keymap_compile_flags, xkb_keymap_format};

use super::{Desktop, XKB_OFFSET, character_of};

/// A keymap takes some 60 KB.
const LONGEST_KEYMAP: u32 = 4 << 20;

pub(super) struct Wayland {
    queue: EventQueue<Keyboard>,
    keyboard: Keyboard,
    surface: WlSurface,
    inhibit_manager: Option<ZwpIdleInhibitManagerV1>,
    inhibitor: Option<ZwpIdleInhibitorV1>,
    /// Keeps the display and the surface alive, and so is dropped last.
    _window: Arc<Window>,
}

#[derive(Default)]
struct Keyboard {
    device: Option<WlKeyboard>,
    /// In xkbcommon's text format.
    keymap: Vec<u8>,
    layout: u32,
    /// The answer for this keymap and layout, since compiling one takes milliseconds.
    characters: Option<Vec<Option<char>>>,
}

impl Wayland {
    pub(super) fn connect(window: &Arc<Window>) -> Result<Self> {
        let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(handle)) = (
            window.display_handle()?.as_raw(),
            window.window_handle()?.as_raw(),
        ) else {
            bail!("the window is not Wayland's");
        };
        // SAFETY: the display outlives the window, which is kept for longer than all made here.
        let backend = unsafe { Backend::from_foreign_display(display.display.as_ptr().cast()) };
        let connection = Connection::from_backend(backend);
        // SAFETY: likewise, and the pointer is to a `wl_surface`.
        let surface =
            unsafe { ObjectId::from_ptr(WlSurface::interface(), handle.surface.as_ptr().cast()) }?;
        let (globals, mut queue) = registry_queue_init::<Keyboard>(&connection)?;
        // A desktop may have neither a seat nor this protocol.
        let _ = globals.bind::<WlSeat, _, _>(&queue.handle(), 1..=1, ());
        let inhibit_manager = globals.bind(&queue.handle(), 1..=1, ()).ok();
        let mut keyboard = Keyboard::default();
        // The first brings the seat's capabilities, and the second the keymap.
        queue.roundtrip(&mut keyboard)?;
        queue.roundtrip(&mut keyboard)?;
        Ok(Self {
            queue,
            keyboard,
            surface: WlSurface::from_id(&connection, surface)?,
            inhibit_manager,
            inhibitor: None,
            _window: Arc::clone(window),
        })
    }

    fn read_events(&mut self) {
        // winit reports a lost connection.
        let _ = self.queue.dispatch_pending(&mut self.keyboard);
    }
}

impl Desktop for Wayland {
    fn keep_awake(&mut self, is_wanted: bool) {
        self.read_events();
        if !is_wanted && let Some(inhibitor) = self.inhibitor.take() {
            inhibitor.destroy();
        }
        if is_wanted
            && self.inhibitor.is_none()
            && let Some(manager) = &self.inhibit_manager
        {
            self.inhibitor =
                Some(manager.create_inhibitor(&self.surface, &self.queue.handle(), ()));
        }
    }

    fn characters(&mut self, scan_codes: &[u32]) -> Vec<Option<char>> {
        self.read_events();
        let Keyboard {
            keymap,
            layout,
            characters,
            ..
        } = &mut self.keyboard;
        characters
            .get_or_insert_with(|| read_keymap(keymap, *layout, scan_codes))
            .clone()
    }
}

fn read_keymap(text: &[u8], layout: u32, scan_codes: &[u32]) -> Vec<Option<char>> {
    let Some(xkb) = xkbcommon_dl::xkbcommon_option().filter(|_| !text.is_empty()) else {
        return Vec::new();
    };
    // SAFETY: each object is checked before its use and released after its last. The keysyms belong
    // to the keymap, and there are as many as the call returns.
    unsafe {
        let context = (xkb.xkb_context_new)(xkb_context_flags::XKB_CONTEXT_NO_DEFAULT_INCLUDES);
        if context.is_null() {
            return Vec::new();
        }
        let keymap = (xkb.xkb_keymap_new_from_buffer)(
            context,
            text.as_ptr().cast(),
            text.len(),
            xkb_keymap_format::XKB_KEYMAP_FORMAT_TEXT_V1,
            xkb_keymap_compile_flags::XKB_KEYMAP_COMPILE_NO_FLAGS,
        );
        (xkb.xkb_context_unref)(context);
        if keymap.is_null() {
            return Vec::new();
        }
        let character = |&scan_code: &u32| {
            let mut keysyms = std::ptr::null();
            let count = (xkb.xkb_keymap_key_get_syms_by_level)(
                keymap,
                scan_code + XKB_OFFSET,
                layout,
                0,
                &mut keysyms,
            );
            if count > 0 {
                character_of(*keysyms)
            } else {
                None
            }
        };
        let characters = scan_codes.iter().map(character).collect();
        (xkb.xkb_keymap_unref)(keymap);
        characters
    }
}

impl Dispatch<WlSeat, ()> for Keyboard {
    fn event(
        keyboard: &mut Self,
        seat: &WlSeat,
        event: wl_seat::Event,
        _: &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        if let wl_seat::Event::Capabilities {
            capabilities: WEnum::Value(capabilities),
        } = event
        {
            if capabilities.contains(Capability::Keyboard) {
                keyboard
                    .device
                    .get_or_insert_with(|| seat.get_keyboard(queue, ()));
            } else {
                keyboard.device = None;
            }
        }
    }
}

impl Dispatch<WlKeyboard, ()> for Keyboard {
    fn event(
        keyboard: &mut Self,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            wl_keyboard::Event::Keymap { fd, size, .. } if size <= LONGEST_KEYMAP => {
                // The last byte is a terminating zero. The file may be shared, so its position stays.
                let mut text = vec![0; size.saturating_sub(1) as usize];
                if File::from(fd).read_exact_at(&mut text, 0).is_ok() {
                    keyboard.keymap = text;
                    keyboard.characters = None;
                }
            }
            wl_keyboard::Event::Modifiers { group, .. } if group != keyboard.layout => {
                keyboard.layout = group;
                keyboard.characters = None;
            }
            _ => {}
        }
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Keyboard {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

delegate_noop!(Keyboard: ZwpIdleInhibitManagerV1);
delegate_noop!(Keyboard: ZwpIdleInhibitorV1);
