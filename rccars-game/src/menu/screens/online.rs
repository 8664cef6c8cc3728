//! The ways into a room: hosting one, an invite, and the list of those on the local network.

use rccars_formats::catalog::TrackId;
use rccars_fx::tr;

use super::Screen;
use crate::menu::page::{Item, Outcome, Page, Panel, Request};
use crate::menu::paging::{self, page_of};
use crate::menu::report;
use crate::online::{LanGame, RoomTarget, network};
use crate::state::State;
use crate::store::Reach;
use crate::words;

const GAMES_ON_A_PAGE: usize = 8;

pub(super) fn online(state: &State) -> Page {
    let game = if state.content.is_demo() {
        tr!(state, "The built-in game")
    } else {
        "RC Cars"
    };
    let body = tr!(
        state,
        "Up to eight drive, and more can watch. One of you hosts, and sends the others an invite.\n\nAll need the same game. Yours: {game}.\n\nThe others see your name, {name}, and your portrait.",
        game = game,
        name = &state.profile().name
    );
    let panel = Panel::text(tr!(state, "Race with friends"), body);
    let items = [
        Item::link(tr!(state, "Host a game"), Screen::Host)
            .with_hint(tr!(state, "On your local network or on the Internet")),
        Item::link(tr!(state, "Join by invite"), Screen::Join)
            .with_hint(tr!(state, "Paste the code that the host has sent you")),
        Item::request(tr!(state, "Find a game on the LAN"), Request::FindGames).with_hint(tr!(
            state,
            "Looks for games that are listed on your local network"
        )),
        Item::back(state),
    ];
    Page::new(tr!(state, "Online"), panel, items)
}

pub(super) fn host(state: &State) -> Page {
    let reach = state.options.online.reach;
    let name = |reach: &Reach| match reach {
        Reach::Lan => tr!(state, "LAN, by invite"),
        Reach::Listed => tr!(state, "LAN, listed"),
        Reach::Internet => tr!(state, "Internet"),
    };
    let body = describe_reach(state, reach);
    let reaches = [Reach::Lan, Reach::Listed, Reach::Internet];
    let items = [
        Item::request(
            tr!(state, "Open the room"),
            Request::Enter(RoomTarget::Host(reach)),
        )
        .with_hint(tr!(
            state,
            "You choose the track and the rules in the lobby"
        )),
        Item::choice(tr!(state, "Where"), reach, reaches, name, |state, reach| {
            state.options.online.reach = reach
        }),
        Item::back(state),
    ];
    let heading = name(&reach).into();
    Page::new(
        tr!(state, "Host a game"),
        Panel::Report { heading, body },
        items,
    )
}

/// Who can join a room of this `reach`, and which outside services it contacts.
fn describe_reach(state: &State, reach: Reach) -> String {
    let lan = tr!(
        state,
        "Those on your local network who have your invite can join.\n\nNo outside service is contacted."
    );
    let listed = tr!(
        state,
        "Anyone on your local network sees the game in a list and can join, without an invite.\n\nNo outside service is contacted."
    );
    match reach {
        Reach::Lan => lan.into(),
        Reach::Listed => listed.into(),
        Reach::Internet => describe_relays(state),
    }
}

fn describe_relays(state: &State) -> String {
    let whose = if state.options.online.relays.is_empty() {
        tr!(
            state,
            "To find each other you use the public relays of iroh's makers:"
        )
    } else {
        tr!(
            state,
            "To find each other you use the relays in your options:"
        )
    };
    let text = tr!(
        state,
        "Whoever has your invite can join, from anywhere. {whose}\n\n{relays}\n\nA relay sees your addresses, and cannot read what it passes on. The manual tells how to name others.",
        whose = whose,
        relays = state.relays().join("\n")
    );
    text.to_string()
}

