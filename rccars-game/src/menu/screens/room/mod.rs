//! The screens in a room: its lobby, what that leads to, and the menu over its race.

mod car;
mod rules;
mod social;

use rccars_net::{DataState, Lobby, Member, MemberId, OfferKind, Stage};

use super::Screen;
use crate::menu::page::{Item, Outcome, Page, Panel, Request};
use crate::menu::report;
use crate::online::{Room, players, ready_players};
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
    /// Asks a host who is about to leave, or to quit the game.
    Close {
        quits: bool,
    },
    /// Says that the race has parted from the host's, and where its replay is.
    OutOfStep(String),
}

/// A room that the player has been let into.
#[derive(Clone, Copy)]
struct Inside<'a> {
    state: &'a State,
    room: &'a Room,
    lobby: &'a Lobby,
    me: &'a Member,
}

pub(super) fn page(screen: &RoomScreen, state: &State) -> Page {
    let inside = state.online.room.as_ref().and_then(|room| {
        Some(Inside {
            state,
            room,
            lobby: room.client.lobby()?,
            me: room.client.me()?,
        })
    });
    let Some(inside) = inside else {
        return connecting();
    };
    match *screen {
        RoomScreen::Lobby => lobby(inside),
        RoomScreen::Offers => offers(inside),
        RoomScreen::Car => car::car(inside),
        RoomScreen::Rules => rules::rules(inside),
        RoomScreen::Limits => rules::limits(inside),
        RoomScreen::Vote => rules::vote(inside),
        RoomScreen::Chat => social::chat(inside),
        RoomScreen::Spelling => social::spelling(inside),
        RoomScreen::Members => social::members(inside),
        RoomScreen::Member(id) => social::member(inside, id),
        RoomScreen::Race => race(inside),
        RoomScreen::EndRace => end_race(state),
        RoomScreen::Close { quits } => close(state, quits),
        RoomScreen::OutOfStep(ref message) => Page::new(
            "Out of step",
            report::opening("You are out of this race", message),
            [Item::button("Continue", |_| Outcome::Back)],
        ),
    }
}

fn connecting() -> Page {
    let panel = Panel::Text {
        heading: "Connecting".into(),
        body: "Waiting for the host to answer.".into(),
    };
    Page::new(
        "Online",
        panel,
        [Item::request("Cancel", Request::LeaveRoom)],
    )
}

/// Its items keep their places whatever happens in the room, as the focus goes by place.
fn lobby(inside: Inside) -> Page {
    let Inside {
        state,
        room,
        lobby,
        me,
    } = inside;
    let kit = &state.content.kit;
    let standings = room.standings.clone();
    let last_race = Item::button("Last results", move |_| {
        standings.clone().map_or(Outcome::Stay, |standings| {
            Outcome::Open(Screen::Standings(standings))
        })
    });
    let leave = if room.has_guests() {
        link("Leave", RoomScreen::Close { quits: false })
    } else {
        Item::request("Leave", Request::LeaveRoom)
    };
    let items = [
        Some(next_step(inside)),
        Some(
            link(kit.text(10059, "Car"), RoomScreen::Car)
                .hinting("Your car, its parts and its paint, or only watching"),
        ),
        Some(link("Track and rules", RoomScreen::Rules)),
        (!lobby.ballot.is_empty()).then(|| link("Vote for a track", RoomScreen::Vote)),
        Some(social::chat_link()),
        room.is_host().then(|| copy_invite(room)),
        social::members_link(lobby, me),
        Some(last_race.unless(room.standings.is_none().then_some("No race has ended yet"))),
        Some(Item::link(kit.text(10044, "Options"), Screen::Options)),
        Some(leave),
    ];
    Page::new(
        &lobby.settings.name,
        Panel::Room(None),
        items.into_iter().flatten(),
    )
}

