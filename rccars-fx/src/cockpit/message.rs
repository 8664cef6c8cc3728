//! The large words in the middle of the view, one at a time.

use rccars_formats::Warnings;

use super::palette;
use crate::draw::{Rect, Rgba, WHITE};
use crate::msgid;
use crate::ui::{Align, Face, Kit, Painter, Picture, Style};

const HEIGHT: f32 = 128.0;
const WIDEST_WORDS: f32 = 420.0;
const GROWING_SECONDS: f32 = 0.8;
/// "Wrong way" holds the slot this long after it has gone, so that it comes back at intervals.
const WRONG_WAY_PAUSE: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Message {
    Three,
    Two,
    One,
    Go,
    Finish,
    Hit,
    GreatHit,
    WrongWay,
    BestLap,
    LowSignal,
    Pause,
}

struct Artwork {
    texture: &'static str,
    /// Left, top, right and bottom, in UV.
    part: [f32; 4],
    width: f32,
    words: &'static str,
}

impl Message {
    const ALL: [Self; 11] = [
        Self::Three,
        Self::Two,
        Self::One,
        Self::Go,
        Self::Finish,
        Self::Hit,
        Self::GreatHit,
        Self::WrongWay,
        Self::BestLap,
        Self::LowSignal,
        Self::Pause,
    ];

    fn artwork(self) -> Artwork {
        const START: &str = "msg_321_s_f";
        const WHOLE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];
        let (texture, part, width, words) = match self {
            Self::Three => (START, [0.0, 0.0, 0.25, 0.5], 128.0, "3"),
            Self::Two => (START, [0.0, 0.5, 0.25, 1.0], 128.0, "2"),
            Self::One => (START, [0.25, 0.5, 0.395, 1.0], 74.0, "1"),
            Self::Go => (START, [0.25, 0.0, 1.0, 0.5], 384.0, msgid!("GO!")),
            Self::Finish => (START, [0.395, 0.5, 1.0, 1.0], 310.0, msgid!("Finish")),
            Self::Hit => ("msg_hits", [0.0, 0.0, 1.0, 0.5], 256.0, msgid!("Hit!")),
            Self::GreatHit => (
                "msg_hits",
                [0.0, 0.5, 1.0, 1.0],
                256.0,
                msgid!("Great hit!"),
            ),
            Self::WrongWay => ("msg_wrong_way", WHOLE, 512.0, msgid!("Wrong way")),
            Self::BestLap => ("msg_bestlap", WHOLE, 512.0, msgid!("Best lap")),
            Self::LowSignal => ("msg_low_signal", WHOLE, 512.0, msgid!("Low signal")),
            Self::Pause => ("msg_pause", WHOLE, 256.0, msgid!("Pause")),
        };
        Artwork {
            texture,
            part,
            width,
            words,
        }
    }

    /// The colour of the message's words, when they stand in for its picture.
    fn colour(self) -> Rgba {
        match self {
            Self::Go | Self::BestLap => [110, 240, 110, 255],
            Self::Three | Self::GreatHit | Self::WrongWay => [255, 84, 70, 255],
            Self::Two | Self::One | Self::Hit | Self::LowSignal => palette::BEST,
            Self::Finish | Self::Pause => WHITE,
        }
    }

    fn priority(self) -> u8 {
        match self {
            Self::Finish => 5,
            Self::Hit | Self::GreatHit => 3,
            _ => 0,
        }
    }

    /// In seconds.
    fn life(self) -> f32 {
        match self {
            Self::Go | Self::Finish | Self::BestLap => 2.0,
            Self::WrongWay => 1.5,
            Self::LowSignal | Self::Pause => f32::INFINITY,
            _ => 1.0,
        }
    }

    fn grows(self) -> bool {
        !matches!(
            self,
            Self::Hit | Self::GreatHit | Self::LowSignal | Self::Pause
        )
    }
}

/// The present message and its age in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MessageSlot(Option<(Message, f32)>);

impl MessageSlot {
    pub(super) fn offer(&mut self, message: Message) {
        if self.0.is_none_or(|(present, _)| {
            present != message && present.priority() <= message.priority()
        }) {
            self.0 = Some((message, 0.0));
        }
    }

    pub(super) fn withdraw(&mut self, message: Message) {
        self.0 = self.0.filter(|&(present, _)| present != message);
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        let hold = |message: Message| {
            message.life()
                + if message == Message::WrongWay {
                    WRONG_WAY_PAUSE
                } else {
                    0.0
                }
        };
        let older = self.0.map(|(message, age)| (message, age + seconds));
        // Adding half a step keeps the rounding error of the summed age from prolonging the message
        // by a whole step.
        self.0 = older.filter(|&(message, age)| age + seconds / 2.0 < hold(message));
    }

    /// The message to draw and its size, from 0 to 1.
    pub(super) fn shown(self) -> Option<(Message, f32)> {
        let (message, age) = self.0.filter(|&(message, age)| age < message.life())?;
        Some((
            message,
            if message.grows() {
                (age / GROWING_SECONDS).min(1.0)
            } else {
                1.0
            },
        ))
    }
}

#[derive(Debug)]
pub(super) struct MessageArt([Option<Picture>; Message::ALL.len()]);

impl MessageArt {
    pub(super) fn load(kit: &Kit, warnings: &mut Warnings) -> Self {
        Self(Message::ALL.map(|message| {
            let artwork = message.artwork();
            let is_number = matches!(message, Message::Three | Message::Two | Message::One);
            let art = kit.art(artwork.texture, warnings)?;
            // A picture of words in another language gives way to the translated words.
            (is_number || kit.is_install_translated()).then(|| art.texels(artwork.part, [1.0; 2]))
        }))
    }

    pub(super) fn draw(
        &self,
        painter: &mut Painter,
        (message, size): (Message, f32),
        centre: [f32; 2],
    ) {
        let artwork = message.artwork();
        let area = Rect::centred(centre, [artwork.width * size, HEIGHT * size]);
        match &self.0[message as usize] {
            Some(picture) => painter.picture(picture, area),
            None => painter.label(
                painter.catalogue().get(artwork.words),
                Rect::centred(centre, [WIDEST_WORDS * size, 0.0]),
                Style::new(Face::Large)
                    .scaled(2.8 * size)
                    .aligned(Align::Centre)
                    .coloured(message.colour()),
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(first: Message, second: Message) -> Message {
        let mut slot = MessageSlot::default();
        slot.offer(first);
        slot.offer(second);
        slot.shown().unwrap().0
    }

    #[test]
    fn a_message_yields_to_one_of_no_lower_priority() {
        assert_eq!(after(Message::WrongWay, Message::Hit), Message::Hit);
        assert_eq!(after(Message::Hit, Message::WrongWay), Message::Hit);
        assert_eq!(after(Message::Finish, Message::Hit), Message::Finish);
        assert_eq!(after(Message::Three, Message::Two), Message::Two);
    }

    #[test]
    fn a_number_is_half_grown_after_four_tenths() {
        let mut slot = MessageSlot::default();
        slot.offer(Message::Three);
        slot.advance(0.4);
        assert_eq!(slot.shown(), Some((Message::Three, 0.5)));
    }

    #[test]
    fn wrong_way_comes_back_every_five_and_a_half_seconds() {
        let mut slot = MessageSlot::default();
        let appears = |_: &u32| {
            slot.advance(1.0 / 60.0);
            slot.offer(Message::WrongWay);
            slot.shown() == Some((Message::WrongWay, 0.0))
        };
        assert_eq!((0..720).filter(appears).collect::<Vec<_>>(), [0, 330, 660]);
    }
}
