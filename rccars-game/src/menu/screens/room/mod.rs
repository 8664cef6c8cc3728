//! The screens in a room: its lobby, what that leads to, and the menu over its race.

mod car;
mod rules;
mod social;

use rccars_fx::tr;
use rccars_net::{DataState, Lobby, Member, MemberId, OfferKind, Stage};

use super::Screen;
use crate::menu::page::{Item, Outcome, Page, Panel, Request};
use crate::menu::report;
use crate::online::{Room, player_count, ready_count};
use crate::state::State;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum RoomScreen {
    Lobby,
    /// The host's added tracks and cars that this game lacks.
    Offers,
    Car,
    Rules,
    Limits,
    Vote,
    Chat,
    Spelling,
    Members,
    Member(MemberId),
    /// The menu over the race.
    Race,
    EndRace,
    /// Asks a host to confirm closing the room, and with `quits` the game too.
    Close {
        quits: bool,
    },
    /// Says that the race is out of step with the host's, and where its replay was saved.
    OutOfStep(String),
}

/// What the screens of a room need. It exists once the host has admitted the player.
#[derive(Clone, Copy)]
struct RoomContext<'a> {
    state: &'a State,
    room: &'a Room,
    lobby: &'a Lobby,
    me: &'a Member,
}

pub(super) fn page(screen: &RoomScreen, state: &State) -> Page {
    let context = state.online.room.as_ref().and_then(|room| {
        Some(RoomContext {
            state,
            room,
            lobby: room.client.lobby()?,
            me: room.client.me()?,
        })
    });
    let Some(context) = context else {
        return connecting(state);
    };
    match *screen {
        RoomScreen::Lobby => lobby(context),
        RoomScreen::Offers => offers(context),
        RoomScreen::Car => car::car(context),
        RoomScreen::Rules => rules::rules(context),
        RoomScreen::Limits => rules::limits(context),
        RoomScreen::Vote => rules::vote(context),
        RoomScreen::Chat => social::chat(context),
        RoomScreen::Spelling => social::spelling(context),
        RoomScreen::Members => social::members(context),
        RoomScreen::Member(id) => social::member(context, id),
        RoomScreen::Race => race(context),
        RoomScreen::EndRace => end_race(state),
        RoomScreen::Close { quits } => close(state, quits),
        RoomScreen::OutOfStep(ref message) => Page::new(
            tr!(state, "Out of step"),
            report::opening(tr!(state, "You are out of this race"), message),
            [Item::continue_button(state)],
        ),
    }
}

fn connecting(state: &State) -> Page {
    let panel = Panel::Text {
        heading: tr!(state, "Connecting").into(),
        body: tr!(state, "Waiting for the host to answer.").into(),
    };
    Page::new(
        tr!(state, "Online"),
        panel,
        [Item::request(tr!(state, "Cancel"), Request::LeaveRoom)],
    )
}

/// The lobby's page. The focus is an index, so the items must keep their positions whatever happens
/// in the room.
fn lobby(context: RoomContext) -> Page {
    let RoomContext {
        state,
        room,
        lobby,
        me,
    } = context;
    let kit = &state.content.kit;
    let standings = room.standings.clone();
    let last_race = Item::button(tr!(state, "Last results"), move |_| {
        standings.clone().map_or(Outcome::Stay, |standings| {
            Outcome::Open(Screen::Standings(standings))
        })
    });
    let leave = if room.has_guests() {
        link(tr!(state, "Leave"), RoomScreen::Close { quits: false })
    } else {
        Item::request(tr!(state, "Leave"), Request::LeaveRoom)
    };
    let items = [
        Some(next_step(context)),
        Some(link(kit.text(10059, "Car"), RoomScreen::Car).with_hint(tr!(
            state,
            "Your car, its parts and its paint, or only watching"
        ))),
        Some(link(tr!(state, "Track and rules"), RoomScreen::Rules)),
        (!lobby.ballot.is_empty()).then(|| link(tr!(state, "Vote for a track"), RoomScreen::Vote)),
        Some(social::chat_link(state)),
        room.is_host().then(|| copy_invite(state, room)),
        social::members_link(state, lobby, me),
        Some(
            last_race.disabled_by(
                room.standings
                    .is_none()
                    .then_some(tr!(state, "No race has ended yet")),
            ),
        ),
        Some(Item::link(kit.text(10044, "Options"), Screen::Options)),
        Some(leave),
    ];
    Page::new(
        &lobby.settings.name,
        Panel::Room(None),
        items.into_iter().flatten(),
    )
}

/// The lobby's first item, which is the player's next step: download, get ready, start or end the
/// race.
fn next_step(context: RoomContext) -> Item {
    let RoomContext {
        state,
        room,
        lobby,
        me,
    } = context;
    let data = room.client.data();
    if data == DataState::Offered {
        return link(tr!(state, "Download"), RoomScreen::Offers)
            .with_value(size(state, offered_bytes(room)))
            .with_hint(tr!(
                state,
                "The host has added tracks or cars that you need. See what they are"
            ));
    }
    if !me.is_owner {
        let is_ready = me.is_ready;

        return ask(
            tr!(state, "Ready"),
            rccars_net::Request::Ready(!is_ready),
            || Outcome::Stay,
        )
        .with_value(if is_ready {
            tr!(state, "Yes")
        } else {
            tr!(state, "Not yet")
        })
        .with_hint(tr!(
            state,
            "Those who are not ready at the start watch the race"
        ))
        .disabled_by(
            me.entry
                .is_spectator
                .then_some(tr!(state, "You are watching. To drive, choose Car")),
        );
    }
    if lobby.stage == Stage::Racing {
        return link(tr!(state, "End the race"), RoomScreen::EndRace);
    }
    let ready = ready_count(lobby);
    let refusal = if me.data != DataState::Same {
        Some(tr!(state, "The track has not loaded yet"))
    } else {
        (ready == 0).then_some(tr!(state, "Nobody is ready to drive"))
    };
    ask(tr!(state, "Start"), rccars_net::Request::Start, || {
        Outcome::Stay
    })
    .with_value(tr!(
        state,
        "{ready} of {players} ready",
        ready = ready,
        players = player_count(lobby)
    ))
    .with_hint(tr!(state, "Those who are not ready watch the race"))
    .disabled_by(refusal)
}