pub(super) fn join(state: &State) -> Page {
    let code = &state.online.invite;
    let (text, refusal) = describe_invite(state, code);
    let items = [
        Item::request(
            tr!(state, "Join"),
            Request::Enter(RoomTarget::Invite(code.clone())),
        )
        .disabled_by(refusal),
        Item::request(tr!(state, "Paste"), Request::Paste)
            .with_hint(tr!(state, "Takes the invite from the clipboard")),
        Item::button(tr!(state, "Clear"), |state| {
            state.online.invite.clear();
            Outcome::Stay
        }),
        Item::back(state),
    ];
    Page::new(
        tr!(state, "Join by invite"),
        report::opening(tr!(state, "Invite"), &text),
        items,
    )
}

/// The panel's text for the invite that has been typed so far, and why it cannot be joined yet.
fn describe_invite<'a>(state: &'a State, code: &str) -> (String, Option<&'a str>) {
    if code.is_empty() {
        let help = tr!(
            state,
            "Copy the invite that the host has sent you, and paste it here with Ctrl+V or \"Paste\". You can also type it."
        );
        return (help.into(), Some(tr!(state, "Paste an invite first")));
    }
    let privacy = match network::check_invite(code) {
        Ok(None) => tr!(
            state,
            "This room is on a local network. No outside service is contacted."
        )
        .to_owned(),
        Ok(Some(relay)) => tr!(
            state,
            "This room is on the Internet. Joining contacts its relay, {relay}",
            relay = relay
        )
        .to_string(),
        Err(error) => {
            let reason = words::of_error(&error).translated(state.catalogue());
            return (
                format!("{reason}\n\n{code}_"),
                Some(tr!(state, "The invite is not complete")),
            );
        }
    };
    (format!("{code}_\n\n{privacy}"), None)
}

pub(super) fn lan(state: &State) -> Page {
    let browser = state.online.browser.as_ref();
    let games = browser.map(network::Browser::games).unwrap_or_default();

    let (games, turn) = page_of(
        state,
        games,
        GAMES_ON_A_PAGE,
        state.choices.games_page,
        |state, page| state.choices.games_page = page,
    );
    let items = games
        .into_iter()
        .map(|game| listed_game(state, game))
        .chain(turn)
        .chain([Item::back(state)]);
    let panel = Panel::Text {
        heading: tr!(state, "Looking for games").into(),
        body: tr!(state, "A game on your local network shows here if its host has chosen \"LAN, listed\".\n\nIf one does not, ask for its invite.").into(),
    };
    Page::new(tr!(state, "Games on the LAN"), panel, items)
}

fn listed_game(state: &State, game: LanGame) -> Item {
    let [players, most] = game.players;
    Item::request(game.name, Request::Enter(RoomTarget::Invite(game.invite)))
        .with_value(paging::place(state, players.into(), most.into()))
        .with_hint(if game.is_racing {
            tr!(
                state,
                "A race is on. You can watch it, and drive in the next"
            )
        } else {
            ""
        })
        .with_panel(track_panel(state, &game.track))
}

/// The panel of a room's track, which the player may not have downloaded yet.
pub(super) fn track_panel(state: &State, track: &TrackId) -> Panel {
    match state.shown_content().track(track) {
        Some(track) => Panel::Track(track.clone(), None),
        None => report::opening(
            track.name(),
            tr!(
                state,
                "This track is the host's. It shows once it has been downloaded."
            ),
        ),
    }
}

/// Shows why the player was disconnected or could not connect.
pub(super) fn disconnected(state: &State, message: &str, target: &RoomTarget) -> Page {
    let (heading, again) = match target {
        RoomTarget::Host(_) => (
            tr!(state, "The room is not open"),
            Item::request(tr!(state, "Try again"), Request::Enter(target.clone())),
        ),
        RoomTarget::Invite(_) => (
            tr!(state, "You are not in the room"),
            Item::request(tr!(state, "Join again"), Request::Enter(target.clone())).with_hint(tr!(
                state,
                "Within a minute of dropping out of a race, you get your car back"
            )),
        ),
    };
    let (panel, turn) = report::paged(state, heading, message);
    Page::new(
        tr!(state, "Online"),
        panel,
        [again].into_iter().chain(turn).chain([Item::back(state)]),
    )
}
