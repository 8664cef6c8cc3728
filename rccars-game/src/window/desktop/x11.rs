//! X11, over a connection of our own. If that is lost, every method gives its default answer.

use std::time::{Duration, Instant};

use anyhow::Result;
use x11rb::connection::Connection;
use x11rb::protocol::xkb::{self, ConnectionExt as _, MapPart};
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt as _, MapState, ScreenSaver, Window};
use x11rb::rust_connection::RustConnection;

use super::{Desktop, XKB_OFFSET, character_of};

const SAVER_RESET_PERIOD: Duration = Duration::from_secs(1);
/// More than the number of states that a window can have.
const MAX_STATES: u32 = 64;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        _NET_WM_STATE,
        _NET_WM_STATE_FULLSCREEN,
        _NET_WM_STATE_HIDDEN,
    }
}

pub(super) struct X11 {
    connection: RustConnection,
    window: Window,
    atoms: Atoms,
    saver_reset: Option<Instant>,
}

impl X11 {
    pub(super) fn connect(window: Window) -> Result<Self> {
        let (connection, _) = RustConnection::connect(None)?;
        connection.xkb_use_extension(1, 0)?.reply()?;
        let atoms = Atoms::new(&connection)?.reply()?;
        Ok(Self {
            atoms,
            connection,
            window,
            saver_reset: None,
        })
    }

    fn has_state(&self, state: Atom) -> Result<bool> {
        let property = self.atoms._NET_WM_STATE;
        let states = self
            .connection
            .get_property(false, self.window, property, AtomEnum::ATOM, 0, MAX_STATES)?
            .reply()?;
        Ok(states
            .value32()
            .into_iter()
            .flatten()
            .any(|other| other == state))
    }

    /// Most window managers unmap a window that is out of sight, and the others mark it.
    fn is_hidden(&self) -> Result<bool> {
        let attributes = self
            .connection
            .get_window_attributes(self.window)?
            .reply()?;
        Ok(attributes.map_state != MapState::VIEWABLE
            || self.has_state(self.atoms._NET_WM_STATE_HIDDEN)?)
    }

    fn read_characters(&self, scan_codes: &[u32]) -> Result<Vec<Option<char>>> {
        let keyboard = xkb::ID::USE_CORE_KBD.into();
        let group = usize::from(u8::from(
            self.connection.xkb_get_state(keyboard)?.reply()?.group,
        ));
        let request = xkb::GetMapRequest {
            device_spec: keyboard,
            full: MapPart::KEY_SYMS,
            ..Default::default()
        };
        let reply = x11rb::connection::RequestConnection::send_trait_request_with_reply(
            &self.connection,
            request,
        )?
        .reply()?;
        let keys = reply.map.syms_rtrn.unwrap_or_default();
        let character = |&scan_code: &u32| {
            let index = (scan_code + XKB_OFFSET).checked_sub(reply.first_key_sym.into())?;
            let key = keys.get(index as usize)?;
            // A key that is the same in every layout has the first only.
            character_of(
                *key.syms
                    .get(group * usize::from(key.width))
                    .or(key.syms.first())?,
            )
        };
        Ok(scan_codes.iter().map(character).collect())
    }
}

impl Desktop for X11 {
    fn is_shown(&self) -> bool {
        !self.is_hidden().unwrap_or(false)
    }

    fn is_fullscreen(&self) -> Option<bool> {
        self.has_state(self.atoms._NET_WM_STATE_FULLSCREEN).ok()
    }

    fn keep_awake(&mut self, is_wanted: bool) {
        // The server sends every client its notices of a new layout, which would pile up.
        while let Ok(Some(_)) = self.connection.poll_for_event() {}
        if is_wanted
            && self
                .saver_reset
                .is_none_or(|time| time.elapsed() > SAVER_RESET_PERIOD)
        {
            self.saver_reset = Some(Instant::now());
            let _ = self.connection.force_screen_saver(ScreenSaver::RESET);
            let _ = self.connection.flush();
        }
    }

    fn characters(&mut self, scan_codes: &[u32]) -> Vec<Option<char>> {
        self.read_characters(scan_codes).unwrap_or_default()
    }
}