fn copy_invite(state: &State, room: &Room) -> Item {
    let label = tr!(state, "Copy the invite");
    let Some(code) = &room.invite else {
        return Item::button(label, |_| Outcome::Stay)
            .disabled_by(Some(tr!(state, "The room is still opening")));
    };
    Item::request(label, Request::Copy(code.clone())).with_hint(code)
}

fn offers(context: RoomContext) -> Page {
    let RoomContext { state, room, .. } = context;
    let offers = room.client.offers();
    let lines = offers.iter().map(|offer| {
        let kind = match offer.kind {
            OfferKind::Track => tr!(state, "Track"),
            OfferKind::Car => tr!(state, "Car"),
        };
        format!(
            "{kind} {}: {}\n",
            offer.name,
            size(state, offer.size.into())
        )
    });
    let text = format!(
        "{}\n{}",
        String::from_iter(lines),
        tr!(
            state,
            "You need them to drive or to watch. They are kept in the cache, apart from your own mods, and used only online."
        )
    );
    let (panel, turn) = report::paged(state, tr!(state, "The host offers"), &text);
    let agree = act(tr!(state, "Download"), |room| {
        room.client.accept_offers();
        Outcome::Back
    });
    let agree = agree
        .with_value(size(state, offered_bytes(room)))
        .disabled_by(
            offers
                .is_empty()
                .then_some(tr!(state, "There is nothing to download")),
        );
    let items = [agree]
        .into_iter()
        .chain(turn)
        .chain([Item::button(tr!(state, "Not now"), |_| Outcome::Back)]);
    Page::new(tr!(state, "Added tracks and cars"), panel, items)
}

fn offered_bytes(room: &Room) -> u64 {
    room.client
        .offers()
        .iter()
        .map(|offer| u64::from(offer.size))
        .sum()
}

fn size(state: &State, bytes: u64) -> String {
    if bytes < 1_000_000 {
        tr!(state, "{size} kB", size = bytes.div_ceil(1000)).to_string()
    } else {
        tr!(
            state,
            "{size} MB",
            size = format!("{:.1}", bytes as f64 / 1e6)
        )
        .to_string()
    }
}

fn race(context: RoomContext) -> Page {
    let RoomContext {
        state,
        room,
        lobby,
        me,
    } = context;
    let kit = &state.content.kit;
    let is_driving = room.client.car().is_some();
    let back = Item::request(tr!(state, "Reset car"), Request::BackToTrack { seat: 0 });
    let leave = if is_driving {
        Item::request(tr!(state, "Give up"), Request::LeaveRace)
            .with_hint(tr!(state, "Retires your car, and takes you to the lobby"))
    } else {
        Item::request(tr!(state, "To the lobby"), Request::LeaveRace)
            .with_hint(tr!(state, "You cannot come back to this race"))
    };
    let items = [
        Some(
            Item::request(tr!(state, "Resume"), Request::Resume)
                .with_hint(tr!(state, "An online race does not pause")),
        ),
        is_driving.then_some(back),
        Some(social::chat_link(state)),
        room.is_host().then(|| copy_invite(state, room)),
        social::members_link(state, lobby, me),
        me.is_owner
            .then(|| link(tr!(state, "End the race"), RoomScreen::EndRace)),
        Some(Item::link(kit.text(10044, "Options"), Screen::RaceOptions)),
        Some(leave),
    ];
    Page::new(
        tr!(state, "The race goes on"),
        Panel::Room(None),
        items.into_iter().flatten(),
    )
}

fn end_race(state: &State) -> Page {
    let panel = Panel::question(
        state,
        tr!(
            state,
            "The race ends for everyone. Those who have not finished get no points."
        ),
    );
    let end = ask(
        tr!(state, "End the race"),
        rccars_net::Request::EndRace,
        || Outcome::Request(Request::Resume),
    );
    Page::new(tr!(state, "End the race"), panel, [end, Item::back(state)])
}

fn close(state: &State, quits: bool) -> Page {
    let panel = Panel::question(
        state,
        tr!(
            state,
            "You are the host. If you leave, the room closes for everyone, and any race in it ends."
        ),
    );
    let close = if quits {
        Item::request(tr!(state, "Close it and quit"), Request::Quit)
    } else {
        Item::request(tr!(state, "Close the room"), Request::LeaveRoom)
    };
    Page::new(
        tr!(state, "Close the room"),
        panel,
        [close, Item::back(state)],
    )
}

fn link(label: &str, screen: RoomScreen) -> Item {
    Item::link(label, Screen::Room(screen))
}

/// A button that does something in the room.
fn act(label: &str, action: impl Fn(&mut Room) -> Outcome + Send + 'static) -> Item {
    Item::button(label, move |state| {
        state.online.room.as_mut().map_or(Outcome::Stay, &action)
    })
}

/// A button that asks the host for something.
fn ask(label: &str, request: rccars_net::Request, then: fn() -> Outcome) -> Item {
    act(label, move |room| {
        room.client.ask(request.clone());
        then()
    })
}
