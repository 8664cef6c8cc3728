//! Running a room.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Context;
use rccars_formats::{Install, Warnings};
use rccars_net::{HostEvent, Invite, Reach, Room, RoomKey};
use rccars_sim::{Race, RaceSetup};

use crate::args::{Args, Hosting};
use crate::config::{Config, Plan};
use crate::output::{self, say};
use crate::replays::Replays;
use crate::slot::Slot;
use crate::{IS_STOPPING, catch_signals, open_library, server_folder};

/// How often the server checks whether it has been told to stop.
const POLL: Duration = Duration::from_millis(50);

pub(crate) fn run(game: &Path, args: &Args) -> anyhow::Result<()> {
    let file = args.hosting.config.as_deref();
    let config = file.map(Config::load).transpose()?.unwrap_or_default();
    let folder = server_folder(args)?;
    let replays = Replays::new(args, &folder)?;
    // A host downloads nothing, so that folder is never made.
    let (install, library) = open_library(game, &args.mods, folder.join("downloads"))?;
    let mut plan = config.plan(&args.hosting, &install.tracks())?;
    plan.schedule.races = args.races;
    if plan.names_tracks {
        try_tracks(&install, &plan)?;
    }

    let slot = Slot::claim(
        &folder,
        &room_name(&plan, file),
        &purpose(game, &args.hosting),
    )?;
    let key_file = slot.file("toml");
    let mut key = if args.hosting.new_invite {
        RoomKey::random()
    } else {
        RoomKey::load_or_create(&key_file)?
    };
    catch_signals()?;
    let reach = plan.reach.clone();
    let room = Room::open_with(
        key.clone(),
        Some(plan.schedule),
        plan.settings,
        plan.reach,
        library,
        plan.bind,
    );
    let invite = loop {
        match room.invite() {
            Some(invite) => break invite?,
            None if IS_STOPPING.load(Relaxed) => return Ok(()),
            None => std::thread::sleep(POLL),
        }
    };
    if key.remember(&invite) {
        log::warn!("The invite has changed, since the room cannot have its earlier port or relay.");
    }
    key.save(&key_file)?;
    say!("invite: {invite}");
    say!("{}", describe(&invite, &reach));

    serve(room, &replays)
}

/// Prints the room's events and saves its replays, until it closes or the program is told to stop.
fn serve(room: Room, replays: &Replays) -> anyhow::Result<()> {
    let mut has_lost_replay = false;
    while !IS_STOPPING.load(Relaxed) {
        let saved = match room.next_event(POLL) {
            Some(HostEvent::Closed) => break,
            Some(event) => report(event, replays),
            None => Ok(()),
        };
        // A full disk is no reason to throw the players out.
        if let Err(error) = saved {
            log::error!("{error:#}");
            has_lost_replay = true;
        }
    }
    room.close();
    anyhow::ensure!(!has_lost_replay, "not every replay could be saved");
    Ok(())
}

/// Loads each track of the rotation, so that a broken one shows now and not hours later.
fn try_tracks(install: &Install, plan: &Plan) -> anyhow::Result<()> {
    let races = plan.schedule.rotation.iter();
    for track in BTreeSet::from_iter(races.map(|race| &race.track)) {
        let mut setup = RaceSetup::new(track);
        setup.opponents = plan.settings.opponents;
        let mut warnings = Warnings::new();
        Race::load(install, &setup, &mut warnings)
            .with_context(|| format!("the track {track} cannot be raced"))?;
        for warning in warnings.iter() {
            log::warn!("{warning}");
        }
    }
    Ok(())
}

/// What tells this server from others of the same [`room_name`], so that it finds its own key again
/// after a restart.
fn purpose(game: &Path, flags: &Hosting) -> String {
    let file = flags
        .config
        .as_ref()
        .and_then(|file| file.canonicalize().ok());
    format!(
        "{}\n{}\n{}",
        game.display(),
        file.unwrap_or_default().display(),
        flags.tracks.join(" ")
    )
}

/// The name of the room's key file. A LAN room may publish its invite, so it never shares a key
/// with a room on the internet.
fn room_name(plan: &Plan, file: Option<&Path>) -> String {
    let mode = match plan.reach {
        Reach::Lan { is_listed: true } => "lan",
        Reach::Lan { is_listed: false } => "unlisted",
        Reach::Internet { .. } => "internet",
    };
    let mut name = mode.to_owned();
    if let Some(stem) = file.and_then(Path::file_stem) {
        name += &format!("-{}", stem.display());
    }
    if let Some(bind) = plan.bind
        && bind.port() != 0
    {
        name += &format!("-{}", bind.port());
    }
    name
}

/// The line that tells the user who can join, and by which way.
fn describe(invite: &Invite, reach: &Reach) -> String {
    let addresses = Vec::from_iter(invite.addresses().iter().map(ToString::to_string)).join(", ");
    match invite.relay() {
        Some(relay) => format!("Open through the relay {relay}, to those with the invite."),
        None if invite.is_loopback() => format!("Open at {addresses}, on this machine only."),
        None if *reach == (Reach::Lan { is_listed: true }) => {
            format!("Open at {addresses}, and listed: anyone on the LAN can join.")
        }
        None => format!("Open at {addresses}, to those with the invite."),
    }
}

fn report(event: HostEvent, replays: &Replays) -> anyhow::Result<()> {
    match event {
        HostEvent::Notice(notice) => output::timestamped(notice),
        HostEvent::LoadFailed(reason) => log::warn!("{reason}"),
        HostEvent::RaceStarted(card) => output::start(&card),
        HostEvent::RaceOver(results, replay) => {
            // The replay is saved first, so that a script that waits for the checksum finds it.
            let saved = replays.record(&replay);
            output::results(&results);
            output::checksum(results.checksum);
            return saved;
        }
        HostEvent::OutOfStep(replay) => return replays.keep_mismatch(&replay),
        other => log::debug!("{other:?}"),
    }
    Ok(())
}
