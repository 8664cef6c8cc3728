//! Joining a room with self-driving players, each on a thread and a connection of its own.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use rccars_formats::Warnings;
use rccars_formats::catalog::{CarId, CarModel};
use rccars_net::{Bot, Client, DataState, Entry, Event, Failure, Identity, Invite};
use rccars_net::{Offer, RaceCard, Refusal, Results};
use rccars_sim::driver::Skill;
use rccars_sim::replay::Replay;
use rccars_sim::{PAINTS, Race};

use crate::args::Args;
use crate::output::{self, say};
use crate::replays::Replays;
use crate::slot::Slot;
use crate::{IS_STOPPING, catch_signals, open_library, server_folder};

/// The time between a bot's updates. It is half a tick.
const FRAME: Duration = Duration::from_millis(8);
/// A host gives a player's car to a new connection only once the old one has been silent for a while.
const RETURN_PAUSE: Duration = Duration::from_secs(2);
/// How long the other bots may take to end the last race after the first has.
const STRAGGLER_WAIT: Duration = Duration::from_secs(10);

/// What a bot tells the main thread.
enum Report {
    Fetching(Vec<Offer>),
    Started(Box<RaceCard>),
    /// It comes with the checksum and the replay of the bot's own race, if it has followed that to the end.
    Finished(Box<Results>, Option<(u64, Box<Replay>)>),
    OutOfStep(Box<Replay>),
    Failed(anyhow::Error),
}

pub(crate) fn run(game: &Path, invite: &Invite, args: &Args) -> anyhow::Result<()> {
    let folder = server_folder(args)?;
    let replays = Replays::new(args, &folder)?;
    let downloads = tempfile::tempdir().context("cannot make a temporary folder")?;
    let (_, library) = open_library(game, &args.mods, downloads.path().to_owned())?;
    let count = args.bots.unwrap_or(1);
    let identity = Identity::load_or_create(&folder)?;
    let slot = Slot::claim(&folder, "bots", &format!("{invite} {count}"))?;
    if slot.is_resumed {
        thread::sleep(RETURN_PAUSE);
    }
    catch_signals()?;

    let (sender, reports) = channel();
    let outcome = thread::scope(|scope| {
        for index in 0..count {
            let name = format!("Bot {}.{}", slot.number, index + 1);
            let (entry, skill) = character(&name, slot.number as usize - 1 + usize::from(index));
            let client = Client::join(invite, &identity.derive(&name), entry, library.clone());
            let sender = sender.clone();
            scope.spawn(move || {
                if let Err(error) = play(client, Bot::new(skill), &sender) {
                    let _ = sender.send(Report::Failed(error));
                }
            });
        }
        drop(sender);
        let outcome = follow(&reports, count, args.races, &replays);
        IS_STOPPING.store(true, Relaxed);
        outcome
    });
    slot.release();
    outcome
}

/// Bots differ in car, paint and pace, so that they do not drive as one.
fn character(name: &str, index: usize) -> (Entry, Skill) {
    let mut entry = Entry::new(name);
    entry.car = CarId::Retail(CarModel::ALL[index % CarModel::ALL.len()]);
    entry.paint = (index / CarModel::ALL.len() % usize::from(PAINTS)) as u8;
    let cornering = Skill::EXPERT.cornering - 0.02 * (index % 8) as f32;
    (entry, Skill::new(cornering, index.is_multiple_of(2)))
}

