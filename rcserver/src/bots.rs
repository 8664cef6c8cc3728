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
/// How long restarted bots wait before they join. A host gives a player's car to a new connection
/// only after the old one has been silent for a while.
const RETURN_PAUSE: Duration = Duration::from_secs(2);
/// How long the other bots may take to end the last race after the first has.
const STRAGGLER_WAIT: Duration = Duration::from_secs(10);

/// What a bot tells the main thread.
enum Report {
    Fetching(Vec<Offer>),
    Started(Box<RaceCard>),
    /// A race is over. If the bot has followed it to its end, this has the checksum and the replay
    /// of the bot's own copy.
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
            let (entry, skill) =
                entry_and_skill(&name, slot.number as usize - 1 + usize::from(index));
            let client = Client::join(invite, &identity.derive(&name), entry, library.clone());
            let sender = sender.clone();
            scope.spawn(move || {
                if let Err(error) = play(client, Bot::new(skill), &sender) {
                    let _ = sender.send(Report::Failed(error));
                }
            });
        }
        drop(sender);
        let outcome = print_reports(&reports, count, args.races, &replays);
        IS_STOPPING.store(true, Relaxed);
        outcome
    });
    slot.release();
    outcome
}

/// Bots differ in car, paint and pace, so that they do not drive as one.
fn entry_and_skill(name: &str, index: usize) -> (Entry, Skill) {
    let mut entry = Entry::new(name);
    entry.car = CarId::Retail(CarModel::ALL[index % CarModel::ALL.len()]);
    entry.paint = (index / CarModel::ALL.len() % usize::from(PAINTS)) as u8;
    let cornering = Skill::EXPERT.cornering - 0.02 * (index % 8) as f32;
    (entry, Skill::new(cornering, index.is_multiple_of(2)))
}

/// Drives until the room closes or the program stops.
fn play(mut client: Client, mut bot: Bot, reports: &Sender<Report>) -> anyhow::Result<()> {
    // The number and the seed of the latest race. The bot still has an earlier one if it sat this one out.
    let mut latest_race = None;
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
                    latest_race = Some((card.number, race.setup().seed));
                    bot.begin(&mut client, race);
                    reports.send(Report::Started(card))?;
                }
                Event::RaceOver(results) => {
                    let followed = bot.race().filter(|rollback| {
                        let race = rollback.confirmed();
                        latest_race == Some((results.number, race.setup().seed))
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

/// Turns the bots' reports into output, with each thing printed once however many bots report it.
struct Progress<'a> {
    replays: &'a Replays,
    /// The offers that were last announced.
    fetched: Vec<Offer>,
    /// The number of the last race whose start was printed.
    last_started: u32,
    /// The number of the last race whose results were printed.
    last_printed: u32,
    races_run: u32,
    /// How many bots have seen each of the latest races end.
    finishers: BTreeMap<u32, u8>,
    /// Once the last race has been printed, the time until which the other bots may take to end it.
    deadline: Option<Instant>,
}

impl Progress<'_> {
    fn handle(&mut self, report: Report) -> anyhow::Result<()> {
        match report {
            Report::Fetching(offers) if offers != self.fetched => {
                for offer in &offers {
                    say!(
                        "Fetching {} from the host: {} kB",
                        offer.name,
                        offer.size.div_ceil(1000)
                    );
                }
                self.fetched = offers;
            }
            Report::Started(card) if card.number > self.last_started && self.deadline.is_none() => {
                self.last_started = card.number;
                output::start(&card);
            }
            Report::Fetching(_) | Report::Started(_) => {}
            Report::Finished(results, own) => {
                if let Some((checksum, replay)) = own {
                    self.check_race(&results, checksum, &replay)?;
                }
                *self.finishers.entry(results.number).or_default() += 1;
                self.finishers
                    .retain(|&number, _| number >= self.last_printed);
            }
            Report::OutOfStep(replay) => {
                self.replays.keep_mismatch(&replay)?;
                bail!("a bot's race has parted from the host's");
            }
            Report::Failed(error) => return Err(error),
        }
        Ok(())
    }

    /// Prints and records a race that a bot has followed to its end, and compares its `checksum` with
    /// the host's. Bots that all agree with the host agree with each other.
    fn check_race(
        &mut self,
        results: &Results,
        checksum: u64,
        replay: &Replay,
    ) -> anyhow::Result<()> {
        if results.number > self.last_printed && self.deadline.is_none() {
            self.last_printed = results.number;
            self.races_run += 1;
            self.replays.record(replay)?;
            output::results(results);
            output::checksum(checksum);
        }
        if checksum != results.checksum {
            self.replays.keep_mismatch(replay)?;
            bail!(
                "a bot's checksum is {checksum:016x}, and the host's {:016x}",
                results.checksum
            );
        }
        Ok(())
    }
}

/// Prints the reports of `count` bots, until they have run their `races` or have all stopped.
fn print_reports(
    reports: &Receiver<Report>,
    count: u8,
    races: Option<u32>,
    replays: &Replays,
) -> anyhow::Result<()> {
    let mut progress = Progress {
        replays,
        fetched: Vec::new(),
        last_started: 0,
        last_printed: 0,
        races_run: 0,
        finishers: BTreeMap::new(),
        deadline: None,
    };
    loop {
        let timeout = progress.deadline.map_or(Duration::MAX, |end| {
            end.saturating_duration_since(Instant::now())
        });
        match reports.recv_timeout(timeout) {
            Ok(report) => progress.handle(report)?,
            Err(RecvTimeoutError::Timeout) => return Ok(()),
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if races == Some(progress.races_run) {
            if progress.finishers.get(&progress.last_printed) == Some(&count) {
                return Ok(());
            }
            progress
                .deadline
                .get_or_insert(Instant::now() + STRAGGLER_WAIT);
        }
    }
    let races_run = progress.races_run;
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
