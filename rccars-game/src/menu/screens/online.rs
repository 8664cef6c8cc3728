//! The ways into a room: hosting one, an invite, and the list of those on the local network.

use rccars_formats::catalog::TrackId;
use rccars_fx::tr;

use super::Screen;
use crate::menu::page::{Item, Outcome, Page, Panel, Request};
use crate::menu::paging::{self, page_of};
use crate::menu::report;
use crate::online::{LanGame, WayIn, network};
use crate::state::State;
use crate::store::Reach;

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
            .hinting(tr!(state, "On your local network or on the Internet")),
        Item::link(tr!(state, "Join by invite"), Screen::Join)
            .hinting(tr!(state, "Paste the code that the host has sent you")),
        Item::request(tr!(state, "Find a game on the LAN"), Request::FindGames).hinting(tr!(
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
    let body = match reach {
        Reach::Lan => tr!(state, "Those on your local network who have your invite can join.\n\nNo outside service is contacted.").into(),
        Reach::Listed => tr!(state, "Anyone on your local network sees the game in a list and can join, without an invite.\n\nNo outside service is contacted.").into(),
        Reach::Internet => {
            let whose = if state.options.online.relays.is_empty() { tr!(state, "To find each other you use the public relays of iroh's makers:") } else { tr!(state, "To find each other you use the relays in your options:") };
tr!(state, "Whoever has your invite can join, from anywhere. {whose}\n\n{relays}\n\nA relay sees your addresses, and cannot read what it passes on. The manual tells how to name others.", whose = whose, relays = state.relays().join("\n")).to_string()
}
    };
    let reaches = [Reach::Lan, Reach::Listed, Reach::Internet];
    let items = [
        Item::request(
            tr!(state, "Open the room"),
            Request::Enter(WayIn::Host(reach)),
        )
        .hinting(tr!(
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

pub(super) fn join(state: &State) -> Page {
    let code = &state.online.invite;
    let (text, refusal) = match network::check_invite(code) {
_ if code.is_empty() => (
tr!(state, "Copy the invite that the host has sent you, and paste it here with Ctrl+V or \"Paste\". You can also type it.").into(),
Some(tr!(state, "Paste an invite first")),),
Ok(None) => (format!("{code}_\n\n{}", tr!(state, "This room is on a local network. No outside service is contacted.")), None),
Ok(Some(relay)) => (format!("{code}_\n\n{}", tr!(state, "This room is on the Internet. Joining contacts its relay, {relay}", relay = relay)), None),
Err(reason) => (format!("{}\n\n{code}_", crate::words::of_error(&reason).translated(state.catalogue())), Some(tr!(state, "The invite is not complete"))),
};
    let items = [
        Item::request(
            tr!(state, "Join"),
            Request::Enter(WayIn::Invite(code.clone())),
        )
        .unless(refusal),
        Item::request(tr!(state, "Paste"), Request::Paste)
            .hinting(tr!(state, "Takes the invite from the clipboard")),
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

pub(super) fn lan(state: &State) -> Page {
    let browser = state.online.browser.as_ref();
    let games = browser.map(network::Browser::games).unwrap_or_default();

    let (games, turn) = page_of(
        state,
        games,
        GAMES_ON_A_PAGE,
        state.plans.games_page,
        |state, page| state.plans.games_page = page,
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
    Item::request(game.name, Request::Enter(WayIn::Invite(game.invite)))
        .showing(paging::place(state, players.into(), most.into()))
        .hinting(if game.is_racing {
            tr!(
                state,
                "A race is on. You can watch it, and drive in the next"
            )
        } else {
            ""
        })
        .explaining(track_panel(state, &game.track))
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
pub(super) fn parted(state: &State, message: &str, way_in: &WayIn) -> Page {
    let (heading, again) = match way_in {
        WayIn::Host(_) => (
            tr!(state, "The room is not open"),
            Item::request(tr!(state, "Try again"), Request::Enter(way_in.clone())),
        ),
        WayIn::Invite(_) => (
            tr!(state, "You are not in the room"),
            Item::request(tr!(state, "Join again"), Request::Enter(way_in.clone())).hinting(tr!(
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
