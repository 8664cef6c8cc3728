//! One case of the sweep, and the watch for panics, hangs and memory that it runs under.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Once, mpsc};
use std::time::Duration;

use anyhow::{Context as _, bail, ensure};

use crate::damage::Dice;
use crate::play::Outcome;

/// Far beyond what an undamaged case takes on a slow, busy machine.
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// The panics so far, on any thread. The compiler of mods turns its own into errors, so they would
/// otherwise pass.
static PANICS: AtomicUsize = AtomicUsize::new(0);

type Run = dyn Fn(Dice) -> anyhow::Result<Outcome>;

/// One kind of damage to one thing.
pub(crate) struct Case {
    pub(crate) name: String,
    run: Box<Run>,
}

impl Case {
    pub(crate) fn new(
        name: String,
        run: impl Fn(Dice) -> anyhow::Result<Outcome> + 'static,
    ) -> Self {
        Self {
            name,
            run: Box::new(run),
        }
    }

    /// An error is a finding.
    pub(crate) fn run(&self, seed: u64) -> anyhow::Result<Outcome> {
        let seed = self.name.bytes().fold(seed, |seed, byte| {
            seed.wrapping_mul(257).wrapping_add(byte.into())
        });
        (self.run)(Dice::new(seed))
    }
}

/// Runs `play` on a thread of its own, and returns its outcome with the most bytes that it held.
pub(crate) fn watched(
    play: impl FnOnce() -> anyhow::Result<Outcome> + Send + 'static,
) -> anyhow::Result<(Outcome, u64)> {
    count_panics();
    let earlier_panics = PANICS.load(Ordering::SeqCst);
    let (sender, receiver) = mpsc::channel();
    // Memory is counted by thread, so the loaders' parallel work must stay on this one.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    std::thread::spawn(move || {
        let mut outcome = None;
        let memory = pool.install(|| allocation_counter::measure(|| outcome = Some(play())));
        sender.send((outcome, memory.bytes_max))
    });
    let (outcome, memory) = match receiver.recv_timeout(TIME_LIMIT) {
        Ok(received) => received,
        Err(mpsc::RecvTimeoutError::Timeout) => bail!("it ran for over {TIME_LIMIT:?}"),
        Err(mpsc::RecvTimeoutError::Disconnected) => bail!("it panicked"),
    };
    ensure!(
        PANICS.load(Ordering::SeqCst) == earlier_panics,
        "one of its threads panicked"
    );
    Ok((outcome.context("it never played")??, memory))
}

fn count_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // The audio crate expects its decoder to panic on some damaged files.
            if !rccars_audio::is_panic_caught() {
                PANICS.fetch_add(1, Ordering::SeqCst);
                report(panic);
            }
        }));
    });
}

/// Fails if `outcome` is an error that has none of `names` in it.
pub(crate) fn ensure_names_file(outcome: &Outcome, names: &[&str]) -> anyhow::Result<()> {
    if let Outcome::Refused(error) = outcome {
        let has = |name: &&str| error.to_lowercase().contains(&name.to_lowercase());
        ensure!(
            names.iter().any(has),
            "the error does not name the file: {error}"
        );
    }
    Ok(())
}
