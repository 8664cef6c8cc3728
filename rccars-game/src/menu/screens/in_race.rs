//! The screens before, during and after a race.

use rccars_formats::catalog::TrackSlot;
use rccars_fx::tr;
use rccars_sim::Mode;
use rccars_sim::career::Prize;

use super::Screen;
use crate::menu::money::Money;
use crate::menu::page::{GridEntry, Item, Outcome, Page, Panel, Recording, ReplayUse, Request};
use crate::state::State;

pub(super) fn line_up(state: &State, starters: &[GridEntry]) -> Page {
    let content = &state.content;
    let track = state.championship_track();
    let stage = state.championship_stage();
    let fee = stage.map_or(0, |stage| stage.fee);
    let slot = stage.map(|stage| stage.track);
    let enter = Item::button(tr!(state, "Pay and race"), move |state| {
        let profile = &mut state.players.current_mut().profile;
        match slot.and_then(|slot| state.content.rules.championship.enter(profile, slot)) {
            Ok(()) => Outcome::Request(Request::Resume),
            Err(refusal) => {
                state.notices.inform(crate::words::of_refusal(refusal));
                Outcome::Back
            }
        }
    });
    Page::new(
        content.track_name(track),
        Panel::LineUp(starters.to_vec()),
        [
            enter.with_value(Money(fee)).with_hint(tr!(
                state,
                "The fee is not given back if you leave the race"
            )),
            Item::back(state),
        ],
    )
}

pub(super) fn pause(state: &State, mode: Mode, seats: usize) -> Page {
    let kit = &state.content.kit;
    let back = if matches!(mode, Mode::Ghost(_)) {
        kit.text(42001, "Back to the start")
    } else {
        tr!(state, "Reset car")
    };
    let mut items = vec![Item::request(tr!(state, "Resume"), Request::Resume)];
    for seat in 0..seats {
        let item = Item::request(back, Request::BackToTrack { seat });
        items.push(if seats > 1 {
            item.with_value(super::split::player_name(state, seat))
        } else {
            item
        });
    }
    if mode != Mode::Championship {
        items.push(Item::request(
            kit.text(10067, "Race again"),
            Request::RaceAgain,
        ));
    }
    items.extend([
        Item::request(tr!(state, "Photo mode"), Request::PhotoMode),
        Item::link(kit.text(10044, "Options"), Screen::RaceOptions),
        Item::request(kit.text(10062, "Leave the race"), Request::LeaveRace),
    ]);
    Page::new(tr!(state, "Pause"), Panel::Nothing, items)
}

pub(super) fn replay(state: &State) -> Page {
    let kit = &state.content.kit;
    Page::new(
        tr!(state, "Replay"),
        Panel::Nothing,
        [
            Item::request(tr!(state, "Resume"), Request::Resume),
            Item::request(tr!(state, "Watch again"), Request::RaceAgain),
            Item::request(tr!(state, "Photo mode"), Request::PhotoMode),
            Item::request(
                tr!(state, "Race its best lap"),
                Request::Replay(Recording::Showing, ReplayUse::Race),
            ),
            Item::request(
                tr!(state, "Keep this replay"),
                Request::Replay(Recording::Showing, ReplayUse::Keep),
            ),
            Item::link(kit.text(10044, "Options"), Screen::RaceOptions),
            Item::request(kit.text(10004, "Quit"), Request::LeaveRace),
        ],
    )
}

pub(super) fn results(state: &State, can_repeat: bool) -> Page {
    let kit = &state.content.kit;
    let watch = Item::request(
        tr!(state, "Watch replay"),
        Request::Replay(Recording::Showing, ReplayUse::Watch),
    );
    let leave = Item::request(kit.text(10004, "Quit"), Request::LeaveRace);
    let again =
        can_repeat.then(|| Item::request(kit.text(10067, "Race again"), Request::RaceAgain));
    Page::new("", Panel::Results, [watch, leave].into_iter().chain(again))
}

pub(super) fn prize(state: &State, track: TrackSlot, place: u32, prize: Prize) -> Page {
    let content = &state.content;
    let mut heading = match place {
        1 => tr!(state, "You win!"),
        2 => tr!(state, "Second place"),
        3 => tr!(state, "Third place"),
        _ => tr!(state, "No prize this time"),
    };
    let mut body = match prize.total() {
        0 => tr!(
            state,
            "Only the first three are paid. Try training, or better parts from the garage."
        )
        .to_owned(),
        total => tr!(
            state,
            "Prize: {prize}\nBonus for hits and lead: {bonus}\nIn all: {total}",
            prize = Money(prize.for_place),
            bonus = Money(prize.bonus),
            total = Money(total)
        )
        .to_string(),
    };
    if place == 1 && content.rules.championship.is_final(track) {
        heading = content.kit.text(44852, "Champion!");
        body = format!(
            "{}\n\n{body}",
            content.kit.text(44853, "You have won on every track.")
        );
    }
    Page::new(
        content.track_name(&track.into()),
        Panel::Text {
            heading: heading.into(),
            body,
        },
        [Item::continue_button(state)],
    )
}
