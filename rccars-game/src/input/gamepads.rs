//! The gamepads, through gilrs.

use std::time::{Duration, SystemTime};

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, Gamepad, Gilrs, GilrsBuilder, MappingSource};

use super::Input;
use super::ignore_list::IgnoreList;
use super::roster::{DeviceEvent, DeviceKind, DeviceRoster};

const RUMBLE_MILLISECONDS: u32 = 150;

pub(crate) struct Gamepads {
    /// `None` where the system offers no gamepads at all.
    gilrs: Option<Gilrs>,
    ignore_list: IgnoreList,
    roster: DeviceRoster,
    /// Each gamepad's rumble effect. It is kept here because dropping it would stop it.
    effects: Vec<(usize, Effect)>,
}

impl Gamepads {
    pub(crate) fn open() -> Self {
        // The default filters have a dead zone of their own, which would add to the player's.
        let gilrs = GilrsBuilder::new()
            .with_default_filters(false)
            .set_update_state(false)
            .build()
            .map_err(|error| log::warn!("gamepads are not available: {error}"))
            .ok();
        let ignore_list = IgnoreList::new(|name| std::env::var(name).ok());
        let mut roster = DeviceRoster::default();
        // No event comes for the pads that are there from the start.
        for (id, pad) in gilrs.iter().flat_map(Gilrs::gamepads) {
            roster.handle_event(id.into(), connection_of(&pad, &ignore_list), Duration::ZERO);
        }
        Self {
            gilrs,
            ignore_list,
            roster,
            effects: Vec::new(),
        }
    }

    /// The inputs from the gamepads since the last call. If `are_used` is false, every gamepad is
    /// disconnected from the game.
    pub(crate) fn poll(&mut self, are_used: bool) -> Vec<Input> {
        let Some(gilrs) = &mut self.gilrs else {
            return Vec::new();
        };
        let since_epoch = |time: SystemTime| {
            time.duration_since(SystemTime::UNIX_EPOCH)
                .unwrap_or_default()
        };
        let now = since_epoch(SystemTime::now());
        while let Some(raw) = gilrs.next_event() {
            let Some(event) = raw.filter_ev(&axis_dpad_to_button, gilrs) else {
                continue;
            };
            gilrs.update(&event);
            let change = match event.event {
                EventType::Connected => connection_of(&gilrs.gamepad(event.id), &self.ignore_list),
                EventType::Disconnected => DeviceEvent::Disconnected,
                EventType::ButtonChanged(button, value, code) if are_used => {
                    DeviceEvent::Button(button, code.into_u32(), value)
                }
                EventType::AxisChanged(axis, value, code) if are_used => {
                    DeviceEvent::Axis(axis, code.into_u32(), value)
                }
                _ => continue,
            };
            self.roster
                .handle_event(event.id.into(), change, since_epoch(event.time));
        }
        if !are_used {
            self.roster.dismiss_all();
        }
        self.roster.take_inputs(now)
    }

    /// A short jolt of a strength from 0 to 1, if the pad can give one.
    pub(crate) fn rumble(&mut self, pad: usize, strength: f32) {
        let Some(gilrs) = &mut self.gilrs else { return };
        let found = gilrs
            .gamepads()
            .find(|(id, state)| usize::from(*id) == pad && state.is_ff_supported());
        let Some((id, _)) = found else { return };
        let magnitude = (strength * f32::from(u16::MAX)) as u16;
        let length = Ticks::from_ms(RUMBLE_MILLISECONDS);
        let mut builder = EffectBuilder::new();
        for kind in [
            BaseEffectType::Strong { magnitude },
            BaseEffectType::Weak { magnitude },
        ] {
            builder.add_effect(BaseEffect {
                kind,
                scheduling: Replay {
                    play_for: length,
                    ..Replay::default()
                },
                ..BaseEffect::default()
            });
        }
        self.effects.retain(|(other, _)| *other != pad);
        match builder
            .repeat(Repeat::For(length))
            .gamepads(&[id])
            .finish(gilrs)
            .and_then(|effect| effect.play().map(|()| effect))
        {
            Ok(effect) => self.effects.push((pad, effect)),
            Err(error) => log::debug!("no rumble: {error}"),
        }
    }
}

/// The event for a gamepad that was plugged in. An ignored one is reported as disconnected.
fn connection_of(pad: &Gamepad<'_>, ignore_list: &IgnoreList) -> DeviceEvent {
    let device = [pad.vendor_id(), pad.product_id()].map(Option::unwrap_or_default);
    if ignore_list.ignores(device) {
        log::info!("gamepad: {}, ignored as the launcher asks", pad.name());
        return DeviceEvent::Disconnected;
    }
    log::info!("gamepad: {}", pad.name());
    let is_xbox_like = cfg!(target_os = "linux")
        && pad.button_code(Button::South).is_some()
        && pad.axis_code(Axis::RightStickX).is_some();
    DeviceEvent::Connected(match pad.mapping_source() {
        MappingSource::SdlMappings => DeviceKind::Mapped,
        _ if is_xbox_like => DeviceKind::XboxLike,
        _ => DeviceKind::Unknown,
    })
}