/// What brings the player nearer to a race.
fn next_step(
    Inside {
        room, lobby, me, ..
    }: Inside,
) -> Item {
    let data = room.client.data();
    if data == DataState::Offered {
        return link("Download", RoomScreen::Offers)
            .showing(size(offered_bytes(room)))
            .hinting("The host has added tracks or cars that you need. See what they are");
    }
    if !me.is_owner {
        let is_ready = me.is_ready;

        return ask("Ready", rccars_net::Request::Ready(!is_ready), || {
            Outcome::Stay
        })
        .showing(if is_ready { "Yes" } else { "Not yet" })
        .hinting("Those who are not ready at the start watch the race")
        .unless(
            me.entry
                .is_spectator
                .then_some("You are watching. To drive, choose Car"),
        );
    }
    if lobby.stage == Stage::Racing {
        return link("End the race", RoomScreen::EndRace);
    }
    let ready = ready_players(lobby);
    let refusal = if me.data != DataState::Same {
        Some("The track has not loaded yet")
    } else {
        (ready == 0).then_some("Nobody is ready to drive")
    };
    ask("Start", rccars_net::Request::Start, || Outcome::Stay)
        .showing(format!("{ready} of {} ready", players(lobby)))
        .hinting("Those who are not ready watch the race")
        .unless(refusal)
}

fn copy_invite(room: &Room) -> Item {
    let label = "Copy the invite";
    let Some(code) = &room.invite else {
        return Item::button(label, |_| Outcome::Stay).unless(Some("The room is still opening"));
    };
    Item::request(label, Request::Copy(code.clone())).hinting(code)
}

fn offers(Inside { state, room, .. }: Inside) -> Page {
    let offers = room.client.offers();
    let lines = offers.iter().map(|offer| {
        let kind = match offer.kind {
            OfferKind::Track => "Track",
            OfferKind::Car => "Car",
        };
        format!("{kind} {}: {}\n", offer.name, size(offer.size.into()))
    });
    let text = format!(
        "{}\nYou need them to drive or to watch. They are kept in the cache, apart from your own mods, and used only online.",
        String::from_iter(lines)
    );
    let (panel, turn) = report::paged(state, "The host offers", &text);
    let agree = act("Download", |room| {
        room.client.accept_offers();
        Outcome::Back
    });
    let agree = agree
        .showing(size(offered_bytes(room)))
        .unless(offers.is_empty().then_some("There is nothing to download"));
    let items = [agree]
        .into_iter()
        .chain(turn)
        .chain([Item::button("Not now", |_| Outcome::Back)]);
    Page::new("Added tracks and cars", panel, items)
}

fn offered_bytes(room: &Room) -> u64 {
    room.client
        .offers()
        .iter()
        .map(|offer| u64::from(offer.size))
        .sum()
}

fn size(bytes: u64) -> String {
    if bytes < 1_000_000 {
        format!("{} kB", bytes.div_ceil(1000))
    } else {
        format!("{:.1} MB", bytes as f64 / 1e6)
    }
}

fn race(
    Inside {
        state,
        room,
        lobby,
        me,
    }: Inside,
) -> Page {
    let kit = &state.content.kit;
    let is_driving = room.client.car().is_some();
    let back = Item::request(
        kit.text(42000, "Back to the track"),
        Request::BackToTrack { seat: 0 },
    );
    let leave = if is_driving {
        Item::request("Give up", Request::LeaveRace)
            .hinting("Retires your car, and takes you to the lobby")
    } else {
        Item::request("To the lobby", Request::LeaveRace)
            .hinting("You cannot come back to this race")
    };
    let items = [
        Some(Item::request("Resume", Request::Resume).hinting("An online race does not pause")),
        is_driving.then_some(back),
        Some(social::chat_link()),
        room.is_host().then(|| copy_invite(room)),
        social::members_link(lobby, me),
        me.is_owner
            .then(|| link("End the race", RoomScreen::EndRace)),
        Some(Item::link(kit.text(10044, "Options"), Screen::Options)),
        Some(leave),
    ];
    Page::new(
        "The race goes on",
        Panel::Room(None),
        items.into_iter().flatten(),
    )
}

fn end_race(state: &State) -> Page {
    let panel = question("The race ends for everyone. Those who have not finished get no points.");
    let end = ask("End the race", rccars_net::Request::EndRace, || {
        Outcome::Ask(Request::Resume)
    });
    Page::new("End the race", panel, [end, Item::back(state)])
}

fn close(state: &State, quits: bool) -> Page {
    let panel = question(
        "You are the host. If you leave, the room closes for everyone, and any race in it ends.",
    );
    let close = if quits {
        Item::request("Close it and quit", Request::Quit)
    } else {
        Item::request("Close the room", Request::LeaveRoom)
    };
    Page::new("Close the room", panel, [close, Item::back(state)])
}

fn question(body: &str) -> Panel {
    Panel::Text {
        heading: "Are you sure?".into(),
        body: body.into(),
    }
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
