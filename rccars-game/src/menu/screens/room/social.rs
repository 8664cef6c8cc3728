//! Talking to the others in a room, and removing one of them.

use rccars_fx::{msgid, tr};
use rccars_net::{Lobby, Member, MemberId, Request};

use super::{RoomContext, RoomScreen, act, ask, link};
use crate::menu::Field;
use crate::menu::page::{Item, Outcome, Page, Panel};
use crate::state::State;

/// What a gamepad can say with one press.
const READY_MADE: [&str; 6] = [
    msgid!("Hello!"),
    msgid!("Let's go!"),
    msgid!("Wait for me"),
    msgid!("Good race!"),
    msgid!("Sorry!"),
    msgid!("One more?"),
];
/// The lines that one step scrolls the history by.
const SCROLL_STEP: isize = 5;

pub(super) fn chat_link(state: &State) -> Item {
    link(tr!(state, "Chat"), RoomScreen::Chat).with_hint(tr!(state, "Or press T to type at once"))
}

pub(super) fn chat(context: RoomContext) -> Page {
    let RoomContext { state, room, .. } = context;
    let ready_made = READY_MADE.map(|line| {
        let label = state.catalogue().get(line);
        let line = label.to_owned();
        act(label, move |room| {
            room.say(&line);
            Outcome::Back
        })
    });
    let place = match room.chat.scroll {
        0 => tr!(state, "Latest").into(),
        lines => tr!(state, "{lines} back", lines = lines).to_string(),
    };
    let history = Item::stepper(tr!(state, "History"), place, |state, by| {
        if let Some(room) = &mut state.online.room {
            room.chat.scroll_by(-by * SCROLL_STEP);
        }
    });
    let others = [
        link(tr!(state, "Spell a line"), RoomScreen::Spelling)
            .with_hint(tr!(state, "Letter by letter, with a gamepad")),
        history.with_hint(tr!(state, "Left shows earlier lines")),
        Item::back(state),
    ];
    let items = [send(state, room.chat.draft.as_str())]
        .into_iter()
        .chain(ready_made)
        .chain(others);
    Page::new(tr!(state, "Chat"), Panel::Chat, items)
}

pub(super) fn spelling(context: RoomContext) -> Page {
    let RoomContext { state, room, .. } = context;
    let items = [send(state, &room.chat.draft)]
        .into_iter()
        .chain(Field::Chat.spelling(state))
        .chain([Item::back(state)]);
    Page::new(tr!(state, "Chat"), Panel::Chat, items)
}

fn send(state: &State, draft: &str) -> Item {
    let send = act(tr!(state, "Send"), |room| {
        room.send_draft();
        Outcome::Stay
    });
    send.disabled_by(
        draft
            .trim()
            .is_empty()
            .then_some(tr!(state, "Type a line, or choose a ready-made one")),
    )
}

/// The item for removing a member. Only the owner has it, or everyone if the room allows votes to
/// kick.
pub(super) fn members_link(state: &State, lobby: &Lobby, me: &Member) -> Option<Item> {
    let label = removal(state, lobby, me)?;
    let is_alone = lobby.members.len() == 1;
    Some(
        link(label, RoomScreen::Members)
            .disabled_by(is_alone.then_some(tr!(state, "Nobody else is here"))),
    )
}

fn removal<'a>(state: &'a State, lobby: &Lobby, me: &Member) -> Option<&'a str> {
    if me.is_owner {
        Some(tr!(state, "Kick or ban"))
    } else {
        lobby.has_kick_votes.then_some(tr!(state, "Vote to kick"))
    }
}

pub(super) fn members(context: RoomContext) -> Page {
    let RoomContext {
        state, lobby, me, ..
    } = context;
    let others = lobby.members.iter().filter(|member| member.id != me.id);
    let items = others.map(|member| {
        link(&member.entry.name, RoomScreen::Member(member.id))
            .with_panel(Panel::Room(Some(member.id)))
    });
    let title = removal(state, lobby, me).unwrap_or_default();
    Page::new(title, Panel::Room(None), items.chain([Item::back(state)]))
}

pub(super) fn member(context: RoomContext, id: MemberId) -> Page {
    let RoomContext {
        state, lobby, me, ..
    } = context;
    let member = lobby.member(id);
    let remove = |label, request, hint| {
        ask(label, request, || Outcome::Back)
            .with_hint(hint)
            .disabled_by(
                member
                    .is_none()
                    .then_some(tr!(state, "That player has gone")),
            )
    };
    let mut items = if me.is_owner {
        vec![
            remove(
                tr!(state, "Kick"),
                Request::Kick(id),
                tr!(state, "They can join again"),
            ),
            remove(
                tr!(state, "Ban"),
                Request::Ban(id),
                tr!(state, "They stay out for as long as this room is open"),
            ),
        ]
    } else {
        vec![remove(
            tr!(state, "Vote to kick"),
            Request::VoteKick(id),
            tr!(state, "More than half of the room must agree"),
        )]
    };
    items.push(Item::back(state));
    let title = member.map_or(tr!(state, "Gone"), |member| &member.entry.name);
    Page::new(title, Panel::Room(Some(id)), items)
}
