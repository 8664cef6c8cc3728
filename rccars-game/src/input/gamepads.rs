//! The gamepads, through gilrs.

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, EventType, Gilrs};

use super::{Input, PadInput};

const RUMBLE_MILLISECONDS: u32 = 150;

pub(crate) struct Gamepads {
    /// `None` where the system offers no gamepads at all.
    gilrs: Option<Gilrs>,
    /// Pads that were there from the start, for which no event comes.
    unannounced: Vec<usize>,
    /// An effect stops when it is dropped.
    effects: Vec<(usize, Effect)>,
}

impl Gamepads {
    pub(crate) fn open() -> Self {
        let gilrs = Gilrs::new()
            .map_err(|error| log::warn!("gamepads are not available: {error}"))
            .ok();
        let pads = gilrs
            .iter()
            .flat_map(Gilrs::gamepads)
            .inspect(|(_, pad)| log::info!("gamepad: {}", pad.name()));
        Self {
            unannounced: pads.map(|(id, _)| id.into()).collect(),
            gilrs,
            effects: Vec::new(),
        }
    }

    pub(crate) fn next_input(&mut self) -> Option<Input> {
        if let Some(id) = self.unannounced.pop() {
            return Some(Input::Pad(id, PadInput::Connected));
        }
        let gilrs = self.gilrs.as_mut()?;
        std::iter::from_fn(|| gilrs.next_event()).find_map(|event| {
            let input = match event.event {
                EventType::Connected => PadInput::Connected,
                EventType::Disconnected => PadInput::Disconnected,
                EventType::ButtonChanged(button, value, _) => PadInput::Button(button, value),
                EventType::AxisChanged(Axis::LeftStickX, value, _) => PadInput::Stick(0, value),
                EventType::AxisChanged(Axis::LeftStickY, value, _) => PadInput::Stick(1, value),
                _ => return None,
            };
            Some(Input::Pad(event.id.into(), input))
        })
    }

    /// A short jolt of a strength from 0 to 1, if the pad can give one.
    pub(crate) fn rumble(&mut self, pad: usize, strength: f32) {
        let Some(gilrs) = &mut self.gilrs else { return };
        let found = gilrs
            .gamepads()
            .find(|(id, state)| usize::from(*id) == pad && state.is_ff_supported());
        let Some((id, _)) = found else { return };
        let (magnitude, length) = (
            (strength * f32::from(u16::MAX)) as u16,
            Ticks::from_ms(RUMBLE_MILLISECONDS),
        );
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
