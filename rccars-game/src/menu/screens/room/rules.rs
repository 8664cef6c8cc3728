//! A room's settings, which its owner changes and the others read, and the vote for a track.

use std::collections::BTreeSet;

use rccars_formats::catalog::{CarModel, TrackId};
use rccars_fx::tr;
use rccars_net::{Request, Settings, Stage};
use rccars_sim::MAX_PLAYERS;

use super::{RoomContext, RoomScreen, ask, link};
use crate::menu::page::{Item, Outcome, Page, Panel};
use crate::menu::screens::difficulty_name;
use crate::menu::screens::online::track_panel;
use crate::state::{State, suggested_laps};
use crate::store::{Bounded, Limit, OnlineOptions, Opponents};

const LAPS: [u32; 11] = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50];
const SERIES: [u32; 8] = [1, 2, 3, 4, 5, 6, 8, 10];
/// The choices for how long a race goes on after its winner, in seconds.
const WAITS: [u32; 8] = [10, 20, 30, 45, 60, 90, 120, 300];

impl<'a> RoomContext<'a> {
    /// The settings to show. The owner sees a change at once, before the host has confirmed it.
    fn settings(self) -> Settings {
        if self.me.is_owner {
            self.state.wanted_settings()
        } else {
            self.lobby.settings.clone()
        }
    }

    /// Why the settings cannot be changed.
    fn lock(self) -> Option<&'a str> {
        let state = self.state;
        if !self.me.is_owner {
            return Some(tr!(state, "The host decides this"));
        }
        (self.lobby.stage == Stage::Racing).then_some(tr!(state, "Wait for the end of the race"))
    }
}

pub(super) fn rules(context: RoomContext) -> Page {
    let state = context.state;
    let kit = &state.content.kit;
    let settings = context.settings();
    let tracks = state.content.tracks.iter().map(|track| track.id.clone());
    let [track, laps, opponents, players, series, wait] = [
        Item::choice(
            tr!(state, "Track"),
            settings.track.clone(),
            tracks,
            |track| state.shown_content().track_title(track),
            choose_track,
        ),
        number(
            kit.text(41104, "Laps"),
            settings.laps,
            LAPS,
            u32::to_string,
            |online| &mut online.laps,
        ),
        Item::choice(
            kit.text(41105, "Opponents"),
            Opponents::of(settings.opponents),
            Opponents::ALL,
            |level| difficulty_name(state, level.level()),
            |state, level| state.options.online.opponents = level,
        )
        .with_hint(tr!(state, "The computer's drivers fill the grid")),
        number(
            tr!(state, "Players"),
            settings.max_players.into(),
            1..=MAX_PLAYERS as u32,
            |most| tr!(state, "Up to {most}", most = most).to_string(),
            |online| &mut online.most_players,
        )
        .with_hint(tr!(state, "Those who come later watch")),
        number(
            tr!(state, "Series"),
            settings.series.into(),
            SERIES,
            |&races| series_name(state, races),
            |online| &mut online.series,
        )
        .with_hint(tr!(
            state,
            "The points of a series add up: 10, 8, 6, 5, 4, 3, 2 and 1 for the places"
        )),
        number(
            tr!(state, "Time limit"),
            settings.finish_wait.into(),
            WAITS,
            |seconds| tr!(state, "Winner + {seconds} s", seconds = seconds).to_string(),
            |online| &mut online.finish_wait,
        )
        .with_hint(tr!(
            state,
            "How long the race goes on after its winner has finished"
        )),
    ]
    .map(|item| item.disabled_by(context.lock()));
    let limits = link(tr!(state, "Cars and parts"), RoomScreen::Limits)
        .with_hint(tr!(state, "Which cars may start, and with which parts"));
    Page::new(
        tr!(state, "Track and rules"),
        track_panel(state, &settings.track),
        [
            track,
            laps,
            opponents,
            limits,
            players,
            series,
            wait,
            Item::back(state),
        ],
    )
}

fn choose_track(state: &mut State, track: TrackId) {
    let online = &mut state.options.online;
    if let Some(laps) = state.content.track(&track).and_then(suggested_laps) {
        online.laps.0 = laps;
    }
    online.track = track.to_string();
}

fn series_name(state: &State, races: u32) -> String {
    match races {
        1 => tr!(state, "Single races").into(),
        races => tr!(state, "{n} race" | "{n} races", n = races).to_string(),
    }
}

/// A choice among the `usual` numbers and the present one, which the options or the command line
/// may have set to another.
fn number<const MAX: u32>(
    label: &str,
    now: u32,
    usual: impl IntoIterator<Item = u32>,
    name: impl Fn(&u32) -> String,
    field: fn(&mut OnlineOptions) -> &mut Bounded<MAX>,
) -> Item {
    let all = BTreeSet::from_iter(usual.into_iter().chain([now]));
    Item::choice(label, now, all, name, move |state, number| {
        field(&mut state.options.online).0 = number
    })
}

pub(super) fn limits(context: RoomContext) -> Page {
    let state = context.state;
    let limits = context.settings().limits;
    let retail =
        CarModel::ALL.map(|model| (state.content.car_name(model), limits.retail[model.index()]));
    let cars = retail
        .into_iter()
        .chain([(tr!(state, "Added").into(), limits.added)]);
    let items = cars.enumerate().map(|(index, (car, level))| {
        let limit = Limit::ALL.into_iter().find(|limit| limit.level() == level);
        let name = |limit: &Limit| match limit.level() {
            None => tr!(state, "Not allowed").into(),
            Some(0) => tr!(state, "Stock").into(),
            Some(level) => tr!(state, "Up to level {level}", level = level).to_string(),
        };
        Item::choice(
            car,
            limit.unwrap_or_default(),
            Limit::ALL,
            name,
            move |state, limit| state.options.online.limits[index] = limit,
        )
        .disabled_by(context.lock())
    });
    let panel = Panel::Text {
        heading: tr!(state, "Allowed cars and parts").into(),
        body: tr!(state, "A player who has chosen more than is allowed gets the best that is allowed.\n\n\"Added\" is for the cars that the host's mods add. While those are allowed, guests must download them.").into(),
    };
    Page::new(
        tr!(state, "Cars and parts"),
        panel,
        items.chain([Item::back(state)]),
    )
}

pub(super) fn vote(context: RoomContext) -> Page {
    let RoomContext {
        state,
        room,
        lobby,
        me,
    } = context;
    let title = tr!(state, "Vote for a track");
    let index = room.candidate.min(lobby.ballot.len().saturating_sub(1));
    let Some(track) = lobby.ballot.get(index) else {
        return Page::new(title, Panel::Nothing, [Item::back(state)]);
    };
    let vote = Some(index as u8);
    let votes = lobby
        .members
        .iter()
        .filter(|member| member.vote == vote)
        .count();
    let cast = if me.vote == vote {
        ask(
            tr!(state, "Take the vote back"),
            Request::VoteTrack(None),
            || Outcome::Stay,
        )
    } else {
        ask(tr!(state, "Vote"), Request::VoteTrack(vote), || {
            Outcome::Stay
        })
    };
    let items = [
        Item::choice(
            tr!(state, "Track"),
            index,
            0..lobby.ballot.len(),
            |_| state.shown_content().track_title(track),
            |state, index| {
                if let Some(room) = &mut state.online.room {
                    room.candidate = index;
                }
            },
        ),
        cast.with_value(tr!(state, "{n} vote" | "{n} votes", n = votes))
            .with_hint(tr!(state, "A majority changes the track at once. Otherwise the most votes choose the track after this one")),
        Item::back(state),
    ];
    Page::new(title, track_panel(state, track), items)
}