/// Drives until the room closes or the program stops.
fn play(mut client: Client, mut bot: Bot, reports: &Sender<Report>) -> anyhow::Result<()> {
    let mut seeds = None;
    while !IS_STOPPING.load(Relaxed) {
        client.update();
        if client.data() == DataState::Offered {
            reports.send(Report::Fetching(client.offers().to_vec()))?;
            client.accept_offers();
        }
        while let Some(event) = client.next_event() {
            match event {
                Event::Load(card) => {
                    let race = Race::load(client.install(), &card.setup(), &mut Warnings::new())?;
                    seeds = Some((card.number, race.setup().seed));
                    bot.begin(&mut client, race);
                    reports.send(Report::Started(card))?;
                }
                Event::RaceOver(results) => {
                    let followed = bot.race().filter(|rollback| {
                        let race = rollback.confirmed();
                        seeds == Some((results.number, race.setup().seed))
                            && race.ticks() == results.ticks
                    });
                    let own = followed
                        .map(|race| (race.confirmed().state_hash(), Box::new(race.replay())));
                    reports.send(Report::Finished(results, own))?;
                }
                Event::OutOfStep { .. } => {
                    let race = bot.race().context("a race has parted from the host's")?;
                    reports.send(Report::OutOfStep(Box::new(race.replay())))?;
                }
                Event::SitsOut(reason) => log::warn!("{reason}"),
                Event::Left(Failure::Refused(Refusal::Closed)) if client.lobby().is_some() => {
                    return Ok(());
                }
                Event::Left(failure) => return Err(failure.into()),
                other => log::debug!("{other:?}"),
            }
        }
        bot.play(&mut client);
        client.flush();
        thread::sleep(FRAME);
    }
    Ok(())
}

/// Prints each thing once, however many of the `count` bots report it. Returns when they are done.
fn follow(
    reports: &Receiver<Report>,
    count: u8,
    races: Option<u32>,
    replays: &Replays,
) -> anyhow::Result<()> {
    let mut fetched = Vec::new();
    let mut last_started = 0;
    let mut last_printed = 0;
    let mut races_run = 0;
    // How many bots have seen each of the latest races end.
    let mut finishers = BTreeMap::<u32, u8>::new();
    let mut deadline: Option<Instant> = None;
    loop {
        let patience = deadline.map_or(Duration::MAX, |end| {
            end.saturating_duration_since(Instant::now())
        });
        let report = match reports.recv_timeout(patience) {
            Ok(report) => report,
            Err(RecvTimeoutError::Timeout) => return Ok(()),
            Err(RecvTimeoutError::Disconnected) => break,
        };
        match report {
            Report::Fetching(offers) if offers != fetched => {
                for offer in &offers {
                    say!(
                        "Fetching {} from the host: {} kB",
                        offer.name,
                        offer.size.div_ceil(1000)
                    );
                }
                fetched = offers;
            }
            Report::Started(card) if card.number > last_started && deadline.is_none() => {
                last_started = card.number;
                output::start(&card);
            }
            Report::Fetching(_) | Report::Started(_) => {}
            Report::Finished(results, own) => {
                if let Some((checksum, replay)) = own {
                    if results.number > last_printed && deadline.is_none() {
                        last_printed = results.number;
                        races_run += 1;
                        replays.record(&replay)?;
                        output::results(&results);
                        output::checksum(checksum);
                    }
                    // Bots that all agree with the host agree with each other.
                    if checksum != results.checksum {
                        replays.keep_mismatch(&replay)?;
                        bail!(
                            "a bot's checksum is {checksum:016x}, and the host's {:016x}",
                            results.checksum
                        );
                    }
                }
                *finishers.entry(results.number).or_default() += 1;
                finishers.retain(|&number, _| number >= last_printed);
                if races == Some(races_run) {
                    if finishers.get(&last_printed) == Some(&count) {
                        return Ok(());
                    }
                    deadline.get_or_insert(Instant::now() + STRAGGLER_WAIT);
                }
            }
            Report::OutOfStep(replay) => {
                replays.keep_mismatch(&replay)?;
                bail!("a bot's race has parted from the host's");
            }
            Report::Failed(error) => return Err(error),
        }
    }
    if !IS_STOPPING.load(Relaxed) {
        say!("{}", Refusal::Closed);
        let wanted = races.unwrap_or(0);
        ensure!(
            races_run >= wanted,
            "the room closed after {races_run} of {wanted} races"
        );
    }
    Ok(())
}
