//! Talking to the others in a room, and removing one of them.

use rccars_net::{Lobby, Member, MemberId, Request};

use super::{Inside, RoomScreen, act, ask, link};
use crate::menu::Field;
use crate::menu::page::{Item, Outcome, Page, Panel};

/// What a gamepad can say with one press.
const READY_MADE: [&str; 6] = [
    "Hello!",
    "Let's go!",
    "Wait for me",
    "Good race!",
    "Sorry!",
    "One more?",
];
/// The lines that one step scrolls the history by.
const SCROLL_STEP: isize = 5;

pub(super) fn chat_link() -> Item {
    link("Chat", RoomScreen::Chat).hinting("Or press T to type at once")
}

pub(super) fn chat(Inside { state, room, .. }: Inside) -> Page {
    let ready_made = READY_MADE.map(|line| {
        act(line, move |room| {
            room.say(line);
            Outcome::Back
        })
    });
    let place = match room.chat.scroll {
        0 => "Latest".into(),
        lines => format!("{lines} back"),
    };
    let history = Item::stepper("History", place, |state, by| {
        if let Some(room) = &mut state.online.room {
            room.chat.scroll_by(-by * SCROLL_STEP);
        }
    });
    let others = [
        link("Spell a line", RoomScreen::Spelling).hinting("Letter by letter, with a gamepad"),
        history.hinting("Left shows earlier lines"),
        Item::back(state),
    ];
    let items = [send(room.chat.draft.as_str())]
        .into_iter()
        .chain(ready_made)
        .chain(others);
    Page::new("Chat", Panel::Chat, items)
}

pub(super) fn spelling(Inside { state, room, .. }: Inside) -> Page {
    let items = [send(&room.chat.draft)]
        .into_iter()
        .chain(Field::Chat.spelling(state))
        .chain([Item::back(state)]);
    Page::new("Chat", Panel::Chat, items)
}

fn send(draft: &str) -> Item {
    let send = act("Send", |room| {
        room.send_draft();
        Outcome::Stay
    });
    send.unless(
        draft
            .trim()
            .is_empty()
            .then_some("Type a line, or choose a ready-made one"),
    )
}

/// It is there for those who have a say in who stays.
pub(super) fn members_link(lobby: &Lobby, me: &Member) -> Option<Item> {
    let label = removal(lobby, me)?;
    let is_alone = lobby.members.len() == 1;
    Some(link(label, RoomScreen::Members).unless(is_alone.then_some("Nobody else is here")))
}

fn removal(lobby: &Lobby, me: &Member) -> Option<&'static str> {
    if me.is_owner {
        Some("Kick or ban")
    } else {
        lobby.has_kick_votes.then_some("Vote to kick")
    }
}

pub(super) fn members(
    Inside {
        state, lobby, me, ..
    }: Inside,
) -> Page {
    let others = lobby.members.iter().filter(|member| member.id != me.id);
    let items = others.map(|member| {
        link(&member.entry.name, RoomScreen::Member(member.id))
            .explaining(Panel::Room(Some(member.id)))
    });
    let title = removal(lobby, me).unwrap_or_default();
    Page::new(title, Panel::Room(None), items.chain([Item::back(state)]))
}

pub(super) fn member(
    Inside {
        state, lobby, me, ..
    }: Inside,
    id: MemberId,
) -> Page {
    let member = lobby.member(id);
    let remove = |label, request, hint| {
        ask(label, request, || Outcome::Back)
            .hinting(hint)
            .unless(member.is_none().then_some("That player has gone"))
    };
    let mut items = if me.is_owner {
        vec![
            remove("Kick", Request::Kick(id), "They can join again"),
            remove(
                "Ban",
                Request::Ban(id),
                "They stay out for as long as this room is open",
            ),
        ]
    } else {
        vec![remove(
            "Vote to kick",
            Request::VoteKick(id),
            "It takes more than half of the room",
        )]
    };
    items.push(Item::back(state));
    let title = member.map_or("Gone", |member| &member.entry.name);
    Page::new(title, Panel::Room(Some(id)), items)
}
