//! The ways into a room: hosting one, an invite, and the list of those on the local network.

use rccars_formats::catalog::TrackId;

use super::Screen;
use crate::menu::page::{Item, Outcome, Page, Panel, Request};
use crate::menu::report;
use crate::online::{LanGame, WayIn, network};
use crate::state::State;
use crate::store::Reach;

const GAMES_ON_A_PAGE: usize = 8;

pub(super) fn online(state: &State) -> Page {
    let panel = Panel::Text {
        heading: "Race with friends".into(),
        body: format!(
            "Up to eight drive, and more can watch. One of you hosts, and sends the others an invite.\n\nAll need the same game. This is {}.\n\nThe others see your name, {}, and your portrait.",
            if state.content.is_demo() {
                "the built-in one"
            } else {
                "RC Cars"
            },
            state.profile().name
        ),
    };
    let items = [
        Item::link("Host a game", Screen::Host).hinting("On your local network or on the Internet"),
        Item::link("Join by invite", Screen::Join)
            .hinting("Paste the code that the host has sent you"),
        Item::request("Find a game on the LAN", Request::FindGames)
            .hinting("Looks for games that are listed on your local network"),
        Item::back(state),
    ];
    Page::new("Online", panel, items)
}

pub(super) fn host(state: &State) -> Page {
    let reach = state.options.online.reach;
    let name = |reach: &Reach| match reach {
        Reach::Lan => "LAN, by invite",
        Reach::Listed => "LAN, listed",
        Reach::Internet => "Internet",
    };
    let body = match reach {
        Reach::Lan => "Those on your local network who have your invite can join.\n\nNo outside service is contacted.".into(),
        Reach::Listed => "Anyone on your local network sees the game in a list and can join, without an invite.\n\nNo outside service is contacted.".into(),
        Reach::Internet => {
            let whose = if state.options.online.relays.is_empty() {
                "the public relays of iroh's makers"
            } else {
                "the relays in your options"
            };
            format!(
                "Whoever has your invite can join, from anywhere. To find each other you use {whose}:\n\n{}\n\nA relay sees your addresses, and cannot read what it passes on. Name others in options.toml.",
                state.relays().join("\n")
            )
        }
    };
    let reaches = [Reach::Lan, Reach::Listed, Reach::Internet];
    let items = [
        Item::request("Open the room", Request::Enter(WayIn::Host(reach)))
            .hinting("You choose the track and the rules in the lobby"),
        Item::choice("Where", reach, reaches, name, |state, reach| {
            state.options.online.reach = reach
        }),
        Item::back(state),
    ];
    let heading = name(&reach).into();
    Page::new("Host a game", Panel::Report { heading, body }, items)
}

pub(super) fn join(state: &State) -> Page {
    let code = &state.online.invite;
    let (text, refusal) = match network::check_invite(code) {
_ if code.is_empty() => (
"Copy the invite that the host has sent you, and paste it here with Ctrl+V or \"Paste\". You can also type it.".into(),
Some("Paste an invite first"),),
Ok(None) => (format!("{code}_\n\nThis room is on a local network. No outside service is contacted."), None),
Ok(Some(relay)) => (format!("{code}_\n\nThis room is on the Internet. Joining contacts its relay, {relay}"), None),
Err(reason) => (format!("{reason}\n\n{code}_"), Some("The invite is not complete")),
};
    let items = [
        Item::request("Join", Request::Enter(WayIn::Invite(code.clone()))).unless(refusal),
        Item::request("Paste", Request::Paste).hinting("Takes the invite from the clipboard"),
        Item::button("Clear", |state| {
            state.online.invite.clear();
            Outcome::Stay
        }),
        Item::back(state),
    ];
    Page::new("Join by invite", report::opening("Invite", &text), items)
}

pub(super) fn lan(state: &State) -> Page {
    let browser = state.online.browser.as_ref();
    let games = browser.map(network::Browser::games).unwrap_or_default();

    let pages = games.len().div_ceil(GAMES_ON_A_PAGE).max(1);
    let page = state.plans.games_page.min(pages - 1);
    let turn = Item::choice(
        "Page",
        page,
        0..pages,
        |page| format!("{} of {pages}", page + 1),
        |state, page| state.plans.games_page = page,
    );
    let rows = games
        .into_iter()
        .skip(page * GAMES_ON_A_PAGE)
        .take(GAMES_ON_A_PAGE);
    let items = rows
        .map(|game| listed_game(state, game))
        .chain((pages > 1).then_some(turn))
        .chain([Item::back(state)]);
    let panel = Panel::Text {
        heading: "Looking for games".into(),
        body: "A game on your local network shows here if its host has chosen \"LAN, listed\".\n\nIf one does not, ask for its invite.".into(),
    };
    Page::new("Games on the LAN", panel, items)
}

fn listed_game(state: &State, game: LanGame) -> Item {
    let [players, most] = game.players;
    Item::request(game.name, Request::Enter(WayIn::Invite(game.invite)))
        .showing(format!("{players} of {most}"))
        .hinting(if game.is_racing {
            "A race is on. You can watch it, and drive in the next"
        } else {
            ""
        })
        .explaining(track_panel(state, &game.track))
}

/// The panel of a track that only a host may have.
pub(super) fn track_panel(state: &State, track: &TrackId) -> Panel {
    match state.shown_content().track(track) {
        Some(track) => Panel::Track(track.clone()),
        None => report::opening(
            track.name(),
            "This track is the host's. It shows once it has been downloaded.",
        ),
    }
}

/// Why the player is not in the room.
pub(super) fn parted(state: &State, message: &str, way_in: &WayIn) -> Page {
    let (heading, again) = match way_in {
        WayIn::Host(_) => (
            "The room is not open",
            Item::request("Try again", Request::Enter(way_in.clone())),
        ),
        WayIn::Invite(_) => (
            "You are not in the room",
            Item::request("Join again", Request::Enter(way_in.clone()))
                .hinting("Within a minute of dropping out of a race, you get your car back"),
        ),
    };
    let (panel, turn) = report::paged(state, heading, message);
    Page::new(
        "Online",
        panel,
        [again].into_iter().chain(turn).chain([Item::back(state)]),
    )
}
